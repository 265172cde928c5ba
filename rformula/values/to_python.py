"""R's values as plain Python ones."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rformula.base.caches import bounded_cache, text_bytes
from rformula.base.numbers import with_nan_marked
from rformula.values.labels import Labels, spread_names
from rformula.values.lists import NamedList
from rformula.values.times import seconds_per_unit, time_class, to_pandas_times
from rformula.values.vectors import NA_LEVEL, Factor, Frame, Value, Vector

# The key in `DataFrame.attrs` by which a matrix stays a matrix when it comes back to R code.
MATRIX_MARK = "r_matrix"
# Its value where pandas' row numbers stand for no names at all.
UNNAMED_ROWS = "unnamed rows"
# The key for the column names of each matrix in a model frame. An `I()` column has none.
SPECIAL_COLUMNS = "r_special_columns"
# The key under which a Series or a DataFrame keeps R's other attributes, such as `assign`.
ATTRIBUTES_MARK = "r_attributes"
# The key of a Series whose NAs have no names in R, though it keeps their labels so that it still aligns.
UNNAMED_GAPS = "r_unnamed_gaps"
# The key for the seconds in the unit of each column of durations or time stamps, which pandas does not keep.
TIME_UNITS = "r_time_units"


class KeptAttributes(str):
    """R's attributes of a value of one shape. To pandas, which copies and saves `attrs`, it is text."""

    shape: tuple[int, ...]
    attributes: Mapping[str, Value]

    def __deepcopy__(self, memo: Any) -> KeptAttributes:
        return self


def with_r_attributes(converted: Any, others: Mapping[str, Value]) -> Any:
    if others:
        kept = converted.attrs[ATTRIBUTES_MARK] = KeptAttributes(", ".join(others))
        kept.shape, kept.attributes = converted.shape, others
    return converted


@bounded_cache(256, lambda _, names: 2 * text_bytes(names))
def _text_index(names: tuple[str, ...]) -> pd.Index:
    return pd.Index(names, dtype=str)


def as_index(labels: Labels) -> pd.Index:
    if isinstance(labels, pd.Index):
        return labels
    # Building an index costs as much as a small fit. A view keeps a caller's renaming out of the cache.
    return _text_index(tuple(labels)).view() if len(labels) <= 100 else pd.Index(labels, dtype=str)


def plain_array(values: NDArray[Any]) -> NDArray[Any]:
    """A copy for the caller to keep, in which NaN and NA stay apart."""
    return with_nan_marked(values) if values.dtype == np.float64 else values.copy()


def named_series(values: NDArray[Any], names: Labels) -> pd.Series:
    return pd.Series(plain_array(values), index=as_index(names), copy=False)


def named_matrix(values: NDArray[Any], rows: Labels | None, columns: Labels | None) -> pd.DataFrame:
    return matrix_frame(plain_array(values), rows, columns)


def matrix_frame(values: NDArray[Any], rows: Labels | None, columns: Labels | None) -> pd.DataFrame:
    """`named_matrix` for values that nothing else holds, and so need no copy."""
    index, header = (None if labels is None else as_index(labels) for labels in (rows, columns))
    frame = pd.DataFrame(values, index=index, columns=header, copy=False)
    frame.attrs[MATRIX_MARK] = UNNAMED_ROWS if rows is None else True
    return frame


def to_python(value: Value) -> Any:
    """A Series for a named vector, an array for an unnamed one, a DataFrame, a dict or a single value."""
    if not isinstance(value, Vector):
        return value
    if value.origin is not None:
        return value.origin
    if isinstance(value, Frame):
        return _to_frame(value)
    if value.kind == "list":
        items = [to_python(item) for item in value.data]
        return items if value.names is None else NamedList(zip(value.names, items))
    if value.dim and len(value.dim) > 1:
        return _to_array(value)
    if (labels := value.row_labels) is not None:
        return _to_series(value, labels)
    plain = _plain(value)
    if len(value) == 1 and not isinstance(value, Factor):
        return plain[0].item() if isinstance(plain[0], np.generic) else plain[0]
    return plain.copy()


def _to_array(value: Vector) -> NDArray[Any] | pd.DataFrame:
    """A matrix with names is a DataFrame."""
    cells = value.data.copy() if value.kind == "character" else np.asarray(_plain(value))
    cells = cells.reshape(value.array.shape, order="F")
    if cells.ndim > 2 or "dimnames" not in value.attributes:
        return cells
    return with_r_attributes(matrix_frame(cells, *value.attributes["dimnames"]), value.other_attributes())


def _to_series(value: Vector, labels: Labels) -> pd.Series:
    series = pd.Series(_plain(value), index=as_index(labels), copy=False)
    if isinstance(value, Factor) or seconds_per_unit(value):  # pandas' own type says all that R's class does
        return series
    # A one-way array has its labels as `dimnames`, and not as names.
    return with_r_attributes(
        series, {"names": None, **value.attributes} if value.dim else value.other_attributes()
    )


def _plain(vector: Vector) -> Any:
    if isinstance(vector, Factor):
        # In pandas' own type for text, the level NA would become the text "NA".
        levels = pd.Index(vector.levels, object) if NA_LEVEL in vector.levels else list(vector.levels)
        return pd.Categorical.from_codes(vector.codes, levels, ordered=vector.ordered)
    if seconds_per_unit(vector):
        return to_pandas_times(vector).array
    if vector.kind == "character" and (
        not len(vector) or (vector.data[0] is None and vector.missing().all())
    ):
        return pd.array(vector.data, dtype="string")  # or nothing would say that it is text
    if vector.kind not in ("logical", "integer"):
        return plain_array(vector.data)
    if vector.missing().any():
        nullable = "boolean" if vector.kind == "logical" else "Int64"
        return pd.array(vector.data, dtype="Float64").astype(nullable)
    return vector.data.astype(bool if vector.kind == "logical" else np.int64)


def _to_frame(frame: Frame) -> pd.DataFrame:
    """A DataFrame has no matrix columns, so each spreads out under the names that R prints."""
    names: list[str] = []
    columns: list[Any] = []
    for name, column in zip(frame.names, frame.data):
        if isinstance(column, Frame):
            inner = _to_frame(column)
            names += spread_names(name, list(inner.columns)) if inner.shape[1] else []
            columns += [part.array for _, part in inner.items()]
            continue
        names += spread_names(name, column.parts)
        columns += list(column.array.T) if column.parts else [_plain(column)]
    result = pd.DataFrame(dict(enumerate(columns)), index=frame.index)
    result.columns = as_index(names)
    timed = [pair for pair in zip(frame.names, frame.data) if time_class(pair[1]) in ("difftime", "POSIXt")]
    if timed:
        result.attrs[TIME_UNITS] = {name: seconds_per_unit(column) for name, column in timed}
    return result
