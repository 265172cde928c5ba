"""The beta and F distributions."""

from __future__ import annotations

from dataclasses import replace
from math import inf

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from rformula.base.errors import Unsupported, warn
from rformula.numerics.distributions.arguments import Kernel, Values, either, one_at_a_time, piecewise
from rformula.numerics.distributions.family import Family, half_line, unless_point
from rformula.numerics.distributions.gamma import (
    gamma_inverse,
    log_gamma_density,
    noncentral_chisq_log_density,
    noncentral_chisq_log_tail,
)
from rformula.numerics.distributions.saddle_point import log_poisson
from rformula.numerics.distributions.special import (
    beta_tail,
    counts_around,
    far_beta_tail,
    far_gamma_tail,
    gamma_tail,
    log_beta_front,
    log_sum,
)
from rformula.numerics.elementary import exact_exp

_LARGEST_NCP = 1e6
_SERIES_ERROR = 1e-9  # where R's non-central series stops; it shows in the digits of small upper tails
_LARGEST_DF = 4e5  # R's F quantile takes any more as infinite


def _log_density(x: Values, y: Values, a: Values, b: Values) -> Values:
    plain = special.xlogy(a - 1, x) + special.xlogy(b - 1, y) - special.betaln(a, b)
    is_plain = (x * y == 0) | (a <= 2) & (b <= 2)  # then no large terms cancel
    return either(is_plain, plain, log_beta_front(x, y, a, b) - np.log(x * y))


def _inverse(p: Values, lower: bool, a: Values, b: Values) -> Values:
    return (special.betaincinv if lower else special.betainccinv)(a, b, p)


@one_at_a_time
def _noncentral_log_density(x: float, y: float, a: float, b: float, ncp: float) -> float:
    mean = ncp * x / 2
    counts = counts_around(mean, mean + np.sqrt(mean * b))
    return log_sum(log_poisson(counts, ncp / 2) + _log_density(x, y, a + counts, b))


@one_at_a_time
def _noncentral_tail(x: float, y: float, lower: bool, a: float, b: float, ncp: float) -> float:
    """The Poisson mixture of Lenth (1987), Algorithm AS 226, cut off by that paper's error bound."""
    counts = counts_around(ncp / 2)
    # An upper tail is what the sum leaves of one, so its last digits need the weights in extended precision.
    ratios = np.append(exact_exp(log_poisson(counts[0], ncp / 2)), np.longdouble(ncp / 2) / counts[1:])
    weights = ratios.cumprod()
    tails = beta_tail(x, y, True, a + counts, b)
    bounds = (1 - np.cumsum(weights))[1:-1] * tails[2:]
    terms = np.argmax(bounds <= _SERIES_ERROR) + 2
    below = min(weights[:terms] @ tails[:terms], 1)
    return float(below if lower else 1 - below)


def _reported_tail(x: Values, y: Values, lower: bool, *parameters: Values) -> Values:
    """R warns of a non-central upper tail that is lost beside one."""
    chance = _noncentral_tail(x, y, lower, *parameters)
    if not lower and np.any(chance < 1e-10):
        warn("full precision may not have been achieved in 'pnbeta'")
    return chance


def _within_reach(family: Family, place: int) -> Family:
    """A quantile takes 64 sums of a series that grows with `ncp`, the parameter at `place`."""

    def valid(*parameters: Values) -> Values:
        if np.any((parameters[place] > _LARGEST_NCP) & (parameters[place] < inf)):
            raise Unsupported(f"quantiles are not supported for 'ncp' above {_LARGEST_NCP:g}")
        return family.valid(*parameters)

    return replace(family, valid=valid)


_BETA = Family(
    valid=lambda a, b: (a >= 0) & (b >= 0),
    support=lambda a, b: unless_point((a * b == 0) | (a + b == inf), either(a == b, 0.5, a > b), 0, 1),
    log_density=lambda x, a, b: _log_density(x, 1 - x, a, b),
    tail=lambda x, *rest: beta_tail(x, 1 - x, *rest),
    log_tail=lambda x, *rest: far_beta_tail(x, 1 - x, *rest),
    inverse=_inverse,
)
_NONCENTRAL_BETA = Family(
    valid=lambda a, b, ncp: (a > 0) & (b > 0) & (ncp >= 0) & np.isfinite(a + b + ncp),
    support=lambda *_: (0, 1),
    log_density=lambda x, *rest: _noncentral_log_density(x, 1 - x, *rest),
    tail=lambda x, *rest: _noncentral_tail(x, 1 - x, *rest),
)


def _shares(f: Values, df1: Values, df2: Values) -> tuple[Values, Values]:
    """The beta variable behind an F ratio, and its complement."""
    odds = f * (df1 / df2)
    return 1 / (1 + 1 / odds), 1 / (1 + odds)


def _by_df(finite: Kernel, infinite: Kernel) -> Kernel:
    """A kernel whose last two arguments are degrees of freedom, either of which may be infinite."""
    return lambda *arguments: piecewise(arguments[-2] + arguments[-1] == inf, infinite, finite, *arguments)


def _f_tail(of_beta: Kernel, of_gamma: Kernel) -> Kernel:
    def finite(f: Values, lower: bool, df1: Values, df2: Values) -> Values:
        return of_beta(*_shares(f, df1, df2), lower, df1 / 2, df2 / 2)

    def infinite(f: Values, lower: bool, df1: Values, df2: Values) -> Values:
        numerator = of_gamma(f * df1 / 2, lower, df1 / 2)
        denominator = of_gamma(df2 / 2 / f, not lower, df2 / 2)
        return either(df2 == inf, numerator, denominator)

    return _by_df(finite, infinite)


def _f_log_density(f: Values, df1: Values, df2: Values) -> Values:
    x, y = _shares(f, df1, df2)
    return _log_density(x, y, df1 / 2, df2 / 2) + np.log(df1 / df2) + 2 * np.log(y)


def _limiting_f_log_density(f: Values, df1: Values, df2: Values) -> Values:
    reciprocal = np.where(f == 0, -inf, log_gamma_density(1 / f, df2 / 2, 2 / df2) - 2 * np.log(f))
    return either(df2 == inf, log_gamma_density(f, df1 / 2, 2 / df1), reciprocal)


def _f_inverse(p: Values, lower: bool, df1: Values, df2: Values) -> Values:
    return _inverse(p, lower, df1 / 2, df2 / 2) / _inverse(p, not lower, df2 / 2, df1 / 2) * (df2 / df1)


def _limiting_f_inverse(p: Values, lower: bool, df1: Values, df2: Values) -> Values:
    reciprocal = 1 / gamma_inverse(p, not lower, df2 / 2, 2 / df2)
    return either(df2 >= df1, gamma_inverse(p, lower, df1 / 2, 2 / df1), reciprocal)


_F = Family(
    valid=lambda df1, df2: (df1 > 0) & (df2 > 0),
    support=lambda df1, df2: unless_point((df1 == inf) & (df2 == inf), 1, 0, inf),
    log_density=_by_df(_f_log_density, _limiting_f_log_density),
    tail=_f_tail(beta_tail, gamma_tail),
    log_tail=_f_tail(far_beta_tail, far_gamma_tail),
    inverse=lambda p, lower, df1, df2: piecewise(
        (df1 > _LARGEST_DF) | (df2 > _LARGEST_DF), _limiting_f_inverse, _f_inverse, p, lower, df1, df2
    ),
)


def _noncentral_f_log_density(f: Values, ncp: Values, df1: Values, df2: Values) -> Values:
    def finite(f: Values, ncp: Values, df1: Values, df2: Values) -> Values:
        x, y = _shares(f, df1, df2)
        return _noncentral_log_density(x, y, df1 / 2, df2 / 2, ncp) + np.log(df1 / df2) + 2 * np.log(y)

    def chi_squared(f: Values, ncp: Values, df1: Values, _: Values) -> Values:
        return noncentral_chisq_log_density(f * df1, df1, ncp) + np.log(df1)

    def central(f: Values, _: Values, df1: Values, df2: Values) -> Values:
        return _limiting_f_log_density(f, df1, df2)

    return piecewise(df1 == inf, central, _by_df(finite, chi_squared), f, ncp, df1, df2)


def _noncentral_f_tail(of_beta: Kernel) -> Kernel:
    return _by_df(
        lambda f, lower, ncp, df1, df2: of_beta(*_shares(f, df1, df2), lower, df1 / 2, df2 / 2, ncp),
        lambda f, lower, ncp, df1, _: np.exp(noncentral_chisq_log_tail(f * df1, lower, df1, ncp)),
    )


_NONCENTRAL_F = Family(
    valid=lambda ncp, df1, df2: (df1 > 0) & (df2 > 0) & (ncp >= 0) & np.isfinite(df1 + ncp),
    support=half_line,
    tail=_noncentral_f_tail(_noncentral_tail),
    log_tail=_by_df(
        lambda *arguments: np.log(_noncentral_f_tail(_noncentral_tail)(*arguments)),
        lambda f, lower, ncp, df1, _: noncentral_chisq_log_tail(f * df1, lower, df1, ncp),
    ),
)
# Infinitely many degrees of freedom in the numerator drown the shift. R knows that only of the density.
_NONCENTRAL_DF = replace(
    _NONCENTRAL_F,
    valid=lambda ncp, df1, df2: (df1 > 0) & (df2 > 0) & (ncp >= 0) & (ncp < inf),
    support=lambda _, df1, df2: _F.support(df1, df2),
    log_density=_noncentral_f_log_density,
)


_NONCENTRAL_PBETA = _NONCENTRAL_BETA.with_ends(0, 1)
_UPPER_PBETA = replace(_NONCENTRAL_PBETA, tail=lambda x, *rest: _reported_tail(x, 1 - x, *rest))
_NONCENTRAL_PF = replace(
    _NONCENTRAL_F,
    valid=lambda ncp, df1, df2: _NONCENTRAL_F.valid(ncp, np.minimum(df1, df2), df2),
    has_tail=lambda f, _, df1, __: (df1 < inf) | (f <= 0) | (f == inf),
)
_UPPER_PF = replace(_NONCENTRAL_PF, tail=_noncentral_f_tail(_reported_tail))
_QBETA, _QF = _BETA.with_ends(0, 1, checked=True), _F.with_ends(0, inf, checked=True)


def dbeta(
    x: ArrayLike, shape1: ArrayLike, shape2: ArrayLike, ncp: ArrayLike | None = None, log: bool = False
) -> Values:
    """The beta density. With `ncp` it is non-central.

    >>> round(dbeta(0.3, 2, 5), 5)
    2.1609
    """
    if ncp is None:
        return _BETA.d(x, (shape1, shape2), log)
    return _NONCENTRAL_BETA.d(x, (shape1, shape2, ncp), log)


def pbeta(
    q: ArrayLike,
    shape1: ArrayLike,
    shape2: ArrayLike,
    ncp: ArrayLike | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Values:
    """The beta distribution function. With `ncp` it is non-central.

    >>> round(pbeta(0.3, 2, 5), 5)
    0.57983
    """
    if ncp is None:
        return _BETA.p(q, (shape1, shape2), lower_tail, log_p)
    family = _NONCENTRAL_PBETA if np.all(lower_tail) else _UPPER_PBETA
    return family.p(q, (shape1, shape2, ncp), lower_tail, log_p)


def qbeta(
    p: ArrayLike,
    shape1: ArrayLike,
    shape2: ArrayLike,
    ncp: ArrayLike | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Values:
    """The beta quantile function. With `ncp` it is non-central.

    >>> round(qbeta(0.95, 2, 5), 5)
    0.5818
    """
    if ncp is None:
        return _QBETA.q(p, (shape1, shape2), lower_tail, log_p)
    return _within_reach(_NONCENTRAL_BETA, 2).q(p, (shape1, shape2, ncp), lower_tail, log_p)


def df(
    x: ArrayLike, df1: ArrayLike, df2: ArrayLike, ncp: ArrayLike | None = None, log: bool = False
) -> Values:
    """The F density. With `ncp` it is non-central.

    >>> round(df(3.938, 1, 98), 5)
    0.02852
    """
    if ncp is None:
        return _F.d(x, (df1, df2), log)
    return _NONCENTRAL_DF.d(x, (ncp, df1, df2), log)


def pf(
    q: ArrayLike,
    df1: ArrayLike,
    df2: ArrayLike,
    ncp: ArrayLike | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Values:
    """The F distribution function. With `ncp` it is non-central.

    >>> round(pf(3.938, 1, 98), 5)
    0.95
    """
    if ncp is None:
        return _F.p(q, (df1, df2), lower_tail, log_p)
    return (_NONCENTRAL_PF if np.all(lower_tail) else _UPPER_PF).p(q, (ncp, df1, df2), lower_tail, log_p)


def qf(
    p: ArrayLike,
    df1: ArrayLike,
    df2: ArrayLike,
    ncp: ArrayLike | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Values:
    """The F quantile function. With `ncp` it is non-central.

    >>> round(qf(0.95, 1, 98), 5)
    3.93811
    """
    if ncp is None:
        return _QF.q(p, (df1, df2), lower_tail, log_p)
    return _within_reach(_NONCENTRAL_F, 0).q(p, (ncp, df1, df2), lower_tail, log_p)
