"""Elementary functions and sums that have R's last bit on short arrays, and NumPy's speed on long ones.

R calls the C library. On some processors NumPy has its own code, which rounds one value in twenty otherwise.
"""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
from scipy.special import inv_boxcox, xlogy

from rformula.base.numbers import Floats

Elementwise = Callable[[Floats], Floats]

_SHORT = 2048


def exact_log(values: Floats) -> Floats:
    """The C library's, at any length."""
    return xlogy(1.0, values)


def exact_exp(values: Floats) -> Floats:
    """The C library's, at any length."""
    return inv_boxcox(values, 0.0)


def one_at_a_time(function: Callable[[float], float]) -> Elementwise:
    return lambda values: np.fromiter(map(function, values.ravel().tolist()), float).reshape(values.shape)


def by_length(exact: Elementwise, fast: Elementwise) -> Elementwise:
    return lambda values: exact(values) if values.size <= _SHORT else fast(values)


log = by_length(exact_log, np.log)
exp = by_length(exact_exp, np.exp)
atan = by_length(one_at_a_time(math.atan), np.arctan)
tan = by_length(one_at_a_time(math.tan), np.tan)  # of finite values
expm1 = by_length(one_at_a_time(math.expm1), np.expm1)  # of values that do not overflow


def power(values: Floats, exponent: float) -> Floats:
    if exponent == 2:
        return values * values
    return np.float_power(values, exponent) if values.size <= _SHORT else np.power(values, exponent)


def summed(values: Floats) -> float:
    """R adds in order, in extended precision."""
    is_short = 0 < len(values) <= _SHORT
    return float(np.add.accumulate(values, dtype=np.longdouble)[-1] if is_short else values.sum())
