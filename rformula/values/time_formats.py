"""Reading dates and times from text. Python's `strptime` is stricter than R's about years and endings."""

from __future__ import annotations

import calendar
import re
from datetime import UTC, date, timedelta, timezone, tzinfo

from rformula.base.caches import bounded_cache
from rformula.base.errors import RFormulaError
from rformula.base.numbers import NA
from rformula.values.clocks import seconds_at

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_DAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split()  # noqa: SIM905
_SHORT_FOR = {"F": "%Y-%m-%d", "D": "%y/%m/%d", "x": "%y/%m/%d", "c": "%a %b %d %H:%M:%S %Y"}
_SHORT_FOR |= {"T": "%H:%M:%S", "X": "%H:%M:%S", "R": "%H:%M", "r": "%I:%M:%S %p"}
_SHORT_FOR |= {"B": "%b", "h": "%b", "A": "%a", "e": "%d", "k": "%H", "l": "%I", "n": " ", "t": " "}
# The least and the greatest value of each number.
_RANGES = {"Y": (0, 9999), "y": (0, 99), "m": (1, 12), "d": (1, 31), "j": (1, 366)}
_RANGES |= {"U": (0, 53), "W": (0, 53), "u": (1, 7), "w": (0, 6)}
_RANGES |= {"H": (0, 24), "I": (1, 12), "M": (0, 59), "S": (0, 60), "s": (0, 10**15)}
_PATTERNS = {
    **{code: rf"\d{{1,{len(str(most))}}}+" for code, (_, most) in _RANGES.items()},
    "b": f"(?i:{'|'.join([*MONTHS, *(name[:3] for name in MONTHS)])})",
    "a": f"(?i:{'|'.join([*_DAYS, *(name[:3] for name in _DAYS)])})",
    "p": "(?i:[AP]M)",
    "OS": r"\d++\.?+\d*+",
    "z": r"Z|[-+]\d\d:?+(?:\d\d)?+",
}
_LONGEST_FORMAT = 1000


@bounded_cache(64, lambda _, form: 200 * len(form))
def _reader(form: str) -> tuple[re.Pattern[str], list[str]]:
    """The expression that matches the format, and the code of each of its groups."""
    if len(form) > _LONGEST_FORMAT:
        raise RFormulaError("format string is too long")
    codes: list[str] = []

    def translate(token: re.Match[str]) -> str:
        if (code := token[1]) in (None, "%"):
            return r"\s*+" if token[0].isspace() else re.escape(token[0][0])
        if code not in _PATTERNS:
            raise RFormulaError(f"use of %{code} for input is not supported")
        codes.append(code)
        return f" *+((?>{_PATTERNS[code]}))"

    spelt = re.sub(r"%(.)", lambda found: _SHORT_FOR.get(found[1], found[0]), form)
    return re.compile(re.sub(r"(?s)%(OS|.)|.", translate, spelt), re.ASCII), codes


def _number_of(name: str, names: list[str]) -> int:
    return [each[:3] for each in names].index(name[:3].title())


def _day(parts: dict[str, str], numbers: dict[str, int]) -> tuple[int, int, int] | None:
    """What the text leaves out is today's, but a month needs its day."""
    today = date.today()
    year = numbers.get("Y", today.year)
    if "y" in numbers:
        year = numbers["y"] + (2000 if numbers["y"] < 69 else 1900)
    month = _number_of(parts["b"], MONTHS) + 1 if "b" in parts else numbers.get("m")
    weekday = _number_of(parts["a"], _DAYS) if "a" in parts else numbers.get("u", numbers.get("w"))
    if month is not None or "d" in numbers:
        month, day = month or today.month, numbers.get("d", 32)
        return (year, month, day) if day <= calendar.monthrange(year, month)[1] else None
    day_of_year = numbers.get("j")
    if weekday is not None and (week := numbers.get("W", numbers.get("U"))) is not None:
        starts = int("W" in numbers)  # on Monday, or else on Sunday
        first_week = (starts - calendar.weekday(year, 1, 1) - 1) % 7
        day_of_year = first_week + 7 * (week - 1) + (weekday - starts) % 7 + 1
    if day_of_year is None:
        return year, today.month, today.day
    return (year, 1, day_of_year) if 0 < day_of_year <= 365 + calendar.isleap(year) else None


def read_time(text: str, form: str, zone: tzinfo = UTC) -> float:
    """Seconds since 1970, or NA. Whatever follows the end of the format is ignored."""
    pattern, codes = _reader(form)
    if not (found := pattern.match(text)):
        return NA
    parts = dict(zip(codes, found.groups()))
    numbers = {code: int(part) for code, part in parts.items() if code in _RANGES}
    if not all(_RANGES[code][0] <= number <= _RANGES[code][1] for code, number in numbers.items()):
        return NA
    if "s" in numbers:
        return numbers["s"]
    hour, second = numbers.get("H", 0), float(parts.get("OS", numbers.get("S", 0)))
    if "I" in numbers:
        hour = numbers["I"] % 12 + 12 * (parts.get("p", "").upper() == "PM")
    time_of_day = hour * 3600 + numbers.get("M", 0) * 60 + second
    if (day := _day(parts, numbers)) is None or second >= 61 or time_of_day > 24 * 3600:
        return NA
    if "z" in parts:
        digits = parts["z"][1:].replace(":", "").ljust(4, "0")
        if (minutes := 60 * int(digits[:2]) + int(digits[2:])) > 14 * 60:
            return NA
        zone = timezone(timedelta(minutes=-minutes if parts["z"][0] == "-" else minutes))
    return seconds_at(*day, time_of_day, zone)
