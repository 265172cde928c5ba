"""Arguments whose text is printed, or names a column. Their Python has to read as their R does."""

from __future__ import annotations

import ast

from rformula.evaluation.r_spelling import spell_expression
from rformula.porting.reading.scanning import assigned_in, read_in
from rformula.porting.writing.code import Code
from rformula.porting.writing.translator import Translator
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Constant, Node, Symbol


def naming(t: Translator, function: str, node: Node) -> tuple[str | None, str]:
    """An argument that lends its text to a column. Only `data.frame` takes more than a plain name."""
    facts = t.facts(node)
    is_whole_table = facts.shape in ("frame", "record", "table") or (facts.shape == "matrix" and facts.named)
    if is_whole_table or isinstance(node, Constant):
        return None, t.value(node).text
    is_nameless = function != "data_frame" and not isinstance(node, Symbol)
    if is_nameless and not t.value(node).text.isidentifier():
        return None, t.value(node).text
    if isinstance(node, Symbol) and facts.shape in ("vector", "factor") and t.value(node).text != node.name:
        return node.name, t.value(node).text
    return None, shown(t, node).text


def shown(t: Translator, node: Node) -> Code:
    """Python that a `Call:` or `data:` line spells exactly as the script does."""
    t.shown |= read_in(node)
    if not any(assigned_in(node)):
        for literally in (False, True):
            with t.without_idioms(literally):
                code = t.value(node)
            r_names = {own: name for name, own in t.python_names.items()}
            if deparse(spell_expression(ast.parse(code.text, mode="eval").body, r_names)) == deparse(node):
                return code
    return t.kept_as_r(node)
