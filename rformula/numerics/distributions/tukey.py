"""The studentized range, by Gauss-Legendre quadrature after Copenhaver and Holland (1988).

Tukey's intervals print more digits than that method gets right, so its rules and its search are kept.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from fractions import Fraction
from functools import cache, lru_cache
from math import ceil, inf, log, nan, sqrt

import numpy as np
from numpy.polynomial.chebyshev import chebpts1, chebval, chebvander
from numpy.polynomial.legendre import leggauss
from numpy.typing import ArrayLike
from scipy import special

from rformula.base.errors import warn
from rformula.base.numbers import Floats
from rformula.numerics.distributions.arguments import Values, one_at_a_time
from rformula.numerics.distributions.family import Family, half_line
from rformula.numerics.distributions.saddle_point import stirling_series
from rformula.numerics.elementary import exact_exp, exact_log
from rformula.numerics.zeros import find_zero

_LARGEST_DF = 25000  # R takes any more as infinite
_WIDEST = 16  # a range of normal values is as good as certain to be below this
# R's far tails show that it takes as zero a factor below the first of these, and a piece of the outer
# integral below the second. It claims no more accuracy than the third.
_NEGLIGIBLE, _NEGLIGIBLE_PIECE, _ACCURACY = np.exp(-30), 1e-14, 1e-8
_LAST_DIGITS = 1e-5  # of an upper tail near one
_INNER_NODES, _OUTER_NODES = 12, 16
_LOG_ROOT_TWO_PI = 0.9189385332046728

_FEW_POINTS = 16  # for more, polynomials stand in for the range's distribution, with an error near 1e-13
_PIECE, _DEGREE = 0.5, 15  # of those polynomials
_SMALL_CHANCE = 0.01  # below this their error would show
_BATCH = 256

_SEARCH_TOLERANCE, _SEARCH_STEPS = 1e-4, 50
_LARGEST_QUANTILE = 1e4


@cache
def _legendre(points: int) -> tuple[Floats, Floats]:
    """The rule's nodes and weights, correctly rounded: an upper tail is what they leave of one."""

    def value_and_slope(x: Fraction) -> tuple[Fraction, Fraction]:
        before, value = Fraction(1), x
        for k in range(2, points + 1):
            before, value = value, ((2 * k - 1) * x * value - (k - 1) * before) / k
        return value, points * (x * value - before) / (x * x - 1)

    def refined(rough: float) -> tuple[float, float]:
        value, slope = value_and_slope(Fraction(rough))
        node = Fraction(rough) - Fraction(float(value / slope))
        return float(node), float(2 / (1 - node**2) / value_and_slope(node)[1] ** 2)

    # From each end towards the middle, which is the order that gives R's sums.
    nodes, weights = np.transpose([refined(rough) for rough in leggauss(points)[0][: points // 2].tolist()])
    return np.append(nodes, -nodes), np.tile(weights, 2)


def _in_pieces(points: int, pieces: int) -> tuple[Floats, Floats]:
    """The nodes and weights of a rule on each of [0, 2], [2, 4] and so on, a row to a piece."""
    nodes, weights = _legendre(points)
    return 2 * np.arange(pieces)[:, None] + 1 + nodes, np.tile(weights, (pieces, 1))


def _unless_negligible(factors: Floats, negligible: float = _NEGLIGIBLE) -> Floats:
    return np.where(factors > negligible, factors, 0)


def _range_integral(w: Floats, means: float, negligible: float = _NEGLIGIBLE) -> Floats:
    """The chance that the range of standard normal values is at most w, which is below `_WIDEST`."""
    # Either all lie within w / 2 of zero, or the one furthest from zero is some z beyond that.
    # A wide range takes two pieces, which leaves the third where there is no density to speak of.
    nodes, weights = map(np.ravel, _in_pieces(_INNER_NODES, 3))
    step = (_WIDEST - w) / 4 / np.where(w > 3, 2, 3)
    z = w[..., None] / 2 + step[..., None] * nodes
    density = _unless_negligible(np.exp(-z * z / 2)) / np.sqrt(2 * np.pi)
    others = _unless_negligible((special.ndtr(z) - special.ndtr(z - w[..., None])) ** (means - 1), negligible)
    # The first form rounds as R's does, and the second keeps the digits of a tiny width.
    within = np.where(w > 1e-3, 2 * special.ndtr(w / 2) - 1, special.erf(w / np.sqrt(8)))
    return within**means + 2 * means * step * ((density * others) @ weights)


@lru_cache(maxsize=64)
def _range_polynomials(means: float) -> Floats:
    """Chebyshev coefficients of `_range_integral`, with a column for each piece."""
    nodes = chebpts1(_DEGREE + 1)
    w = np.arange(0, _WIDEST, _PIECE) + _PIECE * (nodes[:, None] + 1) / 2
    return np.asarray(np.linalg.solve(chebvander(nodes, _DEGREE), _range_integral(w, means)), float)


def _range_below(w: Floats, means: float, interpolated: bool) -> Floats:
    """`_range_integral` of any widths, which come in a row for each point."""
    chances, to_integrate = np.ones(w.shape), w < _WIDEST
    if interpolated:
        place, piece = np.modf(w[to_integrate] / _PIECE)
        coefficients = _range_polynomials(means)[:, piece.astype(int)]
        chances[to_integrate] = chebval(2 * place - 1, coefficients, tensor=False)
        # Small chances count only where they are all there is.
        to_integrate &= chances.max(axis=1, keepdims=True) < _SMALL_CHANCE
    chances[to_integrate] = _range_integral(w[to_integrate], means)
    return np.minimum(chances, 1)


def _piece_width(df: float) -> float:
    """With these widths the outer rule errs as R's does, which shows in the digits for a small df."""
    return 1 / 2 ** bisect_left((100, 800, 5000), df)


@lru_cache(maxsize=64)
def _deviations(df: float) -> tuple[Floats, Floats]:
    """Nodes and weights, a row to a piece, for averaging over the estimate of a unit standard deviation."""
    if df > _LARGEST_DF:
        return np.ones((1, 1)), np.ones((1, 1))
    width, largest_variance = _piece_width(df), 1 + 12 / sqrt(df) + 50 / df
    nodes, weights = _in_pieces(_OUTER_NODES, ceil(largest_variance / width))
    # The rule runs over twice the variance. In this order, its density's large terms round as R's do.
    doubled = width * nodes
    constant = df / 2 * log(df) - df * log(2) - _log_gamma(df / 2) + log(width)
    densities = exact_exp(constant + (df / 2 - 1) * exact_log(doubled) - doubled * df / 4)
    return np.sqrt(doubled / 2), weights * _unless_negligible(densities)


def _log_gamma(x: float) -> float:
    """With R's last bit, which neither SciPy's nor Python's has."""
    if x <= 10:
        return log(special.gamma(x))
    return _LOG_ROOT_TWO_PI + (x - 0.5) * log(x) - x + float(stirling_series(x))


def _averaged(q: Floats, means: float, df: float, ranges: float, interpolated: bool, slack: float) -> Floats:
    """The chance that the studentized range is at most each q. It may be short by `slack`, as R's is."""
    deviations, weights = _deviations(df)
    matter, terms = weights > 0, np.zeros((len(q), *weights.shape))
    below = _range_below(np.outer(q, deviations[matter]), means, interpolated)
    terms[:, matter] = _unless_negligible(below**ranges) * weights[matter]
    pieces = terms.cumsum(axis=2)[..., -1]
    if df > _LARGEST_DF:
        return pieces[:, 0]
    # R stops at the first negligible piece that reaches a variance of one. The rest can be far from
    # negligible, when many means have few degrees of freedom, and then it is kept.
    reaches_one = np.arange(1, len(weights) + 1) * _piece_width(df) >= 1
    stopped = np.logical_or.accumulate(reaches_one & (pieces <= _NEGLIGIBLE_PIECE), axis=1)
    summed, rest = np.where(stopped, 0, pieces).cumsum(axis=1)[:, -1], pieces.sum(axis=1, where=stopped)
    return np.minimum(np.where(rest > slack, summed + rest, summed), 1)


def _chances(q: Values, lower: bool, means: float, df: float, ranges: float) -> Values:
    """One tail of one distribution, at any number of points."""
    points, slack = np.ravel(q), _ACCURACY if lower else _LAST_DIGITS
    below = [
        _averaged(points[start : start + _BATCH], means, df, ranges, len(points) > _FEW_POINTS, slack)
        for start in range(0, len(points), _BATCH)
    ]
    # The weights fall a little short of one, which must not show at the very end.
    chances = np.where(points == inf, 1, np.concatenate(below)).reshape(np.shape(q))[()]
    return chances if lower else 1 - chances


def _tail(q: Values, lower: bool, *parameters: Values) -> Values:
    if np.size(q) and all(np.ndim(own) == 0 for own in parameters):
        return _chances(q, lower, *map(float, parameters))
    return one_at_a_time(_chances)(q, lower, *parameters)


def _normal_deviate(tail: float) -> float:
    """Odeh and Evans's (1974) approximation to the normal quantile of an upper tail, roughly.

    The search starts from here, so the numerator is the variant that gives R's digits: the constant has
    the other sign, the cubic coefficient is ten times theirs, and each differs in a late digit.
    """
    y = sqrt(-2 * log(tail))
    above = np.polyval((0.453642210148e-4, 0.204231210125, 0.342242088547, 1, -0.322232421088), y)
    below = np.polyval((0.38560700634e-2, 0.103537752850, 0.531103462366, 0.588581570495, 0.0993484626060), y)
    return float(y - above / below)


def _first_guess(p: float, means: float, df: float) -> float:
    """Lund and Lund's (1983) starting value, with 0.8832 for their 0.8843, which matches R's output."""
    t = _normal_deviate(max((1 - p) / 2, 1e-300))
    t += (t + t**3) / df / 4 if df < 120 else 0
    slope = 0.8832 - 0.2368 * t + ((1.208 * t - 1.214) / df if df < 120 else 0)
    return t * (slope * log(means - 1) + 1.4142)


def _secant_root(excess: Callable[[float], float], before: float) -> float:
    """NaN if the search strays to where the function is flat."""
    missed = excess(before)
    guess = max(before - 1, 0) if missed > 0 else before + 1
    for _ in range(_SEARCH_STEPS):
        if (miss := excess(guess)) == missed:
            return nan
        before, missed, guess = guess, miss, max(guess - miss * (guess - before) / (miss - missed), 0)
        if abs(guess - before) < _SEARCH_TOLERANCE:
            break
    return guess


@lru_cache(maxsize=256)
def _quantile(p: float, means: float, df: float, ranges: float) -> float:
    """R's answer, unless its search comes to rest far from the quantile, as it can in a far tail."""

    def excess(q: float) -> float:
        return (float(_chances(q, True, means, df, ranges)) if q > 0 else 0) - p

    root = _secant_root(excess, _first_guess(p, means, df))
    margin = _SEARCH_TOLERANCE * max(root, 1)
    if root != root or excess(root - margin) <= 0 <= excess(root + margin):
        return root
    return _bracketed_quantile(p, means, df, ranges)


def _bracketed_quantile(p: float, means: float, df: float, ranges: float) -> float:
    """By a search that cannot stray, and with no small chance left out."""
    deviations, weights = _deviations(df)

    def excess(q: float) -> float:
        below = _range_integral(np.minimum(q * deviations, _WIDEST), means, negligible=0)
        return float((below**ranges * weights).sum()) - p

    return find_zero(excess, 0, _LARGEST_QUANTILE, 1e-12) if excess(_LARGEST_QUANTILE) > 0 else nan


@one_at_a_time
def _inverse(p: float, lower: bool, *parameters: float) -> float:
    root = _quantile(float(p if lower else 1 - p), *map(float, parameters))
    if root != root:
        warn("convergence failed in 'qtukey'")
    return root


_TUKEY = Family(
    valid=lambda means, df, ranges: (means >= 2) & (df >= 2) & (ranges >= 1),
    support=half_line,
    tail=_tail,
    inverse=_inverse,
)
_PTUKEY = _TUKEY.with_ends(0, nan)  # R answers at zero before it looks at the parameters, but not at Inf


def ptukey(
    q: ArrayLike,
    nmeans: ArrayLike,
    df: ArrayLike,
    nranges: ArrayLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Values:
    """The studentized range distribution function.

    >>> round(ptukey(3.5, 3, 10), 5)
    0.9229
    """
    return _PTUKEY.p(q, (nmeans, df, nranges), lower_tail, log_p)


def qtukey(
    p: ArrayLike,
    nmeans: ArrayLike,
    df: ArrayLike,
    nranges: ArrayLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Values:
    """The studentized range quantile function.

    As in R, the search stops early: four decimals are promised, and about seven are usual.

    >>> round(qtukey(0.95, 3, 10), 5)
    3.87678
    """
    return _TUKEY.q(p, (nmeans, df, nranges), lower_tail, log_p)
