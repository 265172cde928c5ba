"""Making data frames."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, warn
from rformula.evaluation.builtins.combining import concatenated
from rformula.evaluation.builtins.operands import recycled
from rformula.evaluation.functions import Dot, Dots, builtin
from rformula.evaluation.matching import Supplied
from rformula.syntax.deparser import deparse
from rformula.syntax.names import make_name
from rformula.syntax.tree import Call, Constant
from rformula.values.coercion import as_factor, as_kind, as_texts, type_name
from rformula.values.labels import NA_NAME, counts_rows, is_automatic, label_texts, made_unique
from rformula.values.vectors import NA_LEVEL, Factor, Frame, Value, Vector


def _matrix_columns(x: Vector) -> list[Vector]:
    labels = None if x.row_labels is None else {"names": x.row_labels}
    return [Vector(x.kind, np.ascontiguousarray(column), labels) for column in x.array.T]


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
    return Frame([*map(make_name, names), response], [*columns, Vector(table.kind, table.data)])


def _columns(item: Dot) -> Iterator[tuple[str, Vector]]:
    """The named columns that one argument of `data.frame` gives."""
    name, value, node = item
    if value is None:
        return
    if not isinstance(value, Vector):
        raise RFormulaError(f'cannot coerce class ‘"{type_name(value)}"’ to a data.frame')
    if value.dim and "table" in value.classes:
        value = table_as_frame(value)
    elif len(value.dim or ()) == 1:
        value = Vector(
            value.kind, value.data, None if value.row_labels is None else {"names": value.row_labels}
        )
    if isinstance(node, Call) and node.name == "I":
        node = node.operands[0]
    written = name or (deparse(node, backtick=isinstance(node, Call)) if node else "")
    if "AsIs" in value.classes or not (value.kind == "list" or len(value.dim or ()) == 2):
        yield written, value
        return
    if isinstance(value, Frame):
        parts = list(zip(value.names, value.data))
    elif value.kind == "list":
        inner = zip(value.names or [f"V{i + 1}" for i in range(len(value))], value.data)
        parts = [part for label, each in inner for part in _columns(Dot(label, each, None))]
    else:
        columns = _matrix_columns(value)
        parts = list(zip(value.dimnames(1) or [""] * len(columns), columns))
    for number, (label, column) in enumerate(parts, 1):
        if len(parts) == 1:
            yield label or written, column
        else:
            yield (f"{name}." if name else "") + (label or str(number)), column


def _row_index(sources: list[Value], rows: int) -> pd.Index:
    """The first row names among the sources that tell all rows apart."""
    for source in sources:
        labels = source.row_labels if isinstance(source, Vector) and "table" not in source.classes else None
        if labels is None or len(labels) != rows or (source.kind == "list" and not isinstance(source, Frame)):
            continue
        index = pd.Index(labels)
        if index.is_unique and not is_automatic(index):
            return index
    return pd.RangeIndex(rows)


@builtin
def data_frame(
    values: Dots, row_names: Vector | None = None, check_names: bool = True, stringsAsFactors: bool = False
) -> Frame:
    groups = [parts for item in values if (parts := list(_columns(item)))]
    sizes = dict.fromkeys(column.row_count for parts in groups for _, column in parts)
    rows = max(sizes, default=0)
    if any(size != rows and (not size or rows % size) for size in sizes):
        raise RFormulaError(f"arguments imply differing number of rows: {', '.join(map(str, sizes))}")
    names, columns = [], []
    for name, column in (part for parts in groups for part in parts):
        if column.row_count < rows:
            column = column.take_rows(recycled(np.arange(column.row_count), rows))
        column = column.with_attributes({"names": None})
        names.append(name)
        columns.append(as_factor(column) if stringsAsFactors and column.kind == "character" else column)
    if row_names is None:
        index = _row_index([item.value for item in values] + [parts[0][1] for parts in groups], rows)
    elif len(index := pd.Index(as_texts(row_names))) != rows:
        raise RFormulaError("row names supplied are of the wrong length")
    elif not index.is_unique:
        raise RFormulaError(f"duplicate row.names: {', '.join(index[index.duplicated()].unique())}")
    return Frame(made_unique(list(map(make_name, names))) if check_names else names, columns, index)


@builtin
def as_data_frame(x: Supplied, *, stringsAsFactors: bool = False) -> Frame:
    value = x.value
    if isinstance(value, Frame):
        return value
    is_matrix = isinstance(value, Vector) and len(value.dim or ()) == 2
    if is_matrix:
        names = value.dimnames(1) or [""] * value.dim[1]
        labels = [name or f"V{number}" for number, name in enumerate(names, 1)]
        value = value.with_attributes({"dimnames": (value.row_labels, labels), "class": None})
    is_list = getattr(value, "kind", None) == "list"
    return data_frame([Dot(None, value, x.node)], check_names=is_list, stringsAsFactors=stringsAsFactors)


def _as_cell(value: Vector, column: Vector | None) -> Vector:
    """Only another data frame can add levels to a factor."""
    if not isinstance(column, Factor):
        return value
    cell = as_factor(value).recoded(column.levels)
    if (cell.missing() & ~value.missing()).any():
        warn("invalid factor level, NA generated")
    return Factor(cell.codes, column.levels, column.ordered)


def _as_rows(value: Vector, model: Frame) -> Frame:
    """An argument of `rbind` as a frame with the model's columns, in the model's order."""
    if not isinstance(value, Frame):
        if value.dim:
            value = data_frame([Dot(None, value, None)], check_names=False)
        else:
            cells = recycled(as_kind(value, "list"), len(model))
            names = value.names if value.kind == "list" and value.names else model.names
            value = Frame(names, [_as_cell(cell, model.column(name)) for name, cell in zip(names, cells)])
    if len(value) != len(model):
        raise RFormulaError("numbers of columns of arguments do not match")
    if set(value.names) != set(model.names):
        raise RFormulaError("names do not match previous names")
    return Frame(model.names, [value.data[value.names.index(name)] for name in model.names], value.index)


def _first_row(value: Vector) -> Frame:
    """With no data frame to follow, a row names its own columns."""
    if value.dim:
        return as_data_frame(Supplied.of(None, value))
    cells = as_kind(value, "list")
    written = (deparse(Constant(cell.data[0], cell.kind)) for cell in cells)
    return Frame(value.names or made_unique(list(map(make_name, written))), cells)


def _stacked(parts: tuple[Vector, ...]) -> Vector:
    if any(part.dim for part in parts):
        raise RFormulaError("matrix columns cannot be bound by row")
    if isinstance(parts[0], Factor):
        return concatenated([as_factor(part) for part in parts])
    return concatenated([Vector("character", as_texts(p)) if isinstance(p, Factor) else p for p in parts])


def _options_apart(values: Dots, *names: str) -> tuple[Dots, dict[str, Value]]:
    """`cbind` and `rbind` take some further arguments only where there is a data frame."""
    options = {item.name: item.value for item in values if item.name in names}
    return [item for item in values if item.name not in options], options


def _is_true(value: Value, default: bool) -> bool:
    return default if value is None else bool(as_kind(value, "logical")[0])


def bind_frame_columns(values: Dots) -> Frame:
    values, options = _options_apart(values, "row.names", "stringsAsFactors")
    return data_frame(
        values, options.get("row.names"), False, _is_true(options.get("stringsAsFactors"), False)
    )


def bind_frame_rows(values: Dots) -> Frame:
    """R's `rbind` where there is a data frame among the arguments."""
    values, options = _options_apart(values, "make.row.names", "stringsAsFactors")
    if _is_true(options.get("stringsAsFactors"), False):
        raise RFormulaError("rbind(stringsAsFactors = TRUE) is not supported")
    given = [item for item in values if isinstance(item.value, Vector) and len(item.value)]
    model = next((item.value for item in given if isinstance(item.value, Frame)), None)
    if model is None:
        model = _first_row(given[0].value) if given else Frame([], [])
    frames = [_as_rows(item.value, model) for item in given]
    columns = [_stacked(parts) for parts in zip(*(frame.data for frame in frames))]
    is_plain = all(is_automatic(frame.index) for frame in frames) and not any(item.name for item in given)
    is_named = _is_true(options.get("make.row.names"), True) and not is_plain
    index = _bound_row_names(given, frames) if is_named else None
    return Frame(model.names, columns, index).with_attributes({"class": model.classes})


def _bound_row_names(given: Dots, frames: list[Frame]) -> pd.Index:
    """Numbered rows count on from those before, for as long as those are numbered from one too."""
    labels: list[str] = []
    counting = True
    for item, frame in zip(given, frames):
        own = label_texts(frame.index)
        counting = counting and not item.name and is_automatic(frame.index)
        if item.name:
            labels += [f"{item.name}.{label}" for label in own] if len(own) > 1 else [item.name] * len(own)
        elif counting or (item.value.kind != "list" and not item.value.dim):
            labels += label_texts(frame.index + len(labels))
        else:
            labels += own
    unique = made_unique(labels, separator="")
    are_numbers = unique == labels and all(counts_rows(f.index) and not i.name for i, f in zip(given, frames))
    return pd.Index(np.array(labels, np.int64) - 1 if are_numbers else unique)
