"""Matching values, and finding those that repeat."""

from __future__ import annotations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rformula.base.errors import RFormulaError
from rformula.base.numbers import NA, Floats, is_true_nan
from rformula.evaluation.builtins.operands import distinct_texts, map_texts, truths
from rformula.evaluation.functions import builtin
from rformula.values.coercion import as_numbers, as_texts
from rformula.values.vectors import Frame, Mask, Vector, integers


def _bits(values: Floats) -> NDArray[np.int64]:
    """Integers that are equal where R matches the numbers: 0 with -0, NA with NA, and NaN with NaN."""
    values = values + 0.0
    if (missing := np.isnan(values)).any():
        values[missing] = np.where(is_true_nan(values[missing]), np.nan, NA)
    return values.view(np.int64)


def _first_matches(x: Vector, table: Vector) -> Floats:
    """The position of each element in the table, from one, with zero where it is not there."""
    if not (x.holds_numbers and table.holds_numbers):
        known = as_texts(table).tolist()
        first = dict(zip(reversed(known), range(len(known), 0, -1)))
        return map_texts(x, lambda text: first.get(text, 0), "integer", first.get(None, 0))
    if not len(table):
        return np.zeros(len(x))
    wanted, (distinct, where) = _bits(x.data), np.unique(_bits(table.data), return_index=True)
    nearest = distinct.searchsorted(wanted).clip(max=len(distinct) - 1)
    return np.where(distinct[nearest] == wanted, where[nearest] + 1.0, 0.0)


@builtin
def match(x: Vector, table: Vector, nomatch: Vector | None = None) -> Vector:
    if nomatch is not None and len(nomatch) != 1:
        raise RFormulaError("invalid 'nomatch' argument")
    found = _first_matches(x, table)
    return integers(np.where(found > 0, found, NA if nomatch is None else np.trunc(as_numbers(nomatch))))


@builtin("%in%", "is.element")
def is_in(x: Vector, table: Vector) -> Vector:
    return truths(_first_matches(x, table) > 0)


def _key_columns(x: Vector) -> list[NDArray[np.signedinteger]]:
    """Columns of integers whose rows are equal where the rows of `x` are."""
    if isinstance(x, Frame):
        return [key for column in x.data for key in _key_columns(column)]
    keys = _bits(x.data) if x.holds_numbers else distinct_texts(x)[0]
    return list(keys.reshape(x.dim, order="F").T) if len(x.dim or ()) == 2 else [keys]


def _repeats(x: Vector, from_last: bool) -> Mask:
    keys = _key_columns(x)
    rows = pd.Index(keys[0]) if len(keys) == 1 else pd.DataFrame(dict(enumerate(keys)))
    return np.asarray(rows.duplicated(keep="last" if from_last else "first"))


@builtin
def duplicated(x: Vector, *, fromLast: bool = False) -> Vector:
    return truths(_repeats(x, fromLast))


@builtin
def unique(x: Vector, *, fromLast: bool = False) -> Vector:
    kept = x.take_rows(np.flatnonzero(~_repeats(x, fromLast)))
    return kept if isinstance(kept, Frame) else kept.with_attributes({"names": None})
