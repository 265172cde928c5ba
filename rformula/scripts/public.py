"""The one rule by which a script calls a public function: it gets what a Python caller would have passed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from rformula import api
from rformula.base.names import python_name
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Builtin, Function
from rformula.evaluation.matching import Supplied
from rformula.scripts.registry import Command
from rformula.values.from_python import as_r
from rformula.values.to_python import to_python
from rformula.values.vectors import Value, Vector


class Public(Command):
    def __init__(self, name: str, body: Callable[..., Any]) -> None:
        returned = getattr(body, "__annotations__", {}).get("return")
        super().__init__(name, body, invisible=returned == "None")

    def converted(self, argument: Supplied, annotation: str, name: str, scope: Environment) -> Any:
        value = super().converted(argument, annotation, name, scope)
        if annotation not in ("Any", "object"):
            return value
        if isinstance(value, Function):
            return _python_function(value, scope)
        return to_python(value) if name != self.formals[0] and _is_setting(value) else value


def _is_setting(value: Value) -> bool:
    """A single plain value, such as `test = "F"`. Data stays in R's form, which loses nothing."""
    return type(value) is Vector and len(value) == 1 and not value.attributes and not value.missing()[0]


def _python_function(function: Function, scope: Environment) -> Callable[..., Any]:
    if isinstance(function, Builtin):
        return getattr(api, python_name(function.name), function)
    return lambda *values, **named: to_python(
        function(scope, *map(as_r, values), **{name: as_r(value) for name, value in named.items()})
    )
