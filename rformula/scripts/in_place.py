"""Setting one element or row with no copy, so that a loop which fills a long vector takes linear time.

Values are shared and never changed. The one exception is a value that nothing but its variable refers to,
since nothing else can then see the change. R decides in the same way, by counting references.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any

from rformula.base.limits import checked_size
from rformula.evaluation.matching import EMPTY, Supplied
from rformula.scripts.shortcuts import position_of, single_number
from rformula.syntax.tree import Call
from rformula.values.vectors import KINDS, Value, Vector

_SOLE_HOLDER = 2  # the holder's reference, and the one that counting takes


def _unshared(holder: Any, key: str | int) -> Vector | None:
    """The plain vector in this place, if nothing else refers to it or to its data."""
    if type(holder[key]) is not Vector or sys.getrefcount(holder[key]) > _SOLE_HOLDER:
        return None
    x = holder[key]
    if "class" in x.attributes or x.origin is not None or sys.getrefcount(x.data) > _SOLE_HOLDER:
        return None
    return x if x.data.flags.owndata and x.data.flags.writeable else None


def _unshared_item(x: Vector, step: Call, arguments: Sequence[Supplied]) -> Vector | None:
    if x.kind != "list" or len(arguments) != 1:
        return None
    if step.name == "$" and (name := getattr(arguments[0].node, "name", None)) in (names := x.names or ()):
        return _unshared(x.data, names.index(name))
    position = position_of(x, [arguments[0].value]) if step.name == "[[" else None
    return None if position is None else _unshared(x.data, position)


def set_in_place(
    variables: dict[str, Value], name: str, steps: Sequence[tuple[Call, Sequence[Supplied]]], value: Value
) -> bool:
    """Put the value where the steps lead, if that is safe and keeps the type, and say whether so."""
    (last, arguments), *outer = steps
    if name not in variables or (operator := last.name) not in ("[", "[["):
        return False
    if (x := _unshared(variables, name)) is None:
        return False
    whole = x
    for step, inner in reversed(outer):
        if (x := _unshared_item(x, step, inner)) is None:
            return False
    # The code of an index may itself share the vector, or assign to its variable.
    holders = sys.getrefcount(whole), sys.getrefcount(x), sys.getrefcount(x.data)
    indices = [argument.value for argument in arguments]
    if holders != (sys.getrefcount(whole), sys.getrefcount(x), sys.getrefcount(x.data)):
        return False
    if x.kind == "list":
        return operator == "[[" and value is not None and _set_element(x, indices, value)
    if type(value) is not Vector or "class" in value.attributes:
        return False
    if x.kind != value.kind and not (x.holds_numbers and KINDS.index(value.kind) < KINDS.index(x.kind)):
        return False
    if operator == "[" and EMPTY in indices:
        return _set_line(x, indices, value)
    return len(value.data) == 1 and _set_element(x, indices, value.data[0])


def _set_element(x: Vector, indices: Sequence[Value], item: Any) -> bool:
    if (position := position_of(x, indices)) is None:
        position = len(x.data)
        if x.attributes or len(indices) != 1 or single_number(indices[0]) != position + 1:
            return False
        x.data.resize(checked_size(position + 1), refcheck=False)
    x.data[position] = item
    return True


def _set_line(x: Vector, indices: Sequence[Value], value: Vector) -> bool:
    """A whole row or column of a matrix."""
    if len(indices) != 2 or len(x.dim or ()) != 2:
        return False
    lines, index = (x.array, indices[0]) if indices[1] is EMPTY else (x.array.T, indices[1])
    if not 1 <= (number := single_number(index) or 0) <= len(lines) or len(value) not in (1, lines.shape[1]):
        return False
    lines[int(number) - 1] = value.data
    return True
