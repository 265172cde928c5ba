"""Tests that variances are equal."""

from __future__ import annotations

from collections.abc import Mapping
from math import fsum, ulp
from sys import float_info
from typing import Any

import numpy as np
from scipy.special import fdtr, fdtrc, fdtri, ndtri

from rformula.base.checks import choose, require, single_number
from rformula.base.errors import RFormulaError
from rformula.evaluation.call_site import CallSite, sees_caller, written
from rformula.evaluation.functions import RCode
from rformula.models.classical.arguments import confidence_level, kept, refuse_given
from rformula.models.classical.covariance import mean_and_variance
from rformula.models.classical.htest import (
    ALTERNATIVES,
    HTest,
    chi_squared_test,
    interval_for,
    named_counts,
    p_value_for,
    tail_area,
)
from rformula.models.classical.samples import (
    FormulaForm,
    listed,
    read_groups,
    response_values,
    split_in_two,
    written_list,
)
from rformula.numerics.ranks import average_ranks
from rformula.values.scalars import Named
from rformula.values.vectors import Value


@sees_caller
def var_test(
    site: CallSite,
    x: Value = None,
    y: Value = None,
    ratio: float = 1,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
    *,
    formula: Value = None,
    data: Value = None,
    subset: RCode = None,
    na_action: Value = None,
    env: Mapping[str, Any] | None = None,
) -> HTest:
    """The F test for the ratio of two variances: of two vectors, two linear fits, or `"y ~ group"`.

    >>> from rformula import var_test
    >>> from rformula.datasets import sleep
    >>> round(var_test("extra ~ group", data=sleep).p_value, 4)
    0.7427
    """
    ratio = single_number(ratio, "'ratio' must be a single positive number", ulp(0), float_info.max)
    alternative, level = choose(alternative, ALTERNATIVES, "alternative"), confidence_level(conf_level)
    if (form := FormulaForm(formula, data, subset, na_action, env).dispatched(x=x, y=y)) is None:
        require(y=y)
        data_name = written(site, "x", "y")
    else:
        x, y, data_name, *_ = split_in_two(form.frame_with_response(site))
    with np.errstate(all="ignore"):
        (x_variance, m), (y_variance, n) = _variance(x, "x"), _variance(y, "y")
        estimate, area = x_variance / y_variance, tail_area(alternative, level)
        f, limits = estimate / ratio, (estimate * fdtri(n, m, area), estimate / fdtri(m, n, area))
    # R takes the upper tail as one less the lower, which shows in very small p-values.
    lower = fdtr(m, n, f) if f < 1 else 0.5 - fdtrc(m, n, f) + 0.5
    return HTest(
        statistic=Named(f, "F"),
        parameter=named_counts((m, n), ("num df", "denom df")),
        p_value=Named(p_value_for(alternative, lower, 1 - lower)),
        conf_int=interval_for(alternative, *limits, level, least=0),
        estimate=Named(estimate, "ratio of variances"),
        null_value=Named(ratio, "ratio of variances"),
        alternative=alternative,
        method="F test to compare two variances",
        data_name=data_name,
    )


def _is_fit(x: Value) -> bool:
    return not isinstance(x, Mapping) and hasattr(type(x), "r_class") and "lm" in x.r_class


def _variance(x: Value, name: str) -> tuple[float, float]:
    """The variance of a sample or of a fit's residuals, and its degrees of freedom."""
    if _is_fit(x):
        residuals = response_values(x.residuals)
        return residuals @ residuals / x.df_residual, x.df_residual
    values = response_values(x)
    values = kept(values, np.isfinite(values))
    if len(values) < 2:
        raise RFormulaError(f"not enough '{name}' observations")
    return mean_and_variance(values)[1], len(values) - 1


@sees_caller
def bartlett_test(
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
    """Bartlett's test of equal variances: of values and groups, a list of samples or fits, or a formula.

    >>> from rformula import bartlett_test
    >>> from rformula.datasets import InsectSprays
    >>> round(bartlett_test("count ~ spray", data=InsectSprays).statistic, 2)
    25.96
    """
    if len(fits := listed(x) or ()) > 1 and all(map(_is_fit, fits)):
        refuse_given(g=g, formula=formula, data=data, subset=subset, na_action=na_action, env=env)
        (variances, df), data_name = np.array([_variance(fit, "x") for fit in fits]).T, written_list(site)
    else:
        groups = read_groups(site, x, g, FormulaForm(formula, data, subset, na_action, env))
        if groups.sizes.min() < 2:
            raise RFormulaError("there must be at least 2 observations in each group")
        variances, df, data_name = groups.moments()[1], groups.sizes - 1, groups.data_name
    total, k = df.sum(), len(df)
    with np.errstate(all="ignore"):
        statistic = total * np.log(fsum(df * variances) / total) - fsum(df * np.log(variances))
        statistic /= 1 + ((1 / df).sum() - 1 / total) / (3 * (k - 1))
    method = "Bartlett test of homogeneity of variances"
    return chi_squared_test(Named(statistic, "Bartlett's K-squared"), k - 1, method, data_name)


@sees_caller
def fligner_test(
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
    """The Fligner-Killeen test of equal variances: of values and groups, a list of samples, or a formula.

    >>> from rformula import fligner_test
    >>> from rformula.datasets import InsectSprays
    >>> round(fligner_test("count ~ spray", data=InsectSprays).statistic, 3)
    14.483
    """
    groups = read_groups(site, x, g, FormulaForm(formula, data, subset, na_action, env))
    n = len(groups.values)
    with np.errstate(all="ignore"):
        medians = np.array([np.median(sample) for sample in groups.split()])
        scores = ndtri((1 + average_ranks(np.abs(groups.values - medians[groups.codes])) / (n + 1)) / 2)
        mean, variance = mean_and_variance(scores)
        statistic = groups.sizes @ groups._replace(values=scores - mean).means() ** 2 / variance
    return chi_squared_test(
        Named(float(statistic), "Fligner-Killeen:med chi-squared"),
        len(groups.sizes) - 1,
        "Fligner-Killeen test of homogeneity of variances",
        groups.data_name,
    )
