"""Lists with named fields, which is what most of R's smaller results are."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps

from rformula.base.errors import RFormulaError
from rformula.base.names import dotted_name
from rformula.evaluation.environments import Environment
from rformula.evaluation.matching import Supplied
from rformula.scripts.registry import method
from rformula.scripts.session import current_session
from rformula.syntax.deparser import deparse
from rformula.values.from_python import as_r
from rformula.values.vectors import Value, Vector, r_list


def record(*classes: str, **fields: Value) -> Vector:
    """A field `n_used` is R's `n.used`."""
    names = [dotted_name(name) for name in fields]
    return r_list(map(as_r, fields.values()), names).with_attributes({"class": classes or None})


def field(x: Vector, name: str) -> Value:
    names = list(x.names or ())
    if name not in names:
        raise RFormulaError(f'invalid "{(*x.classes, "list")[0]}" object', hint=f"It has no '{name}'.")
    return x.data[names.index(name)]


def argument_text(argument: Supplied) -> str:
    return deparse(argument.node) if argument.node else "x"


def printer(kind: str) -> Callable[[Callable[..., None]], Callable[..., Value]]:
    """The method of `print` for a class. It hands back what it printed, invisibly."""

    def register(body: Callable[..., None]) -> Callable[..., Value]:
        @method("print", kind)
        @wraps(body)
        def printing(*arguments: Value) -> Value:
            body(*arguments)
            return current_session().hide(arguments[isinstance(arguments[0], Environment)])

        return printing

    return register


def show(*lines: str) -> None:
    current_session().write("".join(f"{line}\n" for line in lines))
