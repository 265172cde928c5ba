"""Wilcoxon's tests and the Kruskal-Wallis test."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from math import inf
from typing import Any

import numpy as np
from scipy.special import ndtr

from rformula.base.errors import RFormulaError, choose, warn
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.functions import RCode
from rformula.models.classical.arguments import check_flags, confidence_level, numbers, present, single_number
from rformula.models.classical.htest import ALTERNATIVES, HTest, chi_squared_test, p_value_for
from rformula.models.classical.rank_shifts import RankStatistic, RankSum, SignedRank, exact_shift
from rformula.models.classical.samples import FormulaForm, Samples, listed, read_groups, read_samples
from rformula.numerics.ranks import ranks_and_ties
from rformula.values.scalars import Named
from rformula.values.vectors import Value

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
    mu = single_number(mu, "'mu' must be a single number", -1e308, 1e308)
    interval = (confidence_level(conf_level), single_number(tol_root, "invalid 'tol' value", 0))
    digits = single_number(digits_rank, "invalid 'digits.rank' argument")
    return wilcox_test_of(samples, alternative, mu, exact, correct, digits, interval if conf_int else None)


def wilcox_test_of(
    samples: Samples,
    alternative: str = "two.sided",
    mu: float = 0,
    exact: bool | None = None,
    correct: bool = True,
    digits_rank: float = inf,
    interval: tuple[float, float] | None = None,
) -> HTest:
    """`interval` is the confidence level and the tolerance of its limits."""
    with np.errstate(all="ignore"):
        ranked, zeros = _statistic(samples, mu, digits_rank)
        score = ranked.at(mu)
        wanted = max(ranked.sizes) < _EXACT_BELOW if exact is None else exact
        exact = wanted and not score.tied and not zeros
        if exact:
            w, largest = int(score.value), int(2 * score.mean)
            tails = ranked.at_most(w), ranked.at_most(largest - w)  # the distribution is symmetric
        else:
            z = score.standardised(alternative if correct else None)
            tails = ndtr(z), ndtr(-z)
        test = HTest(
            statistic=Named(score.value, ranked.letter),
            p_value=Named(p_value_for(alternative, *tails)),
            null_value=Named(mu, "location" if samples.y is None else "location shift"),
            alternative=alternative,
            method=f"Wilcoxon {ranked.name} "
            + ("exact test" if exact else "test with continuity correction" if correct else "test"),
            data_name=samples.data_name,
        )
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
    x = numbers(samples.x, "'x' must be numeric")
    y = None if samples.y is None else numbers(samples.y, "'y' must be numeric")
    if samples.paired:
        if y is None:
            raise RFormulaError("'y' is missing for paired test")
        if len(x) != len(y):
            raise RFormulaError("'x' and 'y' must have the same length")
        x, y = x - y, None
    if not len(x := present(x)):
        raise RFormulaError("not enough (non-missing) 'x' observations")
    if y is None:
        others = x[x != mu]
        return SignedRank(others, digits), len(others) < len(x)
    if not len(y := present(y)):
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
    squares = (np.bincount(groups.codes, ranks) ** 2 / groups.sizes).sum()
    with np.errstate(all="ignore"):
        statistic = (12 * squares / (n * (n + 1)) - 3 * (n + 1)) / (1 - ties / (n**3 - n))
    return chi_squared_test(
        Named(statistic, "Kruskal-Wallis chi-squared"),
        len(groups.sizes) - 1,
        "Kruskal-Wallis rank sum test",
        groups.data_name,
    )
