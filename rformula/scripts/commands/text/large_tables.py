"""A large table is cut up by pandas' reader, wherever that is sure to give what R's would."""

from __future__ import annotations

import csv
import io
import re
import warnings
from collections.abc import Sequence
from operator import or_

import numpy as np
import pandas as pd

from rformula.base.limits import LARGEST_INTEGER
from rformula.base.numbers import NA
from rformula.scripts.fields import Dialect, converted
from rformula.values.vectors import Vector

# Numbers that are already read, or the cells of a column as text.
Column = Vector | Sequence[str | None] | np.ndarray
_BLANKS_ALONE = re.compile("^ +$", re.MULTILINE)


def _quotes_whole_fields(content: bytes, mark: str, sep: str) -> bool:
    """R opens a quotation anywhere in a field, and pandas only at its start."""
    characters = np.frombuffer(b"\n" + content + b"\n", np.uint8)
    places = np.flatnonzero(characters == ord(mark))
    edges = list((f"\n{sep}{mark}" if sep else "\n \t").encode())
    outside = characters[np.concatenate([places[::2] - 1, places[1::2] + 1])]
    return len(places) % 2 == 0 and bool(np.isin(outside, edges).all())


def _suits_pandas(text: str, content: bytes, dialect: Dialect, count: int, na_strings: list[str]) -> bool:
    if dialect.strip_white or not dialect.skip_blank or (dialect.comment and dialect.comment in text):
        return False
    if any(converted([word], ()).kind in ("integer", "double") for word in na_strings):
        return False  # pandas would match these by value, and R matches them as text
    if _is_padded(text, dialect.sep) and _BLANKS_ALONE.search(text):
        return False
    if not (quotes := [mark for mark in dialect.quote if mark in text]):
        return True
    is_simple = len(quotes) == 1 and "\\" not in text and count > 1
    return is_simple and _quotes_whole_fields(content, quotes[0], dialect.sep)


def _is_padded(text: str, sep: str) -> bool:
    """Whether some field ends in a blank."""
    return bool(sep) and (" \n" in text or f" {sep}" in text or text.endswith(" "))


def pandas_columns(
    text: str, dialect: Dialect, as_text: Sequence[bool], na_strings: list[str], dec: str
) -> list[Column] | None:
    """None where pandas might differ from R. The columns marked in `as_text` are left as they are written."""
    content, sep = text.encode(errors="surrogateescape"), dialect.sep
    if not _suits_pandas(text, content, dialect, len(as_text), na_strings):
        return None
    quotes = [mark for mark in dialect.quote if mark in text]
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            table = pd.read_csv(
                io.BytesIO(content),
                sep=sep or r"\s+",
                names=range(len(as_text)),
                index_col=False,
                dtype={place: object for place, is_text in enumerate(as_text) if is_text},
                quotechar=quotes[0] if quotes else '"',
                quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE,
                decimal=dec,
                na_values=na_strings,
                keep_default_na=False,
                dtype_backend="numpy_nullable",
                low_memory=False,
            )
    except (ValueError, pd.errors.ParserWarning):
        return None
    # To R, "true" and "True" are text, and a whole number with a blank after it is no integer.
    doubtful = {"b": "rue" in text or "alse" in text, "i": _is_padded(text, sep)}
    misread = [doubtful.get(dtype.kind, False) for dtype in table.dtypes]
    if any(misread):
        return pandas_columns(text, dialect, list(map(or_, as_text, misread)), na_strings, dec)
    return [_from_pandas(table[place]) for place in table.columns]


def _from_pandas(column: pd.Series) -> Column:
    if column.dtype.kind not in "biuf":
        return column.to_numpy(object, na_value=None)
    numbers = np.where(column.isna(), NA, column.to_numpy(float, na_value=0))
    if column.dtype.kind == "b" or column.isna().all():
        return Vector("logical", numbers)
    is_whole = column.dtype.kind != "f" and np.nanmax(np.abs(numbers)) <= LARGEST_INTEGER
    return Vector("integer" if is_whole else "double", numbers)


def has_no_short_line(columns: list[Column]) -> bool:
    """pandas fills a short line in silence, which leaves the last column blank."""
    return isinstance(last := columns[-1], Vector) or "" not in last
