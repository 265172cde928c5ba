"""Draws of counts."""

from __future__ import annotations

from functools import partial
from math import inf, nan
from sys import float_info
from typing import Any

from rformula.base.errors import RFormulaError, missing_argument
from rformula.numerics.distributions.arguments import Values
from rformula.numerics.random.binomial import binomials
from rformula.numerics.random.drawing import Law, draw
from rformula.numerics.random.gamma import EXPONENTIAL, gamma_sampler
from rformula.numerics.random.poisson import poisson, poissons
from rformula.numerics.random.samplers import Sampler, run


def _mixed_poisson(means: Sampler, scale: float = 1) -> Sampler:
    return Sampler(lambda uniform: poisson(scale * means.one(uniform), uniform))


def _negative_binomial(size: float, scale: float) -> Sampler:
    return _mixed_poisson(gamma_sampler(size, scale))


def _finite(size: float) -> float:
    return min(size, float_info.max / 2)


_BINOMIAL = Law(
    lambda size, p: (size > 0) & (size % 1 == 0) & (p > 0) & (p < 1),
    binomials,
    lambda size, p: size * p if size >= 0 and size % 1 == 0 and 0 <= p <= 1 else nan,
    counts=True,
)
_POISSON = Law(lambda mu: (mu > 0) & (mu < inf), poissons, lambda mu: 0 if mu == 0 else nan, counts=True)
_GEOMETRIC = Law(
    lambda p: (p > 0) & (p <= 1),
    partial(run, lambda p: _mixed_poisson(EXPONENTIAL, (1 - p) / p)),
    lambda p: nan,
    counts=True,
)
_NEGATIVE_BINOMIAL = Law(
    lambda size, p: (size > 0) & (p > 0) & (p < 1),
    partial(run, lambda size, p: _negative_binomial(_finite(size), (1 - p) / p)),
    lambda size, p: 0 if size > 0 and p == 1 else nan,
    counts=True,
)
_NEGATIVE_BINOMIAL_BY_MEAN = Law(  # R gives these counts as doubles
    lambda size, mu: (size > 0) & (mu > 0) & (mu < inf),
    partial(run, lambda size, mu: _negative_binomial(_finite(size), mu / _finite(size))),
    lambda size, mu: 0 if size > 0 and mu == 0 else nan,
)


def rbinom(n: Any, size: Any, prob: Any) -> Values:
    """Numbers of successes in `size` trials.

    >>> from rformula import rbinom, rprint, set_seed
    >>> set_seed(1)
    >>> rprint(rbinom(3, 10, 0.5))
    [1] 4 4 5
    """
    return draw(_BINOMIAL, n, size, prob)


def rpois(n: Any, lambda_: Any) -> Values:
    """Poisson counts with mean `lambda_`.

    >>> from rformula import rpois, rprint, set_seed
    >>> set_seed(1)
    >>> rprint(rpois(3, 4))
    [1] 3 3 4
    """
    return draw(_POISSON, n, lambda_)


def rgeom(n: Any, prob: Any) -> Values:
    """Numbers of failures before the first success.

    >>> from rformula import rgeom, rprint, set_seed
    >>> set_seed(1)
    >>> rprint(rgeom(3, 0.2))
    [1]  2  2 12
    """
    return draw(_GEOMETRIC, n, prob)


def rnbinom(n: Any, size: Any, prob: Any = None, mu: Any = None) -> Values:
    """Numbers of failures before `size` successes, given the chance of success or else the mean `mu`.

    >>> from rformula import rnbinom, rprint, set_seed
    >>> set_seed(1)
    >>> rprint(rnbinom(3, 2, mu=5))
    [1] 4 2 3
    """
    if mu is None:
        if prob is None:
            raise missing_argument("prob", "Give prob or mu.")
        return draw(_NEGATIVE_BINOMIAL, n, size, prob)
    if prob is not None:
        raise RFormulaError("'prob' and 'mu' both specified")
    return draw(_NEGATIVE_BINOMIAL_BY_MEAN, n, size, mu)
