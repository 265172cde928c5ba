"""Colours that are mixed, or chosen in the perceptual spaces of the CIE."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rformula.base.errors import RFormulaError, choose
from rformula.base.numbers import Floats, with_na_marked
from rformula.evaluation.functions import Builtin, Function
from rformula.scripts.commands.graphics.colours import channels, hexadecimal, in_order
from rformula.scripts.commands.graphics.marks import recycled
from rformula.scripts.registry import command
from rformula.scripts.session import current_session
from rformula.values.coercion import as_numbers
from rformula.values.vectors import Value, Vector, doubles, matrix, texts

_XYZ_TO_RGB = np.array(
    [[3.240479, -1.537150, -0.498535], [-0.969256, 1.875992, 0.041556], [0.055648, -0.204043, 1.057311]]
)
_WHITE_U, _WHITE_V = 0.1978398, 0.4683363  # the chromaticity of daylight, D65


class _Path(NamedTuple):
    """A palette's first and last hue, chroma and luminance, as in Zeileis and others (2020)."""

    hue: tuple[float, float]
    chroma: tuple[float, float]
    luminance: tuple[float, float]
    powers: tuple[float, float] = (1, 1)  # of the chroma's pace and of the luminance's


_SEQUENTIAL = {
    "viridis": _Path((300, 75), (40, 95), (15, 90), (1, 1.1)),
    "plasma": _Path((-100, 100), (60, 100), (15, 95), (2, 0.9)),
    "terrain": _Path((130, 0), (80, 0), (60, 95), (0.1, 1)),
    "heat": _Path((0, 90), (80, 30), (30, 90), (0.2, 2)),
    "grays": _Path((0, 0), (0, 0), (10, 98), (1.3, 1.3)),
}
# The first hue, the chroma and the luminance of those that go round the circle.
_QUALITATIVE = {
    "pastel1": (0, 35, 85),
    "dark2": (0, 50, 60),
    "dark3": (0, 80, 60),
    "set2": (0, 60, 70),
    "set3": (10, 50, 80),
}


@command
def hcl(h: Value = None, c: Value = None, l: Value = None, alpha: Value = None, fixup: bool = True) -> Vector:  # noqa: E741
    given = (default if each is None else as_numbers(each) for each, default in ((h, 0), (c, 35), (l, 85)))
    hue, chroma, luminance = recycled(*given)
    with np.errstate(all="ignore"):
        u = chroma * np.cos(np.radians(hue)) / (13 * luminance) + _WHITE_U
        v = chroma * np.sin(np.radians(hue)) / (13 * luminance) + _WHITE_V
        y = np.where(luminance > 8, ((luminance + 16) / 116) ** 3, luminance / 903.3)
        linear = np.nan_to_num(_XYZ_TO_RGB @ [9 * y * u / (4 * v), y, y * (12 - 3 * u - 20 * v) / (4 * v)])
        levels = np.where(linear > 0.00304, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)
    colours = hexadecimal(*levels.clip(0, 1), alpha=alpha)
    exists = np.resize(fixup | (np.abs(levels - 0.5) < 0.5 + 0.5 / 255).all(axis=0), len(colours))
    exists &= np.resize(~np.isnan(hue + luminance), len(colours))
    return texts(colour if shown else None for colour, shown in zip(colours.data, exists))


@command("hcl.colors")
def hcl_colors(n: int, palette: str = "viridis", alpha: Value = None, rev: bool = False) -> Vector:
    name = "".join(filter(str.isalnum, palette.lower()))
    if name in _QUALITATIVE:
        first, chroma, luminance = _QUALITATIVE[name]
        hues = first + 360 * np.arange(n) / max(n, 1)
        return in_order(hcl(doubles(hues), doubles(chroma), doubles(luminance), alpha), rev)
    if name not in _SEQUENTIAL:
        current_session().notice(f"the palette '{palette}' is missing; its colours are those of viridis")
    path, remaining = _SEQUENTIAL.get(name, _SEQUENTIAL["viridis"]), np.linspace(1, 0, max(n, 0))
    steps = zip(path[:3], (1, *path.powers))
    h, c, lightness = (doubles(last + (first - last) * remaining**power) for (first, last), power in steps)
    return in_order(hcl(h, c, lightness, alpha), rev)


def _ramp(colors: Vector, bias: float, space: str, alpha: bool) -> Callable[[Floats], Floats]:
    """From places between 0 and 1 to a row of levels, from 0 to 255, for each channel."""
    if bias <= 0 or not len(colors):
        raise RFormulaError("'bias' must be positive" if len(colors) else "need at least one colour")
    if choose(space, ("rgb", "Lab"), "space") == "Lab":
        current_session().notice("colours are mixed in RGB, not in the Lab space")
    stops, places = channels(colors).T[: 3 + alpha], np.linspace(0, 1, len(colors)) ** bias
    outside = np.nan if len(colors) > 1 else None
    return lambda at: np.array([np.interp(at, places, levels, outside, outside) * 255 for levels in stops])


@command
def colorRamp(colors: Vector, bias: float = 1, space: str = "rgb", *, alpha: bool = False) -> Function:
    levels = _ramp(colors, bias, space, alpha)

    def ramp(x: Vector) -> Vector:
        return matrix(with_na_marked(levels(as_numbers(x)).T))

    return Builtin("colorRamp", ramp)


@command
def colorRampPalette(colors: Vector, bias: float = 1, space: str = "rgb", *, alpha: bool = False) -> Function:
    levels = _ramp(colors, bias, space, alpha)

    def ramp(n: int) -> Vector:
        return hexadecimal(*levels(np.linspace(0, 1, n)), full=255)

    return Builtin("colorRampPalette", ramp)
