"""R's colours: by name, by number in the palette, and as hexadecimal text."""

from __future__ import annotations

import re
from colorsys import hsv_to_rgb
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.scripts.registry import command
from rformula.scripts.session import Session, current_session
from rformula.values.coercion import as_numbers, as_texts, distinct_values, frame_as_matrix
from rformula.values.vectors import Frame, Value, Vector, doubles, matrix, texts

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
        number, palette = int(float(colour)), current_session().part(_palette)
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


def channels(colours: Vector) -> Floats:
    """Red, green, blue and alpha from 0 to 1, a row for each colour. A factor counts as its codes."""
    plain = texts(as_texts(colours)) if colours.kind in ("character", "list") else doubles(colours.data)
    positions, distinct = distinct_values(plain)
    codes = [*map(_code, distinct), _CLEAR]
    return (np.array([list(bytes.fromhex(code[1:])) for code in codes]) / 255)[positions]


def hexadecimal(*columns: Any, alpha: Vector | None = None, full: float = 1) -> Vector:
    given = [np.atleast_1d(each) for each in (*columns, *(() if alpha is None else [as_numbers(alpha)]))]
    count = max(map(len, given)) if all(map(len, given)) else 0
    levels = np.column_stack([np.resize(column, count) for column in given])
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


@command("gray", "grey")
def gray(level: Vector, alpha: Vector | None = None) -> Vector:
    levels = as_numbers(level)
    if not ((levels >= 0) & (levels <= 1)).all():
        raise RFormulaError("invalid gray level, must be in [0,1].")
    return hexadecimal(levels, levels, levels, alpha=alpha)


def in_order(colours: Vector, rev: bool) -> Vector:
    return texts(colours.data[::-1]) if rev else colours


@command("gray.colors", "grey.colors")
def gray_colors(
    n: int, start: float = 0.3, end: float = 0.9, gamma: float = 2.2, alpha: Value = None, rev: bool = False
) -> Vector:
    return in_order(gray(doubles(np.linspace(start**gamma, end**gamma, n) ** (1 / gamma)), alpha), rev)


def _from_hsv(h: Any, s: Any, v: Any, alpha: Vector | None) -> Vector:
    count = max(map(np.size, (h, s, v))) if np.size(h) else 0
    triples = np.column_stack([np.resize(each, count) for each in (h, s, v)])
    if not ((triples >= 0) & (triples <= 1)).all():
        raise RFormulaError("invalid hsv color")
    return hexadecimal(*np.reshape([hsv_to_rgb(*each) for each in triples], (-1, 3)).T, alpha=alpha)


@command
def hsv(h: Value = None, s: Value = None, v: Value = None, alpha: Value = None) -> Vector:
    hue, saturation, value = (1 if each is None else as_numbers(each) for each in (h, s, v))
    return _from_hsv(hue, saturation, value, alpha)


@command
def rainbow(
    n: Vector,
    s: Value = None,
    v: Value = None,
    start: float = 0,
    end: float | None = None,
    alpha: Value = None,
    rev: bool = False,
) -> Vector:
    count = max(int(as_numbers(n)[0]), 0)
    end = max(1, count - 1) / max(count, 1) if end is None else end
    hues = np.linspace(start, end + (start > end), count) % 1
    return in_order(hsv(doubles(hues), s, v, alpha), rev)


def _ramps(alpha: Vector | None, rev: bool, *ramps: tuple[int, Any, Any]) -> Vector:
    """Each ramp is a count, and the hue, saturation and value of its first colour and of its last."""
    h, s, v = np.concatenate([np.linspace(first, last, max(count, 0)) for count, first, last in ramps]).T
    return in_order(_from_hsv(h, s, v, alpha), rev)


@command("heat.colors")
def heat_colors(n: int, alpha: Value = None, rev: bool = False) -> Vector:
    pale = n // 4
    margin = 1 / (2 * max(pale, 1))
    reds = n - pale, (0, 1, 1), (1 / 6, 1, 1)
    return _ramps(alpha, rev, reds, (pale, (1 / 6, 1 - margin, 1), (1 / 6, margin, 1)))


@command("cm.colors")
def cm_colors(n: int, alpha: Value = None, rev: bool = False) -> Vector:
    palest = 0 if n % 2 else 0.5 / max(n // 2, 1)
    cyans = (n + 1) // 2, (6 / 12, 0.5, 1), (6 / 12, palest, 1)
    return _ramps(alpha, rev, cyans, (n // 2, (10 / 12, 0.5 / max(n // 2, 1), 1), (10 / 12, 0.5, 1)))


@command("topo.colors")
def topo_colors(n: int, alpha: Value = None, rev: bool = False) -> Vector:
    third = n // 3
    sea = n - 2 * third, (43 / 60, 1, 1), (31 / 60, 1, 1)
    land = third, (23 / 60, 1, 1), (11 / 60, 1, 1)
    return _ramps(alpha, rev, sea, land, (third, (10 / 60, 1, 1), (6 / 60, 0.3, 1)))


@command("terrain.colors")
def terrain_colors(n: int, alpha: Value = None, rev: bool = False) -> Vector:
    middle, top, high = np.array([2 / 12, 1, 0.9]), np.array([0, 0, 0.95]), n - n // 2
    above = np.linspace(middle, top, max(high, 1) + 1)[1]
    return _ramps(alpha, rev, (n // 2, (4 / 12, 1, 0.65), middle), (high, above, top))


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
    names = {code + "FF": name for name, code in reversed(_named().items())} | {_CLEAR: "transparent"}
    codes = map(_code, _PALETTES[value.data[0]].split() if len(value) == 1 else value.data)
    colours[:] = [names.get(code) or code.removesuffix("FF") for code in codes]
    return session.hide(before)
