"""Wilcoxon's statistics as functions of a shift, and the estimates that come from inverting them.

The intervals are those of Bauer (1972), JASA 67, 687-690.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from math import inf, isfinite, nan, sqrt
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.special import ndtri

from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import Floats
from rformula.base.rounding import round_significant
from rformula.models.classical.htest import ConfidenceInterval, interval_for, tail_area
from rformula.numerics.distributions.exact import rank_sum_chances, signed_rank_chances, symmetric_tail
from rformula.numerics.ranks import ranks_and_ties
from rformula.numerics.zeros import find_zero
from rformula.values.scalars import Named

Shift: TypeAlias = tuple[Named, ConfidenceInterval]
_UNACHIEVABLE = "requested conf.level not achievable"


class Score(NamedTuple):
    """A statistic with its null mean and variance."""

    value: float
    mean: float
    variance: float
    tied: bool

    def standardised(self, corrected_for: str | None) -> float:
        """With the continuity correction for an alternative, if one is given."""
        excess = self.value - self.mean
        side = {None: 0, "less": -1, "greater": 1}.get(corrected_for, (excess > 0) - (excess < 0))
        excess -= side / 2
        return excess / sqrt(self.variance) if self.variance > 0 else excess * inf


def _ranked(values: Floats, digits: float) -> tuple[Floats, float]:
    return ranks_and_ties(round_significant(values, round(digits)) if isfinite(digits) else values)


class SignedRank:
    """The statistic of one sample, of which those values that equal the null hypothesis are gone."""

    name, letter, estimate_name = "signed rank", "V", "(pseudo)median"

    def __init__(self, x: Floats, digits: float) -> None:
        self.x, self.digits, self.sizes = x, digits, (len(x),)

    def at(self, shift: float) -> Score:
        x = self.x[self.x != shift] - shift
        (ranks, ties), n = _ranked(np.abs(x), self.digits), len(x)
        variance = n * (n + 1) * (2 * n + 1) / 24 - ties / 48
        return Score(float(ranks @ (x > 0)), n * (n + 1) / 4, variance, ties > 0)

    def chances(self) -> Floats:
        return signed_rank_chances(len(self.x))

    def steps(self) -> Floats:
        """The shifts at which the statistic changes."""
        return np.add.outer(self.x, self.x)[np.tri(len(self.x), dtype=bool)] / 2

    def approximate_shift(self, alternative: str, correct: bool, level: float, tolerance: float) -> Shift:
        if not len(self.x):
            return Named(nan), interval_for(alternative, nan, nan, 0)
        low, high = float(self.x.min()), float(self.x.max())
        if not 0 < high - low < inf:
            warn("cannot compute confidence interval when all observations are zero or tied")
            return Named((low + high) / 2, "midrange"), interval_for(alternative, nan, nan, 0)
        z = _z_of_shift(self, alternative if correct else None)
        sides, alpha = 2 if alternative == "two.sided" else 1, 1 - level
        reach = min(inf if alternative == "less" else z(low), inf if alternative == "greater" else -z(high))
        # R asks more of the upper limit alone than it needs: half the tail.
        while alpha < 1 and reach < -ndtri(alpha if alternative == "greater" else alpha / 2):
            alpha *= 2
        if alpha > 1 - level:
            warn(_UNACHIEVABLE)
            level = 1 - min(alpha, 1)
        if alpha < 1:
            limits = _limits(z, alternative, alpha / sides, low, high, tolerance)
        else:
            limits = (float(np.median(self.x)),) * 2
        estimate = find_zero(_z_of_shift(self, None), low, high, tolerance)
        return Named(estimate, self.estimate_name), interval_for(alternative, *limits, level)


class RankSum:
    """The statistic of two samples."""

    name, letter, estimate_name = "rank sum", "W", "difference in location"

    def __init__(self, x: Floats, y: Floats, digits: float) -> None:
        self.x, self.y, self.digits, self.sizes = x, y, digits, (len(x), len(y))

    def at(self, shift: float) -> Score:
        (ranks, ties), (m, n) = _ranked(np.concatenate((self.x - shift, self.y)), self.digits), self.sizes
        variance = m * n / 12 * (m + n + 1 - ties / ((m + n) * (m + n - 1)))
        return Score(float(ranks[:m].sum()) - m * (m + 1) / 2, m * n / 2, variance, ties > 0)

    def chances(self) -> Floats:
        return rank_sum_chances(*self.sizes)

    def steps(self) -> Floats:
        return np.subtract.outer(self.x, self.y).ravel()

    def approximate_shift(self, alternative: str, correct: bool, level: float, tolerance: float) -> Shift:
        low, high = float(self.x.min() - self.y.max()), float(self.x.max() - self.y.min())
        if low == high:
            hint = "Both samples are constant."
            if not self.at(low).variance:  # the shift need not tie them, since it is rounded
                warn("cannot compute confidence interval when all observations are tied")
                if alternative == "two.sided" or not correct:
                    raise RFormulaError("missing value where TRUE/FALSE needed", hint=hint)
            raise RFormulaError("lower < upper  is not fulfilled", hint=hint)
        z = _z_of_shift(self, alternative if correct else None)
        limits = _limits(z, alternative, tail_area(alternative, level), low, high, tolerance)
        estimate = find_zero(_z_of_shift(self, None), low, high, tolerance)
        return Named(estimate, self.estimate_name), interval_for(alternative, *limits, level)


RankStatistic: TypeAlias = SignedRank | RankSum


def _z_of_shift(ranked: RankStatistic, corrected_for: str | None) -> Callable[[float], float]:
    return cache(lambda shift: ranked.at(shift).standardised(corrected_for))


def _limits(
    z: Callable[[float], float], alternative: str, area: float, low: float, high: float, tolerance: float
) -> tuple[float, float]:
    def crossing(target: float) -> float:
        if z(low) <= target:
            return low
        return high if z(high) >= target else find_zero(lambda shift: z(shift) - target, low, high, tolerance)

    quantile = float(ndtri(area))
    return (
        -inf if alternative == "less" else crossing(-quantile),
        inf if alternative == "greater" else crossing(quantile),
    )


def exact_shift(ranked: RankStatistic, alternative: str, level: float) -> Shift:
    """The Hodges-Lehmann estimate, and the interval between two of the steps."""
    steps, below, area = np.sort(ranked.steps()), ranked.chances().cumsum(), tail_area(alternative, level)
    outside = max(int(below.searchsorted(area - 2e-15)) - 1, 0)
    if below[outside] - area > area / 2:
        missed = np.array([symmetric_tail(ranked.chances(), outside, lower=True)]) * (
            2 if alternative == "two.sided" else 1
        )
        one_sample = isinstance(ranked, SignedRank)
        warn(_UNACHIEVABLE if one_sample else "R" + _UNACHIEVABLE[1:])
        level = 1 - float((round_significant(missed, 2) if one_sample else missed)[0])
    estimate = (steps[(len(steps) - 1) // 2] + steps[len(steps) // 2]) / 2
    limits = interval_for(alternative, steps[outside], steps[-1 - outside], level)
    return Named(estimate, ranked.estimate_name), limits
