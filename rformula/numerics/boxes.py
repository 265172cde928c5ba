"""Tukey's five numbers, and the box plot that is drawn from them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rformula.base.numbers import NA, Floats

_NOTCH = 1.58  # times the box over the root of the count (McGill, Tukey and Larsen 1978)


class BoxStatistics(NamedTuple):
    five: Floats  # the ends of the whiskers, the hinges and the median, in increasing order
    size: int
    notch: Floats
    outliers: NDArray[np.intp]


def five_number_ranks(count: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The extremes, hinges and median of sorted values each lie midway between two of these positions."""
    hinge = (count + 3) // 2 / 2
    depths = np.array([1, hinge, (count + 1) / 2, count + 1 - hinge, count]) - 1
    return np.floor(depths).astype(np.intp), np.ceil(depths).astype(np.intp)


def box_statistics(values: Floats, reach: float) -> BoxStatistics:
    """Whiskers go at most `reach` times the box beyond it. With a reach of zero they go to the extremes."""
    known = values[~np.isnan(values)]
    if not len(known):
        return BoxStatistics(np.full(5, NA), 0, np.full(2, NA), np.empty(0, np.intp))
    below, above = five_number_ranks(len(known))
    known.partition(np.union1d(below, above))
    five = 0.5 * (known[below] + known[above])
    _, lower, median, upper, _ = five
    fence = reach * (upper - lower) if reach else np.inf
    outside = np.isinf(values) if np.isnan(fence) else (values < lower - fence) | (values > upper + fence)
    if len(inside := values[~outside & ~np.isnan(values)]):
        five[[0, 4]] = inside.min(), inside.max()
    notch = median + np.array([-_NOTCH, _NOTCH]) * (upper - lower) / np.sqrt(len(known))
    return BoxStatistics(five, len(known), notch, np.flatnonzero(outside))
