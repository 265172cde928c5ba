"""Environments, and the variables in them."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import cycle
from typing import Any

from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.result import Result
from rformula.design.formulas import Formula
from rformula.evaluation.builtins.language import written_name
from rformula.evaluation.environments import ABSENT, DataEnvironment, Environment
from rformula.evaluation.evaluator import value_of
from rformula.evaluation.functions import Function, Promises
from rformula.evaluation.matching import Supplied
from rformula.evaluation.primitives import primitive_type
from rformula.scripts.closures import Closure, running_call
from rformula.scripts.commands.language.classes import mode as mode_of
from rformula.scripts.listing import in_stored_order
from rformula.scripts.registry import CHANGING, command
from rformula.scripts.search_path import Attached, Package, search_path
from rformula.scripts.session import current_session
from rformula.syntax.tree import Node
from rformula.values.coercion import as_kind, as_texts, type_name
from rformula.values.collation import collation_key
from rformula.values.results import field, field_names
from rformula.values.vectors import Frame, Value, Vector, r_list, texts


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
        return Environment(dict(zip(data.names or (), data.data)) if data else {}, enclosure)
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


def listed_names(scope: Environment) -> list[str]:
    return in_stored_order(Package("base", scope) if scope is current_session().library else scope)


@command
def as_environment(scope: Environment, x: Value) -> Value:
    is_list = isinstance(x, Vector) and x.kind == "list"
    return list2env(scope, x, parent=emptyenv()) if is_list else place_of(x, scope)


@command
def with_(scope: Environment, data: Value, expr: Supplied) -> Value:
    assert expr.node is not None
    return value_of(expr.node, as_scope(data, expr.scope or scope))


@command
def local(scope: Environment, expr: Node, envir: Value = None) -> Value:
    return value_of(expr, as_scope(envir, scope))


@command("ls", "objects")
def ls(
    scope: Environment,
    name: Value = None,
    pos: Value = None,
    envir: Value = None,
    all_names: bool = False,
    pattern: str = "",
    sorted_: bool = True,
) -> Vector:
    names = listed_names(place_of(next((own for own in (name, pos) if own is not None), envir), scope))
    shown = (own for own in names if (all_names or own[0] != ".") and re.search(pattern, own))
    return texts(sorted(shown, key=collation_key) if sorted_ else shown)


@command("rm", "remove", invisible=True)
def rm(scope: Environment, named: Promises, list_: Vector | None = None, envir: Value = None) -> None:
    variables = place_of(envir, scope).variables
    names = [written_name(item.node or item.value.data[0]) for item in named]
    for name in [*names, *(() if list_ is None else as_texts(list_))]:
        if variables.pop(name, ABSENT) is ABSENT:
            warn(f"object '{name}' not found")


def _look_up(name: str, scope: Environment, mode: str, inherits: bool) -> Any:
    wanted = "numeric" if mode in ("integer", "double") else mode
    library = current_session().library
    for own in scope.chain() if inherits else [Package("base", library) if scope is library else scope]:
        value = own.find(name) if own is library else own.own(name)
        if value is not ABSENT and wanted in ("any", mode_of(value)):
            return value
    return ABSENT


@command
def exists(
    scope: Environment,
    x: str,
    where: Value = None,
    envir: Value = None,
    *,
    mode: str = "any",
    inherits: bool = True,
) -> bool:
    return _look_up(x, place_of(where if envir is None else envir, scope), mode, inherits) is not ABSENT


@command
def get(
    scope: Environment,
    x: str,
    pos: Value = None,
    envir: Value = None,
    mode: str = "any",
    inherits: bool = True,
) -> Value:
    value = _look_up(x, place_of(pos if envir is None else envir, scope), mode, inherits)
    if value is ABSENT:
        kind = "" if mode == "any" else f" of mode '{mode}' was"
        raise RFormulaError(f"object '{x}'{kind} not found")
    return value


@command
def get0(
    scope: Environment,
    x: str,
    envir: Value = None,
    mode: str = "any",
    inherits: bool = True,
    ifnotfound: Value = None,
) -> Value:
    value = _look_up(x, place_of(envir, scope), mode, inherits)
    return ifnotfound if value is ABSENT else value


@command
def mget(
    scope: Environment,
    x: Vector,
    envir: Value = None,
    mode: str = "any",
    ifnotfound: Vector | None = None,
    inherits: bool = False,
) -> Vector:
    names, values = list(as_texts(x)), []
    for name, other in zip(names, cycle(as_kind(ifnotfound, "list") if ifnotfound else [ABSENT])):
        if (value := get0(scope, name, envir, mode, inherits, ABSENT)) is ABSENT:
            if other is ABSENT:
                raise RFormulaError(f"value for ‘{name}’ not found")
            value = other(scope, texts([name])) if isinstance(other, Function) else other
        values.append(value)
    return r_list(values, names)


@command(invisible=True)
def assign(scope: Environment, x: str, value: Value, pos: Value = None, envir: Value = None) -> Value:
    place_of(pos if envir is None else envir, scope).variables[x] = value
    return value


@command
def new_env(scope: Environment, hash: bool = True, parent: Value = None, size: Value = None) -> Value:
    """`size` only tunes R's storage."""
    made = Environment(parent=place_of(parent, scope))
    made.is_hashed = hash
    return made


@command
def list2env(scope: Environment, x: Vector, envir: Value = None, parent: Value = None) -> Value:
    target = new_env(scope, len(x) > 100, parent) if envir is None else place_of(envir, scope)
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
    if not isinstance(env, Environment):
        raise RFormulaError("argument is not an environment")
    return known.get(env) or getattr(env, "name", "")


def address_of(env: Environment) -> str:
    name = "" if isinstance(env, Attached) else environmentName(env)
    return f"<environment: {name or hex(id(env))}>"


@command
def emptyenv() -> Value:
    return current_session().empty


@command
def parent_env(env: Value) -> Value:
    return as_scope(env, Environment()).parent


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
    if isinstance(fun, Function) and not isinstance(fun, Closure) and not primitive_type(fun):
        raise Unsupported("the environment of a built-in function is not supported")
    return fun.scope or current_session().workspace if isinstance(fun, Closure | Formula) else None


@command("environment<-")
def set_environment(fun: Value, value: Value) -> Value:
    if not isinstance(fun, Closure | Formula) or not isinstance(value, Environment):
        raise RFormulaError("replacement object is not an environment")
    return replace(fun, scope=value)


@command
def is_environment(x: Value) -> bool:
    return isinstance(x, Environment)
