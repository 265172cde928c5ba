"""How a series moves with its own past, or with that of another."""

from __future__ import annotations

import numpy as np
from scipy.linalg import solve_toeplitz

from rformula.base.numbers import NA, Floats


def autocovariances(later: Floats, earlier: Floats, last_lag: int, demean: bool = True) -> Floats:
    """At each lag from zero, over the pairs that are not missing. It is NA at a lag with no such pair."""
    if demean:
        later, earlier = later - np.nanmean(later), earlier - np.nanmean(earlier)
    found = np.full(last_lag + 1, NA)
    for lag in range(min(last_lag + 1, len(later))):
        products = later[lag:] * earlier[: len(earlier) - lag]
        if pairs := np.count_nonzero(~np.isnan(products)):
            found[lag] = np.nansum(products) / (pairs + lag)
    return found


def partial_autocorrelations(correlations: Floats) -> Floats:
    """From lag one: the last coefficient of the Yule-Walker autoregression of each order."""
    orders = range(1, len(correlations))
    return np.array(
        [solve_toeplitz(correlations[:n], correlations[1 : n + 1], check_finite=False)[-1] for n in orders]
    )
