"""Binomial and Poisson probabilities, arranged so that no large terms cancel.

The method is that of Loader (2000), "Fast and accurate computation of binomial probabilities". Those of a
fair coin often lie on a rounding tie, so the order of the steps here is the one that gives R's last bit.
"""

from __future__ import annotations

from decimal import Decimal
from functools import cache
from math import factorial, inf

import numpy as np
from scipy.special import boxcox1p, gammaln, xlogy

from rformula.base.numbers import Floats
from rformula.numerics.distributions.arguments import Values, either, first_of, piecewise
from rformula.numerics.elementary import exact_exp, exact_log

_TWO_PI = Decimal("6.283185307179586476925286766559")
_LOG_TWO_PI = float(_TWO_PI.ln())
_TABULATED = 15
_SERIES = (1 / 12, 1 / 360, 1 / 1260, 1 / 1680, 1 / 1188, 691 / 360360)


@cache
def _small_stirling_errors() -> Floats:
    errors = [
        Decimal(factorial(n)).ln() - (_TWO_PI * n).ln() / 2 - n * Decimal(n).ln() + n
        for n in range(1, _TABULATED + 1)
    ]
    return np.array([0, *errors], float)


def stirling_series(n: Values) -> Values:
    """`_stirling_error` for an n that is not small."""
    total, square = 0.0, n * n
    for coefficient in _SERIES[:0:-1]:
        total = (coefficient - total) / square
    return (_SERIES[0] - total) / n


def _stirling_error(n: Values) -> Values:
    """log(n!) less Stirling's approximation to it."""

    def from_table(n: Values) -> Values:
        return _small_stirling_errors().take(n.astype(int), mode="clip")

    def directly(n: Values) -> Values:
        return gammaln(n + 1) - (n + 0.5) * np.log(n) + n - _LOG_TWO_PI / 2

    return piecewise(
        n > _TABULATED, stirling_series, lambda n: piecewise(n == np.rint(n), from_table, directly, n), n
    )


def _deviance(x: Values, mean: Values) -> Values:
    """x log(x / mean) + mean - x, without cancellation."""

    def by_series(x: Values, mean: Values) -> Values:
        ratio = (x - mean) / (x + mean)
        total, term, square = (x - mean) * ratio, 2 * x * ratio, ratio * ratio
        for odd in range(3, 20, 2):
            term = term * square
            total = total + term / odd
        return total

    def directly(x: Values, mean: Values) -> Values:
        log = exact_log(x / mean)
        # The ratio may be beyond the range of doubles.
        log = piecewise(np.isinf(log), lambda _, x, mean: np.log(x) - np.log(mean), first_of, log, x, mean)
        return either(x > mean, x * (log - 1) + mean, x * log + mean - x)

    return piecewise(np.abs(x - mean) < 0.1 * (x + mean), by_series, directly, x, mean)


def log_poisson(k: Values, mean: Values) -> Values:
    """log(mean^k exp(-mean) / k!), for any real k that is not negative."""

    def inside(k: Values, mean: Values) -> Values:
        return -_stirling_error(k) - _deviance(k, mean) - (_LOG_TWO_PI + np.log(k)) / 2

    k, mean = (np.asarray(each, float)[()] for each in (k, mean))
    return piecewise((k == 0) | (mean == inf), lambda _, mean: 0 - mean, inside, k, mean)


def log_binomial(successes: Values, failures: Values, p: Values, q: Values) -> Values:
    """For real counts, of which one may dwarf the other. `q` is the complement of `p`."""
    n = successes + failures
    return log_poisson(successes, n * p) + log_poisson(failures, n * q) - log_poisson(n, n)


def _log1p(x: Values) -> Values:
    """The C library's, as in R."""
    return boxcox1p(x, 0.0)


def _log_of_mixed(x: Values, y: Values, p: Values, q: Values) -> Values:
    # One call for each set costs less than one for each member.
    x, y, n, *means = np.broadcast_arrays(x, y, x + y, (x + y) * p, (x + y) * q)
    counts = np.array([x, y, n])
    errors, deviances = _stirling_error(counts), _deviance(counts[:2], np.array(means))
    log = errors[2] - errors[0] - errors[1] - deviances[0] - deviances[1]
    return log - (_LOG_TWO_PI + exact_log(x) + _log1p(-x / n)) / 2


def _log_of_alike(x: Values, y: Values, p: Values, q: Values) -> Values:
    chance, rest = either(x == 0, q, p), either(x == 0, p, q)
    return either(chance > rest, (x + y) * _log1p(-rest), xlogy(x + y, chance))


def log_binomial_chance(successes: Values, failures: Values, p: Values, q: Values) -> Values:
    """`log_binomial` for whole counts, with R's last bit."""
    return piecewise(successes * failures == 0, _log_of_alike, _log_of_mixed, successes, failures, p, q)


def binomial_chance(successes: Values, failures: Values, p: Values, q: Values) -> Values:
    def alike(x: Values, y: Values, p: Values, q: Values) -> Values:
        chance, rest = either(x == 0, q, p), either(x == 0, p, q)
        is_rounded = (chance > rest) & (1 - chance != rest)
        return either(is_rounded, exact_exp((x + y) * _log1p(-rest)), np.float_power(chance, x + y))

    def mixed(*arguments: Values) -> Values:
        return exact_exp(_log_of_mixed(*arguments))

    return piecewise(successes * failures == 0, alike, mixed, successes, failures, p, q)
