"""Series of colours: greys, hues, and mixtures between given colours."""

from __future__ import annotations

from collections.abc import Callable
from colorsys import hsv_to_rgb
from typing import Any

import numpy as np

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats, with_na_marked
from rformula.evaluation.functions import Builtin, Function
from rformula.scripts.commands.graphics.arguments import recycled
from rformula.scripts.commands.graphics.colours import channels, hexadecimal
from rformula.scripts.registry import command
from rformula.scripts.session import current_session
from rformula.values.coercion import as_numbers
from rformula.values.vectors import Value, Vector, doubles, matrix, texts


@command("gray", "grey")
def gray(level: Vector, alpha: Vector | None = None) -> Vector:
    levels = as_numbers(level)
    if not ((levels >= 0) & (levels <= 1)).all():
        raise RFormulaError("invalid gray level, must be in [0,1].")
    return hexadecimal(levels, levels, levels, alpha=alpha)


def _in_order(colours: Vector, rev: bool) -> Vector:
    return texts(colours.data[::-1]) if rev else colours


@command("gray.colors", "grey.colors")
def gray_colors(
    n: int, start: float = 0.3, end: float = 0.9, gamma: float = 2.2, alpha: Value = None, rev: bool = False
) -> Vector:
    levels = np.linspace(start**gamma, end**gamma, max(n, 0)) ** (1 / gamma)
    return _in_order(gray(doubles(levels), alpha), rev)


def _from_hsv(h: Any, s: Any, v: Any, alpha: Vector | None) -> Vector:
    triples = np.column_stack(recycled(h, s, v))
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
    return _in_order(hsv(doubles(hues), s, v, alpha), rev)


def _hsv_ramps(alpha: Vector | None, rev: bool, *ramps: tuple[int, Any, Any]) -> Vector:
    """Each ramp is a count, and the hue, saturation and value of its first colour and of its last."""
    h, s, v = np.concatenate([np.linspace(first, last, max(count, 0)) for count, first, last in ramps]).T
    return _in_order(_from_hsv(h, s, v, alpha), rev)


@command("heat.colors")
def heat_colors(n: int, alpha: Value = None, rev: bool = False) -> Vector:
    pale = n // 4
    margin = 1 / (2 * max(pale, 1))
    reds = n - pale, (0, 1, 1), (1 / 6, 1, 1)
    return _hsv_ramps(alpha, rev, reds, (pale, (1 / 6, 1 - margin, 1), (1 / 6, margin, 1)))


@command("cm.colors")
def cm_colors(n: int, alpha: Value = None, rev: bool = False) -> Vector:
    palest = 0 if n % 2 else 0.5 / max(n // 2, 1)
    cyans = (n + 1) // 2, (6 / 12, 0.5, 1), (6 / 12, palest, 1)
    return _hsv_ramps(alpha, rev, cyans, (n // 2, (10 / 12, 0.5 / max(n // 2, 1), 1), (10 / 12, 0.5, 1)))


@command("topo.colors")
def topo_colors(n: int, alpha: Value = None, rev: bool = False) -> Vector:
    third = n // 3
    sea = n - 2 * third, (43 / 60, 1, 1), (31 / 60, 1, 1)
    land = third, (23 / 60, 1, 1), (11 / 60, 1, 1)
    return _hsv_ramps(alpha, rev, sea, land, (third, (10 / 60, 1, 1), (6 / 60, 0.3, 1)))


@command("terrain.colors")
def terrain_colors(n: int, alpha: Value = None, rev: bool = False) -> Vector:
    middle, top, high = np.array([2 / 12, 1, 0.9]), np.array([0, 0, 0.95]), n - n // 2
    above = np.linspace(middle, top, max(high, 1) + 1)[1]
    return _hsv_ramps(alpha, rev, (n // 2, (4 / 12, 1, 0.65), middle), (high, above, top))


def _mixer(colors: Vector, bias: float, space: str, alpha: bool) -> Callable[[Floats], Floats]:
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
    levels = _mixer(colors, bias, space, alpha)

    def ramp(x: Vector) -> Vector:
        return matrix(with_na_marked(levels(as_numbers(x)).T))

    return Builtin("colorRamp", ramp)


@command
def colorRampPalette(colors: Vector, bias: float = 1, space: str = "rgb", *, alpha: bool = False) -> Function:
    levels = _mixer(colors, bias, space, alpha)

    def ramp(n: int) -> Vector:
        return hexadecimal(*levels(np.linspace(0, 1, n)), full=255)

    return Builtin("colorRampPalette", ramp)
