"""`[<-`, `[[<-` and `$<-`, and the functions that are short for them."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported, missing_argument, warn
from rformula.base.names import python_name
from rformula.base.numbers import NA
from rformula.base.result import Result
from rformula.evaluation.builtins.combining import bare_data, c
from rformula.evaluation.builtins.factors import as_codes
from rformula.evaluation.builtins.indexing import extract_one, part, subsettable
from rformula.evaluation.builtins.language import written_name
from rformula.evaluation.builtins.operands import as_dots
from rformula.evaluation.builtins.replacing import with_element, with_elements
from rformula.evaluation.builtins.shapes import shape_of
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Dots
from rformula.evaluation.matching import EMPTY, Supplied
from rformula.models.linear.summary import FitSummary
from rformula.scripts.commands.data.replacing_cells import with_cells, with_column
from rformula.scripts.registry import command
from rformula.syntax.tree import Node
from rformula.values.results import amended, as_data, field_names, has_fields
from rformula.values.vectors import Factor, Frame, Value, Vector, logicals, matrix, r_list, size_of, texts


def _replaced(x: Value, indices: Sequence[Value], value: Value) -> Value:
    if value is not None and not isinstance(value := as_data(value), Vector):
        value = r_list([value])
    if x is None:
        if value is None or not len(value):
            return None
        x = logicals([])
    x = subsettable(as_data(x))
    return with_cells(x, indices, value) if isinstance(x, Frame) else with_elements(x, indices, value)


def _value_apart(indices: Dots, value: Value) -> tuple[list[Value], Value]:
    """Called by its name, a replacement function may be given its value last and untagged."""
    given = [index.value for index in indices]
    if value is EMPTY and not given:
        raise missing_argument("value")
    return (given[:-1], given[-1]) if value is EMPTY else (given, value)


@command("[<-")
def replace_elements(x: Value, indices: Dots, value: Value = EMPTY) -> Value:
    return _replaced(x, *_value_apart(indices, value))


def _with_field(result: Result, name: str, value: Value) -> Result:
    """A script may add fields, reword labels and put its own tests in a summary. The rest hangs together."""
    added = vars(result).get("r_additions", {})
    if name in added or name not in field_names(result):
        return amended(result, r_additions={k: v for k, v in {**added, name: value}.items() if v is not None})
    stored = dataclasses.is_dataclass(result) and vars(result).get(python_name(name))
    if isinstance(stored, str) and getattr(value, "kind", None) == "character" and len(value) == 1:
        return amended(result, **{python_name(name): value.data[0]})
    if isinstance(result, FitSummary) and name == "coefficients" and shape_of(value) == result.table.shape:
        return amended(result, table=value.array)
    kind = result.r_class[0]
    raise Unsupported(f"replacing the field '{name}' of an object of class \"{kind}\" is not supported")


@command("[[<-")
def replace_element(x: Value, indices: Dots, value: Value = EMPTY) -> Value:
    chosen, value = _value_apart(indices, value)
    if not chosen:
        raise RFormulaError("[[ ]] with missing subscript")
    first = chosen[0]
    if isinstance(x, Environment):
        if getattr(first, "kind", None) != "character" or len(first) != 1:
            raise RFormulaError("wrong args for environment subassignment")
        x.variables[first.data[0]] = value
        return x
    if has_fields(x):
        is_name = first.kind == "character"
        return _with_field(x, first.data[0] if is_name else field_names(x)[int(first.data[0]) - 1], value)
    if x is None and value is None:
        return None
    x = r_list([]) if x is None else subsettable(x)
    if x.kind == "list" and len(chosen) == 1 and isinstance(first, Vector) and len(first) > 1:
        head, rest = (as_dots(first.take(steps)) for steps in np.split(np.arange(len(first)), [1]))
        return replace_element(x, head, replace_element(extract_one(x, head), rest, value))
    if isinstance(x, Frame):
        return with_column(x, first, value) if len(chosen) == 1 else _replaced(x, chosen, value)
    return with_element(x, chosen, value)


@command("$<-")
def replace_member(x: Value, name: Node, value: Value) -> Value:
    if isinstance(x, Vector) and "POSIXlt" in x.classes:
        raise Unsupported(
            "replacing a field of a POSIXlt time is not supported", hint="Use ISOdatetime() or seq()."
        )
    if isinstance(x, Vector) and x.kind != "list":
        if len(x):
            warn("Coercing LHS to a list")
        x = Vector("list", bare_data(x, "list"), x.shape_attributes())
    return replace_element(x, as_dots(texts([written_name(name)])), value)


@command
def replace(x: Supplied, list_: Supplied, values: Value) -> Value:
    return _replaced(x.value, [list_.value], values)  # as in any assignment, the values come first


@command
def append(x: Value, values: Value, after: int | None = None) -> Value:
    parts = [x, values]
    if (size_of(x) if after is None else after) == 0:
        parts.reverse()  # so the class of the new values decides
    elif after is not None and x is not None:
        leading = np.arange(len(x)) < after
        parts = [part(x, logicals(leading)), values, part(x, logicals(~leading))]
    return c(as_dots(*parts))


@command("is.na<-")
def set_missing(x: Value, value: Value) -> Value:
    if isinstance(x, Factor):  # truly missing, even where NA is a level
        codes = _replaced(Vector("integer", x.data, x.shape_attributes()), [value], logicals(NA)).data
        return Factor(as_codes(codes), x.levels, x.ordered, x.attributes)
    return _replaced(x, [value], logicals(NA))


@command("diag<-")
def set_diagonal(x: Vector, value: Vector) -> Value:
    if len(shape := shape_of(x) or ()) != 2:
        raise RFormulaError("only matrix diagonals can be replaced")
    if len(value) not in (1, min(shape)):
        raise RFormulaError("replacement diagonal has wrong length")
    return _replaced(x, [matrix(np.tile(np.arange(min(shape))[:, None] + 1, 2))], value)
