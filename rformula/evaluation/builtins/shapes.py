"""The size of a value, its labels, and its two ends."""

from __future__ import annotations

import numpy as np

from rformula.base.numbers import NA
from rformula.evaluation.builtins.operands import element_labels
from rformula.evaluation.functions import builtin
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
    return integers((*(shape_of(x) or (1,)), 1)[1] if x is not None else 0)


@builtin
def names(x: Value) -> Vector | None:
    if has_fields(x):
        return texts(field_names(x))
    return _as_text(element_labels(x)) if isinstance(x, Vector) else None


@builtin("rownames", "row.names")
def rownames(x: Value) -> Vector | None:
    return _as_text(x.row_labels) if shape_of(x) else None


@builtin
def colnames(x: Value) -> Vector | None:
    if isinstance(x, Frame):
        return names(x)
    return _as_text(x.dimnames(1)) if len(shape_of(x) or ()) > 1 else None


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


def _kept_count(x: Vector, n: float) -> int:
    return int(min(n, x.row_count) if n >= 0 else max(x.row_count + n, 0))


@builtin
def head(x: Vector, n: float = 6) -> Vector:
    return x.take_rows(np.arange(_kept_count(x, n)))


@builtin
def tail(x: Vector, n: float = 6) -> Vector:
    rows = np.arange(x.row_count - _kept_count(x, n), x.row_count)
    end = x.take_rows(rows)
    if len(x.dim or ()) != 2 or x.row_labels is not None:
        return end
    # The rows of a matrix keep their numbers.
    numbers = [f"[{row + 1},]".rjust(len(f"[{x.row_count},]")) for row in rows.tolist()]
    return end.with_attributes({"dimnames": (numbers, x.dimnames(1))})
