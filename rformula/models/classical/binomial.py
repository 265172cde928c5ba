"""The exact test of a binomial count."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from math import ceil, lgamma, log, log1p

import numpy as np
from scipy.special import betainccinv, betaincinv

from rformula.base.checks import choose, require, single_number
from rformula.base.errors import RFormulaError
from rformula.evaluation.call_site import CallSite, sees_caller, written
from rformula.models.classical.arguments import confidence_level, whole_numbers
from rformula.models.classical.htest import ALTERNATIVES, HTest, interval_for, tail_area
from rformula.numerics.distributions import pbinom
from rformula.values.scalars import Named
from rformula.values.vectors import Value

_AS_LIKELY = 1e-7  # logs of chances that differ by less count as equal


@sees_caller
def binom_test(
    site: CallSite,
    x: Value,
    n: Value = None,
    p: float = 0.5,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
) -> HTest:
    """The exact test of `x` successes in `n` trials, or of the pair of successes and failures `x`.

    >>> from rformula import binom_test
    >>> round(binom_test([3, 4]).conf_int[0], 8)
    0.09898828
    """
    counts, data_name = whole_numbers(x, "'x' must be nonnegative and integer"), written(site, "x")
    if len(counts) not in (1, 2):
        raise RFormulaError("incorrect length of 'x'")
    successes, trials = counts[0], sum(counts)
    if len(counts) == 1:
        require(n=n)
        problem = "'n' must be a positive integer >= 'x'"
        if len(given := whole_numbers(n, problem)) != 1 or given[0] < max(successes, 1):
            raise RFormulaError(problem)
        trials, data_name = given[0], written(site, "x", "n")
    p = single_number(p, "'p' must be a single number between 0 and 1", 0, 1)
    alternative = choose(alternative, ALTERNATIVES, "alternative")
    return binom_test_of(successes, trials, p, alternative, confidence_level(conf_level), data_name)


def binom_test_of(
    successes: int, trials: int, p: float, alternative: str, level: float, data_name: str
) -> HTest:
    area, failures = tail_area(alternative, level), trials - successes
    lower = betaincinv(successes, failures + 1, area) if successes else 0
    upper = betainccinv(successes + 1, failures, area) if failures else 1
    return HTest(
        statistic=Named(successes, "number of successes"),
        parameter=Named(trials, "number of trials"),
        p_value=Named(_p_value(successes, trials, p, alternative)),
        conf_int=interval_for(alternative, lower, upper, level, 0, 1),
        estimate=Named(successes / trials if trials else np.nan, "probability of success"),
        null_value=Named(p, "probability of success"),
        alternative=alternative,
        method="Exact binomial test",
        data_name=data_name,
    )


def _p_value(x: int, n: int, p: float, alternative: str) -> float:
    def log_chance(k: int) -> float:
        return k * (log(p) - log1p(-p)) - lgamma(k + 1) - lgamma(n - k + 1)

    if alternative == "two.sided" and p == 1:
        return float(x == n)
    return exact_p_value(x, alternative, n * p, n, log_chance, lambda k, lower: pbinom(k, n, p, lower))


def exact_p_value(
    x: int,
    alternative: str,
    mean: float,
    most: int,
    log_chance: Callable[[int], float],
    tail: Callable[[int, bool], float],
) -> float:
    """For a count of at most `most`. `log_chance` may be off by a constant, and `tail` is its p function."""
    if alternative != "two.sided":
        return tail(x, True) if alternative == "less" else tail(x - 1, False)
    if mean in (x, 0):
        return float(x == mean)
    # The other tail starts at the first count beyond the mean that is no more likely than x.
    limit = log_chance(x) + _AS_LIKELY
    beyond = range(ceil(mean), most + 1) if x < mean else range(int(mean), -1, -1)
    start = beyond.start + beyond.step * bisect_left(beyond, True, key=lambda k: log_chance(k) <= limit)
    low, high = (x, start) if x < mean else (start, x)
    return min(tail(low, True) + tail(high - 1, False), 1)
