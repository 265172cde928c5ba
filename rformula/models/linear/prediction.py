"""Predictions of a linear predictor, with their standard errors and intervals."""

from __future__ import annotations

from dataclasses import replace
from math import inf, sqrt
from typing import TYPE_CHECKING, Any

import numpy as np

from rformula.base.checks import check_flags, choose, one_number
from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import NA, Floats
from rformula.base.options import na_action_name
from rformula.design.designs import Design, Rows
from rformula.models.fits import Fit
from rformula.models.linear.contributions import (
    squared_lengths,
    term_columns,
    term_contributions,
    term_leverages,
)
from rformula.models.linear.intervals import future_variance, interval_matrix, limits_about, unless_missing
from rformula.values.lists import NamedList
from rformula.values.scalars import Named
from rformula.values.to_python import to_python
from rformula.values.vectors import Vector, doubles, integers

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
    check_flags(se_fit=se_fit)
    df, tol = one_number(df, "df"), one_number(tol, "tol")
    scale = None if scale is None else one_number(scale, "scale")
    interval = choose(interval, ("none", "confidence", "prediction"), "interval")
    by_term = choose(type, ("response", "terms"), "type") == "terms"
    design = rows_to_predict(fit, newdata, na_action)
    if not by_term or fit.rank < len(fit.column_names):  # their warnings hold for the terms too
        values = linear_predictions(fit, design, rankdeficient, tol)
    if by_term:
        values = term_contributions(fit, design, terms)
    if not se_fit and interval == "none":
        return to_python(values)

    variance, df = (fit.residual_variance, fit.df_residual) if scale is None else (scale**2, df)
    errors = _term_errors(fit, design, terms, variance) if by_term else _errors(fit, design, variance)
    limits = {}
    if interval != "none":
        if by_term and terms is not None and not fit.terms.members:
            raise RFormulaError("subscript out of bounds", hint="The model has no terms.")
        variances = np.square(errors.array.T)
        if interval == "prediction":
            variances = variances + future_variance(fit, design, newdata, variance, pred_var, weights)
        limits = limits_about(values.data, np.sqrt(variances).ravel(), errors.data, level, df)
        if not by_term:
            values, limits = interval_matrix(fit, design, values, limits), {}
            if not se_fit:
                return to_python(values)

    is_padded = design is fit.design and errors.row_count > design.size
    if is_padded and not se_fit:  # R pads the errors only if they were asked for
        omitted = np.asarray(design.in_memory().frame.omitted)
        errors = errors.take_rows(np.delete(np.arange(errors.row_count), omitted))
    if not by_term and not _names_errors(fit, design):
        errors = doubles(errors.data) if design is fit.design else unnamed_errors(fit, errors.data)
    kept = values.attributes if len(values) else values.shape_attributes()
    vectors = {"fit": values, "se.fit": errors}
    vectors |= {name: Vector("double", data, kept) for name, data in limits.items()}
    converted = {name: to_python(vector) for name, vector in vectors.items()}
    return NamedList({**converted, "df": df, "residual.scale": Named(sqrt(variance))})


def _errors(fit: Fit, design: Rows, variance: float) -> Vector:
    leverages = design.per_row(lambda part: doubles(leverages_of(fit, part)))
    return _scaled(leverages, variance) if fit.rank else leverages


def _term_errors(fit: Fit, design: Rows, terms: Any, variance: float) -> Vector:
    leverages = term_leverages(fit, design, terms)
    errors = _scaled(leverages, variance)
    # A term whose columns are all aliased has no error, even where the variance is unknown.
    aliased = np.array([not own for own in term_columns(fit, terms).values()], bool)
    errors.data[np.repeat(aliased, leverages.row_count) & (leverages.data == 0)] = 0
    return errors


def _scaled(leverages: Vector, variance: float) -> Vector:
    errors = unless_missing(leverages.data, np.sqrt(leverages.data * variance))
    return Vector("double", errors, leverages.attributes)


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
    if fit.is_weightless:
        fit.check_decomposed()
    is_full_rank = fit.rank == len(fit.column_names)  # otherwise R picks its columns in another way
    if fit.terms.response_term and len(fit.terms.variables) > 1 and is_full_rank:
        fit.check_decomposed()
        raise RFormulaError("subscript out of bounds", hint="The model has its response among its terms.")
    return design


def linear_predictions(fit: Fit, design: Rows, rankdeficient: str, tol: float) -> Vector:
    """X b plus any offset. `rankdeficient` and `tol` are the arguments of R's `predict.lm`."""
    policy = choose(rankdeficient, ("warnif", "simple", "non-estim", "NA", "NAwarn"), "rankdeficient")
    values = design.per_row(lambda part: doubles(fit.linear_predictor_of(part)[0]))
    if not design.size:  # R does not name an empty result
        values = doubles(values.data)
    is_new, is_deficient = design is not fit.design, fit.rank < len(fit.column_names)
    # What is missing from an aliased column alone does not matter, and an infinity times zero does.
    if is_new and (np.isinf(values.data).any() or (is_deficient and np.isnan(values.data).any())):
        values = design.per_row(lambda part: doubles(from_kept_columns(fit, part)[:, 0]))
    if is_new and is_deficient:
        return _with_doubts(fit, design, values, policy, one_number(tol, "tol"))
    is_marked = policy == "non-estim" and len(values) <= design.size  # padding loses the mark
    return values.with_attributes({"non-estim": integers([])}) if is_marked else values


def _with_doubts(fit: Fit, design: Rows, values: Vector, policy: str, tol: float) -> Vector:
    """Deal with the rows whose prediction depends on which of the aliased columns was dropped."""
    if policy == "simple":
        warn(f'{_DEFICIENT}; consider predict(., rankdeficient="NA")')
        return values
    directions = fit.solution.null_space()

    def outside(rows: Floats) -> Floats:
        return np.linalg.norm(rows @ directions, axis=1) >= tol * np.linalg.norm(rows, axis=1)

    flags = design.per_row(lambda part: doubles(part.over_rows(outside)))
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
    total = design.over_rows(lambda rows: rows[:, fit.solution.kept] @ estimates, estimates.shape[1])
    return total if design.offset is None else total + design.offset[:, None]


def leverages_of(fit: Fit, design: Design) -> Floats:
    """x'(X'WX)⁻¹x for each row x of the design."""
    kept = slice(None) if fit.rank == len(fit.column_names) else fit.solution.kept
    return design.over_rows(lambda rows: squared_lengths(rows[:, kept] @ fit.solution.inverse_factor))
