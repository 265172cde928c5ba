"""Grouping, choice and look-up: the parts of the language that change nothing."""

from __future__ import annotations

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.numbers import NA
from rformula.evaluation.builtins.combining import bare_data
from rformula.evaluation.builtins.logic import condition_holds
from rformula.evaluation.builtins.operands import (
    broadcastable,
    holds_only_numbers,
    matrix_if_frame,
    names_attribute,
    not_defined,
)
from rformula.evaluation.environments import ABSENT, DataEnvironment, Environment
from rformula.evaluation.evaluator import value_of
from rformula.evaluation.functions import builtin
from rformula.evaluation.matching import Supplied
from rformula.syntax.tree import Constant, Node, Symbol
from rformula.values.clocks import as_fields
from rformula.values.coercion import as_kind, common_kind, type_name
from rformula.values.times import time_class
from rformula.values.vectors import Factor, Frame, Value, Vector, logicals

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


def _branch(argument: Supplied) -> Vector:
    value = argument.value
    if value is None:
        raise RFormulaError("replacement has length zero")
    if not isinstance(value, Vector):
        raise RFormulaError(f"attempt to replicate an object of type '{type_name(value)}'")
    return as_fields(value)


def _flags(test: Vector) -> Vector:
    if isinstance(test, Factor):
        raise RFormulaError("invalid to change the storage mode of a factor")
    test = as_fields(test)
    test = matrix_if_frame(test) if holds_only_numbers(test) else test
    if kind := time_class(test):
        raise not_defined("!", kind, "unary {} not")
    if test.kind == "logical":
        return test
    return Vector(
        "logical", as_kind(test, "logical"), None if test.kind == "list" else test.shape_attributes()
    )


@builtin(rowwise=True)
def ifelse(test: Vector, yes: Supplied, no: Supplied) -> Vector:
    test = _flags(test)
    # A branch that no element takes is not evaluated, and has no say in the type.
    masks = (test.data == 1, test.data == 0)
    taken = [(mask, _branch(branch)) for mask, branch in zip(masks, (yes, no)) if mask.any()]
    kind = common_kind([value for _, value in taken])
    result = np.repeat(as_kind(logicals(NA), kind), len(test))
    for mask, value in taken:
        result = np.where(mask, broadcastable(bare_data(value, kind), len(test)), result)
    return Vector(kind, result, names_attribute(test) if kind == "list" else test.attributes)


@builtin
def with_(scope: Environment, data: Vector, expr: Node) -> Value:
    if isinstance(data, Frame):
        return value_of(expr, DataEnvironment(data, scope))
    if data.kind in ("integer", "double") and len(data) > 1:
        raise RFormulaError("numeric 'envir' arg not of length one")
    if data.kind != "list" and len(data):
        raise RFormulaError(f"invalid 'envir' argument of type '{data.kind}'")
    return value_of(expr, Environment(data.by_name(), scope))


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
        from rformula.datasets import load  # which few programs need

        return load(member)
    value = Environment().find(member)
    if value is ABSENT:
        raise not_exported(package, member)
    return value
