"""Counts as areas: the bars of a histogram, and the tiles of a mosaic."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import Floats
from rformula.models.classical.arguments import numbers
from rformula.numerics.breaks import CLASS_RULES, class_count, histogram_counts, pretty_breaks
from rformula.values.vectors import Positions

UNEQUAL_CLASSES = "the AREAS in the plot are wrong -- rather use 'freq = FALSE'"
_MOST_CLASSES = 10**6


class Histogram(NamedTuple):
    edges: Floats
    counts: Positions

    @property
    def densities(self) -> Floats:
        return self.counts / (self.counts.sum() * np.diff(self.edges))

    @property
    def middles(self) -> Floats:
        return 0.5 * (self.edges[1:] + self.edges[:-1])

    @property
    def is_equidistant(self) -> bool:
        return bool(np.ptp(np.diff(self.edges)) < 1e-7 * np.ptp(self.edges))


def histogram(values: Floats, breaks: Any, right: bool = True, include_lowest: bool = True) -> Histogram:
    """Of finite values. `breaks` is the name of a rule, a rough number of classes, or their edges."""
    edges = _edges(values, breaks)
    counts = histogram_counts(values, edges, right)
    if counts.sum() < len(values) or (not include_lowest and edges[0 if right else -1] in values):
        raise RFormulaError("some 'x' not counted; maybe 'breaks' do not span range of 'x'")
    return Histogram(edges, counts)


def _edges(values: Floats, breaks: Any) -> Floats:
    message = "invalid number of 'breaks'"
    if not len(values):
        raise RFormulaError(message, hint="'x' has no finite values.")
    if isinstance(breaks, str):
        breaks = class_count(values, choose(breaks.lower(), CLASS_RULES, "breaks"))
    given = np.sort(numbers(breaks, "Invalid breakpoints produced by 'breaks(x)'"))
    if len(given) > 1 and not np.isnan(given).any():
        return given
    if len(given) != 1 or not 1 <= given[0] < np.inf:
        raise RFormulaError(message)
    if given[0] > _MOST_CLASSES:
        warn(f"'breaks = {given[0]:g}' is too large and set to 1e6")
    return pretty_breaks(float(values.min()), float(values.max()), int(min(given[0], _MOST_CLASSES)), 1)


def mosaic_tiles(counts: Floats, gaps: Sequence[float]) -> list[Floats]:
    """The unit square, divided by each dimension of a table in turn: across, down, across and so on.

    Each division gives an array of tiles, indexed by tile, then across or down, then start or end.
    The last dimension changes fastest. A gap is a share of the tile that is divided.
    """
    tiles, divisions = np.array([[[0.0, 1.0], [1.0, 0.0]]]), []
    for dimension, (size, gap) in enumerate(zip(counts.shape, gaps)):
        parts = counts.reshape(len(tiles), size, -1).sum(axis=2)
        totals = parts.sum(axis=1, keepdims=True)
        shares = np.divide(parts, totals, out=np.full(parts.shape, 1 / size), where=totals > 0)
        gap = min(gap, 0.5 / size)
        shares *= 1 - gap * (size - 1)
        ends = np.cumsum(shares + gap, axis=1) - gap
        start, end = tiles[:, dimension % 2].T[:, :, None, None]
        tiles = np.repeat(tiles, size, axis=0)
        tiles[:, dimension % 2] = (start + (end - start) * np.dstack([ends - shares, ends])).reshape(-1, 2)
        divisions.append(tiles)
    return divisions
