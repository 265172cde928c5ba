"""Text in the margins of a plot: `title` and `mtext`."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from functools import partial
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.plots.canvas import Axes
from rformula.scripts.commands.graphics import styles
from rformula.scripts.commands.graphics.arguments import Arguments, graphic, swapped_if
from rformula.scripts.commands.graphics.devices import current_device, current_panel
from rformula.scripts.commands.graphics.labels import label_lines
from rformula.scripts.commands.graphics.pages import WHOLE, Panel

POINTS_PER_INCH = 72
# In lines. R measures to a text's baseline, and matplotlib to the edge that faces the plot.
BASELINE = 0.3
_MAIN_LINE = 1.5


class Side(IntEnum):
    BOTTOM = 1
    LEFT = 2
    TOP = 3
    RIGHT = 4

    @property
    def is_upright(self) -> bool:
        return self in (Side.LEFT, Side.RIGHT)

    @property
    def axis(self) -> str:
        return "y" if self.is_upright else "x"

    @property
    def edge(self) -> int:
        """Where it is, as a share of the plot."""
        return int(self in (Side.TOP, Side.RIGHT))

    @property
    def angle(self) -> int:
        return 90 * self.is_upright

    def point(self, along: Any, across: Any) -> tuple[Any, Any]:
        return swapped_if(self.is_upright, along, across)

    def outward(self, lines: float) -> tuple[float, float]:
        """A shift by some lines of margin, in points."""
        return self.point(0, (1 if self.edge else -1) * lines * current_device().line * POINTS_PER_INCH)


class Place(NamedTuple):
    value: float
    units: str = "data"  # or "axes fraction"


def side_numbered(number: float) -> Side:
    if number not in list(Side):
        raise RFormulaError(f"invalid axis number {number:g}")
    return Side(int(number))


def rotation(given: Arguments, side: Side) -> int:
    """As `las` says: along the side, level, across the side, or upright."""
    return {1: 0, 2: 90 - side.angle, 3: 90}.get(int(styles.numeric_setting(given, "las")[0]), side.angle)


def margin_writer(
    side: Side, lines: float, style: styles.Style, adj: float = 0.5, base: Place | None = None
) -> Callable[[str, Place, Axes], None]:
    """What writes a text at a place along a side, some lines out from it or from a `base` inside the plot."""
    shift, start = side.outward(lines), base or Place(side.edge, "axes fraction")
    along = styles.alignment(adj if style["rotation"] == side.angle else 0.5, side.axis)
    facing = styles.alignment(1 - side.edge, "x" if side.is_upright else "y")
    ha, va = side.point(along, facing)

    def write(text: str, at: Place, axes: Axes) -> None:
        point, units = side.point(at.value, start.value), side.point(at.units, start.units)
        axes.annotate(text, point, shift, xycoords=units, textcoords="offset points", ha=ha, va=va, **style)

    return write


def _annotated_panel(given: Arguments) -> Panel:
    """The current plot or, for text in the outer margin, all of them together."""
    panel, device = current_panel(), current_device()
    if given.flag("outer"):
        device.pages[-1].panels.append(panel := Panel(device.inset(WHOLE, "oma")))
    return panel


@graphic("title", "main sub xlab ylab line outer ...")
def add_titles(given: Arguments) -> None:
    panel, label_line = _annotated_panel(given), styles.numeric_setting(given, "mgp")[0]
    adj = styles.numeric_setting(given, "adj")[0]
    for name, part, side, line in (
        ("main", "main", Side.TOP, _MAIN_LINE),
        ("sub", "sub", Side.BOTTOM, label_line + 1),
        ("xlab", "lab", Side.BOTTOM, label_line),
        ("ylab", "lab", Side.LEFT, label_line),
    ):
        style = next(styles.text_styles(given, part)) | {"rotation": side.angle}
        lines = given.number("line", BASELINE if given.flag("outer") else line - BASELINE)
        if text := given.text(name):
            write = margin_writer(side, lines, style, adj)
            panel.marks.append(partial(write, text, Place(adj, "axes fraction")))


@graphic("mtext", "text side line outer at adj padj cex col font ...")
def mtext(given: Arguments) -> None:
    panel, labels = _annotated_panel(given), label_lines(given.required("text"))
    # Here alone, a size is not relative to that of `par`.
    given = given.replacing(cex=given.numbers("cex", 1) / current_device().number("cex"))
    defaults = {"side": Side.TOP, "line": 0, "at": np.nan, "adj": np.nan}
    each = (cycle(given.numbers(name, default)) for name, default in defaults.items())
    for text, style, number, line, at, adj in zip(labels, styles.text_styles(given), *each):
        side, adj = side_numbered(number), np.nan_to_num(adj, nan=0.5)
        at = float(panel.scale(side.axis).placed(at))
        place = Place(adj, "axes fraction") if np.isnan(at) else Place(at)
        write = margin_writer(side, line + BASELINE, style | {"rotation": rotation(given, side)}, adj)
        panel.marks.append(partial(write, text, place))
