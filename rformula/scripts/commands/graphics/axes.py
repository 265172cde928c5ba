"""The frame of a plot: its limits, axes, box and titles."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats, format_numbers
from rformula.numerics.breaks import pretty_breaks
from rformula.plots.canvas import Axes
from rformula.scripts.commands.graphics.arguments import Arguments, graphic, numbers_in
from rformula.scripts.commands.graphics.devices import WHOLE, current_device, current_panel
from rformula.scripts.commands.graphics.labels import label_lines
from rformula.scripts.commands.graphics.marks import (
    Style,
    add_segments,
    alignment,
    line_styles,
    setting,
    text_styles,
)
from rformula.scripts.commands.graphics.pages import Panel, extent
from rformula.values.vectors import Value, Vector, doubles

BOTTOM, LEFT, TOP, RIGHT = 1, 2, 3, 4
LETTER_WIDTH = 0.6  # the usual width of a letter, as a share of its height


def axis_of(side: int) -> str:
    return "x" if side % 2 else "y"


def _inside(panel: Panel, axis: str, candidates: Floats) -> Floats:
    (low, high), placed = sorted(panel.limits(axis)), panel.along(axis, candidates)
    slack = 1e-10 * (high - low)
    return candidates[(placed >= low - slack) & (placed <= high + slack)]


def tick_rule(panel: Panel, axis: str) -> tuple[float, float, float]:
    """R's `xaxp`: the first tick, the last, and the intervals between them.

    On a logarithmic axis it is two powers of ten and the ticks in each decade, unless the range is so short
    that the ticks are evenly spaced, when the count is negative.
    """
    low, high = sorted(panel.limits(axis))
    if axis in panel.log:
        first, last = np.ceil(low), np.floor(min(high, 308))
        if last <= first and high - low > 1:
            first, last = np.ceil(low - 0.5), np.floor(high + 0.5)
        if last > first:
            return 10**first, 10**last, np.clip(5 - (last - first), 1, 3)
    ends = panel.as_data(axis, [low, high])
    inside = _inside(panel, axis, pretty_breaks(ends[0], ends[1], 5, 1))
    marked = inside if len(inside) > 1 else ends
    return marked[0], marked[-1], (len(marked) - 1) * (-1 if axis in panel.log else 1)


def _evenly(first: float, last: float, count: int) -> Floats:
    at = np.linspace(first, last, count + 1)
    return np.where(np.abs(at) < 1e-10 * (last - first), 0, at)


def ticks(panel: Panel, axis: str, rule: Any = None, intervals: float = 5) -> Floats:
    """Round numbers within the limits, in data units. `intervals` thins the powers of a logarithmic axis."""
    first, last, count = tick_rule(panel, axis) if rule is None else rule
    if axis not in panel.log or count < 0:
        return _evenly(first, last, int(abs(count)))
    first, last = np.rint(np.log10([first, last]))
    powers = np.arange(
        first - (count > 1), last + 1, max((last - first) // intervals, 1) if count == 1 else 1
    )
    at = np.outer(10**powers, ([1], [1, 5], [1, 2, 5])[int(count) - 1]).ravel()
    return np.union1d(_inside(panel, axis, at), [10**first])


def _limits(given: Arguments, panel: Panel, axis: str, values: Any) -> Floats:
    if given[f"{axis}lim"] is None:
        placed = panel.along(axis, values).ravel()
        ends = np.array([np.fmin.reduce(placed, initial=np.inf), np.fmax.reduce(placed, initial=-np.inf)])
    else:
        stated = given.numbers(f"{axis}lim")
        if len(stated) != 2:
            raise RFormulaError(f"invalid '{axis}lim' value")
        if axis in panel.log and stated.min() <= 0 < stated.max():
            stated = np.maximum(stated, stated.max() * 1e-6)
        ends = panel.along(axis, stated)
    if not np.isfinite(ends).all():
        raise RFormulaError(f"need finite '{axis}lim' values")
    if abs(ends[1] - ends[0]) <= 1e-14 * abs(ends[0]):
        ends = ends + np.array([-1, 1]) * (0.4 * abs(ends[0]) or 1)
    padding = 0 if setting(given, f"{axis}axs").data[0] == "i" else 0.04
    return ends + np.array([-padding, padding]) * (ends[1] - ends[0])


def set_window(given: Arguments, panel: Panel, x: Any, y: Any) -> None:
    """Give a plot the limits that hold these values, unless the arguments give others."""
    panel.log = given.text("log")
    ends = np.array([_limits(given, panel, "x", x), _limits(given, panel, "y", y)])
    if (aspect := given.number("asp", 0)) > 0:
        inches = extent(panel.region) * current_device().inches
        units = np.abs(np.diff(ends).ravel()) / inches * [1, aspect]
        middles = ends.mean(axis=1, keepdims=True)
        ends = middles + (ends - middles) * (units.max() / units)[:, None]
    (left, right), (bottom, top) = ends
    panel.usr = left, right, bottom, top


def start_plot(given: Arguments, x: Any, y: Any) -> None:
    if not given.flag("add"):
        set_window(given, current_device().next_panel(), x, y)


def finish_plot(given: Arguments, boxed: bool = True, /, **marked: Any) -> None:
    """The axes, the box and the titles. `x` or `y` is the positions and the labels of ticks, or None."""
    if given.flag("add"):
        return
    plain = given.only("las", "cex.axis", "col.axis", "font.axis", "xaxt", "yaxt", "bty")
    for side in (BOTTOM, LEFT) if given.flag("axes", True) else ():
        if (ticked := marked.get(axis_of(side), ())) is not None:
            add_axis(plain, side, *ticked)
    if given.flag("frame.plot", given.flag("frame", boxed and given.flag("axes", True))):
        box(plain)
    if numbers_in(setting(given, "ann"), "ann")[0]:
        add_titles(given.replacing(line=None, outer=None))


def _in_margin(panel: Panel, side: int, line: float, text: str, at: tuple[float, str], style: Style) -> None:
    """Text that starts some lines out from a side. It is `at` a position in "data" or in "axes fraction"."""
    outward = (1 if side > LEFT else -1) * line * current_device().line * 72
    order = slice(None, None, 1 if side % 2 else -1)
    along = style.get("rotation", 0) == (0 if side % 2 else 90)
    facing = {BOTTOM: "top", LEFT: "right", TOP: "bottom", RIGHT: "left"}[side]
    slide = alignment(
        style.pop("adj", 0.5) if along else 0.5,
        ("left", "center", "right") if side % 2 else ("bottom", "center", "top"),
    )
    style |= dict(zip(("ha", "va"), (slide, facing)[order]))
    style |= {"xycoords": (at[1], "axes fraction")[order], "textcoords": "offset points"}
    place, shift = (at[0], float(side > LEFT))[order], (0, outward)[order]
    panel.marks.append(lambda axes: axes.annotate(text, place, shift, **style))


def _rotation(given: Arguments, side: int) -> int:
    parallel = 0 if side % 2 else 90
    return {1: 0, 2: 90 - parallel, 3: 90}.get(int(numbers_in(setting(given, "las"), "las")[0]), parallel)


def add_axis(given: Arguments, side: int, at: Any = None, labels: Sequence[str] | None = None) -> Floats:
    panel, axis = current_panel(), axis_of(side)
    at = ticks(panel, axis) if at is None else np.asarray(at, float)
    if setting(given, f"{axis}axt").data[0] == "n":
        return at
    labels = [text.strip() for text in format_numbers(at, 7)] if labels is None else labels
    placed, (low, high) = panel.along(axis, at), sorted(panel.limits(axis))
    slack = 1e-9 * (high - low)
    shown = [i for i in np.argsort(placed) if panel.picture or low - slack <= placed[i] <= high + slack]
    if given.flag("tick", True):
        panel.marks.append(
            _ticks_mark(side, placed[shown], line_styles(given.defaulting(col="black", lty=1))[0])
        )
    style = next(text_styles(given, "axis")) | {"rotation": _rotation(given, side)}
    letter = style["size"] / 72 * abs(current_device().units_per_inch(panel)[1 - side % 2])
    free = -np.inf
    for i in shown if labels else ():  # as in R, a label that would touch the last is left out
        along = style["rotation"] == (0 if side % 2 else 90)
        reach = letter * (LETTER_WIDTH * max(map(len, labels[i].split("\n"))) + 0.3 if along else 1) / 2
        if placed[i] - reach >= free:
            _in_margin(
                panel, side, 0.7 + given.number("line", 0), labels[i], (placed[i], "data"), dict(style)
            )
            free = placed[i] + reach
    return at


def _ticks_mark(side: int, placed: Floats, style: Style) -> Any:
    marker = {BOTTOM: 3, LEFT: 0, TOP: 2, RIGHT: 1}[side]  # matplotlib's ticks, pointing outward
    points = (placed, np.full(len(placed), float(side > LEFT)))[:: 1 if side % 2 else -1]

    def draw(axes: Axes) -> None:
        transform = axes.get_xaxis_transform() if side % 2 else axes.get_yaxis_transform()
        axes.plot(*points, marker=marker, markersize=5, transform=transform, **style | {"clip_on": False})

    return draw


def _side(given: Arguments) -> int:
    if (side := given.number("side", 0)) not in (BOTTOM, LEFT, TOP, RIGHT):
        raise RFormulaError(f"invalid axis number {side:g}")
    return int(side)


@graphic("axis", "side at labels tick line pos outer font lty lwd lwd.ticks col col.ticks hadj padj ...")
def axis(given: Arguments) -> Vector:
    at, labels = None if given["at"] is None else given.numbers("at"), given["labels"]
    if labels is None or (getattr(labels, "kind", "") == "logical" and len(labels) == 1):
        labels = None if given.flag("labels", True) else []
    elif at is None:
        raise RFormulaError("'labels' is supplied and not 'at'")
    elif len(labels := label_lines(labels)) != len(at):
        raise RFormulaError(f"'at' and 'labels' lengths differ, {len(at)} != {len(labels)}")
    return doubles(np.sort(add_axis(given, _side(given), at, labels)))


@graphic("axTicks", "side axp usr log nintLog", invisible=False)
def axis_ticks(given: Arguments) -> Vector:
    panel, axis = current_device().panel or Panel(WHOLE, WHOLE), axis_of(_side(given))
    low, high = given.numbers("usr", panel.limits(axis))
    panel = panel.overlay(usr=(low, high, low, high), log=axis * given.flag("log", axis in panel.log))
    rule = given.numbers("axp", tick_rule(panel, axis))
    return doubles(ticks(panel, axis, rule, given.number("nintLog", 5)))


@graphic("extendrange", "x r f", invisible=False)
def extendrange(given: Arguments) -> Vector:
    ends = given.numbers("r") if "r" in given else given.call("range", given.required("x"), na_rm=True).data
    return doubles(ends + np.array([-1, 1]) * given.numbers("f", 0.05) * (ends[1] - ends[0]))


@graphic("box", "which lty ...")
def box(given: Arguments) -> None:
    style = line_styles(given.defaulting(col="black", lty=1))[0] | {"clip_on": False}
    kind = str(setting(given, "bty").data[0]).lower()
    corners = {"n": 0, "l": 3, "u": 4}.get(kind, 5)
    outline = np.array([[0, 0, 1, 1, 0], [1, 0, 0, 1, 1]])[:, :corners]
    current_panel().marks.append(lambda axes: axes.plot(*outline, transform=axes.transAxes, **style))


def _annotated_panel(given: Arguments) -> Panel:
    """The current plot or, for text in the outer margin, all of them together."""
    panel, device = current_panel(), current_device()
    if given.flag("outer"):
        device.pages[-1].append(panel := Panel(device.inset(WHOLE, "oma")))
    return panel


@graphic("title", "main sub xlab ylab line outer ...")
def add_titles(given: Arguments) -> None:
    panel, lines = _annotated_panel(given), current_device().parameters["mgp"].data[0] - 0.3
    places = {"main": (TOP, 1.2), "sub": (BOTTOM, lines + 1), "xlab": (BOTTOM, lines), "ylab": (LEFT, lines)}
    for name, (side, line) in places.items():
        if text := given.text(name):
            style = next(text_styles(given, name[1:] if name.endswith("lab") else name))
            style |= {"rotation": 0 if side % 2 else 90}
            line = given.number("line", 0.3 if given.flag("outer") else line)
            _in_margin(panel, side, line, text, (0.5, "axes fraction"), style)


@graphic("mtext", "text side line outer at adj padj cex col font ...")
def mtext(given: Arguments) -> None:
    panel = _annotated_panel(given)
    each = (
        cycle(given.numbers(*pair)) for pair in (("side", TOP), ("line", 0), ("at", np.nan), ("adj", 0.5))
    )
    for text, style, side, line, at, adj in zip(
        label_lines(given.required("text")), text_styles(given), *each
    ):
        adj = 0.5 if np.isnan(adj) else adj
        place = (adj, "axes fraction") if np.isnan(at) else (float(panel.along(axis_of(side), at)), "data")
        style |= {"rotation": _rotation(given, side), "adj": adj}
        _in_margin(panel, side, line + 0.2, text, place, style)


@graphic("plot.new frame", "")
def plot_new(given: Arguments) -> None:
    current_device().next_panel()


@graphic("plot.window", "xlim ylim log asp ...")
def plot_window(given: Arguments) -> None:
    set_window(given, current_device().add(current_panel().overlay()), (), ())


@graphic("grid", "nx ny col lty lwd equilogs nintLog")
def grid(given: Arguments) -> Value:
    panel, lines = current_panel(), {}
    given = given.defaulting(col="lightgray", lty="dotted", **({} if "ny" in given else {"ny": given["nx"]}))
    for axis in "xy":
        if given[f"n{axis}"] is None:
            first, last, count = tick_rule(panel, axis)
            by_decade = axis in panel.log and count > 0 and given.flag("equilogs", True)
            lines[axis] = ticks(
                panel, axis, (first, last, 1 if by_decade else count), given.number("nintLog", 5)
            )
        else:
            cells = int(given.number(f"n{axis}", 0))
            lines[axis] = panel.as_data(axis, np.linspace(*panel.limits(axis), cells + 1)[1:-1])
    (left, right), (bottom, top) = (panel.as_data(axis, panel.limits(axis)) for axis in "xy")
    add_segments(given, lines["x"], bottom, lines["x"], top)
    add_segments(given, left, lines["y"], right, lines["y"])
    return {f"at{axis}": doubles(at) if len(at) else None for axis, at in lines.items()}
