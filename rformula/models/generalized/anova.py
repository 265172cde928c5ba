"""The analysis of deviance of one generalised linear model, or of several."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import NA, Floats
from rformula.models.comparison import changes, chi_squared_tests, comparable, drops, f_tests, model_list
from rformula.models.generalized.scores import score_statistic
from rformula.models.generalized.summary import dispersion_and_df
from rformula.models.tables import AnovaTable
from rformula.syntax.deparser import deparse

if TYPE_CHECKING:
    from rformula.models.generalized.fit import GeneralizedModel

_TITLE = "Analysis of Deviance Table\n"


def deviance_anova(
    fit: GeneralizedModel, *others: Any, dispersion: float | None = None, test: Any = None
) -> AnovaTable:
    """The terms of this fit added in turn, or its comparison with `others`.

    `test` is "Chisq", "LRT", "Rao", "F", "Cp" or False. By default it is F where the dispersion is estimated.
    """
    fits = comparable(fit, others)
    largest = min(fits, key=lambda fit: fit.df_residual)
    if test is None:
        test = "F" if dispersion is None and not largest.has_fixed_dispersion else "Chisq"
    test = test is not False and choose(test, ("Rao", "LRT", "Chisq", "F", "Cp"), "test")
    table = _comparison(fits, test == "Rao") if len(fits) > 1 else _sequential(fit, test == "Rao")
    return table.with_columns(_tests(table, test, largest, dispersion)) if test else table


def _sequential(fit: GeneralizedModel, with_scores: bool) -> AnovaTable:
    labels, assign = fit.terms.term_labels, fit.assign
    ends_in_response = fit.terms.response_term == len(labels)
    if ends_in_response and len(labels) > 1:
        raise RFormulaError("invalid 'dimnames' given for data frame", hint="The last term is the response.")
    columns = [np.flatnonzero(assign <= number).tolist() for number in range(len(labels) + 1)]
    null = [fit.submodel(columns[0])] if with_scores else []
    steps = [*map(fit.submodel, columns[1:-1]), fit.estimate][: len(labels)]
    residual_df = np.array([fit.df_null, *(step.df_residual for step in steps)], float)
    deviances = np.array([fit.null_deviance, *(step.deviance for step in steps)])
    df, change = _changes([fit], residual_df, deviances)
    table = {
        "Df": df,
        "Deviance": np.append(NA, np.maximum(change[1:], 0)),
        "Resid. Df": residual_df,
        "Resid. Dev": deviances,
    }
    if with_scores:
        pairs = zip([*null, *steps], columns[1:])
        scores = (score_statistic(step, fit.design, own, centred=fit.terms.intercept) for step, own in pairs)
        table["Rao"] = np.array([NA, *([NA] if ends_in_response else scores)])
    heading = (
        f"{_TITLE}\nModel: {fit.family.family}, link: {fit.family.link}\n\n"
        f"Response: {deparse(fit.terms.variables[0], backtick=False)}\n\n"
        "Terms added sequentially (first to last)\n\n"
    )
    return AnovaTable.of([heading], ["NULL", *labels], table)


def _comparison(fits: Sequence[GeneralizedModel], with_scores: bool) -> AnovaTable:
    residual_df = np.array([fit.df_residual for fit in fits], float)
    deviances = np.array([fit.deviance for fit in fits])
    df, change = _changes(fits, residual_df, deviances)
    table = {"Resid. Df": residual_df, "Resid. Dev": deviances, "Df": df, "Deviance": change}
    if with_scores:
        table["Rao"] = np.array([NA, *(_score(*pair) for pair in pairwise(fits))])
    return AnovaTable.of([_TITLE, model_list(fits)], None, table)


def _changes(fits: Sequence[GeneralizedModel], df: Floats, deviances: Floats) -> tuple[Floats, Floats]:
    """The rounding errors of small fits are R's, and so are shown."""
    rounds_as_r = all(fit.rounds_as_r for fit in fits)
    return (drops(df), drops(deviances)) if rounds_as_r else changes(df, deviances)


def _score(first: GeneralizedModel, second: GeneralizedModel) -> float:
    """Negative where the second model is the smaller."""
    smaller, larger = (first, second) if first.df_residual > second.df_residual else (second, first)
    score = score_statistic(smaller.estimate, larger.design, centred=smaller.terms.intercept)
    return -score if first.df_residual < second.df_residual else score


def _tests(table: AnovaTable, test: str, largest: GeneralizedModel, dispersion: Any) -> dict[str, Floats]:
    scale = dispersion_and_df(largest, dispersion)[0]
    df, change = table.column("Df"), table.column("Rao" if test == "Rao" else "Deviance")
    if test == "Cp":
        parameters = largest.design.size - table.column("Resid. Df")
        return {"Cp": table.column("Resid. Dev") + 2 * scale * parameters}
    if test != "F":
        return chi_squared_tests(change, df, scale)
    if largest.has_fixed_dispersion:
        warn(f"using F test with a '{largest.family.family}' family is inappropriate")
        return f_tests(change, df, scale, np.inf)
    return f_tests(change, df, scale, largest.df_residual) if largest.df_residual else {}
