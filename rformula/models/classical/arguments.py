"""Checks and conversions of the arguments that the classical tests share."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from rformula.base.checks import single_number
from rformula.base.errors import RFormulaError, unused_argument
from rformula.base.numbers import Floats
from rformula.values.coercion import frame_as_matrix
from rformula.values.from_python import as_r
from rformula.values.times import seconds_per_unit
from rformula.values.vectors import Frame, Mask, Value, Vector


def refuse_given(**arguments: object) -> None:
    """Refuse the arguments of the other form of a test than the one that was called."""
    for name, value in arguments.items():
        if value is not None:
            raise unused_argument(name, hint="Give vectors, or a formula with data.")


def confidence_level(value: Any, closed: bool = False) -> float:
    """Only some tests take the levels 0 and 1."""
    margin = 0 if closed else 2**-53
    return single_number(value, "'conf.level' must be a single number between 0 and 1", margin, 1 - margin)


def is_numeric(value: Value) -> bool:
    """Whether the value holds plain numbers or logicals, rather than levels or times."""
    return isinstance(value, Vector) and value.holds_numbers and seconds_per_unit(value) is None


def numbers(given: Value, message: str, logical: bool = False) -> Floats:
    """The values as doubles, only to be read. `message` is the error for anything else."""
    # Nothing here outlives the call, so a column of doubles needs no snapshot.
    values = given.values if isinstance(given, pd.Series) else given
    if type(values) is np.ndarray and values.dtype == np.float64 and values.ndim == 1:
        return values
    value = as_r(given)
    if isinstance(value, Frame) and all(map(is_numeric, value.data)):
        value = frame_as_matrix(value)
    if not is_numeric(value) or (value.kind == "logical" and not logical):
        raise RFormulaError(message)
    return value.data


def whole_numbers(given: Value, message: str) -> list[int]:
    values = numbers(given, message).tolist()
    if not all(0 <= value < np.inf and abs(value - round(value)) <= 1e-7 for value in values):
        raise RFormulaError(message)
    return [round(value) for value in values]


def kept(values: Floats, wanted: Mask) -> Floats:
    """`values[wanted]`, without a copy where that is all of them."""
    return values if np.count_nonzero(wanted) == len(values) else values[wanted]


def present(values: Floats) -> Floats:
    return kept(values, values == values)
