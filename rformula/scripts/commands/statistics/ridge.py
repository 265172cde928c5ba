"""MASS's ridge regression, with the choices of its penalty that Brown (1994) describes."""

from __future__ import annotations

import numpy as np
from scipy import linalg

from rformula.base.errors import RFormulaError
from rformula.base.numbers import format_number, format_numbers
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Promises
from rformula.evaluation.matching import Supplied
from rformula.printing.values import value_lines
from rformula.scripts.commands.data.records import draw, field, printer, record, show
from rformula.scripts.commands.statistics.regression import ordinary_fit
from rformula.scripts.registry import command, method
from rformula.values.vectors import Value, Vector, doubles, integers, logicals, matrix


@command
def lm_ridge(
    scope: Environment, formula: Supplied, dots: Promises, *, lambda_: Vector | None = None
) -> Vector:
    fit, design, response = ordinary_fit(scope, formula, dots)
    penalties, intercept = doubles(0) if lambda_ is None else lambda_, fit.terms.intercept
    x, names = design.array[:, intercept:], fit.column_names[intercept:]
    means, mean = x.mean(axis=0), response.data.mean()
    x, y = x - intercept * means, response.data - intercept * mean
    scales = np.sqrt((x**2).mean(axis=0))
    (u, d, vt), (count, size) = linalg.svd(x / scales, full_matrices=False), x.shape
    effects = u.T @ y
    variance = ((y - u @ effects) ** 2).sum() / (count - size - intercept)
    shrinkage = d[:, None] ** 2 / (d[:, None] ** 2 + penalties.data)
    misses = ((y[:, None] - u @ (shrinkage * effects[:, None])) ** 2).sum(axis=0)
    estimates, labels = vt.T @ (shrinkage * (effects / d)[:, None]), format_numbers(penalties.data)
    return record(
        "ridgelm",
        coef=matrix(estimates, names, labels) if len(labels) > 1 else doubles(estimates, names),
        scales=doubles(scales, names),
        Inter=integers(intercept),
        **{"lambda": penalties},
        ym=doubles(mean) if intercept else logicals(np.nan),
        xm=doubles(means, names) if intercept else logicals(np.nan),
        GCV=doubles(misses / (count - shrinkage.sum(axis=0)) ** 2, labels),
        kHKB=(size - 2) * variance / ((effects / d) ** 2).sum(),
        kLW=(size - 2) * variance * count / (effects**2).sum(),
    )


@method("coef", "ridgelm")
@method("coefficients", "ridgelm")
def coef_ridge(object: Vector) -> Vector:
    """On the variables' own scales, with a row for each penalty."""
    scales, labels = field(object, "scales"), field(object, "GCV").names
    rows, names = field(object, "coef").data.reshape(len(labels), -1) / scales.data, scales.names
    if field(object, "Inter").data[0]:
        rows = np.column_stack([field(object, "ym").data - rows @ field(object, "xm").data, rows])
        names = ["", *names]
    return matrix(rows, labels, names) if len(labels) > 1 else doubles(rows, names)


@printer("ridgelm")
def print_ridge(x: Vector, digits: int | None = None) -> None:
    show(*value_lines(coef_ridge(x), digits=digits))


@method("plot", "ridgelm")
def plot_ridge(scope: Environment, x: Vector, dots: Promises) -> Value:
    paths = matrix(field(x, "coef").data.reshape(len(field(x, "lambda")), -1))
    return draw(scope, "matplot", field(x, "lambda"), paths, dots, type="l", xlab="lambda", ylab="coef")


@command(invisible=True)
def select(obj: Value, dots: Promises) -> None:
    if "ridgelm" not in getattr(obj, "classes", ()) or dots:
        raise RFormulaError("select() is for the result of lm.ridge()", hint="dplyr is not supported.")
    best = field(obj, "lambda").data[field(obj, "GCV").data.argmin()]
    for name, words in (("kHKB", "HKB"), ("kLW", "L-W")):
        show(f"modified {words} estimator is {format_number(field(obj, name).data[0])} ")
    show(f"smallest value of GCV  at {format_number(best)} ")
