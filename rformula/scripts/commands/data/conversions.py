"""Turning arrays and lists into tables and data frames."""

from __future__ import annotations

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError
from rformula.evaluation.builtins.binding import bind_frame_columns, bind_frame_rows
from rformula.evaluation.builtins.frames import as_data_frame, table_as_frame
from rformula.evaluation.builtins.indexing import as_subscript, part
from rformula.evaluation.builtins.operands import as_dots
from rformula.evaluation.builtins.sides import as_one_way
from rformula.evaluation.matching import EMPTY, Supplied
from rformula.scripts.commands.data.attributes import provideDimnames
from rformula.scripts.registry import command
from rformula.values.vectors import Frame, Vector


@command
def as_table(x: Vector) -> Vector:
    if not x.holds_numbers and not x.dim:
        raise RFormulaError("cannot coerce to a table")
    x = as_one_way(x)
    return x if "table" in x.classes else provideDimnames(x).with_attributes({"class": ("table",)})


@command
def as_data_frame_table(x: Vector, *, responseName: str = "Freq", stringsAsFactors: bool = True) -> Frame:
    return table_as_frame(as_table(x), responseName, stringsAsFactors)


@command
def as_data_frame_matrix(x: Vector, *, stringsAsFactors: bool = False) -> Frame:
    plain = Supplied.of(None, x.with_attributes({"class": None}))
    return as_data_frame(plain, stringsAsFactors=stringsAsFactors)


@command
def list2DF(x: Vector | None = None, nrow: int = 0) -> Frame:
    columns = [] if x is None else x.data.tolist()
    if len(set(map(len, columns))) > 1:
        raise RFormulaError("all variables should have the same length")
    return Frame((x and x.names) or [""] * len(columns), columns, None if columns else pd.RangeIndex(nrow))


def _cell_rows(cells: np.ndarray, name: str, allow_long: bool) -> list[Frame] | None:
    """What each cell holds as rows of the same columns, if all fit."""
    if not all(isinstance(cell, Vector) for cell in cells):
        return None
    titles, sizes = {tuple(cell.names or ()) for cell in cells}, set(map(len, cells))
    if titles == {()} and (allow_long or sizes == {1}):
        return [Frame([name], [cell]) for cell in cells]
    if len(titles) > 1 or len(sizes) > 1:
        return None
    names = titles.pop() or [f"{name}{place + 1}" for place in range(sizes.pop())]
    places = np.arange(len(names))[:, None]
    return [
        cell if isinstance(cell, Frame) else Frame(names, (Vector(cell.kind, cell.data[at]) for at in places))
        for cell in cells
    ]


@command
def array2DF(
    x: Vector,
    responseName: str = "Value",
    *,
    simplify: bool = True,
    allowLong: bool = True,
) -> Frame:
    """The labels of each cell, beside its value or beside the rows that it holds."""
    cells = table_as_frame(provideDimnames(x), responseName, as_factors=False)
    titles = x.attributes.get("dimnames_names") or [""] * (len(cells) - 1)
    names = [title or made for title, made in zip(titles, cells.names)]
    parts = _cell_rows(x.data, responseName, allowLong) if simplify and x.kind == "list" else None
    if parts is None:
        return Frame([*names, responseName], cells.data)
    rows = bind_frame_rows(as_dots(*parts))
    # R leaves a column that is a list in the shape of an array.
    shape = {"dim": (rows.row_count,), "dimnames": (None,)}
    columns = [column.with_attributes(shape) if column.kind == "list" else column for column in rows.data]
    labels = part(cells, as_subscript(np.arange(len(x)).repeat([each.row_count for each in parts])), EMPTY)
    return Frame([*names, *rows.names], [*labels.data[:-1], *columns], labels.index)


@command(".row_names_info")
def row_names_info(x: Frame) -> int:
    """The number of rows, negative where their names are automatic."""
    return -x.row_count if x.given_row_names is None else x.row_count


command("rbind.data.frame")(bind_frame_rows)
command("cbind.data.frame")(bind_frame_columns)
