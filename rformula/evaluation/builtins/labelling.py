"""Giving a value its names, its row names or its dimnames, with R's checks."""

from __future__ import annotations

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError
from rformula.values.coercion import as_texts
from rformula.values.labels import NA_NAME
from rformula.values.vectors import Frame, Vector


def as_labels(x: Vector) -> list[str]:
    """The values as the names of something else."""
    return [NA_NAME if text is None else text for text in as_texts(x)]


def spelt_out(label: str) -> str:
    """A missing name, where it becomes plain text or a part of another name."""
    return "NA" if label == NA_NAME else label


def with_names(x: Vector, value: Vector | None) -> Vector:
    names = None if value is None else as_labels(value)
    if names is not None:
        if len(names) > len(x):
            raise too_many_names(len(names), len(x))
        names += [NA_NAME] * (len(x) - len(names))
    if isinstance(x, Frame):
        return x.like(names or [""] * len(x), x.data)
    if len(x.dim or ()) == 1:
        return x.with_attributes({"dimnames": names and (names,), "dimnames_names": None})
    return x.with_attributes({"names": names})


def too_many_names(count: int, length: int) -> RFormulaError:
    return RFormulaError(f"'names' attribute [{count}] must be the same length as the vector [{length}]")


def _is_short_form(value: Vector) -> bool:
    """`c(NA, -3L)`, as `dput` writes the numbers of three rows."""
    return value.kind == "integer" and value.holds_numbers and value.missing().tolist() == [True, False]


def row_index(value: Vector) -> pd.Index:
    """Row names as a frame keeps them. Integers stay numbers, and count from zero."""
    if _is_short_form(value):
        return pd.RangeIndex(abs(int(value.data[1])))
    are_numbers = value.kind == "integer" and value.holds_numbers and not value.missing().any()
    index = pd.Index(value.data.astype(np.int64) - 1 if are_numbers else as_texts(value))
    if not index.is_unique:
        raise RFormulaError("duplicate 'row.names' are not allowed")
    if value.missing().any():
        raise RFormulaError("missing values in 'row.names' are not allowed")
    return index


def with_row_names(x: Vector, value: Vector | None) -> Vector:
    if not isinstance(x, Frame):
        return x.with_attributes({"row.names": value})
    if value is None:
        return x.like(x.names, x.data, pd.RangeIndex(x.row_count))
    count = abs(value.data[1]) if _is_short_form(value) else len(value)
    if count != x.row_count and len(x):
        raise RFormulaError("invalid 'row.names' length")
    renamed = x.like(x.names, x.data, row_index(value))
    renamed.was_subsetted = not _is_short_form(value)  # given numbers are names, as those of chosen rows are
    return renamed


def with_dimnames(x: Vector, value: Vector | None) -> Vector:
    if isinstance(x, Frame):
        if value is None or value.kind != "list" or len(value) != 2:
            raise RFormulaError("invalid 'dimnames' given for data frame")
        return with_names(with_row_names(x, value.data[0]), value.data[1])
    if not value:
        return x.with_attributes({"dimnames": None, "dimnames_names": None})
    if not x.dim:
        raise RFormulaError("'dimnames' applied to non-array")
    if value.kind != "list":
        raise RFormulaError("'dimnames' must be a list")
    if len(value) > len(x.dim):
        raise RFormulaError(f"length of 'dimnames' [{len(value)}] must match that of 'dims' [{len(x.dim)}]")
    padding = len(x.dim) - len(value)
    labels = (*(as_labels(side) if side else None for side in value.data), *[None] * padding)
    for number, (side, extent) in enumerate(zip(labels, x.dim), 1):
        if side and len(side) != extent:
            raise RFormulaError(f"length of 'dimnames' [{number}] not equal to array extent")
    titles = value.names and (*value.names, *[""] * padding)
    return x.with_attributes(
        {"dimnames": labels if titles or any(labels) else None, "dimnames_names": titles}
    )
