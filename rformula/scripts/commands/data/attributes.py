"""Reading and setting attributes: names, shapes, levels, classes and any others."""

from __future__ import annotations

from dataclasses import replace
from itertools import cycle, islice
from math import prod
from string import ascii_uppercase
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.limits import checked_size
from rformula.base.result import Result
from rformula.design.formulas import Language
from rformula.evaluation.builtins.combining import unlist
from rformula.evaluation.builtins.factors import as_codes, as_levels
from rformula.evaluation.builtins.indexing import labels_of
from rformula.evaluation.builtins.kinds import unclass
from rformula.evaluation.builtins.labelling import (
    as_labels,
    row_index,
    with_dimnames,
    with_names,
    with_row_names,
)
from rformula.evaluation.builtins.operands import element_labels
from rformula.evaluation.builtins.shapes import dim, dimnames, names, row_names_of
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Dots
from rformula.evaluation.matching import Supplied
from rformula.scripts.closures import Closure
from rformula.scripts.code import as_items, from_items
from rformula.scripts.registry import command
from rformula.scripts.result_forms import result_attributes
from rformula.values.coercion import as_kind, as_texts, type_name
from rformula.values.labels import label_texts, made_unique
from rformula.values.results import amended, as_data, has_fields
from rformula.values.vectors import Factor, Frame, Value, Vector, r_list, size_of, texts

_OLD_NAMES = {".Names": "names", ".Dim": "dim", ".Dimnames": "dimnames", ".Label": "levels"}


def _with_dim(x: Vector, value: Vector | None) -> Vector:
    shape = None if value is None else tuple(as_kind(value, "integer").astype(int).tolist())
    if shape is not None and prod(shape) != len(x):
        raise RFormulaError(f"dims [product {prod(shape)}] do not match the length of object [{len(x)}]")
    return x.with_attributes({"dim": shape, "dimnames": None, "dimnames_names": None})


def _with_levels(x: Vector, value: Vector | None) -> Vector:
    if not isinstance(x, Factor) or value is None:
        return (unclass(x) if isinstance(x, Factor) else x).with_attributes({"levels": value})
    return Factor(x.codes, as_levels(value), x.ordered, x.attributes)


def _with_class(x: Vector, value: Vector | None) -> Vector:
    """Factors and data frames have types of their own here, so a change of class may change the type."""
    classes = tuple(as_texts(value)) if value else ()
    if isinstance(x, Frame) and "data.frame" in classes:
        return x.like(x.names, x.data).with_attributes({"class": classes})
    x = unclass(x)
    others = {key: each for key, each in x.attributes.items() if key not in ("levels", "row.names")}
    if "factor" in classes:
        if not set(classes) <= {"ordered", "factor"}:
            raise Unsupported("giving a factor a further class is not supported")
        levels = as_levels(x.attributes.get("levels", texts([])))
        return Factor(as_codes(x.data), levels, "ordered" in classes, others)
    if "data.frame" in classes and x.kind == "list":
        rows = x.attributes.get("row.names")
        frame = Frame(x.names or [""] * len(x), x.data, None if rows is None else row_index(rows))
        return frame.with_attributes({**others, "names": frame.names, "class": classes})
    return x.with_attributes({"class": classes or None})


_SETTERS = {
    "names": with_names,
    "row.names": with_row_names,
    "dim": _with_dim,
    "dimnames": with_dimnames,
    "levels": _with_levels,
    "class": _with_class,
}


def _with_own_attribute(x: Closure | Environment, which: str, value: Any) -> Value:
    """A function is copied, and an environment changed in place."""
    if which == "class":
        value = tuple(as_texts(value)) if value else None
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
        return from_items(with_names(as_items(x), value), x)
    if isinstance(x, Result):
        if which == "class" and value is not None and set(x.r_class) <= set(value.data):
            return amended(x, r_class=tuple(value.data))
        if which not in _SETTERS and which not in result_attributes(x):
            return amended(x, r_attributes={**vars(x).get("r_attributes", {}), which: value})
        x = as_data(x)
    if isinstance(x, Closure | Environment) and (which == "class" or which not in _SETTERS):
        return _with_own_attribute(x, which, value)
    if not isinstance(x, Vector):
        raise Unsupported(
            f"setting attribute '{which}' of an object of type '{type_name(x)}' is not supported"
        )
    if isinstance(x, Frame):
        x = x.like(x.names, x.data)
    return _SETTERS[which](x, as_data(value)) if which in _SETTERS else x.with_attributes({which: value})


def _is_named_last(x: Vector) -> bool:
    """R lists attributes as they were set. We follow that for the units of a duration."""
    return "difftime" in x.classes and [*x.attributes][-1] == "names"


def attributes_of(x: Value) -> dict[str, Value]:
    """Every attribute as an R value, in R's order."""
    if isinstance(x, Result):
        found = {"names": names(x) if has_fields(x) else None, **result_attributes(x)}
        found |= {"class": texts(x.r_class) or None, **vars(x).get("r_attributes", {})}
    elif isinstance(x, Vector):
        found = {"names": names(x) if "names" in x.attributes else None}
        if "names" in x.attributes and _is_named_last(x):
            found = {**dict.fromkeys(x.other_attributes()), **found}
        if x.dim:
            found |= {"dim": dim(x), "dimnames": dimnames(x)}
        if isinstance(x, Factor):
            found |= {"levels": texts(x.level_texts), "class": None}
        if isinstance(x, Frame) and (x.was_subsetted or x.origin is not None):
            found["row.names"] = None  # R sets them before the class
        found |= {key: each for key, each in x.other_attributes().items() if key != "dimnames_names"}
        found["class"] = texts(x.classes) or None
        if isinstance(x, Frame):
            found["row.names"] = row_names_of(x)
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
    turns = {"dim": -1, "class": 1 if builds else 0}
    for name in sorted(changes, key=lambda name: turns.get(name, 0)):
        x = with_attribute(x, name, changes[name])
    return x


@command
def structure(_Data: Value, dots: Dots) -> Value:
    if not all(dot.name for dot in dots):
        raise RFormulaError("attributes must be named")
    return _with_all(_Data, {_OLD_NAMES.get(str(dot.name), str(dot.name)): dot.value for dot in dots})


@command("attributes<-")
def set_attributes(x: Value, value: Vector) -> Value:
    if len(value) and not value.names:
        raise RFormulaError("attributes must be named")
    if isinstance(x := as_data(x), Vector):
        x = Vector(x.kind, x.data)
    return _with_all(x, dict.fromkeys(attributes_of(x)) | value.by_name())


@command("mostattributes<-")
def set_fitting_attributes(obj: Vector, value: Vector) -> Value:
    """Names and shapes are set only where they fit."""
    changes = value.by_name()
    labels, shape, sides = (changes.pop(name, None) for name in ("names", "dim", "dimnames"))
    result = set_attributes(obj, r_list(changes.values(), list(changes))) if len(value) else obj
    if shape is not None and prod(shape.data) == len(obj):
        result = _with_dim(result, shape)
        if sides is not None and [len(side or ()) for side in sides.data] == shape.data.tolist():
            result = with_dimnames(result, sides)
    return with_names(result, labels) if labels and not result.dim and len(labels) == len(obj) else result


@command("names<-")
def set_names(x: Value, value: Value) -> Value:
    return with_attribute(x, "names", value)


@command
def setNames(object: Supplied | None = None, nm: Value = None) -> Value:
    return set_names(nm if object is None else object.value, nm)  # as in any assignment, the names come first


@command("dim<-")
def set_dim(x: Value, value: Value) -> Value:
    return with_attribute(with_attribute(x, "names", None), "dim", value)


@command("dimnames<-")
def set_dimnames(x: Value, value: Value) -> Value:
    return with_attribute(x, "dimnames", value)


@command
def provideDimnames(x: Vector, sep: str = "", base: Vector | None = None, unique: bool = True) -> Vector:
    """Each side that has no labels takes them from the next of the stocks in `base`, or else letters."""
    stocks = cycle(map(as_labels, base.data) if base else [list(ascii_uppercase)])
    labels = []
    for own, extent, stock in zip(labels_of(x), x.dim or (), stocks):
        made = list(islice(cycle(stock), extent))
        if own is None:
            own = made_unique(made, sep) if unique else made
        labels.append(own)
    return x.with_attributes({"dimnames": tuple(labels) or None})


def _with_side(x: Vector | None, axis: int, value: Vector | None) -> Vector | None:
    if x is None or len(x.dim or ()) <= axis:
        if value is None:
            return x
        fault = "'colnames' on an object with less than two" if axis else "'rownames' on an object with no"
        raise RFormulaError(f"attempt to set {fault} dimensions")
    sides = dimnames(x) or r_list([None] * len(x.dim or ()))
    return with_dimnames(x, r_list([*sides.data[:axis], value, *sides.data[axis + 1 :]], sides.names))


@command("rownames<-", "row.names<-")
def set_rownames(x: Vector | None, value: Vector | None) -> Vector | None:
    return with_row_names(x, value) if isinstance(x, Frame) else _with_side(x, 0, value)


@command("colnames<-")
def set_colnames(x: Vector | None, value: Vector | None) -> Vector | None:
    return with_names(x, value) if isinstance(x, Frame) else _with_side(x, 1, value)


@command("levels<-")
def set_levels(x: Vector, value: Vector | None) -> Vector:
    """Levels that get the same name merge. A list gives, under each new name, the old ones."""
    if not isinstance(x, Factor):
        return _with_levels(x, value)
    value = texts([]) if value is None else value
    if value.kind == "list":
        if len(value) and value.names is None:
            raise RFormulaError("invalid 'times' value", hint="A list of levels needs the new ones as names.")
        order = list(value.names or ())
        news = np.repeat(order, [size_of(olds) for olds in value.data]).tolist()
        renamed = dict(zip(as_texts(unlist(value) or texts([])), news))
        labels: list[Any] = [renamed.get(level, level) for level in x.levels]
    else:
        labels = order = as_texts(value).tolist()
    if len(labels) < len(x.levels):
        raise RFormulaError("number of levels differs")
    levels = [level for level in dict.fromkeys(order) if level is not None]
    return Factor(Factor(x.codes, labels).recoded(levels).codes, levels, x.ordered, x.attributes)


@command("length<-")
def set_length(x: Vector | None, value: int) -> Vector | None:
    if value < 0:
        raise RFormulaError("invalid value")
    if x is None and value:
        warn("length of NULL cannot be changed")
    if x is None or len(x) == value:
        return x
    wanted = np.arange(checked_size(value))
    resized = x.take(np.where(wanted < len(x), wanted, -1))
    if (labels := element_labels(x)) is None:
        return resized
    return resized.with_attributes({"names": [*label_texts(labels), *[""] * value][:value]})
