"""Pictures of counts: spikes for a table with one dimension, and divided columns for one with two."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.design.formulas import Formula
from rformula.evaluation.builtins.tables import cross_tabulated
from rformula.scripts.commands.graphics import marks
from rformula.scripts.commands.graphics.arguments import Arguments, graphic, lacks
from rformula.scripts.commands.graphics.axes import finish_plot, start_plot
from rformula.scripts.commands.graphics.colours import gray_colors
from rformula.scripts.commands.graphics.coordinates import Variable, formula_call, numeric_table
from rformula.values.coercion import as_factor, read_number
from rformula.values.vectors import Factor, Vector

_GAP = 0.02


def levels_of(table: Vector, axis: int) -> Sequence[str]:
    return table.dimnames(axis) or [str(i + 1) for i in range(table.array.shape[axis])]


def counts_along(table: Vector) -> Floats:
    """Where each count stands: at its level, if the levels are all numbers."""
    numbers = [read_number(str(level)) for level in levels_of(table, 0)]
    return np.arange(1.0, len(numbers) + 1) if None in numbers else np.array(numbers)


def plot_table(given: Arguments, table: Vector) -> None:
    titles = [*table.attributes.get("dimnames_names", ()), "", ""]
    if table.array.ndim == 1:
        x, given = (
            counts_along(table),
            given.defaulting(type="h", lwd=2, xlab=titles[0], ylab=given.written("x")),
        )
        start_plot(given, x, [0, *table.data])
        marks.add_series(given, x, table.data)
        finish_plot(given, x=(x, levels_of(table, 0)))
        return
    if table.array.ndim > 2:
        lacks("a mosaic's third dimension")
    plot_shares(given.defaulting(xlab=titles[0], ylab=titles[1], main=given.written("x")), table)


def plot_shares(given: Arguments, table: Vector) -> None:
    """A column for each row of the table, as wide as its total, and divided as its counts are."""
    counts = table.array.sum(axis=tuple(range(2, table.array.ndim)))
    widths = counts.sum(axis=1) / counts.sum()
    rights = np.cumsum(widths + _GAP) - _GAP
    heights = counts / counts.sum(axis=1, keepdims=True)
    tops = 1 - heights.cumsum(axis=1) + heights
    given = given.defaulting(col=gray_colors(counts.shape[1], rev=True), xaxs="i", yaxs="i")
    start_plot(given, [0, rights[-1]], [0, 1])
    left, right = (np.repeat(edge, counts.shape[1]) for edge in (rights - widths, rights))
    marks.add_rectangles(given, left, (tops - heights).ravel(), right, tops.ravel())
    middles = (tops - heights / 2)[np.argmax(widths > 0)]
    finish_plot(given, False, x=(rights - widths / 2, levels_of(table, 0)), y=(middles, levels_of(table, 1)))


def plot_spines(given: Arguments, x: Variable, y: Variable) -> Vector:
    classes = x.values
    if classes.holds_numbers:
        breaks = given.call("hist", classes, plot=False, breaks=given["breaks"] or "Sturges").data[0]
        classes = given.call("cut", classes, breaks, include_lowest=True)
    counts = cross_tabulated([as_factor(classes), as_factor(y.values)], [x.label, y.label])
    plot_shares(given.defaulting(xlab=x.label, ylab=y.label), counts)
    return counts


@graphic("spineplot", "x y breaks ...", lazy=True)
def spineplot(given: Arguments) -> Vector:
    if isinstance(given.required("x"), Formula):
        response, predictors, given = formula_call(given.supplied, given.scope, "breaks")
        if response is None or len(predictors) != 1:
            raise RFormulaError("'formula' should specify exactly two variables")
        return plot_spines(given, predictors[0], response)
    if given.evaluated()["y"] is not None:
        return plot_spines(given, *(Variable(given.written(axis), given.vector(axis)) for axis in "xy"))
    if (table := given.vector("x")).array.ndim != 2:
        raise RFormulaError("a 2-way table has to be specified")
    plot_table(given.defaulting(main=""), table)
    return table


@graphic("mosaicplot", "x main sub xlab ylab ...", lazy=True)
def mosaicplot(given: Arguments) -> None:
    if isinstance(formula := given.required("x"), Formula):
        given = Arguments("formula data ...", given.supplied, given.scope)
        data = given["data"]
        if getattr(data, "dim", None):
            table = given.call("marginSums", data, given.call("all.vars", formula))
        else:
            response, predictors, _ = formula_call(given.supplied, given.scope)
            variables = [*predictors] if response is None else [response, *predictors]
            table = cross_tabulated([as_factor(v.values) for v in variables], [v.label for v in variables])
        given = given.defaulting(main=given.written("data") if data else "")
    else:
        table = given.evaluated().vector("x")
    colours = given["color"] if getattr(given["color"], "kind", "logical") != "logical" else None
    plot_table(given.only("x", "main", "sub", "xlab", "ylab").replacing(col=colours), numeric_table(table))


@graphic("cdplot", "x y plot ...", lazy=True)
def conditional_densities(given: Arguments) -> Any:
    """The share of each level at each `x`, by Bayes's rule from kernel densities. The last lies lowest."""
    if isinstance(given.required("x"), Formula):
        y, (x, *others), given = formula_call(given.supplied, given.scope)
        if y is None or others:
            raise RFormulaError("'formula' should specify exactly two variables")
    else:
        x, y = (Variable(given.evaluated().written(axis), given.vector(axis)) for axis in "xy")
    if not isinstance(classes := y.values, Factor):
        raise RFormulaError("dependent variable should be a factor")
    levels = classes.levels[::-1]
    if (order := given["ylevels"]) is not None:
        levels = tuple(
            order.data if order.kind == "character" else np.take(classes.levels, order.data.astype(int) - 1)
        )
    codes = classes.recoded(levels).codes
    at, whole, width = given.call("density", x.values, bw=given["bw"] or "nrd0").data[:3]
    grid = {"bw": width, "from": at.data[0], "to": at.data[-1]}
    shares = [
        given.call("density", x.numbers[below], **grid).data[1].data * below.mean() / whole.data
        for below in (codes <= code for code in range(len(levels) - 1))
    ]
    if given.flag("plot", True):
        edges = [np.zeros(len(at)), *shares, np.ones(len(at))]
        given = given.defaulting(col=gray_colors(len(levels)), xaxs="i", yaxs="i", xlab=x.label, ylab=y.label)
        start_plot(given, x.numbers, [0, 1])
        around = np.append(at.data, at.data[::-1])
        marks.add_shapes(given, [(around, np.append(low, high[::-1])) for low, high in pairwise(edges)])
        middles = [np.interp(x.numbers.min(), at.data, (low + high) / 2) for low, high in pairwise(edges)]
        finish_plot(given, y=(middles, levels))
    return {level: given.call("approxfun", at, share, rule=2) for level, share in zip(levels, shares)}
