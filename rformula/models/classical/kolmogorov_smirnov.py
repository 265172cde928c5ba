"""The Kolmogorov-Smirnov tests."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import exp, sqrt
from typing import Any

import numpy as np

from rformula.base.checks import check_flags, choose, require
from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.numbers import Floats
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.functions import Function, RCode, as_function
from rformula.models.classical.arguments import numbers, present, refuse_given
from rformula.models.classical.htest import ALTERNATIVES, HTest
from rformula.models.classical.monte_carlo import replicates
from rformula.models.classical.samples import FormulaForm, read_samples, response_values
from rformula.numerics.kolmogorov import limiting_tail, one_sample_tail, one_sided_tail, two_sample_tail
from rformula.values.from_python import as_r
from rformula.values.scalars import Named
from rformula.values.vectors import Value, Vector, doubles

_STATISTICS = {"two.sided": "D", "greater": "D^+", "less": "D^-"}
_EXACT_BELOW, _EXACT_PAIRS_BELOW = 100, 10_000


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
    check_flags(exact=exact, simulate_p_value=simulate_p_value)
    replicates(B)
    if simulate_p_value:
        raise Unsupported("'simulate.p.value' is not supported", hint="Monte Carlo p-values are not built.")
    cdf, y = (y, None) if _is_cdf(y) else (None, y)
    samples = read_samples(site, x, y, FormulaForm(formula, data, subset, na_action, env), paired=None)
    if samples.y is None:
        require(y=cdf)
    else:
        refuse_given(y=cdf)
    if not len(sample := np.sort(present(response_values(samples.x)))):
        raise RFormulaError("not enough 'x' data")
    if cdf is not None:
        chances = _evaluated(site, cdf, sample, parameters, named)
        return _one_sample(sample, chances, alternative, exact, samples.data_name)
    other = numbers(samples.y, "'y' must be numeric or a function or a string naming a valid function")
    if parameters or named:
        warn(f"Parameter(s) {', '.join([*[''] * len(parameters), *named])} ignored")
    levels = samples.levels or ("x", "y")
    return _two_samples(sample, np.sort(present(other)), alternative, exact, samples.data_name, levels)


def _is_cdf(y: Value) -> bool:
    return isinstance(y, str) or callable(y) or (isinstance(y, Vector) and y.kind == "character")


def _evaluated(
    site: CallSite, cdf: Value, x: Floats, parameters: tuple[Value, ...], named: Mapping[str, Value]
) -> Floats:
    if callable(cdf) and not isinstance(cdf, Function):
        given = cdf(x, *parameters, **named)
    else:
        scope, named = site.scope(), {name: as_r(value) for name, value in named.items()}
        given = as_function(as_r(cdf), scope)(scope, doubles(x), *map(as_r, parameters), **named)
    problem = "'y' must give a probability for each value of 'x'"
    if len(chances := numbers(given, problem, logical=True)) not in (1, len(x)):
        raise RFormulaError(problem)
    return chances


def _distance(above: float, below: float, alternative: str) -> float:
    return {"greater": above, "less": below}.get(alternative, max(above, below))


def _asymptotic_tail(d: float, n: float, alternative: str) -> float:
    return limiting_tail(sqrt(n) * d) if alternative == "two.sided" else exp(-2 * n * d * d)


def _one_sample(x: Floats, chances: Floats, alternative: str, exact: bool | None, data_name: str) -> HTest:
    n, tied = len(x), bool((x[1:] == x[:-1]).any())
    if tied:
        warn("ties should not be present for the one-sample Kolmogorov-Smirnov test")
    exact = n < _EXACT_BELOW and not tied if exact is None else exact
    excess = chances - np.arange(n) / n
    d = float(_distance(1 / n - excess.min(), excess.max(), alternative))
    if exact and d == d:
        p = one_sample_tail(d, n) if alternative == "two.sided" else one_sided_tail(d, n)
    else:
        p = _asymptotic_tail(d, n, alternative)
    return _result(d, p, "one", exact, alternative, ("x", "the null hypothesis"), data_name)


def _two_samples(
    x: Floats, y: Floats, alternative: str, exact: bool | None, name: str, levels: Sequence[str]
) -> HTest:
    m, n = len(x), len(y)
    if not n:
        raise RFormulaError("not enough 'y' data")
    pooled = np.concatenate((x, y))
    order = pooled.argsort(kind="stable")
    pooled = pooled[order]
    distinct = np.append(pooled[1:] != pooled[:-1], True)
    is_first = order < m
    gaps = np.where(is_first, n, -m).cumsum()[distinct]
    gap = int(_distance(gaps.max(), -gaps.min(), alternative))
    exact = m * n < _EXACT_PAIRS_BELOW if exact is None else exact
    # The statistic is gap / (m n), but a tie in print goes as R's running sum of 1/m and -1/n rounds.
    sums = np.where(is_first, 1 / m, -1 / n).cumsum(dtype=np.longdouble)[distinct]
    d = _distance(float(sums.max()), float(-sums.min()), alternative)
    if exact:
        sizes = (n, m) if alternative == "less" else (m, n)
        p = two_sample_tail(gap, *sizes, distinct, alternative == "two.sided")
    else:
        if not distinct.all():
            warn("p-value will be approximate in the presence of ties")
        p = _asymptotic_tail(gap / (m * n), m * n / (m + n), alternative)
        if alternative != "two.sided":
            p = 1 - (1 - p)  # R takes it from the lower tail, which shows in the last digits
    return _result(d, p, "two", exact, alternative, (levels[0], f"that of {levels[1]}"), name)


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
