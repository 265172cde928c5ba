"""MASS's `rlm`: M-estimates by reweighted least squares (Huber, 1981, Robust Statistics, ch. 7)."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.numbers import NA, format_number
from rformula.base.options import current_options
from rformula.design.formulas import Language
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Function, Promises
from rformula.evaluation.matching import Supplied
from rformula.printing.values import value_lines
from rformula.scripts.commands.data.records import field, printer, record, show
from rformula.scripts.commands.language.mapping import called, r_function
from rformula.scripts.commands.statistics.regression import lm_wfit, ordinary_fit
from rformula.scripts.commands.statistics.samples import matched_call
from rformula.scripts.registry import command, method
from rformula.syntax.tree import Call
from rformula.values import results
from rformula.values.vectors import Value, Vector, doubles, integers, logicals, matrix, texts

_NORMAL_MAD = 0.6745
_FROM_LM = ("terms", "contrasts", "xlevels", "na.action", "model")
_TUNING = ("k", "a", "b", "c")


@command
def psi_huber(u: Vector, k: float = 1.345, deriv: int = 0) -> Vector:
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
            raise RFormulaError("the scale is zero, since most of the points fit exactly")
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
        k2=1.345,
        weights=doubles(np.ones(len(y))),
        conv=doubles(changes),
        converged=bool(changes[-1] <= acc),
        x=x,
        call=Language(matched_call(call, "rlm", ["formula", "data", "...", "subset", "na.action", "method"])),
        **{name: results.field(start, name) for name in _FROM_LM if name in results.field_names(start)},
    )


def _figure(value: float, digits: int) -> str:
    return format_number(float(f"{value:.{digits}g}"), current_options().digits)


@printer("rlm")
def print_rlm(x: Vector) -> None:
    steps, count = len(field(x, "conv")), len(field(x, "residuals"))
    outcome = (
        f"Converged in {steps} iterations"
        if field(x, "converged").data[0]
        else f"Ran {steps} iterations without convergence"
    )
    show(
        "Call:",
        *value_lines(field(x, "call")),
        outcome,
        "",
        "Coefficients:",
        *value_lines(field(x, "coefficients")),
    )
    show("", f"Degrees of freedom: {count} total; {count - len(field(x, 'coefficients'))} residual")
    show(f"Scale estimate: {_figure(field(x, 's').data[0], 3)} ")


@method("summary", "rlm")
def summary_rlm(scope: Environment, object: Vector) -> Vector:
    x, estimates, residuals, scale = (field(object, name) for name in ("x", "coefficients", "residuals", "s"))
    (count, size), scaled, psi = x.dim, doubles(residuals.data / scale.data), field(object, "psi")
    scores, slopes = residuals.data * psi(scope, scaled).data, psi(scope, scaled, deriv=doubles(1)).data
    correction = 1 + size * slopes.var(ddof=1) / (count * slopes.mean() ** 2)
    spread = np.sqrt(scores @ scores / (count - size)) * correction / slopes.mean()
    unscaled = called("chol2inv", scope, called("qr.R", scope, called("qr", scope, x))).array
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


@printer("summary.rlm")
def print_summary_rlm(scope: Environment, x: Vector, digits: int | None = None) -> None:
    digits, df = digits or max(3, current_options().digits - 3), int(field(x, "df").data[1])
    residuals, (first, *others) = field(x, "residuals"), value_lines(field(x, "call"))
    if df > 5:
        residuals = doubles(called("quantile", scope, residuals).data, ["Min", "1Q", "Median", "3Q", "Max"])
    show("", f"Call: {first}", *others, "Residuals:", *value_lines(residuals, digits=digits))
    rounded = called("round", scope, field(x, "coefficients"), doubles(digits))
    show("", "Coefficients:", *value_lines(called("format", scope, rounded), quote=False), "")
    show(f"Residual standard error: {_figure(field(x, 'sigma').data[0], digits)} on {df} degrees of freedom")
    if omitted := field(x, "na.action"):
        show(f"  ({len(omitted)} observation{'s' * (len(omitted) > 1)} deleted due to missingness)")


@method("vcov", "rlm")
def vcov_rlm(scope: Environment, object: Vector) -> Vector:
    unscaled, spread = (field(summary_rlm(scope, object), name) for name in ("cov.unscaled", "stddev"))
    return Vector("double", spread.data**2 * unscaled.data, unscaled.attributes)


@method("predict", "rlm")
def predict_rlm(scope: Environment, object: Vector, newdata: Vector | None = None) -> Vector:
    if newdata is None:
        return field(object, "fitted.values")
    x = called(
        "model.matrix",
        scope,
        field(object, "terms").without_response(),
        newdata,
        called("[[", scope, object, texts(["contrasts"])),
        xlev=field(object, "xlevels"),
    )
    if x.row_count < newdata.row_count:
        raise Unsupported("missing values in 'newdata' are not supported")
    return doubles(x.array @ field(object, "coefficients").data, x.row_labels)
