"""Leverage, residuals and influence."""

from rformula.models.diagnostics.lists import influence, lm_influence
from rformula.models.diagnostics.measures import (
    cooks_distance,
    covratio,
    dfbeta,
    dfbetas,
    dffits,
    hat,
    hatvalues,
    rstandard,
    rstudent,
    weighted_residuals,
)
from rformula.models.diagnostics.table import influence_measures

__all__ = [
    "cooks_distance", "covratio", "dfbeta", "dfbetas", "dffits", "hat", "hatvalues", "influence",
    "influence_measures", "lm_influence", "rstandard", "rstudent", "weighted_residuals",
]  # fmt: skip
