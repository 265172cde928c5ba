"""Binomial probabilities by Loader (2000), "Fast and accurate computation of binomial probabilities".

Those of a fair coin often lie on a rounding tie, so the order of the steps here is the one that
gives R's last bit.
"""

from __future__ import annotations

from decimal import Decimal
from functools import cache
from math import factorial

import numpy as np
from scipy.special import xlog1py, xlogy

from rformula.base.numbers import Floats
from rformula.numerics.distributions.arguments import Values, either, piecewise

_TWO_PI = Decimal("6.283185307179586476925286766559")
_LOG_TWO_PI = float(_TWO_PI.ln())
_TABULATED = 15
_SERIES = (1 / 12, 1 / 360, 1 / 1260, 1 / 1680, 1 / 1188)


@cache
def _small_stirling_errors() -> Floats:
    errors = [
        Decimal(factorial(n)).ln() - (_TWO_PI * n).ln() / 2 - n * Decimal(n).ln() + n
        for n in range(1, _TABULATED + 1)
    ]
    return np.array([0, *errors], float)


def _stirling_error(n: Values) -> Values:
    """log(n!) less Stirling's approximation to it, for whole n."""
    total = 0.0
    for coefficient in _SERIES[:0:-1]:
        total = (coefficient - total) / (n * n)
    small = _small_stirling_errors().take(n.astype(int), mode="clip")
    return np.where(n <= _TABULATED, small, (_SERIES[0] - total) / n)


def _deviance(x: Values, mean: Values) -> Values:
    """x log(x / mean) + mean - x, without cancellation."""

    def by_series(x: Values, mean: Values) -> Values:
        ratio = (x - mean) / (x + mean)
        total, term = (x - mean) * ratio, 2 * x * ratio
        for odd in range(3, 20, 2):
            term = term * (ratio * ratio)
            total = total + term / odd
        return total

    def directly(x: Values, mean: Values) -> Values:
        log = np.log(x / mean)
        return either(x > mean, x * (log - 1) + mean, x * log + mean - x)

    return piecewise(np.abs(x - mean) < 0.1 * (x + mean), by_series, directly, x, mean)


def _log_of_mixed(x: Values, y: Values, p: Values, q: Values) -> Values:
    # One call for each set costs less than one for each member.
    x, y, n, *means = np.broadcast_arrays(x, y, x + y, (x + y) * p, (x + y) * q)
    counts = np.array([x, y, n])
    errors, deviances = _stirling_error(counts), _deviance(counts[:2], np.array(means))
    log = errors[2] - errors[0] - errors[1] - deviances[0] - deviances[1]
    return log - (_LOG_TWO_PI + np.log(x) + np.log1p(-x / n)) / 2


def _log_of_alike(x: Values, y: Values, p: Values, q: Values) -> Values:
    chance, rest = either(x == 0, q, p), either(x == 0, p, q)
    return either(chance > rest, xlog1py(x + y, -rest), xlogy(x + y, chance))


def log_binomial_chance(successes: Values, failures: Values, p: Values, q: Values) -> Values:
    """`q` is the complement of `p`."""
    return piecewise(successes * failures == 0, _log_of_alike, _log_of_mixed, successes, failures, p, q)


def binomial_chance(successes: Values, failures: Values, p: Values, q: Values) -> Values:
    chance, rest = either(successes == 0, q, p), either(successes == 0, p, q)
    is_power = (successes * failures == 0) & (1 - chance == rest)
    return either(
        is_power, chance ** (successes + failures), np.exp(log_binomial_chance(successes, failures, p, q))
    )
