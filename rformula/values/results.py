"""Results as R code sees them: a fit is a list, an anova table a data frame, a log-likelihood a number.

A result stays whole until R code looks inside it. Then it gives its R value, which keeps R's class, and a
value of such a class is turned back into a result to be printed.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from typing import Any

from rformula.base.errors import RFormulaError
from rformula.base.result import Result, python_name
from rformula.values.from_python import as_r, returned_to_r
from rformula.values.vectors import Value, Vector, r_list

# By the result's type, for those that are not lists of their `r_fields`.
DATA_FORMS: dict[type, Callable[[Any], Vector]] = {}
# By R's class: the result that prints as such a value does, or None if the value no longer has its shape.
RESULT_FORMS: dict[str, Callable[[Any], Result | None]] = {}
# By R's class: all of R's fields in R's order, with those that we lack, and those that R may leave out.
FIELD_ORDERS: dict[str, tuple[Sequence[str], Sequence[str]]] = {}


def _data_form(result: Result) -> Callable[[Any], Vector] | None:
    return next((DATA_FORMS[kind] for kind in type(result).__mro__ if kind in DATA_FORMS), None)


def has_fields(value: Value) -> bool:
    """Whether this is a result that R holds as a list of fields. They are worked out only when read."""
    return isinstance(value, Result) and bool(value.r_fields) and _data_form(value) is None


def field_names(result: Result) -> list[str]:
    own = type(result).r_class
    known = (FIELD_ORDERS[kind] for kind in own if kind in FIELD_ORDERS) if type(own) is tuple else iter(())
    names, optional = next(known, (result.r_fields, ()))
    present = [name for name in names if name not in optional or _holds(result, name)]
    return [*present, *vars(result).get("r_additions", ())]


def _holds(result: Result, name: str) -> bool:
    return getattr(result, python_name(name), None) is not None


def field(result: Result, name: str) -> Value:
    if name in (added := vars(result).get("r_additions", ())):
        return added[name]
    if name not in result.r_fields:
        message = f"the field '{name}' of an object of class \"{result.r_class[0]}\" is not supported"
        raise RFormulaError(message, hint=f"It has {', '.join(result.r_fields)}.")
    return returned_to_r(getattr(result, python_name(name)))


def amended(result: Result, **changes: Any) -> Result:
    """A copy with other attributes, for a script that adds to a result or gives it a class of its own."""
    changed = copy.copy(result)
    vars(changed).update(changes)
    return changed


def opened(value: Value) -> Value:
    """`as_data`, but a list of fields stays as it is."""
    form = _data_form(value) if isinstance(value, Result) else None
    return value if form is None else as_r(form(value))


def as_data(value: Value) -> Value:
    """The vector, list or data frame that a result is in R. Any other value stays as it is."""
    if not has_fields(value):
        return opened(value)
    names = field_names(value)
    return r_list([field(value, name) for name in names], names).with_attributes({"class": value.r_class})


def as_result(value: Value) -> Value:
    """The result that a value's class makes it, if any, or else the value."""
    kinds = value.classes if isinstance(value, Vector) else ()
    result = next((RESULT_FORMS[kind](value) for kind in kinds if kind in RESULT_FORMS), None)
    return value if result is None else result
