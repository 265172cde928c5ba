"""Graphics devices: each has a file, its pages so far, and its own graphical parameters."""

from __future__ import annotations

from dataclasses import replace
from importlib.util import find_spec
from itertools import count
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.evaluation.functions import as_function
from rformula.scripts.commands.graphics.arguments import Arguments, graphic
from rformula.scripts.commands.graphics.pages import Box, Output, Page, Panel, extent, write_pages
from rformula.scripts.registry import command
from rformula.scripts.session import Session, current_session
from rformula.values.from_python import as_r
from rformula.values.vectors import Value, Vector, integers, texts

LINE = 0.2  # inches in a line of margin
WHOLE: Box = (0, 1, 0, 1)
_INCHES = {"in": 1, "cm": 2.54, "mm": 25.4}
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


class Device:
    def __init__(self, name: str, output: Output | None) -> None:
        self.name, self.output = name, output
        self.inches = np.array(output.inches if output else (7.0, 7.0))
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

    def inset(self, box: Box, margins: str) -> Box:
        """What margins leave of a box. They give way where R would find them too large."""
        bottom, left, top, right = self.parameters[margins].data * self.line / np.tile(self.inches[::-1], 2)
        across = min(1, 0.8 * (box[1] - box[0]) / (left + right or 1))
        up = min(1, 0.8 * (box[3] - box[2]) / (bottom + top or 1))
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

    def units_per_inch(self, panel: Panel) -> Floats:
        """Across a plot and up it."""
        return extent(panel.usr) / (extent(panel.region) * self.inches)

    def next_panel(self) -> Panel:
        if not (self.number("new") and self.pages):
            self.cell = (self.cell + 1) % len(self.cells)
            if self.cell == 0 or not self.pages:
                self.pages.append([])
        self.parameters["new"] = as_r(False)
        return self.add(Panel(self.plot_region()))

    def add(self, panel: Panel) -> Panel:
        self.pages[-1].append(panel)
        self.panel = panel
        return panel

    def close(self) -> None:
        if self.output is None or not self.pages:
            return
        session = current_session()
        if getattr(session, "discards_pictures", False):  # the porter wants only what is printed
            self.output.path.touch()
            return
        if find_spec("matplotlib") is None:
            session.notice("plots are not drawn without matplotlib. Install it with: pip install matplotlib")
            return
        try:
            write_pages(self.pages, self.output)
        except Exception as error:  # matplotlib raises many kinds, and a picture never costs the results
            session.notice(f"{self.output.path.name} could not be drawn in full: {error}")


def within(outer: Box, shares: Box) -> Box:
    left, right = np.interp(shares[:2], (0, 1), outer[:2])
    bottom, top = np.interp(shares[2:], (0, 1), outer[2:])
    return left, right, bottom, top


class _Devices:
    """The open devices by number. Number 1 is the null device."""

    def __init__(self, session: Session) -> None:
        self.open: dict[int, Device] = {}
        self.current = 1
        session.on_close.callback(self.close_all)

    def start(self, name: str, output: Output | None) -> None:
        self.current = next(number for number in count(2) if number not in self.open)
        self.open[self.current] = Device(name, output)

    def after(self, number: int) -> int:
        return min((other for other in self.open if other > number), default=min(self.open, default=1))

    def close(self, number: int) -> None:
        if device := self.open.pop(number, None):
            self.current = self.after(number) if number == self.current else self.current
            device.close()

    def close_all(self) -> None:
        for number in list(self.open):
            self.close(number)

    def named(self, *numbers: int) -> Vector:
        return integers(numbers, [self.open[n].name if n in self.open else "null device" for n in numbers])


def _devices() -> _Devices:
    return current_session().part(_Devices)


def current_device() -> Device:
    devices = _devices()
    if not devices.open:
        devices.start("pdf", Output(current_session().path("Rplots.pdf", writing=True), "pdf"))
    return devices.open[devices.current]


def current_panel() -> Panel:
    if (panel := current_device().panel) is None:
        raise RFormulaError("plot.new has not been called yet")
    return panel


def _declare(name: str, format: str, formals: str) -> None:
    @graphic(name, f"{formals} ...")
    def start(given: Arguments) -> None:
        file = formals.split()[0]
        if file in given and given[file] is None:
            _devices().start(name, None)
            return
        file_name = given.text(file, f"Rplots.{format}" if file == "file" else f"Rplot%03d.{format}")
        output = Output(current_session().path(file_name, writing=True), format)
        if not output.path.parent.is_dir():
            raise RFormulaError(f"cannot open file '{file_name}'")
        size, per_inch = 7.0, 1.0
        if "units" in formals:
            output = replace(output, dpi=given.number("res", 72))
            size, per_inch = 480, _INCHES.get(given.text("units"), output.dpi)
        width, height = (given.number(side, size) / per_inch for side in ("width", "height"))
        if min(width, height) <= 0:
            raise RFormulaError(f"invalid width={width:g} or height={height:g}")
        _devices().start(name, replace(output, inches=(width, height)))


for _name in ("png", "jpeg", "tiff", "bmp"):
    _declare(_name, _name, "filename width height units pointsize bg res")
for _name, _format in (("pdf", "pdf"), ("postscript", "ps")):
    _declare(_name, _format, "file width height onefile family title")
for _name, _format in (("svg", "svg"), ("cairo_pdf", "pdf")):
    _declare(_name, _format, "filename width height pointsize onefile")


@graphic("dev.new x11 X11 windows win.graph quartz", "...")
def new_device(given: Arguments) -> None:
    """With no screen, a new window is the next of Rplots.pdf, Rplots1.pdf and so on that is free."""
    devices, session = _devices(), current_session()
    in_use = {device.output.path for device in devices.open.values() if device.output}
    paths = (session.path(f"Rplots{number or ''}.pdf", writing=True) for number in count())
    path = next(path for path in paths if path not in in_use and not path.exists())
    devices.start("pdf", Output(path, "pdf", (given.number("width", 7), given.number("height", 7))))


@command("dev.off")
def dev_off(which: int | None = None) -> Vector:
    devices = _devices()
    if (number := devices.current if which is None else which) == 1:
        raise RFormulaError("cannot shut down device 1 (the null device)")
    devices.close(number)
    return dev_cur()


@command("graphics.off", invisible=True)
def graphics_off() -> None:
    _devices().close_all()


@command("dev.cur")
def dev_cur() -> Vector:
    return _devices().named(_devices().current)


@command("dev.list")
def dev_list() -> Vector | None:
    return _devices().named(*sorted(_devices().open)) if _devices().open else None


@command("dev.set")
def dev_set(which: int | None = None) -> Vector:
    current_device()
    devices = _devices()
    devices.current = which if which in devices.open else devices.after(which or devices.current)
    return dev_cur()


@command("dev.next")
def dev_next(which: int | None = None) -> Vector:
    return _devices().named(_devices().after(which or _devices().current))


@graphic("dev.size", "units", invisible=False)
def dev_size(given: Arguments) -> Floats:
    device = current_device()
    per_inch = device.output.dpi if device.output and device.output.format not in ("pdf", "ps", "svg") else 72
    return device.inches * _INCHES.get(given.text("units", "in"), per_inch)


@graphic("setEPS setPS", "...")
def set_postscript(given: Arguments) -> None:
    """Each page is written as a figure of its own size anyway."""


@command("dev.interactive")
def dev_interactive(orNone: bool = False) -> bool:
    return False


@graphic("devAskNewPage", "ask")
def ask_new_page(given: Arguments) -> bool:
    return False


@graphic("dev.hold dev.flush", "level")
def hold(given: Arguments) -> Vector:
    return integers(0)


@graphic("dev.copy", "device ...", invisible=False)
def dev_copy(given: Arguments) -> Vector:
    if not _devices().open:
        raise RFormulaError("cannot copy from the null device")
    source = current_device()
    start = as_function(given["device"] or texts(["pdf"]), given.scope)
    start.apply(given.dots, given.scope)
    copy = current_device()
    copy.pages = [[replace(panel, marks=list(panel.marks)) for panel in page] for page in source.pages[-1:]]
    copy.panel = copy.pages[0][-1] if copy.pages else None
    return dev_cur()


@graphic("dev.print dev.copy2pdf", "device ...", invisible=False)
def dev_print(given: Arguments) -> Vector:
    source = _devices().current
    dev_copy(given)
    dev_off()
    return dev_set(source)
