"""The arguments of a graphics command. There are dozens, and each command hands most of them on."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from copy import copy
from typing import Any, NamedTuple

import numpy as np

from rformula.base.errors import missing_argument
from rformula.base.names import dotted_name
from rformula.base.numbers import Floats
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Function, Promises
from rformula.evaluation.matching import Supplied, match_arguments
from rformula.scripts.commands.graphics.labels import label_lines
from rformula.scripts.registry import command
from rformula.scripts.session import current_session
from rformula.syntax.deparser import deparse
from rformula.values.coercion import as_numbers
from rformula.values.from_python import as_r, as_vector
from rformula.values.results import opened
from rformula.values.vectors import Value, Vector, doubles

# R evaluates these late, in another place or not at all. Scripts even put a call of `abline` in `type`.
_LAZY = {"type", "panel.first", "panel.last", "subset", "expr"}
# The names of the arguments that the running command has looked at.
_heeded: ContextVar[set[str]] = ContextVar("heeded")
_ALWAYS_HEEDED = {"", "x", "formula", "subset", "expr", "ask"}  # a file has nobody to ask


class Arguments:
    """R's matching against `formals`. Whatever else has a name is a graphical parameter."""

    def __init__(self, formals: str, supplied: Sequence[Supplied], scope: Environment) -> None:
        names = formals.split()
        matched, extra = match_arguments(names, supplied)
        self.scope, self.supplied = scope, supplied
        self.dots = [item for item in extra if not item.is_empty]
        self.unnamed = [item for item in self.dots if not item.name]
        self.promises = {name: matched[name] for name in names if name in matched}
        self.promises |= {item.name: item for item in self.dots if item.name}

    def evaluated(self) -> Arguments:
        """Even an argument that changes nothing in the picture may draw random numbers, or fail."""
        eager = [item for name, item in self.promises.items() if name not in _LAZY]
        for item in (*eager, *self.unnamed):
            _ = item.value
        return self

    def __contains__(self, name: str) -> bool:
        return name in self.promises

    def __getitem__(self, name: str) -> Value:
        """None for an argument that was not given."""
        if (item := self.promises.get(name)) is None:
            return None
        heed([item])
        return item.value

    def kind(self, name: str) -> str | None:
        """None unless the argument is a vector or a list."""
        return value.kind if isinstance(value := self[name], Vector) else None

    def entries(self, name: str) -> dict[str, Value]:
        """Those of an argument that is a list with names."""
        return dict(zip(self[name].names or (), self[name].data)) if self.kind(name) == "list" else {}

    def vector(self, name: str) -> Vector:
        value = opened(self.required(name))
        return doubles([]) if value is None else as_vector(value, name)

    def required(self, name: str) -> Value:
        if name not in self:
            raise missing_argument(name)
        return self[name]

    def numbers(self, name: str, default: Any = ()) -> Floats:
        return np.array(default, float, ndmin=1) if self[name] is None else numbers_in(self[name], name)

    def number(self, name: str, default: float) -> float:
        values = self.numbers(name)
        return default if not len(values) or np.isnan(values[0]) else float(values[0])

    def flag(self, name: str, default: bool = False) -> bool:
        return bool(self.number(name, default))

    def text(self, name: str, default: str = "") -> str:
        return "\n".join(label_lines(self[name])) if self[name] is not None else default

    def written(self, name: str) -> str:
        """The argument as the script spells it."""
        node = self.promises[name].node if name in self else None
        return name if node is None else deparse(node, backtick=False)

    def _with(self, promises: dict[str, Supplied]) -> Arguments:
        changed = copy(self)
        changed.promises = promises
        return changed

    def replacing(self, **values: Any) -> Arguments:
        return self._with(self.promises | {name: Supplied.of(name, as_r(v)) for name, v in values.items()})

    def defaulting(self, **values: Any) -> Arguments:
        return self.replacing(**{name: value for name, value in values.items() if self[name] is None})

    def unless_given(self, **values: Any) -> Arguments:
        """As `defaulting`, but the script's own NULL stands."""
        return self.replacing(**{name: value for name, value in values.items() if name not in self})

    def only(self, *names: str) -> Arguments:
        return self._with({name: item for name, item in self.promises.items() if name in names})

    def picked(self, positions: Any, *names: str) -> Arguments:
        """With only some elements of these arguments, which are recycled: those of one series, say."""
        vectors = {name: as_vector(self[name], name) for name in names if self[name] is not None}
        own = {name: x.take(np.atleast_1d(positions) % len(x)) for name, x in vectors.items() if len(x)}
        return self.replacing(**own)

    def call(self, name: str, *values: Any, **named: Any) -> Value:
        """Call one of R's own functions, whatever the script has given that name."""
        function = current_session().library.find_function(name)
        assert isinstance(function, Function)
        passed = {dotted_name(key): as_r(each) for key, each in named.items()}
        return function(self.scope, *map(as_r, values), **passed)


Drawing = Callable[[Arguments], Any]
Dispatcher = Callable[[Sequence[Supplied], Environment], Any]


class Visible(NamedTuple):
    """A value that is printed, from a command whose values as a rule are not."""

    value: Any


def numbers_in(value: Value, name: str) -> Floats:
    return as_numbers(as_vector(opened(value), name))


def recycled(*columns: Any) -> list[Any]:
    """All as long as the longest, or all empty if one is."""
    count = max(map(np.size, columns)) if all(map(np.size, columns)) else 0
    return [np.resize(column, count) for column in columns]


def swapped_if(condition: Any, first: Any, second: Any) -> tuple[Any, Any]:
    """For what may run either way, as `x` and `y`."""
    return (second, first) if condition else (first, second)


def graphic(
    names: str, formals: str, invisible: bool = True, lazy: bool = False
) -> Callable[[Drawing], Drawing]:
    """Declare commands that take R's `formals`, up to the last that may be abbreviated or left unnamed.

    A `lazy` one evaluates its arguments itself, since beside a formula they may name columns.
    """

    def register(draw: Drawing) -> Drawing:
        @generic(names, invisible)
        def matched(supplied: Sequence[Supplied], scope: Environment) -> Any:
            given = Arguments(formals, supplied, scope)
            return draw(given if lazy else given.evaluated())

        return draw

    return register


def generic(names: str, invisible: bool = True) -> Callable[[Dispatcher], Dispatcher]:
    """Declare commands whose formals depend on their first argument. `Visible` overrides `invisible`."""

    def register(dispatch: Dispatcher) -> Dispatcher:
        for name in names.split():
            command(name)(_as_command(name, dispatch, invisible))
        return dispatch

    return register


def _as_command(name: str, dispatch: Dispatcher, invisible: bool) -> Callable[..., Value]:
    def run(scope: Environment, supplied: Promises) -> Value:
        session, heeded = current_session(), set(_ALWAYS_HEEDED)
        token = _heeded.set(heeded)
        try:
            with np.errstate(all="ignore"):
                value = dispatch(supplied, scope)
        finally:
            _heeded.reset(token)
        for item in supplied:
            if (item.name or "") not in heeded:
                session.notice(f"'{item.name}' has no effect in {name}()")
        session.reveal()
        if isinstance(value, Visible):
            return value.value
        return session.hide(as_r(value)) if invisible else value

    return run


def heed(items: Iterable[Supplied]) -> None:
    """Spare arguments the notice that they had no effect."""
    _heeded.get(set()).update(item.name or "" for item in items)


def first_value(supplied: Sequence[Supplied]) -> Value:
    """The argument that R dispatches on."""
    ranked = sorted(supplied, key=lambda item: {"x": 0, "height": 0, "formula": 0, None: 1}.get(item.name, 2))
    return ranked[0].value if ranked else None


def lacks(detail: str) -> None:
    current_session().notice(f"{detail} is not drawn; the script goes on without it")
