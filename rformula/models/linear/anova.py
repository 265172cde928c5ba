"""The analysis of variance of one linear model, or of several."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from rformula.base.checks import choose, one_number
from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import NA
from rformula.models.comparison import changes, chi_squared_tests, comparable, drops, f_tests, model_list
from rformula.models.fits import Fit
from rformula.models.linear.summary import factor_response
from rformula.models.tables import AnovaTable
from rformula.numerics.least_squares import Solution
from rformula.syntax.deparser import deparse_lines

if TYPE_CHECKING:
    from rformula.models.linear.fit import LinearModel

TITLE = "Analysis of Variance Table\n"
_UNKNOWN_SQUARES = "missing value where TRUE/FALSE needed"


def linear_anova(fit: LinearModel, others: Sequence[Fit], test: str | None, scale: float) -> AnovaTable:
    """As in R, the table of a single fit has F tests whatever `test` and `scale` are."""
    test = None if test is None else choose(test, ("Rao", "LRT", "Chisq", "F", "Cp"), "test")
    scale, fits = one_number(scale, "scale"), comparable(fit, others)
    return _sequential(fit) if len(fits) == 1 else _comparison(fits, test, scale)


def is_perfect(deviance: float, solution: Solution, fit: LinearModel) -> bool:
    """Whether the residuals are as nothing beside the fitted values, which hold any offset of the `fit`."""
    fitted = solution.effects[:, 0]
    if fit.has_offset and not fit.design.is_streamed:
        design = fit.design.in_memory()  # where the answer is in doubt, the responses are as good as fitted
        fitted = design.responses[0] * (1 if design.weights is None else np.sqrt(design.weights))
    return deviance < 1e-10 * float(fitted @ fitted)


def _sequential(fit: LinearModel) -> AnovaTable:
    fit.check_residuals()
    if fit.has_factor_response:
        raise factor_response(fit, _UNKNOWN_SQUARES)
    if np.isnan(fit.deviance()):
        raise RFormulaError(_UNKNOWN_SQUARES, hint="The response is not a number in every row.")
    squares = np.square(fit.solution.effects[:, 0])
    if is_perfect(fit.deviance(), fit.solution, fit):
        warn("ANOVA F-tests on an essentially perfect fit are unreliable")
    by_number = fit.solution.rows_by_term(fit.design.layout.assign)
    rows = {fit.terms.label_of(number): own for number, own in by_number.items() if number}
    df = np.array([*map(len, rows.values()), fit.df_residual], float)
    sums = np.array([*(squares[own].sum() for own in rows.values()), fit.deviance()])
    tests = f_tests(sums, np.append(df[:-1], NA), fit.residual_variance, fit.df_residual)
    means = np.append(sums[:-1] / df[:-1], fit.residual_variance)
    responses = [f"Response: {line}" for line in deparse_lines(fit.terms.variables[0], backtick=False)]
    columns = {"Df": df, "Sum Sq": sums, "Mean Sq": means, "F value": tests["F"], "Pr(>F)": tests["Pr(>F)"]}
    if fit.is_weightless:  # R has no residuals to list
        return AnovaTable.of([TITLE, *responses], [], dict.fromkeys(columns, ()))
    return AnovaTable.of([TITLE, *responses], [*rows, "Residuals"], columns)


def _comparison(fits: Sequence[LinearModel], test: str | None, scale: float) -> AnovaTable:
    residual_df = np.array([fit.df_residual for fit in fits], float)
    rss = np.array([fit.deviance() for fit in fits])
    rounds_as_r = all(fit.rounds_as_r for fit in fits)
    df, change = (drops(residual_df), drops(rss)) if rounds_as_r else changes(residual_df, rss)
    columns = {"Res.Df": residual_df, "RSS": rss, "Df": df, "Sum of Sq": change}
    largest = min(fits, key=lambda fit: fit.df_residual)
    if not scale > 0:  # from the deviance, which an infinity in a row of weight zero leaves whole
        scale = largest.deviance() / largest.df_residual if largest.df_residual else np.nan
    if test == "F":
        columns |= f_tests(change, df, scale, largest.df_residual)
    elif test == "Cp":
        columns["Cp"] = rss + 2 * scale * (largest.design.size - residual_df)
    elif test:  # at a given scale, the score and likelihood-ratio tests of linear models are the same
        columns |= chi_squared_tests(change, df, scale)
    return AnovaTable.of([TITLE, model_list(fits)], None, columns)
