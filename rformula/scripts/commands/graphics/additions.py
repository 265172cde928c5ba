"""Commands that add to the current plot."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle

import numpy as np

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import Floats
from rformula.base.result import Result
from rformula.design.formulas import Formula
from rformula.evaluation.environments import Environment
from rformula.evaluation.matching import Supplied
from rformula.plots.canvas import Axes, matplotlib_module
from rformula.plots.marks import LETTER_WIDTH
from rformula.plots.numbers.coordinates import index_of, numbered
from rformula.plots.numbers.thinning import along_curve
from rformula.scripts.commands.graphics import marks, styles
from rformula.scripts.commands.graphics.arguments import (
    Arguments,
    first_value,
    generic,
    graphic,
    numbers_in,
    recycled,
)
from rformula.scripts.commands.graphics.coordinates import formula_call, xy_numbers
from rformula.scripts.commands.graphics.devices import current_device, current_panel
from rformula.scripts.commands.graphics.histograms import plot_histogram
from rformula.scripts.commands.graphics.labels import label_lines
from rformula.scripts.commands.graphics.margins import side_numbered
from rformula.scripts.commands.graphics.pages import LINE, extent
from rformula.scripts.commands.graphics.tables import counts_along
from rformula.scripts.session import current_session
from rformula.values.results import opened
from rformula.values.vectors import Value, Vector, doubles, integers

_ARROW_HEADS = {0: "-", 1: "<-", 2: "->", 3: "<->"}
_LINE_SPACING, _CAPITAL_HEIGHT = 1.2, 0.718  # as shares of a font's size


def _located(supplied: Sequence[Supplied], scope: Environment, formals: str) -> Arguments:
    """The arguments, with a formula or a table replaced by `x` and `y`."""
    first = first_value(supplied)
    if isinstance(first, Formula):
        response, predictors, given = formula_call(supplied, scope)
        if response is None or len(predictors) > 1:
            raise RFormulaError("cannot handle more than one 'x' coordinate")
        across = predictors[0] if predictors else index_of(response.values)
        return given.replacing(x=across.values, y=response.values)
    given = Arguments(formals, supplied, scope).evaluated()
    if "table" in getattr(table := opened(first), "classes", ()) and given["y"] is None:
        return given.replacing(x=counts_along(table), y=doubles(table.data)).defaulting(type="h", lwd=2)
    return given


@generic("points")
def points(supplied: Sequence[Supplied], scope: Environment) -> None:
    given = _located(supplied, scope, "x y type ...")
    marks.add_series(given, *xy_numbers(given), "p")


@generic("lines")
def lines(supplied: Sequence[Supplied], scope: Environment) -> None:
    given = _located(supplied, scope, "x y type ...")
    if "histogram" in getattr(given["x"], "classes", ()):
        plot_histogram(given.replacing(add=True), given["x"])
    else:
        marks.add_series(given, *xy_numbers(given), "l")


@generic("text")
def text(supplied: Sequence[Supplied], scope: Environment) -> None:
    given = _located(supplied, scope, "x y labels adj pos offset vfont cex col font ...")
    if "labels" not in given and given["y"] is not None and not getattr(given["y"], "holds_numbers", False):
        given = given.replacing(labels=given["y"], y=None)
    x, y = xy_numbers(given) if given["y"] is None else recycled(given.numbers("x"), given.numbers("y"))
    labels = label_lines(opened(given["labels"])) if "labels" in given else numbered(len(x))
    if not labels:
        raise RFormulaError("zero-length 'labels' specified")
    marks.add_text(given, x, y, labels)


def _intercept_and_slope(given: Arguments) -> Floats | None:
    fit = given["reg"] if given["reg"] is not None else given["a"]
    if isinstance(fit, Result) or getattr(fit, "kind", "") == "list":
        line = numbers_in(given.call("coef", fit), "coef")
        if len(line) > 2:
            warn(f"only using the first two of {len(line)} regression coefficients")
        return np.append(0, line) if len(line) == 1 else line[:2]
    if given["coef"] is None and given["a"] is None:
        return None
    line = given.numbers("coef") if given["coef"] is not None else given.numbers("a")
    line = np.append(line[:1], given.numbers("b")[:1]) if given["b"] is not None else line[:2]
    if len(line) != 2:
        raise RFormulaError("invalid a=, b= specification")
    return line


@graphic("abline", "a b h v reg coef untf ...")
def abline(given: Arguments) -> None:
    panel = current_panel()
    if (line := _intercept_and_slope(given)) is not None:
        if given.flag("untf") and (panel.x.is_log or panel.y.is_log):
            x = panel.x.spread(101)
            marks.add_line(given, x, line[0] + line[1] * x)
        else:
            marks.add_straight_line(given, *line)
    marks.add_rules(given, given.numbers("h"), given.numbers("v"))


def _ends(given: Arguments) -> list[Floats]:
    if "x1" not in given and "y1" not in given:
        raise RFormulaError("one of 'x1' and 'y1' must be given")
    x0, y0 = given.vector("x0"), given.vector("y0")
    whole = given.defaulting(x1=x0, y1=y0)
    return recycled(*(whole.numbers(name) for name in ("x0", "y0", "x1", "y1")))


@graphic("segments", "x0 y0 x1 y1 col lty lwd ...")
def segments(given: Arguments) -> None:
    marks.add_segments(given, *_ends(given))


@graphic("arrows", "x0 y0 x1 y1 length angle code col lty lwd ...")
def arrows(given: Arguments) -> None:
    x0, y0, x1, y1 = _ends(given)
    tails, tips = np.column_stack(marks.placed(x0, y0)), np.column_stack(marks.placed(x1, y1))
    if (heads := _ARROW_HEADS.get(int(given.number("code", 2)))) is None:
        raise RFormulaError("invalid arrow head specification")
    barb, angle = given.number("length", 0.25), np.radians(given.number("angle", 30))
    size = f",head_length={barb * np.cos(angle):f},head_width={barb * np.sin(angle):f}"
    shape = {
        "arrowstyle": heads + size if barb > 0 and angle and heads != "-" else "-",
        "shrinkA": 0,
        "shrinkB": 0,
    }
    each = styles.line_styles(given, len(tails))

    def draw(axes: Axes) -> None:
        arrow = matplotlib_module("patches").FancyArrowPatch
        for tail, tip, style in zip(tails, tips, cycle(each)):
            if np.isfinite([tail, tip]).all() and (tail != tip).any():
                axes.add_artist(arrow(tail, tip, mutation_scale=72, zorder=marks.LAYER, **shape, **style))

    marks.add_mark(draw)


@graphic("polygon", "x y density angle border col lty ...")
def polygon(given: Arguments) -> None:
    corners = np.column_stack(xy_numbers(given))
    pieces = np.split(corners, np.flatnonzero(np.isnan(corners).any(axis=1)))
    marks.add_shapes(given, [piece[~np.isnan(piece).any(axis=1)].T for piece in pieces])


@graphic("rect", "xleft ybottom xright ytop density angle col border lty lwd ...")
def rect(given: Arguments) -> None:
    sides = (numbers_in(given.vector(name), name) for name in ("xleft", "ybottom", "xright", "ytop"))
    marks.add_rectangles(given, *sides)


@graphic("rug", "x ticksize side lwd col quiet ...")
def rug(given: Arguments) -> Vector:
    side, values = side_numbered(given.number("side", 1)), given.numbers("x")
    values = np.sort(values[np.isfinite(values)])
    at = current_panel().scale(side.axis).placed(values)
    at = along_curve(at[np.isfinite(at)], at[np.isfinite(at)])[0]
    strand = side.edge + (-1 if side.edge else 1) * np.array([0, given.number("ticksize", 0.03), np.nan])
    path = side.point(np.repeat(at, 3), np.tile(strand, len(at)))
    style = styles.line_style(given.defaulting(lwd=0.5))

    def draw(axes: Axes) -> None:
        transform = axes.get_yaxis_transform() if side.is_upright else axes.get_xaxis_transform()
        axes.plot(*path, transform=transform, **style)

    marks.add_mark(draw)
    return doubles(values)


def _text_extent(given: Arguments, axis: int, sizes: Sequence[float]) -> Vector:
    """`sizes` are multiples of the font's. Scripts use the result to place and scale text."""
    current_session().notice("the size of text is an estimate, since the font is not R's")
    device = current_device()
    units = choose(given.text("units", "user"), ("user", "figure", "inches"), "units")
    inches = np.array(sizes) * LINE / _LINE_SPACING * given.number("cex", 1) * device.number("cex")
    if units == "figure":
        return doubles(inches / (extent(device.figure_region()) * device.inches)[axis])
    if units == "user" and (panel := device.panel):
        return doubles(inches * (extent(panel.usr) / extent(panel.region) / device.inches)[axis])
    return doubles(inches)


@graphic("strwidth", "s units cex ...", invisible=False)
def strwidth(given: Arguments) -> Vector:
    widths = [max(map(len, text.split("\n"))) * LETTER_WIDTH for text in label_lines(given["s"])]
    return _text_extent(given, 0, widths)


@graphic("strheight", "s units cex ...", invisible=False)
def strheight(given: Arguments) -> Vector:
    heights = [_CAPITAL_HEIGHT + _LINE_SPACING * text.count("\n") for text in label_lines(given["s"])]
    return _text_extent(given, 1, heights)


@graphic("identify", "x y labels ...", invisible=False)
def identify(given: Arguments) -> Value:
    """Nobody can click on a file."""
    return {"ind": integers([]), "pos": integers([])} if given.flag("pos") else integers([])


@graphic("locator", "n type ...")
def locator(given: Arguments) -> None:
    current_panel()
