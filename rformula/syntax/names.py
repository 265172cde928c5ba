"""How R spells names and strings."""

from __future__ import annotations

import re
from unicodedata import category

RESERVED = frozenset(
    {"if", "else", "repeat", "while", "function", "for", "in", "next", "break", "TRUE", "FALSE", "NULL"}
    | {"Inf", "NaN", "NA", "NA_integer_", "NA_real_", "NA_character_", "NA_complex_"}
)
ESCAPED_LETTERS = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}

_ESCAPES = {character: "\\" + letter for letter, character in ESCAPED_LETTERS.items()}
_UNPRINTABLE = frozenset({"Cc", "Cs", "Cn", "Zl", "Zp"})
_ASCII_NAME = re.compile(r"(?:[A-Za-z]|\.(?![0-9]))[A-Za-z0-9._]*")


def is_name_character(character: str) -> bool:
    """Whether the character can be part of a bare name. Vowel signs can, though Python sees no letter."""
    if character.isalpha() or character.isdecimal() or character in "._":
        return True
    if character.isascii():
        return False
    from icu import Char

    return bool(Char.isUAlphabetic(ord(character)))


def _has_form_of_name(name: str) -> bool:
    if not name.isascii():
        name = "".join("a" if not each.isascii() and is_name_character(each) else each for each in name)
    return _ASCII_NAME.fullmatch(name) is not None


def is_syntactic(name: str) -> bool:
    """Whether R reads the name without backticks.

    >>> is_syntactic("Sepal.Length"), is_syntactic("2nd")
    (True, False)
    """
    return name not in RESERVED and _has_form_of_name(name)


def backticked(name: str) -> str:
    """The name as it is written in R code.

    >>> backticked("wt"), backticked("body mass")
    ('wt', '`body mass`')
    """
    return name if is_syntactic(name) or not name else quoted(name, "`")


def make_name(name: str) -> str:
    """R's `make.names` for one name.

    >>> make_name("2nd dose")
    'X2nd.dose'
    """
    if not _has_form_of_name(name[:1]) or re.match(r"\.[0-9]", name):
        name = "X" + name
    name = "".join(each if is_name_character(each) else "." for each in name)
    return name + "." if name in RESERVED else name


def quoted(text: str, quote: str = '"') -> str:
    r"""The text as `print` and `deparse` show it. With `quote=""` it is only escaped.

    >>> print(quoted('a "b"\n'))
    "a \"b\"\n"
    """
    text = text.replace("\\", "\\\\")
    if quote:
        text = text.replace(quote, "\\" + quote)
    if not text.isprintable():
        text = "".join(map(_escaped, text))
    return quote + text + quote


def _escaped(character: str) -> str:
    if category(character) not in _UNPRINTABLE:
        return character
    code = ord(character)
    if code < 0x80:
        return _ESCAPES.get(character) or f"\\{code:03o}"
    if 0xDC80 <= code <= 0xDCFF:  # a byte of a file that is not UTF-8
        return f"\\x{code - 0xDC00:02x}"
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{{{code:06x}}}"
