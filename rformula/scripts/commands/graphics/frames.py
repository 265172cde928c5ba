"""What every plot has: its limits, which are set first, and its axes, box and titles, which come last."""

from __future__ import annotations

from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.numerics.ticks import Scale
from rformula.plots.numbers.coordinates import finite_range
from rformula.scripts.commands.graphics.arguments import Arguments, graphic
from rformula.scripts.commands.graphics.axes import ROUND, Ticks, add_axis, box
from rformula.scripts.commands.graphics.devices import current_device, current_panel
from rformula.scripts.commands.graphics.margins import Side, add_titles
from rformula.scripts.commands.graphics.pages import PADDING, Panel, extent
from rformula.scripts.commands.graphics.styles import numeric_setting, setting
from rformula.values.vectors import Vector, doubles

# Those of a plot's arguments that are for its axes and its box. Its `col` and `lty` are for its data.
_FRAME = "las cex.axis col.axis font.axis xaxt yaxt xaxp yaxp tcl mgp fg bty"


def _padded(ends: Floats, share: Any) -> Floats:
    return ends + np.array([-1, 1]) * share * (ends[1] - ends[0])


def _limits(given: Arguments, axis: str, scale: Scale, values: Any) -> Floats:
    if given[f"{axis}lim"] is None:
        ends = finite_range(scale.placed(values))
    else:
        stated = given.numbers(f"{axis}lim")
        if len(stated) != 2:
            raise RFormulaError(f"invalid '{axis}lim' value")
        if scale.is_log and stated.min() <= 0 < stated.max():
            stated = np.maximum(stated, stated.max() * 1e-6)
        ends = scale.placed(stated)
    if not np.isfinite(ends).all():
        raise RFormulaError(f"need finite '{axis}lim' values")
    if abs(ends[1] - ends[0]) <= 1e-14 * abs(ends[0]):  # a single value, but for rounding
        ends = ends + np.array([-1, 1]) * (0.4 * abs(ends[0]) or 1)
    return _padded(ends, 0 if setting(given, f"{axis}axs").data[0] == "i" else PADDING)


def set_window(given: Arguments, panel: Panel, x: Any, y: Any) -> None:
    """Give a plot the limits that hold these values, unless the arguments give others."""
    intervals = np.resize(numeric_setting(given, "lab"), 2).clip(1, 1000)
    scales = [Scale(is_log=axis in given.text("log"), intervals=int(n)) for axis, n in zip("xy", intervals)]
    ends = np.array([_limits(given, *each) for each in zip("xy", scales, (x, y))])
    if (aspect := given.number("asp", 0)) > 0:
        inches = extent(panel.region) * current_device().inches
        units = np.ptp(ends, axis=1) / inches * [1, aspect]
        middles = ends.mean(axis=1, keepdims=True)
        ends = middles + (ends - middles) * (units.max() / units)[:, None]
    panel.x, panel.y = (scale._replace(start=start, end=end) for scale, (start, end) in zip(scales, ends))


def start_plot(given: Arguments, x: Any, y: Any) -> None:
    if not given.flag("add"):
        set_window(given, current_device().next_panel(), x, y)


def finish_plot(
    given: Arguments, x: Ticks | None = ROUND, y: Ticks | None = ROUND, boxed: bool = True
) -> None:
    """The axes, the box and the titles. There is no axis where its ticks are None."""
    if given.flag("add"):
        return
    frame, has_axes = given.only(*_FRAME.split()), given.flag("axes", True)
    for side, ticks in ((Side.BOTTOM, x), (Side.LEFT, y)):
        if has_axes and ticks is not None:
            add_axis(frame, side, ticks)
    if given.flag("frame.plot", given.flag("frame", boxed and has_axes)):
        box(frame)
    if numeric_setting(given, "ann")[0]:
        add_titles(given.replacing(line=None, outer=None))


@graphic("plot.new frame", "")
def plot_new(given: Arguments) -> None:
    current_device().next_panel()


@graphic("plot.window", "xlim ylim log asp ...")
def plot_window(given: Arguments) -> None:
    set_window(given, current_device().add(current_panel().overlay()), (), ())


@graphic("extendrange", "x r f", invisible=False)
def extendrange(given: Arguments) -> Vector:
    ends = given.numbers("r") if "r" in given else given.call("range", given.required("x"), na_rm=True).data
    if len(ends) != 2:
        raise RFormulaError("'r' must be a \"range\", hence of length 2")
    return doubles(_padded(ends, given.numbers("f", 0.05)[:2]))
