"""Fisher scoring, or iteratively reweighted least squares, with R's stopping rule and step halving."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from math import isfinite
from typing import NamedTuple

from rformula.base.errors import RFormulaError, warn
from rformula.base.notation import format_number
from rformula.base.numbers import Floats
from rformula.numerics.least_squares import RANK_TOLERANCE, Solution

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
    eta_is_valid: bool
    mu_is_valid: bool
    least_mean: float
    greatest_mean: float
    informative: int  # rows that take part in the next regression

    @property
    def is_valid(self) -> bool:
        return self.eta_is_valid and self.mu_is_valid

    @property
    def is_usable(self) -> bool:
        return self.is_valid and isfinite(self.deviance)

    def merge(self, other: Standing) -> Standing:
        return Standing(
            self.deviance + other.deviance,
            self.eta_is_valid and other.eta_is_valid,
            self.mu_is_valid and other.mu_is_valid,
            min(self.least_mean, other.least_mean),
            max(self.greatest_mean, other.greatest_mean),
            self.informative + other.informative,
        )


class Regression(NamedTuple):
    """One step's weighted regression. Only the last step needs its whole solution."""

    coefficients: Floats  # an aliased one is zero
    solution: Callable[[], Solution]

    @classmethod
    def of(cls, solution: Solution) -> Regression:
        return cls(solution.coefficients(aliased=0)[:, 0], lambda: solution)


class Scored(NamedTuple):
    coefficients: Floats  # an aliased one is zero, unless the last step was halved
    solution: Solution  # of the last regression, with the final coefficients as its estimates
    weighted_at: Floats | None  # the coefficients that gave that regression its weights; None is the start
    standing: Standing
    iterations: int
    converged: bool
    at_boundary: bool


def fisher_scoring(
    assess: Callable[[Floats], Standing],
    regress: Callable[[float], Regression],
    standing: Standing,
    fallback: Floats | None,
    control: Control,
) -> Scored:
    """Iterate from `standing`. A first step that fails is halved towards the `fallback`, if there is one.

    `regress` takes a rank tolerance, and solves the weighted regression at the point last assessed.
    """
    if not standing.is_valid:
        raise RFormulaError(NO_VALID_START, hint="Give start, etastart or mustart.")
    current, tolerance = fallback, control.rank_tolerance
    for iteration in range(1, control.maxit + 1):
        if not standing.informative:
            hint = f"There are no observations informative at iteration {iteration}: every weight is zero."
            raise RFormulaError(NO_FIT, hint=hint)
        proposed, solution = regress(tolerance)
        if not isfinite(sum(proposed.tolist())):
            raise RFormulaError(f"non-finite coefficients at iteration {iteration}")
        previous, standing = standing.deviance, assess(proposed)
        if control.trace:
            print(f"Deviance = {format_number(standing.deviance)} Iterations - {iteration}")
        if at_boundary := not standing.is_usable:
            proposed, standing = _halved(assess, proposed, current, standing, control)
        weighted_at, current = current if iteration > 1 else None, proposed
        if converged := abs(standing.deviance - previous) / (abs(standing.deviance) + 0.1) < control.epsilon:
            break
    if not converged:
        warn("glm.fit: algorithm did not converge")
    if at_boundary:
        warn("glm.fit: algorithm stopped at boundary value")
    last = _with_estimates(solution(), proposed)
    return Scored(proposed, last, weighted_at, standing, iteration, converged, at_boundary)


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
    """The regression as it was, with its cached estimates replaced."""
    changed = copy(solution)
    vars(changed)["estimates"] = coefficients[solution.kept, None]
    return changed
