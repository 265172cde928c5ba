"""`legend`."""

from __future__ import annotations

from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError, choose
from rformula.plots.canvas import Axes, literal, matplotlib_module
from rformula.scripts.commands.graphics import marks
from rformula.scripts.commands.graphics.arguments import Arguments, graphic
from rformula.scripts.commands.graphics.coordinates import xy
from rformula.scripts.commands.graphics.devices import current_panel
from rformula.scripts.commands.graphics.labels import label_lines
from rformula.values.results import opened

_PLACES = {
    "bottomright": "lower right",
    "bottom": "lower center",
    "bottomleft": "lower left",
    "left": "center left",
    "topleft": "upper left",
    "top": "upper center",
    "topright": "upper right",
    "right": "center right",
    "center": "center",
}


def _place(given: Arguments) -> tuple[str, Any, str]:
    """The legend's own corner, where that goes, and the transform that says so."""
    if getattr(given["x"], "kind", "") == "character":
        across, up = np.resize(given.numbers("inset", 0), 2)
        box = (across, up, 1 - 2 * across, 1 - 2 * up)
        return _PLACES[choose(given.text("x"), list(_PLACES), "arg")], box, "transAxes"
    x, y = (current_panel().along(axis, each.numbers) for axis, each in zip("xy", xy(given)))
    if not 1 <= len(x) <= 2:
        raise RFormulaError("invalid coordinate lengths")
    row = marks.alignment(given.number("yjust", 1), ("lower", "center", "upper"))
    corner = f"{row} {marks.alignment(given.number('xjust', 0))}".replace("center center", "center")
    return corner, (x.min(), y.max()), "transData"


def _key(given: Arguments) -> dict[str, Any]:
    """The arguments of the matplotlib line that stands for one entry."""
    key = marks.line_styles(given)[0]
    if given["lty"] is None and given["lwd"] is None:
        key["linestyle"] = "None"
    if given["pch"] is not None:
        for _, style in marks.point_styles(given.replacing(bg=given["pt.bg"]), 1):
            key |= {"marker": style["marker"], "markersize": style["s"][0] ** 0.5}
            key |= {"markerfacecolor": style["facecolors"][0], "markeredgewidth": 0.75}
    return key


@graphic(
    "legend",
    "x y legend fill col border lty lwd pch angle density bty bg box.lwd box.lty box.col pt.bg cex pt.cex "
    "pt.lwd xjust yjust x.intersp y.intersp adj text.width text.col text.font merge trace plot ncol horiz "
    "title inset xpd title.col title.adj title.cex title.font seg.len",
)
def legend(given: Arguments) -> None:
    if "legend" not in given and "y" in given:
        given = given.replacing(legend=given["y"], y=None)
    if not (labels := label_lines(opened(given.required("legend")))):
        raise RFormulaError("'legend' is of length 0")
    panel, (corner, anchor, transform) = current_panel(), _place(given)
    entries = [given.nth(i, "col", "lty", "lwd", "pch", "pt.bg", "fill") for i in range(len(labels))]
    keys = [_key(entry) for entry in entries]
    fills = [marks.colours(entry, "fill")[0] for entry in entries if given["fill"] is not None]
    size = next(marks.text_styles(given.only("cex")))["size"]
    look = {
        "loc": corner,
        "bbox_to_anchor": anchor,
        "fontsize": size,
        "title_fontsize": size,
        "title": literal(given.text("title")),
        "frameon": given.text("bty") != "n",
        "fancybox": False,
        "ncols": len(labels) if given.flag("horiz") else int(given.number("ncol", 1)),
        "labelcolor": [tuple(ink) for ink in marks.colours(given, "text.col", "black")],
    }

    def draw(axes: Axes) -> None:
        handles = [matplotlib_module("patches").Patch(facecolor=fill, edgecolor="black") for fill in fills]
        handles = handles or [matplotlib_module("lines").Line2D([], [], **key) for key in keys]
        texts, placed = list(map(literal, labels)), getattr(axes, transform)
        made = matplotlib_module("legend").Legend(axes, handles, texts, bbox_transform=placed, **look)
        axes.add_artist(made).set_clip_on(False)

    if given.flag("plot", True):
        panel.marks.append(draw)
