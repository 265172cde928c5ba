"""Fewer marks that make the same picture, for data with more rows than a figure has room."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rformula.base.numbers import Floats
from rformula.values.vectors import Mask, Positions

CROWD = 5000  # up to this many rows, each has its own mark
_STEPS = 1000  # along an axis: finer than the eye can follow
_SPOTS = 600  # along an axis: much smaller than a point's symbol
_CELLS = 120  # along an axis, each with its own shade
_FEW = 2  # in a cell that still shows its points


class Density(NamedTuple):
    x_edges: Floats
    y_edges: Floats
    counts: Floats  # a row for each y, and NaN in a sparse cell
    is_sparse: Mask  # for each point


def _steps(values: Floats, count: int) -> Positions:
    scaled = (values - values.min()) * (count / (np.ptp(values) or 1))
    return np.minimum(scaled.astype(np.intp), count - 1)


def density(x: Floats, y: Floats) -> Density:
    cells = _steps(y, _CELLS) * _CELLS + _steps(x, _CELLS)
    counts = np.bincount(cells, minlength=_CELLS**2)
    x_edges, y_edges = (v.min() + np.linspace(0, np.ptp(v) or 1, _CELLS + 1) for v in (x, y))
    shaded = np.where(counts > _FEW, counts, np.nan).reshape(_CELLS, _CELLS)
    return Density(x_edges, y_edges, shaded, counts[cells] <= _FEW)


def _peaks(x: Floats, y: Floats) -> Positions:
    """The highest point in each narrow strip of x."""
    strips, heights = _steps(x, _STEPS), np.full(_STEPS, -np.inf)
    np.maximum.at(heights, strips, y)
    at_peak = np.flatnonzero(y == heights[strips])
    return at_peak[np.unique(strips[at_peak], return_index=True)[1]]


def tallest(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Of spikes, those that hide the rest, and the lowest."""
    if len(x) <= CROWD:
        return x, y
    kept = np.union1d(_peaks(x, y), [y.argmin()])
    return x[kept], y[kept]


def outline(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Of a line that runs from left to right with no gap, its ends, its peaks and its troughs."""
    if len(x) <= CROWD or not (np.diff(x) >= 0).all() or np.isnan(y).any():
        return x, y
    kept = np.unique([0, len(x) - 1, *_peaks(x, y), *_peaks(x, -y)])
    return x[kept], y[kept]


def uncovered(shares: Floats) -> Positions:
    """Of opaque points at shares of a plot's width and height, the last that is drawn in each spot."""
    inside = np.flatnonzero(((shares >= 0) & (shares < 1)).all(axis=1))
    last = np.full((_SPOTS, _SPOTS), -1)
    last[tuple((shares[inside] * _SPOTS).astype(int).T)] = inside
    return np.sort(last[last >= 0])


def along_curve(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Of points in order along a curve, the ends and each that is visibly apart from the one before."""
    if len(x) <= CROWD:
        return x, y
    moves = (np.diff(_steps(x, _STEPS)) != 0) | (np.diff(_steps(y, _STEPS)) != 0)
    kept = np.concatenate([[True], moves[:-1], [True]])
    return x[kept], y[kept]
