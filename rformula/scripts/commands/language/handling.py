"""Catching conditions, and leaving by a restart."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from rformula.base.errors import RFormulaError, Unsupported, warn, warnings_to
from rformula.design.formulas import Language
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import failed_call
from rformula.evaluation.functions import Promises, as_function
from rformula.evaluation.matching import Supplied
from rformula.scripts.commands.language.conditions import (
    Handler,
    Handlers,
    Muffle,
    Stop,
    condition_text,
    conditionCall,
    conditionMessage,
    current_call,
    make_condition,
)
from rformula.scripts.registry import command
from rformula.scripts.running import Said, own_faults_as_errors, warning_call
from rformula.scripts.session import current_session
from rformula.syntax.parser import parse
from rformula.syntax.tree import Call, Node
from rformula.values.coercion import as_texts
from rformula.values.vectors import Value, Vector, texts

# R names its own inner call when a condition arises directly in the expression that is tried.
_TRIED = "doTryCatch(return(expr), name, parentenv, handler)"


class _Unwind(BaseException):
    """Leaves for the `tryCatch` that owns the handler."""

    def __init__(self, handler: Supplied, condition: Vector) -> None:
        self.handler, self.condition = handler, condition


class _Restart(BaseException):
    def __init__(self, restart: Supplied, arguments: Promises) -> None:
        self.restart, self.arguments = restart, arguments


@command
def withRestarts(scope: Environment, expr: Supplied, restarts: Promises) -> Value:
    established = current_session().part(Handlers).restarts
    established += reversed(restarts)
    try:
        return expr.value
    except _Restart as leaving:
        if leaving.restart not in restarts:
            raise
        chosen = leaving
    finally:
        del established[len(established) - len(restarts) :]
    return as_function(chosen.restart.value, scope).apply(chosen.arguments, scope)


@command("invokeRestart", "tryInvokeRestart")
def invoke_restart(r: str, arguments: Promises) -> None:
    handlers = current_session().part(Handlers)
    for restart in reversed(handlers.restarts):
        if restart.name == r:
            raise _Restart(restart, [Supplied.of(item.name, item.value) for item in arguments])
    if r not in ("muffleWarning", "muffleMessage") or not handlers.trying:
        raise RFormulaError(f"no 'restart' '{r}' found")
    raise Muffle


@command
def geterrmessage() -> str:
    return current_session().part(Handlers).last_error


def _as_warning(text: str, scope: Environment) -> Vector:
    if isinstance(text, Said):
        return text.condition
    return make_condition(text, warning_call(text) or current_call(scope), "simpleWarning", "warning")


def _as_error(error: RFormulaError, scope: Environment) -> Vector:
    if isinstance(error, Stop):
        return error.condition
    call = current_call(scope)
    if (failed := failed_call(error)) is not None and not error.message.startswith("object '"):
        call = Language(failed)
    kind = "subscriptOutOfBoundsError" if error.message == "subscript out of bounds" else "simpleError"
    return make_condition(error.message, call, kind, "error")


@contextmanager
def _handling(handle: Handler, scope: Environment, shown_as: Node) -> Iterator[None]:
    """Show every condition to a function, which may leave, muffle it or let it go on outwards."""

    def on_warning(text: str) -> None:
        with suppress(Muffle):
            handle(_as_warning(text, scope))
            warn(text)

    session = current_session()
    handlers = session.part(Handlers)
    handlers.append(handle)
    handlers.trying.append((len(session.calls), shown_as))
    try:
        with warnings_to(on_warning), own_faults_as_errors():
            yield
    except RFormulaError as error:
        if not isinstance(error, Unsupported):
            handle(_as_error(error, scope))
        raise
    finally:
        handlers.pop()
        handlers.trying.pop()


def _matching(handlers: Sequence[Supplied], condition: Vector) -> Iterator[Supplied]:
    return (handler for handler in handlers if handler.name in condition.classes)


def _caught(expr: Supplied, handlers: Sequence[Supplied], scope: Environment, shown_as: Node) -> Value:
    """The value of the expression, or else the `_Unwind` that one of the handlers asked for."""

    def leave(condition: Vector) -> None:
        for handler in _matching(handlers, condition):
            raise _Unwind(handler, condition)

    try:
        with _handling(leave, scope, shown_as):
            return expr.value
    except _Unwind as unwound:
        if unwound.handler not in handlers:
            raise
        return unwound


@command
def tryCatch(
    scope: Environment, expr: Supplied, handlers: Promises, finally_: Supplied | None = None
) -> Value:
    try:
        value = _caught(expr, handlers, scope, parse(_TRIED))
        if isinstance(value, _Unwind):
            return as_function(value.handler.value, scope)(scope, value.condition)
        return value
    finally:
        with current_session().visibility_kept():
            _ = finally_ and finally_.value


@command
def try_(scope: Environment, call: Call, expr: Supplied, silent: bool = False) -> Value:
    value = _caught(expr, [Supplied.of("error", None)], scope, call or parse("try()"))
    if not isinstance(value, _Unwind):
        return value
    text = condition_text(value.condition, "Error", " : ")
    if len(text.partition("\n")[0]) > 74 and conditionCall(value.condition):
        text = condition_text(value.condition, "Error", " : \n  ")
    elif not conditionCall(value.condition):
        text = f"Error : {conditionMessage(value.condition)}"
    current_session().part(Handlers).last_error = f"{text}\n"
    if not silent:
        current_session().tell(f"{text}\n")
    attributes = {"class": ("try-error",), "condition": value.condition}
    return current_session().hide(texts([f"{text}\n"]).with_attributes(attributes))


@command
def withCallingHandlers(scope: Environment, call: Call, expr: Supplied, handlers: Promises) -> Value:
    def tell(condition: Vector) -> None:
        for handler in _matching(handlers, condition):
            as_function(handler.value, scope)(scope, condition)

    with _handling(tell, scope, call):
        return expr.value


def _register_suppressor(name: str, kind: str) -> None:
    @command(name)
    def suppressed(scope: Environment, call: Call, expr: Supplied, classes: Vector | None = None) -> Value:
        def muffle(condition: Vector) -> None:
            if kind in condition.classes and (
                classes is None or set(as_texts(classes)) & set(condition.classes)
            ):
                raise Muffle

        with _handling(muffle, scope, call):
            return expr.value


_register_suppressor("suppressWarnings", "warning")
_register_suppressor("suppressMessages", "message")
_register_suppressor("suppressPackageStartupMessages", "packageStartupMessage")
