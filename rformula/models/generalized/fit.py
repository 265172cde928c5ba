"""The result of `glm`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rformula.base.checks import check_flags, choose
from rformula.base.errors import warn
from rformula.base.numbers import Floats
from rformula.design.designs import Design, Rows
from rformula.design.formulas import Formula
from rformula.models.fits import Fit
from rformula.models.generalized.anova import deviance_anova
from rformula.models.generalized.estimates import Estimate, FittedRows
from rformula.models.generalized.families import Family
from rformula.models.generalized.prediction import predict_generalized
from rformula.models.generalized.profiles import profile_intervals
from rformula.models.generalized.summary import GeneralizedSummary, dispersion_and_df
from rformula.models.likelihood import LogLik
from rformula.models.linear.contributions import term_contributions
from rformula.numerics.householder import Householder
from rformula.values.lists import NamedList
from rformula.values.scalars import Named
from rformula.values.to_python import named_matrix, to_python

_RESIDUAL_TYPES = ("deviance", "pearson", "working", "response", "partial")


@dataclass(frozen=True, eq=False, repr=False)
class GeneralizedModel(Fit):
    """The result of `glm`. Its attributes are R's fields, such as `deviance` and `fitted_values`."""

    estimate: Estimate
    null_deviance: float

    r_class: ClassVar[tuple[str, ...]] = ("glm", "lm")
    r_fields = (
        "coefficients", "residuals", "fitted.values", "effects", "R", "rank", "family", "linear.predictors",
        "deviance", "aic", "null.deviance", "iter", "weights", "prior.weights", "df.residual", "df.null",
        "y", "converged", "boundary", "model", "na.action", "x", "call", "formula", "terms", "data",
        "offset", "control", "method", "contrasts", "xlevels",
    )  # fmt: skip
    method: ClassVar[str] = "glm.fit"

    @property
    def family(self) -> Family:
        return self.estimate.family

    @property
    def deviance(self) -> float:
        return self.estimate.deviance

    @property
    def aic(self) -> float:
        return self.estimate.aic

    @property
    def df_null(self) -> int:
        return self.observations - self.terms.intercept

    @property
    def iter(self) -> int:
        return self.estimate.scored.iterations

    @property
    def converged(self) -> bool:
        return self.estimate.scored.converged

    @property
    def boundary(self) -> bool:
        return self.estimate.scored.at_boundary

    @property
    def control(self) -> NamedList:
        return NamedList(self.estimate.control._asdict())

    @property
    def formula(self) -> Formula:
        return self.setup.formula

    @property
    def data(self) -> Any:
        return to_python(self.setup.request.data)

    @property
    def has_fixed_dispersion(self) -> bool:
        return self.family.has_fixed_dispersion

    @property
    def dispersion(self) -> float:
        """One, or else Pearson's statistic over the residual degrees of freedom."""
        if self.has_fixed_dispersion:
            return 1.0
        if not self.df_residual:
            return np.nan
        statistic, weightless = self.estimate.pearson_sums
        if weightless:
            warn("observations with zero weight not used for calculating dispersion")
        return statistic / self.df_residual

    def rows_of(self, part: Design) -> FittedRows:
        return self.estimate.rows_of(part)

    @np.errstate(all="ignore")
    def residuals_of(self, part: Design, type: str = "deviance") -> Floats:
        if type == "working":
            return self.rows_of(part).working_residuals
        observed, mu = self.estimate.estimation.response.read(part), self.estimate.means_of(part)
        y, weights, variance = observed.y, observed.prior_weights, self.family.variance_function
        if type == "response":
            return y - mu
        if type == "pearson":
            return (y - mu) * np.sqrt(weights) / np.sqrt(variance(mu))
        if not self.df_residual:
            return np.zeros(part.size)
        return np.copysign(np.sqrt(np.maximum(variance.deviances(y, mu, observed.weights), 0)), y - mu)

    def _field(self, name: str) -> pd.Series:
        return self.series(lambda part: getattr(self.rows_of(part), name), padded=False)

    @property
    def residuals(self) -> pd.Series:
        """The working residuals, as in R. `resid()` gives the deviance residuals."""
        return self._field("working_residuals")

    @property
    def fitted_values(self) -> pd.Series:
        return self.series(self.estimate.means_of, padded=False)

    @property
    def linear_predictors(self) -> pd.Series:
        return self._field("eta")

    @property
    def weights(self) -> pd.Series:
        """The working weights."""
        return self._field("working_weights")

    @property
    def prior_weights(self) -> pd.Series:
        return self._field("prior_weights")

    @property
    def y(self) -> pd.Series | None:
        return self._field("y") if self.setup.settings["y"] else None

    @property
    def rank_tolerance(self) -> float:
        return self.estimate.control.rank_tolerance

    def _last_regression(self) -> tuple[Householder, pd.Series]:
        design = self.design.in_memory()
        working = self.estimate.last_regression(design, self.estimate.estimation.response.read(design))
        return self.rotated(working.weights, working.response)

    @property
    def effects(self) -> pd.Series | None:
        """The working response in the coordinates of the last iteration's QR decomposition."""
        return self._last_regression()[1] if self.column_names else None

    @property
    def R(self) -> pd.DataFrame | None:
        """The triangle of that decomposition, with any aliased columns last."""
        if not self.column_names:
            return None
        factors = self._last_regression()[0]
        names = [self.column_names[column] for column in factors.pivot]
        triangle, rows = np.eye(len(names)), np.triu(factors.compact[: len(names)])
        triangle[: len(rows)] = rows
        return named_matrix(triangle, names, names)

    def fitted(self) -> pd.Series:
        return self.series(self.estimate.means_of)

    def resid(self, type: str = "deviance") -> Any:
        kind = choose(type, _RESIDUAL_TYPES, "type")
        if kind != "partial":
            residuals = self.series(lambda part: self.residuals_of(part, kind))
            # A saturated fit's deviance residuals are all zero, and R does not name them.
            return residuals.to_numpy() if kind == "deviance" and not self.df_residual else residuals
        return to_python(
            term_contributions(self, self.design, plus=lambda part: self.residuals_of(part, "working"))
        )

    def submodel(self, columns: Sequence[int], design: Rows | None = None) -> Estimate:
        """A fit to some columns of the design, or of another `design`, from the family's starting values."""
        self.estimate.estimation.survey.warn_of_proportions()
        return self.estimate.refitted(columns, design)

    def vcov(self, complete: bool = True, dispersion: float | None = None) -> pd.DataFrame:
        check_flags(complete=complete)
        return self.covariance(dispersion_and_df(self, dispersion)[0], complete)

    def sigma(self) -> float:
        return Named(self.dispersion**0.5)

    def logLik(self) -> LogLik:
        df = self.rank + (not self.has_fixed_dispersion)
        return LogLik(df - self.aic / 2, df, self.design.size)

    def summary(
        self, dispersion: float | None = None, correlation: bool = False, symbolic_cor: bool = False
    ) -> GeneralizedSummary:
        """The table of coefficients, at a given `dispersion` or the fit's own, with their `correlation`."""
        check_flags(correlation=correlation, symbolic_cor=symbolic_cor)
        return GeneralizedSummary.of(self, dispersion, correlation, symbolic_cor)

    anova = deviance_anova
    confint = profile_intervals
    predict = predict_generalized


def is_generalized(fit: Fit) -> bool:
    return isinstance(fit, GeneralizedModel)
