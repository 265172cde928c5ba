"""Cutting text into fields as R's `scan` does, and giving columns their types as `type.convert` does."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, warn
from rformula.base.limits import LARGEST_INTEGER
from rformula.base.numbers import NA
from rformula.values.coercion import read_number
from rformula.values.vectors import Kind, Vector, objects

_TRUTHS = {"T": 1.0, "TRUE": 1.0, "F": 0.0, "FALSE": 0.0}
_WHOLE = re.compile(r"\s*[+-]?\d+", re.ASCII)
_NOTHING = "(?!)"  # a pattern that never matches
_EXPECTED: dict[Kind, str] = {"logical": "a logical", "integer": "an integer", "double": "a real"}


class Dialect(NamedTuple):
    sep: str = ""  # none means any white space
    quote: str = ""
    comment: str = ""
    strip_white: bool = False
    skip_blank: bool = True


@cache
def _patterns(dialect: Dialect) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """One field with whatever ends it, and a quoted stretch within a field."""
    if len(dialect.sep) > 1:
        raise RFormulaError("invalid 'sep' value: must be one byte")
    if len(dialect.comment) > 1:
        raise RFormulaError("invalid 'comment.char' value")
    sep, quotes, comment = map(re.escape, (dialect.sep, dialect.quote, dialect.comment))
    # Inside a quotation, its mark is doubled where there is a separator, and otherwise follows a backslash.
    inner = "(?:[^{0}]|{0}{0})*+" if sep else r"(?:\\.|[^{0}])*+"
    marks = map(re.escape, dialect.quote)
    quoted = "|".join(f"{mark}{inner.format(mark)}(?:{mark}|\\Z)" for mark in marks) or _NOTHING
    line_end = (f"(?:{comment}[^\\n]*)?" if comment else "") + r"(?:\n|\Z)"
    if sep:
        field = f"((?:[^{sep}{quotes}{comment}\\n]++|{quoted})*+)(?:{sep}|({line_end}))"
    else:
        field = f"[ \\t]*+({quoted}|[^ \\t\\n{comment}]*+)[ \\t]*+({line_end})?"
    return re.compile(field, re.DOTALL), re.compile(quoted if sep else f"\\A(?:{quoted})", re.DOTALL)


def records(text: str, dialect: Dialect, start: int = 0) -> Iterator[tuple[list[str], int]]:
    """The fields of each line, and where in the text the next line starts."""
    field_pattern, quoted = _patterns(dialect)

    def unquoted(found: re.Match[str]) -> str:
        mark = found[0][0]
        if not found[0][1:].endswith(mark):
            warn("EOF within quoted string")
        return found[0][1:].removesuffix(mark).replace(mark * 2 if dialect.sep else "\\" + mark, mark)

    fields: list[str] = []
    for found in field_pattern.finditer(text, start):
        if found.start() == len(text) and not fields:
            return
        field = found[1].strip(" \t") if dialect.strip_white else found[1]
        field = quoted.sub(unquoted, field)
        if field or fields or found[2] is None:  # to R, a line of just "" is blank too
            fields.append(field)
        if found[2] is not None:
            if fields or not dialect.skip_blank:
                yield fields or [""], found.end()
            fields = []


def _read_as(kind: Kind, text: str, dec: str) -> float | None:
    if kind == "logical":
        return _TRUTHS.get(text)
    if kind == "integer":
        return int(text) if _WHOLE.fullmatch(text) and abs(int(text)) <= LARGEST_INTEGER else None
    if text.strip() == "NA" or (dec != "." and "." in text):
        return None
    return read_number(text.replace(dec, ".").replace("nan", "NaN"))


def _guessed_as(kind: Kind, words: Sequence[str | None], dec: str) -> tuple[Kind, list[float]] | None:
    numbers = []
    for word in words:
        if (number := _read_as(kind, word, dec) if word and word.strip() else NA) is None:
            return None
        numbers.append(number)
    return kind, numbers


def _known_as(kind: Kind, word: str | None, na_strings: Collection[str], dec: str) -> float:
    """A value whose kind is known may be spelt in more ways."""
    if word is None or not word.strip() or word.strip() in na_strings:
        return NA
    if kind == "logical" and (word := word.strip()) in ("true", "True", "false", "False"):
        word = word.upper()
    if (number := _read_as(kind, word, dec)) is None:
        raise RFormulaError(f"scan() expected '{_EXPECTED[kind]}', got '{word}'")
    return number


def converted(
    cells: Sequence[str | None] | np.ndarray,
    na_strings: Collection[str],
    dec: str = ".",
    kind: Kind | None = None,
) -> Vector:
    """The cells as `kind`, or else as the first of logical, integer, double and text that holds them all."""
    codes, distinct = pd.factorize(np.asarray(cells, object))
    words = [None if word in na_strings else word for word in distinct.tolist()]
    if kind is None:
        guesses = (_guessed_as(candidate, words, dec) for candidate in _EXPECTED)
        kind, numbers = next(filter(None, guesses), ("character", []))
    elif kind != "character":
        numbers = [_known_as(kind, word, na_strings, dec) for word in words]
    # The code of a missing cell is -1, which takes the last item.
    if kind == "character":
        return Vector(kind, objects([*words, None])[codes])
    return Vector(kind, np.array([*numbers, NA], float)[codes])
