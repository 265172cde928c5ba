"""What a script finds without defining it. The public functions are there by rule, under R's names."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

import rformula.scripts.commands  # registers them
import rformula.scripts.result_fields  # noqa: F401
from rformula import api
from rformula.base.names import python_name
from rformula.evaluation.environments import ABSENT, Environment
from rformula.evaluation.functions import BUILTINS, Builtin, Function
from rformula.evaluation.primitives import GROUPS
from rformula.scripts.data_sets import data_set, data_set_names
from rformula.scripts.dispatch import GENERICS, Generic
from rformula.scripts.public import Public
from rformula.scripts.registry import CHANGING, COMMANDS, UNDERSCORED, r_name
from rformula.scripts.session import running_session
from rformula.scripts.shortcuts import SHORTCUTS, add_shortcut
from rformula.values.vectors import Value

_PYTHON_ONLY = {"rprint", "data_file", "RFormulaError", "RFormulaWarning"}
# A script may name the method that it wants, as in `predict.lm`.
_CLASSES = "lm glm aov default data_frame formula factor matrix table htest anova"


@cache
def _functions() -> dict[str, Builtin]:
    public = {name: value for name, value in vars(api).items() if callable(value) and name[0] != "_"}
    by_rule = {name: Public(name, body) for name, body in public.items() if name not in _PYTHON_ONLY}
    functions = {**by_rule, **BUILTINS, **COMMANDS}
    for name in GENERICS:
        if (default := functions.get(spelt := python_name(name))) is None:
            continue
        functions[spelt] = Generic(name, default)
        if name[0].isalpha() and name not in GROUPS:
            for kind in _CLASSES.split():
                functions.setdefault(f"{spelt}_{kind}", default)
    for name, quick in SHORTCUTS.items():
        add_shortcut(functions[name], quick)
    return functions


@lru_cache(maxsize=2048)
def function_named(name: str) -> Builtin | None:
    return _functions().get(python_name(name))


def function_names() -> Iterator[str]:
    return iter(dict.fromkeys(map(r_name, _functions().values())))


@lru_cache(maxsize=2048)
def function_in_r(name: str) -> Builtin | None:
    """To a script `read_csv` is another package's function, and not a spelling of `read.csv`."""
    return function_named(name) if "_" not in name or name in UNDERSCORED else None


class Library(Environment):
    """What lies behind the workspace: R's functions and data sets.

    It has functions only while a script is running. So text that Python adds to the formula of a script's
    fit reaches the built-ins and what that script defined, and never a command.
    """

    def __reduce__(self) -> tuple[Any, ...]:
        return Library, ()

    def own_function(self, name: str) -> Function | None:
        return function_in_r(name) if running_session() else None

    def own(self, name: str) -> Value:
        if name in CHANGING and (session := running_session()):
            return CHANGING[name](session)
        if name not in self.variables and name in data_set_names():
            self.variables[name] = data_set(name, self)
        return self.variables[name] if name in self.variables else self.own_function(name) or ABSENT

    def own_names(self) -> list[str]:
        return list(data_set_names())

    def own_function_names(self) -> list[str]:
        return list(function_names()) if running_session() else []
