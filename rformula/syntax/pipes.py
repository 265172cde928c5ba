"""The pipe `|>`, which R rewrites into an ordinary call as it parses."""

from __future__ import annotations

from rformula.base.errors import RFormulaError, Span
from rformula.syntax.operators import BINARY
from rformula.syntax.tree import Argument, Call, Lambda, Node, Symbol

_EXTRACTORS = frozenset({"$", "@", "[", "[["})
_SPECIAL_FORMS = frozenset(
    {*BINARY, *_EXTRACTORS, "(", "{", "!", "?", "if", "for", "while", "repeat", "break", "next", "return"}
)


class Placeholder(Symbol):
    """The `_` that marks where a pipe puts its value. None is left in a finished tree."""

    __slots__ = ()


def piped(value: Node, target: Node, span: Span) -> Call:
    """The call that `value |> target` stands for."""
    if isinstance(target, Lambda):
        raise _unsupported("function", span)
    if not isinstance(target, Call):
        raise RFormulaError("The pipe operator requires a function call as RHS", span=target.span)
    if isinstance(target.function, Placeholder):
        raise RFormulaError("pipe placeholder cannot be used in the RHS function", span=target.span)
    target.span = span
    extraction = _extraction_from_placeholder(target)
    if extraction:
        extraction.arguments = (Argument(None, value), *extraction.arguments[1:])
        return target
    marked = [argument for argument in target.arguments if isinstance(argument.value, Placeholder)]
    if marked:
        name, placeholder = marked[0]
        if name is None:
            raise RFormulaError("pipe placeholder can only be used as a named argument", span=span)
        if len(marked) > 1:
            raise RFormulaError("pipe placeholder may only appear once", span=span)
        filled = Argument(name, value)
        target.arguments = tuple(filled if each.value is placeholder else each for each in target.arguments)
    elif target.name in _SPECIAL_FORMS:
        raise _unsupported(target.name, span)
    else:
        target.arguments = (Argument(None, value), *target.arguments)
    return target


def _unsupported(function: str, span: Span) -> RFormulaError:
    return RFormulaError(f"function '{function}' not supported in RHS call of a pipe", span=span)


def _extraction_from_placeholder(node: Node | None) -> Call | None:
    """The innermost call of a chain such as `_$coefficients[2]`."""
    while isinstance(node, Call) and node.name in _EXTRACTORS and node.arguments:
        if isinstance(node.arguments[0].value, Placeholder):
            return node
        node = node.arguments[0].value
    return None
