"""Blocks, loops, functions and formulas."""

from __future__ import annotations

from collections.abc import Iterator

from rformula.base.errors import RFormulaError
from rformula.design.formulas import Formula, Language
from rformula.evaluation.builtins.language import written_name
from rformula.evaluation.builtins.logic import condition_holds
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import value_of
from rformula.evaluation.functions import Promises
from rformula.evaluation.matching import Supplied
from rformula.scripts.closures import Closure, LoopExit, Return, running_call
from rformula.scripts.code import as_items
from rformula.scripts.registry import command, keyword
from rformula.scripts.session import current_session
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Call, Lambda, Node
from rformula.values.coercion import as_texts, as_words
from rformula.values.results import as_data
from rformula.values.vectors import Factor, Value, Vector, texts


@keyword("{")
def block(scope: Environment, *statements: Node) -> Value:
    session, value = current_session(), None
    for statement in statements:
        value = None  # lets go of the last one, which may then be changed in place
        session.reveal()
        value = value_of(statement, scope)
    return value


@keyword("(")
def parentheses(scope: Environment, x: Node) -> Value:
    value = value_of(x, scope)
    current_session().reveal()
    return value


@command(invisible=True)
def invisible(x: Value = None) -> Value:
    return x


def _holds(cond: Node, scope: Environment) -> bool:
    if not isinstance(value := value_of(cond, scope), Vector):
        fault = "of length zero" if value is None else "not interpretable as logical"
        raise RFormulaError(f"argument is {fault}")
    return condition_holds(value)


@keyword("if")
def if_(scope: Environment, cond: Node, yes: Node, no: Node | None = None) -> Value:
    session = current_session()
    branch = yes if _holds(cond, scope) else no
    session.reveal()
    return session.hide(None) if branch is None else value_of(branch, scope)


@command("%||%")
def unless_null(x: Value, y: Supplied) -> Value:
    return y.value if x is None else x


def _goes_on(body: Node, scope: Environment) -> bool:
    try:
        value_of(body, scope)
    except LoopExit as leaving:
        return leaving.goes_on
    return True


def elements(values: Vector) -> Iterator[Value]:
    """What a loop sees: the items of a list, the labels of a factor, or single values with no attributes."""
    if values.kind == "list":
        return iter(values.data)
    if isinstance(values, Factor):
        values = texts(as_texts(values))
    return (Vector(values.kind, row.copy()) for row in values.data[:, None])


@command(invisible=True)
def for_(scope: Environment, variable: Node, values: Value, body: Node) -> None:
    name = written_name(variable)
    if values is None:
        return
    values = as_items(values) if isinstance(values, Language) else as_data(values)
    if not isinstance(values, Vector):
        raise RFormulaError("invalid for() loop sequence")
    for value in elements(values):
        scope.variables[name] = value
        if not _goes_on(body, scope):
            break


@command(invisible=True)
def while_(scope: Environment, cond: Node, body: Node) -> None:
    while _holds(cond, scope) and _goes_on(body, scope):
        pass


@command(invisible=True)
def repeat(scope: Environment, body: Node) -> None:
    while _goes_on(body, scope):
        pass


@command
def break_() -> None:
    raise LoopExit(goes_on=False)


@command
def next_() -> None:
    raise LoopExit(goes_on=True)


@command
def function(scope: Environment, definition: Node) -> Closure:
    assert isinstance(definition, Lambda)
    return Closure(definition, scope)


@command
def return_(scope: Environment, value: Value = None) -> None:
    raise Return(value, running_call(scope) or scope)


@command("~")
def tilde(scope: Environment, call: Call, *sides: Node) -> Formula:
    return Formula(call, scope)


@command
def switch(EXPR: Vector, /, alternatives: Promises) -> Value:
    if len(EXPR) != 1 or EXPR.kind == "list":
        raise RFormulaError("EXPR must be a length 1 vector")
    if EXPR.kind == "character":
        chosen = _alternative_named(as_words(EXPR)[0], alternatives)
    else:
        chosen = alternatives[int(EXPR.data[0]) - 1] if 1 <= EXPR.data[0] < len(alternatives) + 1 else None
        if chosen is not None and chosen.is_empty:
            raise RFormulaError("empty alternative in numeric switch")
    current_session().reveal()
    return current_session().hide(None) if chosen is None else chosen.value


def _alternative_named(name: str, alternatives: Promises) -> Supplied | None:
    """An empty alternative falls through to the next, and one with no name is the default."""
    defaults = [alternative for alternative in alternatives if alternative.name is None]
    if len(defaults) > 1:
        first, second = (deparse(default.node) if default.node else "" for default in defaults[:2])
        raise RFormulaError(f"duplicate 'switch' defaults: '{first}' and '{second}'")
    names = [alternative.name for alternative in alternatives]
    candidates = alternatives[names.index(name) :] if name in names else defaults
    return next((alternative for alternative in candidates if not alternative.is_empty), None)
