"""Upper tails of the null distributions of the Kolmogorov-Smirnov statistics."""

from __future__ import annotations

from math import exp, pi, sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, kolmogorov, rgamma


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
    # Dividing by e makes the entries Poisson probabilities, so no power overflows.
    steps *= np.append(rgamma(np.arange(1, size + 2)), np.zeros(size))[orders] / np.e
    staying = np.linalg.matrix_power(steps, n)[k - 1, k - 1]
    return 1 - float(staying * np.exp(gammaln(n + 1) + n - n * np.log(n)))


def two_sample_tail(gap: int, m: int, n: int, distinct: NDArray[np.bool_], two_sided: bool) -> float:
    """The chance that i n - j m reaches `gap`, as i of m values and j of n are dealt out in random order.

    Only the ends of runs of ties count, which `distinct` marks (Schröer and Trenkler 1995).
    """
    chances, reached = np.zeros(m + 2), 0.0  # by i, for the paths that have not reached the gap
    chances[0] = 1
    left = m - np.arange(m + 1.0)
    for dealt, counts in enumerate(distinct.tolist(), 1):
        moving = chances[:-1] * left / (m + n - dealt + 1)
        chances[:-1] -= moving
        chances[1:] += moving
        if counts:
            above = -(-(dealt * m + gap) // (m + n))
            below = (dealt * m - gap) // (m + n) + 1 if two_sided else 0
            for beyond in (chances[above:], chances[: max(below, 0)]):
                reached += beyond.sum()
                beyond[:] = 0
    return float(reached)
