"""Tables of numbers, and lists of results, that have their own print method."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rformula.base.numbers import Floats
from rformula.base.result import Result
from rformula.values.to_python import as_index, plain_array


class RowsAndColumns(Result):
    """Index it by column, `table["F"]`, by row and column, `table["wt", "Sum Sq"]`, or through `loc`."""

    row_names: Any
    columns: Any
    to_frame: ClassVar[Callable[..., pd.DataFrame]]

    @property
    def loc(self) -> Any:
        return self.to_frame().loc

    @property
    def iloc(self) -> Any:
        return self.to_frame().iloc

    def __len__(self) -> int:
        return len(self.row_names)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, tuple) or (isinstance(key, str) and key not in self.columns):
            return self.loc[key]
        return self.to_frame()[key]


@dataclass(frozen=True, eq=False, repr=False)
class AnovaTable(RowsAndColumns):
    """Index it by column, `table["F"]`, by row and column, `table["wt", "Sum Sq"]`, or through `loc`."""

    heading: tuple[str, ...]
    row_names: tuple[str, ...]
    _columns: Mapping[str, Floats]

    r_class: ClassVar[tuple[str, ...]] = ("anova", "data.frame")

    @classmethod
    def of(cls, heading: Sequence[str], rows: Sequence[str] | None, columns: Mapping[str, ArrayLike]) -> Self:
        """With no `rows`, they are numbered."""
        values = {name: np.asarray(column, float) for name, column in columns.items()}
        numbers = map(str, range(1, len(next(iter(values.values()))) + 1))
        return cls(tuple(heading), tuple(numbers if rows is None else rows), values)

    def with_columns(self, columns: Mapping[str, ArrayLike]) -> Self:
        added = {name: np.asarray(column, float) for name, column in columns.items()}
        return replace(self, _columns={**self._columns, **added})

    @property
    def columns(self) -> list[str]:
        return list(self._columns)

    def column(self, name: str) -> Floats:
        return self._columns[name].copy()

    def to_frame(self) -> pd.DataFrame:
        columns = {name: plain_array(column) for name, column in self._columns.items()}
        return pd.DataFrame(columns, index=as_index(self.row_names))

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)


@dataclass(frozen=True, eq=False, repr=False)
class ResultList(Result, Mapping[str, Any]):
    """Results under their titles. R prints each below its title."""

    results: Mapping[str, Any]

    r_class: ClassVar[tuple[str, ...]] = ("listof",)

    def __getitem__(self, key: str | int) -> Any:
        return list(self.results.values())[key] if isinstance(key, int) else self.results[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)


class _RepeatedTitle(str):
    """It equals only itself, so that it can be a key beside the same text."""

    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other


def by_title(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """As in R's lists, items may share a title, which then finds the first of them."""
    items: dict[str, Any] = {}
    for title, item in pairs:
        items[_RepeatedTitle(title) if title in items else title] = item
    return items
