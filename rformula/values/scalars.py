"""A single number that carries R's name for it."""

from __future__ import annotations

from typing import ClassVar

import numpy as np

from rformula.base.numbers import with_nan_marked
from rformula.values.vectors import Kind


class Named(float):
    """A float that `rprint` shows under its name, as R shows a named vector of length one.

    With an empty name it is a plain result whose NaN is R's NaN rather than a missing value.
    """

    kind: ClassVar[Kind] = "double"
    name: str

    def __new__(cls, value: float, name: str = "") -> Named:
        if value != value:  # arithmetic drops the class, and keeps the mark
            value = with_nan_marked(np.array([value]))[0]
        number = super().__new__(cls, value)
        number.name = name
        return number
