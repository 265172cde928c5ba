"""The summary of a generalised linear model."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rformula.base.checks import check_flags
from rformula.base.errors import invalid_argument
from rformula.models.linear.summary import FitSummary, coefficient_table
from rformula.values.scalars import Named

if TYPE_CHECKING:
    from rformula.models.generalized.fit import GeneralizedModel


def dispersion_and_df(fit: GeneralizedModel, given: Any) -> tuple[float, float]:
    """The dispersion to use, and its degrees of freedom, which are infinite unless it is estimated."""
    if given is None:
        return fit.dispersion, np.inf if fit.has_fixed_dispersion else fit.df_residual
    if not isinstance(given, Real) or not float(given) >= 0:
        raise invalid_argument("dispersion", "one number, not below zero")
    return float(given), np.inf


def _of_the_fit(name: str) -> Any:
    return property(lambda summary: getattr(summary.fit, name))


@dataclass(frozen=True, eq=False, repr=False)
class GeneralizedSummary(FitSummary):
    """The result of `summary` for a `glm`, with R's fields such as `coefficients` and `dispersion`."""

    fit: GeneralizedModel
    dispersion: float
    statistic: str = "t"

    r_class = ("summary.glm",)
    r_fields = (
        "call", "terms", "family", "deviance", "aic", "contrasts", "df.residual", "null.deviance", "df.null",
        "iter", "na.action", "deviance.resid", "coefficients", "aliased", "dispersion", "df", "cov.unscaled",
        "cov.scaled", "correlation",
    )  # fmt: skip

    family = _of_the_fit("family")
    deviance = _of_the_fit("deviance")
    aic = _of_the_fit("aic")
    contrasts = _of_the_fit("contrasts")
    df_residual = _of_the_fit("df_residual")
    null_deviance = _of_the_fit("null_deviance")
    df_null = _of_the_fit("df_null")
    iter = _of_the_fit("iter")

    @classmethod
    def of(
        cls, fit: GeneralizedModel, dispersion: float | None, correlation: bool, in_symbols: bool
    ) -> GeneralizedSummary:
        scale, df = dispersion_and_df(fit, dispersion)
        table, statistic = coefficient_table(fit, scale, df), "z" if df == np.inf and fit.rank else "t"
        return cls(fit, correlation, table, Named(scale), statistic, in_symbols=in_symbols)

    @property
    def correlation(self) -> pd.DataFrame | None:
        """Unlike a linear model's, it is defined whatever the dispersion."""
        return FitSummary(self.fit, self.with_correlation, np.ones_like(self.table)).correlation

    @property
    def deviance_resid(self) -> Any:
        return self.fit.resid()

    @property
    def cov_scaled(self) -> pd.DataFrame:
        return self.vcov(complete=False)

    def vcov(self, complete: bool = True) -> pd.DataFrame:
        check_flags(complete=complete)
        return self.fit.covariance(self.dispersion, complete)
