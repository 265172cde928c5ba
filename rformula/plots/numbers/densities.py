"""The densities of an F statistic, under the null hypothesis and under an alternative."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rformula.base.numbers import Floats
from rformula.models.simulation.f_tests import FTest
from rformula.numerics.distributions import df, qf

_POINTS = 300  # on each side of the critical value
_NEAREST, _FARTHEST = 1.8, 8  # critical values. A longer axis would squeeze the null density out of sight


class Densities(NamedTuple):
    grid: Floats  # the critical value is on it, so that shading can end there
    null: Floats
    alternative: Floats | None
    peak: float  # the greatest height that is worth showing


def f_densities(test: FTest, noncentrality: float | None) -> Densities:
    """The grid reaches past the observed F and the bulk of the alternative, where it can."""
    observed = 1.1 * test.F if np.isfinite(test.F) else 0
    bulk = 0 if noncentrality is None else 2.5 * (1 + noncentrality / test.df[0])
    end = np.clip(max(observed, bulk), _NEAREST * test.critical, _FARTHEST * test.critical)
    grid = np.union1d(np.linspace(0, test.critical, _POINTS)[1:], np.linspace(test.critical, end, _POINTS))
    null, alternative = np.asarray(df(grid, *test.df)), None
    if noncentrality is not None:
        is_finite = np.isfinite(noncentrality)
        alternative = np.asarray(df(grid, *test.df, ncp=noncentrality)) if is_finite else np.zeros(len(grid))
    # With one added coefficient the density has no bound at zero, so its height at the median stands in.
    peak = null.max() if test.df[0] > 1 else float(df(qf(0.5, *test.df), *test.df))
    return Densities(grid, null, alternative, peak)
