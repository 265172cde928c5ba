"""The studentized range, by Gauss-Legendre quadrature after Copenhaver and Holland (1988).

Tukey's intervals print more digits than that method gets right, so its rules and its search are kept.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cache, lru_cache
from math import log, nan, sqrt

import numpy as np
from numpy.polynomial.chebyshev import chebpts1, chebval, chebvander
from numpy.polynomial.legendre import leggauss
from numpy.typing import ArrayLike
from scipy import special

from rformula.base.errors import warn
from rformula.base.numbers import Floats
from rformula.numerics.distributions.arguments import Values, one_at_a_time
from rformula.numerics.distributions.family import Family, always, half_line
from rformula.numerics.distributions.gamma import log_gamma_density

_LARGEST_DF = 25000  # R takes any more as infinite
_WIDEST = 16  # a range of normal values is as good as certain to be below this
_PIECE, _DEGREE = 0.5, 15  # of the polynomials that stand in for the range's distribution
_SMALL_CHANCE = 0.01  # below this the polynomials' absolute error would show
_NEGLIGIBLE = np.exp(-30)  # a chance for the range that R takes as zero
_BATCH = 256
_SEARCH_TOLERANCE, _SEARCH_STEPS = 1e-4, 50


@cache
def _legendre(points: int, pieces: int) -> tuple[Floats, Floats]:
    """The nodes and weights of a rule on each unit interval up to `pieces`."""
    nodes, weights = leggauss(points)
    return (np.arange(pieces)[:, None] + (nodes + 1) / 2).ravel(), np.tile(weights / 2, pieces)


def _range_integral(w: Floats, means: float) -> Floats:
    """The chance that the range of standard normal values is at most w."""
    # Either all lie within w / 2 of zero, or the one furthest from zero is some z beyond that.
    # A wide range takes two pieces, which leaves the third where there is no density to speak of.
    nodes, weights = _legendre(12, 3)
    pieces = np.where(w > 3, 2, 3)
    step = (_WIDEST - w) / 2 / pieces
    z = w[..., None] / 2 + step[..., None] * nodes
    others = (special.ndtr(z) - special.ndtr(z - w[..., None])) ** (means - 1)
    beyond = (np.exp(-z * z / 2) * others) @ weights * step / np.sqrt(2 * np.pi)
    return special.erf(w / np.sqrt(8)) ** means + 2 * means * beyond


@lru_cache(maxsize=64)
def _range_polynomials(means: float) -> Floats:
    """Chebyshev coefficients of `_range_integral`, with a column for each piece."""
    nodes = chebpts1(_DEGREE + 1)
    w = np.arange(0, _WIDEST, _PIECE) + _PIECE * (nodes[:, None] + 1) / 2
    return np.asarray(np.linalg.solve(chebvander(nodes, _DEGREE), _range_integral(w, means)), float)


def _range_below(w: Floats, means: float) -> Floats:
    place, piece = np.modf(np.where(w < _WIDEST, w, 0) / _PIECE)
    chances = chebval(2 * place - 1, _range_polynomials(means)[:, piece.astype(int)], tensor=False)
    chances[w >= _WIDEST] = 1
    # Small chances count only where they are all there is.
    if (small := chances.max(axis=1) < _SMALL_CHANCE).any():
        chances[small] = _range_integral(np.minimum(w[small], _WIDEST), means)
    return np.where(chances > _NEGLIGIBLE, np.minimum(chances, 1), 0)


@lru_cache(maxsize=64)
def _deviations(df: float) -> tuple[Floats, Floats]:
    """Nodes and weights for averaging over the estimate of a unit standard deviation."""
    if df > _LARGEST_DF:
        return np.ones(1), np.ones(1)
    # With these widths the rule errs as R's does, which shows in the digits for a small df.
    step = 1 if df <= 100 else 0.5 if df <= 800 else 0.25 if df <= 5000 else 0.125
    nodes, weights = _legendre(16, int((1 + 12 / np.sqrt(df) + 40 / df) / step) + 1)
    weights = step * weights * np.exp(log_gamma_density(step * nodes, df / 2, 2 / df))
    matter = weights > 1e-18
    return np.sqrt(step * nodes[matter]), weights[matter]


def _chances(q: Values, lower: bool, means: float, df: float, ranges: float) -> Values:
    """One tail of one distribution, at any number of points."""
    if not _TUKEY.valid(means, df, ranges):
        return q * nan
    deviations, weights = _deviations(df)
    points = np.reshape(q, (-1, 1))
    batches = [points[start : start + _BATCH] for start in range(0, len(points), _BATCH)]
    below = [_range_below(batch * deviations, means) ** ranges @ weights for batch in batches]
    chances = np.minimum(np.concatenate(below), 1).reshape(np.shape(q))[()]
    return chances if lower else 1 - chances


def _tail(q: Values, lower: bool, *parameters: Values) -> Values:
    if np.size(q) and all(np.ndim(own) == 0 for own in parameters):
        return _chances(q, lower, *map(float, parameters))
    return one_at_a_time(_chances)(q, lower, *parameters)


def _normal_deviate(tail: float) -> float:
    """Odeh and Evans's (1974) approximation to the normal quantile of an upper tail, roughly.

    R's output is matched only with the numerator's cubic coefficient ten times theirs and its constant
    negated. The search starts from here, so that decides the last digits.
    """
    y = sqrt(-2 * log(tail))
    above = np.polyval((0.453642210148e-4, 0.204231210245, 0.342242088547, 1, -0.322232431088), y)
    below = np.polyval((0.38560700634e-2, 0.103537752850, 0.531103462366, 0.588581570495, 0.0993484626060), y)
    return float(y - above / below)


def _first_guess(p: float, means: float, df: float) -> float:
    """Lund and Lund's (1983) starting value, with 0.8832 for their 0.8843, which matches R's output."""
    t = _normal_deviate(max((1 - p) / 2, 1e-300))
    t += (t + t**3) / df / 4 if df < 120 else 0
    slope = 0.8832 - 0.2368 * t + ((1.208 * t - 1.214) / df if df < 120 else 0)
    return t * (slope * log(means - 1) + 1.4142)


@lru_cache(maxsize=256)
def _secant_root(p: float, means: float, df: float, ranges: float) -> float:
    def excess(q: float) -> float:
        return (float(_chances(q, True, means, df, ranges)) if q > 0 else 0) - p

    before = _first_guess(p, means, df)
    missed = excess(before)
    guess = before - 1 if missed > 0 and before > 1 else before + 1
    for _ in range(_SEARCH_STEPS):
        if (miss := excess(guess)) == missed:
            break
        before, missed, guess = guess, miss, max(guess - miss * (guess - before) / (miss - missed), 0)
        if abs(guess - before) < _SEARCH_TOLERANCE:
            return guess
    return nan


@one_at_a_time
def _inverse(p: float, lower: bool, *parameters: float) -> float:
    root = _secant_root(float(p if lower else 1 - p), *map(float, parameters))
    if root != root:
        warn("convergence failed in 'qtukey'")
    return root


_TUKEY = Family(
    valid=lambda means, df, ranges: (means >= 2) & (df >= 2) & (ranges >= 1),
    support=half_line,
    tail=_tail,
    inverse=_inverse,
)
_PTUKEY = replace(_TUKEY, valid=always)  # R answers at the ends before it looks at the parameters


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
