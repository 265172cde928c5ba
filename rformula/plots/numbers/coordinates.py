"""Points in a plane: the ways of giving them, the smooth through them, and round numbers around them."""

from __future__ import annotations

from math import ulp
from sys import float_info
from typing import Any, NamedTuple

import numpy as np

from rformula.base.checks import single_number
from rformula.base.errors import RFormulaError
from rformula.base.limits import MAX_ROUNDS, checked_size
from rformula.base.numbers import Floats
from rformula.evaluation.functions import builtin
from rformula.numerics.breaks import pretty_breaks
from rformula.numerics.smoothing import lowess_curve
from rformula.values.coercion import as_numbers
from rformula.values.from_python import as_vector
from rformula.values.lists import NamedList
from rformula.values.vectors import Frame, Vector, doubles


class Variable(NamedTuple):
    label: str
    values: Vector

    @property
    def numbers(self) -> Floats:
        return as_numbers(self.values)


def numbered(count: int) -> list[str]:
    """The names of things that have none."""
    return [str(number + 1) for number in range(count)]


def index_of(values: Vector) -> Variable:
    return Variable("Index", doubles(np.arange(1, values.row_count + 1)))


def columns_of(table: Vector, label: str = "") -> list[Variable]:
    """Those of a list, a data frame or a matrix. A vector is one column."""
    if table.kind == "list":
        items = (doubles([]) if item is None else as_vector(item, "x") for item in table.data)
        return list(map(Variable, table.names or numbered(len(table)), items))
    if table.array.ndim != 2:
        return [Variable(label, table)]
    numbers = [f"{label}[,{number}]" if label else number for number in numbered(table.array.shape[1])]
    columns = (Vector(table.kind, column) for column in table.array.T)
    return list(map(Variable, table.dimnames(1) or numbers, columns))


def paired(x: Variable, y: Variable | None) -> tuple[Variable, Variable]:
    """R's `xy.coords`. Without `y`, `x` is a table, a list of `x` and `y`, or values in their order."""
    if y is not None:
        pair = [x, y]
    elif x.values.kind == "list" and not isinstance(x.values, Frame):
        named = dict(zip(x.values.names or (), x.values.data))
        if not named.keys() >= {"x", "y"}:
            raise RFormulaError("'x' is a list, but does not have components 'x' and 'y'")
        pair = [Variable(f"{x.label}${axis}", as_vector(named[axis], axis)) for axis in "xy"]
    else:
        pair = columns_of(x.values, x.label)[:2]
    if len(pair) == 1:
        pair.insert(0, index_of(pair[0].values))
    if len(pair) != 2 or len(pair[0].values) != len(pair[1].values):
        raise RFormulaError("'x' and 'y' lengths differ")
    return pair[0], pair[1]


def finite_pairs(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    known = np.isfinite(x) & np.isfinite(y)
    return (x, y) if known.all() else (x[known], y[known])


def finite_range(values: Any) -> Floats:
    """Infinite the wrong way round, as R's is, if no value is finite."""
    finite = np.asarray(values)[np.isfinite(values)]
    return np.array([finite.min(initial=np.inf), finite.max(initial=-np.inf)])


def checked_span(f: Any) -> float:
    return min(single_number(f, "'f' must be finite and > 0", ulp(0), float_info.max), 1)


def checked_rounds(iter: Any) -> int:
    rounds = single_number(iter, "'iter' must be finite and >= 0", 0, float_info.max)
    return checked_size(rounds, MAX_ROUNDS, "rounds")


def smooth_through(x: Floats, y: Floats, span: float = 2 / 3, rounds: int = 3) -> tuple[Floats, Floats]:
    """The lowess curve of whichever points can be drawn."""
    x, y = finite_pairs(x, y)
    return lowess_curve(x, y, span, rounds) if len(x) else (x, y)


def polynomial_through(x: Floats, y: Floats, degree: int) -> tuple[Floats, Floats]:
    """The least-squares curve, of a lower degree if the points are too few."""
    x, y = finite_pairs(x, y)
    degree = min(degree, len(np.unique(x)) - 1)
    if degree < 1:
        return x[:0], y[:0]
    grid = np.linspace(x.min(), x.max())
    return grid, np.asarray(np.polynomial.Polynomial.fit(x, y, degree)(grid), float)


@builtin
def lowess(x: Any, y: Any = None, f: float = 2 / 3, iter: int = 3, delta: float | None = None) -> NamedList:
    """Cleveland's robust smooth of a scatter plot: the sorted `x`, and the smooth `y` at each.

    `f` is the share of the points in each local line, and `iter` the number of rounds that discount outliers.
    Points within `delta` of one another, by default a hundredth of the range, are interpolated.
    Without `y`, `x` is a table of two columns, or else the values to smooth in their order.

    >>> from rformula import lowess, rprint
    >>> from rformula.datasets import cars
    >>> rprint(lowess(cars).y[:3])
    [1]  4.965459  4.965459 13.124495
    """
    second = None if y is None else Variable("y", as_vector(y, "y"))
    across, up = (each.numbers for each in paired(Variable("x", as_vector(x, "x")), second))
    span, rounds = checked_span(f), checked_rounds(iter)
    if delta is not None:
        single_number(delta, "'delta' must be finite and > 0", 0, float_info.max)
    if not len(across) or not np.isfinite([across, up]).all():
        hint = "lowess() needs at least one point, and only finite values."
        raise RFormulaError("invalid input", hint=hint)
    return NamedList(zip("xy", lowess_curve(across, up, span, rounds, delta)))


@builtin
def pretty(x: Any, n: int = 5, min_n: int | None = None) -> Floats:
    """Round numbers that cover `x` in about `n` equal steps, and in `min_n` at least.

    >>> from rformula import pretty, rprint
    >>> rprint(pretty([3, 97]))
    [1]   0  20  40  60  80 100
    """
    count = int(single_number(n, "invalid 'n' argument", 0, 10**7))
    fewest = None if min_n is None else int(single_number(min_n, "invalid 'min.n' argument", 0, count))
    values = as_numbers(as_vector(x, "x"))
    values = values[np.isfinite(values)]
    return pretty_breaks(float(values.min()), float(values.max()), count, fewest) if len(values) else values
