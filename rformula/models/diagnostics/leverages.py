"""Leverages, and the pull of each row on the coefficients, from the Q of a fit's QR decomposition."""

from __future__ import annotations

from collections.abc import Iterator
from sys import float_info
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import dtrsm

from rformula.base.numbers import Floats
from rformula.design.designs import Design
from rformula.models.fits import Fit
from rformula.numerics.blocks import multiplied
from rformula.numerics.least_squares import SmallSolution
from rformula.values.vectors import Mask


class Leverages(NamedTuple):
    """Of some rows of a design."""

    rows: slice | Mask
    hat: Floats
    pulls: Floats | None  # how far each coefficient moves for a unit change in each row's weighted response


def leverages(fit: Fit, part: Design, weights: Floats | None, with_pulls: bool) -> Iterator[Leverages]:
    """They cover at least the rows that have weight."""
    solution = fit.solution
    if isinstance(solution, SmallSolution) and solution.rank:
        weighted = np.ones(part.size, bool) if weights is None else weights > 0
        if np.count_nonzero(weighted) == len(solution.rotated_responses):  # unless a weight has underflowed
            yield _by_reflections(solution, weighted, with_pulls)
            return
    yield from _by_blocks(fit, part, weights, with_pulls)


def _by_reflections(solution: SmallSolution, rows: Mask, with_pulls: bool) -> Leverages:
    """In R's order of arithmetic."""
    basis = solution.reflections.rotated(np.eye(len(solution.rotated_responses), solution.rank)).T
    hat = np.square(basis).sum(axis=0)
    hat[hat >= 1 - 10 * float_info.epsilon] = 1
    return Leverages(rows, hat, dtrsm(1.0, solution.factor, basis) if with_pulls else None)


def _by_blocks(fit: Fit, part: Design, weights: Floats | None, with_pulls: bool) -> Iterator[Leverages]:
    solution = fit.solution
    whitening = np.zeros((solution.rank, solution.predictors))
    whitening[:, solution.kept] = solution.inverse_factor.T
    # How far rounding can take a leverage from one grows with the condition of the scaled design.
    inflations = np.square(solution.factor).sum(axis=0) * solution.unscaled_variances
    rounding = 100 * float_info.epsilon * np.sqrt(inflations.max(initial=1))
    for place, block in part.blocks(dense=True):
        basis = block.times(whitening)
        if weights is not None:
            basis *= np.sqrt(weights[place])
        hat = np.einsum("ij,ij->j", basis, basis)
        hat[(hat > 1 - rounding) | (fit.df_residual == 0)] = 1
        yield Leverages(place, hat, multiplied(solution.inverse_factor, basis) if with_pulls else None)
