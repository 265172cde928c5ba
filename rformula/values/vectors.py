"""R's vectors, factors and data frames. Values are never changed in place."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from rformula.base.numbers import NA, Floats
from rformula.values.labels import Labels, is_automatic, label_texts, take_labels

Kind = Literal["logical", "integer", "double", "character", "list"]
Positions = NDArray[np.intp]
Mask = NDArray[np.bool_]
# Any R value: a Vector, None for NULL, a function, a piece of language or a Result.
Value = Any

KINDS: tuple[Kind, ...] = ("logical", "integer", "double", "character", "list")
_SHAPE_ATTRIBUTES = ("names", "dim", "dimnames")
_TIME_ATTRIBUTES = ("class", "units", "tzone")


class Vector:
    """An atomic vector, a list or, with a `dim` attribute, a matrix in column order.

    Logicals, integers and doubles are all held as float64 with NaN for NA, so one arithmetic serves the
    three. Text and lists are object arrays, with None for NA and for NULL.

    Among the attributes, `names` is Labels, `dim` a tuple of ints, `dimnames` a tuple with Labels or None
    for each dimension, `dimnames_names` their titles and `class` a tuple of str. Others are R values.
    """

    origin: Any = None  # the Result that this very value stands for

    def __init__(self, kind: Kind, data: NDArray[Any], attributes: Mapping[str, Any] | None = None) -> None:
        self.kind = kind
        self.data = data
        self.attributes: Mapping[str, Any] = attributes or {}

    def __len__(self) -> int:
        return len(self.data)

    @property
    def stored(self) -> NDArray[Any]:
        """The numbers in whatever type they are kept, for readers that convert a block at a time."""
        return self.data

    @property
    def names(self) -> Sequence[str] | None:
        labels = self.attributes.get("names")
        return None if labels is None else label_texts(labels)

    @property
    def dim(self) -> tuple[int, ...] | None:
        return self.attributes.get("dim")

    def dimnames(self, axis: int) -> Sequence[str] | None:
        labels = self.attributes["dimnames"][axis] if "dimnames" in self.attributes else None
        return None if labels is None else label_texts(labels)

    @property
    def classes(self) -> tuple[str, ...]:
        """The class attribute, empty for a plain vector."""
        return self.attributes.get("class", ())

    @property
    def holds_numbers(self) -> bool:
        """Whether arithmetic applies: logical, integer or double, and not a factor."""
        return self.kind not in ("character", "list")

    @property
    def row_count(self) -> int:
        return self.dim[0] if self.dim else len(self)

    @property
    def row_labels(self) -> Labels | None:
        return self.attributes.get("dimnames", (None,))[0] if self.dim else self.attributes.get("names")

    @property
    def parts(self) -> Sequence[str]:
        """The titles of a matrix's columns, if it has several. In a data frame, each shows as a column."""
        if self.dim is None or len(self.dim) != 2 or self.dim[1] < 2:
            return ()
        return self.dimnames(1) or [str(number) for number in range(1, self.dim[1] + 1)]

    @property
    def array(self) -> NDArray[Any]:
        """The data in the shape of `dim`."""
        return self.data.reshape(self.dim, order="F") if self.dim else self.data

    def by_name(self) -> dict[str, Any]:
        """The elements, or a list's items, under their names."""
        return dict(zip(self.names or (), self.data))

    def missing(self) -> Mask:
        if self.kind == "list":
            return np.array(
                [isinstance(v, Vector) and len(v) == 1 and v.missing()[0] for v in self.data], bool
            )
        return pd.isna(self.data) if self.kind == "character" else np.isnan(self.data)

    def with_attributes(self, changes: Mapping[str, Any]) -> Self:
        """A copy with these attributes set, or removed where the new value is None."""
        changed = object.__new__(type(self))
        changed.__dict__.update(self.__dict__, origin=None)
        changed.attributes = {k: v for k, v in {**self.attributes, **changes}.items() if v is not None}
        return changed

    def shape_attributes(self) -> dict[str, Any]:
        keys = (*_SHAPE_ATTRIBUTES, "dimnames_names")
        return {key: self.attributes[key] for key in keys if key in self.attributes}

    def other_attributes(self) -> dict[str, Any]:
        return {key: value for key, value in self.attributes.items() if key not in _SHAPE_ATTRIBUTES}

    def take(self, positions: Positions) -> Vector:
        """The elements at zero-based positions, with their names. Position -1 gives NA."""
        attributes = self._taken_names(positions)
        if {"Date", "POSIXt", "difftime", "AsIs"}.intersection(self.classes):
            attributes |= {key: self.attributes[key] for key in _TIME_ATTRIBUTES if key in self.attributes}
        return Vector(
            self.kind, take_or_fill(self.data, positions, NA if self.holds_numbers else None), attributes
        )

    def take_rows(self, positions: Positions) -> Vector:
        """Rows of a matrix or a data frame, or elements of a vector."""
        if self.dim is None or len(self.dim) != 2:
            return self.take(positions)
        rows = take_or_fill(self.array, positions, NA if self.holds_numbers else None)
        labels = None if self.row_labels is None else take_labels(self.row_labels, positions)
        return matrix(rows, labels, self.dimnames(1), self.kind)

    def _taken_names(self, positions: Positions) -> dict[str, Any]:
        labels = self.attributes.get("names")
        return {} if labels is None else {"names": take_labels(labels, positions)}


def take_or_fill(data: NDArray[Any], positions: Positions, fill: object) -> NDArray[Any]:
    absent = positions < 0
    if not absent.any():
        return data[positions]
    taken = data[positions] if len(data) else np.empty((len(positions), *data.shape[1:]), data.dtype)
    taken[absent] = fill
    return taken


class MissingLevel(str):
    """The level that `addNA` adds. It reads "NA" in a column name, yet differs from the text "NA"."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, MissingLevel)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(MissingLevel)


NA_LEVEL = MissingLevel("NA")


def level_texts(levels: Iterable[str]) -> list[str | None]:
    return [None if isinstance(level, MissingLevel) else level for level in levels]


class Factor(Vector):
    """Zero-based codes into levels, with -1 for NA. A `contrasts` attribute holds its own coding."""

    kind = "integer"

    def __init__(
        self,
        codes: NDArray[np.signedinteger],
        levels: Iterable[str],
        ordered: bool = False,
        attributes: Mapping[str, Any] | None = None,
    ) -> None:
        self.codes = codes
        self.levels = tuple(levels)
        self.ordered = ordered
        self.attributes = attributes or {}

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def data(self) -> Floats:  # type: ignore[override]
        return np.where(self.codes < 0, NA, self.codes + 1.0)

    @property
    def level_texts(self) -> list[str | None]:
        return level_texts(self.levels)

    @property
    def classes(self) -> tuple[str, ...]:
        return ("ordered", "factor") if self.ordered else ("factor",)

    @property
    def holds_numbers(self) -> bool:
        return False

    def missing(self) -> Mask:
        return self.codes < 0

    def take(self, positions: Positions) -> Factor:
        attributes = self._taken_names(positions)
        if "contrasts" in self.attributes:
            attributes["contrasts"] = self.attributes["contrasts"]
        return Factor(take_or_fill(self.codes, positions, -1), self.levels, self.ordered, attributes)

    def recoded(self, levels: Sequence[str]) -> Factor:
        """The same values under other levels. A value whose level is not among them becomes NA."""
        position = {level: code for code, level in enumerate(levels)}
        codes = [position.get(level, -1) for level in self.levels]
        mapping = np.array([*codes, -1], np.min_scalar_type(-len(levels) - 1))
        return Factor(mapping[self.codes], levels, self.ordered, self.shape_attributes())

    def used_levels(self, rows: Positions | None = None) -> list[str]:
        used = np.zeros(len(self.levels) + 1, bool)
        used[self.codes if rows is None else self.codes[rows]] = True
        return [level for level, present in zip(self.levels, used.tolist()) if present]


class Frame(Vector):
    """A data frame: a named list of columns, with the caller's row labels."""

    kind = "list"
    was_subsetted = False

    def __init__(
        self, names: Iterable[str], columns: Iterable[Vector], index: pd.Index | None = None
    ) -> None:
        self.data = objects(columns)
        self.attributes = {"names": tuple(names), "class": ("data.frame",)}
        self.index = (
            pd.RangeIndex(self.data[0].row_count if len(self.data) else 0) if index is None else index
        )

    def __len__(self) -> int:
        return len(self.names)

    @property
    def names(self) -> Sequence[str]:
        return self.attributes["names"]

    @property
    def row_count(self) -> int:
        return len(self.index)

    @property
    def row_labels(self) -> Labels:
        return self.index

    @property
    def given_row_names(self) -> Labels | None:
        """None for automatic ones. In R the numbers of chosen rows are names, even if they run from one."""
        return None if is_automatic(self.index) and not self.was_subsetted else self.index

    def column(self, name: str) -> Vector | None:
        return self.data[self.names.index(name)] if name in self.names else None

    def like(self, names: Iterable[str], columns: Iterable[Vector], index: pd.Index | None = None) -> Frame:
        """A frame of other columns, with this one's class and attributes, and by default its rows."""
        frame = Frame(names, columns, self.index if index is None else index)
        frame.attributes = {**self.attributes, "names": frame.names}
        frame.was_subsetted = self.was_subsetted and index is None
        return frame

    def take_rows(self, positions: Positions) -> Frame:
        columns = [column.take_rows(positions) for column in self.data]
        taken = self.like(self.names, columns, pd.Index(take_labels(self.index, positions)))
        taken.was_subsetted = True
        return taken


def objects(items: Iterable[Any]) -> NDArray[np.object_]:
    """A one-dimensional object array, whatever the items are."""
    return np.fromiter(items, dtype=object)


def _numbers(kind: Kind, values: ArrayLike, names: Labels | None) -> Vector:
    return Vector(kind, np.asarray(values, float).reshape(-1), None if names is None else {"names": names})


def doubles(values: ArrayLike, names: Labels | None = None) -> Vector:
    return _numbers("double", values, names)


def integers(values: ArrayLike, names: Labels | None = None) -> Vector:
    return _numbers("integer", values, names)


def logicals(values: ArrayLike, names: Labels | None = None) -> Vector:
    return _numbers("logical", values, names)


def texts(values: Iterable[str | None], names: Labels | None = None) -> Vector:
    return Vector("character", objects(values), None if names is None else {"names": names})


def r_list(values: Iterable[Value], names: Labels | None = None) -> Vector:
    return Vector("list", objects(values), None if names is None else {"names": names})


def matrix(
    values: NDArray[Any], rows: Labels | None = None, columns: Labels | None = None, kind: Kind = "double"
) -> Vector:
    attributes: dict[str, Any] = {"dim": values.shape}
    if rows is not None or columns is not None:
        attributes["dimnames"] = (rows, columns)
    dtype = object if kind in ("character", "list") else float
    return Vector(kind, np.asarray(values, dtype).ravel(order="F"), attributes)


def is_matrix(x: Value) -> bool:
    return isinstance(x, Vector) and len(x.dim or ()) == 2


def size_of(value: Value) -> int:
    """R's `length` of any value."""
    return len(value) if isinstance(value, Vector) else int(value is not None)
