"""The normal, log-normal, logistic, Cauchy and uniform distributions."""

from __future__ import annotations

from dataclasses import replace
from math import inf

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from rformula.numerics.distributions.arguments import Kernel, Values, either
from rformula.numerics.distributions.family import Family, unless_point, whole_line


def _symmetric(log_density: Kernel, below: Kernel, log_below: Kernel | None, inverse: Kernel) -> Family:
    """The family of a symmetric standard distribution, shifted and scaled."""

    def either_tail(lower_tail: Kernel) -> Kernel:
        return lambda x, lower, centre, scale: lower_tail((x - centre if lower else centre - x) / scale)

    return Family(
        valid=lambda _, scale: scale > 0,
        support=whole_line,
        log_density=lambda x, centre, scale: log_density((x - centre) / scale) - np.log(scale),
        tail=either_tail(below),
        log_tail=either_tail(log_below) if log_below else None,
        inverse=lambda p, lower, centre, scale: centre + (scale if lower else -scale) * inverse(p),
    )


def log_normal_density(z: Values) -> Values:
    return -(z * z + np.log(2 * np.pi)) / 2


def _cauchy_inverse(p: Values) -> Values:
    tail = np.minimum(p, 1 - p)
    return np.sign(p - 0.5) / either(tail == 0.25, 1, np.tan(np.pi * tail))  # the quartiles are exact


def _on_log_scale(kernel: Kernel | None) -> Kernel:
    assert kernel
    return lambda x, *rest: kernel(np.log(x), *rest)


def _lnorm_log_density(x: Values, mean: Values, sd: Values) -> Values:
    return either(x == 0, -inf, log_normal_density((np.log(x) - mean) / sd) - np.log(x * sd))


_NORMAL = replace(
    _symmetric(log_normal_density, special.ndtr, special.log_ndtr, special.ndtri),
    valid=lambda _, sd: sd >= 0,
    support=lambda mean, sd: unless_point(sd == 0, mean, -inf, inf),
)
_LOGISTIC = _symmetric(
    lambda z: special.log_expit(z) + special.log_expit(-z), special.expit, special.log_expit, special.logit
)
_CAUCHY = _symmetric(
    lambda z: -np.log(np.pi) - 2 * np.log(np.hypot(1, z)),
    lambda z: np.arctan2(1, -z) / np.pi,
    None,
    _cauchy_inverse,
)
_LOG_NORMAL = Family(
    valid=_NORMAL.valid,
    support=lambda mean, sd: unless_point(sd == 0, np.exp(mean), 0, inf),
    log_density=_lnorm_log_density,
    tail=_on_log_scale(_NORMAL.tail),
    log_tail=_on_log_scale(_NORMAL.log_tail),
    inverse=lambda p, lower, mean, sd: np.exp(mean + (sd if lower else -sd) * special.ndtri(p)),
)
_UNIFORM = Family(
    valid=lambda low, high: low <= high,
    support=lambda low, high: (low, high),
    log_density=lambda _, low, high: -np.log(high - low),
    tail=lambda x, lower, low, high: (x - low if lower else high - x) / (high - low),
    inverse=lambda p, lower, low, high: low + (p if lower else 1 - p) * (high - low),
)

# R's functions of one distribution differ over a scale of zero.
_DUNIF = replace(_UNIFORM, valid=lambda low, high: low < high)
_QNORM, _QLNORM = _NORMAL.with_ends(-inf, inf), _LOG_NORMAL.with_ends(0, inf)
_QLOGIS = replace(_LOGISTIC, valid=_NORMAL.valid, support=_NORMAL.support).with_ends(-inf, inf)
_QCAUCHY = replace(_CAUCHY, valid=_NORMAL.valid, support=_NORMAL.support)


def dnorm(x: ArrayLike, mean: ArrayLike = 0, sd: ArrayLike = 1, log: bool = False) -> Values:
    """The normal density.

    >>> round(dnorm(1.96), 5)
    0.05844
    """
    return _NORMAL.d(x, (mean, sd), log)


def pnorm(
    q: ArrayLike, mean: ArrayLike = 0, sd: ArrayLike = 1, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The normal distribution function.

    >>> round(pnorm(1.96), 5)
    0.975
    """
    return _NORMAL.p(q, (mean, sd), lower_tail, log_p)


def qnorm(
    p: ArrayLike, mean: ArrayLike = 0, sd: ArrayLike = 1, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The normal quantile function.

    >>> round(qnorm(0.95), 5)
    1.64485
    """
    return _QNORM.q(p, (mean, sd), lower_tail, log_p)


def dlnorm(x: ArrayLike, meanlog: ArrayLike = 0, sdlog: ArrayLike = 1, log: bool = False) -> Values:
    """The log-normal density.

    >>> round(dlnorm(2), 5)
    0.15687
    """
    return _LOG_NORMAL.d(x, (meanlog, sdlog), log)


def plnorm(
    q: ArrayLike, meanlog: ArrayLike = 0, sdlog: ArrayLike = 1, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The log-normal distribution function.

    >>> round(plnorm(2), 5)
    0.75589
    """
    return _LOG_NORMAL.p(q, (meanlog, sdlog), lower_tail, log_p)


def qlnorm(
    p: ArrayLike, meanlog: ArrayLike = 0, sdlog: ArrayLike = 1, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The log-normal quantile function.

    >>> round(qlnorm(0.95), 5)
    5.18025
    """
    return _QLNORM.q(p, (meanlog, sdlog), lower_tail, log_p)


def dlogis(x: ArrayLike, location: ArrayLike = 0, scale: ArrayLike = 1, log: bool = False) -> Values:
    """The logistic density.

    >>> round(dlogis(2), 5)
    0.10499
    """
    return _LOGISTIC.d(x, (location, scale), log)


def plogis(
    q: ArrayLike, location: ArrayLike = 0, scale: ArrayLike = 1, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The logistic distribution function.

    >>> round(plogis(2), 5)
    0.8808
    """
    return _LOGISTIC.p(q, (location, scale), lower_tail, log_p)


def qlogis(
    p: ArrayLike, location: ArrayLike = 0, scale: ArrayLike = 1, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The logistic quantile function.

    >>> round(qlogis(0.95), 5)
    2.94444
    """
    return _QLOGIS.q(p, (location, scale), lower_tail, log_p)


def dcauchy(x: ArrayLike, location: ArrayLike = 0, scale: ArrayLike = 1, log: bool = False) -> Values:
    """The Cauchy density.

    >>> round(dcauchy(2), 5)
    0.06366
    """
    return _CAUCHY.d(x, (location, scale), log)


def pcauchy(
    q: ArrayLike, location: ArrayLike = 0, scale: ArrayLike = 1, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The Cauchy distribution function.

    >>> round(pcauchy(2), 5)
    0.85242
    """
    return _CAUCHY.p(q, (location, scale), lower_tail, log_p)


def qcauchy(
    p: ArrayLike, location: ArrayLike = 0, scale: ArrayLike = 1, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The Cauchy quantile function.

    >>> round(qcauchy(0.95), 5)
    6.31375
    """
    return _QCAUCHY.q(p, (location, scale), lower_tail, log_p)


def dunif(x: ArrayLike, min: ArrayLike = 0, max: ArrayLike = 1, log: bool = False) -> Values:
    """The uniform density.

    >>> round(dunif(2, 1, 5), 5)
    0.25
    """
    return _DUNIF.d(x, (min, max), log)


def punif(
    q: ArrayLike, min: ArrayLike = 0, max: ArrayLike = 1, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The uniform distribution function.

    >>> round(punif(2, 1, 5), 5)
    0.25
    """
    return _UNIFORM.p(q, (min, max), lower_tail, log_p)


def qunif(
    p: ArrayLike, min: ArrayLike = 0, max: ArrayLike = 1, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The uniform quantile function.

    >>> round(qunif(0.95, 1, 5), 5)
    4.8
    """
    return _UNIFORM.q(p, (min, max), lower_tail, log_p)
