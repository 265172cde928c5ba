"""A value's class, type and mode."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.limits import checked_size
from rformula.design.formulas import Language
from rformula.evaluation.builtins import kinds
from rformula.evaluation.builtins.operands import implicit_classes
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Function
from rformula.scripts.code import Expression, from_items
from rformula.scripts.commands.data.attributes import attributes_of, with_attribute
from rformula.scripts.dispatch import own_classes
from rformula.scripts.registry import command
from rformula.syntax.tree import Call, Node, Symbol
from rformula.values.clocks import as_fields
from rformula.values.coercion import as_kind, type_name
from rformula.values.results import as_data
from rformula.values.vectors import Factor, Kind, Value, Vector, integers, r_list, texts

_MODES = {
    "integer": "numeric",
    "double": "numeric",
    **dict.fromkeys(("closure", "builtin", "special"), "function"),
    "symbol": "name",
    "language": "call",
}
_KINDS: dict[str, Kind] = {
    "logical": "logical",
    "integer": "integer",
    "numeric": "double",
    "double": "double",
    "character": "character",
    "list": "list",
}
_CALLS_WITH_A_CLASS = ("if", "while", "for", "=", "<-", "(", "{")


def _tree(x: Value) -> Value:
    return x.tree if isinstance(x, Language) else x


@command
def typeof(x: Value) -> str:
    if isinstance(x, Environment):
        return "environment"
    if isinstance(x, Node):
        return "symbol" if isinstance(x, Symbol) else "language"
    return "symbol" if isinstance(_tree(x), Symbol) else type_name(as_fields(x))


@command
def mode(x: Value) -> str:
    if isinstance(tree := _tree(x), Call) and tree.name == "(":
        return "("
    return _MODES.get(kind := typeof(x), kind)


@command
def storage_mode(x: Value) -> str:
    return "function" if isinstance(x, Function) else typeof(x)


def class_of(x: Value) -> tuple[str, ...]:
    """R's `class`."""
    if classes := own_classes(x):
        return classes
    if isinstance(x, Vector) and x.dim:
        return ("matrix", "array") if len(x.dim) == 2 else ("array",)
    if isinstance(tree := _tree(x), Call) and tree.name in _CALLS_WITH_A_CLASS:
        return (str(tree.name),)
    return ("integer" if typeof(x) == "integer" else mode(x),)


def dispatch_classes(x: Value) -> tuple[str, ...]:
    """The classes that S3 tries. For a plain value they go on to its type and its mode."""
    return own_classes(x) or (implicit_classes(x) if isinstance(x, Vector) else class_of(x))


@command(".class2")
def all_classes(x: Value) -> Vector:
    return texts(dispatch_classes(x))


@command
def data_class(x: Value) -> str:
    return class_of(x)[0] if own_classes(x) or getattr(x, "dim", None) else mode(x)


@command
def class_(x: Value) -> Vector:
    return texts(class_of(x))


@command
def oldClass(x: Value) -> Vector | None:
    return texts(own_classes(x)) or None


@command
def inherits(x: Value, what: Vector, which: bool = False) -> Value:
    if what.kind != "character":
        raise RFormulaError("'what' must be a character vector or an object with a nameOfClass() method")
    classes = class_of(x)
    places = [classes.index(name) + 1 if name in classes else 0 for name in what.data]
    return integers(places) if which else any(places)


@command("is")
def is_a(object: Value, class2: str) -> bool:
    classes = class_of(object)
    if own_classes(object) or not isinstance(object, Vector):
        return class2 in (*classes, "ANY")
    wider = ("double", "numeric") if classes == ("integer",) else ()
    return class2 in (*classes, *wider, "vector", "ANY")


@command
def isa(x: Value, what: Vector) -> bool:
    return set(class_of(x)) <= set(what.data)


def _kind_named(mode: str) -> Kind:
    if mode in ("complex", "raw", "expression", "pairlist", "name", "symbol", "function"):
        raise Unsupported(f"making a vector of mode '{mode}' is not supported")
    if mode not in _KINDS:
        raise RFormulaError(f"vector: cannot make a vector of mode '{mode}'.")
    return _KINDS[mode]


@command("storage.mode<-", "mode<-")
def with_mode(x: Vector, value: str) -> Value:
    if value == "call" and x.kind == "list":
        return from_items(x)
    if isinstance(x, Factor):
        raise RFormulaError("invalid to change the storage mode of a factor")
    kind = x.kind if (value, x.kind) == ("numeric", "integer") else _kind_named(value)
    return x if kind == x.kind else Vector(kind, as_kind(x, kind), x.attributes)


@command("oldClass<-")
def with_class_attribute(x: Value, value: Vector | None) -> Value:
    return with_attribute(x, "class", value)


@command("class<-")
def with_class(x: Value, value: Vector | None) -> Value:
    """The name of a basic type is no class: it converts."""
    name = value.data[0] if value is not None and len(value) == 1 else None
    if name not in (*_KINDS, "matrix", "array"):
        return with_attribute(x, "class", value)
    plain = with_attribute(x, "class", None)
    if name not in (*_KINDS, *class_of(plain)):
        raise RFormulaError(f"invalid to set the class to {name}", hint="Set dim() instead.")
    return with_mode(plain, name) if name in _KINDS else plain


@command
def unclass(x: Value) -> Value:
    if isinstance(x := as_data(x), Vector):
        return kinds.unclass(x)
    return with_attribute(x, "class", None) if isinstance(x, Function) and own_classes(x) else x


@command
def vector(mode: str = "logical", length: int = 0) -> Vector:
    if length < 0:
        raise RFormulaError("invalid 'length' argument")
    checked_size(length)
    kind = _kind_named(mode)
    if kind in ("list", "character"):
        return r_list([None] * length) if kind == "list" else texts([""] * length)
    return Vector(kind, np.zeros(length))


@command
def as_null(x: Value) -> None:
    return None


@command
def is_vector(x: Value, mode_: str = "any") -> bool:
    is_bare = isinstance(x, Expression) or (isinstance(x, Vector) and set(attributes_of(x)) <= {"names"})
    return is_bare and mode_ in ("any", typeof(x), mode(x))


_QUESTIONS: dict[str, Callable[[Value], bool]] = {
    "array": lambda x: bool(getattr(x, "dim", None)),
    "atomic": lambda x: typeof(x) in _KINDS and typeof(x) != "list",
    "complex": lambda x: False,
    "function": lambda x: isinstance(x, Function),
    "object": lambda x: bool(own_classes(x)),
    "primitive": lambda x: typeof(x) in ("builtin", "special"),
    "recursive": lambda x: mode(x) in ("list", "function", "call", "(", "expression", "environment"),
    "table": lambda x: "table" in own_classes(x),
}


def _register_question(name: str, holds: Callable[[Value], bool]) -> None:
    @command(f"is.{name}")
    def question(x: Value) -> bool:
        return holds(x)


for _name, _holds in _QUESTIONS.items():
    _register_question(_name, _holds)
