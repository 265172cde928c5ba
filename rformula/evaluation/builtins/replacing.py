"""Copies of vectors, factors, arrays and lists in which some parts are replaced."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.limits import checked_size
from rformula.base.numbers import NA
from rformula.evaluation.builtins.combining import bare_data
from rformula.evaluation.builtins.dates import in_units_of
from rformula.evaluation.builtins.factors import level_codes
from rformula.evaluation.builtins.indexing import (
    block_positions,
    cell_positions,
    one_position,
    points_to_cells,
    positions,
)
from rformula.evaluation.builtins.labelling import as_labels
from rformula.evaluation.builtins.operands import broadcastable, element_labels, first_places, names_attribute
from rformula.evaluation.functions import builtin
from rformula.evaluation.matching import EMPTY
from rformula.values.clocks import as_fields
from rformula.values.coercion import common_kind
from rformula.values.labels import NA_NAME, Labels, label_texts
from rformula.values.times import is_time, time_class
from rformula.values.vectors import Factor, Frame, Positions, Value, Vector, r_list

_NOT_A_MULTIPLE = "number of items to replace is not a multiple of replacement length"


class Places(NamedTuple):
    """What an index means to a replacement, which may add elements."""

    where: Positions  # with -1 for NA
    length: int  # that the vector then has
    added: Sequence[str] = ()  # the names of the new elements


def places(index: Value, length: int, labels: Labels | None) -> Places:
    if not isinstance(index, Vector) or index.kind == "list":
        return Places(positions(index, length), length)
    if index.kind == "character":
        return _named_places(as_labels(index), length, () if labels is None else label_texts(labels))
    reach = len(index) if index.kind == "logical" else index.data[np.isfinite(index.data)].max(initial=0)
    if reach > length:
        length = checked_size(int(reach))
    return Places(positions(index, length), length)


def _named_places(names: Sequence[str], length: int, known: Sequence[str]) -> Places:
    """A name that is empty or NA matches no other, and so always adds an element."""
    first, where = first_places(known), []
    added: list[str] = []
    for name in names:
        if name not in first or name in ("", NA_NAME):
            first[name] = length + len(added)
            added.append(name)
        where.append(first[name])
    return Places(np.array(where, np.intp), length + len(added), added)


def _grown(x: Vector, length: int, added: Sequence[str] = ()) -> Vector:
    """Filled up with NA. The last elements take the names that are `added`."""
    count, labels = len(x), element_labels(x)
    if length == count:
        return x
    names = None
    if added or labels is not None:
        names = list(() if labels is None else label_texts(labels))
        names += [*[""] * (length - len(names) - len(added)), *added]
    attributes = x.other_attributes() | ({} if names is None else {"names": names})
    attributes.pop("dimnames_names", None)
    if isinstance(x, Factor):
        return Factor(np.concatenate([x.codes, np.full(length - count, -1)]), x.levels, x.ordered, attributes)
    filling = np.full(length - count, NA if x.holds_numbers else None)
    return Vector(x.kind, np.concatenate([x.data, filling]), attributes)


def filled(x: Vector, where: Positions, value: Vector) -> Vector:
    """A copy with the value recycled over positions that all exist, in a type that holds both.

    A vector that becomes a list keeps only its names.
    """
    if is_time(x) or time_class(x) == time_class(value) == "difftime":
        value = Vector("double", in_units_of(x, value, "value"))
    if len(where) and not len(value):
        raise RFormulaError("replacement has length zero")
    if (absent := where < 0).any():
        if len(value) > 1:
            raise RFormulaError("NAs are not allowed in subscripted assignments")
        where = where[~absent]
    if isinstance(x, Factor):
        codes = x.codes.copy()
        codes[where] = broadcastable(level_codes(x, value), len(where))
        return Factor(codes, x.levels, x.ordered, x.attributes)
    kind = x.kind if x.kind == value.kind else common_kind([x, value])
    data = np.array(x.data if x.kind == kind else bare_data(x, kind))
    data[where] = broadcastable(bare_data(value, kind), len(where))
    return Vector(kind, data, names_attribute(x) if kind == "list" != x.kind else x.attributes)


def _without(x: Vector, where: Positions) -> Vector:
    kept = np.setdiff1d(np.arange(len(x)), where)
    return x if len(kept) == len(x) else x.take(kept).with_attributes(x.other_attributes())


def _cells(x: Vector, picked: Sequence[Positions]) -> Positions:
    """The positions in column order of a block of an array."""
    cells, stride = np.zeros(1, np.intp), 1
    for along, extent in zip(picked, x.dim or ()):
        cells = np.where((along[:, None] < 0) | (cells < 0), -1, along[:, None] * stride + cells).ravel()
        stride *= extent
    return cells


def with_elements(x: Vector, indices: Sequence[Value], value: Vector | None) -> Vector:
    """`x[indices] <- value`, for anything but a data frame."""
    value = value if is_time(x) else as_fields(value)
    are_empty = not len(x) and value is not None and not len(value) and value.kind in (x.kind, "list")
    if are_empty or (is_time(x) and not value):
        return x
    if len(indices) > 1:
        return _with_block(x, indices, value)
    index = indices[0] if indices else EMPTY
    if points_to_cells(index, x):
        where = cell_positions(x, index)
    else:
        where, length, added = places(index, len(x), element_labels(x))
        if getattr(value, "kind", None) == "list" and x.kind != "list" and not x.classes:
            x = Vector("list", bare_data(x, "list"), names_attribute(x))  # so that it grows by NULLs
        if value is None and x.kind == "list" and added and not len(x):
            return x
        x = _grown(x, length, added)
    if value is None:
        return _without(x, where) if x.kind == "list" else filled(x, where, Vector(x.kind, x.data[:0]))
    if len(value) > 1 and len(where) % len(value):
        warn(_NOT_A_MULTIPLE)
    return filled(x, where, value)


def _with_block(x: Vector, indices: Sequence[Value], value: Vector | None) -> Vector:
    if len(x.dim or ()) != len(indices):
        raise RFormulaError(f"incorrect number of subscripts{' on matrix' * (len(indices) == 2)}")
    where = _cells(x, block_positions(x, indices))
    if len(where) and (value is None or (len(value) and len(where) % len(value))):
        raise RFormulaError(_NOT_A_MULTIPLE)
    return x if value is None else filled(x, where, value)


def _single(index: Value, length: int) -> Vector:
    """The index of `[[<-`, checked, as `[<-` takes it."""
    if not isinstance(index, Vector) or len(index) != 1 or index.kind == "list":
        one_position(index, length, None, exact=True)  # raises R's error
    if index.kind == "character":
        return index
    is_real, number = index.kind == "double", np.trunc(index.data[0])
    if is_real and np.isnan(number):
        raise RFormulaError("[[ ]] subscript out of bounds")
    if number >= 1 or (length == 2 and number in (-1, -2)):
        return Vector("double", index.data)
    amount = "less" if number == 0 or length < 2 else "more"
    routine = "OneIndex <real>" if is_real else "integerOneIndex"
    raise RFormulaError(f"attempt to select {amount} than one element in {routine}")


def with_element(x: Vector, indices: Sequence[Value], value: Value) -> Vector:
    """`x[[indices]] <- value`, for anything but a data frame."""
    if x.kind != "list" and isinstance(value, Vector | None):
        if not value:
            raise RFormulaError("replacement has length zero")
        if len(value) > 1:
            raise RFormulaError("more elements supplied than there are to replace")
    indices = [_single(index, len(x)) for index in indices]
    if x.kind == "list" and value is None:
        return _without(x, positions(indices[0], len(x), element_labels(x)))
    if x.kind == "list" or getattr(value, "kind", "list") == "list":
        return with_elements(x, indices, r_list([value]))
    return with_elements(x, indices, value)


@builtin
def replace(x: Vector, list_: Value, values: Vector) -> Vector:
    """The one way for a formula, which cannot assign, to change some elements. Scripts have a fuller form."""
    if isinstance(x, Frame):
        raise Unsupported("replace() of a data frame is not supported in a formula")
    return with_elements(x, [list_], values)
