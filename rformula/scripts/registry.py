"""The functions that scripts have and formulas do not: they may loop, assign, print and use files."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, overload

from rformula.base.names import dotted_name, python_name
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Body, Builtin
from rformula.evaluation.matching import Supplied
from rformula.evaluation.primitives import primitive_type
from rformula.scripts.code import embedded
from rformula.scripts.session import Session, current_session
from rformula.syntax.tree import Argument, Call, Constant, Node, Symbol
from rformula.values.code import tree_of
from rformula.values.vectors import Value

Key = TypeVar("Key")
Entry = TypeVar("Entry")


class Registry(dict[Key, Entry]):
    """It refuses a second entry under one key, since the order of imports would decide which holds."""

    def __setitem__(self, key: Key, entry: Entry) -> None:
        if key in self:
            raise ValueError(f"{key!r} is registered twice")
        super().__setitem__(key, entry)


# Under their Python names. A command hides a built-in or a public function of the same name.
COMMANDS: Registry[str, Builtin] = Registry()
# Our methods of each generic function, by R's class or Python's type of the first argument.
METHODS: defaultdict[str, Registry[str | type, Builtin]] = defaultdict(Registry)
# R's variables whose values depend on the session, such as `.GlobalEnv`.
CHANGING: Registry[str, Callable[[Session], Value]] = Registry()
# The few of R's own names that have an underscore.
UNDERSCORED = {"seq_along", "seq_len", "rep_len", "cairo_pdf", "get_all_vars", "f_test", ".row_names_info"}


class Command(Builtin):
    def __init__(self, name: str, body: Callable[..., Any], invisible: bool = False) -> None:
        super().__init__(name, body)
        self.invisible = invisible

    def __reduce__(self) -> tuple[Any, ...]:
        return _named, (self.name,)

    def apply(
        self, supplied: Sequence[Supplied], scope: Environment, call: Call | None = None, *more: Any
    ) -> Value:
        value = Builtin.apply(self, supplied, scope, call, *more)
        return current_session().hide(value) if self.invisible else value


class Keyword(Command):
    """A part of the syntax, such as `if`. Its body takes the scope, and each of its arguments as code."""

    def __init__(self, name: str, body: Callable[..., Any]) -> None:
        super().__init__(name, body)
        self.shortcut = lambda scope, _, operands: body(scope, *operands)

    def apply(
        self, supplied: Sequence[Supplied], scope: Environment, call: Call | None = None, *more: Any
    ) -> Value:
        # Arguments that came through `...` belong to the scope where they were written.
        origin = next((argument.scope for argument in supplied if argument.scope), scope)
        code = (argument.node if argument.scope else embedded(argument.value) for argument in supplied)
        return self.body(origin, *code)


def _named(name: str) -> Any:
    from rformula.scripts.library import function_named  # which imports every command

    return function_named(name)


@overload
def command(body: Body, /) -> Body: ...
@overload
def command(*names: str, invisible: bool = False) -> Callable[[Body], Body]: ...
def command(*names: Any, invisible: bool = False) -> Any:
    """`builtin`, for scripts alone. The value of an `invisible` command is not printed at the top level."""
    if names and callable(names[0]):
        return command()(names[0])

    def register(body: Body) -> Body:
        for name in names or [body.__name__.removesuffix("_")]:
            COMMANDS[python_name(name)] = Command(name, body, invisible)
        return body

    return register


def method(generic: str, *kinds: str | type) -> Callable[[Body], Body]:
    """Stand in for one of `dispatch.GENERICS`, where the first argument is of one of the kinds."""

    def register(body: Body) -> Body:
        for kind in kinds:
            METHODS[generic][kind] = Command(generic, body)
        return body

    return register


def keyword(*names: str) -> Callable[[Body], Body]:
    def register(body: Body) -> Body:
        for name in names:
            COMMANDS[name] = Keyword(name, body)
        return body

    return register


def r_name(function: Builtin) -> str:
    """Nearly all of R's names have dots where ours have underscores."""
    return function.name if function.name in UNDERSCORED else dotted_name(function.name)


@tree_of.register
def _own_name(function: Builtin) -> Node:
    name = r_name(function)
    if not primitive_type(function):
        return Symbol(name)
    return Call(Symbol(".Primitive"), (Argument(None, Constant(name, "character")),))
