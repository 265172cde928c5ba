"""Variance functions, each with the deviance and the likelihood of the distribution that has it.

The formulas are those of McCullagh and Nelder (1989), Generalized Linear Models, chapter 2.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln, xlog1py, xlogy

from rformula.base.numbers import Floats
from rformula.numerics.distributions import dgamma
from rformula.numerics.distributions.family import is_fractional
from rformula.numerics.elementary import log, power
from rformula.numerics.links import greatest_of, least_of


@dataclass(frozen=True)
class Variance:
    """This base is the constant variance of the normal distribution."""

    name: str

    def __call__(self, mu: Floats) -> Floats:
        return np.ones_like(mu)

    def admits(self, least: float, greatest: float) -> bool:
        """Whether means from the one to the other are all valid."""
        return True

    def validmu(self, mu: Floats) -> bool:
        return self.admits(least_of(mu), greatest_of(mu))

    def deviances(self, y: Floats, mu: Floats, weights: Floats | None = None) -> Floats:
        """Each row's part of the deviance."""
        return weighted(np.square(y - mu), weights)

    def log_densities(self, y: Floats, mu: Floats, weights: Floats, dispersion: float) -> Floats:
        """Each row's part of the log-likelihood."""
        return -(np.log(2 * np.pi * dispersion / weights) + 1) / 2


def weighted(values: Floats, weights: Floats | None) -> Floats:
    return values if weights is None else weights * values


def _y_log_ratio(y: Floats, mu: Floats) -> Floats:
    """y log(y / mu), which is zero where y is."""
    ratios = y / mu
    np.putmask(ratios, y == 0, 1)
    return np.multiply(y, log(ratios), out=ratios)


class _Binomial(Variance):
    def __call__(self, mu: Floats) -> Floats:
        return mu * (1 - mu)

    def admits(self, least: float, greatest: float) -> bool:
        return least > 0 and greatest < 1

    def deviances(self, y: Floats, mu: Floats, weights: Floats | None = None) -> Floats:
        return weighted(2 * (_y_log_ratio(y, mu) + _y_log_ratio(1 - y, 1 - mu)), weights)

    def log_densities(self, y: Floats, mu: Floats, weights: Floats, dispersion: float) -> Floats:
        """The weights are the numbers of trials."""
        trials, successes = np.rint(weights), np.rint(weights * y)
        failures = trials - successes
        ways = gammaln(trials + 1) - gammaln(successes + 1) - gammaln(failures + 1)
        return ways + xlogy(successes, mu) + xlog1py(failures, -mu)


def binary_deviances(y: Floats, mu: Floats, weights: Floats | None = None) -> Floats:
    """The binomial's deviances where y is 0 or 1 and mu between them, for one logarithm, not two."""
    chances = y - 1
    chances += mu
    # The reciprocal is rounded as in the general form, which shows when the deviance is next to nothing.
    logs = log(np.reciprocal(np.abs(chances, out=chances), out=chances))
    return weighted(np.multiply(logs, 2, out=logs), weights)


class _Positive(Variance):
    def admits(self, least: float, greatest: float) -> bool:
        return least > 0 and greatest < np.inf


class _Poisson(_Positive):
    def __call__(self, mu: Floats) -> Floats:
        return mu

    def deviances(self, y: Floats, mu: Floats, weights: Floats | None = None) -> Floats:
        return weighted(2 * (_y_log_ratio(y, mu) - (y - mu)), weights)

    def log_densities(self, y: Floats, mu: Floats, weights: Floats, dispersion: float) -> Floats:
        return weights * np.where(is_fractional(y), -np.inf, xlogy(y, mu) - mu - gammaln(y + 1))


class _Gamma(_Positive):
    def __call__(self, mu: Floats) -> Floats:
        return mu * mu

    def deviances(self, y: Floats, mu: Floats, weights: Floats | None = None) -> Floats:
        return weighted(-2 * (log(y / mu) - (y - mu) / mu), weights)

    def log_densities(self, y: Floats, mu: Floats, weights: Floats, dispersion: float) -> Floats:
        if not 0 < dispersion < np.inf:
            return np.full(len(y), np.nan)
        # Measured from the density at the mean, so that nothing cancels however small the dispersion.
        at_the_mean, ratios = dgamma(1, 1 / dispersion, scale=dispersion, log=True), y / mu
        return weights * (at_the_mean + (log(ratios) - (ratios - 1)) / dispersion - log(y))


class _QuasiGamma(_Gamma):
    def deviances(self, y: Floats, mu: Floats, weights: Floats | None = None) -> Floats:
        """It meets responses of zero, whose deviance would be infinite."""
        return np.maximum(weighted(-2 * (log((y + (y == 0)) / mu) - (y - mu) / mu), weights), 0)


class _InverseGaussian(Variance):
    """R lets its mean take any value."""

    def __call__(self, mu: Floats) -> Floats:
        return power(mu, 3)

    def deviances(self, y: Floats, mu: Floats, weights: Floats | None = None) -> Floats:
        return weighted(np.square(y - mu), weights) / (y * np.square(mu))

    def log_densities(self, y: Floats, mu: Floats, weights: Floats, dispersion: float) -> Floats:
        return -weights * (np.log(2 * np.pi * dispersion) + 1 + 3 * np.log(y)) / 2


class _QuasiInverseGaussian(_InverseGaussian, _Positive):
    """Its mean must be above zero."""


NORMAL = Variance("constant")
BINOMIAL = _Binomial("mu(1-mu)")
POISSON = _Poisson("mu")
GAMMA = _Gamma("mu^2")
INVERSE_GAUSSIAN = _InverseGaussian("mu^3")
# Those that `quasi` offers.
VARIANCES = {
    variance.name: variance
    for variance in (NORMAL, BINOMIAL, POISSON, _QuasiGamma("mu^2"), _QuasiInverseGaussian("mu^3"))
}
