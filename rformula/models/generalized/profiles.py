"""Confidence intervals from the profile of the likelihood.

As in Venables and Ripley (2002), Modern Applied Statistics with S, section 8.4, the signed root of the
deviance is found on a grid about each estimate, and the limits are interpolated. So they are R's to the
digits that it prints, where exact roots would differ in the fourth.
"""

from __future__ import annotations

import sys
from math import copysign, isfinite, sqrt
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import NA, Floats
from rformula.models.confidence import chosen_parameters, interval_table, tail_probabilities
from rformula.models.generalized.estimates import Estimate
from rformula.models.generalized.estimation import Start
from rformula.models.generalized.scores import score_statistic
from rformula.numerics.distributions import qt
from rformula.numerics.interpolation import cubic_spline
from rformula.numerics.scoring import NO_VALID_START

if TYPE_CHECKING:
    from rformula.models.generalized.fit import GeneralizedModel

_STEPS_TO_THE_END = 5  # if the profile is straight
_MOST_STEPS = 9
_SLACK = 1e-3  # how far below the fit's own a scaled deviance may be, for want of convergence
_UNDEFINED = "missing value where TRUE/FALSE needed"


def profile_intervals(
    fit: GeneralizedModel, parm: Any = None, level: float = 0.95, test: str = "LRT"
) -> pd.DataFrame | pd.Series:
    """Intervals that invert the likelihood-ratio test, or with `test="Rao"` the score test.

    As in R, one parameter gives a vector and several a matrix.
    """
    by_score = choose(test, ("LRT", "Rao"), "test") == "Rao"
    chosen, tails = chosen_parameters(parm, fit.column_names), tail_probabilities(level)
    is_past_the_end = "<NA>" in chosen or (parm is not None and not chosen and not fit.column_names)
    if is_past_the_end or not set(chosen) <= set(fit.column_names):
        hint = f"The coefficients are {', '.join(fit.column_names) or 'none'}."
        raise RFormulaError(_UNDEFINED if is_past_the_end else "argument is of length zero", hint=hint)
    print("Waiting for profiling to be done...", file=sys.stderr)
    # The profile goes on to a quarter of the tails that are asked for.
    df = np.inf if fit.has_fixed_dispersion else fit.design.size - len(fit.column_names)
    profile = _Profile(fit, float(qt(1 - tails[0] / 4, df)), by_score)
    positions = {name: position for position, name in enumerate(fit.kept_names)}
    profiles = {name: profile.of(positions[name]) for name in chosen if name in positions}
    limits = {name: _limits(*points, ndtri(tails)) for name, points in profiles.items()}
    table = interval_table(limits, chosen, level)
    return table.iloc[0].rename(None) if len(chosen) == 1 else table


class _Profile:
    def __init__(self, fit: GeneralizedModel, reach: float, by_score: bool) -> None:
        self.fit, self.reach, self.by_score = fit, reach, by_score
        self.dispersion = fit.dispersion

    def of(self, position: int) -> tuple[Floats, Floats]:
        """Values of one of the kept coefficients, in order, and the signed root of the statistic at each."""
        if not self.dispersion > 0 or not isfinite(self.reach):
            hint = "A profile needs a dispersion above zero, and a level below one."
            raise RFormulaError(_UNDEFINED, hint=hint)
        solution = self.fit.solution
        column, error = solution.kept[position], sqrt(solution.unscaled_variances[position] * self.dispersion)
        step = error * self.reach / _STEPS_TO_THE_END
        centre = self.fit.estimate.coefficients[column], 0.0
        points = np.array([*self._walk(column, -step)[::-1], centre, *self._walk(column, step)])
        return points[:, 0], points[:, 1]

    def _walk(self, column: int, step: float) -> list[tuple[float, float]]:
        best = last = self.fit.estimate
        others = [other for other in best.solution.kept if other != column]
        points: list[tuple[float, float]] = []
        while len(points) < _MOST_STEPS and (not points or abs(points[-1][1]) < self.reach):
            if points and last.rank < len(others):  # R starts from its coefficients, NA and all
                hint = "The profile went so far that columns became aliased."
                raise RFormulaError(NO_VALID_START, hint=hint)
            held = np.zeros(best.solution.predictors)
            held[column] = best.coefficients[column] + (len(points) + 1) * step
            last = best.refitted(others, start=Start(last.point), held=held)
            points.append((held[column], copysign(self._root(last), step)))
        return points

    def _root(self, constrained: Estimate) -> float:
        """Of the statistic that tests the value at which a coefficient was held."""
        best = self.fit.estimate
        statistic = (constrained.deviance - best.deviance) / self.dispersion
        if statistic < -_SLACK:
            raise RFormulaError("profiling has found a better solution, so original fit had not converged")
        if self.by_score:
            score = score_statistic(constrained, best.design, best.solution.kept, centred=False)
            statistic = score / self.dispersion
        if not isfinite(statistic):
            raise RFormulaError(_UNDEFINED, hint="The profile reached a fit that has no finite deviance.")
        return sqrt(max(statistic, 0))


def _limits(values: Floats, roots: Floats, cutoffs: Floats) -> list[float]:
    """Read the cutoffs, by straight lines, off a spline through the profile at three times as many points."""
    values, roots = _without_ties(values, roots)
    grid = np.linspace(values[0], values[-1], 3 * len(values))
    heights = cubic_spline(values, roots, grid) if len(values) > 2 else np.interp(grid, values, roots)
    heights, grid = _without_ties(heights, grid)
    return np.interp(cutoffs, heights, grid, left=NA, right=NA).tolist()


def _without_ties(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Points to interpolate between: each distinct `x` in order, with the mean of its `y`."""
    distinct, places = np.unique(x, return_inverse=True)
    if len(distinct) < 2:
        hint = "The likelihood is flat in a coefficient, as it is when the responses are separated."
        raise RFormulaError("need at least two non-NA values to interpolate", hint=hint)
    if len(distinct) < len(x):
        warn("collapsing to unique 'x' values")
    return distinct, np.bincount(places, y) / np.bincount(places)
