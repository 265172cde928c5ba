"""Standard exponential, gamma and beta deviates, by the methods that R's help pages cite."""

from __future__ import annotations

from bisect import bisect_left
from functools import lru_cache, partial
from itertools import accumulate
from math import copysign, exp, expm1, factorial, inf, log, sqrt
from sys import float_info

import numpy as np

from rformula.base.numbers import Floats
from rformula.numerics.random.normal import normal, normals_from, polynomial
from rformula.numerics.random.samplers import Sampler
from rformula.numerics.random.stream import Uniform
from rformula.values.vectors import Positions

_LN2 = log(2)
_LN4 = 1.3862944  # to the digits that Cheng gives
_WHOLE_PARTS = np.array([0.0, *accumulate([_LN2] * 40)])  # summed, not multiplied, to round as R does
_SERIES = [*accumulate(_LN2**k / factorial(k) for k in range(1, 16)), 1.0]
# Ahrens and Dieter's (1982) economised series, from the highest power down.
_Q0 = (2.424e-4, 2.4511e-4, -7.388e-5, 0.00144121, 0.00801191, 0.02083148, 0.04166669, 0.0)
_QUOTIENT = (0.1233795, -0.1367177, 0.1423657, -0.1662921, 0.2000062, -0.250003, 0.3333333, 0.0)


def exponential(uniform: Uniform) -> float:
    """Algorithm SA of Ahrens and Dieter (1972): leading zero bits give the multiple of log 2."""
    whole, u = 0.0, 2 * uniform()
    while u <= 1:
        whole += _LN2
        u += u
    u -= 1
    if u <= _LN2:
        return whole + u
    least = uniform()
    for _ in range(bisect_left(_SERIES, u)):
        if (another := uniform()) < least:
            least = another
    return whole + least * _LN2


def _exponential_step(uniforms: Floats) -> tuple[Floats, Positions]:
    fraction, power = np.frexp(uniforms[: -len(_SERIES) - 1])
    u = 2 * fraction - 1
    rest, used = u.copy(), (u > 0).astype(np.intp)
    starts = np.flatnonzero(u > _LN2)
    least = uniforms[starts + 1]
    for extra, bound in enumerate(_SERIES, 2):
        going = u[starts] > bound
        starts = starts[going]
        if not len(starts):
            break
        least = np.minimum(least[going], uniforms[starts + extra])
        rest[starts], used[starts] = least * _LN2, extra + 1
    return _WHOLE_PARTS[-power] + rest, used


EXPONENTIAL = Sampler(exponential, _exponential_step)


def _small_shape(shape: float, scale: float, uniform: Uniform) -> float:
    """Algorithm GS of Ahrens and Dieter (1974)."""
    bound = 1 + exp(-1) * shape
    while True:
        p = bound * uniform()
        if p >= 1:
            x = -log((bound - p) / shape)
            needed = (1 - shape) * log(x)
        else:
            x = needed = exp(log(p) / shape)
        if exponential(uniform) >= needed:
            return scale * x


class _LargeShape:
    """Algorithm GD of Ahrens and Dieter (1982): a nearly normal deviate, squared. Names are the paper's."""

    def __init__(self, shape: float, scale: float) -> None:
        self.shape, self.scale = shape, scale
        self.s = sqrt(shape - 0.5)
        self.d = 5.656854 - 12 * self.s

    def one(self, uniform: Uniform) -> float:
        t = normal(uniform)
        x = self.s + 0.5 * t
        if t < 0:
            u = uniform()
            if self.d * u > t * t * t and (x <= 0 or log(1 - u) > self._log_quotient(t)):
                x = self.s + 0.5 * self._from_hat(uniform)
                return self.scale * x * x
        return self.scale * (x * x)

    def first_step(self, uniforms: Floats) -> tuple[Floats, Positions]:
        t = normals_from(uniforms[:-2], uniforms[1:-1])
        x = self.s + 0.5 * t
        return self.scale * (x * x), np.where(t >= 0, 2, 3 * (self.d * uniforms[2:] <= t * t * t))

    def _log_quotient(self, t: float) -> float:
        q0, v = polynomial(_Q0, 1 / self.shape), t / (2 * self.s)
        if abs(v) <= 0.25:
            return q0 + 0.5 * t * t * polynomial(_QUOTIENT, v)
        return q0 - self.s * t + 0.25 * t * t + (2 * self.shape - 1) * log(1 + v)

    def _hat(self) -> tuple[float, float, float]:
        """The centre, spread and height of the double exponential that covers what the normal misses."""
        s = self.s
        if self.shape <= 3.686:
            return 0.463 + s + 0.178 * (self.shape - 0.5), 1.235, 0.195 / s - 0.079 + 0.16 * s
        if self.shape <= 13.022:
            return 1.654 + 0.0076 * (self.shape - 0.5), 1.68 / s + 0.275, 0.062 / s + 0.024
        return 1.77, 0.75, 0.1515 / s

    def _from_hat(self, uniform: Uniform) -> float:
        centre, spread, height = self._hat()
        while True:
            e, u = exponential(uniform), 2 * uniform() - 1
            t = centre + copysign(spread * e, u)
            if t < -0.71874483771719 or (q := self._log_quotient(t)) <= 0:
                continue
            if height * abs(u) <= expm1(q) * exp(e - 0.5 * t * t):
                return t


@lru_cache(maxsize=64)
def gamma_sampler(shape: float, scale: float) -> Sampler:
    if shape < 1:
        return Sampler(partial(_small_shape, shape, scale))
    method = _LargeShape(shape, scale)
    return Sampler(method.one, method.first_step, 3)


def _log_logistic(u: float, spread: float, scale: float) -> tuple[float, float]:
    """Cheng's candidate: a logistic deviate, and the scaled odds that it stands for."""
    v = spread * log(u / (1 - u))
    return v, min(scale * exp(v) if v < log(float_info.max) else inf, float_info.max)


def _odds_above_one(small: float, large: float, uniform: Uniform) -> float:
    """Algorithm BB of Cheng (1978)."""
    total = small + large
    spread = sqrt((total - 2) / (2 * small * large - total)) or float_info.min
    while True:
        u1, u2 = uniform(), uniform()
        v, w = _log_logistic(u1, spread, small)
        z, r = u1 * u1 * u2, (small + 1 / spread) * v - _LN4
        s = small + r - w
        if s + 2.609438 >= 5 * z or s > log(z) or not r + total * log(total / (large + w)) < log(z):
            return w


def _odds_up_to_one(small: float, large: float, uniform: Uniform) -> float:
    """Algorithm BC of Cheng (1978)."""
    total, spread, delta = small + large, 1 / small, 1 + large - small
    k1 = delta * (0.0138889 + 0.0416667 * small) / (large * spread - 0.777778)
    k2 = 0.25 + (0.5 + 0.25 / delta) * small
    while True:
        u1, u2 = uniform(), uniform()
        z = u1 * u1 * u2
        is_rejected = 0.25 * u2 + z - u1 * u2 >= k1 if u1 < 0.5 else z >= k2
        if is_rejected:
            continue
        v, w = _log_logistic(u1, spread, large)
        if (u1 >= 0.5 and z <= 0.25) or total * (log(total) - log(small + w) + v) - _LN4 >= log(z):
            return w


def beta_sampler(a: float, b: float) -> Sampler:
    if a == b == 0:
        return Sampler(lambda uniform: float(uniform() >= 0.5))
    small, large = min(a, b), max(a, b)
    method, other = (_odds_above_one, large) if small > 1 else (_odds_up_to_one, small)
    odds_are_for_a = (a == small) == (small > 1)

    def one(uniform: Uniform) -> float:
        w = method(small, large, uniform)
        return (w if odds_are_for_a else other) / (other + w)

    return Sampler(one)
