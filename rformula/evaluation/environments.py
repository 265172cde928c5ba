"""Where names are found: in the data, then among the caller's variables, then among R's built-ins."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import Any

import pandas as pd

from rformula.base.errors import RFormulaError
from rformula.base.result import python_name
from rformula.evaluation.constants import CONSTANTS
from rformula.evaluation.functions import BUILTINS, Function, PythonFunction
from rformula.syntax.tree import Call, Node, Symbol, walk
from rformula.values.from_python import as_r, is_data
from rformula.values.results import opened
from rformula.values.vectors import Frame, Value

ABSENT: Any = object()
# A module may hold, under this name, a dict of R's spellings for variables that Python spells otherwise.
R_NAMES = "R_NAMES"


class Environment:
    r_type = "environment"
    attributes: Mapping[str, Any] = MappingProxyType({})
    # Whether R would keep the variables in a hash table, which decides the order that it lists them in.
    is_hashed = True

    def __init__(self, variables: dict[str, Value] | None = None, parent: Environment | None = None) -> None:
        self.variables = {} if variables is None else variables
        self.parent = parent

    def own(self, name: str) -> Value:
        return self.variables.get(name, ABSENT)

    def own_function(self, name: str) -> Function | None:
        value = self.variables.get(name)
        return value if isinstance(value, Function) else None

    def own_names(self) -> list[str]:
        return list(self.variables)

    def own_function_names(self) -> list[str]:
        return [name for name, value in self.variables.items() if isinstance(value, Function)]

    def chain(self) -> Iterator[Environment]:
        scope: Environment | None = self
        while scope is not None:
            yield scope
            scope = scope.parent

    def find(self, name: str) -> Value:
        """The value of a name, or ABSENT."""
        scope: Environment | None = self
        while scope is not None:
            if (value := scope.own(name)) is not ABSENT:
                return value
            scope = scope.parent
        return CONSTANTS[name] if name in CONSTANTS else BUILTINS.get(python_name(name), ABSENT)

    def find_function(self, name: str) -> Function | None:
        """As in R, a variable does not hide a function of the same name."""
        scope: Environment | None = self
        while scope is not None:
            if (function := scope.own_function(name)) is not None:
                return function
            scope = scope.parent
        return BUILTINS.get(python_name(name))

    def stand_in(self, call: Call) -> Function | None:
        """A function to use for this one call, in place of the one that it names."""
        return None

    def beside(self, data: Frame) -> Environment:
        """The same variables, as they are seen from a data frame."""
        return self

    def in_front_of(self, other: Environment) -> Environment:
        """These variables, with `other` to fall back on."""
        return self if other is self else _Fallback(self, other)

    def kept_for(self, trees: Iterable[Node], besides: Collection[str] = ()) -> Environment:
        """`kept`, for expressions that have not been evaluated yet."""
        for node in (node for tree in trees for node in walk(tree)):
            if isinstance(node, Symbol) and node.name not in besides:
                self.find(node.name)
            elif isinstance(node, Call) and node.name:
                self.find_function(node.name)
        return self.kept()

    def kept(self) -> Environment:
        """What a fit holds on to, so that it can evaluate its formula on new data."""
        return self


class _Fallback(Environment):
    def __init__(self, first: Environment, second: Environment) -> None:
        super().__init__(
            first.variables, second if first.parent is None else first.parent.in_front_of(second)
        )
        self._first, self._second = first, second

    def own(self, name: str) -> Value:
        return self._first.own(name)

    def own_function(self, name: str) -> Function | None:
        return self._first.own_function(name)

    def kept(self) -> Environment:
        return self._first.kept().in_front_of(self._second.kept())


class DataEnvironment(Environment):
    """The columns of a data frame, in front of another environment."""

    def __init__(self, frame: Frame, parent: Environment, unread: tuple[str, ...] = ()) -> None:
        super().__init__(parent=parent)
        self._unread = unread
        self.frame = frame

    def own(self, name: str) -> Value:
        if name in self.variables:
            return self.variables[name]
        column = self.frame.column(name)
        return ABSENT if column is None else column

    def own_names(self) -> list[str]:
        return [*self.frame.names, *self._unread]

    def stand_in(self, call: Call) -> Function | None:
        return self.parent.stand_in(call) if self.parent else None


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
