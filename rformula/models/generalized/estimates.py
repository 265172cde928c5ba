"""Where Fisher scoring ended, for a whole model or some of its columns, and what that says of each row."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rformula.base.errors import warn
from rformula.base.numbers import NA, Floats
from rformula.design.designs import Design, Rows
from rformula.models.generalized.estimation import Estimation, Point, Start, Working
from rformula.models.generalized.families import Family
from rformula.models.generalized.passes import run_scoring
from rformula.models.generalized.responses import Observed
from rformula.numerics.distributions.family import is_fractional
from rformula.numerics.elementary import summed
from rformula.numerics.least_squares import Solution
from rformula.numerics.scoring import Control, Scored

_MOST_WARNINGS = 50  # as many as R keeps


class FittedRows(NamedTuple):
    y: Floats
    prior_weights: Floats
    eta: Floats
    mu: Floats
    working_weights: Floats  # of the last regression, so from the coefficients before the last
    working_residuals: Floats


@dataclass(frozen=True, eq=False)
class Estimate:
    design: Rows
    estimation: Estimation
    start: Start
    control: Control
    scored: Scored

    @classmethod
    def of(cls, design: Rows, estimation: Estimation, start: Start, control: Control) -> Estimate:
        return cls(design, estimation, start, control, run_scoring(estimation, design, start, control))

    def refitted(
        self,
        columns: Sequence[int],
        design: Rows | None = None,
        start: Start | None = None,
        held: Floats | None = None,
    ) -> Estimate:
        """The same response on some columns of this design, or of another."""
        estimation = replace(self.estimation, columns=np.array(columns, np.intp), held=held)
        if design is not None and design is not self.design:
            survey = estimation.response.survey(design)
            estimation = replace(estimation, survey=survey)
        return Estimate.of(
            self.design if design is None else design, estimation, start or Start(), self.control
        )

    @property
    def family(self) -> Family:
        return self.estimation.family

    @property
    def solution(self) -> Solution:
        return self.scored.solution

    @property
    def deviance(self) -> float:
        return self.scored.standing.deviance

    @property
    def rank(self) -> int:
        return self.solution.rank

    @property
    def df_residual(self) -> int:
        return self.estimation.survey.observations - self.rank

    @property
    def coefficients(self) -> Floats:
        """Of the columns that were fitted, with NA for the aliased."""
        return self.solution.coefficients()[:, 0]

    @property
    def point(self) -> Point:
        return Point(self.estimation, self.scored.coefficients)

    @np.errstate(all="ignore")
    def means_of(self, part: Design) -> Floats:
        return self.family.link_function.linkinv(self.point.linear_predictor(part))

    @np.errstate(all="ignore")
    def last_regression(self, part: Design, observed: Observed) -> Working:
        if self.scored.weighted_at is None:
            eta = self.start.linear_predictor(self.estimation.response, part, observed)
        else:
            eta = self.estimation.linear_predictor(part, self.scored.weighted_at)
        return self.estimation.working(observed, eta, self.estimation.offset_of(part))

    @np.errstate(all="ignore")
    def rows_of(self, part: Design) -> FittedRows:
        observed, eta = self.estimation.response.read(part), self.point.linear_predictor(part)
        mu, slope = self.family.link_function.mean_and_slope(eta)
        # R keeps only the roots, and squares them again.
        weights = np.square(np.sqrt(self.last_regression(part, observed).weights))
        return FittedRows(observed.y, observed.prior_weights, eta, mu, weights, (observed.y - mu) / slope)

    @cached_property
    def pearson_sums(self) -> tuple[float, float]:
        """Pearson's statistic as R has it, from the working weights, and how many of those are zero."""

        @np.errstate(all="ignore")
        def totals(part: Design) -> Floats:
            *_, weights, residuals = self.rows_of(part)
            counted = weights > 0
            return np.array([summed((weights * np.square(residuals))[counted]), np.count_nonzero(~counted)])

        return tuple(self.design.reduce(totals, operator.add).tolist())

    @cached_property
    def aic(self) -> float:
        family, survey = self.family, self.estimation.survey
        if not family.has_likelihood:
            return NA
        penalty = 2 * (self.rank + (not family.has_fixed_dispersion))
        # The saturated model's likelihood is one. Next to that, the two ways of rounding show.
        if survey.is_binary and not survey.is_weighted and self.deviance > 1e-6:
            return self.deviance + penalty
        total, fractions = self.design.reduce(self._log_likelihood, _added)
        for count in fractions:
            warn(f"non-integer x = {count:f}")
        return penalty - 2 * total

    @np.errstate(all="ignore")
    def _log_likelihood(self, part: Design) -> tuple[float, list[float]]:
        """With the Poisson counts that are not whole."""
        family, survey, observed = self.family, self.estimation.survey, self.estimation.response.read(part)
        y, trials = observed.y, observed.trials if survey.has_several_trials else None
        dispersion = family.likeliest_dispersion(self.deviance, self.design.size, survey.total_weight)
        total = summed(
            family.log_densities(y, self.means_of(part), observed.prior_weights, trials, dispersion)
        )
        is_suspect = family.family == "poisson" and not np.isfinite(total)
        return total, y[is_fractional(y)][:_MOST_WARNINGS].tolist() if is_suspect else []


def _added(first: tuple[float, list[float]], second: tuple[float, list[float]]) -> tuple[float, list[float]]:
    return first[0] + second[0], (first[1] + second[1])[:_MOST_WARNINGS]
