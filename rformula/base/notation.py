"""How R spells numbers. Every printer, the deparser and `as.character` come through here."""

from __future__ import annotations

from collections.abc import Sequence
from math import isfinite
from typing import NamedTuple

import numpy as np

from rformula.base.numbers import Floats, non_finite_text
from rformula.base.options import current_options


class Notation(NamedTuple):
    """The common form in which R writes a set of numbers."""

    width: int
    decimals: int
    scientific: bool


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
