"""Functions written in R."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from rformula.base.errors import RFormulaError, Unsupported
from rformula.evaluation.environments import ABSENT, Environment
from rformula.evaluation.evaluator import value_of
from rformula.evaluation.functions import Function
from rformula.evaluation.matching import DOTS, Supplied, match_arguments
from rformula.scripts.session import current_session, running_session
from rformula.syntax.tree import Argument, Call, Lambda, Node, Symbol
from rformula.values.vectors import Value, texts

_DEEPEST_CALLS = 1700  # about where R's limit of 5,000 nested expressions stops a simple recursion


class Return(BaseException):
    """Leaves the function that `scope` belongs to, with a value."""

    def __init__(self, value: Value, scope: Environment) -> None:
        self.value = value
        self.scope = scope


class MissingArgument(RFormulaError):
    """An argument that was left out has been read."""


class LoopExit(BaseException):
    """`next`, which goes on, or `break`."""

    def __init__(self, goes_on: bool) -> None:
        self.goes_on = goes_on


class Dispatch(NamedTuple):
    """How a method was reached: its generic, and the classes that are left for `NextMethod`."""

    generic: str
    classes: Sequence[str]


def match_own_arguments(
    formals: Sequence[str], supplied: Sequence[Supplied]
) -> tuple[dict[str, Supplied], list[Supplied]]:
    """For a function of the script's own, an unused argument is an error in R too, which `try` may catch."""
    try:
        return match_arguments(formals, supplied)
    except Unsupported as error:
        raise RFormulaError(error.message, hint=error.hint) from None


class CallEnvironment(Environment):
    """The variables of one call. An argument is evaluated when it is first read."""

    dispatch: Dispatch | None = None
    is_hashed = False

    def __init__(
        self, closure: Closure, supplied: Sequence[Supplied], caller: Environment, call: Call | None
    ) -> None:
        super().__init__(parent=closure.scope)
        self.closure, self.supplied, self.caller, self.call = closure, supplied, caller, call
        self.given, dots = match_own_arguments(closure.formals, supplied)
        self.on_exit: list[Node] = []
        for name, default in closure.definition.parameters:
            if name is not None:
                self.variables[name] = (
                    dots if name == DOTS else self.given.get(name) or Supplied(name, default, self, value_of)
                )

    def as_called(self) -> Call:
        """R's `sys.call`. A function that a command called has no call of its own, and goes by `FUN`."""
        arguments = (Argument(item.name, item.node) for item in self.supplied)
        return self.call or Call(Symbol("FUN"), tuple(arguments))

    def own(self, name: str) -> Value:
        value = self.variables.get(name, ABSENT)
        if type(value) is not Supplied:
            return value
        if value.is_empty:
            raise MissingArgument(f'argument "{name}" is missing, with no default')
        return value.value

    def own_function(self, name: str) -> Function | None:
        held = self.variables.get(name)
        value = held.value if type(held) is Supplied and not held.is_empty else held
        return value if isinstance(value, Function) else None


@dataclass(frozen=True, eq=False)
class Closure(Function):
    definition: Lambda
    scope: Environment
    attributes: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def formals(self) -> tuple[str, ...]:
        return tuple(str(parameter.name) for parameter in self.definition.parameters)

    def apply(
        self,
        supplied: Sequence[Supplied],
        scope: Environment,
        call: Call | None = None,
        dispatch: Dispatch | None = None,
    ) -> Value:
        if (session := running_session()) is None:  # a fit may call the function after its script has ended
            with current_session().active():
                return self.apply(supplied, scope, call, dispatch)
        if len(session.calls) >= _DEEPEST_CALLS:
            raise RFormulaError("evaluation nested too deeply: infinite recursion / options(expressions=)?")
        own = CallEnvironment(self, supplied, scope, call)
        if dispatch:
            own.dispatch, own.variables[".Generic"] = dispatch, texts([dispatch.generic])
        session.calls.append(own)
        session.reveal()
        try:
            try:
                return value_of(self.definition.body, own)
            finally:
                if own.on_exit:
                    with session.visibility_kept():
                        for node in own.on_exit:
                            value_of(node, own)
        except Return as leaving:
            if leaving.scope is not own:
                raise
            return leaving.value
        finally:
            session.calls.pop()


def running_call(scope: Environment) -> CallEnvironment | None:
    """The call whose body holds the code that is being evaluated in `scope`."""
    return next((own for own in scope.chain() if isinstance(own, CallEnvironment)), None)


def is_gap(argument: Supplied) -> bool:
    """Whether the argument only hands on one that its own caller left out, and that has no default."""
    if not (isinstance(argument.node, Symbol) and isinstance(argument.scope, CallEnvironment)):
        return False
    held = argument.scope.variables.get(argument.node.name)
    return type(held) is Supplied and (held.is_empty or (held.scope is not argument.scope and is_gap(held)))


def user_method(generic: str, classes: Sequence[str], scope: Environment) -> Closure | None:
    """The S3 method that the script has defined for the first of the classes that has one."""
    methods = (scope.find_function(f"{generic}.{kind}") for kind in classes)
    return next((method for method in methods if isinstance(method, Closure)), None)
