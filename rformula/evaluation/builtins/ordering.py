"""Sorting, ranking and finding positions."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.numbers import NA, Floats
from rformula.evaluation.builtins.indexing import part
from rformula.evaluation.builtins.operands import (
    as_dots,
    element_labels,
    map_texts,
    names_attribute,
    recycled,
    sort_keys,
)
from rformula.evaluation.functions import Dots, builtin
from rformula.numerics.ranks import average_ranks
from rformula.values.clocks import as_fields
from rformula.values.coercion import as_kind, as_numbers, as_texts
from rformula.values.labels import take_labels
from rformula.values.results import as_data
from rformula.values.vectors import Frame, Positions, Value, Vector, integers, logicals, matrix, r_list, texts


def _missing_place(na_last: Vector | None, default: bool | None) -> bool | None:
    """Whether missing values go last, or None where they are dropped."""
    if na_last is None:
        return default
    if len(na_last) != 1 or not na_last.holds_numbers:
        raise RFormulaError("invalid 'na.last' value")
    return None if na_last.missing()[0] else bool(na_last.data[0])


def _permutation(keys: list[Floats], missing_last: bool | None) -> Positions:
    if missing_last is False:
        keys = [each for key in keys for each in (1.0 - np.isnan(key), key)]
    permutation = np.lexsort(keys[::-1])
    if missing_last is None:
        return permutation[~np.logical_or.reduce(np.isnan(keys))[permutation]]
    return permutation


def _keys(x: Vector, method: str) -> Floats:
    """The radix method orders text by its bytes. The others give one result."""
    if choose(method, ("auto", "shell", "quick", "radix"), "method") != "radix" or x.kind != "character":
        return sort_keys(x)
    rank = {text: place for place, text in enumerate(sorted(set(x.data) - {None}))}
    return map_texts(x, rank.get, "double")


def ordered_rows(vectors: Sequence[Vector]) -> Positions:
    """R's `order` with its defaults, from zero."""
    return _permutation(list(map(sort_keys, vectors)), missing_last=True)


@builtin
def order(
    keys: Dots, na_last: Vector | None = None, decreasing: Vector | None = None, method: str = "auto"
) -> Vector | None:
    """The keys may have names, as in `do.call(order, frame)`."""
    vectors = [as_data(key.value) for key in keys]
    for number, x in enumerate(vectors, 1):
        if not isinstance(x, Vector):
            raise RFormulaError(f"argument {number} is not a vector")
    if not vectors:
        return None
    if len(set(map(len, vectors))) > 1 and not any(isinstance(x, Frame) for x in vectors):
        raise RFormulaError("argument lengths differ")
    if len(vectors) > 1 and vectors[0].kind == "list" and not vectors[0].classes:
        raise RFormulaError(
            "unimplemented type 'list' in 'listgreater'", hint="Make it a vector with unlist()."
        )
    columns = [_keys(x, method) for x in vectors]
    downward = recycled(np.zeros(1) if decreasing is None else as_kind(decreasing, "logical"), len(vectors))
    if np.isnan(downward).any():
        raise RFormulaError("'decreasing' elements must be TRUE or FALSE")
    columns = [-column if down else column for column, down in zip(columns, downward)]
    return integers(_permutation(columns, _missing_place(na_last, True)) + 1)


def _rearranged(x: Vector, picked: Positions) -> Vector:
    return part(x, integers(picked + 1))


@builtin
def sort_list(
    x: Vector, *, decreasing: Vector | None = None, na_last: Vector | None = None, method: str = "auto"
) -> Value:
    return order(as_dots(x), na_last, decreasing, method)


@builtin("sort", "sort.int")
def sort(
    x: Vector | None,
    decreasing: bool = False,
    na_last: Vector | None = None,
    *,
    method: str = "auto",
    index_return: bool = False,
) -> Vector | None:
    if x is None:
        return None
    if x.kind == "list" and not x.classes:
        raise RFormulaError("'x' must be atomic")
    if index_return and method == "quick":
        raise Unsupported('sort(method = "quick", index.return = TRUE) is not supported')
    keys, last = _keys(x, method), _missing_place(na_last, None)
    keys = -keys if decreasing else keys
    result = _rearranged(x, picked := _permutation([keys], last))
    if index_return and not x.classes:  # the positions are among the values that are kept
        places = _permutation([keys[~np.isnan(keys)]], None) if last is None else picked
        return r_list([result, integers(places + 1)], ["x", "ix"])
    return result


@builtin
def rev(x: Vector | None) -> Vector | None:
    return _rearranged(x, np.arange(len(x))[::-1]) if x else x


@builtin
def xtfrm(x: Vector) -> Vector:
    if x.kind == "character":
        return rank(x, texts(["keep"]), "min").with_attributes({"names": None})
    return Vector(x.kind, sort_keys(x)) if x.classes or x.kind == "list" else x


@builtin
def is_unsorted(x: Vector, na_rm: bool = False, strictly: bool = False) -> Vector:
    keys = sort_keys(x)
    if len(keys) > 1 and not na_rm and np.isnan(keys).any():
        return logicals(NA)
    keys = keys[~np.isnan(keys)]
    return logicals((keys[1:] <= keys[:-1] if strictly else keys[1:] < keys[:-1]).any())


def _ranks(keys: Floats, ties: str) -> Floats:
    if ties == "average":
        return average_ranks(keys) if len(keys) else keys
    if ties == "last":
        return _ranks(keys[::-1], "first")[::-1]
    if ties == "first":
        return np.argsort(np.argsort(keys, kind="stable")).astype(float) + 1
    ordered = np.sort(keys)
    ranks = ordered.searchsorted(keys) + 1 if ties == "min" else ordered.searchsorted(keys, "right")
    return ranks.astype(float)


@builtin
def rank(x: Vector, na_last: Vector | None = None, ties_method: str = "average") -> Vector:
    if ties_method == "random":
        raise Unsupported('rank(ties.method = "random") is not supported')
    ties = choose(ties_method, ("average", "first", "last", "max", "min"), "ties.method")
    if x.kind == "list" and np.count_nonzero(~x.missing()) > 1:
        raise RFormulaError("unimplemented type 'list' in 'greater'")
    keys = np.where(x.missing(), NA, 0) if x.kind == "list" else sort_keys(x)
    missing = np.isnan(keys)
    ranks = np.full(len(x), NA)
    ranks[~missing] = _ranks(keys[~missing], ties)
    result = Vector("double" if ties == "average" else "integer", ranks, names_attribute(x))
    if na_last is not None and list(as_texts(na_last)) == ["keep"]:
        return result
    last, count = _missing_place(na_last, True), missing.sum()
    if last is None:
        return result.take(np.flatnonzero(~missing))
    ranks += 0 if last else count
    ranks[missing] = np.arange(1, count + 1) + (len(x) - count if last else 0)
    return result


def _numbered(x: Vector, picked: Positions) -> Vector:
    labels = element_labels(x)
    return integers(picked + 1, None if labels is None else take_labels(labels, picked))


@builtin
def which(x: Vector | None, arr_ind: bool = False, useNames: bool = True) -> Vector:
    if x is None or x.kind != "logical":
        raise RFormulaError("argument to 'which' is not logical")
    found = np.flatnonzero(x.data == 1)
    if not arr_ind or not x.dim:
        return _numbered(x, found) if useNames else integers(found + 1)
    places = np.array(np.unravel_index(found, x.dim, "F")).T
    if not useNames:
        return matrix(places + 1, kind="integer")
    rows = None if x.row_labels is None else take_labels(x.row_labels, places[:, 0])
    plain = ["row", "col"] if len(x.dim) == 2 else [f"dim{axis + 1}" for axis in range(len(x.dim))]
    titles = x.attributes.get("dimnames_names", ())
    return matrix(places + 1, rows, titles if any(titles) else plain, "integer")


def _first_smallest(x: Vector, values: Floats) -> Vector:
    found = np.flatnonzero(values == np.fmin.reduce(values, initial=np.inf))[:1]
    return _numbered(x, found) if len(found) else integers([])


@builtin
def which_min(x: Vector) -> Vector:
    return _first_smallest(x, as_numbers(as_fields(x)))


@builtin
def which_max(x: Vector) -> Vector:
    return _first_smallest(x, -as_numbers(as_fields(x)))
