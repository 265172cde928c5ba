"""Names, quotation marks, paragraphs and other changes to text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import chain, cycle, repeat

import numpy as np

from rformula.base.abbreviation import abbreviated
from rformula.base.checks import choose
from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.limits import LARGEST_INTEGER, checked_size
from rformula.base.numbers import NA
from rformula.base.options import current_options
from rformula.evaluation.builtins.operands import map_texts, names_attribute, recycled
from rformula.evaluation.builtins.strings import changed_texts, tolower, toupper
from rformula.printing.cells import with_texts
from rformula.printing.layout import aligned, display_width, widest, wrapped
from rformula.scripts.registry import command
from rformula.syntax.names import make_name, quoted
from rformula.values.coercion import as_kind, as_numbers, as_texts, as_words
from rformula.values.labels import made_unique
from rformula.values.vectors import Vector, doubles, objects, r_list, texts


def _trimmed(text: str, width: float) -> str:
    return text[: int(np.count_nonzero(np.cumsum([display_width(letter) for letter in text]) <= width))]


@command
def toString(x: Vector, width: int | None = None, *, collapse: str = ", ") -> str:
    text = collapse.join(as_words(x))
    return _trimmed(text, max(width, 6) - 4) + "...." if width and display_width(text) > width else text


@command
def strtrim(x: Vector, width: Vector) -> Vector:
    pairs = zip(as_texts(x), recycled(as_numbers(width), len(x)))
    return with_texts(x, [text and _trimmed(text, room) for text, room in pairs])


def _register_quoting(name: str, plain: str, fancy: str) -> None:
    @command(name)
    def quote(x: Vector, q: bool | None = None) -> Vector:
        marks = fancy if (current_options().useFancyQuotes if q is None else q) else plain * 2
        return texts(marks[0] + word + marks[1] for word in as_words(x))


_register_quoting("sQuote", "'", "‘’")
_register_quoting("dQuote", '"', "“”")


@command
def encodeString(
    x: Vector, width: Vector | None = None, quote: str = "", na_encode: bool = True, justify: str = "left"
) -> Vector:
    """A width of NA is that of the widest."""
    na = ("NA" if quote else "<NA>") if na_encode else None
    cells = [na if text is None else quoted(text, quote) for text in as_texts(x)]
    room = 0 if width is None else width.data[0]
    room = widest([*filter(None, cells)]) if np.isnan(room) else int(room)
    side = choose(justify, ("left", "right", "centre", "none"), "justify")
    return with_texts(x, [cell if cell is None else aligned(cell, room, side) for cell in cells])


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
    for text, start in zip(as_words(x), starts):
        # A prefix takes up room, so it is laid out as blanks first.
        lines = wrapped(text, width, indent + len(start), exdent + len(prefix))
        prefixes = chain([start], repeat(prefix))
        paragraphs.append([own + line[len(own) :] for own, line in zip(prefixes, lines)])
    return texts(chain.from_iterable(paragraphs)) if simplify else r_list(map(texts, paragraphs))


def _repeated(text: str | None, times: float) -> str | None:
    if text is None or np.isnan(times):
        return None
    checked_size(len(text) * int(times))
    return text * int(times)


@command
def strrep(x: Vector, times: Vector) -> Vector:
    count = max(len(x), len(times)) if len(x) and len(times) else 0
    counts = recycled(as_numbers(times), count)
    if (counts < 0).any():
        raise RFormulaError("invalid 'times' value")
    repeated = texts(map(_repeated, recycled(as_texts(x), count), counts))
    return repeated.with_attributes(names_attribute(x)) if count == len(x) else repeated


@command
def strtoi(x: Vector, base: int = 0) -> Vector:
    if base == 1 or not 0 <= base <= 36:
        raise RFormulaError("invalid 'base' argument")

    def read(text: str) -> float:
        implied = 16 if text.startswith(("0x", "0X")) else 8 if text.startswith("0") else 10
        try:
            number = int(text, base or implied)
        except ValueError:
            return NA
        return number if abs(number) <= LARGEST_INTEGER and "_" not in text and text == text.rstrip() else NA

    return Vector("integer", map_texts(x, read, "integer"))


def _spelt_out(characters: str) -> str:
    def letters(ends: re.Match[str]) -> str:
        return "".join(map(chr, range(ord(ends[1]), ord(ends[2]) + 1)))

    return re.sub("(.)-(.)", letters, characters)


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
def nzchar(x: Vector, keepNA: Vector | None = None) -> Vector:
    if "factor" in x.classes:
        raise RFormulaError("'nzchar()' requires a character vector")
    missing = NA if keepNA is not None and (keepNA.data == 1).any() else 1
    return Vector("logical", map_texts(x, bool, "logical", missing))


@command("make.names")
def make_names(names: Vector, unique: bool = False, allow__: bool = True) -> Vector:
    given = as_words(names) if allow__ else [word.replace("_", " ") for word in as_words(names)]
    return texts(unique_names(given) if unique else map(make_name, given))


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
    made = made_unique(as_words(names), sep)
    return texts(old if new == "NA" else new for old, new in zip(names.data, made))


@command
def abbreviate(
    names_arg: Vector,
    minlength: int = 4,
    use_classes: bool = True,
    dot: bool = False,
    strict: bool = False,
    method: str = "left.kept",
    named: bool = True,
) -> Vector:
    both_sides = choose(method, ("left.kept", "both.sides"), "method") == "both.sides"
    if strict and both_sides:
        raise Unsupported('strict = TRUE is not supported with method = "both.sides"')
    given = as_words(names_arg)
    bare = [name.strip(" ") for name in given]
    batches = [[name] for name in bare] if strict else [bare]
    short = [form for batch in batches for form in abbreviated(batch, minlength, use_classes, both_sides)]
    dotted = (f"{new}." if dot and new != old else new for old, new in zip(bare, short))
    return texts(dotted, given if named else None)


def _overwritten(text: str | None, start: float, stop: float, new: str | None) -> str | None:
    if text is None or new is None or start != start or stop != stop:
        return None
    first = max(int(start), 1) - 1
    new = new[: max(int(min(stop, len(text))) - first, 0)]
    return text[:first] + new + text[first + len(new) :]


@command("substr<-")
def replace_substr(x: Vector, start: Vector, stop: Vector, value: Vector) -> Vector:
    if x.kind != "character":
        raise RFormulaError("replacing substrings in a non-character object")
    if len(x) and not (len(start) and len(stop) and len(value)):
        raise RFormulaError("invalid substring arguments")
    others = map(cycle, (as_numbers(start), as_numbers(stop), as_texts(value)))
    return Vector("character", objects(map(_overwritten, x.data, *others)), x.attributes)


@command("substring<-")
def replace_substring(text: Vector, first: Vector, last: Vector | None = None, *, value: Vector) -> Vector:
    return replace_substr(text, first, last or doubles(np.inf), value)


def _with_matches(text: str, starts: np.ndarray, lengths: np.ndarray, words: Iterable[str]) -> str:
    for start, length, word in reversed([*zip(starts[starts > 0].astype(int), lengths.astype(int), words)]):
        text = text[: start - 1] + word + text[start - 1 + length :]
    return text


@command("regmatches<-")
def replace_matches(x: Vector, m: Vector, *, value: Vector) -> Vector:
    if len(x) != len(m):
        raise RFormulaError("‘x’ and ‘m’ must have the same length")
    changed = as_texts(x).copy()
    if m.kind == "list":
        for place, (found, new) in enumerate(zip(m.data, cycle(as_kind(value, "list")))):
            if (found.data > 0).any():
                lengths = found.attributes["match.length"].data
                changed[place] = _with_matches(changed[place], found.data, lengths, cycle(as_words(new)))
    else:
        for place, word in zip(np.flatnonzero(m.data > 0).tolist(), cycle(as_words(value))):
            lengths = m.attributes["match.length"].data[[place]]
            changed[place] = _with_matches(changed[place], m.data[[place]], lengths, [word])
    return Vector("character", changed, x.shape_attributes())
