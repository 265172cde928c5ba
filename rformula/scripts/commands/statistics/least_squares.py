"""Least squares on a ready-made matrix."""

from __future__ import annotations

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.numbers import NA, Floats
from rformula.numerics.least_squares import RANK_TOLERANCE
from rformula.scripts.commands.statistics.arguments import numbers_in, numeric_matrix, shaped_like
from rformula.scripts.commands.statistics.decompositions import decomposed, qr_record
from rformula.scripts.records import field, record
from rformula.scripts.registry import command
from rformula.values.vectors import Vector, doubles, integers, is_matrix, matrix


def _with_ones(x: Vector, intercept: bool) -> Floats:
    return np.hstack([np.ones((x.row_count, int(intercept))), x.array])


@command
def lm_fit(x: Vector, y: Vector, tol: float = RANK_TOLERANCE) -> Vector:
    if not is_matrix(x):
        raise RFormulaError("'x' must be a matrix")
    if y.row_count != x.row_count:
        raise RFormulaError("incompatible dimensions")
    factors, response = decomposed(numeric_matrix(x), tol), numeric_matrix(y, "y").array
    if not np.isfinite(response).all():
        raise RFormulaError("NA/NaN/Inf in 'y'")
    y = doubles(y.data, y.row_labels) if response.shape[1] == 1 else y
    names = x.dimnames(1) or [f"x{number + 1}" for number in range(len(factors.pivot))]
    df_residual = len(response) - factors.rank
    effect_names = [names[column] for column in factors.pivot[: factors.rank]] + [""] * df_residual
    residuals = factors.projected(response, residual=True)
    return record(
        coefficients=shaped_like(y, factors.coefficients(response), names),
        residuals=shaped_like(y, residuals, y.row_labels),
        effects=shaped_like(y, factors.rotated(response, transposed=True), effect_names),
        rank=integers(factors.rank),
        fitted_values=shaped_like(y, response - residuals, y.row_labels),
        assign=x.attributes.get("assign"),
        qr=qr_record(factors, x, tol),
        df_residual=integers(df_residual),
    )


@command
def lm_wfit(x: Vector, y: Vector, w: Vector, tol: float = RANK_TOLERANCE) -> Vector:
    if not len(w) == x.row_count == y.row_count:
        raise RFormulaError("incompatible dimensions")
    if not (w.data >= 0).all():
        raise RFormulaError("missing or negative weights not allowed")
    roots = np.sqrt(w.data)

    def scaled(table: Vector, by: Floats) -> Vector:
        return Vector("double", table.data * np.resize(by, len(table)), table.attributes)

    used = np.flatnonzero(roots)
    fit = lm_fit(scaled(x, roots).take_rows(used), scaled(y, roots).take_rows(used), tol)
    found = (x.array @ np.nan_to_num(field(fit, "coefficients").array)).ravel("F")
    shape = y.shape_attributes()
    residuals, fitted = Vector("double", y.data - found, shape), Vector("double", found, shape)
    return record(
        coefficients=field(fit, "coefficients"),
        residuals=residuals,
        fitted_values=fitted,
        effects=field(fit, "effects"),
        weights=w,
        **{name: field(fit, name) for name in ("rank", "assign", "qr", "df.residual")},
    )


@command(".lm.fit")
def bare_lm_fit(x: Vector, y: Vector, tol: float = RANK_TOLERANCE) -> Vector:
    """The coefficients are in the pivoted order, with zeros for those that are aliased."""
    fit = lm_fit(x, y, tol)
    parts, estimates = field(fit, "qr"), field(fit, "coefficients")
    order = field(parts, "pivot").data.astype(int) - 1
    pivoted = np.nan_to_num(estimates.array[order])
    return record(
        qr=Vector("double", field(parts, "qr").data, x.attributes),
        coefficients=matrix(pivoted) if estimates.dim else doubles(pivoted),
        **{name: Vector("double", field(fit, name).data, y.attributes) for name in ("residuals", "effects")},
        **{name: field(parts, name) for name in ("rank", "pivot", "qraux", "tol")},
        pivoted=bool((order != np.arange(len(order))).any()),
    )


@command
def lsfit(
    x: Vector, y: Vector, wt: Vector | None = None, intercept: bool = True, tolerance: float = RANK_TOLERANCE
) -> Vector:
    x, y = numeric_matrix(x), numeric_matrix(y, "y")
    rows, count = x.array.shape
    if y.row_count != rows:
        raise RFormulaError(f"'X' matrix has {rows} cases (rows), 'Y' has {y.row_count} cases (rows)")
    if len(y) != rows:
        raise Unsupported("several responses are not supported in lsfit()")
    weights = np.ones(rows) if wt is None else numbers_in(wt)
    if len(weights) != rows:
        raise RFormulaError("not all arguments have the same length")
    if (weights < 0).any():
        raise RFormulaError("negative weights not allowed")
    columns = _with_ones(x, intercept)
    whole = ~np.isnan(columns.sum(axis=1) + y.data + weights)
    if not whole.all():
        warn(f"{np.count_nonzero(~whole)} missing values deleted")
    unnamed = [f"X{number + 1}" for number in range(count)] if count > 1 else ["X"]
    names, roots = ["Intercept"] * intercept + list(x.dimnames(1) or unnamed), np.sqrt(weights[whole])
    fit = lm_fit(
        matrix(columns[whole] * roots[:, None], None, names), doubles(y.data[whole] * roots), tolerance
    )
    if field(fit, "rank").data[0] < len(names):
        warn("'X' matrix was collinear")
    estimates, residuals = np.nan_to_num(field(fit, "coefficients").data), np.full(rows, NA)
    unweighted = y.data[whole] - columns[whole] @ estimates  # for the rows of weight zero
    residuals[whole] = np.divide(field(fit, "residuals").data, roots, out=unweighted, where=roots > 0)
    parts = {name: field(field(fit, "qr"), name) for name in ("qr", "qraux", "rank", "pivot", "tol")}
    return record(
        coefficients=doubles(estimates, names),
        residuals=doubles(residuals),
        **({} if wt is None else {"wt": wt}),
        intercept=intercept,
        qr=record("qr", qt=doubles(field(fit, "effects").data), **parts),
    )
