"""Pictures of counts: spikes for a table with one dimension, and divided areas for one with more."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.notation import format_number
from rformula.base.numbers import Floats, with_na_marked
from rformula.design.formulas import Formula
from rformula.evaluation.builtins.tables import cross_tabulated
from rformula.evaluation.functions import Builtin
from rformula.plots.numbers.coordinates import Variable, finite_pairs, numbered
from rformula.plots.numbers.counts import mosaic_tiles
from rformula.scripts.commands.graphics import marks
from rformula.scripts.commands.graphics.arguments import Arguments, graphic
from rformula.scripts.commands.graphics.axes import Ticks, add_axis
from rformula.scripts.commands.graphics.coordinates import formula_call, level_places, numeric_table, variable
from rformula.scripts.commands.graphics.frames import finish_plot, start_plot
from rformula.scripts.commands.graphics.histograms import classes_of
from rformula.scripts.commands.graphics.labels import label_lines
from rformula.scripts.commands.graphics.margins import Side
from rformula.scripts.commands.graphics.palettes import gray_colors
from rformula.scripts.records import field
from rformula.values.coercion import as_factor, as_numbers
from rformula.values.vectors import Factor, Vector, doubles

_GAP = 0.02  # between tiles, as a share of what they divide
_LEVEL_SIZE = 0.75  # of the names round a mosaic


def _levels_of(table: Vector, axis: int) -> Sequence[str]:
    return table.dimnames(axis) or numbered(table.array.shape[axis])


def _titled(given: Arguments, table: Vector) -> Arguments:
    return given.defaulting(**dict(zip(("xlab", "ylab"), table.attributes.get("dimnames_names", ()))))


def counts_along(table: Vector) -> Floats:
    """Where each count of a table with one dimension stands."""
    return level_places(_levels_of(table, 0))


def plot_table(given: Arguments, table: Vector) -> Floats | None:
    if table.array.ndim > 1:
        _plot_mosaic(given.defaulting(main=given.written("x")), table)
        return None
    x, given = counts_along(table), _titled(given.defaulting(type="h", lwd=2, ylab=given.written("x")), table)
    start_plot(given, x, [0, *table.data])
    marks.add_series(given, x, table.data)
    finish_plot(given, x=Ticks(x, _levels_of(table, 0)))
    return x


def _start_tiles(given: Arguments, tiles: Floats) -> None:
    start_plot(given.defaulting(xaxs="i", yaxs="i"), [0, 1], [0, 1])
    (left, right), (top, bottom) = tiles.transpose(1, 2, 0)
    marks.add_rectangles(given.defaulting(xpd=True), left, bottom, right, top)


def _plot_mosaic(given: Arguments, table: Vector) -> None:
    if not table.holds_numbers or not len(table):
        raise RFormulaError("'x' must not have 0 dimensionality")
    counts, fills = table.array, given["color"] or given["col"]
    if fills is None or fills.kind == "logical":
        fills = gray_colors(counts.shape[-1]) if fills is not None and fills.data[0] else "grey"
    divisions = mosaic_tiles(counts, [_GAP] * counts.ndim)
    _start_tiles(given.replacing(col=fills).picked(np.arange(counts.shape[-1]), "col"), divisions[-1])
    # The levels of the first four dimensions are named, each along the tiles that touch its own side.
    style = given.only("las").replacing(line=-0.5, **{"cex.axis": given.number("cex.axis", _LEVEL_SIZE)})
    for dimension, (side, tiles) in enumerate(zip((Side.BOTTOM, Side.LEFT, Side.TOP, Side.RIGHT), divisions)):
        along, across = side.point(tiles[:, 0], tiles[:, 1])
        touches = np.isclose(across, side.edge).any(axis=1)
        names = np.resize(_levels_of(table, dimension), len(tiles))
        add_axis(style, side, Ticks(along.mean(axis=1)[touches], names[touches].tolist(), has_line=False))
    finish_plot(_titled(given, table), None, None, boxed=False)


@graphic("mosaicplot", "x main sub xlab ylab ...", lazy=True)
def mosaicplot(given: Arguments) -> None:
    if not isinstance(formula := given.required("x"), Formula):
        table = numeric_table(given.evaluated().vector("x"))
        _plot_mosaic(given.defaulting(main=given.written("x")), table)
        return
    given = Arguments("formula data ...", given.supplied, given.scope)
    if getattr(data := given["data"], "dim", None):
        table = given.call("marginSums", data, given.call("all.vars", formula))
    else:
        response, predictors, _ = formula_call(given.supplied, given.scope)
        variables = predictors if response is None else [response, *predictors]
        table = cross_tabulated([as_factor(x.values) for x in variables], [x.label for x in variables])
    _plot_mosaic(given.defaulting(main=given.written("data") if data else ""), table)


def _finish_shares(given: Arguments, levels: Sequence[str], x: Ticks) -> None:
    """The levels are named on the left, from the bottom up, and their shares are measured on the right."""
    at = (np.arange(len(levels)) + 0.5) / len(levels)
    finish_plot(given, x, Ticks(at, levels, has_line=False), boxed=False)
    add_axis(given.only("las", "cex.axis"), Side.RIGHT)


def _plot_columns(given: Arguments, table: Vector, edges: Floats | None = None) -> None:
    """A column for each row of the table. They touch if they are classes between `edges`."""
    columns, tiles = mosaic_tiles(table.array, [_GAP if edges is None else 0, 0])
    if edges is None:
        x = Ticks(columns[:, 0].mean(axis=1), _levels_of(table, 0), has_line=False)
    else:
        x = Ticks([0, *columns[:, 0, 1]], list(map(format_number, edges)))
    levels = _levels_of(table, 1)
    given = _titled(given, table).defaulting(col=gray_colors(len(levels)))
    _start_tiles(given.picked(np.arange(len(levels))[::-1], "col"), tiles)
    _finish_shares(given, levels[::-1], x)


def plot_spines(given: Arguments, x: Variable, y: Variable) -> Vector:
    classes, edges = x.values, None
    if classes.holds_numbers:
        edges = classes_of(given, classes.data[np.isfinite(classes.data)]).edges
        classes = given.call("cut", classes, edges, include_lowest=True)
    counts = cross_tabulated([as_factor(classes), as_factor(y.values)], [x.label, y.label])
    _plot_columns(given, counts, edges)
    return counts


def _predictor_and_response(given: Arguments, formals: str = "") -> tuple[Arguments, Variable, Variable]:
    if isinstance(given.required("x"), Formula):
        found = formula_call(given.supplied, given.scope, formals)
        return found.given, *found.pair()
    return given.evaluated(), variable(given, "x"), variable(given, "y")


@graphic("spineplot", "x y breaks ...", lazy=True)
def spineplot(given: Arguments) -> Vector:
    if isinstance(given.required("x"), Formula) or given["y"] is not None:
        return plot_spines(*_predictor_and_response(given, "breaks"))
    if (table := given.evaluated().vector("x")).array.ndim != 2 or not table.holds_numbers:
        raise RFormulaError("a 2-way table has to be specified")
    _plot_columns(given, table)
    return table


def _cumulative_shares(given: Arguments, values: Floats, classes: Factor) -> tuple[Floats, list[Floats]]:
    """A grid and, by Bayes's rule from kernel densities, the share there of the classes up to each."""
    known = ~np.isnan(values) & ~classes.missing()
    values, codes = values[known], classes.codes[known]
    whole = given.call("density", values, bw=given["bw"] or "nrd0")
    at = field(whole, "x").data
    grid = {"bw": field(whole, "bw"), "from": at[0], "to": at[-1]}
    shares = []
    for code in range(len(classes.levels) - 1):
        part = given.call("density", values[codes <= code], **grid)
        shares.append(field(part, "y").data * np.mean(codes <= code) / field(whole, "y").data)
    return at, shares


def _interpolator(at: Floats, heights: Floats) -> Builtin:
    def interpolated(v: Vector) -> Vector:
        return doubles(with_na_marked(np.interp(as_numbers(v), *finite_pairs(at, heights))))

    return Builtin("cdplot", interpolated)


@graphic("cdplot", "x y plot ...", lazy=True)
def conditional_densities(given: Arguments) -> Any:
    """The share of each level at each `x`. The last level lies lowest."""
    given, x, y = _predictor_and_response(given)
    if not isinstance(classes := y.values, Factor):
        raise RFormulaError("dependent variable should be a factor")
    levels = label_lines(given["ylevels"]) or classes.levels[::-1]
    if given.kind("ylevels") in ("integer", "double"):
        levels = np.take(classes.levels, given.numbers("ylevels").astype(int) - 1).tolist()
    at, shares = _cumulative_shares(given, x.numbers, classes.recoded(levels))
    if given.flag("plot", True):
        given = given.defaulting(col=gray_colors(len(levels)), xaxs="i", yaxs="i", xlab=x.label, ylab=y.label)
        start_plot(given, x.numbers, [0, 1])
        for code, (low, high) in enumerate(pairwise([np.zeros(len(at)), *shares, np.ones(len(at))])):
            marks.add_band(given.picked(code, "col"), at, low, high)
        _finish_shares(given.defaulting(frame=True), levels, Ticks())
    return {level: _interpolator(at, share) for level, share in zip(levels, shares)}
