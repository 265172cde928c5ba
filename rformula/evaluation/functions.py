"""Functions as R code calls them. A built-in is a Python function whose signature says what it takes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar, overload

from rformula.base.errors import RFormulaError, missing_argument
from rformula.base.names import dotted_name, python_name
from rformula.evaluation.matching import Supplied, match_arguments, relayed_names, unused
from rformula.evaluation.parameters import CONTEXT, REQUIRED, Parameter, as_annotated, parameters_of
from rformula.evaluation.primitives import primitive_type
from rformula.evaluation.r_functions import not_found
from rformula.syntax.tree import Call, Node
from rformula.values.from_python import as_r
from rformula.values.results import returned_to_r
from rformula.values.to_python import to_python
from rformula.values.vectors import Value, Vector

if TYPE_CHECKING:
    from rformula.evaluation.environments import Environment

Body = TypeVar("Body", bound=Callable[..., Any])
# An argument that R leaves unevaluated: from Python, a string of R or else the values themselves.
RCode: TypeAlias = Any


class Dot(NamedTuple):
    name: str | None
    value: Value
    node: Node | None


Dots: TypeAlias = list[Dot]
Promises: TypeAlias = list[Supplied]


class Function:
    # Whether each row of the result depends on that row of the arguments alone.
    rowwise = False
    attributes: Mapping[str, Any] = MappingProxyType({})
    # Given the scope, the call and its arguments as code, it gives what `apply` would, and sooner.
    # It is used only where the arguments are all there, with no names and no `...`.
    shortcut: Callable[[Environment, Call, list[Node]], Value] | None = None

    @property
    def r_type(self) -> str:
        return primitive_type(self) or "closure"

    def apply(self, supplied: Sequence[Supplied], scope: Environment, call: Call | None = None) -> Value:
        raise NotImplementedError

    def __call__(self, scope: Environment, /, *values: Value, **named: Value) -> Value:
        """Call with values that are already at hand."""
        pairs = [*((None, value) for value in values), *named.items()]
        return self.apply([Supplied.of(name, value) for name, value in pairs], scope)


class PythonFunction(Function):
    """A function that the user passed in `env=`. It sees plain Python values."""

    def __init__(self, name: str, body: Callable[..., Any]) -> None:
        self.name = name
        self.body = body

    def apply(self, supplied: Sequence[Supplied], scope: Environment, call: Call | None = None) -> Value:
        positional = [to_python(item.value) for item in supplied if item.name is None]
        named = {python_name(item.name): to_python(item.value) for item in supplied if item.name}
        return as_r(self.body(*positional, **named))


class Builtin(Function):
    """One of our own. Its annotations say how R's arguments become Python's: see `parameters`."""

    def __init__(self, name: str, body: Callable[..., Any], rowwise: bool = False) -> None:
        self.name = self.__name__ = name
        self.body = getattr(body, "with_site", body)
        self.rowwise = rowwise

    def __reduce__(self) -> tuple[Any, ...]:
        return _find_builtin, (self.name,)

    @cached_property
    def _parameters(self) -> list[Parameter]:
        return parameters_of(self.body)

    @cached_property
    def formals(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(own.name for own in self._parameters if own.role not in CONTEXT))

    @cached_property
    def reads_code(self) -> bool:
        """Whether the function looks at its arguments as they were written."""
        return any(own.annotation.startswith(("CallSite", "Node", "RCode")) for own in self._parameters)

    @property
    def function_formals(self) -> list[str]:
        return [own.name for own in self._parameters if own.annotation.startswith("Function")]

    @cached_property
    def annotations(self) -> dict[str, str]:
        return {own.name: own.annotation for own in self._parameters}

    def takes_as_text(self, formal: str | None, label: str | None) -> bool:
        """Whether a Python caller gives this argument, which R leaves unevaluated, as a string of R."""
        if formal is None:
            return label in ("subset", "weights", "offset")
        return self.annotations[formal].startswith(("RCode", "Node"))

    def converted(self, argument: Supplied, annotation: str, name: str, scope: Environment) -> Any:
        value = as_annotated(argument, annotation, name)
        if annotation == "Function" or (annotation == "Function | None" and value is not None):
            return as_function(value, scope)
        return value

    def _without_last_gap(self, supplied: Sequence[Supplied]) -> Sequence[Supplied]:
        """A comma before the closing bracket means something to an index, and nothing to most functions."""
        if supplied[-1].name or not supplied[-1].is_empty or self.name.startswith("["):
            return supplied
        if self.name in ("c", "list", "sum"):
            raise RFormulaError(f"argument {len(supplied)} is empty")
        return supplied[:-1]

    def apply(
        self,
        supplied: Sequence[Supplied],
        scope: Environment,
        call: Call | None = None,
        overrides: Mapping[str, Value] | None = None,
    ) -> Value:
        if supplied and supplied[-1].node is None:
            supplied = self._without_last_gap(supplied)
        matched, extra = match_arguments(self.formals, supplied, python_name)
        if overrides:
            matched |= {name: Supplied.of(name, value) for name, value in overrides.items()}
        positional: list[Any] = []
        named: dict[str, Any] = {}
        for name, annotation, role, value, keyword in self._parameters:
            if role is None:
                if name in matched:
                    given = matched[name]
                    if keyword and not given.name:  # R has other arguments in that position
                        raise unused([given])
                    as_it_is = annotation == "Value"
                    value = given.value if as_it_is else self.converted(given, annotation, name, scope)
                elif value is REQUIRED:
                    raise missing_argument(dotted_name(name))
            elif role == "Environment":
                value = scope
            elif role == "Dots":
                value, extra = [Dot(item.name, item.value, item.node) for item in extra], []
            elif role == "Promises":
                value, extra = extra, []
            elif role == "Call":
                value = call
            elif role == "CallSite":
                value = _call_site(scope, call, supplied, matched, extra)
            elif role == "*":
                positional += [self.converted(i, annotation, name, scope) for i in extra if i.name is None]
                extra = [item for item in extra if item.name is not None]
                continue
            else:
                for item in extra:
                    if item.name:
                        named[python_name(item.name)] = self.converted(item, annotation, item.name, scope)
                extra = [item for item in extra if item.name is None]
                continue
            if keyword:
                named[keyword] = value
            else:
                positional.append(value)
        if extra:
            raise unused(extra)
        result = self.body(*positional, **named)
        return result if type(result) is Vector else returned_to_r(result)


def _call_site(
    scope: Environment,
    call: Call | None,
    supplied: Sequence[Supplied],
    matched: Mapping[str, Supplied],
    extra: Sequence[Supplied],
) -> Any:
    from rformula.evaluation.call_site import CallSite  # which needs environments, and they functions

    named = {**matched, **{python_name(item.name): item for item in extra if item.name}}
    written = {name: item.node for name, item in named.items() if item.node}
    site = CallSite(scope, written, [item.node for item in extra if item.node and not item.name])
    site.head = call and call.function
    if relayed := relayed_names(supplied, call):
        site.relayed = {name: relayed[item] for name, item in named.items() if item in relayed}
    return site


def as_function(value: Value, scope: Environment) -> Function:
    """R's `match.fun`."""
    if isinstance(value, Function):
        return value
    if isinstance(value, Vector) and value.kind == "character" and len(value) == 1:
        return scope.find_function(value.data[0]) or _find_builtin(value.data[0])
    raise RFormulaError("attempt to apply non-function")


# The functions that any formula may call, under their Python names. None of them loops for ever,
# changes anything or touches a file.
BUILTINS: dict[str, Builtin] = {}


def _find_builtin(name: str) -> Builtin:
    if python_name(name) not in BUILTINS:
        raise not_found(f'could not find function "{name}"', name, None, None, BUILTINS)
    return BUILTINS[python_name(name)]


@overload
def builtin(body: Body, /) -> Body: ...
@overload
def builtin(*names: str, rowwise: bool = False) -> Callable[[Body], Body]: ...
def builtin(*names: Any, rowwise: bool = False) -> Any:
    """Let formulas call a function, under its own name or under the R names given."""
    if names and callable(names[0]):
        return builtin()(names[0])

    def register(body: Body) -> Body:
        for name in names or [body.__name__.removesuffix("_")]:
            BUILTINS[python_name(name)] = Builtin(name, body, rowwise)
        return body

    return register
