"""`legend`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError
from rformula.plots.canvas import Axes, literal, matplotlib_module
from rformula.scripts.commands.graphics import marks, styles
from rformula.scripts.commands.graphics.arguments import Arguments, graphic
from rformula.scripts.commands.graphics.coordinates import xy_numbers
from rformula.scripts.commands.graphics.labels import label_lines
from rformula.values.results import opened
from rformula.values.vectors import texts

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
_PER_ENTRY = ("col", "lty", "lwd", "pch", "pt.bg", "pt.cex", "fill", "border", "density", "angle")


def _place(given: Arguments) -> tuple[str, Any, str]:
    """The legend's own corner, where that goes, and the transform that says so."""
    if given.kind("x") == "character":
        across, up = np.resize(given.numbers("inset", 0), 2)
        box = (across, up, 1 - 2 * across, 1 - 2 * up)
        return _PLACES[choose(given.text("x"), list(_PLACES), "arg")], box, "transAxes"
    x, y = marks.placed(*xy_numbers(given))
    if not 1 <= len(x) <= 2:
        raise RFormulaError("invalid coordinate lengths")
    corner = styles.alignment(given.number("yjust", 1), "y") + styles.alignment(given.number("xjust", 0))
    return _PLACES[corner.replace("center", "") or "center"], (x.min(), y.max()), "transData"


def _key(given: Arguments) -> Callable[[], Any]:
    """What makes the matplotlib artists that stand for one entry: a box, a line and a symbol, as it asks."""
    line, foreground = styles.line_style(given), styles.setting(given, "fg")
    if given["lty"] is None and given["lwd"] is None:
        line["linestyle"] = "None"
    points = given.replacing(bg=given["pt.bg"], cex=given["pt.cex"] or given["cex"], lwd=given["pt.lwd"])
    symbols = [] if given["pch"] is None else list(styles.symbols(points, 1))
    box: styles.Style | None = None
    if given["fill"] is not None or given["density"] is not None:
        hatch, fill = styles.hatches(given)[0], styles.colour(given, "fill", foreground)
        shading = {"facecolor": "none", "edgecolor": fill, "hatch": hatch}
        box = {"facecolor": fill, "edgecolor": styles.colour(given, "border", foreground)}
        box |= {} if hatch is None else shading

    def make() -> Any:
        marker = symbols[0].as_line_style() if symbols else {}
        stroke = matplotlib_module("lines").Line2D([], [], **line, **marker)
        return stroke if box is None else (matplotlib_module("patches").Patch(**box), stroke)

    return make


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
    corner, anchor, transform = _place(given)
    keys = [_key(given.picked(position, *_PER_ENTRY)) for position in range(len(labels))]
    size, foreground = next(styles.text_styles(given.only("cex")))["size"], styles.setting(given, "fg")
    look = {
        "loc": corner,
        "bbox_to_anchor": anchor,
        "fontsize": size,
        "title_fontsize": size,
        "title": literal(given.text("title")),
        "frameon": given.text("bty") != "n" and given.text("box.lty") not in ("0", "blank"),
        "fancybox": False,
        "facecolor": styles.colour(given, "bg", texts(["white"])),
        "edgecolor": styles.colour(given, "box.col", foreground),
        "borderaxespad": 0,
        "handlelength": 1 if given["lty"] is None and given["lwd"] is None else given.number("seg.len", 2),
        "ncols": len(labels) if given.flag("horiz") else int(given.number("ncol", 1)),
        "labelcolor": [tuple(ink) for ink in styles.colours(given, "text.col", foreground)],
    }

    def draw(axes: Axes) -> None:
        entries = [make() for make in keys], list(map(literal, labels))
        made = matplotlib_module("legend").Legend(
            axes, *entries, bbox_transform=getattr(axes, transform), **look
        )
        axes.add_artist(made).set_clip_on(False)

    if given.flag("plot", True):
        marks.add_mark(draw)
