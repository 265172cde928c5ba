"""`par` and `layout`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import Floats
from rformula.evaluation.functions import Dots
from rformula.scripts.commands.graphics.arguments import Arguments, graphic, numbers_in
from rformula.scripts.commands.graphics.axes import tick_rule
from rformula.scripts.commands.graphics.devices import LINE, WHOLE, Device, current_device
from rformula.scripts.commands.graphics.marks import LINE_TYPES
from rformula.scripts.commands.graphics.pages import Panel, extent
from rformula.scripts.registry import command
from rformula.scripts.session import current_session
from rformula.values.from_python import as_r
from rformula.values.vectors import Value, Vector, doubles, integers, logicals, r_list, texts

_READ_ONLY = ("cin", "cra", "csi", "cxy", "din", "page")
_IN_LINES = {"mai": "mar", "omi": "oma"}
_LENGTHS = {"mfrow": 2, "mfcol": 2, **dict.fromkeys(("mar", "mai", "oma", "omi", "usr", "fig"), 4)}


def _all_parameters(device: Device) -> dict[str, Value]:
    """Those that are kept, and those that follow from the page and the plot."""
    panel = device.panel or Panel(WHOLE, WHOLE)
    figure, plot = device.figure_region(), device.plot_region()
    cell, letter = device.cells[device.cell], np.array([0.75 * LINE, LINE])
    place = np.rint([(1 - cell[3]) * device.shape[0], cell[0] * device.shape[1]]) + 1
    derived: dict[str, Any] = {
        **{inches: device.parameters[lines].data * device.line for inches, lines in _IN_LINES.items()},
        **dict.fromkeys(("mfrow", "mfcol"), integers(device.shape)),
        "cin": letter,
        "cra": letter * 72,
        "csi": LINE * device.number("cex"),
        "din": device.inches,
        "fig": doubles(cell),
        "fin": extent(figure) * device.inches,
        "pin": extent(plot) * device.inches,
        "omd": doubles(device.inset(WHOLE, "oma")),
        "usr": doubles(panel.usr),
        "cxy": letter * extent(panel.usr) / extent(plot) / device.inches,
        "mfg": integers([*place, *device.shape]),
        "page": device.cell == len(device.cells) - 1 and not device.number("new"),
        "plt": (np.array(plot) - np.repeat(figure[::2], 2)) / np.repeat(extent(figure), 2),
    }
    for axis in "xy":
        derived[f"{axis}axp"] = doubles(tick_rule(panel, axis))
    listed = device.parameters | {name: as_r(value) for name, value in derived.items()}
    return {f"{axis}log": logicals(axis in panel.log) for axis in "xy"} | dict(sorted(listed.items()))


def _arrange(device: Device, numbers: Floats, widths: Floats, heights: Floats) -> None:
    """A figure for each number in the matrix, over the cells that hold it."""
    across, down = (np.append(0, np.cumsum(sizes)) / sizes.sum() for sizes in (widths, heights))
    cells = []
    for number in range(1, int(numbers.max()) + 1):
        rows, columns = np.nonzero(numbers == number)
        if not len(rows):
            last = f"{numbers.max():g}"
            raise RFormulaError(
                f"layout matrix must contain at least one reference\nto each of the values {{1 ... {last}}}"
            )
        cells.append(
            (across[columns.min()], across[columns.max() + 1], 1 - down[rows.max() + 1], 1 - down[rows.min()])
        )
    device.arrange((len(heights), len(widths)), cells)
    shrunk = 0.66 if max(device.shape) > 2 else 0.83 if device.shape == (2, 2) else 1
    device.parameters |= {"cex": doubles(shrunk), "mex": doubles(1)}


@contextmanager
def panels(count: int) -> Iterator[None]:
    """Pages of their own for several plots, nine at most to each. One plot goes where any other would."""
    device = current_device()
    saved = dict(device.parameters), device.shape, device.cells
    if count > 1:
        _set_geometry(device, "mfrow", n2mfrow(min(count, 9)).data)
    try:
        yield
    finally:
        if count > 1:
            device.parameters = saved[0]
            device.arrange(*saved[1:])


def _set_geometry(device: Device, name: str, value: Floats) -> None:
    if len(value) != _LENGTHS.get(name, len(value)):
        raise RFormulaError(f'graphical parameter "{name}" has the wrong length')
    if not np.isfinite(value).all() or (name != "usr" and value.min() < (name in ("mfrow", "mfcol"))):
        raise RFormulaError(f'invalid value specified for graphical parameter "{name}"')
    if name in ("mfrow", "mfcol"):
        rows, columns = value.astype(int)
        numbers = np.arange(1.0, rows * columns + 1).reshape(
            rows, columns, order="C" if name == "mfrow" else "F"
        )
        _arrange(device, numbers, np.ones(columns), np.ones(rows))
    elif name == "fig":
        device.arrange((1, 1), [tuple(value)])
    elif name == "usr":
        if device.panel:
            device.add(device.panel.overlay(usr=tuple(value)))
    elif name == "mfg":
        x, y = (value[1] - 0.5) / device.shape[1], 1 - (value[0] - 0.5) / device.shape[0]
        holding = (i for i, box in enumerate(device.cells) if box[0] <= x <= box[1] and box[2] <= y <= box[3])
        device.cell, device.parameters["new"] = next(holding, device.cell), logicals(True)
    else:
        device.parameters[_IN_LINES.get(name, name)] = doubles(
            value / (device.line if name in _IN_LINES else 1)
        )


def _set(device: Device, name: str, value: Value) -> None:
    if name in _LENGTHS or name == "mfg":
        _set_geometry(device, name, numbers_in(value, name))
    elif name in device.parameters:
        if not isinstance(value, Vector) or not len(value):
            raise RFormulaError(f'graphical parameter "{name}" has the wrong length')
        kind = device.parameters[name].kind
        if name == "lty" and value.holds_numbers:
            value = texts([list(LINE_TYPES)[int(value.data[0] - 1) % 6 + 1 if value.data[0] else 0]])
        elif name == "pch" or kind == "character":
            kind = "integer" if name == "pch" and value.holds_numbers else value.kind
            value = Vector(kind, value.data)
        elif value.holds_numbers:
            value = Vector(kind, value.data)
        else:
            raise RFormulaError(f'invalid value specified for graphical parameter "{name}"')
        device.parameters[name] = value


@command
def par(dots: Dots, no_readonly: bool = False) -> Value:
    device = current_device()
    before = _all_parameters(device)
    asked = [(dot.name, dot.value) for dot in dots]
    if len(asked) == 1 and not asked[0][0] and getattr(given := asked[0][1], "kind", "list") == "list":
        asked = [] if given is None else list(zip(given.names or [None] * len(given), given.data))
    names: list[str] = []
    for name, value in asked:
        names += [name] if name else list(value.data) if getattr(value, "kind", "") == "character" else [""]
        if name in _READ_ONLY:
            warn(f'graphical parameter "{name}" cannot be set')
        elif name and name not in before:
            warn(f'"{name}" is not a graphical parameter')
        elif name:
            _set(device, name, value)
    if not dots:
        names = [name for name in before if not (no_readonly and name in _READ_ONLY)]
    old = r_list([before.get(name) for name in names], names or None)
    if any(name for name, _ in asked):
        return current_session().hide(old)
    current_session().reveal()
    return old.data[0] if len(old) == 1 else old


@command
def n2mfrow(nr_plots: int) -> Vector:
    if nr_plots > 12:
        rows = np.ceil(nr_plots**0.5)
        return doubles([rows, np.ceil(nr_plots / rows)])
    columns = 1 if nr_plots <= 3 else 2 if nr_plots <= 6 else 3
    return integers([-(-nr_plots // columns), columns])


@graphic("lcm", "x", invisible=False)
def centimetres(given: Arguments) -> Value:
    """`layout` gives such a size an equal share."""
    return given.call("paste", given.required("x"), "cm")


@graphic("layout", "mat widths heights respect")
def layout(given: Arguments) -> Vector:
    numbers = given.call("as.matrix", given.required("mat")).array
    sizes = []
    for name, count in zip(("widths", "heights"), numbers.shape[::-1]):
        stated = given.numbers(name) if getattr(given[name], "holds_numbers", False) else ()
        sizes.append(np.append(stated, np.ones(count))[:count])
    _arrange(current_device(), numbers, *sizes)
    return integers(numbers.max())
