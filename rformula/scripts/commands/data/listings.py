"""The first and last lines of a function."""

from __future__ import annotations

from rformula.evaluation.builtins.shapes import head, tail
from rformula.scripts.closures import Closure
from rformula.scripts.commands.language.quoting import function_lines
from rformula.scripts.registry import method
from rformula.values.vectors import Value, Vector, matrix, objects


def _listing(function: Closure) -> Vector:
    lines = function_lines(function)
    return matrix(objects(lines)[:, None], [str(i + 1) for i in range(len(lines))], [""], "character")


@method("head", Closure)
def first_lines(x: Value, n: float = 6) -> Vector:
    return head(_listing(x), n).with_attributes({"class": ("noquote",)})


@method("tail", Closure)
def last_lines(x: Value, n: float = 6) -> Vector:
    return tail(_listing(x), n).with_attributes({"class": ("noquote",)})
