"""Turning tables, matrices and results into data frames, lists and tables."""

from __future__ import annotations

import string

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.evaluation.builtins import frames
from rformula.evaluation.builtins.indexing import labels_of
from rformula.evaluation.builtins.operands import names_attribute
from rformula.evaluation.functions import Dot
from rformula.evaluation.matching import Supplied
from rformula.scripts.code import tree_of
from rformula.scripts.commands.arrays import as_array
from rformula.scripts.commands.attributes import with_names, with_rownames
from rformula.scripts.registry import command
from rformula.syntax.deparser import deparse
from rformula.values.coercion import as_texts
from rformula.values.labels import made_unique
from rformula.values.results import as_data
from rformula.values.vectors import Frame, Value, Vector, texts


def _letters(count: int) -> list[str]:
    return made_unique([string.ascii_uppercase[position % 26] for position in range(count)], separator="")


@command
def as_table(x: Vector) -> Vector:
    if not x.holds_numbers and not x.dim:
        raise RFormulaError("cannot coerce to a table")
    x = as_array(x)
    labels = (_letters(extent) if own is None else own for own, extent in zip(labels_of(x), x.dim or ()))
    return x if "table" in x.classes else x.with_attributes({"dimnames": tuple(labels), "class": ("table",)})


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
    stringsAsFactors: bool | None = None,
) -> Vector:
    value = as_data(x.value)
    if isinstance(value, Frame):
        frame = value if len(value.classes) == 1 else value.with_attributes({"class": ("data.frame",)})
    elif isinstance(value, Vector) and "table" in value.classes:
        frame = frames.table_as_frame(as_array(value), responseName, stringsAsFactors is not False)
    elif getattr(value, "kind", None) == "list" and not value.dim:
        items = value if col_names is None else with_names(value, col_names)
        frame = frames.data_frame([Dot(None, items, None)], None, check_names, bool(stringsAsFactors))
    else:
        frame = frames.as_data_frame(x, stringsAsFactors=bool(stringsAsFactors))
    return frame if row_names is None else with_rownames(frame, row_names)


@command
def as_character(x: Vector) -> Vector:
    """An item of a list that is not a single value gives the code that would make it."""
    if x.kind != "list":
        return Vector("character", as_texts(x))
    return texts(map(_item_text, x.data))


def _item_text(item: Value) -> str | None:
    if isinstance(item, Vector) and item.kind != "list":
        item = Vector(item.kind, item.data, None if len(item) == 1 else names_attribute(item))
        if len(item) == 1:
            return as_texts(item)[0]
        if item.kind == "integer" and (np.diff(item.data) != 1).any():
            item = Vector("double", item.data, item.attributes)
    return deparse(tree_of(item))


command("rbind.data.frame")(frames.bind_frame_rows)
command("cbind.data.frame")(frames.bind_frame_columns)
