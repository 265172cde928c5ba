"""Regular time series, as far as regression scripts use them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from math import ceil, floor
from typing import NamedTuple

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.limits import checked_size
from rformula.base.numbers import Floats
from rformula.evaluation.builtins.indexing import extract
from rformula.evaluation.builtins.maths import diff
from rformula.evaluation.builtins.matrices import as_matrix, cbind
from rformula.evaluation.builtins.shapes import head, tail
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import BUILTINS, Dot, Dots, Promises
from rformula.evaluation.matching import EMPTY, Supplied
from rformula.evaluation.primitives import OPERATORS
from rformula.scripts.calling import called, r_function
from rformula.scripts.registry import command, method
from rformula.syntax.deparser import deparse
from rformula.values.from_python import as_vector
from rformula.values.vectors import Frame, Positions, Value, Vector, doubles, logicals

SLACK = 1e-5  # times that are this near count as equal


class Span(NamedTuple):
    """The times of the first row and of the last, and the rows in a unit of time."""

    first: float
    last: float
    frequency: float


def span_of(x: Vector) -> Span:
    return Span(*x.attributes["tsp"].data) if "tsp" in x.attributes else Span(1, x.row_count, 1)


def _series(values: Vector, first: float, frequency: float) -> Vector:
    span = doubles([first, first + (values.row_count - 1) / frequency, frequency])
    several = values.dim and values.dim[1:] > (1,)
    return values.with_attributes(
        {"tsp": span, "class": ("mts", "ts", "matrix", "array") if several else ("ts",)}
    )


def _timed_like(values: Vector, model: Vector) -> Vector:
    first, _, frequency = span_of(model)
    return _series(values, first, frequency)


def without_time(x: Vector) -> Vector:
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
    plain = Vector(data.kind, data.data, data.shape_attributes())
    values = plain.take_rows(np.arange(count) % data.row_count)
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
    return doubles(span_of(x).frequency)


def times_of(x: Vector) -> Floats:
    first, last, _ = span_of(x)
    return np.linspace(first, last, x.row_count)


@command
def time(x: Vector) -> Vector:
    times = _timed_like(doubles(times_of(x)), x)
    return times if x.classes else times.with_attributes({"class": None})


def periods_of(x: Vector) -> Floats:
    first, _, frequency = span_of(x)
    return (np.arange(x.row_count) + round(first % 1 * frequency)) % frequency + 1


@command
def cycle(x: Vector) -> Vector:
    return Vector("double", periods_of(x), time(x).attributes)


def year_and_period(moment: float, frequency: float) -> Vector:
    if frequency % 1 or abs(moment * frequency - round(moment * frequency)) > SLACK * frequency:
        return doubles(moment)
    year, period = divmod(round(moment * frequency), frequency)
    return doubles([year, period + 1])


@command
def start(x: Vector) -> Vector:
    return year_and_period(span_of(x).first, span_of(x).frequency)


@command
def end(x: Vector) -> Vector:
    return year_and_period(span_of(x).last, span_of(x).frequency)


@command
def window(
    x: Vector,
    start: Vector | None = None,
    end: Vector | None = None,
    frequency: float | None = None,
    deltat: float | None = None,
    extend: bool = False,
) -> Vector:
    first, last, own = span_of(x)
    frequency = 1 / deltat if deltat else frequency or own
    if (step := round(own / frequency)) < 1 or abs(step - own / frequency) > SLACK:
        warn("'frequency' not changed")
        frequency, step = own, 1
    low = first if start is None else _as_time(start, own)
    high = last if end is None else _as_time(end, own)
    if not extend and low < first - SLACK / own:
        warn("'start' value not changed")
        low = first
    if not extend and high > last + SLACK / own:
        warn("'end' value not changed")
        high = last
    checked_size(max(int((high - low) * own), 0))
    rows = np.arange(ceil((low - first) * own - SLACK), floor((high - first) * own + SLACK) + 1, step)
    if not len(rows):
        raise RFormulaError("'start' cannot be after 'end'")
    part = _series(_rows_or_gaps(x, rows), first + rows[0] / own, frequency)
    return part if is_ts(x) else part.with_attributes({"class": None})


def _rows_or_gaps(x: Vector, rows: Positions) -> Vector:
    return x.take_rows(np.where(rows < x.row_count, rows.clip(min=-1), -1))


@command("window<-")
def with_window(scope: Environment, x: Vector, dots: Promises, *, value: Vector) -> Vector:
    """The series grows if the window reaches beyond it."""
    if x.dim:
        raise Unsupported("only one series at a time is supported")
    part = r_function("window").apply(
        [Supplied.of(None, x), *dots, Supplied.of("extend", logicals(True))], scope
    )
    (first, last, frequency), times = span_of(x), times_of(part)
    if not len(value) or len(part) % len(value):
        raise RFormulaError(
            "number of values supplied is not a sub-multiple of the number of values to be replaced"
        )
    whole = window(x, doubles(min(first, times[0])), doubles(max(last, times[-1])), extend=True)
    if len(whole) > len(x):
        warn("extending time series when replacing values")
    return called(
        "[<-", scope, whole, doubles(np.rint((times - span_of(whole).first) * frequency) + 1), value=value
    )


@method("diff", "ts")
def differenced(x: Vector, lag: int = 1, differences: int = 1) -> Vector:
    first, _, frequency = span_of(x)
    changes = as_vector(diff(without_time(x), lag, differences), "x")
    return _series(changes, first + lag * differences / frequency, frequency) if len(changes) else changes


@command
def lag(x: Vector, k: int = 1) -> Vector:
    first, _, frequency = span_of(x)
    return _series(x, first - k / frequency, frequency).with_attributes({"class": x.classes or None})


@method("head", "ts")
def head_ts(x: Vector, n: float = 6) -> Vector:
    return _timed_like(head(without_time(x), n), x)


@method("tail", "ts")
def tail_ts(x: Vector, n: float = 6) -> Vector:
    first = x.row_count - tail(x, n).row_count
    return window(x, doubles(times_of(x)[first]))


@method("[", "mts")
def columns_of(x: Vector, indices: Dots, drop: bool | None = None) -> Vector:
    part = extract(without_time(x), indices, drop)
    return _timed_like(part, x) if len(indices) == 2 and indices[0].value is EMPTY else part


def _aligned(series: Sequence[Vector], union: bool) -> list[Vector]:
    """The series over the times that any of them covers, or that all do. Plain vectors stay as they are."""
    firsts, lasts, frequencies = zip(*(span_of(each) for each in series if "tsp" in each.attributes))
    if np.ptp(frequencies) > SLACK:
        raise RFormulaError("not all series have the same frequency")
    first, last = (min(firsts), max(lasts)) if union else (max(firsts), min(lasts))
    if last < first - SLACK:
        raise Unsupported("non-intersecting series")
    checked_size(count := round((last - first) * frequencies[0]) + 1)

    def cut(x: Vector) -> Vector:
        rows = np.arange(count) + round((first - span_of(x).first) * frequencies[0])
        return _series(_rows_or_gaps(x, rows), first, frequencies[0])

    return [cut(each) if "tsp" in each.attributes else each for each in series]


def _bound(values: Dots, union: bool) -> Vector:
    series = _aligned([as_vector(dot.value, "...") for dot in values], union)
    names = []
    for dot, each in zip(values, series):
        name = dot.name or (deparse(dot.node) if dot.node else "")
        names += [f"{name}.{column}" for column in each.dimnames(1) or ()] or [name]
    table = cbind([Dot(None, without_time(each), None) for each in series])
    assert table is not None
    model = next(each for each in series if "tsp" in each.attributes)
    return _timed_like(table.with_attributes({"dimnames": (None, names)}), model)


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
    return _timed_like(BUILTINS[symbol](scope, *map(without_time, operands)), model)


for _symbol in OPERATORS:
    method(_symbol, "ts")(partial(_operate, _symbol))
