"""`cbind` and `rbind` where there is a data frame."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.evaluation.builtins.combining import concatenated, joined_factors
from rformula.evaluation.builtins.frames import as_frame, data_frame
from rformula.evaluation.builtins.operands import (
    factor_as_text,
    first_places,
    recycled,
    time_attributes,
)
from rformula.evaluation.builtins.replacing import filled
from rformula.evaluation.functions import Dot, Dots
from rformula.evaluation.matching import EMPTY
from rformula.values.coercion import as_factor, as_kind, common_kind
from rformula.values.labels import counts_rows, is_automatic, label_texts, made_unique
from rformula.values.times import time_class
from rformula.values.vectors import Factor, Frame, Value, Vector, doubles, matrix, size_of


def _is_plain(value: Vector) -> bool:
    return value.kind != "list" and not value.dim


def _as_rows(value: Vector, model: Frame, number: int) -> Frame:
    """An argument of `rbind` as a frame with the model's columns, in the model's order."""
    if value.dim:
        value = as_frame(value)
    elif value.kind != "list":
        if len(model) % len(value):
            sizes = f"{len(model)}, is not a multiple of vector length {len(value)}"
            warn(f"number of columns of result, {sizes} of arg {number}")
        cells = recycled(np.arange(len(value)), len(model))[:, None]
        value = Frame(model.names, [Vector(value.kind, value.data[cell]) for cell in cells])
    elif not isinstance(value, Frame):
        if len(value) != len(model) or len(set(map(size_of, value.data))) > 1:
            raise RFormulaError("invalid list argument: all variables should have the same length")
        columns = data_frame([Dot("item", each, None) for each in value.data]).data
        value = Frame(value.names or model.names, columns)
    if len(value) != len(model):
        raise RFormulaError("numbers of columns of arguments do not match")
    if list(value.names) == list(model.names):
        return value
    if set(value.names) != set(model.names):
        raise RFormulaError("names do not match previous names")
    place = first_places(value.names)
    return Frame(model.names, [value.data[place[name]] for name in model.names], value.index)


def _first_row(value: Vector) -> Frame:
    """With no data frame to follow, a row names its own columns."""
    if value.dim:
        return as_frame(value)
    cells, names = as_kind(value, "list"), value.names if value.kind == "list" else None
    return data_frame([Dot(name, cell, None) for name, cell in zip(names or [""] * len(cells), cells)])


def stacked(parts: Sequence[Vector], add_levels: Sequence[bool], model: Vector) -> Vector:
    """One column of `rbind`, of the model's class. A part adds levels to a factor only if it is flagged."""
    if any(isinstance(part, Frame) for part in parts):
        raise Unsupported("binding the rows of a column that is itself a data frame is not supported")
    if any(len(part.dim or ()) > 1 for part in parts):
        if len({part.dim and part.dim[1:] for part in parts}) > 1 or len(parts[0].dim or ()) != 2:
            raise RFormulaError("number of items to replace is not a multiple of replacement length")
        kind = common_kind(parts)
        cells = np.concatenate([as_kind(part, kind).reshape(part.array.shape, order="F") for part in parts])
        return matrix(cells, None, model.dimnames(1), kind)
    if time_class(model):  # each part is converted as if it were assigned to the column
        blanks = (model.take(np.full(len(part), -1)) for part in parts)
        converted = [
            filled(blank, np.arange(len(blank)), factor_as_text(part)) for blank, part in zip(blanks, parts)
        ]
        return concatenated([doubles(part.data) for part in converted]).with_attributes(
            time_attributes(model)
        )
    if not isinstance(model, Factor):
        column = concatenated([model.take(np.arange(0)), *map(factor_as_text, parts)])
        return column.with_attributes({"class": model.classes}) if model.classes == ("AsIs",) else column
    levels = list(model.levels)
    for part in compress(parts, add_levels):
        if isinstance(part, Factor):
            levels += part.levels
        elif part.kind == "character":
            levels += pd.unique(part.data[~part.missing()]).tolist()
    levels = list(dict.fromkeys(levels))
    recoded = [as_factor(part).recoded(levels) for part in parts]
    if any((new.missing() & ~old.missing()).any() for new, old in zip(recoded, parts)):
        warn("invalid factor level, NA generated")
    ordered = all(part.ordered for part in compress(parts, add_levels) if isinstance(part, Factor))
    return joined_factors(recoded, ordered and model.ordered)


def _options_apart(values: Dots, *names: str) -> tuple[Dots, dict[str, Value]]:
    """`cbind` and `rbind` take some further arguments only where there is a data frame."""
    options = {item.name: item.value for item in values if item.name in names}
    return [item for item in values if item.name not in options], options


def _is_true(value: Value, default: bool) -> bool:
    return default if value is None else bool(as_kind(value, "logical")[0])


def bind_frame_columns(values: Dots) -> Frame:
    values, options = _options_apart(values, "row.names", "stringsAsFactors")
    as_factors = _is_true(options.get("stringsAsFactors"), False)
    return data_frame(values, options.get("row.names", EMPTY), check_names=False, stringsAsFactors=as_factors)


def bind_frame_rows(values: Dots) -> Frame:
    """R's `rbind` where there is a data frame among the arguments."""
    values, options = _options_apart(values, "make.row.names", "stringsAsFactors")
    if _is_true(options.get("stringsAsFactors"), False):
        raise Unsupported("rbind(stringsAsFactors = TRUE) is not supported")
    given = [item for item in values if isinstance(item.value, Vector) and len(item.value)]
    if not given:
        return Frame([], [])
    if not any(item.value.row_count for item in given):
        return given[0].value
    given = [item for item in given if item.value.row_count]
    are_frames = [isinstance(item.value, Frame) for item in given]
    model = given[are_frames.index(True)].value if any(are_frames) else _first_row(given[0].value)
    frames = [_as_rows(item.value, model, number) for number, item in enumerate(given, 1)]
    stacks = zip(zip(*(frame.data for frame in frames)), model.data)
    columns = [stacked(parts, are_frames, first) for parts, first in stacks]
    # The name of a plain vector is used only if some other row has a name too.
    has_names = any(item.name and not _is_plain(item.value) for item in given)
    is_counted = not has_names and all(is_automatic(frame.index) for frame in frames)
    is_named = _is_true(options.get("make.row.names"), True) and not is_counted
    index = _bound_row_names(given, frames) if is_named else None
    return Frame(model.names, columns, index).with_attributes(model.other_attributes())


def _bound_row_names(given: Dots, frames: list[Frame]) -> pd.Index:
    """Numbered rows count on from those before, for as long as those are numbered from one too."""
    labels: list[str] = []
    counting = True
    for item, frame in zip(given, frames):
        own = label_texts(frame.index)
        counting = counting and not item.name and is_automatic(frame.index)
        if item.name:
            labels += [f"{item.name}.{label}" for label in own] if len(own) > 1 else [item.name] * len(own)
        elif counting or _is_plain(item.value):
            labels += label_texts(frame.index + len(labels))
        else:
            labels += own
    unique = made_unique(labels, separator="")
    are_numbers = unique == labels and all(counts_rows(f.index) and not i.name for i, f in zip(given, frames))
    return pd.Index(np.array(labels, np.int64) - 1 if are_numbers else unique)
