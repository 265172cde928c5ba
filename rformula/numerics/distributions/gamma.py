"""The gamma, chi-squared, exponential and Weibull distributions."""

from __future__ import annotations

from math import inf, nan

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import Floats
from rformula.numerics.distributions.arguments import (
    Values,
    either,
    first_of,
    one_at_a_time,
    piecewise,
    vectorised,
)
from rformula.numerics.distributions.family import SMALLEST, Family, half_line, unless_point
from rformula.numerics.distributions.saddle_point import log_poisson
from rformula.numerics.distributions.special import counts_around, far_gamma_tail, gamma_tail, log_sum

_ENOUGH_TERMS = 2_000  # a longer series is so smooth that evenly spaced terms give its sum


def log_gamma_density(x: Values, shape: Values, scale: Values) -> Values:
    at_zero = special.xlogy(shape - 1, 0) - np.log(scale)
    inside = either(x == 0, at_zero, log_poisson(shape, x / scale) + np.log(shape) - np.log(x))
    return either(shape == inf, -inf, inside)


def gamma_inverse(p: Values, lower: bool, shape: Values, scale: Values) -> Values:
    return either(
        shape == inf, inf, scale * (special.gammaincinv if lower else special.gammainccinv)(shape, p)
    )


def _tail(x: Values, lower: bool, shape: Values, scale: Values) -> Values:
    """With an infinite shape, R has no answer below the scale."""
    chance = gamma_tail(x / scale, lower, shape)
    return piecewise((shape == inf) & (x < scale), lambda _: np.float64(nan), first_of, chance)


def _has_ratio(x: Values, _: Values, scale: Values) -> Values:
    return (x < inf) | (scale < inf)


GAMMA = Family(
    valid=lambda shape, scale: (shape >= 0) & (scale > 0),
    support=lambda shape, _: unless_point(shape == 0, 0, 0, inf),
    log_density=log_gamma_density,
    tail=_tail,
    has_tail=_has_ratio,
    log_tail=lambda x, lower, shape, scale: far_gamma_tail(x / scale, lower, shape),
    inverse=gamma_inverse,
)
_CHISQ = Family(
    valid=lambda df: df >= 0,
    support=lambda df: GAMMA.support(df, 2),
    log_density=lambda x, df: log_gamma_density(x, df / 2, 2),
    tail=lambda x, lower, df: _tail(x, lower, df / 2, 2),
    log_tail=lambda x, lower, df: far_gamma_tail(x / 2, lower, df / 2),
    inverse=lambda p, lower, df: gamma_inverse(p, lower, df / 2, 2),
)
_PGAMMA, _PCHISQ = GAMMA.with_ends(0, inf, checked=True), _CHISQ.with_ends(0, inf, checked=True)
_QGAMMA, _QCHISQ = GAMMA.with_ends(0, inf), _CHISQ.with_ends(0, inf)


def _mixture(x: float, df: float, ncp: float, whole_bulk: bool) -> tuple[Floats, Floats]:
    """The non-central chi-squared as central ones: their shapes and the logs of their Poisson weights."""
    # The density's largest term. Past the cap one term or another changes no digit of the log.
    peak = min((np.hypot(df / 2, np.sqrt(ncp * x)) - df / 2) / 2, ncp + 1e7)
    counts = counts_around(ncp / 2 if whole_bulk else peak)
    step = len(counts) // _ENOUGH_TERMS or 1
    return df / 2 + counts[::step], log_poisson(counts[::step], ncp / 2) + np.log(step)


@one_at_a_time
def noncentral_chisq_log_density(x: float, df: float, ncp: float) -> float:
    shapes, weights = _mixture(x, df, ncp, whole_bulk=False)
    return log_sum(weights + log_gamma_density(x, shapes, 2))


@one_at_a_time
def noncentral_chisq_log_tail(x: float, lower: bool, df: float, ncp: float) -> float:
    shapes, weights = _mixture(x, df, ncp, whole_bulk=(x > df + ncp) == lower)
    return log_sum(weights + GAMMA.probability(lower, True, x, shapes, np.float64(2)))


_NONCENTRAL_CHISQ = Family(
    valid=lambda df, ncp: (df >= 0) & (ncp >= 0) & np.isfinite(df + ncp),
    support=lambda df, _: (either(df == 0, -SMALLEST, 0), inf),  # with no df, zero itself has mass
    log_density=noncentral_chisq_log_density,
    log_tail=noncentral_chisq_log_tail,
)
_NONCENTRAL_QCHISQ = _NONCENTRAL_CHISQ.with_ends(0, inf, checked=True)


def _log_tail_of_hazard(hazard: Values, lower: bool) -> Values:
    return np.log(-np.expm1(-hazard)) if lower else -hazard


def _hazard(p: Values, lower: bool) -> Values:
    return -np.log1p(-p) if lower else -np.log(p)


def _weibull_log_density(x: Values, shape: Values, scale: Values) -> Values:
    return np.log(shape / scale) + special.xlogy(shape - 1, x / scale) - (x / scale) ** shape


_EXPONENTIAL = Family(
    valid=lambda rate: rate >= 0,
    support=lambda rate: unless_point(rate == inf, 0, 0, inf),
    log_density=lambda x, rate: np.log(rate) - rate * x,
    log_tail=lambda x, lower, rate: _log_tail_of_hazard(rate * x, lower),
    has_tail=lambda x, rate: (x < inf) | (rate > 0),
    inverse=lambda p, lower, rate: _hazard(p, lower) / rate,
)
_WEIBULL = Family(
    valid=lambda shape, scale: (shape > 0) & (scale > 0),
    support=half_line,
    log_density=_weibull_log_density,
    log_tail=lambda x, lower, shape, scale: _log_tail_of_hazard((x / scale) ** shape, lower),
    has_tail=_has_ratio,
    inverse=lambda p, lower, shape, scale: scale * _hazard(p, lower) ** (1 / shape),
)


def scale_from(rate: ArrayLike | None, scale: ArrayLike | None) -> Values:
    if rate is None:
        return 1 if scale is None else scale
    if scale is None:
        return vectorised(np.reciprocal, lambda _: True, (rate,))
    message = "specify 'rate' or 'scale' but not both"
    if not np.all(abs(vectorised(np.multiply, lambda *_: True, (rate, scale)) - 1) < 1e-15):
        raise RFormulaError(message)
    warn(message)
    return scale


def dgamma(
    x: ArrayLike,
    shape: ArrayLike,
    rate: ArrayLike | None = None,
    scale: ArrayLike | None = None,
    log: bool = False,
) -> Values:
    """The gamma density. Give `rate` or `scale`; the default is 1.

    >>> round(dgamma(2, 3, rate=2), 5)
    0.29305
    """
    return GAMMA.d(x, (shape, scale_from(rate, scale)), log)


def pgamma(
    q: ArrayLike,
    shape: ArrayLike,
    rate: ArrayLike | None = None,
    scale: ArrayLike | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Values:
    """The gamma distribution function. Give `rate` or `scale`; the default is 1.

    >>> round(pgamma(2, 3, rate=2), 5)
    0.7619
    """
    return _PGAMMA.p(q, (shape, scale_from(rate, scale)), lower_tail, log_p)


def qgamma(
    p: ArrayLike,
    shape: ArrayLike,
    rate: ArrayLike | None = None,
    scale: ArrayLike | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Values:
    """The gamma quantile function. Give `rate` or `scale`; the default is 1.

    >>> round(qgamma(0.95, 3, rate=2), 5)
    3.1479
    """
    return _QGAMMA.q(p, (shape, scale_from(rate, scale)), lower_tail, log_p)


def dchisq(x: ArrayLike, df: ArrayLike, ncp: ArrayLike | None = None, log: bool = False) -> Values:
    """The chi-squared density. With `ncp` it is non-central.

    >>> round(dchisq(3.84, 2), 5)
    0.0733
    """
    if ncp is None:
        return _CHISQ.d(x, (df,), log)
    return _NONCENTRAL_CHISQ.d(x, (df, ncp), log)


def pchisq(
    q: ArrayLike, df: ArrayLike, ncp: ArrayLike | None = None, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The chi-squared distribution function. With `ncp` it is non-central.

    >>> round(pchisq(3.84, 2), 5)
    0.85339
    """
    if ncp is None:
        return _PCHISQ.p(q, (df,), lower_tail, log_p)
    return _NONCENTRAL_CHISQ.p(q, (df, ncp), lower_tail, log_p)


def qchisq(
    p: ArrayLike, df: ArrayLike, ncp: ArrayLike | None = None, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The chi-squared quantile function. With `ncp` it is non-central.

    >>> round(qchisq(0.95, 2), 5)
    5.99146
    """
    if ncp is None:
        return _QCHISQ.q(p, (df,), lower_tail, log_p)
    return _NONCENTRAL_QCHISQ.q(p, (df, ncp), lower_tail, log_p)


def dexp(x: ArrayLike, rate: ArrayLike = 1, log: bool = False) -> Values:
    """The exponential density.

    >>> round(dexp(2, 0.5), 5)
    0.18394
    """
    return _EXPONENTIAL.d(x, (rate,), log)


def pexp(q: ArrayLike, rate: ArrayLike = 1, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The exponential distribution function.

    >>> round(pexp(2, 0.5), 5)
    0.63212
    """
    return _EXPONENTIAL.p(q, (rate,), lower_tail, log_p)


def qexp(p: ArrayLike, rate: ArrayLike = 1, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The exponential quantile function.

    >>> round(qexp(0.95, 0.5), 5)
    5.99146
    """
    return _EXPONENTIAL.q(p, (rate,), lower_tail, log_p)


def dweibull(x: ArrayLike, shape: ArrayLike, scale: ArrayLike = 1, log: bool = False) -> Values:
    """The Weibull density.

    >>> round(dweibull(2, 1.5), 5)
    0.12538
    """
    return _WEIBULL.d(x, (shape, scale), log)


def pweibull(
    q: ArrayLike, shape: ArrayLike, scale: ArrayLike = 1, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The Weibull distribution function.

    >>> round(pweibull(2, 1.5), 5)
    0.94089
    """
    return _WEIBULL.p(q, (shape, scale), lower_tail, log_p)


def qweibull(
    p: ArrayLike, shape: ArrayLike, scale: ArrayLike = 1, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The Weibull quantile function.

    >>> round(qweibull(0.95, 1.5), 5)
    2.07811
    """
    return _WEIBULL.q(p, (shape, scale), lower_tail, log_p)
