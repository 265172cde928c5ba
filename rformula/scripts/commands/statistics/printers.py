"""How the results of these commands print."""

from __future__ import annotations

from typing import Any

import numpy as np

from rformula.base.errors import Unsupported
from rformula.base.notation import format_number, format_numbers
from rformula.base.options import current_options
from rformula.base.rounding import round_decimals
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Promises
from rformula.printing.coefficients import model_digits
from rformula.printing.values import value_lines
from rformula.scripts.calling import called
from rformula.scripts.commands.statistics.fractions import fraction_texts
from rformula.scripts.commands.statistics.ridge import coef_ridge
from rformula.scripts.records import field, printer, show
from rformula.scripts.registry import COMMANDS, command, method
from rformula.values.vectors import Frame, Value, Vector, doubles, matrix, objects

_ACF_TITLES = {
    "correlation": "Autocorrelations",
    "covariance": "Autocovariances",
    "partial": "Partial autocorrelations",
}
_ONE_POWER = ("transformation parameter is equal to 0\n (log transformation)", "no transformation is needed")
_SEVERAL_POWERS = (
    "transformation parameters are equal to 0\n (all log transformations)",
    "no transformations are needed",
)


def _single(x: Vector, name: str) -> Any:
    """The number or the string in a field."""
    return field(x, name).data[0]


@printer("eigen")
def print_eigen(x: Vector, digits: int | None = None) -> None:
    show("eigen() decomposition", *value_lines(x.with_attributes({"class": None}), digits=digits))


@printer("fractions")
def print_fractions(x: Vector) -> None:
    cells = fraction_texts(x)
    width = max(map(len, cells), default=0)
    padded = Vector("character", objects(cell.rjust(width) for cell in cells), x.shape_attributes())
    show(*value_lines(padded, quote=False))


@printer("listof")
def print_each(scope: Environment, x: Vector) -> None:
    for number, item in enumerate(x.data):
        show(f"{x.names[number] if x.names else f'Component {number + 1}'} :")
        called("print", scope, item)
        show("")


@method("print", "summary.aov")
def print_aov_summary(scope: Environment, arguments: Promises) -> Value:
    """It is a `listof` too, but keeps its own form when a script has changed it."""
    return COMMANDS["print"].apply(arguments, scope)


@printer("dummy_coef")
def print_full_coefficients(x: Vector) -> None:
    rows, labels, width = [], [], max(map(len, x.data))
    for term, effects in zip(x.names or (), x.data):
        figures = format_numbers(effects.data)
        lines = [figures] if len(effects) == 1 else [effects.names, figures]
        rows += [[*line, *[""] * (width - len(line))] for line in lines]
        labels += [f"{term}:   ", ""][: len(lines)]
    table = matrix(np.array(rows, object), labels, [""] * width, "character")
    show("Full coefficients are ", *value_lines(table, quote=False, right=True))


@printer("glm.dose")
def print_doses(x: Vector, digits: int | None = None) -> None:
    table = np.column_stack([x.data, x.attributes["SE"].data])
    show(*value_lines(matrix(table, x.names, ["Dose", "SE"]), digits=digits))


@printer("ridgelm")
def print_ridge(x: Vector, digits: int | None = None) -> None:
    show(*value_lines(coef_ridge(x), digits=digits))


@command(invisible=True)
def select(obj: Value, dots: Promises) -> None:
    if "ridgelm" not in getattr(obj, "classes", ()) or dots:
        raise Unsupported("select() is for the result of lm.ridge()", hint="dplyr is not supported.")
    best = field(obj, "lambda").data[field(obj, "GCV").data.argmin()]
    for name, words in (("kHKB", "HKB"), ("kLW", "L-W")):
        show(f"modified {words} estimator is {format_number(_single(obj, name))} ")
    show(f"smallest value of GCV  at {format_number(best)} ")


def _figure(value: float, digits: int) -> str:
    return format_number(float(f"{value:.{digits}g}"), current_options().digits)


@printer("rlm")
def print_rlm(x: Vector, digits: int | None = None) -> None:
    steps, count, estimates = len(field(x, "conv")), len(field(x, "residuals")), field(x, "coefficients")
    show("Call:", *value_lines(field(x, "call")))
    if _single(x, "converged"):
        show(f"Converged in {steps} iterations")
    else:
        show(f"Ran {steps} iterations without convergence")
    show("", "Coefficients:", *value_lines(estimates, digits=digits))
    show("", f"Degrees of freedom: {count} total; {count - len(estimates)} residual")
    show(f"Scale estimate: {_figure(_single(x, 's'), 3)} ")


@printer("summary.rlm")
def print_summary_rlm(scope: Environment, x: Vector, digits: int | None = None) -> None:
    digits, df = model_digits(digits), int(field(x, "df").data[1])
    residuals, (first, *others) = field(x, "residuals"), value_lines(field(x, "call"))
    if df > 5:
        residuals = doubles(called("quantile", scope, residuals).data, ["Min", "1Q", "Median", "3Q", "Max"])
    show("", f"Call: {first}", *others, "Residuals:", *value_lines(residuals, digits=digits))
    rounded = called("round", scope, field(x, "coefficients"), doubles(digits))
    show("", "Coefficients:", *value_lines(called("format", scope, rounded), quote=False), "")
    show(f"Residual standard error: {_figure(_single(x, 'sigma'), digits)} on {df} degrees of freedom")
    if omitted := field(x, "na.action"):
        show(f"  ({len(omitted)} observation{'s' * (len(omitted) > 1)} deleted due to missingness)")


@printer("powerTransform")
def print_powers(x: Vector) -> None:
    powers = field(x, "lambda")
    show("Estimated transformation parameter" + ("s " if len(powers) > 1 else " "), *value_lines(powers))


@printer("summary.powerTransform")
def print_summary_powers(scope: Environment, x: Vector, digits: int = 4) -> None:
    estimates, tests = called("round", scope, field(x, "result"), doubles(digits)), field(x, "tests")
    show(f"{_single(x, 'label')} ", *value_lines(estimates))
    for row, words in enumerate(_SEVERAL_POWERS if estimates.row_count > 1 else _ONE_POWER):
        show("", f"Likelihood ratio test that {words}", *value_lines(tests.take_rows(np.array([row]))))


@printer("prcomp")
def print_prcomp(x: Vector, digits: int | None = None) -> None:
    spreads, rotation = field(x, "sdev"), field(x, "rotation")
    show(f"Standard deviations (1, .., p={len(spreads)}):", *value_lines(spreads, digits=digits), "")
    show("Rotation (n x k) = ({} x {}):".format(*rotation.dim), *value_lines(rotation, digits=digits))


@printer("summary.prcomp")
def print_summary_prcomp(x: Vector, digits: int | None = None) -> None:
    kept, count = field(x, "rotation").dim[1], len(field(x, "sdev"))
    which = "" if kept == count else f"first k={kept} (out of {count}) "
    show(f"Importance of {which}components:")
    show(*value_lines(field(x, "importance"), digits=model_digits(digits)))


@printer("density")
def print_density(scope: Environment, x: Vector, digits: int | None = None) -> None:
    count, width = int(_single(x, "n")), _single(x, "bw")
    show("", "Call:", f"\t{''.join(value_lines(field(x, 'call')))}", "")
    show(f"Data: {_single(x, 'data.name')} ({count} obs.);\tBandwidth 'bw' = {width:.{digits or 4}g}", "")
    points = Frame(["x", "y"], [field(x, "x"), field(x, "y")])
    called("print", scope, called("summary", scope, points))


@printer("integrate")
def print_integral(x: Vector, digits: int | None = None) -> None:
    value, error = (_single(x, name) for name in ("value", "abs.error"))
    shown = format_number(value, digits or current_options().digits)
    show(f"{shown} with absolute error < {format_number(error, 2)}")


@printer("acf")
def print_acf(x: Vector, digits: int = 3) -> None:
    kind, values = _single(x, "type"), field(x, "acf").data
    rounded = values if kind == "covariance" else round_decimals(values, digits)
    show("", f"{_ACF_TITLES[kind]} of series ‘{_single(x, 'series')}’, by lag", "")
    show(*value_lines(doubles(rounded, format_numbers(field(x, "lag").data, 3)), digits=digits))
