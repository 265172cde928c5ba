"""R's Date, POSIXct and difftime, from and to pandas' times."""

from __future__ import annotations

import numpy as np
import pandas as pd

from rformula.base.errors import Unsupported
from rformula.base.numbers import NA
from rformula.values.vectors import Vector, texts

DAY = 86400
SECONDS_IN = {"secs": 1, "mins": 60, "hours": 3600, "days": DAY, "weeks": 7 * DAY}
_UNIT_NAMES = {seconds: name for name, seconds in SECONDS_IN.items()}
_TICKS_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


def is_time(vector: Vector) -> bool:
    return "Date" in vector.classes or "POSIXt" in vector.classes


def time_class(x: Vector) -> str | None:
    """Which of Date, POSIXt and difftime the vector is, if any."""
    return next((name for name in x.classes if name in ("Date", "POSIXt", "difftime")), None)


def zone_of(x: Vector) -> str:
    return (x.attributes["tzone"].data[0] or "") if "tzone" in x.attributes else ""


def seconds_per_unit(vector: Vector) -> int | None:
    """The length of one unit of a date, time stamp or duration, and None for any other vector."""
    if not vector.holds_numbers:
        return None
    if "difftime" in vector.classes:
        return SECONDS_IN[vector.attributes["units"].data[0]]
    return DAY if "Date" in vector.classes else 1 if "POSIXt" in vector.classes else None


def from_pandas_times(times: pd.DatetimeIndex | pd.TimedeltaIndex, unit: int | None = None) -> Vector:
    """pandas has no type for dates, so whole days with no time zone count in days unless `unit` decides."""
    whole, part = np.divmod(times.asi8, _TICKS_PER_SECOND[times.unit])
    seconds = np.where(times.isna(), NA, whole + part / _TICKS_PER_SECOND[times.unit])
    zone = getattr(times, "tz", None)
    if unit is None:
        unit = DAY if zone is None and not np.any(seconds % DAY > 0) else 1
    if isinstance(times, pd.TimedeltaIndex):
        attributes = {"class": ("difftime",), "units": texts([_UNIT_NAMES[unit]])}
    elif unit == DAY:
        attributes = {"class": ("Date",)}
    else:
        attributes = {"class": ("POSIXct", "POSIXt"), "tzone": texts([str(zone or "")])}
    return Vector("double", seconds / unit, attributes)


def to_pandas_times(vector: Vector) -> pd.DatetimeIndex | pd.TimedeltaIndex:
    microseconds = np.rint(vector.data * (seconds_per_unit(vector) or 1) * 1e6)
    if (np.abs(microseconds) >= 2.0**63).any():
        hint = "pandas holds times within 290,000 years of 1970. Use as.numeric() on it."
        raise Unsupported("a time that is out of pandas' range is not supported", hint=hint)
    ticks = microseconds.astype("timedelta64[us]")
    if "difftime" in vector.classes:
        return pd.TimedeltaIndex(ticks)
    times = pd.DatetimeIndex(np.datetime64(0, "us") + ticks)
    return times.tz_localize("UTC").tz_convert(zone_of(vector)) if zone_of(vector) else times
