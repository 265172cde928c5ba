"""Dates, time stamps and durations."""

from __future__ import annotations

import datetime
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, choose
from rformula.base.numbers import NA, Floats
from rformula.evaluation.builtins.operands import (
    distinct_texts,
    map_texts,
    names_attribute,
    no_method,
    paired,
)
from rformula.evaluation.functions import builtin
from rformula.values.coercion import as_texts
from rformula.values.times import DAY, SECONDS_IN, seconds_per_unit, to_pandas_times
from rformula.values.vectors import Factor, Vector, objects, texts

_EPOCH = datetime.datetime(1970, 1, 1)
_DATE_FORMATS = ("%Y-%m-%d", "%Y/%m/%d")
_TIME_FORMATS = tuple(day + time for time in (" %H:%M:%S", " %H:%M", "") for day in _DATE_FORMATS)
_LEFT_OVER = re.compile("unconverted data remains: (.+)", re.DOTALL)


def time_class(x: Vector) -> str | None:
    """Which of Date, POSIXt and difftime the vector is, if any."""
    return next((name for name in x.classes if name in ("Date", "POSIXt", "difftime")), None)


def in_units_of(model: Vector, x: Vector) -> Floats:
    """The times, text or plain numbers of `x` on the scale of a date, time stamp or duration."""
    if not x.holds_numbers:
        if time_class(model) == "difftime":
            raise RFormulaError("non-numeric argument to binary operator")
        return as_Date(x).data if time_class(model) == "Date" else _local_seconds(x, _zone(model))
    own, wanted = seconds_per_unit(x), seconds_per_unit(model)
    if own is None or wanted is None or own == wanted:
        return x.data
    converted = x.data * own / wanted
    return np.rint(converted) if (time_class(model), time_class(x)) == ("Date", "difftime") else converted


def duration(values: Floats, units: str) -> Vector:
    """With units "auto" the values are seconds, and take the largest unit that the shortest one fills."""
    if units == "auto":
        shortest = np.abs(values[np.isfinite(values)]).min(initial=np.inf)
        filled = [name for name in ("mins", "hours", "days") if SECONDS_IN[name] <= shortest < np.inf]
        units = filled[-1] if filled else "secs"
        values = values / SECONDS_IN[units]
    return Vector("double", values, {"class": ("difftime",), "units": texts([units])})


def _zone(x: Vector) -> str:
    return x.attributes["tzone"].data[0] if "tzone" in x.attributes else ""


def _read_seconds(text: str, form: str) -> float:
    """As in R, whatever follows the end of the format is ignored."""
    try:
        return (datetime.datetime.strptime(text.strip(), form) - _EPOCH).total_seconds()
    except (ValueError, re.error) as error:
        left_over = _LEFT_OVER.fullmatch(str(error))
        if left_over is None or left_over[1][0].isdigit():
            return NA
        return _read_seconds(text.strip().removesuffix(left_over[1]), form)


def _seconds(x: Vector, formats: Sequence[str], guessing: bool) -> Floats:
    """Text as seconds since 1970, in the first of the formats that fits the first string."""
    formats = [form.replace("%F", "%Y-%m-%d").replace("%T", "%H:%M:%S") for form in formats]
    first = next((text for text in distinct_texts(x)[1] if text), None)
    if guessing and first is not None:
        formats = [form for form in formats if not np.isnan(_read_seconds(first, form))]
    if not formats:
        hint = f'Write "{first}" as year-month-day, or give format=.'
        raise RFormulaError("character string is not in a standard unambiguous format", hint=hint)
    return map_texts(x, lambda text: _read_seconds(text, formats[0]), "double")


def _local_seconds(x: Vector, zone: str) -> Floats:
    seconds = _seconds(x, _TIME_FORMATS, guessing=True)
    if not zone:
        return seconds
    clock = pd.to_datetime(seconds, unit="s").tz_localize(zone, np.ones(len(x), bool), "shift_forward")
    return np.where(np.isnan(seconds), NA, (clock - pd.Timestamp(0, tz="UTC")).total_seconds())


@builtin(rowwise=True)
def as_Date(x: Vector, format: str | None = None, origin: Vector | None = None) -> Vector:
    if time_class(x) == "Date":
        return x
    if x.kind == "character" or isinstance(x, Factor):
        days = np.floor(_seconds(x, [format] if format else _DATE_FORMATS, guessing=not format) / DAY)
    elif time_class(x) == "POSIXt":
        clock = to_pandas_times(x).tz_localize(None)
        days = np.where(x.missing(), NA, np.floor((clock - _EPOCH).total_seconds() / DAY))
    elif x.kind == "list" or (x.kind == "logical" and not x.missing().all()):
        raise RFormulaError("do not know how to convert 'x' to class “Date”")
    elif origin is not None or format:
        days = x.data + as_Date(texts([format]) if origin is None else origin).data[:1]
    else:
        days = x.data
    return Vector("double", days, {**names_attribute(x), "class": ("Date",)})


@builtin
def difftime(time1: Vector, time2: Vector, *, units: str = "auto") -> Vector:
    stamp = Vector("double", np.empty(0), {"class": ("POSIXct", "POSIXt")})
    seconds = np.subtract(*paired(in_units_of(stamp, time1), in_units_of(stamp, time2)))
    units = choose(units, ("auto", *SECONDS_IN), "units")
    return duration(seconds / SECONDS_IN.get(units, 1), units)


def format_times(x: Vector, form: str, function: str) -> Vector:
    """Each distinct time written once with `strftime`."""
    if time_class(x) not in ("Date", "POSIXt"):
        raise no_method(function, x)
    codes, distinct = pd.factorize(np.where(np.isfinite(x.data), x.data, NA))
    times = Vector("double", distinct, x.attributes)
    written = to_pandas_times(times).strftime(form) if form else as_texts(times)
    return Vector("character", objects([*written, None])[codes], names_attribute(x))


@builtin(rowwise=True)
def weekdays(x: Vector, abbreviate: bool = False) -> Vector:
    return format_times(x, "%a" if abbreviate else "%A", "weekdays")


@builtin(rowwise=True)
def months(x: Vector, abbreviate: bool = False) -> Vector:
    return format_times(x, "%b" if abbreviate else "%B", "months")


@builtin(rowwise=True)
def quarters(x: Vector) -> Vector:
    month = format_times(x, "%m", "quarters")
    return Vector("character", map_texts(month, lambda text: f"Q{(int(text) + 2) // 3}", "character", "QNA"))


@builtin("format", "strftime")
def format_(x: Vector, format: str = "") -> Vector:
    return format_times(x, format, "format")
