"""Upper tails of the null distributions of the Kolmogorov-Smirnov statistics."""

from __future__ import annotations

from math import comb, exp, floor, nan, pi, sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.special import kolmogorov, smirnov

from rformula.base.errors import warn
from rformula.base.numbers import Floats

_LONGEST_STEP = 178  # the reciprocal of its factorial is zero


def limiting_tail(x: float) -> float:
    """P(sqrt(n) D >= x) for large n. Below 1, R keeps only the first term of the series."""
    if 0 < x < 1:
        return 1 - sqrt(2 * pi) / x * exp(-(pi**2) / (8 * x * x))
    return float(kolmogorov(x))


def one_sided_tail(d: float, n: int) -> float:
    """P(D+ >= d). R has no answer where rounding takes the last term of its sum out of range."""
    last = floor(n * (1 - d))
    if 0 < d < 1 and 1 - d < last / n:
        warn("NaNs produced")
        return nan
    return nan if d > 0 and last == n else float(smirnov(n, max(d, 0)))


def _power(matrix: Floats, n: int) -> Floats:
    """`matrix_power` without the BLAS."""
    if n == 1:
        return matrix
    half = _power(matrix, n // 2)
    square = np.einsum("ik,kj->ij", half, half)
    return np.einsum("ik,kj->ij", matrix, square) if n % 2 else square


def one_sample_tail(d: float, n: int) -> float:
    """P(D >= d), by the matrix power of Marsaglia, Tsang and Wang (2003), J. Stat. Software 8(18)."""
    k = int(n * d) + 1
    size, h = 2 * k - 1, k - n * d
    orders = np.subtract.outer(np.arange(size), np.arange(size)) + 1
    steps, powers = np.ones((size, size)), h ** np.arange(1, size + 1)
    steps[:, 0] -= powers
    steps[-1] -= powers[::-1]
    steps[-1, 0] += max(2 * h - 1, 0) ** size
    # The power grows as e^n. Scaling that away costs digits, so it waits until overflow is near.
    scale = np.e if n > 600 else 1.0
    steps *= (orders >= 0) / scale
    for divisor in range(2, min(size, _LONGEST_STEP) + 1):
        np.divide(steps, divisor, out=steps, where=orders >= divisor)
    steps[orders > _LONGEST_STEP] = 0
    # A small tail shows the rounding of each sum, so they are taken in the paper's order, not the BLAS's.
    is_small = (n * d * d > 8 or d > 0.5) and scale == 1
    staying = float((_power if is_small else np.linalg.matrix_power)(steps, n)[k - 1, k - 1])
    for count in range(1, n + 1):
        staying = staying * count / n * scale
    return 1 - staying


def two_sample_tail(gap: int, m: int, n: int, distinct: NDArray[np.bool_], two_sided: bool) -> float:
    """The chance that i n - j m reaches `gap`, as i of m values and j of n are dealt out in random order.

    Only the ends of runs of ties count, which `distinct` marks (Schröer and Trenkler 1995).
    """
    orders = comb(m + n, m)
    width = orders.bit_length()
    # One long integer holds, `width` bits apiece from i = `first` on, the numbers of ways to stay within.
    ways, first = 1, 0
    for dealt, counts in enumerate(distinct.tolist(), 1):
        low, high = max(first, dealt - n), m + 1
        if counts:
            high = min(high, -(-(dealt * m + gap) // (m + n)))
            low = max(low, (dealt * m - gap) // (m + n) + 1) if two_sided else low
        if high <= low:
            return 1.0
        ways = ((ways + (ways << width)) >> (low - first) * width) & ((1 << (high - low) * width) - 1)
        first = low
    return (orders - ways) / orders
