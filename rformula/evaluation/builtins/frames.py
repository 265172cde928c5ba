"""Making data frames."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from itertools import compress, product
from typing import NamedTuple, cast

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, warn
from rformula.base.limits import checked_size
from rformula.evaluation.builtins.dates import as_Date, as_stamps
from rformula.evaluation.builtins.indexing import positions
from rformula.evaluation.builtins.labelling import row_index, spelt_out, with_names, with_row_names
from rformula.evaluation.builtins.operands import as_dots, factor_as_text, names_attribute, repeated
from rformula.evaluation.builtins.sides import as_one_way
from rformula.evaluation.functions import Dot, Dots, builtin
from rformula.evaluation.matching import EMPTY, Supplied
from rformula.syntax.deparser import deparse_lines
from rformula.syntax.names import make_name
from rformula.syntax.tree import Call, Node, Symbol
from rformula.values.code import tree_of
from rformula.values.coercion import as_factor, as_texts, type_name
from rformula.values.labels import NA_NAME, Labels, counts_rows, is_automatic, label_texts, made_unique
from rformula.values.results import as_data
from rformula.values.times import is_time
from rformula.values.vectors import NA_LEVEL, Factor, Frame, Value, Vector, matrix

_FILLS_A_LINE = 100  # elements, at the most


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
        levels = [each for each in dict.fromkeys(labels) if each not in (NA_LEVEL, NA_NAME)]
        factor = Factor(codes, labels).recoded(levels)
        columns.append(factor if as_factors else factor_as_text(factor))
    names = made_unique([*map(make_name, compress(names, shape))])  # a side with no levels is left out
    return Frame([*names, response], [*compress(columns, shape), Vector(table.kind, table.data)])


class _Part(NamedTuple):
    """What one argument of `data.frame` gives."""

    columns: list[tuple[str, Vector]]
    rows: int
    labels: Labels | None


def _valid_names(names: Iterable[str]) -> list[str]:
    return made_unique([make_name(spelt_out(name)) for name in names])


def _spread_out(value: Vector) -> Vector:
    """The argument as one column, as a matrix, or as a data frame."""
    if value.dim and "table" in value.classes:
        return table_as_frame(value)
    if len(value.dim or ()) == 1:
        return Vector(value.kind, value.data, names_attribute(value))
    if is_time(value):
        times = as_Date(value) if "Date" in value.classes else as_stamps(value)
        return times.with_attributes({"dim": None, "dimnames": None})
    if "tbl_df" in value.classes and isinstance(value, Frame):  # whose columns may have names within
        return value.like(value.names, (column.with_attributes({"names": None}) for column in value.data))
    if value.kind == "list" and not (isinstance(value, Frame) or value.dim or "AsIs" in value.classes):
        items = zip(value.names or [""] * len(value), value.data)
        return data_frame([Dot(tag, each, None) for tag, each in items], check_names=False)
    return value


def _part(item: Dot) -> _Part:
    name, value, node = item
    if value is None:
        return _Part([], 0, None)
    if not isinstance(value := as_data(value), Vector):
        raise RFormulaError(f'cannot coerce class ‘"{type_name(value)}"’ to a data.frame')
    value = _spread_out(value)
    labels = value.row_labels
    if isinstance(value, Frame):
        columns, labels = list(zip(value.names, value.data)), value.given_row_names
    elif value.dim and "AsIs" not in value.classes:
        columns = _matrix_columns(value)
        if labels is not None and not pd.Index(labels).is_unique:
            labels = _valid_names(label_texts(labels))
    else:
        columns = [("", value.with_attributes({"names": None}))]
        if labels is not None and not pd.Index(labels).is_unique:
            labels = None
    if len(columns) == 1:
        ((own, column),) = columns
        return _Part([(own or name or _written(value, node), column)], value.row_count, labels)
    prefix = f"{name}." if name else ""
    named = [
        (prefix + (spelt_out(own) or str(number)), column) for number, (own, column) in enumerate(columns, 1)
    ]
    return _Part(named, value.row_count, labels)


def _written(value: Vector, node: Node | None) -> str:
    """An argument with no name is named after the first line of its code."""
    if isinstance(node, Call) and node.name == "I":
        node = node.operands[0]
    if node is None:  # a range of integers is written whole, as in `1:1000`
        is_long = len(value) > _FILLS_A_LINE and value.kind != "integer"
        node = tree_of(value.take(np.arange(_FILLS_A_LINE)) if is_long else value)
    return deparse_lines(node, backtick=isinstance(node, Call))[0]


def _first_row_names(parts: list[_Part], rows: int) -> pd.Index | None:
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


def _with_given_names(frame: Frame, given: Vector) -> Frame:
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
    return Frame(frame.names, frame.data, row_index(given))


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
    checked_size(rows * sum(len(part.columns) for part in parts if part.rows < rows))
    names, columns = [], []
    for name, column in (each for part in parts for each in part.columns):
        if column.row_count < rows:
            column = repeated(column, rows)
        names.append(name)
        columns.append(as_factor(column) if stringsAsFactors and column.kind == "character" else column)
    index = _first_row_names(parts, rows) if row_names is EMPTY else None
    frame = Frame(names, columns, pd.RangeIndex(rows) if index is None else index)
    frame.was_subsetted = index is not None and is_automatic(index)
    frame = _with_given_names(frame, row_names) if isinstance(row_names, Vector) else frame
    return frame.like(_valid_names(frame.names), frame.data) if check_names else frame


def as_frame(x: Value, name: str = "x") -> Frame:
    """R's `as.data.frame` of a value at hand, with the name that a single column takes."""
    return as_data_frame(Supplied.of(None, x, Symbol(name)))


@builtin
def as_data_frame(
    x: Supplied,
    row_names: Vector | None = None,
    *,
    responseName: str = "Freq",
    col_names: Vector | None = None,
    check_names: bool = True,
    new_names: bool = False,
    stringsAsFactors: bool | None = None,
) -> Frame:
    """Text stays text by default, but the labels of a table become factors."""
    value = as_data(x.value)
    made = partial(data_frame, check_names=False, stringsAsFactors=bool(stringsAsFactors))
    classes, sides = getattr(value, "classes", ()), len(getattr(value, "dim", None) or ())
    if isinstance(value, Frame):
        frame = value if len(classes) == 1 else value.with_attributes({"class": ("data.frame",)})
    elif "table" in classes:
        frame = table_as_frame(as_one_way(value), responseName, stringsAsFactors is not False)
    elif sides > 1:
        frame = made(as_dots(_with_column_names(value)))
    elif not sides and getattr(value, "kind", None) == "list":
        items = value if col_names is None else with_names(value, col_names)
        frame = made([Dot(None, items, x.node)], check_names=check_names)
        if not (check_names or new_names or col_names):  # only then does a name that is NA become text
            frame = frame.like(map(spelt_out, frame.names), frame.data)
    elif "ts" in classes or "by" in classes:
        column = value.with_attributes({"class": None}) if "by" in classes else value
        frame = made([Dot("x", column, None)])
    else:
        frame = made([Dot(None, value, x.node)])
    return frame if row_names is None else cast(Frame, with_row_names(frame, row_names))


def _with_column_names(x: Vector) -> Vector:
    """An array as a matrix in which every column has a name."""
    names = [name or f"V{number}" for number, (name, _) in enumerate(_matrix_columns(x), 1)]
    return matrix(x.data.reshape((x.row_count, len(names)), order="F"), x.row_labels, names, x.kind)
