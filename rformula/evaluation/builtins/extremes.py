"""The smallest and the largest of several vectors, element by element."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce

import numpy as np

from rformula.base.errors import RFormulaError, warn
from rformula.evaluation.builtins.arithmetic import by_column
from rformula.evaluation.builtins.logic import compare
from rformula.evaluation.builtins.operands import broadcastable, common_length, recycled, time_attributes
from rformula.evaluation.builtins.replacing import filled
from rformula.evaluation.functions import builtin
from rformula.values.clocks import as_fields
from rformula.values.coercion import as_texts, common_kind
from rformula.values.times import is_time, time_class
from rformula.values.vectors import Frame, Vector, texts

# By the comparison under which a value gives way to another, and by whether missing ones are passed over.
_EXTREMES = {(">", False): np.minimum, (">", True): np.fmin, ("<", False): np.maximum, ("<", True): np.fmax}


def _of_numbers(symbol: str, vectors: Sequence[Vector], na_rm: bool) -> Vector:
    extreme = _EXTREMES[symbol, na_rm]
    length, kind = common_length(vectors), common_kind(vectors)
    columns = [broadcastable(each.data, length) for each in vectors]
    result = reduce(extreme, columns)
    if np.isnan(result).any():  # whether it is NA or NaN is for the last that is missing to say
        for column in columns:
            result = np.where(np.isnan(result) & np.isnan(column), column, result)
    return Vector("integer" if kind == "logical" else kind, result)


def _of_two(symbol: str, best: Vector, other: Vector, na_rm: bool) -> Vector:
    """`best`, with `other` in its place wherever the comparison holds, as their classes see it."""
    if isinstance(best, Frame) and len(other) <= len(best):
        return by_column(symbol, best, other, partial(_of_two, symbol, na_rm=na_rm))
    length = common_length((best, other))
    best, other = (each.take(recycled(np.arange(len(each)), length)) for each in (best, other))
    gives_way = compare(symbol, best, other).data == 1
    rows = np.flatnonzero(gives_way | (best if na_rm else other).missing())
    return filled(best, rows, other.take(rows))


def _parallel(symbol: str, vectors: Sequence[Vector], na_rm: bool) -> Vector:
    if not vectors:
        raise RFormulaError("no arguments")
    first = vectors[0]
    if not is_time(first):
        vectors = list(map(as_fields, vectors))
    length = common_length(vectors)
    if length and any(length % len(each) for each in vectors):
        warn("an argument will be fractionally recycled")
    if all(each.holds_numbers and not time_class(each) for each in vectors):
        result = _of_numbers(symbol, vectors, na_rm)
    elif any(each.classes or each.kind == "list" for each in vectors):
        result = reduce(partial(_of_two, symbol, na_rm=na_rm), vectors)
    else:
        result = reduce(partial(_of_two, symbol, na_rm=na_rm), (texts(as_texts(each)) for each in vectors))
    if isinstance(result, Frame):
        return result
    kept = first.attributes if len(first) == length else time_attributes(first)
    return result.with_attributes({"names": None, **kept})


@builtin(rowwise=True)
def pmin(*vectors: Vector, na_rm: bool = False) -> Vector:
    return _parallel(">", vectors, na_rm)


@builtin(rowwise=True)
def pmax(*vectors: Vector, na_rm: bool = False) -> Vector:
    return _parallel("<", vectors, na_rm)
