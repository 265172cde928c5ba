"""The Kolmogorov-Smirnov tests."""

from __future__ import annotations

from collections.abc import Mapping
from math import exp, sqrt
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError, choose, warn
from rformula.base.numbers import Floats
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.functions import Function, RCode, as_function
from rformula.models.classical.arguments import (
    check_flags,
    numbers,
    present,
    refuse_given,
    refuse_simulation,
    require,
    written,
)
from rformula.models.classical.htest import ALTERNATIVES, HTest
from rformula.models.classical.samples import FormulaForm, response_values, split_in_two
from rformula.numerics.kolmogorov import limiting_tail, one_sample_tail, one_sided_tail, two_sample_tail
from rformula.values.from_python import as_r
from rformula.values.scalars import Named
from rformula.values.vectors import Mask, Value, Vector, doubles

_STATISTICS = {"two.sided": "D", "greater": "D^+", "less": "D^-"}


@sees_caller
def ks_test(
    site: CallSite,
    x: Value = None,
    y: Value = None,
    *parameters: Value,
    alternative: str = "two.sided",
    exact: bool | None = None,
    simulate_p_value: bool = False,
    B: int = 2000,
    formula: Value = None,
    data: Value = None,
    subset: RCode = None,
    na_action: Value = None,
    env: Mapping[str, Any] | None = None,
    **named: Value,
) -> HTest:
    """Compare a sample with another, or with a distribution function such as "pnorm" and its parameters.

    Two samples may also be given as `"y ~ group"`. `simulate_p_value` is refused.

    >>> from rformula import ks_test
    >>> from rformula.datasets import LifeCycleSavings
    >>> ks_test(LifeCycleSavings["dpi"], "pnorm", mean=1100, sd=990).method
    'Exact one-sample Kolmogorov-Smirnov test'
    """
    alternative = choose(alternative, ALTERNATIVES, "alternative")
    check_flags(exact=exact)
    refuse_simulation(simulate_p_value)
    levels: Any = "xy"
    frame = FormulaForm(formula, data, subset, na_action, env).frame(site, x, None if _is_cdf(y) else y)
    if frame is not None and len(frame.names) > 1:
        refuse_given(y=y if _is_cdf(y) else None)
        x, y, data_name, _, levels = split_in_two(frame)
    elif frame is not None:
        x, y, data_name = frame.columns()[0], y if _is_cdf(y) else None, frame.names[0]
    else:
        data_name = written(site, *("x" if y is None or _is_cdf(y) else "xy"))
    require(y=y)
    if not len(sample := np.sort(present(response_values(x)))):
        raise RFormulaError("not enough 'x' data")
    if _is_cdf(y):
        chances = _evaluated(site, y, sample, parameters, named)
        return _one_sample(sample, chances, alternative, exact, data_name)
    other = numbers(y, "'y' must be numeric or a function or a string naming a valid function")
    if parameters or named:
        warn(f"Parameter(s) {', '.join([*[''] * len(parameters), *named])} ignored")
    return _two_samples(sample, np.sort(present(other)), alternative, exact, data_name, levels)


def _is_cdf(y: Value) -> bool:
    return isinstance(y, str) or callable(y) or (isinstance(y, Vector) and y.kind == "character")


def _evaluated(site: CallSite, cdf: Value, x: Floats, parameters: tuple[Value, ...], named: Any) -> Floats:
    if callable(cdf) and not isinstance(cdf, Function):
        return np.asarray(cdf(x, *parameters, **named), float)
    scope, named = site.scope(), {name: as_r(value) for name, value in named.items()}
    return as_function(as_r(cdf), scope)(scope, doubles(x), *map(as_r, parameters), **named).data


def _distance(above: float, below: float, alternative: str) -> float:
    return above if alternative == "greater" else below if alternative == "less" else max(above, below)


def _asymptotic_tail(d: float, n: float, alternative: str) -> float:
    return limiting_tail(sqrt(n) * d) if alternative == "two.sided" else exp(-2 * n * d * d)


def _one_sample(x: Floats, chances: Floats, alternative: str, exact: bool | None, data_name: str) -> HTest:
    n, tied = len(x), bool((x[1:] == x[:-1]).any())
    if tied:
        warn("ties should not be present for the one-sample Kolmogorov-Smirnov test")
    exact = n < 100 and not tied if exact is None else exact
    excess = chances - np.arange(n) / n
    d = float(_distance(1 / n - excess.min(), excess.max(), alternative))
    if exact and d == d:
        p = one_sample_tail(d, n) if alternative == "two.sided" else one_sided_tail(d, n)
    else:
        p = _asymptotic_tail(d, n, alternative)
    return _result(d, p, "one", exact, alternative, ("x", "the null hypothesis"), data_name)


def _two_samples(x: Floats, y: Floats, alternative: str, exact: bool | None, name: str, levels: Any) -> HTest:
    m, n = len(x), len(y)
    if not n:
        raise RFormulaError("not enough 'y' data")
    pooled = np.concatenate((x, y))
    order = pooled.argsort(kind="stable")
    pooled = pooled[order]
    distinct = np.append(pooled[1:] != pooled[:-1], True)
    gaps = np.where(order < m, n, -m).cumsum()[distinct]
    gap = int(_distance(gaps.max(), -gaps.min(), alternative))
    exact = m * n < 10000 if exact is None else exact
    # R's running sum of 1/m and -1/n ends at zero but for rounding, which shows if nothing is above it.
    d = gap / (m * n) if gap else _distance(*_rounded_extremes(order < m, m, n, distinct), alternative)
    if exact:
        sizes = (n, m) if alternative == "less" else (m, n)
        p = two_sample_tail(gap, *sizes, distinct, alternative == "two.sided")
    else:
        if not distinct.all():
            warn("p-value will be approximate in the presence of ties")
        p = _asymptotic_tail(gap / (m * n), m * n / (m + n), alternative)
    return _result(d, p, "two", exact, alternative, (levels[0], f"that of {levels[1]}"), name)


def _rounded_extremes(is_first: Mask, m: int, n: int, distinct: Mask) -> tuple[float, float]:
    sums = np.where(is_first, 1 / m, -1 / n).cumsum(dtype=np.longdouble)[distinct]
    return float(sums.max()), float(-sums.min())


def _result(
    d: float, p: float, samples: str, exact: bool, alternative: str, compared: tuple[str, str], data_name: str
) -> HTest:
    claim = f"the CDF of {compared[0]} lies {'below' if alternative == 'less' else 'above'} {compared[1]}"
    return HTest(
        statistic=Named(d, _STATISTICS[alternative]),
        p_value=Named(min(max(p, 0), 1)),
        alternative="two-sided" if alternative == "two.sided" else claim,
        method=f"{'Exact' if exact else 'Asymptotic'} {samples}-sample Kolmogorov-Smirnov test",
        data_name=data_name,
        extras={"exact": bool(exact)},
    )
