"""The binomial, Poisson, geometric and negative binomial distributions."""

from __future__ import annotations

from dataclasses import replace
from math import inf

import numpy as np
from numpy.typing import ArrayLike

from rformula.base.errors import RFormulaError, missing_argument, warn
from rformula.numerics.distributions.arguments import Kernel, Values, either, piecewise
from rformula.numerics.distributions.family import Family, is_fractional, unless_point
from rformula.numerics.distributions.saddle_point import (
    binomial_chance,
    log_binomial,
    log_binomial_chance,
    log_poisson,
)
from rformula.numerics.distributions.special import beta_tail, far_beta_tail, far_gamma_tail, gamma_tail
from rformula.numerics.elementary import exact_exp, exact_log

_FEW_TRIALS = 8  # with fewer, the chance of few heads can lie on a rounding tie in a p-value


def _binomial_tail(k: Values, lower: bool, size: Values, prob: Values) -> Values:
    def by_beta(k: Values, n: Values, prob: Values) -> Values:
        return beta_tail(prob, 1 - prob, not lower, k + 1, n - k)

    def of_few(k: Values, n: Values, prob: Values) -> Values:
        """The chance of a run of heads before the first, second or third tail, with R's last bit."""
        heads, tails, head = (n - k, k, 1 - prob) if lower else (k + 1, n - k - 1, prob)
        run, ways = heads * exact_log(head), exact_log(heads)
        broken = (tails > 0) + (tails > 1) * (heads + 1) / 2 * (1 - head)
        return exact_exp(run + ways) / heads + exact_exp(exact_log(1 - head) + run + ways) * broken

    n = np.rint(size)
    tails, head = (k, 1 - prob) if lower else (n - k - 1, prob)
    is_few = (n < _FEW_TRIALS) & ((tails == 0) & (head <= 0.5) | (2 * tails < n - 1) & (head == 0.5))
    return piecewise(is_few, of_few, by_beta, k, n, prob)


def _is_binomial(size: Values, prob: Values) -> Values:
    return (size >= 0) & (size < inf) & (prob >= 0) & (prob <= 1)


def _has_whole_size(size: Values, prob: Values) -> Values:
    for value in np.extract(is_fractional(size), size):
        warn(f"non-integer n = {value:f}")
    return _BINOMIAL.valid(size, prob)


_BINOMIAL = Family(
    valid=lambda size, prob: _is_binomial(size, prob) & ~is_fractional(size),
    support=lambda size, prob: unless_point(
        (prob == 0) | (prob == 1), np.rint(size) * prob, 0, np.rint(size)
    ),
    log_density=lambda k, size, prob: log_binomial_chance(k, np.rint(size) - k, prob, 1 - prob),
    density=lambda k, size, prob: binomial_chance(k, np.rint(size) - k, prob, 1 - prob),
    tail=_binomial_tail,
    log_tail=lambda k, lower, size, prob: far_beta_tail(prob, 1 - prob, not lower, k + 1, np.rint(size) - k),
    discrete=True,
)
# Given a fractional size, R's dbinom gives NaN, pbinom also names the size, and qbinom rounds it.
_PBINOM = replace(_BINOMIAL, valid=_has_whole_size)
_QBINOM = replace(_BINOMIAL, valid=_is_binomial, support=lambda size, _: (0, np.rint(size)))

_POISSON = Family(
    valid=lambda mean: mean >= 0,
    support=lambda mean: unless_point(mean == 0, 0, 0, inf),
    log_density=log_poisson,
    tail=lambda k, lower, mean: gamma_tail(mean, not lower, k + 1),
    log_tail=lambda k, lower, mean: far_gamma_tail(mean, not lower, k + 1),
    discrete=True,
)


def _negative_binomial(valid: Kernel, trials: Kernel) -> Family:
    """`trials(*parameters)` gives the successes awaited, and the chances of success and of failure."""

    def support(*parameters: Values) -> tuple[Values, Values]:
        size, _, failure = trials(*parameters)
        return unless_point((size == 0) | (failure == 0), 0, 0, inf)

    def log_density(k: Values, *parameters: Values) -> Values:
        size, success, failure = trials(*parameters)
        return log_binomial(size, k, success, failure) - np.log1p(k / size)

    def tail(of_beta: Kernel) -> Kernel:
        def kernel(k: Values, lower: bool, *parameters: Values) -> Values:
            size, success, failure = trials(*parameters)
            return of_beta(success, failure, lower, size, k + 1)

        return kernel

    return Family(
        valid, support, log_density, tail=tail(beta_tail), log_tail=tail(far_beta_tail), discrete=True
    )


def _trials_for_mean(size: Values, mu: Values) -> tuple[Values, Values, Values]:
    size = np.minimum(size, 1e13 * (1 + mu))  # by here it is the Poisson distribution
    return size, size / (size + mu), mu / (size + mu)


def _chance_of_wait(k: Values, size: Values, prob: Values) -> Values:
    """R's last bit, but for a size so large that this way would lose digits."""

    def as_binomial(k: Values, size: Values, prob: Values) -> Values:
        return either(k == 0, 1, size / (size + k)) * binomial_chance(size, k, prob, 1 - prob)

    def by_logs(k: Values, size: Values, prob: Values) -> Values:
        return np.exp(log_binomial(size, k, prob, 1 - prob)) / (1 + k / size)

    return piecewise((size > 1e4) & (k > 0), by_logs, as_binomial, k, size, prob)


def _geometric_tail(k: Values, lower: bool, prob: Values) -> Values:
    log_upper = (k + 1) * np.log1p(-prob)
    return -np.expm1(log_upper) if lower else exact_exp(log_upper)


_GEOMETRIC = replace(
    _negative_binomial(lambda prob: (prob > 0) & (prob <= 1), lambda prob: (np.float64(1), prob, 1 - prob)),
    density=lambda k, prob: prob * binomial_chance(0 * k, k, prob, 1 - prob),
    tail=_geometric_tail,
)
_NBINOM_BY_PROB = replace(
    _negative_binomial(
        lambda size, prob: (size >= 0) & (prob > 0) & (prob <= 1), lambda size, prob: (size, prob, 1 - prob)
    ),
    density=_chance_of_wait,
)
_NBINOM_BY_MEAN = _negative_binomial(lambda size, mu: (size >= 0) & (mu >= 0), _trials_for_mean)


def _nbinom(
    size: ArrayLike, prob: ArrayLike | None, mu: ArrayLike | None
) -> tuple[Family, tuple[ArrayLike | None, ...]]:
    if prob is None and mu is None:
        raise missing_argument("prob", "Give either prob or mu.")
    if prob is not None and mu is not None:
        raise RFormulaError("'prob' and 'mu' both specified")
    return (_NBINOM_BY_PROB, (size, prob)) if mu is None else (_NBINOM_BY_MEAN, (size, mu))


def dbinom(x: ArrayLike, size: ArrayLike, prob: ArrayLike, log: bool = False) -> Values:
    """The binomial probability function.

    >>> round(dbinom(3, 10, 0.4), 5)
    0.21499
    """
    return _BINOMIAL.d(x, (size, prob), log)


def pbinom(
    q: ArrayLike, size: ArrayLike, prob: ArrayLike, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The binomial distribution function.

    >>> round(pbinom(3, 10, 0.4), 5)
    0.38228
    """
    return _PBINOM.p(q, (size, prob), lower_tail, log_p)


def qbinom(
    p: ArrayLike, size: ArrayLike, prob: ArrayLike, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The binomial quantile function.

    >>> qbinom(0.95, 10, 0.4)
    7.0
    """
    return _QBINOM.q(p, (size, prob), lower_tail, log_p)


def dpois(x: ArrayLike, lambda_: ArrayLike, log: bool = False) -> Values:
    """The Poisson probability function.

    >>> round(dpois(3, 2.5), 5)
    0.21376
    """
    return _POISSON.d(x, (lambda_,), log)


def ppois(q: ArrayLike, lambda_: ArrayLike, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The Poisson distribution function.

    >>> round(ppois(3, 2.5), 5)
    0.75758
    """
    return _POISSON.p(q, (lambda_,), lower_tail, log_p)


def qpois(p: ArrayLike, lambda_: ArrayLike, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The Poisson quantile function.

    >>> qpois(0.95, 2.5)
    5.0
    """
    return _POISSON.q(p, (lambda_,), lower_tail, log_p)


def dgeom(x: ArrayLike, prob: ArrayLike, log: bool = False) -> Values:
    """The geometric probability function. It counts failures before a success.

    >>> round(dgeom(3, 0.2), 5)
    0.1024
    """
    return _GEOMETRIC.d(x, (prob,), log)


def pgeom(q: ArrayLike, prob: ArrayLike, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The geometric distribution function. It counts failures before a success.

    >>> round(pgeom(3, 0.2), 5)
    0.5904
    """
    return _GEOMETRIC.p(q, (prob,), lower_tail, log_p)


def qgeom(p: ArrayLike, prob: ArrayLike, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The geometric quantile function. It counts failures before a success.

    >>> qgeom(0.95, 0.2)
    13.0
    """
    return _GEOMETRIC.q(p, (prob,), lower_tail, log_p)


def dnbinom(
    x: ArrayLike,
    size: ArrayLike,
    prob: ArrayLike | None = None,
    mu: ArrayLike | None = None,
    log: bool = False,
) -> Values:
    """The negative binomial probability function. Give `prob` or `mu`.

    >>> round(dnbinom(3, 2, mu=4), 5)
    0.13169
    """
    family, parameters = _nbinom(size, prob, mu)
    return family.d(x, parameters, log)


def pnbinom(
    q: ArrayLike,
    size: ArrayLike,
    prob: ArrayLike | None = None,
    mu: ArrayLike | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Values:
    """The negative binomial distribution function. Give `prob` or `mu`.

    >>> round(pnbinom(3, 2, mu=4), 5)
    0.53909
    """
    family, parameters = _nbinom(size, prob, mu)
    return family.p(q, parameters, lower_tail, log_p)


def qnbinom(
    p: ArrayLike,
    size: ArrayLike,
    prob: ArrayLike | None = None,
    mu: ArrayLike | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Values:
    """The negative binomial quantile function. Give `prob` or `mu`.

    >>> qnbinom(0.95, 2, mu=4)
    11.0
    """
    family, parameters = _nbinom(size, prob, mu)
    return replace(family, checks_at_point=False).q(p, parameters, lower_tail, log_p)
