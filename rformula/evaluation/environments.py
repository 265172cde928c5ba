"""Where names are found: in the data, then among the caller's variables, then among R's built-ins."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import Any

from rformula.base.names import python_name
from rformula.evaluation.constants import CONSTANTS
from rformula.evaluation.functions import BUILTINS, Function
from rformula.syntax.tree import Call, Node, Symbol, walk
from rformula.values.vectors import Frame, Value

ABSENT: Any = object()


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
