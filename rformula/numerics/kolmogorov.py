"""Upper tails of the null distributions of the Kolmogorov-Smirnov statistics."""

from __future__ import annotations

from math import comb, exp, pi, sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.special import kolmogorov, rgamma


def limiting_tail(x: float) -> float:
    """P(sqrt(n) D >= x) for large n. Below 1, R keeps only the first term of the series."""
    if 0 < x < 1:
        return 1 - sqrt(2 * pi) / x * exp(-(pi**2) / (8 * x * x))
    return float(kolmogorov(x))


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
    steps *= np.append(rgamma(np.arange(1, size + 2)), np.zeros(size))[orders] / scale
    staying = np.linalg.matrix_power(steps, n)[k - 1, k - 1]
    return 1 - float(staying * (np.arange(1, n + 1, dtype=np.longdouble) * scale / n).prod())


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
