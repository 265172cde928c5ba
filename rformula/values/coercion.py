"""Changing a vector's type as R does."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rformula.base.errors import RFormulaError, warn
from rformula.base.limits import LARGEST_INTEGER, MAX_STRINGS, checked_size
from rformula.base.notation import format_number
from rformula.base.numbers import NA, Floats, is_true_nan
from rformula.syntax.deparser import deparse_loosely
from rformula.values.clocks import as_fields, time_texts
from rformula.values.code import outline_of
from rformula.values.collation import collation_key
from rformula.values.labels import spread_names
from rformula.values.times import is_time
from rformula.values.vectors import KINDS, Factor, Frame, Kind, Value, Vector, matrix, objects

_DECIMAL = re.compile(r"[+-]?((\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|(?i:inf|infinity|nan))", re.ASCII)
_HEXADECIMAL = re.compile(r"[+-]?0[xX][0-9a-fA-F]+(\.[0-9a-fA-F]*)?([pP][+-]?\d{1,3})?")
_TRUTH = dict.fromkeys(("TRUE", "true", "True", "T"), 1.0) | dict.fromkeys(
    ("FALSE", "false", "False", "F"), 0.0
)
_FEW = 200  # below this many values, plain Python beats a call into pandas


def common_kind(vectors: Sequence[Vector]) -> Kind:
    return KINDS[max((KINDS.index(vector.kind) for vector in vectors), default=0)]


def as_kind(vector: Vector, kind: Kind) -> NDArray[Any]:
    """The data of the vector as another kind. A factor gives its labels as text and its codes as numbers."""
    if kind == "character":
        return as_texts(vector)
    if kind == vector.kind:
        return vector.data
    if kind == "list":
        return objects(Vector(vector.kind, vector.data[i : i + 1]) for i in range(len(vector)))
    if kind == "logical" and (vector.kind == "character" or isinstance(vector, Factor)):
        return np.array([_TRUTH.get(text, NA) for text in as_texts(vector)], float)
    if vector.kind == "list":
        return _single_items(vector, kind)
    numbers = as_numbers(vector)
    if kind == "double":
        return numbers
    if kind == "logical":
        return np.where(np.isnan(numbers), NA, numbers != 0)
    if (np.abs(numbers) >= LARGEST_INTEGER + 1).any():
        warn("NAs introduced by coercion to integer range")
    return np.where(np.abs(numbers) < LARGEST_INTEGER + 1, np.trunc(numbers) + 0.0, NA)


def _single_items(items: Vector, kind: Kind) -> Floats:
    if not all(isinstance(item, Vector) and len(item) == 1 and item.kind != "list" for item in items.data):
        raise RFormulaError(f"'list' object cannot be coerced to type '{kind}'")
    return np.array([as_kind(Vector(item.kind, item.data), kind)[0] for item in items.data], float)


def as_numbers(vector: Vector) -> Floats:
    if vector.kind == "list":
        return _single_items(vector, "double")
    if vector.kind != "character":
        return vector.data
    codes, distinct = pd.factorize(vector.data)
    read = [read_number(text) for text in distinct]
    if None in read or any(text.strip() == "NA" for text, number in zip(distinct, read) if number != number):
        warn("NAs introduced by coercion")
    return np.array([NA if number is None else number for number in (*read, NA)])[codes]


def read_number(text: str) -> float | None:
    """The number that R reads from the text, or None where it is not one."""
    text = text.strip()
    if _DECIMAL.fullmatch(text):
        return float(text)
    if _HEXADECIMAL.fullmatch(text):
        try:
            return float.fromhex(text)
        except OverflowError:
            return -np.inf if text[0] == "-" else np.inf
    return NA if text in ("NA", "") else None


def as_texts(vector: Vector) -> NDArray[np.object_]:
    """R's `as.character`, with None for NA."""
    if isinstance(vector, Factor):
        return objects((*vector.level_texts, None))[vector.codes]
    if vector.kind == "character":
        return vector.data
    checked_size(len(vector), MAX_STRINGS, "strings")
    if vector.kind == "list":
        return objects(map(_item_text, vector.data))
    if is_time(vector):
        return time_texts(vector)
    if len(vector) < _FEW:
        return objects(_number_text(value, vector.kind) for value in vector.data.tolist())
    # Compared as bits, NA and NaN stay apart.
    codes, distinct = pd.factorize(vector.data.view(np.int64))
    return objects(_number_text(value, vector.kind) for value in distinct.view(float).tolist())[codes]


def _item_text(item: Value) -> str | None:
    if isinstance(item, Vector) and item.kind == "character" and len(item) == 1:
        return item.data[0]
    return deparse_loosely(outline_of(as_fields(item)))


def _number_text(value: float, kind: Kind) -> str | None:
    if value != value:
        return "NaN" if kind == "double" and format_number(value) == "NaN" else None
    if kind == "logical":
        return "TRUE" if value else "FALSE"
    if kind == "integer" or (abs(value) < 1e4 and value.is_integer()):
        return str(int(value))
    return format_number(value, 15)


def cannot_order(items: Vector) -> RFormulaError:
    if isinstance(items, Frame):
        return RFormulaError("cannot xtfrm data frames", hint='Take one column, as in d$x or d[["x"]].')
    return RFormulaError(
        "unimplemented type 'list' in 'orderVector1'", hint="Make it a vector with unlist()."
    )


def as_factor(vector: Vector) -> Factor:
    """R's `as.factor`: the levels are the distinct values in order, as text."""
    if isinstance(vector, Factor):
        return vector
    if vector.kind == "list":
        if isinstance(vector, Frame) or len(vector) > 1:
            raise cannot_order(vector)
        vector = Vector("character", as_texts(vector), vector.shape_attributes())
    codes, distinct = distinct_values(vector)
    if vector.kind == "character":
        labels, order = distinct, sorted(distinct, key=collation_key)
    else:
        numbers = np.array(distinct, float)
        labels = as_texts(
            Vector(vector.kind, numbers, vector.attributes if is_time(vector) else None)
        ).tolist()
        # Numbers that agree to 15 digits share a label, and so a level.
        order = list(dict.fromkeys(labels[position] for position in numbers.argsort().tolist()))
        if vector.kind == "double" and (codes < 0).any() and (is_nan := is_true_nan(vector.data)).any():
            codes, labels, order = np.where(is_nan, len(labels), codes), [*labels, "NaN"], [*order, "NaN"]
    names = vector.row_labels if len(vector.dim or (0,)) == 1 else None
    return Factor(codes, labels, attributes=None if names is None else {"names": names}).recoded(order)


def distinct_values(vector: Vector) -> tuple[NDArray[np.intp], list[Any]]:
    """Codes into the distinct values, in order of appearance, with -1 for a missing one."""
    if len(vector) < _FEW:
        seen: dict[Any, int] = {}
        values = vector.data.tolist()
        codes = [
            -1 if value is None or value != value else seen.setdefault(value, len(seen)) for value in values
        ]
        return np.array(codes, np.intp), list(seen)
    positions, distinct = pd.factorize(vector.stored)
    return positions, distinct.tolist()


def frame_as_matrix(frame: Frame) -> Vector:
    """R's `as.matrix` of a data frame whose columns all hold numbers."""
    names: list[str] = []
    for name, column in zip(frame.names, frame.data):
        if not column.holds_numbers:
            hint = f"Column '{name}' does not hold numbers."
            raise RFormulaError("a data frame that is used as a matrix must be numeric", hint=hint)
        names += spread_names(name, column.parts)
    data = np.concatenate([column.data for column in frame.data] or [np.empty(0)])
    values = data.reshape((frame.row_count, len(names)), order="F")
    return matrix(
        values, frame.given_row_names, names, common_kind(list(frame.data)) if values.size else "logical"
    )


def type_name(value: Value) -> str:
    """R's `typeof`."""
    if value is None:
        return "NULL"
    if isinstance(value, Vector):
        return value.kind
    return getattr(value, "r_type", "closure" if callable(value) else "list")


def as_words(x: Vector) -> list[str]:
    """The elements as text, with NA spelt out."""
    return ["NA" if text is None else text for text in as_texts(x)]
