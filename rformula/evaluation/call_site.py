"""What R's `match.call` and `parent.frame` give: the call as it was written, and the caller's variables."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, wraps
from types import FrameType, MappingProxyType
from typing import Any, Concatenate, ParamSpec, TypeVar

from rformula.base.errors import calling_frame, invalid_argument
from rformula.base.keywords import refuse_unknown
from rformula.evaluation.environments import Environment
from rformula.evaluation.python_calls import written_arguments
from rformula.evaluation.python_variables import PythonEnvironment
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Node

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")


class CallSite:
    from_python = False
    # For `match.call`, where R code made the call: the function as it was named, and what is shown for any
    # argument that came through the caller's `...`.
    head: Node | None = None
    relayed: Mapping[str, Node] = MappingProxyType({})

    def __init__(self, scope: Environment, written: Mapping[str, Node], dots: Sequence[Node]) -> None:
        self._scope = scope
        self._arguments = written, dots

    @property
    def written(self) -> Mapping[str, Node]:
        """The expression of each argument that was given, by parameter name, as R would spell it."""
        return self._arguments[0]

    @property
    def dots(self) -> Sequence[Node]:
        """The expressions of the arguments that went to `*args`."""
        return self._arguments[1]

    def scope(self, env: Mapping[str, Any] | None = None) -> Environment:
        """The caller's variables, or those of `env` in their place."""
        if env is None:
            return self._scope
        if not isinstance(env, Mapping):
            raise invalid_argument("env", "a dict of names and values")
        return PythonEnvironment(lambda: [env], with_functions=True)

    def closure(self, tree: Node, env: Mapping[str, Any] | None = None) -> Environment | None:
        """The variables that a formula made by this call takes along."""
        return self.scope(env).kept_for([tree])


class _PythonCallSite(CallSite):
    from_python = True

    def __init__(
        self, frame: FrameType, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> None:
        frame = calling_frame(frame)
        self._call = frame, function, args, kwargs
        self._scope = PythonEnvironment(lambda: namespaces_of(frame))

    def closure(self, tree: Node, env: Mapping[str, Any] | None = None) -> Environment | None:
        frame = self._call[0]
        if env is not None:
            return super().closure(tree, env)
        # Globals outlive the call and may still change, so only a function's own variables are taken.
        own = [namespace for namespace in namespaces_of(frame) if namespace is not frame.f_globals]
        return CallSite(PythonEnvironment(lambda: own), {}, ()).closure(tree) if own else None

    @cached_property
    def _arguments(self) -> tuple[Mapping[str, Node], Sequence[Node]]:  # type: ignore[override]
        frame, function, args, kwargs = self._call
        positional, named = written_arguments(frame, function, args, kwargs)
        parameters = function.positional_names
        return dict(zip(parameters, positional)) | named, positional[len(parameters) :]


def namespaces_of(frame: FrameType) -> list[Mapping[str, Any]]:
    """The frame's variables, those of the running functions that it is written inside, and the globals."""
    found = [frame.f_locals]
    inner, outer = frame, frame.f_back
    while outer is not None and inner.f_code.co_flags & inspect.CO_NESTED:
        if any(constant is inner.f_code for constant in outer.f_code.co_consts):
            found.append(outer.f_locals)
            inner = outer
        outer = outer.f_back
    return [*found, frame.f_globals]


def sees_caller(body: Callable[Concatenate[CallSite, Arguments], Returned]) -> Callable[Arguments, Returned]:
    """Give a public function its CallSite as a first argument that users never pass."""
    signature = inspect.signature(body)
    parameters = list(signature.parameters.values())[1:]

    @wraps(body)
    def function(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Returned:
        refuse_unknown(body, kwargs)
        return body(_PythonCallSite(sys._getframe(1), function, args, kwargs), *args, **kwargs)

    function.__dict__.update(
        with_site=body,
        positional_names=[p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD],
        __signature__=signature.replace(parameters=parameters),
    )
    return function


def written(site: CallSite, *names: str) -> str:
    """The arguments as the caller wrote them, for the `data:` line."""
    return " and ".join(deparse(site.written[name], backtick=False) for name in names)
