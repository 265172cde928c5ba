"""Reading and setting attributes: names, shapes, levels, classes and any others."""

from __future__ import annotations

from dataclasses import replace
from itertools import cycle, islice
from math import prod
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.result import Result
from rformula.design.formulas import Language
from rformula.evaluation.builtins import shapes
from rformula.evaluation.builtins.kinds import unclass
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Dots
from rformula.evaluation.matching import EMPTY
from rformula.scripts.closures import Closure
from rformula.scripts.code import as_items, from_items
from rformula.scripts.registry import command
from rformula.scripts.result_forms import result_attributes
from rformula.values.coercion import as_kind, as_texts, type_name
from rformula.values.labels import NA_NAME, made_unique
from rformula.values.results import amended, as_data, has_fields
from rformula.values.vectors import NA_LEVEL, Factor, Frame, Value, Vector, r_list, texts

_OLD_NAMES = {".Names": "names", ".Dim": "dim", ".Dimnames": "dimnames", ".Label": "levels"}


def _labels(value: Vector) -> list[str]:
    return [NA_NAME if text is None else text for text in as_texts(value)]


def _with_names(x: Vector, value: Vector | None) -> Vector:
    names = None if value is None else _labels(value)
    if names is not None:
        if len(names) > len(x):
            raise RFormulaError(
                f"'names' attribute [{len(names)}] must be the same length as the vector [{len(x)}]"
            )
        names += [NA_NAME] * (len(x) - len(names))
    if isinstance(x, Frame):
        return x.like(names or [""] * len(x), x.data)
    if len(x.dim or ()) == 1:
        return x.with_attributes({"dimnames": names and (names,), "dimnames_names": None})
    return x.with_attributes({"names": names})


def _is_short_form(value: Vector) -> bool:
    """`c(NA, -3L)`, as `dput` writes the numbers of three rows."""
    return value.kind == "integer" and value.holds_numbers and value.missing().tolist() == [True, False]


def _row_index(value: Vector) -> pd.Index:
    if _is_short_form(value):
        return pd.RangeIndex(abs(int(value.data[1])))
    is_count = value.kind == "integer" and value.holds_numbers and not value.missing().any()
    index = pd.Index(value.data.astype(np.int64) - 1 if is_count else as_texts(value))
    if not index.is_unique:
        raise RFormulaError("duplicate 'row.names' are not allowed")
    if value.missing().any():
        raise RFormulaError("missing values in 'row.names' are not allowed")
    return index


def _with_row_names(x: Vector, value: Vector | None) -> Vector:
    if not isinstance(x, Frame):
        return x.with_attributes({"row.names": value})
    if value is None:
        return x.like(x.names, x.data, pd.RangeIndex(x.row_count))
    count = abs(value.data[1]) if _is_short_form(value) else len(value)
    if count != x.row_count and len(x):
        raise RFormulaError("invalid 'row.names' length")
    renamed = x.like(x.names, x.data, _row_index(value))
    # Numbers that were given count as names, as those of chosen rows do.
    return renamed if _is_short_form(value) else renamed.take_rows(np.arange(renamed.row_count))


def _with_dim(x: Vector, value: Vector | None) -> Vector:
    shape = None if value is None else tuple(as_kind(value, "integer").astype(int).tolist())
    if shape is not None and prod(shape) != len(x):
        raise RFormulaError(f"dims [product {prod(shape)}] do not match the length of object [{len(x)}]")
    return x.with_attributes({"dim": shape, "dimnames": None, "dimnames_names": None})


def _with_dimnames(x: Vector, value: Vector | None) -> Vector:
    if isinstance(x, Frame):
        if value is None or value.kind != "list" or len(value) != 2:
            raise RFormulaError("invalid 'dimnames' given for data frame")
        return _with_names(_with_row_names(x, value.data[0]), value.data[1])
    if value is None or not len(value):
        return x.with_attributes({"dimnames": None, "dimnames_names": None})
    if not x.dim:
        raise RFormulaError("'dimnames' applied to non-array")
    if value.kind != "list":
        raise RFormulaError("'dimnames' must be a list")
    if len(value) > len(x.dim):
        raise RFormulaError(f"length of 'dimnames' [{len(value)}] must match that of 'dims' [{len(x.dim)}]")
    padding = len(x.dim) - len(value)
    labels = (*(_labels(side) if side else None for side in value.data), *[None] * padding)
    for number, (side, extent) in enumerate(zip(labels, x.dim), 1):
        if side and len(side) != extent:
            raise RFormulaError(f"length of 'dimnames' [{number}] not equal to array extent")
    titles = value.names and (*value.names, *[""] * padding)
    return x.with_attributes(
        {"dimnames": labels if titles or any(labels) else None, "dimnames_names": titles}
    )


def _with_levels(x: Vector, value: Vector | None) -> Vector:
    if not isinstance(x, Factor) or value is None:
        return (unclass(x) if isinstance(x, Factor) else x).with_attributes({"levels": value})
    return Factor(x.codes, _level_names(value), x.ordered, x.attributes)


def _level_names(value: Vector) -> list[str]:
    return [NA_LEVEL if text is None else text for text in as_texts(value)]


def _with_class(x: Vector, value: Vector | None) -> Vector:
    """Factors and data frames have types of their own here, so a change of class may change the type."""
    classes = tuple(as_texts(value)) if value else None
    if isinstance(x, Frame) and "data.frame" in (classes or ()):
        return x.like(x.names, x.data).with_attributes({"class": classes})
    x = unclass(x)
    others = {key: each for key, each in x.attributes.items() if key not in ("levels", "row.names")}
    if classes and "factor" in classes:
        codes = np.nan_to_num(x.data, nan=0).astype(np.intp) - 1
        if not set(classes) <= {"ordered", "factor"}:
            raise Unsupported("giving a factor a further class is not supported")
        return Factor(
            codes, _level_names(x.attributes.get("levels", texts([]))), "ordered" in classes, others
        )
    if classes and "data.frame" in classes and x.kind == "list":
        rows = x.attributes.get("row.names")
        frame = Frame(x.names or [""] * len(x), x.data, None if rows is None else _row_index(rows))
        return frame.with_attributes({**others, "names": frame.names, "class": classes})
    return x.with_attributes({"class": classes})


_SETTERS = {
    "names": _with_names,
    "row.names": _with_row_names,
    "dim": _with_dim,
    "dimnames": _with_dimnames,
    "levels": _with_levels,
    "class": _with_class,
}


def _with_own_attribute(x: Closure | Environment, which: str, value: Any) -> Value:
    """A function is copied, and an environment changed in place."""
    changed = {name: each for name, each in {**x.attributes, which: value}.items() if each is not None}
    if isinstance(x, Closure):
        return replace(x, attributes=changed)
    x.attributes = changed
    return x


@command("attr<-")
def with_attribute(x: Value, which: str, value: Value) -> Value:
    if x is None:
        if value is None:
            return None
        raise RFormulaError("attempt to set an attribute on NULL")
    if isinstance(x, Language) and which == "names":
        return from_items(_with_names(as_items(x), value), x)
    if isinstance(x, Result):
        if which == "class" and value is not None and set(x.r_class) <= set(value.data):
            return amended(x, r_class=tuple(value.data))
        if which not in _SETTERS and which not in result_attributes(x):
            return amended(x, r_attributes={**vars(x).get("r_attributes", {}), which: value})
        x = as_data(x)
    if isinstance(x, Closure | Environment) and (which == "class" or which not in _SETTERS):
        return _with_own_attribute(
            x, which, (tuple(as_texts(value)) if value else None) if which == "class" else value
        )
    if not isinstance(x, Vector):
        raise Unsupported(
            f"setting attribute '{which}' of an object of type '{type_name(x)}' is not supported"
        )
    if isinstance(x, Frame):
        x = x.like(x.names, x.data)
    return _SETTERS[which](x, as_data(value)) if which in _SETTERS else x.with_attributes({which: value})


def attributes_of(x: Value) -> dict[str, Value]:
    """Every attribute as an R value, in R's order."""
    if isinstance(x, Result):
        found = {"names": shapes.names(x) if has_fields(x) else None, **result_attributes(x)}
        found |= {"class": texts(x.r_class) or None, **vars(x).get("r_attributes", {})}
    elif isinstance(x, Vector):
        found = {"names": shapes.names(x) if "names" in x.attributes else None}
        if x.dim:
            found |= {"dim": shapes.dim(x), "dimnames": shapes.dimnames(x)}
        if isinstance(x, Factor):
            found |= {"levels": texts(x.level_texts), "class": None}
        if isinstance(x, Frame) and (x.was_subsetted or x.origin is not None):
            found["row.names"] = None  # R sets them before the class
        found |= {key: each for key, each in x.other_attributes().items() if key != "dimnames_names"}
        found["class"] = texts(x.classes) or None
        if isinstance(x, Frame):
            found["row.names"] = shapes.row_names_of(x)
    else:
        own = getattr(x, "attributes", {})
        found = {name: texts(each) if name == "class" else each for name, each in own.items()}
    return {name: value for name, value in found.items() if value is not None}


@command
def attributes(x: Value) -> Vector | None:
    found = attributes_of(x)
    return r_list(found.values(), list(found)) if found else None


@command
def attr(x: Value, which: str, exact: bool = False) -> Value:
    found = attributes_of(x)
    starts = [] if exact else [name for name in found if name.startswith(which)]
    return found.get(starts[0] if len(starts) == 1 else which)


def _with_all(x: Value, changes: dict[str, Value]) -> Value:
    """The shape comes first and the class of a factor or a frame last, since each builds on the others."""
    builds = {"factor", "data.frame"}.intersection(getattr(changes.get("class"), "data", ()))
    for name in sorted(changes, key=lambda name: (name != "dim") + (name == "class" and bool(builds))):
        x = with_attribute(x, name, changes[name])
    return x


@command
def structure(_Data: Value, dots: Dots) -> Value:
    if not all(dot.name for dot in dots):
        raise RFormulaError("attributes must be named")
    return _with_all(_Data, {_OLD_NAMES.get(str(dot.name), str(dot.name)): dot.value for dot in dots})


@command("attributes<-")
def with_attributes(x: Value, value: Vector) -> Value:
    if len(value) and not value.names:
        raise RFormulaError("attributes must be named")
    if isinstance(x := as_data(x), Vector):
        x = Vector(x.kind, x.data)
    return _with_all(x, dict.fromkeys(attributes_of(x)) | dict(zip(value.names or (), value.data)))


@command("mostattributes<-")
def with_fitting_attributes(obj: Vector, value: Vector) -> Value:
    """Names and shapes are set only where they fit."""
    changes = dict(zip(value.names or (), value.data))
    names, dim, dimnames = (changes.pop(name, None) for name in ("names", "dim", "dimnames"))
    result = with_attributes(obj, r_list(changes.values(), list(changes))) if len(value) else obj
    if dim is not None and prod(dim.data) == len(obj):
        result = _with_dim(result, dim)
        if dimnames is not None and [len(side or ()) for side in dimnames.data] == dim.data.tolist():
            result = _with_dimnames(result, dimnames)
    return _with_names(result, names) if names and not result.dim and len(names) == len(obj) else result


@command("names<-")
def with_names(x: Value, value: Value) -> Value:
    return with_attribute(x, "names", value)


@command
def setNames(object: Value = EMPTY, nm: Value = None) -> Value:
    return with_names(nm if object is EMPTY else object, nm)


@command("dim<-")
def with_dim(x: Vector, value: Vector | None) -> Value:
    return _with_dim(x, value).with_attributes({"names": None}) if value or x.dim else x


@command("dimnames<-")
def with_dimnames(x: Value, value: Value) -> Value:
    return with_attribute(x, "dimnames", value)


@command
def provideDimnames(x: Vector, sep: str = "", base: Vector | None = None, unique: bool = True) -> Value:
    if not x.dim:
        return x
    stocks = [as_texts(each).tolist() for each in base.data] if base else [list(ascii_uppercase)]
    sides = shapes.dimnames(x) or r_list([None] * len(x.dim))
    filled = []
    for side, extent, stock in zip(sides.data, x.dim, cycle(stocks)):
        labels = list(islice(cycle(stock), extent))
        filled.append(side or texts(made_unique(labels, sep) if unique else labels))
    return _with_dimnames(x, r_list(filled, sides.names))


def _with_side(x: Vector, axis: int, value: Vector | None) -> Vector:
    if len(x.dim or ()) <= axis:
        if value is None:
            return x
        fault = "'colnames' on an object with less than two" if axis else "'rownames' on an object with no"
        raise RFormulaError(f"attempt to set {fault} dimensions")
    sides = shapes.dimnames(x) or r_list([None] * len(x.dim or ()))
    return _with_dimnames(x, r_list([*sides.data[:axis], value, *sides.data[axis + 1 :]], sides.names))


def _register_side(name: str, axis: int, default_prefix: str) -> None:
    @command(name)
    def side(x: Value, do_NULL: bool = True, prefix: str = default_prefix) -> Vector | None:
        labels, count = (shapes.colnames(x), shapes.NCOL(x)) if axis else (shapes.rownames(x), shapes.NROW(x))
        if labels is not None or do_NULL:
            return labels
        return texts(f"{prefix}{number + 1}" for number in range(int(count.data[0])))


_register_side("rownames", 0, "row")
_register_side("colnames", 1, "col")


@command("rownames<-", "row.names<-")
def with_rownames(x: Vector, value: Vector | None) -> Vector:
    return _with_row_names(x, value) if isinstance(x, Frame) else _with_side(x, 0, value)


@command("colnames<-")
def with_colnames(x: Vector, value: Vector | None) -> Vector:
    return _with_names(x, value) if isinstance(x, Frame) else _with_side(x, 1, value)


@command("levels<-")
def with_levels(x: Vector, value: Vector | None) -> Vector:
    """Levels that get the same name merge. A list gives, under each new name, the old ones."""
    if not isinstance(x, Factor):
        return _with_levels(x, value)
    value = texts([]) if value is None else value
    if value.kind == "list":
        if len(value) and value.names is None:
            raise RFormulaError("invalid 'times' value", hint="A list of levels needs the new ones as names.")
        order = list(value.names or ())
        renamed = {old: new for new, olds in zip(order, value.data) for old in as_texts(olds)}
        names: list[Any] = [renamed.get(level) for level in x.levels]
    else:
        names = order = as_texts(value).tolist()
    if len(names) < len(x.levels):
        raise RFormulaError("number of levels differs")
    levels = [level for level in dict.fromkeys(order) if level is not None]
    return Factor(Factor(x.codes, names).recoded(levels).codes, levels, x.ordered, x.attributes)


@command("length<-")
def with_length(x: Vector, value: int) -> Vector:
    if value < 0:
        raise RFormulaError("invalid value")
    wanted = np.arange(value)
    resized = x.take(np.where(wanted < len(x), wanted, -1))
    return resized.with_attributes({"names": x.names and [*x.names, *[""] * value][:value]})
