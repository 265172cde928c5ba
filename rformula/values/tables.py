"""R's contingency table, for Python."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partialmethod
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rformula.base.errors import RFormulaError, suggestion
from rformula.base.notation import format_number
from rformula.base.result import Result
from rformula.base.rounding import round_decimals
from rformula.values.to_python import as_index
from rformula.values.vectors import Vector


@dataclass(frozen=True, repr=False, eq=False)
class Table(Result):
    """Index it by level, with `:` for all of a dimension. A number is the level that it spells.

    `np.asarray` gives the cells, and R code sees the array of class "table" that is its `vector`.

    >>> from rformula import table
    >>> from rformula.datasets import mtcars
    >>> counts = table(mtcars["cyl"], mtcars["gear"])
    >>> counts["8", "3"], counts[4].tolist()
    (12, [1, 8, 2])
    """

    vector: Vector

    r_class = ("table",)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.vector.array.shape

    @property
    def dimnames(self) -> list[Sequence[str]]:
        """The levels of each dimension."""
        numbered = ([str(i + 1) for i in range(extent)] for extent in self.shape)
        return [self.vector.dimnames(axis) or numbers for axis, numbers in enumerate(numbered)]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        whole = self.vector.kind == "integer" and not self.vector.missing().any()
        return self.vector.array.astype(dtype or (np.int64 if whole else float))

    def to_frame(self) -> pd.DataFrame:
        """A two-way table in its own shape. Any other has a row for each cell, and the column `Freq`."""
        titles = [title or None for title in self.vector.attributes.get("dimnames_names", ())]
        axes = [as_index(levels) for levels in self.dimnames]
        axes = [axis.rename(title) for axis, title in zip(axes, titles)] or axes
        if len(axes) == 2:
            return pd.DataFrame(np.asarray(self), *axes)
        index = axes[0] if len(axes) == 1 else pd.MultiIndex.from_product(axes)
        return pd.DataFrame({"Freq": np.asarray(self).ravel()}, index)

    @property
    def loc(self) -> Any:
        return self.to_frame().loc

    def sum(self, axis: int | None = None, **options: Any) -> Any:
        return np.asarray(self).sum(axis, **options)

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        return iter(np.asarray(self))

    def __getitem__(self, key: Any) -> Any:
        keys = key if isinstance(key, tuple) else (key,)
        if len(keys) > len(self.shape):
            raise RFormulaError("incorrect number of dimensions")
        places = [*map(_place, keys, self.dimnames), *[slice(None)] * (len(self.shape) - len(keys))]
        cells = np.asarray(self)[tuple(places)]
        axes = [axis for axis, place in enumerate(places) if isinstance(place, slice)]
        levels = tuple(self.dimnames[axis][places[axis]] for axis in axes)
        if len(axes) < 2:
            return pd.Series(cells, as_index(levels[0])) if axes else cells.item()
        titles = self.vector.attributes.get("dimnames_names")
        shape = {
            "dim": cells.shape,
            "dimnames": levels,
            "dimnames_names": titles and tuple(titles[i] for i in axes),
        }
        return self._with_cells(cells, self.vector.kind, shape)

    def _with_cells(self, cells: NDArray[Any], kind: Any = "double", changes: Any = ()) -> Table:
        vector = Vector(kind, cells.astype(float).ravel(order="F"), self.vector.attributes)
        return Table(vector.with_attributes(dict(changes)))

    def _combined(self, operation: np.ufunc, other: Any) -> Table:
        with np.errstate(all="ignore"):
            return self._with_cells(operation(self.vector.array, np.asarray(other, float)))

    __add__ = __radd__ = partialmethod(_combined, np.add)
    __mul__ = __rmul__ = partialmethod(_combined, np.multiply)
    __sub__ = partialmethod(_combined, np.subtract)
    __truediv__ = partialmethod(_combined, np.divide)

    def __round__(self, digits: int = 0) -> Table:
        return self._with_cells(round_decimals(self.vector.data, digits), self.vector.kind)


def _place(key: Any, levels: Sequence[str]) -> Any:
    if isinstance(key, slice):
        return key
    if isinstance(key, bool | np.bool_):
        key = str(key).upper()
    level = key if isinstance(key, str) else format_number(float(key), 15)
    if level not in levels:
        hint = suggestion(level, levels) or f"There is no level '{level}'. np.asarray() indexes by position."
        raise RFormulaError("subscript out of bounds", hint=hint)
    return levels.index(level)
