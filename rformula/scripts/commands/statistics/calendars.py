"""How a time series prints: by months or quarters where it has them, or else under a heading."""

from __future__ import annotations

import numpy as np

from rformula.base.notation import format_numbers
from rformula.printing.cells import format_cells
from rformula.printing.values import value_lines
from rformula.scripts.commands.statistics.series import (
    SLACK,
    periods_of,
    span_of,
    start,
    times_of,
    without_time,
    year_and_period,
)
from rformula.scripts.records import printer, show
from rformula.values.coercion import as_texts
from rformula.values.vectors import Vector, doubles, matrix, objects

_PERIODS = {
    4: [f"Qtr{quarter}" for quarter in range(1, 5)],
    12: ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"],
}


def _calendar(x: Vector, digits: int | None) -> Vector:
    """A row for each year. A series within one year shows only its own periods."""
    names, (year, period) = _PERIODS[int(span_of(x).frequency)], start(x).data.astype(int)
    cells, before = format_cells(without_time(x), digits), period - 1
    if before + len(cells) <= len(names):
        return matrix(objects(cells)[None, :], [str(year)], names[before : before + len(cells)], "character")
    after = -(before + len(cells)) % len(names)
    grid = objects([*[""] * before, *cells, *[""] * after]).reshape(-1, len(names))
    return matrix(grid, [str(year + row) for row in range(len(grid))], names, "character")


def _heading(x: Vector) -> list[str]:
    first, last, frequency = span_of(x)

    def shown(moment: float) -> str:
        parts = as_texts(doubles(moment) if frequency == 1 else year_and_period(moment, frequency))
        return parts[0] if len(parts) == 1 else f"c({', '.join(parts)})"

    return [
        "Time Series:",
        f"Start = {shown(first)} ",
        f"End = {shown(last)} ",
        f"Frequency = {as_texts(doubles(frequency))[0]} ",
    ]


def _dates(x: Vector) -> list[str]:
    dates = zip(np.floor(times_of(x) + SLACK).astype(int), periods_of(x).astype(int))
    if span_of(x).frequency == 12:
        return [f"{_PERIODS[12][month - 1]} {year}" for year, month in dates]
    return [f"{year} Q{quarter}" for year, quarter in dates]


@printer("ts")
def print_ts(x: Vector, digits: int | None = None) -> None:
    by_calendar = span_of(x).frequency in _PERIODS and len(start(x)) == 2
    if not by_calendar:
        show(*_heading(x))
    if x.dim and x.dim[1] > 1:
        labels = _dates(x) if by_calendar else format_numbers(times_of(x))
        show(
            *value_lines(
                without_time(x).with_attributes({"dimnames": (labels, x.dimnames(1))}), digits=digits
            )
        )
    elif by_calendar:
        show(*value_lines(_calendar(x, digits), quote=False, right=True))
    else:
        show(*value_lines(without_time(x), digits=digits, quote=False))
