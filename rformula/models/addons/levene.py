"""Levene's test that groups have equal variances."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, missing_argument, unused_argument, warn
from rformula.base.numbers import NA, Floats
from rformula.design.formulas import is_formula
from rformula.design.frames import ModelFrame, frame_for_call
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Function, as_function, builtin
from rformula.evaluation.python_variables import aligned
from rformula.models.addons.arguments import result_of
from rformula.models.comparison import f_tests
from rformula.models.fits import Fit
from rformula.models.tables import AnovaTable
from rformula.syntax.deparser import deparse
from rformula.values.coercion import as_factor
from rformula.values.from_python import as_r, as_vector
from rformula.values.vectors import Factor, Positions, Vector, doubles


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
        if group is not None or data is not None:
            raise unused_argument("group" if data is None else "data", hint="A fit has its own.")
        values, codes = _crossed_groups(y.design.in_memory().frame)
    elif is_formula(y):
        values, codes = _crossed_groups(frame_for_call(site, y, group if data is None else data))
    else:
        values, codes = _given_groups(site, y, group)
    if not values.holds_numbers or values.kind == "logical":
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
        raise missing_argument("group")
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
    return np.array([result_of(function, doubles(part), **named) for part in parts], float)


def _one_way(values: Floats, codes: Positions) -> dict[str, Floats]:
    sizes = np.bincount(codes)
    means = np.bincount(codes, values) / sizes
    between, within = sizes @ np.square(means - values.mean()), np.square(values - means[codes]).sum()
    if within < 1e-10 * (values @ values):
        warn("ANOVA F-tests on an essentially perfect fit are unreliable")
    df = np.array([len(sizes) - 1, len(values) - len(sizes)], float)
    tests = f_tests(np.array([between, NA]), np.array([df[0], NA]), within / (df[1] or np.nan), df[1])
    return {"Df": df, "F value": tests["F"], "Pr(>F)": tests["Pr(>F)"]}
