"""R's colours: by name, by number in the palette, and as hexadecimal text.

Scripts print them, so none of this may need matplotlib.
"""

from __future__ import annotations

import re
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.scripts.commands.graphics.arguments import recycled
from rformula.scripts.registry import command
from rformula.scripts.session import Session, current_session
from rformula.values.coercion import as_numbers, as_texts, distinct_values, frame_as_matrix, read_number
from rformula.values.vectors import Frame, Vector, doubles, matrix, texts

_PALETTES = {
    "default": "black #DF536B #61D04F #2297E6 #28E2E5 #CD0BBC #F5C710 gray62",
    "R3": "black red green3 blue cyan magenta yellow gray",
    "ggplot2": "black #F8766D #00BA38 #619CFF #00BFC4 #F564E3 #B79F00 gray62",
    "Okabe-Ito": "black #E69F00 #56B4E9 #009E73 #F0E442 #0072B2 #D55E00 #CC79A7 gray60",
}
_PALETTES["R4"] = _PALETTES["default"]
_CLEAR = "#FFFFFF00"


@cache
def _named() -> dict[str, str]:
    lines = files(__package__).joinpath("colour_names.csv").read_text(encoding="utf-8").split()
    return {name: code for name, _, code in (line.partition(",") for line in lines)}


def _palette(session: Session) -> list[str]:
    return _PALETTES["default"].split()


def _code(colour: Any) -> str:
    """A colour as #RRGGBBAA."""
    if not isinstance(colour, str) or colour[:1].isdigit():
        if (read := read_number(colour) if isinstance(colour, str) else colour) is None:
            raise RFormulaError(f'invalid color specification "{colour}"')
        number, palette = int(read) if np.isfinite(read) else 0, current_session().part(_palette)
        if number < 0:
            raise RFormulaError(f"numerical color values must be >= 0, found {number}")
        return _code(palette[(number - 1) % len(palette)]) if number else _CLEAR
    if re.fullmatch("#([0-9a-fA-F]{3,4})", colour):
        colour = "#" + "".join(digit * 2 for digit in colour[1:])
    if re.fullmatch("#([0-9a-fA-F]{2}){3,4}", colour):
        return colour.upper().ljust(9, "F")
    if colour in ("NA", "transparent"):
        return _CLEAR
    if (code := _named().get(colour.lower().replace(" ", ""))) is None:
        raise RFormulaError(f"invalid color name '{colour}'")
    return code + "FF"


def colour_names(colours: Vector) -> list[str]:
    """As R spells the colours that it keeps: by name where they have one."""
    names = {code + "FF": name for name, code in reversed(_named().items())} | {_CLEAR: "transparent"}
    codes = (_code("NA" if colour is None else colour) for colour in colours.data)
    return [names.get(code) or code.removesuffix("FF") for code in codes]


def channels(colours: Vector) -> Floats:
    """Red, green, blue and alpha from 0 to 1, a row for each colour. A factor counts as its codes."""
    plain = texts(as_texts(colours)) if colours.kind in ("character", "list") else doubles(colours.data)
    positions, distinct = distinct_values(plain)
    codes = [*map(_code, distinct), _CLEAR]
    return (np.array([list(bytes.fromhex(code[1:])) for code in codes]) / 255)[positions]


def hexadecimal(*columns: Any, alpha: Vector | None = None, full: float = 1) -> Vector:
    """Colours from their red, green and blue, each from 0 to `full`."""
    levels = np.column_stack(recycled(*columns, *([] if alpha is None else [as_numbers(alpha)])))
    if not (inside := (levels >= 0) & (levels <= full)).all():
        bounds = "0:255" if full == 255 else "[0,1]"
        raise RFormulaError(f"color intensity {levels[~inside][0]:g}, not in {bounds}")
    whole = levels if full == 255 else levels / full * 255 + 0.5
    return texts("#" + row.tobytes().hex().upper() for row in whole.astype(np.uint8))


@command
def rgb(
    red: Vector,
    green: Vector | None = None,
    blue: Vector | None = None,
    alpha: Vector | None = None,
    names: Vector | None = None,
    maxColorValue: float = 1,
) -> Vector:
    if green is None or blue is None:
        table = frame_as_matrix(red) if isinstance(red, Frame) else red
        if table.array.ndim != 2 or table.array.shape[1] < 3:
            raise RFormulaError("at least 3 columns needed")
        columns = list(table.array.T[:3])
    else:
        columns = [as_numbers(each) for each in (red, green, blue)]
    colours = hexadecimal(*columns, alpha=alpha, full=maxColorValue)
    return colours.with_attributes({"names": None if names is None else tuple(as_texts(names))})


@command("colors", "colours")
def colors(distinct: bool = False) -> Vector:
    firsts = {code: name for name, code in reversed(_named().items())}
    return texts(name for name, code in _named().items() if not distinct or firsts[code] == name)


@command
def col2rgb(col: Vector, alpha: bool = False) -> Vector:
    rows = ("red", "green", "blue", "alpha")[: 3 + alpha]
    return matrix(np.rint(channels(col) * 255).T[: len(rows)], rows, col.names, "integer")


@command
def adjustcolor(
    col: Vector,
    alpha_f: float = 1,
    red_f: float = 1,
    green_f: float = 1,
    blue_f: float = 1,
    offset: Vector | None = None,
    transform: Vector | None = None,
) -> Vector:
    mixing = np.diag([red_f, green_f, blue_f, alpha_f]) if transform is None else transform.array
    if mixing.shape != (4, 4) or (offset is not None and len(offset) != 4):
        raise RFormulaError(
            "non-conformable arguments", hint="'offset' has 4 numbers, and 'transform' 4 by 4."
        )
    return hexadecimal(*np.clip(channels(col) @ mixing.T + (0 if offset is None else offset.data), 0, 1).T)


@command
def palette(value: Vector | None = None) -> Vector:
    session = current_session()
    colours = session.part(_palette)
    before = texts(colours)
    if value is None:
        return before
    if value.kind != "character":
        raise RFormulaError("invalid argument type")
    if len(value) == 1 and value.data[0] not in _PALETTES:
        raise RFormulaError("unknown palette (need >= 2 colors)", hint=f"We have {', '.join(_PALETTES)}.")
    colours[:] = colour_names(texts(_PALETTES[value.data[0]].split()) if len(value) == 1 else value)
    return session.hide(before)
