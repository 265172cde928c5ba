"""Bandwidths for a Gaussian kernel, by cross-validation (Scott, 1992) and after Sheather and Jones (1991)."""

from __future__ import annotations

from math import pi, sqrt

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.numerics.minima import find_minimum
from rformula.numerics.zeros import bracketed_zero

_BINS = 1000


class _Pairs:
    """How many pairs of points lie at each distance, once the points are put into bins."""

    def __init__(self, x: Floats) -> None:
        if not (width := 1.01 * np.ptp(x) / _BINS):
            raise RFormulaError("data are constant in bandwidth calculation")
        bins = np.trunc(x / width).astype(np.int64)
        filled = np.bincount(bins - bins.min()).astype(float)
        self.n, self.counts = len(x), np.correlate(filled, filled, "full")[len(filled) - 1 :]
        self.counts[0] = (self.counts[0] - len(x)) / 2
        self.distances = width * np.arange(len(filled))

    def total(self, h: float, polynomial: list[float], decay: float) -> float:
        """The sum over the pairs of a polynomial in the squared distance, times a Gaussian curve."""
        squares = (self.distances / h) ** 2
        return float(self.counts @ (np.polyval(polynomial, squares) * np.exp(-squares / decay)))

    def roughness(self, h: float, order: int) -> float:
        """The integral of the square of the density's second or third derivative."""
        hermite = [1.0, -6, 3] if order == 2 else [-1.0, 15, -45, 15]
        total = 2 * self.total(h, hermite, 2) + self.n * hermite[-1]
        return total / (self.n * (self.n - 1) * h ** (2 * order + 1) * sqrt(2 * pi))


def cross_validated(x: Floats, biased: bool) -> float:
    pairs, most = _Pairs(x), 1.144 * x.std(ddof=1) * len(x) ** -0.2

    def criterion(h: float) -> float:
        if biased:
            return (1 + pairs.total(h, [1, -12, 12], 4) / (32 * pairs.n)) / h
        return (0.5 + (pairs.total(h, [1], 4) - sqrt(8) * pairs.total(h, [1], 2)) / pairs.n) / h

    return find_minimum(criterion, 0.1 * most, most, 0.01 * most)


def sheather_jones(x: Floats, direct: bool) -> float:
    """By `direct` plug-in, or else by solving their equation."""
    pairs, n = _Pairs(x), len(x)
    scale = min(x.std(ddof=1), np.ptp(np.quantile(x, [0.25, 0.75])) / 1.349)
    if not scale or not (third := pairs.roughness(1.23 * scale * n ** (-1 / 9), 3)) > 0:
        raise RFormulaError("sample is too sparse to find TD")

    def best_for(pilot: float) -> float:
        return (2 * sqrt(pi) * n * pairs.roughness(pilot, 2)) ** -0.2

    if direct:
        return best_for((2.394 / (n * third)) ** (1 / 7))
    factor = 1.357 * (pairs.roughness(1.24 * scale * n ** (-1 / 7), 2) / third) ** (1 / 7)

    def excess(h: float) -> float:
        return best_for(factor * h ** (5 / 7)) - h

    upper = 1.144 * scale * n**-0.2
    lower = 0.1 * upper
    for attempt in range(99):
        if excess(lower) * excess(upper) <= 0:
            break
        lower, upper = (lower / 1.2, upper) if attempt % 2 else (lower, upper * 1.2)
    return bracketed_zero(excess, lower, upper, 0.1 * lower)[0]
