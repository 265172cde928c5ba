"""Ranks, and the null distributions of Spearman's and Kendall's rank correlations."""

from __future__ import annotations

from functools import cache
from math import copysign, exp, inf, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial.polynomial import polyval2d
from numpy.typing import NDArray
from scipy.special import ndtr, stdtr

from rformula.base.numbers import Floats
from rformula.numerics.threads import in_parallel

Integers = NDArray[np.int64]

_SPEARMAN_ENUMERATED = 9  # the largest n for which R counts permutations
_SPEARMAN_SERIES = 1290  # the largest n for which R uses the series
_COMPARED_DIRECTLY = 128  # up to this many values, comparing every pair beats sorting

# The Edgeworth series of Best and Roberts (1975), Algorithm AS 89: row i, column j multiplies x^2i / n^j.
_EDGEWORTH = np.array(
    [
        [0.2274, 0.2531, 0.1745],
        [-0.0758, 0.1033, 0.3932],
        [0.0, -0.0879, -0.0151],
        [0.0, 0.0072, -0.0831],
        [0.0, 0.0, 0.0131],
        [0.0, 0.0, -0.00046],
    ]
)


def average_ranks(x: Floats) -> Floats:
    """R's `rank` of a vector with no missing values: from 1, with ties sharing their mean rank.

    >>> average_ranks(np.array([3.0, 1.0, 3.0, 2.0])).tolist()
    [3.5, 1.0, 3.5, 2.0]
    """
    return ranks_and_ties(x)[0]


def ranks_and_ties(x: Floats) -> tuple[Floats, float]:
    """The average ranks, and the sum of t^3 - t over the sets of t tied values."""
    codes, sizes = _codes(x)
    if len(sizes) == len(x):
        return np.add(codes, 1, dtype=float), 0.0
    return (sizes.cumsum() - (sizes - 1) / 2)[codes], float((sizes * sizes - 1.0) @ sizes)


def _runs(ordered: NDArray[Any]) -> Integers:
    """The length of each run of equal values."""
    edges = np.ones(len(ordered) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=edges[1:-1])
    starts = edges.nonzero()[0]
    return starts[1:] - starts[:-1]


def _codes(x: Floats) -> tuple[Integers, Integers]:
    """Each value's place among the distinct values, and how often each of those occurs."""
    order = x.argsort()
    sizes = _runs(x[order])
    codes = np.empty(len(x), np.int64)
    codes[order] = np.arange(len(x)) if len(sizes) == len(x) else np.arange(len(sizes)).repeat(sizes)
    return codes, sizes


@cache
def _spearman_counts(n: int) -> Integers:
    """How many permutations of n ranks give each value of S / 2."""
    # S = 2 * (sum of squares - sum of products), and the sum of products is built one position at a time.
    squares = sum(rank * rank for rank in range(n))
    counts = np.zeros((2**n, squares + 1), np.int64)  # by the set of ranks placed, and the sum so far
    counts[0, 0] = 1
    for placed in range(2**n):
        for rank in range(n):
            if not placed >> rank & 1:
                product = rank * placed.bit_count()
                counts[placed | 1 << rank, product:] += counts[placed, : squares + 1 - product]
    return counts[-1, ::-1].copy()


def spearman_t_tail(s: float, n: int, lower_tail: bool) -> float:
    """The tails of `spearman_tail` by Student's t, which `cor.test` uses with ties or `exact=FALSE`.

    >>> round(spearman_t_tail(2, 4, lower_tail=True), 7)
    0.1
    """
    rho = 1 - s / ((n**3 - n) / 6)
    t = rho * sqrt((n - 2) / (1 - rho * rho)) if abs(rho) < 1 else copysign(inf, rho)
    return float(stdtr(n - 2, -t if lower_tail else t))


def spearman_tail(s: float, n: int, lower_tail: bool) -> float:
    """P(S <= s) if `lower_tail`, else P(S >= s), for the sum S of squared differences of n untied ranks.

    Both tails include `s`. A small S is a positive correlation, so the lower tail is the p-value for
    `alternative="greater"`. As in `cor.test(exact=TRUE)`, it is exact up to n = 9, the series of AS 89
    up to n = 1290, and Student's t beyond.

    >>> round(spearman_tail(2, 4, lower_tail=True), 7)
    0.1666667
    """
    if n > _SPEARMAN_SERIES:
        return spearman_t_tail(s, n, lower_tail)
    # S is even, so the lower tail ends where the upper tail from s + 2 begins.
    start = round(s) + 2 * lower_tail
    if start <= 0:
        return float(not lower_tail)
    if start > (n**3 - n) // 3:
        return float(lower_tail)
    if n <= _SPEARMAN_ENUMERATED:
        counts = _spearman_counts(n)
        below, above = np.split(counts, [(start + 1) // 2])
        return float((below if lower_tail else above).sum() / counts.sum())
    x = (6 * (start - 1) / (n**3 - n) - 1) * sqrt(n - 1)
    correction = x / n * polyval2d(x * x, 1 / n, _EDGEWORTH) * exp(-x * x / 2)
    tail = ndtr(x) - correction if lower_tail else ndtr(-x) + correction
    return float(min(max(tail, 0.0), 1.0))


def kendall_tail(t: float, n: int, lower_tail: bool) -> float:
    """P(T <= t) if `lower_tail`, else P(T >= t), for the number T of concordant pairs of n untied ranks.

    Both tails include `t`, and both are exact. The upper tail is the p-value for `alternative="greater"`.

    >>> round(kendall_tail(5, 4, lower_tail=False), 7)
    0.1666667
    """
    most = round(t) if lower_tail else n * (n - 1) // 2 - round(t)  # T is symmetric
    if most < 0:
        return 0.0
    # The k-th observation is concordant with 0 to k - 1 of those before it, each equally likely.
    chances = np.ones(1)
    for k in range(2, n + 1):
        chances = np.convolve(chances, np.full(k, 1 / k))[: most + 1]
    return min(float(chances.sum()), 1.0)


class KendallCounts(NamedTuple):
    """The pairs behind Kendall's tau-b, which is `score / sqrt(untied_x * untied_y)`."""

    score: int  # concordant pairs minus discordant pairs
    untied_x: int  # pairs whose x values differ
    untied_y: int
    ties_x: Floats  # the size of each group of two or more equal x values; floats, so cubes cannot overflow
    ties_y: Floats


def _pairs_within(sizes: Integers) -> int:
    return int(sizes @ (sizes - 1)) // 2


def _inversions(codes: Integers) -> int:
    """The number of pairs in which the earlier code is the larger, by a bottom-up merge sort."""
    size = len(codes)
    if size <= _COMPARED_DIRECTLY:
        places = np.arange(size)
        return int(np.count_nonzero((codes[:, None] > codes) & (places[:, None] < places)))
    # The lowest bit marks the right-hand run of a merge. Codes as large as any pad to a power of two.
    padded = 1 << (size - 1).bit_length()
    keys: NDArray[np.signedinteger] = np.full(padded, 2 * size, np.int32 if size < 2**30 else np.int64)
    keys[:size] = 2 * codes
    half = padded // 2
    halves = [(keys[:half], half), (keys[half:], size - half)]
    within = in_parallel(lambda part: _merge_runs(*part, run=1), halves, worthwhile=size > 50_000)
    return sum(within) + _merge_runs(keys, size, run=half)


def _merge_runs(keys: NDArray[np.signedinteger], size: int, run: int) -> int:
    """Sort the first `size` keys, which are in sorted runs, and count the inversions."""
    total = 0
    while run < size:
        merges = keys.reshape(-1, 2 * run)[: -(-size // (2 * run))]
        merges[:, run:] |= 1
        merges.sort(axis=1)
        # A right-hand value moves left by one place for each larger left-hand value.
        places_before = len(merges) * (run * (3 * run - 1) // 2)
        total += places_before - int((merges & 1).sum(axis=0) @ np.arange(2 * run))
        merges &= ~1
        run *= 2
    return total


def kendall_counts(x: Floats, y: Floats) -> KendallCounts:
    """Count the pairs of two equally long vectors with no missing values, by the method of Knight (1966).

    >>> kendall_counts(np.array([1.0, 2, 2, 3]), np.array([1.0, 3, 2, 2]))[:3]
    (2, 5, 5)
    """
    n = len(x)
    (x_codes, x_sizes), (y_codes, y_sizes) = in_parallel(_codes, [x, y], worthwhile=n > 50_000)
    points = np.sort(x_codes << 32 | y_codes)
    repeats = _runs(points)
    # In order of x and then y, the discordant pairs are the inversions of y.
    discordant = _inversions(points & 0xFFFF_FFFF)
    pairs = n * (n - 1) // 2
    untied_x, untied_y = pairs - _pairs_within(x_sizes), pairs - _pairs_within(y_sizes)
    untied = untied_x + untied_y - pairs + _pairs_within(repeats)
    ties_x, ties_y = (sizes[sizes > 1].astype(float) for sizes in (x_sizes, y_sizes))
    return KendallCounts(untied - 2 * discordant, untied_x, untied_y, ties_x, ties_y)
