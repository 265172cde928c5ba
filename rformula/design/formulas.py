"""Formulas as values."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, ClassVar

import numpy as np

from rformula.base.checks import check_flags, one_number
from rformula.base.errors import RFormulaError
from rformula.base.result import Result
from rformula.evaluation.environments import Environment
from rformula.syntax.deparser import deparse
from rformula.syntax.parser import parse
from rformula.syntax.tree import Call, Constant, Node, Symbol, call, walk
from rformula.values.coercion import as_texts
from rformula.values.from_python import as_r, as_vector
from rformula.values.vectors import Frame, Vector, texts


@dataclass(frozen=True, eq=False, repr=False)
class Language(Result):
    """An unevaluated R expression, such as the call of a fit."""

    tree: Node

    r_type = "language"

    def as_texts(self) -> Vector:
        """R's `as.character`: the function and each argument of a call. Strings lose their quotes."""
        parts = [self.tree.function, *self.tree.operands] if isinstance(self.tree, Call) else [self.tree]
        return texts(map(_bare_text, parts))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Language) and deparse(self.tree) == deparse(other.tree)

    def __hash__(self) -> int:
        return hash(deparse(self.tree))


def _bare_text(node: Node) -> str:
    if isinstance(node, Constant) and isinstance(node.value, str):
        return node.value
    return deparse(node, backtick=False)


@dataclass(frozen=True, eq=False, repr=False)
class Formula(Language):
    """A model formula, with the variables of the place where it was made, if it has one."""

    tree: Call
    scope: Environment | None = None

    r_class: ClassVar[tuple[str, ...]] = ("formula",)

    @property
    def left(self) -> Node | None:
        return self.tree.operands[0] if len(self.tree.arguments) == 2 else None

    @property
    def right(self) -> Node:
        return self.tree.operands[-1]


def is_formula(value: Any) -> bool:
    return isinstance(value, Formula) or (isinstance(value, str) and "~" in value)


def as_formula(value: Any) -> Formula:
    """The formula that a string, a formula, a fit or a data frame stands for."""
    if isinstance(value, Formula):
        return value
    if isinstance(value, str | Language):
        return _checked(parse(value) if isinstance(value, str) else value.tree)
    if isinstance(terms := getattr(value, "terms", None), Formula):
        return terms
    converted = as_r(value)
    if isinstance(converted, Frame) and isinstance(terms := converted.attributes.get("terms"), Formula):
        return terms
    if isinstance(converted, Frame) and len(converted):
        first, *others = map(Symbol, converted.names)
        return Formula(two_sided(first, sum_of(others)) if others else two_sided(None, first))
    if isinstance(converted, Vector) and converted.kind == "character" and len(converted) == 1:
        return as_formula(converted.data[0])
    hint = f'A formula is a string of R such as "y ~ x", and this is a {type(value).__name__}.'
    raise RFormulaError("invalid formula", hint=hint)


def _checked(tree: Node) -> Formula:
    while isinstance(tree, Call) and tree.name == "(":
        tree = tree.operands[0]
    if not (isinstance(tree, Call) and tree.name == "~"):
        hint = "A formula has a '~' between the response and the terms, as in y ~ x."
        raise RFormulaError(f'invalid formula "{deparse(tree)}": not a call', span=tree.span, hint=hint)
    return Formula(tree)


def two_sided(left: Node | None, right: Node) -> Call:
    return call("~", right) if left is None else call("~", left, right)


def sum_of(parts: Iterable[Node]) -> Node:
    return reduce(lambda total, part: call("+", total, part), parts)


def names_in(tree: Node) -> Iterator[str]:
    """The names that an expression reads, in order and with repeats."""
    return (node.name for node in walk(tree) if isinstance(node, Symbol))


def all_vars(expr: Any, functions: bool = False, max_names: int = -1, unique: bool = True) -> np.ndarray:
    """The names of the variables in a formula or another expression, and of its `functions` if asked.

    >>> from rformula import all_vars, rprint
    >>> rprint(all_vars("log(y) ~ x + poly(z, 2)"))
    [1] "y" "x" "z"
    """
    check_flags(functions=functions, unique=unique)
    most = one_number(max_names, "max_names")
    if isinstance(expr, str):
        tree = parse(expr)
    else:
        tree = (expr if isinstance(expr, Language) else as_formula(expr)).tree
    names = list(_all_names(tree) if functions else names_in(tree))
    names = list(dict.fromkeys(names)) if unique else names
    return np.array(names if most == -1 else names[: int(np.clip(most, 0, len(names)))], dtype=str)


def _all_names(tree: Node) -> Iterator[str]:
    for node in walk(tree):
        if isinstance(node, Call):
            yield from _all_names(node.function)
        elif isinstance(node, Symbol):
            yield node.name


def reformulate(
    termlabels: str | Sequence[str], response: str | None = None, intercept: bool = True
) -> Formula:
    """Build a formula from the text of its terms.

    >>> from rformula import reformulate
    >>> reformulate(["wt", "log(hp)"], response="mpg")
    mpg ~ wt + log(hp)
    """
    check_flags(intercept=intercept)
    if not isinstance(response, str | None):
        raise RFormulaError("'response' must be a character string")
    labels = as_vector(termlabels, "termlabels")
    if len(labels) and labels.kind != "character":
        raise RFormulaError("'termlabels' must be a character vector")
    right = parse(("+".join(as_texts(labels)) or "1") + ("" if intercept else "- 1"))
    return Formula(two_sided(None if response is None else _response(response), right))


def _response(text: str) -> Node:
    try:
        return parse(text)
    except RFormulaError:
        return Symbol(text)
