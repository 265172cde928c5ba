"""Making dates, time stamps and durations, and writing them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import UTC
from typing import Any

import numpy as np

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError, Unsupported, invalid_argument
from rformula.base.numbers import NA, Floats
from rformula.evaluation.builtins.operands import (
    as_dots,
    distinct_texts,
    factor_as_text,
    map_texts,
    names_attribute,
    no_method,
    paired,
    recycled,
    result_attributes,
)
from rformula.evaluation.builtins.strings import paste
from rformula.evaluation.functions import builtin
from rformula.evaluation.matching import Supplied
from rformula.syntax.deparser import deparse
from rformula.values.clocks import formatted_times, map_clocks, seconds_at, time_zone
from rformula.values.coercion import as_texts
from rformula.values.time_formats import read_time
from rformula.values.times import DAY, SECONDS_IN, is_time, seconds_per_unit, time_class, zone_of
from rformula.values.vectors import Factor, Value, Vector, doubles, integers, logicals, texts

_DATE_FORMATS = ("%Y-%m-%d", "%Y/%m/%d")
_TIME_FORMATS = tuple(day + time for time in (" %H:%M:%OS", " %H:%M", "") for day in _DATE_FORMATS)


def dates(days: Floats) -> Vector:
    return Vector("double", days, {"class": ("Date",)})


def stamps(seconds: Floats, zone: str, kind: str = "POSIXct") -> Vector:
    time_zone(zone)  # refuses an unknown one
    return Vector("double", seconds, {"class": (kind, "POSIXt"), "tzone": texts([zone])})


def duration(values: Floats, units: str, shape: Mapping[str, Any] | None = None) -> Vector:
    """With units "auto" the values are seconds, and take the largest unit that the shortest one fills."""
    if units == "auto":
        shortest = np.abs(values[np.isfinite(values)]).min(initial=np.inf)
        filled = [name for name in ("mins", "hours", "days") if SECONDS_IN[name] <= shortest < np.inf]
        units = filled[-1] if filled else "secs"
        values = values / SECONDS_IN[units]
    return Vector("double", values, {**(shape or {}), "class": ("difftime",), "units": texts([units])})


def _is_text(x: Vector) -> bool:
    return x.kind == "character" or isinstance(x, Factor)


def _read(x: Vector, form: str | None, zone: str) -> Floats:
    if form is None:
        return np.full(len(x), NA)
    where = time_zone(zone)
    return map_texts(x, lambda text: read_time(text, form, where), "double")


def _distinct(x: Vector) -> list[str]:
    """The strings that are there, in the order in which they first appear."""
    return [text for text in distinct_texts(factor_as_text(x))[1] if text is not None]


def _guessed(samples: Sequence[str], formats: Sequence[str], optional: bool = False) -> str | None:
    """The first of the formats that fits all the samples."""
    fitting = (form for form in formats if not any(np.isnan(read_time(text, form)) for text in samples))
    if (form := next(fitting, None)) or optional:
        return form
    hint = f'Write "{samples[0]}" as year-month-day, or give format=.'
    raise RFormulaError("character string is not in a standard unambiguous format", hint=hint)


def _date_format(x: Vector, formats: Sequence[str] = _DATE_FORMATS, optional: bool = False) -> str | None:
    """The first string that is not empty decides for all."""
    return _guessed([text for text in _distinct(x) if text][:1], formats, optional)


def _plain_numbers(x: Vector, name: str, wanted: str) -> Floats:
    if x.kind == "list" or set(x.classes) - {"AsIs"} or (x.kind == "logical" and not x.missing().all()):
        raise RFormulaError(f"do not know how to convert '{name}' to class “{wanted}”")
    return x.data


def _kept_names(x: Vector) -> dict[str, Any]:
    return {} if x.kind == "logical" else names_attribute(x)


def as_Date(x: Vector, name: str = "x", form: str | None = None, zone: str | None = None) -> Vector:
    """`name` is what an error calls the value."""
    if "Date" in x.classes:
        return x
    if _is_text(x):
        days = np.floor(_read(x, form or _date_format(x), "") / DAY)
    elif "POSIXlt" in x.classes or (zone and is_time(x)):
        local = x if "POSIXlt" in x.classes else stamps(x.data, zone or "")
        days = map_clocks(local, lambda at: seconds_at(at.year, at.shown.month, at.shown.day, 0, UTC) / DAY)
    else:
        days = np.floor(x.data / DAY) if is_time(x) else _plain_numbers(x, name, "Date")
    return dates(days).with_attributes(_kept_names(x))


def as_stamps(x: Vector, name: str = "x", form: str | None = None, zone: str | None = None) -> Vector:
    if "POSIXlt" in x.classes and zone is not None:  # the clock keeps its reading
        where = time_zone(zone)
        seconds = map_clocks(
            x, lambda at: seconds_at(at.year, at.shown.month, at.shown.day, at.time_of_day, where)
        )
    elif is_time(x):
        seconds = x.data * (seconds_per_unit(x) or 1)
    elif _is_text(x):
        seconds = _read(x, form or _guessed(_distinct(x), _TIME_FORMATS), zone or "")
    else:
        seconds = _plain_numbers(x, name, "POSIXct")
    own_zone = "UTC" if "Date" in x.classes else zone_of(x)
    return stamps(seconds, own_zone if zone is None else zone).with_attributes(_kept_names(x))


def in_units_of(model: Vector, x: Vector, name: str = "x") -> Floats:
    """The times, text or plain numbers of `x` on the scale of a date, time stamp or duration."""
    if time_class(model) == "Date":
        return as_Date(x, name).data
    if time_class(model) == "POSIXt":
        return as_stamps(x, name, zone=zone_of(model) if _is_text(x) else None).data
    if x.kind == "character":
        x = as_difftime(x)
    if not x.holds_numbers or is_time(x) or (x.kind == "logical" and not x.missing().all()):
        raise RFormulaError("'tim' is not character or numeric", hint="A duration goes only with numbers.")
    own, wanted = seconds_per_unit(x), seconds_per_unit(model)
    return x.data * own / wanted if own and wanted and own != wanted else x.data


def _given(x: Supplied) -> tuple[Vector, str]:
    value = logicals([]) if x.value is None else x.value
    if not isinstance(value, Vector):
        raise invalid_argument("x", "text, numbers or times")
    return value, deparse(x.node) if x.node else "x"


@builtin("as.Date", rowwise=True)
def convert_to_date(
    x: Supplied,
    format: Supplied | None = None,
    tryFormats: Vector | None = None,
    optional: bool = False,
    *,
    origin: Vector | None = None,
    tz: str | None = None,
) -> Vector:
    """After a number the second argument is its origin, and after a time stamp its zone."""
    value, name = _given(x)
    second = None if format is None else _given(format)[0]
    if _is_text(value):
        if second is not None:
            return as_Date(strptime(value, second))
        form = _date_format(
            value, _DATE_FORMATS if tryFormats is None else as_texts(tryFormats).tolist(), optional
        )
        return as_Date(value, name, form) if form else dates(np.full(len(value), NA))
    is_format = format is not None and bool(format.name)
    text = as_texts(second)[0] if second else None
    result = as_Date(value, name, zone=tz or (None if is_format else text))
    origin = second if origin is None and not is_format else origin
    if origin is None or is_time(value):
        return result
    start = as_Date(origin, "origin", text if is_format else None)
    return Vector("double", np.add(*paired(result.data, start.data)), result.attributes)


def _register_stamps(kind: str) -> None:
    @builtin(f"as.{kind}")
    def convert(
        x: Supplied, tz: str | None = None, format: str | None = None, *, origin: Vector | None = None
    ) -> Vector:
        value, name = _given(x)
        if kind in value.classes and kind == "POSIXlt":
            return value
        if not (is_time(value) or _is_text(value)):
            _plain_numbers(value, name, kind)
        if kind == "POSIXlt" and "Date" in value.classes:
            value = Vector("double", np.floor(value.data), value.attributes)
        result = as_stamps(value, name, format, tz)
        if origin is not None and value.holds_numbers and not is_time(value):
            seconds = np.add(*paired(result.data, as_stamps(origin, "origin", zone="UTC").data))
            result = Vector("double", seconds, result.attributes)
        return result.with_attributes({"class": (kind, "POSIXt")})


_register_stamps("POSIXct")
_register_stamps("POSIXlt")


@builtin(rowwise=True)
def strptime(x: Vector, format: Vector, tz: str = "") -> Vector:
    if not len(format):
        raise RFormulaError("invalid 'format' argument")
    forms = recycled(as_texts(format), max(len(x), len(format)) if len(x) else 0)
    text, seconds = texts(recycled(as_texts(x), len(forms))), np.empty(len(forms))
    for form in set(as_texts(format)):
        seconds[forms == form] = _read(text.take(np.flatnonzero(forms == form)), form, tz)
    return stamps(seconds, tz, "POSIXlt").with_attributes(names_attribute(x) if len(x) == len(forms) else {})


@builtin(rowwise=True)
def ISOdatetime(
    year: Vector, month: Vector, day: Vector, hour: Vector, min: Vector, sec: Vector, tz: str = ""
) -> Vector:
    parts = as_dots(year, month, day, hour, min, sec)
    return stamps(_read(paste(parts, recycle0=True), "%Y %m %d %H %M %OS", tz), tz)


@builtin(rowwise=True)
def ISOdate(
    year: Vector,
    month: Vector,
    day: Vector,
    hour: Value = None,
    min: Value = None,
    sec: Value = None,
    tz: str = "GMT",
) -> Vector:
    return ISOdatetime(year, month, day, hour or doubles(12), min or doubles(0), sec or doubles(0), tz)


@builtin
def difftime(time1: Vector, time2: Vector, tz: str | None = None, units: str = "auto") -> Vector:
    later, earlier = as_stamps(time1, "time1", zone=tz), as_stamps(time2, "time2", zone=tz)
    seconds = np.subtract(*paired(later.data, earlier.data))
    units = choose(units, ("auto", *SECONDS_IN), "units")
    shape = result_attributes(time1, time2, len(seconds), shape_only=True)
    return duration(seconds / SECONDS_IN.get(units, 1), units, shape)


@builtin
def as_difftime(tim: Vector, format: str = "%X", units: str = "auto") -> Vector:
    if "difftime" in tim.classes:
        return tim
    if tim.kind == "character":
        return difftime(strptime(tim, texts([format])), strptime(texts(["0"]), texts(["%H"])), units=units)
    if not tim.holds_numbers or tim.kind == "logical":
        raise RFormulaError("'tim' is not character or numeric")
    if units not in SECONDS_IN:
        raise RFormulaError(
            "need explicit units for numeric conversion" if units == "auto" else "invalid units specified"
        )
    return duration(tim.data, units, names_attribute(tim))


@builtin
def units(x: Vector) -> Vector:
    if "difftime" not in x.classes:
        raise no_method("units", x)
    return x.attributes["units"]


@builtin("units<-")
def with_units(x: Vector, value: str) -> Vector:
    if "difftime" not in x.classes:
        raise no_method("units<-", x)
    if value not in SECONDS_IN:
        raise RFormulaError("invalid units specified")
    scale = SECONDS_IN[units(x).data[0]] / SECONDS_IN[value]
    return Vector("double", x.data * scale, {**x.attributes, "units": texts([value])})


@builtin
def julian(x: Vector, origin: Vector | None = None) -> Vector:
    if not is_time(x):
        raise no_method("julian", x)
    if "Date" in x.classes:
        origin = dates(np.zeros(1)) if origin is None else origin
        days = doubles(np.subtract(*paired(x.data, as_Date(origin).data)), x.names)
    else:
        origin = stamps(np.zeros(1), "GMT") if origin is None else origin
        days = difftime(x, origin, units="days")
    return days.with_attributes({"origin": origin})


def _calendar_names(x: Vector | None, form: str, function: str) -> Vector:
    if x is None or not is_time(x):
        raise no_method(function, x)
    return Vector("character", formatted_times(x, form), names_attribute(x))


@builtin(rowwise=True)
def weekdays(x: Vector | None, abbreviate: bool = False) -> Vector:
    return _calendar_names(x, "%a" if abbreviate else "%A", "weekdays")


@builtin(rowwise=True)
def months(x: Vector | None, abbreviate: bool = False) -> Vector:
    return _calendar_names(x, "%b" if abbreviate else "%B", "months")


@builtin(rowwise=True)
def quarters(x: Vector | None) -> Vector:
    if x is None or not is_time(x):
        raise no_method("quarters", x)
    numbers = integers(map_clocks(x, lambda at: (at.shown.month + 2) // 3))
    return paste(as_dots(texts(["Q"]), numbers), sep="")


@builtin
def format_(x: Vector, format: str = "", tz: str = "", usetz: bool = False, digits: int = 0) -> Vector:
    if not is_time(x):
        raise Unsupported(
            "in a formula, format() takes only dates and time stamps", hint="Use as.character()."
        )
    shown = as_stamps(x, zone=tz) if tz and "POSIXct" in x.classes else x
    return Vector("character", formatted_times(shown, format, usetz, digits), names_attribute(x))


@builtin
def strftime(x: Vector, format: str = "", tz: str = "", usetz: bool = False) -> Vector:
    is_own = "POSIXlt" in x.classes or "Date" in x.classes
    return format_(x if is_own else as_stamps(x, zone=tz), format, usetz=usetz)
