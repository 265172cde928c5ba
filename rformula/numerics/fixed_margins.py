"""The exact test of a table with fixed margins, on the network of Mehta and Patel (1983), JASA 78, 427-434.

A table is a path that fills one column at each step. A node is what is left of the row totals, in sorted
order. A path's length is the logarithm of its probability, up to a constant.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats

Integers = NDArray[np.int64]

_TIE = 1e-7  # lengths that differ by less count as equal
_MERGED = 1e-9


class _Step(NamedTuple):
    """The ways to fill one column. Those from node i are at `starts[i] : starts[i + 1]`."""

    starts: Integers
    targets: Integers
    lengths: Floats


def _ranges(firsts: Integers, counts: Integers, room: float) -> tuple[Integers, Integers]:
    """Ranges of whole numbers laid end to end, with the range that each number is from."""
    if counts.sum() > room:
        hint = "The table is too large for the exact test. Raise 'workspace', or use chisq_test()."
        raise RFormulaError("FEXACT error: out of workspace", hint=hint)
    owners = np.arange(len(counts)).repeat(counts)
    return np.arange(len(owners)) + (firsts - counts.cumsum() + counts)[owners], owners


def _fill(
    nodes: Integers, total: int, log_factorials: Floats, room: float, last: bool
) -> tuple[_Step, Integers]:
    """The step from these nodes, and the nodes that it reaches. The `last` step fills two columns."""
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
        if last:
            lengths -= log_factorials[row[sources] - cells]
        else:
            left = [*(each[owners] for each in left), row[sources] - cells]
    starts = sources.searchsorted(np.arange(len(nodes) + 1))
    if last:
        return _Step(starts, np.zeros(len(sources), np.int64), lengths), nodes[:0]
    reached, targets = _distinct_rows(np.sort(np.column_stack(left)))
    return _Step(starts, targets, lengths), reached


def _distinct_rows(rows: Integers) -> tuple[Integers, Integers]:
    keys = np.zeros(len(rows), np.int64)
    for column in rows.T[:-1]:  # the rows have one sum, so the last column adds nothing
        if keys.max() >= 2**31:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * (column.max() + 1) + column
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    return rows[firsts], places


def _outlooks(steps: list[_Step]) -> list[tuple[Floats, Floats, Floats]]:
    """For the nodes before each step: the shortest way to the end, the longest, and the log of their sum."""
    outlooks = [(np.zeros(1), np.zeros(1), np.zeros(1))]
    for starts, targets, lengths in reversed(steps):
        short, long, total = (lengths + each[targets] for each in outlooks[0])
        longest = np.maximum.reduceat(long, starts[:-1])
        shares = np.add.reduceat(np.exp(total - longest.repeat(np.diff(starts))), starts[:-1])
        outlooks.insert(0, (np.minimum.reduceat(short, starts[:-1]), longest, longest + np.log(shares)))
    return outlooks[:-1]


def _merged(nodes: Integers, pasts: Floats, ways: Floats) -> tuple[Integers, Floats, Floats]:
    """Paths of one length to one node become one, in order of node and length."""
    order = np.lexsort((pasts, nodes))
    nodes, pasts = nodes[order], pasts[order]
    firsts = np.flatnonzero(np.append(True, (np.diff(nodes) > 0) | (np.diff(pasts) > _MERGED)))
    return nodes[firsts], pasts[firsts], np.add.reduceat(ways[order], firsts)


def _last_step(step: _Step, nodes: Integers, pasts: Floats, chances: Floats, limit: float) -> float:
    """The probability of the paths that end within the limit, without forming them."""
    distinct, firsts = np.unique(nodes, return_index=True)
    found = 0.0
    for node, first, end in zip(distinct.tolist(), firsts.tolist(), [*firsts[1:].tolist(), len(nodes)]):
        lengths = np.sort(step.lengths[step.starts[node] : step.starts[node + 1]])
        shares = np.exp(lengths - lengths[-1]).cumsum()
        within = lengths[1:].searchsorted(limit - pasts[first:end], "right")
        found += chances[first:end] @ shares[within] / shares[-1]
    return found


def no_likelier_tables(counts: Integers, room: float) -> float:
    """The probability of the tables with the same margins that are no more likely than this one.

    `room` is the number of partial tables that may be held at once.
    """
    counts = counts[counts.any(1)][:, counts.any(0)]
    if min(counts.shape) < 2:
        return 1.0
    counts = counts if len(counts) <= counts.shape[1] else counts.T
    margins, totals = np.sort(counts.sum(1))[None], np.sort(counts.sum(0)).tolist()
    log_factorials = gammaln(_ranges(np.ones(1, np.int64), margins[:, -1] + 1, room)[0])
    steps = []
    for column, total in enumerate(totals[:-1], 2):
        step, margins = _fill(margins, total, log_factorials, room, last=column == len(totals))
        steps.append(step)
    limit, outlooks = _TIE - log_factorials[counts].sum(), _outlooks(steps)
    nodes, pasts, ways, found = np.zeros(1, np.int64), np.zeros(1), np.ones(1), 0.0
    for step, (shortest, longest, onward) in zip(steps, outlooks):
        chances = ways * np.exp(pasts + onward[nodes] - outlooks[0][2])
        settled = pasts + longest[nodes] <= limit
        found += chances[settled].sum()
        open_ = np.flatnonzero(~settled & (pasts + shortest[nodes] <= limit))
        if not len(open_):
            break
        if step is steps[-1]:
            open_ = open_[nodes[open_].argsort()]
            found += _last_step(step, nodes[open_], pasts[open_], chances[open_], limit)
        else:
            nodes, pasts, ways = _merged(nodes[open_], pasts[open_], ways[open_])
            edges, paths = _ranges(step.starts[nodes], np.diff(step.starts)[nodes], room)
            nodes, pasts, ways = step.targets[edges], pasts[paths] + step.lengths[edges], ways[paths]
    return min(float(found), 1.0)
