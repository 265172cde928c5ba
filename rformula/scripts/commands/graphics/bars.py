"""`hist` and `barplot`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError, choose, warn
from rformula.base.numbers import Floats, format_number
from rformula.design.formulas import Formula
from rformula.evaluation.builtins.factors import crossed
from rformula.evaluation.builtins.tables import cross_tabulated
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Function
from rformula.evaluation.matching import Supplied
from rformula.numerics.breaks import CLASS_RULES, class_count, histogram_breaks, histogram_counts
from rformula.scripts.commands.graphics import marks
from rformula.scripts.commands.graphics.arguments import (
    Arguments,
    Visible,
    first_value,
    generic,
    graphic,
    numbers_in,
)
from rformula.scripts.commands.graphics.axes import finish_plot, start_plot
from rformula.scripts.commands.graphics.colours import gray_colors
from rformula.scripts.commands.graphics.coordinates import formula_call
from rformula.scripts.commands.graphics.labels import label_lines
from rformula.scripts.commands.graphics.legends import legend
from rformula.values.from_python import as_r
from rformula.values.vectors import Vector, doubles, integers, matrix, texts

_BAR_FORMALS = (
    "height width space names.arg legend.text beside horiz density angle col border main sub xlab ylab xlim "
    "ylim xpd log axes axisnames cex.axis cex.names inside plot axis.lty offset add ann args.legend ..."
)


def _breaks(given: Arguments, values: Floats) -> Vector:
    asked = given["breaks"] if "breaks" in given else given["nclass"]
    if isinstance(asked, Function):
        asked = asked(given.scope, doubles(values))
    if asked is None or asked.kind == "character":
        rule = choose("sturges" if asked is None else asked.data[0].lower(), CLASS_RULES, "arg")
        count = class_count(values, rule) if len(values) else 0
    elif len(asked) > 1:
        return Vector(asked.kind, np.sort(asked.data))
    else:
        count = asked.data[0] if len(asked) else 0
    if not (1 <= count < np.inf and len(values)):
        raise RFormulaError("invalid number of 'breaks'")
    breaks = histogram_breaks(values, int(min(count, 1e6)))
    is_integer = breaks.all() and (breaks % 1 == 0).all() and np.abs(breaks).max() < 2**31
    return integers(breaks) if is_integer else doubles(breaks)


@graphic(
    "hist hist.default",
    "x breaks freq probability include.lowest right fuzz density angle col border main xlim ylim xlab ylab "
    "axes plot labels nclass warn.unused ...",
)
def hist(given: Arguments) -> Any:
    x = given.vector("x")
    if not x.holds_numbers or x.kind == "logical":
        raise RFormulaError("'x' must be numeric")
    values, right = x.data[np.isfinite(x.data)], given.flag("right", True)
    breaks = _breaks(given, values)
    edges, widths = breaks.data, np.diff(breaks.data)
    counts = histogram_counts(values, edges, right)
    left_out = not given.flag("include.lowest", True) and edges[0 if right else -1] in values
    if counts.sum() < len(values) or left_out:
        raise RFormulaError("some 'x' not counted; maybe 'breaks' do not span range of 'x'")
    fields = {
        "breaks": breaks,
        "counts": integers(counts),
        "density": doubles(counts / (len(values) * widths)),
        "mids": doubles(0.5 * (edges[1:] + edges[:-1])),
        "xname": given.written("x"),
        "equidist": bool(np.ptp(widths) < 1e-7 * np.ptp(edges)),
    }
    histogram = as_r(fields).with_attributes({"class": ("histogram",)})
    if not given.flag("plot", True):
        return Visible(histogram)
    plot_histogram(given, histogram)
    return histogram


def plot_histogram(given: Arguments, histogram: Vector) -> None:
    fields = dict(zip(histogram.names or (), histogram.data))
    equidistant, name, edges = (
        bool(fields["equidist"].data[0]),
        fields["xname"].data[0],
        fields["breaks"].data,
    )
    counted = given.flag("freq", not given.flag("probability", not equidistant))
    if counted and not equidistant:
        warn("the AREAS in the plot are wrong -- rather use 'freq = FALSE'")
    heights = fields["counts" if counted else "density"].data
    defaults = {"main": f"Histogram of {name}", "xlab": name, "col": "lightgray"}
    given = given.replacing(**{key: value for key, value in defaults.items() if key not in given})
    start_plot(given, edges, [0, *heights])
    marks.add_rectangles(given, edges[:-1], 0, edges[1:], heights)
    is_text = getattr(given["labels"], "kind", "") == "character"
    if is_text or given.flag("labels"):
        labels = label_lines(given["labels"]) if is_text else [format_number(round(h, 3)) for h in heights]
        marks.add_text(given.only().replacing(pos=3, offset=0.2), fields["mids"].data, heights, labels)
    finish_plot(given.defaulting(ylab="Frequency" if counted else "Density"), boxed=False)


def _declare_rule(name: str, rule: str) -> None:
    @graphic(f"nclass.{name}", "x", invisible=False)
    def classes(given: Arguments) -> Vector:
        return doubles(class_count(given.numbers("x"), rule))


for _name in ("Sturges", "scott", "FD"):
    _declare_rule(_name, _name.lower())


@generic("barplot barplot.default")
def barplot(supplied: Sequence[Supplied], scope: Environment) -> Any:
    if not isinstance(first_value(supplied), Formula):
        return plot_bars(Arguments(_BAR_FORMALS, supplied, scope).evaluated())
    response, predictors, given = formula_call(supplied, scope, _BAR_FORMALS)
    if response is None or len(predictors) not in (1, 2):
        raise RFormulaError("formula must specify one or two categorical variables")
    groups = [crossed([each.values], False, ".", False) for each in predictors]
    if response.values.dim:
        heights = matrix(
            response.values.array[np.argsort(groups[0].codes)].T,
            response.values.dimnames(1),
            groups[0].levels,
        )
    else:
        heights = cross_tabulated(groups, [""] * len(groups), response.values)
    labels = (predictors[-1].label, response.label)[:: -1 if given.flag("horiz") else 1]
    return plot_bars(given.replacing(height=heights).defaulting(xlab=labels[0], ylab=labels[1]))


def _bar_edges(given: Arguments, shape: tuple[int, ...], grouped: bool) -> tuple[Floats, Floats]:
    """The middle and the width of each bar."""
    rows, columns = shape
    widths = given.numbers("width", 1)
    spaces = given.numbers("space", (0, 1) if grouped else 0.2) * widths.mean()
    if grouped and len(spaces) == 2:
        spaces = np.tile([spaces[1], *[spaces[0]] * (rows - 1)], columns)
    count = rows * columns if grouped else columns
    widths = np.resize(np.resize(widths, rows) if grouped else widths, count)
    return np.cumsum(np.resize(spaces, count) + widths) - widths / 2, widths


def plot_bars(given: Arguments) -> Any:
    height = given.vector("height")
    if not height.holds_numbers or height.array.ndim > 2:
        raise RFormulaError("'height' must be a vector or a matrix")
    is_matrix = height.array.ndim == 2
    heights, grouped = np.atleast_2d(height.array), is_matrix and given.flag("beside")
    middles, widths = _bar_edges(given, heights.shape, grouped)
    value = (
        matrix(middles.reshape(height.row_count, -1, order="F"))
        if grouped or not is_matrix
        else doubles(middles)
    )
    if not given.flag("plot", True):
        return Visible(value)
    given = given.defaulting(col=gray_colors(len(heights)) if is_matrix else "grey")
    names = height.dimnames(1) if is_matrix else height.dimnames(0) or height.names
    names = label_lines(given["names.arg"]) or names
    at = (
        middles if not names or len(names) == len(middles) else middles.reshape(-1, len(heights)).mean(axis=1)
    )
    if names and len(names) != len(at):
        raise RFormulaError("incorrect number of names")
    _draw_bars(given, heights, grouped, middles, widths)
    named = (at, names) if names and given.flag("axisnames", True) else None
    marked = dict(
        zip("yx" if given.flag("horiz") else "xy", (named, () if given.flag("axes", True) else None))
    )
    finish_plot(given.replacing(axes=True), False, **marked)
    _add_legend(given, height, stacked=is_matrix and not grouped)
    return value


def _draw_bars(given: Arguments, heights: Floats, grouped: bool, middles: Floats, widths: Floats) -> None:
    horizontal, stack = given.flag("horiz"), 1 if grouped else len(heights)
    tops = (heights if grouped else heights.cumsum(axis=0)).ravel("F")
    bottoms = tops - heights.ravel("F")
    if ("x" if horizontal else "y") in given.text("log"):
        bottoms = np.where(bottoms > 0, bottoms, 0.9 * np.nanmin(tops))
    offsets = np.repeat(np.resize(given.numbers("offset", 0), len(middles)), stack)
    left, right = (np.repeat(middles + side * widths / 2, stack) for side in (-1, 1))
    low, high = ((left, bottoms + offsets), (right, tops + offsets))
    if horizontal:
        low, high = low[::-1], high[::-1]
    start_plot(given, *np.concatenate([low, high], axis=1))
    if stack > 1:  # each stack starts again at the first colour
        given = given.replacing(col=given["col"].take(np.arange(stack) % len(given["col"])))
    marks.add_rectangles(given, *low, *high)


def _add_legend(given: Arguments, height: Vector, stacked: bool) -> None:
    labels = given["legend.text"]
    if getattr(labels, "kind", "") == "logical":
        labels = texts(height.dimnames(0) or ()) if numbers_in(labels, "legend.text")[0] else None
    if not (lines := label_lines(labels)):
        return
    order = np.arange(len(lines))[:: -1 if stacked != given.flag("horiz") else 1]
    extra = given["args.legend"]
    stated = {} if extra is None else dict(zip(extra.names or (), extra.data))
    entries = {"legend": texts(lines).take(order), "fill": given["col"].take(order % len(given["col"]))}
    legend(given.only().replacing(**{"x": "topright", **entries, **stated}))
