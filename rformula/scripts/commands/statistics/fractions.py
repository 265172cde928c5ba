"""MASS's fractions, in which `alias` shows its multiples."""

from __future__ import annotations

from math import floor, isfinite

from rformula.base.errors import Unsupported
from rformula.evaluation.builtins.indexing import extract
from rformula.evaluation.functions import Dots
from rformula.scripts.commands.statistics.arguments import numbers_in
from rformula.scripts.registry import command, method
from rformula.values.coercion import as_texts
from rformula.values.vectors import Vector, doubles, objects, texts

_CYCLES, _LARGEST_QUOTIENT = 10, 2000


def _ratio(x: float) -> tuple[int, int]:
    """The convergent of the continued fraction at which next to nothing remains."""
    if not isfinite(x):
        raise Unsupported("fractions of numbers that are not finite are not supported")
    ratio, before = (floor(x), 1), (1, 0)
    remainder = x - floor(x)
    for _ in range(_CYCLES):
        if remainder <= 1 / _LARGEST_QUOTIENT:
            break
        quotient = floor(1 / remainder)
        remainder = 1 / remainder - quotient
        ratio, before = (quotient * ratio[0] + before[0], quotient * ratio[1] + before[1]), ratio
    return ratio


def fraction_texts(x: Vector) -> list[str]:
    parts = (as_texts(doubles(_ratio(value))) for value in x.data)
    return [f"{above}/{below}".removesuffix("/1") for above, below in parts]


@command
def fractions(x: Vector) -> Vector:
    values = Vector("double", numbers_in(x))
    classes = ("fractions", *(("matrix", "array") if x.dim else ("numeric",)))
    return values.with_attributes(
        {**x.shape_attributes(), "fracs": texts(fraction_texts(x)), "class": classes}
    )


@method("as.character", "fractions")
def fractions_as_text(x: Vector) -> Vector:
    return Vector("character", objects(fraction_texts(x)), x.shape_attributes())


@method("[", "fractions")
def some_fractions(x: Vector, indices: Dots) -> Vector:
    return fractions(extract(Vector("double", x.data, x.shape_attributes()), indices, None))
