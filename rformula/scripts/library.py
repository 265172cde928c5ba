"""What a script finds without defining it. The public functions are there by rule, under R's names."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Any

import rformula.scripts.commands  # noqa: F401  # registers them
from rformula import api, datasets
from rformula.base.result import python_name
from rformula.evaluation.environments import ABSENT, Environment
from rformula.evaluation.functions import BUILTINS, Builtin, Function
from rformula.scripts.registry import COMMANDS, Command
from rformula.values.from_python import as_r
from rformula.values.vectors import Value

_PYTHON_ONLY = {"rprint", "data_file", "RFormulaError", "RFormulaWarning"}
# A script may name the method that it wants, as in `predict.lm`.
_CLASSES = (
    "lm",
    "glm",
    "aov",
    "default",
    "data_frame",
    "formula",
    "factor",
    "matrix",
    "table",
    "htest",
    "anova",
)


@cache
def _functions() -> dict[str, Builtin]:
    public = {name: value for name, value in vars(api).items() if callable(value) and name[0] != "_"}
    by_rule = {name: Command(name, body) for name, body in public.items() if name not in _PYTHON_ONLY}
    return {**by_rule, **BUILTINS, **COMMANDS}


def function_names() -> Iterator[str]:
    return (function.name for function in _functions().values())


class Library(Environment):
    def __reduce__(self) -> tuple[Any, ...]:
        return Library, ()

    def own_function(self, name: str) -> Function | None:
        functions, spelt = _functions(), python_name(name)
        if spelt in functions:
            return functions[spelt]
        generics = (spelt.removesuffix(f"_{kind}") for kind in _CLASSES if spelt.endswith(f"_{kind}"))
        return next((functions[generic] for generic in generics if generic in _GENERICS), None)

    def own(self, name: str) -> Value:
        if name not in self.variables and python_name(name) in datasets.NAMES:
            self.variables[name] = as_r(datasets.load(python_name(name)))
        return self.variables[name] if name in self.variables else self.own_function(name) or ABSENT

    def own_names(self) -> list[str]:
        return list(datasets.NAMES)

    def own_function_names(self) -> list[str]:
        return list(function_names())


_GENERICS = {
    "print",
    "summary",
    "predict",
    "anova",
    "plot",
    "residuals",
    "confint",
    "vcov",
    "format",
    "update",
    "coef",
}
