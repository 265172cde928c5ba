"""The arguments that these functions share: a fit, a covariance matrix, and variables beside the fit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, suggestion, unused_argument
from rformula.base.numbers import Floats
from rformula.design.formulas import as_formula, is_formula
from rformula.design.frames import ModelFrame, build_frame
from rformula.design.request import requested
from rformula.evaluation.call_site import CallSite
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Function
from rformula.models.dispatch import no_method
from rformula.models.fits import Fit
from rformula.models.linear.fit import lm
from rformula.values.from_python import as_vector
from rformula.values.to_python import to_python
from rformula.values.vectors import Positions, Vector


class Estimates(NamedTuple):
    """Coefficients with their covariance matrix."""

    names: list[str]
    values: Floats
    covariance: Floats

    def wald(self, tested: Sequence[int], after: Sequence[int] = ()) -> float:
        """The chi-squared statistic that some are zero, beyond that of those it comes `after`."""
        both = [*after, *tested]
        total = quadratic_form(self.values[both], self.covariance[np.ix_(both, both)])
        return total - self.wald(after) if after else total


def quadratic_form(values: Floats, covariance: Floats) -> float:
    """v'C⁻¹v, on the scale of correlations so that the units do not matter."""
    spreads = np.sqrt(np.abs(covariance.diagonal()))
    if not np.isfinite(covariance).all():
        return np.nan
    if not spreads.all() or np.linalg.cond(scaled := covariance / spreads / spreads[:, None]) > 1e15:
        hint = "The restrictions depend on each other, or their covariance matrix is singular."
        raise RFormulaError("system is computationally singular", hint=hint)
    return float(values / spreads @ np.linalg.solve(scaled, values / spreads))


def is_glm(fit: Fit) -> bool:
    return "glm" in fit.r_class


def as_fit(value: Any, generic: str, several_responses: bool = False) -> Any:
    if not isinstance(value, Fit) or ("mlm" in value.r_class and not several_responses):
        raise no_method(value, generic)
    return value


def fit_or_formula(site: CallSite, model: Any, data: Any, generic: str) -> Any:
    """A fit as it is, or the linear model of a formula."""
    if not is_formula(model):
        return as_fit(model, generic)
    own = CallSite(site.scope(), {"formula": as_formula(model).tree}, ())
    return lm.with_site(own, model, data)  # type: ignore[attr-defined]


def refuse_others(named: dict[str, Any], known: Sequence[str] = ()) -> None:
    for name in named:
        raise unused_argument(name, hint=suggestion(name, known))


def either_spelling(value: Any, named: dict[str, Any], other_name: str) -> Any:
    """An argument that also goes by another name, which is then taken out of `named`."""
    if value is not None and other_name in named:
        raise RFormulaError(f'formal argument "{other_name}" matched by multiple actual arguments')
    return named.pop(other_name, value)


def called(function: Any, *values: Any, **named: Any) -> Any:
    """The result of a function of either language."""
    if isinstance(function, Function):
        return to_python(function(Environment(), *values, **named))
    return function(*values, **named)


def estimates_of(fit: Any, vcov: Any = None, complete: bool = False, **further: Any) -> Estimates:
    """The coefficients that `vcov` covers. It is a matrix, a function of the fit, or None for the fit's."""
    if callable(vcov):
        vcov = called(vcov, fit, **further)
    else:
        refuse_others(further, ["vcov"])
    own = fit.vcov(complete=complete) if vcov is None else vcov
    matrix = to_python(own) if isinstance(own, Vector) else own
    values = fit.solution.coefficients().T.ravel()
    names = fit.vcov().index.tolist() if "mlm" in fit.r_class else list(fit.column_names)
    if np.ndim(matrix) != 2 or len(matrix) != np.shape(matrix)[1]:
        raise RFormulaError("vcov. must be a matrix or a function", hint="The matrix must be square.")
    shown = _covered(matrix, names, values)
    cells = np.asarray(matrix, float)
    pairs = [(own, row) for own, row in shown if complete or not np.isnan(values[own])]
    columns, rows = [own for own, _ in pairs], [row for _, row in pairs]
    return Estimates([names[own] for own in columns], values[columns], cells[np.ix_(rows, rows)])


def _covered(matrix: Any, names: list[str], values: Floats) -> list[tuple[int, int]]:
    """The place of each coefficient that the matrix has, with its row there."""
    labels = matrix.index.tolist() if isinstance(matrix, pd.DataFrame) else []
    if labels != names and set(labels) & set(names) and len(set(labels)) == len(labels):
        rows = {label: row for row, label in enumerate(labels)}
        return [(own, rows[name]) for own, name in enumerate(names) if name in rows]
    places = np.flatnonzero(~np.isnan(values) | (len(matrix) == len(names))).tolist()
    if len(places) != len(matrix):
        hint = f"The covariance matrix has {len(matrix)} rows, for {len(places)} coefficients."
        raise RFormulaError("non-conformable arguments", hint=hint)
    return list(zip(places, range(len(places))))


def kept_estimates(fit: Any, vcov: Any = None, **further: Any) -> Estimates:
    """Every coefficient that is not aliased."""
    estimates = estimates_of(fit, vcov, **further)
    if lacking := [name for name in fit.kept_names if name not in set(estimates.names)]:
        raise RFormulaError("non-conformable arguments", hint=f"The covariance matrix lacks {lacking[0]}.")
    return estimates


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
    """The fit's rows in the order of a variable, given as values or as a formula."""
    if order_by is None:
        return np.arange(fit.design.size)
    frame = frame_beside(site, fit, order_by, data) if is_formula(order_by) else None
    count = len(frame.all_labels if frame else as_vector(order_by, "order.by"))
    if count > fit.design.size:
        hint = f"'order.by' has {count} values, and the fit has {fit.design.size} rows."
        raise RFormulaError("subscript out of bounds", hint=hint)
    key = frame.columns()[-1] if frame else vector_beside(fit, order_by, "order.by")
    return np.argsort(key.data, kind="stable")
