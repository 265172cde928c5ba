"""Quick answers for the single numbers that loops work on, for which NumPy and argument matching are slow.

Each gives exactly what the full function would, or None to leave the work to it.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import partial
from math import isfinite

import numpy as np

from rformula.base.limits import LARGEST_INTEGER
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import value_of
from rformula.evaluation.functions import Function
from rformula.evaluation.matching import Supplied
from rformula.scripts.closures import MissingArgument
from rformula.syntax.tree import Call, Node
from rformula.values.vectors import Value, Vector, logicals

_TRUTHS = logicals(False), logicals(True)
_NUMBERS = ("double", "integer")


def single_number(x: Value) -> float | None:
    """The value, if it is one finite number with no attributes."""
    if type(x) is Vector and not x.attributes and x.kind in _NUMBERS and len(x.data) == 1:
        return number if isfinite(number := x.data.item()) else None
    return None


def position_of(x: Vector, indices: Sequence[Value]) -> int | None:
    """The element that plain numbers within the bounds point to."""
    shape = (len(x.data),) if len(indices) == 1 else x.dim or ()
    if not indices or len(shape) != len(indices):
        return None
    position, stride = 0, 1
    for index, extent in zip(indices, shape):
        if (number := single_number(index)) is None or not 1 <= number <= extent:
            return None
        position, stride = position + stride * (int(number) - 1), stride * extent
    return position


def _arithmetic(operate: Callable[[float, float], float], values: list[Value]) -> Vector | None:
    if len(values) != 2 or (x := single_number(values[0])) is None or (y := single_number(values[1])) is None:
        return None
    if operate is operator.truediv:
        return Vector("double", np.array([x / y])) if y else None
    if operate is operator.mod and not (y > 0 and x.is_integer() and y.is_integer() and abs(x) < 2**53):
        return None
    result = operate(x, y)
    if values[0].kind == "double" or values[1].kind == "double":
        return Vector("double", np.array([result]))
    result += 0.0  # an integer has no negative zero
    return Vector("integer", np.array([result])) if abs(result) <= LARGEST_INTEGER else None


def _square(values: list[Value]) -> Vector | None:
    if len(values) != 2 or (x := single_number(values[0])) is None or single_number(values[1]) != 2:
        return None
    return Vector("double", np.array([x * x]))


def _comparison(holds: Callable[[float, float], bool], values: list[Value]) -> Vector | None:
    if len(values) != 2 or (x := single_number(values[0])) is None or (y := single_number(values[1])) is None:
        return None
    return _TRUTHS[holds(x, y)]


def _element(opens_lists: bool, values: list[Value]) -> Value:
    x = values[0]
    if type(x) is not Vector or (x.attributes and x.attributes.keys() != {"dim"}):
        return None
    if (position := position_of(x, values[1:])) is None:
        return None
    if opens_lists and x.kind == "list":
        return x.data[position]
    return Vector(x.kind, x.data[position : position + 1].copy())


SHORTCUTS: dict[str, Callable[[list[Value]], Value]] = {
    "+": partial(_arithmetic, operator.add),
    "-": partial(_arithmetic, operator.sub),
    "*": partial(_arithmetic, operator.mul),
    "/": partial(_arithmetic, operator.truediv),
    "%%": partial(_arithmetic, operator.mod),
    "==": partial(_comparison, operator.eq),
    "!=": partial(_comparison, operator.ne),
    "<": partial(_comparison, operator.lt),
    ">": partial(_comparison, operator.gt),
    "<=": partial(_comparison, operator.le),
    ">=": partial(_comparison, operator.ge),
    "^": _square,
    "[": partial(_element, False),
    "[[": partial(_element, True),
}


def add_shortcut(function: Function, quick: Callable[[list[Value]], Value]) -> None:
    def shortcut(scope: Environment, call: Call, operands: list[Node]) -> Value:
        values = [value_of(operands[0], scope)]
        if type(values[0]) is Vector and "class" not in values[0].attributes:
            try:
                for operand in operands[1:]:
                    values.append(value_of(operand, scope))
                if (value := quick(values)) is not None:
                    return value
            except MissingArgument:
                pass  # the full function takes it for an empty index
        # A class's method may want the others as code, and so they are still unevaluated.
        supplied = [Supplied(None, operand, scope, value_of) for operand in operands]
        for argument, value in zip(supplied, values):
            argument.settle(value)
        return function.apply(supplied, scope, call)

    function.shortcut = shortcut
