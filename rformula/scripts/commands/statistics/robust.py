"""MASS's `rlm`: M-estimates by reweighted least squares (Huber, 1981, Robust Statistics, ch. 7)."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.numbers import NA
from rformula.design.formulas import Language
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Function, Promises
from rformula.evaluation.matching import Supplied
from rformula.scripts.calling import called, r_function
from rformula.scripts.commands.language.calls import matched_call
from rformula.scripts.commands.statistics.algebra import chol2inv
from rformula.scripts.commands.statistics.arguments import ordinary_fit
from rformula.scripts.commands.statistics.decompositions import qr, qr_R
from rformula.scripts.commands.statistics.least_squares import lm_wfit
from rformula.scripts.records import field, record
from rformula.scripts.registry import command, method
from rformula.syntax.tree import Call
from rformula.values import results
from rformula.values.vectors import Value, Vector, doubles, integers, logicals, matrix, texts

_NORMAL_MAD = 0.6745
_HUBER_K = 1.345
_FORMALS = ["formula", "data", "...", "subset", "na.action", "method"]
_FROM_LM = ("terms", "contrasts", "xlevels", "na.action", "model")
_TUNING = ("k", "a", "b", "c")


@command
def psi_huber(u: Vector, k: float = _HUBER_K, deriv: int = 0) -> Vector:
    size = np.abs(u.data)
    return doubles(size <= k if deriv else k / np.maximum(size, k))


@command
def psi_bisquare(u: Vector, c: float = 4.685, deriv: int = 0) -> Vector:
    share = np.minimum((u.data / c) ** 2, 1)
    return doubles((1 - share) * (1 - 5 * share) if deriv else (1 - share) ** 2)


@command
def psi_hampel(u: Vector, a: float = 2, b: float = 4, c: float = 8, deriv: int = 0) -> Vector:
    size = np.abs(u.data).clip(min=1e-50)
    slopes = np.select([size <= a, size <= b, size <= c], [1, 0, -a / (c - b)])
    return doubles(slopes if deriv else np.interp(size, [0, a, b, c], [0, a, a, 0]) / size)


class _Tuned(Function):
    """A psi function with its constants filled in."""

    def __init__(self, psi: Function, constants: Promises) -> None:
        self.psi, self.constants = psi, constants

    def apply(self, supplied: Sequence[Supplied], scope: Environment, call: Call | None = None) -> Value:
        return self.psi.apply([*supplied, *self.constants], scope)


@command
def rlm(
    scope: Environment,
    call: Call,
    formula: Supplied,
    dots: Promises,
    *,
    psi: Function | None = None,
    maxit: int = 20,
    acc: float = 1e-4,
    method: str = "M",
) -> Vector:
    if method != "M":
        raise Unsupported(f'method = "{method}" is not supported')
    weigh = _Tuned(psi or r_function("psi.huber"), [dot for dot in dots if dot.name in _TUNING])
    start, x, y = ordinary_fit(scope, formula, [dot for dot in dots if dot.name not in _TUNING])
    if start.rank < x.array.shape[1]:
        raise RFormulaError("'x' is singular: singular fits are not implemented in 'rlm'")
    residuals, changes = results.field(start, "residuals").data, []
    for _ in range(max(maxit, 1)):
        if not (scale := np.median(np.abs(residuals)) / _NORMAL_MAD):
            raise Unsupported("a scale of zero is not supported", hint="Most of the points fit exactly.")
        weights = weigh(scope, doubles(residuals / scale))
        fit = lm_wfit(x, y, weights)
        before, residuals = residuals, field(fit, "residuals").data
        changes.append(np.linalg.norm(before - residuals) / np.linalg.norm(before))
        if changes[-1] <= acc:
            break
    else:
        warn(f"'rlm' failed to converge in {maxit} steps")
    return record(
        "rlm",
        "lm",
        **{name: field(fit, name) for name in ("coefficients", "residuals")},
        wresid=field(fit, "residuals"),
        **{name: field(fit, name) for name in ("effects", "rank", "fitted.values", "assign", "qr")},
        df_residual=logicals(NA),
        w=weights,
        s=scale,
        psi=weigh,
        k2=_HUBER_K,
        weights=doubles(np.ones(len(y))),
        conv=doubles(changes),
        converged=bool(changes[-1] <= acc),
        x=x,
        call=Language(matched_call(call, "rlm", _FORMALS)),
        **{name: results.field(start, name) for name in _FROM_LM if name in results.field_names(start)},
    )


@method("summary", "rlm")
def summary_rlm(scope: Environment, object: Vector) -> Vector:
    x, estimates, residuals, scale = (field(object, name) for name in ("x", "coefficients", "residuals", "s"))
    count, size = x.dim
    psi, scaled = field(object, "psi"), doubles(residuals.data / scale.data)
    scores, slopes = residuals.data * psi(scope, scaled).data, psi(scope, scaled, deriv=doubles(1)).data
    correction = 1 + size * slopes.var(ddof=1) / (count * slopes.mean() ** 2)
    spread = np.sqrt(scores @ scores / (count - size)) * correction / slopes.mean()
    unscaled = chol2inv(qr_R(qr(x))).array
    errors = spread * np.sqrt(unscaled.diagonal())
    table = np.column_stack([estimates.data, errors, estimates.data / errors])
    return record(
        "summary.rlm",
        call=field(object, "call"),
        residuals=residuals,
        coefficients=matrix(table, estimates.names, ["Value", "Std. Error", "t value"]),
        sigma=scale,
        stddev=spread,
        df=integers([size, count - size, size]),
        r_squared=logicals(NA),
        cov_unscaled=matrix(unscaled, estimates.names, estimates.names),
        terms=field(object, "terms"),
        na_action=called("[[", scope, object, texts(["na.action"])),
    )


@method("vcov", "rlm")
def vcov_rlm(scope: Environment, object: Vector) -> Vector:
    unscaled, spread = (field(summary_rlm(scope, object), name) for name in ("cov.unscaled", "stddev"))
    return Vector("double", spread.data**2 * unscaled.data, unscaled.attributes)


@method("predict", "rlm")
def predict_rlm(scope: Environment, object: Vector, newdata: Vector | None = None) -> Vector:
    if newdata is None:
        return field(object, "fitted.values")
    terms, contrasts = (
        field(object, "terms").without_response(),
        called("[[", scope, object, texts(["contrasts"])),
    )
    x = called("model.matrix", scope, terms, newdata, contrasts, xlev=field(object, "xlevels"))
    if x.row_count < newdata.row_count:
        raise Unsupported("missing values in 'newdata' are not supported")
    return doubles(x.array @ field(object, "coefficients").data, x.row_labels)
