"""Syntax errors: R's words for the token that does not fit, and a guess at what was meant."""

from __future__ import annotations

import re
from collections import Counter

from rformula.base.errors import RFormulaError
from rformula.syntax.lexer import END, UNKNOWN, Token, tokenize
from rformula.syntax.names import quoted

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
_BACKTICKS = "A name that is not plain letters, digits, dots and underscores goes in backticks: `{}`."
_CHARACTER_HINTS = {
    **dict.fromkeys("‘’“”", "Use straight quotes."),
    **dict.fromkeys("−–—", "Use the plain minus sign, -."),
    **dict.fromkeys("∼˜～", "Use the plain tilde, ~."),
    "\xa0": "This is a no-break space: use a plain one.",
    "%": "The remainder is written %% in R.",
}
# Habits from Python, by the token that does not fit, alone or run together with the one before it.
_HABITS = {
    "and": "R writes 'and' as &.",
    "or": "R writes 'or' as |.",
    "not": "R writes 'x not in y' as !(x %in% y).",
    "in": "R writes 'x in [1, 2]' as x %in% c(1, 2).",
    "is": "R tests for a missing value with is.na(x).",
    "if": "R writes 'a if test else b' as ifelse(test, a, b).",
    "[": "R writes the list [1, 2] as c(1, 2).",
    "//": "Integer division is written %/% in R.",
    "<>": "'Not equal' is written != in R.",
    "=>": "'At least' is written >= in R.",
    "=<": "'At most' is written <= in R.",
    **dict.fromkeys(
        ["[:", ":]", ",:", ":,"], "A range needs both ends in R, as in x[1:3]; m[, 1] is a column."
    ),
    **dict.fromkeys(["+=", "-=", "*=", "/="], "R has no such assignment: write x <- x + 1."),
}
_AFTER_WORD = {"not": "R writes 'not' as !.", "lambda": "R writes 'lambda x: ...' as function(x) ..."}


def unexpected(token: Token, hint: str | None = None) -> RFormulaError:
    """The error for a token that cannot come where it does."""
    description = _DESCRIPTIONS.get(token.type) or quoted(token.text, "'")
    if token.type == UNKNOWN and _UNCLOSED_QUOTE.match(token.text):
        description, hint = "INCOMPLETE_STRING", "This quote is never closed."
    elif token.type == UNKNOWN:
        hint = _CHARACTER_HINTS.get(token.text, hint)
    elif token.text == "NULL":
        description = "'NULL'"
    return RFormulaError(f"unexpected {description}", span=token.span, hint=hint)


def guess_intention(token: Token, scanner: re.Pattern[str]) -> str | None:
    """What the writer probably meant, going by the token that does not fit and the one before it."""
    source, start, end = token.span
    earlier = list(tokenize(source[:start], scanner, script=False))[:-1]
    if not earlier:
        return None
    previous = earlier[-1]
    if token.type == END:
        return _unfinished(earlier)
    habit = (
        _HABITS.get(previous.text + token.text) or _HABITS.get(token.text) or _AFTER_WORD.get(previous.text)
    )
    if habit:
        return habit
    if previous.type == "PLACEHOLDER" and previous.span.end == start:
        return _BACKTICKS.format(previous.text + token.text)
    if previous.type in ("NAME", "NUMBER") and token.type in ("NAME", "NUMBER"):
        joined = source[previous.span.start : end]
        missing = "an operator" if "~" in source else "a ~ or another operator"
        return f"Is {missing} missing? {_BACKTICKS.format(joined.replace('`', ''))}"
    return None


def _unfinished(tokens: list[Token]) -> str:
    counts = Counter(token.text for token in tokens)
    counts["["] += 2 * counts["[["]
    for opening, closing in ("()", "[]", "{}"):
        if counts[opening] > counts[closing]:
            return f"A '{opening}' is never closed."
    return f"Something must follow '{tokens[-1].text}'."
