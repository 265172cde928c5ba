"""Round numbers that cover a range, and the classes of a histogram."""

from __future__ import annotations

from math import ceil, floor, log2, log10
from sys import float_info

import numpy as np
from numpy.typing import NDArray

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats, round_significant

CLASS_RULES = ("sturges", "freedman-diaconis", "fd", "scott")
_HIGH_BIAS = 1.5  # how much a larger unit is favoured
_FIVE_BIAS = 0.5 + 1.5 * _HIGH_BIAS
_SHRINKAGE = 0.75
_ROUNDING = 1e-10  # of a unit: a limit this near a round number is on it


def pretty_breaks(low: float, high: float, count: int = 5, fewest: int | None = None) -> Floats:
    """About `count` intervals and at least `fewest`, each 1, 2 or 5 times a power of ten wide."""
    fewest = count // 3 if fewest is None else fewest
    width = _rough_width(low, high, count, fewest)
    if not float_info.min <= width <= float_info.max / 10:
        raise RFormulaError(
            "the range is too small or too large for round breaks", hint="Rescale the values."
        )
    unit = _round_unit(width)
    first, last = floor(low / unit + _ROUNDING), ceil(high / unit - _ROUNDING)
    if (lacking := fewest - (last - first)) > 0:
        below = (lacking + (first >= 0)) // 2  # an odd one goes toward zero
        first, last = first - below, last + lacking - below
    return (first + np.arange(last - first + 1.0)) * unit


def _rough_width(low: float, high: float, count: int, fewest: int) -> float:
    size = max(abs(low), abs(high))
    resolution = 3 * (1 + 1 / (1 + _HIGH_BIAS)) * max(count, 1) * float_info.epsilon
    if high - low > size * resolution:
        return (high - low) / max(count, 1)
    size = 9 + size / 10 if size > 10 else size or 1
    return size * _SHRINKAGE / max(fewest, 1)


def _round_unit(width: float) -> float:
    unit = base = 10.0 ** floor(log10(width))
    for multiple, bias in ((2, _HIGH_BIAS), (5, _FIVE_BIAS), (10, _HIGH_BIAS)):
        if multiple * base - width < bias * (width - unit):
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


def histogram_breaks(values: Floats, classes: int) -> Floats:
    return pretty_breaks(float(values.min()), float(values.max()), classes, 1)


def histogram_counts(values: Floats, breaks: Floats, right: bool = True) -> NDArray[np.intp]:
    """Classes are closed on the `right` or else on the left, and the outermost on both sides."""
    # A value that is on a break but for rounding counts as on it.
    nudges = np.full(len(breaks), 1e-7 * np.median(np.diff(breaks)) * (1 if right else -1))
    nudges[0 if right else -1] *= -1
    return np.histogram(values, breaks + nudges)[0]
