"""The cells of a term, and how many rows each has."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import NA, Floats
from rformula.base.result import Result
from rformula.design.frames import ModelFrame, frame_for_call
from rformula.design.request import as_data
from rformula.design.terms import Terms
from rformula.evaluation.builtins.summaries import group_totals
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.values.coercion import as_factor
from rformula.values.lists import NamedList
from rformula.values.to_python import named_series, plain_array
from rformula.values.vectors import Factor, Frame, Positions


@dataclass(frozen=True, eq=False, repr=False)
class CellTable(Result):
    """A number for each combination of levels. Index it by them: `table["A"]` or `table["A", "L"]`."""

    values: Floats  # with the first variable's levels varying fastest
    levels: Mapping[str, Sequence[str]]

    r_class = ("table",)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.levels.values()))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.asarray(plain_array(self.values).reshape(self.shape, order="F"), dtype)

    def to_series(self) -> pd.Series:
        index = pd.MultiIndex.from_product(list(self.levels.values()), names=list(self.levels))
        return pd.Series(np.ravel(self), index if index.nlevels > 1 else index.get_level_values(0))

    def to_frame(self) -> pd.DataFrame:
        """With the last of several variables across the columns."""
        return self.to_series().to_frame() if len(self.levels) == 1 else self.to_series().unstack(sort=False)

    def __getitem__(self, key: Any) -> Any:
        return self.to_series().loc[key]


class Cells:
    """The combinations of a term's variables, which are taken as factors whatever they are."""

    def __init__(self, frame: ModelFrame, members: Sequence[int], drop_unused: bool = False) -> None:
        self._drop_unused = drop_unused
        self._variables = {frame.terms.variable_labels[i]: frame.in_use(frame.variables[i]) for i in members}

    @property
    def is_categorical(self) -> bool:
        return all(isinstance(own, Factor) or own.kind == "character" for own in self._variables.values())

    @cached_property
    def _factors(self) -> dict[str, Factor]:
        self.check_vectors()
        factors = {name: as_factor(own) for name, own in self._variables.items()}
        if self._drop_unused:
            return {name: own.recoded(own.used_levels()) for name, own in factors.items()}
        return factors

    @cached_property
    def _numbers(self) -> Positions:
        """Each row's cell. A row with a missing level gets the number after the last."""
        codes = [own.codes for own in self._factors.values()]
        numbers = np.ravel_multi_index(codes, self._shape, mode="clip", order="F")
        return np.where(np.min(codes, axis=0) < 0, prod(self._shape), numbers)

    @property
    def _shape(self) -> list[int]:
        return [len(own.levels) for own in self._factors.values()]

    def _table(self, values: Floats) -> CellTable:
        return CellTable(values, {name: own.levels for name, own in self._factors.items()})

    @cached_property
    def counts(self) -> CellTable:
        return self._table(np.bincount(self._numbers, minlength=prod(self._shape) + 1)[:-1].astype(float))

    def means(self, values: Floats) -> CellTable:
        counts = self.counts.values
        sizes = np.append(counts, 1).clip(1)
        means = group_totals(values, self._numbers, len(sizes)) / sizes
        means += (
            group_totals(values - means[self._numbers], self._numbers, len(sizes)) / sizes
        )  # as `mean` does
        return self._table(np.where(counts > 0, means[:-1].astype(float), NA))

    def check_vectors(self) -> None:
        for name, variable in self._variables.items():
            if len(variable) > variable.row_count:
                hint = f"{name} is a matrix, so it has no cells."
                raise RFormulaError("arguments must have same length", hint=hint)

    def check_factors(self) -> bool:
        """Whether all the variables are factors, with R's warning if not."""
        if not self.is_categorical:
            warn(f"non-factors ignored: {', '.join(self._variables)}")
        return self.is_categorical


def cells_by_term(frame: ModelFrame, terms: Terms) -> dict[str, Cells]:
    return {label: Cells(frame, members) for label, members in zip(terms.term_labels, terms.members)}


def replication_of(terms: Mapping[str, Cells]) -> Any:
    """A Series of each term's rows in a cell, or a list with a table for the terms whose cells differ."""
    counts = {label: cells.counts for label, cells in terms.items() if cells.check_factors()}
    equal = {label: int(own.values[0]) for label, own in counts.items() if np.ptp(own.values) == 0}
    if len(equal) == len(counts):
        return named_series(np.array(list(equal.values()), int), list(equal))
    return NamedList({label: equal.get(label, counts.get(label)) for label in terms})


@sees_caller
def replications(
    site: CallSite,
    formula: Any,
    data: Any = None,
    na_action: Any = None,
    *,
    env: Mapping[str, Any] | None = None,
) -> Any:
    """How often each term's levels are repeated. The design is balanced if that is one number for each.

    >>> from rformula import replications, rprint
    >>> from rformula.datasets import npk
    >>> rprint(replications("~ N * P", npk))
      N   P N:P
     12  12   6
    """
    if isinstance(formula, pd.DataFrame | Frame) and data is None:
        formula, data = "~ .", formula
    data = as_data(data)
    # As in R, a missing value counts in any column of the data, whether the formula names it or not.
    given = data.by_name() if isinstance(data, Frame) else {}
    columns = {name: own for name, own in given.items() if own.kind != "list" and own.missing().any()}
    frame = frame_for_call(site, formula, data, na_action=na_action, env=env, columns=columns)
    counts = replication_of(cells_by_term(frame, frame.terms))
    return counts if len(counts) else None
