"""Which parameter takes each argument of a call, and where the argument is evaluated."""

from __future__ import annotations

from collections.abc import Sequence

from rformula.base.names import python_name
from rformula.evaluation.matching import Supplied, match_arguments
from rformula.porting.reading.scanning import is_call
from rformula.porting.tracing.trace import Trace
from rformula.syntax.tree import Argument, Call, Node, Symbol

_SEEING_COLUMNS = ("with", "within", "transform", "subset")
_DRAWING = ("plot", "points", "lines", "text")  # with a formula, `col = g` is a column too
_CODE_ARGUMENTS = ("subset", "weights", "offset")


def matched(formals: Sequence[str], arguments: Sequence[Argument]) -> list[str | None]:
    """The parameter that takes each argument, or None where `...` does."""
    supplied = [Supplied(name, value or Symbol(""), None, None) for name, value in arguments]
    takers = {id(item): formal for formal, item in match_arguments(formals, supplied, python_name)[0].items()}
    return [takers.get(id(item)) for item in supplied]


def data_argument(node: Call, trace: Trace) -> Node | None:
    """The argument among whose columns others may be evaluated."""
    frames = (own for own in node.operands if own in trace.seen and trace.seen[own].shape == "frame")
    candidates = iter(node.operands) if node.name in _SEEING_COLUMNS else frames
    return dict(node.arguments).get("data") or next(candidates, None)


def seeing_columns(node: Call) -> set[Node | None]:
    """And those others."""
    has_formula = any(is_call(own, "~") for own in node.operands)
    sees_all = node.name in _SEEING_COLUMNS or (node.name in _DRAWING and has_formula)
    return {own for label, own in node.arguments if sees_all or label in _CODE_ARGUMENTS or is_call(own, "~")}
