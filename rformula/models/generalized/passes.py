"""Fisher scoring on the rows of a design, wherever they are. Each iteration is one pass over them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce
from math import isfinite, isnan
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import dgemv

from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import Floats
from rformula.design.designs import Design, Rows
from rformula.models.generalized.estimation import Estimation, Start, Working, with_offset
from rformula.models.generalized.responses import Observed
from rformula.models.linear.reduction import weighted_triangle
from rformula.numerics.blocks import Block
from rformula.numerics.householder import decompose
from rformula.numerics.least_squares import SmallSolution, Solution, solve
from rformula.numerics.links import EPSILON, greatest_of, least_of
from rformula.numerics.scoring import Control, Regression, Scored, Standing, fisher_scoring
from rformula.numerics.triangles import Problem, merged, triangle, upper_triangle

_STRETCH = 1 << 14  # rows whose working values stay in the processor's cache together
_NEAR_A_BOUND = 10 * EPSILON


def run_scoring(estimation: Estimation, design: Rows, start: Start, control: Control) -> Scored:
    passes, family = _passes(estimation, design), estimation.family

    def assess(point: Floats | Start) -> Standing:
        standing = passes.assess(point)
        # R would have met the logarithm or the root of a negative number.
        if isnan(standing.deviance) and not standing.is_valid and not family.counts_successes:
            warn("NaNs produced")
        return standing

    with np.errstate(all="ignore"):
        if len(estimation.columns):
            scored = fisher_scoring(assess, passes.regress, assess(start), start.fallback, control)
            _warn_of_bounds(family.family, scored.standing)
        else:
            if start.as_called and isinstance(passes, _InMemory):  # for its check of the responses
                start.linear_predictor(estimation.response, passes.design, passes.observed)
            scored = _empty_model(family.family, passes.assess(np.zeros(0)))
    if family.family == "Gamma" and scored.standing.deviance <= 0:
        warn("NaNs produced")  # R takes every fit's likelihood, and this one has none
    return scored


def _warn_of_bounds(family: str, standing: Standing) -> None:
    near_zero = standing.least_mean < _NEAR_A_BOUND
    if family == "binomial" and (near_zero or standing.greatest_mean > 1 - _NEAR_A_BOUND):
        warn("glm.fit: fitted probabilities numerically 0 or 1 occurred")
    elif family == "poisson" and near_zero:
        warn("glm.fit: fitted rates numerically 0 occurred")


def _empty_model(family: str, standing: Standing) -> Scored:
    if not standing.is_valid:
        culprit = "fitted means" if standing.eta_is_valid else "linear predictor values"
        raise RFormulaError(f"invalid {culprit} in empty model")
    if family == "inverse.gaussian" and standing.least_mean < 0:  # R takes the roots of the variances
        warn("NaNs produced")
    none, solution = np.zeros(0), solve(np.zeros((1, 1)), 0)
    return Scored(none, solution, none, standing, iterations=0, converged=True, at_boundary=True)


def _passes(estimation: Estimation, design: Rows) -> _InMemory | _Streamed:
    if not isinstance(design, Design):
        return _Streamed(estimation, design)
    return _WrittenOut(estimation, design) if estimation.is_small(design) else _InBlocks(estimation, design)


class _InMemory:
    """Rows in memory, with what every iteration needs of them."""

    def __init__(self, estimation: Estimation, design: Design) -> None:
        self.estimation, self.design = estimation, design
        self.observed, self.offset = estimation.response.read(design), estimation.offset_of(design)

    def assess(self, point: Floats | Start) -> Standing:
        raise NotImplementedError

    def regress(self, tolerance: float) -> Regression:
        raise NotImplementedError

    def _weighed(self, observed: Observed, eta: Floats, offset: Floats | None) -> tuple[Standing, Working]:
        family, working = self.estimation.family, self.estimation.working(observed, eta, offset)
        least, greatest = least_of(working.mu), greatest_of(working.mu)
        mu_is_valid = family.variance_function.admits(least, greatest)
        standing = Standing(
            self.estimation.deviance(observed, working.mu, mu_is_valid),
            family.link_function.valideta(eta),
            mu_is_valid,
            least,
            greatest,
            len(eta) if working.informative is None else int(working.informative.sum()),
        )
        return standing, working

    def _careful_triangle(self, response: Floats, weights: Floats) -> Floats:
        """Leaves out the rows that have no weight, and names any other that is not finite."""
        whole = weighted_triangle(self.design, [response], weights)
        return upper_triangle(whole[:, [*self.estimation.columns, -1]])


class _WrittenOut(_InMemory):
    """A small fit, which rounds as R does."""

    def __init__(self, estimation: Estimation, design: Design) -> None:
        super().__init__(estimation, design)
        self.x = estimation.written_out(design)

    def assess(self, point: Floats | Start) -> Standing:
        if isinstance(point, Start):
            eta = point.linear_predictor(self.estimation.response, self.design, self.observed)
        else:
            eta = with_offset(dgemv(1.0, self.x, point), self.offset)
        standing, self.working = self._weighed(self.observed, eta, self.offset)
        return standing

    def regress(self, tolerance: float) -> Regression:
        _, weights, response, informative = self.working
        rows = slice(None) if informative is None else informative
        roots = np.sqrt(weights[rows, None])
        x, y = self.x[rows] * roots, response[rows, None] * roots
        reflections = decompose(x, tolerance)
        rotated = reflections.rotated(y, transposed=True)
        in_full = partial(SmallSolution.after, x, y, reflections, rotated)
        if reflections.rank == x.shape[1]:
            coefficients = reflections.solved(rotated)[:, 0]
            if isfinite(sum(coefficients.tolist())):
                return Regression(coefficients, in_full)
        solution: Solution = in_full()
        if not isfinite(solution.triangle.sum()):
            solution = solve(self._careful_triangle(response, weights), x.shape[1], tolerance, len(roots))
        return Regression.of(solution)


class _InBlocks(_InMemory):
    def __init__(self, estimation: Estimation, design: Design) -> None:
        super().__init__(estimation, design)
        self.weights, self.response = np.empty(design.size), np.empty(design.size)

    def assess(self, point: Floats | Start) -> Standing:
        self.standing = reduce(Standing.merge, (self._weigh(*each) for each in self._predictors(point)))
        return self.standing

    def regress(self, tolerance: float) -> Regression:
        width = len(self.estimation.columns)
        return Regression.of(solve(self.triangle(), width, tolerance, self.standing.informative))

    def triangle(self) -> Floats:
        def blocks(dense: bool) -> Iterator[tuple[Block, Floats]]:
            for place, block in self._blocks(dense):
                yield block.beside([self.response[place]]), self.weights[place]

        columns = self.estimation.columns
        intercept = self.design.layout.terms.intercept and columns[0] == 0
        factor = triangle(Problem(blocks, self.design.size, len(columns), len(columns) + 1, intercept))
        return factor if isfinite(factor.sum()) else self._careful_triangle(self.response, self.weights)

    def _blocks(self, dense: bool = False) -> Iterator[tuple[slice, Block]]:
        for place, block in self.design.blocks(dense):
            yield place, block.only(self.estimation.columns)

    def _offset(self, place: slice) -> Floats | None:
        return None if self.offset is None else self.offset[place]

    def _predictors(self, point: Floats | Start) -> Iterator[tuple[slice, Floats]]:
        if isinstance(point, Start):
            eta = point.linear_predictor(self.estimation.response, self.design, self.observed)
            for first in range(0, len(eta), _STRETCH):
                yield slice(first, first + _STRETCH), eta[first : first + _STRETCH]
        else:
            for place, block in self._blocks():
                yield place, with_offset(block.times(point), self._offset(place))

    def _weigh(self, place: slice, eta: Floats) -> Standing:
        standing, working = self._weighed(self.observed.at(place), eta, self._offset(place))
        self.weights[place], self.response[place] = working.weights, working.response
        return standing


class _Reduced(NamedTuple):
    standing: Standing
    triangle: Floats

    def merge(self, other: _Reduced) -> _Reduced:
        return _Reduced(self.standing.merge(other.standing), merged(self.triangle, other.triangle))


class _Streamed:
    def __init__(self, estimation: Estimation, design: Rows) -> None:
        self.estimation, self.design = estimation, design

    def assess(self, point: Floats | Start) -> Standing:
        self.reduced = self.design.reduce(partial(_reduced, self.estimation, point), _Reduced.merge)
        return self.reduced.standing

    def regress(self, tolerance: float) -> Regression:
        standing, factor = self.reduced
        return Regression.of(solve(factor, len(self.estimation.columns), tolerance, standing.informative))


@np.errstate(all="ignore")
def _reduced(estimation: Estimation, point: Floats | Start, part: Design) -> _Reduced:
    """The rows will be gone, so the triangle is made in the same pass, wherever it might be wanted."""
    rows, width = _InBlocks(estimation, part), len(estimation.columns) + 1
    standing = rows.assess(point)
    is_wanted = standing.is_valid if isinstance(point, Start) else standing.is_usable
    return _Reduced(standing, rows.triangle() if is_wanted and width > 1 else np.zeros((width, width)))
