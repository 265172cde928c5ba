"""Printing and drawing time series."""

from __future__ import annotations

import numpy as np

from rformula.base.numbers import format_numbers
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Dot, Dots, Promises
from rformula.evaluation.matching import Supplied
from rformula.printing.cells import format_cells
from rformula.printing.values import value_lines
from rformula.scripts.commands.data.records import draw, printer, show, written
from rformula.scripts.commands.statistics.series import (
    SLACK,
    as_ts,
    periods_of,
    span_of,
    start,
    times_of,
    ts_union,
    without_time,
    year_and_period,
)
from rformula.scripts.registry import command, method
from rformula.values.coercion import as_texts
from rformula.values.from_python import as_vector
from rformula.values.vectors import Value, Vector, doubles, matrix, objects

_PERIODS = {
    4: [f"Qtr{quarter}" for quarter in range(1, 5)],
    12: ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"],
}


@command("ts.plot")
def plot_together(scope: Environment, series: Dots, *, gpars: Vector | None = None) -> Value:
    """Whatever has a name is a graphical parameter, as are the items of `gpars`."""
    shown = ts_union([Dot(None, as_ts(as_vector(dot.value, "...")), None) for dot in series if not dot.name])
    settings = [Supplied.of(dot.name, dot.value) for dot in series if dot.name]
    settings += [] if gpars is None else map(Supplied.of, gpars.names or (), gpars.data)
    return draw(
        scope,
        "matplot",
        doubles(times_of(shown)),
        without_time(shown),
        settings,
        type="l",
        xlab="Time",
        ylab="",
    )


@command("plot.ts")
@method("plot", "ts")
def plot_ts(scope: Environment, x: Supplied, dots: Promises) -> Value:
    if dots and dots[0].name in (None, "y"):
        return draw(scope, "plot", without_time(x.value), without_time(dots[0].value), dots[1:])
    series, labels = as_vector(x.value, "x"), {"xlab": "Time", "ylab": written(x)}
    return draw(
        scope,
        "matplot" if series.dim else "plot",
        doubles(times_of(series)),
        without_time(series),
        dots,
        type="l",
        **labels,
    )


@method("lines", "ts")
def lines_ts(scope: Environment, x: Vector, dots: Promises) -> Value:
    if dots and dots[0].name in (None, "y"):
        return draw(scope, "lines", without_time(x), without_time(dots[0].value), dots[1:])
    return draw(scope, "lines", doubles(times_of(x)), without_time(x), dots)


def _calendar(x: Vector, digits: int | None) -> Vector:
    """A row for each year. A series within one year shows only its own periods."""
    names, (year, period) = _PERIODS[int(span_of(x)[2])], start(x).data.astype(int)
    cells, before = format_cells(without_time(x), digits), period - 1
    if before + len(cells) <= len(names):
        return matrix(objects(cells)[None, :], [str(year)], names[before : before + len(cells)], "character")
    grid = objects([*[""] * before, *cells, *[""] * (-(before + len(cells)) % len(names))]).reshape(
        -1, len(names)
    )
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


@printer("ts")
def print_ts(x: Vector, digits: int | None = None) -> None:
    frequency = span_of(x)[2]
    by_calendar = frequency in _PERIODS and len(start(x)) == 2
    if x.dim and x.dim[1] > 1:
        labels = format_numbers(times_of(x))
        if by_calendar:
            dates = zip(np.floor(times_of(x) + SLACK).astype(int), periods_of(x).astype(int))
            labels = [
                f"{_PERIODS[12][at - 1]} {year}" if frequency == 12 else f"{year} Q{at}" for year, at in dates
            ]
        table = without_time(x).with_attributes({"dimnames": (labels, x.dimnames(1))})
        show(*([] if by_calendar else _heading(x)), *value_lines(table, digits=digits))
    elif by_calendar:
        show(*value_lines(_calendar(x, digits), quote=False, right=True))
    else:
        show(*_heading(x), *value_lines(without_time(x), digits=digits, quote=False))
