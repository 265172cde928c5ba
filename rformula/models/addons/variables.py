"""Variables that stand beside a fit, such as its clusters or its order, on the rows that it used."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError
from rformula.design.coding import code_frame
from rformula.design.formulas import as_formula, is_formula
from rformula.design.frames import ModelFrame, build_frame
from rformula.design.request import requested
from rformula.evaluation.call_site import CallSite
from rformula.models.fits import Fit
from rformula.values.from_python import as_vector
from rformula.values.vectors import Positions, Vector


def frame_beside(site: CallSite, fit: Fit, formula: Any, data: Any = None) -> ModelFrame:
    """A formula's variables on the fit's rows, from `data` or else from the fit's own data."""
    own, rows = fit.setup.request, fit.design.in_memory().frame
    request = requested(site, as_formula(formula), own.data if data is None else data, na_action="na.pass")
    frame = build_frame(replace(request, scope=request.scope.in_front_of(own.scope)).loaded())
    if frame.size == len(rows.all_labels):
        return replace(frame, subset=rows.rows, rows=rows.rows)
    if frame.size != rows.size:
        hint = f"The formula's variables have {frame.size} rows, and the fit has {rows.size}."
        raise RFormulaError("variable lengths differ", hint=hint)
    return frame


def vector_beside(fit: Fit, value: Any, name: str) -> Vector:
    """Values for the fit's rows, given for those, with or without the ones that had missing values."""
    frame, vector = fit.design.in_memory().frame, as_vector(value, name)
    if len(vector) not in (frame.size, len(frame.subset_labels)):
        hint = f"It has {len(vector)} values, and the fit has {frame.size} rows."
        raise RFormulaError(f"number of observations in '{name}' and 'estfun()' do not match", hint=hint)
    if isinstance(value, pd.Series) and not value.index.equals(frame.subset_labels) and value.index.is_unique:
        places = value.index.get_indexer(frame.labels)
        if (places >= 0).all():
            return vector.take_rows(places)
    if len(vector) == frame.size or frame.omitted is None:
        return vector
    return vector.take_rows(np.delete(np.arange(len(vector)), frame.omitted))


def row_order(site: CallSite, fit: Fit, order_by: Any, data: Any) -> Positions:
    """The fit's rows in the order of a variable, given as values or as a formula's last column."""
    if order_by is None:
        return np.arange(fit.design.size)
    frame = frame_beside(site, fit, order_by, data) if is_formula(order_by) else None
    count = len(frame.all_labels if frame else as_vector(order_by, "order.by"))
    if count > fit.design.size:
        hint = f"'order.by' has {count} values, and the fit has {fit.design.size} rows."
        raise RFormulaError("subscript out of bounds", hint=hint)
    key = code_frame(frame, None).matrix()[:, -1] if frame else vector_beside(fit, order_by, "order.by").data
    return np.argsort(key, kind="stable")
