"""Random tables with given margins, by the method of Patefield (1981), Applied Statistics 30, 91-97.

Given the cells before it, a cell is hypergeometric. It is found from one uniform number, by adding up its
probabilities outwards from its mean, a step up and a step down in turn. Many tables are filled at once,
and those in which the cell has the same distribution share the sums.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from rformula.base.limits import checked_size
from rformula.base.numbers import Floats
from rformula.numerics.random.stream import Stream

Integers = NDArray[np.int64]

_CELLS = 2**18  # filled at once
_TERMS = 2**13  # pairs of probabilities worked out at once


def _kinds(drawn: Integers, marked: Integers, total: Integers) -> tuple[Integers, Integers]:
    """One table for each distinct distribution, and which of these each table has."""
    keys, size, tables = np.zeros_like(drawn), 1, np.arange(len(drawn))
    for counts in (drawn, marked, total):
        least, most = int(counts.min()), int(counts.max())
        if (size := size * (most - least + 1)) > _CELLS:  # so many that few would be shared
            return tables, tables
        if most > least:
            keys = keys * (most - least + 1) + (counts - least)
    slots = np.empty(size, np.int64)
    slots[keys] = tables
    examples = (slots[keys] == tables).nonzero()[0]
    slots[keys[examples]] = tables[: len(examples)]
    return examples, slots[keys]


def _log_factorials(counts: Integers) -> Floats:
    """Many small counts are sooner looked up."""
    size = counts.max() + 1
    return gammaln(np.arange(size) + 1)[counts] if size < counts.size else gammaln(counts + 1)


def _walked(state: Floats, steps: Floats) -> Floats:
    """The sums of the probabilities after each step up and down, a row to a kind. It advances the state."""
    counts, chances = state[:4, :, None], np.empty((state.shape[1], len(steps), 2))
    # A step adds to one diagonal of the 2 by 2 table and takes from the other.
    falling, rising = counts - steps, counts + (steps + 1)
    ratios = falling[:2] * falling[2:] / (rising[1::-1] * rising[:1:-1])
    ratios[..., 0] *= state[4:6]
    ratios.cumprod(2, out=chances.transpose(2, 0, 1))
    state[4:6] = chances[:, -1].T
    chances[:, 0, 0] += state[6]
    sums = chances.reshape(len(chances), -1).cumsum(1)
    state[6] = sums[:, -1]
    return sums


def _first_reaching(sums: Floats, kinds: Integers, uniforms: Floats) -> Integers:
    """A binary search for each uniform in the row of its kind, whose length is a power of two."""
    flat, half = sums.ravel(), sums.shape[1]
    places = kinds * half
    while half := half // 2:
        places += (flat[half - 1 :].take(places) < uniforms) * half
    return places & (sums.shape[1] - 1)


def _hypergeometric(uniforms: Floats, drawn: Integers, marked: Integers, total: Integers) -> Integers:
    """How many of those `drawn` from a `total` are `marked`."""
    examples, kinds = _kinds(drawn, marked, total)
    drawn, marked, total = drawn[examples], marked[examples], total[examples]
    a = (drawn * (marked / np.maximum(total, 1)) + 0.5).astype(np.int64)
    b, c, d = drawn - a, marked - a, total - drawn - marked + a
    logs = _log_factorials(np.array([drawn, total - drawn, marked, total - marked, total, a, b, c, d]))
    chance = np.exp(np.subtract.reduce([logs[:4].sum(0), *logs[4:]]))
    # The 2 by 2 table at the mean, the probabilities last reached above it and below, and the sum so far.
    state, found = np.array([b, a, c, d, chance, chance, chance]), a[kinds]
    places = (uniforms > chance[kinds]).nonzero()[0]
    kinds, uniforms, step = kinds[places], uniforms[places], 0
    reach = 2 / chance.min()  # about five standard deviations
    while len(places):
        width = 2 ** int(max(min(reach, _TERMS / state.shape[1]), 4)).bit_length() // 2
        sums = _walked(state, np.arange(step, step + width, dtype=float))
        beyond = uniforms > state[6][kinds]
        ended = (~beyond).nonzero()[0] if beyond.any() else slice(None)
        moves = np.arange(step + 1, step + width + 1).repeat(2)
        moves[1::2] *= -1
        found[places[ended]] += moves[_first_reaching(sums, kinds[ended], uniforms[ended])]
        if isinstance(ended, slice):
            break
        # Rounding can leave a uniform above the sum of all the probabilities.
        going = (beyond & (state[4] + state[5] > 0)[kinds]).nonzero()[0]
        places, kinds, uniforms, step = places[going], kinds[going], uniforms[going], step + width
        needed = np.bincount(kinds, minlength=state.shape[1]) > 0
        state, kinds = state.compress(needed, 1), (needed.cumsum() - 1)[kinds]
    return found


def _filled(
    rows: Integers, columns: Integers, uniforms: Floats, starts: Integers
) -> tuple[Integers, Integers]:
    """A table for each of the `starts` among the uniforms, and the place where it left off reading them."""
    tables = np.empty((len(rows), len(columns), len(starts)), np.int64)
    left, places = tables[-1], starts.copy()
    left[:] = columns[:, None]
    for cells, size in zip(tables[:-1], rows):
        wanted, total = np.full(len(starts), size), left.sum(0)
        for cell, column in zip(cells[:-1], left):
            cell[:] = _hypergeometric(uniforms[places], wanted, column, total)
            places += total > 0  # once the later columns are full, there is nothing to draw
            wanted, total = wanted - cell, total - column
        cells[-1] = wanted
        left -= cells
    return tables, places


def random_tables(stream: Stream, rows: Integers, columns: Integers, count: int) -> Iterator[Integers]:
    """R's tables for the stream, in batches whose last axis runs over the tables."""
    checked_size(int(rows.sum()) + 1)
    free = stride = (len(rows) - 1) * (len(columns) - 1)
    while count:
        size = min(count * free // stride, _CELLS // (len(rows) * len(columns)) + 1)
        uniforms = stream.take((size - 1) * stride + free)
        tables, ends = _filled(rows, columns, uniforms, np.arange(size) * stride)
        # Up to the first table that ends early, each starts where the one before left off.
        early = np.flatnonzero(ends != np.arange(1, size + 1) * stride)
        leading, later = min(count, int(early[0]) if len(early) else size), list[int]()
        place = leading * stride
        while leading + len(later) < count and not place % stride and place < size * stride:
            later.append(place // stride)
            place = ends.item(later[-1])
        stream.give_back(len(uniforms) - place)
        # Where tables often end early, the next may start anywhere, so every start is tried.
        stride = 1 if (leading + len(later)) * free < size else stride
        count -= leading + len(later)
        yield tables.take([*range(leading), *later], -1) if later else tables[..., :leading]
