"""Linear models with several responses."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rformula.base.checks import check_flags, choose
from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.numbers import NA, Floats
from rformula.design.designs import Design
from rformula.design.formulas import two_sided
from rformula.models.comparison import comparable, drops, model_list
from rformula.models.confidence import by_first_name, chosen_parameters, interval_table, tail_probabilities
from rformula.models.fits import Fit
from rformula.models.linear.anova import TITLE
from rformula.models.linear.fit import LinearModel
from rformula.models.linear.prediction import from_kept_columns, rows_to_predict
from rformula.models.linear.reduction import solve_rows
from rformula.models.linear.summary import warn_if_perfect
from rformula.models.tables import AnovaTable, ResultList, by_title
from rformula.numerics.distributions import pf, qt
from rformula.numerics.least_squares import RANK_TOLERANCE, solve
from rformula.numerics.multivariate import STATISTICS, multivariate_test
from rformula.numerics.triangles import upper_triangle
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Call, Symbol
from rformula.values.to_python import named_matrix, named_series, plain_array, to_python
from rformula.values.vectors import matrix

# The sums of squares and products and the degrees of freedom for each row of a table that has a test.
Hypotheses = Sequence[tuple[Floats, float] | None]


@dataclass(frozen=True, eq=False, repr=False)
class _OneResponse(LinearModel):
    """The fit of one response, on a design that still holds them all, since it may be streamed."""

    position: int

    def residuals_of(self, part: Design, weighted: bool = False) -> Floats:
        return super().residuals_of(part.with_response(self.position), weighted)


@dataclass(frozen=True, eq=False, repr=False)
class MultivariateModel(LinearModel):
    """The result of `lm` for a matrix of responses. What is a Series for one response is a DataFrame here."""

    r_class: ClassVar[tuple[str, ...]] = ("mlm", "lm")

    @property
    def response_names(self) -> Sequence[str] | None:
        return self.setup.blueprint.response_names

    @property
    def coefficients(self) -> Any:
        values = self.solution.coefficients()
        if self.is_weightless:  # R then forgets that there are several responses
            return values[:, 0]
        return named_matrix(values, self.column_names, self.response_names if self.column_names else None)

    def _in_shape(self, work: Callable[[Design], Floats], padded: bool) -> pd.DataFrame:
        names = self.response_names
        return to_python(self.design.per_row(lambda part: matrix(work(part).T, None, names), padded))

    def _check_separable(self) -> None:
        """R's summary, which its `vcov` goes through, needs a column of fitted values for each response."""
        if self.is_offset_alone:
            raise RFormulaError("incorrect number of dimensions", hint="The model is an offset and no more.")
        if self.is_weightless:
            raise RFormulaError("incorrect number of dimensions", hint="All the weights are zero.")

    def deviance(self) -> Any:
        sums = self.solution.residual_products.diagonal() * (self.df_residual > 0)
        return self._each(sums * np.nan if self.has_idle_infinity else sums)

    def sigma(self) -> Any:
        """As in R, it takes no account of weights."""
        sums = self.design.reduce(lambda part: np.square(self.residuals_of(part)).sum(axis=1), np.add)
        with np.errstate(all="ignore"):
            return self._each(np.sqrt(sums / self.df_residual))

    def _each(self, values: Floats) -> Any:
        return named_series(values, self.response_names) if self.response_names else plain_array(values)

    def resid(self, type: str = "working") -> Any:
        if "partial".startswith(type) and len(type) > 1:
            raise Unsupported("partial residuals of several responses are not supported")
        return super().resid(type)

    def logLik(self, REML: bool = False) -> Any:
        raise RFormulaError("'logLik.lm' does not support multiple responses")

    def _joint_names(self, columns: Sequence[str]) -> list[str]:
        responses = self.response_names or [""] * self.solution.effects.shape[1]
        return [f"{response}:{name}" for response in responses for name in columns]

    def vcov(self, complete: bool = True) -> pd.DataFrame:
        self._check_separable()
        warn_if_perfect(self._fit_of(0, self._response_name(0)))  # R looks at the first response alone
        unscaled = self.covariance(1, complete)
        names = self._joint_names(unscaled.columns.tolist())
        covariance = np.kron(self._error_products / (self.df_residual or 1), unscaled)
        if not self.df_residual:
            covariance[:] = np.nan
        return named_matrix(covariance, names, names)

    @property
    def _error_products(self) -> Floats:
        if self.is_weighted:
            raise RFormulaError("'mlm' objects with weights are not supported")
        return self.solution.residual_products

    def confint(self, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
        names = self._joint_names(self.column_names)
        errors = np.sqrt(self.vcov().to_numpy().diagonal())[:, None]
        estimates = self.solution.coefficients().T.reshape(-1, 1)
        limits = estimates + errors * qt(tail_probabilities(level), self.df_residual)
        if not self.df_residual:
            limits[:] = np.nan
        return interval_table(by_first_name(names, limits), chosen_parameters(parm, names), level)

    def predict(self, newdata: Any = None, se_fit: bool = False, na_action: Any = "na.pass") -> Any:  # type: ignore[override]
        check_flags(se_fit=se_fit)
        if se_fit:
            raise RFormulaError("the 'se.fit' argument is not yet implemented for \"mlm\" objects")
        if newdata is None:
            return self.fitted()
        self.check_decomposed()
        names = self.response_names if self.rank > 1 else None  # R loses them with a single coefficient
        # With several responses, R takes the offset in the formula or else the argument, and never both.
        design = rows_to_predict(self, newdata, na_action, offset_argument=not self.terms.offsets)
        return to_python(design.per_row(lambda part: matrix(from_kept_columns(self, part), None, names)))

    def _response_name(self, position: int) -> str:
        """Where no response has a name, each takes its expression in `cbind`. Others are numbered."""
        if self.response_names and self.column_names:  # R reads them off the coefficients
            return self.response_names[position] or f"Y{position + 1}"
        left = self.terms.variables[0]
        count = self.solution.effects.shape[1]
        if isinstance(left, Call) and left.name == "cbind" and len(left.operands) == count:
            return deparse(left.operands[position])
        return f"Y{position + 1}"

    def measure(self) -> None:
        for fit in self.separate_fits.values():
            fit.measure()

    @cached_property
    def separate_fits(self) -> dict[str, LinearModel]:
        """The fit of each response alone, under its name."""
        names = map(self._response_name, range(self.solution.effects.shape[1]))
        return by_title((name, self._fit_of(position, name)) for position, name in enumerate(names))

    def _fit_of(self, position: int, name: str) -> LinearModel:
        written = {**self.setup.written, "formula": two_sided(Symbol(name), self.terms.right)}
        setup, predictors = replace(self.setup, written=written), self.solution.predictors
        if self.rounds_as_r:  # reflected anew, it has R's residuals to the last bit
            design = self.design.in_memory().with_response(position)
            return LinearModel(replace(setup, design=design), *solve_rows(design, self.rank_tolerance))
        triangle = upper_triangle(self.solution.triangle[:, [*range(predictors), predictors + position]])
        solution = solve(triangle, predictors, self.rank_tolerance, self.observations)
        return _OneResponse(setup, solution, self.observations, self.weights_vary, position)

    def summary(self, correlation: bool = False, symbolic_cor: bool = False) -> ResultList:  # type: ignore[override]
        self._check_separable()
        summaries = (
            (f"Response {name}", fit.summary(correlation, symbolic_cor))
            for name, fit in self.separate_fits.items()
        )
        return ResultList(by_title(summaries))

    def anova(self, *others: Fit, test: str = "Pillai") -> AnovaTable:  # type: ignore[override]
        test = choose(test, STATISTICS, "test")
        if not (others or self.rank or self.is_weighted):
            raise RFormulaError("object 'ss' not found", hint="The model has no terms to test.")
        fits = comparable(self, others)
        return self._sequential(test) if len(fits) == 1 else _comparison(fits, test)

    def _sequential(self, test: str) -> AnovaTable:
        by_number = self.solution.rows_by_term(self.design.layout.assign)
        effects = {self.terms.label_of(n): self.solution.effects[rows] for n, rows in by_number.items()}
        df = [len(own) for own in effects.values()]
        tests = self.tests(test, [*((own.T @ own, len(own)) for own in effects.values()), None])
        return AnovaTable.of([TITLE], [*effects, "Residuals"], {"Df": [*df, self.df_residual], **tests})

    def tests(self, test: str, hypotheses: Hypotheses) -> dict[str, Floats]:
        """The columns of a table that tests each hypothesis against this fit's residuals."""
        return multivariate_tests(test, hypotheses, self._error_products, self.df_residual)


def multivariate_tests(
    test: str, hypotheses: Hypotheses, error: Floats, df: int, tol: float = RANK_TOLERANCE
) -> dict[str, Floats]:
    """A table's columns, given the `error`'s sums of squares and products, on `df` degrees of freedom."""
    squares = error.diagonal()
    totals = squares + sum(own[0].diagonal() for own in hypotheses if own is not None)
    # R scales each response's residuals, but for those that are as nothing beside what was explained.
    spreads = np.where(squares > 1e-12 * totals, np.sqrt(squares), 1)
    scaled = np.column_stack([error / spreads / spreads[:, None], np.zeros(len(error))])
    rank = solve(upper_triangle(scaled), len(error), tol).rank if totals.all() else 0
    if min(rank, df) < len(error):
        raise RFormulaError(f"residuals have rank {min(rank, df)} < {len(error)}")
    rows = np.full((len(hypotheses), 5), NA)
    for row, hypothesis in zip(rows, hypotheses):
        if hypothesis is not None:
            row[:4] = _, f_value, above, below = multivariate_test(test, *hypothesis, error, df)
            if f_value >= 0 and above > 0 and below > 0:
                row[4] = pf(f_value, above, below, lower_tail=False)
    return dict(zip((test, "approx F", "num Df", "den Df", "Pr(>F)"), rows.T))


def _comparison(fits: Sequence[MultivariateModel], test: str) -> AnovaTable:
    residual_df = np.array([fit.df_residual for fit in fits], float)
    products = [fit.solution.residual_products for fit in fits]
    df = drops(residual_df)
    hypotheses = [
        ((before - after) * np.sign(change), abs(change)) if change else None
        for before, after, change in zip(products, products[1:], df[1:])
    ]
    variances = [np.linalg.det(own / fit.df_residual) ** (1 / len(own)) for own, fit in zip(products, fits)]
    tests = min(fits, key=lambda fit: fit.df_residual).tests(test, [None, *hypotheses])
    columns: dict[str, Any] = {"Res.Df": residual_df, "Df": -df, "Gen.var.": variances, **tests}
    return AnovaTable.of([TITLE, model_list(fits)], None, columns)
