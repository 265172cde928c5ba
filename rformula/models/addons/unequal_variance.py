"""Tests of whether the errors' variance is constant: Breusch-Pagan's, and car's score test."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import chdtrc

from rformula.base.checks import check_flags
from rformula.base.errors import RFormulaError
from rformula.base.result import Result
from rformula.design.coding import code_frame
from rformula.design.formulas import Formula, as_formula
from rformula.design.request import as_data
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.functions import builtin
from rformula.models.addons.arguments import as_fit, fit_or_formula
from rformula.models.addons.regressions import has_padded_weights, model_name, plain_regression, regressed
from rformula.models.addons.variables import frame_beside
from rformula.models.classical.htest import HTest, chi_squared_test
from rformula.models.generalized.fit import GeneralizedModel
from rformula.numerics.least_squares import RANK_TOLERANCE
from rformula.values.scalars import Named


@builtin
@sees_caller
def bptest(
    site: CallSite, formula: Any, varformula: Any = None, studentize: bool = True, data: Any = None
) -> HTest:
    """The Breusch-Pagan test of a fit or a formula, against its own regressors or those of `varformula`.

    >>> from rformula import bptest
    >>> from rformula.datasets import cars
    >>> round(bptest("dist ~ speed", data=cars).statistic, 4)
    3.2149
    """
    check_flags(studentize=studentize)
    fit = fit_or_formula(site, formula, data, "bptest")
    if has_padded_weights(fit):
        raise RFormulaError("incompatible dimensions", hint="The weights have gaps. Fit with na.omit.")
    weights = fit.design.in_memory().weights
    design, solution, _, residuals = plain_regression(fit, weights)
    if varformula is not None:
        design = code_frame(frame_beside(site, fit, varformula, data), None)
    if design.layout.width < 2:
        raise RFormulaError(
            "the auxiliary variance regression requires at least an intercept and a regressor"
        )
    variance = solution.rss / fit.observations
    excess = np.square(residuals) - variance
    auxiliary = regressed(design, excess, weights=weights)
    spread = excess @ excess / fit.observations
    with np.errstate(all="ignore"):
        statistic = np.square(auxiliary.effects).sum() / (spread if studentize else 2 * variance**2)
    method = "studentized " * bool(studentize) + "Breusch-Pagan test"
    test = chi_squared_test(Named(statistic, "BP"), auxiliary.rank - 1, method, model_name(site, formula))
    return replace(test, p_value=Named(test.p_value or 0, "BP"))


@dataclass(frozen=True, eq=False, repr=False)
class ScoreTest(Result):
    """The result of `ncvTest`."""

    formula: Formula
    ChiSquare: float
    Df: int
    p: float

    formula_name = "Variance"
    test = "Non-constant Variance Score Test"
    r_class = ("chisqTest",)
    r_fields = ("formula", "formula.name", "ChiSquare", "Df", "p", "test")


@builtin
@sees_caller
def ncvTest(site: CallSite, model: Any, var_formula: Any = None, data: Any = None) -> ScoreTest:
    """The score test that the variance changes with the fitted values, or with the terms of `var_formula`.

    >>> from rformula import lm, ncvTest
    >>> from rformula.datasets import cars
    >>> round(ncvTest(lm("dist ~ speed", cars)).ChiSquare, 4)
    4.6502
    """
    fit = as_fit(model, "ncvTest")
    if isinstance(fit, GeneralizedModel):
        raise RFormulaError("requires lm object")
    design = fit.design.in_memory()
    scaled = np.square(fit.residuals_of(design, weighted=True)[0]) * design.size / (fit.deviance() or np.nan)
    if var_formula is None:
        as_data(data)
        fitted = fit.linear_predictor_of(design)[0]
        centred = fitted - fitted.mean()
        varies = np.linalg.norm(centred) > RANK_TOLERANCE * np.linalg.norm(fitted)
        effects = np.array([centred @ scaled / np.linalg.norm(centred)] if varies else [])
    else:
        if (used := len(design.frame.subset_labels)) != (given := len(design.frame.all_labels)):
            hint = "Fit to the rows that are wanted, in place of giving 'subset'."
            raise RFormulaError(f"replacement has {used} rows, data has {given}", hint=hint)
        design = code_frame(frame_beside(site, fit, var_formula, data), None)
        if (absent := np.isnan(design.matrix()).any(axis=1)).any():
            design, scaled = design.only(np.flatnonzero(~absent)), scaled[~absent]
        effects = regressed(design, scaled).effects[int(design.layout.terms.intercept) :]
    statistic, df = float(np.square(effects).sum() / 2), len(effects)
    formula = as_formula("~fitted.values" if var_formula is None else var_formula)
    return ScoreTest(formula, statistic, df, float(chdtrc(df, statistic)) if df else 1.0)
