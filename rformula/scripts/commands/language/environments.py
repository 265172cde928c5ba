"""Making environments, finding them, and evaluating code in them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.result import Result
from rformula.design.formulas import Formula
from rformula.evaluation.environments import DataEnvironment, Environment
from rformula.evaluation.functions import Function
from rformula.evaluation.primitives import primitive_type
from rformula.scripts.closures import Closure, Return, running_call
from rformula.scripts.commands.language.control import block
from rformula.scripts.registry import CHANGING, command, method
from rformula.scripts.search_path import Attached, search_path
from rformula.scripts.session import current_session
from rformula.syntax.tree import Node
from rformula.values.coercion import as_texts, type_name
from rformula.values.results import field, field_names
from rformula.values.vectors import Frame, Value, Vector

_MOST_UNHASHED = 100  # variables, in an environment that is made from a list


class _Fields(Environment):
    """The fields of a result, each worked out only if it is read."""

    def __init__(self, result: Result, parent: Environment) -> None:
        super().__init__(parent=parent)
        self._result = result

    def own(self, name: str) -> Value:
        if name in self.variables or name not in field_names(self._result):
            return super().own(name)
        return field(self._result, name)

    def own_names(self) -> list[str]:
        return [*field_names(self._result), *self.variables]


def as_scope(data: Value, enclosure: Environment) -> Environment:
    """An environment, or the items of a list in front of `enclosure`."""
    if isinstance(data, Environment):
        return data
    if isinstance(data, Frame):
        return DataEnvironment(data, enclosure)
    if isinstance(data, Result):
        return _Fields(data, enclosure)
    if data is None or (isinstance(data, Vector) and data.kind == "list"):
        return Environment(data.by_name() if data else {}, enclosure)
    if isinstance(data, Vector) and data.kind in ("integer", "double") and len(data) != 1:
        raise RFormulaError("numeric 'envir' arg not of length one")
    raise RFormulaError(f"invalid 'envir' argument of type '{type_name(data)}'")


def place_of(place: Value, scope: Environment) -> Environment:
    """The environment that an `envir` or a `pos` argument names, perhaps by its place on the search path."""
    if not isinstance(place, Vector) or place.kind == "list" or len(place) != 1:
        return scope if place is None else as_scope(place, scope)
    if (wanted := place.data[0]) == -1:
        return scope
    for position, (name, found) in enumerate(search_path(), 1):
        if wanted in (position, name):
            return found
    raise RFormulaError(f'no item called "{as_texts(place)[0]}" on the search list')


def evaluated_in(statements: Sequence[Node], scope: Environment) -> Value:
    """A `return` in the code ends that code, and not the function that asked for it."""
    try:
        return block(scope, *statements)
    except Return as leaving:
        if leaving.scope is not (running_call(scope) or scope):
            raise
        return leaving.value


@command
def as_environment(scope: Environment, x: Value) -> Value:
    is_list = isinstance(x, Vector) and x.kind == "list"
    return list2env(scope, x, parent=emptyenv()) if is_list else place_of(x, scope)


@command
def local(scope: Environment, expr: Node, envir: Value = None) -> Value:
    return evaluated_in([expr], as_scope(envir, scope))


@command
def new_env(scope: Environment, hash: bool = True, parent: Value = None, size: Value = None) -> Value:
    """`size` only tunes R's storage."""
    made = Environment(parent=place_of(parent, scope))
    made.is_hashed = hash
    return made


@command
def list2env(scope: Environment, x: Vector, envir: Value = None, parent: Value = None) -> Value:
    target = new_env(scope, len(x) > _MOST_UNHASHED, parent) if envir is None else place_of(envir, scope)
    target.variables.update(zip(x.names or (), x.data))
    return target


@command("globalenv", "topenv")
def globalenv() -> Value:
    return current_session().workspace


CHANGING[".GlobalEnv"] = lambda session: session.workspace


@command
def baseenv() -> Value:
    return current_session().library


@command
def environmentName(env: Value) -> str:
    session = current_session()
    known = {session.workspace: "R_GlobalEnv", session.library: "base", session.empty: "R_EmptyEnv"}
    if isinstance(env, Attached):
        return env.name
    return known.get(env, "") if isinstance(env, Environment) else ""


@method("format", Environment)
def address_of(x: Value) -> str:
    name = "" if isinstance(x, Attached) else environmentName(x)
    return f"<environment: {name or hex(id(x))}>"


@command
def emptyenv() -> Value:
    return current_session().empty


@command
def parent_env(env: Value) -> Value:
    if not isinstance(env, Environment):
        raise RFormulaError("argument is not an environment")
    if env is emptyenv():
        raise RFormulaError("the empty environment has no parent")
    return env.parent or emptyenv()


@command
def parent_frame(scope: Environment, n: int = 1) -> Value:
    for _ in range(n):
        own = running_call(scope)
        scope = current_session().workspace if own is None else own.caller
    return scope


@command
def environment(scope: Environment, fun: Value = None) -> Value:
    if fun is None:
        return scope
    if isinstance(fun, Closure | Formula):
        return fun.scope or current_session().workspace
    if isinstance(fun, Function) and not primitive_type(fun):
        raise Unsupported("the environment of a built-in function is not supported")
    return None


@command("environment<-")
def set_environment(fun: Value, value: Value) -> Value:
    if not isinstance(fun, Closure | Formula) or not isinstance(value, Environment):
        raise RFormulaError("replacement object is not an environment")
    return replace(fun, scope=value)


@command
def is_environment(x: Value) -> bool:
    return isinstance(x, Environment)
