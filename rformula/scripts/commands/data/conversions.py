"""Turning tables, matrices and results into data frames, lists and tables."""

from __future__ import annotations

import string
from itertools import cycle, islice

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError
from rformula.evaluation.builtins import binding, frames
from rformula.evaluation.builtins.indexing import labels_of
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Dot
from rformula.evaluation.matching import EMPTY, Supplied
from rformula.scripts.commands.data.arrays import as_array
from rformula.scripts.commands.data.attributes import with_names, with_rownames
from rformula.scripts.commands.language.mapping import called
from rformula.scripts.registry import command
from rformula.values.coercion import as_texts
from rformula.values.labels import NA_NAME, made_unique
from rformula.values.results import as_data
from rformula.values.vectors import Frame, Vector, integers, texts


@command
def provideDimnames(x: Vector, sep: str = "", base: Vector | None = None, unique: bool = True) -> Vector:
    pools = cycle(map(as_texts, [texts(string.ascii_uppercase)] if base is None else base.data))
    labels = []
    for own, extent, pool in zip(labels_of(x), x.dim or (), pools):
        made = list(islice(cycle(pool), extent))
        labels.append(own if own is not None else made_unique(made, sep) if unique else made)
    return x.with_attributes({"dimnames": tuple(labels)})


@command
def as_table(x: Vector) -> Vector:
    if not x.holds_numbers and not x.dim:
        raise RFormulaError("cannot coerce to a table")
    x = as_array(x)
    return x if "table" in x.classes else provideDimnames(x).with_attributes({"class": ("table",)})


@command
def as_data_frame_table(x: Vector, *, responseName: str = "Freq", stringsAsFactors: bool = True) -> Frame:
    return frames.table_as_frame(as_table(x), responseName, stringsAsFactors)


@command
def as_data_frame_matrix(x: Vector, *, stringsAsFactors: bool = False) -> Frame:
    plain = Supplied.of(None, x.with_attributes({"class": None}))
    return frames.as_data_frame(plain, stringsAsFactors=stringsAsFactors)


@command
def as_data_frame(
    x: Supplied,
    row_names: Vector | None = None,
    *,
    responseName: str = "Freq",
    col_names: Vector | None = None,
    check_names: bool = True,
    new_names: bool = False,
    stringsAsFactors: bool | None = None,
) -> Vector:
    value = as_data(x.value)
    if isinstance(value, Frame):
        frame = value if len(value.classes) == 1 else value.with_attributes({"class": ("data.frame",)})
    elif isinstance(value, Vector) and "table" in value.classes:
        frame = frames.table_as_frame(as_array(value), responseName, stringsAsFactors is not False)
    elif getattr(value, "kind", None) == "list" and not value.dim:
        items = value if col_names is None else with_names(value, col_names)
        frame = frames.data_frame(
            [Dot(None, items, None)], check_names=check_names, stringsAsFactors=bool(stringsAsFactors)
        )
        if not (check_names or new_names or col_names):  # only then does a name that is NA become text
            frame = frame.like(["NA" if name == NA_NAME else name for name in frame.names], frame.data)
    elif isinstance(value, Vector) and len(value.dim or ()) < 2 and {"ts", "by"} & set(value.classes):
        column = value.with_attributes({"class": None}) if "by" in value.classes else value
        frame = frames.data_frame([Dot("x", column, None)])
    else:
        frame = frames.as_data_frame(x, stringsAsFactors=bool(stringsAsFactors))
    return frame if row_names is None else with_rownames(frame, row_names)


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
    scope: Environment,
    x: Vector,
    responseName: str = "Value",
    *,
    simplify: bool = True,
    allowLong: bool = True,
) -> Frame:
    """The labels of each cell, beside its value or beside the rows that it holds."""
    cells = frames.table_as_frame(provideDimnames(x), responseName, as_factors=False)
    titles = x.attributes.get("dimnames_names") or [""] * (len(cells) - 1)
    names = [title or made for title, made in zip(titles, cells.names)]
    parts = _cell_rows(x.data, responseName, allowLong) if simplify and x.kind == "list" else None
    if parts is None:
        return Frame([*names, responseName], cells.data)
    rows = called("rbind", scope, *parts)
    # R leaves a column that is a list in the shape of an array.
    shape = {"dim": (rows.row_count,), "dimnames": (None,)}
    columns = [column.with_attributes(shape) if column.kind == "list" else column for column in rows.data]
    labels = called(
        "[", scope, cells, integers(np.arange(len(x)).repeat([p.row_count for p in parts]) + 1), EMPTY
    )
    return Frame([*names, *rows.names], [*labels.data[:-1], *columns], labels.index)


@command(".row_names_info")
def row_names_info(x: Frame) -> int:
    """The number of rows, negative where their names are automatic."""
    return -x.row_count if x.given_row_names is None else x.row_count


command("rbind.data.frame")(binding.bind_frame_rows)
command("cbind.data.frame")(binding.bind_frame_columns)
