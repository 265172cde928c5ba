"""Cutting text into fields as R's `scan` does, and giving columns their types as `type.convert` does."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import NA
from rformula.values.coercion import read_number
from rformula.values.vectors import LARGEST_INTEGER, Kind, Vector, objects

_TRUTHS = {"T": 1.0, "TRUE": 1.0, "F": 0.0, "FALSE": 0.0}
_WHOLE = re.compile(r"\s*[+-]?\d+", re.ASCII)
_EXPECTED = {"logical": "a logical", "integer": "an integer", "double": "a real"}


class Dialect(NamedTuple):
    sep: str = ""  # none means any white space
    quote: str = ""
    comment: str = ""
    strip_white: bool = False
    skip_blank: bool = True


@cache
def _patterns(dialect: Dialect) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """One field with whatever ends it, and a quoted stretch within a field."""
    if len(dialect.sep) > 1 or len(dialect.comment) > 1:
        raise RFormulaError(
            "invalid 'sep' value: must be one byte" if dialect.sep[1:] else "invalid 'comment.char' value"
        )
    sep, quotes, comment = map(re.escape, dialect[:3])
    inner = "(?:[^{0}]|{0}{0})*+" if sep else r"(?:\\.|[^{0}])*+"
    quoted = (
        "|".join(f"{mark}{inner.format(mark)}(?:{mark}|\\Z)" for mark in map(re.escape, dialect.quote))
        or "(?!)"
    )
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


def converted(
    cells: Sequence[str | None] | np.ndarray,
    na_strings: Collection[str],
    dec: str = ".",
    kind: Kind | None = None,
) -> Vector:
    """The cells as `kind`, or else as the first of logical, integer, double and text that holds them all."""
    codes, distinct = pd.factorize(np.asarray(cells, object))
    words = [None if word in na_strings else word for word in distinct.tolist()]
    if kind == "logical":  # a column that is known to be logical may be spelt in more ways
        words = [word and word.strip().upper() for word in words]
    kinds: Sequence[Kind] = (
        ("logical", "integer", "double") if kind is None else (kind,) * (kind != "character")
    )
    for candidate in kinds:
        numbers = []
        for word in words:
            is_missing = word is None or not word.strip() or (kind is not None and word.strip() in na_strings)
            if (number := NA if word is None or is_missing else _read_as(candidate, word, dec)) is None:
                if kind is None:
                    break
                raise RFormulaError(f"scan() expected '{_EXPECTED[kind]}', got '{word}'")
            numbers.append(number)
        else:
            return Vector(candidate, np.array([*numbers, NA], float)[codes])
    return Vector("character", objects([*words, None])[codes])
