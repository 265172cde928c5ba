"""Comparisons and logic, which in R have a third answer, NA."""

from __future__ import annotations

import ast

from rformula.porting.analysis.functions import COMPARISONS
from rformula.porting.reading.scanning import unbracketed
from rformula.porting.tracing.facts import Facts
from rformula.porting.writing.code import Binding, Code, Form, NoIdiom, usual_form
from rformula.porting.writing.expressions.pairing import paired, rows_of
from rformula.porting.writing.translator import Translator, idiom
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Call, Constant, Node

_OPPOSITES = {ast.Eq: ("==", "!="), ast.NotEq: ("!=", "=="), ast.Is: ("is", "is not")}


def _is_wordy(side: Facts) -> bool:
    return side.kind == "character" or side.shape == "factor"


@idiom(*COMPARISONS)
def _three_valued(t: Translator, node: Call, names: bool) -> Code:
    return _comparison(t, node, names, na_as_false=False)


def _comparison(t: Translator, node: Call, names: bool, na_as_false: bool) -> Code:
    """NumPy says False where R says NA, so a side that could be missing is made nullable."""
    if len(node.operands) != 2 or deparse(node.operands[0]) == deparse(node.operands[1]):
        raise NoIdiom
    sides = [t.facts(operand) for operand in node.operands]
    seeks_text = all(map(_is_wordy, sides)) and node.name in ("==", "!=") and sides[1].is_single
    if any(map(_is_wordy, sides)) and not seeks_text:
        raise NoIdiom  # R collates text by locale, and compares a number with text as text
    if all(isinstance(operand, Constant) for operand in node.operands):
        raise NoIdiom
    codes, form = paired(t, node, names)
    for i, side in enumerate(sides):
        may_be_list = side.is_text and codes[i].form is Form.ARRAY
        if may_be_list or not (side.complete or na_as_false):
            if form is Form.NAMED or t.facts(node).shape == "matrix":
                raise NoIdiom
            codes[i] = Code(f"{t.imported('nullable')}({codes[i].text.removesuffix('.values')})")
            form = Form.SCALAR if form is Form.SCALAR else Form.ARRAY
    if form is Form.ARRAY:
        codes = [code.by_position() for code in codes]
    left, right = (code.within(Binding.COMPARISON + 1) for code in codes)
    right = {"True": "1", "False": "0"}.get(right, right)
    return Code(f"{left} {node.name} {right}", form, Binding.COMPARISON, rows=rows_of(codes))


def _both(name: str | None, codes: list[Code], form: Form) -> Code:
    binding = Binding.BIT_AND if name == "&" else Binding.BIT_OR
    return Code(
        f"{codes[0].within(binding)} {name} {codes[1].within(binding + 1)}",
        form,
        binding,
        rows=rows_of(codes),
    )


def _negated(code: Code) -> Code:
    """`a != b` reads better than `not a == b`."""
    if code.binding is Binding.COMPARISON:
        match ast.parse(code.text, mode="eval").body:
            case ast.Compare(left, [operator]) if type(operator) in _OPPOSITES:
                symbol, opposite = _OPPOSITES[type(operator)]
                head = code.text.encode()[: left.end_col_offset].decode()
                return code._replace(text=head + code.text[len(head) :].replace(symbol, opposite, 1))
    return Code(f"not {code.within(Binding.NOT)}", Form.SCALAR, Binding.NOT)


@idiom("&", "|", "!")
def _logic(t: Translator, node: Call, names: bool) -> Code:
    """pandas' nullable logicals follow R's three-valued logic."""
    result = t.facts(node)
    if not all(t.facts(operand).is_logical for operand in node.operands):
        raise NoIdiom
    codes, form = paired(t, node, names)
    if not result.complete and (result.shape == "matrix" or form is Form.NAMED):
        raise NoIdiom
    if not result.complete and form is Form.COLUMN:
        codes, form = [code.by_position() for code in codes], Form.ARRAY
    if node.name != "!":
        return _both(node.name, codes, form)
    if form is Form.SCALAR and result.complete:
        return _negated(codes[0])
    if form is Form.SCALAR or (form is Form.ARRAY and not t.is_array(node.operands[0])):
        raise NoIdiom  # `~` makes a number of a single Python bool
    return Code(f"~{codes[0].within(Binding.SIGN)}", form, Binding.SIGN, rows=rows_of(codes))


def where_true(t: Translator, node: Node) -> Code:
    """A logical vector for a use, such as `which`, to which NA is as good as FALSE."""
    node = unbracketed(node)
    if not t.facts(node).complete and isinstance(node, Call) and node not in t.analysis.variables:
        if node.name in COMPARISONS - {"!="}:
            return _comparison(t, node, False, na_as_false=True)
        if node.name in ("&", "|"):
            codes = [where_true(t, operand) for operand in node.operands]
            if all(code.form is Form.COLUMN for code in codes) and codes[0].rows == codes[1].rows:
                return _both(node.name, codes, Form.COLUMN)
    return t.operand(node)


def condition(t: Translator, node: Node) -> Code:
    """The test of an `if` or a `while`. An NA stops R there, and pandas' NA stops Python."""
    node, facts = unbracketed(node), t.facts(node)
    if isinstance(node, Call) and node not in t.analysis.variables:
        if node.name in ("&&", "||"):
            word, binding = ("and", Binding.AND) if node.name == "&&" else ("or", Binding.OR)
            left, right = (condition(t, operand).within(binding) for operand in node.operands)
            return Code(f"{left} {word} {right}", Form.SCALAR, binding)
        if node.name == "!":
            return _negated(condition(t, node.operands[0]))
    code = t.value(node, names=False)
    if code.form is Form.SCALAR and (facts.is_logical or (facts.is_number and facts.complete)):
        return code
    return Code(f"{t.use('R')}.holds({code.text})", Form.SCALAR)


@idiom("&&", "||")
def _short_circuit(t: Translator, node: Call, names: bool) -> Code:
    if not all(t.facts(own).complete and t.facts(own).is_logical for own in node.operands):
        raise NoIdiom
    return condition(t, node)


@idiom("if")
def _choice(t: Translator, node: Call, names: bool) -> Code:
    test, *branches = node.operands
    codes = [t.stored(branch) for branch in branches]
    yes = codes[0].within(Binding.OR)
    no = codes[1].within(Binding.CHOICE) if len(codes) == 2 else "None"
    if (yes, no) == ("True", "False"):
        return Code(f"{t.use('bool')}({condition(t, test).text})", Form.SCALAR)
    text = f"{yes} if {condition(t, test).within(Binding.OR)} else {no}"
    owners = [code.owner for code in codes if code.owner]
    owner = max(owners, key=lambda own: own in t.earlier.edited, default=None)
    is_int = len(codes) == 2 and all(code.is_int for code in codes)
    return Code(text, usual_form(t.facts(node)), Binding.CHOICE, is_int, owner)
