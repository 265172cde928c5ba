"""R's `format` and `prettyNum`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from rformula.base.notation import notation, write_numbers
from rformula.design.formulas import Language
from rformula.printing.cells import (
    Style,
    justified,
    print_cells,
    time_cells,
    time_units,
    with_texts,
    without_class,
)
from rformula.printing.layout import padded
from rformula.syntax.deparser import deparse
from rformula.values.coercion import as_texts
from rformula.values.times import is_time
from rformula.values.vectors import Frame, Value, Vector

_NUMBER = re.compile(r"(\D*)(\d+)(?:\.(\d*))?(.*)", re.DOTALL)


class Marks(NamedTuple):
    """The arguments of `prettyNum`, which dress up numbers that are already text."""

    big_mark: str = ""
    big_interval: int = 3
    small_mark: str = ""
    small_interval: int = 5
    decimal_mark: str = "."
    zero_print: str | None = None
    drop0trailing: bool = False


class Format(NamedTuple):
    trim: bool = False
    digits: int | None = None
    nsmall: int = 0
    justify: str = "left"
    width: int = 0
    na_encode: bool = True
    scipen: int | None = None
    marks: Marks = Marks()


def _grouped(digits: str, mark: str, size: int) -> str:
    return mark.join(digits[start : start + size] for start in range(0, len(digits), max(size, 1)))


def _marked(text: str, marks: Marks) -> str:
    if (parts := _NUMBER.fullmatch(text)) is None:
        return text
    before, whole, decimals, after = parts.groups()
    if marks.zero_print is not None and not (whole + (decimals or "")).strip("0"):
        end = len(before + whole)
        return marks.zero_print.rjust(end).ljust(len(text))
    whole = _grouped(whole[::-1], marks.big_mark[::-1], marks.big_interval)[::-1]
    if marks.drop0trailing and decimals is not None:
        if "e" in after:
            after = after.replace("e+00", "")
        else:
            decimals = decimals.rstrip("0")
    fraction = (
        marks.decimal_mark + _grouped(decimals, marks.small_mark, marks.small_interval) if decimals else ""
    )
    return before + whole + fraction + after


def with_marks(cells: Sequence[str], marks: Marks, preserve_width: str = "individual") -> list[str]:
    """With "individual" the marks take the place of leading blanks, as far as there are any."""
    if marks == Marks():
        return list(cells)
    marked = [_marked(cell, marks) for cell in cells]
    if preserve_width == "common":
        return padded(marked, right=True) if sum(map(len, marked)) > sum(map(len, cells)) else marked
    if preserve_width == "none":
        return marked
    return [
        new.lstrip(" ").rjust(len(old)) if len(new) > len(old) else new for old, new in zip(cells, marked)
    ]


def _number_cells(x: Vector, form: Format) -> list[str]:
    if x.kind == "double":
        values = x.data.tolist()
        cells = write_numbers(values, notation(values, form.digits, form.nsmall, form.scipen))
    else:
        cells = print_cells(x, Style())
    cells = [cell.lstrip() for cell in cells] if form.trim else padded(cells, right=True)
    return with_marks(
        [cell.rjust(form.width) for cell in cells], form.marks, "individual" if form.trim else "common"
    )


def _justified(cells: Sequence[str | None], form: Format, na: str | None) -> list[str | None]:
    filled = [na if cell is None else cell for cell in cells]
    return justified(filled, form.justify, form.width)


def _item_text(item: Value, form: Format) -> str:
    if isinstance(item, Language):
        return deparse(item.tree)
    if not isinstance(item, Vector):
        return "NULL" if item is None else "?"
    return ", ".join(map(str, formatted(item, form._replace(trim=True)).data))


def formatted(x: Vector, form: Format) -> Vector:
    if isinstance(x, Frame):
        columns = [formatted(column, form) for column in x.data]
        return Frame(x.names, [each.with_attributes({"class": ("AsIs",)}) for each in columns], x.index)
    if is_time(x):
        return with_texts(x, time_cells(x))
    if x.kind == "list":
        items = x.data if "AsIs" in x.classes else map(without_class, x.data)
        return with_texts(x, [_item_text(item, form) for item in items])
    if not x.holds_numbers:
        return with_texts(x, _justified(as_texts(x).tolist(), form, "NA" if form.na_encode else None))
    cells = _number_cells(x, form)
    return with_texts(x, [f"{cell} {time_units(x)}" for cell in cells] if "difftime" in x.classes else cells)
