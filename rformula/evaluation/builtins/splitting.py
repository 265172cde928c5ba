"""Finding the places where a pattern matches, and cutting text there."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import NA
from rformula.evaluation.builtins.patterns import compiled
from rformula.evaluation.builtins.searching import Searcher
from rformula.evaluation.functions import builtin
from rformula.values.coercion import as_texts
from rformula.values.vectors import Vector, integers, logicals, r_list, texts


def _pieces(text: str, regex: Searcher | None) -> list[str]:
    """R searches what is left as if it were a new string, and an empty match cuts off one character."""
    if regex is None:
        return list(text)
    pieces = []
    while text and (found := regex.search(text)):
        pieces.append(text[: found.start()] if found.end() else text[0])
        text = text[max(found.end(), 1) :]
    return [*pieces, text] if text else pieces


@builtin
def strsplit(x: Vector, split: Vector, fixed: bool = False, perl: bool = False) -> Vector:
    if x.kind != "character":
        raise RFormulaError("non-character argument")
    regexes = [compiled(each, False, perl, fixed) if each else None for each in as_texts(split)] or [None]
    parts = (
        texts([None] if text is None else _pieces(text, regex)) for text, regex in zip(x.data, cycle(regexes))
    )
    return r_list(parts, x.names)


def _positions(spans: Sequence[tuple[float, float]], is_ascii: bool) -> Vector:
    """Each start from one with its length, and -1 for both where there is no match."""
    starts = integers([start + (start >= 0) for start, _ in spans])
    lengths = integers([-1 if start < 0 else end - start for start, end in spans])
    return starts.with_attributes(
        {"match.length": lengths, "index.type": texts(["chars"]), "useBytes": logicals(is_ascii)}
    )


def _is_ascii(pattern: str, text: Vector) -> bool:
    return all(each.isascii() for each in (pattern, *as_texts(text)) if each)


def _spans(regex: Searcher, text: str | None) -> list[tuple[float, float]]:
    if text is None:
        return [(NA, NA)]
    return [found.span() for found in regex.finditer(text) if found.start() < max(len(text), 1)] or [(-1, -1)]


@builtin
def regexpr(
    pattern: str, text: Vector, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> Vector:
    regex = compiled(pattern, ignore_case, perl, fixed)
    return _positions([_spans(regex, each)[0] for each in as_texts(text)], _is_ascii(pattern, text))


@builtin
def gregexpr(
    pattern: str, text: Vector, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> Vector:
    regex = compiled(pattern, ignore_case, perl, fixed)
    is_ascii = _is_ascii(pattern, text)
    return r_list(_positions(_spans(regex, each), is_ascii) for each in as_texts(text))


@builtin
def regexec(
    pattern: str, text: Vector, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> Vector:
    regex = compiled(pattern, ignore_case, perl, fixed)
    matches = (None if each is None else regex.search(each) for each in as_texts(text))
    is_ascii = _is_ascii(pattern, text)
    return r_list(_positions(found.regs if found else [(-1, -1)], is_ascii) for found in matches)


def _matched(strings: Sequence[str], places: Vector) -> list[str]:
    spans = zip(strings, places.data.tolist(), places.attributes["match.length"].data.tolist())
    return [text[int(start) - 1 : int(start + length) - 1] for text, start, length in spans if start > 0]


@builtin
def regmatches(x: Vector, m: Vector) -> Vector:
    if len(x) != len(m):
        raise RFormulaError("‘x’ and ‘m’ must have the same length")
    strings = as_texts(x).tolist()
    if m.kind == "list":
        return r_list(
            (texts(_matched([text] * len(each), each)) for text, each in zip(strings, m.data)), x.names
        )
    return texts(_matched(strings, m), x.take(np.flatnonzero(m.data > 0)).names)
