"""Matrices, arrays and data frames as R prints them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import prod

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.printing.cells import Style, column_texts, counted, escaped, omitted, print_cells
from rformula.printing.layout import display_width, numbered_columns, numbered_rows, table_lines, widest
from rformula.values.labels import NA_NAME, label_texts
from rformula.values.vectors import Frame, Vector, matrix, objects


def matrix_lines(value: Vector, style: Style) -> list[str]:
    rows, columns = value.array.shape
    if rows == columns == 0:
        return ["<0 x 0 matrix>"]
    shown_columns = min(columns, style.limit)
    shown_rows = min(rows, max(style.limit // columns, 1)) if columns else rows
    lines = _slice_lines(value, value.array, shown_rows, shown_columns, style)
    return lines + _omission(rows - shown_rows, columns - shown_columns)


def _omission(rows: int, columns: int, joint: str = " and ") -> list[str]:
    parts = [counted(count, noun) for count, noun in ((rows, "row"), (columns, "column")) if count]
    return [omitted(joint.join(parts))] if parts else []


def _slice_lines(value: Vector, cells: np.ndarray, rows: int, columns: int, style: Style) -> list[str]:
    """The first rows and columns of a matrix. The rows that are left out still count towards the widths."""
    is_text = value.kind in ("character", "list")
    row_names, column_names = value.dimnames(0), value.dimnames(1)
    margin = numbered_rows(len(cells)) if row_names is None else escaped(row_names)
    margin_width = max(widest(margin), 0 if row_names else 4)
    corner, title = value.attributes.get("dimnames_names", (None, None))[:2]
    if corner is not None:
        indent = max(display_width(corner) - margin_width, 2)
        margin, margin_width = [" " * indent + name for name in margin[:rows]], margin_width + indent
    corner = (corner or "") + " " * (margin_width - display_width(corner or ""))
    if column_names is None and not is_text:
        column_names = numbered_columns(columns)
    written = [print_cells(Vector(value.kind, column), style) for column in cells.T[:columns]]
    header = None if column_names is None else escaped(column_names[:columns])
    if header and not len(cells) and value.kind in ("logical", "integer"):  # even empty, these are one wide
        header = [name or " " for name in header]
    right = bool(style.right) or not is_text
    return table_lines(margin[:rows], header, written, right, style.print_gap, corner, title)


def array_lines(value: Vector, style: Style) -> list[str]:
    """An array of three or more dimensions, one matrix at a time."""
    rows, columns, *others = shape = value.array.shape
    slices, size = prod(others), rows * columns
    if not slices:
        heading = f"<{' x '.join(map(str, shape))} array of {value.kind}>"
        blank = Vector("character", objects([]), value.attributes)
        cells, plain = np.full((rows, columns), ""), Style(quote=False, print_gap=style.print_gap)
        header = _slice_lines(blank, cells, 0, columns, plain)
        margin = _slice_lines(blank, cells, rows, 0, plain)
        return [heading, *header, *margin[len(margin) - rows :], ""]
    cells = value.data.reshape((rows, columns, slices), order="F")
    shown = min(slices, -(-style.limit // size)) if size else slices
    lines = []
    for position in range(shown):
        room = style.limit - position * size
        extent = (rows, columns) if room >= size else (max(room // columns, 1), min(room, columns))
        lines += [_slice_heading(value, np.unravel_index(position, others, order="F")), ""]
        lines += [*_slice_lines(value, cells[:, :, position], *extent, style), ""]
    if shown < slices:
        return [*lines, omitted(counted(slices - shown, "slice")) + " "]
    return lines + [note + " " for note in _omission(rows - extent[0], columns - extent[1], " ")]


def _slice_heading(value: Vector, place: Sequence[np.intp]) -> str:
    titles = value.attributes.get("dimnames_names")
    parts = []
    for axis, position in enumerate(map(int, place), 2):
        if (names := value.dimnames(axis)) is None:
            parts.append(str(position + 1))
        else:
            name = "NA" if names[position] == NA_NAME else names[position]
            parts.append(f"{titles[axis]} = {name}" if titles else name)
    return ", , " + ", ".join(parts)


def frame_lines(frame: Frame, style: Style) -> list[str]:
    """A data frame that has rows and columns: each column is formatted, and the whole printed as text."""
    count = min(frame.row_count, style.limit // len(frame))
    shown = frame.take_rows(np.arange(count)) if count < frame.row_count else frame
    names, columns = zip(*_spread_columns(shown, style.digits))
    cells = np.array(columns, object).reshape(len(names), count).T
    text = matrix(cells, _row_names(frame, count, style.row_names) or None, names, "character")
    lines = matrix_lines(text, style.with_defaults(quote=False, right=True))
    return [*lines, omitted(f"{frame.row_count - count} rows")] if count < frame.row_count else lines


def _row_names(frame: Frame, count: int, given: bool | Sequence[str]) -> Sequence[str]:
    if isinstance(given, bool):
        return label_texts(frame.index[:count]) if given else [""] * count
    if len(given) != frame.row_count:
        hint = f"row_names must be True, False or {frame.row_count} names."
        raise RFormulaError("length of 'dimnames' [1] not equal to array extent", hint=hint)
    return [str(name) for name in given][:count]


def _spread_columns(frame: Vector, digits: int | None) -> Iterator[tuple[str, list[str | None]]]:
    """Each printed column with its name. A matrix or a data frame among the columns gives several."""
    for name, column in zip(frame.names or (), frame.data):
        if isinstance(column, Frame):
            parts = list(_spread_columns(column, digits))
        elif column.dim and len(column.dim) == 2:
            cells = objects(column_texts(column, digits)).reshape(column.dim, order="F")
            unnamed = [name] if column.dim[1] == 1 else map(str, range(1, column.dim[1] + 1))
            titles = [own or f"V{number}" for number, own in enumerate(column.dimnames(1) or unnamed, 1)]
            parts = list(zip(titles, cells.T.tolist()))
        else:
            parts = [(name, column_texts(column, digits))]
        yield from parts if len(parts) == 1 else ((f"{name}.{part}", texts) for part, texts in parts)
