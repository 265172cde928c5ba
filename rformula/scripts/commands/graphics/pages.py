"""What a device has drawn, kept as marks on panels on pages, and where its next plot goes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rformula.base.numbers import Floats
from rformula.numerics.ticks import Scale
from rformula.plots.canvas import Painter
from rformula.scripts.commands.graphics.colours import channels
from rformula.values.from_python import as_r
from rformula.values.vectors import Value

Box = tuple[float, float, float, float]  # left, right, bottom and top
WHOLE: Box = (0, 1, 0, 1)
LINE = 0.2  # inches in a line of margin
PADDING = 0.04  # of the data's range, at each end of an axis
_MOST_MARGIN = 0.8  # of a figure
_DEFAULTS: dict[str, Any] = {
    **dict.fromkeys(("cex", "cex.axis", "cex.lab", "cex.sub", "lheight", "lwd", "mex", "smo"), 1),
    **dict.fromkeys(("col", "col.axis", "col.lab", "col.main", "col.sub", "fg"), "black"),
    **dict.fromkeys(("font", "font.axis", "font.lab", "font.sub", "pch"), np.int32(1)),
    **dict.fromkeys(("ask", "new", "xpd"), False),
    "adj": 0.5,
    "ann": True,
    "bg": "transparent",
    "bty": "o",
    "cex.main": 1.2,
    "crt": 0,
    "family": "",
    "err": np.int32(0),
    "font.main": np.int32(2),
    "lab": np.array([5, 5, 7]),
    "las": np.int32(0),
    "lend": "round",
    "ljoin": "round",
    "lmitre": 10,
    "lty": "solid",
    "mar": [5.1, 4.1, 4.1, 2.1],
    "mgp": [3, 1, 0],
    "mkh": 0.001,
    "oma": [0, 0, 0, 0],
    "ps": np.int32(12),
    "pty": "m",
    "srt": 0,
    "tck": np.nan,
    "tcl": -0.5,
    "xaxs": "r",
    "xaxt": "s",
    "yaxs": "r",
    "yaxt": "s",
    "ylbias": 0.2,
}


def extent(box: Box) -> Floats:
    return np.array([box[1] - box[0], box[3] - box[2]])


def within(outer: Box, shares: Box) -> Box:
    left, right = np.interp(shares[:2], (0, 1), outer[:2])
    bottom, top = np.interp(shares[2:], (0, 1), outer[2:])
    return left, right, bottom, top


_BLANK = Scale(-PADDING, 1 + PADDING)


@dataclass
class Panel:
    """One plot."""

    region: Box  # as shares of the page
    x: Scale = _BLANK
    y: Scale = _BLANK
    marks: list[Painter] = field(default_factory=list)
    picture: Painter | None = None  # from `rformula.plots`, with its own limits and axes

    @property
    def usr(self) -> Box:
        return self.x.start, self.x.end, self.y.start, self.y.end

    def scale(self, axis: str) -> Scale:
        return self.x if axis == "x" else self.y

    def overlay(self, **changes: Any) -> Panel:
        return replace(self, marks=[], picture=None, **changes)


class Page(NamedTuple):
    background: Floats  # red, green, blue and alpha
    panels: list[Panel]


@dataclass(frozen=True)
class Output:
    path: Path
    format: str
    inches: tuple[float, float] = (7, 7)
    dpi: float | None = None  # None in a vector format


class Device:
    def __init__(self, name: str, output: Output | None) -> None:
        self.name, self.output = name, output
        self.inches = np.array(output.inches if output else Output.inches, float)
        self.parameters: dict[str, Value] = {key: as_r(value) for key, value in _DEFAULTS.items()}
        self.pages: list[Page] = []
        self.panel: Panel | None = None
        self.shape = (1, 1)
        self.cells = [WHOLE]
        self.cell = 0  # the one in use. After the last comes a new page.

    def number(self, name: str) -> float:
        return float(self.parameters[name].data[0])

    @property
    def line(self) -> float:
        """The inches in a line of margin."""
        return LINE * self.number("cex") * self.number("mex")

    def arrange(self, shape: tuple[int, int], cells: list[Box]) -> None:
        self.shape, self.cells, self.cell = shape, cells, len(cells) - 1

    @contextmanager
    def settings_kept(self) -> Iterator[None]:
        """For a plot that needs margins or a layout of its own."""
        parameters, shape, cells = dict(self.parameters), self.shape, self.cells
        try:
            yield
        finally:
            self.parameters = parameters | {"new": self.parameters["new"]}
            if self.cells is not cells:
                self.arrange(shape, cells)

    def inset(self, box: Box, margins: str) -> Box:
        """What margins leave of a box. They give way where R would find them too large."""
        bottom, left, top, right = self.parameters[margins].data * self.line / np.tile(self.inches[::-1], 2)
        across = min(1, _MOST_MARGIN * (box[1] - box[0]) / (left + right or 1))
        up = min(1, _MOST_MARGIN * (box[3] - box[2]) / (bottom + top or 1))
        return box[0] + left * across, box[1] - right * across, box[2] + bottom * up, box[3] - top * up

    def figure_region(self) -> Box:
        return within(self.inset(WHOLE, "oma"), self.cells[self.cell])

    def plot_region(self) -> Box:
        left, right, bottom, top = region = self.inset(self.figure_region(), "mar")
        if self.parameters["pty"].data[0] != "s":
            return region
        size = extent(region)
        across, up = (size - min(size * self.inches) / self.inches) / 2
        return left + across, right - across, bottom + up, top - up

    def next_panel(self) -> Panel:
        if not (self.number("new") and self.pages):
            self.cell = (self.cell + 1) % len(self.cells)
            if self.cell == 0 or not self.pages:
                self.pages.append(Page(channels(self.parameters["bg"])[0], []))
        self.parameters["new"] = as_r(False)
        return self.add(Panel(self.plot_region()))

    def add(self, panel: Panel) -> Panel:
        self.pages[-1].panels.append(panel)
        self.panel = panel
        return panel
