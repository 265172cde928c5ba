"""Distributions of counts in several classes: the multinomial, and tables with fixed margins."""

from __future__ import annotations

import numpy as np
from scipy.special import gammaln, xlogy

from rformula.base.errors import RFormulaError
from rformula.base.limits import checked_size
from rformula.base.numbers import Floats
from rformula.numerics.random import rbinom
from rformula.numerics.random.stream import current_stream
from rformula.numerics.random.tables import random_tables
from rformula.scripts.registry import command
from rformula.values.coercion import as_numbers
from rformula.values.vectors import Vector, matrix, r_list


def _shares(prob: Vector) -> Floats:
    weights = as_numbers(prob)
    if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
        raise RFormulaError("probabilities must be finite, non-negative and not all 0")
    return weights / weights.sum()


@command
def rmultinom(n: int, size: int, prob: Vector) -> Vector:
    """Each class takes a binomial share of what the earlier ones have left."""
    if min(n, size) < 0:
        raise RFormulaError("invalid first argument 'n'" if n < 0 else "invalid second argument 'size'")
    shares = _shares(prob)
    checked_size(n * len(shares))
    conditional = shares[:-1] / np.cumsum(shares[::-1])[:0:-1].clip(min=1e-300)
    counts = np.zeros((len(shares), n))
    for draw in counts.T:
        left = size
        for position, chance in enumerate(conditional):
            draw[position] = left if chance >= 1 else np.sum(rbinom(1, left, chance))
            left -= int(draw[position])
        draw[-1] = left
    return matrix(counts, prob.names, None, "integer")


@command
def dmultinom(x: Vector, size: int | None = None, prob: Vector | None = None, log: bool = False) -> float:
    if prob is None:
        raise RFormulaError('argument "prob" is missing, with no default')
    counts, shares = np.rint(as_numbers(x)), _shares(prob)
    if len(counts) != len(shares):
        raise RFormulaError("x[] and prob[] must be equal length vectors.")
    if (counts < 0).any() or size not in (None, counts.sum()):
        raise RFormulaError("'x' must be non-negative, and sum to 'size'")
    logarithm = gammaln(counts.sum() + 1) + (xlogy(counts, shares) - gammaln(counts + 1)).sum()
    return float(logarithm if log else np.exp(logarithm))


@command
def r2dtable(n: int, r: Vector, c: Vector) -> Vector:
    for name, margin in (("r", r), ("c", c)):
        if len(margin) < 2 or not (as_numbers(margin) >= 0).all():
            raise RFormulaError(f"invalid '{name}' argument")
    if n < 0:
        raise RFormulaError("invalid 'n' argument")
    rows, columns = (as_numbers(margin).astype(np.int64) for margin in (r, c))
    if rows.sum() != columns.sum():
        raise RFormulaError("arguments 'r' and 'c' must have the same sums")
    checked_size(n * len(rows) * len(columns))
    batches = random_tables(current_stream(), rows, columns, n)
    tables = (table for batch in batches for table in np.moveaxis(batch.astype(float), -1, 0))
    return r_list([matrix(table, None, None, "integer") for table in tables])
