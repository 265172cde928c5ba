"""Student's t distribution."""

from __future__ import annotations

from dataclasses import replace
from math import inf

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from rformula.base.errors import warn
from rformula.base.limits import MAX_SERIES_TERMS, checked_size
from rformula.numerics.distributions.arguments import Values, either, one_at_a_time, piecewise
from rformula.numerics.distributions.family import Family, whole_line
from rformula.numerics.distributions.location import log_normal_density
from rformula.numerics.distributions.saddle_point import log_poisson
from rformula.numerics.distributions.special import beta_tail, counts_around, far_beta_tail

_LARGEST_NCP = 37.62  # beyond this, or beyond the next, R uses a normal approximation
_LARGEST_DF = 4e5
_SERIES_ERROR, _LAST_DIGITS = 1e-12, 1e-5
_CANCELLED = 1e-7  # a sum this much smaller than its terms has too few digits left


def _log_density(t: Values, df: Values) -> Values:
    z = t / np.sqrt(df)
    spread = np.where(np.abs(z) > 1e100, 2 * np.log(np.abs(z)), np.log1p(z * z))
    finite = -special.betaln(df / 2, 0.5) - np.log(df) / 2 - (df + 1) / 2 * spread
    return either(df == inf, log_normal_density(t), finite)


def _far_tail(t: Values, _: bool, df: Values) -> Values:
    by_beta = far_beta_tail(df / (df + t * t), 1 / (1 + df / (t * t)), True, df / 2, 0.5) - np.log(2)
    by_power_law = _log_density(t, df) + np.log(np.abs(t) / df)  # for a t whose square would overflow
    finite = np.where(np.abs(t) > 1e100, by_power_law, by_beta)
    return either(df > 1e15, special.log_ndtr(-np.abs(t)), finite)


def _inverse(p: Values, lower: bool, df: Values) -> Values:
    def by_beta(p: Values, df: Values) -> Values:
        return -np.sqrt(df * special.betainccinv(0.5, df / 2, 2 * p) / special.betaincinv(df / 2, 0.5, 2 * p))

    # stdtrit is the quicker, but gives up on very large quantiles.
    t = piecewise((p < 1e-20) & (df < inf), by_beta, lambda p, df: special.stdtrit(df, p), p, df)
    t = either(p == 0.5, 0.0, t)  # some releases of SciPy leave 7e-17 at the median
    return t if lower else 0 - t


@one_at_a_time
def _noncentral_tail(t: float, lower: bool, df: float, ncp: float) -> float:
    """The mixture of beta tails of Lenth (1989), Algorithm AS 243."""
    if t < 0:
        t, lower, ncp = -t, not lower, -ncp
    if df > _LARGEST_DF or abs(ncp) > _LARGEST_NCP:  # Abramowitz and Stegun, 26.7.10
        z = (t * (1 - 1 / (4 * df)) - ncp) / np.hypot(1, t / np.sqrt(2 * df))
        return special.ndtr(z if lower else -z)
    # For a small t the first terms outweigh the likeliest, so the counts start from zero.
    counts = counts_around(0, ncp * ncp / 2)
    halves = np.array([counts, counts + 0.5])
    weights = np.exp(log_poisson(halves, ncp * ncp / 2)) * [[0.5], [np.sign(ncp) / 2]]
    tails = beta_tail(1 / (1 + df / (t * t)), df / (df + t * t), lower, halves + 0.5, df / 2)
    chance = np.clip((weights * tails).sum() + lower * special.ndtr(-ncp), 0, 1)
    if ncp < 0 and not lower and chance < _CANCELLED * (weights[0] @ tails[0]):
        return _opposite_tail(t, df, ncp)

    # R stops at the paper's error bound. That is followed where it moves only the last printed digits.
    below = tails if lower else 1 - tails
    bounds = (1 - 2 * weights[0].cumsum())[1:-1] * below[0, 2:]
    left_out = (weights * below)[:, np.argmax(bounds < _SERIES_ERROR) + 2 :].sum()
    if abs(left_out) > _LAST_DIGITS * chance:
        return chance
    return chance - left_out if lower else chance + left_out


def _opposite_tail(t: float, df: float, ncp: float) -> float:
    """P(T > t) where ncp < 0 <= t: the normal tail, averaged over the estimate s of a unit deviation."""
    # The trapezoidal rule in log(s), about a rough mode of the integrand.
    ratio = t / np.hypot(t, np.sqrt(df))
    mode = 2 * df / np.hypot(t, np.sqrt(df)) / (np.hypot(ratio * ncp, 2 * np.sqrt(df)) - ratio * ncp)
    step, reach = 0.1 / np.sqrt(df + 1), 12 / np.sqrt(df)
    logs = np.log(mode) + step * np.arange(
        -checked_size((reach + 40 / df) / step, MAX_SERIES_TERMS, "terms"), reach / step
    )
    densities = df * logs - df / 2 * np.expm1(2 * logs) + log_poisson(df / 2, df / 2) + np.log(df)
    return step * np.exp(special.log_ndtr(ncp - t * np.exp(logs)) + densities).sum()


def _reported_tail(t: Values, lower: bool, df: Values, ncp: Values) -> Values:
    """R warns where the series, which sums the tail that holds zero, comes close to one."""
    chance = _noncentral_tail(t, lower, df, ncp)
    summed = (df <= _LARGEST_DF) & (np.abs(ncp) <= _LARGEST_NCP) & ((t >= 0) == lower)
    if np.any(summed & (ncp != 0) & (chance > 1 - 1e-10)):
        warn("full precision may not have been achieved in 'pnt{final}'")
    return chance


@one_at_a_time
def _noncentral_log_density(t: float, df: float, ncp: float) -> float:
    """From the difference of two tails, as ?dt describes."""
    if df > 1e8:
        return log_normal_density(t - ncp)
    if abs(t) < 1e-8 * np.sqrt(df):
        return _log_density(t, df) - ncp * ncp / 2
    lower = t < ncp
    wider = _noncentral_tail(t * np.sqrt(1 + 2 / df), lower, df + 2, ncp)
    return np.log(abs(df / t * (wider - _noncentral_tail(t, lower, df, ncp))))


_T = Family(
    valid=lambda df: df > 0,
    support=whole_line,
    log_density=_log_density,
    tail=lambda t, lower, df: special.stdtr(df, t if lower else -t),
    log_tail=_far_tail,
    inverse=_inverse,
)
_NONCENTRAL_T = Family(
    valid=lambda df, _: df > 0, support=whole_line, log_density=_noncentral_log_density, tail=_noncentral_tail
)
_QT, _NONCENTRAL_PT = _T.with_ends(-inf, inf), replace(_NONCENTRAL_T, tail=_reported_tail)


def dt(x: ArrayLike, df: ArrayLike, ncp: ArrayLike | None = None, log: bool = False) -> Values:
    """The t density. With `ncp` it is non-central.

    >>> round(dt(2.1, 10), 5)
    0.05217
    """
    if ncp is None:
        return _T.d(x, (df,), log)
    return _NONCENTRAL_T.d(x, (df, ncp), log)


def pt(
    q: ArrayLike, df: ArrayLike, ncp: ArrayLike | None = None, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The t distribution function. With `ncp` it is non-central.

    >>> round(pt(2.1, 10), 5)
    0.96896
    """
    if ncp is None:
        return _T.p(q, (df,), lower_tail, log_p)
    return _NONCENTRAL_PT.p(q, (df, ncp), lower_tail, log_p)


def qt(
    p: ArrayLike, df: ArrayLike, ncp: ArrayLike | None = None, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The t quantile function. With `ncp` it is non-central.

    >>> round(qt(0.95, 10), 5)
    1.81246
    """
    if ncp is None:
        return _QT.q(p, (df,), lower_tail, log_p)
    return _NONCENTRAL_T.q(p, (df, ncp), lower_tail, log_p)
