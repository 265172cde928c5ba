"""R's `print` for plain values: vectors, factors, times, lists and their attributes."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.keywords import keywords_of, refuse_others
from rformula.base.notation import format_number
from rformula.base.options import current_options
from rformula.base.result import Result, printed_lines
from rformula.printing.cells import (
    Style,
    counted,
    escaped,
    omitted,
    print_cells,
    time_cells,
    time_units,
    with_texts,
)
from rformula.printing.coefficients import model_digits
from rformula.printing.layout import display_width, named_vector_lines, padded
from rformula.printing.matrices import array_lines, frame_lines, matrix_lines
from rformula.printing.tibbles import is_tibble, tibble_lines
from rformula.syntax.deparser import deparse_lines
from rformula.syntax.names import backticked
from rformula.syntax.tree import Node
from rformula.values.coercion import as_texts
from rformula.values.labels import NA_NAME
from rformula.values.results import as_result
from rformula.values.times import is_time
from rformula.values.vectors import Factor, Frame, Value, Vector, texts

_SHAPE = ("names", "dim", "dimnames", "dimnames_names", "comment")
_LEVELS_RESERVE = 15  # the part of the Levels line that R keeps for the count, the word and the dots


def value_lines(value: Value, **arguments: Any) -> list[str]:
    """The lines that R's `print` writes for any R value, given the arguments of its print method."""
    value = as_result(value)
    refuse_others(
        arguments, _printer_parameters(value) if isinstance(value, Result) else _style_parameters(value)
    )
    if isinstance(value, Result):
        return printed_lines(value, **arguments)
    if is_tibble(value):
        return tibble_lines(value, **arguments)
    return _lines(value, Style(**arguments), "")


def _style_parameters(value: Value) -> Collection[str]:
    """A list hands its arguments on to whatever it holds."""
    if is_tibble(value):
        return keywords_of(tibble_lines) or ()
    if isinstance(value, Vector) and value.kind == "list":
        return Style._fields
    is_table = "table" in getattr(value, "classes", ())
    bears = {"row_names": False, "max_levels": isinstance(value, Factor), "zero_print": is_table}
    return [name for name in Style._fields if bears.get(name, True)]


def _printer_parameters(result: Result) -> Collection[str]:
    return keywords_of(printed_lines.dispatch(type(result))) or ()


def _lines(value: Value, style: Style, tag: str) -> list[str]:
    """`tag` is the way to the value from the outermost one, such as `$a[[2]]`."""
    if value is None:
        return ["NULL"]
    value = as_result(value)
    if isinstance(value, Result):
        takes_digits = style.digits is not None and "digits" in _printer_parameters(value)
        return printed_lines(value, digits=style.digits) if takes_digits else printed_lines(value)
    if isinstance(value, Node):
        return deparse_lines(value)
    if not isinstance(value, Vector):
        hint = "Only data and the results of rformula's functions have a form in R."
        raise RFormulaError(f"cannot print an object of type '{type(value).__name__}'", hint=hint)
    if isinstance(value, Frame):
        return tibble_lines(value) if is_tibble(value) else _frame_lines(value, style)
    if isinstance(value, Factor):
        return _factor_lines(value, style)
    if is_time(value) or "difftime" in value.classes:
        return _time_lines(value, style)
    if "table" in value.classes:
        return _table_lines(value, style)
    if value.classes[:1] in (("noquote",), ("AsIs",)):
        style = style.with_defaults(quote=value.classes[0] != "noquote")
        return _lines(value.with_attributes({"class": value.classes[1:] or None}), style, tag)
    return _plain_lines(value, style, tag) + _attribute_lines(value, style, tag)


def _plain_lines(value: Vector, style: Style, tag: str = "") -> list[str]:
    dimensions = len(value.dim or ())
    if dimensions > 1:
        return matrix_lines(value, style) if dimensions == 2 else array_lines(value, style)
    names = value.dimnames(0) if dimensions else value.names
    if not len(value):
        empty = "list()" if value.kind == "list" else f"{value.kind.replace('double', 'numeric')}(0)"
        return [empty if names is None else f"named {empty}"]
    # One element more takes less room than the note that it was left out.
    count = len(value) if len(value) <= style.limit + 1 else style.limit
    if value.kind == "list":
        lines = _list_lines(value.data[:count], names, style, tag)
    else:
        cells = print_cells(Vector(value.kind, value.data[:count]), style)
        if names is None:
            lines = indexed_lines(cells, bool(style.right) or value.kind != "character", style.print_gap)
        else:
            lines = named_vector_lines(escaped(names[:count]), cells, style.print_gap)
            lines = [*value.attributes.get("dimnames_names", ()), *lines]
    return [*lines, omitted(f"{len(value) - count} entries")] if count < len(value) else lines


def indexed_lines(cells: Sequence[str], right: bool, gap: int) -> list[str]:
    """Lines that each start with the position of their first element."""
    cells = padded(cells, right)
    label_width = len(str(len(cells))) + 2
    cell_width = max(display_width(cells[0]) + gap, 1)
    per_line = max((current_options().width - label_width) // cell_width, 1)
    return [
        (" " * gap).join([f"[{start + 1}]".rjust(label_width), *cells[start : start + per_line]])
        for start in range(0, len(cells), per_line)
    ]


def _list_lines(items: np.ndarray, names: Sequence[str] | None, style: Style, tag: str) -> list[str]:
    lines = []
    for position, item in enumerate(items):
        name = names[position] if names else ""
        step = f"${name if name == NA_NAME else backticked(name)}" if name else f"[[{position + 1}]]"
        lines += [tag + step, *_lines(item, style, tag + step), ""]
    return lines


def _attribute_lines(value: Vector, style: Style, tag: str) -> list[str]:
    lines = []
    for name, attribute in value.attributes.items():
        if name == "names" and len(value.dim or ()) > 1:  # a matrix has no place to show them
            lines += [
                'attr(,"names")',
                *_lines(texts(None if own == NA_NAME else own for own in value.names or ()), style, ""),
            ]
        elif name not in _SHAPE:
            # The way through a list is not repeated before an attribute, but that through attributes is.
            heading = f'{tag if tag.endswith(")") and name != "class" else ""}attr(,"{name}")'
            lines += [heading, *_lines(texts(attribute) if name == "class" else attribute, style, heading)]
    return lines


def _frame_lines(frame: Frame, style: Style) -> list[str]:
    if not len(frame):
        return [f"data frame with 0 columns and {counted(frame.row_count, 'row')}"]
    if not frame.row_count:
        return [*_plain_lines(texts(frame.names), Style(quote=False)), "<0 rows> (or 0-length row.names)"]
    return frame_lines(frame, style)


def _table_lines(table: Vector, style: Style) -> list[str]:
    if not len(table):
        return [f"< table of extent {' x '.join(map(str, table.dim or (0,)))} >"]
    if table.kind == "character":
        return _plain_lines(table, style.with_defaults(quote=False, na_print=""))
    # Unlike the columns of a matrix, all the cells of a table share one notation.
    digits = model_digits(style.digits) if "summaryDefault" in table.classes else style.digits
    cells = padded(print_cells(table, Style(digits)), right=True)
    if (zero := style.zero_print) is not None:
        cells = [zero.rjust(len(cell)) if value == 0 else cell for cell, value in zip(cells, table.data)]
    cells = [(style.na_print or "") if absent else cell for cell, absent in zip(cells, table.missing())]
    text = Vector("character", texts(cells).data, table.attributes)
    return _plain_lines(text, style.with_defaults(quote=False, right=True))


def _factor_lines(factor: Factor, style: Style) -> list[str]:
    style = style.with_defaults(quote=False)
    lines = ["ordered()" if factor.ordered else "factor()"]
    if len(factor):
        lines = _plain_lines(with_texts(factor, as_texts(factor).tolist()), style)
        lines += _attribute_lines(factor, style, "")
    return lines if style.max_levels == 0 else [*lines, _levels_line(factor, style)]


def _levels_line(factor: Factor, style: Style) -> str:
    levels = print_cells(texts(factor.level_texts), Style(quote=style.quote))
    separator = " < " if factor.ordered else " "
    room = style.max_levels
    if room is None:
        ends = np.cumsum([display_width(level) + len(separator) for level in levels])
        room = max(int(np.count_nonzero(ends <= current_options().width - _LEVELS_RESERVE)), 1)
    if len(levels) <= room:
        return f"Levels: {separator.join(levels)}"
    shown = [*levels[: room - 1], "...", levels[-1]] if room > 1 else [levels[0], "..."]
    return f"{len(levels)} Levels: {separator.join(shown)}"


def _time_lines(times: Vector, style: Style) -> list[str]:
    if not len(times):
        return [f"{times.classes[0]} of length 0"]
    if is_time(times):
        count = min(len(times), style.limit)
        shown = times.take(np.arange(count))
        lines = _plain_lines(with_texts(shown, time_cells(shown, with_zone=True)), style)
        return [*lines, omitted(f"{len(times) - count} entries")] if count < len(times) else lines
    if len(times) == 1:
        return [f"Time difference of {format_number(times.data[0], style.digits)} {time_units(times)}"]
    others = _attribute_lines(times.with_attributes({"class": None, "units": None}), style, "")
    return [f"Time differences in {time_units(times)}", *_plain_lines(times, style), *others]
