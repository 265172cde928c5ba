"""Setting elements with no copy, so that a loop which fills a long vector takes linear time.

Values are shared and never changed. The one exception is a value that nothing but its variable refers to,
since nothing else can then see the change. R decides in the same way, by counting references.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np

from rformula.base.limits import checked_size
from rformula.evaluation.builtins.indexing import labels_of, positions
from rformula.evaluation.builtins.operands import element_labels
from rformula.evaluation.environments import Environment
from rformula.evaluation.matching import Supplied
from rformula.scripts.closures import MissingArgument
from rformula.scripts.shortcuts import position_of, single_number
from rformula.syntax.tree import Call, Symbol
from rformula.values.vectors import KINDS, Value, Vector

_SOLE_HOLDER = 2  # the holder's reference, and the one that counting takes


class Step(NamedTuple):
    """One call on the left of an assignment, such as `[i]` in `x$a[i]`, with its further arguments."""

    call: Call
    arguments: Sequence[Supplied]


def _unshared(holder: Any, key: str | int) -> Vector | None:
    """The plain vector in this place, if nothing else refers to it or to its data."""
    if type(holder[key]) is not Vector or sys.getrefcount(holder[key]) > _SOLE_HOLDER:
        return None
    x = holder[key]
    if "class" in x.attributes or x.origin is not None or sys.getrefcount(x.data) > _SOLE_HOLDER:
        return None
    return x if x.data.flags.owndata and x.data.flags.writeable else None


def _unshared_item(x: Vector, step: Step) -> Vector | None:
    if x.kind != "list" or len(step.arguments) != 1:
        return None
    if (name := _member_name(step)) in (names := x.names or ()):
        return _unshared(x.data, names.index(name))
    position = position_of(x, [step.arguments[0].value]) if step.call.name == "[[" else None
    return None if position is None else _unshared(x.data, position)


def _member_name(step: Step) -> str | None:
    node = step.arguments[0].node if step.call.name == "$" else None
    return node.name if isinstance(node, Symbol) else None


def set_in_place(variables: dict[str, Value], name: str, steps: Sequence[Step], value: Value) -> bool:
    """Put the value where the steps lead, if that is safe and keeps the type, and say whether so."""
    last, *inner = steps
    if (operator := last.call.name) not in ("[", "[["):
        return False
    # An environment is always changed in place, so `e$x[i]` starts again from the variable `x` in it.
    while inner and type(variables.get(name)) is Environment and not variables[name].attributes:
        if (member := _member_name(inner.pop())) is None:
            return False
        variables, name = variables[name].variables, member
    if name not in variables or (x := _unshared(variables, name)) is None:
        return False
    whole = x
    for step in reversed(inner):
        if (x := _unshared_item(x, step)) is None:
            return False
    # The code of an index may itself share the vector, or assign to its variable.
    holders = sys.getrefcount(whole), sys.getrefcount(x), sys.getrefcount(x.data)
    try:
        indices = [argument.value for argument in last.arguments]
    except MissingArgument:  # which stands for an empty index
        return False
    if holders != (sys.getrefcount(whole), sys.getrefcount(x), sys.getrefcount(x.data)):
        return False
    if x.kind == "list":
        return operator == "[[" and value is not None and _set_element(x, indices, value)
    if type(value) is not Vector or "class" in value.attributes:
        return False
    if x.kind != value.kind and not (x.holds_numbers and KINDS.index(value.kind) < KINDS.index(x.kind)):
        return False
    if len(value.data) == 1 and _set_element(x, indices, value.data[0]):
        return True
    return operator == "[" and _set_block(x, indices, value)


def _set_element(x: Vector, indices: Sequence[Value], item: Any) -> bool:
    """One that is there already, or the next one after the end of a bare vector."""
    if (position := position_of(x, indices)) is None:
        position = len(x.data)
        if x.attributes or len(indices) != 1 or single_number(indices[0]) != position + 1:
            return False
        x.data.resize(checked_size(position + 1), refcheck=False)
    x.data[position] = item
    return True


def _set_block(x: Vector, indices: Sequence[Value], value: Vector) -> bool:
    """Several elements that are all there already, from one value or from as many."""
    cells = x.data if len(indices) == 1 else x.array
    if cells.ndim != len(indices) or any(getattr(index, "dim", None) for index in indices):
        return False
    labels = [element_labels(x)] if len(indices) == 1 else labels_of(x)
    picked = list(map(positions, indices, cells.shape, labels))
    is_long = (
        isinstance(i, Vector) and i.kind == "logical" and len(i) > n for i, n in zip(indices, cells.shape)
    )
    if any(is_long) or any((along < 0).any() for along in picked):
        return False
    shape = tuple(map(len, picked))
    if len(value) not in (1, prod(shape)):
        return False
    cells[np.ix_(*picked)] = value.data if len(value) == 1 else value.data.reshape(shape, order="F")
    return True
