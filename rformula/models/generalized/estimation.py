"""What a run of Fisher scoring fits and where it starts, and the regression that it sets up at each step."""

from __future__ import annotations

import operator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import dgemv

from rformula.base.numbers import Floats
from rformula.design.designs import FEW_ROWS, Design, Rows
from rformula.models.generalized.families import Family
from rformula.models.generalized.responses import Observed, Response, Survey, given_start
from rformula.models.linear.reduction import FEW_COLUMNS
from rformula.numerics.elementary import summed
from rformula.numerics.links import least_of
from rformula.numerics.variances import binary_deviances, weighted
from rformula.values.vectors import Mask, Positions


class Working(NamedTuple):
    """The rows of the regression that gives the next step. Those that are not informative hold zeros."""

    mu: Floats
    weights: Floats
    response: Floats
    informative: Mask | None  # None if all are


@dataclass(frozen=True, eq=False)
class Estimation:
    """The fitting of the coefficients of `columns`, while the others are zero or `held` at given values."""

    response: Response
    survey: Survey
    columns: Positions
    held: Floats | None = None  # for all the design's columns, with zero for those being fitted
    uses_offset: bool = True

    @property
    def family(self) -> Family:
        return self.response.family

    def is_small(self, part: Design) -> bool:
        """Whether its columns are written out and worked on in R's order, as those of a small `lm` are."""
        return 0 < part.size <= FEW_ROWS and 0 < len(self.columns) <= FEW_COLUMNS

    def written_out(self, part: Design) -> Floats:
        if part.layout.width <= FEW_COLUMNS:  # then it is quicker to choose among columns already written
            return part.whole.filled().T[self.columns].T
        return part.whole.only(self.columns).filled()

    def offset_of(self, part: Design) -> Floats | None:
        """The part of the linear predictor that is not being fitted."""
        offset = part.offset if self.uses_offset else None
        return offset if self.held is None else with_offset(part.times(self.held), offset)

    def linear_predictor(self, part: Design, coefficients: Floats) -> Floats:
        if self.is_small(part):
            return with_offset(dgemv(1.0, self.written_out(part), coefficients), self.offset_of(part))
        every = np.zeros(part.layout.width)
        every[self.columns] = coefficients
        return with_offset(part.times(every), self.offset_of(part))

    def deviance(self, observed: Observed, mu: Floats, is_valid: bool) -> float:
        is_binary = is_valid and self.survey.is_binary
        deviances = binary_deviances if is_binary else self.family.variance_function.deviances
        return summed(deviances(observed.y, mu, observed.weights))

    def null_deviance(self, design: Rows, centred: bool) -> float:
        """That of the responses' mean if `centred`, and otherwise that of the offset alone."""

        @np.errstate(all="ignore")
        def deviance(part: Design) -> float:
            if centred:
                mu = np.array([self.survey.weighted_sum]) / self.survey.total_weight
            else:
                offset = self.offset_of(part)
                mu = self.family.link_function.linkinv(np.zeros(1) if offset is None else offset)
            return self.deviance(self.response.read(part), mu, self.family.variance_function.validmu(mu))

        return design.reduce(deviance, operator.add)

    def working(self, observed: Observed, eta: Floats, offset: Floats | None) -> Working:
        mu, slope = self.family.link_function.mean_and_slope(eta)
        weights, response = weighted(np.square(slope), observed.weights), observed.y - mu
        weights /= self.family.variance_function(mu)
        response /= slope
        response += eta if offset is None else eta - offset
        if least_of(weights) > 0:
            return Working(mu, weights, response, None)
        informative = (observed.prior_weights > 0) & (slope != 0)
        return Working(mu, np.where(informative, weights, 0), np.where(informative, response, 0), informative)


def with_offset(products: Floats, offset: Floats | None) -> Floats:
    """The sum, in place of the products."""
    return products if offset is None else np.add(products, offset, out=products)


class Point(NamedTuple):
    estimation: Estimation
    coefficients: Floats  # of its columns

    def linear_predictor(self, part: Design) -> Floats:
        return self.estimation.linear_predictor(part, self.coefficients)


@dataclass(frozen=True, eq=False)
class Start:
    """Where the iterations begin. With no `point`, that is near the responses."""

    point: Point | None = None
    as_called: bool = False  # whether the call's `etastart`, `mustart` and columns of counts apply
    by_means: bool = False  # whether to go by way of the point's means, which stop short of the bounds

    @property
    def fallback(self) -> Floats | None:
        """The call's own `start`, towards which a first step that fails is halved."""
        return self.point.coefficients if self.point and self.as_called else None

    def linear_predictor(self, response: Response, part: Design, observed: Observed) -> Floats:
        link = response.family.link_function
        if self.as_called and (eta := given_start(part, "etastart")) is not None:
            return eta
        if self.point:
            eta = self.point.linear_predictor(part)
            return link.linkfun(link.linkinv(eta)) if self.by_means else eta
        mu = given_start(part, "mustart") if self.as_called else None
        if mu is None:
            is_counted = self.as_called and observed.trials is not None
            mu = response.starting_means(observed.y, observed.trials if is_counted else observed.weights)
        return link.linkfun(mu)
