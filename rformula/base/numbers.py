"""How R spells numbers. Every printer, the deparser and `as.character` come through here."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from itertools import accumulate
from math import isfinite, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rformula.base.options import current_options

Floats = NDArray[np.float64]

# R's NA is the NaN whose low word is 1954. Arithmetic carries the mark along, as it does in R.
_NA_MARK = 1954
NA: float = struct.unpack("<d", struct.pack("<Q", 0x7FF8_0000_0000_0000 | _NA_MARK))[0]
# pandas writes a missing value as a plain NaN, so a true NaN takes a mark of its own on the way to Python.
# It is the smaller, since a sum of two NaNs keeps the larger mark, and in R that is NA's.
_NAN_MARK = 1953
_MARKED_NAN: float = struct.unpack("<d", struct.pack("<Q", 0x7FF8_0000_0000_0000 | _NAN_MARK))[0]


def is_true_nan(values: Floats) -> NDArray[np.bool_]:
    """Which values are NaN, as opposed to NA."""
    return np.isnan(values) & (values.view(np.uint64) & 0xFFFF_FFFF != _NA_MARK)


def with_nan_marked(values: Floats) -> Floats:
    """A copy to hand to Python, in which a true NaN will not be taken for NA when it comes back."""
    if not np.count_nonzero(np.isnan(values)):
        return values.copy()
    return np.where(is_true_nan(values), _MARKED_NAN, values)


def with_na_marked(values: Floats) -> Floats:
    """Numbers from Python, where every NaN is a missing value unless `with_nan_marked` gave it out."""
    missing = np.isnan(values)
    if not np.count_nonzero(missing):
        return values
    return np.where(missing & (values.view(np.uint64) & 0xFFFF_FFFF != _NAN_MARK), NA, values)


class Notation(NamedTuple):
    """The common form in which R writes a set of numbers."""

    width: int
    decimals: int
    scientific: bool


def non_finite_text(value: float, na: str = "NA") -> str:
    if value != value:
        return na if struct.unpack("<II", struct.pack("<d", value))[0] == _NA_MARK else "NaN"
    return "Inf" if value > 0 else "-Inf"


def notation(
    values: Sequence[float],
    digits: int | None = None,
    nsmall: int = 0,
    scipen: int | None = None,
    na: str = "NA",
) -> Notation:
    """The fewest decimals that show every value to `digits` significant digits, fixed unless wider."""
    settings = current_options()
    digits = max(settings.digits if digits is None else digits, 1)
    template = f"%.{digits - 1}e"
    whole = decimals = significant = other = negative = 0
    exponent_width = 4
    finite = sorted(filter(isfinite, values), key=abs)
    if len(finite) < len(values):
        other = max(len(non_finite_text(value, na)) for value in values if not isfinite(value))
    extremes = [min(finite), max(finite)] if len(finite) > 3 else []
    for place, value in enumerate(extremes + finite):
        mantissa, _, power = (template % abs(value)).partition("e")
        exponent = int(power)
        needed = len(mantissa.rstrip("0")) - 1 or 1
        left = exponent + 1 if exponent > 0 else 1
        if needed == 1 and 0 < exponent <= 22:  # 99999.5 rounds up to a digit that it does not have
            left = len(f"{abs(value):.{max(digits - exponent, 0)}f}".partition(".")[0])
        if value < 0:
            negative, left = 1, left + 1
        if left > whole:
            whole = left
        if needed > significant:
            significant = needed
        if needed - exponent - 1 > decimals:
            decimals = needed - exponent - 1
        if len(power) > 3:
            exponent_width = 5
        # The extremes have settled the whole digits, and no larger value can need more decimals.
        if extremes and place > 1 and value and significant == digits and decimals >= digits - exponent - 1:
            break
    if not significant:
        return Notation(other, 0, False)
    scientific_width = negative + significant + (significant > 1) + exponent_width
    penalty = settings.scipen if scipen is None else scipen
    if whole + decimals + (decimals > 0) > scientific_width + penalty:
        return Notation(max(scientific_width, other), significant - 1, True)
    decimals = max(decimals, nsmall)
    return Notation(max(whole + decimals + (decimals > 0), other), decimals, False)


def write_numbers(values: Sequence[float], form: Notation, na: str = "NA") -> list[str]:
    template = f"%{form.width}.{form.decimals}{'e' if form.scientific else 'f'}"
    if all(values) and all(map(isfinite, values)):  # one call writes them all
        return (f"{template}\n" * len(values) % tuple(values)).splitlines()
    # Adding zero turns -0 into 0.
    return [template % (v + 0.0) if isfinite(v) else non_finite_text(v, na).rjust(form.width) for v in values]


def format_numbers(
    values: Sequence[float] | Floats, digits: int | None = None, nsmall: int = 0, scipen: int | None = None
) -> list[str]:
    """R's `format` of a numeric vector: one notation and one width for all."""
    listed = values.tolist() if isinstance(values, np.ndarray) else values
    return write_numbers(listed, notation(listed, digits, nsmall, scipen))


def format_number(value: float, digits: int | None = None) -> str:
    settings = current_options()
    # In this range fixed notation is never the wider.
    if settings.scipen >= 0 and (0.001 <= abs(value) < 9999 or value == 0):
        text = "%.*g" % (settings.digits if digits is None else digits, value + 0.0)  # noqa: UP031
        if "e" not in text:
            return text
    return format_numbers((value,), digits)[0]


def _power_of_ten(exponent: int) -> float:
    """By repeated squaring, which past 1e22 rounds as R's does and not as `10.0**exponent`."""
    squares = accumulate(range(8), lambda square, _: square * square, initial=10.0)
    return prod((square for bit, square in enumerate(squares) if exponent >> bit & 1), start=1.0)


_LARGEST_POWER = 308
_POWERS_OF_TEN = np.array([*map(_power_of_ten, range(_LARGEST_POWER + 1)), np.inf])


def round_decimals(values: Floats, digits: int) -> Floats:
    """R's `round`: the nearer of the two candidates as doubles, and the even one on a tie (?Round)."""
    if digits == 0:
        return np.rint(values)
    if abs(digits) > _LARGEST_POWER:
        return values if digits > 0 else values * 0
    size, scale = np.abs(values), _POWERS_OF_TEN[digits] if digits > 0 else 1 / _POWERS_OF_TEN[-digits]
    with np.errstate(all="ignore"):
        scaled = size * scale
        floor = np.floor(scaled)
        below, above = floor / scale, np.ceil(scaled) / scale
        down, up = size - below, above - size
        nearer = np.where((up < down) | ((up == down) & (floor % 2 == 1)), above, below)
        # A double holds 15 digits: asking for more leaves it as it is.
        exact = digits + (np.frexp(size)[1] - 0.5) * np.log10(2) > 15
        return np.where(exact | ~np.isfinite(values), values, np.copysign(nearer, values))


def rounded(values: Sequence[float], digits: int) -> list[float]:
    """`round_decimals` of a few numbers. Away from a tie, scaling and rounding gives the same, and sooner."""
    scale = 10.0 ** min(digits, 300)
    scaled = [value * scale for value in values]
    if 0 <= digits <= 22 and not any(0.499 < own % 1 < 0.501 or abs(own) > 1e12 for own in scaled):
        return [round(own) / scale if own == own else own for own in scaled]
    return round_decimals(np.array(values, float), digits).tolist()


def round_significant(values: Floats, digits: int) -> Floats:
    """R's `signif`."""
    with np.errstate(all="ignore"):
        places = max(digits, 1) - 1 - np.floor(np.log10(np.abs(values)))
        scale = _POWERS_OF_TEN.take(np.abs(places).astype(np.intp), mode="clip")
        rounded = np.where(places >= 0, np.rint(values * scale) / scale, np.rint(values / scale) * scale)
    return np.where(np.isfinite(rounded) & (digits <= 22), rounded, values)
