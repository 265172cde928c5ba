"""The null distributions of exact tests: hypergeometric, signed rank and rank sum."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from math import comb, exp, ldexp, log, prod

import numpy as np
from numpy.typing import ArrayLike

from rformula.base.caches import bounded_cache
from rformula.base.limits import MAX_RANKED_PAIRS, MAX_SERIES_TERMS, MAX_SIGNED_RANKS, checked_size
from rformula.base.numbers import Floats
from rformula.numerics.distributions.arguments import Kernel, Values, either, one_at_a_time
from rformula.numerics.distributions.family import Family
from rformula.numerics.distributions.saddle_point import binomial_chance, log_binomial_chance
from rformula.numerics.distributions.special import log_sum


def _hyper_support(*sizes: Values) -> tuple[Values, Values]:
    m, n, k = map(np.rint, sizes)
    return np.maximum(k - n, 0), np.minimum(k, m)


def _as_binomials(chance: Kernel, x: Values, *sizes: Values) -> Values:
    """The chances of the white balls, of the black, and of all, were each drawn independently."""
    x, m, n, k = np.broadcast_arrays(x, *map(np.rint, sizes))
    drawn, balls, shares = np.array([x, k - x, k]), np.array([m, n, m + n]), np.array([k, m + n - k])
    p, q = (np.broadcast_to(share, drawn.shape) for share in shares / np.maximum(m + n, 1))
    return chance(drawn, balls - drawn, p, q)


def hyper_log_density(x: Values, *sizes: Values) -> Values:
    white, black, both = _as_binomials(log_binomial_chance, x, *sizes)
    return white + black - both


def _hyper_density(x: Values, *sizes: Values) -> Values:
    white, black, both = _as_binomials(binomial_chance, x, *sizes)
    return white * black / both


@one_at_a_time
def _hyper_tail(x: float, lower: bool, *sizes: float) -> float:
    """The tail on the far side from the mean is summed, by the ratios of its terms."""
    m, n, k = map(np.rint, sizes)
    if x * (m + n) > k * m:
        x, lower, m, n = k - x - 1, not lower, n, m
    counts = _counts_that_matter(x, True, m, n, k)[:0:-1]
    ratios = counts * (n - k + counts) / (k + 1 - counts) / (m + 1 - counts)
    chance = _hyper_density(x, m, n, k) * float(1 + ratios.cumprod(dtype=np.longdouble).sum())
    return chance if lower else 1 - chance


@one_at_a_time
def _hyper_log_tail(x: float, lower: bool, *sizes: float) -> float:
    return log_sum(hyper_log_density(_counts_that_matter(x, lower, *sizes), *sizes))


def _counts_that_matter(x: float, lower: bool, m: float, n: float, k: float) -> Floats:
    """Those near the tail's largest term."""
    low, high = _hyper_support(m, n, k)
    first, last = (low, x) if lower else (x + 1, high)
    mean = k * m / (m + n)
    peak, reach = np.clip(np.rint(mean), first, last), np.ceil(10 * np.sqrt(mean) + 40)
    first, last = max(first, peak - reach), min(last, peak + reach)
    return first + np.arange(checked_size(last - first + 1, MAX_SERIES_TERMS, "terms"), dtype=np.float64)


_HYPERGEOMETRIC = Family(
    valid=lambda m, n, k: (m >= 0) & (n >= 0) & (k >= 0) & (k <= m + n) & np.isfinite(m + n),
    support=_hyper_support,
    log_density=hyper_log_density,
    density=_hyper_density,
    tail=_hyper_tail,
    log_tail=_hyper_log_tail,
    discrete=True,
)


@bounded_cache(16, lambda chances, *_: chances.nbytes)
def signed_rank_chances(n: int) -> Floats:
    checked_size(n, MAX_SIGNED_RANKS, "ranks")
    chances = np.zeros(n * (n + 1) // 2 + 1)
    chances[0] = 1
    for rank in range(1, n + 1):  # each rank joins the sum or not, evenly
        chances[rank:] += chances[:-rank]
        chances /= 2
    # R's 2^-n is off in its last bit, which decides whether 1/128 prints as 0.007813.
    return chances * ldexp(exp(-n * log(2)), n) if n < 1000 else chances


@bounded_cache(16, lambda chances, *_: chances.nbytes)
def rank_sum_chances(m: int, n: int) -> Floats:
    """The coefficients of the product of (1 - q^(n + i)) / (1 - q^i), in integers since they cancel."""
    m, n = sorted((m, n))
    counts = np.zeros(checked_size(m * n, MAX_RANKED_PAIRS, "pairs") + 1, object)
    counts[0] = 1
    for i in range(1, m + 1):
        counts[n + i :] = counts[n + i :] - counts[: -(n + i)]
        for start in range(i):
            counts[start::i] = np.cumsum(counts[start::i])
    return (counts / comb(m + n, m)).astype(float)


def symmetric_tail(chances: Floats, x: int, lower: bool) -> float:
    """P(X <= x) or P(X > x), for a symmetric table of chances. As in R, the shorter tail is summed."""
    count = x + 1
    if 2 * x >= len(chances):
        count, lower = len(chances) - count, not lower
    summed = float(chances[:count].cumsum()[-1]) if count else 0.0
    return summed if lower else 1 - summed


def _tabulated(chances: Callable[..., Floats], largest: Kernel, limit: int, unit: str) -> Family:
    """The family of a statistic from 0 to `largest(*sizes)` whose probabilities are `chances(*sizes)`."""

    def tail(x: float, lower: bool, *sizes: float) -> float:
        return symmetric_tail(chances(*map(round, sizes)), int(x), lower)

    def valid(*sizes: Values) -> Values:
        accepted = (np.rint(sizes[0]) > 0) & (np.rint(sizes[-1]) > 0) & np.isfinite(sum(sizes))
        largest_table = np.max(either(accepted, prod(map(np.rint, sizes)), 0))
        checked_size(largest_table, limit, unit)  # before any is made
        return accepted

    return Family(
        valid=valid,
        support=lambda *sizes: (0, largest(*map(np.rint, sizes))),
        log_density=one_at_a_time(lambda x, *sizes: np.log(chances(*map(round, sizes))[int(x)])),
        tail=one_at_a_time(tail),
        discrete=True,
        warns_of_fractions=False,
    )


_SIGNED_RANK = _tabulated(signed_rank_chances, lambda n: n * (n + 1) / 2, MAX_SIGNED_RANKS, "ranks")
_PSIGNRANK = replace(_SIGNED_RANK, to_count=np.rint)
_RANK_SUM = _tabulated(rank_sum_chances, lambda m, n: m * n, MAX_RANKED_PAIRS, "pairs")


def dhyper(x: ArrayLike, m: ArrayLike, n: ArrayLike, k: ArrayLike, log: bool = False) -> Values:
    """The hypergeometric probability function. It counts white in `k` draws from `m` white and `n` black.

    >>> round(dhyper(3, 10, 7, 8), 5)
    0.10366
    """
    return _HYPERGEOMETRIC.d(x, (m, n, k), log)


def phyper(
    q: ArrayLike, m: ArrayLike, n: ArrayLike, k: ArrayLike, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The hypergeometric distribution function. It counts white in `k` draws from `m` white and `n` black.

    >>> round(phyper(3, 10, 7, 8), 5)
    0.11703
    """
    return _HYPERGEOMETRIC.p(q, (m, n, k), lower_tail, log_p)


def qhyper(
    p: ArrayLike, m: ArrayLike, n: ArrayLike, k: ArrayLike, lower_tail: bool = True, log_p: bool = False
) -> Values:
    """The hypergeometric quantile function. It counts white in `k` draws from `m` white and `n` black.

    >>> qhyper(0.95, 10, 7, 8)
    6.0
    """
    return _HYPERGEOMETRIC.q(p, (m, n, k), lower_tail, log_p)


def dsignrank(x: ArrayLike, n: ArrayLike, log: bool = False) -> Values:
    """The signed rank probability function.

    >>> round(dsignrank(8, 10), 5)
    0.00586
    """
    return _SIGNED_RANK.d(x, (n,), log)


def psignrank(q: ArrayLike, n: ArrayLike, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The signed rank distribution function.

    >>> round(psignrank(8, 10), 5)
    0.02441
    """
    return _PSIGNRANK.p(q, (n,), lower_tail, log_p)


def qsignrank(p: ArrayLike, n: ArrayLike, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The signed rank quantile function.

    >>> qsignrank(0.95, 10)
    44.0
    """
    return _SIGNED_RANK.q(p, (n,), lower_tail, log_p)


def dwilcox(x: ArrayLike, m: ArrayLike, n: ArrayLike, log: bool = False) -> Values:
    """The rank sum probability function.

    >>> round(dwilcox(8, 4, 6), 5)
    0.0619
    """
    return _RANK_SUM.d(x, (m, n), log)


def pwilcox(q: ArrayLike, m: ArrayLike, n: ArrayLike, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The rank sum distribution function.

    >>> round(pwilcox(8, 4, 6), 5)
    0.2381
    """
    return _RANK_SUM.p(q, (m, n), lower_tail, log_p)


def qwilcox(p: ArrayLike, m: ArrayLike, n: ArrayLike, lower_tail: bool = True, log_p: bool = False) -> Values:
    """The rank sum quantile function.

    >>> qwilcox(0.95, 4, 6)
    20.0
    """
    return _RANK_SUM.q(p, (m, n), lower_tail, log_p)
