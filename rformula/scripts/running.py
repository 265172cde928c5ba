"""Running statements as `Rscript` does: each is evaluated, and its value printed unless it is invisible."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rformula.base.errors import RFormulaError, Span, Unsupported, warn, warnings_to
from rformula.design.formulas import Language
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import call_under_way, evaluate, is_from_user
from rformula.scripts.calling import called
from rformula.scripts.closures import LoopExit, Return
from rformula.scripts.session import GivenWarning, current_session
from rformula.syntax.parser import parse_program
from rformula.syntax.tree import Node
from rformula.values.vectors import Value

_MOST_WARNINGS = 50


class Quit(BaseException):
    def __init__(self, status: int) -> None:
        self.status = status


def read_script(path: Path) -> str:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise RFormulaError(f"cannot open file '{path}': {error.strerror}") from None
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = content.decode("latin-1")
    return text.replace("\r\n", "\n")


def statements_of(code: str, file_name: str | None = None) -> list[Node]:
    if file_name is not None:
        current_session().file_names[code] = file_name
    with located():
        return parse_program(code)


def run_text(code: str, scope: Environment, file_name: str | None = None, printing: bool = True) -> Value:
    """The value of the last statement."""
    value = None
    for statement in statements_of(code, file_name):
        value = run_statement(statement, scope, printing)
    return value


def run_statement(statement: Node, scope: Environment, printing: bool = True) -> Value:
    session = current_session()
    session.reveal()
    with located(statement), _warnings_kept(), own_faults_as_errors():
        try:
            value = session.last_value = evaluate(statement, scope)
        except Return:
            raise RFormulaError("no function to return from, jumping to top level") from None
        except LoopExit:
            raise RFormulaError("no loop for break/next, jump to top level") from None
        if printing and session.is_visible(value):
            called("print", scope, value)
    return value


@contextmanager
def own_faults_as_errors() -> Iterator[None]:
    """Whatever goes wrong inside a command is an error of the script, which has no use for a traceback."""
    try:
        yield
    except (RFormulaError, BrokenPipeError, Warning):
        raise
    except MemoryError:
        raise RFormulaError("cannot allocate memory") from None
    except Exception as fault:
        if is_from_user(fault):
            raise
        hint = "Either the arguments are of a kind that rformula does not support, or it has a bug."
        raise Unsupported(f"rformula failed here ({type(fault).__name__}: {fault})", hint=hint) from fault


class Said(str):
    """The text of a warning that the script gave. Warnings travel as text, so it carries the condition."""

    condition: Value
    call: Value


def warning_call(text: str) -> Value:
    """The call that R names for a warning that is being given.

    None for a coercion, which R blames on the enclosing function, and for `glm.fit`, which names no call.
    """
    if isinstance(text, Said):
        return text.call
    call = call_under_way()
    if call is None or (call.name or "").startswith("as.") or text.startswith("glm.fit:"):
        return None
    return Language(call)


@contextmanager
def _warnings_kept() -> Iterator[None]:
    """Remember a statement's warnings for `warnings()`, or make errors of them, as option `warn` asks."""
    session = current_session()
    given: list[GivenWarning] = []

    def keep(text: str) -> None:
        if session.warn_level >= 2:
            raise RFormulaError(f"(converted from warning) {text}")
        if session.warn_level == 0 and len(given) < _MOST_WARNINGS:
            given.append(GivenWarning(str(text), warning_call(text)))
        if session.warn_level >= 0:
            warn(text)

    try:
        with warnings_to(keep):
            yield
    finally:
        session.last_warnings = given or session.last_warnings


@contextmanager
def located(statement: Node | None = None) -> Iterator[None]:
    """Give an error its file and line. One with no place in a file of its own takes the statement's."""
    try:
        yield
    except RFormulaError as error:
        whole = statement.span if statement else None
        error.span = error.span or whole
        error.place = error.place or _place(error.span) or _place(whole)
        is_elsewhere = whole and error.span and not _lies_in(error.span, whole)
        if is_elsewhere and (caller := _place(whole)) not in (None, error.place):
            error.hint = "\n".join(filter(None, (error.hint, f"Called from {caller}.")))
        raise


def _lies_in(part: Span, whole: Span) -> bool:
    return part.source == whole.source and whole.start <= part.start < whole.end


def _place(span: Span | None) -> str | None:
    if span is None or (name := current_session().file_names.get(span.source)) is None:
        return None
    return f"{name}:{span.line}"
