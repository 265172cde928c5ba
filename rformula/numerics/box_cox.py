"""The power transformations of Box and Cox (1964), and the likelihood of their powers."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.numerics.householder import Householder
from rformula.numerics.minima import find_minimum

_LOGARITHM_BELOW = 1e-6
_SEARCHED = (-3, 3)  # for a first guess at each power
_STEP = 1e-3  # of the differences that stand for derivatives


class BestPowers(NamedTuple):
    powers: Floats
    log_likelihood: float
    hessian: Floats  # of minus that


def transformed(y: Floats, powers: Floats, adjusted: bool) -> Floats:
    """Each column to its power. `adjusted` by the geometric mean, so that the Jacobian is one."""
    if (y <= 0).any():
        raise RFormulaError("First argument must be strictly positive.")
    with np.errstate(all="ignore"):
        values = np.where(np.abs(powers) <= _LOGARITHM_BELOW, np.log(y), (y**powers - 1) / powers)
    return values * np.exp(np.nanmean(np.log(y), axis=0)) ** (1 - powers) if adjusted else values


def log_likelihood(predictors: Householder, y: Floats, powers: Floats) -> float:
    """Of a power for each column of `y`, under a multivariate normal regression."""
    residuals = predictors.projected(transformed(y, powers, adjusted=True), residual=True)
    return -len(y) / 2 * np.linalg.slogdet(np.atleast_2d(np.cov(residuals.T, ddof=0)))[1]


def profile(predictors: Householder, y: Floats, powers: Floats, series_below: float) -> Floats:
    """The log-likelihood of each power of one response, which is first divided by its geometric mean."""
    logs = np.log(y)[:, None] - np.log(y).mean()
    scaled = logs * powers
    series = logs * (1 + scaled / 2 * (1 + scaled / 3 * (1 + scaled / 4)))
    values = np.divide(np.expm1(scaled), powers, out=series, where=np.abs(powers) > series_below)
    return -len(y) / 2 * np.log(np.square(predictors.projected(values, residual=True)).sum(axis=0))


def best_powers(predictors: Householder, y: Floats) -> BestPowers:
    """By L-BFGS-B with R's settings, from the power that is best for each column alone."""
    from scipy.optimize import fmin_l_bfgs_b  # slow to import

    def best_alone(column: Floats) -> float:
        return find_minimum(
            lambda at: -log_likelihood(predictors, column[:, None], np.array([at])), *_SEARCHED
        )

    def loss(powers: Floats) -> float:
        return -log_likelihood(predictors, y, powers)

    gradient, start = partial(_derivatives, loss), np.array([best_alone(column) for column in y.T])
    powers = fmin_l_bfgs_b(loss, start, gradient, m=5, factr=1e7, pgtol=0, maxiter=100)[0]
    return BestPowers(powers, -loss(powers), _derivatives(gradient, powers))


def _derivatives(f: Callable[[Floats], Floats | float], at: Floats) -> Floats:
    return np.array([(f(at + move) - f(at - move)) / (2 * _STEP) for move in _STEP * np.eye(len(at))])
