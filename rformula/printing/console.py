"""Printing Python's values as R prints their counterparts."""

from __future__ import annotations

from numbers import Real
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.limits import LARGEST_INTEGER
from rformula.base.names import dotted_name
from rformula.base.result import encodable
from rformula.printing.values import value_lines
from rformula.values.results import returned_to_r

_WHOLE_ARGUMENTS = {
    "digits": (0, 22),
    "print_gap": (0, 1024),
    "max": (1, LARGEST_INTEGER),
    "max_levels": (0, LARGEST_INTEGER),
}


def rprint(x: Any, digits: int | None = None, **print_arguments: Any) -> None:
    """Print any value as R prints it.

    A plain value takes `digits`, `quote`, `right`, `na_print`, `print_gap` and `max`; a data frame also
    `row_names`, a factor `max_levels`, and a table `zero_print`. A result takes the arguments of its print
    method in R, such as `signif_stars`.

    >>> from rformula import rprint
    >>> rprint([1.5, None, 1000 / 3], digits=4)
    [1]   1.5    NA 333.3
    """
    given = {"digits": digits, **print_arguments}
    arguments = {name: _checked(name, value) for name, value in given.items() if value is not None}
    print(encodable("".join(f"{line}\n" for line in value_lines(returned_to_r(x), **arguments))), end="")


def _checked(name: str, value: Any) -> Any:
    if name in _WHOLE_ARGUMENTS:
        low, high = _WHOLE_ARGUMENTS[name]
        if isinstance(value, Real) and low <= float(value) <= high:
            return int(float(value))
        wanted = f"a whole number from {low} to {high}"
    elif name == "row_names" and np.ndim(value) == 1:
        return list(value)
    elif name in ("quote", "right", "row_names"):
        if np.ndim(value) == 0 and value in (True, False):
            return bool(value)
        wanted = "True or False"
    elif name in ("na_print", "zero_print") and not isinstance(value, str):
        wanted = "one string"
    else:
        return value
    raise RFormulaError(f"invalid {dotted_name(name)} argument", hint=f"It must be {wanted}.")
