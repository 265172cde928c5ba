"""Exact inference about the odds ratio of 2 by 2 tables, given their margins."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from math import inf, log
from sys import float_info

import numpy as np

from rformula.base.limits import checked_size
from rformula.base.numbers import Floats
from rformula.models.classical.htest import ConfidenceInterval, tail_area
from rformula.numerics.distributions.exact import hyper_log_density, phyper
from rformula.numerics.elementary import exp, summed
from rformula.numerics.zeros import find_zero


def _margins(counts: Floats) -> tuple[float, float, float]:
    """The white balls, the black and those drawn, of which the first cell counts the white."""
    (a, b), (c, d) = counts.tolist()
    return a + c, b + d, a + b


@np.errstate(all="ignore")
def _log_chances(counts: Floats) -> Floats:
    """Those of the 2 by 2 tables with the same margins, in order of their first cell."""
    white, black, drawn = _margins(counts)
    least, most = max(drawn - black, 0), min(drawn, white)
    return hyper_log_density(least + np.arange(checked_size(most - least + 1)), white, black, drawn)


@np.errstate(divide="ignore")
def _convolved(*logs: Floats) -> Floats:
    return np.log(np.convolve(*(np.exp(each - each.max()) for each in logs)))


class FirstCell:
    """The sum of the first cells of 2 by 2 tables. Given its margins, each is noncentral hypergeometric."""

    def __init__(self, *strata: Floats) -> None:
        self.place = int(sum(counts.diagonal().min() for counts in strata))  # among the possible sums
        self.logs = reduce(_convolved, map(_log_chances, strata))
        self.sums = sum(counts[0, 0] for counts in strata) + np.arange(len(self.logs)) - self.place
        self.is_least, self.is_most = self.place == 0, self.place == len(self.logs) - 1
        self._central = self._tilted(1)
        self._only_table = strata[0] if len(strata) == 1 else None

    def chances(self, ratio: float) -> Floats:
        return self._central if ratio == 1 else self._tilted(ratio)

    def _tilted(self, ratio: float) -> Floats:
        if ratio in (0, inf):
            return (self.sums == self.sums[-1 if ratio else 0]).astype(float)
        logs = self.logs + log(ratio) * self.sums
        weights = exp(logs - logs.max())
        return weights / summed(weights)

    def tail(self, ratio: float, lower: bool) -> float:
        """The chance of a sum of at most, or at least, the one observed."""
        if ratio == 1 and self._only_table is not None:
            # Whole counts make ties, and then R's last bit steers the search for a limit.
            return phyper(self._only_table[0, 0] - (not lower), *_margins(self._only_table), lower)
        chances = self.chances(ratio)
        return summed(chances[: self.place + 1] if lower else chances[self.place :])

    def p_value(self, ratio: float, alternative: str) -> float:
        if alternative != "two.sided":
            return min(self.tail(ratio, lower=alternative == "less"), 1)
        chances = self.chances(ratio)
        return min(summed(chances[chances <= chances[self.place] * (1 + 1e-7)]), 1)

    def estimate(self) -> float:
        if self.is_least or self.is_most:
            return 0 if self.is_least else inf
        return _solved(lambda ratio: summed(self.sums * self.chances(ratio)) - float(self.sums[self.place]))

    def interval(self, alternative: str, level: float) -> ConfidenceInterval:
        lower, upper, area = 0.0, inf, tail_area(alternative, level)
        if alternative != "less" and not self.is_least:
            lower = _solved(lambda ratio: self.tail(ratio, lower=False) - area)
        if alternative != "greater" and not self.is_most:
            upper = _solved(lambda ratio: area - self.tail(ratio, lower=True))
        return ConfidenceInterval(lower, upper, level)


def _solved(increasing: Callable[[float], float]) -> float:
    """The odds ratio at which the function is zero. R's digits are those of a search between 0 and 1."""
    if abs(at_one := increasing(1)) < 1e-14:
        return 1
    if at_one > 0:
        return find_zero(increasing, 0, 1)
    return 1 / find_zero(lambda inverse: increasing(1 / inverse), float_info.epsilon, 1)
