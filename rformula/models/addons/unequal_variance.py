"""Tests of whether the errors' variance is constant: Breusch-Pagan's, car's score test, and Levene's."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import NA, Floats
from rformula.base.result import Result
from rformula.design.coding import code_frame
from rformula.design.formulas import Formula, as_formula, is_formula
from rformula.design.frames import ModelFrame, frame_for_call
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.environments import Environment, aligned
from rformula.evaluation.functions import Function, as_function, builtin
from rformula.models.addons.arguments import as_fit, called, fit_or_formula, frame_beside, is_glm
from rformula.models.addons.auxiliary import chi_squared_test, model_name, plain_regression, regressed
from rformula.models.classical.htest import HTest
from rformula.models.comparison import f_tests
from rformula.models.fits import Fit
from rformula.models.tables import AnovaTable
from rformula.syntax.deparser import deparse
from rformula.values.coercion import as_factor
from rformula.values.from_python import as_r, as_vector
from rformula.values.scalars import Named
from rformula.values.vectors import Factor, Positions, Vector, doubles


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
    fit = fit_or_formula(site, formula, data, "bptest")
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
    test = chi_squared_test(
        "BP", statistic, auxiliary.rank - 1, method=method, data_name=model_name(site, formula)
    )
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
    if is_glm(fit := as_fit(model, "ncvTest")):
        raise RFormulaError("requires lm object")
    design = fit.design.in_memory()
    scaled = np.square(fit.residuals_of(design, weighted=True)[0]) * design.size / (fit.deviance() or np.nan)
    if var_formula is None:
        fitted = fit.linear_predictor_of(design)[0]
        centred = fitted - fitted.mean()
        varies = np.linalg.norm(centred) > 1e-7 * np.linalg.norm(fitted)
        effects = np.array([centred @ scaled / np.linalg.norm(centred)] if varies else [])
    else:
        if (used := len(design.frame.subset_labels)) != (given := len(design.frame.all_labels)):
            hint = "Fit to the rows that are wanted, in place of giving 'subset'."
            raise RFormulaError(f"replacement has {used} rows, data has {given}", hint=hint)
        design = code_frame(frame_beside(site, fit, var_formula, data), None)
        effects = regressed(design, scaled).effects[int(design.layout.terms.intercept) :]
    statistic, df = float(np.square(effects).sum() / 2), len(effects)
    formula = as_formula("~fitted.values" if var_formula is None else var_formula)
    return ScoreTest(formula, statistic, df, float(chdtrc(df, statistic)) if df else 1.0)


@builtin
@sees_caller
def leveneTest(
    site: CallSite, y: Any, group: Any = None, center: Any = None, *, data: Any = None, **arguments: Any
) -> AnovaTable:
    """Levene's test of equal variances, for values and their `group`, a formula and its data, or a fit.

    `center` is "median" (the default), "mean" or a function, and takes the further arguments, such as `trim`.

    >>> from rformula import leveneTest
    >>> from rformula.datasets import mtcars
    >>> print(round(leveneTest("mpg ~ factor(cyl)", data=mtcars)["group", "F value"], 4))
    5.5071
    """
    if isinstance(y, Fit):
        values, codes = _crossed_groups(y.design.in_memory().frame)
    elif is_formula(y):
        values, codes = _crossed_groups(frame_for_call(site, y, group if data is None else data))
    else:
        values, codes = _given_groups(site, y, group)
    if not values.holds_numbers or isinstance(values, Factor) or values.kind == "logical":
        raise RFormulaError(f"{deparse(site.written['y'])} is not a numeric variable")
    known = (codes >= 0) & ~values.missing()
    numbers, (codes, groups) = values.data[known], pd.factorize(codes[known])
    if len(groups) < 2:
        raise RFormulaError("contrasts can be applied only to factors with 2 or more levels")
    distances = np.abs(numbers - _centres(numbers, codes, center, arguments)[codes])
    named = "median" if center is None else deparse(site.written["center"])
    # car names the first argument that it passes on to `center`, and without a formula `data` is one.
    passed = {*arguments} if isinstance(y, Fit) or is_formula(y) else {*arguments, "data"}
    further = next((f": {deparse(node)}" for name, node in site.written.items() if name in passed), "")
    heading = f"Levene's Test for Homogeneity of Variance (center = {named}{further})"
    return AnovaTable.of([heading], ["group", " "], _one_way(distances, codes))


def _crossed_groups(frame: ModelFrame) -> tuple[Vector, Positions]:
    response, *variables = frame.columns()
    if any(not isinstance(own, Factor) and own.kind in ("double", "integer") for own in variables):
        hint = "Write factor(x) for a variable whose numbers name groups."
        raise RFormulaError(
            "Levene's test is not appropriate with quantitative explanatory variables.", hint=hint
        )
    if len(variables) > 1 and "+" in deparse(frame.terms.right):
        raise RFormulaError("Model must be completely crossed formula only.", hint="Join the factors with *.")
    if len(variables) == 1 and not isinstance(variables[0], Factor):
        warn("group coerced to factor.")
    codes = np.zeros(frame.size, np.intp)
    for factor in map(as_factor, variables):
        codes = pd.factorize(codes * len(factor.levels) + factor.codes)[0]
    return response, codes


def _given_groups(site: CallSite, y: Any, group: Any) -> tuple[Vector, Positions]:
    if group is None:
        raise RFormulaError('argument "group" is missing, with no default')
    if isinstance(y, pd.Series) and isinstance(group, pd.Series):
        group = aligned(group, y.index, "group")
    values, groups = as_vector(y, "y"), as_vector(group, "group")
    if len(values) != len(groups):
        raise RFormulaError("not all arguments have the same length")
    if not isinstance(groups, Factor):
        warn(f"{deparse(site.written['group'])} coerced to factor.")
    return values, as_factor(groups).codes


def _centres(numbers: Floats, codes: Positions, center: Any, arguments: dict[str, Any]) -> Floats:
    parts = np.split(numbers[np.argsort(codes, kind="stable")], np.cumsum(np.bincount(codes))[:-1])
    if callable(center) and not isinstance(center, Function):
        return np.array([center(part, **arguments) for part in parts], float)
    function = as_function(as_r("median" if center is None else center), Environment())
    named = {name: as_r(value) for name, value in arguments.items()}
    return np.array([called(function, doubles(part), **named) for part in parts], float)


def _one_way(values: Floats, codes: Positions) -> dict[str, Floats]:
    sizes = np.bincount(codes)
    means = np.bincount(codes, values) / sizes
    between, within = sizes @ np.square(means - values.mean()), np.square(values - means[codes]).sum()
    if within < 1e-10 * (values @ values):
        warn("ANOVA F-tests on an essentially perfect fit are unreliable")
    df = np.array([len(sizes) - 1, len(values) - len(sizes)], float)
    tests = f_tests(np.array([between, NA]), np.array([df[0], NA]), within / (df[1] or np.nan), df[1])
    return {"Df": df, "F value": tests["F"], "Pr(>F)": tests["Pr(>F)"]}
