"""A formula worked out into its variables and terms."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from rformula.base.caches import bounded_cache, text_bytes
from rformula.base.errors import RFormulaError
from rformula.base.names import dotted_name
from rformula.design.algebra import (
    BINARY_OPERATORS,
    USE_BACKTICKS,
    Expansion,
    chain,
    label_of_variable,
    members,
    takes_contrasts,
)
from rformula.design.formulas import Formula, Language, sum_of, two_sided
from rformula.syntax.deparser import deparse
from rformula.syntax.parser import parse
from rformula.syntax.tree import Argument, Call, Constant, Data, Node, Symbol, call, tree_bytes, walk
from rformula.values.to_python import to_python
from rformula.values.vectors import Value, Vector, integers, matrix, r_list, texts

INTERCEPT = "(Intercept)"


@dataclass(frozen=True, eq=False, repr=False)
class Terms(Formula):
    """R's terms object. Its formula has the dot written out."""

    variables: tuple[Node, ...] = ()
    response: int | None = None
    offsets: tuple[int, ...] = ()
    intercept: bool = True
    # For each term, the positions of its variables, and whether each takes contrasts if it is a factor.
    members: tuple[tuple[int, ...], ...] = ()
    takes_contrasts: tuple[tuple[bool, ...], ...] = ()
    specials: tuple[str, ...] = ()  # functions whose calls are to be pointed out
    late_names: int = 0  # how many names follow a dot and are not among its columns
    # Once the terms have met data, by each variable's name: its class, and the arguments that fix its basis.
    classes: Mapping[str, str] = field(default_factory=dict)
    bases: Mapping[str, Mapping[str, Value]] = field(default_factory=dict)

    r_class = ("terms", "formula")

    @cached_property
    def variable_labels(self) -> tuple[str, ...]:
        return tuple(map(label_of_variable, self.variables))

    @cached_property
    def variable_names(self) -> tuple[str, ...]:
        """As the model frame has them: a plain name loses its backticks, and `2L` keeps its L."""
        return tuple(deparse(node, backtick=False) for node in self.variables)

    @cached_property
    def term_labels(self) -> tuple[str, ...]:
        return tuple(":".join(self.variable_labels[position] for position in term) for term in self.members)

    def label_of(self, number: int) -> str:
        """Terms are numbered from 1, as in `assign`, with 0 for the intercept."""
        return self.term_labels[number - 1] if number else INTERCEPT

    @cached_property
    def response_is_predictor(self) -> bool:
        return any(self.response in term for term in self.members)

    @cached_property
    def response_term(self) -> int | None:
        """The number of a term that is the response alone, as in `y ~ x + y`. It gets no columns."""
        return self.members.index((0,)) + 1 if (self.response,) in self.members else None

    @cached_property
    def footprint(self) -> int:
        """About how many bytes a cache keeps alive by holding the terms."""
        return tree_bytes(self.tree) + 400 * len(self.variables) + 200 * sum(self.order)

    @property
    def order(self) -> list[int]:
        return [len(term) for term in self.members]

    @property
    def factors(self) -> Any:
        return to_python(self._factors())

    def attributes(self) -> dict[str, Value]:
        """R's attributes of the terms."""
        found: dict[str, Value] = {"variables": Language(call("list", *self.variables))}
        if self.offsets:
            found["offset"] = integers(np.add(self.offsets, 1))
        found |= {"factors": self._factors(), "term.labels": texts(self.term_labels)}
        if self.specials:
            found["specials"] = r_list(map(self._calls_of, self.specials), self.specials)
        found |= {
            "order": integers(self.order),
            "intercept": integers(self.intercept),
            "response": integers(self.response is not None),
            "class": texts(self.r_class),
            ".Environment": self.scope,
        }
        if self.classes:
            fixed = map(_with_basis, self.variables, map(self.bases.get, self.variable_names))
            found["predvars"] = Language(call("list", *fixed))
            found["dataClasses"] = texts(self.classes.values(), list(self.classes))
        return found

    def _factors(self) -> Vector:
        """Variables by terms: 1 where a factor would take contrasts, and 2 where it would take indicators."""
        if not self.members:
            return integers([])
        codes = np.zeros((len(self.variables), len(self.members)))
        for column, (term, flags) in enumerate(zip(self.members, self.takes_contrasts)):
            codes[list(term), column] = [1 if flag else 2 for flag in flags]
        return matrix(codes, self.variable_labels, self.term_labels, "integer")

    def _calls_of(self, function: str) -> Vector | None:
        found = calls_of(function, self.variables)
        return integers(np.add(found, 1)) if found else None

    def without_response(self) -> Terms:
        if self.response is None:
            return self
        kept = [
            [(i - 1, flag) for i, flag in zip(*term) if i] for term in zip(self.members, self.takes_contrasts)
        ]
        return replace(
            self,
            tree=two_sided(None, self.right),
            variables=self.variables[1:],
            response=None,
            offsets=tuple(position - 1 for position in self.offsets),
            members=tuple(tuple(i for i, _ in term) for term in kept if term),
            takes_contrasts=tuple(tuple(flag for _, flag in term) for term in kept if term),
        )

    def also_needing(self, others: Iterable[Node]) -> Terms:
        """The same model, on only the rows where some other variables are known too."""
        extra = {label_of_variable(node): node for node in others}
        added = (node for label, node in extra.items() if label not in self.variable_labels)
        return replace(self, variables=(*self.variables, *added))


def calls_of(function: str, variables: Sequence[Node]) -> list[int]:
    """The positions of the variables that are calls of a function, such as `offset`."""
    return [i for i, node in enumerate(variables) if isinstance(node, Call) and node.name == function]


def _with_basis(variable: Node, basis: Mapping[str, Value] | None) -> Node:
    """The call that gives the same columns on other data. A spline's keeps only its first argument."""
    if not basis or not isinstance(variable, Call):
        return variable
    fixed = {dotted_name(name): _literal(basis[name]) for name in sorted(basis, key=lambda n: n != "degree")}
    given = variable.arguments[:1] if "knots" in fixed else variable.arguments
    arguments = [Argument(name, fixed.pop(name or "", value)) for name, value in given]
    return Call(variable.function, (*arguments, *map(Argument._make, fixed.items())))


def _literal(value: Vector) -> Node:
    names: Sequence[str | None] = [None] * len(value) if value.names is None else value.names
    if value.kind == "list":
        return Call(Symbol("list"), tuple(map(Argument, names, map(_literal, value.data))))
    parts = [Constant(number, value.kind) for number in value.data.tolist()]
    if len(parts) == 1 and not value.names:
        return parts[0]
    return Data(Symbol("c"), tuple(map(Argument, names, parts))) if parts else parse("numeric(0)")


def terms_of(formula: Formula, columns: tuple[str, ...] | None = None, keep_order: bool = False) -> Terms:
    """The terms of a formula, where a dot stands for the `columns` that the response does not use."""
    return formula if isinstance(formula, Terms) else _expanded(formula.tree, columns, keep_order)


@bounded_cache(256, lambda terms, _, columns, keep_order: terms.footprint + text_bytes(columns or ()))
def _expanded(tree: Call, columns: tuple[str, ...] | None, keep_order: bool) -> Terms:
    formula = Formula(tree)
    left, right = formula.left, formula.right
    if isinstance(left, Call) and left.name == "~":
        raise RFormulaError("invalid model formula", span=tree.span, hint="A formula has one '~'.")
    if isinstance(left, Constant) and left.kind == "character":
        raise RFormulaError("invalid term in model formula", span=left.span, hint=USE_BACKTICKS)
    # Even a column named after a function in the response is left out.
    in_response = {getattr(node, "name", None) for node in walk(left)} if left else set()
    dot = None if columns is None else [name for name in columns if name not in in_response]
    expansion = Expansion(dot)
    if left is not None:
        expansion.variable(left)
    found = expansion.expand(right)
    variables = tuple(node for _, node in expansion.variables.values())
    offsets = [i for i in calls_of("offset", variables) if i > 0 or left is None]
    offset_bits = sum(1 << position for position in offsets)
    terms = [term for term in found if not term & offset_bits]
    if not keep_order:
        terms.sort(key=int.bit_count)
    if expansion.uses_dot and dot:
        if len(set(dot)) < len(dot):
            repeated = next(name for name, count in Counter(dot).items() if count > 1)
            raise RFormulaError(f"duplicated name '{repeated}' in data frame using '.'")
        tree = two_sided(left, _without_dot(right, sum_of(map(Symbol, dot))))
    return Terms(
        tree,
        variables=variables,
        response=None if left is None else 0,
        offsets=tuple(offsets),
        intercept=expansion.intercept,
        members=tuple(map(members, terms)),
        takes_contrasts=tuple(takes_contrasts(terms)),
        late_names=expansion.late_names,
    )


def _without_dot(node: Node, replacement: Node, everywhere: bool = False, enclose: bool = False) -> Node:
    """Put an expression in place of the dot, bracketed as R brackets it.

    The dot of a model is seen only through the formula's operators; that of `update` is seen `everywhere`.
    """
    node, links = chain(node)
    if links:
        enclose = links[0].name != "+"
    if isinstance(node, Symbol) and node.name == ".":
        loose = isinstance(replacement, Call) and replacement.name in BINARY_OPERATORS
        node = call("(", replacement) if enclose and loose else replacement
    elif isinstance(node, Call) and (everywhere or node.name in ("(", "+", "-")):
        arguments = (
            Argument(name, value and _without_dot(value, replacement, everywhere, node.name == "-"))
            for name, value in node.arguments
        )
        node = Call(node.function, tuple(arguments), node.span)
    for link in links:
        node = call(str(link.name), node, _without_dot(link.operands[1], replacement, everywhere, True))
    return node


def updated(old: Formula, new: Formula) -> Formula:
    """R's `update.formula`: each dot of `new` stands for that side of `old`, and the result is simplified."""
    left = new.left or old.left
    if new.left is not None and old.left is not None:
        left = _without_dot(new.left, old.left, everywhere=True)
    right = _without_dot(new.right, old.right, everywhere=True)
    right = simplified(terms_of(Formula(two_sided(left, right))))
    return Formula(two_sided(None if left is None or deparse(left) == "NULL" else left, right), old.scope)


def simplified(terms: Terms) -> Node:
    """The right side as a plain sum of its terms."""
    # R joins the labels and parses them again, so a comparison among them loses its brackets.
    labels = [f"({label})" if "|" in label else label for label in terms.term_labels]
    labels += [terms.variable_labels[position] for position in terms.offsets]
    return parse((" + ".join(labels) or "1") + ("" if terms.intercept else " - 1"))
