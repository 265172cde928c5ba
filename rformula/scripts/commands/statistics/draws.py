"""Random draws beyond the single distributions: vectors, tables, jitter and a fit's responses."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import linalg
from scipy.special import gammaln, xlogy

from rformula import api
from rformula.base.errors import RFormulaError, missing_argument
from rformula.base.limits import checked_size
from rformula.base.numbers import Floats
from rformula.models.fits import Fit
from rformula.numerics.random import rbinom, rnorm, runif
from rformula.numerics.random.stream import current_stream
from rformula.numerics.random.tables import random_tables
from rformula.scripts.commands.statistics.arguments import finite_cells, numbers_in, numeric_matrix
from rformula.scripts.commands.statistics.decompositions import symmetric_eigen
from rformula.scripts.registry import command
from rformula.values.coercion import as_numbers
from rformula.values.results import returned_to_r
from rformula.values.vectors import Frame, Value, Vector, doubles, matrix, r_list, texts

_GENERATORS = ("Mersenne-Twister", "Inversion", "Rejection")


@command
def mvrnorm(
    n: int = 1,
    mu: Vector | None = None,
    Sigma: Vector | None = None,
    tol: float = 1e-6,
    empirical: bool = False,
) -> Vector:
    if mu is None or Sigma is None:
        raise missing_argument("mu" if mu is None else "Sigma")
    covariance = numeric_matrix(Sigma, "Sigma")
    if covariance.dim != (len(mu), len(mu)):
        raise RFormulaError("incompatible arguments")
    values, vectors = symmetric_eigen(finite_cells(covariance))
    if (values < -tol * abs(values[0])).any():
        raise RFormulaError("'Sigma' is not positive definite")
    normal = np.reshape(rnorm(n * len(mu)), (n, len(mu)), order="F")
    if empirical:
        normal = normal - normal.mean(axis=0)
        normal = normal @ linalg.svd(normal, full_matrices=False)[2].T
        normal /= normal.std(axis=0, ddof=1)
    draws = mu.data + normal @ (vectors * np.sqrt(values.clip(min=0))).T
    names = mu.names or covariance.dimnames(0)
    return doubles(draws, names) if n == 1 else matrix(draws, None, names)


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
        raise missing_argument("prob")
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


@command
def jitter(x: Vector, factor: float = 1, amount: float | None = None) -> Vector:
    values = numbers_in(x)
    finite = values[np.isfinite(values)]
    if not len(finite):
        return x
    extent = np.ptp(finite) or abs(finite[0]) or 1
    if amount is None:
        distinct = np.unique(np.round(finite, 3 - int(np.floor(np.log10(extent)))))
        gap = np.diff(distinct).min() if len(distinct) > 1 else (distinct[0] or extent) / 10
        amount = factor / 5 * abs(gap)
    amount = amount or factor * (extent / 50)
    return Vector("double", values + runif(len(values), -amount, amount), x.attributes)


@command
def simulate(object: Any, nsim: float = 1, seed: Vector | None = None) -> Value:
    """The rows of R's result have names even if they are 1 to n, and it notes a seed that was given."""
    drawn = returned_to_r(api.simulate(object, nsim, seed))  # type: ignore[arg-type]
    if not isinstance(object, Fit):
        return drawn
    frame = Frame(drawn.names, drawn.data, drawn.index)
    frame.was_subsetted = True
    if seed is not None:
        kinds = r_list([texts([own]) for own in _GENERATORS])
        frame.attributes = {**frame.attributes, "seed": seed.with_attributes({"kind": kinds})}
    return frame
