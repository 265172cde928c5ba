"""The open graphics devices, and the commands that open, choose, copy and close them."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from itertools import count

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.evaluation.functions import as_function
from rformula.scripts.commands.graphics.arguments import Arguments, graphic, heed
from rformula.scripts.commands.graphics.pages import Device, Output, Page, Panel
from rformula.scripts.commands.graphics.rendering import write_pages
from rformula.scripts.registry import command
from rformula.scripts.session import Session, current_session
from rformula.values.vectors import Vector, integers, texts

_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4}
_DPI, _PIXELS = 72, 480  # of a bitmap, by default
_BITMAP_FORMALS = "filename width height units pointsize bg res"
# The format of each device's file, and its formals.
_FILE_DEVICES = {
    **{name: (name, _BITMAP_FORMALS) for name in ("png", "jpeg", "tiff", "bmp")},
    "pdf": ("pdf", "file width height onefile family title"),
    "postscript": ("ps", "file width height onefile family title"),
    "svg": ("svg", "filename width height pointsize onefile"),
    "cairo_pdf": ("pdf", "filename width height pointsize onefile"),
}


def _write(device: Device) -> None:
    if device.output is None or not device.pages:
        return
    session = current_session()
    if getattr(session, "discards_pictures", False):  # the porter wants only what is printed
        device.output.path.touch()
    elif find_spec("matplotlib") is None:
        session.notice("plots are not drawn without matplotlib. Install it with: pip install matplotlib")
    else:
        try:
            write_pages(device.pages, device.output)
        except Exception as error:  # matplotlib raises many kinds, and a picture never costs the results
            session.notice(f"{device.output.path.name} could not be drawn in full: {error}")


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
            _write(device)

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


def _output(given: Arguments, format: str, formals: str) -> Output | None:
    file = formals.split()[0]
    if file in given and given[file] is None:
        return None
    name = given.text(file, f"Rplots.{format}" if file == "file" else f"Rplot%03d.{format}")
    if not (path := current_session().path(name, writing=True)).parent.is_dir():
        raise RFormulaError(f"cannot open file '{name}'")
    if formals != _BITMAP_FORMALS:
        return Output(path, format, _size(given))
    dpi = given.number("res", _DPI)
    return Output(path, format, _size(given, _PIXELS, _PER_INCH.get(given.text("units"), dpi)), dpi)


def _size(given: Arguments, default: float = Output.inches[0], per_inch: float = 1) -> tuple[float, float]:
    width, height = given.number("width", default), given.number("height", default)
    if min(width, height, per_inch) <= 0:
        raise RFormulaError(f"invalid width={width:g} or height={height:g}")
    return width / per_inch, height / per_inch


def _open(name: str, given: Arguments) -> None:
    _devices().start(name, _output(given, *_FILE_DEVICES[name]))
    if given["bg"] is not None:
        current_device().parameters["bg"] = given.vector("bg")


for _name, (_, _formals) in _FILE_DEVICES.items():
    graphic(_name, f"{_formals} ...")(partial(_open, _name))


@graphic("dev.new x11 X11 windows win.graph quartz", "...")
def new_device(given: Arguments) -> None:
    """With no screen, a new window is the next of Rplots.pdf, Rplots1.pdf and so on that is free."""
    devices, session = _devices(), current_session()
    in_use = {device.output.path for device in devices.open.values() if device.output}
    paths = (session.path(f"Rplots{number or ''}.pdf", writing=True) for number in count())
    path = next(path for path in paths if path not in in_use and not path.exists())
    devices.start("pdf", Output(path, "pdf", _size(given)))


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
    dpi = (device.output and device.output.dpi) or _DPI
    return device.inches * _PER_INCH.get(given.text("units", "in"), dpi)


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
    heed(given.dots)
    if source.pages:
        copy, (background, panels) = current_device(), source.pages[-1]
        copy.pages = [Page(background, [])]
        for panel in panels:
            copy.add(replace(panel, marks=list(panel.marks)))
    return dev_cur()


@graphic("dev.print dev.copy2pdf", "device ...", invisible=False)
def dev_print(given: Arguments) -> Vector:
    source = _devices().current
    dev_copy(given)
    dev_off()
    return dev_set(source)
