"""Listing, reading, setting and removing the variables of an environment."""

from __future__ import annotations

from itertools import cycle

from rformula.base.errors import RFormulaError, warn
from rformula.evaluation.builtins.language import written_name
from rformula.evaluation.builtins.patterns import grepl
from rformula.evaluation.environments import ABSENT, Environment
from rformula.evaluation.functions import Function, Promises
from rformula.evaluation.hints import unknown_function
from rformula.evaluation.r_functions import package_of
from rformula.scripts.code import embedded
from rformula.scripts.commands.language.assignment import owner_of
from rformula.scripts.commands.language.classes import mode as mode_of
from rformula.scripts.commands.language.environments import place_of
from rformula.scripts.listing import in_stored_order
from rformula.scripts.registry import command, method
from rformula.scripts.search_path import Package, search_path
from rformula.scripts.session import current_session
from rformula.syntax.tree import Constant, Node, Symbol
from rformula.values.coercion import as_kind, as_texts
from rformula.values.collation import collation_key
from rformula.values.vectors import Value, Vector, r_list, texts


def _listed_names(scope: Environment) -> list[str]:
    return in_stored_order(Package("base", scope) if scope is current_session().library else scope)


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
    names = _listed_names(place_of(next((own for own in (name, pos) if own is not None), envir), scope))
    matches = grepl(texts([pattern]), texts(names)).data
    shown = (own for own, is_match in zip(names, matches) if is_match and (all_names or own[0] != "."))
    return texts(sorted(shown, key=collation_key) if sorted_ else shown)


def names_given(written: Promises, listed: Vector | None) -> list[str]:
    """The variables that `rm` and `save` are given: bare or quoted in `...`, and as text in `list`."""
    names = [] if listed is None else as_texts(listed).tolist()
    for item in written:
        match item.node or embedded(item.value):
            case Symbol(name) | Constant(str(name)):
                names.append(name)
            case _:
                raise RFormulaError("... must contain names or character strings")
    return names


@command("rm", "remove", invisible=True)
def rm(scope: Environment, named: Promises, list_: Vector | None = None, envir: Value = None) -> None:
    variables = place_of(envir, scope).variables
    for name in names_given(named, list_):
        if variables.pop(name, ABSENT) is ABSENT:
            warn(f"object '{name}' not found")


def _look_up(name: str, scope: Environment, mode: str, inherits: bool) -> Value:
    wanted = "numeric" if mode in ("integer", "double") else mode
    library = current_session().library
    for own in scope.chain() if inherits else [Package("base", library) if scope is library else scope]:
        value = own.find(name) if own is library else own.own(name)
        if value is not ABSENT and wanted in ("any", mode_of(value)):
            return value
    return ABSENT


def _is_lacking(name: str, scope: Environment, mode: str, inherits: bool) -> bool:
    """Whether R would find a function of this name in an attached package, where we have found nothing."""
    if not inherits or mode not in ("any", "function") or current_session().library not in scope.chain():
        return False
    return f"package:{package_of(name)}" in dict(search_path())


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
    inside = place_of(where if envir is None else envir, scope)
    return _look_up(x, inside, mode, inherits) is not ABSENT or _is_lacking(x, inside, mode, inherits)


@command
def get(
    scope: Environment,
    x: str,
    pos: Value = None,
    envir: Value = None,
    mode: str = "any",
    inherits: bool = True,
) -> Value:
    value = get0(scope, x, pos if envir is None else envir, mode, inherits, ABSENT)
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
    value = _look_up(x, inside := place_of(envir, scope), mode, inherits)
    if value is ABSENT and _is_lacking(x, inside, mode, inherits):
        raise unknown_function(Symbol(x), inside)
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
def assign(
    scope: Environment, x: str, value: Value, pos: Value = None, envir: Value = None, inherits: bool = False
) -> Value:
    owner = place_of(pos if envir is None else envir, scope)
    (owner_of(x, owner) if inherits else owner).variables[x] = value
    return value


@method("$", Environment)
def _variable(x: Value, name: Node) -> Value:
    return _variable_named(x, written_name(name))


@method("[[", Environment)
def _variable_named(x: Value, name: str) -> Value:
    return None if (value := x.own(name)) is ABSENT else value


@method("$<-", Environment)
def _set_variable(x: Value, name: Node, value: Value) -> Value:
    return _set_variable_named(x, written_name(name), value)


@method("[[<-", Environment)
def _set_variable_named(x: Value, name: str, value: Value) -> Value:
    x.variables[name] = value
    return x


@method("length", Environment)
def _variable_count(x: Value) -> int:
    return len(_listed_names(x))


@method("names", Environment)
def _variable_names(x: Value) -> Vector:
    return texts(_listed_names(x))


@method("as.list", Environment)
def _variables(x: Value, all_names: bool = False, sorted_: bool = False) -> Vector:
    names = [name for name in _listed_names(x) if all_names or name[0] != "."]
    names = sorted(names, key=collation_key) if sorted_ else names
    return r_list(map(x.own, names), names or None)
