"""The text of titles and labels. R's mathematical annotation becomes readable Unicode."""

from __future__ import annotations

import unicodedata

from rformula.design.formulas import Language
from rformula.scripts.code import Expression
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Call, Constant, Node, Symbol
from rformula.values.coercion import as_texts
from rformula.values.vectors import Value, Vector

_BETWEEN = {
    "*": "",
    "paste": "",
    "~": " ",
    "==": " = ",
    "!=": " ≠ ",
    "<=": " ≤ ",
    ">=": " ≥ ",
    "list": ", ",
    "%+-%": " ± ",
    "%*%": " × ",
    "%.%": "·",
    "%~~%": " ≈ ",
    "%~%": " ~ ",
    "%->%": " → ",
    "%in%": " ∈ ",
    "+": " + ",
    "-": " − ",
    "<": " < ",
    ">": " > ",
    "/": "/",
    "frac": " / ",
    "over": " / ",
    "atop": "\n",
}
_AROUND = {
    **dict.fromkeys(("{", "bold", "italic", "plain", "bolditalic", "underline", "displaystyle"), "{}"),
    "(": "({})",
    "sqrt": "√({})",
    "abs": "|{}|",
    "phantom": " ",
    "-": "−{}",
    "+": "+{}",
    "~": " {}",
    "hat": "{}\u0302",
    "widehat": "{}\u0302",
    "bar": "{}\u0304",
    "tilde": "{}\u0303",
    "dot": "{}\u0307",
}
_SYMBOLS = {"infinity": "∞", "degree": "°", "ldots": "…", "cdots": "⋯", "lambda": "λ", "Lambda": "Λ"}
_SCRIPTS = {
    "^": ("^", dict(zip("0123456789+−in", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁱⁿ"))),
    "[": ("_", dict(zip("0123456789+−ij", "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼ"))),
}


def label_lines(value: Value) -> list[str]:
    """A label for each element. A missing one is empty."""
    if isinstance(value, Expression):
        return [_spelt(part) for part in value.tree.operands]
    if isinstance(value, Language):
        return [_spelt(value.tree)]
    if not isinstance(value, Vector):
        return []
    if value.kind != "list":
        return [text or "" for text in as_texts(value)]
    # A list may follow the text with its size and colour.
    parts = zip(value.names or [""] * len(value), value.data)
    return [line for name, part in parts if name not in ("cex", "col", "font") for line in label_lines(part)]


def _spelt(node: Node) -> str:
    if isinstance(node, Symbol):
        return _symbol(node.name)
    if isinstance(node, Constant) and isinstance(node.value, str):
        return node.value
    if not isinstance(node, Call):
        return deparse(node)
    parts = [_spelt(operand) for operand in node.operands]
    if node.name in _AROUND and len(parts) == 1:
        return _AROUND[node.name].format(*parts)
    if node.name in _BETWEEN:
        return _BETWEEN[node.name].join(parts)
    if node.name in _SCRIPTS and len(parts) == 2:
        (sign, small), (base, script) = _SCRIPTS[node.name], parts
        return base + (
            "".join(small[each] for each in script) if set(script) <= set(small) else sign + script
        )
    if node.name in ("group", "bgroup") and len(parts) == 3:
        return "".join(parts)
    return f"{_spelt(node.function)}({', '.join(parts)})"


def _symbol(name: str) -> str:
    try:
        return unicodedata.lookup(f"GREEK {'CAPITAL' if name[:1].isupper() else 'SMALL'} LETTER {name}")
    except KeyError:
        return _SYMBOLS.get(name, name)
