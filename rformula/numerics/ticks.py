"""Where R ticks an axis. Scripts can print these numbers, so they cannot come from matplotlib's locators."""

from __future__ import annotations

from sys import float_info
from typing import Any, NamedTuple

import numpy as np

from rformula.base.numbers import Floats
from rformula.numerics.breaks import Bias, pretty_breaks

_ROUNDING = 1e-10  # of an axis's length
_BIAS = Bias(0.8, 1.7)  # an axis has finer ticks than `pretty` gives
_IN_DECADE = {1: (1,), 2: (1, 5), 3: (1, 2, 5)}


class TickRule(NamedTuple):
    """R's `xaxp`: the first tick, the last, and the intervals between them.

    On a logarithmic axis it is two powers of ten and the ticks in each decade, unless the range is so short
    that the ticks are evenly spaced, when the count is negative.
    """

    first: float
    last: float
    steps: float


class Scale(NamedTuple):
    """An axis. Its coordinates, and so its limits, are the logarithms of the data if it `is_log`."""

    start: float = 0
    end: float = 1
    is_log: bool = False
    intervals: int = 5  # that are wanted between its ticks

    @property
    def limits(self) -> Floats:
        return np.array([self.start, self.end])

    def placed(self, values: Any) -> Floats:
        """Data as coordinates. What cannot be placed is NaN."""
        with np.errstate(all="ignore"):
            placed = np.log10(values) if self.is_log else np.asarray(values, float)
        return np.where(np.isfinite(placed), placed, np.nan)

    def as_data(self, coordinates: Any) -> Floats:
        return 10 ** np.asarray(coordinates, float) if self.is_log else np.asarray(coordinates, float)

    def spread(self, count: int) -> Floats:
        """Data that lie evenly from one end to the other."""
        return self.as_data(np.linspace(self.start, self.end, count))

    def rule(self) -> TickRule:
        low, high = sorted(self.limits)
        if self.is_log:
            first, last = np.ceil(low), np.floor(min(high, float_info.max_10_exp))
            if last <= first and high - low > 1:
                first, last = np.ceil(low - 0.5), np.floor(high + 0.5)
            if last > first:
                return TickRule(10**first, 10**last, np.clip(5 - (last - first), 1, 3))
        ends = self.as_data([low, high])
        breaks = pretty_breaks(ends[0], ends[1], self.intervals, 1, _BIAS)
        inside = breaks[is_within(self.placed(breaks), self.limits)]
        marked = inside if len(inside) > 1 else ends
        return TickRule(marked[0], marked[-1], (len(marked) - 1) * (-1 if self.is_log else 1))

    def ticks(self, rule: TickRule | None = None, decades: float = 5) -> Floats:
        """Round numbers within the limits. A long logarithmic axis is thinned to about so many `decades`."""
        first, last, steps = rule or self.rule()
        if not self.is_log or steps < 0:
            at = np.linspace(first, last, int(abs(steps)) + 1)
            return np.where(np.abs(at) < _ROUNDING * (last - first), 0, at)
        first, last = np.rint(np.log10([first, last]))
        if steps < 2:
            powers = np.arange(first, last + 1, max((last - first) // decades, 1))
        else:
            powers = np.arange(first - 1, last + 1)
        at = np.outer(10**powers, _IN_DECADE[int(np.clip(steps, 1, 3))]).ravel()
        # R lists those from the first power on, even where that lies before the axis.
        return at[is_within(np.log10(at), (min(first, *self.limits), max(self.limits)))]


def is_within(coordinates: Floats, limits: Any) -> Any:
    low, high = sorted(limits)
    slack = _ROUNDING * (high - low)
    return (coordinates >= low - slack) & (coordinates <= high + slack)
