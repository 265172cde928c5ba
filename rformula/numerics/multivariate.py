"""The four classical multivariate test statistics, with the usual F approximation of each."""

from __future__ import annotations

from math import sqrt
from typing import NamedTuple

import numpy as np

from rformula.base.numbers import Floats

STATISTICS = ("Pillai", "Wilks", "Hotelling-Lawley", "Roy")


class MultivariateTest(NamedTuple):
    statistic: float
    f_value: float
    numerator_df: float
    denominator_df: float


def _roots(hypothesis: Floats, error: Floats, df: float) -> Floats:
    """The general solver balances its matrix, and so keeps a small root beside a huge one."""
    scales = np.sqrt(np.outer(error.diagonal(), error.diagonal()))
    roots = np.linalg.eigvals(np.linalg.solve(error / scales, hypothesis / scales)).real
    # Beyond the hypothesis's rank they are rounding error, which Pillai's F would magnify.
    roots[np.argsort(-np.abs(roots))[int(df) :]] = 0
    return roots


def multivariate_test(
    name: str, hypothesis: Floats, df: float, error: Floats, error_df: float
) -> MultivariateTest:
    """From the sums of squares and products, and degrees of freedom, of a hypothesis and of the error."""
    roots = _roots(hypothesis, error, df)
    responses = len(roots)
    # The textbooks' three parameters of the roots' distribution.
    s, m, n = min(responses, df), (abs(responses - df) - 1) / 2, (error_df - responses - 1) / 2
    if name == "Pillai":
        value = float((roots / (1 + roots)).sum())
        ratio = value / (s - value) if value < s else np.inf
        above, below = s * (2 * m + s + 1), s * (2 * n + s + 1)
    elif name == "Hotelling-Lawley":
        value = float(roots.sum())
        ratio, above, below = value / s, s * (2 * m + s + 1), 2 * (s * n + 1)
    elif name == "Roy":
        value = float(roots.max())
        ratio, above, below = value, max(responses, df), error_df - max(responses, df) + df
    else:  # Wilks's, with Rao's approximation
        value = float(np.prod(1 / (1 + roots)))
        spread = responses**2 + df**2 - 5
        power = sqrt(((responses * df) ** 2 - 4) / spread) if spread > 0 else 1
        ratio, above = value ** (-1 / power) - 1, responses * df
        below = (error_df - (responses - df + 1) / 2) * power - (responses * df - 2) / 2
    return MultivariateTest(value, ratio * below / above, above, below)
