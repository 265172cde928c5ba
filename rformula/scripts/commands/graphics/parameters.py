"""`par` and `layout`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil, sqrt
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError, warn
from rformula.base.limits import checked_size
from rformula.base.numbers import Floats
from rformula.evaluation.functions import Dots
from rformula.numerics.ticks import Scale
from rformula.scripts.commands.graphics.arguments import Arguments, graphic, numbers_in
from rformula.scripts.commands.graphics.colours import colour_names
from rformula.scripts.commands.graphics.devices import current_device
from rformula.scripts.commands.graphics.pages import LINE, WHOLE, Device, Panel, extent
from rformula.scripts.commands.graphics.styles import line_type_name
from rformula.scripts.registry import command
from rformula.scripts.session import current_session
from rformula.values.from_python import as_r
from rformula.values.vectors import Value, Vector, doubles, integers, logicals, r_list, texts

_READ_ONLY = ("cin", "cra", "csi", "cxy", "din", "page")
_IN_LINES = {"mai": "mar", "omi": "oma"}
_GRIDS: dict[str, Any] = {"mfrow": "C", "mfcol": "F"}  # the order in which their cells are used
_LENGTHS = {
    **dict.fromkeys(_GRIDS, (2,)),
    **dict.fromkeys(("mar", "mai", "oma", "omi", "usr", "fig"), (4,)),
    "mfg": (2, 4),
}
_COLOURS = ("bg", "fg", "col", "col.axis", "col.lab", "col.main", "col.sub")
_MOST_CELLS = 40_000
_MOST_PANELS = 9  # of one command, on a page


def _all_parameters(device: Device) -> dict[str, Value]:
    """Those that are kept, and those that follow from the page and the plot."""
    panel = device.panel or Panel(WHOLE, Scale(), Scale())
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
        "xaxp": doubles(panel.x.rule()),
        "yaxp": doubles(panel.y.rule()),
    }
    listed = device.parameters | {name: as_r(value) for name, value in derived.items()}
    return {
        "xlog": logicals(panel.x.is_log),
        "ylog": logicals(panel.y.is_log),
        **dict(sorted(listed.items())),
    }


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
        left, right = across[[columns.min(), columns.max() + 1]]
        top, bottom = 1 - down[[rows.min(), rows.max() + 1]]
        cells.append((left, right, bottom, top))
    device.arrange((len(heights), len(widths)), cells)
    device.parameters |= {"cex": doubles(text_scale(device.shape)), "mex": doubles(1)}


def text_scale(shape: tuple[int, int]) -> float:
    """R's text is smaller on a page of many plots."""
    if max(shape) > 2:
        return 0.66
    return 0.83 if shape == (2, 2) else 1


def _set_grid(device: Device, rows: int, columns: int, name: str = "mfrow") -> None:
    checked_size(rows * columns, _MOST_CELLS, "plots")
    numbers = np.arange(1.0, rows * columns + 1).reshape(rows, columns, order=_GRIDS[name])
    _arrange(device, numbers, np.ones(columns), np.ones(rows))


@contextmanager
def panels(count: int) -> Iterator[None]:
    """Pages of their own for several plots. One plot goes where any other would."""
    device, shown = current_device(), min(count, _MOST_PANELS)
    with device.settings_kept():
        if count > 1:
            columns = ceil(sqrt(shown))
            _set_grid(device, ceil(shown / columns), columns)
            device.parameters["mar"] = doubles([4.1, 4.1, 1.6, 1.1])
        yield


def _invalid(name: str) -> RFormulaError:
    return RFormulaError(f'invalid value specified for graphical parameter "{name}"')


def _set_geometry(device: Device, name: str, value: Floats) -> None:
    least = -np.inf if name == "usr" else int(name in _GRIDS)
    if not np.isfinite(value).all() or value.min() < least:
        raise _invalid(name)
    if name in _GRIDS:
        _set_grid(device, int(value[0]), int(value[1]), name)
    elif name == "fig":
        device.arrange((1, 1), [tuple(value)])
    elif name == "usr":
        if panel := device.panel:
            left, right, bottom, top = value
            across, up = panel.x._replace(start=left, end=right), panel.y._replace(start=bottom, end=top)
            device.add(panel.overlay(x=across, y=up))
    elif name == "mfg":
        x, y = (value[1] - 0.5) / device.shape[1], 1 - (value[0] - 0.5) / device.shape[0]
        holding = (i for i, box in enumerate(device.cells) if box[0] <= x <= box[1] and box[2] <= y <= box[3])
        device.cell, device.parameters["new"] = next(holding, device.cell), logicals(True)
    elif name in _IN_LINES:
        device.parameters[_IN_LINES[name]] = doubles(value / device.line)
    else:
        device.parameters[name] = doubles(value)


def _as_stored(name: str, value: Vector, old: Vector) -> Vector:
    if name == "lty" and value.holds_numbers:
        return texts([line_type_name(value.data[0])])
    if name == "pch":
        return integers(value.data) if value.holds_numbers else texts(value.data)
    if name in _COLOURS:
        return texts(colour_names(value))
    if old.kind == "character":
        return Vector(value.kind, value.data)
    if not value.holds_numbers:
        raise _invalid(name)
    return Vector(old.kind, value.data)


def _set(device: Device, name: str, value: Value) -> None:
    """Those that only follow from others are passed over, so that a saved list can be given back."""
    if name not in _LENGTHS and name not in device.parameters:
        return
    lengths = _LENGTHS.get(name) or (len(device.parameters[name]),)
    if not isinstance(value, Vector) or len(value) not in lengths:
        raise RFormulaError(f'graphical parameter "{name}" has the wrong length')
    if name in _LENGTHS:
        _set_geometry(device, name, numbers_in(value, name))
        return
    device.parameters[name] = _as_stored(name, value, device.parameters[name])
    if name == "fg":
        device.parameters["col"] = device.parameters["fg"]


def _requests(dots: Dots) -> list[tuple[str | None, Value]]:
    """The arguments, or the entries of a list that is the only one."""
    if len(dots) == 1 and not dots[0].name:
        if (only := dots[0].value) is None:
            return []
        if isinstance(only, Vector) and only.kind == "list":
            return list(zip(only.names or [""] * len(only), only.data))
    return [(dot.name, dot.value) for dot in dots]


@command
def par(dots: Dots, no_readonly: bool = False) -> Value:
    device, requests = current_device(), _requests(dots)
    before = _all_parameters(device)
    names = [] if dots else [name for name in before if not (no_readonly and name in _READ_ONLY)]
    for name, value in requests:
        if not name:
            names += list(value.data) if getattr(value, "kind", "") == "character" else [""]
            continue
        names.append(name)
        if name in _READ_ONLY:
            warn(f'graphical parameter "{name}" cannot be set')
        elif name not in before:
            warn(f'"{name}" is not a graphical parameter')
        else:
            _set(device, name, value)
    old = r_list([before.get(name) for name in names], names or None)
    if any(name for name, _ in requests):
        return current_session().hide(old)
    current_session().reveal()
    return old.data[0] if len(old) == 1 else old


@command
def n2mfrow(nr_plots: int) -> Vector:
    if nr_plots > 12:
        rows = ceil(sqrt(nr_plots))
        return doubles([rows, ceil(nr_plots / rows)])
    columns = 1 + (nr_plots > 3) + (nr_plots > 6)
    return integers([ceil(nr_plots / columns), columns])


@graphic("lcm", "x", invisible=False)
def centimetres(given: Arguments) -> Value:
    """`layout` gives such a size an equal share."""
    return given.call("paste", given.required("x"), "cm")


@graphic("layout", "mat widths heights respect")
def layout(given: Arguments) -> Vector:
    cells = given.call("as.matrix", given.required("mat"))
    if not cells.holds_numbers or not np.isfinite(cells.data).all() or cells.data.max(initial=0) < 1:
        raise RFormulaError("invalid 'mat' argument", hint="It must hold the numbers of the plots, from 1.")
    numbers = cells.array
    sizes = []
    for name, count in zip(("widths", "heights"), numbers.shape[::-1]):
        stated = given.numbers(name) if given.kind(name) != "character" else ()
        sizes.append(np.append(stated, np.ones(count))[:count])
    _arrange(current_device(), numbers, *sizes)
    return integers(numbers.max())
