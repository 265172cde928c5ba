"""R's `round` and `signif`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from math import floor, log10, prod

import numpy as np

from rformula.base.numbers import Floats


def _power_of_ten(exponent: int) -> float:
    """By repeated squaring, which past 1e22 rounds as R's does and not as `10.0**exponent`."""
    squares = accumulate(range(8), lambda square, _: square * square, initial=10.0)
    return prod((square for bit, square in enumerate(squares) if exponent >> bit & 1), start=1.0)


_LARGEST_POWER = 308
_POWERS_OF_TEN = np.array([*map(_power_of_ten, range(_LARGEST_POWER + 1)), np.inf])


def round_decimals(values: Floats, digits: int) -> Floats:
    """R's `round`: the nearer of the two candidates as doubles, and the even one on a tie (?Round)."""
    if digits == 0:
        return np.rint(values)
    if abs(digits) > _LARGEST_POWER:
        return values if digits > 0 else values * 0
    size, scale = np.abs(values), _POWERS_OF_TEN[digits] if digits > 0 else 1 / _POWERS_OF_TEN[-digits]
    with np.errstate(all="ignore"):
        scaled = size * scale
        floor = np.floor(scaled)
        below, above = floor / scale, np.ceil(scaled) / scale
        down, up = size - below, above - size
        nearer = np.where((up < down) | ((up == down) & (floor % 2 == 1)), above, below)
        # A double holds 15 digits: asking for more leaves it as it is.
        exact = digits + (np.frexp(size)[1] - 0.5) * np.log10(2) > 15
        return np.where(exact | ~np.isfinite(values), values, np.copysign(nearer, values))


def rounded(values: Sequence[float], digits: int) -> list[float]:
    """`round_decimals` of a few numbers. Away from a tie, scaling and rounding gives the same, and sooner."""
    scale = 10.0 ** min(digits, 300)
    scaled = [value * scale for value in values]
    if 0 <= digits <= 22 and not any(0.499 < own % 1 < 0.501 or abs(own) > 1e12 for own in scaled):
        return [round(own) / scale if own == own else own for own in scaled]
    return round_decimals(np.array(values, float), digits).tolist()


def round_significant(values: Floats, digits: int) -> Floats:
    """R's `signif`."""
    with np.errstate(all="ignore"):
        places = max(digits, 1) - 1 - np.floor(np.log10(np.abs(values)))
        scale = _POWERS_OF_TEN.take(np.abs(places).astype(np.intp), mode="clip")
        rounded = np.where(places >= 0, np.rint(values * scale) / scale, np.rint(values / scale) * scale)
    return np.where(np.isfinite(rounded) & (digits <= 22), rounded, values)


def zapped(values: Sequence[float], digits: int) -> list[float]:
    """R's `zapsmall`: rounded to `digits` significant digits of the largest."""
    largest = max([abs(value) for value in values if value == value], default=0)
    return rounded(values, floor(max(0, digits - log10(largest)) + 0.5) if largest else digits)
