"""Values that cross between R code and its Python caller, and lose nothing on the way back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.names import python_name
from rformula.base.result import Result
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Function, PythonFunction
from rformula.evaluation.matching import Supplied
from rformula.printing.values import value_lines
from rformula.syntax.tree import Call
from rformula.values.from_python import PandasFrame, as_r
from rformula.values.labels import counts_rows
from rformula.values.lists import NamedList
from rformula.values.results import opened
from rformula.values.tables import Table
from rformula.values.to_python import plain_array, to_python
from rformula.values.vectors import NA_LEVEL, Factor, Frame, Value, Vector, integers, r_list


class RValue(Vector):
    """A value that no type of NumPy or pandas would hold whole, such as a time series or an S3 object.

    rformula's functions take it back as it is. `np.asarray` gives its cells, and `[i]` counts from zero.
    """

    def __repr__(self) -> str:
        return "\n".join(value_lines(self))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.array(self.array, dtype)

    def __getitem__(self, key: int | str) -> Any:
        if isinstance(key, str) and key not in (self.names or ()):
            raise KeyError(key)
        place = list(self.names or ()).index(key) if isinstance(key, str) else range(len(self))[key]
        return for_python(self.data[place] if self.kind == "list" else Vector(self.kind, self.data[[place]]))

    def __iter__(self) -> Iterator[Any]:
        return (self[place] for place in range(len(self)))


class _Integer(int):
    """R's integer as a Python number. A plain int goes back as a double."""


class _MissingInteger(np.float64):
    """R's NA_integer_ as a number to compute with."""


class RFunction:
    """A function of R's, to call with Python values."""

    positional_names = ()

    def __init__(self, function: Function) -> None:
        self.r_function, self.__name__ = function, getattr(function, "name", "FUN")

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        from rformula.scripts.namespace import call_from_python  # which hands values back through here

        return call_from_python(self, args, kwargs)


class _Callback(PythonFunction):
    def apply(self, supplied: Sequence[Supplied], scope: Environment, call: Call | None = None) -> Value:
        positional = [for_python(item.value) for item in supplied if item.name is None]
        named = {python_name(item.name): for_python(item.value) for item in supplied if item.name}
        return for_r(self.body(*positional, **named))


def is_table(value: Vector) -> bool:
    return bool(value.dim) and value.classes[-1:] == ("table",)


def is_plain(value: Vector) -> bool:
    """Whether its counterpart in NumPy, pandas or Python holds all that R knows of it."""
    if isinstance(value, Frame):
        return value.classes == ("data.frame",) and (
            isinstance(value, PandasFrame) or all(map(_is_plain_column, value.data))
        )
    others = set(value.other_attributes())
    if isinstance(value, Factor):
        return not others and value.dim is None and NA_LEVEL not in value.levels
    if value.kind == "list":
        names = value.names or ()
        return not others and value.dim is None and len(set(names) - {""}) == len(value) > 0
    if value.dim is None:
        return not others or (others == {"class"} and _is_whole_days(value))
    is_numbers = value.holds_numbers and not (value.kind == "logical" and value.missing().any())
    return not others and len(value.dim) == 2 and is_numbers and not _has_row_numbers_as_columns(value)


def _is_whole_days(value: Vector) -> bool:
    """A date with a fraction of a day would come back as a time stamp, and pandas has no infinite one."""
    if value.classes != ("Date",) or not value.holds_numbers:
        return False
    return not (np.isinf(value.data).any() or (value.data % 1 > 0).any())


def _is_plain_column(column: Value) -> bool:
    if not isinstance(column, Vector) or column.kind == "list" or column.dim is not None:
        return False
    return "POSIXct" in column.classes or is_plain(column)


def _has_row_numbers_as_columns(matrix: Vector) -> bool:
    """A DataFrame's own numbering of its columns stands for no names."""
    columns = matrix.attributes.get("dimnames", (None, None))[1]
    return isinstance(columns, pd.Index) and counts_rows(columns)


def for_python(value: Value) -> Any:
    """A plain value where there is one, and otherwise one that is only fit to be handed back."""
    if isinstance(value, Function):
        return value.body if isinstance(value, PythonFunction) else RFunction(value)
    if not isinstance(value, Vector):
        return value
    if value.origin is not None:
        return value.origin
    if is_table(value):
        return Table(value)
    if not is_plain(value):
        is_own_type = isinstance(value, Frame | Factor)
        return value if is_own_type else RValue(value.kind, value.data, value.attributes)
    if isinstance(value, Frame):
        return _data_frame(value)
    if value.kind == "list":
        return NamedList(zip(value.names or (), map(for_python, value.data)))
    if len(value) == 1 and not value.attributes and not isinstance(value, Factor):
        return _single(value)
    return to_python(value)


def _single(value: Vector) -> Any:
    """NumPy's numbers, unlike Python's, divide by zero as R's do, and tell an integer from a whole double."""
    if value.kind == "double":
        return plain_array(value.data)[0]
    if value.kind == "integer" and value.missing()[0]:
        return _MissingInteger(value.data[0])
    if value.missing()[0]:  # pandas' NA comes back as a logical
        return pd.NA if value.kind == "logical" else RValue(value.kind, value.data)
    return {"integer": np.int64, "logical": bool, "character": str}[value.kind](value.data[0])


def _data_frame(frame: Frame) -> pd.DataFrame:
    if isinstance(frame, PandasFrame):
        return frame.source.copy()
    try:
        converted = to_python(frame)
    except UnicodeEncodeError:  # Arrow refuses the stray bytes of a file in another encoding
        with pd.option_context("mode.string_storage", "python"):
            converted = to_python(frame)
    for place, column in enumerate(frame.data):
        # Once a column of objects is emptied, nothing shows that it was text. pandas 2 makes them all so.
        if column.kind == "character" and pd.api.types.is_object_dtype(converted.dtypes.iloc[place]):
            converted.isetitem(place, converted.iloc[:, place].astype("string[python]"))
    return converted


def for_r(value: Any) -> Value:
    """A function of ours goes back to being R's, and any other is called with Python values."""
    if isinstance(value, RValue):
        return Vector(value.kind, value.data, value.attributes)
    if isinstance(value, _Integer | _MissingInteger):
        return integers([value])
    if isinstance(value, dict):
        return r_list(map(for_r, value.values()), [str(key) for key in value])
    if not callable(value) or isinstance(value, Function | Result):
        return opened(as_r(value))
    if isinstance(value, RFunction):
        return value.r_function
    name = getattr(value, "__name__", "FUN")
    if str(getattr(value, "__module__", "")).partition(".")[0] == "rformula":
        from rformula.scripts.library import function_named

        return getattr(value, "r_function", None) or function_named(name) or _Callback(name, value)
    return _Callback(name, value)
