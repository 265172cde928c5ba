"""Asking what a value is, and changing what it is."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats, is_true_nan
from rformula.evaluation.builtins.combining import bare_data
from rformula.evaluation.builtins.dates import with_units
from rformula.evaluation.builtins.operands import element_labels, factor_as_text, truths
from rformula.evaluation.builtins.shapes import row_names_of
from rformula.evaluation.functions import builtin
from rformula.values.clocks import as_fields
from rformula.values.coercion import as_kind, frame_as_matrix, type_name
from rformula.values.times import time_class
from rformula.values.vectors import Factor, Frame, Kind, Mask, Value, Vector, is_matrix, r_list, texts

_MODES: dict[str, Kind] = {
    "numeric": "double",
    "double": "double",
    "integer": "integer",
    "logical": "logical",
    "character": "character",
}


def _register_conversion(kind: Kind) -> None:
    @builtin(f"as.{kind}", rowwise=True)
    def convert(x: Vector) -> Vector:
        return Vector(kind, as_kind(x if kind == "character" else as_fields(x), kind))


for _kind in ("integer", "logical", "character"):
    _register_conversion(_MODES[_kind])


@builtin("as.numeric", "as.double", rowwise=True)
def as_double(x: Vector, *, units: str = "auto") -> Vector:
    return Vector("double", as_kind(x if units == "auto" else with_units(x, units), "double"))


@builtin(rowwise=True)
def as_vector(x: Value, mode: str = "any") -> Value:
    if not isinstance(x, Vector):
        return x
    if mode == "list" or (mode == "any" and (x.kind == "list" or "POSIXlt" in x.classes)):
        return as_list(x)
    if mode != "any" and mode not in _MODES:
        raise RFormulaError(f"vector: cannot make a vector of mode '{mode}'.")
    x = factor_as_text(x)
    kind = x.kind if mode == "any" or (mode, x.kind) == ("numeric", "integer") else _MODES[mode]
    return Vector(kind, bare_data(x, kind))


@builtin
def as_list(x: Vector) -> Vector:
    if x.kind == "list":
        items = Vector("list", x.data, x.attributes)
        return items.with_attributes({"class": None}) if isinstance(x, Frame) else items
    unnamed = x.with_attributes({"names": None})
    return r_list((unnamed.take(position) for position in np.arange(len(x))[:, None]), element_labels(x))


@builtin
def unclass(x: Vector) -> Vector:
    if "POSIXlt" in x.classes:
        return as_fields(x).with_attributes({"tzone": x.attributes.get("tzone")})
    attributes = {key: value for key, value in x.attributes.items() if key != "class"}
    if isinstance(x, Factor):
        attributes["levels"] = texts(x.level_texts)
    if isinstance(x, Frame):
        attributes["row.names"] = row_names_of(x)
    return Vector(x.kind, x.data, attributes)


def _is_numeric(x: Vector) -> bool:
    return x.holds_numbers and x.kind != "logical" and not time_class(x)


_QUESTIONS: dict[str, Callable[[Vector], bool]] = {
    "numeric": _is_numeric,
    "double": lambda x: x.kind == "double",
    "integer": lambda x: x.kind == "integer" and x.holds_numbers,
    "logical": lambda x: x.kind == "logical",
    "character": lambda x: x.kind == "character",
    "factor": lambda x: isinstance(x, Factor),
    "ordered": lambda x: "ordered" in x.classes,
    "matrix": is_matrix,
    "data.frame": lambda x: isinstance(x, Frame),
}


def _register_question(name: str, holds: Callable[[Vector], bool]) -> None:
    @builtin(f"is.{name}")
    def question(x: Value) -> bool:
        return isinstance(x, Vector) and holds(x)


for _name, _holds in _QUESTIONS.items():
    _register_question(_name, _holds)


@builtin
def is_list(x: Value) -> bool:
    """A fit is a list too, and so is a POSIXlt time."""
    return type_name(as_fields(x)) == "list"


@builtin
def is_null(x: Value) -> bool:
    return x is None


@builtin(rowwise=True)
def is_na(x: Vector) -> Vector:
    if isinstance(x, Frame):
        return frame_as_matrix(x.like(x.names, map(is_na, x.data)))
    return truths(x.missing(), x.shape_attributes())


def _register_test(name: str, test: Callable[[Floats], Mask]) -> None:
    @builtin(name, rowwise=True)
    def of_each(x: Vector) -> Vector:
        if x.kind == "list":
            raise RFormulaError("default method not implemented for type 'list'")
        return truths(np.zeros(len(x), bool) if x.kind == "character" else test(x.data), x.shape_attributes())


_register_test("is.finite", np.isfinite)
_register_test("is.infinite", np.isinf)
_register_test("is.nan", is_true_nan)


@builtin(rowwise=True)
def complete_cases(*values: Vector | None) -> Vector:
    given = [value for value in values if value is not None]
    columns = [part for value in given for part in (value.data if value.kind == "list" else [value])]
    if not columns and not any(isinstance(value, Frame) for value in given):
        raise RFormulaError("no input has determined the number of cases")
    rows = (columns or given)[0].row_count
    if any(column.row_count != rows for column in columns):
        raise RFormulaError("not all arguments have the same length")
    incomplete = np.zeros(rows, bool)
    for column in columns:
        missing = column.missing()
        incomplete |= missing.reshape((rows, -1), order="F").any(axis=1) if len(missing) != rows else missing
    return truths(~incomplete)
