"""Text to tokens, with R's rules for when a newline ends a statement."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rformula.base.errors import Span

END = "$END"  # Lark's name for the end of the text
UNKNOWN = "UNKNOWN"

_OPENED = {"LPAR": ("(",), "LBRACE": ("{",), "LBRACKET": ("[",), "LBRACKETS": ("[", "[")}
_CLOSERS = frozenset({"RPAR", "RBRACE", "RBRACKET"})
_HEADED = frozenset({"IF", "FOR", "WHILE", "FUNCTION"})
_ENDS_EXPRESSION = _CLOSERS | {"NAME", "STRING", "NUMBER", "CONSTANT", "PLACEHOLDER", "JUMP"}
_ELSE_AHEAD = re.compile(r"(?:\s|#[^\n]*+)*+else(?![\w.])")
_MIRROR = str.maketrans("([{", ")]}")


@dataclass(slots=True)
class Token:
    type: str
    text: str
    span: Span


def tokenize(
    text: str, scanner: re.Pattern[str], *, script: bool, start: int | None = None
) -> Iterator[Token]:
    """The tokens of the text, up to `END`. Outside a script, only newlines in braces can end a statement.

    Given a place to `start`, they stop with the first line that finishes a statement.
    """
    one_line = start is not None
    brackets: list[str] = []  # those now open; "header" is the parenthesis after `if`, `for` and the like
    previous, complete, position = "", False, start or 0
    while match := scanner.match(text, position):
        kind, start, position = match.lastgroup or UNKNOWN, position, match.end()
        if kind == "SPACE":
            continue
        if kind == "NEWLINE":
            in_block = brackets[-1] == "{" if brackets else script
            if one_line and not brackets and (complete or previous == "SEMICOLON"):
                yield Token(END, "", Span(text, start, position))
                return
            if not (complete and in_block):
                continue
            if brackets and _ELSE_AHEAD.match(text, position):
                complete = False
                continue
        elif kind == "STRING" and text[start] in "rR":
            closing = match[0][:0:-1].translate(_MIRROR)
            found = text.find(closing, position)
            kind, position = (kind, found + len(closing)) if found >= 0 else (UNKNOWN, len(text))
        complete = kind in _ENDS_EXPRESSION
        if kind in _OPENED:
            brackets += ("header",) if previous in _HEADED else _OPENED[kind]
        elif kind in _CLOSERS and brackets:
            complete = brackets.pop() != "header"
        previous = kind
        yield Token(kind, text[start:position], Span(text, start, position))
    if position < len(text):
        yield Token(UNKNOWN, text[position], Span(text, position, position + 1))
    end = len(text.rstrip())
    yield Token(END, "", Span(text, end, end))
