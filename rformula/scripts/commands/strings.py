"""Names, quotation marks, paragraphs and other changes to text."""

from __future__ import annotations

import re
from itertools import chain, repeat

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.limits import checked_size
from rformula.base.numbers import NA
from rformula.base.options import current_options
from rformula.evaluation.builtins.operands import map_texts, names_attribute, recycled
from rformula.evaluation.builtins.strings import changed_texts, tolower, toupper
from rformula.models.diagnostics.abbreviation import abbreviated
from rformula.printing.cells import with_texts
from rformula.printing.layout import display_width, pad, wrapped
from rformula.scripts.registry import command
from rformula.syntax.names import make_name, quoted
from rformula.values.coercion import as_numbers, as_texts
from rformula.values.labels import made_unique
from rformula.values.vectors import LARGEST_INTEGER, Vector, r_list, texts


def _words(x: Vector) -> list[str]:
    return ["NA" if text is None else text for text in as_texts(x)]


def _trimmed(text: str, width: float) -> str:
    return text[: int(np.count_nonzero(np.cumsum([display_width(letter) for letter in text]) <= width))]


@command
def toString(x: Vector, width: int | None = None, *, collapse: str = ", ") -> str:
    text = collapse.join(_words(x))
    return _trimmed(text, max(width, 6) - 4) + "...." if width and display_width(text) > width else text


@command
def strtrim(x: Vector, width: Vector) -> Vector:
    pairs = zip(as_texts(x), recycled(as_numbers(width), len(x)))
    return with_texts(x, [text and _trimmed(text, room) for text, room in pairs])


def _register_quoting(name: str, plain: str, fancy: str) -> None:
    @command(name)
    def quote(x: Vector, q: bool | None = None) -> Vector:
        marks = fancy if (current_options().useFancyQuotes if q is None else q) else plain * 2
        return texts(marks[0] + word + marks[1] for word in _words(x))


_register_quoting("sQuote", "'", "‘’")
_register_quoting("dQuote", '"', "“”")


@command
def encodeString(x: Vector, width: int = 0, quote: str = "") -> Vector:
    cells = [("NA" if quote else "<NA>") if text is None else quoted(text, quote) for text in as_texts(x)]
    return with_texts(x, [pad(cell, width, right=False) for cell in cells])


@command
def strwrap(
    x: Vector,
    width: float | None = None,
    indent: int = 0,
    exdent: int = 0,
    prefix: str = "",
    simplify: bool = True,
    initial: str | None = None,
) -> Vector:
    starts = chain([prefix if initial is None else initial], repeat(prefix))
    paragraphs = []
    for text, start in zip(_words(x), starts):
        # A prefix takes up room, so it is laid out as blanks first.
        lines = wrapped(text, width, indent + len(start), exdent + len(prefix))
        paragraphs.append(
            [own + line[len(own) :] for own, line in zip(chain([start], repeat(prefix)), lines)]
        )
    return (
        texts(line for lines in paragraphs for line in lines) if simplify else r_list(map(texts, paragraphs))
    )


@command
def strrep(x: Vector, times: Vector) -> Vector:
    count = max(len(x), len(times)) if len(x) and len(times) else 0
    counts = recycled(as_numbers(times), count)
    if (counts < 0).any():
        raise RFormulaError("invalid 'times' value")
    repeated = texts(
        None if text is None or n != n else text * (checked_size(len(text) * int(n)) and int(n))
        for text, n in zip(recycled(as_texts(x), count), counts)
    )
    return repeated.with_attributes(names_attribute(x)) if count == len(x) else repeated


@command
def strtoi(x: Vector, base: int = 0) -> Vector:
    def read(text: str) -> float:
        try:
            number = int(text, base or (16 if text[:2] in ("0x", "0X") else 8 if text[:1] == "0" else 10))
        except ValueError:
            return NA
        return number if abs(number) <= LARGEST_INTEGER and "_" not in text and text == text.rstrip() else NA

    return Vector("integer", map_texts(x, read, "integer"))


def _spelt_out(characters: str) -> str:
    return re.sub(
        "(.)-(.)", lambda ends: "".join(map(chr, range(ord(ends[1]), ord(ends[2]) + 1))), characters
    )


@command
def chartr(old: str, new: str, x: Vector) -> Vector:
    old, new = _spelt_out(old), _spelt_out(new)
    if len(old) > len(new):
        raise RFormulaError("'old' is longer than 'new'")
    table = str.maketrans(old, new[: len(old)])
    return changed_texts(x, lambda text: text.translate(table))


@command
def casefold(x: Vector, upper: bool = False) -> Vector:
    return toupper(x) if upper else tolower(x)


@command
def nzchar(x: Vector, keepNA: bool = False) -> Vector:
    return Vector("logical", map_texts(x, bool, "logical", NA if keepNA else 1), x.shape_attributes())


@command("make.names")
def make_names(names: Vector, unique: bool = False) -> Vector:
    return texts(unique_names(_words(names)) if unique else map(make_name, _words(names)))


def unique_names(given: list[str]) -> list[str]:
    """Valid names, where those that needed no change come first in line for theirs."""
    made = list(map(make_name, given))
    order = sorted(range(len(made)), key=lambda place: given[place] != made[place])
    unique = dict(zip(order, made_unique([made[place] for place in order])))
    return [unique[place] for place in range(len(made))]


@command("make.unique")
def make_unique(names: Vector, sep: str = ".") -> Vector:
    if names.kind != "character":
        raise RFormulaError("'names' must be a character vector")
    return texts(made_unique(_words(names), sep))


@command
def abbreviate(names_arg: Vector, minlength: int = 4, *, named: bool = True) -> Vector:
    given = _words(names_arg)
    return texts(abbreviated([name.strip(" ") for name in given], minlength), given if named else None)
