"""A single number that carries R's name for it."""

from __future__ import annotations


class Named(float):
    """A float that `rprint` shows under its name, as R shows a named vector of length one.

    With an empty name it is a plain result whose NaN is R's NaN rather than a missing value.
    """

    name: str

    def __new__(cls, value: float, name: str = "") -> Named:
        number = super().__new__(cls, value)
        number.name = name
        return number
