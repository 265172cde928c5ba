"""Reduce the rows of [X y] to the triangular factor R of its QR decomposition, a block at a time.

Shifted cross-products are the fast way and Householder reflections the safe one. Cross-products square the
condition number, so they serve only for a well-conditioned set of columns. Each other column is regressed on
that set in a second pass over the rows, and what is left of it goes through the reflections.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack, solve_triangular

from rformula.base.caches import bounded_cache
from rformula.base.numbers import Floats
from rformula.numerics.blocks import Block, multiplied
from rformula.numerics.cross_products import cross_products
from rformula.values.vectors import Positions

# Bounds on a column's variance inflation, which is the factor by which cross-products magnify rounding.
_HARMLESS_INFLATION = 50
_CORRECTABLE_INFLATION = 1e5
_LEAST_NORM = 1e-140  # the products of a shorter column are lost to underflow
_SMALL_WORK = 2e6  # rows × columns², below which reflections are as quick


class Problem(NamedTuple):
    """`blocks` gives blocks of [X y] with their weights. Its argument asks for ones fit to be written out."""

    blocks: Callable[[bool], Iterable[tuple[Block, Floats | None]]]
    rows: int
    predictors: int
    width: int
    intercept: bool


def triangle(problem: Problem) -> Floats:
    """The factor, which holds NaN if the rows hold anything that is not finite."""
    if problem.rows == 0:
        return np.zeros((problem.width, problem.width))
    with np.errstate(all="ignore"):
        blocks = iter(problem.blocks(True))
        block, weights = next(blocks)
        shifts = _centres(block, weights) if problem.intercept else None
        is_large = problem.rows * problem.width**2 > _SMALL_WORK and problem.rows > 2 * problem.width
        factor = _by_cross_products(problem, shifts) if is_large and problem.predictors else None
        if factor is None:
            factor = upper_triangle(block.filled(shifts, _roots(weights)))
            for block, weights in blocks:
                factor = merged(factor, block.filled(shifts, _roots(weights)))
        if shifts is not None:
            factor[0] += factor[0, 0] * shifts
    return factor


def upper_triangle(rows: Floats) -> Floats:
    """The square triangular factor of a matrix, which may be overwritten."""
    height, width = rows.shape
    factor = np.zeros((width, width))
    if height and width:
        reflected = lapack.dgeqrf(rows, lwork=64 * width, overwrite_a=True)[0][:width]
        np.copyto(factor[:height], reflected, where=upper_half(width)[:height])
    return factor


@bounded_cache(16, lambda mask, _: mask.nbytes)
def upper_half(width: int) -> np.ndarray:
    return ~np.tri(width, k=-1, dtype=bool)


def merged(factor: Floats, rows: Floats) -> Floats:
    """The factor of the rows behind `factor` and some more, which may be another factor."""
    return lapack.dtpqrt(0, min(len(factor), 16), factor, rows)[0]


def _roots(weights: Floats | None) -> Floats | None:
    return None if weights is None else np.sqrt(weights)


def _centres(block: Block, weights: Floats | None) -> Floats:
    """Rough means of the numeric columns. Taking them off first keeps a large mean from costing digits."""
    shifts = np.zeros(block.width)
    total = block.size if weights is None else weights.sum()
    if total > 0:
        sums = block.array.sum(axis=1) if weights is None else np.einsum("ij,j->i", block.array, weights)
        shifts[block.numeric_columns] = sums / total
    shifts[0] = 0
    return shifts


def _by_cross_products(problem: Problem, shifts: Floats | None) -> Floats | None:
    """None where they would lose digits."""

    def packed() -> Iterator[Block]:
        for block, weights in problem.blocks(False):
            # Summing by cell costs a pass for each other term, which pays only for a wide factor.
            yield block.packed(shifts, _roots(weights), (len(block.numeric) + len(block.coded)) / 2)

    products = cross_products(packed())
    norms = np.sqrt(products.diagonal())
    if not np.isfinite(products).all() or np.any((norms > 0) & (norms < _LEAST_NORM)):
        return None
    scales = np.where(norms > 0, norms, 1)
    correlations = products / scales / scales[:, None]
    factor, inflation = _cholesky(correlations)
    if inflation <= _HARMLESS_INFLATION:
        return factor * norms
    base = _well_conditioned(correlations[: problem.predictors, : problem.predictors])
    factor, inflation = _cholesky(correlations[np.ix_(base, base)])
    if inflation > _CORRECTABLE_INFLATION:
        return None
    return _completed(factor * norms[base], base, products, packed())


def _cholesky(correlations: Floats) -> tuple[Floats, float]:
    """The Cholesky factor, and the largest variance inflation among the columns."""
    factor, failure = lapack.dpotrf(correlations)
    if failure or not len(factor):
        return factor, np.inf
    return factor, np.square(lapack.dtrtri(factor)[0]).sum(axis=1).max()


def _well_conditioned(correlations: Floats) -> Positions:
    _, order, rank, _ = lapack.dpstrf(correlations, tol=10 / _CORRECTABLE_INFLATION)
    return np.sort(order[:rank] - 1).astype(np.intp)


def _completed(base_factor: Floats, base: Positions, products: Floats, blocks: Iterable[Block]) -> Floats:
    """The whole factor, from that of the `base` columns and the residuals of the others on them."""
    width = len(products)
    others = np.setdiff1d(np.arange(width), base)
    projections = solve_triangular(base_factor, products[np.ix_(base, others)], trans="T")
    slopes = solve_triangular(base_factor, projections)
    residual_makers = np.zeros((len(others), width))
    residual_makers[:, base] = -slopes.T
    residual_makers[np.arange(len(others)), others] = 1
    leftovers = np.zeros((width, len(others)))
    remainder = np.zeros((len(others), len(others)))
    for block in blocks:
        residuals = block.times(residual_makers)
        leftovers += block.products_with(residuals)
        remainder = merged(remainder, residuals.T)
    factor = np.zeros((width, width), order="F")
    factor[: len(base), base] = base_factor
    correction = solve_triangular(base_factor, leftovers[base], trans="T")  # for the slopes' rounding
    factor[: len(base), others] = multiplied(base_factor, slopes) + correction
    factor[len(base) :, others] = remainder
    return factor if base[-1] == len(base) - 1 else upper_triangle(factor)
