"""R's other functions for Python values: `R.paste("a", 1)`. Ported scripts use them where pandas differs."""

from __future__ import annotations

import keyword
import sys
from dataclasses import replace
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.errors import suggestion
from rformula.base.result import python_name
from rformula.design.formulas import Formula
from rformula.evaluation.environments import ABSENT, Environment
from rformula.evaluation.evaluator import value_of
from rformula.evaluation.functions import Builtin, Function
from rformula.evaluation.matching import Supplied, match_arguments
from rformula.evaluation.python_calls import written_arguments
from rformula.evaluation.r_spelling import OPERATOR_NAMES
from rformula.scripts.entry import among_variables_of, as_r_argument, out_of_r
from rformula.syntax.parser import parse
from rformula.syntax.tree import Argument, Call, Symbol


def nullable(x: Any) -> Any:
    """Values that compare as R's do: NA where they are missing, and not False.

    >>> from rformula import nullable, rprint
    >>> rprint(nullable([1.0, None, 5.0]) > 2)
    [1] FALSE    NA  TRUE
    """
    if np.ndim(x) == 0:
        return pd.NA if pd.isna(x) else x
    values = pd.Series(x, copy=False)
    return values.astype("Float64" if pd.api.types.is_numeric_dtype(values) else "string").array


def _r_name(name: str) -> str:
    if name in OPERATOR_NAMES:
        return OPERATOR_NAMES[name]
    if name.startswith("set_") and name != "set_seed":
        return f"{name.removeprefix('set_')}<-"
    return name[:-1] if keyword.iskeyword(name[:-1]) and name.endswith("_") else name


@cache
def _for_python(name: str) -> Any:
    from rformula.scripts.library import function_named, function_names

    function = function_named(_r_name(name))
    if function is None:
        constant = Environment().find(name.replace("_", "."))
        if constant is ABSENT:
            near = suggestion(name, map(python_name, function_names())) or ""
            raise AttributeError(f'could not find function "{name}". {near}'.strip())
        return out_of_r(constant)

    described = getattr(function, "default", function)  # a generic passes its arguments on

    def call(*args: Any, **kwargs: Any) -> Any:
        frame = sys._getframe(1)
        positional, named = written_arguments(frame, call, args, kwargs)
        with among_variables_of(frame, [*positional, *named.values()]) as scope, np.errstate(all="ignore"):
            given = [
                *((None, *pair) for pair in zip(args, positional)),
                *(
                    (_r_name(key) if key.endswith("_") else key, value, named[key])
                    for key, value in kwargs.items()
                ),
            ]
            supplied = [_supplied(label, value, node, scope) for label, value, node in given]
            _parse_code(described, supplied, [value for _, value, _ in given], scope)
            return out_of_r(function.apply(supplied, scope, _call_node(name, supplied)))

    call.__name__ = call.__qualname__ = name
    call.__dict__.update(positional_names=(), r_function=function)
    return call


def _call_node(name: str, supplied: list[Supplied]) -> Any:
    return Call(Symbol(_r_name(name)), tuple(Argument(item.name, item.node) for item in supplied))


def _supplied(label: str | None, value: Any, node: Any, scope: Environment) -> Supplied:
    if value is Ellipsis:  # a subscript that is left out
        return Supplied(label, None, scope, None)
    if isinstance(value, Formula):
        value = replace(value, scope=scope if value.scope is None else value.scope.in_front_of(scope))
        node = value.tree
    supplied = Supplied.of(label, as_r_argument(value))
    supplied.node, supplied.scope = node, scope
    return supplied


def _parse_code(function: Function, supplied: list[Supplied], values: list[Any], scope: Environment) -> None:
    """What R leaves unevaluated is given as a string of R."""
    if isinstance(function, Builtin) and any(isinstance(value, str) for value in values):
        matched, _ = match_arguments(function.formals, supplied, python_name)
        takers = {id(item): formal for formal, item in matched.items()}
        for place, (item, value) in enumerate(zip(supplied, values)):
            if isinstance(value, str) and function.takes_as_text(takers.get(id(item)), item.name):
                supplied[place] = Supplied(item.name, parse(value), scope, value_of)


class _Namespace(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self.__dict__.setdefault(name, _for_python(name))

    def __dir__(self) -> list[str]:
        from rformula.scripts.library import function_names

        return [*OPERATOR_NAMES, *filter(str.isidentifier, map(python_name, function_names()))]


R: Any = _Namespace("R", __doc__)
