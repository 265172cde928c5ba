"""Matching values, and finding those that repeat."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from itertools import product
from math import prod

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rformula.base.errors import RFormulaError
from rformula.base.limits import MAX_STRINGS, checked_size
from rformula.base.numbers import NA, Floats, is_true_nan
from rformula.evaluation.builtins.combining import concatenated
from rformula.evaluation.builtins.indexing import part, positions
from rformula.evaluation.builtins.kinds import as_vector
from rformula.evaluation.builtins.operands import distinct_texts, first_places, map_texts, truths
from rformula.evaluation.builtins.sides import shaped, sides_of
from rformula.evaluation.functions import builtin
from rformula.evaluation.matching import EMPTY
from rformula.values.coercion import as_numbers, as_texts, as_words
from rformula.values.times import is_time, time_class
from rformula.values.vectors import Factor, Frame, Mask, Value, Vector, doubles, integers, logicals, objects


def _bits(values: Floats) -> NDArray[np.int64]:
    """Integers that are equal where R matches the numbers: 0 with -0, NA with NA, and NaN with NaN."""
    values = values + 0.0
    if (missing := np.isnan(values)).any():
        values[missing] = np.where(is_true_nan(values[missing]), np.nan, NA)
    return values.view(np.int64)


def _first_matches(x: Vector, table: Vector) -> Floats:
    """The position of each element in the table, from one, with zero where it is not there."""
    # A value with a class is matched by its text, so its 1 is not TRUE.
    by_class = "logical" in (x.kind, table.kind) and x.classes != table.classes
    if by_class or is_time(x) != is_time(table) or not (x.holds_numbers and table.holds_numbers):
        first = first_places(as_texts(table).tolist())
        return map_texts(x, lambda text: first.get(text, -1), "integer", first.get(None, -1)) + 1
    if time_class(x) == time_class(table) == "Date":  # whatever the part of the day
        x, table = doubles(np.floor(x.data)), doubles(np.floor(table.data))
    if not len(table):
        return np.zeros(len(x))
    wanted, (distinct, where) = _bits(x.data), np.unique(_bits(table.data), return_index=True)
    nearest = distinct.searchsorted(wanted).clip(max=len(distinct) - 1)
    return np.where(distinct[nearest] == wanted, where[nearest] + 1.0, 0.0)


def _is_incomparable(x: Vector, values: Vector | None) -> Mask:
    if values is None or (values.kind == "logical" and values.data.tolist() == [0]):
        return np.zeros(1, bool)
    if isinstance(x, Frame) or len(x.dim or ()) > 1:
        raise RFormulaError("argument 'incomparables != FALSE' is not used (yet)")
    return _first_matches(x, values) > 0


@builtin
def match(
    x: Vector, table: Vector, nomatch: Vector | None = None, incomparables: Vector | None = None
) -> Vector:
    if nomatch is not None and len(nomatch) != 1:
        raise RFormulaError("invalid 'nomatch' argument")
    found = _first_matches(x, table) * ~_is_incomparable(x, incomparables)
    return integers(np.where(found > 0, found, NA if nomatch is None else np.trunc(as_numbers(nomatch))))


@builtin("%in%", "is.element")
def is_in(x: Vector, table: Vector) -> Vector:
    return truths(_first_matches(x, table) > 0)


def _identity(item: Value) -> Hashable:
    """Equal for identical items of a list."""
    if not isinstance(item, Vector):
        return item if isinstance(item, str | int | None) else id(item)
    if item.kind == "list":
        cells: Hashable = tuple(map(_identity, item.data))
    else:
        cells = tuple(as_texts(item)) if not item.holds_numbers else _bits(item.data).tobytes()
    return item.kind, cells, tuple(item.names or ()), item.dim, item.classes


def _key_columns(x: Vector, axes: Sequence[int] = (0,)) -> list[NDArray[np.signedinteger]]:
    """Columns of integers whose rows are equal where the slices of `x` along the axes are."""
    if isinstance(x, Frame):
        return [key for column in x.data for key in _key_columns(column)]
    if x.kind == "list":
        keys = pd.factorize(objects(map(_identity, x.data)))[0]
    else:
        keys = _bits(x.data) if x.holds_numbers else distinct_texts(x)[0]
    if len(x.dim or ()) < 2:
        return [keys]
    slices = np.moveaxis(keys.reshape(x.array.shape, order="F"), axes, range(len(axes)))
    count, size = prod(slices.shape[: len(axes)]), prod(slices.shape[len(axes) :])
    return list(slices.reshape((count, size), order="F").T)


def _cells_if_table(x: Vector) -> Vector:
    """A table is searched cell by cell, where a plain array is row by row."""
    return Vector(x.kind, x.data) if "table" in x.classes else x


def _margin(x: Vector, margin: Vector | None) -> list[int]:
    axes = positions(doubles(1) if margin is None else margin, len(x.dim or (0,))).tolist()
    if -1 in axes or len(set(axes)) < len(axes):
        raise RFormulaError("'MARGIN' is invalid for dim(x)")
    return axes or list(range(len(x.dim or (0,))))


def _repeats(x: Vector, incomparables: Vector | None, axes: Sequence[int], from_last: bool) -> Mask:
    keys = _key_columns(x, axes)
    rows = pd.Index(keys[0]) if len(keys) == 1 else pd.DataFrame(dict(enumerate(keys)))
    repeats = np.asarray(rows.duplicated(keep="last" if from_last else "first"))
    return repeats & ~_is_incomparable(x, incomparables)


@builtin
def duplicated(
    x: Vector, incomparables: Vector | None = None, *, MARGIN: Vector | None = None, fromLast: bool = False
) -> Vector:
    x = _cells_if_table(x)
    axes = _margin(x, MARGIN)
    repeats = truths(_repeats(x, incomparables, axes, fromLast))
    return shaped(repeats, [sides_of(x)[axis] for axis in axes]) if x.dim else repeats


@builtin
def anyDuplicated(
    x: Vector, incomparables: Vector | None = None, *, MARGIN: Vector | None = None, fromLast: bool = False
) -> Vector:
    x = _cells_if_table(x)
    found = np.flatnonzero(_repeats(x, incomparables, _margin(x, MARGIN), fromLast))
    return integers(found[-fromLast] + 1 if len(found) else 0)


@builtin
def unique(
    x: Vector | None,
    incomparables: Vector | None = None,
    *,
    MARGIN: Vector | None = None,
    fromLast: bool = False,
) -> Vector | None:
    if x is None:
        return None
    x = _cells_if_table(x)
    axes = _margin(x, MARGIN)
    kept = ~_repeats(x, incomparables, axes, fromLast)
    if x.dim:
        if len(axes) > 1:
            raise RFormulaError("'MARGIN' is invalid for dim(x)")
        indices = [truths(kept) if axis in axes else EMPTY for axis in range(len(x.dim))]
        return part(x, *indices, drop=False)
    taken = x.take_rows(np.flatnonzero(kept))
    return taken if isinstance(taken, Frame) else taken.with_attributes({"names": None})


def _as_sets(x: Vector, y: Vector) -> tuple[Vector, Vector]:
    """Two factors stay factors, and two dates dates. Anything else is a plain vector."""
    are_factors = isinstance(x, Factor) and isinstance(y, Factor)
    if are_factors or (time_class(x) and x.classes == y.classes and x.dim == y.dim):
        return x, y
    first, second = (as_vector(side) for side in (x, y))
    return Vector(first.kind, first.data), Vector(second.kind, second.data)


def _absent_from(x: Vector, table: Vector) -> Vector:
    return x.take(np.flatnonzero(_first_matches(x, table) == 0))


@builtin
def union(x: Vector | None, y: Vector | None) -> Vector | None:
    if x is None and y is None:
        return None
    x, y = _as_sets(logicals([]) if x is None else x, logicals([]) if y is None else y)
    # An unordered factor's levels come first.
    leading = [y.take(np.arange(0))] if "ordered" in x.classes and "ordered" not in y.classes else []
    return unique(concatenated([*leading, x, _absent_from(y, x)]))


@builtin
def intersect(x: Vector | None, y: Vector | None) -> Vector | None:
    if x is None or y is None:
        return None
    x, y = _as_sets(x, y)
    return unique(concatenated([x, y]).take(np.flatnonzero(_first_matches(x, y))))


@builtin
def setdiff(x: Vector | None, y: Vector) -> Vector | None:
    if x is None:
        return None
    x, y = _as_sets(x, y)
    return unique(_absent_from(x, y))


@builtin
def setequal(x: Vector, y: Vector) -> bool:
    x, y = _as_sets(x, y)
    return bool(_first_matches(x, y).all() and _first_matches(y, x).all())


def _starting_with(text: str, table: Sequence[str], free: Iterable[int]) -> list[int]:
    """The places of the exact matches, or else of the partial ones."""
    partial = [place for place in free if table[place].startswith(text)]
    return [place for place in partial if table[place] == text] or partial


@builtin
def charmatch(x: Vector, table: Vector, nomatch: Vector | None = None) -> Vector:
    wanted, known = _searched(x, table)
    found = (_starting_with(text, known, range(len(known))) for text in wanted)
    absent = as_numbers(nomatch)[0] if nomatch else NA
    return integers([absent if not places else (places[0] + 1) * (len(places) == 1) for places in found])


@builtin
def pmatch(x: Vector, table: Vector, nomatch: Vector | None = None, duplicates_ok: bool = False) -> Vector:
    wanted, known = _searched(x, table)
    found: dict[int, int] = {}
    free = dict.fromkeys(range(len(known)))
    for exact, (position, text) in product((True, False), enumerate(wanted)):
        places = _starting_with(text, known, free) if text and position not in found else []
        if places and (known[places[0]] == text if exact else len(places) == 1):
            found[position] = places[0] + 1
            if not duplicates_ok:
                del free[places[0]]
    absent = as_numbers(nomatch)[0] if nomatch else NA
    return integers([found.get(position, absent) for position in range(len(wanted))])


def _searched(x: Vector, table: Vector) -> list[list[str]]:
    checked_size(len(x) * len(table), MAX_STRINGS, "comparisons")
    return [as_words(each) for each in (x, table)]
