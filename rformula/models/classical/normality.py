"""The Shapiro-Wilk test, with the approximations of Royston (1995), Applied Statistics 44, 547-551."""

from __future__ import annotations

from functools import lru_cache
from math import asin, exp, log, nan, pi, sqrt

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy.special import ndtr, ndtri

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.evaluation.call_site import CallSite, sees_caller, written
from rformula.models.classical.arguments import numbers, present
from rformula.models.classical.htest import HTest
from rformula.values.scalars import Named
from rformula.values.vectors import Value

# What the two outermost weights gain over the normal scores, as polynomials in 1 / sqrt(n).
_END_CORRECTIONS = (
    (0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056),
    (0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633),
)


@sees_caller
def shapiro_test(site: CallSite, x: Value) -> HTest:
    """The Shapiro-Wilk test of normality, for 3 to 5000 values. Missing ones are dropped.

    >>> from rformula import shapiro_test
    >>> from rformula.datasets import mtcars
    >>> test = shapiro_test(mtcars["mpg"])
    >>> round(test.statistic, 5), round(test.p_value, 4)
    (0.94756, 0.1229)
    """
    ordered = np.sort(present(numbers(x, "is.numeric(x) is not TRUE")))
    if not 3 <= len(ordered) <= 5000:
        raise RFormulaError("sample size must be between 3 and 5000", hint=f"It is {len(ordered)}.")
    if ordered[0] == ordered[-1]:
        raise RFormulaError("all 'x' values are identical")
    with np.errstate(all="ignore"):
        centred = (ordered - ordered.mean()) / (ordered[-1] - ordered[0])
        w = min(float((_weights(len(ordered)) @ centred) ** 2 / (centred @ centred)), 1.0)
    return HTest(
        statistic=Named(w, "W"),
        p_value=Named(_p_value(w, len(ordered)) if w == w else nan),
        method="Shapiro-Wilk normality test",
        data_name=written(site, "x"),
    )


@lru_cache(maxsize=32)
def _weights(n: int) -> Floats:
    """The weights of the order statistics, which have unit length."""
    scores = -ndtri((np.arange(1, n // 2 + 1) - 0.375) / (n + 0.25))
    half = scores / sqrt(2 * scores @ scores)
    if n > 3:
        ends = 2 if n > 5 else 1
        half[:ends] += [polyval(n**-0.5, each) for each in _END_CORRECTIONS[:ends]]
        half[ends:] *= sqrt((0.5 - half[:ends] @ half[:ends]) / (half[ends:] @ half[ends:]))
    return np.concatenate([-half, np.zeros(n % 2), half[::-1]])


def _p_value(w: float, n: int) -> float:
    if n == 3:
        least = round(pi / 3, 14)  # rounded up, so that the least W gives 0
        return max(6 / pi * (asin(sqrt(w)) - least), 0.0)
    if w == 1:
        return 1.0
    if n <= 11:
        normalised = -log(0.459 * n - 2.273 - log(1 - w))
        mean = polyval(n, (0.544, -0.39978, 0.025054, -0.0006714))
        log_deviation = polyval(n, (1.3822, -0.77857, 0.062767, -0.0020322))
    else:
        normalised = log(1 - w)
        mean = polyval(log(n), (-1.5861, -0.31082, -0.083751, 0.0038915))
        log_deviation = polyval(log(n), (-0.4803, -0.082676, 0.0030302))
    return float(ndtr((mean - normalised) / exp(log_deviation)))
