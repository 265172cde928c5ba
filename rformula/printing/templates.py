"""C's number formats, as R's `sprintf` and `formatC` apply them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from math import floor, isfinite, log10
from typing import Any, NamedTuple

import numpy as np

from rformula.base.caches import bounded_cache
from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.limits import LARGEST_INTEGER
from rformula.base.numbers import non_finite_text
from rformula.printing.layout import pad
from rformula.values.coercion import as_numbers, as_words
from rformula.values.vectors import Vector, doubles

_FIELD = re.compile(r"%(?:([1-9]\d*)\$)?([-+ #0]*)(\*(?:\d+\$)?|\d*)(?:\.(\*(?:\d+\$)?|\d*))?(.?)", re.DOTALL)
_ADVICE = {
    "double": "use format %f, %e, %g or %a for numeric objects",
    "integer": "use format %d, %i, %o, %x, %X, %f, %e, %g, %a or %s for integer objects",
    "logical": "use format %d, %i or %s for logical objects",
    "character": "use format %s for character objects",
}


class Field(NamedTuple):
    """One `%` of a template. Where a `*` gives the width or precision, `stars` has its argument's place."""

    written: str
    argument: int
    flags: str
    width: int
    precision: int | None
    letter: str
    stars: tuple[tuple[str, int], ...] = ()


@bounded_cache(256, lambda pieces, template: 2 * len(template) + 200 * len(pieces))
def template_pieces(template: str) -> list[str | Field]:
    pieces: list[str | Field] = []
    places, end = iter(range(len(template))), 0
    for found in _FIELD.finditer(template):
        pieces.append(template[end : found.start()])
        end = found.end()
        place, flags, width, precision, letter = found.groups()
        if letter == "%":
            pieces.append("%")
            continue
        if not letter or letter not in "dioxXfeEgGaAs":
            raise RFormulaError(f"unrecognised format specification '{template[found.start() :]}'")
        sizes = {"width": width, "precision": precision or ""}
        stars = tuple(
            (name, int(size[1:-1]) - 1 if size[1:] else next(places))
            for name, size in sizes.items()
            if size.startswith("*")
        )
        fixed = [int(size) if size.isdigit() else 0 for size in sizes.values()]
        argument = int(place) - 1 if place else next(places)
        pieces.append(
            Field(found[0], argument, flags, fixed[0], None if precision is None else fixed[1], letter, stars)
        )
    return [*pieces, template[end:]]


def _c_template(field: Field) -> str:
    precision = "" if field.precision is None else f".{field.precision}"
    return f"%{field.flags}{field.width or ''}{precision}{field.letter}"


def _hexadecimal(value: float, field: Field) -> str:
    if field.precision is not None or field.flags.strip("-"):
        raise Unsupported(f"the format '{field.written}' is not supported", hint="%a takes only a width.")
    text = re.sub(r"\.?0*p", "p", value.hex())
    return pad(text.upper() if field.letter == "A" else text, field.width, "-" not in field.flags)


def number_text(value: float, field: Field) -> str:
    if isfinite(value):
        if field.letter in "aA":
            return _hexadecimal(value, field)
        return _c_template(field) % (int(value) % 2**32 if field.letter in "oxX" else value)
    text = non_finite_text(value)
    if text == "Inf" and "+" in field.flags:
        text = "+Inf"
    elif text != "-Inf" and " " in field.flags and field.letter in "feEgG":
        text = f" {text}"
    return pad(text, field.width, "-" not in field.flags)


def _word_text(word: str, field: Field) -> str:
    """The width and the precision count bytes."""
    cut = word.encode()[: field.precision]
    return (cut.ljust if "-" in field.flags else cut.rjust)(field.width).decode(errors="backslashreplace")


def _operands(x: Vector, field: Field) -> list[Any]:
    if field.letter == "s":
        return as_words(x)
    if x.kind == "list":
        if field.letter not in "feEgGaA":
            raise RFormulaError("unsupported type", hint="Make the list a vector with unlist().")
        x = doubles(as_numbers(x))
    if x.kind == "character" or not (field.letter in "feEgGaA" or _is_whole(x)):
        raise RFormulaError(f"invalid format '{field.written}'; {_ADVICE[x.kind]}")
    return x.data.tolist()


def _is_whole(x: Vector) -> bool:
    known = x.data[~np.isnan(x.data)]
    return bool((np.abs(known) <= LARGEST_INTEGER).all() and (known == np.trunc(known)).all())


def filled_template(template: str, arguments: Sequence[Vector], rows: Sequence[int]) -> list[str]:
    """The template filled in with each of these rows of the recycled arguments."""
    columns = [
        [piece] * len(rows) if isinstance(piece, str) else _field_texts(piece, arguments, rows)
        for piece in template_pieces(template)
    ]
    return list(map("".join, zip(*columns)))


def _field_texts(field: Field, arguments: Sequence[Vector], rows: Sequence[int]) -> list[str]:
    if max([field.argument, *(place for _, place in field.stars)]) >= len(arguments):
        raise RFormulaError("too few arguments")
    values, cells = _operands(arguments[field.argument], field), []
    if not field.stars and field.letter in "feEgGdi" and all(map(isfinite, values)):
        template = _c_template(field)
        return [template % values[row % len(values)] for row in rows]
    if field.written == "%s":
        return [values[row % len(values)] for row in rows]
    for row in rows:
        own, value = _sized(field, arguments, row), values[row % len(values)]
        if field.letter == "s":
            cells.append(_word_text(value, own))
        else:
            cells.append(number_text(value, own))
    return cells


def _sized(field: Field, arguments: Sequence[Vector], row: int) -> Field:
    for name, place in field.stars:
        sizes = arguments[place]
        if not sizes.holds_numbers or not isfinite(size := sizes.data[row % len(sizes)]):
            raise RFormulaError("argument for '*' conversion specification must be a number of length 1")
        if name == "width":
            field = field._replace(width=abs(int(size)), flags=field.flags + "-" * int(size < 0))
        else:
            field = field._replace(precision=int(size) if size >= 0 else None)
    return field


def significant_text(value: float, field: Field) -> str:
    """`formatC`'s "fg": fixed notation, where the precision counts significant digits."""
    if value == 0:
        return "0"
    if not isfinite(value):
        return number_text(value, field._replace(letter="d", precision=None))
    digits = field.precision or 1
    decimals = max(digits - 1 - floor(log10(abs(float(f"{value:.{digits - 1}e}")))), 0)
    if "#" not in field.flags:
        decimals = len(f"{value:.{decimals}f}".partition(".")[2].rstrip("0"))
    return number_text(value, field._replace(letter="f", precision=decimals))
