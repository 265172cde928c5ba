"""The studentized range, by Gauss-Legendre quadrature after Copenhaver and Holland (1988)."""

from __future__ import annotations

from functools import cache

import numpy as np
from numpy.polynomial.legendre import leggauss
from numpy.typing import ArrayLike
from scipy import special

from rformula.base.numbers import Floats
from rformula.numerics.distributions.arguments import Values, one_at_a_time
from rformula.numerics.distributions.family import Family, half_line
from rformula.numerics.distributions.gamma import log_gamma_density

_LARGEST_DF = 25000  # R takes any more as infinite


@cache
def _legendre(pieces: int) -> tuple[Floats, Floats]:
    """The nodes and weights of the 16-point rule on each unit interval up to `pieces`, a row for each."""
    nodes, weights = leggauss(16)
    return np.arange(pieces)[:, None] + (nodes + 1) / 2, np.tile(weights / 2, (pieces, 1))


def _range_below(w: Floats, means: float) -> Floats:
    """The chance that the range of standard normal values is at most w."""
    # Either all lie within w / 2 of zero, or the one furthest from zero is some z beyond that.
    nodes, weights = (part.ravel() for part in _legendre(3))
    step = np.maximum(8 - w / 2, 0) / 3
    z = w[..., None] / 2 + step[..., None] * nodes
    others = (special.ndtr(z) - special.ndtr(z - w[..., None])) ** (means - 1)
    beyond = (np.exp(-z * z / 2) * others) @ weights * step / np.sqrt(2 * np.pi)
    return special.erf(w / np.sqrt(8)) ** means + 2 * means * beyond


def _variances(df: float) -> tuple[Floats, Floats]:
    """Nodes and weights for averaging over the estimate of a unit variance."""
    if df > _LARGEST_DF:
        return np.ones(1), np.ones(1)
    # With these widths the rule errs as R's does, which shows in the digits for a small df.
    step = 1 if df <= 100 else 0.5 if df <= 800 else 0.25 if df <= 5000 else 0.125
    nodes, weights = _legendre(int((1 + 12 / np.sqrt(df) + 40 / df) / step) + 1)
    weights = step * weights * np.exp(log_gamma_density(step * nodes, df / 2, 2 / df))
    matter = weights > 1e-18
    return step * nodes[matter], weights[matter]


@one_at_a_time
def _tail(q: float, lower: bool, means: float, df: float, ranges: float) -> float:
    variances, weights = _variances(df)
    below = min(float(_range_below(q * np.sqrt(variances), means) ** ranges @ weights), 1)
    return below if lower else 1 - below


_TUKEY = Family(
    valid=lambda means, df, ranges: (means >= 2) & (df >= 2) & (ranges >= 1), support=half_line, tail=_tail
)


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
    return _TUKEY.p(q, (nmeans, df, nranges), lower_tail, log_p)


def qtukey(
    p: ArrayLike,
    nmeans: ArrayLike,
    df: ArrayLike,
    nranges: ArrayLike = 1,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Values:
    """The studentized range quantile function.

    R stops its search early and promises four decimals; this is the exact root of `ptukey`.

    >>> round(qtukey(0.95, 3, 10), 5)
    3.87678
    """
    return _TUKEY.q(p, (nmeans, df, nranges), lower_tail, log_p)
