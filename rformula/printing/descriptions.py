"""The printed form of the summary of a column, a matrix or a data frame."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import floor

import numpy as np

from rformula.base.notation import format_numbers
from rformula.base.options import current_options
from rformula.base.result import printed_lines
from rformula.base.rounding import round_significant, zapped
from rformula.evaluation.builtins.labelling import spelt_out
from rformula.models.descriptions import (
    DIGITS_IN_FRAME,
    TRAITS,
    ColumnSummary,
    FrameSummary,
    ListSummary,
    Summary,
)
from rformula.printing.cells import escaped, format_cells, time_cells, time_units
from rformula.printing.coefficients import model_digits
from rformula.printing.layout import centred, display_width, padded, table_lines, widest
from rformula.printing.values import value_lines
from rformula.values.labels import NA_NAME
from rformula.values.times import is_time
from rformula.values.vectors import Vector, texts

_SPARE_DIGITS = 4  # beyond the printed digits, what is small beside the largest figure shows as zero


def summary_texts(summary: ColumnSummary, digits: int | None, zdigits: int = _SPARE_DIGITS) -> Vector:
    """R's `format` of a summary."""
    cells = _figure_cells(summary, model_digits(digits), zdigits)
    return texts([*cells, *[str(summary.missing)] * bool(summary.missing)], summary.names)


def _figure_cells(summary: ColumnSummary, digits: int, zdigits: int = _SPARE_DIGITS) -> list[str | None]:
    figures = summary.figures
    if is_time(figures):
        return time_cells(figures)
    if figures.kind != "double":
        return figures.data.tolist() if figures.kind == "character" else [*format_cells(figures)]
    if "difftime" in figures.classes:
        return [*format_numbers(figures.data, digits)]
    # R lets the count of missing values take part in deciding what is small.
    with_count = np.append(figures.data, summary.missing)
    finite = np.isfinite(with_count)
    with_count[finite] = zapped(with_count[finite].tolist(), digits + zdigits)
    return [*format_numbers(with_count[:-1], digits)]


@printed_lines.register
def _column_lines(
    summary: ColumnSummary, digits: int | None = None, zdigits: int = _SPARE_DIGITS
) -> list[str]:
    figures = summary.figures
    if "difftime" in figures.classes:  # R rounds durations before it formats them
        rounded = round_significant(figures.data, current_options().digits)
        summary = replace(summary, figures=Vector("double", rounded, figures.attributes))
    if figures.kind == "integer":
        return value_lines(figures if len(figures) else figures.with_attributes({"names": None}))
    cells = summary_texts(summary, digits, zdigits)
    if not summary.missing and figures.kind == "double" and not figures.classes:
        cells = texts(np.where(figures.missing(), "", cells.data), summary.names)
    heading = [f"Time differences in {time_units(figures)}"] if "difftime" in figures.classes else []
    return heading + value_lines(cells, quote=is_time(figures))


@printed_lines.register
def _list_lines(summary: ListSummary) -> list[str]:
    return table_lines(summary.names, TRAITS, list_columns(summary), right=False)


def list_columns(summary: ListSummary) -> list[list[str]]:
    sizes, classes, modes = zip(*summary.items)
    return [padded([*map(str, sizes)], right=True), list(classes), list(modes)]


@printed_lines.register
def _frame_lines(summary: FrameSummary, digits: int | None = None) -> list[str]:
    """As in R, `digits` comes too late: the figures were written when the summary was made."""
    if not summary.columns:
        return ["< table of extent 0 x 0 >"]
    header, columns = summary_cells(summary)
    depth = max(map(len, columns))
    filled = [[*escaped(column), *[""] * (depth - len(column))] for column in columns]
    return table_lines([""] * depth, escaped(header), filled, right=False)


def summary_cells(summary: FrameSummary) -> tuple[list[str], list[list[str]]]:
    """The heading and the cells of each column."""
    digits = model_digits(summary.digits)
    blocks = [_block(name, column, digits) for name, column in zip(summary.names, summary.columns)]
    return [heading for heading, _ in blocks], [cells for _, cells in blocks]


def _block(name: str, summary: Summary, digits: int) -> tuple[str, list[str]]:
    """The heading and the cells of one column. The heading is centred on the colons."""
    if isinstance(summary, FrameSummary):
        return _joined_block(name, summary)
    if isinstance(summary, ListSummary):
        return _side_by_side(name, TRAITS, list_columns(summary))
    cells = ["NA" if cell is None else cell for cell in _figure_cells(summary, digits)]
    if "difftime" in summary.figures.classes:
        cells = [f"{cell} {time_units(summary.figures)}" for cell in cells]
    if summary.missing:
        cells.append(str(summary.missing))
    labels = format_cells(texts(None if name == NA_NAME else name for name in summary.names))
    name = spelt_out(name)
    indent = floor(widest(labels[:1]) - display_width(name) / 2)
    lines = [f"{label}:{cell}  " for label, cell in zip(labels, padded(cells, right=False))]
    return " " * indent + name, lines


def _joined_block(name: str, summary: FrameSummary) -> tuple[str, list[str]]:
    """A column that is itself a matrix or a data frame stays in one piece, and shows more digits."""
    parts = [_block(part, column, DIGITS_IN_FRAME)[1] for part, column in zip(summary.names, summary.columns)]
    return _side_by_side(name, summary.names, parts)


def _side_by_side(name: str, titles: Sequence[str], parts: list[list[str]]) -> tuple[str, list[str]]:
    depth, width = max(map(len, parts)), max(map(widest, parts))
    parts = [padded([*part, *["NA"] * (depth - len(part))], False, width) for part in parts]
    headings = [centred(f"{name}.{title}", width) for title in titles]
    return "  ".join(headings), ["  ".join(row) for row in zip(*parts)]
