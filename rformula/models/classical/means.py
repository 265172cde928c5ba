"""Tests of means: Student's, Welch's and the one-way layout."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import inf, sqrt
from sys import float_info
from typing import Any, NamedTuple

import numpy as np
from scipy.special import fdtrc, stdtr, stdtrit

from rformula.base.checks import check_flags, choose, single_number
from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.design.formulas import as_formula
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.functions import RCode
from rformula.models.classical.arguments import confidence_level
from rformula.models.classical.covariance import mean_and_variance
from rformula.models.classical.htest import (
    ALTERNATIVES,
    HTest,
    Quantity,
    interval_for,
    named_numbers,
    p_value_for,
    tail_area,
)
from rformula.models.classical.samples import FormulaForm, Samples, frame_groups, read_samples, sample_values
from rformula.syntax.deparser import deparse
from rformula.values.scalars import Named
from rformula.values.vectors import Value


@sees_caller
def t_test(
    site: CallSite,
    x: Value = None,
    y: Value = None,
    alternative: str = "two.sided",
    mu: Any = 0,
    paired: bool | None = None,
    var_equal: bool = False,
    conf_level: float = 0.95,
    *,
    formula: Value = None,
    data: Value = None,
    subset: RCode = None,
    na_action: Value = None,
    env: Mapping[str, Any] | None = None,
) -> HTest:
    """The t test of one sample, of pairs, or of two samples: Welch's unless `var_equal`.

    Give vectors, or a formula: `"y ~ group"`, `"y ~ 1"` or `"Pair(before, after) ~ 1"`.

    >>> from rformula import t_test
    >>> from rformula.datasets import sleep
    >>> test = t_test("extra ~ group", data=sleep)
    >>> round(test.statistic, 4), round(test.parameter, 3), round(test.p_value, 5)
    (-1.8608, 17.776, 0.07939)
    """
    alternative = choose(alternative, ALTERNATIVES, "alternative")
    check_flags(paired=paired, var_equal=var_equal)
    samples = read_samples(site, x, y, FormulaForm(formula, data, subset, na_action, env), paired)
    mu = single_number(mu, "'mu' must be a single number")
    return t_test_of(samples, alternative, mu, var_equal, confidence_level(conf_level, closed=True))


class _Difference(NamedTuple):
    """What a t test compares with `mu`, and how its result is worded."""

    value: float
    error: float
    df: float
    estimate: Quantity
    largest_mean: float
    subject: str
    method: str


def t_test_of(samples: Samples, alternative: str, mu: float, var_equal: bool, level: float) -> HTest:
    with np.errstate(all="ignore"):
        x, y = sample_values(samples, logical=True, unequal="not all arguments have the same length")
        found = _one_mean(x, samples.paired) if y is None else _two_means(x, y, var_equal, samples.levels)
        error, df = found.error, found.df
        if error < 10 * float_info.epsilon * found.largest_mean:
            raise RFormulaError("data are essentially constant")
        t = np.float64(found.value - mu) / error
        reach = -stdtrit(df, area) if (area := tail_area(alternative, level)) else inf
        limits = mu + (t - reach) * error, mu + (t + reach) * error
        ends = -inf * error, inf * error  # an error of zero or NaN leaves no limit at all
    return HTest(
        statistic=Named(t, "t"),
        parameter=Named(df, "df"),
        p_value=Named(p_value_for(alternative, stdtr(df, t), stdtr(df, -t))),
        conf_int=interval_for(alternative, *limits, level, *ends),
        estimate=found.estimate,
        null_value=Named(mu, found.subject),
        alternative=alternative,
        method=found.method,
        data_name=samples.data_name,
        extras={"stderr": Named(error)},
    )


def _one_mean(x: Floats, paired: bool) -> _Difference:
    if len(x) < 2:
        raise RFormulaError("not enough 'x' observations")
    mean, variance = mean_and_variance(x)
    return _Difference(
        value=mean,
        error=sqrt(variance / len(x)),
        df=len(x) - 1.0,
        estimate=Named(mean, "mean difference" if paired else "mean of x"),
        largest_mean=abs(mean),
        subject="mean difference" if paired else "mean",
        method="Paired t-test" if paired else "One Sample t-test",
    )


def _two_means(x: Floats, y: Floats, pooled: bool, levels: Sequence[str]) -> _Difference:
    m, n = len(x), len(y)
    for name, count in (("x", m), ("y", n)):
        if count < (1 if pooled else 2):
            raise RFormulaError(f"not enough '{name}' observations")
    if m + n < 3:
        raise RFormulaError("not enough observations")
    (x_mean, x_variance), (y_mean, y_variance) = mean_and_variance(x), mean_and_variance(y)
    if pooled:
        df = m + n - 2.0
        squares = sum((count - 1) * own for count, own in ((m, x_variance), (n, y_variance)) if count > 1)
        error = np.sqrt(squares / df * (1 / m + 1 / n))
    else:  # by way of each mean's own standard error, which gives R's last bit
        x_error, y_error = np.sqrt(x_variance / m), np.sqrt(y_variance / n)
        error = np.sqrt(x_error * x_error + y_error * y_error)
        df = error**4 / (x_error**4 / (m - 1) + y_error**4 / (n - 1))
    subject, names = "difference in means", ["mean of x", "mean of y"]
    if levels:
        subject += " between group {} and group {}".format(*levels)
        names = [f"mean in group {level}" for level in levels]
    return _Difference(
        value=x_mean - y_mean,
        error=error,
        df=df,
        estimate=named_numbers((x_mean, y_mean), names),
        largest_mean=max(abs(x_mean), abs(y_mean)),
        subject=subject,
        method=f"{'' if pooled else 'Welch'} Two Sample t-test",
    )


@sees_caller
def oneway_test(
    site: CallSite,
    formula: Value,
    data: Value = None,
    subset: RCode = None,
    na_action: Value = None,
    var_equal: bool = False,
    *,
    env: Mapping[str, Any] | None = None,
) -> HTest:
    """Test that groups have the same mean: by Welch's (1951) method, or by the usual F if `var_equal`.

    >>> from rformula import oneway_test
    >>> from rformula.datasets import PlantGrowth
    >>> round(oneway_test("weight ~ group", data=PlantGrowth).p_value, 5)
    0.01739
    """
    check_flags(var_equal=var_equal)
    formula = as_formula(formula)
    groups = frame_groups(FormulaForm(formula, data, subset, na_action, env).frame_with_response(site))
    sizes, k = groups.sizes, len(groups.sizes)
    if k < 2:
        raise RFormulaError("not enough groups")
    if sizes.min() < 2:
        raise RFormulaError("not enough observations", hint="Each group needs two.")
    means, variances = groups.moments()
    with np.errstate(all="ignore"):
        weights = sizes if var_equal else sizes / variances
        between = weights @ (means - weights @ means / weights.sum()) ** 2 / (k - 1)
        if var_equal:
            df = len(groups.values) - k
            f = between / ((sizes - 1) @ variances / df)
        else:
            imbalance = ((1 - weights / weights.sum()) ** 2 / (sizes - 1)).sum() / (k * k - 1)
            f, df = between / (1 + 2 * (k - 2) * imbalance), 1 / (3 * imbalance)
    return HTest(
        statistic=Named(f, "F"),
        parameter=named_numbers((k - 1, df), ("num df", "denom df")),
        p_value=Named(fdtrc(k - 1, df, f)),
        method="One-way analysis of means" + ("" if var_equal else " (not assuming equal variances)"),
        data_name=" and ".join(deparse(side) for side in formula.tree.operands),
    )
