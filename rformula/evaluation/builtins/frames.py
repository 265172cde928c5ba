"""Making data frames."""

from __future__ import annotations

from itertools import compress, product
from typing import NamedTuple

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, warn
from rformula.evaluation.builtins.dates import as_Date, as_stamps
from rformula.evaluation.builtins.indexing import positions
from rformula.evaluation.builtins.operands import recycled
from rformula.evaluation.functions import Dot, Dots, builtin
from rformula.evaluation.matching import EMPTY, Supplied
from rformula.syntax.deparser import deparse_lines
from rformula.syntax.names import make_name
from rformula.syntax.tree import Call, Node
from rformula.values.code import tree_of
from rformula.values.coercion import as_factor, as_texts, type_name
from rformula.values.labels import NA_NAME, Labels, counts_rows, is_automatic, label_texts, made_unique
from rformula.values.results import as_data
from rformula.values.times import is_time
from rformula.values.vectors import NA_LEVEL, Factor, Frame, Value, Vector, matrix


def _matrix_columns(x: Vector) -> list[tuple[str, Vector]]:
    """The further dimensions of an array spread into more columns."""
    shape = (x.dim or ())[1:]
    names = [name or f"V{n}" for n, name in enumerate(x.dimnames(1) or (), 1)] or [""] * shape[0]
    if len(shape) > 1:
        sides = [x.dimnames(axis) or map(str, range(1, n + 1)) for axis, n in enumerate(shape, 1)]
        names = [".".join(cell[::-1]) if "dimnames" in x.attributes else "" for cell in product(*sides[::-1])]
    columns = x.data.reshape(len(names), x.row_count)
    return [(name, Vector(x.kind, column)) for name, column in zip(names, columns)]


def table_as_frame(table: Vector, response: str = "Freq", as_factors: bool = True) -> Frame:
    """A row for each cell, with its levels and its count."""
    shape = table.dim or ()
    titles = table.attributes.get("dimnames_names") or [""] * len(shape)
    names = [title or f"Var{number}" for number, title in enumerate(titles, 1)]
    columns: list[Vector] = []
    for axis, codes in enumerate(np.unravel_index(np.arange(len(table)), shape, order="F")):
        labels = table.dimnames(axis) or [str(number + 1) for number in range(shape[axis])]
        factor = Factor(codes, labels).recoded(
            [each for each in dict.fromkeys(labels) if each not in (NA_LEVEL, NA_NAME)]
        )
        columns.append(factor if as_factors else Vector("character", as_texts(factor)))
    names = made_unique([*map(make_name, compress(names, shape))])  # a side with no levels is left out
    return Frame([*names, response], [*compress(columns, shape), Vector(table.kind, table.data)])


class _Part(NamedTuple):
    """What one argument of `data.frame` gives."""

    columns: list[tuple[str, Vector]]
    rows: int
    labels: Labels | None


def _part(item: Dot) -> _Part:
    name, value, node = item
    if value is None:
        return _Part([], 0, None)
    if not isinstance(value := as_data(value), Vector):
        raise RFormulaError(f'cannot coerce class ‘"{type_name(value)}"’ to a data.frame')
    if value.dim and "table" in value.classes:
        value = table_as_frame(value)
    elif len(value.dim or ()) == 1:
        value = Vector(value.kind, value.data).with_attributes({"names": value.row_labels})
    elif is_time(value):
        value = (as_Date if "Date" in value.classes else as_stamps)(value).with_attributes(
            {"dim": None, "dimnames": None}
        )
    elif (
        value.kind == "list"
        and not isinstance(value, Frame)
        and "AsIs" not in value.classes
        and not value.dim
    ):
        items = zip(value.names or [""] * len(value), value.data)
        value = data_frame([Dot(tag, each, None) for tag, each in items], check_names=False)
    if "AsIs" in value.classes or not (isinstance(value, Frame) or value.dim):
        distinct = value.row_labels is not None and pd.Index(value.row_labels).is_unique
        return _Part(
            [(name or _written(value, node), value)], value.row_count, value.row_labels if distinct else None
        )
    if isinstance(value, Frame):
        parts, labels = list(zip(value.names, value.data)), value.given_row_names
    else:
        parts, labels = _matrix_columns(value), value.row_labels
        if labels is not None and not pd.Index(labels).is_unique:
            labels = made_unique(
                [make_name("NA" if each == NA_NAME else each) for each in label_texts(labels)]
            )
    if len(parts) == 1:
        parts = [(parts[0][0] or name or _written(value, node), parts[0][1])]
    else:
        prefix = f"{name}." if name else ""
        parts = [
            (prefix + ("NA" if own == NA_NAME else own or str(number)), column)
            for number, (own, column) in enumerate(parts, 1)
        ]
    return _Part(parts, value.row_count, labels)


def _written(value: Vector, node: Node | None) -> str:
    """An argument with no name is named after the first line of its code."""
    if isinstance(node, Call) and node.name == "I":
        node = node.operands[0]
    if node is None:
        node = tree_of(value.take(np.arange(100)) if len(value) > 100 and value.kind != "integer" else value)
    return deparse_lines(node, backtick=isinstance(node, Call))[0]


def _row_index(parts: list[_Part], rows: int) -> pd.Index | None:
    """The first row names that any part has."""
    for part in parts:
        if part.labels is None:
            continue
        if not counts_rows(index := pd.Index(part.labels)) and not any(label_texts(index)):
            continue
        if len(index) < rows:
            warn("row names were found from a short variable and have been discarded")
            break
        if not counts_rows(index) and NA_NAME in index:
            raise RFormulaError("row names contain missing values")
        return index
    return None


def _with_row_names(frame: Frame, given: Vector) -> Frame:
    """One name or number, for more rows than one, is the column that holds the names."""
    if len(given) == 1 and frame.row_count != 1:
        picked = positions(given, len(frame), frame.names)
        if len(picked) != 1 or picked[0] < 0:
            raise RFormulaError("'row.names' should specify one of the variables")
        others = frame.take(np.delete(np.arange(len(frame)), picked))
        given, frame = frame.data[picked[0]], Frame(others.names or (), others.data, frame.index)
    if len(given) != frame.row_count and len(frame):
        raise RFormulaError("row names supplied are of the wrong length")
    if given.missing().any():
        raise RFormulaError("row names contain missing values")
    index = pd.Index(as_texts(given))
    if not index.is_unique:
        raise RFormulaError(f"duplicate row.names: {', '.join(index[index.duplicated()].unique())}")
    are_numbers = given.kind == "integer" and not given.classes
    return Frame(frame.names, frame.data, pd.Index(given.data.astype(np.int64) - 1) if are_numbers else index)


def _recycles(column: Vector) -> bool:
    return not column.dim and "difftime" not in column.classes


@builtin
def data_frame(
    values: Dots, row_names: Value = EMPTY, check_names: bool = True, stringsAsFactors: bool = False
) -> Frame:
    parts = list(map(_part, values))
    sizes = dict.fromkeys(part.rows for part in parts)
    rows = max(sizes, default=0)
    for part in parts:
        fits = part.rows and not rows % part.rows and all(_recycles(column) for _, column in part.columns)
        if part.rows != rows and not fits:
            raise RFormulaError(f"arguments imply differing number of rows: {', '.join(map(str, sizes))}")
    names, columns = [], []
    for name, column in (each for part in parts for each in part.columns):
        if column.row_count < rows:
            column = column.take_rows(recycled(np.arange(column.row_count), rows))
        column = column if isinstance(column, Frame) else column.with_attributes({"names": None})
        names.append(name)
        columns.append(as_factor(column) if stringsAsFactors and column.kind == "character" else column)
    index = _row_index(parts, rows) if row_names is EMPTY else None
    frame = Frame(names, columns, pd.RangeIndex(rows) if index is None else index)
    frame.was_subsetted = index is not None and is_automatic(index)
    frame = _with_row_names(frame, row_names) if isinstance(row_names, Vector) else frame
    if not check_names:
        return frame
    return frame.like(made_unique([make_name("NA" if n == NA_NAME else n) for n in frame.names]), frame.data)


@builtin
def as_data_frame(x: Supplied, *, stringsAsFactors: bool = False) -> Frame:
    value = x.value
    if isinstance(value, Frame):
        return value
    if isinstance(value, Vector) and len(value.dim or ()) > 1 and "table" not in value.classes:
        labels = [name or f"V{number}" for number, (name, _) in enumerate(_matrix_columns(value), 1)]
        cells = value.data.reshape((value.row_count, len(labels)), order="F")
        value = matrix(cells, value.row_labels, labels, value.kind)
    is_list = getattr(value, "kind", None) == "list"
    return data_frame([Dot(None, value, x.node)], check_names=is_list, stringsAsFactors=stringsAsFactors)
