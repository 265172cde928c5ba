"""Random tables with given margins, by the method of Patefield (1981), Applied Statistics 30, 91-97.

Given the cells before it, a cell is hypergeometric. It is found from one uniform number, by adding up its
probabilities outwards from its mean, a step up and a step down in turn. Many tables are filled at once.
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


def _hypergeometric(
    uniforms: Floats, drawn: Integers, marked: Integers, total: Integers, logs: Floats
) -> Integers:
    """How many of those `drawn` from a `total` are `marked`. `logs` are the logarithms of the factorials."""
    found = (drawn * (marked / np.maximum(total, 1)) + 0.5).astype(np.int64)
    rest = total - drawn - marked
    margins = logs[drawn] + logs[total - drawn] + logs[marked] + logs[total - marked] - logs[total]
    chance = np.exp(margins - logs[found] - logs[drawn - found] - logs[marked - found] - logs[rest + found])
    places = np.flatnonzero(uniforms > chance)
    # The four counts of the 2 by 2 table at the mean. A step adds to one diagonal and takes from the other.
    state = np.array([found, drawn - found, marked - found, rest + found, uniforms - chance, chance, chance])
    state, step = state.take(places, 1), 0
    while len(places):
        a, b, c, d, lacking, above, below = state
        above *= (b - step) * (c - step) / ((a + step + 1) * (d + step + 1))
        below *= (a - step) * (d - step) / ((b + step + 1) * (c + step + 1))
        step += 1
        found[places] = a + np.where(lacking <= above, step, -step) * (above + below > 0)
        lacking -= above + below
        going = np.flatnonzero((lacking > 0) & (above + below > 0))
        places, state = places[going], state.take(going, 1)
    return found


def _filled(
    rows: Integers, columns: Integers, uniforms: Floats, starts: Integers, logs: Floats
) -> tuple[Integers, Integers]:
    """A table for each of the `starts` among the uniforms, and the place where it left off reading them."""
    tables = np.empty((len(rows), len(columns), len(starts)), np.int64)
    left, places = tables[-1], starts.copy()
    left[:] = columns[:, None]
    for cells, size in zip(tables[:-1], rows):
        wanted, total = np.full(len(starts), size), left.sum(0)
        for cell, column in zip(cells[:-1], left):
            cell[:] = _hypergeometric(uniforms[places], wanted, column, total, logs)
            places += total > 0  # once the later columns are full, there is nothing to draw
            wanted, total = wanted - cell, total - column
        cells[-1] = wanted
        left -= cells
    return tables, places


def random_tables(stream: Stream, rows: Integers, columns: Integers, count: int) -> Iterator[Integers]:
    """R's tables for the stream, in batches whose last axis runs over the tables."""
    logs = gammaln(np.arange(checked_size(int(rows.sum()) + 1)) + 1)
    free = stride = (len(rows) - 1) * (len(columns) - 1)
    while count:
        size = min(count * free // stride, _CELLS // (len(rows) * len(columns)) + 1)
        uniforms = stream.take((size - 1) * stride + free)
        tables, ends = _filled(rows, columns, uniforms, np.arange(size) * stride, logs)
        # Up to the first table that ends early, each starts where the one before left off.
        early = np.flatnonzero(ends != np.arange(1, size + 1) * stride)
        chosen = list(range(min(count, early[0] if len(early) else size)))
        place, following = len(chosen) * stride, ends.tolist()
        while len(chosen) < count and not place % stride and place < size * stride:
            chosen.append(place // stride)
            place = following[place // stride]
        stream.give_back(len(uniforms) - place)
        # Where tables often end early, the next may start anywhere, so every start is tried.
        stride = 1 if len(chosen) * free < size else stride
        count -= len(chosen)
        yield tables.take(chosen, -1)
