"""Regular time series, as far as regression scripts use them, and autocorrelation."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.limits import checked_size
from rformula.base.numbers import Floats, format_numbers
from rformula.evaluation.builtins.indexing import extract
from rformula.evaluation.builtins.maths import diff
from rformula.evaluation.builtins.matrices import as_matrix, cbind
from rformula.evaluation.builtins.shapes import head, tail
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import BUILTINS, Dot, Dots, Promises
from rformula.evaluation.matching import EMPTY, Supplied
from rformula.printing.cells import format_cells
from rformula.printing.values import value_lines
from rformula.scripts.commands.records import draw, printer, show, written
from rformula.scripts.dispatch import OPERATORS
from rformula.scripts.registry import command, method
from rformula.syntax.deparser import deparse
from rformula.values.coercion import as_texts
from rformula.values.from_python import as_vector
from rformula.values.vectors import Frame, Value, Vector, doubles, matrix, objects

_SLACK = 1e-5  # times that are this near count as equal
_PERIODS = {
    4: [f"Qtr{quarter}" for quarter in range(1, 5)],
    12: ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"],
}


def span_of(x: Vector) -> tuple[float, float, float]:
    """The first time, the last and the frequency."""
    first, last, frequency = x.attributes["tsp"].data if "tsp" in x.attributes else (1, x.row_count, 1)
    return first, last, frequency


def _series(values: Vector, first: float, frequency: float) -> Vector:
    span = doubles([first, first + (values.row_count - 1) / frequency, frequency])
    several = values.dim and values.dim[1:] > (1,)
    return values.with_attributes(
        {"tsp": span, "class": ("mts", "ts", "matrix", "array") if several else ("ts",)}
    )


def _plain(x: Vector) -> Vector:
    return x.with_attributes({"tsp": None, "class": None})


def _as_time(given: Vector, frequency: float) -> float:
    """A time is one number, or a year and a period within it."""
    if not given.holds_numbers or not len(given) or given.missing().any():
        raise RFormulaError("invalid time series parameters specified")
    return given.data[0] + ((given.data[1] - 1) / frequency if len(given) > 1 else 0)


@command
def ts(
    data: Vector,
    start: Vector | None = None,
    end: Vector | None = None,
    frequency: float = 1,
    deltat: float | None = None,
) -> Vector:
    data = as_matrix(data) if isinstance(data, Frame) else data
    frequency = frequency if deltat is None else 1 / deltat
    if not (count := data.row_count):
        raise RFormulaError("'ts' object must have one or more observations")
    first = 1.0 if start is None else _as_time(start, frequency)
    if end is not None and start is None:
        first = _as_time(end, frequency) - (count - 1) / frequency
    elif end is not None and (count := int((_as_time(end, frequency) - first) * frequency + 1.01)) < 1:
        raise RFormulaError("'start' cannot be after 'end'")
    checked_size(count)
    values = Vector(data.kind, data.data, data.shape_attributes()).take_rows(
        np.arange(count) % data.row_count
    )
    if values.dim:
        names = values.dimnames(1) or [f"Series {number + 1}" for number in range(values.dim[1])]
        values = values.with_attributes({"dimnames": (None, names)})
    return _series(values, first, frequency)


@command
def as_ts(x: Vector) -> Vector:
    return x if "ts" in x.classes else ts(x)


@command
def is_ts(x: Value) -> bool:
    return "ts" in getattr(x, "classes", ())


@command
def tsp(x: Vector) -> Vector | None:
    return x.attributes.get("tsp")


@command
def frequency(x: Vector) -> Vector:
    return doubles(span_of(x)[2])


def _times(x: Vector) -> Floats:
    return np.linspace(*span_of(x)[:2], x.row_count)


@command
def time(x: Vector) -> Vector:
    first, _, frequency = span_of(x)
    return _series(doubles(_times(x)), first, frequency).with_attributes(
        {"class": (x.classes[:1] and ("ts",)) or None}
    )


def _periods(x: Vector) -> Floats:
    first, _, frequency = span_of(x)
    return (np.arange(x.row_count) + round(first % 1 * frequency)) % frequency + 1


@command
def cycle(x: Vector) -> Vector:
    return Vector("double", _periods(x), time(x).attributes)


def _year_and_period(moment: float, frequency: float) -> Vector:
    if frequency % 1 or abs(moment * frequency - round(moment * frequency)) > _SLACK * frequency:
        return doubles(moment)
    year, period = divmod(round(moment * frequency), frequency)
    return doubles([year, period + 1])


@command
def start(x: Vector) -> Vector:
    return _year_and_period(*span_of(x)[::2])


@command
def end(x: Vector) -> Vector:
    return _year_and_period(*span_of(x)[1:])


@command
def window(x: Vector, start: Vector | None = None, end: Vector | None = None) -> Vector:
    (first, last, frequency), times = span_of(x), _times(x)
    first, last = (
        own if given is None else _as_time(given, frequency) for own, given in ((first, start), (last, end))
    )
    rows = np.flatnonzero((times > first - _SLACK) & (times < last + _SLACK))
    if not len(rows):
        raise RFormulaError("'start' cannot be after 'end'")
    return _series(x.take_rows(rows), times[rows[0]], frequency)


@method("diff", "ts")
def differenced(x: Vector, lag: int = 1, differences: int = 1) -> Vector:
    first, _, frequency = span_of(x)
    return _series(diff(_plain(x), lag, differences), first + lag * differences / frequency, frequency)


@command("plot.ts", "ts.plot")
@method("plot", "ts")
def plot_ts(scope: Environment, x: Supplied, dots: Promises) -> Value:
    if dots and dots[0].name in (None, "y"):
        return draw(scope, "plot", _plain(x.value), _plain(dots[0].value), dots[1:])
    series, labels = as_vector(x.value, "x"), {"xlab": "Time", "ylab": written(x)}
    return draw(
        scope,
        "matplot" if series.dim else "plot",
        doubles(_times(series)),
        _plain(series),
        dots,
        type="l",
        **labels,
    )


@method("lines", "ts")
def lines_ts(scope: Environment, x: Vector, dots: Promises) -> Value:
    if dots and dots[0].name in (None, "y"):
        return draw(scope, "lines", _plain(x), _plain(dots[0].value), dots[1:])
    return draw(scope, "lines", doubles(_times(x)), _plain(x), dots)


@command
def lag(x: Vector, k: int = 1) -> Vector:
    first, _, frequency = span_of(x)
    return _series(x, first - k / frequency, frequency).with_attributes({"class": x.classes or None})


@method("head", "ts")
def head_ts(x: Vector, n: float = 6) -> Vector:
    return _series(head(_plain(x), n), *span_of(x)[::2])


@method("tail", "ts")
def tail_ts(x: Vector, n: float = 6) -> Vector:
    first = x.row_count - tail(x, n).row_count
    return window(x, doubles(_times(x)[first]))


@method("[", "mts")
def columns_of(x: Vector, indices: Dots, drop: bool | None = None) -> Vector:
    part = extract(_plain(x), indices, drop)
    return _series(part, *span_of(x)[::2]) if len(indices) == 2 and indices[0].value is EMPTY else part


def _aligned(series: Sequence[Vector], union: bool) -> list[Vector]:
    """The series over the times that any of them covers, or that all do. Plain vectors stay as they are."""
    firsts, lasts, frequencies = zip(*(span_of(each) for each in series if "tsp" in each.attributes))
    if np.ptp(frequencies) > _SLACK:
        raise RFormulaError("not all series have the same frequency")
    first, last = (min(firsts), max(lasts)) if union else (max(firsts), min(lasts))
    if last < first - _SLACK:
        raise RFormulaError("non-intersecting series")
    checked_size(count := round((last - first) * frequencies[0]) + 1)

    def cut(x: Vector) -> Vector:
        rows = np.arange(count) + round((first - span_of(x)[0]) * frequencies[0])
        return _series(
            x.take_rows(np.where(rows < x.row_count, rows.clip(min=-1), -1)), first, frequencies[0]
        )

    return [cut(each) if "tsp" in each.attributes else each for each in series]


def _bound(values: Dots, union: bool) -> Vector:
    series = _aligned([as_vector(dot.value, "...") for dot in values], union)
    names = []
    for dot, each in zip(values, series):
        name = dot.name or (deparse(dot.node) if dot.node else "")
        names += [f"{name}.{column}" for column in each.dimnames(1) or ()] or [name]
    table = cbind([Dot(None, _plain(each), None) for each in series])
    assert table is not None
    model = next(each for each in series if "tsp" in each.attributes)
    return _series(table.with_attributes({"dimnames": (None, names)}), *span_of(model)[::2])


@command
@method("cbind", "ts")
def ts_union(values: Dots) -> Vector:
    return _bound(values, union=True)


@command
def ts_intersect(values: Dots) -> Vector:
    return _bound(values, union=False)


def _operate(symbol: str, scope: Environment, *operands: Vector) -> Vector:
    """Two series meet over the times that they share."""
    operands = tuple(_aligned(operands, union=False))
    model = next(each for each in operands if "tsp" in each.attributes)
    return _series(BUILTINS[symbol](scope, *map(_plain, operands)), *span_of(model)[::2])


for _symbol in OPERATORS:
    method(_symbol, "ts")(partial(_operate, _symbol))


def _calendar(x: Vector, digits: int | None) -> Vector:
    """A row for each year. A series within one year shows only its own periods."""
    names, (year, period) = _PERIODS[int(span_of(x)[2])], start(x).data.astype(int)
    cells, before = format_cells(_plain(x), digits), period - 1
    if before + len(cells) <= len(names):
        return matrix(objects(cells)[None, :], [str(year)], names[before : before + len(cells)], "character")
    grid = objects([*[""] * before, *cells, *[""] * (-(before + len(cells)) % len(names))]).reshape(
        -1, len(names)
    )
    return matrix(grid, [str(year + row) for row in range(len(grid))], names, "character")


def _heading(x: Vector) -> list[str]:
    first, last, frequency = span_of(x)

    def shown(moment: float) -> str:
        parts = as_texts(doubles(moment) if frequency == 1 else _year_and_period(moment, frequency))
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
        labels = format_numbers(_times(x))
        if by_calendar:
            dates = zip(np.floor(_times(x) + _SLACK).astype(int), _periods(x).astype(int))
            labels = [
                f"{_PERIODS[12][at - 1]} {year}" if frequency == 12 else f"{year} Q{at}" for year, at in dates
            ]
        table = _plain(x).with_attributes({"dimnames": (labels, x.dimnames(1))})
        show(*([] if by_calendar else _heading(x)), *value_lines(table, digits=digits))
    elif by_calendar:
        show(*value_lines(_calendar(x, digits), quote=False, right=True))
    else:
        show(*_heading(x), *value_lines(_plain(x), digits=digits, quote=False))
