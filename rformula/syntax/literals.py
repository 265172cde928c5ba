"""The values of names, numbers and strings as they are written in R code."""

from __future__ import annotations

import re
from math import inf, nan

from rformula.base.errors import RFormulaError, Span, Unsupported, warn
from rformula.base.limits import LARGEST_INTEGER
from rformula.syntax.lexer import UNKNOWN, Token
from rformula.syntax.mistakes import unexpected
from rformula.syntax.names import ESCAPED_LETTERS, is_name_character
from rformula.syntax.tree import Constant, ConstantKind, Symbol

_CONSTANTS: dict[str, tuple[float | None, ConstantKind]] = {
    "TRUE": (1.0, "logical"),
    "FALSE": (0.0, "logical"),
    "NULL": (None, "NULL"),
    "Inf": (inf, "double"),
    "NaN": (nan, "double"),
    "NA": (None, "logical"),
    "NA_integer_": (None, "integer"),
    "NA_real_": (None, "double"),
    "NA_character_": (None, "character"),
}
_ESCAPE = re.compile(
    r"""(?P<bytes>(?:\\[0-7]{1,3}|\\x[0-9a-fA-F]{1,2})+)
    | \\(?P<code>u[0-9a-fA-F]{1,4}|u\{[0-9a-fA-F]{1,4}\}|U[0-9a-fA-F]{1,8}|U\{[0-9a-fA-F]{1,8}\})
    | \\(?P<letter>.)""",
    re.VERBOSE | re.DOTALL,
)


def read_name(text: str, span: Span) -> Symbol:
    if text[0] != "`":
        if not text.isascii():
            _check_letters(text, span)
        return Symbol(text, span)
    if text == "``":
        raise RFormulaError("attempt to use zero-length variable name", span=span)
    return Symbol(_unescaped(text[1:-1], span), span)


def _check_letters(name: str, span: Span) -> None:
    for position, character in enumerate(name, span.start):
        if not is_name_character(character):
            raise unexpected(Token(UNKNOWN, character, Span(span.source, position, position + 1)))


def read_constant(text: str, span: Span) -> Constant:
    if text not in _CONSTANTS:
        raise _complex_number(span)
    return Constant(*_CONSTANTS[text], span)


def read_number(text: str, span: Span) -> Constant:
    if text[-1] == "i":
        raise _complex_number(span)
    digits = text.removesuffix("L")
    try:
        value = float.fromhex(digits) if digits[:2] in ("0x", "0X") else float(digits)
    except OverflowError:
        value = inf
    if digits == text:
        return Constant(value, "double", span)
    if value.is_integer() and value <= LARGEST_INTEGER:
        return Constant(value, "integer", span)
    if "." in digits and "e" not in digits.lower():
        warn(f"integer literal {text} contains decimal; using numeric value")
    else:
        warn(f"non-integer value {text} qualified with L; using numeric value")
    return Constant(value, "double", span)


def read_string(text: str, span: Span) -> Constant:
    if text[0] in "rR":
        opening = len(text) - len(text[2:].lstrip("-")) + 1
        return Constant(text[opening : 1 - opening], "character", span)
    return Constant(_unescaped(text[1:-1], span), "character", span)


def _complex_number(span: Span) -> RFormulaError:
    return Unsupported("complex numbers are not supported", span=span)


def _unescaped(text: str, span: Span) -> str:
    if "\\" not in text:
        return text
    try:
        text = _ESCAPE.sub(lambda escape: _character(escape, span), text)
        text = text.encode("utf-16", "surrogatepass").decode("utf-16")  # joins surrogate pairs
    except (ValueError, OverflowError):
        raise RFormulaError("invalid multibyte character in parser", span=span) from None
    if "\0" in text:
        raise RFormulaError("nul character not allowed", span=span)
    return text


def _character(escape: re.Match[str], span: Span) -> str:
    if escape["bytes"]:
        codes = escape["bytes"].split("\\")[1:]
        return bytes(int(code[1:], 16) if code[0] == "x" else int(code, 8) for code in codes).decode()
    if escape["code"]:
        return chr(int(escape["code"].strip("uU{}"), 16))
    letter = escape["letter"]
    if letter in ESCAPED_LETTERS or letter in "\\\"'` \n":
        return ESCAPED_LETTERS.get(letter, letter)
    problem = "used without hex digits" if letter in "xuU" else "is an unrecognized escape"
    hint = "In an R string, a backslash is written twice."
    raise RFormulaError(f"'\\{letter}' {problem} in character string", span=span, hint=hint)
