"""The exact test of a table with fixed margins, on the network of Mehta and Patel (1983), JASA 78, 427-434.

A table is a path that fills one column at each step. A node is what is left of the row totals, in sorted
order. A path's length is the logarithm of its probability, up to a constant.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats

Integers = NDArray[np.int64]
# For each node: bounds on its shortest and its longest way to the end, and the log of the sum over its ways.
_Outlook = tuple[Floats, Floats, Floats]

_TIE = 1e-7  # lengths that differ by less count as equal
_MERGED = 1e-9
_BATCH = 2**14  # ways to fill the last two columns that are worked on at once


class _Step(NamedTuple):
    """The ways to fill one column. Those from node i are at `starts[i] : starts[i + 1]`."""

    starts: Integers
    targets: Integers
    lengths: Floats


def _check_room(size: int, room: float) -> None:
    if size > room:
        hint = "The table is too large for the exact test. Raise 'workspace', or use chisq_test()."
        raise RFormulaError("FEXACT error: out of workspace", hint=hint)


def _ranges(firsts: Integers, counts: Integers, room: float) -> tuple[Integers, Integers]:
    """Ranges of whole numbers laid end to end, with the range that each number is from."""
    _check_room(counts.sum(), room)
    owners = np.arange(len(counts)).repeat(counts)
    return np.arange(len(owners)) + (firsts - counts.cumsum() + counts)[owners], owners


def _fill(nodes: Integers, total: int, log_factorials: Floats, room: float) -> tuple[_Step, Integers]:
    """The step from these nodes, and the nodes that it reaches."""
    sources, wanted, lengths = np.arange(len(nodes)), np.full(len(nodes), total), np.zeros(len(nodes))
    below, left = nodes.sum(1), list[Integers]()
    for row in nodes.T:
        below = below - row
        least = np.maximum(wanted - below[sources], 0)
        cells, owners = _ranges(least, np.minimum(wanted, row[sources]) - least + 1, room)
        sources, wanted, lengths = (
            sources[owners],
            wanted[owners] - cells,
            lengths[owners] - log_factorials[cells],
        )
        left = [*(each[owners] for each in left), row[sources] - cells]
    starts = sources.searchsorted(np.arange(len(nodes) + 1))
    reached, targets = _distinct_rows(np.sort(np.column_stack(left)))
    return _Step(starts, targets, lengths), reached


def _firsts(changes: NDArray[np.bool_]) -> Integers:
    """Where each run starts, given whether each element differs from the one before."""
    return np.concatenate([[True], changes]).nonzero()[0]


def _distinct_rows(rows: Integers) -> tuple[Integers, Integers]:
    keys = rows[:, 0]
    for column in rows.T[1:-1]:  # the rows have one sum, so the last column adds nothing
        if keys.max() >= 2**31:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * (column.max() + 1) + column
    ordered = np.sort(keys)
    distinct = ordered[_firsts(ordered[1:] > ordered[:-1])]
    places, examples = distinct.searchsorted(keys), np.empty(len(distinct), np.int64)
    examples[places] = np.arange(len(keys))
    return rows[examples], places


def _last_outlook(nodes: Integers, total: int, log_factorials: Floats) -> _Outlook:
    """With two columns left. Letting each row take its binomial mode bounds the longest way."""
    size = int(nodes[0].sum())
    modes = np.minimum((nodes + 1) * total // size, nodes)
    tilt = (modes.sum(1) - total) * np.log(total / (size - total))
    longest = tilt - (log_factorials[modes] + log_factorials[nodes - modes]).sum(1)
    shortest = -log_factorials[nodes].sum(1)
    return shortest, longest, shortest + log_factorials[size] - log_factorials[[total, size - total]].sum()


def _outlooks(steps: list[_Step], last: _Outlook) -> list[_Outlook]:
    outlooks = [last]
    for starts, targets, lengths in reversed(steps):
        short, long, total = (lengths + each[targets] for each in outlooks[0])
        longest = np.maximum.reduceat(long, starts[:-1])
        shares = np.add.reduceat(np.exp(total - longest.repeat(starts[1:] - starts[:-1])), starts[:-1])
        outlooks.insert(0, (np.minimum.reduceat(short, starts[:-1]), longest, longest + np.log(shares)))
    return outlooks


def _merged(nodes: Integers, pasts: Floats, ways: Floats) -> tuple[Integers, Floats, Floats]:
    """Paths of one length to one node become one, in order of node and length."""
    order = np.lexsort((pasts, nodes))
    nodes, pasts = nodes[order], pasts[order]
    firsts = _firsts((nodes[1:] > nodes[:-1]) | (pasts[1:] - pasts[:-1] > _MERGED))
    return nodes[firsts], pasts[firsts], np.add.reduceat(ways[order], firsts)


def _last_lengths(nodes: Integers, total: int, log_factorials: Floats, room: float) -> Floats:
    """For each node, the lengths of the ways to fill the last two columns, in order. -inf pads the rows."""
    cells = np.arange(total + 1)
    rests = nodes.T[..., None] - cells
    *rows, largest = np.where(rests < 0, -np.inf, -(log_factorials[cells] + log_factorials[rests]))
    *sizes, most = (np.minimum(nodes.max(0), total) + 1).tolist()
    lengths, wanted = np.zeros((len(nodes), 1)), np.array([total])
    for row, size in zip(rows, sizes):
        _check_room(lengths.size * size, room)
        wanted = (wanted[:, None] - cells[:size]).ravel()
        lengths = (lengths[..., None] + row[:, None, :size]).reshape(len(nodes), -1)
        lengths, wanted = lengths.compress(possible := wanted >= 0, 1), wanted[possible]
    lengths = lengths.compress(possible := wanted < most, 1) + largest.take(wanted[possible], 1)
    lengths.sort()
    return lengths


def _shares(
    nodes: Integers, total: int, log_factorials: Floats, room: float
) -> Iterator[tuple[Floats, Floats]]:
    """For each node: its last lengths, and the chance of the first none, one, two, ... of them."""
    batch = _BATCH // max(prod((nodes[:, :-1].max(0) + 1).tolist()), total) + 1
    for start in range(0, len(nodes), batch):
        lengths = _last_lengths(nodes[start : start + batch], total, log_factorials, room)
        shares = np.zeros((len(lengths), lengths.shape[1] + 1))
        np.exp(lengths - lengths[:, -1:]).cumsum(1, out=shares[:, 1:])
        yield from zip(lengths, shares / shares[:, -1:])


def no_likelier_tables(counts: Integers, room: float) -> float:
    """The probability of the tables with the same margins that are no more likely than this one.

    `room` is the number of partial tables that may be held at once.
    """
    counts = counts[counts.any(1)][:, counts.any(0)]
    if min(counts.shape) < 2:
        return 1.0
    counts = counts if len(counts) <= counts.shape[1] else counts.T
    margins, totals = np.sort(counts.sum(1))[None], np.sort(counts.sum(0)).tolist()
    _check_room(sum(totals), room)
    log_factorials, steps = gammaln(np.arange(sum(totals) + 1) + 1), []
    for total in totals[:-2]:
        step, margins = _fill(margins, total, log_factorials, room)
        steps.append(step)
    limit = _TIE - log_factorials[counts].sum()
    outlooks = _outlooks(steps, _last_outlook(margins, totals[-2], log_factorials))
    found, nodes, pasts, chances = _walk(steps, outlooks, limit, room)
    if len(nodes):
        order = nodes.argsort()
        nodes, limits, chances = nodes[order], limit - pasts[order], chances[order]
        firsts = _firsts(nodes[1:] > nodes[:-1]).tolist()
        last = _shares(margins[nodes[firsts]], totals[-2], log_factorials, room)
        for (lengths, shares), paths in zip(last, map(slice, firsts, [*firsts[1:], None])):
            chances[paths] *= shares[lengths.searchsorted(limits[paths], "right")]
        found += chances.sum()
    return min(float(found), 1.0)


def _walk(
    steps: list[_Step], outlooks: list[_Outlook], limit: float, room: float
) -> tuple[float, Integers, Floats, Floats]:
    """The chance of the paths sure to end within the limit, and each undecided node, length and chance."""
    nodes, pasts, ways, found = np.zeros(1, np.int64), np.zeros(1), np.ones(1), 0.0
    for step, (shortest, longest, onward) in zip([*steps, None], outlooks):
        chances = ways * np.exp(pasts + onward[nodes] - outlooks[0][2])
        settled = pasts + longest[nodes] <= limit
        found += chances[settled].sum()
        undecided = np.flatnonzero(~settled & (pasts + shortest[nodes] <= limit))
        if step is None or not len(undecided):
            break
        nodes, pasts, ways = _merged(nodes[undecided], pasts[undecided], ways[undecided])
        edges, paths = _ranges(step.starts[nodes], step.starts[nodes + 1] - step.starts[nodes], room)
        nodes, pasts, ways = step.targets[edges], pasts[paths] + step.lengths[edges], ways[paths]
    return found, nodes[undecided], pasts[undecided], chances[undecided]
