"""R's `summary` of a column, a matrix or a data frame."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, invalid_argument, suggestion
from rformula.base.limits import LARGEST_INTEGER
from rformula.base.result import Result
from rformula.base.rounding import round_significant
from rformula.evaluation.builtins.factors import level_labels
from rformula.evaluation.builtins.operands import time_attributes
from rformula.evaluation.builtins.quantiles import quantiles
from rformula.evaluation.builtins.shapes import length
from rformula.evaluation.builtins.summaries import average
from rformula.values.clocks import as_fields
from rformula.values.coercion import type_name
from rformula.values.results import as_data
from rformula.values.to_python import to_python
from rformula.values.vectors import Factor, Frame, Value, Vector, integers, is_matrix, texts

_MISSING = "NA's"
_FIGURES = ("Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.")
TRAITS = ("Length", "Class", "Mode")
_MODES = {"integer": "numeric", "double": "numeric", "language": "call"}
_MODES |= dict.fromkeys(("closure", "builtin", "special"), "function")
_QUARTERS = np.linspace(0, 1, 5)
_LEVELS_ALONE, _LEVELS_IN_FRAME = 100, 7
_MOST_DIGITS = 22
DIGITS_IN_FRAME = 12  # a frame's figures are rounded to this many digits before they are formatted


@dataclass(frozen=True, repr=False, eq=False)
class ColumnSummary(Result):
    """The quartiles and mean of numbers or times, the counts of levels or logicals, or the length of text.

    >>> from rformula import summary
    >>> summary([1, 2, 6, None])["Mean"]
    3.0
    """

    r_class = ("summaryDefault", "table")

    figures: Vector
    missing: int = 0

    @property
    def names(self) -> tuple[str, ...]:
        return (*(self.figures.names or ()), *([_MISSING] if self.missing else []))

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, key: str | int) -> Any:
        position = _position(key, self.names)
        if position == len(self.figures):
            return self.missing
        figure = to_python(self.figures.take(np.array([position])).with_attributes({"names": None}))
        return int(figure) if isinstance(figure, str) and figure.isdigit() else figure

    def to_frame(self) -> pd.DataFrame:
        """One row for each figure."""
        return pd.DataFrame({"value": [self[position] for position in range(len(self))]}, list(self.names))


@dataclass(frozen=True, repr=False, eq=False)
class FrameSummary(Result):
    """The summary of each column of a data frame or a matrix.

    >>> from rformula import summary
    >>> from rformula.datasets import iris
    >>> summary(iris)["Species"]["setosa"]
    50
    """

    r_class = ("table",)

    names: tuple[str, ...]
    columns: tuple[Summary, ...]
    digits: int | None = None

    def __getitem__(self, key: str | int | tuple[str | int, str | int]) -> Any:
        """A column's summary, or with a figure's name and a column's, that figure."""
        if isinstance(key, tuple):
            return self[key[1]][key[0]]
        return self.columns[_position(key, self.names)]

    def to_frame(self) -> pd.DataFrame:
        """One column for each column, and one row for each figure that any of them has."""
        parts = [
            column.to_frame().add_prefix(f"{name}.")
            if isinstance(column, FrameSummary)
            else column.to_frame().set_axis([name], axis=1)
            for name, column in zip(self.names, self.columns)
        ]
        return pd.concat(parts, axis=1) if parts else pd.DataFrame()


@dataclass(frozen=True, repr=False, eq=False)
class ListSummary(Result):
    """The length, class and mode of each item of a list."""

    r_class = ("summaryDefault", "table")

    names: Sequence[str] | None
    items: tuple[tuple[int, str, str], ...]

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.items, self.names, TRAITS)


Summary = ColumnSummary | FrameSummary | ListSummary


class _OutOfBounds(RFormulaError, IndexError, KeyError):
    """Also Python's errors for a bad index or key, so that loops over a summary end."""


def _position(key: str | int, names: Sequence[str]) -> int:
    if isinstance(key, Integral) and -len(names) <= int(key) < len(names):
        return int(key) % len(names)
    if key not in names:
        raise _OutOfBounds("subscript out of bounds", hint=suggestion(str(key), names))
    return names.index(key)


def _checked(count: float | None, name: str, most: int) -> int | None:
    if count is None:
        return None
    if not (isinstance(count, Real) and 1 <= count <= most and count == int(count)):
        raise invalid_argument(name, "a small positive whole number")
    return int(count)


def describe(
    value: Value,
    digits: int | None = None,
    maxsum: int | None = None,
    quantile_type: int = 7,
    *,
    na_rm: bool = True,
) -> Summary:
    """R's `summary` of plain data. `maxsum` limits the number of levels that are counted apart.

    Whatever `na_rm` says, missing values are left out of the figures and counted, as in R.
    """
    digits, maxsum = _checked(digits, "digits", _MOST_DIGITS), _checked(maxsum, "maxsum", LARGEST_INTEGER)
    if not isinstance(value := as_data(value), Vector):
        return _outline(value)
    if isinstance(value, Frame) or is_matrix(value):
        names, columns = _columns(value)
        parts = (
            describe(each, DIGITS_IN_FRAME, maxsum or _LEVELS_IN_FRAME, quantile_type) for each in columns
        )
        return FrameSummary(tuple(names), tuple(parts), digits)
    if isinstance(value, Factor):
        return _count_levels(value, maxsum or _LEVELS_ALONE)
    if value.kind == "list" and len(value):
        return ListSummary(value.dimnames(0) if value.dim else value.names, tuple(map(_traits, value.data)))
    if not value.holds_numbers:
        return _outline(value)
    return _count_truths(value) if value.kind == "logical" else _measure(value, digits, quantile_type)


def _traits(item: Value) -> tuple[int, str, str]:
    classes = item.classes if isinstance(item, Vector) else getattr(item, "r_class", ())
    mode = _MODES.get(kind := type_name(as_fields(item)), kind)
    size = len(item.tree.operands) + 1 if mode == "call" else int(length(item).data[0])
    return size, next((name for name in classes if name != "call"), "-none-"), mode


def _outline(value: Value) -> ColumnSummary:
    size, kind, mode = _traits(value)
    return ColumnSummary(texts([str(size), kind.replace("-none-", mode), mode], TRAITS))


def _columns(value: Vector) -> tuple[Sequence[str], Sequence[Vector]]:
    if isinstance(value, Frame):
        return value.names, list(value.data)
    columns = [Vector(value.kind, column) for column in value.array.T]
    names = value.dimnames(1) or [""] * len(columns)
    return [name or f"V{number}" for number, name in enumerate(names, 1)], columns


def _count_levels(factor: Factor, most: int) -> ColumnSummary:
    missing, *counts = np.bincount(
        factor.codes.astype(np.intp) + 1, minlength=len(factor.levels) + 1
    ).tolist()
    pairs = list(zip(level_labels(factor), counts))
    room = most - (missing > 0)
    if len(pairs) > room:
        pairs.sort(key=lambda pair: -pair[1])
        kept = max(room - 1, 0)
        pairs[kept:] = [("(Other)", sum(count for _, count in pairs[kept:]))]
    if missing:
        pairs.append((_MISSING, missing))
    return ColumnSummary(integers([count for _, count in pairs], [level for level, _ in pairs]))


def _count_truths(value: Vector) -> ColumnSummary:
    counts = {"FALSE": value.data == 0, "TRUE": value.data == 1, _MISSING: value.missing()}
    found = {name: str(np.count_nonzero(marks)) for name, marks in counts.items() if marks.any()}
    return ColumnSummary(texts(["logical", *found.values()], ("Mode", *found)))


def _measure(value: Vector, digits: int | None, quantile_type: int) -> ColumnSummary:
    present = value.data[~value.missing()]
    with np.errstate(all="ignore"):
        figures = np.insert(quantiles(present, _QUARTERS, quantile_type), 3, average(present))
    if digits is not None:
        figures = round_significant(figures, digits)
    attributes = {**time_attributes(value), "names": _FIGURES}
    return ColumnSummary(Vector("double", figures, attributes), len(value) - len(present))
