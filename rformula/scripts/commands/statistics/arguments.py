"""What these commands ask of their arguments: numbers, a matrix, or a fit and its data."""

from __future__ import annotations

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported, unused_argument
from rformula.base.numbers import Floats
from rformula.design.formulas import Formula
from rformula.evaluation.builtins.matrices import as_matrix
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Promises
from rformula.evaluation.matching import Supplied
from rformula.models.fits import Fit
from rformula.scripts.calling import called, r_function
from rformula.values.labels import Labels
from rformula.values.vectors import Frame, Value, Vector, doubles, is_matrix, matrix


def numbers_in(x: Vector, message: str = "'x' must be numeric") -> Floats:
    if not x.holds_numbers:
        raise RFormulaError(message)
    return x.data


def numeric_matrix(x: Vector, argument: str = "x") -> Vector:
    x = as_matrix(x)
    if not x.holds_numbers:
        raise RFormulaError(f"'{argument}' must be a numeric matrix")
    return x


def finite_cells(x: Vector) -> Floats:
    cells = numeric_matrix(x).array
    if not np.isfinite(cells).all():
        raise RFormulaError("infinite or missing values in 'x'")
    if not cells.size:
        raise RFormulaError("a dimension is zero")
    return cells


def shaped_like(model: Vector, columns: Floats, rows: Labels | None = None) -> Vector:
    """A result for each column of `model`: a vector where the model is one."""
    if isinstance(model, Frame) or is_matrix(model):
        return matrix(columns, rows, as_matrix(model).dimnames(1))
    return doubles(columns, rows)


def refuse_among(dots: Promises, *names: str) -> None:
    """Arguments that R's function would heed, and that ours would pass on or pass over."""
    for dot in dots:
        if dot.name and dot.name in names:
            raise unused_argument(dot.name)


def fit_from(
    scope: Environment, object: Supplied, dots: Promises, fitter: str = "lm"
) -> tuple[Value, Promises]:
    """The object and the other arguments. A formula is fitted first, which uses those up."""
    if isinstance(object.value, Formula):
        return r_function(fitter).apply([object, *dots], scope), []
    return object.value, dots


def design_of(scope: Environment, fit: Fit) -> Vector:
    return called("model.matrix", scope, fit)


def response_of(scope: Environment, fit: Fit) -> Vector:
    return called("model.response", scope, called("model.frame", scope, fit))


def ordinary_fit(scope: Environment, formula: Supplied, dots: Promises) -> tuple[Fit, Vector, Vector]:
    """`lm`'s fit, design and response, for an estimator that takes the same data in another way."""
    for dot in dots:
        if dot.name not in (None, "data", "subset", "na.action", "contrasts"):
            raise unused_argument(dot.name or "")
    if not isinstance(formula.value, Formula):
        raise Unsupported("a model that is not given as a formula is not supported")
    fit, _ = fit_from(scope, formula, dots)
    if fit.has_offset or (y := response_of(scope, fit)).dim:
        raise Unsupported("an offset or several responses are not supported")
    return fit, design_of(scope, fit), y
