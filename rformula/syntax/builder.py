"""Builds the tree as the parser recognises each rule of the grammar."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from rformula.base.errors import RFormulaError, Span
from rformula.syntax.lexer import Token
from rformula.syntax.literals import read_constant, read_name, read_number, read_string
from rformula.syntax.mistakes import unexpected
from rformula.syntax.pipes import Placeholder, piped
from rformula.syntax.tree import Argument, Call, Constant, Lambda, Node, Symbol

Parts = list[Any]  # the tokens and finished nodes that one rule matched

_COMPARISONS = frozenset({"<", "<=", ">", ">=", "==", "!="})
_READERS: dict[str, Callable[[str, Span], Node]] = {
    "NAME": read_name,
    "STRING": read_string,
    "NUMBER": read_number,
    "CONSTANT": read_constant,
    "PLACEHOLDER": Placeholder,
}


def _extent(parts: Parts) -> Span:
    source, start, _ = parts[0].span
    return Span(source, start, parts[-1].span.end)


def _leaf(token: Token) -> Node:
    return _READERS[token.type](token.text, token.span)


def _name(token: Token) -> str:
    """The name of an argument or a parameter, which may be written as a string."""
    if token.type == "STRING":
        return _string_as_symbol(read_string(token.text, token.span)).name
    return read_name(token.text, token.span).name


def _string_as_symbol(string: Constant) -> Symbol:
    if not string.value:
        raise RFormulaError("attempt to use zero-length variable name", span=string.span)
    return Symbol(str(string.value), string.span)


def _operation(operator: Token, operands: Iterable[Node], parts: Parts, name: str | None = None) -> Call:
    arguments = tuple([Argument(None, operand) for operand in operands])
    return Call(Symbol(name or operator.text, operator.span), arguments, _extent(parts))


class TreeBuilder:
    """One method for each named alternative in r.lark."""

    def statements(self, parts: Parts) -> Parts:
        return [part for part in parts if not isinstance(part, Token)]

    program = arguments = parameters = statements  # each is a list without its separators

    def leaf(self, parts: Parts) -> Node:
        return _leaf(parts[0])

    def binary(self, parts: Parts) -> Call:
        left, operator, right = parts
        return _operation(operator, (left, right), parts)

    def flipped(self, parts: Parts) -> Call:
        value, arrow, target = parts
        return _operation(arrow, (target, value), parts, "<-" if arrow.text == "->" else "<<-")

    def compare(self, parts: Parts) -> Call:
        left, operator, _ = parts
        if isinstance(left, Call) and left.name in _COMPARISONS and _is_infix(left):
            raise unexpected(operator, hint="Comparisons do not chain in R: write a < x & x < b.")
        return self.binary(parts)

    def power(self, parts: Parts) -> Call:
        base, operator, exponent = parts
        return _operation(operator, (base, exponent), parts, "^")

    def pipe(self, parts: Parts) -> Call:
        return piped(parts[0], parts[2], _extent(parts))

    def prefix(self, parts: Parts) -> Call:
        return _operation(parts[0], parts[1:], parts)

    def conditional(self, parts: Parts) -> Call:
        return _operation(parts[0], parts[2::2], parts)

    def for_loop(self, parts: Parts) -> Call:
        keyword, _, variable, _, values, _, body = parts
        return _operation(keyword, (_leaf(variable), values, body), parts)

    def function(self, parts: Parts) -> Lambda:
        parameters: list[Argument] = parts[2] if isinstance(parts[2], list) else []
        seen = set()
        for name, _ in parameters:
            if name in seen:
                raise RFormulaError(f"repeated formal argument '{name}'", span=_extent(parts[:-1]))
            seen.add(name)
        return Lambda(tuple(parameters), parts[-1], _extent(parts))

    def jump(self, parts: Parts) -> Call:
        return _operation(parts[0], (), parts)

    def exported(self, parts: Parts) -> Call:
        package, operator, name = parts
        return _operation(operator, (_leaf(package), _leaf(name)), parts)

    def group(self, parts: Parts) -> Call:
        return _operation(parts[0], (parts[1],), parts)

    def block(self, parts: Parts) -> Call:
        return _operation(parts[0], parts[1], parts)

    def member(self, parts: Parts) -> Call:
        owner, operator, name = parts
        return _operation(operator, (owner, _leaf(name)), parts)

    def call(self, parts: Parts) -> Call:
        function, _, arguments, _ = parts
        if isinstance(function, Constant) and isinstance(function.value, str):
            function = _string_as_symbol(function)
        empty = arguments == [Argument(None, None)]
        return Call(function, () if empty else tuple(arguments), _extent(parts))

    def index(self, parts: Parts) -> Call:
        indexed, bracket, arguments = parts[:3]
        return Call(Symbol(bracket.text, bracket.span), (Argument(None, indexed), *arguments), _extent(parts))

    def positional(self, parts: Parts) -> Argument:
        return Argument(None, parts[0] if parts else None)

    def named(self, parts: Parts) -> Argument:
        name = parts[0]
        if name.type == "CONSTANT" and name.text != "NULL":
            raise unexpected(parts[1])
        return Argument("NULL" if name.type == "CONSTANT" else _name(name), parts[2] if parts[2:] else None)

    parameter = named


def _is_infix(node: Call) -> bool:
    """Whether the call was written as `a < b`, and not with its function first."""
    return bool(node.span and node.function.span and node.function.span.start > node.span.start)
