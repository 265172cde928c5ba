"""The zero of a function, as R's `uniroot` finds it.

R stops early enough for the path to show in printed digits, so SciPy's variant of the method will not do.
This is Brent's (1973, Algorithms for Minimization without Derivatives, ch. 4).
"""

from __future__ import annotations

from collections.abc import Callable
from math import copysign, inf, isfinite
from sys import float_info

from rformula.base.errors import RFormulaError

Point = tuple[float, float]  # x and f(x)
_WIDENINGS = 1000


def find_zero(
    f: Callable[[float], float], lower: float, upper: float, tolerance: float = float_info.epsilon**0.25
) -> float:
    """A point within `tolerance` of where `f` changes sign between the two limits.

    >>> round(find_zero(lambda x: x * x - 2, 0, 2), 3)
    1.414
    """
    return bracketed_zero(f, lower, upper, tolerance)[0]


def widened(f: Callable[[float], float], lower: float, upper: float, slope: int) -> tuple[float, float]:
    """The limits, moved out by doubling steps until `f` changes sign. `slope` is 1, -1, or 0 if unknown."""
    limits, values = [lower, upper], [f(lower), f(upper)]
    steps = [side * 0.01 * max(abs(limit), 1e-4) for side, limit in zip((-1, 1), limits)]
    for _ in range(_WIDENINGS):
        lacking = [values[0] * slope > 0, values[1] * slope < 0] if slope else [values[0] * values[1] > 0] * 2
        if not any(lacking):
            return limits[0], limits[1]
        for side in (0, 1):
            if lacking[side] and (value := f(limits[side] + steps[side])) == value:
                limits[side], values[side] = limits[side] + steps[side], value
                steps[side] *= 2
            elif lacking[side] and slope:
                raise RFormulaError(
                    "did not succeed extending the interval endpoints for f(lower) * f(upper) <= 0"
                )
            elif lacking[side]:  # too far: the function is not defined there
                steps[side] /= 2
    raise RFormulaError(f"no sign change found in {_WIDENINGS} iterations")


def bracketed_zero(
    f: Callable[[float], float], lower: float, upper: float, tolerance: float
) -> tuple[float, float]:
    """The zero, and the width of the last interval that held it."""
    for name, limit in (("xmin", lower), ("xmax", upper)):
        if not isfinite(limit):
            raise RFormulaError(f"invalid '{name}' value", hint="The search for a root needs finite limits.")
    last, best = (lower, f(lower)), (upper, f(upper))
    if not last[1] * best[1] <= 0:
        raise RFormulaError("f() values at end points not of opposite sign")
    if last[1] == 0:
        return lower, 0
    across = last  # the latest point on the other side of zero from the best
    while True:
        previous_step = best[0] - last[0]
        if abs(across[1]) < abs(best[1]):
            last, best, across = best, across, best
        least = 2 * float_info.epsilon * abs(best[0]) + tolerance / 2
        step = half = (across[0] - best[0]) / 2
        if not abs(half) > least or best[1] == 0:
            return best[0], 2 * abs(half)
        if abs(previous_step) >= least and abs(last[1]) > abs(best[1]):
            proposed = _interpolated_step(last, best, across)
            if abs(proposed) < min(1.5 * abs(half) - least / 2, abs(previous_step) / 2):
                step = proposed
        x = best[0] + (step if abs(step) >= least else copysign(least, step))
        last, best = best, (x, f(x))
        if best[1] * across[1] > 0:
            across = last


def _interpolated_step(last: Point, best: Point, across: Point) -> float:
    """By the secant through two points, or by the inverse quadratic through three."""
    (a, fa), (b, fb), (c, fc) = last, best, across
    s = fb / fa
    if a == c:
        return (c - b) * s / (s - 1)
    q, r = fa / fc, fb / fc
    divisor = (q - 1) * (r - 1) * (s - 1)
    return -s * ((c - b) * q * (q - r) - (b - a) * (r - 1)) / divisor if divisor else inf
