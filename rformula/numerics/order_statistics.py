"""Exact order statistics of more numbers than memory holds, in a few passes over them.

A double's bits, with the sign bit turned round, sort as the doubles do. Each pass counts the values by
some more of their leading bits, until the stretches that hold the wanted ranks are short enough to collect.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rformula.base.numbers import Floats

Keys = NDArray[np.uint64]
# Applies a function to each part of the values, and merges the results with another.
Pass = Callable[[Callable[[Floats], Any], Callable[[Any, Any], Any]], Any]

_SIGN = np.uint64(1 << 63)
_BITS_IN_FIRST_PASS = 20  # the sign, the exponent and eight more
_BITS_IN_LATER_PASS = 14
_COLLECTABLE = 500_000


class _Tally(NamedTuple):
    """How many values begin with each prefix, in order."""

    prefixes: Keys
    counts: NDArray[np.int64]

    def merge(self, other: _Tally) -> _Tally:
        prefixes, places = np.unique(np.concatenate([self.prefixes, other.prefixes]), return_inverse=True)
        counts = np.bincount(places, np.concatenate([self.counts, other.counts]), len(prefixes))
        return _Tally(prefixes, counts.astype(np.int64))


def _keys(values: Floats) -> Keys:
    bits = values.view(np.int64)
    return (bits ^ (bits >> 63 & np.iinfo(np.int64).max)).view(np.uint64) ^ _SIGN


def _values(keys: Keys) -> Floats:
    return np.where(keys & _SIGN, keys ^ _SIGN, ~keys).view(np.float64)


def order_statistics(each_part: Pass, ranks: NDArray[np.intp], collectable: int = _COLLECTABLE) -> Floats:
    """The values at zero-based ranks. None may be NaN."""
    prefixes, within, unknown_bits = np.zeros(len(ranks), np.uint64), ranks.astype(np.int64), 64
    step = _BITS_IN_FIRST_PASS
    while unknown_bits:
        step = min(step, unknown_bits)
        tally = each_part(_counter(np.unique(prefixes), unknown_bits, unknown_bits - step), _Tally.merge)
        ends = np.cumsum(tally.counts)
        starts = ends - tally.counts
        # A rank counts from the first value that has its prefix.
        overall = within + starts[tally.prefixes.searchsorted(prefixes << np.uint64(step))]
        places = ends.searchsorted(overall, side="right")
        prefixes, within, unknown_bits = tally.prefixes[places], overall - starts[places], unknown_bits - step
        candidates = tally.counts[np.unique(places)].sum()
        step = unknown_bits if candidates <= collectable else _BITS_IN_LATER_PASS
    return _values(prefixes)


def _counter(wanted: Keys, old_shift: int, new_shift: int) -> Callable[[Floats], _Tally]:
    def count(values: Floats) -> _Tally:
        keys = _keys(np.ascontiguousarray(values))
        if old_shift < 64:
            keys = keys[np.isin(keys >> np.uint64(old_shift), wanted)]
        return _Tally(*np.unique(keys >> np.uint64(new_shift), return_counts=True))

    return count
