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
from rformula.models.generalized.estimation import Estimation, Start, linear_predictor
from rformula.models.generalized.families import Family
from rformula.models.generalized.responses import Observed
from rformula.models.linear.reduction import weighted_triangle
from rformula.numerics.least_squares import Solution, solve
from rformula.numerics.scoring import Control, Scored
from rformula.numerics.triangles import merged, upper_triangle
from rformula.numerics.variances import is_fractional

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
        scored = estimation.run(design, start, control)
        # The pending triangle holds arrays as long as the data.
        standing = scored.standing._replace(triangle=scored.solution.triangle.copy)
        return cls(design, estimation, start, control, scored._replace(standing=standing))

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
            estimation = replace(estimation, survey=survey, width=design.layout.width)
        return Estimate.of(
            self.design if design is None else design, estimation, start or Start(), self.control
        )

    @property
    def family(self) -> Family:
        return self.estimation.response.family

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

    @cached_property
    def point(self) -> Floats:
        """The coefficients of all the design's columns, with zero for those that play no part."""
        return self.estimation.spread(self.solution.coefficients(aliased=0)[:, 0])

    @np.errstate(all="ignore")
    def means_of(self, part: Design) -> Floats:
        return self.family.link_function.linkinv(linear_predictor(part, self.point))

    def _earlier_predictor(self, part: Design, observed: Observed) -> Floats:
        """The linear predictor that the last regression started from."""
        if self.scored.weighted_at is None:
            return self.start.linear_predictor(self.estimation.response, part, observed)
        return linear_predictor(part, self.estimation.spread(self.scored.weighted_at))

    @np.errstate(all="ignore")
    def working_response(self, part: Design) -> Floats:
        observed = self.estimation.response.read(part)
        eta = self._earlier_predictor(part, observed)
        mu, slope = self.family.link_function.mean_and_slope(eta)
        return eta - (0 if part.offset is None else part.offset) + (observed.y - mu) / slope

    @np.errstate(all="ignore")
    def rows_of(self, part: Design) -> FittedRows:
        response, link = self.estimation.response, self.family.link_function
        observed, eta = response.read(part), linear_predictor(part, self.point)
        prior, (mu, slope) = (
            observed.prior_weights,
            link.mean_and_slope(self._earlier_predictor(part, observed)),
        )
        weights = np.where(prior > 0, prior * slope * slope / self.family.variance_function(mu), 0)
        mu, slope = link.mean_and_slope(eta)
        return FittedRows(observed.y, prior, eta, mu, weights, (observed.y - mu) / slope)

    @cached_property
    def pearson_statistic(self) -> float:
        """As R has it for the dispersion: from the working weights and residuals."""

        @np.errstate(all="ignore")
        def total(part: Design) -> float:
            *_, weights, residuals = self.rows_of(part)
            return float((weights * residuals * residuals).sum(where=weights > 0))

        return self.design.reduce(total, operator.add)

    @cached_property
    def aic(self) -> float:
        family, survey = self.family, self.estimation.survey
        if not family.has_likelihood:
            return NA
        penalty = 2 * (self.rank + (not family.has_fixed_dispersion))
        # The saturated model's likelihood is one. Next to that, the two ways of rounding show.
        if not survey.not_binary and not survey.weighted and self.deviance > 1e-6:
            return self.deviance + penalty
        total, fractions = self.design.reduce(self._log_likelihood, _added)
        for count in fractions:
            warn(f"non-integer x = {count:f}")
        if family.family == "Gamma" and np.isnan(total):
            warn("NaNs produced")
        return penalty - 2 * total

    @np.errstate(all="ignore")
    def _log_likelihood(self, part: Design) -> tuple[float, list[float]]:
        """With the Poisson counts that are not whole."""
        family, survey, observed = self.family, self.estimation.survey, self.estimation.response.read(part)
        y, weights, mu = observed.y, observed.prior_weights, self.means_of(part)
        log_densities = family.variance_function.log_densities
        if family.counts_successes and survey.several_trials and observed.trials is not None:
            repeats = np.where(observed.trials > 0, weights / observed.trials, 0)
            return float((repeats * log_densities(y, mu, observed.trials, 1)).sum()), []
        count = self.design.size if family.family == "gaussian" else survey.total_weight
        total = float(log_densities(y, mu, weights, self.deviance / count).sum())
        is_suspect = family.family == "poisson" and not np.isfinite(total)
        return total, y[is_fractional(y)][:_MOST_WARNINGS].tolist() if is_suspect else []

    def score_statistic(
        self, columns: Sequence[int] | None = None, design: Rows | None = None, centred: bool = True
    ) -> float:
        """Rao's statistic, before division by the dispersion, for this fit within a larger model.

        That model has `columns`, or all, of this design or of another `design` on the same rows.
        The statistic is what they explain of the working residuals.
        """
        larger = self.design if design is None else design
        if larger is self.design:
            factor = larger.reduce(lambda part: self._residual_triangle(part, part), merged)
        else:
            factor = self._residual_triangle(self.design.in_memory(), larger.in_memory())
        chosen = range(larger.layout.width) if columns is None else columns
        factor = upper_triangle(factor[:, [*chosen, -1]])
        effects = solve(factor, len(chosen), self.control.rank_tolerance).effects[:, 0]
        # In R's tables it is measured from the residuals' mean, which is zero but for the last step.
        have_intercepts = self.design.layout.terms.intercept and larger.layout.terms.intercept
        is_centred = centred and have_intercepts and 0 in self.estimation.columns and chosen[0] == 0
        explained = np.square(effects[1:] if is_centred else effects).sum()
        # R takes it as a difference of deviances, in which mere rounding error comes out as zero.
        total = np.square(factor[:, -1]).sum()
        return float(explained) if total + explained != total else 0.0

    def _residual_triangle(self, own: Design, larger: Design) -> Floats:
        rows = self.rows_of(own)
        return weighted_triangle(larger, [rows.working_residuals], rows.working_weights)


def _added(first: tuple[float, list[float]], second: tuple[float, list[float]]) -> tuple[float, list[float]]:
    return first[0] + second[0], (first[1] + second[1])[:_MOST_WARNINGS]
