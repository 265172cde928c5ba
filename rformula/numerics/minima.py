"""The minimum of a function of one variable.

Brent, 1973, Algorithms for Minimization without Derivatives, ch. 5.
"""

from __future__ import annotations

from collections.abc import Callable
from math import copysign, sqrt
from sys import float_info

_GOLDEN = (3 - sqrt(5)) / 2
TOLERANCE = float_info.epsilon**0.25  # R's default
Point = tuple[float, float]


def find_minimum(
    f: Callable[[float], float], lower: float, upper: float, tolerance: float = TOLERANCE
) -> float:
    """SciPy's version rounds a constant, which moves the digits that R prints."""
    x = lower + _GOLDEN * (upper - lower)
    best = second = third = (x, f(x))
    step = earlier_step = 0.0
    while True:
        x, middle = best[0], (lower + upper) / 2
        least = sqrt(float_info.epsilon) * abs(x) + tolerance / 3
        if abs(x - middle) <= 2 * least - (upper - lower) / 2:
            return x
        proposed = _parabolic_step(best, second, third) if abs(earlier_step) > least else float("inf")
        if abs(proposed) < abs(earlier_step) / 2 and lower < x + proposed < upper:
            earlier_step, step = step, proposed
            if min(x + step - lower, upper - x - step) < 2 * least:  # too near an end
                step = least if x < middle else -least
        else:
            earlier_step = (upper if x < middle else lower) - x
            step = _GOLDEN * earlier_step
        u = x + (step if abs(step) >= least else copysign(least, step or -1))
        tried = (u, f(u))
        if tried[1] <= best[1]:
            lower, upper = (lower, x) if u < x else (x, upper)
            best, second, third = tried, best, second
            continue
        lower, upper = (u, upper) if u < x else (lower, u)
        if tried[1] <= second[1] or second[0] == x:
            second, third = tried, second
        elif tried[1] <= third[1] or third[0] in (x, second[0]):
            third = tried


def _parabolic_step(best: Point, second: Point, third: Point) -> float:
    (x, fx), (w, fw), (v, fv) = best, second, third
    r, q = (x - w) * (fx - fv), (x - v) * (fx - fw)
    return -((x - v) * q - (x - w) * r) / (2 * (q - r)) if q != r else float("inf")
