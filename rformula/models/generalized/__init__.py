"""Generalised linear models."""

from rformula.models.generalized.families import (
    Gamma,
    binomial,
    gaussian,
    inverse_gaussian,
    make_link,
    poisson,
    power,
    quasi,
    quasibinomial,
    quasipoisson,
)
from rformula.models.generalized.fitting import glm, glm_control
from rformula.models.generalized.generics import confint_default, family, weights

__all__ = [
    "Gamma", "binomial", "confint_default", "family", "gaussian", "glm", "glm_control", "inverse_gaussian",
    "make_link", "poisson", "power", "quasi", "quasibinomial", "quasipoisson", "weights",
]  # fmt: skip
