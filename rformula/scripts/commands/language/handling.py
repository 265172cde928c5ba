"""Catching conditions, and leaving by a restart."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from rformula.base.errors import RFormulaError, Unsupported, warn, warnings_to
from rformula.design.formulas import Language
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import failed_call
from rformula.evaluation.functions import Function, Promises, as_function
from rformula.evaluation.matching import Supplied
from rformula.scripts.closures import running_call
from rformula.scripts.commands.language.conditions import (
    Attempt,
    Handler,
    Handling,
    Stop,
    conditionCall,
    conditionMessage,
    current_call,
    make_condition,
    offering,
)
from rformula.scripts.registry import command
from rformula.scripts.running import Said, own_faults_as_errors, warning_call
from rformula.scripts.session import current_session
from rformula.syntax.deparser import deparse_lines
from rformula.syntax.parser import parse
from rformula.syntax.tree import Call, Node
from rformula.values.coercion import as_texts
from rformula.values.vectors import Value, Vector, texts

# R names its own inner call when a condition arises directly in the expression that is tried.
_TRIED = "doTryCatch(return(expr), name, parentenv, handler)"
_WIDEST_ERROR = 74


class _Unwind(BaseException):
    """Leaves for the `tryCatch` that owns the handler."""

    def __init__(self, handler: Supplied, condition: Vector) -> None:
        self.handler, self.condition = handler, condition


@command
def withRestarts(scope: Environment, expr: Supplied, restarts: Promises) -> Value:
    with offering(*(restart.name for restart in restarts)) as offered:
        return expr.value
    invoked = (
        (function, restart.arguments)
        for function, restart in zip(restarts, offered)
        if restart.arguments is not None
    )
    function, arguments = next(invoked)
    return as_function(function.value, scope).apply(arguments, scope)


@command(invisible=True)
def tryInvokeRestart(r: str, arguments: Promises) -> None:
    for restart in reversed(current_session().part(Handling).restarts):
        if restart.name == r:
            restart.arguments = [Supplied.of(item.name, item.value) for item in arguments]
            raise restart


@command
def invokeRestart(r: str, arguments: Promises) -> None:
    tryInvokeRestart(r, arguments)
    raise RFormulaError(f"no 'restart' '{r}' found")


@command
def geterrmessage() -> str:
    return current_session().part(Handling).last_error


def _as_warning(text: str, scope: Environment) -> Vector:
    if isinstance(text, Said):
        return text.condition
    return make_condition(text, warning_call(text) or current_call(scope), "simpleWarning", "warning")


def _as_error(error: RFormulaError, scope: Environment) -> Vector:
    if isinstance(error, Stop):
        return error.condition
    if error.message.startswith("object '"):  # R blames the function in which the name was sought
        own = running_call(scope)
        call = own and Language(own.as_called())
    else:
        failed = failed_call(error)
        call = current_call(scope) if failed is None else Language(failed)
    kind = "subscriptOutOfBoundsError" if error.message == "subscript out of bounds" else "simpleError"
    return make_condition(error.message, call, kind, "error")


@contextmanager
def _handling(handle: Handler, scope: Environment, shown_as: Node) -> Iterator[None]:
    """Show every condition to a function, which may leave, muffle it or let it go on outwards."""

    def on_warning(text: str) -> None:
        with offering("muffleWarning"):
            handle(_as_warning(text, scope))
            warn(text)

    session = current_session()
    handling = session.part(Handling)
    handling.handlers.append(handle)
    handling.attempts.append(Attempt(len(session.calls), shown_as))
    try:
        with warnings_to(on_warning), own_faults_as_errors():
            yield
    except RFormulaError as error:
        if not isinstance(error, Unsupported):
            handle(_as_error(error, scope))
        raise
    finally:
        handling.handlers.pop()
        handling.attempts.pop()


def _matching(handlers: Sequence[Supplied], condition: Vector) -> Iterator[Supplied]:
    return (handler for handler in handlers if handler.name in condition.classes)


def _caught(evaluate: Callable[[], Value], handlers: Sequence[Supplied], scope: Environment) -> Value:
    """The value, or that of the handler which is called for. The handlers after it then watch over it."""

    def leave(condition: Vector) -> None:
        for handler in _matching(handlers, condition):
            raise _Unwind(handler, condition)

    try:
        with _handling(leave, scope, parse(_TRIED)):
            return evaluate()
    except _Unwind as unwound:
        if unwound.handler not in handlers:
            raise
        handler, condition = unwound.handler, unwound.condition
    handle = partial(as_function(handler.value, scope), scope, condition)
    later = handlers[handlers.index(handler) + 1 :]
    return _caught(handle, later, scope) if later else handle()


@command
def tryCatch(
    scope: Environment, expr: Supplied, handlers: Promises, finally_: Supplied | None = None
) -> Value:
    try:
        return _caught(lambda: expr.value, handlers, scope)
    finally:
        with current_session().visibility_kept():
            _ = finally_ and finally_.value


@dataclass(frozen=True, eq=False)
class _Report(Function):
    """The handler of `try`, which turns an error into its text."""

    call: Call | None
    silent: bool

    def apply(self, supplied: Sequence[Supplied], scope: Environment, call: Call | None = None) -> Value:
        session, condition = current_session(), supplied[0].value
        text = session.part(Handling).last_error = self._text(condition)
        if not self.silent:
            session.tell(text)
        return session.hide(texts([text]).with_attributes({"class": ("try-error",), "condition": condition}))

    def _text(self, condition: Vector) -> str:
        message, failed = conditionMessage(condition), conditionCall(condition)
        if not isinstance(failed, Language):
            return f"Error : {message}\n"
        shown = self.call if self.call and failed == Language(parse(_TRIED)) else failed.tree
        start = f"Error in {deparse_lines(shown)[0]} : "
        is_long = len(start + message.partition("\n")[0]) > _WIDEST_ERROR
        return start + ("\n  " if is_long else "") + f"{message}\n"


@command
def try_(scope: Environment, call: Call, expr: Supplied, silent: bool = False) -> Value:
    return _caught(lambda: expr.value, [Supplied.of("error", _Report(call, silent))], scope)


@command
def withCallingHandlers(scope: Environment, call: Call, expr: Supplied, handlers: Promises) -> Value:
    def tell(condition: Vector) -> None:
        for handler in _matching(handlers, condition):
            as_function(handler.value, scope)(scope, condition)

    with _handling(tell, scope, call):
        return expr.value


def _register_suppressor(name: str, kind: str, restart: str) -> None:
    @command(name)
    def suppressed(scope: Environment, call: Call, expr: Supplied, classes: Vector | None = None) -> Value:
        unwanted = {kind} if classes is None else set(as_texts(classes))

        def muffle(condition: Vector) -> None:
            if kind in condition.classes and unwanted.intersection(condition.classes):
                tryInvokeRestart(restart, [])

        with _handling(muffle, scope, call):
            return expr.value


_register_suppressor("suppressWarnings", "warning", "muffleWarning")
_register_suppressor("suppressMessages", "message", "muffleMessage")
_register_suppressor("suppressPackageStartupMessages", "packageStartupMessage", "muffleMessage")
