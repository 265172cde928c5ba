"""Least squares on a ready-made matrix, and MASS's tools for linear models."""

from __future__ import annotations

from functools import partial

import numpy as np
from scipy.special import chdtri

from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import NA, Floats
from rformula.design.formulas import Formula
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Promises
from rformula.evaluation.matching import Supplied
from rformula.numerics.interpolation import cubic_spline
from rformula.scripts.commands.algebra import like, numeric_matrix
from rformula.scripts.commands.decompositions import decomposed, qr_fields
from rformula.scripts.commands.mapping import called, r_function
from rformula.scripts.commands.records import field, record
from rformula.scripts.registry import command, method
from rformula.scripts.session import current_session
from rformula.values.vectors import Value, Vector, doubles, integers, logicals, matrix, texts

_LIST_FIELDS = {
    "coefficients": ("coef", "coefficients"),
    "residuals": ("resid", "residuals"),
    "fitted.values": ("fitted", "fitted.values"),
}


def _list_field(name: str, scope: Environment, object: Vector) -> Value:
    """What `lm.fit` and `lsfit` return are plain lists, and the extractors read their fields."""
    return called("[[", scope, object, texts([name]), exact=logicals(False))


for _name, _generics in _LIST_FIELDS.items():
    for _generic in _generics:
        method(_generic, Vector)(partial(_list_field, _name))


@command
def lm_fit(x: Vector, y: Vector, tol: float = 1e-7) -> Vector:
    if len(x.dim or ()) != 2:
        raise RFormulaError("'x' must be a matrix")
    if y.row_count != x.row_count:
        raise RFormulaError("incompatible dimensions")
    factors, response = decomposed(numeric_matrix(x), tol), numeric_matrix(y, "y").array
    if not np.isfinite(response).all():
        raise RFormulaError("NA/NaN/Inf in 'y'")
    y = doubles(y.data, y.row_labels) if response.shape[1] == 1 else y
    names = x.dimnames(1) or [f"x{number + 1}" for number in range(len(factors.pivot))]
    effect_names = [names[column] for column in factors.pivot[: factors.rank]] + [""] * (
        len(response) - factors.rank
    )
    residuals, parts = factors.projected(response, residual=True), qr_fields(factors, x)
    return record(
        coefficients=like(y, factors.coefficients(response), names),
        residuals=like(y, residuals, y.row_labels),
        effects=like(y, factors.rotated(response, transposed=True), effect_names),
        rank=parts["rank"],
        fitted_values=like(y, response - residuals, y.row_labels),
        assign=x.attributes.get("assign"),
        qr=record(
            "qr", qr=parts["qr"], qraux=parts["qraux"], pivot=parts["pivot"], tol=tol, rank=parts["rank"]
        ),
        df_residual=integers(len(response) - factors.rank),
    )


@command
def lsfit(
    x: Vector, y: Vector, wt: Vector | None = None, intercept: bool = True, tolerance: float = 1e-7
) -> Vector:
    x, response = numeric_matrix(x), numeric_matrix(y, "y").array
    if response.shape != (x.row_count, 1):
        raise RFormulaError(
            f"'X' matrix has {x.row_count} cases (rows), 'Y' has {len(response)} cases (rows)",
            hint="Give one response.",
        )
    count = x.array.shape[1]
    names = ["Intercept"] * intercept + list(
        x.dimnames(1) or [f"X{i + 1 if count > 1 else ''}" for i in range(count)]
    )
    columns = np.hstack([np.ones((x.row_count, int(intercept))), x.array, response])
    roots = np.ones(x.row_count) if wt is None else np.sqrt(wt.data)
    if len(roots) != x.row_count or (roots == 0).any():
        raise RFormulaError("'wt' must have a positive weight for each case")
    whole = ~np.isnan(columns.sum(axis=1) + roots)
    if not whole.all():
        warn(f"{np.count_nonzero(~whole)} missing values deleted")
    weighted = columns[whole] * roots[whole, None]
    fit = lm_fit(matrix(weighted[:, :-1], None, names), doubles(weighted[:, -1]), tolerance)
    residuals = np.full(x.row_count, NA)
    residuals[whole] = field(fit, "residuals").data / roots[whole]
    parts = {name: field(field(fit, "qr"), name) for name in ("qr", "qraux", "rank", "pivot", "tol")}
    return record(
        coefficients=doubles(np.nan_to_num(field(fit, "coefficients").data), names),
        residuals=doubles(residuals),
        **({} if wt is None else {"wt": wt}),
        intercept=intercept,
        qr=record("qr", qt=doubles(field(fit, "effects").data), **parts),
    )


@command
def hat(x: Vector, intercept: bool = True) -> Vector:
    x = numeric_matrix(x)
    factors = decomposed(matrix(np.hstack([np.ones((x.row_count, int(intercept))), x.array])), 1e-7)
    return doubles(np.square(factors.rotated(np.eye(x.row_count, factors.rank))).sum(axis=1))


@command
def effects(scope: Environment, object: Value) -> Vector:
    values, assign = (called("[[", scope, object, texts([name])) for name in ("effects", "assign"))
    if values is None:
        raise RFormulaError("'object' has no 'effects' component")
    return values.with_attributes({"assign": assign, "class": ("coef",)})


@command
def stdres(scope: Environment, object: Value) -> Vector:
    return called("rstandard", scope, object)


@command
def studres(scope: Environment, object: Value) -> Vector:
    return called("rstudent", scope, object)


def _profile_likelihood(x: Floats, y: Floats, roots: Floats, powers: Floats, eps: float) -> Floats:
    """Of Box and Cox (1964). Dividing by the geometric mean stands in for the Jacobian."""
    logs = np.log(y)[:, None] - np.log(y).mean()
    scaled = logs * powers
    near_log = logs * (1 + scaled / 2 * (1 + scaled / 3 * (1 + scaled / 4)))
    transformed = np.where(np.abs(powers) > eps, np.expm1(scaled) / powers, near_log)
    residuals = decomposed(matrix(x * roots[:, None]), 1e-7).projected(transformed, residual=True)
    return -len(y) / 2 * np.log(np.square(residuals).sum(axis=0))


@command
def boxcox(
    scope: Environment,
    object: Supplied,
    lambda_: Vector | None = None,
    plotit: bool = True,
    interp: bool | None = None,
    eps: float = 1 / 50,
    xlab: Value = None,
    ylab: Value = None,
    *,
    dots: Promises,
) -> Vector:
    fit = object.value
    if isinstance(fit, Formula):
        fit = r_function("lm").apply([object, *dots], scope)
    y = called("model.response", scope, called("model.frame", scope, fit)).data
    if (y <= 0).any():
        raise RFormulaError("response variable must be positive")
    weights = called("weights", scope, fit)
    roots = np.ones(len(y)) if weights is None else np.sqrt(weights.data)
    powers = -2 + np.arange(41) * 0.1 if lambda_ is None else lambda_.data
    heights = _profile_likelihood(
        numeric_matrix(called("model.matrix", scope, fit)).array, y, roots, powers, eps
    )
    if plotit and len(powers) < 100 if interp is None else interp:
        finer = np.linspace(powers.min(), powers.max(), 100)
        powers, heights = finer, cubic_spline(np.sort(powers), heights[powers.argsort()], finer)
    result = record(x=doubles(powers), y=doubles(heights))
    if plotit:
        _draw_profile(scope, powers, heights, xlab or texts(["λ"]), ylab or texts(["log-Likelihood"]))
    return current_session().hide(result) if plotit else result


def _draw_profile(scope: Environment, powers: Floats, heights: Floats, xlab: Value, ylab: Value) -> None:
    called("plot", scope, doubles(powers), doubles(heights), type=texts(["l"]), xlab=xlab, ylab=ylab)
    limit = heights.max() - chdtri(1, 0.05) / 2
    excess = heights - limit
    before = np.flatnonzero(excess[:-1] * excess[1:] < 0)
    crossings = powers[before] - excess[before] * np.diff(powers)[before] / np.diff(excess)[before]
    marks = doubles([*crossings, powers[heights.argmax()]])
    called("abline", scope, h=doubles(limit), v=marks, lty=doubles(3))
