"""Axes, the box round a plot, and the grid inside it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.notation import format_numbers
from rformula.base.numbers import Floats
from rformula.numerics.ticks import Scale, TickRule, is_within
from rformula.plots.canvas import Axes, days_per_unit, matplotlib_module
from rformula.plots.marks import LETTER_WIDTH
from rformula.scripts.commands.graphics import marks, styles
from rformula.scripts.commands.graphics.arguments import Arguments, graphic
from rformula.scripts.commands.graphics.devices import current_device, current_panel
from rformula.scripts.commands.graphics.labels import label_lines
from rformula.scripts.commands.graphics.margins import (
    BASELINE,
    POINTS_PER_INCH,
    Place,
    Side,
    margin_writer,
    rotation,
    side_numbered,
)
from rformula.values.times import zone_of
from rformula.values.vectors import Value, Vector, doubles

# matplotlib's markers for a tick that points out of the plot, and for one that points in.
_TICK_MARKERS = {Side.BOTTOM: (3, 2), Side.LEFT: (0, 1), Side.TOP: (2, 3), Side.RIGHT: (1, 0)}
_TICK_LENGTH = 10  # points, for a `tcl` of one
# Each kind of box is shaped like its letter.
_BOX_SIDES = {
    "n": (),
    "l": (Side.BOTTOM, Side.LEFT),
    "7": (Side.TOP, Side.RIGHT),
    "u": (Side.BOTTOM, Side.LEFT, Side.RIGHT),
    "c": (Side.BOTTOM, Side.LEFT, Side.TOP),
    "]": (Side.BOTTOM, Side.TOP, Side.RIGHT),
}


class Ticks(NamedTuple):
    """By default they are at round numbers, and labelled with them."""

    at: Any = None
    labels: Sequence[str] | None = None
    has_line: bool = True
    times: Vector | None = None  # the data, if they are dates or times: the ticks then follow the calendar


ROUND = Ticks()
_Named = list[tuple[float, str]]  # the ticks that are on the plot, in order, with their labels


def _rule(given: Arguments, name: str, scale: Scale) -> TickRule:
    if given[name] is None:
        return scale.rule()
    if len(stated := given.numbers(name)) != 3 or not np.isfinite(stated).all():
        raise RFormulaError(f'invalid value specified for graphical parameter "{name}"')
    return TickRule(*stated)


def add_axis(given: Arguments, side: Side, ticks: Ticks = ROUND) -> Floats:
    """Returns where the ticks are."""
    panel = current_panel()
    scale, other = side.point(panel.x, panel.y)
    rule = _rule(given, f"{side.axis}axp", scale)
    at = scale.ticks(rule) if ticks.at is None else np.asarray(ticks.at, float)
    labels = [text.strip() for text in format_numbers(at, 7)] if ticks.labels is None else ticks.labels
    pos = given.number("pos", np.nan)
    base = Place(side.edge, "axes fraction") if np.isnan(pos) else Place(float(other.placed(pos)))
    parts = [_label_drawer(given, side, base)]
    if given.flag("tick", ticks.has_line):
        parts.append(_tick_drawer(given, side, base))

    def draw(axes: Axes) -> None:
        limits = _limits_along(side, axes)
        places, names = (scale.placed(at), labels) if ticks.times is None else _calendar(ticks.times, limits)
        named = sorted(pair for pair in zip(places, chain(names, repeat(""))) if is_within(pair[0], limits))
        for part in parts:
            part(axes, named)

    if styles.setting(given, f"{side.axis}axt").data[0] != "n":
        marks.add_mark(draw)
    return at


def _limits_along(side: Side, axes: Axes) -> tuple[float, float]:
    return axes.get_ylim() if side.is_upright else axes.get_xlim()


def _calendar(times: Vector, limits: Any) -> tuple[Floats, Sequence[str]]:
    dates, days, zone = matplotlib_module("dates"), days_per_unit(times) or 1, zone_of(times) or "UTC"
    locator = dates.AutoDateLocator(zone, minticks=3, maxticks=7)
    at = locator.tick_values(*dates.num2date(np.sort(limits) * days, zone))
    return at / days, dates.ConciseDateFormatter(locator, zone).format_ticks(at)


def _tick_drawer(given: Arguments, side: Side, base: Place) -> Callable[[Axes, _Named], None]:
    """The axis is one line, with a marker at each tick."""
    length = -_TICK_LENGTH * styles.numeric_setting(given, "tcl")[0]
    shift = side.outward(given.number("line", 0))
    style = styles.line_style(styles.in_foreground(given))
    style |= {"marker": _TICK_MARKERS[side][int(length < 0)], "markersize": abs(length), "clip_on": False}

    def draw(axes: Axes, named: _Named) -> None:
        transforms = matplotlib_module("transforms")
        across = axes.transData if base.units == "data" else axes.transAxes
        blended = transforms.blended_transform_factory(*side.point(axes.transData, across))
        shifted = transforms.offset_copy(blended, axes.figure, *shift, units="points")
        points = side.point([place for place, _ in named], [base.value] * len(named))
        axes.plot(*points, transform=shifted, **style)

    return draw


def _label_drawer(given: Arguments, side: Side, base: Place) -> Callable[[Axes, _Named], None]:
    """As in R, a label that would touch the last is left out."""
    style = next(styles.text_styles(given, "axis")) | {"rotation": rotation(given, side)}
    lines = given.number("line", 0) + styles.numeric_setting(given, "mgp")[1] - BASELINE
    write = margin_writer(side, lines, style, base=base)

    def draw(axes: Axes, named: _Named) -> None:
        points = side.point(*axes.bbox.size)[0] / axes.figure.dpi * POINTS_PER_INCH
        height, free = style["size"] / points * np.ptp(_limits_along(side, axes)), -np.inf
        for place, name in named:
            width = height * LETTER_WIDTH * (max(map(len, name.split("\n"))) + 0.5)
            reach = (width if style["rotation"] == side.angle else height) / 2
            if name and place - reach >= free:
                write(name, Place(place), axes)
                free = place + reach

    return draw


@graphic("axis", "side at labels tick line pos outer font lty lwd lwd.ticks col col.ticks hadj padj ...")
def axis(given: Arguments) -> Vector:
    at, labels = None if given["at"] is None else given.numbers("at"), given["labels"]
    if labels is None or (given.kind("labels") == "logical" and len(labels) == 1):
        labels = None if given.flag("labels", True) else []
    elif at is None:
        raise RFormulaError("'labels' is supplied and not 'at'")
    elif len(labels := label_lines(labels)) != len(at):
        raise RFormulaError(f"'at' and 'labels' lengths differ, {len(at)} != {len(labels)}")
    given = given.defaulting(**{"font.axis": given["font"]})
    return doubles(np.sort(add_axis(given, side_numbered(given.number("side", 0)), Ticks(at, labels))))


@graphic("axTicks", "side axp usr log nintLog", invisible=False)
def axis_ticks(given: Arguments) -> Vector:
    panel, side = current_device().panel, side_numbered(given.number("side", 0))
    scale = Scale() if panel is None else panel.scale(side.axis)
    if len(limits := given.numbers("usr", scale.limits)) != 2:
        raise RFormulaError("invalid 'usr'")
    scale = scale._replace(start=limits[0], end=limits[1], is_log=given.flag("log", scale.is_log))
    return doubles(scale.ticks(_rule(given, "axp", scale), given.number("nintLog", 5)))


@graphic("box", "which lty ...")
def box(given: Arguments) -> None:
    style = styles.line_style(styles.in_foreground(given)) | {"clip_on": False}
    sides = _BOX_SIDES.get(str(styles.setting(given, "bty").data[0]).lower(), tuple(Side))
    strokes = [side.point([0, 1, np.nan], [side.edge] * 3) for side in sides]
    if strokes:
        marks.add_mark(lambda axes: axes.plot(*np.hstack(strokes), transform=axes.transAxes, **style))


def _grid_lines(given: Arguments, name: str, scale: Scale) -> Floats:
    if given[name] is not None:
        cells = max(int(given.number(name, 0)), 0)
        return scale.spread(cells + 1)[1:-1]
    rule = scale.rule()
    if scale.is_log and rule.steps > 0 and given.flag("equilogs", True):
        rule = rule._replace(steps=1)
    return scale.ticks(rule, given.number("nintLog", 5))


@graphic("grid", "nx ny col lty lwd equilogs nintLog")
def grid(given: Arguments) -> Value:
    panel = current_panel()
    given = given.defaulting(col="lightgray", lty="dotted").unless_given(ny=given["nx"])
    x, y = _grid_lines(given, "nx", panel.x), _grid_lines(given, "ny", panel.y)
    marks.add_rules(given, y, x)
    return {"atx": doubles(x) if len(x) else None, "aty": doubles(y) if len(y) else None}
