"""Errors, warnings and messages: making, giving and showing them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.design.formulas import Language
from rformula.evaluation.builtins.strings import paste
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import value_of
from rformula.evaluation.functions import Dots, Promises
from rformula.evaluation.matching import Supplied
from rformula.scripts.calling import r_function
from rformula.scripts.closures import running_call
from rformula.scripts.code import embedded, written
from rformula.scripts.registry import command, method
from rformula.scripts.running import Said
from rformula.scripts.session import Session, current_session
from rformula.syntax.deparser import deparse_lines
from rformula.syntax.tree import Call, Node
from rformula.values.vectors import Value, Vector, r_list, texts

Handler = Callable[[Vector], None]
_WIDEST_WARNING = 75


class Stop(RFormulaError):
    def __init__(self, condition: Vector) -> None:
        super().__init__(conditionMessage(condition))
        self.condition = condition


class Restart(BaseException):
    """A named place to carry on from. Raising it leaves for that place."""

    def __init__(self, name: str | None) -> None:
        self.name = name
        self.arguments: Promises | None = None  # once it has been invoked


class Attempt(NamedTuple):
    """A `try` or the like that is under way."""

    depth: int  # of calls
    shown_as: Node  # the call that R names for a condition that arises directly in it


class Handling:
    """What is established at this moment, with the innermost last."""

    def __init__(self, session: Session) -> None:
        self.handlers: list[Handler] = []  # for messages and plain conditions: warnings go by `warnings_to`
        self.attempts: list[Attempt] = []
        self.restarts: list[Restart] = []
        self.last_error = ""


@contextmanager
def offering(*names: str | None) -> Iterator[list[Restart]]:
    """Establish restarts. To invoke one of them ends the block."""
    established = current_session().part(Handling).restarts
    before, offered = len(established), [Restart(name) for name in names]
    established += reversed(offered)
    try:
        yield offered
    except Restart as invoked:
        if invoked not in offered:
            raise
    finally:
        del established[before:]


def make_condition(message: str, call: Value, *classes: str) -> Vector:
    fields = r_list([texts([message]), call], ("message", "call"))
    return fields.with_attributes({"class": (*classes, "condition")})


def _register_simple(name: str, *kinds: str) -> None:
    @command(name)
    def simple(message: str, call: Value = None) -> Vector:
        return make_condition(message, call, name, *kinds)


def _register_classed(kind: str) -> None:
    @command(f"{kind}Condition")
    def classed(message: str, fields: Dots, class_: Vector | None = None, call: Value = None) -> Vector:
        names = ("message", *(field.name or "" for field in fields), "call")
        made = r_list([texts([message]), *(field.value for field in fields), call], names)
        return made.with_attributes({"class": (*(class_.data if class_ else ()), kind, "condition")})


_register_simple("simpleCondition")
_register_simple("simpleError", "error")
_register_simple("simpleWarning", "warning")
_register_simple("simpleMessage", "message")
_register_classed("error")
_register_classed("warning")


@command
def conditionMessage(c: Vector) -> str:
    if (message := c.by_name().get("message")) is None:
        raise RFormulaError("no applicable method for 'conditionMessage'", hint="It takes a condition.")
    return str(message.data[0])


@command
def conditionCall(c: Vector) -> Value:
    return c.by_name().get("call")


def _described(condition: Vector, heading: str) -> str:
    call = conditionCall(condition)
    place = f" in {deparse_lines(call.tree)[0]}" if isinstance(call, Language) else ""
    return f"{heading}{place}: {conditionMessage(condition)}"


def current_call(scope: Environment) -> Value:
    """The call that R names for a condition that arises here."""
    session = current_session()
    attempts = session.part(Handling).attempts
    if attempts and attempts[-1].depth == len(session.calls):
        return Language(attempts[-1].shown_as)
    own = running_call(scope)
    return own and Language(own.as_called())


def _given(parts: Dots, call: Value, kind: str, ending: str = "") -> Vector:
    """The condition that was passed, or a simple one with the text of the parts."""
    if parts and "condition" in getattr(parts[0].value, "classes", ()):
        return parts[0].value
    # `domain` says where to look for a translation, and we have only English.
    text = "".join(paste([part], collapse="").data[0] for part in parts if part.name != "domain")
    return make_condition(text + ending, call, f"simple{kind.title()}", kind)


@command
def stop(scope: Environment, parts: Dots, call_: bool = True) -> None:
    raise Stop(_given(parts, current_call(scope) if call_ else None, "error"))


@command(invisible=True)
def warning(scope: Environment, parts: Dots, call_: bool = True, immediate_: bool = False) -> str:
    condition = _given(parts, current_call(scope) if call_ else None, "warning")
    said = Said(conditionMessage(condition))
    said.condition, said.call = condition, conditionCall(condition)
    warn(said)
    return str(said)


def _tell(condition: Vector) -> None:
    with offering("muffleMessage"):
        signalCondition(condition)
        current_session().tell(conditionMessage(condition))


@command(invisible=True)
def message(call: Call, parts: Dots, appendLF: bool = True) -> None:
    _tell(_given(parts, call and Language(call), "message", "\n" * appendLF))


@command(invisible=True)
def packageStartupMessage(call: Call, parts: Dots, appendLF: bool = True) -> None:
    plain = _given(parts, call and Language(call), "message", "\n" * appendLF)
    _tell(plain.with_attributes({"class": ("packageStartupMessage", *plain.classes)}))


@command
def signalCondition(cond: Vector, call: Value = None) -> None:
    """While a handler runs, only those outside it are established."""
    handlers = current_session().part(Handling).handlers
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
    if block := exprs or (None if exprObject is None else embedded(exprObject)):
        lines = block.operands if isinstance(block, Call) and block.name in ("{", "expression") else [block]
        claims = [Supplied(None, line, scope, value_of) for line in lines]
    for claim in claims:
        value = claim.value
        is_logical = isinstance(value, Vector) and value.kind == "logical"
        if not (is_logical and (value.data == 1).all()):
            text = claim.name or _verdict(written(claim) or embedded(None), value)
            raise Stop(make_condition(text, current_call(scope), "simpleError", "error"))


def _first_line(node: Node) -> str:
    first, *others = deparse_lines(node)
    return first + " ..." * bool(others)


def _verdict(claim: Node, value: Value) -> str:
    if isinstance(claim, Call) and claim.name == "all.equal" and value.kind == "character":
        differences = [*value.data[:3], "...."] if len(value) > 3 else value.data
        target, current = map(_first_line, claim.operands[:2])
        return "\n  ".join([f"{target} and {current} are not equal:", *differences])
    is_single = value is not None and not (isinstance(value, Vector) and len(value) != 1)
    return f"{_first_line(claim)} {'is not TRUE' if is_single else 'are not all TRUE'}"


@method("print", "condition")
def _print_condition(x: Vector) -> Value:
    current_session().write(f"<{_described(x, x.classes[0])}>\n")
    return current_session().hide(x)


@method("as.character", "condition")
def _condition_as_text(x: Vector) -> str:
    return _described(x, "Error" if "error" in x.classes else x.classes[0]) + "\n"


@command
def warnings() -> Value:
    """Those of the last statement that gave any: the calls, named by their messages."""
    given = current_session().last_warnings
    calls = r_list((own.call for own in given), [own.message for own in given] or None)
    return calls.with_attributes({"class": ("warnings",)})


@method("print", "warnings")
def _print_warnings(x: Vector) -> Value:
    lines = [f"Warning message{'s' * (len(x) > 1)}:"] if len(x) else []
    for number, (text, call) in enumerate(zip(x.names or (), x.data), 1):
        if call is not None:
            place = _first_line(call.tree)
            is_long = len(place) + len(text.partition("\n")[0]) > _WIDEST_WARNING
            text = f"In {place} :" + ("\n  " if is_long else " ") + text
        lines.append(f"{number}: {text}" if len(x) > 1 else text)
    current_session().write("".join(f"{line}\n" for line in lines))
    return current_session().hide(x)


def _register_part(generic: str) -> None:
    @method(generic, "warnings")
    def part(scope: Environment, x: Vector, others: Promises) -> Value:
        plain = Supplied.of(None, x.with_attributes({"class": None}))
        return r_function(generic).apply([plain, *others], scope).with_attributes({"class": x.classes})


for _generic in ("[", "head", "tail"):
    _register_part(_generic)


@method("summary", "warnings")
def _summary_of_warnings(object: Vector) -> None:
    raise Unsupported("a summary of warnings is not supported")


@command(invisible=True)
def traceback() -> None:
    """A script ends at its first error, and at the prompt an error shows its own place."""
    current_session().write("No traceback available \n")
