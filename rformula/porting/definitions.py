"""Functions that the script defines."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from rformula.porting.code import Binding, Code, NoIdiom
from rformula.porting.expressions import Translator
from rformula.porting.tracing import assigned_in, read_in
from rformula.syntax.tree import Call, Constant, Lambda, Node, Symbol

# What looks into R's own frames, which a Python function does not have.
_INTROSPECTION = {
    "...", "substitute", "missing", "match.arg", "match.call", "sys.call", "nargs", "on.exit", "UseMethod", "NextMethod",
    "parent.frame", "environment", "eval", "Recall", "assign", "get", "exists",
}  # fmt: skip


def locals_of(definition: Lambda) -> set[str]:
    return {name for name, call in assigned_in(definition.body) if call.name != "<<-"}


def _reads_before_binding(node: Node, unbound: set[str]) -> bool:
    """R then reads the outer variable, where Python has an error. This takes names out of `unbound`."""
    if isinstance(node, Call) and node.name in ("{", "if", "while", "repeat"):
        return any(_reads_before_binding(operand, unbound) for operand in node.operands)
    if isinstance(node, Call) and node.name == "for":
        unbound -= {getattr(node.operands[0], "name", "")}
        return any(_reads_before_binding(operand, unbound) for operand in node.operands[1:])
    found = bool(read_in(node) & unbound)
    unbound -= {name for name, _ in assigned_in(node)}
    return found


@contextmanager
def inside(t: Translator, definition: Lambda) -> Iterator[list[str]]:
    """Translate a function's body in this context, which gives the text of its parameters."""
    parameters = {str(parameter.name) for parameter in definition.parameters}
    outer = {name for name in locals_of(definition) - parameters if name in t.defined}
    if (
        (parameters | read_in(definition.body)) & _INTROSPECTION
        or t.columns is not None
        or _reads_before_binding(definition.body, outer)
    ):
        raise NoIdiom
    texts, has_default = [], False
    for name, default in definition.parameters:
        has_default = has_default or default is not None
        texts.append(t.name(str(name)) + (f"={_default(t, default)}" if has_default else ""))
    saved = t.defined, t.counters
    t.defined, t.counters = t.defined | parameters, t.counters - parameters - locals_of(definition)
    try:
        yield texts
    finally:
        t.defined, t.counters = saved


def is_constant(node: Node | None) -> bool:
    if isinstance(node, Call) and node.name == "-":
        return all(map(is_constant, node.operands))
    return isinstance(node, Constant) or (isinstance(node, Symbol) and node.name in ("T", "F"))


def _default(t: Translator, default: Node | None) -> str:
    """Any other default is worked out in the body, as it may use the other arguments."""
    if isinstance(default, Call) and is_constant(default):
        return f"-{t.code(default.operands[-1]).text}"
    return t.code(default).text if default is not None and is_constant(default) else "None"


def lambda_code(t: Translator, definition: Lambda) -> Code:
    if not all(default is None or is_constant(default) for _, default in definition.parameters):
        raise NoIdiom
    with inside(t, definition) as parameters:
        body = definition.body
        while isinstance(body, Call) and body.name in ("{", "return") and len(body.operands) == 1:
            body = body.operands[0]
        text = t.stored(body).text
    return Code(
        f"lambda {', '.join(parameters)}: {text}".replace("lambda :", "lambda:"), binding=Binding.CHOICE
    )
