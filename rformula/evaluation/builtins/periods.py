"""Stepping through the calendar: sequences of times, and the period that a time lies in."""

from __future__ import annotations

import re

import numpy as np

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.limits import MAX_LEVELS, checked_size
from rformula.base.numbers import Floats
from rformula.values.clocks import Clock, clock_at, map_clocks, seconds_at, time_zone
from rformula.values.times import DAY, SECONDS_IN, seconds_per_unit, zone_of
from rformula.values.vectors import Vector

_MONTHS_IN = {"months": 1, "quarters": 3, "years": 12}
_LEAST_SECONDS_IN = {
    **SECONDS_IN,
    **{unit: 28 * DAY * months for unit, months in _MONTHS_IN.items()},
    "DSTdays": DAY - SECONDS_IN["hours"],
}


def period(text: str, x: Vector, argument: str) -> tuple[int, str]:
    """The count and the unit in text such as "2 weeks"."""
    units = ["days", "weeks", *_MONTHS_IN] if "Date" in x.classes else list(_LEAST_SECONDS_IN)
    found = re.fullmatch(r"(?:([-+]?\d{1,9}) )?(\w+)", text)
    meant = [unit for unit in units if found and unit.startswith(found[2])]
    if not found or len(meant) != 1:
        fault = "invalid string for 'by'" if argument == "by" else f"invalid specification of '{argument}'"
        raise RFormulaError(fault, hint=f"The units are {', '.join(units)}.")
    return int(found[1] or 1), meant[0]


def shortest_length(count: int, unit: str, x: Vector) -> float:
    """The least that so many of the unit can last, on the scale of `x`."""
    return count * _LEAST_SECONDS_IN[unit] / (seconds_per_unit(x) or 1)


def checked_steps(count: int, unit: str) -> int:
    """Units of varying length are stepped through one at a time, so fewer are allowed."""
    return count if unit in SECONDS_IN else checked_size(count, MAX_LEVELS, "steps of the calendar")


def stepped_times(x: Vector, steps: Floats, unit: str) -> Floats:
    """The first of the times, moved by each number of units. A 31st that a month lacks runs into the next."""
    scale, zone = seconds_per_unit(x) or 1, time_zone(zone_of(x))
    if unit in SECONDS_IN:
        return x.data[0] + steps * SECONDS_IN[unit] / scale
    start, months = clock_at(x.data[0] * scale, zone), _MONTHS_IN.get(unit, 0)
    month, day = start.shown.month, start.shown.day
    moved = ((month + step * months, day + step * (not months)) for step in steps.astype(int).tolist())
    return np.array([seconds_at(start.year, *date, start.time_of_day, zone) for date in moved]) / scale


def period_starts(x: Vector, unit: str) -> Floats:
    """When the unit that each time lies in began. Weeks begin on Monday."""
    zone = time_zone(zone_of(x))

    def start(at: Clock) -> float:
        month, day = at.shown.month, at.shown.day
        if unit in _MONTHS_IN:
            return seconds_at(at.year, month - (month - 1) % _MONTHS_IN[unit], 1, 0, zone)
        if (length := SECONDS_IN.get(unit, DAY)) < DAY:
            return at.seconds - at.time_of_day % length
        return seconds_at(at.year, month, day - at.shown.weekday() * (unit == "weeks"), 0, zone)

    return np.where(np.isfinite(x.data), map_clocks(x, start) / (seconds_per_unit(x) or 1), x.data)


def rounded_times(x: Vector, units: str | None, down: bool) -> Vector:
    """R's `trunc` of dates and time stamps, and its `round` of time stamps."""
    unit = choose(units or "secs", ("secs", "mins", "hours", "days", "months", "years"), "units")
    if not down and unit in _MONTHS_IN:
        raise Unsupported(f"rounding times to {unit} is not supported", hint="trunc() rounds them down.")
    moved = x if down else Vector("double", x.data + SECONDS_IN[unit] / 2, x.attributes)
    result = Vector("double", period_starts(moved, unit), x.attributes)
    return result if "Date" in x.classes else result.with_attributes({"class": ("POSIXlt", "POSIXt")})
