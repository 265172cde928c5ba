"""The parts of a function that is written in R: its arguments and its body."""

from __future__ import annotations

from dataclasses import replace

from rformula.base.errors import RFormulaError, Unsupported
from rformula.evaluation.builtins.combining import list_
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Dot, Dots, Function, Promises
from rformula.evaluation.primitives import primitive_type
from rformula.scripts.calling import r_function
from rformula.scripts.closures import Closure
from rformula.scripts.code import arguments_from, embedded, quoted
from rformula.scripts.commands.language.environments import place_of
from rformula.scripts.registry import command
from rformula.scripts.session import current_session
from rformula.syntax.tree import Argument, Constant, Lambda
from rformula.values.vectors import Value, Vector, r_list, texts


def written_in_r(function: Value) -> Closure:
    if not isinstance(function, Closure):
        hint = "Only a script's own functions are written in R."
        raise Unsupported(f"cannot show the definition of '{getattr(function, 'name', 'this')}'", hint=hint)
    return function


@command(".Primitive")
def primitive(name: str) -> Value:
    if not primitive_type(function := r_function(name)):
        raise RFormulaError("no such primitive function")
    return function


@command
def formals(fun: Function) -> Value:
    if primitive_type(fun):
        return None
    own = written_in_r(fun)
    return r_list((quoted(default) for _, default in own.definition.parameters), own.formals) or None


@command
def formalArgs(def_: Function) -> Value:
    return texts(written_in_r(def_).formals) or None


@command
def body(fun: Function) -> Value:
    return None if primitive_type(fun) else quoted(written_in_r(fun).definition.body)


@command
def args(name: Function) -> Value:
    header = replace(written_in_r(name).definition, body=Constant(None, "NULL"))
    return Closure(header, current_session().workspace)


def _parameters(items: Vector) -> tuple[Argument, ...]:
    parameters = arguments_from(items)
    if not all(name for name, _ in parameters):
        raise RFormulaError('invalid formal argument list for "as.function"')
    return parameters


@command("formals<-")
def set_formals(fun: Function, value: Vector) -> Value:
    own = written_in_r(fun)
    return Closure(Lambda(_parameters(value), own.definition.body), own.scope)


@command("body<-")
def set_body(fun: Function, value: Value) -> Value:
    own = written_in_r(fun)
    return Closure(Lambda(own.definition.parameters, embedded(value)), own.scope)


@command
def as_function(scope: Environment, x: Value, envir: Value = None) -> Value:
    if isinstance(x, Function):
        return x
    if not isinstance(x, Vector) or x.kind != "list" or not len(x):
        raise RFormulaError("list argument expected")
    parameters = _parameters(r_list(x.data[:-1], x.names and x.names[:-1]))
    return Closure(Lambda(parameters, embedded(x.data[-1])), place_of(envir, scope))


@command
def alist(parts: Promises) -> Vector:
    return list_([Dot(part.name, quoted(part.node), None) for part in parts])


@command
def pairlist(values: Dots) -> Value:
    """An ordinary list serves, but that an empty one is NULL."""
    return list_(values) or None
