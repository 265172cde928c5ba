"""Confidence and prediction intervals about the predictions of a linear model."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from rformula.base.errors import Unsupported, warn
from rformula.base.numbers import Floats
from rformula.design.designs import Rows
from rformula.design.formulas import as_formula, is_formula
from rformula.design.request import as_code
from rformula.evaluation.evaluator import evaluate
from rformula.models.confidence import tail_probabilities
from rformula.models.fits import Fit
from rformula.numerics.distributions import qt
from rformula.syntax.tree import Node
from rformula.values.coercion import as_numbers
from rformula.values.from_python import as_vector
from rformula.values.vectors import Vector, matrix

if TYPE_CHECKING:
    from rformula.models.linear.fit import LinearModel


def unless_missing(given: Floats | float, derived: Floats) -> Floats:
    """Where NA meets NaN, NumPy may hand on either. This keeps the one that was given."""
    return np.where(np.isnan(given), given, derived)


def limits_about(
    values: Floats, spreads: Floats, errors: Floats, level: float, df: float
) -> dict[str, Floats]:
    """`spreads` are the standard `errors`, widened by those of a new response for a prediction interval."""
    quantile = qt(tail_probabilities(level)[0], df)
    # In R, a missing error hides the NaN of a quantile, unless there is only the one.
    below = unless_missing(errors if len(errors) != 1 else quantile, quantile * spreads)
    return {"lwr": unless_missing(below, values + below), "upr": unless_missing(below, values - below)}


def interval_matrix(fit: Fit, design: Rows, values: Vector, limits: dict[str, Floats]) -> Vector:
    """With no coefficients, R recycles the rows over those of the fit. We do too, if they are all alike."""
    table, titles = np.column_stack([values.data, *limits.values()]), ("fit", *limits)
    asked, own = design.size, fit.design.size
    if fit.rank or asked == own or not 0 < asked <= 2 * own or len(np.unique(table, axis=0)) > 1:
        return matrix(table, values.row_labels, titles)
    if 2 * own % asked:
        warn("longer object length is not a multiple of shorter object length")
    if own % asked:
        warn("number of rows of result is not a multiple of vector length (arg 1)")
    return matrix(np.tile(table[0], (own, 1)), None, titles)


@np.errstate(divide="ignore", invalid="ignore")  # a weight of zero makes it infinite
def future_variance(
    fit: LinearModel, design: Rows, newdata: Any, variance: float, pred_var: Any, weights: Any
) -> Floats | float:
    """The variance of a new response about its mean."""
    has_own_weights = weights is None and fit.is_weighted
    if newdata is None:
        warn("predictions on current data refer to _future_ responses\n")
        if has_own_weights:
            warn("assuming prediction variance inversely proportional to weights used for fitting\n")
    given = None if weights is None else _weights(fit, design, newdata, weights)
    if pred_var is not None:
        return _one_for_each(as_vector(pred_var, "pred_var"), design, "pred_var")
    if given is not None:
        return variance / _one_for_each(given, design, "weights")
    if has_own_weights:
        if newdata is None:
            return variance / fit.series(lambda part: part.weights).to_numpy()
        warn("Assuming constant prediction variance even though model fit is weighted\n")
    return variance


def _weights(fit: Fit, design: Rows, newdata: Any, weights: Any) -> Vector:
    """The weights of new responses, given as numbers, as a string of R or as a one-sided formula."""
    if newdata is not None:
        request = fit.setup.request.on(fit.setup.blueprint.as_new_data(newdata))
    elif is_formula(weights):  # as in R, it sees the model frame and not the data
        request = fit.setup.request.on(design.in_memory().frame.as_frame())
    else:
        request = fit.setup.request.loaded()
    code = as_formula(weights).right if is_formula(weights) else as_code(weights, "weights", request.data)
    values = evaluate(code, request.data_scope()) if isinstance(code, Node) else code
    return as_vector(values, "weights")


def _one_for_each(values: Vector, design: Rows, name: str) -> Floats:
    frame = design.in_memory().frame
    if len(values) == len(frame.all_labels) > 1:
        return frame.labelled(frame.in_use(values)).data
    if len(values) not in (1, design.size):
        raise Unsupported(f"'{name}' must have one value, or one for each of the {design.size} rows")
    return as_numbers(values)
