"""Finding the separator, the header and the decimal mark in the first lines of a table."""

from __future__ import annotations

import csv
import re
from collections import Counter
from typing import NamedTuple

from rformula.base.errors import RFormulaError
from rformula.values.coercion import read_number

_SEPARATORS = ("\t", ";", ",", "|", " ")
_COMMA_DECIMAL = re.compile(r"[+-]?(\d{1,3}(\.\d{3})+|\d*),\d+([eE][+-]?\d+)?")
_COULD_BE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_POINT_DECIMAL = re.compile(r"[+-]?(\d{1,3}(,\d{3})+|\d*)\.\d+([eE][+-]?\d+)?")


class Dialect(NamedTuple):
    sep: str  # a space stands for any run of white space
    dec: str
    skipped_lines: int  # up to and including the header
    names: list[str]
    has_row_names: bool  # as R writes them: the header is one cell short
    blank: set[int]  # columns with no name and no values, as a spreadsheet leaves them


class _Row(NamedTuple):
    last_line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


def _rows(lines: list[str], sep: str, skip: int) -> list[_Row]:
    spaced = (line.strip().replace("\t", " ") if sep == " " else line for line in lines[skip:])
    reader = csv.reader(spaced, delimiter=sep, skipinitialspace=True)
    rows = (_Row(reader.line_num + skip, [cell.strip() for cell in cells]) for cells in reader)
    return [row for row in rows if row.filled]


def _usual_width(rows: list[_Row]) -> tuple[int, int]:
    """The commonest number of cells, and how many rows have it."""
    counts = Counter(len(row.cells) for row in rows)
    return max(counts.items(), key=lambda item: (item[1], item[0]))


def _fitness(rows: list[_Row]) -> tuple[bool, int]:
    width, count = _usual_width(rows) if rows else (0, 0)
    return width > 1 and 2 * count > len(rows) - 3, count


def find_dialect(lines: list[str], sep: str | None, dec: str | None, skip: int | None) -> Dialect:
    if sep is None:
        tables = {candidate: _rows(lines, candidate, skip or 0) for candidate in _SEPARATORS}
        marked = max(_SEPARATORS[:-1], key=lambda candidate: _fitness(tables[candidate]))
        sep = next((candidate for candidate in (marked, " ") if _fitness(tables[candidate])[0]), ",")
    rows = _rows(lines, sep, skip or 0)
    if not rows:
        raise RFormulaError("no lines available in input")
    width = _usual_width(rows)[0]
    while skip is None and len(rows) > 1 and _is_title(rows[0], rows[1], width):
        del rows[0]
    header, body = rows[0], rows[1:]
    if all(_is_number(cell) for cell in header.cells if cell) and skip is None:
        hint = "The first row must name the columns. If these numbers are the names, give skip=0."
        raise RFormulaError(f"line {header.last_line} holds numbers where the header should be", hint=hint)
    one_short = bool(body) and len(header.cells) == width - 1
    has_row_names = one_short and any(row.cells[-1] for row in body)
    names = header.cells + [""] * (one_short and not has_row_names)
    if body:
        names += _nameless(body[0], has_row_names + len(names))
    filled = {place - has_row_names for row in body for place, cell in enumerate(row.cells) if cell}
    blank = {place for place, name in enumerate(names) if not name and place not in filled}
    return Dialect(sep, dec or _decimal_mark(body, sep), header.last_line, names, has_row_names, blank)


def _nameless(first: _Row, expected: int) -> list[str]:
    """A name for each empty cell too many. pandas refuses a row that is too long, but cuts the first."""
    surplus = first.cells[expected:]
    if any(surplus):
        hint = f"Line {first.last_line} has {len(first.cells)} cells, where {expected} are expected."
        raise RFormulaError("the rows of the file do not fit its header", hint=hint)
    return surplus


def _is_number(cell: str) -> bool:
    return cell not in ("", "NA") and read_number(cell.replace(",", ".")) is not None


def _is_title(row: _Row, following: _Row, width: int) -> bool:
    """A title or a note fills few of the cells, and the header comes below it."""
    header_follows = not any(map(_is_number, following.cells))
    if len(row.cells) < width - 1 or (row.cells[0].startswith("#") and header_follows):
        return width > 1
    is_sparse = row.filled < following.filled and (row.filled == 1 or 2 * row.filled <= following.filled)
    return header_follows and (is_sparse or row.filled == 1 < width - 1 or len(row.cells) > width)


def _decimal_mark(rows: list[_Row], sep: str) -> str:
    cells = [cell for row in rows for cell in row.cells if not _COULD_BE_THOUSANDS.fullmatch(cell)]
    commas = sum(bool(_COMMA_DECIMAL.fullmatch(cell)) for cell in cells)
    points = sum(bool(_POINT_DECIMAL.fullmatch(cell)) for cell in cells)
    if commas or points:
        return "," if commas > points else "."
    # Semicolons are what a spreadsheet writes where the comma is the decimal mark.
    has_commas = any(_COMMA_DECIMAL.fullmatch(cell) for row in rows for cell in row.cells)
    return "," if sep == ";" and has_commas else "."
