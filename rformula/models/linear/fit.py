"""The result of `lm`."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import fsum, log, pi
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rformula.base.checks import check_flags, choose
from rformula.base.errors import RFormulaError
from rformula.base.numbers import NA, Floats
from rformula.design.designs import Design
from rformula.models.confidence import by_first_name, chosen_parameters, interval_table, tail_probabilities
from rformula.models.fits import Fit
from rformula.models.likelihood import LogLik
from rformula.models.linear.anova import linear_anova
from rformula.models.linear.contributions import term_contributions
from rformula.models.linear.prediction import predict_linear
from rformula.models.linear.summary import LinearSummary
from rformula.models.tables import AnovaTable
from rformula.numerics.distributions import qt
from rformula.numerics.least_squares import SmallSolution
from rformula.values.to_python import named_matrix, to_python, with_r_attributes

QUARTILES = np.array([0, 0.25, 0.5, 0.75, 1])


@dataclass(frozen=True, eq=False, repr=False)
class LinearModel(Fit):
    """The result of `lm`. Its attributes are R's fields, such as `coefficients` and `fitted_values`."""

    weights_vary: bool

    r_class: ClassVar[tuple[str, ...]] = ("lm",)
    r_fields = (
        "coefficients", "residuals", "fitted.values", "effects", "weights", "rank", "assign", "df.residual",
        "na.action", "offset", "contrasts", "xlevels", "call", "terms", "model", "x", "y",
    )  # fmt: skip

    @property
    def is_weighted(self) -> bool:
        return "weights" in self.setup.request.extras

    @property
    def has_factor_response(self) -> bool:
        """R fits its codes, and finds no sums of squares."""
        return self.setup.blueprint.classes[0] in ("factor", "ordered")

    def residuals_of(self, part: Design, weighted: bool = False) -> Floats:
        """One row for each response."""
        is_reflected = self.rounds_as_r and part is self.design
        residuals = self._reflected_residuals.copy() if is_reflected else self._differences(part)
        if not weighted or part.weights is None:
            return residuals
        with np.errstate(invalid="ignore"):  # a row of weight zero may hold an infinity
            return residuals * np.sqrt(part.weights)

    def _differences(self, part: Design) -> Floats:
        residuals = self.linear_predictor_of(part)
        for row, response in zip(residuals, part.responses):
            np.subtract(response, row, out=row)
        if self.df_residual == 0:  # the fit is exact, and what is left is rounding
            residuals[:, slice(None) if part.weights is None else part.weights > 0] = 0
        return residuals

    @cached_property
    def _reflected_residuals(self) -> Floats:
        assert isinstance(self.solution, SmallSolution)
        design, reflected = self.design.in_memory(), self.solution.residuals.T
        if (weights := design.weights) is None:
            return reflected
        coefficients = self.solution.coefficients(aliased=0)
        with np.errstate(invalid="ignore"):  # a row of weight zero may hold an infinity
            residuals = np.array(design.responses_less_offset()) - (design.whole.filled() @ coefficients).T
        residuals[:, weights > 0] = reflected / np.sqrt(weights[weights > 0])
        return residuals

    def fitted_of(self, part: Design) -> Floats:
        """One row for each response."""
        if self.df_residual and not isinstance(self.solution, SmallSolution):
            return self.linear_predictor_of(part)
        explained = np.array(part.responses_less_offset()) - self.residuals_of(part)
        return explained if part.offset is None else explained + part.offset

    def by_response(self, work: Callable[[Design], Floats], padded: bool = True) -> Any:
        """What `work` gives for each response and row, in the shape of the response."""
        values = self._in_shape(work, padded)
        return values.iloc[:0] if self.is_weightless else values

    def _in_shape(self, work: Callable[[Design], Floats], padded: bool) -> Any:
        return self.like_response(self.series(lambda part: work(part)[0], padded), padded)

    @property
    def is_offset_alone(self) -> bool:
        return self.has_offset and not (self.terms.members or self.terms.intercept)

    def _fitted(self, padded: bool) -> Any:
        if self.is_offset_alone:  # R hands back the offset itself: one vector, which it prints with no names
            return with_r_attributes(self.series(lambda part: part.offset, padded), {"names": None})
        return self.by_response(self.fitted_of, padded)

    @property
    def assign(self) -> Any:
        return super().assign if self.is_decomposed else None

    @property
    def residuals(self) -> Any:
        return self.by_response(self.residuals_of, padded=False)

    @property
    def fitted_values(self) -> Any:
        return self._fitted(padded=False)

    @property
    def y(self) -> Any:
        return self.by_response(lambda part: np.array(part.responses), padded=False)

    @property
    def weights(self) -> np.ndarray | None:
        if not self.is_weighted:
            return None
        weights = self.series(lambda part: part.weights, padded=False).to_numpy()
        return weights[:0] if self.is_weightless else weights

    @property
    def effects(self) -> Any:
        """The response in the coordinates of a full QR decomposition."""
        if not self.is_decomposed:
            return None
        design = self.design.in_memory()
        each = [self.rotated(design.weights, response)[1] for response in design.responses_less_offset()]
        if len(each) > 1:
            return named_matrix(np.transpose(each), each[0].index, self.setup.blueprint.response_names)
        return each[0] if len(each[0]) < design.size else self.like_response(each[0])

    @cached_property
    def residual_quartiles(self) -> Floats:
        """Of the weighted residuals."""
        return self.design.quantiles(lambda part: self.residuals_of(part, weighted=True)[0], QUARTILES)

    def measure(self) -> None:
        """Find now what a summary and a likelihood will need of the rows, which may later be out of reach."""
        _ = self.residual_quartiles, self._log_weights, self.has_idle_infinity

    @cached_property
    def _log_weights(self) -> float:
        return self.design.reduce(_sum_of_log_weights, operator.add) if self.is_weighted else 0

    def fitted(self) -> Any:
        return self._fitted(padded=True)

    def resid(self, type: str = "working") -> Any:
        kind = choose(type, ("working", "response", "deviance", "pearson", "partial"), "type")
        if kind != "partial":
            return self.by_response(lambda part: self.residuals_of(part, kind in ("deviance", "pearson")))
        partial = term_contributions(self, self.design, plus=lambda part: self.residuals_of(part)[0])
        table = to_python(partial)
        return self.like_response(table, padded=True) if len(self.terms.members) == 1 else table

    def deviance(self) -> Any:
        return self._rss if self.df_residual else 0.0

    @cached_property
    def _rss(self) -> float:
        if not isinstance(self.solution, SmallSolution):
            return self.solution.rss
        squares, weights = np.square(self._reflected_residuals[0]), self.design.in_memory().weights
        return fsum((squares if weights is None else weights[weights > 0] * squares[weights > 0]).tolist())

    @property
    def residual_variance(self) -> float:
        return self._rss / self.df_residual if self.df_residual and not self.has_idle_infinity else np.nan

    @cached_property
    def has_idle_infinity(self) -> bool:
        """Whether a row of weight zero has no finite residual. R adds that row's NaN to the squares."""
        if self.observations == self.design.size:
            return False
        return self.design.reduce(lambda part: not np.isfinite(self.residuals_of(part)).all(), operator.or_)

    def check_residuals(self) -> None:
        """R's error where it compares sums of squares, of which that NaN is a part."""
        if self.has_idle_infinity:
            hint = "A row of weight zero holds an infinity. Leave it out with 'subset'."
            raise RFormulaError("missing value where TRUE/FALSE needed", hint=hint)

    def vcov(self, complete: bool = True) -> pd.DataFrame:
        return self.covariance(LinearModel.summary(self).sigma ** 2, complete)

    def logLik(self, REML: bool = False) -> LogLik:
        check_flags(REML=REML)
        count = self.observations - (self.rank if REML else 0)
        if not count:
            return LogLik(np.nan, self.rank + 1, count)
        log_rss = log(self.deviance()) if self.deviance() else -np.inf
        value = (self._log_weights - count * (log(2 * pi) + 1 - log(count) + log_rss)) / 2
        if REML and not self.rank:  # R looks for a first pivot, which is zero or is not there
            value = np.inf if self.column_names else NA
        elif REML:
            value -= np.log(np.abs(self.solution.factor.diagonal())).sum()
        return LogLik(value, self.rank + 1, count)

    def summary(self, correlation: bool = False, symbolic_cor: bool = False) -> LinearSummary:
        """The table of coefficients and the measures of fit, with the coefficients' `correlation`."""
        return LinearSummary.of(self, correlation, symbolic_cor)

    def anova(self, *others: Fit, test: str | None = "F", scale: float = 0) -> AnovaTable:
        """The sequential analysis of variance of this fit, or its comparison with `others`."""
        return linear_anova(self, others, test, scale)

    def confint(self, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
        """Confidence intervals for the coefficients that `parm` names, or for all."""
        errors = LinearModel.summary(self).sigma * np.sqrt(self.solution.unscaled_variances)
        limits = self.solution.estimates + errors[:, None] * qt(tail_probabilities(level), self.df_residual)
        chosen = chosen_parameters(parm, () if self.is_weightless else self.column_names)
        return interval_table(by_first_name(self.kept_names, limits), chosen, level)

    predict = predict_linear


def _sum_of_log_weights(part: Design) -> float:
    return 0.0 if part.weights is None else float(np.log(part.weights[part.weights > 0]).sum())
