"""Generic functions that scripts define, and our methods for code, environments and functions."""

from __future__ import annotations

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported
from rformula.design.formulas import Language
from rformula.evaluation.builtins.combining import c
from rformula.evaluation.builtins.indexing import extract, extract_one
from rformula.evaluation.builtins.language import written_name
from rformula.evaluation.environments import ABSENT, Environment
from rformula.evaluation.functions import Dots, Function, Promises
from rformula.evaluation.matching import DOTS, Supplied
from rformula.models.diagnostics.table import InfluenceMeasures
from rformula.models.generics import coef
from rformula.models.linear.fit import LinearModel
from rformula.printing.console import rprint
from rformula.scripts.closures import CallEnvironment, Closure, Dispatch, Return, running_call
from rformula.scripts.code import Expression, as_items, from_items, parts_of
from rformula.scripts.commands.data.attributes import attributes_of
from rformula.scripts.commands.language.classes import dispatch_classes
from rformula.scripts.commands.language.environments import address_of, listed_names
from rformula.scripts.commands.language.mapping import called
from rformula.scripts.commands.language.quoting import deparse, function_lines
from rformula.scripts.crossing import GlobalScope
from rformula.scripts.dispatch import call_method
from rformula.scripts.registry import command, method
from rformula.scripts.session import current_session
from rformula.syntax.tree import Node
from rformula.values.collation import collation_key
from rformula.values.vectors import Value, Vector, doubles, logicals, r_list, texts


def _first_argument(own: CallEnvironment) -> Value:
    first = own.closure.formals[0] if own.closure.formals else None
    if first == DOTS:
        return own.variables[DOTS][0].value if own.variables[DOTS] else None
    return None if first is None else (own.given.get(first) or Supplied.of(None, own.own(first))).value


@command
def UseMethod(scope: Environment, generic: str, object: Supplied | None = None) -> Value:
    if (own := running_call(scope)) is None:
        raise RFormulaError("UseMethod called from outside a function")
    classes = dispatch_classes(_first_argument(own) if object is None else object.value)
    found = call_method(generic, (*classes, "default"), own.supplied, own, own.call)
    if found is None:
        listed = classes[0] if len(classes) == 1 else f"c({', '.join(map(repr, classes))})"
        raise RFormulaError(
            f"no applicable method for '{generic}' applied to an object of class \"{listed}\""
        )
    raise Return(found(), own)


@command
def NextMethod(
    scope: Environment, generic: str | None = None, object: Supplied | None = None, *, more: Promises
) -> Value:
    """As in R, the next method gets the arguments of this one, whatever `object` is."""
    if (own := running_call(scope)) is None:
        raise RFormulaError("NextMethod called from outside a method dispatch")
    name, classes = own.dispatch or _called_directly(own, generic)
    replaced = {item.name for item in more if item.name}
    supplied = [*(item for item in own.supplied if item.name not in replaced), *more]
    if found := call_method(name, (*classes, "default"), supplied, own, own.call):
        return found()
    ours = current_session().library.find_function(name)
    if ours is None:
        raise RFormulaError("no more methods for NextMethod")
    return getattr(ours, "default", ours).apply(supplied, own.caller, own.call)


def _called_directly(own: CallEnvironment, generic: str | None) -> Dispatch:
    name, classes = (own.call and own.call.name) or "", dispatch_classes(_first_argument(own))
    for position, kind in enumerate(classes):
        if name.endswith(f".{kind}"):
            return Dispatch(name.removesuffix(f".{kind}"), classes[position + 1 :])
    return Dispatch(generic or name.partition(".")[0], classes)


@method("length", Language)
def _code_length(x: Value) -> int:
    return len(parts_of(x))


@method("as.list", Language)
def _code_items(x: Value) -> Vector:
    return as_items(x)


@method("names", Language)
def _code_names(x: Value) -> Value:
    names = as_items(x).names
    return names and texts(names)


@method("[[", Language)
def _code_element(x: Value, indices: Dots) -> Value:
    return extract_one(as_items(x), indices)


@method("$", Language)
def _code_member(x: Value, name: Node) -> Value:
    items = as_items(x)
    return dict(zip(items.names or (), items.data)).get(written_name(name))


@method("[", Language)
def _code_part(x: Value, indices: Dots) -> Value:
    return from_items(extract(as_items(x), indices), x)


@method("[[<-", Language)
def _set_code_element(scope: Environment, x: Value, index: Value, value: Value) -> Value:
    return from_items(called("[[<-", scope, as_items(x), index, value=value), x)


@method("$<-", Language)
def _set_code_member(scope: Environment, x: Value, name: Node, value: Value) -> Value:
    return _set_code_element(scope, x, texts([written_name(name)]), value)


@method("[<-", Language)
def _set_code_part(scope: Environment, x: Value, index: Value, value: Value) -> Value:
    parts = as_items(value) if isinstance(value, Expression) else value
    return from_items(called("[<-", scope, as_items(x), index, value=parts), x)


@method("rev", Language)
def _code_reversed(x: Value) -> Value:
    return from_items(as_items(x).take(np.arange(len(parts_of(x)))[::-1]), x)


@method("c", Language)
def _combined(values: Dots, recursive: bool = False, use_names: bool = True) -> Value:
    """One expression vector among the values makes the whole an expression vector."""
    if not any(type(dot.value) is Expression for dot in values):
        return c(values, recursive, use_names)
    opened = [d._replace(value=as_items(d.value)) if isinstance(d.value, Expression) else d for d in values]
    return from_items(c(opened, recursive, use_names) or r_list([]), Expression.of(()))


@method("as.character", Language)
def _code_texts(x: Value) -> Vector:
    return x.as_texts()


@method("toString", Language)
def _code_text(x: Value) -> str:
    return ", ".join(x.as_texts().data)


@method("format", Language, Closure)
def _code_lines(x: Value) -> Vector:
    return deparse(x)


@method("==", Language)
def _same_code(e1: Value, e2: Value) -> Vector:
    left, right = (deparse(side, 500).data if isinstance(side, Language) else side.data for side in (e1, e2))
    return logicals(left == right)


@method("!=", Language)
def _other_code(e1: Value, e2: Value) -> Vector:
    return logicals(1 - _same_code(e1, e2).data)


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
    return len(listed_names(x))


@method("names", Environment)
def _variable_names(x: Value) -> Vector:
    return texts(listed_names(x))


@method("as.list", Environment)
def _variables(x: Value, all_names: bool = False, sorted_: bool = False) -> Vector:
    names = [name for name in listed_names(x) if all_names or name[0] != "."]
    names = sorted(names, key=collation_key) if sorted_ else names
    return r_list(map(x.own, names), names or None)


@method("coef", LinearModel)
def _coefficients(object: Value, complete: bool | None = None) -> Value:
    """Simulations ask for these thousands of times, so the plain case does not go by way of pandas."""
    values = object.solution.coefficients()
    if values.shape[1] > 1 or not len(values) or np.isnan(values).any():
        return coef(object, complete)
    return doubles(values[:, 0].copy(), object.column_names)


@method("summary", InfluenceMeasures)
def _influential_rows(object: Value) -> Value:
    """This one summary prints as it is made."""
    rprint(rows := object.summary())
    return current_session().hide(rows)


@method("print", Function, Environment)
def _print_object(scope: Environment, x: Value) -> Value:
    session = current_session()
    if isinstance(x, Closure):
        is_global = x.scope is session.workspace or isinstance(x.scope, GlobalScope)
        lines = [*function_lines(x), *([] if is_global else [address_of(x.scope)])]
    elif isinstance(x, Environment):
        lines = [address_of(x)]
    else:
        name = getattr(x, "name", "this function")
        raise Unsupported(f"cannot print the code of '{name}'", hint="It is not written in R here.")
    session.write("".join(f"{line}\n" for line in lines))
    for name, value in attributes_of(x).items():
        session.write(f'attr(,"{name}")\n')
        called("print", scope, value)
    return session.hide(x)
