"""Errors, warnings and messages: giving them, and catching them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from rformula.base.errors import RFormulaError, warn, warnings_to
from rformula.design.formulas import Language
from rformula.evaluation.builtins.strings import paste
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import call_under_way, value_of
from rformula.evaluation.functions import Dots, Promises, as_function
from rformula.evaluation.matching import Supplied
from rformula.scripts.closures import running_call
from rformula.scripts.code import written
from rformula.scripts.commands.calls import call_of
from rformula.scripts.registry import command, method
from rformula.scripts.running import own_faults_as_errors
from rformula.scripts.session import Session, current_session
from rformula.syntax.deparser import deparse_lines
from rformula.syntax.parser import parse
from rformula.syntax.tree import Call, Node
from rformula.values.vectors import Value, Vector, r_list, texts

Handler = Callable[[Vector], None]
# R names its own inner call when a condition arises directly in the expression that is tried.
_TRIED = "doTryCatch(return(expr), name, parentenv, handler)"


class _Stop(RFormulaError):
    def __init__(self, condition: Vector) -> None:
        super().__init__(conditionMessage(condition))
        self.condition = condition


class _Said(str):
    """The text of a warning that the script gave, with its condition."""

    condition: Vector


class _Unwind(BaseException):
    """Leaves for the `tryCatch` that owns the handler."""

    def __init__(self, handler: Supplied, condition: Vector) -> None:
        self.handler, self.condition = handler, condition


class _Muffle(BaseException):
    pass


class _Handlers(list[Handler]):
    """Those for messages and plain conditions, the innermost last. Warnings travel by `warnings_to`."""

    def __init__(self, session: Session) -> None:
        self.trying: list[tuple[int, Node]] = []  # the depth of calls at each `try`, and what R calls it


def _condition(message: str, call: Value, *classes: str) -> Vector:
    fields = r_list([texts([message]), call], ("message", "call"))
    return fields.with_attributes({"class": (*classes, "condition")})


def _register_maker(name: str, *kinds: str) -> None:
    @command(name)
    def simple(message: str, call: Value = None) -> Vector:
        return _condition(message, call, name, *kinds)

    for kind in {"error", "warning"}.intersection(kinds):

        @command(f"{kind}Condition")
        def classed(message: str, fields: Dots, class_: Vector | None = None, call: Value = None) -> Vector:
            names = ("message", *(field.name or "" for field in fields), "call")
            made = r_list([texts([message]), *(field.value for field in fields), call], names)
            return made.with_attributes({"class": (*(class_.data if class_ else ()), *kinds, "condition")})


_register_maker("simpleCondition")
_register_maker("simpleError", "error")
_register_maker("simpleWarning", "warning")
_register_maker("simpleMessage", "message")


def _field(condition: Vector, name: str) -> Value:
    return dict(zip(condition.names or (), condition.data)).get(name)


@command
def conditionMessage(c: Vector) -> str:
    if (message := _field(c, "message")) is None:
        raise RFormulaError("no applicable method for 'conditionMessage'", hint="It takes a condition.")
    return str(message.data[0])


@command
def conditionCall(c: Vector) -> Value:
    return _field(c, "call")


def condition_text(condition: Vector, heading: str, separator: str = ": ") -> str:
    call = conditionCall(condition)
    place = f" in {deparse_lines(call.tree)[0]}" if isinstance(call, Language) else ""
    return f"{heading}{place}{separator if place else ': '}{conditionMessage(condition)}"


def _current_call(scope: Environment) -> Value:
    session = current_session()
    trying = session.part(_Handlers).trying
    if trying and trying[-1][0] == len(session.calls):
        return Language(trying[-1][1])
    own = running_call(scope)
    return own and Language(call_of(own))


def _given(parts: Dots, call: Value, kind: str, ending: str = "") -> Vector:
    """The condition that was passed, or a simple one with the text of the parts."""
    if parts and "condition" in getattr(parts[0].value, "classes", ()):
        return parts[0].value
    text = "".join(paste([part], collapse="").data[0] for part in parts)
    return _condition(text + ending, call, f"simple{kind.title()}", kind)


@command
def stop(scope: Environment, parts: Dots, call_: bool = True) -> None:
    raise _Stop(_given(parts, _current_call(scope) if call_ else None, "error"))


@command(invisible=True)
def warning(scope: Environment, parts: Dots, call_: bool = True, immediate_: bool = False) -> str:
    condition = _given(parts, _current_call(scope) if call_ else None, "warning")
    said = _Said(conditionMessage(condition))
    said.condition = condition
    warn(said)
    return str(said)


@command("message", "packageStartupMessage", invisible=True)
def message(call: Call, parts: Dots, appendLF: bool = True) -> None:
    condition = _given(parts, call and Language(call), "message", "\n" * appendLF)
    with suppress(_Muffle):
        signalCondition(condition)
        current_session().tell(conditionMessage(condition))


@command
def signalCondition(cond: Vector, call: Value = None) -> None:
    handlers = current_session().part(_Handlers)
    established = handlers[:]
    try:
        while handlers:
            handlers.pop()(cond)
    finally:
        handlers[:] = established


@command(invisible=True)
def stopifnot(
    scope: Environment, claims: Promises, exprs: Node | None = None, exprObject: Value = None
) -> None:
    if block := exprs or (exprObject and exprObject.tree):
        lines = block.operands if isinstance(block, Call) and block.name in ("{", "expression") else [block]
        claims = [Supplied(None, line, scope, value_of) for line in lines]
    for claim in claims:
        value = claim.value
        is_logical = isinstance(value, Vector) and value.kind == "logical"
        if value is None or (is_logical and (value.data == 1).all()):
            continue
        first, *others = deparse_lines(written(claim) or parse("NULL"))
        verdict = "are not all TRUE" if isinstance(value, Vector) and len(value) > 1 else "is not TRUE"
        text = claim.name or f"{first}{' ...' * bool(others)} {verdict}"
        raise _Stop(_condition(text, _current_call(scope), "simpleError", "error"))


@command("invokeRestart", "tryInvokeRestart")
def invoke_restart(r: str) -> None:
    if r not in ("muffleWarning", "muffleMessage") or not current_session().part(_Handlers).trying:
        raise RFormulaError(f"no 'restart' '{r}' found")
    raise _Muffle


def _as_warning(text: str, scope: Environment) -> Vector:
    if isinstance(text, _Said):
        return text.condition
    call = call_under_way()
    shown = _current_call(scope) if call is None or (call.name or "").startswith("as.") else Language(call)
    return _condition(text, shown, "simpleWarning", "warning")


def _as_error(error: RFormulaError, scope: Environment) -> Vector:
    if isinstance(error, _Stop):
        return error.condition
    call = _current_call(scope)
    if error.span and not error.message.startswith("object '"):
        with suppress(RFormulaError):
            failed = parse(error.span.source[error.span.start : error.span.end])
            call = Language(failed) if isinstance(failed, Call) else call
    return _condition(error.message, call, "simpleError", "error")


@contextmanager
def _handling(handle: Handler, scope: Environment, shown_as: Node) -> Iterator[None]:
    """Show every condition to a function, which may leave, muffle it or let it go on outwards."""

    def on_warning(text: str) -> None:
        with suppress(_Muffle):
            handle(_as_warning(text, scope))
            warn(text)

    session = current_session()
    handlers = session.part(_Handlers)
    handlers.append(handle)
    handlers.trying.append((len(session.calls), shown_as))
    try:
        with warnings_to(on_warning), own_faults_as_errors():
            yield
    except RFormulaError as error:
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
    def muffle(condition: Vector) -> None:
        if kind in condition.classes:
            raise _Muffle

    @command(name)
    def suppressed(scope: Environment, call: Call, expr: Supplied) -> Value:
        with _handling(muffle, scope, call):
            return expr.value


_register_suppressor("suppressWarnings", "warning")
_register_suppressor("suppressMessages", "message")
_register_suppressor("suppressPackageStartupMessages", "packageStartupMessage")


@method("print", "condition")
def _print_condition(x: Vector) -> Value:
    current_session().write(f"<{condition_text(x, x.classes[0])}>\n")
    return current_session().hide(x)


@method("as.character", "condition")
def _condition_as_text(x: Vector) -> str:
    return condition_text(x, "Error" if "error" in x.classes else x.classes[0]) + "\n"


@command(invisible=True)
def warnings() -> None:
    """Each warning has been shown already, after the statement that gave it."""
