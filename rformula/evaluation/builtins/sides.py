"""The sides of an array, each with its extent, its labels and its title."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import starmap, zip_longest
from typing import Any, NamedTuple

from rformula.base.errors import RFormulaError
from rformula.evaluation.builtins.operands import factor_as_text
from rformula.values.labels import Labels
from rformula.values.vectors import Vector


class Side(NamedTuple):
    extent: int
    labels: Labels | None = None
    title: str | None = None


def sides_of(x: Vector) -> list[Side]:
    """A plain vector has one side, with its names."""
    if not x.dim:
        return [Side(len(x), x.attributes.get("names"))]
    labels, titles = (x.attributes.get(key) or () for key in ("dimnames", "dimnames_names"))
    return list(starmap(Side, zip_longest(x.dim, labels, titles)))


def shaped(cells: Vector, sides: Sequence[tuple[int, Labels | None, str | None]]) -> Vector:
    """The cells as a plain array with these sides."""
    extents, labels, titles = zip(*sides)
    attributes: dict[str, Any] = {"dim": extents}
    if any(each is not None for each in (*labels, *titles)):
        attributes["dimnames"] = labels
    if any(title is not None for title in titles):
        attributes["dimnames_names"] = tuple(title or "" for title in titles)
    cells = factor_as_text(cells)
    return Vector(cells.kind, cells.data, attributes)


def vector_or_array(cells: Vector, sides: Sequence[Side]) -> Vector:
    """`shaped`, but that a single side gives only names."""
    if len(sides) > 1:
        return shaped(cells, sides)
    return cells.with_attributes({"names": sides[0].labels if sides else None})


def as_one_way(x: Vector) -> Vector:
    """A plain vector as an array of one side. An array stays as it is."""
    if x.dim:
        return x
    return x.with_attributes({"dim": (len(x),), "dimnames": x.names and (x.names,), "names": None})


def axes_of(sides: Sequence[Side], margin: Vector) -> list[int]:
    """The sides, from zero, that R's `MARGIN` picks by title or by number, or leaves if it is negative."""
    if margin.kind == "character":
        titles = [side.title for side in sides]
        if not set(margin.data) <= set(titles):
            raise RFormulaError("not all elements of 'MARGIN' are names of dimensions")
        return [titles.index(title) for title in margin.data]
    if not len(margin) or not all(1 <= abs(number) <= len(sides) for number in margin.data):
        hint = f"Dimensions count from 1, as in R, and there are {len(sides)}."
        raise RFormulaError("'MARGIN' does not match dim(X)", hint=hint)
    if margin.data[0] < 0:
        return [axis for axis in range(len(sides)) if -axis - 1 not in margin.data]
    return [int(number) - 1 for number in margin.data]


def other_axes(sides: Sequence[Side], axes: Sequence[int]) -> list[int]:
    return [axis for axis in range(len(sides)) if axis not in axes]
