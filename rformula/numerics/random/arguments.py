"""What R makes of the arguments of a random function."""

from __future__ import annotations

from math import nan
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.limits import checked_size
from rformula.values.coercion import as_numbers
from rformula.values.from_python import as_r
from rformula.values.vectors import Vector

PLAIN_NUMBERS = frozenset({float, int, bool, np.float64, np.int64})
LONGEST = 2**52


def single_number(value: Any) -> float:
    """The first element as a number, or NaN where there is none."""
    if type(value) in PLAIN_NUMBERS:
        return float(value)
    vector = as_r(value)
    usable = isinstance(vector, Vector) and len(vector) and vector.kind != "list"
    return float(as_numbers(vector)[0]) if usable else nan


def draw_count(n: Any) -> int:
    """`n` itself, or its length where that is not one."""
    if type(n) not in PLAIN_NUMBERS and isinstance(vector := as_r(n), Vector) and len(vector) != 1:
        return len(vector)
    count = single_number(n)
    if not 0 <= count <= LONGEST:
        raise RFormulaError(
            "invalid arguments", hint=f"n is the number of values to draw, and it is {n!r:.60}."
        )
    return checked_size(count)


def parameter(value: Any) -> Any:
    """A float for a single number, and otherwise an array."""
    if type(value) in PLAIN_NUMBERS:
        return float(value)
    vector = as_r(value)
    if not isinstance(vector, Vector) or not vector.holds_numbers:
        raise RFormulaError(
            "invalid arguments", hint=f"A parameter must be numeric, and one is {value!r:.60}."
        )
    return float(vector.data[0]) if len(vector) == 1 else vector.data
