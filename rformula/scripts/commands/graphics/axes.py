"""Axes, the box round a plot, and the grid inside it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats, format_numbers
from rformula.numerics.ticks import Scale, TickRule, is_within
from rformula.plots.canvas import Axes, days_per_unit, matplotlib_module
from rformula.plots.marks import LETTER_WIDTH
from rformula.scripts.commands.graphics import marks, styles
from rformula.scripts.commands.graphics.arguments import Arguments, graphic
from rformula.scripts.commands.graphics.devices import current_device, current_panel
from rformula.scripts.commands.graphics.labels import label_lines
from rformula.scripts.commands.graphics.margins import (
    BASELINE,
    Place,
    Side,
    margin_writer,
    rotation,
    side_numbered,
)
from rformula.values.times import zone_of
from rformula.values.vectors import Value, Vector, doubles

_TICK_MARKERS = {Side.BOTTOM: 3, Side.LEFT: 0, Side.TOP: 2, Side.RIGHT: 1}  # matplotlib's, pointing outward
_TICK_LENGTH = 10  # points, for a `tcl` of one
# The corners of each kind of box, which is shaped like its letter.
_BOXES = {
    "n": "",
    "l": "01 00 10",
    "7": "01 11 10",
    "u": "01 00 10 11",
    "c": "11 01 00 10",
    "]": "01 11 10 00",
}


class Ticks(NamedTuple):
    """By default they are at round numbers, and labelled with them."""

    at: Any = None
    labels: Sequence[str] | None = None
    has_line: bool = True
    times: Vector | None = None  # the data, if they are dates or times: the ticks then follow the calendar


ROUND = Ticks()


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
    at = (
        scale.ticks(_rule(given, f"{side.axis}axp", scale))
        if ticks.at is None
        else np.asarray(ticks.at, float)
    )
    labels = [text.strip() for text in format_numbers(at, 7)] if ticks.labels is None else ticks.labels
    pos, lines = given.number("pos", np.nan), given.number("line", 0)
    base = Place(side.edge, "axes fraction") if np.isnan(pos) else Place(float(other.placed(pos)))
    text_style = next(styles.text_styles(given, "axis")) | {"rotation": rotation(given, side)}
    write = margin_writer(
        side, lines + styles.numeric_setting(given, "mgp")[1] - BASELINE, text_style, base=base
    )
    line_style = styles.line_style(styles.in_foreground(given)) | {"clip_on": False}
    length, shift = -_TICK_LENGTH * styles.numeric_setting(given, "tcl")[0], side.outward(lines)
    has_line = given.flag("tick", ticks.has_line)

    def draw(axes: Axes) -> None:
        limits = side.point(axes.get_xlim(), axes.get_ylim())[0]
        places, names = (scale.placed(at), labels) if ticks.times is None else _calendar(ticks.times, limits)
        shown = [i for i in np.argsort(places) if is_within(places[i], limits)]
        if has_line:
            _draw_ticks(axes, side, places[shown], base, shift, length, line_style)
        named = [(places[i], names[i]) for i in shown if i < len(names)]
        for place, name in _apart(axes, side, named, text_style):
            write(name, Place(place), axes)

    if styles.setting(given, f"{side.axis}axt").data[0] != "n":
        marks.add_mark(draw)
    return at


def _calendar(times: Vector, limits: Any) -> tuple[Floats, Sequence[str]]:
    dates, days, zone = matplotlib_module("dates"), days_per_unit(times) or 1, zone_of(times) or "UTC"
    locator = dates.AutoDateLocator(zone, minticks=3, maxticks=7)
    at = locator.tick_values(*dates.num2date(np.sort(limits) * days, zone))
    return at / days, dates.ConciseDateFormatter(locator, zone).format_ticks(at)


def _draw_ticks(
    axes: Axes, side: Side, places: Floats, base: Place, shift: Any, length: float, style: styles.Style
) -> None:
    transforms = matplotlib_module("transforms")
    across = axes.transData if base.units == "data" else axes.transAxes
    blended = transforms.blended_transform_factory(*side.point(axes.transData, across))
    shifted = transforms.offset_copy(blended, axes.figure, *shift, units="points")
    marker = _TICK_MARKERS[side] ^ (length < 0)  # the next or last points the other way
    points = side.point(places, np.full(len(places), base.value))
    axes.plot(*points, marker=marker, markersize=abs(length), transform=shifted, **style)


def _apart(
    axes: Axes, side: Side, named: Sequence[tuple[float, str]], style: styles.Style
) -> Iterator[tuple[float, str]]:
    """As in R, a label that would touch the last is left out."""
    pixels, limits = side.point(*axes.bbox.size)[0], side.point(axes.get_xlim(), axes.get_ylim())[0]
    letter, free = style["size"] / 72 * axes.figure.dpi * np.ptp(limits) / pixels, -np.inf
    for place, name in named:
        letters = LETTER_WIDTH * (max(map(len, name.split("\n"))) + 0.5)
        reach = letter * (letters if style["rotation"] == side.angle else 1) / 2
        if place - reach >= free:
            yield place, name
            free = place + reach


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
    corners = _BOXES.get(str(styles.setting(given, "bty").data[0]).lower(), "01 00 10 11 01").split()
    x, y = ([int(corner[place]) for corner in corners] for place in (0, 1))
    marks.add_mark(lambda axes: axes.plot(x, y, transform=axes.transAxes, **style))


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
    panel, given = (
        current_panel(),
        given.defaulting(col="lightgray", lty="dotted").unless_given(ny=given["nx"]),
    )
    x, y = _grid_lines(given, "nx", panel.x), _grid_lines(given, "ny", panel.y)
    marks.add_rules(given, y, x)
    return {"atx": doubles(x) if len(x) else None, "aty": doubles(y) if len(y) else None}
