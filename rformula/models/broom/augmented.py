"""Rows of data with what a fit says of each."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import NA, Floats
from rformula.design.formulas import names_in
from rformula.design.request import as_data
from rformula.evaluation.evaluator import evaluate
from rformula.models.addons.arguments import Model
from rformula.models.broom.tibbles import tibble
from rformula.models.diagnostics import cooks_distance, influence, rstandard
from rformula.models.diagnostics.deletion import deletions
from rformula.models.generalized.fit import GeneralizedModel
from rformula.models.linear.fit import LinearModel
from rformula.syntax.tree import Symbol
from rformula.values.coercion import as_numbers
from rformula.values.labels import is_automatic, label_texts
from rformula.values.to_python import SPECIAL_COLUMNS, to_python
from rformula.values.vectors import Positions, Vector, doubles

Columns = dict[str, Any]
_NO_DATA = "Must specify either `data` or `newdata` argument."


def augment_linear(
    x: LinearModel,
    data: Any = None,
    newdata: Any = None,
    se_fit: bool = False,
    interval: str = "none",
    conf_level: float = 0.95,
) -> pd.DataFrame:
    newdata = None if newdata is None else _as_table(newdata)
    kind = choose(interval, ("none", "confidence", "prediction"), "interval")
    is_widened = newdata is None and kind == "prediction"
    predictions = x.predict(
        newdata, se_fit=se_fit, interval="confidence" if is_widened else kind, level=conf_level
    )
    columns = _predictions(predictions, se_fit)
    if is_widened:
        columns |= _for_new_responses(x, columns, conf_level)
    assigned = _assigned("na.action = na.pass, ...", se_fit, has_limits=kind != "none")
    if newdata is not None:
        _check_size(newdata, len(columns[".fitted"]), assigned)
        return _beside(newdata, columns | _residuals_in(newdata, x, columns[".fitted"]))
    table, rows = _own_rows(x, data, columns, assigned)
    columns = _on(rows, columns)
    return _beside(table, columns | _residuals_in(table, x, columns[".fitted"]) | _on(rows, _influence(x)))


def augment_generalized(
    x: GeneralizedModel,
    data: Any = None,
    newdata: Any = None,
    type_predict: str = "link",
    type_residuals: str = "deviance",
    se_fit: bool = False,
) -> pd.DataFrame:
    scale = choose(type_predict, ("link", "response"), "type.predict")
    kind = choose(type_residuals, ("deviance", "pearson"), "type.residuals")
    newdata = None if newdata is None else _as_table(newdata)
    columns = _predictions(x.predict(newdata, type=scale, se_fit=se_fit), se_fit)
    if newdata is not None:
        return _beside(newdata, columns)
    if se_fit and data is None and len(columns[".fitted"]) > x.design.in_memory().size:
        raise RFormulaError(_NO_DATA, hint="Fit with na.omit.")
    table, rows = _own_rows(x, data, columns, _assigned("type = type.predict", se_fit))
    return _beside(table, _on(rows, {**columns, ".resid": x.resid(kind), **_influence(x, type=kind)}))


def _residuals_in(table: pd.DataFrame, fit: LinearModel, fitted: Floats) -> Columns:
    """broom takes the response from the table, and has no residuals unless it finds a number there."""
    written = fit.terms.variables[0]
    if fit.terms.variable_names[0] in table.columns:  # as in a model frame
        written = Symbol(fit.terms.variable_names[0])
    if not set(names_in(written)) <= set(table.columns):
        return {}
    scope, bases = fit.setup.request.on(as_data(table)).data_scope(), fit.setup.blueprint.bases
    response = evaluate(written, scope, bases[0] if bases else None)
    is_number = isinstance(response, Vector) and response.kind != "logical"
    return {".resid": as_numbers(response) - fitted} if is_number else {}


def _for_new_responses(fit: LinearModel, columns: Mapping[str, Floats], level: float) -> dict[str, Floats]:
    """broom predicts for the fit's own rows as it would for new ones, which have no weights."""
    if fit.is_weighted:
        warn("Assuming constant prediction variance even though model fit is weighted\n")
    spread = stdtrit(fit.df_residual, (1 + level) / 2) * np.sqrt(fit.residual_variance)
    reach = np.hypot(columns[".upper"] - columns[".fitted"], spread)
    return {".lower": columns[".fitted"] - reach, ".upper": columns[".fitted"] + reach}


def _assigned(arguments: str, se_fit: bool, has_limits: bool = False) -> str:
    """How R's error names the predictions, when they do not match the rows of the data."""
    if has_limits:
        return f'pred_obj{"$fit" if se_fit else ""}[, "fit"]'
    return "unname(pred_obj$fit)" if se_fit else f"unname(predict(x, {arguments}))"


def _as_table(data: Any) -> pd.DataFrame:
    if isinstance(data, Mapping):
        return pd.DataFrame({name: own if np.ndim(own) else [own] for name, own in data.items()})
    table = data if isinstance(data, pd.DataFrame) else to_python(as_data(data))
    if not isinstance(table, pd.DataFrame):
        raise RFormulaError("Could not coerce data to a tibble.", hint="Pass a data frame that is in memory.")
    return table


def _predictions(predicted: Any, se_fit: bool) -> Columns:
    values = np.asarray(predicted["fit"] if se_fit else predicted)
    columns = dict(zip((".fitted", ".lower", ".upper"), np.atleast_2d(values.T)))
    if se_fit:  # with no coefficients, `predict` gives a zero for each row of the fit instead
        columns[".se.fit"] = np.resize(np.asarray(predicted["se.fit"]), len(values))
    return columns


def _influence(fit: Model, **residuals: str) -> dict[str, Floats]:
    """R's measures leave out the rows of weight zero, and broom fills those in."""
    if not fit.observations:
        fit.check_decomposed()
    design = fit.design.in_memory()
    try:
        found = influence(fit, do_coef=False)
    except RFormulaError as error:  # broom has these words for any failure
        raise RFormulaError(_NO_DATA, hint=error.hint or error.message) from error
    measures = {".hat": found["hat"], ".sigma": found["sigma"], ".cooksd": cooks_distance(fit)}
    measures[".std.resid"] = rstandard(fit, **residuals)
    if fit.observations == design.size:
        return measures
    weights: Any = fit.prior_weights if isinstance(fit, GeneralizedModel) else design.weights
    weighted = design.frame.labelled(doubles(weights)).data != 0
    filled = {name: np.full(len(weighted), NA if name == ".std.resid" else 0.0) for name in measures}
    rows = deletions(fit, "augment")
    for name, values in measures.items():
        filled[name][weighted] = rows.per_row(values, name)  # back in the order of the data
    return filled


def _own_rows(fit: Model, data: Any, predictions: Columns, assigned: str) -> tuple[pd.DataFrame, Positions]:
    """The data or else the model frame, and which of the predictions go with its rows."""
    frame = fit.design.in_memory().frame
    table = frame.to_pandas(drop_unused_levels=True) if data is None else _as_table(data)
    rows = np.arange(len(predictions[".fitted"]))
    if frame.omitted is not None and len(rows) > frame.size and {".se.fit", ".lower"} & {*predictions}:
        rows = np.delete(rows, frame.omitted)  # R does not pad these for na.exclude
    _check_size(table, len(rows), assigned)
    return table, rows


def _check_size(table: pd.DataFrame, size: int, assigned: str) -> None:
    if len(table) != size:
        raise RFormulaError(
            f"Assigned data `{assigned}` must be compatible with existing data.\n"
            f"✖ Existing data has {len(table)} row{'s' * (len(table) != 1)}.\n"
            f"✖ Assigned data has {size} rows.\n"
            "ℹ Only vectors of size 1 are recycled.\n"
            "Caused by error in `vectbl_recycle_rhs_rows()`:\n"
            f"! Can't recycle input of size {size} to size {len(table)}.",
            hint="Fit with na_action=na_exclude and pass the data, or pass it as newdata.",
        )


def _on(rows: Positions, columns: Columns) -> Columns:
    return {name: np.asarray(column)[rows] for name, column in columns.items()}


def _beside(table: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    replaced = list(set(columns).intersection(table.columns))
    own = (table.drop(columns=replaced) if replaced else table).reset_index(drop=True)
    labels = [] if is_automatic(table.index) else [tibble({".rownames": label_texts(table.index)})]
    rows = pd.concat([*labels, own, tibble(columns)], axis=1)
    rows.attrs = {key: notes for key, notes in table.attrs.items() if key == SPECIAL_COLUMNS}
    return rows
