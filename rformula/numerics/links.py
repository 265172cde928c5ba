"""Link functions. Like R's, their inverses stop a rounding error short of the ends of the mean's range.

Of the equal ways to write each formula, the one here is the one that was found to give R's last bit.
"""

from __future__ import annotations

from dataclasses import dataclass
from statistics import NormalDist
from sys import float_info

import numpy as np
from scipy.special import ndtr, ndtri

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.numerics.elementary import atan, by_length, exp, expm1, log, one_at_a_time, power, tan

EPSILON = float_info.epsilon
_STANDARD_NORMAL = NormalDist()
_normal_quantiles = by_length(
    one_at_a_time(lambda p: _STANDARD_NORMAL.inv_cdf(p) if 0 < p < 1 else ndtri(p)), ndtri
)


@dataclass(frozen=True)
class Link:
    """A link from the mean `mu` to the linear predictor `eta`. This base is the identity."""

    name: str

    def linkfun(self, mu: Floats) -> Floats:
        return mu

    def linkinv(self, eta: Floats) -> Floats:
        return eta

    def mu_eta(self, eta: Floats) -> Floats:
        """The derivative of the mean."""
        return np.ones_like(eta)

    def mean_and_slope(self, eta: Floats) -> tuple[Floats, Floats]:
        """`linkinv` and `mu_eta`, which some links find faster together."""
        return self.linkinv(eta), self.mu_eta(eta)

    def valideta(self, eta: Floats) -> bool:
        return True


class _Logit(Link):
    _LIMIT = 30

    def linkfun(self, mu: Floats) -> Floats:
        if (outside := (mu < 0) | (mu > 1)).any():
            raise RFormulaError(f"Value {mu[outside][0]:g} out of range (0, 1)", hint="It has no logit.")
        return log(mu / (1 - mu))

    def linkinv(self, eta: Floats) -> Floats:
        return self.mean_and_slope(eta)[0]

    def mu_eta(self, eta: Floats) -> Floats:
        return self.mean_and_slope(eta)[1]

    def mean_and_slope(self, eta: Floats) -> tuple[Floats, Floats]:
        odds = exp(eta)
        total = odds + 1
        mu = odds / total
        slope = np.divide(odds, np.square(total, out=total), out=odds)
        if not greatest_of(np.abs(eta)) <= self._LIMIT:
            low, high = eta < -self._LIMIT, eta > self._LIMIT
            mu[low], mu[high], slope[low | high] = EPSILON / (1 + EPSILON), 1 - EPSILON, EPSILON
        return mu, slope


class _Probit(Link):
    _LIMIT = -ndtri(EPSILON)

    def linkfun(self, mu: Floats) -> Floats:
        return _normal_quantiles(mu)

    def linkinv(self, eta: Floats) -> Floats:
        return ndtr(eta.clip(-self._LIMIT, self._LIMIT))

    def mu_eta(self, eta: Floats) -> Floats:
        return np.maximum(exp(-0.5 * eta * eta) / np.sqrt(2 * np.pi), EPSILON)


class _Cauchit(Link):
    def linkfun(self, mu: Floats) -> Floats:
        tails = np.where((mu >= 0) & (mu <= 1), np.minimum(mu, 1 - mu), np.nan)
        return np.sign(mu - 0.5) / np.where(tails == 0.25, 1, tan(np.pi * tails))  # exact at the quartiles

    def linkinv(self, eta: Floats) -> Floats:
        is_far = np.abs(eta) > 1
        angles = atan(np.where(is_far, 1 / eta, eta)) / np.pi
        tails = np.where(eta > 0, 0.5 - angles + 0.5, -angles)
        return np.where(is_far, tails, 0.5 + angles).clip(EPSILON, 1 - EPSILON)

    def mu_eta(self, eta: Floats) -> Floats:
        return np.maximum(1 / (np.pi * (1 + eta * eta)), EPSILON)


class _ComplementaryLogLog(Link):
    _LIMIT = 700  # below the overflow of `exp`

    def linkfun(self, mu: Floats) -> Floats:
        return log(-log(1 - mu))

    def linkinv(self, eta: Floats) -> Floats:
        return (-expm1(-exp(eta))).clip(EPSILON, 1 - EPSILON)

    def mu_eta(self, eta: Floats) -> Floats:
        hazards = exp(np.minimum(eta, self._LIMIT))
        return np.maximum(hazards * exp(-hazards), EPSILON)


class _Log(Link):
    def linkfun(self, mu: Floats) -> Floats:
        return log(mu)

    def linkinv(self, eta: Floats) -> Floats:
        return np.maximum(exp(eta), EPSILON)

    mu_eta = linkinv

    def mean_and_slope(self, eta: Floats) -> tuple[Floats, Floats]:
        mu = self.linkinv(eta)
        return mu, mu


class _Inverse(Link):
    def linkfun(self, mu: Floats) -> Floats:
        return 1 / mu

    def linkinv(self, eta: Floats) -> Floats:
        return 1 / eta

    def mu_eta(self, eta: Floats) -> Floats:
        return -1 / (eta * eta)

    def valideta(self, eta: Floats) -> bool:
        return bool(np.isfinite(eta).all() and eta.all())


class _Positive(Link):
    def valideta(self, eta: Floats) -> bool:
        return all_between(eta, 0, np.inf)


class _SquareRoot(_Positive):
    def linkfun(self, mu: Floats) -> Floats:
        return np.sqrt(mu)

    def linkinv(self, eta: Floats) -> Floats:
        return eta * eta

    def mu_eta(self, eta: Floats) -> Floats:
        return 2 * eta


class _InverseSquare(_Positive):
    def linkfun(self, mu: Floats) -> Floats:
        return 1 / (mu * mu)

    def linkinv(self, eta: Floats) -> Floats:
        return 1 / np.sqrt(eta)

    def mu_eta(self, eta: Floats) -> Floats:
        return -1 / (2 * power(eta, 1.5))


@dataclass(frozen=True)
class _Power(_Positive):
    exponent: float

    def linkfun(self, mu: Floats) -> Floats:
        return power(mu, self.exponent)

    def linkinv(self, eta: Floats) -> Floats:
        return np.maximum(power(eta, 1 / self.exponent), EPSILON)

    def mu_eta(self, eta: Floats) -> Floats:
        return np.maximum(1 / self.exponent * power(eta, 1 / self.exponent - 1), EPSILON)


def least_of(values: Floats) -> float:
    """NaN if any is. On a short array this takes a quarter of the time of `min`."""
    return values.item(values.argmin()) if values.size else np.inf


def greatest_of(values: Floats) -> float:
    return values.item(values.argmax()) if values.size else -np.inf


def all_between(values: Floats, low: float, high: float) -> bool:
    """Whether every value is strictly inside the bounds, which NaN is not."""
    return low < least_of(values) and greatest_of(values) < high


LINKS = {
    link.name: link
    for link in (
        _Logit("logit"),
        _Probit("probit"),
        _Cauchit("cauchit"),
        _ComplementaryLogLog("cloglog"),
        Link("identity"),
        _Log("log"),
        _SquareRoot("sqrt"),
        _InverseSquare("1/mu^2"),
        _Inverse("inverse"),
    )
}


def power_link(exponent: float) -> Link:
    if exponent <= 0 or exponent == 1:
        return LINKS["identity" if exponent == 1 else "log"]
    return _Power(f"mu^{round(exponent, 3):.15g}", exponent)
