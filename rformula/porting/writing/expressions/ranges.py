"""Lengths, and the ranges that count up to them."""

from __future__ import annotations

from rformula.porting.analysis.numbers import ascends
from rformula.porting.reading.scanning import has_labels, is_call, unbracketed
from rformula.porting.writing.code import Code, Form, NoIdiom, integer, plus
from rformula.porting.writing.expressions.arguments import only_arguments
from rformula.porting.writing.translator import Translator, idiom
from rformula.syntax.tree import Call, Node


def ascending_range(t: Translator, node: Node) -> tuple[Code, Code]:
    """The first and the last of `a:b`, `seq_len(n)` or `seq_along(x)`, where it cannot count downwards."""
    node = unbracketed(node)
    if not isinstance(node, Call) or node in t.analysis.variables or has_labels(node):
        raise NoIdiom
    if node.name == "seq_len" and len(node.operands) == 1:
        return integer(1), t.whole(node.operands[0])
    if node.name == "seq_along" and len(node.operands) == 1:
        return integer(1), length(t, node.operands[0])
    if not is_call(node, ":", "seq") or len(node.operands) != 2:
        raise NoIdiom
    always_ascended = t.facts(node).is_fixed and node not in t.trace.descending
    if not (always_ascended or ascends(*map(t.facts, node.operands))):
        raise NoIdiom
    return t.whole(node.operands[0]), t.whole(node.operands[1])


def range_arguments(first: Code, last: Code) -> str:
    return plus(last, 1) if first.text == "0" else f"{first.text}, {plus(last, 1)}"


def length(t: Translator, node: Node) -> Code:
    facts, code = t.facts(node), t.code(node)
    is_sized = code.form in (Form.COLUMN, Form.NAMED, Form.LITERAL, Form.RECORD)
    if facts.shape == "frame":
        text = f"{code.atom}.shape[1]"
    elif facts.shape == "matrix":
        text = f"{code.atom}.size"
    elif is_sized or facts.shape in ("list", "factor") or (facts.shape == "vector" and t.is_array(node)):
        text = f"{t.use('len')}({code.text})"
    else:
        text = f"{t.use('R')}.length({code.text})"
    return Code(text, Form.SCALAR, is_int=True)


@idiom(":", "seq_len", "seq_along")
def _sequence(t: Translator, node: Call, names: bool) -> Code:
    if not t.facts(node).is_several or t.facts(node).kind != "integer":
        raise NoIdiom
    first, last = ascending_range(t, node)
    return Code(f"{t.use('np')}.arange({range_arguments(first, last)})", Form.ARRAY, is_int=True)


@idiom("length")
def _length(t: Translator, node: Call, names: bool) -> Code:
    return length(t, *only_arguments(node, "x"))


@idiom("nrow", "ncol")
def _extent(t: Translator, node: Call, names: bool) -> Code:
    (x,) = only_arguments(node, "x")
    code = t.code(x)
    if t.facts(x).shape not in ("frame", "matrix") or code.form is Form.OPAQUE:
        raise NoIdiom
    text = f"{code.atom}.shape[1]" if node.name == "ncol" else f"{t.use('len')}({code.text})"
    return Code(text, Form.SCALAR, is_int=True)
