"""Finding the places where a pattern matches, and cutting text there."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import cycle, pairwise
from re import Match

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import NA
from rformula.evaluation.builtins.indexing import part
from rformula.evaluation.builtins.operands import element_labels, truths
from rformula.evaluation.builtins.patterns import compiled, first_text
from rformula.evaluation.builtins.searching import Searcher
from rformula.evaluation.functions import builtin
from rformula.values.coercion import as_texts
from rformula.values.vectors import Vector, integers, logicals, matrix, r_list, texts

Span = tuple[float, float]  # a start, from one, and a length. Both are -1 where there is no match


def _pieces(text: str, regex: Searcher | None) -> list[str]:
    """R searches what is left as if it were a new string, and an empty match cuts off one character."""
    if regex is None:
        return list(text)
    pieces, start = [], 0
    while start < len(text) and (span := regex.span_after(text, start)):
        first, end = span if span[1] > start else (start + 1, start + 1)
        pieces.append(text[start:first])
        start = end
    return [*pieces, text[start:]] if start < len(text) else pieces


@builtin
def strsplit(x: Vector, split: Vector, fixed: bool = False, perl: bool = False) -> Vector:
    if x.kind != "character":
        raise RFormulaError("non-character argument")
    regexes = [compiled(each, False, perl, fixed) if each else None for each in as_texts(split)] or [None]
    parts = (
        texts([None] if text is None else _pieces(text, regex)) for text, regex in zip(x.data, cycle(regexes))
    )
    return r_list(parts, element_labels(x))


def _positions(spans: Sequence[Span], is_ascii: bool) -> Vector:
    lengths = integers([length for _, length in spans])
    return integers([start for start, _ in spans]).with_attributes(
        {"match.length": lengths, "index.type": texts(["chars"]), "useBytes": logicals(is_ascii)}
    )


def _spans(found: Match[str] | None, groups: int) -> list[Span]:
    """Those of the match and of each group. A group that took no part starts at zero."""
    return [(start + 1, end - start) for start, end in found.regs] if found else [(-1, -1)] * (groups + 1)


class _Search:
    """A pattern, and the strings in which `regexpr` or one of its kin looks for it."""

    def __init__(self, pattern: Vector, text: Vector, ignore_case: bool, perl: bool, fixed: bool) -> None:
        if (wanted := first_text(pattern, "pattern")) is None:
            raise RFormulaError("invalid 'pattern' argument")
        self.regex = compiled(wanted, ignore_case, perl, fixed)
        self.strings: list[str | None] = as_texts(text).tolist()
        self.is_ascii = all(each.isascii() for each in (wanted, *self.strings) if each)
        self.groups = self.regex.group_names if perl else []  # only Perl tells where they lie

    def located(self, rows: Sequence[list[Span]]) -> Vector:
        """The positions of some matches, each given with those of its groups."""
        whole = _positions([row[0] for row in rows], self.is_ascii)
        if not self.groups:
            return whole
        parts = np.array([row[1:] for row in rows], float).reshape(len(rows), len(self.groups), 2)
        starts, lengths = (matrix(parts[..., which], None, self.groups, "integer") for which in (0, 1))
        return whole.with_attributes(
            {"capture.start": starts, "capture.length": lengths, "capture.names": texts(self.groups)}
        )

    def of_each(self, within: Callable[[str], Vector]) -> Vector:
        missing = integers(NA).with_attributes({"match.length": integers(NA)})
        return r_list(missing if string is None else within(string) for string in self.strings)


@builtin
def regexpr(
    pattern: Vector, text: Vector, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> Vector:
    search = _Search(pattern, text, ignore_case, perl, fixed)
    groups = len(search.groups)

    def first(string: str | None) -> list[Span]:
        return [(NA, NA)] * (groups + 1) if string is None else _spans(search.regex.search(string), groups)

    return search.located(list(map(first, search.strings)))


@builtin
def gregexpr(
    pattern: Vector, text: Vector, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> Vector:
    search = _Search(pattern, text, ignore_case, perl, fixed)

    def every(string: str) -> Vector:
        # R finds no empty match at the end, but in an empty string.
        matches = [found for found in search.regex.finditer(string) if found.start() < max(len(string), 1)]
        rows = [_spans(found, 0) for found in matches]
        return search.located(rows or [_spans(None, len(search.groups))])

    return search.of_each(every)


@builtin
def regexec(
    pattern: Vector, text: Vector, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> Vector:
    search = _Search(pattern, text, ignore_case, perl, fixed)
    return search.of_each(lambda string: _positions(_spans(search.regex.search(string), 0), search.is_ascii))


def _places(m: Vector) -> list[Span]:
    if "match.length" not in getattr(m, "attributes", ()):
        raise RFormulaError("invalid 'm' argument", hint="It must come from regexpr, gregexpr or regexec.")
    return list(zip(m.data.tolist(), m.attributes["match.length"].data.tolist()))


def _cut_at(text: str | None, places: Sequence[Span]) -> list[str | None]:
    """The parts between the matches and the matches, in turn."""
    if text is None:
        return [None]
    spans = [(max(start - 1, 0), max(start - 1, 0) + length) for start, length in places if start >= 0]
    ends = [0, *(int(end) for span in spans for end in span), len(text)]
    return [text[start:end] for start, end in pairwise(ends)]


@builtin
def regmatches(x: Vector, m: Vector, invert: Vector | None = None) -> Vector:
    """With `invert = NA` the parts between the matches come with them."""
    if len(x) != len(m):
        raise RFormulaError("‘x’ and ‘m’ must have the same length")
    places = list(map(_places, m.data)) if m.kind == "list" else [[place] for place in _places(m)]
    parts = map(_cut_at, as_texts(x), places)
    if invert and invert.data[0] != 0:
        if any(sum(before) > after[0] for each in places for before, after in pairwise(each)):
            raise RFormulaError("need non-overlapping matches for ‘invert = TRUE’")
        return r_list((texts(each if invert.missing()[0] else each[::2]) for each in parts), x.names)
    if m.kind == "list":
        return r_list((texts(each[1::2]) for each in parts), x.names)
    shape = part(x, truths(m.data > 0)).shape_attributes() if x.kind == "character" else {}
    return texts(match for each in parts for match in each[1::2]).with_attributes(shape)
