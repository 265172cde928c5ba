"""Linear models one term apart, from a triangular factor and with no pass over the rows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import sqrt

import numpy as np
from scipy.linalg import lapack

from rformula.numerics.least_squares import RANK_TOLERANCE, Solution
from rformula.numerics.triangles import upper_triangle

Columns = Sequence[int]
RankAndRss = tuple[int, float]
_ROUNDING = 1e-12  # in the length of the residuals, as a share of the response's


def without_each(solution: Solution, groups: Sequence[Columns], all_columns: bool = True) -> list[RankAndRss]:
    """The fits that each lack a group of columns. An aliased one may step in, if `all_columns`."""
    if solution.rank < solution.predictors or not solution.rank:
        columns = range(solution.predictors) if all_columns else solution.kept
        fits = (
            solution.restricted([own for own in columns if own not in group]) for group in map(set, groups)
        )
        return [_measured(fit, solution) for fit in fits]
    singles = (np.square(solution.estimates[:, 0]) / solution.unscaled_variances).tolist()
    rises = (singles[group[0]] if len(group) == 1 else _wald_sum(solution, group) for group in groups)
    return [(solution.rank - len(group), solution.rss + rise) for group, rise in zip(groups, rises)]


def _wald_sum(solution: Solution, group: Columns) -> float:
    """b' V⁻¹ b for some coefficients, without forming V."""
    if not group:
        return 0.0
    root = upper_triangle(solution.inverse_factor[group].T)
    return float(np.square(lapack.dtrtrs(root, solution.estimates[group], trans=1)[0]).sum())


def _measured(fit: Solution, reference: Solution) -> RankAndRss:
    """Nested fits of one rank are one fit, whatever rounding says, unless a column is only nearly aliased."""
    if fit.rank != reference.rank:
        return fit.rank, fit.rss
    rounding = _ROUNDING * np.linalg.norm(reference.triangle[:, -1])
    return fit.rank, (reference if abs(sqrt(fit.rss) - sqrt(reference.rss)) <= rounding else fit).rss


def with_each(whole: Solution, base: Columns, groups: Sequence[Columns]) -> list[RankAndRss]:
    """The fit on the `base` columns, and then those that each have one more group."""
    start = whole.restricted(base)
    kept = [base[i] for i in start.kept]
    singles = _with_each_column(whole, start, kept, [group[0] for group in groups if len(group) == 1])
    larger = (
        next(singles) if len(group) == 1 else _measured(whole.restricted([*kept, *group]), start)
        for group in groups
    )
    return [(start.rank, start.rss), *larger]


def _with_each_column(
    whole: Solution, start: Solution, kept: Columns, added: Columns
) -> Iterator[RankAndRss]:
    """All at once, by regressing the residuals of `start` on what it leaves of each column."""
    rank = start.rank
    rotated = upper_triangle(whole.triangle[:, [*kept, *added, -1]])
    left, residuals = rotated[rank:, rank:-1], rotated[rank:, -1:]
    squares = np.square(left).sum(axis=0)
    is_new = squares > RANK_TOLERANCE**2 * np.square(rotated[:, rank:-1]).sum(axis=0)
    slopes = (left * residuals).sum(axis=0) / np.where(is_new, squares, np.inf)
    sums = np.where(is_new, np.square(residuals - left * slopes).sum(axis=0), start.rss)
    return zip((rank + is_new).tolist(), sums.tolist())
