"""The rank tests of location: Wilcoxon's, Kruskal and Wallis's, and Friedman's."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from math import inf
from sys import float_info
from typing import Any

import numpy as np
from scipy.special import ndtr

from rformula.base.checks import check_flags, choose, require, single_number
from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import Floats
from rformula.design.formulas import as_formula, sum_of, two_sided
from rformula.evaluation.builtins.tables import as_array, cross_tabulated
from rformula.evaluation.call_site import CallSite, sees_caller, written
from rformula.evaluation.functions import RCode
from rformula.models.classical.arguments import confidence_level, refuse_given
from rformula.models.classical.htest import ALTERNATIVES, Count, HTest, chi_squared_test, p_value_for
from rformula.models.classical.rank_shifts import RankStatistic, RankSum, SignedRank, exact_shift
from rformula.models.classical.samples import (
    FormulaForm,
    Samples,
    listed,
    read_groups,
    read_samples,
    response_values,
    sample_values,
)
from rformula.numerics.distributions.exact import symmetric_tail
from rformula.numerics.ranks import ranks_and_ties
from rformula.syntax.tree import Call
from rformula.values.coercion import as_factor
from rformula.values.from_python import as_vector
from rformula.values.scalars import Named
from rformula.values.vectors import Value, Vector, is_matrix

_EXACT_BELOW = 50


@sees_caller
def wilcox_test(
    site: CallSite,
    x: Value = None,
    y: Value = None,
    alternative: str = "two.sided",
    mu: float = 0,
    paired: bool | None = None,
    exact: bool | None = None,
    correct: bool = True,
    conf_int: bool = False,
    conf_level: float = 0.95,
    tol_root: float = 1e-4,
    digits_rank: float = inf,
    *,
    formula: Value = None,
    data: Value = None,
    subset: RCode = None,
    na_action: Value = None,
    env: Mapping[str, Any] | None = None,
) -> HTest:
    """Wilcoxon's signed rank test of one sample or of pairs, or the rank sum (Mann-Whitney) test of two.

    It takes the same formulas as `t_test`, and is exact for samples below 50 with no ties.

    >>> from rformula import wilcox_test
    >>> test = wilcox_test([1.1, 2.2, 3.3, 4.4], [0.1, 0.2, 0.3])
    >>> test.statistic, round(test.p_value, 5)
    (12.0, 0.05714)
    """
    alternative = choose(alternative, ALTERNATIVES, "alternative")
    check_flags(paired=paired, exact=exact, correct=correct, conf_int=conf_int)
    samples = read_samples(site, x, y, FormulaForm(formula, data, subset, na_action, env), paired)
    interval = (confidence_level(conf_level), single_number(tol_root, "invalid 'tol' value", 0))
    return wilcox_test_of(
        samples, alternative, mu, exact, correct, digits_rank, interval if conf_int else None
    )


def wilcox_test_of(
    samples: Samples,
    alternative: str,
    mu: float,
    exact: bool | None,
    correct: bool,
    digits_rank: float,
    interval: tuple[float, float] | None = None,
) -> HTest:
    """`interval` is the confidence level and the tolerance of its limits."""
    mu = single_number(mu, "'mu' must be a single number", -float_info.max, float_info.max)
    digits_rank = single_number(digits_rank, "invalid 'digits.rank' argument")
    with np.errstate(all="ignore"):
        ranked, zeros = _statistic(samples, mu, digits_rank)
        score = ranked.at(mu)
        wanted = max(ranked.sizes) < _EXACT_BELOW if exact is None else exact
        exact = wanted and not score.tied and not zeros
        if exact:
            w, chances = int(score.value), ranked.chances()
            tails = symmetric_tail(chances, w, lower=True), symmetric_tail(chances, w - 1, lower=False)
            method = "exact test"
        else:
            z = score.standardised(alternative if correct else None)
            tails = ndtr(z), ndtr(-z)
            method = "test with continuity correction" if correct else "test"
        test = HTest(
            statistic=Named(score.value, ranked.letter),
            p_value=Named(p_value_for(alternative, *tails)),
            null_value=Named(mu, "location" if samples.y is None else "location shift"),
            alternative=alternative,
            method=f"Wilcoxon {ranked.name} {method}",
            data_name=samples.data_name,
        )
        if interval and isinstance(ranked, SignedRank):
            ranked = SignedRank(
                (ranked.x - mu) + mu, digits_rank
            )  # R's limits show this round trip's rounding
        if interval and exact:
            estimate, limits = exact_shift(ranked, alternative, interval[0])
        elif interval:
            estimate, limits = ranked.approximate_shift(alternative, correct, *interval)
    for obstacle, found in (("ties", score.tied), ("zeroes", zeros)):
        if wanted and found:
            warn(f"cannot compute exact p-value with {obstacle}")
            if interval:
                plural = "s" if isinstance(ranked, RankSum) else ""
                warn(f"cannot compute exact confidence interval{plural} with {obstacle}")
    return replace(test, estimate=estimate, conf_int=limits) if interval else test


def _statistic(samples: Samples, mu: float, digits: float) -> tuple[RankStatistic, bool]:
    """The statistic that suits the samples, and whether values equal to `mu` were dropped."""
    x, y = sample_values(samples, logical=False, unequal="'x' and 'y' must have the same length")
    if not len(x):
        raise RFormulaError("not enough (non-missing) 'x' observations")
    if y is None:
        others = x[x != mu]
        return SignedRank(others, digits), len(others) < len(x)
    if not len(y):
        raise RFormulaError("not enough 'y' observations")
    return RankSum(x, y, digits), False


@sees_caller
def kruskal_test(
    site: CallSite,
    x: Value = None,
    g: Value = None,
    *,
    formula: Value = None,
    data: Value = None,
    subset: RCode = None,
    na_action: Value = None,
    env: Mapping[str, Any] | None = None,
) -> HTest:
    """The Kruskal-Wallis rank sum test: of values and their groups, a list of samples, or a formula.

    >>> from rformula import kruskal_test
    >>> from rformula.datasets import airquality
    >>> round(kruskal_test("Ozone ~ Month", data=airquality).statistic, 3)
    29.267
    """
    if g is not None and listed(x) is not None:
        warn("'x' is a list, so ignoring argument 'g'")
        g = None
    groups = read_groups(site, x, g, FormulaForm(formula, data, subset, na_action, env), ranked=True)
    (ranks, ties), n = ranks_and_ties(groups.values), len(groups.values)
    squares = (np.bincount(groups.codes, ranks) ** 2 / groups.sizes).sum(dtype=np.longdouble).astype(float)
    with np.errstate(all="ignore"):
        statistic = (12 * squares / (n * (n + 1)) - 3 * (n + 1)) / (1 - ties / (n**3 - n))
    return chi_squared_test(
        Named(statistic, "Kruskal-Wallis chi-squared"),
        Count(len(groups.sizes) - 1, "df"),
        "Kruskal-Wallis rank sum test",
        groups.data_name,
    )


@sees_caller
def friedman_test(
    site: CallSite,
    y: Value = None,
    groups: Value = None,
    blocks: Value = None,
    *,
    formula: Value = None,
    data: Value = None,
    subset: RCode = None,
    na_action: Value = None,
    env: Mapping[str, Any] | None = None,
) -> HTest:
    """Friedman's rank sum test: of a matrix with a row for each block, of vectors, or of `"y ~ g | block"`.

    >>> from rformula import friedman_test
    >>> round(friedman_test([[1, 2, 7], [2, 5, 7], [3, 4, 3], [2, 1, 9]]).p_value, 4)
    0.1889
    """
    form = FormulaForm(formula, data, subset, na_action, env).dispatched(y=y, groups=groups, blocks=blocks)
    if form is not None:
        frame = form._replace(formula=_without_bar(form.formula)).frame(site)
        cells, data_name = _by_block(*frame.columns()), " and ".join(frame.names)
    elif is_matrix(values := as_array(y, "y")):
        refuse_given(groups=groups, blocks=blocks)
        cells, data_name = response_values(values).reshape(values.array.shape, order="F"), written(site, "y")
    else:
        require(groups=groups, blocks=blocks)
        cells = _by_block(values, as_vector(groups, "groups"), as_vector(blocks, "blocks"))
        data_name = f"{written(site, 'y')}, {written(site, 'groups', 'blocks')}"
    ranked = [ranks_and_ties(row) for row in cells[~np.isnan(cells).any(1)]]
    n, k = len(ranked), cells.shape[1]
    excess = sum(ranks for ranks, _ in ranked) - n * (k + 1) / 2
    with np.errstate(all="ignore"):
        spread = n * k * (k + 1) - np.divide(sum(ties for _, ties in ranked), k - 1)
        statistic = Named(12 * np.square(excess).sum() / spread, "Friedman chi-squared")
    return chi_squared_test(statistic, k - 1, "Friedman rank sum test", data_name)


def _without_bar(given: Value) -> Value:
    formula = as_formula(given)
    *left, right = formula.tree.operands
    sides = right.operands if isinstance(right, Call) and right.name == "|" else ()
    if not left or not sides or any(isinstance(side, Call) for side in sides):
        raise RFormulaError("incorrect specification for 'formula'", hint="Write y ~ group | block.")
    return replace(formula, tree=two_sided(left[0], sum_of(sides)))


def _by_block(*variables: Vector) -> Floats:
    """The response, with a row for each block and a column for each group."""
    if len({len(each) for each in variables}) > 1:
        raise RFormulaError("'y', 'groups' and 'blocks' must have the same length")
    factors = [as_factor(each) for each in variables[:0:-1]]
    if any(each.missing().any() for each in factors):
        raise RFormulaError("NA's are not allowed in 'groups' or 'blocks'")
    counts = cross_tabulated(factors, ["", ""]).array
    if len(factors) != 2 or (counts != 1).any():
        raise RFormulaError("not an unreplicated complete block design")
    cells = np.empty(counts.shape)
    cells[factors[0].codes, factors[1].codes] = response_values(variables[0])
    return cells
