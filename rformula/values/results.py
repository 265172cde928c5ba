"""Results as R code sees them: a fit is a list, an anova table a data frame, a log-likelihood a number.

A list of fields stays a Result, and each field is worked out when it is read. Any other result reaches R code
as its `data_form`, which remembers it as its `origin`. That origin is what gets printed and what goes back to
Python. Once the value has been changed, its class decides how it prints, as in R.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Mapping, Sequence
from functools import singledispatch
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.errors import Unsupported
from rformula.base.limits import LARGEST_INTEGER
from rformula.base.names import python_name
from rformula.base.numbers import with_na_marked
from rformula.base.result import Result
from rformula.values.from_python import PandasFrame, as_r, data_form
from rformula.values.labels import spread_names
from rformula.values.to_python import SPECIAL_COLUMNS
from rformula.values.vectors import Frame, Value, Vector, integers, matrix, r_list

# By R's class: the result that prints as such a value does, or None if the value no longer has its shape.
RESULT_FORMS: dict[str, Callable[[Vector], Result | None]] = {}


@singledispatch
def own_field_names(result: Any) -> Sequence[str]:
    return result.r_fields


@singledispatch
def derived_field(result: Any, name: str) -> Value:
    """A field that R code needs and Python does not, or needs in a fuller form. None for any other."""
    return None


def has_fields(value: Value) -> bool:
    return isinstance(value, Result) and bool(value.r_fields)


def field_names(result: Result) -> list[str]:
    return [*own_field_names(result), *vars(result).get("r_additions", ())]


def field(result: Result, name: str) -> Value:
    if name in (added := vars(result).get("r_additions", ())):
        return added[name]
    if (derived := derived_field(result, name)) is not None:
        return derived
    if name not in result.r_fields:
        message = f"the field '{name}' of an object of class \"{result.r_class[0]}\" is not supported"
        raise Unsupported(message, hint=f"It has {', '.join(result.r_fields)}.")
    return returned_to_r(getattr(result, python_name(name)))


def amended(result: Result, **changes: Any) -> Result:
    """A copy with other attributes, for a script that adds to a result or gives it a class of its own."""
    changed = copy.copy(result)
    vars(changed).update(changes)
    return changed


def opened(value: Value) -> Value:
    """A result's `data_form`, if it has one. Any other value stays as it is."""
    if not isinstance(value, Result) or (data := data_form(value)) is None:
        return value
    data.origin = value
    return data


def as_data(value: Value) -> Value:
    """`opened`, with a list of fields worked out in full."""
    if not has_fields(value):
        return opened(value)
    names = field_names(value)
    return r_list([field(value, name) for name in names], names).with_attributes({"class": value.r_class})


def as_result(value: Value) -> Value:
    """The result that a value came from or that its class makes it, or else the value."""
    if not isinstance(value, Vector):
        return value
    if value.origin is not None:
        return value.origin
    result = next((RESULT_FORMS[kind](value) for kind in value.classes if kind in RESULT_FORMS), None)
    return value if result is None else result


def returned_to_r(x: Any) -> Value:
    """`as_r` for what our own functions give, where a Python int is a count and so R's integer."""
    if x is None or isinstance(x, Vector):
        return x
    if type(x) is pd.Series and x.dtype == np.float64 and not x.attrs:  # spares pandas' slow snapshot
        return Vector("double", with_na_marked(x.values.copy()), {"names": x.index})
    if isinstance(x, Result):
        return opened(as_r(x))
    if type(x) is int and abs(x) <= LARGEST_INTEGER:
        return integers([x])
    if isinstance(x, Mapping):
        return r_list(map(returned_to_r, x.values()), [str(key) for key in x])
    if type(x) is pd.DataFrame and SPECIAL_COLUMNS in x.attrs:
        return _model_frame(x)
    # Looking for the proxy's own attribute spares every other value the import of formulaic.
    return _model_matrix(x) if hasattr(type(x), "model_spec") else as_r(x)


def _model_frame(x: pd.DataFrame) -> Frame:
    """The frame with each matrix in one column again, if the caller has left it whole."""
    columns: list[tuple[str, Vector]] = list(zip(map(str, x.columns), PandasFrame(x).data))
    for name, parts in x.attrs[SPECIAL_COLUMNS].items():
        names = [own for own, _ in columns]
        spread = spread_names(name, parts)
        start = names.index(spread[0]) if spread[0] in names else 0
        place = slice(start, start + len(spread))
        pieces = [column for _, column in columns[place]]
        if names[place] != spread or not all(piece.holds_numbers for piece in pieces):
            continue
        if parts:
            columns[place] = [(name, matrix(np.array([piece.data for piece in pieces]).T, None, parts))]
        else:
            columns[place] = [(name, pieces[0].with_attributes({"class": ("AsIs",)}))]
    return as_r(x).like([name for name, _ in columns], [column for _, column in columns])


def _model_matrix(x: Any) -> Value:
    cells = x.__wrapped__
    if isinstance(cells, pd.DataFrame):
        return as_r(cells)
    return matrix(cells.toarray() if hasattr(cells, "toarray") else cells, None, x.model_spec.column_names)
