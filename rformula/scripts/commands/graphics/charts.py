"""Pies and dot charts."""

from __future__ import annotations

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.plots.canvas import Axes
from rformula.plots.marks import LETTER_WIDTH
from rformula.plots.numbers.coordinates import numbered
from rformula.scripts.commands.graphics import marks, styles
from rformula.scripts.commands.graphics.arguments import Arguments, graphic
from rformula.scripts.commands.graphics.axes import Ticks, add_axis
from rformula.scripts.commands.graphics.devices import current_device
from rformula.scripts.commands.graphics.frames import finish_plot, start_plot
from rformula.scripts.commands.graphics.labels import label_lines
from rformula.scripts.commands.graphics.margins import Side
from rformula.values.coercion import as_factor
from rformula.values.vectors import Positions, Vector, doubles, texts

_SLICE_COLOURS = texts(["white", "lightblue", "mistyrose", "lightcyan", "lavender", "cornsilk"])


@graphic("pie", "x labels edges radius clockwise init.angle density angle col border lty main ...")
def pie(given: Arguments) -> None:
    x = given.vector("x")
    if not x.holds_numbers or not (x.data >= 0).all() or not x.data.any():
        raise RFormulaError("'x' values must be positive.")
    labels = label_lines(given["labels"]) if "labels" in given else _names(x) or numbered(len(x))
    clockwise, text = given.flag("clockwise"), next(styles.text_styles(given.only("cex")))
    look = {
        "labels": [*labels, *[""] * len(x)][: len(x)],
        "colors": list(styles.colours(given, "col", _SLICE_COLOURS)),
        "radius": given.number("radius", 0.8),
        "startangle": given.number("init.angle", 90 * clockwise),
        "counterclock": not clockwise,
        "wedgeprops": {"edgecolor": styles.colour(given, "border", styles.setting(given, "fg"))},
        "textprops": {"size": text["size"], "parse_math": False},
    }

    def draw(axes: Axes) -> None:
        axes.pie(x.data, frame=True, **look)  # with a frame, it leaves the limits alone

    start_plot(given.replacing(asp=1), [-1, 1], [-1, 1])
    marks.add_mark(draw)
    finish_plot(given, None, None, boxed=False)


def _names(x: Vector) -> list[str]:
    return list((x.dimnames(0) if x.dim else x.names) or ())


def _groups(given: Arguments, x: Vector) -> tuple[list[str], Positions]:
    """Their titles, and the number of each value's. The columns of a matrix are groups."""
    if given["groups"] is not None:
        groups = as_factor(given.vector("groups"))
        return list(groups.levels), np.resize(groups.codes, len(x)).astype(np.intp)
    return list(x.dimnames(1) or ()) if x.array.ndim == 2 else [], np.arange(len(x)) // x.row_count


@graphic("dotchart", "x labels groups gdata offset ann xaxt frame.plot log cex pt.cex pch gpch bg color ...")
def dotchart(given: Arguments) -> None:
    x, device, size = given.vector("x"), current_device(), given.number("cex", 1)
    if not x.holds_numbers or not len(x):
        raise RFormulaError("'x' must be a numeric vector or matrix")
    names, (titles, codes) = label_lines(given["labels"]) or _names(x) or [""], _groups(given, x)
    # The first group is at the top, and two lines part each from the next.
    heights = np.argsort(np.argsort(-codes, kind="stable")) + 1 + 2 * (codes.max() - codes)
    headings = {heights[codes == code].max() + 1: title for code, title in enumerate(titles) if code in codes}
    with device.settings_kept():
        bottom, _, top, right = device.parameters["mar"].data
        left = 1 + LETTER_WIDTH * size * max(map(len, [*names, *titles]))
        device.parameters["mar"] = doubles([bottom, left, top, right])
        start_plot(given.replacing(ylim=None), x.data, [0, heights.max() + 1 + bool(headings)])
    marks.add_rules(given.only().replacing(lty="dotted", col="gray"), h=heights)
    marks.add_points(given.replacing(col=given["color"], cex=given.numbers("pt.cex", size)), x.data, heights)
    level = given.only().replacing(las=1, **{"cex.axis": size})
    add_axis(level, Side.LEFT, Ticks(heights, np.resize(names, len(x)).tolist(), has_line=False))
    bold = level.replacing(**{"font.axis": 2})
    add_axis(bold, Side.LEFT, Ticks(list(headings), list(headings.values()), has_line=False))
    finish_plot(given, y=None)
