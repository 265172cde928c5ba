"""Variance functions, each with the deviance and the likelihood of the distribution that has it.

The formulas are those of McCullagh and Nelder (1989), Generalized Linear Models, chapter 2.
"""

from __future__ import annotations

from dataclasses import dataclass
from sys import float_info

import numpy as np
from scipy.special import gammaln, xlog1py, xlogy

from rformula.base.numbers import Floats
from rformula.numerics.links import all_between


@dataclass(frozen=True)
class Variance:
    """This base is the constant variance of the normal distribution."""

    name: str

    def __call__(self, mu: Floats) -> Floats:
        return np.ones_like(mu)

    def validmu(self, mu: Floats) -> bool:
        return True

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        return np.square(y - mu)

    def log_densities(self, y: Floats, mu: Floats, weights: Floats, dispersion: float) -> Floats:
        """Each row's part of the log-likelihood."""
        return -(np.log(2 * np.pi * dispersion / weights) + 1) / 2


def _y_log_ratio(y: Floats, mu: Floats) -> Floats:
    """y log(y / mu), which is zero where y is."""
    ratios = y / mu
    np.putmask(ratios, y == 0, 1)
    return np.multiply(y, np.log(ratios, out=ratios), out=ratios)


class _Binomial(Variance):
    def __call__(self, mu: Floats) -> Floats:
        return mu * (1 - mu)

    def validmu(self, mu: Floats) -> bool:
        return all_between(mu, 0, 1)

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        return 2 * (_y_log_ratio(y, mu) + _y_log_ratio(1 - y, 1 - mu))

    def log_densities(self, y: Floats, mu: Floats, weights: Floats, dispersion: float) -> Floats:
        """The weights are the numbers of trials."""
        trials, successes = np.rint(weights), np.rint(weights * y)
        failures = trials - successes
        ways = gammaln(trials + 1) - gammaln(successes + 1) - gammaln(failures + 1)
        return ways + xlogy(successes, mu) + xlog1py(failures, -mu)


def binary_deviances(y: Floats, mu: Floats) -> Floats:
    """The binomial's unit deviances where y is 0 or 1 and mu between them, for one logarithm, not two."""
    chances = y - 1
    chances += mu
    # The reciprocal is rounded as in the general form, which shows when the deviance is next to nothing.
    logs = np.log(np.reciprocal(np.abs(chances, out=chances), out=chances), out=chances)
    return np.multiply(logs, 2, out=logs)


class _Positive(Variance):
    def validmu(self, mu: Floats) -> bool:
        return all_between(mu, 0, np.inf)


class _Poisson(_Positive):
    def __call__(self, mu: Floats) -> Floats:
        return mu

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        return 2 * (_y_log_ratio(y, mu) - (y - mu))

    def log_densities(self, y: Floats, mu: Floats, weights: Floats, dispersion: float) -> Floats:
        return weights * np.where(is_fractional(y), -np.inf, xlogy(y, mu) - mu - gammaln(y + 1))


def is_fractional(counts: Floats) -> np.ndarray:
    return np.abs(counts - np.rint(counts)) > 1e-9 * np.maximum(1, counts)


class _Gamma(_Positive):
    def __call__(self, mu: Floats) -> Floats:
        return mu * mu

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        # Only a quasi-likelihood meets a response of zero, whose deviance would be infinite.
        return np.maximum(-2 * (np.log((y + (y == 0)) / mu) - (y - mu) / mu), 0)

    def log_densities(self, y: Floats, mu: Floats, weights: Floats, dispersion: float) -> Floats:
        shape = 1 / max(dispersion, float_info.min)
        return weights * (shape * (np.log(shape * y / mu) - y / mu) - np.log(y) - gammaln(shape))


class _InverseGaussian(_Positive):
    def __call__(self, mu: Floats) -> Floats:
        return mu * mu * mu

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        return np.square(y - mu) / (y * mu * mu)

    def log_densities(self, y: Floats, mu: Floats, weights: Floats, dispersion: float) -> Floats:
        return -weights * (np.log(2 * np.pi * dispersion) + 1 + 3 * np.log(y)) / 2


VARIANCES = {
    variance.name: variance
    for variance in (
        Variance("constant"),
        _Binomial("mu(1-mu)"),
        _Poisson("mu"),
        _Gamma("mu^2"),
        _InverseGaussian("mu^3"),
    )
}
