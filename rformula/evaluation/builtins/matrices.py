"""Making matrices, and sums along their sides."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, prod

import numpy as np

from rformula.base.errors import RFormulaError, warn
from rformula.base.limits import LARGEST_INTEGER, checked_size
from rformula.base.numbers import NA
from rformula.evaluation.builtins.binding import bind_frame_columns, bind_frame_rows
from rformula.evaluation.builtins.combining import bare_data
from rformula.evaluation.builtins.factors import as_codes
from rformula.evaluation.builtins.labelling import with_dimnames
from rformula.evaluation.builtins.operands import (
    bare,
    check_not_fields,
    element_labels,
    factor_as_text,
    frame_cells,
    recycled,
)
from rformula.evaluation.builtins.sides import sides_of, vector_or_array
from rformula.evaluation.functions import Dots, builtin
from rformula.evaluation.matching import EMPTY
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Node, Symbol
from rformula.values.clocks import as_fields
from rformula.values.coercion import as_numbers, common_kind, type_name
from rformula.values.results import as_data
from rformula.values.vectors import Factor, Frame, Value, Vector, doubles, is_matrix, logicals, matrix

_LONGEST_LABEL = 10


def check_fit(length: int, rows: int, columns: int) -> None:
    """Warn if so many values do not fill a matrix evenly."""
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
    data = logicals(NA) if data is EMPTY else factor_as_text(_vector_data(data))
    nrow, ncol = _extent(nrow, "nrow"), _extent(ncol, "ncol")
    if len(data) and {nrow, ncol} == {0, None}:
        raise RFormulaError("data is too long")
    if nrow is None and ncol is None:
        ncol = 1
    rows = ceil(len(data) / (ncol or 1)) if nrow is None else nrow
    columns = ceil(len(data) / (rows or 1)) if ncol is None else ncol
    checked_size(max(rows, 1) * max(columns, 1))
    check_fit(len(data), rows, columns)
    values = recycled(data.data, rows * columns).reshape((rows, columns), order="C" if byrow else "F")
    return with_dimnames(matrix(values, kind=data.kind), dimnames)


@builtin
def as_matrix(x: Value) -> Vector:
    x = _vector_data(x)
    if isinstance(x, Frame):
        return frame_cells(x)
    if is_matrix(x):
        return x
    cells = factor_as_text(x)
    return matrix(cells.data[:, None], element_labels(x), kind=cells.kind)


@builtin
def t(x: Value) -> Vector:
    if not isinstance(x := as_data(x), Vector) or len(x.dim or ()) > 2:
        raise RFormulaError("argument is not a matrix")
    if isinstance(x, Frame):
        x = as_matrix(x)
    if isinstance(x, Factor):
        codes = t(bare(x))
        return Factor(as_codes(codes.data), x.levels, x.ordered, codes.attributes)
    kept = x.other_attributes() if "ts" not in x.classes else {}
    if titles := x.attributes.get("dimnames_names"):
        kept["dimnames_names"] = tuple(titles[::-1]) if len(titles) == 2 else ("", *titles)
    x = as_matrix(x)
    return matrix(x.array.T, x.dimnames(1), x.row_labels, x.kind).with_attributes(kept)


@builtin
def diag(
    x: Vector | None = EMPTY, nrow: int | None = None, ncol: int | None = None, names: bool = True
) -> Vector:
    has_size = nrow is not None or ncol is not None
    if x is EMPTY or x is None:
        x = doubles([] if x is None else 1)
    elif is_matrix(x):
        if has_size:
            raise RFormulaError("'nrow' or 'ncol' cannot be specified when 'x' is a matrix")
        return _diagonal(x, names)
    elif len(x) == 1 and not has_size:
        nrow, x = _extent(doubles(as_numbers(x)), "nrow"), doubles(1)
    height = len(x) if nrow is None else nrow
    width = height if ncol is None else ncol
    if min(height, width) < 0:
        raise RFormulaError("invalid 'nrow' value (< 0)")
    values = np.zeros(checked_size(height * width)).reshape(height, width)
    if values.size and not len(x):
        raise RFormulaError("'x' must have positive length")
    np.fill_diagonal(values, as_numbers(as_fields(x)))
    return matrix(values, kind=x.kind if x.kind in ("logical", "integer") else "double")


def _diagonal(x: Vector, with_labels: bool) -> Vector:
    """It has names where the rows and the columns agree on them."""
    values = np.diagonal(x.array).copy()
    rows, columns = (list(x.dimnames(axis) or ())[: len(values)] for axis in (0, 1))
    return Vector(x.kind, values, {"names": rows} if with_labels and rows and rows == columns else None)


def _bound_length(parts: Sequence[tuple[int, Vector]], side: str) -> int:
    """How long the bound vectors become, with R's complaints about those that do not fit."""
    sizes = [(number, part.row_count) for number, part in parts if is_matrix(part)]
    length = sizes[0][1] if sizes else max(len(part) for _, part in parts)
    for number, size in sizes:
        if size != length:
            raise RFormulaError(f"number of {side} of matrices must match (see arg {number})")
    for number, part in parts:
        if not is_matrix(part) and len(part) and (length % len(part) or len(part) > length):
            warn(f"number of {side} of result is not a multiple of vector length (arg {number})")
            break
    return length


def _written_label(node: Node | None, deparse_level: int) -> str:
    if isinstance(node, Symbol) and deparse_level:
        return node.name
    written = deparse(node) if node is not None and deparse_level == 2 else ""
    return written if len(written) <= _LONGEST_LABEL else f"{written[:_LONGEST_LABEL]}..."


def _bind_columns(values: Dots, side: str, deparse_level: int) -> Vector | None:
    values = [item._replace(value=as_data(as_fields(item.value))) for item in values]
    for item in values:
        if not isinstance(item.value, Vector | None):
            raise RFormulaError(f"cannot create a matrix from type '{type_name(item.value)}'")
    numbered = [(number, item.value) for number, item in enumerate(values, 1) if item.value is not None]
    if not numbered:
        return None
    length, kind = _bound_length(numbered, side), common_kind([part for _, part in numbered])
    kept = [v for v in values if v.value is not None and (len(v.value) or is_matrix(v.value) or not length)]
    checked_size(sum(max(len(item.value), length) for item in kept))
    columns: list[str] = []
    blocks = []
    for name, part, node in kept:
        if is_matrix(part):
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
    flipped = [item._replace(value=t(item.value)) if is_matrix(item.value) else item for item in values]
    result = _bind_columns(flipped, "columns", deparse_level)
    return None if result is None else t(result)


@builtin("Pair")
def paired_columns(x: Vector, y: Vector) -> Vector:
    if len(x) != len(y):
        raise RFormulaError("'x' and 'y' must have the same length")
    pairs = matrix(np.column_stack((as_numbers(x), as_numbers(y))), None, ("x", "y"))
    return pairs.with_attributes({"class": ("Pair",)})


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
        sides = sides_of(x)
        return vector_or_array(doubles(totals), sides[:dims] if axis else sides[dims:])


_register_margin("rowSums", 1, average=False)
_register_margin("rowMeans", 1, average=True)
_register_margin("colSums", 0, average=False)
_register_margin("colMeans", 0, average=True)
