"""Ranks, and the counts of concordant and discordant pairs."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rformula.base.limits import checked_size
from rformula.base.numbers import Floats
from rformula.numerics.threads import in_parallel

Integers = NDArray[np.int64]
Codes = NDArray[np.int32]  # places among distinct values, of which the merge sort allows 2^30

_FEW = 128  # up to this many values, the method with the fewest steps is the quickest
_BLOCK = 64  # within a run of this length, comparing every pair beats merging
_PARALLEL_ABOVE = 50_000


def average_ranks(x: Floats) -> Floats:
    """R's `rank` of a vector with no missing values: from 1, with ties sharing their mean rank.

    >>> average_ranks(np.array([3.0, 1.0, 3.0, 2.0])).tolist()
    [3.5, 1.0, 3.5, 2.0]
    """
    return ranks_and_ties(x)[0]


def ranks_and_ties(x: Floats) -> tuple[Floats, float]:
    """The average ranks, and the sum of t^3 - t over the sets of t tied values."""
    if len(x) <= _FEW:
        ordered = np.sort(x)
        below, through = ordered.searchsorted(x), ordered.searchsorted(x, "right")
        equal = through - below
        return (below + through + 1) / 2, float(equal @ equal - len(x))
    order, sizes = _order_and_runs(x)
    ranks = np.empty(len(x))
    if len(sizes) == len(x):
        ranks[order] = np.arange(1.0, len(x) + 1)
        return ranks, 0.0
    ranks[order] = (sizes.cumsum() - (sizes - 1) / 2).repeat(sizes)
    return ranks, float((sizes * sizes - 1.0) @ sizes)


def _runs(ordered: NDArray[Any]) -> Integers:
    """The length of each run of equal values."""
    edges = np.ones(len(ordered) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=edges[1:-1])
    starts = edges.nonzero()[0]
    return starts[1:] - starts[:-1]


def _order_and_runs(x: Floats) -> tuple[NDArray[np.intp], Integers]:
    """The order that sorts the values, and how often each distinct one occurs."""
    order = x.argsort()
    return order, _runs(x[order])


def _run_numbers(sizes: Integers, count: int) -> Codes:
    """The number of the run that each of `count` sorted values is in."""
    numbers = np.arange(len(sizes), dtype=np.int32)
    return numbers if len(sizes) == count else numbers.repeat(sizes)


class KendallCounts(NamedTuple):
    """The pairs behind Kendall's tau-b, which is `score / sqrt(untied_x * untied_y)`."""

    score: int  # concordant pairs minus discordant pairs
    untied_x: int  # pairs whose x values differ
    untied_y: int
    ties_x: Floats  # the size of each group of two or more equal x values; floats, so cubes cannot overflow
    ties_y: Floats


def _pairs_within(sizes: Integers) -> int:
    return int(sizes @ (sizes - 1)) // 2


def _inversions(codes: Codes) -> int:
    """The number of pairs in which the earlier code is the larger, by a bottom-up merge sort."""
    size = len(codes)
    if size <= _FEW:
        places = np.arange(size)
        return int(np.count_nonzero((codes[:, None] > codes) & (places[:, None] < places)))
    # The lowest bit marks the right-hand run of a merge. Codes as large as any pad to a power of two.
    padded = 1 << (size - 1).bit_length()
    keys = np.full(padded, 2 * checked_size(size, 2**30 - 1), np.int32)
    np.multiply(codes, 2, out=keys[:size])
    half = padded // 2
    halves = [(keys[:half], half), (keys[half:], size - half)]
    within = in_parallel(lambda part: _sort_counting(*part), halves, worthwhile=size > _PARALLEL_ABOVE)
    return sum(within) + _merge_runs(keys, size, run=half)


def _sort_counting(keys: Codes, size: int) -> int:
    """Sort the first `size` keys, and count their inversions."""
    blocks = keys.reshape(-1, _BLOCK)[: -(-size // _BLOCK)]
    by_place = blocks.T.copy()
    within = sum(np.count_nonzero(by_place[:-gap] > by_place[gap:]) for gap in range(1, _BLOCK))
    blocks.sort(axis=1)
    return int(within) + _merge_runs(keys, size, run=_BLOCK)


def _merge_runs(keys: Codes, size: int, run: int) -> int:
    """The same, for keys that are in sorted runs."""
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
    (x_order, x_sizes), (y_order, y_sizes) = in_parallel(_order_and_runs, [x, y], n > _PARALLEL_ABOVE)
    y_codes = np.empty(n, np.int32)
    y_codes[y_order] = _run_numbers(y_sizes, n)
    # In order of x and then y, the discordant pairs are the inversions of y.
    y_codes, tied_in_both = y_codes[x_order], 0
    if len(x_sizes) < n:
        points = np.sort(_run_numbers(x_sizes, n).astype(np.int64) << 32 | y_codes)
        y_codes, tied_in_both = points.astype(np.int32), _pairs_within(_runs(points))
    ties_x, ties_y = x_sizes[x_sizes > 1], y_sizes[y_sizes > 1]
    pairs = n * (n - 1) // 2
    untied_x, untied_y = pairs - _pairs_within(ties_x), pairs - _pairs_within(ties_y)
    score = untied_x + untied_y - pairs + tied_in_both - 2 * _inversions(y_codes)
    return KendallCounts(score, untied_x, untied_y, ties_x.astype(float), ties_y.astype(float))
