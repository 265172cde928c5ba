"""Replacing the cells, rows and columns of data frames."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, warn
from rformula.evaluation.builtins.indexing import cell_positions
from rformula.evaluation.builtins.matrices import check_fit
from rformula.evaluation.builtins.operands import recycled
from rformula.evaluation.matching import EMPTY
from rformula.scripts.commands.data.replacing_elements import filled, places, with_elements
from rformula.values.coercion import as_texts
from rformula.values.labels import counts_rows, label_texts, made_unique
from rformula.values.results import as_data
from rformula.values.vectors import Factor, Frame, Positions, Value, Vector, doubles, logicals

_MISSING = "missing values are not allowed in subscripted assignments of data frames"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _whole_column(value: Vector, rows: int) -> Vector:
    count = value.row_count
    if count != rows:
        if not count or count > rows or rows % count or value.dim:
            raise RFormulaError(f"replacement has {_counted(count, 'row')}, data has {rows}")
        value = value.take_rows(recycled(np.arange(count), rows))
    return value if value.kind == "list" or not value.attributes else value.with_attributes({"names": None})


def _column_places(frame: Frame, index: Value) -> tuple[list[int], list[str]]:
    """The positions of some columns, and the names of all once the new ones are there."""
    where, length, added = places(index, len(frame), frame.names)
    if (where < 0).any():
        raise RFormulaError(_MISSING)
    if not set(range(len(frame), length)) <= set(where.tolist()):
        raise RFormulaError("new columns would leave holes after existing columns")
    return where.tolist(), [*frame.names, *(added or (f"V{n + 1}" for n in range(len(frame), length)))]


def _rebuilt(frame: Frame, names: Sequence[str], changes: dict[int, Value]) -> Frame:
    columns = dict(enumerate(frame.data)) | changes
    kept = [position for position in range(len(names)) if columns[position] is not None]
    return frame.like([names[position] for position in kept], [columns[position] for position in kept])


def with_column(frame: Frame, index: Value, value: Value) -> Frame:
    """`frame[[index]] <- value`."""
    (position,), names = _column_places(frame, index)
    if value is not None and not isinstance(value := as_data(value), Vector):
        raise RFormulaError("a column of a data frame must be a vector, a matrix or a list")
    column = None if value is None else _whole_column(value, frame.row_count)
    return _rebuilt(frame, names, {position: column})


def _with_rows(frame: Frame, index: Value) -> tuple[Frame, Positions]:
    """The frame with any new rows that the index names, and the positions of the rows."""
    where, length, added = places(index, frame.row_count, frame.index)
    if (where < 0).any():
        raise RFormulaError(_MISSING)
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


def _by_column(value: Vector, rows: int, columns: int) -> list[Value]:
    """The part of the value that goes to each column."""
    if value.kind == "list":
        if len(value) > columns:
            warn(f"provided {len(value)} variables to replace {columns} variables")
        return list(recycled(value.data, columns))
    if columns == 1:
        return [value]
    cells = rows * columns
    if len(value) < cells and (not len(value) or cells % len(value)):
        raise RFormulaError(f"replacement has {_counted(len(value), 'item')}, need {cells}")
    if len(value) > cells:
        check_fit(len(value), rows, columns)
    value = (
        Vector("character", as_texts(value)) if isinstance(value, Factor) else Vector(value.kind, value.data)
    )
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


def _with_part(column: Vector | None, rows: Positions, part: Vector, row_count: int) -> Vector:
    if column is None:
        column = part.take_rows(np.full(row_count, -1)).with_attributes({"names": None})
    if len(column.dim or ()) == 2:
        return with_elements(column, [doubles(rows + 1), EMPTY], part)
    return filled(column, rows, part if len(part) <= 1 or not len(rows) else _whole_column(part, len(rows)))


def with_cells(frame: Frame, indices: Sequence[Value], value: Vector | None) -> Frame:
    """`frame[indices] <- value`."""
    if len(indices) > 2:
        raise RFormulaError("need 0, 1, or 2 subscripts")
    row_index, column_index = [EMPTY, EMPTY, *indices][-2:]
    if len(indices) == 1 and len(getattr(column_index, "dim", None) or ()) == 2:
        return _with_cells_at(frame, column_index, logicals([]) if value is None else value)
    columns, names = _column_places(frame, column_index)
    if value is None:
        if row_index is not EMPTY:
            raise RFormulaError("replacement has length zero")
        return _rebuilt(frame, names, dict.fromkeys(columns))
    if value.kind == "list" and value.names and getattr(column_index, "kind", "") != "character":
        for position, name in zip(columns, value.names):
            names[position] = name if position >= len(frame) and name else names[position]
    if row_index is EMPTY:
        if value.kind != "list" and len(value.dim or ()) == 2 and value.row_count == len(value):
            value = value if len(columns) > 1 or columns[0] >= len(frame) else Vector(value.kind, value.data)
        parts = _by_column(
            value if len(value) or len(columns) > 1 else value.take(np.array([-1])),
            frame.row_count,
            len(columns),
        )
        whole = [None if part is None else _whole_column(part, frame.row_count) for part in parts]
        return _rebuilt(frame, names, dict(zip(columns, whole)))
    frame, rows = _with_rows(frame, row_index)
    present = dict(enumerate(frame.data))
    parts = _by_column(value, len(rows), len(columns)) if len(rows) else [value.take(rows)] * len(columns)
    changes = {
        column: _with_part(present.get(column), rows, part, frame.row_count)
        for column, part in zip(columns, parts)
        if len(rows) or column not in present
    }
    return _rebuilt(frame, names, changes)
