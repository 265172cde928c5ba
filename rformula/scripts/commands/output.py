"""Printing."""

from __future__ import annotations

from rformula.base.result import python_name
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Dots
from rformula.printing.console import rprint
from rformula.scripts.closures import user_method
from rformula.scripts.registry import command
from rformula.values.to_python import to_python
from rformula.values.vectors import Value


@command(invisible=True)
def print_(scope: Environment, x: Value, dots: Dots) -> Value:
    if method := user_method("print", getattr(x, "classes", ()), scope):
        return method(scope, x, **{dot.name: dot.value for dot in dots if dot.name})
    rprint(x, **{python_name(dot.name or "digits"): to_python(dot.value) for dot in dots})
    return x
