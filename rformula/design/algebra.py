"""R's term algebra. A term is a set of variables, held as the bits of an integer."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import reduce
from operator import or_

from rformula.base.errors import RFormulaError
from rformula.base.limits import MAX_TERMS
from rformula.syntax.deparser import deparse, deparse_loosely
from rformula.syntax.tree import Call, Constant, Node, Symbol

BINARY_OPERATORS = ("+", "-", "*", "/", ":", "%in%", "^")
USE_BACKTICKS = "For a name with spaces, use backticks."
_MOST_WORK = 200 * MAX_TERMS  # terms that a whole formula may make before repeats are dropped

# A dict keeps its keys in order and drops repeats, as R's list of terms does.
TermSet = dict[int, None]


def chain(node: Node) -> tuple[Node, list[Call]]:
    """The first operand of `a + b * c - d`, and each operator that follows, found without recursion."""
    links = []
    while isinstance(node, Call) and node.name in BINARY_OPERATORS and len(node.arguments) == 2:
        links.append(node)
        node = node.operands[0]
    return node, links[::-1]


def label_of_variable(node: Node) -> str:
    """As terms and coefficients name it, where `2L` is `2`."""
    return deparse(node) if isinstance(node, Symbol) else deparse_loosely(node)


class Expansion:
    """Expands the right side of a formula, collecting the variables in order of appearance."""

    def __init__(self, dot: Sequence[str] | None) -> None:
        self.dot = dot
        self.variables: dict[str, tuple[int, Node]] = {}
        self.intercept = True
        self.uses_dot = False
        self.late_names = 0  # names that follow a dot and are not among its columns
        self._work = 0

    def variable(self, node: Node) -> int:
        """The term that is this variable alone."""
        return self.variables.setdefault(label_of_variable(node), (1 << len(self.variables), node))[0]

    def expand(self, node: Node, adding: bool = True) -> TermSet:
        """`adding` is false under a minus sign, which swaps the meanings of 0 and 1."""
        first, links = chain(node)
        terms = self._operand(first, adding)
        for link in links:
            terms = self._combine(link, terms, adding)
            if len(terms) > MAX_TERMS:
                raise _too_many(link)
        return terms

    def _operand(self, node: Node, adding: bool) -> TermSet:
        if isinstance(node, Constant):
            if node.kind != "NULL":
                self.intercept = adding == _is_one(node)
            return {}
        if isinstance(node, Symbol) and node.name == ".":
            if self.dot is None:
                raise RFormulaError("'.' in formula and no 'data' argument", span=node.span)
            self.uses_dot = True
            self._spend(20 * len(self.dot), node)  # a variable costs more than a product
            return {self.variable(Symbol(name, node.span)): None for name in self.dot}
        if isinstance(node, Call) and node.name in ("(", "+"):
            return self.expand(node.operands[0], adding)
        if isinstance(node, Call) and node.name == "-":
            self.expand(node.operands[0], not adding)
            return {}
        if isinstance(node, Call) and node.name == "~":
            raise RFormulaError("invalid model formula", span=node.span, hint="A formula has one '~'.")
        if self.uses_dot and isinstance(node, Symbol) and deparse(node) not in self.variables:
            self.late_names += 1
        return {self.variable(node): None}

    def _combine(self, link: Call, left: TermSet, adding: bool) -> TermSet:
        operand = link.operands[1]
        if link.name == "^":
            return self._power(left, operand, link)
        right = self.expand(operand, adding != (link.name == "-"))
        if link.name == "+":
            left.update(right)
            return left
        if link.name == "-":
            for term in right:
                left.pop(term, None)
            return left
        if not left:  # as in R, `1 * a` and `1 / a` are empty
            return {}
        if link.name == "*":
            return left | right | self._products(left, right, link)
        if link.name == "/":
            self._spend(len(left), link)
            return left | self._products([reduce(or_, left)], right, link)
        return self._products(left, [reduce(or_, right, 0)] if link.name == "%in%" else right, link)

    def _products(self, left: Collection[int], right: Collection[int], link: Call) -> TermSet:
        self._spend(len(left) * len(right), link)
        products: TermSet = {}
        for first in left:
            products.update(dict.fromkeys([first | second for second in right]))
            if len(products) > MAX_TERMS:
                raise _too_many(link)
        return products

    def _power(self, base: TermSet, exponent: Node, link: Call) -> TermSet:
        order = exponent.value if isinstance(exponent, Constant) else None
        if not isinstance(order, int | float) or not 2 <= order < 2**31:
            hint = (
                "In a formula, ^ takes a whole number above 1 and crosses terms. For a power, write I(x^k)."
            )
            raise RFormulaError("invalid power in formula", span=link.span, hint=hint)
        terms = base
        for _ in range(min(int(order), len(base) + 1) - 1):
            terms = self._products(base, terms, link)
        return terms

    def _spend(self, work: int, node: Node) -> None:
        self._work += work
        if self._work > _MOST_WORK:
            raise _too_many(node)


def _is_one(constant: Constant) -> bool:
    if constant.value not in (0, 1):
        arithmetic = "A constant in a formula can only be 0 or 1. For arithmetic, use I()."
        hint = USE_BACKTICKS if constant.kind == "character" else arithmetic
        raise RFormulaError("invalid model formula in ExtractVars", span=constant.span, hint=hint)
    return constant.value == 1


def _too_many(link: Node) -> RFormulaError:
    return RFormulaError(f"the formula expands to more than {MAX_TERMS:,} terms", span=link.span)


def members(term: int) -> tuple[int, ...]:
    """The positions of a term's variables."""
    positions = []
    while term:
        lowest = term & -term
        positions.append(lowest.bit_length() - 1)
        term ^= lowest
    return tuple(positions)


def takes_contrasts(terms: Iterable[int]) -> list[tuple[bool, ...]]:
    """For each variable of each term: is the rest of the term empty, or inside an earlier term?"""
    earlier: dict[int, list[int]] = {}  # the terms so far that hold each variable
    seen = {0}
    decisions = []
    for term in terms:
        variables = members(term)
        margins = [term ^ (1 << variable) for variable in variables]
        decisions.append(
            tuple(
                rest in seen or any(rest & other == rest for other in earlier.get(rest.bit_length() - 1, ()))
                for rest in margins
            )
        )
        seen.add(term)
        for variable in variables:
            earlier.setdefault(variable, []).append(term)
    return decisions
