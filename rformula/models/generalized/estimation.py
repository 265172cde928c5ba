"""Fisher scoring on the rows of a design, or on some of its columns. Each iteration is one pass."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from math import isfinite

import numpy as np

from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import Floats
from rformula.design.designs import Design, Rows
from rformula.models.generalized.responses import Observed, Response, Survey, given_start
from rformula.models.linear.reduction import weighted_triangle
from rformula.numerics.blocks import Block, Positions
from rformula.numerics.least_squares import solve
from rformula.numerics.links import EPSILON
from rformula.numerics.scoring import Control, Scored, Standing, fisher_scoring
from rformula.numerics.triangles import Problem, merged, triangle, upper_triangle
from rformula.numerics.variances import binary_deviances

_DENSE_VALUES = 1 << 15  # a design up to this size is written out once, for all the iterations
_STRETCH = 1 << 14  # rows whose working values stay in the processor's cache together


@dataclass(frozen=True, eq=False)
class Start:
    """Where the iterations begin. With no `coefficients`, that is near the responses."""

    coefficients: Floats | None = None  # of all the design's columns
    is_fallback: bool = False  # whether a first step that fails may be halved towards them
    as_called: bool = False  # whether the call's `etastart`, `mustart` and columns of counts apply
    by_means: bool = False  # whether to go by way of the coefficients' means, which stop short of the bounds

    def linear_predictor(self, response: Response, part: Design, observed: Observed) -> Floats:
        if self.as_called and (eta := given_start(part, "etastart")) is not None:
            return eta
        if self.coefficients is not None:
            eta, link = linear_predictor(part, self.coefficients), response.family.link_function
            return link.linkfun(link.linkinv(eta)) if self.by_means else eta
        mu = given_start(part, "mustart") if self.as_called else None
        if mu is None:
            is_counted = self.as_called and observed.trials is not None
            mu = response.starting_means(observed.y, observed.trials if is_counted else observed.weights)
        return response.family.link_function.linkfun(mu)


def linear_predictor(part: Design, coefficients: Floats) -> Floats:
    eta = part.times(coefficients)
    return eta if part.offset is None else np.add(eta, part.offset, out=eta)


@dataclass(frozen=True, eq=False)
class Estimation:
    """The fitting of the coefficients of `columns`, while the others are zero or `held` at given values."""

    response: Response
    survey: Survey
    width: int
    columns: Positions
    held: Floats | None = None

    def spread(self, coefficients: Floats) -> Floats:
        """The coefficients of all the columns, from those being fitted."""
        full = np.zeros(self.width) if self.held is None else self.held.copy()
        full[self.columns] = coefficients
        return full

    def run(self, design: Rows, start: Start, control: Control) -> Scored:
        with np.errstate(all="ignore"):
            return self._run(design, start, control)

    def _run(self, design: Rows, start: Start, control: Control) -> Scored:
        kept = _Part(self, design) if isinstance(design, Design) else None

        def assess(point: Floats | Start) -> Standing:
            if kept:
                standing = kept.assess(point)
            else:
                standing = design.reduce(partial(_assess_streamed, self, point), _merged)
            if standing.deviance != standing.deviance and self._takes_logarithms(standing):
                warn("NaNs produced")
            return standing

        if len(self.columns):
            fallback = start.coefficients if start.is_fallback else None
            scored = fisher_scoring(assess, assess(start), fallback, control)
            self._warn_of_extremes(scored.standing)
            return scored
        if kept and start.as_called:  # for its check of the responses
            start.linear_predictor(self.response, kept.design, kept.observed)
        if not (standing := assess(np.zeros(0))).is_valid:
            culprit = "fitted means" if self.response.family.valideta(0) else "linear predictor values"
            raise RFormulaError(f"invalid {culprit} in empty model")
        return Scored(solve(np.zeros((1, 1)), 0), np.zeros(0), standing, 0, True, True)

    def _takes_logarithms(self, standing: Standing) -> bool:
        """Whether R would have met the logarithm or the root of a negative number, and said so."""
        return not standing.is_valid and not self.response.family.counts_successes

    def _warn_of_extremes(self, standing: Standing) -> None:
        family, near_zero = self.response.family.family, standing.least_mean < 10 * EPSILON
        if family == "binomial" and (near_zero or standing.greatest_mean > 1 - 10 * EPSILON):
            warn("glm.fit: fitted probabilities numerically 0 or 1 occurred")
        elif family == "poisson" and near_zero:
            warn("glm.fit: fitted rates numerically 0 occurred")


class _Part:
    """Rows in memory, with what every iteration needs of them."""

    def __init__(self, estimation: Estimation, design: Design) -> None:
        self.estimation, self.design = estimation, design
        self.family = estimation.response.family
        self.observed = estimation.response.read(design)
        self.offset = design.offset if estimation.held is None else linear_predictor(design, estimation.held)
        self.is_small = design.size * design.layout.width <= _DENSE_VALUES
        self.weights, self.working_response = np.empty(design.size), np.empty(design.size)

    @cached_property
    def _dense(self) -> Floats:
        """The columns being fitted, one in each row, and a last row for the working response."""
        return np.concatenate([self.design.whole.filled().T[self.estimation.columns], [self.weights]])

    def assess(self, point: Floats | Start) -> Standing:
        if isinstance(point, Start):
            eta = point.linear_predictor(self.estimation.response, self.design, self.observed)
            places = [slice(first, first + _STRETCH) for first in range(0, len(eta), _STRETCH)]
            return reduce(_joined, (self._weigh(place, eta[place]) for place in places))
        if self.is_small:
            return self._weigh_from(slice(None), point @ self._dense[:-1])
        return reduce(
            _joined, (self._weigh_from(place, block.times(point)) for place, block in self._blocks())
        )

    def _blocks(self, dense: bool = False) -> Iterator[tuple[slice, Block]]:
        for place, block in self.design.blocks(dense):
            yield place, block.only(self.estimation.columns)

    def _weigh_from(self, place: slice, products: Floats) -> Standing:
        return self._weigh(place, products if self.offset is None else products + self.offset[place])

    def _weigh(self, place: slice, eta: Floats) -> Standing:
        """Set some rows' working weights and responses, and measure their fit."""
        link, variance = self.family.link_function, self.family.variance_function
        y, prior = self.observed.y[place], self.observed.weights
        mu, slope = link.mean_and_slope(eta)
        extremes = np.array([mu.min(), mu.max()])
        is_valid = link.valideta(eta) and self.family.validmu(extremes)
        is_binary = is_valid and not self.estimation.survey.not_binary
        deviances = binary_deviances(y, mu) if is_binary else variance.unit_deviances(y, mu)
        weights, response = self.weights[place], self.working_response[place]
        np.divide(np.square(slope, out=weights), variance(mu), out=weights)
        np.divide(np.subtract(y, mu, out=response), slope, out=response)
        response += eta
        if self.offset is not None:
            response -= self.offset[place]
        if prior is not None:
            weights *= prior[place]
            deviances *= prior[place]
        informative = len(y) if weights.min() > 0 else int(np.count_nonzero(weights))
        if informative < len(y):
            response[weights == 0] = 0
        return Standing(
            float(deviances.sum()), is_valid, extremes[0], extremes[1], informative, self._triangle
        )

    def _triangle(self) -> Floats:
        if self.is_small:
            self._dense[-1] = self.working_response
            factor = upper_triangle((self._dense * np.sqrt(self.weights)).T)
        else:
            columns = self.estimation.columns
            intercept = self.design.layout.terms.intercept and columns[0] == 0
            factor = triangle(
                Problem(self._weighted, self.design.size, len(columns), len(columns) + 1, intercept)
            )
        return factor if isfinite(factor.sum()) else self._careful_triangle()

    def _weighted(self, dense: bool) -> Iterator[tuple[Block, Floats]]:
        for place, block in self._blocks(dense):
            yield block.beside([self.working_response[place]]), self.weights[place]

    def _careful_triangle(self) -> Floats:
        """Leaves out the rows that have no weight, and names any other that is not finite."""
        whole = weighted_triangle(self.design, [self.working_response], self.weights)
        return upper_triangle(whole[:, [*self.estimation.columns, -1]])


@np.errstate(all="ignore")
def _assess_streamed(estimation: Estimation, point: Floats | Start, part: Design) -> Standing:
    """The rows will be gone, so the triangle is made in the same pass, wherever it might be wanted."""
    standing = _Part(estimation, part).assess(point)
    is_usable = standing.is_valid and (isinstance(point, Start) or isfinite(standing.deviance))
    width = len(estimation.columns) + 1
    factor = standing.triangle() if is_usable and width > 1 else np.zeros((width, width))
    return standing._replace(triangle=_ready(factor))


def _ready(factor: Floats) -> Callable[[], Floats]:
    return partial(np.asarray, factor)


def _joined(first: Standing, second: Standing) -> Standing:
    return Standing(
        first.deviance + second.deviance,
        first.is_valid and second.is_valid,
        min(first.least_mean, second.least_mean),
        max(first.greatest_mean, second.greatest_mean),
        first.informative + second.informative,
        first.triangle,
    )


def _merged(first: Standing, second: Standing) -> Standing:
    return _joined(first, second)._replace(triangle=_ready(merged(first.triangle(), second.triangle())))
