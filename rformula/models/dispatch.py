"""R's generic functions are methods here. This finds one, and refuses what it does not take."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.keywords import refuse_unknown
from rformula.base.result import Result
from rformula.values.vectors import Vector


def no_method(value: Any, generic: str) -> RFormulaError:
    kind = _class_name(value)
    hint = f"{generic}() takes a fit, such as that of lm(). Fit the formula first."
    message = f"no applicable method for '{generic}' applied to an object of class \"{kind}\""
    return RFormulaError(message, hint=hint if isinstance(value, str) else None)


def _class_name(value: Any) -> str:
    if isinstance(value, Vector):
        classes = value.classes or (value.kind,)
    else:
        classes = value.r_class if isinstance(value, Result) and value.r_class else (type(value).__name__,)
    return classes[0] if len(classes) == 1 else f"c({', '.join(map(repr, classes))})"


def field_of(value: Any, name: str, generic: str) -> Any:
    if not isinstance(value, Result) or not (
        hasattr(type(value), name) or name in (*vars(value), *value.r_fields)
    ):
        raise no_method(value, generic)
    return getattr(value, name)


def method_of(value: Any, name: str, generic: str | None = None) -> Callable[..., Any]:
    method = field_of(value, name, generic or name)

    def checked(*arguments: Any, **named: Any) -> Any:
        refuse_unknown(getattr(type(value), name), named)
        try:
            return method(*arguments, **named)
        except TypeError as error:
            if error.__traceback__ and error.__traceback__.tb_next:  # it arose within the method
                raise
            raise Unsupported("unused argument", hint=f"{error}.") from None

    return checked
