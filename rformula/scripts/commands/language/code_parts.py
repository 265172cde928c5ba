"""Calls, formulas and expression vectors are indexed and compared as the lists of their parts."""

from __future__ import annotations

import numpy as np

from rformula.design.formulas import Language
from rformula.evaluation.builtins.combining import c
from rformula.evaluation.builtins.indexing import extract, extract_one
from rformula.evaluation.builtins.language import written_name
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Dots
from rformula.scripts.calling import called
from rformula.scripts.closures import Closure
from rformula.scripts.code import Expression, as_items, from_items, parts_of
from rformula.scripts.commands.language.quoting import deparse
from rformula.scripts.registry import method
from rformula.syntax.tree import Node
from rformula.values.vectors import Value, Vector, logicals, r_list, texts

_WIDEST_LINE = 500  # that `deparse` allows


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
    return as_items(x).by_name().get(written_name(name))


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


def _compared_text(x: Value) -> np.ndarray:
    return (deparse(x, _WIDEST_LINE) if isinstance(x, Language) else x).data


@method("==", Language)
def _same_code(e1: Value, e2: Value) -> Vector:
    return logicals(_compared_text(e1) == _compared_text(e2))


@method("!=", Language)
def _other_code(e1: Value, e2: Value) -> Vector:
    return logicals(1 - _same_code(e1, e2).data)
