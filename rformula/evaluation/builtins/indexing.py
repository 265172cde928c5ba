"""Extraction with `[`, `[[` and `$`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, suggestion
from rformula.base.limits import checked_size
from rformula.base.numbers import NA
from rformula.evaluation.builtins.factors import as_codes
from rformula.evaluation.builtins.labelling import spelt_out
from rformula.evaluation.builtins.language import written_name
from rformula.evaluation.builtins.operands import (
    element_labels,
    first_places,
    frame_cells,
    map_texts,
    recycled,
    time_attributes,
)
from rformula.evaluation.functions import Dots, builtin
from rformula.evaluation.matching import EMPTY
from rformula.syntax.tree import Node
from rformula.values.clocks import clock_field
from rformula.values.coercion import type_name
from rformula.values.from_python import PandasFrame
from rformula.values.labels import Labels, label_texts, made_unique, take_labels
from rformula.values.results import field, field_names, has_fields
from rformula.values.vectors import (
    Factor,
    Frame,
    Positions,
    Value,
    Vector,
    integers,
    is_matrix,
    r_list,
    take_or_fill,
    texts,
)

_OUT_OF_BOUNDS = "subscript out of bounds"


def positions(index: Value, length: int, labels: Labels | None = None) -> Positions:
    """The zero-based positions that an R index picks, with -1 for NA and for what is not there.

    >>> from rformula.values.vectors import doubles
    >>> positions(doubles([-2]), 3).tolist(), positions(doubles([0, 3, 4]), 3).tolist()
    ([0, 2], [2, -1])
    """
    if index is EMPTY or index is None:
        return np.arange(0 if index is None else length)
    if not isinstance(index, Vector) or index.kind == "list":
        raise RFormulaError(f"invalid subscript type '{type_name(index)}'")
    if index.kind == "character":
        first = first_places(() if labels is None else label_texts(labels)) | {"": -1}
        return map_texts(index, lambda name: first.get(name, -1), "integer", -1).astype(np.intp)
    if index.kind == "logical":
        flags = recycled(index.data, max(length, len(index))) if len(index) else index.data
        picked = np.flatnonzero(flags != 0)
        picked[np.isnan(flags[picked]) | (picked >= length)] = -1
        return picked
    numbers = np.trunc(np.where(np.isinf(index.data), np.nan, index.data))
    if (numbers < 0).any():
        if not (numbers <= 0).all():
            raise RFormulaError("only 0's may be mixed with negative subscripts")
        kept = np.ones(length + 1, bool)
        kept[(-numbers[numbers >= -length]).astype(np.intp)] = False
        return np.flatnonzero(kept[1:])
    numbers = numbers[numbers != 0]
    return np.where(numbers <= length, numbers - 1, -1).astype(np.intp)


def as_subscript(picked: Positions) -> Vector:
    """The R index that picks these positions."""
    return integers(np.where(picked < 0, NA, picked + 1))


def positions_within(index: Value, length: int, labels: Labels | None) -> Positions:
    """`positions` along one side of a matrix, where only NA may miss."""
    kind = getattr(index, "kind", None)
    if kind == "logical" and len(index) > length:
        raise RFormulaError("(subscript) logical subscript too long")
    if kind in ("integer", "double") and (index.data >= length + 1).any():
        raise RFormulaError(_OUT_OF_BOUNDS)
    picked = positions(index, length, labels)
    if kind == "character" and (picked < 0).any():
        raise RFormulaError(_OUT_OF_BOUNDS)
    return picked


def labels_of(x: Vector) -> Sequence[Labels | None]:
    """Those of each side of an array."""
    return x.attributes.get("dimnames") or [None] * len(x.dim or ())


def block_positions(x: Vector, indices: Sequence[Value]) -> list[Positions]:
    """`positions_within` for each side of an array."""
    picked = []
    for index, extent, labels in zip(indices, x.dim or (), labels_of(x)):
        if getattr(index, "kind", None) == "character" and "dimnames" not in x.attributes:
            raise RFormulaError("no 'dimnames' attribute for array")
        picked.append(positions_within(index, extent, labels))
    return picked


def points_to_cells(index: Value, x: Vector) -> bool:
    """Whether the index is a matrix that has a column of coordinates for each side of the array."""
    return bool(x.dim) and is_matrix(index) and index.dim[1] == len(x.dim or ()) and index.kind != "logical"


def cell_positions(x: Vector, index: Vector) -> Positions:
    """The cells that the rows of an index matrix point to."""
    assert x.dim
    coordinates = index.array
    if index.kind != "character":
        if (coordinates < 0).any():
            raise RFormulaError("negative values are not allowed in a matrix subscript")
        coordinates = coordinates[~(np.trunc(coordinates) == 0).any(axis=1)]
    sides = zip(coordinates.T, x.dim, labels_of(x))
    along = np.array([positions_within(Vector(index.kind, part), n, names) for part, n, names in sides])
    return np.where((along < 0).any(axis=0), -1, np.ravel_multi_index(tuple(along), x.dim, "clip", "F"))


def _table_attributes(x: Vector, axes: Sequence[int]) -> dict[str, Any]:
    """What a part of an array keeps for as long as it is an array."""
    titles = x.attributes.get("dimnames_names")
    kept = {"dimnames_names": tuple(titles[axis] for axis in axes)} if titles else {}
    return kept | ({"class": ("table",)} if "table" in x.classes else {})


def _single_element(x: Vector, index: Value) -> Vector | None:
    """A short cut for the `x[i]` of loops: one position within a plain vector."""
    if type(index) is not Vector or index.kind not in ("integer", "double") or len(index.data) != 1:
        return None
    names = x.attributes.get("names")
    if isinstance(x, Factor) or len(x.attributes) > (names is not None) or not 1 <= index.data[0] <= len(x):
        return None
    place = slice(int(index.data[0]) - 1, int(index.data[0]))
    return Vector(x.kind, x.data[place].copy(), None if names is None else {"names": names[place]})


def _elements(x: Vector, index: Value, drop: bool = True) -> Vector:
    if index is EMPTY:
        return x
    if (single := _single_element(x, index)) is not None:
        return single
    if len(x.dim or ()) == 1:
        taken = x.with_attributes({"names": x.row_labels}).take(positions(index, len(x), x.row_labels))
        if len(taken) < 2 and drop:
            return taken
        labels = (taken.names or None,) if "dimnames" in x.attributes else None
        shape = {"dim": (len(taken),), "dimnames": labels, "names": None}
        return taken.with_attributes(shape | _table_attributes(x, [0]))
    if points_to_cells(index, x):
        return x.take(cell_positions(x, index))
    taken = x.take(positions(index, len(x), x.attributes.get("names")))
    return taken.with_attributes({"class": x.classes}) if "AsIs" in x.classes else taken


def _slice(x: Vector, indices: Sequence[Value], drop: bool) -> Vector:
    if x.dim is None or len(x.dim) != len(indices):
        raise RFormulaError("incorrect number of dimensions")
    picked = block_positions(x, indices)
    values = x.array
    for axis in reversed(range(len(indices))):  # columns first: they lie together in memory
        if indices[axis] is not EMPTY:
            values = _take_along(values, picked[axis], axis)
    labels = [
        None if names is None or not len(where) else take_labels(names, where)
        for names, where in zip(labels_of(x), picked)
    ]
    axes = [axis for axis, size in enumerate(values.shape) if size != 1 or not drop]
    attributes: dict[str, Any] = {"class": x.classes} if "AsIs" in x.classes else time_attributes(x)
    if len(axes) > 1:
        attributes["dim"] = tuple(values.shape[axis] for axis in axes)
        if any(labels[axis] is not None for axis in axes):
            attributes["dimnames"] = tuple(labels[axis] for axis in axes)
        attributes |= _table_attributes(x, axes)
    else:  # a single cell keeps a name if only one side has any
        named = [labels[axis] for axis in axes or range(len(labels)) if labels[axis] is not None]
        attributes |= {"names": named[0]} if len(named) == 1 else {}
    cells = values.ravel(order="F")
    if isinstance(x, Factor):
        return Factor(as_codes(cells), x.levels, x.ordered, attributes)
    return Vector(x.kind, cells, attributes)


def _take_along(values: np.ndarray, picked: Positions, axis: int) -> np.ndarray:
    checked_size(values.size // max(values.shape[axis], 1) * len(picked))
    taken = take_or_fill(np.moveaxis(values, axis, 0), picked, None if values.dtype == object else NA)
    return np.moveaxis(taken, 0, axis)


def _item_at(x: Vector, position: int) -> Value:
    """One element of a list. The other columns of the caller's DataFrame stay unconverted."""
    if isinstance(x, PandasFrame) and x.names.index(x.names[position]) == position:
        return x.column(x.names[position])
    return x.data[position]


def _columns(frame: Frame, index: Value) -> Frame:
    if index is EMPTY:
        return frame
    picked = positions(index, len(frame), frame.names).tolist()
    if -1 in picked:
        name = index.data[picked.index(-1)] if index.kind == "character" else None
        raise RFormulaError("undefined columns selected", hint=name and suggestion(name, frame.names))
    names = made_unique([frame.names[position] for position in picked])
    chosen = frame.like(names, [_item_at(frame, position) for position in picked])
    return chosen.with_attributes({key: None for key in frame.attributes if key not in ("names", "class")})


def _frame_slice(frame: Frame, rows: Value, columns: Value, drop: bool | None) -> Vector | None:
    may_drop = rows is not EMPTY and drop is not False and getattr(columns, "kind", "logical") != "logical"
    if may_drop and positions(columns, len(frame), frame.names).tolist() == [-1]:
        return None  # some rows of one column that is not there
    frame = _columns(frame, columns)
    as_column = len(frame) == 1 and drop is not False
    if rows is EMPTY:
        return _item_at(frame, 0) if as_column else frame
    picked = positions(rows, frame.row_count, frame.index)
    if getattr(rows, "kind", None) == "character":  # the start of a row's name is enough
        known = label_texts(frame.index)
        for place in np.flatnonzero((picked < 0) & ~rows.missing()):
            picked[place] = _named_position(rows.data[place], known, exact=False)
    if as_column:
        return _item_at(frame, 0).take_rows(picked)
    taken = frame.take_rows(picked)
    if drop and taken.row_count == 1:
        return r_list(taken.data, taken.names)
    if taken.index.is_unique and not (picked < 0).any():
        return taken
    labels = list(map(spelt_out, label_texts(taken.index)))
    return taken.like(taken.names, taken.data, pd.Index(made_unique(labels)))


def subsettable(x: Value) -> Vector:
    if not isinstance(x, Vector):
        raise RFormulaError(f"object of type '{type_name(x)}' is not subsettable")
    return x


@builtin("[")
def extract(x: Value, indices: Dots, drop: bool | None = None) -> Value:
    return part(x, *[index.value for index in indices], drop=drop)


def part(x: Value, index: Value = EMPTY, *others: Value, drop: bool | None = None) -> Value:
    """R's `x[index, ...]`."""
    if x is None:
        return None
    if has_fields(x):
        names = field_names(x)
        picked = positions(index, len(names), names).tolist()
        if others or -1 in picked:
            raise RFormulaError(_OUT_OF_BOUNDS)
        return r_list([field(x, names[i]) for i in picked], [names[i] for i in picked])
    if isinstance(x, Frame) and len(others) == 1:
        return _frame_slice(x, index, others[0], drop)
    if others:
        return _slice(subsettable(x), (index, *others), drop is not False)
    if isinstance(x, Frame):
        if not is_matrix(index):
            return _columns(x, index)
        x = frame_cells(x)
    taken = _elements(subsettable(x), index, drop is not False)
    return taken.recoded(taken.used_levels()) if drop and isinstance(taken, Factor) else taken


def _named_position(name: str, known: Sequence[str], exact: bool) -> int:
    if name in known:
        return known.index(name)
    starts = [] if exact else [i for i, each in enumerate(known) if each.startswith(name)]
    return starts[0] if len(starts) == 1 else -1


def _not_one_position(index: Vector, length: int) -> RFormulaError:
    negative, is_real = index.data[0] < 0, index.kind == "double"
    if negative and is_real:
        return RFormulaError("invalid negative subscript in get1index <real>")
    routine = "integerOneIndex" if negative else f"get1index <{'real' if is_real else 'integer'}>"
    amount = "more" if negative and length > 1 else "less"
    return RFormulaError(f"attempt to select {amount} than one element in {routine}")


def one_position(index: Value, length: int, labels: Labels | None, exact: bool) -> int:
    """The position that `[[` picks, or -1 for NA and an unknown name."""
    if not isinstance(index, Vector) or index.kind == "list":
        raise RFormulaError(f"invalid subscript type '{'symbol' if index is EMPTY else type_name(index)}'")
    if len(index) > 1:
        raise RFormulaError("attempt to select more than one element in vectorIndex")
    if not len(index):
        raise RFormulaError("attempt to select less than one element in get1index")
    if index.missing()[0]:
        return -1
    if index.kind == "character":
        return _named_position(index.data[0], () if labels is None else label_texts(labels), exact)
    picked = positions(Vector("double", index.data), length)
    if len(picked) != 1 or (index.data[0] < 0 and length != 2):
        raise _not_one_position(index, length)
    if picked[0] < 0:
        raise RFormulaError(_OUT_OF_BOUNDS)
    return int(picked[0])


def _element(x: Value, index: Value, exact: bool) -> Value:
    if has_fields(x):
        names = field_names(x)
        position = one_position(index, len(names), names, exact)
        return None if position < 0 else field(x, names[position])
    x = subsettable(x)
    if x.kind == "list" and isinstance(index, Vector) and len(index) > 1:
        for step in range(len(index)):
            x = _element(x, index.take(np.array([step])), exact)
        return x
    position = one_position(index, len(x), element_labels(x), exact)
    if x.kind == "list":
        return None if position < 0 else _item_at(x, position)
    if position < 0:
        raise RFormulaError(_OUT_OF_BOUNDS)
    element = x.take(np.array([position])).with_attributes({"names": None})
    return Vector(x.kind, element.data) if "difftime" in x.classes else element


@builtin("[[")
def extract_one(x: Value, indices: Dots, exact: bool = True) -> Value:
    chosen = [index.value for index in indices] or [EMPTY]
    if x is None:
        return None
    if len(chosen) == 1:
        return _element(x, chosen[0], exact)
    if isinstance(x, Frame) and len(chosen) == 2:
        row = one_position(chosen[0], x.row_count, x.index, exact)
        return subsettable(_element(x, chosen[1], exact)).take(np.array([row]))
    if len(subsettable(x).dim or ()) != len(chosen):
        raise RFormulaError("incorrect number of subscripts")
    cell = _slice(x, chosen, drop=True)
    if len(cell) != 1:
        raise RFormulaError("attempt to select more than one element in get1index")
    return cell.data[0] if cell.kind == "list" else cell.with_attributes({"names": None})


@builtin("$")
def member(x: Value, name: Node) -> Value:
    if x is None:
        return None
    if isinstance(x, Vector) and x.kind != "list":
        if "POSIXlt" in x.classes:
            return clock_field(x, written_name(name))
        raise RFormulaError("$ operator is invalid for atomic vectors")
    return _element(x, texts([written_name(name)]), exact=False)
