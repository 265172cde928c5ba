"""The first lines of loops and of `if`."""

from __future__ import annotations

from rformula.porting.reading.scanning import symbols_in, text_of, unbracketed
from rformula.porting.writing.code import Binding, Form, NoIdiom
from rformula.porting.writing.expressions.logic import condition
from rformula.porting.writing.expressions.ranges import ascending_range, range_arguments
from rformula.porting.writing.translator import Translator
from rformula.syntax.tree import Call, Node


def loop_header(t: Translator, node: Call) -> str:
    if node.name == "for":
        return f"for {t.name(text_of(node.operands[0]))} in {_values(t, node)}:"
    return f"while {condition(t, node.operands[0]).text if node.name == 'while' else True}:"


def _values(t: Translator, loop: Call) -> str:
    variable, values, body = loop.operands
    try:
        first, last = ascending_range(t, values)
    except NoIdiom:
        return _elements(t, values)
    if first.text == "1" and t.only_counts(loop):
        t.standing_for |= {
            own: t.zero_based(own) for own in symbols_in(body) if own.name == text_of(variable)
        }
        return f"{t.use('range')}({last.text})"
    return f"{t.use('range')}({range_arguments(first, last)})"


def _elements(t: Translator, values: Node) -> str:
    facts = t.facts(values)
    code = t.value(values, names=facts.shape != "vector")
    is_array = facts.shape == "vector" and t.is_array(values) and code.form is not Form.OPAQUE
    if not (is_array and facts.complete) and facts.shape != "list":
        return f"{t.use('R')}.each({code.text})"
    return (t.copied(code) if code.owner in t.earlier.edited else code).text


def merged_test(t: Translator, node: Call) -> tuple[str, Node]:
    """One test for an `if` that holds nothing but another `if`, and the code that it then guards."""
    test, body, *otherwise = node.operands
    tests = [condition(t, test)]
    while not otherwise and isinstance(inner := unbracketed(body), Call):
        if inner.name != "if" or len(inner.operands) != 2:
            break
        tests.append(condition(t, inner.operands[0]))
        body = inner.operands[1]
    return " and ".join(own.within(Binding.AND) for own in tests) if tests[1:] else tests[0].text, body
