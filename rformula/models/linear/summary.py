"""The summary of a linear model."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from math import isnan, sqrt
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.special import fdtrc, stdtr

from rformula.base.checks import check_flags
from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import NA, Floats
from rformula.base.result import Result
from rformula.design.formulas import Language
from rformula.design.terms import Terms
from rformula.models.fits import Fit, Setup
from rformula.values.scalars import Named
from rformula.values.to_python import named_matrix, named_series

if TYPE_CHECKING:
    from rformula.models.linear.fit import LinearModel


def warn_if_perfect(fit: LinearModel) -> None:
    effects = fit.solution.effects[:, 0]
    if fit.residual_variance * fit.observations < 1e-30 * (effects @ effects):
        warn("essentially perfect fit: summary may be unreliable")


def warn_not_meaningful(operator: str, setup: Setup) -> None:
    """R's warning as it does arithmetic on a response that is a factor."""
    if setup.blueprint.classes[0] == "ordered":
        warn(f"'{operator}' is not meaningful for ordered factors")
    else:
        warn(f"‘{operator}’ not meaningful for factors")


def factor_response(fit: Fit, message: str) -> RFormulaError:
    hint = "The response is a factor. Give lm numbers, or use glm with family = binomial."
    return RFormulaError(message, span=fit.terms.variables[0].span, hint=hint)


@dataclass(frozen=True, eq=False, repr=False)
class FitSummary(Result):
    """What the summaries of all fits share: the coefficients with their tests."""

    fit: Any
    with_correlation: bool
    table: Floats  # estimates, standard errors, statistics and p-values of the columns that are not aliased
    in_symbols: bool = field(default=False, kw_only=True)

    statistic = "t"

    @property
    def column_titles(self) -> list[str]:
        return ["Estimate", "Std. Error", f"{self.statistic} value", f"Pr(>|{self.statistic}|)"]

    @property
    def call(self) -> Language:
        return self.fit.call

    @property
    def terms(self) -> Terms:
        return self.fit.informed_terms

    @property
    def coefficients(self) -> pd.DataFrame:
        return named_matrix(self.table, self.fit.kept_names, self.column_titles)

    @property
    def aliased(self) -> Any:
        flags = np.isnan(self.fit.solution.coefficients()[:, 0])
        return named_series(flags, self.fit.column_names) if self.fit.is_decomposed else flags

    @property
    def df(self) -> np.ndarray:
        return np.array([self.fit.rank, self.fit.df_residual, len(self.fit.column_names)])

    @property
    def cov_unscaled(self) -> pd.DataFrame:
        return self.fit.covariance(1, complete=False)

    @property
    def correlation(self) -> pd.DataFrame | None:
        if not self.with_correlation:
            return None
        solution, names = self.fit.solution, self.fit.kept_names
        spreads = np.sqrt(solution.unscaled_variances)
        with np.errstate(invalid="ignore"):  # with no error variance there is no correlation
            defined = self.table[:, 1] / self.table[:, 1]
        return named_matrix(solution.unscaled_covariance / spreads / spreads[:, None] * defined, names, names)

    @property
    def symbolic_cor(self) -> bool | None:
        return self.in_symbols if self.with_correlation else None

    @property
    def na_action(self) -> pd.Series | None:
        return self.fit.na_action

    def vcov(self, complete: bool = True) -> pd.DataFrame:
        return self.fit.vcov(complete=complete)

    def to_frame(self) -> pd.DataFrame:
        return self.coefficients


def coefficient_table(fit: Fit, variance: float, df: float) -> Floats:
    """Wald tests on `df` degrees of freedom, which are infinite for z tests."""
    estimates = fit.solution.estimates[:, 0]
    with np.errstate(all="ignore"):
        errors = np.sqrt(fit.solution.unscaled_variances * variance)
        statistics = estimates / errors
    return np.array([estimates, errors, statistics, 2 * stdtr(df, -np.abs(statistics))]).T


@dataclass(frozen=True, eq=False, repr=False)
class LinearSummary(FitSummary):
    """The result of `summary` for a linear model, with R's fields such as `r_squared` and `fstatistic`."""

    fit: LinearModel
    variance: float  # of the errors

    r_class = ("summary.lm",)
    r_fields = (
        "call", "terms", "weights", "residuals", "coefficients", "aliased", "sigma", "df", "r.squared",
        "adj.r.squared", "fstatistic", "cov.unscaled", "correlation", "na.action",
    )  # fmt: skip

    @classmethod
    def of(cls, fit: LinearModel, correlation: bool, in_symbols: bool = False) -> LinearSummary:
        check_flags(correlation=correlation, symbolic_cor=in_symbols)
        variance = fit.residual_variance
        if fit.has_factor_response:
            warn_not_meaningful("^", fit.setup)
            variance = NA
        else:
            warn_if_perfect(fit)
        table = coefficient_table(fit, variance, fit.df_residual)
        if fit.has_factor_response:
            table[:, 1:] = NA
        return cls(fit, correlation, table, variance, in_symbols=in_symbols)

    @property
    def df(self) -> np.ndarray:
        """With no coefficients, R counts the rows of weight zero too, if it has kept any."""
        fit = self.fit
        if fit.rank or fit.is_weightless:
            return super().df
        return np.array([0, fit.design.size, len(fit.column_names)])

    @property
    def sigma(self) -> float:
        return Named(sqrt(self.variance))

    @property
    def model_df(self) -> int:
        return self.fit.rank - self.fit.terms.intercept if self.fit.rank else 0

    @cached_property
    def _explained(self) -> float:
        """The sum of squares of all the terms but the intercept."""
        effects = self.fit.solution.effects[int(self.fit.terms.intercept) :, 0]
        explained = float(effects @ effects)
        total = self.fit.solution.effects.item(0) ** 2 + self.fit.deviance()
        if explained < 1e-20 * total and self.fit.rounds_as_r:
            return self._spread_of_fitted()  # it is all rounding, which R takes from the fitted values
        return explained

    def _spread_of_fitted(self) -> float:
        design = self.fit.design.in_memory()
        fitted = self.fit.fitted_of(design)[0] - (0 if design.offset is None else design.offset)
        weights = np.ones(design.size) if design.weights is None else design.weights
        centre = float(np.average(fitted.astype(np.longdouble), weights=weights)) * self.fit.terms.intercept
        return float(weights @ np.square(fitted - centre))

    @property
    def r_squared(self) -> float:
        if not self.model_df:
            return Named(0)
        if self.fit.has_factor_response:
            return Named(NA)
        total = self._explained + self.fit.deviance()
        return Named(self._explained / total if total and not self.fit.has_idle_infinity else np.nan)

    @property
    def adj_r_squared(self) -> float:
        fit, plain = self.fit, self.r_squared
        if not self.model_df or isnan(plain):
            return plain
        inflation = (fit.observations - fit.terms.intercept) / fit.df_residual if fit.df_residual else np.nan
        return Named(1 - (1 - plain) * inflation)

    @property
    def f_value(self) -> float:
        return self._explained / self.model_df / self.variance if self.variance else self._explained * np.inf

    @property
    def f_p_value(self) -> float:
        statistic = self.f_value
        return statistic if isnan(statistic) else float(fdtrc(self.model_df, self.fit.df_residual, statistic))

    @property
    def fstatistic(self) -> pd.Series | None:
        if not self.model_df:
            return None
        figures = np.array([self.f_value, self.model_df, self.fit.df_residual])
        return named_series(figures, ("value", "numdf", "dendf"))

    @property
    def weights(self) -> np.ndarray | None:
        return self.fit.weights

    @property
    def residuals(self) -> pd.Series:
        """Each times the root of its weight."""
        return self.fit.by_response(lambda part: self.fit.residuals_of(part, weighted=True), padded=False)
