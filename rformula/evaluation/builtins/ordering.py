"""Sorting, ranking and finding positions."""

from __future__ import annotations

import numpy as np

from rformula.base.errors import RFormulaError, choose
from rformula.base.numbers import NA, Floats
from rformula.evaluation.builtins.indexing import extract
from rformula.evaluation.builtins.operands import element_labels, names_attribute, recycled, sort_keys
from rformula.evaluation.functions import Dot, builtin
from rformula.values.coercion import as_kind, as_numbers, as_texts
from rformula.values.labels import take_labels
from rformula.values.vectors import Positions, Vector, integers


def _missing_place(na_last: Vector | None, default: bool | None) -> bool | None:
    """Whether missing values go last, or None where they are dropped."""
    if na_last is None:
        return default
    if len(na_last) != 1 or not na_last.holds_numbers:
        raise RFormulaError("invalid 'na.last' value")
    return None if na_last.missing()[0] else bool(na_last.data[0])


def _permutation(keys: list[Floats], missing_last: bool | None) -> Positions:
    if missing_last is False:
        keys = [part for key in keys for part in (1.0 - np.isnan(key), key)]
    permutation = np.lexsort(keys[::-1])
    if missing_last is None:
        return permutation[~np.logical_or.reduce(np.isnan(keys))[permutation]]
    return permutation


@builtin
def order(*vectors: Vector, na_last: Vector | None = None, decreasing: Vector | None = None) -> Vector:
    if not vectors:
        return integers([])
    if len(set(map(len, vectors))) > 1:
        raise RFormulaError("argument lengths differ")
    downward = recycled(np.zeros(1) if decreasing is None else as_kind(decreasing, "logical"), len(vectors))
    if np.isnan(downward).any():
        raise RFormulaError("'decreasing' elements must be TRUE or FALSE")
    keys = [-sort_keys(x) if down else sort_keys(x) for x, down in zip(vectors, downward)]
    return integers(_permutation(keys, _missing_place(na_last, True)) + 1)


def _rearranged(x: Vector, picked: Positions) -> Vector:
    return extract(x, [Dot(None, integers(picked + 1), None)])


@builtin
def sort(x: Vector, decreasing: bool = False, na_last: Vector | None = None) -> Vector:
    keys = sort_keys(x)
    return _rearranged(x, _permutation([-keys if decreasing else keys], _missing_place(na_last, None)))


@builtin
def rev(x: Vector) -> Vector:
    return _rearranged(x, np.arange(len(x))[::-1])


def _ranks(keys: Floats, ties: str) -> Floats:
    if ties == "average":
        from rformula.numerics.ranks import average_ranks

        return average_ranks(keys) if len(keys) else keys
    if ties == "last":
        return _ranks(keys[::-1], "first")[::-1]
    if ties == "first":
        return np.argsort(np.argsort(keys, kind="stable")).astype(float) + 1
    ordered = np.sort(keys)
    return (ordered.searchsorted(keys) + 1 if ties == "min" else ordered.searchsorted(keys, "right")).astype(
        float
    )


@builtin
def rank(x: Vector, na_last: Vector | None = None, ties_method: str = "average") -> Vector:
    ties = choose(ties_method, ("average", "first", "last", "max", "min"), "ties.method")
    keys = sort_keys(x)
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
def which(x: Vector) -> Vector:
    if x.kind != "logical":
        raise RFormulaError("argument to 'which' is not logical")
    return _numbered(x, np.flatnonzero(x.data == 1))


def _first_smallest(x: Vector, values: Floats) -> Vector:
    return _numbered(x, np.flatnonzero(values == np.fmin.reduce(values, initial=np.inf))[:1])


@builtin
def which_min(x: Vector) -> Vector:
    return _first_smallest(x, as_numbers(x))


@builtin
def which_max(x: Vector) -> Vector:
    return _first_smallest(x, -as_numbers(x))
