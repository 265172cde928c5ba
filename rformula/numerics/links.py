"""Link functions. Like R's, their inverses stop a rounding error short of the ends of the mean's range."""

from __future__ import annotations

from dataclasses import dataclass
from sys import float_info

import numpy as np
from scipy.special import ndtr, ndtri

from rformula.base.numbers import Floats

EPSILON = float_info.epsilon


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
        return np.log(mu / (1 - mu))

    def linkinv(self, eta: Floats) -> Floats:
        return self.mean_and_slope(eta)[0]

    def mu_eta(self, eta: Floats) -> Floats:
        return self.mean_and_slope(eta)[1]

    def mean_and_slope(self, eta: Floats) -> tuple[Floats, Floats]:
        odds = np.exp(eta)
        total = odds + 1
        mu = np.divide(odds, total, out=odds)
        slope = np.divide(mu, total, out=total)
        if not np.abs(eta).max(initial=0) <= self._LIMIT:
            low, high = eta < -self._LIMIT, eta > self._LIMIT
            mu[low], mu[high], slope[low | high] = EPSILON / (1 + EPSILON), 1 - EPSILON, EPSILON
        return mu, slope


class _Probit(Link):
    _LIMIT = -ndtri(EPSILON)

    def linkfun(self, mu: Floats) -> Floats:
        return ndtri(mu)

    def linkinv(self, eta: Floats) -> Floats:
        return ndtr(eta.clip(-self._LIMIT, self._LIMIT))

    def mu_eta(self, eta: Floats) -> Floats:
        return np.maximum(np.exp(-0.5 * eta * eta) / np.sqrt(2 * np.pi), EPSILON)


class _Cauchit(Link):
    def linkfun(self, mu: Floats) -> Floats:
        return np.tan(np.pi * (mu - 0.5))

    def linkinv(self, eta: Floats) -> Floats:
        return (np.arctan2(1, -eta) / np.pi).clip(EPSILON, 1 - EPSILON)

    def mu_eta(self, eta: Floats) -> Floats:
        return np.maximum(1 / (np.pi * (1 + eta * eta)), EPSILON)


class _ComplementaryLogLog(Link):
    def linkfun(self, mu: Floats) -> Floats:
        return np.log(-np.log(1 - mu))

    def linkinv(self, eta: Floats) -> Floats:
        return (-np.expm1(-np.exp(eta))).clip(EPSILON, 1 - EPSILON)

    def mu_eta(self, eta: Floats) -> Floats:
        return np.maximum(np.exp(eta - np.exp(eta)), EPSILON)


class _Log(Link):
    def linkfun(self, mu: Floats) -> Floats:
        return np.log(mu)

    def linkinv(self, eta: Floats) -> Floats:
        return np.maximum(np.exp(eta), EPSILON)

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


@dataclass(frozen=True)
class _Power(Link):
    exponent: float
    floor: float = -np.inf

    def linkfun(self, mu: Floats) -> Floats:
        return mu**self.exponent

    def linkinv(self, eta: Floats) -> Floats:
        return np.maximum(eta ** (1 / self.exponent), self.floor)

    def mu_eta(self, eta: Floats) -> Floats:
        return np.maximum(eta ** (1 / self.exponent - 1) / self.exponent, self.floor)

    def valideta(self, eta: Floats) -> bool:
        return all_between(eta, 0, np.inf)


def all_between(values: Floats, low: float, high: float) -> bool:
    """Whether every value is strictly inside the bounds, which NaN is not."""
    return bool(low < values.min(initial=np.inf) and values.max(initial=-np.inf) < high)


LINKS = {
    link.name: link
    for link in (
        _Logit("logit"),
        _Probit("probit"),
        _Cauchit("cauchit"),
        _ComplementaryLogLog("cloglog"),
        Link("identity"),
        _Log("log"),
        _Power("sqrt", 0.5),
        _Power("1/mu^2", -2),
        _Inverse("inverse"),
    )
}


def power_link(exponent: float) -> Link:
    if exponent <= 0 or exponent == 1:
        return LINKS["identity" if exponent == 1 else "log"]
    return _Power(f"mu^{round(exponent, 3):.15g}", exponent, EPSILON)
