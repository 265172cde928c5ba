"""`stem`, the one picture that is printed."""

from __future__ import annotations

from math import floor, log10

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.limits import checked_size
from rformula.scripts.commands.data.records import show
from rformula.scripts.commands.statistics.samples import numbers_in
from rformula.scripts.registry import command
from rformula.values.vectors import Vector


def _steps(extent: float, count: int) -> tuple[int, int]:
    """The power of ten of a leaf, and how many leaves' worth a line spans. Large samples get more lines."""
    power = floor(log10(extent))
    rung = int(np.searchsorted([2.5, 5], extent / 10.0**power, "right")) + (count <= 25) - (count > 100)
    return (power - 1, (5, 10, 20)[rung - 1]) if rung > 0 else (power - 2, (10, 20)[rung + 1])


@command(invisible=True)
def stem(x: Vector, scale: float = 1, width: int = 80, atom: float = 1e-8) -> None:
    values = np.sort(numbers_in(x)[np.isfinite(x.data)])
    if not len(values):
        raise RFormulaError("no finite and non-missing values")
    if scale <= 0:
        raise RFormulaError("'scale' must be positive")
    if values[0] < values[-1]:
        power, span = _steps(atom + np.ptp(values) / scale, len(values))
    else:
        power, span = floor(log10(atom + abs(values[0]) / scale)) - 1, 10
    units = values * 10.0**-power
    rounded = (np.abs(units) + 0.5).astype(np.int64)
    # Below zero the lines count from -1, which is the stem "-0".
    lines = np.where(units < 0, -(rounded // span) - 1, rounded // span)
    first, last = min(floor(units[0] / span), lines[0]), lines[-1]
    checked_size(last - first)
    stems = {
        line: f"-{(-line - 1) * span // 10}" if line < 0 else str(line * span // 10)
        for line in range(first, last + 1)
    }
    place = f"{abs(power + 1)} digit(s) to the {'right' if power >= 0 else 'left'} of"
    show("", f"  The decimal point is {'at' if power == -1 else place} the |", "")
    digits = max(len(str(-first * span)) * (first < 0), len(str(last * span)) - 1 if last > 0 else 0)
    for line, label in stems.items():
        leaves = "".join(map(str, rounded[lines == line] % 10))
        excess = f"+{len(leaves) - width}" if len(leaves) > width else ""
        show(f"  {label:>{digits}} | {leaves[: max(width - 12, 0)]}{excess}")
    show("")
