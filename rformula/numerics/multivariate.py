"""The four classical multivariate test statistics, with the usual F approximation of each."""

from __future__ import annotations

from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh

from rformula.base.numbers import Floats

STATISTICS = ("Pillai", "Wilks", "Hotelling-Lawley", "Roy")
_ROUNDING = 1e-14  # what a root of zero comes out as, beside the largest


class MultivariateTest(NamedTuple):
    statistic: float
    f_value: float
    numerator_df: float
    denominator_df: float


def multivariate_test(
    name: str, hypothesis: Floats, df: float, error: Floats, error_df: float
) -> MultivariateTest:
    """From the sums of squares and products, and degrees of freedom, of a hypothesis and of the error."""
    roots = eigh(hypothesis, error, eigvals_only=True)
    roots[np.abs(roots) < _ROUNDING * np.abs(roots).max()] = 0  # Pillai's F would magnify it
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
