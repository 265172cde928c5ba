"""Tests of means: Student's, Welch's and the one-way layout."""

from __future__ import annotations

from collections.abc import Mapping
from math import inf, sqrt
from sys import float_info
from typing import Any

import numpy as np
from scipy.special import fdtrc, stdtr, stdtrit

from rformula.base.errors import RFormulaError, choose
from rformula.base.numbers import Floats
from rformula.design.formulas import as_formula
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.functions import RCode
from rformula.models.classical.arguments import (
    check_flags,
    confidence_level,
    numbers,
    present,
    single_number,
)
from rformula.models.classical.htest import (
    ALTERNATIVES,
    HTest,
    interval_for,
    named_numbers,
    p_value_for,
    tail_area,
)
from rformula.models.classical.samples import FormulaForm, Samples, frame_groups, read_samples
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


def t_test_of(samples: Samples, alternative: str, mu: float, var_equal: bool, level: float) -> HTest:
    estimate: Any
    with np.errstate(all="ignore"):
        x, y = _values(samples)
        if y is None:
            if len(x) < 2:
                raise RFormulaError("not enough 'x' observations")
            centre, squares = mean_and_squares(x)
            df, error, size = len(x) - 1.0, sqrt(squares / (len(x) - 1) / len(x)), abs(centre)
            method = "Paired t-test" if samples.paired else "One Sample t-test"
            subject = "mean difference" if samples.paired else "mean"
            estimate = Named(centre, subject if samples.paired else "mean of x")
        else:
            means, error, df = _compare(x, y, var_equal)
            centre, size = means[0] - means[1], max(map(abs, means))
            method = f"{'' if var_equal else 'Welch'} Two Sample t-test"
            subject, names = "difference in means", ["mean of x", "mean of y"]
            if samples.levels:
                subject += " between group {} and group {}".format(*samples.levels)
                names = [f"mean in group {name}" for name in samples.levels]
            estimate = named_numbers(means, names)
        if error != error:
            raise RFormulaError("missing value where TRUE/FALSE needed", hint="The data hold Inf or -Inf.")
        if error < 10 * float_info.epsilon * size:
            raise RFormulaError("data are essentially constant")
        t = np.float64(centre - mu) / error
        reach = -stdtrit(df, area) if (area := tail_area(alternative, level)) else inf
        limits = mu + (t - reach) * error, mu + (t + reach) * error
    return HTest(
        statistic=Named(t, "t"),
        parameter=Named(df, "df"),
        p_value=Named(p_value_for(alternative, stdtr(df, t), stdtr(df, -t))),
        conf_int=interval_for(alternative, *limits, level),
        estimate=estimate,
        null_value=Named(mu, subject),
        alternative=alternative,
        method=method,
        data_name=samples.data_name,
        extras={"stderr": Named(error)},
    )


def _values(samples: Samples) -> tuple[Floats, Floats | None]:
    """The values that are present. Pairs become one sample of differences."""
    x = numbers(samples.x, "'x' must be numeric", logical=True)
    if samples.y is None:
        if samples.paired:
            raise RFormulaError("'y' is missing for paired test")
        return present(x), None
    y = numbers(samples.y, "'y' must be numeric", logical=True)
    if not samples.paired:
        return present(x), present(y)
    if len(x) != len(y):
        hint = f"'x' has {len(x)} values and 'y' has {len(y)}."
        raise RFormulaError("not all arguments have the same length", hint=hint)
    return present(x - y), None


def mean_and_squares(x: Floats) -> tuple[float, float]:
    """The mean, in extended precision as R has it, and the sum of squares about it."""
    mean = np.float64(x.sum(dtype=np.longdouble) / len(x))
    deviations = x - mean
    return mean, np.square(deviations, out=deviations).sum()


def _compare(x: Floats, y: Floats, pooled: bool) -> tuple[tuple[float, float], float, float]:
    """The two means, the standard error of their difference and its degrees of freedom."""
    m, n = len(x), len(y)
    for name, count in (("x", m), ("y", n)):
        if count < (1 if pooled else 2):
            raise RFormulaError(f"not enough '{name}' observations")
    if m + n < 3:
        raise RFormulaError("not enough observations")
    (x_mean, x_squares), (y_mean, y_squares) = mean_and_squares(x), mean_and_squares(y)
    if pooled:
        return (x_mean, y_mean), sqrt((x_squares + y_squares) / (m + n - 2) * (1 / m + 1 / n)), m + n - 2
    u, v = x_squares / (m - 1) / m, y_squares / (n - 1) / n
    return (x_mean, y_mean), sqrt(u + v), (u + v) ** 2 / (u * u / (m - 1) + v * v / (n - 1))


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
    groups = frame_groups(FormulaForm(formula, data, subset, na_action, env).evaluated(site))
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
        data_name=" and ".join(deparse(side, backtick=False) for side in formula.tree.operands),
    )
