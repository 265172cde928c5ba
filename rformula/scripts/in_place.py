"""Setting one element with no copy, so that a loop which fills a long vector takes linear time.

Values are shared and never changed. The one exception is a value that nothing but its variable refers to,
since nothing else can then see the change. R decides in the same way, by counting references.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence

from rformula.evaluation.matching import Supplied
from rformula.values.vectors import KINDS, Value, Vector

_SOLE_HOLDER = 2  # the holder's reference, and the one that counting takes


def _is_single(value: Value) -> bool:
    return isinstance(value, Vector) and value.kind != "list" and not value.classes and len(value) == 1


def _position(x: Vector, indices: Sequence[Value]) -> int | None:
    """The element that plain numbers within the bounds point to."""
    shape = (len(x),) if len(indices) == 1 else x.dim or ()
    if not indices or len(shape) != len(indices):
        return None
    position, stride = 0, 1
    for index, extent in zip(indices, shape):
        if not (_is_single(index) and index.kind in ("integer", "double") and 1 <= index.data[0] <= extent):
            return None
        position, stride = position + stride * (int(index.data[0]) - 1), stride * extent
    return position


def set_in_place(variables: dict[str, Value], name: str, arguments: Sequence[Supplied], value: Value) -> bool:
    """Do `name[arguments] <- value` if it is safe and changes neither type nor shape, and say whether so."""
    if not _is_single(value):
        return False
    indices = [argument.value for argument in arguments]
    if type(variables.get(name)) is not Vector or sys.getrefcount(variables[name]) > _SOLE_HOLDER:
        return False
    x = variables[name]
    if (
        x.classes
        or x.origin is not None
        or sys.getrefcount(x.data) > _SOLE_HOLDER
        or not x.data.flags.owndata
    ):
        return False
    fits = x.kind == value.kind or (x.holds_numbers and KINDS.index(value.kind) < KINDS.index(x.kind))
    if not fits or not x.data.flags.writeable or (position := _position(x, indices)) is None:
        return False
    x.data[position] = value.data[0]
    return True
