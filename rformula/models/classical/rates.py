"""Exact tests of the rates of Poisson counts."""

from __future__ import annotations

from dataclasses import replace
from math import ceil, inf, sqrt
from sys import float_info

import numpy as np
from scipy.special import gammainccinv, gammaincinv, gammaln, xlogy

from rformula.base.checks import choose, single_number
from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.evaluation.call_site import CallSite, sees_caller, written
from rformula.models.classical.arguments import confidence_level, numbers, whole_numbers
from rformula.models.classical.binomial import binom_test_of, exact_p_value
from rformula.models.classical.htest import ALTERNATIVES, ConfidenceInterval, HTest, interval_for, tail_area
from rformula.numerics.distributions import ppois
from rformula.values.scalars import Named
from rformula.values.vectors import Value


@sees_caller
def poisson_test(
    site: CallSite,
    x: Value,
    T: Value = 1,
    r: float = 1,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
) -> HTest:
    """Test that `x` events in a time `T` come at the rate `r`, or that two rates are in the ratio `r`.

    >>> from rformula import poisson_test
    >>> round(poisson_test(10, 2, r=3).p_value, 4)
    0.1013
    """
    counts = whole_numbers(x, "'x' must be finite, nonnegative, and integer")
    times = numbers(T, "'T' must be numeric")
    if len(times) not in (1, len(counts)):
        raise RFormulaError("'x' and 'T' have incompatible length")
    if not ((times >= 0) & (times < inf)).all():
        raise RFormulaError("'T' must be nonnegative", hint="It must be finite too.")
    if len(counts) not in (1, 2):
        raise RFormulaError("the case k > 2 is unimplemented" if counts else "not enough data")
    rate = single_number(r, "'r' must be a single positive number", 0, float_info.max)
    alternative, level = choose(alternative, ALTERNATIVES, "alternative"), confidence_level(conf_level)
    with np.errstate(all="ignore"):
        if len(counts) == 1:
            test = _one_rate(counts[0], times[0], rate, alternative, level)
        else:
            test = _two_rates(counts, times, rate, alternative, level)
    base = written(site, "T") if "T" in site.written else "1"
    return replace(test, data_name=f"{written(site, 'x')} time base: {base}")


def _one_rate(count: int, time: float, rate: float, alternative: str, level: float) -> HTest:
    mean, area = rate * time, tail_area(alternative, level)
    far = ceil(3 * mean + 10 * sqrt(mean) + 50)  # any count beyond is less likely than none at all
    p = exact_p_value(
        count,
        alternative,
        mean,
        far,
        lambda k: xlogy(k, mean) - gammaln(k + 1),
        lambda k, lower: ppois(k, mean, lower),
    )
    lower, upper = gammaincinv(count, area) if count else 0, gammainccinv(count + 1, area)
    return HTest(
        statistic=Named(count, "number of events"),
        parameter=Named(time, "time base"),
        p_value=Named(p),
        conf_int=interval_for(alternative, lower / time, upper / time, level, least=0),
        estimate=Named(count / time, "event rate"),
        null_value=Named(rate, "event rate"),
        alternative=alternative,
        method="Exact Poisson test",
        data_name="",
    )


def _two_rates(counts: list[int], times: Floats, ratio: float, alternative: str, level: float) -> HTest:
    """Given their sum, the first count is binomial."""
    first, second = np.broadcast_to(times, 2)
    share = single_number(ratio * first / (ratio * first + second), "'T' must not be all zero", 0, 1)
    test = binom_test_of(counts[0], sum(counts), share, alternative, level, "")
    lower, upper = (p / (1 - p) * second / first if p < 1 else inf for p in test.conf_int or ())
    return replace(
        test,
        statistic=Named(counts[0], "count1"),
        parameter=Named(sum(counts) * share, "expected count1"),
        conf_int=ConfidenceInterval(lower, upper, level),
        estimate=Named(counts[0] / first / (counts[1] / second), "rate ratio"),
        null_value=Named(ratio, "rate ratio"),
        method="Comparison of Poisson rates",
    )
