"""Refitting two nested models to many simulated responses, with the one factorisation."""

from __future__ import annotations

import numpy as np
from scipy.linalg import solve_triangular

from rformula.base.numbers import Floats
from rformula.design.designs import Design
from rformula.models.linear.fit import LinearModel
from rformula.models.simulation.nesting import Extension, rows_with_weight
from rformula.numerics.random import rnorm

_BATCH_VALUES = 1 << 16  # draws in a batch, so that it stays in the processor's cache
_FEW = 16  # responses, above which writing a factor's columns out is quicker than summing by cell


def refits(full: LinearModel, added: Extension, count: int, coefficients: Floats, sigma: float) -> Floats:
    """A row of F and the added coefficients for each of `count` responses, drawn one after another.

    Neither depends on the part of the mean that the reduced model can fit, so only the errors are drawn.
    """
    design = rows_with_weight(full.design.in_memory())
    to_effects = np.zeros((full.rank, design.layout.width))
    to_effects[:, full.solution.kept] = solve_triangular(added.full_factor, np.eye(full.rank), trans="T")
    to_coefficients = sigma * solve_triangular(added.factor, np.eye(len(added.names)))
    signal = added.effects(coefficients)[:, None] / sigma
    table = np.empty((1 + len(added.names), count))
    step = max(_BATCH_VALUES // design.size, 1)
    for start in range(0, count, step):
        batch = table[:, start : start + step]
        errors = np.reshape(rnorm(batch.shape[1] * design.size), (-1, design.size))
        effects = to_effects @ _products(design, errors)
        left = np.einsum("ij,ij->i", errors, errors) - np.square(effects).sum(axis=0)
        noise = added.directions.T @ effects
        with np.errstate(divide="ignore", over="ignore"):
            batch[0] = np.square(signal + noise).mean(axis=0) * full.df_residual / np.maximum(left, 0)
        batch[1:] = coefficients[:, None] + to_coefficients @ noise
    return table.T


def _products(design: Design, errors: Floats) -> Floats:
    """The weighted columns' products with each row of `errors`, which have unit variance once weighted."""
    scaled = errors if design.weights is None else errors * np.sqrt(design.weights)
    total = np.zeros((design.layout.width, len(errors)))
    for place, block in design.blocks():
        part = scaled[:, place]
        total += block.products_with(part) if len(errors) <= _FEW else block.filled().T @ part.T
    return total
