"""Replacing the cells, rows and columns of data frames."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.evaluation.builtins.indexing import cell_positions
from rformula.evaluation.builtins.matrices import check_fit
from rformula.evaluation.builtins.operands import factor_as_text, recycled, repeated
from rformula.evaluation.builtins.replacing import Places, filled, places, with_elements
from rformula.evaluation.matching import EMPTY
from rformula.printing.cells import counted
from rformula.values.clocks import as_fields
from rformula.values.labels import Labels, counts_rows, label_texts, made_unique
from rformula.values.results import as_data
from rformula.values.vectors import Frame, Positions, Value, Vector, doubles, is_matrix, logicals, objects

_MISSING = "missing values are not allowed in subscripted assignments of data frames"


def _whole_column(value: Vector, rows: int) -> Vector:
    count = value.row_count
    if count != rows:
        if not count or count > rows or rows % count or len(value.dim or ()) > 1:
            raise RFormulaError(f"replacement has {counted(count, 'row')}, data has {rows}")
        value = repeated(value, rows)
    if value.kind == "list" or not value.attributes:
        return value
    labels = ("dimnames", "dimnames_names") if len(value.dim or ()) == 1 else ("names",)
    return value.with_attributes(dict.fromkeys(labels))


def _checked_places(index: Value, length: int, labels: Labels) -> Places:
    columns = index.data if isinstance(index, Frame) else [index]
    if any(isinstance(each, Vector) and each.missing().any() for each in columns):
        raise RFormulaError(_MISSING)
    if (found := places(index, length, labels)).where.min(initial=0) < 0:
        raise RFormulaError(_MISSING)
    return found


def _column_places(frame: Frame, index: Value) -> tuple[list[int], list[str]]:
    """The positions of some columns, and the names of all once the new ones are there."""
    where, length, added = _checked_places(index, len(frame), frame.names)
    chosen = where.tolist()
    if not set(range(len(frame), length)) <= set(chosen):
        raise RFormulaError("new columns would leave holes after existing columns")
    if len(set(chosen)) < len(chosen) and not added:
        raise RFormulaError("duplicate subscripts for columns")
    return chosen, [*frame.names, *(added or (f"V{n + 1}" for n in range(len(frame), length)))]


def _rebuilt(frame: Frame, names: Sequence[str], changes: dict[int, Value]) -> Frame:
    columns = dict(enumerate(frame.data)) | changes
    kept = [position for position in range(len(names)) if columns[position] is not None]
    return frame.like([names[position] for position in kept], [columns[position] for position in kept])


def with_column(frame: Frame, index: Value, value: Value) -> Frame:
    """`frame[[index]] <- value`."""
    (position,), names = _column_places(frame, index)
    if value is not None and not isinstance(value := as_data(value), Vector):
        raise Unsupported("a column of a data frame must be a vector, a matrix or a list")
    column = None if value is None else _whole_column(value, frame.row_count)
    return _rebuilt(frame, names, {position: column})


def _with_rows(frame: Frame, index: Value) -> tuple[Frame, Positions]:
    """The frame with any new rows that the index names, and the positions of the rows."""
    where, length, added = _checked_places(index, frame.row_count, frame.index)
    if length == frame.row_count:
        return frame, where
    if index.kind == "logical" and (where >= frame.row_count).any():
        raise RFormulaError("non-existent rows not allowed", hint="There are more flags than rows.")
    numbers = pd.RangeIndex(frame.row_count, length)
    labels = frame.index.append(numbers) if counts_rows(frame.index) and not added else None
    if labels is None or not labels.is_unique:
        labels = pd.Index(made_unique([*label_texts(frame.index), *(added or label_texts(numbers))]))
    rows = np.concatenate([np.arange(frame.row_count), np.full(len(numbers), -1)])
    return frame.like(frame.names, [column.take_rows(rows) for column in frame.data], labels), where


def _fitted(item: Value, rows: int, number: int) -> Value:
    """An item of a list that is to fill so many rows. One that is too long is cut."""
    if not isinstance(item, Vector) or item.row_count in (0, 1, rows):
        return item
    count = item.row_count
    if is_matrix(item) or isinstance(item, Frame):
        raise RFormulaError(
            f"replacement element {number} is a matrix/data frame of {counted(count, 'row')}, need {rows}"
        )
    if count < rows and rows % count:
        raise RFormulaError(f"replacement element {number} has {count} rows, need {rows}")
    if count > rows:
        warn(f"replacement element {number} has {count} rows to replace {rows} rows")
    return repeated(item, rows)


def _by_column(value: Vector, rows: int, columns: int) -> list[Value]:
    """The part of the value that goes to each column."""
    if value.kind == "list":
        items = objects(_fitted(item, rows, number) for number, item in enumerate(value.data, 1))
        if len(value) > columns:
            warn(f"provided {len(value)} variables to replace {columns} variables")
        return list(recycled(items, columns))
    if columns == 1:
        return [value]
    cells = rows * columns
    if len(value) < cells and (not len(value) or cells % len(value)):
        raise RFormulaError(f"replacement has {counted(len(value), 'item')}, need {cells}")
    if len(value) > cells:
        check_fit(len(value), rows, columns)
    value = factor_as_text(value)
    value = Vector(value.kind, value.data)
    return [value.take(part) for part in recycled(np.arange(len(value)), cells).reshape(columns, rows)]


def _with_cells_at(frame: Frame, index: Vector, value: Vector) -> Frame:
    """`frame[index] <- value`, where the index is a matrix of flags or of coordinates."""
    shape = frame.row_count, len(frame)
    if index.kind != "logical":
        where = cell_positions(Vector("logical", np.empty(0), {"dim": shape}), index)
    elif index.dim == shape:
        where = np.flatnonzero(index.data == 1)
    else:
        raise RFormulaError("unsupported matrix index in replacement")
    if len(value) > 1 and len(where) % len(value):
        raise RFormulaError("'value' is the wrong length")
    if len(where) and not len(value):
        raise RFormulaError("replacement has length zero")
    columns, rows = np.divmod(where, max(frame.row_count, 1))
    sources = recycled(np.arange(len(value)), len(where))
    changes = {
        column: filled(frame.data[column], rows[columns == column], value.take(sources[columns == column]))
        for column in np.unique(columns).tolist()
    }
    return _rebuilt(frame, frame.names, changes)


def _with_part(column: Vector | None, rows: Positions, part: Vector | None, row_count: int) -> Vector:
    if part is None:
        raise RFormulaError("replacement has length zero")
    if column is None:
        column = part.take_rows(np.full(row_count, -1)).with_attributes({"names": None})
    if is_matrix(column):
        return with_elements(column, [doubles(rows + 1), EMPTY], part)
    return filled(column, rows, part if len(part) <= 1 or not len(rows) else _whole_column(part, len(rows)))


def _with_whole_columns(frame: Frame, columns: list[int], names: list[str], value: Vector) -> Frame:
    is_one_column = value.kind != "list" and is_matrix(value) and value.row_count == len(value)
    if is_one_column and len(columns) == 1 and columns[0] < len(frame):
        value = Vector(value.kind, value.data)
    if not len(value) and len(columns) <= 1:
        value = value.take(np.array([-1]))
    parts = _by_column(value, frame.row_count, len(columns))
    whole = [None if part is None else _whole_column(part, frame.row_count) for part in parts]
    return _rebuilt(frame, names, dict(zip(columns, whole)))


def with_cells(frame: Frame, indices: Sequence[Value], value: Vector | None) -> Frame:
    """`frame[indices] <- value`."""
    if len(indices) > 2:
        raise RFormulaError("need 0, 1, or 2 subscripts")
    row_index, column_index = [EMPTY, EMPTY, *indices][-2:]
    if len(indices) == 1 and is_matrix(column_index):
        return _with_cells_at(frame, column_index, logicals([]) if value is None else value)
    columns, names = _column_places(frame, column_index)
    if value is None:
        if row_index is EMPTY:
            return _rebuilt(frame, names, dict.fromkeys(columns))
        value = logicals([])
    value = as_fields(value)
    if value.kind == "list" and value.names and getattr(column_index, "kind", "") != "character":
        for position, name in zip(columns, value.names):
            if name and position >= len(frame):  # a new column takes the name of its item
                names[position] = name
    if row_index is EMPTY:
        return _with_whole_columns(frame, columns, names, value)
    frame, rows = _with_rows(frame, row_index)
    present = dict(enumerate(frame.data))
    parts = _by_column(value, len(rows), len(columns)) if len(rows) else [value.take(rows)] * len(columns)
    changes = {
        column: _with_part(present.get(column), rows, part, frame.row_count)
        for column, part in zip(columns, parts)
        if len(rows) or column not in present
    }
    return _rebuilt(frame, names, changes)
