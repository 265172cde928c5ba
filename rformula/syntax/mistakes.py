"""Syntax errors: R's words for the token that does not fit, and a guess at what was meant."""

from __future__ import annotations

import re

from rformula.base.errors import RFormulaError
from rformula.syntax.lexer import END, UNKNOWN, Token

_DESCRIPTIONS = {
    END: "end of input",
    UNKNOWN: "input",
    "NEWLINE": "end of line",
    "NAME": "symbol",
    "STRING": "string constant",
    "NUMBER": "numeric constant",
    "CONSTANT": "numeric constant",
    "PLACEHOLDER": "input",
    "LEFT_ARROW": "assignment",
    "RIGHT_ARROW": "'->'",
    "POWER": "'^'",
    "SPECIAL": "SPECIAL",
}
_UNCLOSED_QUOTE = re.compile(r"""["'`]|[rR]["']""")


def unexpected(token: Token, hint: str | None = None) -> RFormulaError:
    """The error for a token that cannot come where it does."""
    description = _DESCRIPTIONS.get(token.type, f"'{token.text}'")
    if token.type == UNKNOWN and _UNCLOSED_QUOTE.match(token.text):
        description, hint = "INCOMPLETE_STRING", "This quote is never closed."
    return RFormulaError(f"unexpected {description}", span=token.span, hint=hint)
