"""The variables of a Python caller, as a formula sees them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from rformula.base.errors import RFormulaError
from rformula.base.names import python_name
from rformula.evaluation.environments import ABSENT, Environment
from rformula.evaluation.functions import Function, PythonFunction
from rformula.values.from_python import as_r, is_data
from rformula.values.results import opened
from rformula.values.vectors import Frame, Value

# A module may hold, under this name, a dict of R's spellings for variables that Python spells otherwise.
R_NAMES = "R_NAMES"


class PythonEnvironment(Environment):
    """Python variables, read only when a name is asked for. Anything but data stays out of reach."""

    def __init__(
        self,
        namespaces: Callable[[], list[Mapping[str, Any]]],
        with_functions: bool = False,
        index: pd.Index | None = None,
    ) -> None:
        super().__init__()
        self._namespaces = namespaces
        self._with_functions = with_functions
        self._index = index

    def beside(self, data: Frame) -> PythonEnvironment:
        """The same variables, with each Series that is as long as the data lined up with its rows."""
        return PythonEnvironment(self._namespaces, self._with_functions, data.index)

    def raw(self, name: str) -> Any:
        namespaces = self._namespaces()
        declared = namespaces[-1].get(R_NAMES, {}) if namespaces else {}
        spellings = [own for own, in_r in declared.items() if in_r == name] or (name, python_name(name))
        for namespace in namespaces:
            for spelling in spellings:
                if spelling in namespace:
                    return namespace[spelling]
        return ABSENT

    def own(self, name: str) -> Value:
        if name not in self.variables:
            value = self.raw(name)
            if not is_data(value):
                return self.own_function(name) or ABSENT
            if isinstance(value, pd.Series) and self._index is not None and len(value) == len(self._index):
                value = aligned(value, self._index, name)
            self.variables[name] = opened(as_r(value))
        return self.variables[name]

    def own_function(self, name: str) -> Function | None:
        if self._with_functions and name not in self.variables and callable(value := self.raw(name)):
            self.variables[name] = value if isinstance(value, Function) else PythonFunction(name, value)
        return super().own_function(name)

    def own_names(self) -> list[str]:
        found = (item for namespace in self._namespaces() for item in list(namespace.items()))
        return [name for name, value in found if not name.startswith("_") and is_data(value)]

    def kept(self) -> Environment:
        return Environment(dict(self.variables))


def aligned(series: pd.Series, index: pd.Index, name: str) -> pd.Series:
    """The Series in the order of the data's rows."""
    if series.index.equals(index):
        return series
    if (
        len(series) == len(index)
        and series.index.is_unique
        and index.is_unique
        and index.isin(series.index).all()
    ):
        return series.reindex(index)
    raise RFormulaError(
        f"the row labels of '{name}' differ from those of 'data'",
        hint="A Series is matched to the data by label. To match by position, pass its .to_numpy().",
    )
