"""Each row's part in a fit's estimating equations, from which every sandwich estimator is built."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.numbers import Floats
from rformula.design.designs import Design
from rformula.models.addons.arguments import Model, as_fit
from rformula.models.generalized.fit import GeneralizedModel
from rformula.models.linear.fit import LinearModel
from rformula.models.linear.prediction import leverages_of
from rformula.values.to_python import named_matrix, to_python
from rformula.values.vectors import matrix


@dataclass(frozen=True, eq=False)
class Scores:
    """Sums of scores are formed on columns made orthonormal, where collinearity costs no digits."""

    fit: Model
    design: Design
    weights: Floats  # the working weights
    residuals: Floats  # the working residuals times those weights

    @classmethod
    def of(cls, value: Any) -> Scores:
        fit = as_fit(value, "estfun")
        design = fit.design.in_memory()
        if isinstance(fit, GeneralizedModel):
            rows = fit.rows_of(design)
            weights, residuals = rows.working_weights, rows.working_residuals
        else:
            weights = np.ones(design.size) if design.weights is None else design.weights
            residuals = fit.residuals_of(design)[0]
        return cls(fit, design, weights, np.where(weights > 0, residuals, 0) * weights)

    @property
    def size(self) -> int:
        return self.design.size

    @cached_property
    def leverages(self) -> Floats:
        return np.minimum(leverages_of(self.fit, self.design) * self.weights, 1)

    @property
    def dispersion(self) -> float:
        """What sandwich divides a generalised model's scores by."""
        if isinstance(self.fit, LinearModel) or self.fit.has_fixed_dispersion:
            return 1.0
        return float(self.residuals @ self.residuals / self.weights.sum())

    def blocks(self) -> Iterator[tuple[slice, Floats]]:
        """The rows of X R⁻¹, a block at a time."""
        solution = self.fit.solution
        roots = np.zeros((solution.predictors, solution.rank))
        roots[solution.kept] = solution.inverse_factor
        for place, block in self.design.blocks(dense=True):
            yield place, block.filled() @ roots

    def rows(self, multipliers: Floats | None = None) -> Floats:
        """X R⁻¹ whole, with each row multiplied."""
        rows = np.empty((self.size, self.fit.rank))
        for place, block in self.blocks():
            np.multiply(block, 1 if multipliers is None else multipliers[place, None], out=rows[place])
        return rows

    def products(self, variances: Floats) -> Floats:
        """The sum of each row's outer product times its variance."""
        total = np.zeros((self.fit.rank,) * 2)
        with np.errstate(invalid="ignore"):
            for place, block in self.blocks():
                total += (block.T * variances[place]) @ block
        return total

    def covariance(self, products: Floats, sandwich: bool = True) -> pd.DataFrame:
        """The coefficients' covariances for some summed `products` of scores, or else the meat alone."""
        if sandwich:  # R's bread leaves out the rows of weight zero, and its meat counts them
            side = self.fit.solution.inverse_factor * (self.fit.observations / self.size)
        else:
            side = self.fit.solution.factor.T / (self.dispersion * np.sqrt(self.size))
        with np.errstate(invalid="ignore"):
            square = side @ products @ side.T
            if not sandwich:  # columns that share no row have a product of exactly zero
                square[square**2 < 1e-28 * np.outer(square.diagonal(), square.diagonal())] = 0
        return self.named(square)

    def named(self, square: Floats) -> pd.DataFrame:
        return named_matrix(square, self.fit.kept_names, self.fit.kept_names)


def estfun(x: Any) -> pd.DataFrame:
    """Each row's contribution to the estimating equations.

    >>> from rformula import estfun, lm
    >>> from rformula.datasets import cars
    >>> print(round(estfun(lm("dist ~ speed", cars))["speed"].iloc[0], 3))
    15.398
    """
    scores = Scores.of(x)
    rows = scores.design.matrix()[:, x.solution.kept] * (scores.residuals / scores.dispersion)[:, None]
    return to_python(scores.design.frame.labelled(matrix(rows, None, x.kept_names)))


def bread(x: Any) -> pd.DataFrame:
    """The inverse of the mean derivative of the estimating equations.

    >>> from rformula import bread, lm
    >>> from rformula.datasets import cars
    >>> print(round(bread(lm("dist ~ speed", cars)).loc["speed", "speed"], 4))
    0.0365
    """
    scores = Scores.of(x)
    return scores.named(x.solution.unscaled_covariance * x.observations * scores.dispersion)
