"""Scatter plots, the smooths through them, and the curves of functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.limits import checked_size
from rformula.base.numbers import Floats
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import value_of
from rformula.evaluation.functions import as_function
from rformula.plots.numbers.coordinates import (
    Variable,
    checked_rounds,
    checked_span,
    lowess,
    paired,
    smooth_through,
)
from rformula.scripts.commands.graphics import marks, styles
from rformula.scripts.commands.graphics.arguments import Arguments, graphic
from rformula.scripts.commands.graphics.axes import Ticks
from rformula.scripts.commands.graphics.coordinates import xy, xy_numbers
from rformula.scripts.commands.graphics.devices import current_device, current_panel
from rformula.scripts.commands.graphics.frames import finish_plot, start_plot
from rformula.scripts.commands.graphics.pages import PADDING
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Call, Symbol, call, walk
from rformula.values.times import is_time
from rformula.values.to_python import to_python
from rformula.values.vectors import Value, Vector, doubles

SCATTER_FORMALS = (
    "x y type xlim ylim log main sub xlab ylab ann axes frame.plot panel.first panel.last asp ..."
)


def plot_points(given: Arguments, x: Variable, y: Variable) -> None:
    across, up = (each.numbers for each in paired(x, y))
    start_plot(given, across, up)
    _ = given["panel.first"]  # evaluating it is what draws it
    marks.add_series(given, across, up)
    _ = given["panel.last"]
    x_ticks, y_ticks = (Ticks(times=each.values if is_time(each.values) else None) for each in (x, y))
    finish_plot(given.defaulting(xlab=x.label, ylab=y.label), x_ticks, y_ticks)


@graphic("lowess", "x y f iter delta", invisible=False)
def lowess_of_any_points(given: Arguments) -> Any:
    """In a script they may be given by a formula too."""
    passed = {name: to_python(given[name]) for name in ("f", "iter", "delta") if name in given}
    return lowess(*xy_numbers(given), **passed)


def _smooth(given: Arguments) -> tuple[Floats, Floats]:
    span, rounds = checked_span(given.number("span", 2 / 3)), checked_rounds(given.number("iter", 3))
    return smooth_through(*xy_numbers(given), span, rounds)


@graphic("scatter.smooth", "x y span degree family xlab ylab ylim evaluation ...")
def scatter_smooth(given: Arguments) -> None:
    plot_points(given, *xy(given))
    marks.add_line(given.only().replacing(**given.entries("lpars")), *_smooth(given))


@graphic("panel.smooth", "x y col bg pch cex col.smooth span iter ...")
def panel_smooth(given: Arguments) -> None:
    marks.add_points(given, *xy_numbers(given))
    marks.add_line(given.replacing(col=given["col.smooth"]).defaulting(col=2), *_smooth(given))


@graphic("curve", "expr from to n add type xname xlab ylab log xlim ...")
def curve(given: Arguments) -> dict[str, Vector]:
    if "expr" not in given:
        given.required("expr")
    written, name = given.promises["expr"], given.text("xname", "x")
    if (tree := written.node) is None:  # a function that `do.call` handed over
        function = as_function(written.value, given.scope)
        return plot_function(given, lambda x: function(given.scope, x), name)
    if isinstance(tree, Symbol):
        tree = call(tree.name, Symbol(name))
    elif not (isinstance(tree, Call) and any(isinstance(n, Symbol) and n.name == name for n in walk(tree))):
        raise RFormulaError(f"'expr' must be a function, or a call or an expression containing '{name}'")
    scope = written.scope or given.scope
    return plot_function(given, lambda x: value_of(tree, Environment({name: x}, scope)), deparse(tree))


def _span_of_data(given: Arguments) -> Floats:
    """What the current plot's x axis was made to hold."""
    scale = current_panel().x
    padding = PADDING / (1 + 2 * PADDING) if styles.setting(given, "xaxs").data[0] == "r" else 0
    return scale.as_data(scale.limits + np.array([padding, -padding]) * (scale.end - scale.start))


def plot_function(given: Arguments, function: Callable[[Vector], Value], label: str) -> dict[str, Vector]:
    is_added = given.flag("add") and current_device().panel is not None
    ends = given.numbers("xlim", _span_of_data(given) if is_added else (0, 1))
    is_log = "x" in given.text("log", "x" if is_added and current_panel().x.is_log else "")
    low, high = given.number("from", ends[0]), given.number("to", ends[-1])
    if is_log and min(low, high) <= 0:
        raise RFormulaError("'from' and 'to' must be > 0 with log=\"x\"")
    spaced = np.geomspace if is_log else np.linspace
    x = doubles(spaced(low, high, checked_size(max(given.number("n", 101), 0))))
    y = function(x)
    if not isinstance(y, Vector) or len(y) != len(x):
        raise RFormulaError("'expr' did not evaluate to an object of length 'n'")
    given = given.replacing(add=is_added).defaulting(type="l")
    plot_points(given, Variable(given.text("xname", "x"), x), Variable(label, y))
    return {"x": x, "y": y}
