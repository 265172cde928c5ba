"""Poisson deviates, by algorithm PD of Ahrens and Dieter (1982)."""

from __future__ import annotations

from functools import lru_cache, partial
from math import copysign, exp, factorial, floor, log, pi, sqrt

import numpy as np

from rformula.base.numbers import Floats
from rformula.numerics.distributions.arguments import Values
from rformula.numerics.random.gamma import exponential
from rformula.numerics.random.normal import normal, normals_from, polynomial
from rformula.numerics.random.samplers import WORTH_INVERTING_AT_ONCE, Sampler, inverted, run
from rformula.numerics.random.stream import Stream, Uniform
from rformula.values.vectors import Positions

_NEARLY_NORMAL = 10
_TABLE = 35  # no uniform of 32 bits reaches further for a mean below 10
# The paper's series for (log(1 + v) - v) / v², from the highest power down.
_SERIES = (0.125006, -0.1384794, 0.1421878, -0.1661269, 0.2000118, -0.2500068, 0.3333333, -0.5)


def _by_inversion(mu: float, uniform: Uniform) -> float:
    u, k = uniform(), 0
    below = chance = exp(-mu)
    while u > below and k < _TABLE:
        k += 1
        chance *= mu / k
        below += chance
    return k


def _all_by_inversion(mu: Values, uniforms: Floats) -> Floats:
    counts = np.zeros(len(uniforms))
    below = chance = np.exp(-mu)
    for k in range(1, _TABLE + 1):
        if not (beyond := uniforms > below).any():
            break
        counts += beyond
        chance = chance * (mu / k)
        below = below + chance
    return counts


class _LargeMean:
    """A normal deviate rounded down, corrected by rejection. Names are the paper's."""

    def __init__(self, mu: float) -> None:
        self.mu, self.s, self.d, self.certain_from = mu, sqrt(mu), 6 * mu * mu, floor(mu - 1.1484)

    def one(self, uniform: Uniform) -> float:
        k = floor(self.mu + self.s * normal(uniform))
        if k >= self.certain_from:
            return k
        if k >= 0:
            u, gap = uniform(), self.mu - k
            if self.d * u >= gap * gap * gap:
                return k
            px, py, fx, fy = self._chances(k)
            if fy - u * fy <= py * exp(px - fx):
                return k
        return self._from_hat(uniform)

    def first_step(self, uniforms: Floats) -> tuple[Floats, Positions]:
        k = np.floor(self.mu + self.s * normals_from(uniforms[:-2], uniforms[1:-1]))
        gap = self.mu - k
        squeezed = (k >= 0) & (self.d * uniforms[2:] >= gap * gap * gap)
        return k, np.where(k >= float(self.certain_from), 2, 3 * squeezed)

    def _from_hat(self, uniform: Uniform) -> float:
        while True:
            e, u = exponential(uniform), 2 * uniform() - 1
            if (t := 1.8 + copysign(e, u)) > -0.6744:
                k = floor(self.mu + self.s * t)
                px, py, fx, fy = self._chances(k)
                if 0.1069 / self.mu * abs(u) <= py * exp(px + e) - fy * exp(fx + e):
                    return k

    def _chances(self, k: int) -> tuple[float, float, float, float]:
        """Procedure F: the Poisson's chance of `k` is `py * exp(px)`, and the normal's `fy * exp(fx)`."""
        mu, gap = self.mu, self.mu - k
        if k < 10:
            px, py = -mu, mu**k / factorial(k)
        else:
            delta, v = 1 / 12 / k, gap / k
            px = k * v * v * polynomial(_SERIES, v) if abs(v) <= 0.25 else k * log(1 + v) - gap
            px, py = px - (delta - 4.8 * delta**3), 1 / sqrt(2 * pi * k)
        b1 = 1 / 24 / mu
        b2 = 0.3 * b1 * b1
        c3 = b1 * b2 / 7
        correction = (c3, b2 - 15 * c3, b1 - 6 * b2 + 45 * c3, 1 - b1 + 3 * b2 - 15 * c3)
        square = ((0.5 - gap) / self.s) ** 2
        return px, py, -0.5 * square, polynomial(correction, square) / (sqrt(2 * pi) * self.s)


def poisson(mu: float, uniform: Uniform) -> float:
    """One deviate, for a mean that was itself drawn."""
    if mu < _NEARLY_NORMAL:
        return _by_inversion(mu, uniform) if mu else 0
    return _LargeMean(mu).one(uniform) if mu < np.inf else np.nan


@lru_cache(maxsize=64)
def _sampler(mu: float) -> Sampler:
    if mu < _NEARLY_NORMAL:
        return Sampler(partial(_by_inversion, mu))
    method = _LargeMean(mu)
    return Sampler(method.one, method.first_step, 3)


def poissons(stream: Stream, count: int, mu: Values) -> Floats:
    if count < WORTH_INVERTING_AT_ONCE or np.max(mu) >= _NEARLY_NORMAL:
        return run(_sampler, stream, count, mu)
    return inverted(_all_by_inversion, stream, count, mu)
