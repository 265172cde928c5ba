"""The tree of an R expression. As in R, every operator and keyword is a call."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from rformula.base.errors import Span

ConstantKind = Literal["NULL", "logical", "integer", "double", "character"]


@dataclass(slots=True, eq=False)
class Symbol:
    name: str
    span: Span | None = None


@dataclass(slots=True, eq=False)
class Constant:
    """A literal. Logicals and integers are held as floats; `None` is `NULL`, or the `NA` of its kind."""

    value: float | str | None
    kind: ConstantKind
    span: Span | None = None


class Argument(NamedTuple):
    """An argument of a call, or a parameter with its default. The first of `m[, 1]` has no value."""

    name: str | None
    value: Node | None


@dataclass(slots=True, eq=False)
class Call:
    function: Node
    arguments: tuple[Argument, ...]
    span: Span | None = None

    @property
    def name(self) -> str | None:
        """The name of the function, where it is a plain one."""
        return self.function.name if isinstance(self.function, Symbol) else None

    @property
    def operands(self) -> list[Node]:
        return [argument.value for argument in self.arguments if argument.value is not None]

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle a chain such as a long sum as a list, since pickle recurses."""
        links = []
        first: Node | None = self
        while isinstance(first, Call) and first.arguments:
            links.append((first.function, first.arguments[0].name, first.arguments[1:], first.span))
            first = first.arguments[0].value
        return (_chained, (first, links)) if links else (Call, (self.function, (), self.span))


class Data(Call):
    """The `c`, `list` or `structure` that stands for a value. R breaks its lines by other rules."""

    __slots__ = ()


def _chained(first: Node | None, links: list[tuple[Any, ...]]) -> Node | None:
    for function, name, others, span in reversed(links):
        first = Call(function, (Argument(name, first), *others), span)
    return first


@dataclass(slots=True, eq=False)
class Lambda:
    """A `function(...)` literal."""

    parameters: tuple[Argument, ...]
    body: Node
    span: Span | None = None


Node = Symbol | Constant | Call | Lambda


def call(name: str, *operands: Node) -> Call:
    return Call(Symbol(name), tuple(Argument(None, operand) for operand in operands))


def tree_bytes(node: Node) -> int:
    """About how much memory a tree keeps alive, with the whole text that it was read from."""
    if node.span:
        return len(node.span.source) + 200 * (node.span.end - node.span.start)
    sources = {part.span.source for part in walk(node) if part.span}
    return sum(map(len, sources)) + sum(400 + len(str(getattr(part, "value", ""))) for part in walk(node))


def walk(node: Node) -> Iterator[Node]:
    """The node and all its arguments, in reading order. Long sums are deep, so nothing recurses."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, Call):
            pending += reversed(node.operands)
        elif isinstance(node, Lambda):
            pending.append(node.body)
