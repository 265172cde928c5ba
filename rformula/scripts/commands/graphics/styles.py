"""R's graphical parameters as matplotlib's arguments: for lines, plotting symbols, shading and text."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import cycle, islice
from typing import Any, NamedTuple

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.plots.canvas import matplotlib_module
from rformula.scripts.commands.graphics.arguments import Arguments, numbers_in
from rformula.scripts.commands.graphics.colours import channels
from rformula.scripts.commands.graphics.devices import current_device
from rformula.values.coercion import distinct_values
from rformula.values.from_python import as_vector
from rformula.values.vectors import Positions, Vector, texts

Style = dict[str, Any]

# In points. Text is smaller than R's 12, since matplotlib's font is wider.
TEXT_SIZE, _SYMBOL_SIZE, _LINE_WIDTH = 10.5, 5.4, 0.75
# Lengths of dash and gap, in hexadecimal digits.
_LINE_TYPES = {
    "solid": "",
    "dashed": "44",
    "dotted": "13",
    "dotdash": "1343",
    "longdash": "73",
    "twodash": "2262",
}
# R's symbols from 0 to 25, each as one or two of matplotlib's markers.
_SYMBOLS = "s o ^ + x D v sx +x D+ o+ ^v s+ ox s^ s o ^ D o o o s D ^ v".split()  # noqa: SIM905
_SOLID, _FILLED = range(15, 21), range(21, 26)  # with `col`, and with `bg`
_SHRUNK = {18: 0.7, 20: 0.67, ".": 0.2}
_WIDENED = {"^": 1.3, "v": 1.3, "+": 1.4}  # markers, unless they lie inside another
_HATCHES = "-/|\\"  # an eighth of a turn apart
_HATCHES_PER_INCH = 6


def setting(given: Arguments, name: str) -> Vector:
    """A graphical parameter: the call's, or else the device's."""
    value = None if given[name] is None else as_vector(given[name], name)
    return value if value is not None and len(value) else current_device().parameters[name]


def numeric_setting(given: Arguments, name: str) -> Floats:
    return numbers_in(setting(given, name), name)


def in_foreground(given: Arguments) -> Arguments:
    """For axes and borders, which are solid and in the colour `fg` unless the call says otherwise."""
    return given.defaulting(col=setting(given, "fg"), lty=1)


def colours(given: Arguments, name: str, default: Vector | None = None) -> Floats:
    """They are clear unless there is a default."""
    value = given[name]
    return channels(value if isinstance(value, Vector) and len(value) else default or texts([None]))


def colour(given: Arguments, name: str, default: Vector) -> tuple[float, ...]:
    return tuple(colours(given, name, default)[0])


def is_clipped(given: Arguments) -> bool:
    return bool(numeric_setting(given, "xpd")[0] == 0)


def _magnifications(given: Arguments) -> Floats:
    return np.nan_to_num(given.numbers("cex", 1)) * current_device().number("cex")


def _line_widths(given: Arguments) -> Floats:
    return np.nan_to_num(numeric_setting(given, "lwd")) * _LINE_WIDTH


def line_type_name(number: float) -> str:
    return list(_LINE_TYPES)[int(number - 1) % len(_LINE_TYPES)] if 1 <= number < np.inf else "blank"


def _dashes(lty: str | float | None) -> Any:
    name = lty if isinstance(lty, str) else line_type_name(lty or 0)
    if name in ("blank", "0"):
        return "None"
    digits = _LINE_TYPES.get(name, name)
    if len(digits) % 2 or digits.strip("123456789abcdefABCDEF"):
        raise RFormulaError("invalid line type: must be length 2, 4, 6 or 8 which are non-zero")
    return (0, tuple(int(digit, 16) for digit in digits)) if digits else "-"


def line_styles(given: Arguments, count: int) -> list[Style]:
    """The styles that `count` lines take in turn. There is only one where they all look alike."""
    each = channels(setting(given, "col")), setting(given, "lty").data, _line_widths(given)
    count, clipped = count if max(map(len, each)) > 1 else 1, is_clipped(given)
    return [
        {"color": tuple(colour), "linestyle": _dashes(lty), "linewidth": width, "clip_on": clipped}
        for colour, lty, width in islice(zip(*map(cycle, each)), count)
    ]


def line_style(given: Arguments) -> Style:
    return line_styles(given, 1)[0]


def hatches(given: Arguments) -> list[str | None]:
    """The shading of each shape, at the nearest of matplotlib's four angles. None is a plain fill."""
    densities, angles = given.numbers("density", -1), np.nan_to_num(given.numbers("angle", 45))
    pairs = islice(zip(cycle(densities), cycle(angles)), np.lcm(len(densities), len(angles)))
    return [
        _HATCHES[round(angle / 45) % 4] * int(np.ceil(min(density, 100) / _HATCHES_PER_INCH))
        if density >= 0
        else None
        for density, angle in pairs
    ] or [None]


@cache
def _outline(pch: int | str) -> Any:
    """A symbol as a path, in units of the circle's width."""
    scaling = matplotlib_module("transforms").Affine2D
    if isinstance(pch, str) and pch != ".":
        letter = matplotlib_module("textpath").TextPath((0, 0), pch, size=TEXT_SIZE / _SYMBOL_SIZE)
        return letter.transformed(scaling().translate(*-letter.get_extents().get_points().mean(axis=0)))
    names = "s" if isinstance(pch, str) else _SYMBOLS[pch]
    parts = []
    for name in names:
        marker = matplotlib_module("markers").MarkerStyle(name)
        size = _SHRUNK.get(pch, 1) * (1 if names[0] in "so" else _WIDENED.get(name, 1))
        parts.append(marker.get_path().transformed(marker.get_transform() + scaling().scale(size)))
    return matplotlib_module("path").Path.make_compound_path(*parts)


class Symbols(NamedTuple):
    """Points that share a plotting character. Each array has an entry for each, or one for all."""

    pch: int | str
    rows: Positions
    edges: Floats
    faces: Floats
    sizes: Floats
    widths: Floats

    def only(self, chosen: Positions) -> Symbols:
        return Symbols(self.pch, *(_at(values, chosen) for values in self[1:]))

    def marker(self) -> tuple[Any, Floats]:
        """The path and its sizes in points. matplotlib makes a path reach half a size from its centre."""
        path = _outline(self.pch)
        return path, self.sizes * _SYMBOL_SIZE * 2 * np.abs(path.vertices).max()

    def as_line_style(self) -> Style:
        """The first of them, for a matplotlib line."""
        path, sizes = self.marker()
        return {
            "marker": path,
            "markersize": sizes[0],
            "markeredgecolor": tuple(self.edges[0]),
            "markerfacecolor": tuple(self.faces[0]),
            "markeredgewidth": self.widths[0],
            "fillstyle": "full",
        }


def _at(values: Any, rows: Positions) -> Any:
    return values[rows % len(values)] if len(values) > 1 else values


def _plotting_character(pch: str | float) -> int | str | None:
    """A symbol's number or a letter, or None for one that draws nothing."""
    if isinstance(pch, str):
        return pch[:1].strip() or None
    if 0 <= pch < len(_SYMBOLS):
        return int(pch)
    return chr(int(pch)) if ord(" ") < pch <= ord("~") else None


def symbols(given: Arguments, count: int) -> Iterator[Symbols]:
    if (pch := setting(given, "pch")).kind == "list":
        raise RFormulaError("invalid plotting symbol")
    codes, distinct = distinct_values(Vector(pch.kind, pch.data))
    inks, backgrounds, clear = channels(setting(given, "col")), colours(given, "bg"), np.zeros((1, 4))
    sizes, widths, codes = _magnifications(given), _line_widths(given), np.resize(codes, count)
    for code, character in enumerate(map(_plotting_character, distinct)):
        if character is None or not len(rows := np.flatnonzero(codes == code)):
            continue
        if isinstance(character, str):
            look = inks, inks, sizes, np.zeros(1)
        elif character in _SOLID:
            look = inks, inks, sizes, widths
        else:
            look = inks, backgrounds if character in _FILLED else clear, sizes, widths
        yield Symbols(character, rows, *(_at(values, rows) for values in look))


def text_styles(given: Arguments, part: str = "") -> Iterator[Style]:
    """Endless styles for text, or for a `part` of a plot such as its "main" title."""
    suffix = f".{part}" if part else ""
    sizes = _magnifications(given.replacing(cex=setting(given, f"cex{suffix}")) if part else given)
    inks, fonts = channels(setting(given, f"col{suffix}")), numeric_setting(given, f"font{suffix}")
    return (
        {
            "size": size * TEXT_SIZE,
            "color": tuple(ink),
            "parse_math": False,
            "annotation_clip": False,
            "weight": "bold" if font in (2, 4) else "normal",
            "style": "italic" if font in (3, 4) else "normal",
        }
        for size, ink, font in zip(cycle(sizes), cycle(inks), cycle(fonts))
    )


def alignment(adj: float, axis: str = "x") -> str:
    """The nearest of matplotlib's three to one of R's justifications, which run from 0 to 1."""
    choices = ("left", "center", "right") if axis == "x" else ("bottom", "center", "top")
    return "center" if np.isnan(adj) else choices[int(adj > 0.25) + int(adj >= 0.75)]
