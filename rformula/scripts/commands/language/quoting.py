"""Making code, taking it apart, and evaluating it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported
from rformula.design.formulas import Formula, Language, all_vars
from rformula.evaluation.environments import ABSENT, Environment
from rformula.evaluation.evaluator import value_of
from rformula.evaluation.functions import Dots, Function, Promises
from rformula.evaluation.matching import DOTS, EMPTY, Supplied
from rformula.evaluation.primitives import primitive_type
from rformula.scripts.closures import Closure
from rformula.scripts.code import Expression, Name, as_items, embedded, from_items, quoted, rewritten, written
from rformula.scripts.commands.language.calls import sys_frame
from rformula.scripts.commands.language.definitions import written_in_r
from rformula.scripts.commands.language.environments import as_scope, evaluated_in, parent_frame, place_of
from rformula.scripts.registry import command
from rformula.scripts.running import read_script
from rformula.scripts.session import current_session
from rformula.syntax.deparser import deparse_lines
from rformula.syntax.parser import parse_program
from rformula.syntax.tree import Argument, Call, Node, Symbol
from rformula.values.code import tree_of
from rformula.values.coercion import as_texts, as_words, type_name
from rformula.values.vectors import Value, Vector, texts

_OWN_FRAMES = 3  # R's calls on the way from `with` to the code, from which a search goes on to the workspace


@command
def quote(expr: Node) -> Value:
    return quoted(expr)


@command
def expression(parts: Promises) -> Value:
    return Expression.of(Argument(part.name, written(part)) for part in parts)


@command
def as_expression(x: Value) -> Value:
    if isinstance(x, Expression):
        return x
    if isinstance(x, Vector) and x.kind == "list":
        return from_items(x, Expression.of(()))
    return Expression.of([Argument(None, embedded(x))])


@command
def substitute(scope: Environment, expr: Node, env: Value = None) -> Value:
    source = scope if env is None else as_scope(env, Environment())

    def replacement(node: Node) -> list[Argument] | None:
        if not isinstance(node, Symbol) or source is current_session().workspace:
            return None
        held = source.variables.get(node.name, ABSENT)
        if node.name == DOTS and isinstance(held, list):
            return [Argument(item.name, written(item)) for item in held]
        if isinstance(held, Supplied):
            return [Argument(None, written(held) or Symbol(""))]
        value = source.own(node.name)
        return None if value is ABSENT else [Argument(None, embedded(value))]

    return quoted(rewritten(expr, replacement))


@command
def bquote(scope: Environment, expr: Node, where: Value = None, splice: bool = False) -> Value:
    source = as_scope(where, scope)

    def replacement(node: Node) -> list[Argument] | None:
        if isinstance(node, Call) and node.name == "." and len(node.operands) == 1:
            return [Argument(None, embedded(value_of(node.operands[0], source)))]
        if splice and isinstance(node, Call) and node.name == ".." and len(node.operands) == 1:
            return list(as_expression(value_of(node.operands[0], source)).tree.arguments)
        return None

    return quoted(rewritten(expr, replacement))


def _scope_for(data: Value, enclosure: Environment, scope: Environment) -> Environment:
    """`as_scope`, but that a single number is that of a running call. A negative one counts back."""
    is_single = isinstance(data, Vector) and data.kind in ("integer", "double") and len(data) == 1
    if not is_single or not np.isfinite(data.data[0]):
        return as_scope(data, enclosure)
    number, depth = int(data.data[0]), len(current_session().calls)
    if depth < number <= depth + _OWN_FRAMES:
        return current_session().workspace
    return scope if number == -1 else sys_frame(scope, number + (number < 0))


@command
def with_(scope: Environment, data: Value, expr: Supplied) -> Value:
    if expr.node is None:  # handed over as a value
        return expr.value
    return evaluated_in([expr.node], _scope_for(data, expr.scope or scope, scope))


@command("eval")
def eval_(scope: Environment, expr: Value, envir: Value = EMPTY, enclos: Value = None) -> Value:
    inside = scope if envir is EMPTY else _scope_for(envir, place_of(enclos, scope), scope)
    current_session().reveal()
    if isinstance(expr, Formula) or not isinstance(expr, Language):
        return expr
    return evaluated_in(expr.tree.operands if isinstance(expr, Expression) else [expr.tree], inside)


@command
def eval_parent(scope: Environment, expr: Value, n: int = 1) -> Value:
    return eval_(scope, expr, parent_frame(scope, n))


@command
def evalq(scope: Environment, expr: Node, envir: Value = EMPTY, enclos: Value = None) -> Value:
    return eval_(scope, quoted(expr), envir, enclos)


@command
def parse(
    file: str = "", n: int | None = None, text: Vector | None = None, *, keep_source: bool = False
) -> Value:
    if keep_source:
        raise Unsupported("keep.source = TRUE is not supported")
    code = read_script(current_session().path(file)) if text is None else "\n".join(as_texts(text))
    return Expression.of(Argument(None, node) for node in parse_program(code)[: None if n == -1 else n])


@command
def str2lang(s: str) -> Value:
    if len(nodes := parse_program(s)) != 1:
        raise RFormulaError(f"parsing result not of length one, but {len(nodes)}")
    return quoted(nodes[0])


@command
def str2expression(text: Vector) -> Value:
    return parse(text=text)


@command
def deparse(expr: Value, width_cutoff: int = 60, backtick: bool = False, *, nlines: int = -1) -> Vector:
    if isinstance(expr, Function) and not primitive_type(expr):
        lines = function_lines(written_in_r(expr))
    else:
        lines = deparse_lines(tree_of(expr), width_cutoff, backtick)
    return texts(lines[:nlines] if nlines > 0 else lines)


@command
def deparse1(expr: Value, collapse: str = " ", width_cutoff: int = 500) -> str:
    return collapse.join(deparse(expr, width_cutoff).data)


def function_lines(function: Closure) -> list[str]:
    """A function as `Rscript` shows it, which keeps no source text."""
    header = deparse_lines(replace(function.definition, body=Symbol("x")))
    header[0] = header[0].replace("function(", "function (", 1)
    header[-1] = header[-1].removesuffix("x")
    return [*header, *deparse_lines(function.definition.body)]


@command
def call(name: str, arguments: Dots) -> Value:
    nodes = (Argument(item.name, embedded(item.value)) for item in arguments)
    return Language(Call(Symbol(name), tuple(nodes)))


@command
def as_call(x: Value) -> Value:
    if not isinstance(x, Language) and getattr(x, "kind", None) != "list":
        raise RFormulaError("invalid argument list")
    return from_items(as_items(x) if isinstance(x, Language) else x)


@command("as.name", "as.symbol")
def as_name(x: Value) -> Value:
    if isinstance(x, Name):
        return x
    if not isinstance(x, Vector) or not len(x):
        raise RFormulaError(f"invalid data of mode '{type_name(x)}' (too short)")
    if not (name := as_words(x)[0]):
        raise RFormulaError("attempt to use zero-length variable name")
    return Name(Symbol(name))


@command("is.name", "is.symbol")
def is_name(x: Value) -> bool:
    return isinstance(x, Name)


@command
def is_call(x: Value) -> bool:
    return isinstance(x, Language) and not isinstance(x, Name | Expression)


@command
def is_expression(x: Value) -> bool:
    return isinstance(x, Expression)


@command
def is_language(x: Value) -> bool:
    return isinstance(x, Language)


@command
def all_names(expr: Value, functions: bool = True, max_names: int = -1, unique: bool = False) -> Value:
    parts = as_items(expr).data if isinstance(expr, Expression) else [expr]
    names = [
        name for part in parts if isinstance(part, Language) for name in all_vars(part, functions, -1, False)
    ]
    return texts(list(dict.fromkeys(names) if unique else names)[: None if max_names == -1 else max_names])
