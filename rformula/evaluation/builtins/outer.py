"""A function of every pair of elements of two vectors."""

from __future__ import annotations

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.limits import checked_size
from rformula.evaluation.builtins.operands import time_attributes
from rformula.evaluation.builtins.sides import shaped, sides_of
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import BUILTINS, Function, Promises, builtin
from rformula.evaluation.matching import Supplied
from rformula.values.clocks import as_fields
from rformula.values.vectors import Vector, doubles, integers, size_of


@builtin
def outer(
    scope: Environment, X: Vector | None, Y: Vector | None, FUN: Function | None = None, *, dots: Promises
) -> Vector:
    if FUN is None and not all(side is not None and as_fields(side).holds_numbers for side in (X, Y)):
        raise RFormulaError("requires numeric/complex matrix/vector arguments")
    X, Y = (integers([]) if side is None else side for side in (X, Y))
    size = checked_size(len(X) * len(Y))
    of_y, of_x = np.divmod(np.arange(size), max(len(X), 1))
    bare = [doubles(v.data) if FUN is None else v.with_attributes({"names": None}) for v in (X, Y)]
    pairs = [Supplied.of(None, bare[0].take(of_x)), Supplied.of(None, bare[1].take(of_y))]
    cells = (FUN or BUILTINS["*"]).apply([*pairs, *dots], scope)
    if (length := size_of(cells)) != size:
        raise RFormulaError(f"dims [product {size}] do not match the length of object [{length}]")
    return shaped(cells, sides_of(X) + sides_of(Y)).with_attributes(time_attributes(cells))


@builtin("%o%")
def outer_product(scope: Environment, X: Vector, Y: Vector) -> Vector:
    return outer(scope, X, Y, dots=[])
