"""Rows of data with what a fit says of each."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, choose
from rformula.base.numbers import NA, Floats
from rformula.design.formulas import names_in
from rformula.design.request import as_data
from rformula.evaluation.evaluator import evaluate
from rformula.models.broom.tibbles import tibble
from rformula.models.diagnostics import cooks_distance, influence, rstandard
from rformula.values.coercion import as_numbers
from rformula.values.labels import is_automatic, label_texts
from rformula.values.to_python import to_python
from rformula.values.vectors import Vector, doubles


def augment_linear(
    x: Any,
    data: Any = None,
    newdata: Any = None,
    se_fit: bool = False,
    interval: str = "none",
    conf_level: float = 0.95,
) -> pd.DataFrame:
    newdata = None if newdata is None else _as_table(newdata)
    columns = _predictions(x.predict(newdata, se_fit=se_fit, interval=interval, level=conf_level), se_fit)
    if newdata is None:
        return _beside_own_rows(x, data, columns | {".resid": x.resid(), **_influence(x, rstandard(x))})
    if set(names_in(x.terms.variables[0])) <= set(newdata.columns):
        response = evaluate(x.terms.variables[0], x.setup.request.on(as_data(newdata)).data_scope())
        if isinstance(response, Vector):
            columns[".resid"] = as_numbers(response) - columns[".fitted"]
    return _beside(newdata, columns)


def augment_generalized(
    x: Any,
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
    return _beside_own_rows(
        x, data, columns | {".resid": x.resid(kind), **_influence(x, rstandard(x, type=kind))}
    )


def _as_table(data: Any) -> pd.DataFrame:
    if isinstance(data, Mapping):
        return pd.DataFrame({name: own if np.ndim(own) else [own] for name, own in data.items()})
    table = data if isinstance(data, pd.DataFrame) else to_python(as_data(data))
    if not isinstance(table, pd.DataFrame):
        raise RFormulaError("Could not coerce data to a tibble.", hint="Pass a data frame that is in memory.")
    return table


def _predictions(predicted: Any, se_fit: bool) -> dict[str, Any]:
    values = np.asarray(predicted["fit"] if se_fit else predicted)
    columns = dict(zip((".fitted", ".lower", ".upper"), np.atleast_2d(values.T)))
    return columns | ({".se.fit": np.atleast_1d(predicted["se.fit"])} if se_fit else {})


def _influence(fit: Any, standardized: pd.Series) -> dict[str, Floats]:
    """R's measures leave out the rows of weight zero, and broom fills those in."""
    design, found = fit.design.in_memory(), influence(fit, do_coef=False)
    measures = {".hat": found["hat"], ".sigma": found["sigma"], ".cooksd": cooks_distance(fit)}
    measures[".std.resid"] = standardized
    if fit.observations == design.size:
        return measures
    weights = fit.prior_weights.to_numpy() if "glm" in fit.r_class else design.weights
    weighted = design.frame.labelled(doubles(weights)).data != 0
    filled = {name: np.full(len(weighted), NA if name == ".std.resid" else 0.0) for name in measures}
    for name, values in measures.items():
        filled[name][weighted] = values
    return filled


def _beside_own_rows(fit: Any, data: Any, columns: Mapping[str, Any]) -> pd.DataFrame:
    frame = fit.design.in_memory().frame
    table = frame.to_pandas(drop_unused_levels=True) if data is None else _as_table(data)
    if len(table) == frame.size < len(columns[".fitted"]):  # without the rows that na.exclude puts back
        columns = {name: np.delete(np.asarray(own), frame.omitted) for name, own in columns.items()}
    if len(table) != len(columns[".fitted"]):
        hint = (
            f"The data has {len(table)} rows, and the fit {frame.size}. "
            "Fit with na_action=na_exclude, or pass the data as newdata."
        )
        raise RFormulaError("Assigned data must be compatible with existing data.", hint=hint)
    return _beside(table, columns)


def _beside(table: pd.DataFrame, columns: Mapping[str, Any]) -> pd.DataFrame:
    replaced = list(set(columns).intersection(table.columns))
    own = (table.drop(columns=replaced) if replaced else table).reset_index(drop=True)
    labels = [] if is_automatic(table.index) else [tibble({".rownames": label_texts(table.index)})]
    return pd.concat([*labels, own, tibble(columns)], axis=1)
