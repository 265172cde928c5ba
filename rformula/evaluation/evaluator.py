"""The one evaluator of R expressions."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from traceback import walk_stack, walk_tb

import numpy as np

from rformula.base.caches import bounded_cache
from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.numbers import NA
from rformula.evaluation.environments import ABSENT, Environment
from rformula.evaluation.functions import Builtin, Function, PythonFunction, as_function
from rformula.evaluation.hints import unknown_function, unknown_variable
from rformula.evaluation.matching import DOTS, Supplied
from rformula.syntax.tree import Call, Constant, Node, Symbol, tree_bytes
from rformula.values.vectors import Value, Vector, texts

_observer: ContextVar[Callable[[Node, Value], None] | None] = ContextVar("observer", default=None)
_CHAINED = frozenset("+-*/&|")
_FAULTS = (TypeError, ValueError, AttributeError, LookupError)
_SHORT_CALL = 60  # characters, too few to hold a chain that would overflow the stack


@dataclass(slots=True, eq=False)
class Held(Symbol):
    """A value that a script has put into code, though no code would make it, such as a fit."""

    held: Value = None


@contextmanager
def observing(observer: Callable[[Node, Value], None]) -> Iterator[None]:
    """Have a function told the value of every name and call that is evaluated."""
    token = _observer.set(observer)
    try:
        yield
    finally:
        _observer.reset(token)


def observed(node: Node, value: Value) -> Value:
    if (observer := _observer.get()) is not None:
        observer(node, value)
    return value


def evaluate(node: Node, scope: Environment, overrides: Mapping[str, Value] | None = None) -> Value:
    """The value of an expression. `overrides` replace arguments of the outermost call."""
    if isinstance(node, Symbol):
        return value_of(node, scope)
    # R's arithmetic gives Inf and NaN in silence, and each built-in gives R's own warnings.
    with np.errstate(all="ignore"):
        try:
            if overrides and isinstance(node, Call):
                return _call(node, scope, overrides)
            return value_of(node, scope)
        except RecursionError:
            message = "evaluation nested too deeply: infinite recursion / options(expressions=)?"
            raise RFormulaError(message, span=node.span) from None


def value_of(node: Node, scope: Environment) -> Value:
    """`evaluate`, for use while an evaluation is under way."""
    if type(node) is Symbol:
        if (value := scope.find(node.name)) is ABSENT:
            return _dots_element(node, scope)
        return value if _observer.get() is None else observed(node, value)
    if isinstance(node, Call):
        is_short = (span := node.span) is not None and span.end - span.start < _SHORT_CALL
        return _call(node, scope) if is_short or node.name not in _CHAINED else _chain(node, scope)
    if isinstance(node, Constant):
        return _constant(node)
    if isinstance(node, Held):
        return node.held
    if (define := scope.find_function("function")) is None:
        raise RFormulaError("a formula cannot define a function", span=node.span, hint="Pass one in env=.")
    return define.apply([Supplied(None, node, scope, value_of)], scope)


def _dots_element(node: Symbol, scope: Environment) -> Value:
    """A name that no variable has may still be `..1`."""
    if not re.fullmatch(r"\.\.[1-9][0-9]*", node.name) or not isinstance(dots := scope.find(DOTS), list):
        raise unknown_variable(node, scope)
    if (position := int(node.name[2:])) > len(dots):
        raise RFormulaError(f"the ... list contains fewer than {position} elements", span=node.span)
    return dots[position - 1].value


@bounded_cache(1024, lambda _, node: tree_bytes(node))
def _constant(node: Constant) -> Vector | None:
    if node.kind == "NULL":
        return None
    if node.kind == "character":
        return texts([None if node.value is None else str(node.value)])
    return Vector(node.kind, np.array([NA if node.value is None else node.value], float))


def _chain(node: Call, scope: Environment) -> Value:
    """`a + b + c + ...` from the left, in a loop, since such sums run to thousands of terms."""
    links = []
    first: Node = node
    while isinstance(first, Call) and first.name in _CHAINED and len(first.operands) == 2:
        links.append(first)
        first = first.operands[0]
    value = value_of(first, scope) if links else _call(node, scope)
    for link in reversed(links):
        value = _call(link, scope, first=Supplied.of(None, value, link.arguments[0].value))
    return value


def _call(
    node: Call,
    scope: Environment,
    overrides: Mapping[str, Value] | None = None,
    first: Supplied | None = None,
) -> Value:
    try:
        function = scope.stand_in(node) or function_of(node, scope)
        if function.shortcut and first is None and (operands := _plain_operands(node)):
            value = function.shortcut(scope, node, operands)
        else:
            supplied = arguments_of(node, scope)
            if first is not None:
                supplied[0] = first
            if overrides and isinstance(function, Builtin):
                return function.apply(supplied, scope, node, overrides)
            value = function.apply(supplied, scope, node)
        return value if _observer.get() is None else observed(node, value)
    except RFormulaError as error:
        error.span = error.span or node.span
        raise
    except MemoryError:
        raise RFormulaError("vector memory exhausted (limit reached?)", span=node.span) from None
    except _FAULTS as fault:
        if is_from_user(fault):
            raise
        hint = f"If R takes them, rformula lacks this use ({type(fault).__name__}: {fault})."
        message = f"'{node.name or 'the function'}' cannot take these arguments"
        raise Unsupported(message, span=node.span, hint=hint) from fault


def is_from_user(fault: BaseException) -> bool:
    """Whether it arose in a function that the user passed from Python, who will want it as it is."""
    calls = (frame for frame, _ in walk_tb(fault.__traceback__) if frame.f_code.co_name == "apply")
    return any(isinstance(frame.f_locals.get("self"), PythonFunction) for frame in calls)


def _plain_operands(node: Call) -> list[Node] | None:
    operands = []
    for name, argument in node.arguments:
        if name or argument is None or (type(argument) is Symbol and argument.name == DOTS):
            return None
        operands.append(argument)
    return operands


def call_under_way() -> Call | None:
    """The innermost call that is being evaluated. Reading Python's stack spares every call a cost."""
    frames = (frame for frame, _ in walk_stack(sys._getframe()) if frame.f_code is _call.__code__)
    return next((frame.f_locals["node"] for frame in frames), None)


def failed_call(error: BaseException) -> Call | None:
    """The innermost call that was being evaluated when the error arose."""
    frames = [frame for frame, _ in walk_tb(error.__traceback__) if frame.f_code is _call.__code__]
    return frames[-1].f_locals["node"] if frames else None


def arguments_of(node: Call, scope: Environment) -> list[Supplied]:
    """The arguments of a call, not yet evaluated, with `...` standing for those of the running function."""
    supplied: list[Supplied] = []
    for name, argument in node.arguments:
        if type(argument) is Symbol and argument.name == DOTS and node.name != "$":
            if not isinstance(dots := scope.find(DOTS), list):
                raise RFormulaError("'...' used in an incorrect context", span=argument.span)
            supplied += dots
        else:
            supplied.append(Supplied(name, argument, scope, value_of))
    return supplied


def function_of(node: Call, scope: Environment) -> Function:
    if type(node.function) is not Symbol:
        return as_function(value_of(node.function, scope), scope)
    function = scope.find_function(node.function.name)
    if function is None:
        raise unknown_function(node.function, scope)
    return function
