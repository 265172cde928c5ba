"""Binomial deviates, by algorithms BINV and BTPE of Kachitvichyanukul and Schmeiser (1988).

Both count the rarer outcome, so `p` is at most a half.
"""

from __future__ import annotations

from functools import lru_cache, partial
from math import log, sqrt

import numpy as np

from rformula.base.limits import LARGEST_INTEGER
from rformula.base.numbers import Floats
from rformula.numerics.distributions import qbinom
from rformula.numerics.distributions.arguments import Values
from rformula.numerics.random.samplers import WORTH_INVERTING_AT_ONCE, Sampler, inverted, run
from rformula.numerics.random.stream import Stream, Uniform
from rformula.values.vectors import Positions

_INVERTED_BELOW = 30  # the mean
_FURTHEST = 110  # far beyond what a uniform of 32 bits reaches for such a mean


def _chance_of_none(n: Values, p: Values) -> Values:
    """By repeated squaring, whose rounding shows in R's draws when `n` is in the millions."""
    chance, square = 1.0, 1 - p
    for bit in range(int(n if type(n) is float else np.max(n)).bit_length()):
        chance = chance * square ** (n // 2**bit % 2)
        square = square * square
    return chance


def _by_inversion(n: float, p: float, chance: float, uniform: Uniform) -> float:
    u, k, odds = uniform(), 0, p / (1 - p)
    while u >= chance and k < _FURTHEST:
        u -= chance
        k += 1
        chance *= odds * (n + 1) / k - odds
    return k


def _all_by_inversion(n: Values, p: Values, uniforms: Floats) -> Floats:
    counts, odds = np.zeros(len(uniforms)), p / (1 - p)
    below = chance = _chance_of_none(n, p)
    for k in range(1, _FURTHEST + 1):
        if not (beyond := uniforms >= below).any():
            break
        counts += beyond
        chance = chance * (odds * (n + 1) / k - odds)
        below = below + chance
    return counts


def _stirling_error(x: float) -> float:
    square = x * x
    return (13860 - (462 - (132 - (99 - 140 / square) / square) / square) / square) / x / 166320


class _LargeMean:
    """Rejection from under a triangle, two parallelograms and two tails. Names are the paper's."""

    def __init__(self, n: float, p: float) -> None:
        q, peak = 1 - p, n * p + p
        self.n, self.p, self.mode, self.variance = n, p, int(peak), n * p * q
        self.p1 = int(2.195 * sqrt(self.variance) - 4.6 * q) + 0.5
        self.middle = self.mode + 0.5
        self.left, self.right = self.middle - self.p1, self.middle + self.p1
        self.c = 0.134 + 20.5 / (15.3 + self.mode)
        a, b = (peak - self.left) / (peak - self.left * p), (self.right - peak) / (self.right * q)
        self.left_rate, self.right_rate = a * (1 + 0.5 * a), b * (1 + 0.5 * b)
        self.p2 = self.p1 * (1 + self.c + self.c)
        self.p3 = self.p2 + self.c / self.left_rate
        self.p4 = self.p3 + self.c / self.right_rate

    def one(self, uniform: Uniform) -> float:
        while True:
            u, v = uniform() * self.p4, uniform()
            if u <= self.p1:
                return int(self.middle - self.p1 * v + u)
            if u <= self.p2:
                x = self.left + (u - self.p1) / self.c
                v = v * self.c + 1 - abs(self.middle - x) / self.p1
            elif u <= self.p3:
                x = self.left + log(v) / self.left_rate
                v = v * (u - self.p2) * self.left_rate
            else:
                x = self.right - log(v) / self.right_rate
                v = v * (u - self.p3) * self.right_rate
            if 0 < v <= 1 and 0 <= (k := int(x)) <= self.n and self._accepts(k, v):
                return k

    def first_step(self, uniforms: Floats) -> tuple[Floats, Positions]:
        u = uniforms[:-1] * self.p4
        return np.floor(self.middle - self.p1 * uniforms[1:] + u), 2 * (u <= self.p1)

    def _accepts(self, k: int, v: float) -> bool:
        """Whether `v` is below the chance of `k` over that of the mode."""
        gap, variance = abs(k - self.mode), self.variance
        if gap <= 20 or gap >= variance / 2 - 1:
            odds, ratio = self.p / (1 - self.p), 1.0
            scaled = odds * (self.n + 1)
            for i in range(min(k, self.mode) + 1, max(k, self.mode) + 1):
                ratio *= scaled / i - odds
            return v <= ratio if k > self.mode else v * ratio <= 1
        margin = gap / variance * ((gap * (gap / 3 + 0.625) + 1 / 6) / variance + 0.5)
        # In R this square wraps around at 32 bits, which shows once the variance passes about 1e8.
        excess = log(v) + ((gap * gap + 2**31) % 2**32 - 2**31) / (2 * variance)
        return excess < -margin or (excess <= margin and log(v) <= self._log_ratio(k))

    def _log_ratio(self, k: int) -> float:
        x, f, z, w = k + 1, self.mode + 1, self.n + 1 - self.mode, self.n - k + 1
        return (
            self.middle * log(f / x)
            + (z - 0.5) * log(z / w)
            + (k - self.mode) * log(w * self.p / (x * (1 - self.p)))
            + sum(map(_stirling_error, (f, z, x, w)))
        )


@lru_cache(maxsize=64)
def _sampler(n: float, prob: float) -> Sampler:
    p = min(prob, 1 - prob)
    if n >= LARGEST_INTEGER:

        def by_quantile(uniform: Uniform) -> float:
            successes = qbinom(uniform(), n, prob, lower_tail=False)
            return n - successes if prob > 0.5 else successes

        return Sampler(by_quantile)
    if n * p < _INVERTED_BELOW:
        return Sampler(partial(_by_inversion, n, p, _chance_of_none(n, p)))
    method = _LargeMean(n, p)
    return Sampler(method.one, method.first_step, 3)


def binomials(stream: Stream, count: int, n: Values, prob: Values) -> Floats:
    p = np.minimum(prob, 1 - prob)
    if count < WORTH_INVERTING_AT_ONCE or np.max(n * p) >= _INVERTED_BELOW or np.max(n) >= LARGEST_INTEGER:
        rarer = run(_sampler, stream, count, n, prob)
    else:
        rarer = inverted(_all_by_inversion, stream, count, n, p)
    return np.subtract(n, rarer, out=rarer, where=prob > 0.5)
