"""Printing Python's values as R prints their counterparts."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError
from rformula.base.result import Result, encodable
from rformula.printing.values import value_lines
from rformula.values.from_python import PandasFrame, as_r
from rformula.values.to_python import SPECIAL_COLUMNS
from rformula.values.vectors import LARGEST_INTEGER, Frame, Value, Vector, integers, matrix, r_list

_WHOLE_ARGUMENTS = {
    "digits": (0, 22),
    "print_gap": (0, 1024),
    "max": (1, LARGEST_INTEGER),
    "max_levels": (0, LARGEST_INTEGER),
}


def rprint(x: Any, digits: int | None = None, **print_arguments: Any) -> None:
    """Print any value as R prints it.

    A plain value takes `digits`, `quote`, `right`, `na_print`, `print_gap` and `max`; a data frame also
    `row_names`, and a factor `max_levels`. A result takes the arguments of its print method in R, such as
    `signif_stars`.

    >>> from rformula import rprint
    >>> rprint([1.5, None, 1000 / 3], digits=4)
    [1]   1.5    NA 333.3
    """
    given = {"digits": digits, **print_arguments}
    arguments = {name: _checked(name, value) for name, value in given.items() if value is not None}
    print(encodable("".join(f"{line}\n" for line in value_lines(_printable(x), **arguments))), end="")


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
    elif name == "na_print" and not isinstance(value, str):
        wanted = "one string"
    else:
        return value
    raise RFormulaError(f"invalid {name.replace('_', '.')} argument", hint=f"It must be {wanted}.")


def _printable(x: Any) -> Value:
    # Counts come back as Python's ints, and R never writes a count as 1e+05.
    if type(x) is int and abs(x) <= LARGEST_INTEGER:
        return integers([x])
    if isinstance(x, Mapping) and not isinstance(x, Result):
        return r_list(map(_printable, x.values()), [str(key) for key in x])
    if type(x) is pd.DataFrame and SPECIAL_COLUMNS in x.attrs:
        return _model_frame(x)
    # Looking for the proxy's own attribute spares every other value the import of formulaic.
    return _model_matrix(x) if hasattr(type(x), "model_spec") else as_r(x)


def _model_frame(x: pd.DataFrame) -> Frame:
    """The frame with each matrix in one column again, if the caller has left it whole."""
    columns: list[tuple[str, Vector]] = list(zip(map(str, x.columns), PandasFrame(x).data))
    for name, parts in x.attrs[SPECIAL_COLUMNS].items():
        names = [own for own, _ in columns]
        spread = [f"{name}.{part}" for part in parts] or [name]
        start = names.index(spread[0]) if spread[0] in names else 0
        place = slice(start, start + len(spread))
        pieces = [column for _, column in columns[place]]
        if names[place] != spread or not all(piece.holds_numbers for piece in pieces):
            continue
        if parts:
            columns[place] = [(name, matrix(np.array([piece.data for piece in pieces]).T, None, parts))]
        else:
            columns[place] = [(name, pieces[0].with_attributes({"class": ("AsIs",)}))]
    return Frame([name for name, _ in columns], [column for _, column in columns], x.index)


def _model_matrix(x: Any) -> Value:
    cells = x.__wrapped__
    if isinstance(cells, pd.DataFrame):
        return as_r(cells)
    return matrix(cells.toarray() if hasattr(cells, "toarray") else cells, None, x.model_spec.column_names)
