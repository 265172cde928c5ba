"""Checks of the arguments that a Python caller gives."""

from __future__ import annotations

from collections.abc import Sequence
from math import isnan
from numbers import Real
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError, invalid_argument, missing_argument


def choose(given: object, choices: Sequence[str], argument: str) -> str:
    """The choice that `given` spells or abbreviates, as R's `match.arg` finds it."""
    if isinstance(given, str):
        if given in choices:
            return given
        matches = [choice for choice in choices if given and choice.startswith(given)]
        if len(matches) == 1:
            return matches[0]
    listed = ", ".join(f"“{choice}”" for choice in choices)
    raise RFormulaError(f"'arg' should be one of {listed}", hint=f"{argument} was given as {given!r}.")


def require(**arguments: object) -> None:
    for name, value in arguments.items():
        if value is None:
            raise missing_argument(name)


def check_flags(**flags: object) -> None:
    """None passes, as the default that R works out for itself."""
    for name, flag in flags.items():
        if flag is not None and not isinstance(flag, int | np.bool_):
            raise invalid_argument(name, "True or False")


def single_number(value: Any, message: str, low: float = -np.inf, high: float = np.inf) -> float:
    if not isinstance(value, float | int | Real) or not low <= float(value) <= high:
        raise RFormulaError(message)
    return float(value)


def one_number(value: Any, argument: str) -> float:
    if not isinstance(value, Real | np.bool_) or isnan(value):
        raise invalid_argument(argument, "one number")
    return float(value)
