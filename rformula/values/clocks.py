"""Dates and time stamps as a calendar and a clock show them, in any year."""

from __future__ import annotations

import re
import zoneinfo
from collections.abc import Callable
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache
from math import floor, isfinite
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rformula.base.errors import RFormulaError, suggestion
from rformula.base.limits import MAX_CHARACTERS, MAX_LEVELS, checked_size
from rformula.base.notation import format_number
from rformula.base.numbers import NA, Floats
from rformula.values.times import DAY, zone_of
from rformula.values.vectors import Kind, Value, Vector, objects, r_list, texts

# The calendar repeats every 400 years, so a year beyond Python's is moved by whole cycles.
_CYCLE_YEARS, _CYCLE = 400, 146_097 * DAY
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_FARTHEST = 2**31 * 365 * DAY
_DIRECTIVE = re.compile(r"%(OS\d?|[-_^]?.)", re.DOTALL)
_AS_IN_PYTHON = re.compile(r"(?:[ -$&-~]|%[YymdbBaAjHMSFTZ])*+")
_SHORT_FOR = {"F": "%Y-%m-%d", "c": "%a %b %e %H:%M:%S %Y", "x": "%m/%d/%y", "X": "%H:%M:%S"}


class Clock(NamedTuple):
    shown: datetime
    years_moved: int
    seconds: float  # since 1970

    @property
    def year(self) -> int:
        return self.shown.year + self.years_moved

    @property
    def second(self) -> float:
        return self.shown.second + self.seconds % 1

    @property
    def time_of_day(self) -> float:
        return self.shown.hour * 3600 + self.shown.minute * 60 + self.second


@cache
def _known_zones() -> set[str]:
    return zoneinfo.available_timezones()


def time_zone(name: str) -> tzinfo:
    """Only a known name is looked up, since the look-up opens a file of that name."""
    if name in ("", "UTC"):
        return UTC
    if name not in _known_zones():
        hint = suggestion(name, _known_zones()) or 'Name one as in "Europe/Paris".'
        raise RFormulaError(f"unknown timezone '{name}'", hint=hint)
    return zoneinfo.ZoneInfo(name)


def clock_at(seconds: float, zone: tzinfo) -> Clock:
    cycles = int(seconds / _CYCLE) if abs(seconds) > 2 * _CYCLE else 0
    cycles -= (cycles > 0) - (cycles < 0)  # which keeps clear of the years when time zones changed
    shown = _EPOCH + timedelta(seconds=floor(seconds) - cycles * _CYCLE)
    return Clock(shown.astimezone(zone), cycles * _CYCLE_YEARS, seconds)


def seconds_at(year: int, month: int, day: int, time_of_day: float, zone: tzinfo) -> float:
    """Seconds since 1970. A month, day or time that is too large runs on into the next."""
    days, time_of_day = divmod(time_of_day + (day - 1) * DAY, DAY)
    year, month = divmod(12 * year + month - 1, 12)
    near = 1600 <= year <= 2400 and abs(days) < 100_000
    cycles, year = (0, year) if near else (year // _CYCLE_YEARS - 7, 2800 + year % _CYCLE_YEARS)
    more, days = (0, days) if near else divmod(days, _CYCLE // DAY)
    moment = datetime(year, month + 1, 1, tzinfo=zone) + timedelta(days, floor(time_of_day))
    return moment.timestamp() + time_of_day % 1 + (cycles + more) * _CYCLE


def map_clocks(x: Vector, function: Callable[[Clock], Any], missing: Any = NA) -> NDArray[Any]:
    """A function of each time, called once for each distinct one. It gives text if `missing` is None."""
    zone, seconds = time_zone(zone_of(x)), np.floor(x.data) * DAY if "Date" in x.classes else x.data
    codes, distinct = pd.factorize(np.where(np.abs(seconds) < _FARTHEST, seconds, NA))
    checked_size(len(distinct), MAX_LEVELS, "distinct times")
    results = [*(function(clock_at(each, zone)) for each in distinct.tolist()), missing]
    return (objects(results) if missing is None else np.array(results, float))[codes]


def _write(clock: Clock, form: str) -> str:
    if 1000 <= clock.year == clock.shown.year and _AS_IN_PYTHON.fullmatch(form):
        return clock.shown.strftime(form)

    def spelt(found: re.Match[str]) -> str:
        code = found[1]
        if code.startswith("OS"):
            places = min(int(code[2:] or 0), 6)
            return f"{floor(clock.second * 10**places) / 10**places:0{places + 2 + bool(places)}.{places}f}"
        if code in _SHORT_FOR:
            return _write(clock, _SHORT_FOR[code])
        if code == "G":
            return str(clock.shown.isocalendar().year + clock.years_moved)
        numbers = {"Y": clock.year, "C": clock.year // 100, "s": floor(clock.seconds)}
        return str(numbers[code]) if code in numbers else clock.shown.strftime(found[0])

    return _DIRECTIVE.sub(spelt, form)


def _written(x: Vector, write: Callable[[Clock], str]) -> NDArray[np.object_]:
    written = map_clocks(x, write, None)
    for position in np.flatnonzero(pd.isna(written)).tolist():
        value = x.data[position]
        written[position] = None if isfinite(value) or (text := format_number(value)) == "NA" else text
    return written


def _places_needed(seconds: Floats, most: int) -> int:
    enough = (n for n in range(min(most, 6)) if not (np.abs(seconds - seconds.round(n)) > 1e-6).any())
    return next(enough, min(max(most, 0), 6))


def formatted_times(
    x: Vector, form: str = "", with_zone: bool = False, digits: int = 0
) -> NDArray[np.object_]:
    """R's `format`, with None for NA. By default the time of day shows for all or for none."""
    is_stamp = "POSIXt" in x.classes
    if is_stamp and (places := _places_needed(x.data, digits)):
        form = re.sub(r"%OS(?!\d)", f"%OS{places}", form or "%F %H:%M:%OS")
    if not form:
        form = "%F %T" if is_stamp and (map_clocks(x, lambda clock: clock.time_of_day) > 0).any() else "%F"
    form += " %Z" * (is_stamp and with_zone)
    checked_size(len(x) * len(form), MAX_CHARACTERS, "characters")
    return _written(x, lambda clock: _write(clock, form))


def time_texts(x: Vector) -> NDArray[np.object_]:
    """R's `as.character`, in which each time shows as much as it needs."""

    def write(clock: Clock) -> str:
        fraction = f"{clock.seconds % 1:.6f}"[1:].rstrip("0.")
        return _write(clock, "%F %T") + fraction if clock.time_of_day else _write(clock, "%F")

    return _written(x, write)


_FIELDS: dict[str, Callable[[Clock], Any]] = {
    "sec": lambda clock: clock.second,
    "min": lambda clock: clock.shown.minute,
    "hour": lambda clock: clock.shown.hour,
    "mday": lambda clock: clock.shown.day,
    "mon": lambda clock: clock.shown.month - 1,
    "year": lambda clock: clock.year - 1900,
    "wday": lambda clock: clock.shown.isoweekday() % 7,
    "yday": lambda clock: clock.shown.timetuple().tm_yday - 1,
    "isdst": lambda clock: bool(clock.shown.dst()),
    "zone": lambda clock: clock.shown.tzname(),
    "gmtoff": lambda clock: (clock.shown.utcoffset() or timedelta()).total_seconds(),
}


def clock_field(x: Vector, name: str) -> Vector | None:
    """A part of R's POSIXlt, which we keep as seconds like any other time stamp."""
    if name == "zone":
        return texts(zone or "" for zone in map_clocks(x, _FIELDS[name], None))
    if name not in _FIELDS:
        return None
    kind: Kind = "double" if name == "sec" else "integer"
    field = Vector(kind, map_clocks(x, _FIELDS[name], -1 if name == "isdst" else NA))
    return field.with_attributes({"names": x.attributes.get("names")}) if name == "year" else field


def as_fields(x: Value) -> Value:
    """Where its class plays no part, R's POSIXlt is a list of fields. Any other value stays as it is."""
    if "POSIXlt" not in getattr(x, "classes", ()):
        return x
    return r_list((clock_field(x, name) for name in _FIELDS), list(_FIELDS))


def zone_names(name: str) -> list[str]:
    """A POSIXlt's `tzone`: the zone, and its abbreviations for standard and for summer time."""
    if name in ("", "UTC", "GMT"):
        return [name or "UTC"]
    halves = (datetime(datetime.now().year, month, 1, tzinfo=time_zone(name)) for month in (1, 7))
    return [name, *(str(each.tzname()) for each in sorted(halves, key=lambda each: bool(each.dst())))]
