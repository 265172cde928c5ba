"""Environments, and the variables in them."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from rformula.base.errors import RFormulaError, warn
from rformula.base.result import Result
from rformula.design.formulas import Formula
from rformula.evaluation.builtins.indexing import member
from rformula.evaluation.builtins.language import written_name
from rformula.evaluation.environments import ABSENT, DataEnvironment, Environment
from rformula.evaluation.evaluator import value_of
from rformula.evaluation.functions import Promises
from rformula.evaluation.matching import Supplied
from rformula.scripts.closures import Closure, running_call
from rformula.scripts.commands.packages import ALWAYS_ATTACHED, Attached
from rformula.scripts.registry import command
from rformula.scripts.session import current_session
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Node, Symbol
from rformula.values.coercion import as_texts, type_name
from rformula.values.collation import collation_key
from rformula.values.from_python import as_r
from rformula.values.vectors import Frame, Value, Vector, r_list, texts


class _Fields(Environment):
    """The fields of a result, each worked out only if it is read."""

    def __init__(self, result: Result, parent: Environment) -> None:
        super().__init__(parent=parent)
        self._result = result

    def own(self, name: str) -> Value:
        if name in self.variables or name not in self._result.r_fields:
            return super().own(name)
        return as_r(member(self._result, Symbol(name)))

    def own_names(self) -> list[str]:
        return [*self._result.r_fields, *self.variables]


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
    raise RFormulaError(f"invalid 'envir' argument of type '{type_name(data)}'")


def place_of(place: Value, scope: Environment) -> Environment:
    """The environment that an `envir` or a `pos` argument names. Position 1 is the workspace."""
    if isinstance(place, Vector) and place.holds_numbers and place.data.tolist() in ([1], [-1]):
        return current_session().workspace if place.data[0] == 1 else scope
    return scope if place is None else as_scope(place, scope)


@command(invisible=True)
def attach(what: Supplied, *, name: str | None = None, warn_conflicts: bool = True) -> Value:
    session = current_session()
    source = as_scope(what.value, Environment())
    attached = Attached({own: source.own(own) for own in source.own_names()}, session.workspace.parent)
    attached.name = name or (deparse(what.node) if what.node else "")
    session.workspace.parent = attached
    if warn_conflicts and (masked := sorted(attached.variables.keys() & session.workspace.variables)):
        subject = "objects are" if len(masked) > 1 else "object is"
        session.tell(f"The following {subject} masked _by_ .GlobalEnv:\n\n    {', '.join(masked)}\n\n")
    return attached


@command(invisible=True)
def detach(name: Supplied | None = None, *, unload: bool = False, character_only: bool = False) -> None:
    wanted = None
    if name is not None:
        wanted = deparse(name.node).strip('"') if name.node and not character_only else name.value.data[0]
    for position, inner in enumerate(current_session().workspace.chain(), 2):
        if isinstance(inner.parent, Attached) and wanted in (None, str(position), inner.parent.name):
            inner.parent = inner.parent.parent
            return
    raise RFormulaError("invalid 'name' argument", hint="Nothing of that name is attached.")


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
    *,
    envir: Value = None,
    all_names: bool = False,
    pattern: str = "",
) -> Vector:
    names = place_of(envir if name is None else name, scope).own_names()
    shown = (own for own in names if (all_names or own[0] != ".") and re.search(pattern, own))
    return texts(sorted(shown, key=collation_key))


@command("rm", "remove", invisible=True)
def rm(scope: Environment, named: Promises, list_: Vector | None = None, envir: Value = None) -> None:
    variables = place_of(envir, scope).variables
    names = [written_name(item.node or item.value.data[0]) for item in named]
    for name in [*names, *(() if list_ is None else as_texts(list_))]:
        if variables.pop(name, ABSENT) is ABSENT:
            warn(f"object '{name}' not found")


def _look_up(name: str, scope: Environment, mode: str, inherits: bool) -> Any:
    if mode == "function":
        return (scope.find_function(name) if inherits else scope.own_function(name)) or ABSENT
    if mode != "any":
        raise RFormulaError(f"mode '{mode}' is not supported", hint='It must be "any" or "function".')
    return scope.find(name) if inherits else scope.own(name)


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
        raise RFormulaError(f"object '{x}' not found")
    return value


@command
def mget(scope: Environment, x: Vector, envir: Value = None, *, inherits: bool = False) -> Vector:
    names = list(as_texts(x))
    return r_list((get(scope, name, envir, inherits=inherits) for name in names), names)


@command(invisible=True)
def assign(scope: Environment, x: str, value: Value, pos: Value = None, envir: Value = None) -> Value:
    place_of(pos if envir is None else envir, scope).variables[x] = value
    return value


@command
def new_env(scope: Environment, hash: bool = True, parent: Value = None, size: int = 0) -> Value:
    """`hash` and `size` only tune R's storage."""
    return Environment(parent=place_of(parent, scope))


@command
def list2env(scope: Environment, x: Vector, envir: Value = None, parent: Value = None) -> Value:
    target = Environment(parent=place_of(parent, scope)) if envir is None else place_of(envir, scope)
    target.variables.update(zip(x.names or (), x.data))
    return target


@command
def globalenv() -> Value:
    return current_session().workspace


@command
def baseenv() -> Value:
    return current_session().library


@command
def environmentName(env: Value) -> str:
    session = current_session()
    return "R_GlobalEnv" if env is session.workspace else "base" if env is session.library else ""


@command
def search() -> Vector:
    attached = (own.name for own in current_session().workspace.chain() if isinstance(own, Attached))
    *packages, base = (f"package:{name}" for name in ALWAYS_ATTACHED)
    return texts([".GlobalEnv", *attached, *packages, "Autoloads", base])


@command
def emptyenv() -> Value:
    return Environment()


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
    return fun.scope if isinstance(fun, Closure | Formula) else None


@command("environment<-")
def set_environment(fun: Value, value: Value) -> Value:
    if not isinstance(fun, Closure | Formula) or not isinstance(value, Environment):
        raise RFormulaError("replacement object is not an environment")
    return replace(fun, scope=value)


@command
def is_environment(x: Value) -> bool:
    return isinstance(x, Environment)
