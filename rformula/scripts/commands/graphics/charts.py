"""Pies and dot charts."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.scripts.commands.graphics import marks
from rformula.scripts.commands.graphics.arguments import Arguments, graphic
from rformula.scripts.commands.graphics.axes import finish_plot, start_plot
from rformula.scripts.commands.graphics.labels import label_lines
from rformula.values.coercion import as_factor
from rformula.values.vectors import texts

_SLICE_COLOURS = texts(["white", "lightblue", "mistyrose", "lightcyan", "lavender", "cornsilk"])


@graphic("pie", "x labels edges radius clockwise init.angle density angle col border lty main ...")
def pie(given: Arguments) -> None:
    x = given.vector("x")
    if not x.holds_numbers or not (x.data >= 0).all() or not x.data.any():
        raise RFormulaError("'x' values must be positive.")
    clockwise, radius = given.flag("clockwise"), given.number("radius", 0.8)
    turns = np.append(0, x.data.cumsum() / x.data.sum()) * (-1 if clockwise else 1)
    angles = 2 * np.pi * turns + np.radians(given.number("init.angle", 90 * clockwise))
    start_plot(given.replacing(asp=1), [-1, 1], [-1, 1])
    slices = [np.append(radius * np.exp(1j * np.linspace(*ends, 100)), 0) for ends in pairwise(angles)]
    marks.add_shapes(given.defaulting(col=_SLICE_COLOURS), [(each.real, each.imag) for each in slices])
    names = (x.dimnames(0) if len(x.dim or ()) == 1 else x.names) or [str(i + 1) for i in range(len(x))]
    labels = [*(label_lines(given["labels"]) if "labels" in given else names), *[""] * len(x)][: len(x)]
    at = radius * np.exp(0.5j * (angles[1:] + angles[:-1]))
    style = given.only("cex").replacing(pos=np.where(at.real < 0, 2, 4), xpd=True)
    marks.add_text(style, 1.05 * at.real, 1.05 * at.imag, labels)
    finish_plot(given.replacing(axes=False))


@graphic("dotchart", "x labels groups gdata offset ann xaxt frame.plot log cex pt.cex pch gpch bg color ...")
def dotchart(given: Arguments) -> None:
    x = given.vector("x")
    if not x.holds_numbers or not len(x):
        raise RFormulaError("'x' must be a numeric vector or matrix")
    names = label_lines(given["labels"]) or (x.dimnames(0) if x.dim else x.names) or [""]
    titles, codes = [], np.zeros(len(x), int)
    if given["groups"] is not None:
        groups = as_factor(given.vector("groups"))
        titles, codes = list(groups.levels), np.resize(groups.codes, len(x))
    elif x.array.ndim == 2:
        titles, codes = list(x.dimnames(1) or ()), np.arange(len(x)) // x.row_count
    # The first group is at the top, and two lines part each from the next.
    order = np.argsort(-codes, kind="stable")
    heights = np.argsort(order) + 1 + 2 * (codes.max() - codes)
    headings = {heights[codes == code].max() + 1: title for code, title in enumerate(titles) if code in codes}
    start_plot(given.replacing(ylim=None), x.data, [0, heights.max() + 1 + bool(headings)])
    given.call("abline", h=heights, lty="dotted", col="gray")
    marks.add_points(given.replacing(col=given["color"], cex=given["pt.cex"]), x.data, heights)
    ticked = [*heights, *headings], [*np.resize(names, len(x)), *map(str.upper, headings.values())]
    finish_plot(given.replacing(las=1, **{"cex.axis": given.number("cex", 1) * 0.8}), y=ticked)
