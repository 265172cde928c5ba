"""Incomplete gamma and beta functions, and their logs where the functions themselves underflow.

The beta functions take both x and y = 1 - x, because the smaller of the two holds the digits.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy import special

from rformula.base.limits import MAX_SERIES_TERMS, checked_size
from rformula.base.numbers import Floats
from rformula.numerics.distributions.arguments import Values, either, piecewise
from rformula.numerics.distributions.saddle_point import log_binomial, log_poisson

_DEPTH = 40  # far into a tail the continued fractions settle within a dozen terms


def log_beta_front(x: Values, y: Values, a: Values, b: Values) -> Values:
    """log(x^a y^b / B(a, b))."""
    return log_binomial(a, b, x, y) + np.log(a / (a + b) * b)


def _continued_fraction(term: Callable[[int], tuple[Values, Values]]) -> Values:
    """a1 / (b1 + a2 / (b2 + ...)), where `term(i)` gives (ai, bi)."""
    value = 0.0
    for i in range(_DEPTH, 0, -1):
        numerator, denominator = term(i)
        value = numerator / (denominator + value)
    return value


def gamma_tail(x: Values, lower: bool, a: Values) -> Values:
    return special.gammainc(a, x) if lower else special.gammaincc(a, x)


def far_gamma_tail(x: Values, lower: bool, a: Values) -> Values:
    """The log of a very small `gamma_tail`, by its continued fraction."""
    if lower:
        rest = a + _continued_fraction(lambda i: (-(a + i // 2) * x if i % 2 else i // 2 * x, a + i))
    else:
        rest = x + 1 - a + _continued_fraction(lambda i: (i * (a - i), x + 2 * i + 1 - a))
    return either(np.isinf(x + a), -np.inf, log_poisson(a, x) + np.log(a) - np.log(rest))


def beta_tail(x: Values, y: Values, lower: bool, a: Values, b: Values) -> Values:
    ours, other = (special.betainc, special.betaincc) if lower else (special.betaincc, special.betainc)
    return piecewise(x > y, lambda _, y, a, b: other(b, a, y), lambda x, _, a, b: ours(a, b, x), x, y, a, b)


def far_beta_tail(x: Values, y: Values, lower: bool, a: Values, b: Values) -> Values:
    """The log of a very small `beta_tail`, by its continued fraction."""
    if not lower:
        x, y, a, b = y, x, b, a

    def term(i: int) -> tuple[Values, float]:
        m = i // 2
        factor = -(a + m) * (a + b + m) if i % 2 else m * (b - m)
        return factor * x / ((a + i - 1) * (a + i)), 1.0

    return log_beta_front(x, y, a, b) - np.log(a) - np.log1p(_continued_fraction(term))


def counts_around(*centres: float) -> Floats:
    """The counts that matter in a Poisson mixture whose largest term lies among the centres."""
    low, high = min(centres), max(centres)
    first, last = max(np.floor(low - 10 * np.sqrt(low) - 30), 0), high + 10 * np.sqrt(high) + 30
    return first + np.arange(checked_size(np.ceil(last - first), MAX_SERIES_TERMS, "terms"), dtype=float)


def log_sum(logs: Floats) -> Values:
    return np.logaddexp.reduce(logs)
