"""The points and lines of Q-Q plots."""

from __future__ import annotations

from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np

from rformula.base.checks import single_number
from rformula.base.errors import RFormulaError
from rformula.base.limits import checked_size
from rformula.base.numbers import NA, Floats
from rformula.evaluation.builtins.quantiles import quantiles
from rformula.evaluation.functions import builtin
from rformula.models.classical.arguments import numbers
from rformula.numerics.distributions import qnorm
from rformula.values.coercion import as_numbers
from rformula.values.from_python import as_vector

QUARTILES = (0.25, 0.75)
Distribution = Callable[[Any], Any]  # its quantile function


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


def sample_of(y: Any) -> Floats:
    values = numbers(y, "'y' must be numeric", logical=True)
    if np.isnan(values).all():
        raise RFormulaError("y is empty or has only NAs")
    return values


def half_normal(probabilities: Floats) -> Any:
    return qnorm((1 + probabilities) / 2)


def theoretical_quantiles(values: Floats, distribution: Distribution = qnorm) -> Floats:
    """The quantile that each value's rank stands for. A missing value has none."""
    count = np.count_nonzero(~np.isnan(values))
    found = np.full(len(values), NA)
    found[np.argsort(values, kind="stable")[:count]] = distribution(ppoints(count))
    return found


def evenly_ranked(values: Floats, count: int) -> Floats:
    """So many quantiles of a sample, from its least value to its greatest, to pair with a smaller one."""
    return quantiles(values, np.linspace(0, 1, count))


def quantile_line(
    values: Floats, distribution: Distribution = qnorm, probs: Any = QUARTILES, type: Any = 7
) -> Floats:
    """Two points of a Q-Q plot's line, each a theoretical quantile and the sample's."""
    chosen = numbers(probs, "'probs' must be numeric")
    if len(chosen) != 2 or not np.all((chosen >= 0) & (chosen <= 1)):
        raise RFormulaError("length(probs) == 2 is not TRUE", hint="Give two probabilities.")
    kind = int(single_number(type, "'type' must be one of 1 to 9", 1, 9))
    return np.column_stack([distribution(chosen), quantiles(values[~np.isnan(values)], chosen, kind)])


def intercept_and_slope(points: Floats) -> tuple[float, float]:
    (x0, y0), (x1, y1) = points
    slope = (y1 - y0) / (x1 - x0)
    return y0 - slope * x0, slope


def pointwise_envelope(expected: Floats, densities: Floats, line: Floats, level: float) -> Floats:
    """Lower and upper limits about a line, from the standard errors of the order statistics.

    `expected` are the theoretical quantiles in increasing order, and `densities` the distribution's there.
    """
    shares, (intercept, slope) = ppoints(len(expected)), intercept_and_slope(line)
    errors = slope / densities * np.sqrt(shares * (1 - shares) / len(shares))
    return intercept + slope * expected + np.outer(qnorm([(1 - level) / 2, (1 + level) / 2]), errors)
