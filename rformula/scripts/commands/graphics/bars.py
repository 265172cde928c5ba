"""`barplot`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.design.formulas import Formula
from rformula.evaluation.builtins.factors import crossed
from rformula.evaluation.builtins.tables import cross_tabulated
from rformula.evaluation.environments import Environment
from rformula.evaluation.matching import Supplied
from rformula.scripts.commands.graphics import marks
from rformula.scripts.commands.graphics.arguments import Arguments, Visible, first_value, generic, swapped_if
from rformula.scripts.commands.graphics.axes import ROUND, Ticks, add_axis
from rformula.scripts.commands.graphics.coordinates import formula_call
from rformula.scripts.commands.graphics.frames import finish_plot, start_plot
from rformula.scripts.commands.graphics.labels import label_lines
from rformula.scripts.commands.graphics.legends import legend
from rformula.scripts.commands.graphics.margins import Side
from rformula.scripts.commands.graphics.palettes import gray_colors
from rformula.values.vectors import Vector, doubles, matrix, texts

_BAR_FORMALS = (
    "height width space names.arg legend.text beside horiz density angle col border main sub xlab ylab xlim "
    "ylim xpd log axes axisnames cex.axis cex.names inside plot axis.lty offset add ann args.legend ..."
)
_FOOT = 0.01  # of the bars' height, which the plot shows beyond their base


class _Bars(NamedTuple):
    heights: Floats  # a column for each stack, or for each group of bars side by side
    is_grouped: bool
    middles: Floats
    widths: Floats


@generic("barplot barplot.default")
def barplot(supplied: Sequence[Supplied], scope: Environment) -> Any:
    if not isinstance(first_value(supplied), Formula):
        return plot_bars(Arguments(_BAR_FORMALS, supplied, scope).evaluated())
    response, predictors, given = formula_call(supplied, scope, _BAR_FORMALS)
    if response is None or len(predictors) not in (1, 2):
        raise RFormulaError("formula must specify one or two categorical variables")
    groups = [crossed([each.values], False, ".", False) for each in predictors]
    if response.values.dim:
        ordered = response.values.array[np.argsort(groups[0].codes)]
        heights = matrix(ordered.T, response.values.dimnames(1), groups[0].levels)
    else:
        heights = cross_tabulated(groups, [""] * len(groups), response.values)
    xlab, ylab = swapped_if(given.flag("horiz"), predictors[-1].label, response.label)
    return plot_bars(given.replacing(height=heights).defaulting(xlab=xlab, ylab=ylab))


def _laid_out(given: Arguments, heights: Floats, is_grouped: bool) -> _Bars:
    rows, columns = heights.shape
    widths = given.numbers("width", 1)
    spaces = given.numbers("space", (0, 1) if is_grouped else 0.2) * widths.mean()
    if is_grouped and len(spaces) == 2:
        spaces = np.tile([spaces[1], *[spaces[0]] * (rows - 1)], columns)
    count = rows * columns if is_grouped else columns
    widths = np.resize(np.resize(widths, rows) if is_grouped else widths, count)
    return _Bars(heights, is_grouped, np.cumsum(np.resize(spaces, count) + widths) - widths / 2, widths)


def plot_bars(given: Arguments) -> Any:
    height = given.vector("height")
    if not height.holds_numbers or height.array.ndim > 2:
        raise RFormulaError("'height' must be a vector or a matrix")
    if not len(height):
        raise RFormulaError("need finite 'xlim' values")
    is_matrix = height.array.ndim == 2
    bars = _laid_out(given, np.atleast_2d(height.array), given.flag("beside") and is_matrix)
    is_stacked = is_matrix and not bars.is_grouped
    shape = (height.row_count, -1)
    value = doubles(bars.middles) if is_stacked else matrix(bars.middles.reshape(shape, order="F"))
    if not given.flag("plot", True):
        return Visible(value)
    given = given.defaulting(col=gray_colors(len(bars.heights)) if is_matrix else "grey")
    own_names = height.dimnames(1) if is_matrix else height.dimnames(0) or height.names
    names = _name_ticks(bars, label_lines(given["names.arg"]) or own_names or [])
    _draw_bars(given, bars)
    is_horizontal = given.flag("horiz")
    finish_plot(given, *swapped_if(is_horizontal, None, ROUND), boxed=False)
    if names.labels and given.flag("axisnames", True):
        style = given.only("las", "col.axis", "font.axis", "xaxt", "yaxt", "mgp")
        style = style.replacing(**{"cex.axis": given["cex.names"]})
        add_axis(style, Side.LEFT if is_horizontal else Side.BOTTOM, names)
    _add_legend(given, height, is_reversed=is_stacked != is_horizontal)
    return value


def _name_ticks(bars: _Bars, names: Sequence[str]) -> Ticks:
    """There is a name for each bar, or for each group."""
    at = bars.middles
    if bars.is_grouped and len(names) != len(at):
        at = at.reshape(-1, len(bars.heights)).mean(axis=1)
    if names and len(names) != len(at):
        raise RFormulaError("incorrect number of names")
    return Ticks(at, names, has_line=False)


def _draw_bars(given: Arguments, bars: _Bars) -> None:
    is_horizontal, stack = given.flag("horiz"), 1 if bars.is_grouped else len(bars.heights)
    value_axis = "x" if is_horizontal else "y"
    tops = (bars.heights if bars.is_grouped else bars.heights.cumsum(axis=0)).ravel("F")
    bottoms, feet = tops - bars.heights.ravel("F"), -_FOOT * tops
    if value_axis in given.text("log"):
        feet = bottoms = np.where(bottoms > 0, bottoms, 0.9 * np.nanmin(tops))
    offsets = np.repeat(np.resize(given.numbers("offset", 0), len(bars.middles)), stack)
    left, right = (np.repeat(bars.middles + side * bars.widths / 2, stack) for side in (-1, 1))
    extents = swapped_if(is_horizontal, [left, right], [feet + offsets, tops + offsets])
    start_plot(given.defaulting(**{f"{value_axis}axs": "i"}), *extents)
    if stack > 1:  # each stack starts again at the first colour
        given = given.picked(np.arange(stack), "col", "density", "angle")
    low = swapped_if(is_horizontal, left, bottoms + offsets)
    high = swapped_if(is_horizontal, right, tops + offsets)
    marks.add_rectangles(given.defaulting(xpd=True), *low, *high)


def _add_legend(given: Arguments, height: Vector, is_reversed: bool) -> None:
    labels = label_lines(given["legend.text"])
    if given.kind("legend.text") == "logical":
        labels = list(height.dimnames(0) or ()) if given.flag("legend.text") else []
    if labels:
        order = np.arange(len(labels))[:: -1 if is_reversed else 1]
        keys = given.only("density", "angle").replacing(x="topright", legend=texts(labels), fill=given["col"])
        keys = keys.picked(order, "legend", "fill", "density", "angle")
        legend(keys.replacing(**given.entries("args.legend")))
