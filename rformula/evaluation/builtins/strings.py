"""Joining, cutting and changing text."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError
from rformula.base.limits import MAX_CHARACTERS, MAX_STRINGS, checked_size
from rformula.base.numbers import NA
from rformula.evaluation.builtins.operands import bare, broadcastable, map_texts, recycled
from rformula.evaluation.functions import Dots, builtin
from rformula.values.coercion import as_numbers, as_texts
from rformula.values.from_python import as_vector
from rformula.values.results import as_data
from rformula.values.vectors import Factor, Kind, Vector, doubles, objects, texts


def changed_texts(x: Vector, change: Callable[[str], str | None]) -> Vector:
    """Each string changed. Only a vector that was text already keeps its names and shape."""
    attributes = x.attributes if x.kind == "character" else None
    return Vector("character", map_texts(x, change, "character"), attributes)


def _of_recycled(function: Callable[..., Any], kind: Kind, x: Vector, *others: NDArray[Any]) -> NDArray[Any]:
    """A function of each string and of further arguments that are recycled along it."""
    missing = None if kind == "character" else NA

    def call(*arguments: Any) -> Any:
        is_missing = any(each is None or each != each for each in arguments)
        return missing if is_missing else function(*arguments)

    if all(len(other) == 1 for other in others):
        return map_texts(x, lambda text: call(text, *(other[0] for other in others)), kind)
    rows = zip(as_texts(x), *(recycled(other, len(x)) for other in others))
    return np.array([call(*row) for row in rows], object if kind == "character" else float)


def _pasted(value: Any) -> Vector:
    """A formula or a call gives the text of its parts."""
    if hasattr(value, "as_texts"):
        return value.as_texts()
    return texts([]) if value is None else as_vector(as_data(value), "...")


@builtin(rowwise=True)
def paste(values: Dots, sep: str = " ", collapse: str | None = None, recycle0: bool = False) -> Vector:
    given = [_pasted(item.value) for item in values]
    if recycle0 and not all(map(len, given)):
        given = []
    length = checked_size(max(map(len, given), default=0), MAX_STRINGS, "strings")
    parts = [as_texts(part) if len(part) else objects([""]) for part in given]
    parts = [np.where(pd.isna(part), "NA", part) for part in parts]
    width = sum(sum(map(len, part)) / len(part) + len(sep) for part in parts) - len(sep) + len(collapse or "")
    checked_size(round(length * width), MAX_CHARACTERS, "characters")
    parts = [broadcastable(part, length) for part in parts]
    joined = reduce(lambda left, right: left + (sep + right if sep else right), parts or [objects([])])
    return Vector("character", joined) if collapse is None else texts([collapse.join(joined)])


@builtin(rowwise=True)
def paste0(values: Dots, collapse: str | None = None, recycle0: bool = False) -> Vector:
    return paste(values, "", collapse, recycle0)


def _piece(text: str, start: float, stop: float) -> str:
    return text[int(np.clip(start - 1, 0, len(text))) : int(np.clip(stop, 0, len(text)))]


@builtin(rowwise=True)
def substr(x: Vector, start: Vector, stop: Vector) -> Vector:
    if len(x) and not (len(start) and len(stop)):
        raise RFormulaError("invalid substring arguments")
    pieces = _of_recycled(_piece, "character", x, as_numbers(start), as_numbers(stop))
    return Vector("character", pieces, x.attributes if x.kind == "character" else None)


def _at_least(x: Vector, *others: Vector) -> Vector:
    """The text, recycled if another argument is longer."""
    length = max(map(len, others))
    return Vector("character", recycled(as_texts(x), length)) if 0 < len(x) < length else x


@builtin(rowwise=True)
def substring(text: Vector, first: Vector, last: Vector | None = None) -> Vector:
    last = doubles(1_000_000) if last is None else last
    text = _at_least(text, first, last)
    if len(first) and len(last):  # one long string may be cut at many places
        sizes = np.array([len(each or "") for each in as_texts(text)], float)
        starts, stops = (recycled(as_numbers(end), len(text)).clip(0, sizes) for end in (first, last))
        checked_size(np.nansum((stops - starts).clip(0)), MAX_CHARACTERS, "characters")
    return substr(text, first, last)


@builtin(rowwise=True)
def nchar(x: Vector, type: str = "chars", *, keepNA: Vector | None = None) -> Vector:
    from wcwidth import wcswidth  # which is slow to import

    if isinstance(x, Factor):
        raise RFormulaError("'nchar()' requires a character vector")
    measures: dict[str, Callable[[str], int]] = {
        "bytes": lambda text: len(text.encode(errors="surrogateescape")),
        "chars": len,
        "width": wcswidth,
    }
    x, unit = bare(x), choose(type, list(measures), "type")
    keeps_na = unit != "width" if keepNA is None or keepNA.missing().all() else as_numbers(keepNA)[0]
    missing = NA if keeps_na else 2  # as wide as the two letters that it prints as
    return Vector("integer", map_texts(x, measures[unit], "integer", missing), x.shape_attributes())


def _letter_by_letter(change: Callable[[str], str]) -> Callable[[str], str]:
    """Python would turn one letter into two, as ß into SS."""
    return lambda text: "".join(new if len(new := change(letter)) == 1 else letter for letter in text)


@builtin(rowwise=True)
def toupper(x: Vector) -> Vector:
    return changed_texts(x, _letter_by_letter(str.upper))


@builtin(rowwise=True)
def tolower(x: Vector) -> Vector:
    return changed_texts(x, _letter_by_letter(str.lower))


def _has_affix(test: Callable[[str, str], bool], x: Vector, affix: Vector) -> Vector:
    if x.kind != "character" or affix.kind != "character":
        raise RFormulaError("non-character object(s)")
    x = _at_least(x, affix) if len(affix) else affix
    return Vector("logical", _of_recycled(test, "logical", x, affix.data))


@builtin(rowwise=True)
def startsWith(x: Vector, prefix: Vector) -> Vector:
    return _has_affix(str.startswith, x, prefix)


@builtin(rowwise=True)
def endsWith(x: Vector, suffix: Vector) -> Vector:
    return _has_affix(str.endswith, x, suffix)
