"""The Wald test of linear restrictions on a fit's coefficients."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rformula.base.checks import check_flags, choose
from rformula.base.errors import RFormulaError
from rformula.base.keywords import refuse_others
from rformula.base.numbers import NA, Floats
from rformula.evaluation.functions import builtin
from rformula.models.addons.arguments import Model, as_fit, either_spelling, is_aliased, require_residuals
from rformula.models.addons.estimates import kept_estimates, quadratic_form, wald_columns
from rformula.models.addons.heteroscedastic import adjusted_covariance
from rformula.models.addons.restrictions import left_side, restrictions
from rformula.models.generalized.fit import GeneralizedModel
from rformula.models.linear.fit import LinearModel
from rformula.models.tables import AnovaTable
from rformula.syntax.deparser import deparse_lines


@dataclass(frozen=True, eq=False, repr=False)
class HypothesisTable(AnovaTable):
    """Beside the test, it has each restriction's sides, the `value` of their difference, and its `vcov`."""

    left_sides: tuple[str, ...] = ()
    rhs: Any = None
    value: Any = None
    vcov: Any = None


@builtin
def linearHypothesis(
    model: Any,
    hypothesis_matrix: Any,
    rhs: Any = None,
    test: str | None = None,
    vcov: Any = None,
    white_adjust: Any = False,
    singular_ok: bool = False,
    **arguments: Any,
) -> HypothesisTable:
    """Test restrictions given as equations, such as "2*wt = hp + 1", or as a matrix and its `rhs`.

    `test` is "F", the default for a linear model, or "Chisq". `vcov` (or `vcov_`) is a matrix or a function
    of the fit. `white_adjust` is True or a type of `hccm`.

    >>> from rformula import linearHypothesis, lm
    >>> from rformula.datasets import mtcars
    >>> print(round(linearHypothesis(lm("mpg ~ wt + drat", mtcars), "drat = 0")["2", "F"], 4))
    0.9781
    """
    check_flags(singular_ok=singular_ok)
    fit = as_fit(model, "linearHypothesis")
    require_residuals(fit)
    vcov = adjusted_covariance(fit, either_spelling(vcov, arguments, "vcov_"), white_adjust)
    refuse_others(arguments, ["rhs", "test", "vcov", "white_adjust", "singular_ok"])
    usual = "Chisq" if isinstance(fit, GeneralizedModel) else "F"
    test = usual if test is None else choose(test, ("F", "Chisq"), "test")
    if is_aliased(fit) and not singular_ok:
        message = "there are aliased coefficients in the model" + "." * (
            not isinstance(fit, GeneralizedModel)
        )
        raise RFormulaError(message, hint="Pass singular_ok=True to test the others.")
    names, estimates, covariance = kept_estimates(fit, vcov)
    matrix, right, equations = restrictions(hypothesis_matrix, rhs, names)
    value, spread = matrix @ estimates - right, matrix @ covariance @ matrix.T
    columns = _columns(fit, quadratic_form(value, spread), len(matrix), test, vcov is None)
    heading = [
        "\nLinear hypothesis test:",
        *equations,
        "",
        "Model 1: restricted model\nModel 2: " + "\n".join(deparse_lines(fit.terms.tree)),
        "" if vcov is None else "\nNote: Coefficient covariance matrix supplied.\n",
    ]
    sides = tuple(left_side(row, names) for row in matrix)
    table = HypothesisTable.of(heading, None, columns)
    return replace(table, left_sides=sides, rhs=right, value=value, vcov=spread)


def _columns(fit: Model, statistic: float, count: int, test: str, own_covariance: bool) -> dict[str, Floats]:
    df, statistics = np.array([NA, count]), np.array([NA, statistic])
    columns = {"Res.Df": np.array([fit.df_residual + count, fit.df_residual]), "Df": df}
    if own_covariance and isinstance(fit, LinearModel):
        change = statistic * fit.residual_variance
        rss = np.array([fit.deviance() + change, fit.deviance()])
        columns = {"Res.Df": columns["Res.Df"], "RSS": rss, "Df": df, "Sum of Sq": np.array([NA, change])}
    return columns | wald_columns(test, statistics, df, fit.df_residual)
