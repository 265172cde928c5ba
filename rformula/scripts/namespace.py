"""R's other functions for Python values: `R.paste("a", 1)`. Ported scripts use them where pandas differs."""

from __future__ import annotations

import keyword
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, calling_frame, suggestion
from rformula.base.limits import LARGEST_INTEGER
from rformula.base.names import dotted_name, python_name
from rformula.design.formulas import Formula
from rformula.evaluation.builtins.logic import condition_holds
from rformula.evaluation.environments import ABSENT, Environment
from rformula.evaluation.evaluator import value_of
from rformula.evaluation.functions import Builtin, Function
from rformula.evaluation.matching import Supplied, match_arguments
from rformula.evaluation.python_calls import written_arguments
from rformula.evaluation.r_spelling import OPERATOR_NAMES
from rformula.scripts.callers import CallerVariables, session_for_python, value_among
from rformula.scripts.crossing import RFunction, RValue, for_python, for_r
from rformula.syntax.parser import parse
from rformula.syntax.tree import Argument, Call, Node, Symbol
from rformula.values.from_python import as_vector
from rformula.values.results import as_data

# The names of their further arguments are data, or are read as they are, so `a_b` is not R's `a.b`.
KEEP_LABELS = frozenset(
    """c list data_frame cbind rbind cbind_data_frame rbind_data_frame table ftable transform structure
    expand_grid interaction expression call switch ts_union ts_intersect tryCatch withCallingHandlers
    stopifnot mapply Map errorCondition warningCondition""".split()  # noqa: SIM905
)
# Each evaluates `expr` when it chooses, so Python gives it a function of no arguments.
DELAYING = frozenset(
    """replicate try tryCatch withCallingHandlers suppressWarnings suppressMessages system_time
    capture_output""".split()  # noqa: SIM905
)
# These write Python's int in full, as `rprint` does. To any other it is a double, as R's own 100000 is.
SPELLING_NUMBERS = frozenset(
    ["cat", "print", "paste", "paste0", "sprintf", "message", "toString", "as_character"]
)


def nullable(x: Any) -> Any:
    """Values that compare as R's do: NA where they are missing, and not False.

    >>> from rformula import nullable, rprint
    >>> rprint(nullable([1.0, None, 5.0]) > 2)
    [1] FALSE    NA  TRUE
    """
    x = x.data[0] if isinstance(x, RValue) and len(x) == 1 else x
    if np.ndim(x) == 0:
        return pd.NA if pd.isna(x) else x
    values = pd.Series(x, copy=False)
    # Text that is kept by Arrow would compare into a type that does not mix with the numbers' answers.
    return values.astype("Float64" if pd.api.types.is_numeric_dtype(values) else "string[python]").array


def takes_code(function: Function, formal: str | None, label: str | None) -> bool:
    """Whether Python gives this argument, which R leaves unevaluated, as a string of R."""
    function = getattr(function, "default", function)  # a generic passes its arguments on
    if not isinstance(function, Builtin) or function.name in ("$", "$<-"):
        return False
    if formal is None and python_name(function.name) in KEEP_LABELS:
        return function.name == "expression"
    return formal == "subset" or function.takes_as_text(formal, label)


def is_delayed(function: Function, formal: str | None) -> bool:
    name = python_name(getattr(function, "name", ""))
    if name == "ifelse":
        return formal in ("yes", "no")
    return name in DELAYING and formal in (("expr", "finally") if name != "capture_output" else (None,))


class _Given(NamedTuple):
    label: str | None
    value: Any
    code: Node | None = None  # as the caller wrote it


def call_from_python(caller: RFunction, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
    frame, function, session = calling_frame(sys._getframe()), caller.r_function, session_for_python()
    scope = Environment(parent=CallerVariables(frame, session.workspace))
    positional: Sequence[Node | None] = [None] * len(args)
    named: Mapping[str, Node | None] = dict.fromkeys(kwargs)
    if _may_read_code(function):  # finding the text of a call is slow
        positional, named = written_arguments(frame, caller, tuple(args), dict(kwargs))
    given = [
        own if isinstance(own, _Given) else _Given(None, own, node) for own, node in zip(args, positional)
    ]
    given += [_Given(_label(function, key), value, named[key]) for key, value in kwargs.items()]
    if python_name(caller.__name__) in SPELLING_NUMBERS:
        given = [
            own._replace(value=np.int64(own.value)) if _is_small_int(own.value) else own for own in given
        ]
    supplied = [_supplied(*own, scope) for own in given]
    _leave_unevaluated(function, supplied, [own.value for own in given], scope)
    name = Symbol(getattr(function, "name", "FUN"))
    call = Call(name, tuple(Argument(item.name, item.node) for item in supplied))
    with session.active(), np.errstate(all="ignore"):
        return for_python(function.apply(supplied, scope, call))


def _is_small_int(value: Any) -> bool:
    return type(value) is int and abs(value) <= LARGEST_INTEGER


def _may_read_code(function: Function) -> bool:
    """Whether it may look at the text of its arguments, to name a column or to print it."""
    if not isinstance(function, Builtin) or python_name(function.name) in KEEP_LABELS - {"c", "list"}:
        return True
    if function.name in OPERATOR_NAMES.values() and "$" not in function.name:
        return False
    has_methods = hasattr(function, "default") and function.name not in ("c", "length", "mean")
    unevaluated = ("Call", "Node", "RCode", "Supplied", "Promises")
    return has_methods or any(own.startswith(unevaluated) for own in function.annotations.values())


def _label(function: Function, key: str) -> str:
    """R's name for a keyword."""
    key = _unescaped(key)
    if isinstance(function, Builtin):
        return key if python_name(function.name) in KEEP_LABELS else dotted_name(key)
    return next((own for own in getattr(function, "formals", ()) if python_name(own) == key), key)


def _supplied(label: str | None, value: Any, node: Node | None, scope: Environment) -> Supplied:
    if value is Ellipsis:  # a subscript that is left out
        return Supplied(label, None, scope, None)
    if isinstance(value, Formula):
        value = replace(value, scope=scope if value.scope is None else value.scope.in_front_of(scope))
        node = value.tree
    supplied = Supplied.of(label, for_r(value), node)
    supplied.scope = scope
    return supplied


def _leave_unevaluated(
    function: Function, supplied: list[Supplied], values: list[Any], scope: Environment
) -> None:
    if not isinstance(function, Builtin) or not any(isinstance(own, str) or callable(own) for own in values):
        return
    matched, _ = match_arguments(function.formals, supplied, python_name)
    takers = {id(item): formal for formal, item in matched.items()}
    for place, (item, value) in enumerate(zip(supplied, values)):
        formal = takers.get(id(item))
        if isinstance(value, str) and takes_code(function, formal, item.name):
            supplied[place] = Supplied(item.name, parse(value), scope, value_of)
        elif callable(value) and function.name == "curve" and place == 0:
            supplied[place] = Supplied.of(item.name, item.value)  # a function, whatever its text
        elif callable(value) and is_delayed(function, formal):
            holder = Environment({"delayed": item.value}, scope)
            supplied[place] = Supplied(item.name, Call(Symbol("delayed"), ()), holder, value_of)


def _r_name(name: str) -> str:
    if name in OPERATOR_NAMES:
        return OPERATOR_NAMES[name]
    if name.startswith("set_") and name != "set_seed":
        return f"{name.removeprefix('set_')}<-"
    return _unescaped(name)


def _unescaped(name: str) -> str:
    """`class` for `class_`."""
    return name[:-1] if name.endswith("_") and keyword.iskeyword(name[:-1]) else name


class _Namespace(ModuleType):
    """The library of scripts is imported on first use, which spares `import rformula` its time."""

    def __getattr__(self, name: str) -> Any:
        from rformula.scripts.library import function_named, function_names

        if name.startswith("_"):
            raise AttributeError(name)
        if (function := function_named(_r_name(name))) is not None:
            return self.__dict__.setdefault(name, RFunction(function))
        if name in ("NaN", "NA_integer_", "NA_character_"):
            return RValue((missing := value_of(parse(name), Environment())).kind, missing.data)
        session = session_for_python()
        for spelling in (dotted_name(name), name):  # a constant or a data set
            with session.active():
                if (value := session.library.find(spelling)) is not ABSENT:
                    return for_python(value)
        near = suggestion(name, map(python_name, function_names())) or ""
        raise AttributeError(f'could not find function "{name}". {near}'.strip())

    def __dir__(self) -> list[str]:
        from rformula.scripts.library import function_names

        functions = filter(str.isidentifier, map(python_name, function_names()))
        return ["each", "holds", "named", "prompt", *OPERATOR_NAMES, *functions]

    @staticmethod
    def each(values: Any) -> Iterator[Any]:
        """What R's `for` goes through, be it a list, a matrix, a single value or None."""
        from rformula.scripts.commands.language.control import elements

        return iter(()) if values is None else map(for_python, elements(as_data(for_r(values))))

    @staticmethod
    def holds(test: Any) -> bool:
        """The test of R's `if`, to which NA and any length but one are errors."""
        return condition_holds(as_vector(for_r(test) if test is not None else [], "condition"))

    @staticmethod
    def named(**argument: Any) -> _Given:
        """A named argument that goes before an unnamed one: `R.cbind(R.named(OR=b), limits)`."""
        if len(argument) != 1:
            raise RFormulaError("R.named takes exactly one named argument")
        return _Given(*argument.popitem())

    @staticmethod
    def prompt(code: str) -> None:
        """Run R code among the caller's variables, and print its value unless that is invisible."""
        value_among(sys._getframe(1), code, {}, printing=True)


R: Any = _Namespace("R", __doc__)
