"""The stems and leaves of a sample (Tukey 1977)."""

from __future__ import annotations

from math import floor, log10
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rformula.base.limits import MAX_STRINGS, checked_size
from rformula.base.numbers import Floats

# From fine to coarse: a leaf's power of ten beside that of the range, and the leaves' worth in a line.
_RUNGS = ((-2, 10), (-2, 20), (-1, 5), (-1, 10), (-1, 20))


class Stems(NamedTuple):
    power: int  # of ten, that a leaf counts
    span: int  # of a line, in leaves
    lines: range  # below zero they count from -1, which is the stem "-0"
    leaves: list[NDArray[np.int64]]  # the digits on each line


def _steps(extent: float, count: int) -> tuple[int, int]:
    """The power and the span. A wide range gets coarser lines, and a large sample finer ones."""
    power = floor(log10(extent))
    width = int(np.searchsorted([2.5, 5], extent / 10.0**power, "right"))
    shift, span = _RUNGS[1 + width + (count <= 25) - (count > 100)]
    return power + shift, span


def stems_of(values: Floats, scale: float, atom: float) -> Stems:
    """`scale` stretches the display, and `atom` is added to the range so that it is never zero."""
    values = np.sort(values)
    if values[0] < values[-1]:
        power, span = _steps(atom + np.ptp(values) / scale, len(values))
    else:
        power, span = floor(log10(atom + abs(values[0]) / scale)) - 1, 10
    units = values * 10.0**-power
    rounded = (np.abs(units) + 0.5).astype(np.int64)
    places = np.where(units < 0, -(rounded // span) - 1, rounded // span)
    lines = range(min(floor(units[0] / span), places[0]), places[-1] + 1)
    checked_size(len(lines), MAX_STRINGS, "lines")
    return Stems(power, span, lines, np.split(rounded % 10, places.searchsorted(lines[1:])))
