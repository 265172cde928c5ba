"""The numbers in a fit's diagnostic panels."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rformula.base.errors import warn
from rformula.base.numbers import Floats
from rformula.design.designs import Design
from rformula.models.diagnostics.deletion import deletions
from rformula.models.diagnostics.measures import cook_distances, standardized
from rformula.models.generalized.fit import is_generalized
from rformula.numerics.breaks import pretty_breaks
from rformula.plots.numbers.predictors import level_codes
from rformula.values.vectors import Positions


class FactorCells(NamedTuple):
    """Each row's combination of levels, numbered so that the first factor changes slowest."""

    places: Floats
    name: str  # of the first factor
    levels: tuple[str, ...]
    cells_in_level: int


class Diagnosis:
    """A value for each row that has a weight, and NaN where `na.exclude` keeps a row's place."""

    def __init__(self, fit: Any) -> None:
        self.fit = fit
        self.is_glm = is_generalized(fit)
        self._found = deletions(fit, "plot")
        self.labels = self._found.labels
        self.leverages = np.where(np.isnan(self._found.residuals), np.nan, self._found.hat)

    def _per_row(self, work: Callable[[Design], Any]) -> Floats:
        values = self.fit.series(work).to_numpy()
        if len(values) == len(self.labels):
            return values
        weights = self.fit.series(
            lambda part: self.fit.rows_of(part).working_weights if self.is_glm else part.weights
        )
        return values[weights.to_numpy() != 0]

    @cached_property
    def predictions(self) -> Floats:
        return self._per_row(lambda part: self.fit.linear_predictor_of(part)[0])

    @cached_property
    def residuals(self) -> Floats:
        if self.is_glm:
            return self._found.pearson
        return self._per_row(lambda part: self.fit.residuals_of(part)[0])

    @cached_property
    def _variance(self) -> float:
        return self.fit.dispersion if self.is_glm else self.fit.residual_variance

    def _standardized(self, residuals: Floats) -> Floats:
        return standardized(residuals, self.leverages, np.sqrt(self._variance))

    @cached_property
    def standardized(self) -> Floats:
        return self._standardized(self._found.pearson)

    @property
    def ranked(self) -> Floats:
        """What the Q-Q plot shows."""
        return np.abs(self._standardized(self._found.residuals)) if self.is_glm else self.standardized

    @cached_property
    def cook(self) -> Floats:
        return cook_distances(self._found, self._variance)

    def warn_of_exact_rows(self) -> None:
        if len(exact := np.flatnonzero(self.leverages >= 1)):
            warn(f"not plotting observations with leverage one:\n  {', '.join(map(str, exact + 1))}")

    @property
    def has_constant_leverage(self) -> bool:
        return bool(
            np.nanmax(self.leverages) - np.nanmin(self.leverages) <= 1e-10 * np.nanmean(self.leverages)
        )

    @cached_property
    def factor_cells(self) -> FactorCells | None:
        classes, factors = self.fit.setup.blueprint.classes, self.fit.design.layout.factors
        positions = [position for position in factors if position and classes[position] != "logical"]
        if not positions:
            return None
        sizes = [len(factors[position].levels) for position in positions]

        def places(part: Design) -> Floats:
            total = np.zeros(part.size)
            for position, size in zip(positions, sizes):
                total = total * size + level_codes(part, position)
            return total

        name, levels = self.fit.terms.variable_names[positions[0]], tuple(factors[positions[0]].levels)
        return FactorCells(self._per_row(places), name, levels, int(np.prod(sizes[1:])))

    def cook_contour(self, level: float, leverages: Floats) -> Floats:
        """The standardised residuals that have this Cook's distance."""
        return np.sqrt(level * self.fit.rank * (1 - leverages) / leverages)

    def residual_contours(self) -> Floats:
        """Round sizes of the standardised residuals."""
        sizes = np.abs(self.standardized[np.isfinite(self.standardized)])
        return pretty_breaks(sizes.min(), sizes.max()) if len(sizes) else sizes


@np.errstate(divide="ignore")
def odds(leverages: Floats) -> Floats:
    return leverages / (1 - leverages)


def most_extreme(values: Floats, count: int) -> Positions:
    """The rows of the largest sizes, with the first of equals."""
    sizes, count = np.nan_to_num(np.abs(values), nan=-1), min(count, len(values))
    least = max(np.partition(sizes, -count)[-count], 0) if count > 0 else np.inf
    candidates = np.flatnonzero(sizes >= least)
    return candidates[np.argsort(-sizes[candidates], kind="stable")[:count]]
