"""Errors for names that cannot be found, with the likely cause."""

from __future__ import annotations

from rformula.base.errors import RFormulaError, suggestion
from rformula.base.names import dotted_name
from rformula.evaluation.environments import ABSENT, Environment
from rformula.evaluation.functions import BUILTINS
from rformula.evaluation.python_variables import PythonEnvironment
from rformula.evaluation.r_functions import not_found
from rformula.syntax.names import backticked
from rformula.syntax.tree import Symbol

_PYTHON_CONSTANTS = {
    "True": "TRUE",
    "False": "FALSE",
    "None": "NULL",
    "np.pi": "pi",
    "np.nan": "NA",
    "np.inf": "Inf",
}
_PATSY_FUNCTIONS = {
    "Q": "`a name` in backticks",
    "center": "scale(x, scale = FALSE)",
    "standardize": "scale(x)",
    "cr": "ns(x, df)",
    "Treatment": 'relevel(factor(x), ref = "level")',
    "Sum": "C(factor(x), sum)",
    "Helmert": "C(factor(x), helmert)",
    "Poly": "C(factor(x), poly)",
    "power": "I(x^2)",
    "square": "I(x^2)",
    "where": "ifelse(test, yes, no)",
    "maximum": "pmax(x, y)",
    "minimum": "pmin(x, y)",
    "std": "sd(x)",
    "ln": "log(x)",
}
_PYTHON_MODULES = ("np", "numpy", "math", "pd", "scipy")


def unknown_variable(symbol: Symbol, scope: Environment) -> RFormulaError:
    name = symbol.name
    if name in _PYTHON_CONSTANTS or name in _PATSY_FUNCTIONS:
        hint: str | None = f"R writes {_PYTHON_CONSTANTS.get(name) or _PATSY_FUNCTIONS[name]}."
    elif _in_caller(name, scope) is not ABSENT:
        kind = type(_in_caller(name, scope)).__name__
        hint = f"The caller's '{name}' is a {kind}, and a formula takes only data from its caller."
    else:
        hint = _nearest_variable(name, scope)
    return not_found(f"object '{name}' not found", name, symbol.span, hint)


def _nearest_variable(name: str, scope: Environment) -> str | None:
    table, _, column = name.partition(".")
    if column and column in (getattr(scope.find(table), "names", None) or ()):
        return f"R writes {table}${column}."
    for environment in scope.chain():
        if hint := suggestion(name, map(backticked, environment.own_names())):
            return hint
    return None


def unknown_function(symbol: Symbol, scope: Environment) -> RFormulaError:
    name = symbol.name
    module, _, bare = name.rpartition(".")
    bare = bare.replace("arc", "a", 1) if module in _PYTHON_MODULES else name
    if bare in _PATSY_FUNCTIONS:
        hint: str | None = f"R writes {_PATSY_FUNCTIONS[bare]}."
    elif bare in BUILTINS:
        hint = f"R writes {bare}(x), with no '{module}.'."
    elif callable(_in_caller(name, scope)):
        hint = f'To use your own function, pass it: env={{"{name}": {name}}}.'
    else:
        hint = None
    known = [own for environment in scope.chain() for own in environment.own_function_names()]
    known += [function.name for function in BUILTINS.values()]
    return not_found(f'could not find function "{name}"', name, symbol.span, hint, map(dotted_name, known))


def _in_caller(name: str, scope: Environment) -> object:
    callers = (environment for environment in scope.chain() if isinstance(environment, PythonEnvironment))
    return next((caller.raw(name) for caller in callers), ABSENT)
