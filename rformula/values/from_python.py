"""Python's values as R's. What is taken is a snapshot: the caller's later changes do not reach it."""

from __future__ import annotations

import datetime
from collections.abc import Mapping, Sequence
from functools import cached_property, singledispatch
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rformula.base.errors import RFormulaError
from rformula.base.limits import LARGEST_INTEGER
from rformula.base.numbers import is_true_nan, with_na_marked
from rformula.base.result import Result
from rformula.values.coercion import as_texts, frame_as_matrix
from rformula.values.labels import Labels, counts_rows, take_labels
from rformula.values.scalars import Named
from rformula.values.tables import Table
from rformula.values.times import DAY, from_pandas_times, seconds_per_unit
from rformula.values.to_python import (
    ATTRIBUTES_MARK,
    MATRIX_MARK,
    TIME_UNITS,
    UNNAMED_GAPS,
    UNNAMED_ROWS,
    KeptAttributes,
)
from rformula.values.vectors import NA_LEVEL, Factor, Frame, Kind, Value, Vector, matrix, r_list, texts

# From pandas 3 on, a frame copies its data before it is changed, so holding a reference is a snapshot.
_COPY_ON_WRITE = int(pd.__version__.partition(".")[0]) >= 3
_SCALARS = (bool, int, float, str, np.generic, datetime.date, datetime.timedelta, type(pd.NA))
_CONTAINERS = (np.ndarray, pd.Series, pd.DataFrame, pd.Index, pd.api.extensions.ExtensionArray, range)
# R's type for each of pandas' words for what a column of Python objects holds.
_NUMBER_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("boolean", "empty"), "logical"),
    **dict.fromkeys(("integer", "floating", "mixed-integer-float", "decimal"), "double"),
}
_last_columns: list[tuple[pd.Index, tuple[str, ...]]] = []


class _Column(Vector):
    """Numbers or text left in pandas' own type until R's form is needed, which for a large fit is never."""

    def __init__(self, kind: Kind, stored: Any, owner: Any = None) -> None:
        self.kind = kind
        self._owner = owner  # pandas copies on write only while the object that shares the data lives
        self._stored = stored
        self.attributes = {}

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_owner": None}

    def __len__(self) -> int:
        return len(self._stored)

    @property
    def stored(self) -> Any:
        return self._stored

    @cached_property
    def data(self) -> NDArray[Any]:  # type: ignore[override]
        if self.kind == "character":
            return self._stored.to_numpy(dtype=object, na_value=None)
        return with_na_marked(np.asarray(self._stored, float))


def _column_names(columns: pd.Index) -> tuple[str, ...]:
    """Unpacking an index is slow, and a frame that is used again has the same one."""
    for known, names in _last_columns[:]:
        if known.is_(columns):
            return names
    names = tuple(map(str, columns.tolist()))
    _last_columns[:] = [(columns, names)]
    return names


class PandasFrame(Frame):
    """A pandas DataFrame whose columns are converted when they are first used."""

    def __init__(self, source: pd.DataFrame, time_units: Mapping[str, int] | None = None) -> None:
        self.source = source.copy(deep=not _COPY_ON_WRITE)
        self.index = source.index
        self._time_units = time_units or {}
        self._converted: dict[int, Vector] = {}
        self.attributes = {"names": _column_names(source.columns), "class": ("data.frame",)}
        self._positions = dict(zip(reversed(self.names), range(len(self.names) - 1, -1, -1)))

    @cached_property
    def data(self) -> NDArray[np.object_]:  # type: ignore[override]
        return r_list(map(self._column_at, range(len(self)))).data

    def column(self, name: str) -> Vector | None:
        position = self._positions.get(name)
        return None if position is None else self._column_at(position)

    def time_units(self) -> dict[str, int]:
        """For each time column that has been read, the seconds in its unit."""
        units = {self.names[i]: seconds_per_unit(column) for i, column in self._converted.items()}
        return {name: unit for name, unit in units.items() if unit}

    def _time_unit(self, name: str, is_duration: bool) -> int | None:
        """The unit that was asked for, or else the one that the column had in R, if that still suits it."""
        noted = self.source.attrs.get(TIME_UNITS, {}).get(name)
        return self._time_units.get(name, noted if is_duration or noted == 1 else None)

    def _column_at(self, position: int) -> Vector:
        if position not in self._converted:
            # Making a Series costs more than fitting a column, so this uses pandas' own short cut.
            values = self.source._get_column_array(position)
            if type(values) is np.ndarray and values.dtype.kind in "biuf":
                self._converted[position] = _from_numbers(values, self.source)
            elif isinstance(values, pd.Categorical):
                self._converted[position] = _from_categorical(values)
            else:
                unit = self._time_unit(self.names[position], values.dtype.kind == "m")
                self._converted[position] = _from_series(self.source.iloc[:, position], unit)
        return self._converted[position]


def is_data(value: Any) -> bool:
    """Whether a formula may take this value from its caller."""
    if isinstance(value, dict):
        return all(map(is_data, value.values()))
    if isinstance(value, list | tuple):
        return all(map(is_data, value))
    return value is None or isinstance(value, (*_SCALARS, *_CONTAINERS, Result, Vector)) or _is_arrow(value)


def _is_arrow(value: Any) -> bool:
    return hasattr(type(value), "__arrow_c_stream__") or hasattr(type(value), "__arrow_c_array__")


def as_r(value: Any) -> Value:
    """The R value that stands for a Python one. An R value stays as it is."""
    if value is None or isinstance(value, Vector):
        return value
    if isinstance(value, pd.Series):
        snapshot = value.copy(deep=not _COPY_ON_WRITE)
        return _from_series(snapshot).with_attributes({"names": _names(value), **_kept_attributes(value)})
    if isinstance(value, pd.DataFrame):
        return _from_frame(value)
    if isinstance(value, Result):
        return value.vector if isinstance(value, Table) else value
    if isinstance(value, _SCALARS):
        return _from_scalar(value)
    if isinstance(value, np.ndarray):
        return _from_array(value)
    if isinstance(value, Mapping):
        return r_list(map(as_r, value.values()), [str(key) for key in value])
    if isinstance(value, list | tuple):
        attributes = getattr(value, "r_attributes", {})
        return _from_sequence(value).with_attributes({key: as_r(each) for key, each in attributes.items()})
    if isinstance(value, _CONTAINERS):
        return _from_series(pd.Series(value, copy=True))
    if _is_arrow(value) and hasattr(value, "to_pandas"):
        converted = value.to_pandas()
        return _from_frame(converted) if converted.ndim == 2 else _from_series(converted)
    return value


@singledispatch
def data_form(result: Any) -> Vector | None:
    """A new vector, list or data frame for the result, or None if it stays whole."""
    return None


def as_vector(value: Any, argument: str) -> Vector:
    """`as_r` for an argument that must be a vector, a matrix or a data frame."""
    converted = as_r(value)
    if not isinstance(converted, Vector) and (converted := data_form(converted)) is None:
        given = "NULL" if value is None else f"a {type(value).__name__}"
        raise RFormulaError(f"invalid '{argument}' argument", hint=f"It must hold data, and it is {given}.")
    return converted


def _names(series: pd.Series) -> Labels:
    if UNNAMED_GAPS not in series.attrs or series.dtype != np.float64:
        return series.index
    values = series.to_numpy()
    gaps = np.isnan(values) & ~is_true_nan(with_na_marked(values))
    return take_labels(series.index, np.where(gaps, -1, np.arange(len(values))))


def _kept_attributes(value: pd.Series | pd.DataFrame) -> Mapping[str, Value]:
    """As in R, taking some of the rows or columns drops the attributes."""
    kept = value.attrs.get(ATTRIBUTES_MARK)
    return kept.attributes if isinstance(kept, KeptAttributes) and kept.shape == value.shape else {}


def _numeric_cells(frame: pd.DataFrame) -> Vector | None:
    """A frame of numbers as a matrix. Doubles alone need no look at each column."""
    columns = map(frame._get_column_array, range(frame.shape[1]))
    if 0 not in frame.shape and all(column.dtype == np.float64 for column in columns):
        return matrix(with_na_marked(np.array(frame.to_numpy(), order="F")))
    converted = PandasFrame(frame)
    return frame_as_matrix(converted) if all(column.holds_numbers for column in converted.data) else None


def _from_frame(frame: pd.DataFrame) -> Vector:
    if frame.attrs.get(MATRIX_MARK) and (cells := _numeric_cells(frame)) is not None:
        unnamed = frame.attrs[MATRIX_MARK] == UNNAMED_ROWS and counts_rows(frame.index)
        names = None if counts_rows(frame.columns) else _column_names(frame.columns)
        dimnames = None if unnamed else frame.index, names
        return cells.with_attributes({"dimnames": dimnames, **_kept_attributes(frame)})
    converted = PandasFrame(frame)
    kept = _kept_attributes(frame) if frame.attrs and MATRIX_MARK not in frame.attrs else None
    return converted.with_attributes(kept) if kept else converted


def _from_scalar(value: Any) -> Vector:
    if isinstance(value, str):
        return texts([str(value)])
    if isinstance(value, bool | np.bool_):
        return Vector("logical", np.array([value], float))
    if isinstance(value, int | float):
        # A Python 3 is R's 3, a double, where NumPy's integers are R's.
        number = np.array([value], float)
        if isinstance(value, Named):
            return Vector(value.kind, number, {"names": (value.name,)} if value.name else None)
        return Vector("double", with_na_marked(number))
    return _from_series(pd.Series([value]))


def _from_sequence(items: Sequence[Any]) -> Vector:
    if not all(item is None or isinstance(item, _SCALARS) for item in items):
        return r_list(map(as_r, items))
    if items and all(isinstance(item, Named) for item in items):
        return Vector("double", np.array(items, float))
    vector = _from_series(pd.Series(items, dtype=None if items else float))
    return Vector("double", vector.data) if vector.kind == "integer" else vector


def _from_array(array: NDArray[Any]) -> Vector:
    if isinstance(array, np.ma.MaskedArray):
        array = np.ma.filled(array.astype(float), np.nan)
    flat = np.array(array, order="F", subok=False).ravel(order="F")
    if flat.dtype.kind == "U":
        flat = pd.array(flat, dtype="string")
    vector = _from_numbers(flat) if flat.dtype.kind in "biuf" else _from_series(pd.Series(flat))
    return vector.with_attributes({"dim": array.shape}) if array.ndim > 1 else vector


def _from_numbers(numbers: NDArray[Any], owner: Any = None) -> Vector:
    return _Column(_number_kind(numbers), numbers, owner)


def _number_kind(numbers: NDArray[Any]) -> Kind:
    if numbers.dtype.kind == "f":
        return "double"
    return "logical" if numbers.dtype.kind == "b" else _whole_number_kind(numbers)


def _whole_number_kind(numbers: NDArray[Any]) -> Kind:
    """R's integers have 32 bits and overflow to NA. Narrower and wider ones count as doubles."""
    if numbers.dtype.itemsize < 4:
        return "double"
    fits = not len(numbers) or (numbers.min() >= -LARGEST_INTEGER and numbers.max() <= LARGEST_INTEGER)
    return "integer" if fits else "double"


def _from_series(series: pd.Series, time_unit: int | None = None) -> Vector:
    dtype = series.dtype
    if isinstance(dtype, np.dtype) and dtype.kind in "biuf":
        return _from_numbers(series.values, series)
    if isinstance(dtype, pd.CategoricalDtype):
        return _from_categorical(series.array)
    if isinstance(dtype, pd.StringDtype) or dtype.kind == "U":
        return _Column("character", series)
    if dtype.kind in "biuf":
        kind = _number_kind(series.dropna().to_numpy(getattr(dtype, "numpy_dtype", float)))
        return _Column(kind, series.to_numpy(float, na_value=np.nan))
    if dtype.kind in "Mm":
        index = pd.DatetimeIndex if dtype.kind == "M" else pd.TimedeltaIndex
        return from_pandas_times(index(series.array), time_unit)
    if isinstance(dtype, pd.PeriodDtype):
        return _from_series(series.dt.start_time, time_unit)
    if isinstance(dtype, pd.ArrowDtype) and hasattr(dtype.pyarrow_dtype, "index_type"):
        return _from_series(series.array.__arrow_array__().to_pandas())
    return _from_objects(series.astype(object), time_unit)


def _from_categorical(values: pd.Categorical) -> Factor:
    categories = values.categories
    if categories.dtype.kind in "biufM":
        levels = as_texts(_from_series(categories.to_series())).tolist()
    else:
        levels = [each if each is NA_LEVEL else str(each) for each in categories.tolist()]
    return Factor(values.codes.copy(), levels, bool(values.ordered))


def _from_objects(series: pd.Series, time_unit: int | None) -> Vector:
    contents = pd.api.types.infer_dtype(series)
    present = series if contents == "string" else series.dropna()
    if len(present) < len(series):  # a NaT or an NA among them hid what the others are
        contents = pd.api.types.infer_dtype(present)
    if contents == "string":
        return _Column("character", series)
    if contents in _NUMBER_KINDS:
        kind = (
            _whole_number_kind(present.to_numpy(float)) if contents == "integer" else _NUMBER_KINDS[contents]
        )
        return _Column(kind, series.where(series.notna(), np.nan).to_numpy(float))
    if contents in ("date", "datetime", "datetime64"):
        return from_pandas_times(pd.DatetimeIndex(series), time_unit or (DAY if contents == "date" else None))
    if contents == "timedelta":
        return from_pandas_times(pd.TimedeltaIndex(series), time_unit)
    examples = {type(item).__name__: item for item in present.tolist()}
    found = " and ".join(f"{name} ({item!r})" for name, item in list(examples.items())[:3])
    place = "a vector" if series.name is None else f"column '{series.name}'"
    hint = f"It holds {found}. A column must be all numbers, all text, all logicals or all dates."
    raise RFormulaError(f"invalid type (list) for {place}", hint=hint)
