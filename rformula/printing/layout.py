"""R's ways of laying out text: named vectors, tables, paragraphs and p-values."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from math import floor, log10
from sys import float_info

from rformula.base.notation import format_number, format_numbers
from rformula.base.numbers import Floats
from rformula.base.options import current_options

_BLANK_LINE = re.compile(r"\n[ \t\n]*\n")
_WORD = re.compile(r"([^ \t\n]+)([ \t\n]*)")
_SENTENCE_END = re.compile(r"""[.?!][)"']?$""")


def display_width(text: str) -> int:
    """The number of columns that the text takes on a console."""
    if text.isascii():
        return len(text)
    from wcwidth import wcwidth

    return sum(max(wcwidth(character), 0) for character in text)


def widest(cells: Sequence[str]) -> int:
    return max(map(len if "".join(cells).isascii() else display_width, cells), default=0)


def pad(text: str, width: int, right: bool) -> str:
    """The text filled with spaces to a display width, against the right edge or the left."""
    if not text.isascii():
        width += len(text) - display_width(text)
    return text.rjust(width) if right else text.ljust(width)


def padded(cells: Sequence[str], right: bool, width: int = 0) -> list[str]:
    """The cells filled to one width, which is at least `width`."""
    if not (joined := "".join(cells)).isascii():
        width = max(width, widest(cells))
        return [pad(cell, width, right) for cell in cells]
    width = max(width, max(map(len, cells), default=0))
    if len(joined) == width * len(cells):
        return list(cells)
    return [cell.rjust(width) for cell in cells] if right else [cell.ljust(width) for cell in cells]


def centred(text: str, width: int) -> str:
    spare = max(width - display_width(text), 0)
    return " " * (spare // 2) + text + " " * (spare - spare // 2)


def aligned(text: str, width: int, side: str) -> str:
    """`side` is one of R's choices for `justify`."""
    if side == "none":
        return text
    return centred(text, width) if side == "centre" else pad(text, width, right=side == "right")


def single_quoted(text: str) -> str:
    """R's `sQuote`."""
    return f"‘{text}’" if current_options().useFancyQuotes else f"'{text}'"


def named_vector_lines(names: Sequence[str], cells: Sequence[str], gap: int = 1) -> list[str]:
    """Rows of names over rows of cells, all of one width and each followed by the gap."""
    count = len(cells)
    if not count:
        return []
    width = max(widest(names), widest(cells))
    names, cells = padded(names, True, width), padded(cells, True, width)
    per_line = max(current_options().width // max(width + gap, 1), 1)
    space = " " * gap
    return [
        space.join(row[start : start + per_line]) + space
        for start in range(0, count, per_line)
        for row in (names, cells)
    ]


def numbered_rows(count: int) -> list[str]:
    """The labels `[1,]`, `[2,]`, ... R leaves room for one row more than there are."""
    return [f"[{row},]".rjust(len(str(count + 1)) + 3) for row in range(1, count + 1)]


def numbered_columns(count: int) -> list[str]:
    return [f"[,{column}]" for column in range(1, count + 1)]


def table_lines(
    row_names: Sequence[str] | None,
    column_names: Sequence[str] | None,
    columns: Sequence[Sequence[str]],
    right: bool = True,
    gap: int = 1,
    corner: str = "",
    title: str | None = None,
) -> list[str]:
    """A matrix of ready-made cells, in as many blocks of columns as the console's width needs.

    `corner` stands over the row names, and `title` on a line of its own over the column names.
    """
    if row_names is None:
        row_names = numbered_rows(len(columns[0]) if columns else 0)
        corner = corner.ljust(len(str(len(row_names) + 1)) + 3)
    margin = padded([corner, *row_names], right=False)
    if column_names is None:
        # Over text, R sets `[,1]` to the left even where the cells are set to the right.
        numbers = numbered_columns(len(columns))
        column_names = [number.ljust(widest(column)) for number, column in zip(numbers, columns)]
    filled = [padded([name, *column], right) for name, column in zip(column_names, columns)]
    margin_width = display_width(margin[0])
    lines: list[str] = []
    for block in _column_blocks(filled, current_options().width - margin_width, gap):
        if title is not None:
            lines.append(" " * margin_width + title)
        lines += map((" " * gap).join, zip(margin, *block))
    return lines


def _column_blocks(columns: list[list[str]], room: int, gap: int) -> Iterator[list[list[str]]]:
    """Runs of columns that leave at least one place of the room free. A run has at least one column."""
    start = used = 0
    for position, column in enumerate(columns):
        width = display_width(column[0]) + gap
        if position > start and used + width >= room:
            yield columns[start:position]
            start, used = position, 0
        used += width
    yield columns[start:]


def wrapped(
    text: str, width: float | None = None, indent: int = 0, exdent: int = 0, prefix: str = ""
) -> list[str]:
    """R's `strwrap`: lines shorter than `width`, which is by default nine tenths of the console's."""
    limit = 0.9 * current_options().width if width is None else width
    lines: list[str] = []
    for paragraph in _BLANK_LINE.split(text.rstrip("\n")):
        if lines:
            lines.append(prefix)
        lines += [line and prefix + line for line in _filled(paragraph, limit, indent, exdent)]
    return lines


def _filled(paragraph: str, limit: float, indent: int, exdent: int) -> list[str]:
    is_plain = paragraph.isascii() and paragraph.isprintable() and "" not in paragraph.split(" ")
    if is_plain and indent + len(paragraph) + 1 <= limit:
        return [" " * indent + paragraph]
    lines, line, space = [], "", ""
    for word, following in _WORD.findall(paragraph):
        if not line:
            line = " " * indent + word
        elif display_width(line + space + word) + 1 <= limit:
            line += space + word
        else:
            lines.append(line)
            line = " " * exdent + word
        # A double space survives only at the end of a sentence.
        space = "  " if len(following) > 1 and _SENTENCE_END.search(word) else " "
    return [*lines, line]


def format_pvalues(
    values: Sequence[float] | Floats,
    digits: int | None = None,
    eps: float = float_info.epsilon,
    nsmall: int = 0,
    scipen: int | None = None,
) -> list[str]:
    """R's `format.pval`: large and small values are formatted apart, and those below `eps` as a bound."""
    if digits is None:
        digits = max(current_options().digits - 2, 1)
    cells = ["NA"] * len(values)
    large: dict[int, float] = {}
    small: dict[int, float] = {}
    negligible = []
    lowest_large_power = -4 if digits > 1 else -3
    for position, value in enumerate(map(float, values)):
        if value < eps:
            negligible.append(position)
        elif value >= 0.01 or (value > 0 and floor(log10(value)) >= lowest_large_power):
            large[position] = value
        elif value == value:
            small[position] = value
    width = 0
    for group in (large, small):
        if group:
            for position, cell in zip(group, format_numbers(list(group.values()), digits, nsmall, scipen)):
                cells[position] = cell
            width = max(width, len(cell))
    if negligible:
        bound = _bound(eps, max(digits - 2, 1), width)
        for position in negligible:
            cells[position] = bound
    return cells


def _bound(eps: float, digits: int, neighbours_width: int) -> str:
    """The text `< 2.2e-16`, which gives up digits and then its space to fit beside other p-values."""
    if 0 < neighbours_width < digits + 6:
        digits = max(neighbours_width - 7, 1)
    space = "" if digits == 1 and neighbours_width <= 6 else " "
    return f"<{space}{format_number(eps, digits)}"
