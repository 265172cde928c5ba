"""The text of each element of a vector, as R's `format` and `print` write it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

from rformula.base.notation import format_numbers, notation, write_numbers
from rformula.base.options import current_options
from rformula.design.formulas import Language
from rformula.printing.layout import aligned, display_width, padded
from rformula.syntax.deparser import deparse
from rformula.syntax.names import quoted
from rformula.syntax.tree import Call
from rformula.values.clocks import formatted_times
from rformula.values.coercion import as_texts, as_words, type_name
from rformula.values.results import field_names, has_fields
from rformula.values.times import is_time, time_class
from rformula.values.vectors import Factor, Vector, texts

Cell = TypeVar("Cell", str, str | None)


class Style(NamedTuple):
    """The arguments of R's `print`. None leaves the choice to the type of value and to the options."""

    digits: int | None = None
    quote: bool | None = None
    na_print: str | None = None
    print_gap: int = 1
    right: bool | None = None
    max: int | None = None
    row_names: bool | Sequence[str] = True
    max_levels: int | None = None
    zero_print: str | None = None

    @property
    def limit(self) -> int:
        return current_options().max_print if self.max is None else self.max

    def with_defaults(self, **defaults: Any) -> Style:
        return self._replace(**{key: value for key, value in defaults.items() if getattr(self, key) is None})


def escaped(names: Sequence[str]) -> Sequence[str]:
    """Names as they are printed, with backslashes and control characters spelt out."""
    joined = "".join(names)
    return names if joined.isprintable() and "\\" not in joined else [quoted(name, "") for name in names]


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def omitted(what: str) -> str:
    return f""" [ reached 'max' / getOption("max.print") -- omitted {what} ]"""


def time_units(vector: Vector) -> str:
    return vector.attributes["units"].data[0]


def time_cells(vector: Vector, with_zone: bool = False) -> list[str | None]:
    """Dates or time stamps, with None for NA. The time of day shows for all or for none."""
    return formatted_times(vector, "", with_zone).tolist()


def print_cells(vector: Vector, style: Style) -> list[str]:
    """The elements of a plain vector as `print` shows them. Numbers share a notation; text is not padded."""
    values = vector.data.tolist()
    if vector.kind == "list":
        return [_item_cell(item, style) for item in values]
    if vector.kind == "character":
        quote = "" if style.quote is False else '"'
        na = ("NA" if quote else "<NA>") if style.na_print is None else style.na_print
        if not quote and None not in values:
            return list(escaped(values))
        return [na if text is None else quoted(text, quote) for text in values]
    na = "NA" if style.na_print is None else style.na_print
    if vector.kind == "double":
        return write_numbers(values, notation(values, style.digits, na=na), na)
    if vector.kind == "logical":
        return [na if value != value else "TRUE" if value else "FALSE" for value in values]
    return [na if value != value else str(int(value)) for value in values]


def _item_cell(item: Any, style: Style) -> str:
    """One cell of a matrix that is a list: a single value, or else a class or type and a length."""
    if isinstance(item, Language) and isinstance(item.tree, Call):
        return deparse(item.tree) if "formula" in item.r_class else "expression"
    if has_fields(item):
        return f"{item.r_class[0]},{len(field_names(item))}"
    if not isinstance(item, Vector):
        return "NULL" if item is None else "?"
    if len(item) == 1 and item.kind == "character" and not item.classes:
        return quoted(as_words(item)[0])
    if len(item) == 1 and item.kind != "list":
        return format_cells(item, style.digits)[0] if item.classes else print_cells(item, style)[0]
    return f"{item.classes[0] if item.classes else type_name(item).replace('double', 'numeric')},{len(item)}"


def column_texts(vector: Vector, digits: int | None = None) -> list[str | None]:
    """A column of a data frame as text. Missing text, levels and times are None; numbers are padded."""
    if isinstance(vector, Factor) or vector.kind == "character":
        return as_texts(vector).tolist()
    if is_time(vector):
        return time_cells(vector)
    if vector.kind == "list":
        if "AsIs" in vector.classes:
            return [_clipped(_joined(item, digits)) for item in vector.data]
        return [_joined(without_class(item), digits) for item in vector.data]
    if "AsIs" in vector.classes and not vector.dim:
        return [_clipped("NA" if text is None else text) for text in as_texts(vector).tolist()]
    cells = padded(print_cells(vector, Style(digits)), right=True)
    return [f"{cell} {time_units(vector)}" for cell in cells] if "difftime" in vector.classes else [*cells]


def without_class(item: Any) -> Any:
    """In a plain list, `format` writes a factor's codes and a time's number."""
    is_coded = isinstance(item, Factor) or (isinstance(item, Vector) and time_class(item))
    return Vector(item.kind, item.data) if is_coded else item


def _clipped(text: str) -> str:
    """R writes the numbers or items inside `I()` one by one, in at most 12 characters."""
    return text if len(text) <= 12 else text[:8] + "...."


def _joined(item: Any, digits: int | None) -> str:
    if not isinstance(item, Vector):
        return "NULL" if item is None else "?"
    return ", ".join("NA" if text is None else text.strip() for text in column_texts(item, digits))


def format_cells(vector: Vector, digits: int | None = None, nsmall: int = 0) -> list[str]:
    """R's `format`: every element as text of one width, numbers to the right and text to the left."""
    if vector.kind == "double" and not vector.classes:
        return format_numbers(vector.data, digits, nsmall)
    return justified(["NA" if text is None else text for text in column_texts(vector, digits)], "left")


def justified(cells: Sequence[Cell], side: str, width: int = 0) -> list[Cell]:
    """The cells padded to one width, allowing for the escapes that printing will add. None stays None."""
    present = [cell for cell in cells if cell is not None]
    printed_widths: list[int] = list(map(display_width, escaped(present)))
    width = max([width, *printed_widths])
    filled = {
        cell: aligned(cell, width - printed + display_width(cell), side)
        for cell, printed in zip(present, printed_widths)
    }
    return [cell if cell is None else filled[cell] for cell in cells]


def with_texts(vector: Vector, cells: Sequence[str | None]) -> Vector:
    """Text in the place of a vector's elements, under the same names and in the same shape."""
    return texts(cells).with_attributes(vector.shape_attributes())
