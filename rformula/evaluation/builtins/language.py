"""Grouping, choice and look-up: the parts of the language that change nothing."""

from __future__ import annotations

from rformula.base.errors import RFormulaError, Unsupported
from rformula.evaluation.builtins.logic import condition_holds
from rformula.evaluation.environments import ABSENT, DataEnvironment, Environment
from rformula.evaluation.evaluator import value_of
from rformula.evaluation.functions import builtin
from rformula.evaluation.matching import Supplied
from rformula.syntax.tree import Constant, Node, Symbol
from rformula.values.vectors import Factor, Frame, Value, Vector

PACKAGES = (
    *("base", "stats", "splines", "utils", "graphics", "grDevices", "methods", "datasets"),
    *("MASS", "car", "carData", "lmtest", "sandwich", "broom"),
)


@builtin("(", "identity", rowwise=True)
def identity(x: Value) -> Value:
    return x


@builtin(rowwise=True)
def offset(object: Value) -> Value:
    return object


@builtin("I", rowwise=True)
def as_is(x: Vector) -> Vector:
    if isinstance(x, Factor | Frame) or "AsIs" in x.classes:
        return x
    return x.with_attributes({"class": ("AsIs", *x.classes)})


@builtin("{", rowwise=True)
def block(*statements: Value) -> Value:
    return statements[-1] if statements else None


@builtin
def if_(cond: Vector, yes: Supplied, no: Supplied | None = None) -> Value:
    if condition_holds(cond):
        return yes.value
    return None if no is None else no.value


@builtin
def with_(scope: Environment, data: Vector, expr: Node) -> Value:
    if isinstance(data, Frame):
        return value_of(expr, DataEnvironment(data, scope))
    if data.kind in ("integer", "double") and len(data) > 1:
        raise RFormulaError("numeric 'envir' arg not of length one")
    if data.kind != "list" and len(data):
        raise RFormulaError(f"invalid 'envir' argument of type '{data.kind}'")
    return value_of(expr, Environment(dict(zip(data.names or (), data.data)), scope))


def written_name(node: Node | str) -> str:
    """A name that is written bare or in quotes, as after `$`."""
    match node:
        case Symbol(name) | Constant(str(name)) | str(name):
            return name
    raise RFormulaError("invalid subscript type 'language'")


def check_package(package: str) -> None:
    if package not in PACKAGES:
        hint = f"rformula loads no packages. It has functions of {', '.join(PACKAGES)}."
        raise Unsupported(f"there is no package called ‘{package}’", hint=hint)


def not_exported(package: str, name: str) -> RFormulaError:
    return Unsupported(f"'{name}' is not an exported object from 'namespace:{package}'")


@builtin("::", ":::")
def exported(pkg: Node, name: Node) -> Value:
    package, member = written_name(pkg), written_name(name)
    check_package(package)
    if package == "datasets":
        from rformula.datasets import load

        return load(member)
    value = Environment().find(member)
    if value is ABSENT:
        raise not_exported(package, member)
    return value
