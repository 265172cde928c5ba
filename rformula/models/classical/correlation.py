"""The test for association between paired samples."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from math import atanh, copysign, inf, nan, sqrt, tanh
from typing import Any

import numpy as np
from scipy.special import ndtr, ndtri, stdtr

from rformula.base.checks import check_flags, choose, require
from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import NA, Floats
from rformula.evaluation.call_site import CallSite, sees_caller, written
from rformula.evaluation.functions import RCode
from rformula.models.classical.arguments import confidence_level, numbers
from rformula.models.classical.covariance import METHODS, ZERO_DEVIATION, cor, pearson
from rformula.models.classical.htest import (
    ALTERNATIVES,
    ConfidenceInterval,
    Count,
    HTest,
    interval_for,
    p_value_for,
)
from rformula.models.classical.samples import FormulaForm
from rformula.numerics.rank_correlations import (
    KENDALL_EXACT_BELOW,
    SPEARMAN_EXACT_UP_TO,
    kendall_tails,
    kendall_variance,
    spearman_t_tail,
    spearman_tail,
)
from rformula.numerics.ranks import kendall_counts, ranks_and_ties
from rformula.values.scalars import Named
from rformula.values.vectors import Value

_TIES = "Cannot compute exact p-value with ties"


@sees_caller
def cor_test(
    site: CallSite,
    x: Value = None,
    y: Value = None,
    alternative: str = "two.sided",
    method: str = "pearson",
    exact: bool | None = None,
    conf_level: float = 0.95,
    continuity: bool = False,
    *,
    formula: Value = None,
    data: Value = None,
    subset: RCode = None,
    na_action: Value = None,
    env: Mapping[str, Any] | None = None,
) -> HTest:
    """Test for association between paired samples, by Pearson's r, Kendall's tau or Spearman's rho.

    Give two vectors, which are paired by position, or a formula `"~ u + v"` with `data`, `subset` and
    `na_action`. `exact` and `continuity` apply to the rank methods, and `conf_level` to Pearson's.

    >>> from rformula import cor_test
    >>> from rformula.datasets import mtcars
    >>> test = cor_test("~ mpg + wt", data=mtcars)
    >>> print(test.data_name, round(test.estimate, 4), round(test.statistic, 3))
    mpg and wt -0.8677 -9.559
    """
    alternative = choose(alternative, ALTERNATIVES, "alternative")
    method = choose(method, METHODS, "method")
    conf_level = confidence_level(conf_level, closed=True)
    check_flags(exact=exact, continuity=continuity)
    if (form := FormulaForm(formula, data, subset, na_action, env).dispatched(x=x, y=y)) is None:
        require(y=y)
        data_name = written(site, "x", "y")
    else:
        frame = form.frame(site)
        if frame.terms.response is not None or len(frame.names) != 2:
            message = "invalid formula" if frame.terms.response is None else "'formula' missing or invalid"
            raise RFormulaError(message, hint='It must name two variables and no response: "~ u + v".')
        (x, y), data_name = frame.columns(), " and ".join(frame.names)
    u, v = _complete_pairs(x, y, least=3 if method == "pearson" else 2)
    if method == "pearson":
        return _pearson_test(u, v, alternative, conf_level, data_name)
    rank_test = _kendall_test if method == "kendall" else _spearman_test
    return rank_test(u, v, alternative, exact, continuity, data_name)


cor.test = cor_test  # type: ignore[attr-defined]


def _complete_pairs(x: Value, y: Value, least: int) -> tuple[Floats, Floats]:
    u, v = numbers(x, "'x' must be a numeric vector"), numbers(y, "'y' must be a numeric vector")
    if len(u) != len(v):
        hint = f"'x' has {len(u)} values and 'y' has {len(v)}."
        raise RFormulaError("'x' and 'y' must have the same length", hint=hint)
    absent = np.isnan(u) | np.isnan(v)
    if np.count_nonzero(absent):
        u, v = u[~absent], v[~absent]
    if len(u) < least:
        raise RFormulaError("not enough finite observations", hint=f"The test needs {least} complete pairs.")
    return u, v


def _pearson_test(x: Floats, y: Floats, alternative: str, conf_level: float, data_name: str) -> HTest:
    r, df = pearson(x, y), len(x) - 2
    t = copysign(inf, r) if abs(r) == 1 else sqrt(df) * r / sqrt(1 - r * r)
    p_value = p_value_for(alternative, stdtr(df, t), stdtr(df, -t)) if r == r else r
    return HTest(
        statistic=Named(t, "t"),
        parameter=Count(df, "df"),
        p_value=Named(p_value),
        estimate=Named(r, "cor"),
        null_value=Named(0, "correlation"),
        alternative=alternative,
        method="Pearson's product-moment correlation",
        data_name=data_name,
        conf_int=_fisher_interval(r, len(x), alternative, conf_level) if len(x) > 3 else None,
    )


def _fisher_interval(r: float, n: int, alternative: str, level: float) -> ConfidenceInterval:
    z = copysign(inf, r) if abs(r) == 1 else atanh(r)
    reach = float(ndtri((1 + level) / 2 if alternative == "two.sided" else level)) / sqrt(n - 3)
    lower, upper = (tanh(z - reach), tanh(z + reach)) if r == r else (r, r)
    return interval_for(alternative, lower, upper, level, least=-1, most=1)


def _rank_result(
    method: str, estimate: Named, statistic: Named, p: float, alternative: str, data_name: str
) -> HTest:
    return HTest(
        statistic=statistic,
        p_value=Named(p),
        estimate=estimate,
        null_value=Named(0, estimate.name),
        alternative=alternative,
        method=f"{method}'s rank correlation {estimate.name}",
        data_name=data_name,
    )


def _spearman_test(
    x: Floats, y: Floats, alternative: str, exact: bool | None, continuity: bool, data_name: str
) -> HTest:
    n, (x_ranks, x_ties), (y_ranks, y_ties) = len(x), ranks_and_ties(x), ranks_and_ties(y)
    rho = pearson(x_ranks, y_ranks, mean=(n + 1) / 2)
    s = p_value = NA
    if rho == rho:
        exact = exact is None or exact
        if exact and (x_ties or y_ties):
            warn(_TIES)
            exact = False
        s = (n**3 - n) * (1 - rho) / 6
        p_value = _spearman_p_value(s, n, alternative, exact, continuity)
    return _rank_result("Spearman", Named(rho, "rho"), Named(s, "S"), p_value, alternative, data_name)


def _spearman_p_value(s: float, n: int, alternative: str, exact: bool, continuity: bool) -> float:
    middle = (n**3 - n) / 6
    if exact and n <= SPEARMAN_EXACT_UP_TO:
        tail = partial(spearman_tail, s, n)
    elif n == 2:
        warn("NaNs produced")  # Student's t has no degrees of freedom
        return nan
    else:
        tail = partial(spearman_t_tail, s * middle / (middle + 1) if continuity else s, n)
    if alternative == "two.sided":
        return min(2 * tail(s <= middle), 1.0)
    return tail(alternative == "greater")


def _kendall_test(
    x: Floats, y: Floats, alternative: str, exact: bool | None, continuity: bool, data_name: str
) -> HTest:
    n, counts = len(x), kendall_counts(x, y)
    if not counts.untied_x or not counts.untied_y:
        warn(ZERO_DEVIATION)
        return _rank_result("Kendall", Named(NA, "tau"), Named(NA, "T"), NA, alternative, data_name)
    tau = max(min(2 * counts.score / (sqrt(2 * counts.untied_x) * sqrt(2 * counts.untied_y)), 1), -1)
    exact = n < KENDALL_EXACT_BELOW if exact is None else exact
    if exact and not len(counts.ties_x) and not len(counts.ties_y):
        statistic = Named((counts.score + counts.untied_x) // 2, "T")
        tails = kendall_tails(int(statistic), n)
    else:
        if exact:
            warn(_TIES)
        score = tau * sqrt(counts.untied_x * counts.untied_y)  # as in R, where its rounding can show
        score -= np.sign(score) if continuity else 0
        statistic = Named(score / sqrt(kendall_variance(counts, n)), "z")
        tails = ndtr(statistic), ndtr(-statistic)
    p_value = p_value_for(alternative, *tails)
    return _rank_result("Kendall", Named(tau, "tau"), statistic, p_value, alternative, data_name)
