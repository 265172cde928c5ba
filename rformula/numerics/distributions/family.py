"""What all distributions share: the edges of the support, tails and logs, and inversion."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from numbers import Real
from typing import Any

import numpy as np

from rformula.base.errors import invalid_argument, warn
from rformula.numerics.distributions.arguments import Kernel, Values, either, first_of, piecewise, vectorised

TINY = 1e-280  # below this a probability is about to underflow, so it is worked out as a log
SMALLEST = 5e-324  # the least positive double
LOG_HALF = -np.log(2)
_WHOLE = 1e-7  # a count may be this far from a whole number
_SLACK = 8 * np.finfo(float).eps  # keeps a discrete quantile from overshooting through rounding error
_MAGNITUDE = np.int64(2**63 - 1)  # the bits of a double other than its sign


def is_fractional(x: Values) -> Values:
    return np.abs(x - np.rint(x)) > 1e-9 * np.maximum(1, np.abs(x))


def whole_line(*_: Values) -> tuple[float, float]:
    return -inf, inf


def half_line(*_: Values) -> tuple[float, float]:
    return 0, inf


def unless_point(collapsed: Values, point: Values, low: Values, high: Values) -> tuple[Values, Values]:
    """The support from `low` to `high`, or only the point where the distribution has collapsed to it."""
    if isinstance(collapsed, np.ndarray):
        return np.where(collapsed, point, low), np.where(collapsed, point, high)
    return (point, point) if collapsed else (low, high)


def _flag(value: Any, name: str) -> bool:
    if value is True or value is False:
        return value
    first = next(np.asarray(value, object).flat, None)
    if not isinstance(first, Real | np.bool_):
        raise invalid_argument(name, "True or False")
    return bool(first)


def _in_order(bits: Values) -> Values:
    """Map a double's bits to an integer that sorts as the double does, and back again."""
    return bits ^ ((bits >> 63) & _MAGNITUDE)


def _least_double(reached: Kernel, low: Values, high: Values) -> Values:
    """The least x in (low, high] at which `reached(x)` holds, by bisecting the doubles themselves."""
    below, above = (_in_order(np.array(end, float).view(np.int64)) for end in (low, high))
    for _ in range(64):
        middle = (below >> 1) + (above >> 1) + ((below | above) & 1)
        there = reached(_in_order(middle).view(float))
        below, above = np.where(there, below, middle), np.where(there, middle, above)
    return _in_order(above).view(float)


@dataclass(frozen=True, slots=True)
class Family:
    """A distribution, as kernels that need only be right within its support."""

    valid: Kernel  # (*parameters)
    support: Callable[..., tuple[Values, Values]]  # (*parameters); equal ends are a point mass
    log_density: Kernel | None = None  # (x, *parameters)
    density: Kernel | None = None  # for a discrete one whose last bit shows; it must be right at a point mass
    tail: Kernel | None = None  # (x, lower, *parameters); without it, `log_tail` serves everywhere
    log_tail: Kernel | None = None  # the same as a log; beside `tail`, it serves only below TINY
    inverse: Kernel | None = None  # (p, lower, *parameters); without it, quantiles are searched for
    has_tail: Kernel = lambda *_: True  # (x, *parameters); elsewhere R gives NaN, though they are valid
    discrete: bool = False
    warns_of_fractions: bool = True
    to_count: Kernel = np.floor  # what a discrete tail makes of a fraction
    # Some of R's functions answer at fixed ends, even where the distribution has collapsed to a point, and
    # some of those before they look at the parameters.
    ends: tuple[float, float] | None = None
    checks_at_ends: bool = True
    checks_at_point: bool = True  # if not, any p has a quantile where the distribution has collapsed

    def with_ends(self, low: float, high: float, checked: bool = False) -> Family:
        return replace(self, ends=(low, high), checks_at_ends=checked)

    def d(self, x: Any, parameters: tuple[Any, ...], log: Any) -> Values:
        kernel = partial(self._density, _flag(log, "log"))
        return vectorised(kernel, lambda _, *parameters: self.valid(*parameters), (x, *parameters))

    def p(self, q: Any, parameters: tuple[Any, ...], lower_tail: Any, log_p: Any) -> Values:
        def accepts(x: Values, *parameters: Values) -> Values:
            if self.checks_at_ends:
                return self.valid(*parameters) & self.has_tail(x, *parameters)
            low, high = self._ends(*parameters)
            return self.valid(*parameters) | (x <= low) | (x >= high)

        kernel = partial(self.probability, _flag(lower_tail, "lower.tail"), _flag(log_p, "log.p"))
        return vectorised(kernel, accepts, (q, *parameters))

    def q(self, p: Any, parameters: tuple[Any, ...], lower_tail: Any, log_p: Any) -> Values:
        lower, log = _flag(lower_tail, "lower.tail"), _flag(log_p, "log.p")
        none, everything = (-inf, 0) if log else (0, 1)

        def accepts(p: Values, *parameters: Values) -> Values:
            accepted = (p >= none) & (p <= everything)
            if not self.checks_at_point:
                accepted = accepted | np.equal(*self.support(*parameters))
            accepted = accepted & self.valid(*parameters)
            return accepted if self.checks_at_ends else accepted | (p == none) | (p == everything)

        def end(p: Values, *parameters: Values) -> Values:
            return either((p == none) == lower, *self._ends(*parameters))

        def quantile(p: Values, *parameters: Values) -> Values:
            inside = partial(self._inner_quantile, lower, log)
            return piecewise((p == none) | (p == everything), end, inside, p, *parameters)

        return vectorised(quantile, accepts, (p, *parameters))

    def _ends(self, *parameters: Values) -> tuple[Values, Values]:
        return self.ends or self.support(*parameters)

    def _density(self, log: bool, x: Values, *parameters: Values) -> Values:
        assert self.log_density
        low, high = self.support(*parameters)
        impossible = np.isinf(x)
        if self.discrete:
            fractional = is_fractional(x)
            for value in np.extract(fractional & self.warns_of_fractions, x):
                warn(f"non-integer x = {value:f}")
            x, impossible = np.rint(x), impossible | fractional
        impossible = impossible | (x < low) | (x > high)
        if self.density and not log:
            return piecewise(impossible, lambda *_: np.float64(0), self.density, x, *parameters)
        point_mass = np.float64(0 if self.discrete else inf)
        result = piecewise(
            impossible | (low == high), lambda *_: point_mass, self.log_density, x, *parameters
        )
        result = either(impossible, -inf, result)
        return result if log else np.exp(result)

    def probability(self, lower: bool, log: bool, x: Values, *parameters: Values) -> Values:
        """One tail at any x, for valid parameters."""
        low, high = self._ends(*parameters)
        if self.discrete:
            x = self.to_count(x + _WHOLE)
        outside = (x >= high) | (x < low if self.discrete else x <= low)

        def certain(x: Values, lower: bool, *parameters: Values) -> Values:
            chance = ((x >= self._ends(*parameters)[1]) == lower) * 1.0
            return np.log(chance) if log else chance

        return piecewise(outside, certain, self._log_tail if log else self._tail, x, lower, *parameters)

    def _tail(self, *arguments: Values) -> Values:
        if self.tail is None:
            return self._far_tail(0, *arguments)
        p = self.tail(*arguments)
        return piecewise(p < TINY, self._far_tail, first_of, p, *arguments) if self.log_tail else p

    def _far_tail(self, p: Values, *arguments: Values) -> Values:
        return np.exp(self._far_log_tail(p, *arguments))

    def _far_log_tail(self, p: Values, *arguments: Values) -> Values:
        return np.minimum(self.log_tail(*arguments), 0) if self.log_tail else np.log(p)

    def _log_tail(self, *arguments: Values) -> Values:
        def from_other_tail(_: Values, x: Values, lower: bool, *parameters: Values) -> Values:
            return np.log1p(-self._tail(x, not lower, *parameters))

        p = self.tail(*arguments) if self.tail else np.float64(0)
        log = piecewise(p < TINY, self._far_log_tail, lambda p, *_: np.log(p), p, *arguments)
        return piecewise(log > LOG_HALF, from_other_tail, first_of, log, *arguments)

    def _inner_quantile(self, lower: bool, log: bool, p: Values, *parameters: Values) -> Values:
        def only_point(_: Values, lower: bool, *parameters: Values) -> Values:
            return np.float64(self.support(*parameters)[0])

        if self.inverse is None:
            spread_out: Kernel = partial(self._search, log)
        else:
            spread_out = self._inverse_of_log if log else self.inverse
        low, high = self.support(*parameters)
        return piecewise(np.equal(low, high), only_point, spread_out, p, lower, *parameters)

    def _inverse_of_log(self, log: Values, lower: bool, *parameters: Values) -> Values:
        inverse = self.inverse
        assert inverse

        def by_smaller_tail(log: Values, lower: bool, *parameters: Values) -> Values:
            other = inverse(-np.expm1(log), not lower, *parameters)
            return either(log > LOG_HALF, other, inverse(np.exp(log), lower, *parameters))

        return piecewise(
            log < np.log(TINY), partial(self._search, True), by_smaller_tail, log, lower, *parameters
        )

    def _search(self, log: bool, p: Values, lower: bool, *parameters: Values) -> Values:
        slack = _SLACK * np.abs(p) if self.discrete else 0

        def reached(x: Values) -> Values:
            chance = self.probability(lower, log, x, *parameters)
            # Written so that a NaN, which kernels give only at an astronomical x, counts as far enough.
            return ~np.less(chance, p - slack) if lower else ~np.greater(chance, p + slack)

        low, high = np.broadcast_arrays(*self.support(*parameters), p, *parameters)[:2]
        x = _least_double(reached, low, high)
        # A quantile beyond the range of doubles is the end of the support.
        x = either(np.nextafter(x, -inf) == low, low, x)
        return np.rint(x) if self.discrete else either(np.abs(x) <= SMALLEST, 0.0, x)
