"""The null distributions of Spearman's and Kendall's rank correlations."""

from __future__ import annotations

from functools import cache
from math import copysign, exp, inf, nan, sqrt

import numpy as np
from scipy.special import ndtr, stdtr

from rformula.base.caches import bounded_cache
from rformula.base.numbers import Floats
from rformula.numerics.ranks import Integers, KendallCounts

KENDALL_EXACT_BELOW = 50  # below this n, R's test is exact by default
_KENDALL_COUNTED = 170  # the largest n whose factorial is a double
_SPEARMAN_ENUMERATED = 9  # the largest n for which R counts permutations
SPEARMAN_EXACT_UP_TO = 1290  # the largest n for which R uses the series

# The Edgeworth series of Best and Roberts (1975), Algorithm AS 89: row i, column j multiplies x^2i / n^j.
_EDGEWORTH = (
    (0.2274, 0.2531, 0.1745),
    (-0.0758, 0.1033, 0.3932),
    (0.0, -0.0879, -0.0151),
    (0.0, 0.0072, -0.0831),
    (0.0, 0.0, 0.0131),
    (0.0, 0.0, -0.00046),
)


@cache
def _spearman_counts(n: int) -> Integers:
    """How many permutations of n ranks give each value of S / 2."""
    # S = 2 * (sum of squares - sum of products), and the sum of products is built one position at a time.
    squares = sum(rank * rank for rank in range(n))
    counts = np.zeros((2**n, squares + 1), np.int64)  # by the set of ranks placed, and the sum so far
    counts[0, 0] = 1
    for placed in range(2**n):
        for rank in range(n):
            if not placed >> rank & 1:
                product = rank * placed.bit_count()
                counts[placed | 1 << rank, product:] += counts[placed, : squares + 1 - product]
    return counts[-1, ::-1].copy()


def spearman_t_tail(s: float, n: int, lower_tail: bool) -> float:
    """The tails of `spearman_tail` by Student's t, which `cor.test` uses with ties or `exact=FALSE`.

    >>> round(spearman_t_tail(2, 4, lower_tail=True), 7)
    0.1
    """
    rho = 1 - s / ((n**3 - n) / 6)
    t = rho * sqrt((n - 2) / (1 - rho * rho)) if abs(rho) < 1 else copysign(inf, rho)
    return float(stdtr(n - 2, -t if lower_tail else t))


def spearman_tail(s: float, n: int, lower_tail: bool) -> float:
    """P(S <= s) if `lower_tail`, else P(S >= s), for the sum S of squared differences of n untied ranks.

    Both tails include `s`. A small S is a positive correlation, so the lower tail is the p-value for
    `alternative="greater"`. As in `cor.test(exact=TRUE)`, it is exact up to n = 9, and then the series
    of AS 89.

    >>> round(spearman_tail(2, 4, lower_tail=True), 7)
    0.1666667
    """
    # S is even, so the lower tail ends where the upper tail from s + 2 begins.
    start = round(s) + 2 * lower_tail
    if start <= 0:
        return float(not lower_tail)
    if start > (n**3 - n) // 3:
        return float(lower_tail)
    if n <= _SPEARMAN_ENUMERATED:
        counts = _spearman_counts(n)
        below, above = np.split(counts, [(start + 1) // 2])
        return float((below if lower_tail else above).sum() / counts.sum())
    x = (6 * (start - 1) / (n**3 - n) - 1) * sqrt(n - 1)
    series = sum(x ** (2 * i) * (a + (b + c / n) / n) for i, (a, b, c) in enumerate(_EDGEWORTH))
    correction = x / n * series * exp(-x * x / 2)
    tail = ndtr(x) - correction if lower_tail else ndtr(-x) + correction
    return float(min(max(tail, 0.0), 1.0))


@bounded_cache(64, lambda shares, _: shares.nbytes)
def _share_of_orders(n: int) -> Floats:
    """For each t, the share of the n! orders with at most t concordant pairs, from counts held as doubles."""
    counts, orders = np.ones(1), 1.0
    for k in range(2, n + 1):
        # The k-th observation is concordant with 0 to k - 1 of those before it.
        longer = np.zeros(len(counts) + k - 1)
        for gained in range(k):
            longer[gained : gained + len(counts)] += counts
        counts, orders = longer, orders * k
    return counts.cumsum() / orders


def kendall_tails(t: int, n: int) -> tuple[float, float]:
    """P(T <= t) and P(T >= t), for the number T of concordant pairs of n untied ranks.

    As in R, there is no answer once n! overflows.

    >>> round(kendall_tails(5, 4)[1], 7)
    0.1666667
    """
    if n > _KENDALL_COUNTED:
        return nan, nan
    shares = _share_of_orders(n)
    # R takes the upper tail as one less a lower one, which shows below 1e-8. Further out T's symmetry serves.
    above = 1 - shares[t - 1] if t and n < KENDALL_EXACT_BELOW else shares[-1 - t]
    return min(float(shares[t]), 1.0), min(max(float(above), 0.0), 1.0) if t else 1.0


def kendall_variance(counts: KendallCounts, n: int) -> float:
    """The null variance of concordant less discordant pairs, allowing for ties (Kendall 1970, ch. 4)."""
    if n == 2:
        return nan  # the formula divides by n - 2
    t, u = counts.ties_x, counts.ties_y
    t_pairs, u_pairs, pairs = t * (t - 1), u * (u - 1), n * (n - 1)
    return float(
        (pairs * (2 * n + 5) - t_pairs @ (2 * t + 5) - u_pairs @ (2 * u + 5)) / 18
        + t_pairs.sum() * u_pairs.sum() / (2 * pairs)
        + (t_pairs @ (t - 2)) * (u_pairs @ (u - 2)) / (9 * pairs * (n - 2))
    )
