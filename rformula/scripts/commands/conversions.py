"""Turning tables, matrices and results into data frames, lists and tables."""

from __future__ import annotations

import string
from itertools import cycle, islice

from rformula.base.errors import RFormulaError
from rformula.evaluation.builtins import binding, frames
from rformula.evaluation.builtins.indexing import labels_of
from rformula.evaluation.functions import Dot
from rformula.evaluation.matching import Supplied
from rformula.scripts.commands.arrays import as_array
from rformula.scripts.commands.attributes import with_names, with_rownames
from rformula.scripts.registry import command
from rformula.values.coercion import as_texts
from rformula.values.labels import made_unique
from rformula.values.results import as_data
from rformula.values.vectors import Frame, Vector


@command
def provideDimnames(x: Vector, sep: str = "", base: Vector | None = None, unique: bool = True) -> Vector:
    pools = cycle([list(string.ascii_uppercase)] if base is None else [as_texts(each) for each in base.data])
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
    elif isinstance(value, Vector) and len(value.dim or ()) < 2 and {"ts", "by"} & set(value.classes):
        column = value.with_attributes({"class": None}) if "by" in value.classes else value
        frame = frames.data_frame([Dot("x", column, None)])
    else:
        frame = frames.as_data_frame(x, stringsAsFactors=bool(stringsAsFactors))
    return frame if row_names is None else with_rownames(frame, row_names)


@command
def list2DF(x: Vector | None = None) -> Frame:
    columns = [] if x is None else x.data.tolist()
    if len(set(map(len, columns))) > 1:
        raise RFormulaError("all variables should have the same length")
    return Frame((x and x.names) or [""] * len(columns), columns)


command("rbind.data.frame")(binding.bind_frame_rows)
command("cbind.data.frame")(binding.bind_frame_columns)
