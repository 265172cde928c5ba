"""Calling R's functions from a command."""

from __future__ import annotations

from collections.abc import Callable

from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Function, Promises
from rformula.evaluation.hints import unknown_function
from rformula.evaluation.matching import Supplied
from rformula.scripts.session import current_session
from rformula.syntax.tree import Call, Symbol
from rformula.values.vectors import Value


def r_function(name: str) -> Function:
    """One of R's own functions, whatever the script has defined under its name."""
    library = current_session().library
    if (function := library.find_function(name)) is None:
        raise unknown_function(Symbol(name), library)
    return function


def called(name: str, scope: Environment, /, *values: Value, **named: Value) -> Value:
    return r_function(name)(scope, *values, **named)


def applied(function: Function, supplied: Promises, scope: Environment, shown: Call | None = None) -> Value:
    """What is made of a function's results is printed, even if they themselves are invisible."""
    value = function.apply(supplied, scope, shown)
    current_session().reveal()
    return value


def calling(function: Function, dots: Promises, scope: Environment) -> Callable[..., Value]:
    """The function with its further arguments filled in."""
    return lambda *values: applied(function, [*(Supplied.of(None, value) for value in values), *dots], scope)
