"""The numbers behind pictures that R offers by themselves: smooths, plotting positions and round breaks."""

from __future__ import annotations

from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.limits import MAX_ROUNDS, checked_size
from rformula.base.numbers import NA, Floats
from rformula.evaluation.builtins.quantiles import quantiles
from rformula.evaluation.functions import builtin
from rformula.models.classical.arguments import numbers, single_number
from rformula.numerics.breaks import pretty_breaks
from rformula.numerics.distributions import qnorm
from rformula.numerics.smoothing import lowess_curve
from rformula.values.coercion import as_numbers
from rformula.values.from_python import as_vector
from rformula.values.lists import NamedList

QUARTILES = (0.25, 0.75)
_LARGEST = np.finfo(float).max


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
    across, up = _paired(x, y)
    span = single_number(f, "'f' must be finite and > 0", 5e-324, _LARGEST)
    rounds = checked_size(
        single_number(iter, "'iter' must be finite and >= 0", 0, _LARGEST), MAX_ROUNDS, "rounds"
    )
    if delta is not None:
        single_number(delta, "'delta' must be finite and > 0", 0, _LARGEST)
    if not len(across) or not np.isfinite([across, up]).all():
        raise RFormulaError(
            "invalid input", hint="lowess() needs at least one point, and only finite values."
        )
    return NamedList(zip("xy", lowess_curve(across, up, min(span, 1), rounds, delta)))


def _paired(x: Any, y: Any) -> tuple[Floats, Floats]:
    first = as_vector(x, "x")
    if y is not None:
        pair = [as_numbers(first), as_numbers(as_vector(y, "y"))]
    elif first.kind == "list":
        named = dict(zip(first.names or (), first.data))
        columns = [named["x"], named["y"]] if named.keys() >= {"x", "y"} else first.data[:2]
        pair = [as_numbers(column) for column in columns]
    else:
        pair = list(as_numbers(first).reshape(-1, first.row_count or 1)[:2]) or [np.empty(0)]
    if len(pair) == 1:
        pair.insert(0, np.arange(1.0, len(pair[0]) + 1))
    if len(pair) != 2 or len(pair[0]) != len(pair[1]):
        raise RFormulaError("'x' and 'y' lengths differ")
    return pair[0], pair[1]


@builtin
def ppoints(n: Any, a: float | None = None) -> Floats:
    """The probabilities (i - a) / (n + 1 - 2a) at which a sample of `n`, or one as long as `n`, is plotted.

    >>> from rformula import ppoints, rprint
    >>> rprint(ppoints(3))
    [1] 0.1923077 0.5000000 0.8076923
    """
    if not isinstance(n, Real):
        given = as_vector(n, "n")
        n = len(given) if len(given) != 1 else as_numbers(given)[0]
    count = single_number(n, "invalid 'n' argument", high=2**52)
    offset = (3 / 8 if count <= 10 else 1 / 2) if a is None else single_number(a, "invalid 'a' argument")
    with np.errstate(all="ignore"):
        return (np.arange(1, checked_size(max(count, 0)) + 1) - offset) / (count + 1 - 2 * offset)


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


def sample_of(y: Any) -> Floats:
    values = numbers(y, "'y' must be numeric", logical=True)
    if np.isnan(values).all():
        raise RFormulaError("y is empty or has only NAs")
    return values


def theoretical_quantiles(values: Floats, distribution: Callable[[Any], Any] = qnorm) -> Floats:
    """The quantile that each value's rank stands for. A missing value has none."""
    count = np.count_nonzero(~np.isnan(values))
    found = np.full(len(values), NA)
    found[np.argsort(values, kind="stable")[:count]] = distribution(ppoints(count))
    return found


def quantile_line(
    values: Floats, distribution: Callable[[Any], Any] = qnorm, probs: Any = QUARTILES, type: int = 7
) -> Floats:
    """Two points of a Q-Q plot's line, each a theoretical quantile and the sample's."""
    sample = quantiles(values[~np.isnan(values)], probs, type)
    return np.column_stack([distribution(np.array(probs)), sample])


def half_normal(probabilities: Floats) -> Any:
    return qnorm((1 + probabilities) / 2)


def finite_pairs(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    known = np.isfinite(x) & np.isfinite(y)
    return (x, y) if known.all() else (x[known], y[known])
