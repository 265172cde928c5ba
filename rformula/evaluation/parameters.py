"""What the Python function behind a built-in receives for each of R's arguments. Its annotation decides:

- `Value`: the R value. `Vector`, `Frame`: the same, checked. `Any`: the same, or the Result behind it.
- `bool`, `int`, `float`, `str`: a single Python value. With `| None`, NULL gives None.
- `Function`: a function, found by its name where it is given as text.
- `Node`, `RCode`: the unevaluated expression. `Supplied`: the argument, to evaluate if needed.
- `Dots`: R's `...`, with names and expressions. So are `*args` and `**kwargs`, without them.
  `Promises` is `...` with nothing evaluated yet.
- `Environment`, `Call`, `CallSite`: not R's arguments, but the calling environment and the call.
- anything else: the plain Python value.

R's `na.rm` is `na_rm`, and a trailing underscore (`from_`, `sum_`) is not part of R's name.
The result may be an R value or a plain Python one.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable
from math import isfinite, isnan
from typing import Any, NamedTuple

from rformula.base.errors import RFormulaError, invalid_argument
from rformula.evaluation.matching import DOTS, Supplied
from rformula.values.coercion import as_kind, as_numbers, as_texts, type_name
from rformula.values.results import as_data
from rformula.values.to_python import to_python
from rformula.values.vectors import Value, Vector, logicals

CONTEXT = ("Environment", "Call", "CallSite")
REQUIRED = inspect.Parameter.empty
_STARS: dict[Any, str] = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}


class Parameter(NamedTuple):
    name: str  # as R code gives it, but for the dots in it
    annotation: str
    role: str | None  # for any that is not one ordinary argument
    default: Any
    keyword: str | None  # its own name, if it cannot be given by position


def parameters_of(body: Callable[..., Any]) -> list[Parameter]:
    return [_described(parameter) for parameter in inspect.signature(body).parameters.values()]


def _described(parameter: inspect.Parameter) -> Parameter:
    annotation = str(parameter.annotation)
    role = annotation if annotation in (*CONTEXT, "Dots", "Promises") else _STARS.get(parameter.kind)
    name = DOTS if role and role not in CONTEXT else parameter.name.removesuffix("_")
    keyword = parameter.name if parameter.kind is parameter.KEYWORD_ONLY else None
    return Parameter(name, annotation, role, parameter.default, keyword)


def as_annotated(argument: Supplied, annotation: str, name: str) -> Any:
    wanted = annotation.removesuffix(" | None")
    if wanted == "Supplied":
        return argument
    if wanted in ("Node", "RCode") and argument.node is not None:
        return argument.node
    value = argument.value
    if wanted in ("Value", "RCode", "Function") or (value is None and wanted != annotation):
        return value
    if wanted == "Any":
        return value.origin if isinstance(value, Vector) and value.origin is not None else value
    if wanted not in _CHECKED:
        return to_python(value)
    return _CHECKED[wanted](value if isinstance(value, Vector) else as_data(value), name)


def _vector(value: Value, name: str) -> Vector:
    if isinstance(value, Vector):
        return value
    if value is None:
        return logicals([])
    raise _wrong_type(value, name)


def _frame(value: Value, name: str) -> Vector:
    if isinstance(value, Vector) and "data.frame" in value.classes:
        return value
    raise _wrong_type(value, name)


def _flag(value: Value, name: str) -> bool:
    if _is_single(value) and not isnan(truth := as_kind(value, "logical")[0]):
        return bool(truth)
    raise invalid_argument(name, "TRUE or FALSE")


def _whole_number(value: Value, name: str) -> int:
    if isfinite(number := _number(value, name)):
        return int(number)
    raise invalid_argument(name, "one number")


def _number(value: Value, name: str) -> float:
    if _is_single(value) and not isnan(number := as_numbers(value)[0]):
        return float(number)
    raise invalid_argument(name, "one number")


def _text(value: Value, name: str) -> str:
    if _is_single(value):
        return as_texts(value)[0]
    raise invalid_argument(name, "one string")


_CHECKED: dict[str, Callable[[Value, str], Any]] = {
    "Vector": _vector,
    "Frame": _frame,
    "bool": _flag,
    "int": _whole_number,
    "float": _number,
    "str": _text,
}


def _is_single(value: Value) -> bool:
    return isinstance(value, Vector) and len(value) == 1 and not value.missing()[0]


def _wrong_type(value: Value, name: str) -> RFormulaError:
    return RFormulaError(f"invalid 'type' ({type_name(value)}) of argument '{name}'")
