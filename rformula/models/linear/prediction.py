"""Predictions of a linear predictor, with their standard errors and intervals."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf, sqrt
from typing import TYPE_CHECKING, Any

import numpy as np

from rformula.base.errors import RFormulaError, choose, warn
from rformula.base.numbers import NA, Floats
from rformula.base.options import na_action_name
from rformula.design.designs import Design, Rows
from rformula.design.formulas import as_formula, is_formula
from rformula.design.request import as_code
from rformula.evaluation.evaluator import evaluate
from rformula.models.fits import Fit, tail_probabilities
from rformula.numerics.distributions import qt
from rformula.syntax.tree import Node
from rformula.values.coercion import as_numbers
from rformula.values.from_python import as_vector
from rformula.values.lists import NamedList
from rformula.values.scalars import Named
from rformula.values.to_python import to_python
from rformula.values.vectors import Vector, doubles, integers, matrix

if TYPE_CHECKING:
    from rformula.models.linear.fit import LinearModel

_DEFICIENT = "prediction from rank-deficient fit"


def predict_linear(
    fit: LinearModel,
    newdata: Any = None,
    se_fit: bool = False,
    scale: float | None = None,
    df: float = inf,
    interval: str = "none",
    level: float = 0.95,
    type: str = "response",
    terms: Any = None,
    na_action: Any = "na.pass",
    pred_var: Any = None,
    weights: Any = None,
    rankdeficient: str = "warnif",
    tol: float = 1e-6,
) -> Any:
    """Predictions for `newdata`, or for the rows of the fit.

    They are a Series; with an `interval` ("confidence" or "prediction") or `type="terms"` a DataFrame;
    and with `se_fit` a dict of `fit`, `se.fit`, `df` and `residual.scale`.
    The arguments are those of R's `predict.lm`.
    """
    interval = choose(interval, ("none", "confidence", "prediction"), "interval")
    by_term = choose(type, ("response", "terms"), "type") == "terms"
    design = rows_to_predict(fit, newdata, na_action)
    variance, df = (fit.residual_variance, fit.df_residual) if scale is None else (scale**2, df)
    needs_errors = se_fit or interval != "none"
    if by_term:
        if fit.rank < len(fit.column_names):  # for its warnings
            linear_predictions(fit, design, rankdeficient, tol)
        values = term_contributions(fit, design, terms)
        leverages = term_leverages(fit, design, terms) if needs_errors else None
    else:
        values = linear_predictions(fit, design, rankdeficient, tol)
        leverages = design.per_row(lambda part: doubles(leverages_of(fit, part))) if needs_errors else None
    if leverages is None:
        return to_python(values)
    variances = leverages.data * variance
    if design is fit.design and leverages.row_count > design.size:  # rows that were put back stay NA
        variances[np.isnan(leverages.data)] = NA
    if by_term:  # a term whose columns are all aliased has no error, even where the variance is unknown
        aliased = np.array([not own for own in _term_columns(fit, terms).values()], bool)
        variances[np.repeat(aliased, leverages.row_count) & (leverages.data == 0)] = 0
    errors = Vector("double", np.sqrt(variances), leverages.attributes)
    limits = {}
    if interval != "none":
        spread = np.square(errors.array.T)
        if interval == "prediction":
            spread = spread + _future_variance(fit, design, newdata, variance, pred_var, weights)
        half = (qt(tail_probabilities(level)[0], df) * np.sqrt(spread)).ravel()
        half[np.isnan(values.data)] = 0  # so that a missing prediction has missing limits
        limits = {"lwr": values.data + half, "upr": values.data - half}
        if not by_term:
            values = matrix(np.array([values.data, *limits.values()]).T, values.row_labels, ("fit", *limits))
            if not se_fit:
                return to_python(values)
            limits = {}
    kept = values.attributes if len(values) else values.shape_attributes()
    bounds = {name: to_python(Vector("double", data, kept)) for name, data in limits.items()}
    if not se_fit and errors.row_count > design.size:  # R pads the errors only if they were asked for
        omitted = np.asarray(design.in_memory().frame.omitted)
        errors = errors.take_rows(np.setdiff1d(np.arange(errors.row_count), omitted))
    shown = to_python(errors if by_term or _names_errors(fit, design) else unnamed_errors(fit, errors.data))
    return NamedList(
        {
            "fit": to_python(values),
            "se.fit": shown,
            **bounds,
            "df": df,
            "residual.scale": Named(sqrt(variance)),
        }
    )


def unnamed_errors(fit: Fit, errors: Floats) -> Vector:
    """With no coefficients, R gives a zero for each row of the fit, whatever rows were asked for."""
    return doubles(errors if fit.rank else np.zeros(fit.design.size))


def _names_errors(fit: LinearModel, design: Rows) -> bool:
    """Whether R's standard errors have the rows' names. Several of its ways to them lose the names."""
    from_the_fit_alone = design is fit.design and not fit.is_weighted
    return fit.rank > 1 and design.size > 1 and not from_the_fit_alone


def rows_to_predict(fit: Fit, newdata: Any, na_action: Any, offset_argument: bool = True) -> Rows:
    if newdata is None:
        return fit.design
    action = na_action_name(na_action)
    blueprint = fit.setup.blueprint if offset_argument else replace(fit.setup.blueprint, offset=None)
    # R pads only the rows of the fit itself.
    design = blueprint.replay(newdata, "na.omit" if action == "na.exclude" else action)
    is_full_rank = fit.rank == len(fit.column_names)  # otherwise R picks its columns in another way
    if (fit.terms.response,) in fit.terms.members and len(fit.terms.members) > 1 and is_full_rank:
        raise RFormulaError("subscript out of bounds", hint="The model has its response among its terms.")
    return design


def linear_predictions(fit: Fit, design: Rows, rankdeficient: str, tol: float) -> Vector:
    policy = choose(rankdeficient, ("warnif", "simple", "non-estim", "NA", "NAwarn"), "rankdeficient")
    values = design.per_row(lambda part: doubles(fit.linear_predictor_of(part)[0]))
    # What is missing from an aliased column alone does not matter, and an infinity times zero does.
    is_deficient = fit.rank < len(fit.column_names)
    if design is not fit.design and (
        np.isinf(values.data).any() or (is_deficient and np.isnan(values.data).any())
    ):
        values = design.per_row(lambda part: doubles(from_kept_columns(fit, part)[:, 0]))
    if not is_deficient or design is fit.design:
        return values.with_attributes({"non-estim": integers([])}) if policy == "non-estim" else values
    if policy == "simple":
        warn(f'{_DEFICIENT}; consider predict(., rankdeficient="NA")')
        return values
    directions = fit.solution.null_space()

    def outside(rows: Floats) -> Floats:
        return np.linalg.norm(rows @ directions, axis=1) >= tol * np.linalg.norm(rows, axis=1)

    flags = design.per_row(lambda part: doubles(_over_rows(part, outside)))
    doubtful = np.flatnonzero(flags.data == 1)
    if not len(doubtful) and policy != "non-estim":
        return values
    if policy in ("NA", "NAwarn"):
        if policy == "NAwarn":
            warn(f"{_DEFICIENT}: NAs produced for non-estimable cases")
        return Vector("double", np.where(flags.data == 1, NA, values.data), values.attributes)
    if policy == "warnif":
        warn(f'{_DEFICIENT}; attr(*, "non-estim") has doubtful cases')
    return values.with_attributes({"non-estim": integers(doubtful + 1, flags.take(doubtful).row_labels)})


def from_kept_columns(fit: Fit, design: Design) -> Floats:
    """The predictions, with a column for each response."""
    estimates = fit.solution.estimates
    total = _over_rows(design, lambda rows: rows[:, fit.solution.kept] @ estimates, estimates.shape[1])
    return total if design.offset is None else total + design.offset[:, None]


def _over_rows(design: Design, work: Callable[[Floats], Floats], width: int | None = None) -> Floats:
    """`work` on the written-out rows of the design, a block at a time."""
    results = np.empty((design.size,) if width is None else (design.size, width))
    with np.errstate(all="ignore"):
        for place, block in design.blocks(dense=True):
            results[place] = work(block.filled())
    return results


def leverages_of(fit: Fit, design: Design) -> Floats:
    """x'(X'WX)⁻¹x for each row x of the design."""
    kept = slice(None) if fit.rank == len(fit.column_names) else fit.solution.kept
    return _over_rows(design, lambda rows: _squared_lengths(rows[:, kept] @ fit.solution.inverse_factor))


def _squared_lengths(rows: Floats) -> Floats:
    return np.einsum("ij,ij->i", rows, rows)


def _term_columns(fit: Fit, chosen: Any) -> dict[str, list[int]]:
    labels = fit.terms.term_labels
    if (fit.terms.response,) in fit.terms.members:
        count = len(labels) + fit.terms.intercept
        message = f"invalid 'labels'; length {count} should be 1 or {count - 1}"
        raise RFormulaError(message, hint="The model has its response among its terms.")
    wanted = as_vector(labels if chosen is None else chosen, "terms")
    names: Sequence[str] = (
        wanted.data.tolist()
        if wanted.kind == "character"
        else [labels[int(i) - 1] for i in wanted.data if 1 <= i <= len(labels)]
    )
    if len(names) < len(wanted) or not set(names) <= set(labels):
        raise RFormulaError("subscript out of bounds", hint=f"The terms are {', '.join(labels)}.")
    assign = fit.design.layout.assign
    return {
        name: [column for column in fit.solution.kept if assign[column] == labels.index(name) + 1]
        for name in names
    }


@np.errstate(all="ignore")
def _column_means(fit: Fit) -> Floats:
    def sums(part: Design) -> Floats:
        total = np.zeros(len(fit.column_names))
        return sum((block.products_with(np.ones((1, block.size)))[:, 0] for _, block in part.blocks()), total)

    return fit.design.reduce(sums, operator.add) / fit.design.size * fit.terms.intercept


def _by_term(
    fit: Fit, design: Rows, chosen: Any, work: Callable[[Floats, list[int]], Floats]
) -> Callable[[Design], Vector]:
    columns, means = _term_columns(fit, chosen), _column_means(fit)

    def terms_of(rows: Floats) -> Floats:
        return (
            np.array([work(rows[:, own] - means[own], own) for own in columns.values()])
            .reshape(-1, len(rows))
            .T
        )

    return lambda part: matrix(_over_rows(part, terms_of, len(columns)), None, list(columns))


def _term_table(fit: Fit, design: Rows, work: Callable[[Design], Vector]) -> Vector:
    """With no terms, R's table has the rows of the fit, and no names."""
    if fit.terms.members:
        return design.per_row(work)
    return fit.design.per_row(work).with_attributes({"dimnames": (None, None)})


@np.errstate(all="ignore")
def term_contributions(
    fit: Fit, design: Rows, chosen: Any = None, plus: Callable[[Design], Floats] | None = None
) -> Vector:
    """Each term's part of the prediction, about its mean over the rows of the fit."""
    coefficients = fit.solution.coefficients(aliased=0)[:, 0]
    contributions = _by_term(fit, design, chosen, lambda rows, own: rows @ coefficients[own])

    def with_addition(part: Design) -> Vector:
        values = contributions(part)
        return (
            values if plus is None else matrix(values.array + plus(part)[:, None], None, values.dimnames(1))
        )

    values = _term_table(fit, design, with_addition)
    if (design is fit.design and values.row_count > design.size) or (
        plus and not fit.terms.members
    ):  # where R loses the constant
        return values
    return values.with_attributes({"constant": doubles(_column_means(fit) @ coefficients)})


def term_leverages(fit: Fit, design: Rows, chosen: Any) -> Vector:
    roots = dict(zip(fit.solution.kept, fit.solution.inverse_factor))

    def leverages(rows: Floats, own: list[int]) -> Floats:
        return _squared_lengths(rows @ np.reshape([roots[column] for column in own], (len(own), fit.rank)))

    return _term_table(fit, design, _by_term(fit, design, chosen, leverages))


def _future_variance(
    fit: LinearModel, design: Rows, newdata: Any, variance: float, pred_var: Any, weights: Any
) -> Floats | float:
    if newdata is None:
        warn("predictions on current data refer to _future_ responses\n")
    if pred_var is not None:
        return _one_for_each(as_vector(pred_var, "pred_var"), design, "pred_var")
    if weights is None and fit.is_weighted:
        if newdata is None:
            warn("assuming prediction variance inversely proportional to weights used for fitting\n")
            return variance / fit.series(lambda part: part.weights).to_numpy()
        warn("Assuming constant prediction variance even though model fit is weighted\n")
    if weights is None:
        return variance
    if newdata is not None:
        request = fit.setup.request.on(fit.setup.blueprint.as_new_data(newdata))
    elif is_formula(weights):  # as in R, it sees the model frame and not the data
        request = fit.setup.request.on(design.in_memory().frame.as_frame())
    else:
        request = fit.setup.request.loaded()
    code = as_formula(weights).right if is_formula(weights) else as_code(weights, "weights", request.data)
    values = evaluate(code, request.data_scope()) if isinstance(code, Node) else code
    return variance / _one_for_each(as_vector(values, "weights"), design, "weights")


def _one_for_each(values: Vector, design: Rows, name: str) -> Floats:
    frame = design.in_memory().frame
    if len(values) == len(frame.all_labels) > 1:
        return frame.labelled(frame.in_use(values)).data
    if len(values) not in (1, design.size):
        raise RFormulaError(f"'{name}' must have one value, or one for each of the {design.size} rows")
    return as_numbers(values)
