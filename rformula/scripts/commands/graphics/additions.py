"""Commands that add to the current plot."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import Floats
from rformula.base.result import Result
from rformula.design.formulas import Formula
from rformula.evaluation.environments import Environment
from rformula.evaluation.matching import Supplied
from rformula.numerics.smoothing import lowess_curve
from rformula.plots.canvas import Axes
from rformula.plots.coordinates import finite_pairs, lowess
from rformula.scripts.commands.graphics import marks
from rformula.scripts.commands.graphics.arguments import Arguments, first_value, generic, graphic, numbers_in
from rformula.scripts.commands.graphics.axes import LETTER_WIDTH, axis_of
from rformula.scripts.commands.graphics.bars import plot_histogram
from rformula.scripts.commands.graphics.coordinates import formula_call, index_of, xy
from rformula.scripts.commands.graphics.devices import LINE, current_device, current_panel
from rformula.scripts.commands.graphics.labels import label_lines
from rformula.scripts.commands.graphics.tables import counts_along
from rformula.scripts.session import current_session
from rformula.values.results import opened
from rformula.values.to_python import to_python
from rformula.values.vectors import Value, Vector, doubles, integers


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
    x, y = xy(given)
    marks.add_series(given, x.numbers, y.numbers, "p")


@generic("lines")
def lines(supplied: Sequence[Supplied], scope: Environment) -> None:
    given = _located(supplied, scope, "x y type ...")
    if "histogram" in getattr(given["x"], "classes", ()):
        plot_histogram(given.replacing(add=True), given["x"])
    else:
        x, y = xy(given)
        marks.add_series(given, x.numbers, y.numbers, "l")


@generic("text")
def text(supplied: Sequence[Supplied], scope: Environment) -> None:
    given = _located(supplied, scope, "x y labels adj pos offset vfont cex col font ...")
    if "labels" not in given and given["y"] is not None and not getattr(given["y"], "holds_numbers", False):
        given = given.replacing(labels=given["y"], y=None)
    if given["y"] is None:
        x, y = (each.numbers for each in xy(given))
    else:
        x, y = marks.recycled(given.numbers("x"), given.numbers("y"))
    labels = label_lines(opened(given["labels"]) if "labels" in given else integers(np.arange(len(x)) + 1))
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


def add_straight_line(given: Arguments, intercept: float, slope: float) -> None:
    if not np.isfinite([intercept, slope]).all():
        raise RFormulaError("'a' and 'b' must be finite")
    style = marks.line_styles(given)[0]

    def draw(axes: Axes) -> None:
        ends = np.array(axes.get_xlim())
        axes.plot(ends, intercept + slope * ends, zorder=2, **style)

    current_panel().marks.append(draw)


@graphic("abline", "a b h v reg coef untf ...")
def abline(given: Arguments) -> None:
    panel = current_panel()
    if (line := _intercept_and_slope(given)) is not None:
        if panel.log and given.flag("untf"):
            x = panel.as_data("x", np.linspace(*panel.limits("x"), 101))
            marks.add_line(given, x, line[0] + line[1] * x)
        else:
            add_straight_line(given, *line)
    rules = [("axhline", at) for at in panel.along("y", given.numbers("h"))]
    rules += [("axvline", at) for at in panel.along("x", given.numbers("v"))]
    styles = marks.line_styles(given, len(rules))

    def draw(axes: Axes) -> None:
        for position, (method, at) in enumerate(rules):
            if np.isfinite(at):
                getattr(axes, method)(at, zorder=2, **styles[position % len(styles)])

    panel.marks.append(draw)


def _ends(given: Arguments) -> list[Floats]:
    if "x1" not in given and "y1" not in given:
        raise RFormulaError("one of 'x1' and 'y1' must be given")
    x0, y0 = given.vector("x0"), given.vector("y0")
    whole = given.defaulting(x1=x0, y1=y0)
    return marks.recycled(*(whole.numbers(name) for name in ("x0", "y0", "x1", "y1")))


@graphic("segments", "x0 y0 x1 y1 col lty lwd ...")
def segments(given: Arguments) -> None:
    marks.add_segments(given, *_ends(given))


@graphic("arrows", "x0 y0 x1 y1 length angle code col lty lwd ...")
def arrows(given: Arguments) -> None:
    panel, ends = current_panel(), _ends(given)
    marks.add_segments(given, *ends)
    scale = current_device().units_per_inch(panel)
    # In inches, as complex numbers, since a barb is the shaft turned through an angle.
    tail, head = (
        panel.along("x", x) / scale[0] + 1j * panel.along("y", y) / scale[1] for x, y in (ends[:2], ends[2:])
    )
    code, angle = int(given.number("code", 2)), np.radians(given.number("angle", 30))
    for tip, other in [(tail, head)] * (code & 1) + [(head, tail)] * (code >> 1):
        for turn in (angle, -angle):
            barb = tip + given.number("length", 0.25) * np.exp(1j * turn) * (other - tip) / abs(other - tip)
            placed = [
                (panel.as_data("x", z.real * scale[0]), panel.as_data("y", z.imag * scale[1]))
                for z in (tip, barb)
            ]
            marks.add_segments(given, *placed[0], *placed[1])


@graphic("polygon", "x y density angle border col lty ...")
def polygon(given: Arguments) -> None:
    corners = np.column_stack([each.numbers for each in xy(given)])
    pieces = np.split(corners, np.flatnonzero(np.isnan(corners).any(axis=1)))
    marks.add_shapes(given, [piece[~np.isnan(piece).any(axis=1)].T for piece in pieces])


@graphic("rect", "xleft ybottom xright ytop density angle col border lty lwd ...")
def rect(given: Arguments) -> None:
    sides = (numbers_in(given.vector(name), name) for name in ("xleft", "ybottom", "xright", "ytop"))
    marks.add_rectangles(given, *sides)


@graphic("rug", "x ticksize side lwd col quiet ...")
def rug(given: Arguments) -> Vector:
    panel, side = current_panel(), int(given.number("side", 1))
    values, axis = given.numbers("x"), axis_of(side)
    values = np.sort(values[np.isfinite(values)])
    at = panel.along(axis, values)
    at = at[np.unique(np.round(at / np.ptp(panel.limits(axis)), 4), return_index=True)[1]]
    reach = abs((side > 2) - np.array([0, given.number("ticksize", 0.03), np.nan]))
    path = (np.repeat(at, 3), np.tile(reach, len(at)))[:: 1 if side % 2 else -1]
    style = marks.line_styles(given.defaulting(lwd=0.5))[0]
    panel.marks.append(
        lambda axes: axes.plot(*path, transform=getattr(axes, f"get_{axis}axis_transform")(), **style)
    )
    return doubles(values)


@graphic("lowess", "x y f iter delta", invisible=False)
def smooth(given: Arguments) -> Any:
    x, y = xy(given)
    return lowess(
        x.numbers,
        y.numbers,
        **{name: to_python(given[name]) for name in ("f", "iter", "delta") if name in given},
    )


@graphic("panel.smooth", "x y col bg pch cex col.smooth span iter ...")
def panel_smooth(given: Arguments) -> None:
    x, y = (each.numbers for each in xy(given))
    marks.add_points(given, x, y)
    if len((known := finite_pairs(x, y))[0]):
        smooth = lowess_curve(*known, given.number("span", 2 / 3), int(given.number("iter", 3)))
        marks.add_line(given.replacing(col=given["col.smooth"]).defaulting(col=2), *smooth)


def _text_extent(given: Arguments, axis: int, letters: Any) -> Vector:
    """Scripts use it to place and scale text."""
    current_session().notice("the size of text is an estimate, since the font is not R's")
    device = current_device()
    inches = np.array(letters) * LINE / 1.2 * given.number("cex", 1) * device.number("cex")
    per_inch = (
        {"u": device.units_per_inch(current_panel())[axis], "f": 1 / device.inches[axis]}
        if device.panel
        else {}
    )
    return doubles(inches * per_inch.get(given.text("units", "user")[0], 1))


@graphic("strwidth", "s units cex ...", invisible=False)
def strwidth(given: Arguments) -> Vector:
    widths = [max(map(len, text.split("\n"))) * LETTER_WIDTH for text in label_lines(given["s"])]
    return _text_extent(given, 0, widths)


@graphic("strheight", "s units cex ...", invisible=False)
def strheight(given: Arguments) -> Vector:
    return _text_extent(given, 1, [0.718 + 1.2 * text.count("\n") for text in label_lines(given["s"])])


@graphic("identify", "x y labels ...", invisible=False)
def identify(given: Arguments) -> Value:
    """Nobody can click on a file."""
    return {"ind": integers([]), "pos": integers([])} if given.flag("pos") else integers([])


@graphic("locator", "n type ...")
def locator(given: Arguments) -> None:
    current_panel()
