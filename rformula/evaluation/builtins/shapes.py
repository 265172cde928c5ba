"""The size of a value, its labels, and its two ends."""

from __future__ import annotations

from math import ceil

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rformula.base.errors import RFormulaError
from rformula.base.numbers import NA
from rformula.evaluation.builtins.indexing import labels_of, part
from rformula.evaluation.builtins.operands import element_labels
from rformula.evaluation.functions import builtin
from rformula.evaluation.matching import EMPTY
from rformula.values.labels import NA_NAME, Labels, counts_rows, label_texts
from rformula.values.results import field_names, has_fields
from rformula.values.vectors import Frame, Value, Vector, integers, r_list, texts


def shape_of(x: Value) -> tuple[int, ...] | None:
    if isinstance(x, Frame):
        return x.row_count, len(x)
    return x.dim if isinstance(x, Vector) else None


def _as_text(labels: Labels | None) -> Vector | None:
    return None if labels is None else texts(None if t == NA_NAME else t for t in label_texts(labels))


def row_names_of(frame: Frame) -> Vector:
    """The attribute, which holds numbers where the rows have no other names."""
    return integers(frame.index + 1) if counts_rows(frame.index) else texts(label_texts(frame.index))


@builtin
def length(x: Value) -> Vector:
    if has_fields(x):
        return integers(len(field_names(x)))
    return integers(len(x) if isinstance(x, Vector) else x is not None)


@builtin
def dim(x: Value) -> Vector | None:
    shape = shape_of(x)
    return integers(shape) if shape else None


@builtin
def nrow(x: Value) -> Vector | None:
    shape = shape_of(x)
    return integers(shape[0]) if shape else None


@builtin
def ncol(x: Value) -> Vector | None:
    shape = shape_of(x)
    return integers((*shape, NA)[1]) if shape else None


@builtin
def NROW(x: Value) -> Vector:
    return nrow(x) or length(x)


@builtin
def NCOL(x: Value) -> Vector:
    shape = shape_of(x) or ()
    return integers(shape[1] if len(shape) > 1 else x is not None)


@builtin
def names(x: Value) -> Vector | None:
    if has_fields(x):
        return texts(field_names(x))
    return _as_text(element_labels(x)) if isinstance(x, Vector) else None


def _or_numbered(labels: Vector | None, count: Vector, do_null: bool, prefix: str) -> Vector | None:
    if labels is not None or do_null:
        return labels
    return texts(f"{prefix}{number + 1}" for number in range(int(count.data[0])))


@builtin("rownames", "row.names")
def rownames(x: Value, do_NULL: bool = True, prefix: str = "row") -> Vector | None:
    labels = _as_text(x.row_labels) if shape_of(x) else None
    return _or_numbered(labels, NROW(x), do_NULL, prefix)


@builtin
def colnames(x: Value, do_NULL: bool = True, prefix: str = "col") -> Vector | None:
    if isinstance(x, Frame):
        return names(x)
    labels = _as_text(x.dimnames(1)) if len(shape_of(x) or ()) > 1 else None
    return _or_numbered(labels, NCOL(x), do_NULL, prefix)


@builtin
def dimnames(x: Vector) -> Vector | None:
    labels = (x.index, x.names) if isinstance(x, Frame) else x.attributes.get("dimnames")
    if labels and not isinstance(x, Frame):  # an array's empty side has no labels
        labels = [side if side is not None and len(side) else None for side in labels]
    return labels and r_list(map(_as_text, labels), x.attributes.get("dimnames_names"))


@builtin(rowwise=True)
def unname(obj: Vector | None) -> Vector | None:
    if obj is None:
        return None
    if isinstance(obj, Frame):
        return Frame([""] * len(obj), obj.data, obj.index)
    return obj.with_attributes({"names": None, "dimnames": None, "dimnames_names": None})


def _end_counts(n: ArrayLike, has_shape: bool, sides: int) -> list[float]:
    given = np.ravel(n).tolist()
    if any(isinstance(count, str) for count in given):
        raise RFormulaError("invalid 'n' - must be numeric, possibly NA.")
    counts = [NA if pd.isna(count) else float(count) for count in given]
    if np.isnan(counts).all():
        raise RFormulaError("invalid 'n' - must contain at least one non-missing element, got none.")
    if len(counts) > sides and has_shape:
        raise RFormulaError(f"invalid 'n' - length(n) must be <= length(dim(x)), got {len(counts)} > {sides}")
    if len(counts) > sides:
        raise RFormulaError(f"invalid 'n' - must have length one when dim(x) is NULL, got {len(counts)}")
    return counts


def _end_indices(x: Value, n: ArrayLike, is_tail: bool) -> list[Value]:
    """`n` has a count for each side, where NA or none is all and a negative one is all but so many."""
    shape = shape_of(x) or (int(length(x).data[0]),)
    indices = [EMPTY] * len(shape)
    for axis, (count, extent) in enumerate(zip(_end_counts(n, bool(shape_of(x)), len(shape)), shape)):
        wanted = max(extent + count, 0) if count < 0 else np.fmin(count, extent)
        kept = np.arange(extent - ceil(wanted), extent) if is_tail else np.arange(int(wanted))
        indices[axis] = integers(kept + 1)
    return indices


def _numbers(axis: int, extent: int) -> list[str]:
    """The labels that print as those of a side with none."""
    numbers = range(1, extent + 1)
    if axis == 0:
        return [f"[{number},]".rjust(len(f"[{extent},]")) for number in numbers]
    return [f"[,{number}]" if axis == 1 else str(number) for number in numbers]


def _has_ends(x: Value) -> bool:
    return isinstance(x, Vector | None) or has_fields(x)


@builtin
def head(x: Value, n: ArrayLike = 6) -> Value:
    return part(x, *_end_indices(x, n, is_tail=False), drop=False) if _has_ends(x) else x


@builtin
def tail(x: Value, n: ArrayLike = 6, keepnums: bool = True) -> Value:
    if not _has_ends(x):
        return x
    indices = _end_indices(x, n, is_tail=True)
    if keepnums and len(getattr(x, "dim", None) or ()) > 1:  # the end shows where in the whole it lay
        labels = (
            _numbers(axis, extent) if own is None and index is not EMPTY else own
            for axis, (extent, own, index) in enumerate(zip(x.dim, labels_of(x), indices))
        )
        x = x.with_attributes({"dimnames": tuple(labels)})
    return part(x, *indices, drop=False)
