"""Functions as R code calls them. A built-in is a Python function whose signature says what it takes."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar, overload

from rformula.base.errors import RFormulaError, suggestion
from rformula.base.result import python_name
from rformula.evaluation.matching import DOTS, Supplied, match_arguments
from rformula.syntax.tree import Call, Node
from rformula.values.coercion import as_kind, as_numbers, as_texts, type_name
from rformula.values.from_python import as_r, returned_to_r
from rformula.values.results import as_data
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
    r_type = "closure"
    # Whether each row of the result depends on that row of the arguments alone.
    rowwise = False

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

    - `Value`, `Any`: the R value. `Vector`, `Frame`: the same, checked.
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
        self.name = name
        self.body = getattr(body, "with_site", body)
        self.rowwise = rowwise

    def __reduce__(self) -> tuple[Any, ...]:
        return _find_builtin, (self.name,)

    @cached_property
    def _parameters(self) -> list[tuple[str, str, inspect.Parameter]]:
        """Each parameter with its R name and the text of its annotation."""
        described = []
        for parameter in inspect.signature(self.body).parameters.values():
            wanted = str(parameter.annotation)
            variadic = wanted in ("Dots", "Promises") or parameter.kind in (
                parameter.VAR_POSITIONAL,
                parameter.VAR_KEYWORD,
            )
            described.append((DOTS if variadic else parameter.name.removesuffix("_"), wanted, parameter))
        return described

    @cached_property
    def formals(self) -> tuple[str, ...]:
        names = (
            name for name, wanted, _ in self._parameters if wanted not in ("Environment", "Call", "CallSite")
        )
        return tuple(dict.fromkeys(names))

    def apply(
        self,
        supplied: Sequence[Supplied],
        scope: Environment,
        call: Call | None = None,
        overrides: Mapping[str, Value] | None = None,
    ) -> Value:
        matched, extra = match_arguments(self.formals, supplied, python_name)
        for name, value in (overrides or {}).items():
            matched[name] = Supplied.of(name, value)
        positional: list[Any] = []
        named: dict[str, Any] = {}
        for name, wanted, parameter in self._parameters:
            if parameter.kind is parameter.VAR_POSITIONAL:
                positional += [_convert(item, wanted, name, scope) for item in extra if item.name is None]
                extra = [item for item in extra if item.name is not None]
            elif parameter.kind is parameter.VAR_KEYWORD:
                named |= {python_name(i.name): _convert(i, wanted, i.name, scope) for i in extra if i.name}
                extra = [item for item in extra if item.name is None]
            else:
                if wanted == "Dots":
                    value, extra = [Dot(item.name, item.value, item.node) for item in extra], []
                elif wanted == "Promises":
                    value, extra = extra, []
                elif wanted in ("Environment", "Call"):
                    value = scope if wanted == "Environment" else call
                elif wanted == "CallSite":
                    value = _call_site(scope, matched, extra)
                elif name in matched:
                    value = _convert(matched[name], wanted, name, scope)
                elif (value := parameter.default) is parameter.empty:
                    raise RFormulaError(f'argument "{name.replace("_", ".")}" is missing, with no default')
                if parameter.kind is parameter.KEYWORD_ONLY:
                    named[parameter.name] = value
                else:
                    positional.append(value)
        if extra:
            match_arguments((), extra)  # refuses whatever no parameter took
        return returned_to_r(self.body(*positional, **named))


def _call_site(scope: Environment, matched: Mapping[str, Supplied], extra: Sequence[Supplied]) -> Any:
    from rformula.evaluation.call_site import CallSite

    written = {name: item.node for name, item in matched.items() if item.node}
    written |= {python_name(item.name): item.node for item in extra if item.name and item.node}
    return CallSite(scope, written, [item.node for item in extra if item.node and not item.name])


def _convert(argument: Supplied, annotation: str, name: str, scope: Environment) -> Any:
    wanted = annotation.removesuffix(" | None")
    if wanted == "Supplied":
        return argument
    if wanted in ("Node", "RCode") and argument.node is not None:
        return argument.node
    value = argument.value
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
