"""Linear models with several responses."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, choose
from rformula.base.numbers import NA, Floats
from rformula.base.result import Result
from rformula.design.designs import Design
from rformula.design.formulas import two_sided
from rformula.models.comparison import comparable, drops, model_list
from rformula.models.fits import NO_COLUMNS, Fit, chosen_parameters, interval_table, tail_probabilities
from rformula.models.linear.anova import TITLE, term_effects
from rformula.models.linear.fit import LinearModel, fit_linear
from rformula.models.linear.prediction import from_kept_columns, rows_to_predict
from rformula.models.tables import AnovaTable
from rformula.numerics.distributions import pf, qt
from rformula.numerics.least_squares import SmallSolution, solve
from rformula.numerics.multivariate import STATISTICS, multivariate_test
from rformula.numerics.triangles import upper_triangle
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Call, Symbol
from rformula.values.to_python import named_matrix, named_series, plain_array, to_python
from rformula.values.vectors import matrix


@dataclass(frozen=True, eq=False, repr=False)
class ResultList(Result, Mapping[str, Any]):
    """Results under their titles. R prints each below its title."""

    results: Mapping[str, Any]

    r_class: ClassVar[tuple[str, ...]] = ("listof",)

    def __getitem__(self, key: str | int) -> Any:
        return list(self.results.values())[key] if isinstance(key, int) else self.results[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)


@dataclass(frozen=True, eq=False, repr=False)
class _OneResponse(LinearModel):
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
    def coefficients(self) -> pd.DataFrame:
        return named_matrix(
            self.solution.coefficients(),
            self.column_names,
            self.response_names if self.column_names else None,
        )

    def by_response(self, work: Any, padded: bool = True) -> pd.DataFrame:
        return to_python(
            self.design.per_row(lambda part: matrix(work(part).T, None, self.response_names), padded)
        )

    def deviance(self) -> Any:
        return self._each(self.solution.residual_products.diagonal() * (self.df_residual > 0))

    def sigma(self) -> Any:
        """As in R, it takes no account of weights."""
        sums = self.design.reduce(lambda part: np.square(self.residuals_of(part)).sum(axis=1), np.add)
        with np.errstate(all="ignore"):
            return self._each(np.sqrt(sums / self.df_residual))

    def _each(self, values: Floats) -> Any:
        return named_series(values, self.response_names) if self.response_names else plain_array(values)

    @property
    def effects(self) -> pd.Series:
        raise RFormulaError("'effects' does not support multiple responses")

    def resid(self, type: str = "working") -> Any:
        if "partial".startswith(type) and len(type) > 1:
            raise RFormulaError("type='terms' is not yet implemented for \"mlm\" objects")
        return super().resid(type)

    def logLik(self, REML: bool = False) -> Any:
        raise RFormulaError("'logLik.lm' does not support multiple responses")

    def _joint_names(self, columns: Sequence[str]) -> list[str]:
        responses = self.response_names or [""] * self.solution.effects.shape[1]
        return [f"{response}:{name}" for response in responses for name in columns]

    def vcov(self, complete: bool = True) -> pd.DataFrame:
        unscaled = self.covariance(1, complete)
        names = self._joint_names(unscaled.columns.tolist())
        covariance = np.kron(self._error_products / (self.df_residual or 1), unscaled)
        return named_matrix(
            covariance if self.df_residual else np.full_like(covariance, np.nan), names, names
        )

    @property
    def _error_products(self) -> Floats:
        if self.is_weighted:
            raise RFormulaError("'mlm' objects with weights are not supported")
        return self.solution.residual_products

    def confint(self, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
        names = self._joint_names(self.column_names)
        errors = np.sqrt(self.vcov().to_numpy().diagonal())[:, None]
        limits = self.solution.coefficients().T.reshape(-1, 1) + errors * qt(
            tail_probabilities(level), self.df_residual
        )
        if not self.df_residual:
            limits[:] = np.nan
        # As in R, a name that responses share gets the limits of the first of them.
        by_name = dict(zip(reversed(names), limits[::-1]))
        return interval_table(by_name, chosen_parameters(parm, names), level)

    def predict(self, newdata: Any = None, se_fit: bool = False, na_action: Any = "na.pass") -> Any:  # type: ignore[override]
        if se_fit:
            raise RFormulaError("the 'se.fit' argument is not yet implemented for \"mlm\" objects")
        if newdata is None:
            return self.fitted()
        if not self.column_names:
            raise RFormulaError(NO_COLUMNS)
        names = self.response_names if self.rank > 1 else None  # R loses them with a single coefficient
        # With several responses, R takes the offset in the formula or else the argument, and never both.
        design = rows_to_predict(self, newdata, na_action, offset_argument=not self.terms.offsets)
        return to_python(design.per_row(lambda part: matrix(from_kept_columns(self, part), None, names)))

    def _response_name(self, position: int) -> str:
        """Where no response has a name, each takes its expression in `cbind`. Others are numbered."""
        if self.response_names:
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
        fits: dict[str, LinearModel] = {}
        predictors = self.solution.predictors
        for position in range(self.solution.effects.shape[1]):
            name = self._response_name(position)
            written = {**self.setup.written, "formula": two_sided(Symbol(name), self.terms.right)}
            setup = replace(self.setup, written=written)
            if isinstance(self.solution, SmallSolution):
                fits[name] = fit_linear(
                    replace(setup, design=self.design.in_memory().with_response(position))
                )
                continue
            triangle = upper_triangle(self.solution.triangle[:, [*range(predictors), predictors + position]])
            solution = solve(triangle, predictors, self.setup.settings["tol"], self.observations)
            fits[name] = _OneResponse(setup, solution, self.observations, self.weights_vary, position)
        return fits

    def summary(self, correlation: bool = False, symbolic_cor: bool = False) -> ResultList:  # type: ignore[override]
        fits = self.separate_fits.items()
        return ResultList({f"Response {name}": fit.summary(correlation, symbolic_cor) for name, fit in fits})

    def anova(self, *others: Fit, test: str = "Pillai") -> AnovaTable:  # type: ignore[override]
        test = choose(test, STATISTICS, "test")
        if not others and not self.column_names:
            raise RFormulaError("object 'ss' not found", hint="The model has no terms to test.")
        fits = comparable(self, others)
        return self.sequential_tests(test) if len(fits) == 1 else _comparison(fits, test)

    def sequential_tests(self, test: str, intercept: bool = True) -> AnovaTable:
        labels = ("(Intercept)", *self.terms.term_labels)
        effects = {
            labels[n]: self.solution.effects[rows] for n, rows in term_effects(self).items() if n or intercept
        }
        df = [len(own) for own in effects.values()]
        tests = self.tests(test, [*((own.T @ own, len(own)) for own in effects.values()), None])
        return AnovaTable.of([TITLE], [*effects, "Residuals"], {"Df": [*df, self.df_residual], **tests})

    def tests(self, test: str, hypotheses: Sequence[tuple[Floats, float] | None]) -> dict[str, Floats]:
        """The columns of a table that tests each hypothesis against this fit's residuals."""
        return multivariate_tests(test, hypotheses, self._error_products, self.df_residual)


def multivariate_tests(
    test: str, hypotheses: Sequence[tuple[Floats, float] | None], error: Floats, df: int, tol: float = 1e-7
) -> dict[str, Floats]:
    """A table's columns, from the products and degrees of freedom of each hypothesis and of the `error`."""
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
            row[:4] = multivariate_test(test, hypothesis[0], error, hypothesis[1], df)
            if row[1] >= 0 and row[2] > 0 and row[3] > 0:
                row[4] = pf(row[1], row[2], row[3], lower_tail=False)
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
