"""Scatter plots, curves and Q-Q plots."""

from __future__ import annotations

from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import value_of
from rformula.evaluation.functions import as_function
from rformula.numerics.distributions import qnorm
from rformula.numerics.smoothing import lowess_curve
from rformula.plots.coordinates import (
    QUARTILES,
    finite_pairs,
    quantile_line,
    sample_of,
    theoretical_quantiles,
)
from rformula.scripts.commands.graphics import marks
from rformula.scripts.commands.graphics.additions import add_straight_line
from rformula.scripts.commands.graphics.arguments import Arguments, graphic, numbers_in
from rformula.scripts.commands.graphics.axes import finish_plot, start_plot, ticks
from rformula.scripts.commands.graphics.coordinates import Variable, xy
from rformula.scripts.commands.graphics.devices import current_device, current_panel
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Call, Symbol, call, walk
from rformula.values.coercion import as_texts
from rformula.values.vectors import Vector, doubles

SCATTER_FORMALS = (
    "x y type xlim ylim log main sub xlab ylab ann axes frame.plot panel.first panel.last asp ..."
)


def plot_points(given: Arguments, x: Variable, y: Variable) -> None:
    across, up = x.numbers, y.numbers
    if len(across) != len(up):
        raise RFormulaError("'x' and 'y' lengths differ")
    start_plot(given, across, up)
    _ = given["panel.first"]
    marks.add_series(given, across, up)
    _ = given["panel.last"]
    timed = {
        axis: each.values for axis, each in zip("xy", (x, y)) if {"Date", "POSIXct"} & {*each.values.classes}
    }
    marked = {axis: _time_ticks(axis, times) for axis, times in timed.items()}
    finish_plot(given.defaulting(xlab=x.label, ylab=y.label), **marked)


def _time_ticks(axis: str, times: Vector) -> tuple[Floats, list[str]]:
    at = ticks(current_panel(), axis)
    return at, list(as_texts(Vector("double", at, times.other_attributes())))


@graphic("curve", "expr from to n add type xname xlab ylab log xlim ...")
def curve(given: Arguments) -> dict[str, Vector]:
    if "expr" not in given:
        given.required("expr")
    written, name = given.promises["expr"], given.text("xname", "x")
    if written.node is None or isinstance(written.node, Symbol):
        tree: Any = call(given.written("expr"), Symbol(name))
        if written.node is None:
            return plot_function(
                given, lambda x: as_function(written.value, given.scope)(given.scope, x), name
            )
    elif not (isinstance(tree := written.node, Call) and _mentions(tree, name)):
        raise RFormulaError(f"'expr' must be a function, or a call or an expression containing '{name}'")
    scope = written.scope or given.scope
    return plot_function(given, lambda x: value_of(tree, Environment({name: x}, scope)), deparse(tree))


def _mentions(tree: Call, name: str) -> bool:
    return any(isinstance(node, Symbol) and node.name == name for node in walk(tree))


def plot_function(given: Arguments, function: Any, label: str) -> dict[str, Vector]:
    panel = current_device().panel
    adding = panel is not None and given.flag("add")
    ends = given.numbers("xlim", (0, 1))
    if panel and adding and given["xlim"] is None:
        ends = panel.as_data("x", panel.limits("x"))
        if marks.setting(given, "xaxs").data[0] == "r":
            low, high = panel.limits("x")
            ends = panel.as_data("x", np.array([low, high]) + np.array([1, -1]) * (high - low) / 27)
    logarithmic = "x" in given.text("log", panel.log if panel and adding else "")
    low, high = given.number("from", ends[0]), given.number("to", ends[-1])
    if logarithmic and min(low, high) <= 0:
        raise RFormulaError("'from' and 'to' must be > 0 with log=\"x\"")
    x = doubles((np.geomspace if logarithmic else np.linspace)(low, high, int(given.number("n", 101))))
    y = function(x)
    if not isinstance(y, Vector) or len(y) != len(x):
        raise RFormulaError("'expr' did not evaluate to an object of length 'n'")
    given = given.replacing(add=adding).defaulting(type="l")
    plot_points(given, Variable(given.text("xname", "x"), x), Variable(label, y))
    return {"x": x, "y": y}


@graphic("scatter.smooth", "x y span degree family xlab ylab ylim evaluation ...")
def scatter_smooth(given: Arguments) -> None:
    x, y = xy(given)
    plot_points(given, x, y)
    curve = lowess_curve(*finite_pairs(x.numbers, y.numbers), given.number("span", 2 / 3))
    marks.add_line(given.only(), *curve)


@graphic("qqnorm", "y ylim main xlab ylab plot.it datax ...")
def qqnorm(given: Arguments) -> dict[str, Vector]:
    sample = given.vector("y")
    expected = doubles(
        theoretical_quantiles(sample_of(doubles(sample.data) if sample.holds_numbers else sample))
    )
    pair = [
        Variable(given.text("xlab", "Theoretical Quantiles"), expected),
        Variable(given.text("ylab", "Sample Quantiles"), sample),
    ]
    if given.flag("datax"):
        pair, given = pair[::-1], given.replacing(xlim=given["ylim"], ylim=given["xlim"])
    if given.flag("plot.it", True):
        titled = given if "main" in given else given.replacing(main="Normal Q-Q Plot")
        plot_points(titled.replacing(xlab=None, ylab=None), *pair)
    return {"x": pair[0].values, "y": pair[1].values}


@graphic("qqline", "y datax distribution probs qtype ...")
def qqline(given: Arguments) -> None:
    def distribution(probabilities: Floats) -> Any:
        if given["distribution"] is None:
            return qnorm(probabilities)
        function = as_function(given["distribution"], given.scope)
        return numbers_in(function(given.scope, doubles(probabilities)), "distribution")

    if len(probs := given.numbers("probs", QUARTILES)) != 2:
        raise RFormulaError("length(probs) == 2 is not TRUE")
    points = quantile_line(given.numbers("y"), distribution, probs, int(given.number("qtype", 7)))
    (x0, y0), (x1, y1) = points[:, ::-1] if given.flag("datax") else points
    slope = (y1 - y0) / (x1 - x0)
    add_straight_line(given, y0 - slope * x0, slope)


@graphic("qqplot", "x y plot.it xlab ylab ...")
def qqplot(given: Arguments) -> dict[str, Vector]:
    samples = [given.call("sort", given.vector(axis)) for axis in "xy"]
    count = min(map(len, samples))

    def shortened(ordered: Vector) -> Vector:
        if len(ordered) == count:
            return ordered
        return doubles(
            np.interp(np.linspace(0, len(ordered) - 1, count), np.arange(len(ordered)), ordered.data)
        )

    x, y = map(shortened, samples)
    if given.flag("plot.it", True):
        plot_points(given, Variable(given.written("x"), x), Variable(given.written("y"), y))
    return {"x": x, "y": y}
