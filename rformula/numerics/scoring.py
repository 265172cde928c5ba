"""Fisher scoring, or iteratively reweighted least squares, with R's stopping rule and step halving."""

from __future__ import annotations

from collections.abc import Callable
from math import isfinite
from typing import NamedTuple

import numpy as np

from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import Floats, format_number
from rformula.numerics.least_squares import RANK_TOLERANCE, Solution, solve

NO_VALID_START = "cannot find valid starting values: please specify some"
NO_FIT = "object 'fit' not found"  # R's words where no row has any weight


class Control(NamedTuple):
    epsilon: float = 1e-8
    maxit: int = 25
    trace: bool = False

    @property
    def rank_tolerance(self) -> float:
        return min(RANK_TOLERANCE, self.epsilon / 1000)


class Standing(NamedTuple):
    """What a pass over the rows finds at one set of coefficients."""

    deviance: float
    is_valid: bool  # whether the linear predictor and the mean are in their ranges
    least_mean: float
    greatest_mean: float
    informative: int  # rows with a working weight above zero
    # The triangle of the weighted regression that gives the next step. The last pass never needs it.
    triangle: Callable[[], Floats]


class Scored(NamedTuple):
    solution: Solution  # of the last regression, with the final coefficients as its estimates
    weighted_at: Floats | None  # the coefficients that gave that regression its weights; None is the start
    standing: Standing
    iterations: int
    converged: bool
    at_boundary: bool


def fisher_scoring(
    assess: Callable[[Floats], Standing], standing: Standing, start: Floats | None, control: Control
) -> Scored:
    """Iterate from `standing`. A first step that fails is halved towards `start`, if there is one."""
    if not standing.is_valid:
        raise RFormulaError(NO_VALID_START, hint="Give start, etastart or mustart.")
    current, weighted_at, at_boundary, converged, iteration = start, None, False, False, 0
    while not converged and iteration < control.maxit:
        iteration += 1
        if not standing.informative:
            hint = f"There are no observations informative at iteration {iteration}: every weight is zero."
            raise RFormulaError(NO_FIT, hint=hint)
        triangle = standing.triangle()
        solution = solve(triangle, len(triangle) - 1, control.rank_tolerance, standing.informative)
        proposed = solution.coefficients(aliased=0)[:, 0]
        if not isfinite(proposed.sum()):
            raise RFormulaError(f"non-finite coefficients at iteration {iteration}")
        previous, standing = standing.deviance, assess(proposed)
        if control.trace:
            print(f"Deviance = {format_number(standing.deviance)} Iterations - {iteration}")
        if at_boundary := not (standing.is_valid and isfinite(standing.deviance)):
            proposed, standing = _halved(assess, proposed, current, standing, control)
            solution = _with_estimates(solution, proposed)
        weighted_at, current = current if iteration > 1 else None, proposed
        converged = abs(standing.deviance - previous) / (abs(standing.deviance) + 0.1) < control.epsilon
    if not converged:
        warn("glm.fit: algorithm did not converge")
    if at_boundary:
        warn("glm.fit: algorithm stopped at boundary value")
    return Scored(solution, weighted_at, standing, iteration, converged, at_boundary)


_REMEDIES: tuple[tuple[str, Callable[[Standing], bool]], ...] = (
    ("step size truncated due to divergence", lambda standing: isfinite(standing.deviance)),
    ("step size truncated: out of bounds", lambda standing: standing.is_valid),
)


def _halved(
    assess: Callable[[Floats], Standing],
    proposed: Floats,
    current: Floats | None,
    standing: Standing,
    control: Control,
) -> tuple[Floats, Standing]:
    if current is None:
        raise RFormulaError("no valid set of coefficients has been found: please supply starting values")
    for number, (warning, is_acceptable) in enumerate(_REMEDIES, start=1):
        if is_acceptable(standing):
            continue
        warn(warning)
        for _ in range(control.maxit):
            proposed = (proposed + current) / 2
            if is_acceptable(standing := assess(proposed)):
                break
        else:
            raise RFormulaError(f"inner loop {number}; cannot correct step size")
        if control.trace:
            print(f"Step halved: new deviance = {format_number(standing.deviance)}")
    return proposed, standing


def _with_estimates(solution: Solution, coefficients: Floats) -> Solution:
    reduced = np.array(solution.reduced)
    reduced[: solution.rank, solution.rank] = solution.factor @ coefficients[solution.kept]
    return Solution(solution.triangle, solution.predictors, solution.kept, reduced)
