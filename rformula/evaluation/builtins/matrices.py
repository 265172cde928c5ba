"""Making matrices, and sums along their sides."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

import numpy as np

from rformula.base.errors import RFormulaError, warn
from rformula.base.limits import checked_size
from rformula.base.numbers import NA
from rformula.evaluation.builtins.binding import bind_frame_columns, bind_frame_rows
from rformula.evaluation.builtins.combining import bare_data
from rformula.evaluation.builtins.indexing import labels_of
from rformula.evaluation.builtins.operands import (
    check_not_fields,
    element_labels,
    frame_cells,
    recycled,
)
from rformula.evaluation.functions import Dots, builtin
from rformula.evaluation.matching import EMPTY
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Node, Symbol
from rformula.values.coercion import as_numbers, as_texts, common_kind, type_name
from rformula.values.labels import NA_NAME, Labels
from rformula.values.results import as_data
from rformula.values.vectors import (
    LARGEST_INTEGER,
    Factor,
    Frame,
    Value,
    Vector,
    doubles,
    logicals,
    matrix,
)

_LONGEST_LABEL = 10


def _is_matrix(x: Vector) -> bool:
    return len(x.dim or ()) == 2


def check_fit(length: int, rows: int, columns: int) -> None:
    if length <= 1 or rows * columns == length:
        return
    if not rows * columns:
        warn("non-empty data for zero-extent matrix")
        return
    if rows * columns % length == 0:
        return
    for side, size in (("rows", rows), ("columns", columns)):
        if max(length, size) % min(length, size):
            warn(f"data length [{length}] is not a sub-multiple or multiple of the number of {side} [{size}]")
            return
    warn(f"data length differs from size of matrix: [{length} != {rows} x {columns}]")


def _side_labels(dimnames: Vector, shape: tuple[int, int]) -> list[Labels | None]:
    if dimnames.kind != "list":
        raise RFormulaError("'dimnames' must be a list")
    if len(dimnames) > 2:
        raise RFormulaError(f"length of 'dimnames' [{len(dimnames)}] must match that of 'dims' [2]")
    labels: list[Labels | None] = [None, None]
    for axis, side in enumerate(dimnames.data):
        if isinstance(side, Vector) and len(side):
            if len(side) != shape[axis]:
                raise RFormulaError(f"length of 'dimnames' [{axis + 1}] not equal to array extent")
            labels[axis] = [NA_NAME if text is None else text for text in as_texts(side)]
    return labels


def _vector_data(data: Value) -> Vector:
    if not isinstance(data := as_data(data), Vector):
        raise RFormulaError(f"'data' must be of a vector type, was '{type_name(data)}'")
    check_not_fields(data)
    return data


def _extent(given: Value, argument: str) -> int | None:
    """Only the first number counts."""
    if given is EMPTY:
        return None
    if not getattr(given, "holds_numbers", False):
        raise RFormulaError("non-numeric matrix extent")
    if not len(given) or not abs(given.data[0]) <= LARGEST_INTEGER:
        raise RFormulaError(f"invalid '{argument}' value (too large or NA)")
    if given.data[0] <= -1:
        raise RFormulaError(f"invalid '{argument}' value (< 0)")
    return int(given.data[0])


@builtin("matrix")
def make_matrix(
    data: Value = EMPTY,
    nrow: Value = EMPTY,
    ncol: Value = EMPTY,
    byrow: bool = False,
    dimnames: Vector | None = None,
) -> Vector:
    data = logicals(NA) if data is EMPTY else _vector_data(data)
    data = Vector("character", as_texts(data)) if isinstance(data, Factor) else data
    nrow, ncol = _extent(nrow, "nrow"), _extent(ncol, "ncol")
    if len(data) and {nrow, ncol} == {0, None}:
        raise RFormulaError("data is too long")
    rows = -(-len(data) // (ncol or 1)) if nrow is None else nrow
    columns = (1 if nrow is None else -(-len(data) // (rows or 1))) if ncol is None else ncol
    checked_size(max(rows, 1) * max(columns, 1))
    check_fit(len(data), rows, columns)
    values = recycled(data.data, rows * columns).reshape((rows, columns), order="C" if byrow else "F")
    if dimnames is None:
        return matrix(values, kind=data.kind)
    row_labels, column_labels = _side_labels(dimnames, (rows, columns))
    result = matrix(values, row_labels, column_labels, data.kind)
    return result.with_attributes({"dimnames_names": dimnames.names})


@builtin
def as_matrix(x: Value) -> Vector:
    x = _vector_data(x)
    if isinstance(x, Frame):
        return frame_cells(x)
    if _is_matrix(x):
        return x
    if isinstance(x, Factor):
        return matrix(as_texts(x)[:, None], element_labels(x), kind="character")
    return matrix(x.data[:, None], element_labels(x), kind=x.kind)


@builtin
def t(x: Value) -> Vector:
    if not isinstance(x := as_data(x), Vector) or len(x.dim or ()) > 2:
        raise RFormulaError("argument is not a matrix")
    if isinstance(x, Frame):
        x = as_matrix(x)
    kept = x.other_attributes() if "ts" not in x.classes and not isinstance(x, Factor) else {}
    if titles := x.attributes.get("dimnames_names"):
        kept["dimnames_names"] = tuple(titles[::-1]) if len(titles) == 2 else ("", *titles)
    x = as_matrix(x)
    return matrix(x.array.T, x.dimnames(1), x.row_labels, x.kind).with_attributes(kept)


@builtin
def diag(x: Vector = EMPTY, nrow: int | None = None, ncol: int | None = None) -> Vector:
    if x is not EMPTY and _is_matrix(x):
        if nrow is not None or ncol is not None:
            raise RFormulaError("'nrow' or 'ncol' cannot be specified when 'x' is a matrix")
        values = np.diagonal(x.array).copy()
        rows, columns = (list(x.dimnames(axis) or ())[: len(values)] for axis in (0, 1))
        return Vector(x.kind, values, {"names": rows} if rows and rows == columns else None)
    if x is not EMPTY and len(x) == 1 and nrow is None and ncol is None:
        nrow, x = _extent(doubles(as_numbers(x)), "nrow"), doubles(1)
    x = doubles(1) if x is EMPTY else x
    height = len(x) if nrow is None else nrow
    width = height if ncol is None else ncol
    if min(height, width) < 0:
        raise RFormulaError("invalid 'nrow' value (< 0)")
    values = np.zeros(checked_size(height * width)).reshape(height, width)
    if values.size and not len(x):
        raise RFormulaError("'x' must have positive length")
    np.fill_diagonal(values, as_numbers(x))
    return matrix(values, kind=x.kind if x.kind in ("logical", "integer") else "double")


def _bound_length(parts: Sequence[tuple[int, Vector]], side: str) -> int:
    """How long the bound vectors become, with R's complaints about those that do not fit."""
    sizes = [(number, part.row_count) for number, part in parts if _is_matrix(part)]
    length = sizes[0][1] if sizes else max(len(part) for _, part in parts)
    for number, size in sizes:
        if size != length:
            raise RFormulaError(f"number of {side} of matrices must match (see arg {number})")
    for number, part in parts:
        if not _is_matrix(part) and len(part) and (length % len(part) or len(part) > length):
            warn(f"number of {side} of result is not a multiple of vector length (arg {number})")
            break
    return length


def _written_label(node: Node | None, deparse_level: int) -> str:
    if isinstance(node, Symbol) and deparse_level:
        return node.name
    written = deparse(node) if node is not None and deparse_level == 2 else ""
    return written if len(written) <= _LONGEST_LABEL else f"{written[:_LONGEST_LABEL]}..."


def _bind_columns(values: Dots, side: str, deparse_level: int) -> Vector | None:
    for item in values:
        if not isinstance(item.value, Vector | None):
            raise RFormulaError(f"cannot create a matrix from type '{type_name(item.value)}'")
    numbered = [(number, item.value) for number, item in enumerate(values, 1) if item.value is not None]
    if not numbered:
        return None
    length, kind = _bound_length(numbered, side), common_kind([part for _, part in numbered])
    kept = [v for v in values if v.value is not None and (len(v.value) or _is_matrix(v.value) or not length)]
    checked_size(sum(max(len(item.value), length) for item in kept))
    columns: list[str] = []
    blocks = []
    for name, part, node in kept:
        if _is_matrix(part):
            columns += part.dimnames(1) or [""] * part.dim[1]
            blocks.append(bare_data(part, kind))
        else:
            columns.append(name or _written_label(node, deparse_level))
            blocks.append(recycled(bare_data(part, kind), length))
    full = (item.value for item in kept if item.value.row_count == length)
    rows = next((part.row_labels for part in full if part.row_labels is not None), None)
    data = np.concatenate(blocks).reshape((length, len(columns)), order="F")
    return matrix(data, rows, columns if any(columns) else None, kind)


@builtin(rowwise=True)
def cbind(values: Dots, deparse_level: int = 1) -> Vector | None:
    if any(isinstance(item.value, Frame) for item in values):
        return bind_frame_columns(values)
    return _bind_columns(values, "rows", deparse_level)


@builtin
def rbind(values: Dots, deparse_level: int = 1) -> Vector | None:
    if any(isinstance(item.value, Frame) for item in values):
        return bind_frame_rows(values)
    flipped = [
        v._replace(value=t(v.value)) if isinstance(v.value, Vector) and _is_matrix(v.value) else v
        for v in values
    ]
    result = _bind_columns(flipped, "columns", deparse_level)
    return None if result is None else t(result)


def _register_margin(name: str, axis: int, average: bool) -> None:
    @builtin(name, rowwise=axis == 1)
    def margin(x: Vector, na_rm: bool = False, dims: int = 1) -> Vector:
        x = as_matrix(x) if isinstance(x, Frame) else x
        if x.dim and not x.holds_numbers:
            raise RFormulaError("'x' must be numeric or complex")
        shape = x.dim or ()
        if len(shape) < 2:
            raise RFormulaError("'x' must be an array of at least two dimensions")
        if not 0 < dims < len(shape):
            raise RFormulaError("invalid 'dims'")
        cells = x.data.reshape((prod(shape[:dims]), prod(shape[dims:])), order="F")
        present = ~np.isnan(cells) if na_rm else np.True_
        totals = cells.sum(axis, np.longdouble, where=present)
        if average:
            totals /= present.sum(axis) if na_rm else cells.shape[axis]
        kept = slice(dims) if axis else slice(dims, None)
        if len(shape[kept]) == 1:
            return doubles(totals, labels_of(x)[kept][0])
        sides = {
            key: x.attributes[key][kept]
            for key in ("dim", "dimnames", "dimnames_names")
            if key in x.attributes
        }
        return doubles(totals).with_attributes(sides)


_register_margin("rowSums", 1, average=False)
_register_margin("rowMeans", 1, average=True)
_register_margin("colSums", 0, average=False)
_register_margin("colMeans", 0, average=True)
