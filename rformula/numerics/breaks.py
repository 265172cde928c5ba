"""Round numbers that cover a range, and the classes of a histogram."""

from __future__ import annotations

from math import ceil, floor, log2, log10
from sys import float_info
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.base.rounding import round_significant

CLASS_RULES = ("sturges", "freedman-diaconis", "fd", "scott")
_SHRINKAGE = 0.75  # of the size of a single value, which stands in for the range that it lacks
_ROUNDING = 1e-10  # of a unit: a limit this near a round number is on it


class Bias(NamedTuple):
    """How much a larger unit is favoured: as a rule, and five over two."""

    larger: float = 1.5
    five: float = 2.75


_PRETTY = Bias()


def pretty_breaks(
    low: float, high: float, count: int = 5, fewest: int | None = None, bias: Bias = _PRETTY
) -> Floats:
    """About `count` intervals and at least `fewest`, each 1, 2 or 5 times a power of ten wide."""
    fewest = count // 3 if fewest is None else fewest
    width = _rough_width(low, high, count, fewest, bias)
    if not float_info.min <= width <= float_info.max / 10:
        raise RFormulaError(
            "the range is too small or too large for round breaks", hint="Rescale the values."
        )
    unit = _round_unit(width, bias)
    first, last = floor(low / unit + _ROUNDING), ceil(high / unit - _ROUNDING)
    if (lacking := fewest - (last - first)) > 0:
        below = (lacking + (first >= 0)) // 2  # an odd one goes toward zero
        first, last = first - below, last + lacking - below
    if first == last:
        return np.array([first * unit])
    # The last bits are R's: the ends give way to a limit that is beyond them by rounding.
    breaks = np.linspace(min(first * unit, low), max(last * unit, high), last - first + 1)
    if first < 0 < last:
        breaks[-first] = 0
    return breaks


def _rough_width(low: float, high: float, count: int, fewest: int, bias: Bias) -> float:
    size = max(abs(low), abs(high))
    resolution = 3 * (1 + 1 / (1 + bias.larger)) * max(count, 1) * float_info.epsilon
    if high - low > size * resolution:
        return (high - low) / max(count, 1)
    size = 9 + size / 10 if size > 10 else size or 1
    return size * _SHRINKAGE / max(fewest, 1)


def _round_unit(width: float, bias: Bias) -> float:
    unit = base = 10.0 ** floor(log10(width))
    for multiple, favour in ((2, bias.larger), (5, bias.five), (10, bias.larger)):
        if multiple * base - width < favour * (width - unit):
            unit = multiple * base
    return unit


def class_count(values: Floats, rule: str) -> int:
    """The number of classes that one of `CLASS_RULES` suggests."""
    if rule == "sturges":
        return ceil(log2(len(values)) + 1)
    spread = 0 if rule == "scott" else _quantile_spread(round_significant(values, 5))
    if not spread and len(values) > 1:
        spread = 3.5 * values.std(ddof=1)
    return max(ceil(np.ptp(values) / spread * len(values) ** (1 / 3)), 1) if spread else 1


def _quantile_spread(values: Floats) -> float:
    """Twice the interquartile range or, where ties make that zero, its like from further out."""
    for tail in 0.5 ** np.arange(2, 10):
        if width := np.ptp(np.quantile(values, [tail, 1 - tail])):
            return width / (1 - 2 * tail)
    return 0


def histogram_counts(values: Floats, breaks: Floats, right: bool = True) -> NDArray[np.intp]:
    """Classes are closed on the `right` or else on the left, and the outermost on both sides."""
    # A value that is on a break but for rounding counts as on it.
    widths = np.diff(breaks[np.isfinite(breaks)])
    fuzz = 1e-7 * (np.median(widths) if len(widths) else np.ptp(values))
    nudges = np.full(len(breaks), fuzz if right else -fuzz)
    nudges[0 if right else -1] *= -1
    return np.histogram(values, breaks + nudges)[0]


def overlapping_intervals(values: Floats, count: int, overlap: float) -> Floats:
    """Ranges that hold equal numbers of the values, each sharing `overlap` of them with the next."""
    values = np.sort(values)
    held = len(values) / (count * (1 - overlap) + overlap)
    starts = np.arange(count) * (1 - overlap) * held
    ends = values[np.rint([1 + starts, held + starts]).astype(int).clip(1, len(values)) - 1]
    slack = 0.5 * np.diff(np.unique(values)).min(initial=np.ptp(values))
    is_distinct = np.append(True, (np.diff(ends) > 0).any(axis=0))
    return ends.T[is_distinct] + [-slack, slack]
