"""Coefficients, sums of squares and covariances from the triangular factor of [X y]."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack, qr_delete

from rformula.base.numbers import NA, Floats
from rformula.numerics.householder import Householder, decompose
from rformula.numerics.triangles import upper_half, upper_triangle

RANK_TOLERANCE = 1e-7


@dataclass(frozen=True, eq=False)
class Solution:
    """Arrays over responses have one column for each."""

    triangle: Floats  # of all of [X y]
    predictors: int
    kept: list[int]  # the columns of X that are not aliased
    reduced: Floats  # the triangle of those columns and y

    @property
    def rank(self) -> int:
        return len(self.kept)

    @property
    def factor(self) -> Floats:
        return self.reduced[: self.rank, : self.rank]

    @property
    def effects(self) -> Floats:
        """What each kept column adds to the fit of those before it. Their squares are the sums of squares."""
        return self.reduced[: self.rank, self.rank :]

    @cached_property
    def residual_products(self) -> Floats:
        remainder = self.reduced[self.rank :, self.rank :]
        return remainder.T @ remainder

    @property
    def rss(self) -> float:
        """The residual sum of squares of the first response."""
        return float(self.residual_products[0, 0])

    @cached_property
    def estimates(self) -> Floats:
        """The coefficients of the kept columns."""
        return lapack.dtrtrs(self.factor, self.effects)[0] if self.rank else self.effects

    def coefficients(self, aliased: float = NA) -> Floats:
        """The coefficients of all the columns."""
        if self.rank == self.predictors:
            return self.estimates.copy()
        full = np.full((self.predictors, self.estimates.shape[1]), aliased, float)
        full[self.kept] = self.estimates
        return full

    @cached_property
    def inverse_factor(self) -> Floats:
        return lapack.dtrtri(self.factor)[0] if self.rank else self.factor

    @cached_property
    def unscaled_covariance(self) -> Floats:
        upper = self._upper_covariance
        return np.where(upper_half(self.rank), upper, upper.T)

    @property
    def unscaled_variances(self) -> Floats:
        return self._upper_covariance.diagonal()

    @cached_property
    def _upper_covariance(self) -> Floats:
        return lapack.dpotri(self.factor)[0] if self.rank else self.factor

    def rows_by_term(self, assign: Sequence[int]) -> dict[int, list[int]]:
        """The rows of `effects` for each term that has a column left. `assign` is each column's term."""
        rows: dict[int, list[int]] = {}
        for row, column in enumerate(self.kept):
            rows.setdefault(assign[column], []).append(row)
        return rows

    def restricted(self, columns: Sequence[int]) -> Solution:
        """The fit on some of the columns, in the order given, with no pass over the rows."""
        responses = range(self.predictors, len(self.triangle))
        return solve(upper_triangle(self.triangle[:, [*columns, *responses]]), len(columns))

    def null_space(self) -> Floats:
        """An orthonormal basis of the combinations of coefficients that the data say nothing about."""
        aliased = [column for column in range(self.predictors) if column not in self.kept]
        reordered = upper_triangle(self.triangle[:, [*self.kept, *aliased]])
        directions = np.zeros((self.predictors, len(aliased)))
        top = reordered[: self.rank]
        directions[self.kept] = -np.linalg.solve(top[:, : self.rank], top[:, self.rank :])
        directions[aliased, range(len(aliased))] = 1
        return np.linalg.qr(directions).Q


@dataclass(frozen=True, eq=False)
class SmallSolution(Solution):
    """One that keeps its reflections, from which it has R's coefficients and residuals to the last bit."""

    reflections: Householder
    rotated_responses: Floats

    @classmethod
    def of(cls, x: Floats, y: Floats, tolerance: float) -> SmallSolution:
        reflections = decompose(x, tolerance)
        return cls.after(x, y, reflections, reflections.rotated(y, transposed=True))

    @classmethod
    def after(cls, x: Floats, y: Floats, reflections: Householder, rotated: Floats) -> SmallSolution:
        """From the reflections of `x`, and `y` as they leave it."""
        rank, predictors = reflections.rank, x.shape[1]
        reduced = np.zeros((rank + y.shape[1],) * 2)
        np.copyto(reduced[:rank, :rank], reflections.compact[:rank, :rank], where=upper_half(rank))
        reduced[:rank, rank:] = rotated[:rank]
        reduced[rank:, rank:] = upper_triangle(rotated[rank:].copy())
        triangle = reduced if rank == predictors else upper_triangle(np.hstack([x, y]))
        return cls(triangle, predictors, reflections.pivot[:rank].tolist(), reduced, reflections, rotated)

    @cached_property
    def estimates(self) -> Floats:
        return self.reflections.solved(self.rotated_responses)

    @cached_property
    def residuals(self) -> Floats:
        left = self.rotated_responses.copy()
        left[: self.rank] = 0
        return self.reflections.rotated(left)


def solve(
    triangle: Floats, predictors: int, tolerance: float = RANK_TOLERANCE, rows: float = np.inf
) -> Solution:
    """R's rank rule: a column is aliased when those before it leave less than `tolerance` of its norm."""
    norms = np.hypot.reduce(triangle[:, :predictors], axis=0)
    kept = norms.nonzero()[0].tolist()
    if len(kept) == predictors <= rows and (abs(triangle.diagonal()[:predictors]) >= tolerance * norms).all():
        return Solution(triangle, predictors, kept, triangle)
    reduced = triangle
    if len(kept) < predictors:
        reduced = upper_triangle(triangle[:, [*kept, *range(predictors, len(triangle))]])
    while (first := _first_aliased(reduced, tolerance * norms[kept], rows)) is not None:
        del kept[first]
        reduced = qr_delete(np.eye(len(reduced)), reduced, first, which="col", check_finite=False)[1][:-1]
    return Solution(triangle, predictors, kept, reduced)


def _first_aliased(triangle: Floats, least_norms: Floats, rows: float) -> int | None:
    """The first column that has too little left, or that is one more than there are rows."""
    count = len(least_norms)
    aliased = (np.abs(triangle.diagonal()[:count]) < least_norms) | (np.arange(count) >= rows)
    return int(aliased.argmax()) if aliased.any() else None
