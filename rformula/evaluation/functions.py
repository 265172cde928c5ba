"""Functions as R code calls them. A built-in is a Python function whose signature says what it takes."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar, overload

from rformula.base.errors import RFormulaError, suggestion
from rformula.base.result import python_name
from rformula.evaluation.matching import DOTS, Supplied, match_arguments, relayed_names
from rformula.evaluation.primitives import primitive_type
from rformula.syntax.tree import Call, Node
from rformula.values.coercion import as_kind, as_numbers, as_texts, type_name
from rformula.values.from_python import as_r
from rformula.values.results import as_data, returned_to_r
from rformula.values.to_python import to_python
from rformula.values.vectors import Value, Vector

if TYPE_CHECKING:
    from rformula.evaluation.environments import Environment

Body = TypeVar("Body", bound=Callable[..., Any])
# An argument that R leaves unevaluated: from Python, a string of R or else the values themselves.
RCode: TypeAlias = Any
_CONTEXT = ("Environment", "Call", "CallSite")
_STARS: dict[Any, str] = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}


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
    """Each parameter's annotation decides what the Python function receives for R's argument:

    - `Value`: the R value. `Vector`, `Frame`: the same, checked. `Any`: the same, or the Result behind it.
    - `bool`, `int`, `float`, `str`: a single Python value. With `| None`, NULL gives None.
    - `Function`: a function, found by its name where it is given as text.
    - `Node`, `RCode`: the unevaluated expression. `Supplied`: the argument, to evaluate if needed.
    - `Dots`: R's `...`, with names and expressions. So are `*args` and `**kwargs`, without them.
      `Promises` is `...` with nothing evaluated yet.
    - `Environment`, `Call`, `CallSite`: not R's arguments, but the calling environment and the call.
    - anything else: the plain Python value.

    R's `na.rm` is `na_rm`, and a trailing underscore (`from_`, `sum_`) is not part of R's name.
    The result may be an R value or a plain Python one.
    """

    def __init__(self, name: str, body: Callable[..., Any], rowwise: bool = False) -> None:
        self.name = self.__name__ = name
        self.body = getattr(body, "with_site", body)
        self.rowwise = rowwise

    def __reduce__(self) -> tuple[Any, ...]:
        return _find_builtin, (self.name,)

    @cached_property
    def _parameters(self) -> list[_Parameter]:
        return [_described(parameter) for parameter in inspect.signature(self.body).parameters.values()]

    @cached_property
    def formals(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(own.name for own in self._parameters if own.role not in _CONTEXT))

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
        return _convert(argument, annotation, name, scope)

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
                        match_arguments((), [given])
                    value = (
                        given.value
                        if annotation == "Value"
                        else self.converted(given, annotation, name, scope)
                    )
                elif value is inspect.Parameter.empty:
                    raise RFormulaError(f'argument "{name.replace("_", ".")}" is missing, with no default')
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
            match_arguments((), extra)  # refuses whatever no parameter took
        result = self.body(*positional, **named)
        return result if type(result) is Vector else returned_to_r(result)


class _Parameter(NamedTuple):
    name: str  # as R code gives it, but for the dots in it
    annotation: str
    role: str | None  # for any that is not one ordinary argument
    default: Any
    keyword: str | None  # its own name, if it cannot be given by position


def _described(parameter: inspect.Parameter) -> _Parameter:
    annotation = str(parameter.annotation)
    role = _STARS.get(parameter.kind) or (
        annotation if annotation in (*_CONTEXT, "Dots", "Promises") else None
    )
    name = DOTS if role and role not in _CONTEXT else parameter.name.removesuffix("_")
    keyword = parameter.name if parameter.kind is parameter.KEYWORD_ONLY else None
    return _Parameter(name, annotation, role, parameter.default, keyword)


def _call_site(
    scope: Environment,
    call: Call | None,
    supplied: Sequence[Supplied],
    matched: Mapping[str, Supplied],
    extra: Sequence[Supplied],
) -> Any:
    from rformula.evaluation.call_site import CallSite

    named = {**matched, **{python_name(item.name): item for item in extra if item.name}}
    written = {name: item.node for name, item in named.items() if item.node}
    site = CallSite(scope, written, [item.node for item in extra if item.node and not item.name])
    site.head = call and call.function
    if relayed := relayed_names(supplied, call):
        site.relayed = {name: relayed[item] for name, item in named.items() if item in relayed}
    return site


def _convert(argument: Supplied, annotation: str, name: str, scope: Environment) -> Any:
    wanted = annotation.removesuffix(" | None")
    if wanted == "Supplied":
        return argument
    if wanted in ("Node", "RCode") and argument.node is not None:
        return argument.node
    value = argument.value
    if wanted == "Vector" and isinstance(value, Vector):
        return value
    if wanted == "Any" and isinstance(value, Vector) and value.origin is not None:
        return value.origin
    if wanted in ("Value", "Any", "RCode") or (value is None and wanted != annotation):
        return value
    if wanted == "Function":
        return as_function(value, scope)
    if not isinstance(value, Vector) and wanted in ("Vector", "Frame", "bool", "int", "float", "str"):
        value = as_data(value)
    if wanted in ("Vector", "Frame"):
        if value is None and wanted == "Vector":
            return Vector("logical", as_r([]).data)
        if isinstance(value, Vector) and (wanted == "Vector" or "data.frame" in value.classes):
            return value
        raise RFormulaError(f"invalid 'type' ({type_name(value)}) of argument '{name}'")
    if wanted not in ("bool", "int", "float", "str"):
        return to_python(value)
    if isinstance(value, Vector) and len(value) == 1 and not value.missing()[0]:
        if wanted == "str":
            return as_texts(value)[0]
        number = float(as_kind(value, "logical")[0] if wanted == "bool" else as_numbers(value)[0])
        if abs(number) < float("inf") or (wanted == "float" and number == number):
            return {"bool": bool, "int": int, "float": float}[wanted](number)
    kind = {"bool": "TRUE or FALSE", "str": "one string"}.get(wanted, "one number")
    raise RFormulaError(f"invalid '{name.replace('_', '.')}' argument", hint=f"It must be {kind}.")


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
        raise RFormulaError(f'could not find function "{name}"', hint=suggestion(name, BUILTINS))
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
