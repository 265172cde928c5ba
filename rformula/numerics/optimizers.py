"""The minimum of a function of several variables.

Nash, 1990, Compact Numerical Methods for Computers, algorithms 19 and 21. SciPy's methods of the same names
take other steps, and so stop at other digits.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rformula.base.numbers import Floats

Objective = Callable[[Floats], float]
Gradient = Callable[[Floats], Floats]
_HUGE = 1e35  # stands for a value that is not finite
_STEP_REDUCTION, _ENOUGH_DESCENT = 0.2, 1e-4


class Minimum(NamedTuple):
    at: Floats
    value: float
    evaluations: float
    gradients: float
    code: int  # R's: 0 for success, 1 at the limit of iterations, 10 for a simplex that has collapsed


def central_differences(f: Callable[[Floats], Floats | float], at: Floats, steps: Floats) -> Floats:
    """The derivative along each variable."""
    return np.array([(f(at + move) - f(at - move)) / (2 * size) for move, size in zip(np.diag(steps), steps)])


def nelder_mead(f: Objective, start: Floats, reltol: float, limit: int) -> Minimum:
    count = 0

    def height(at: Floats) -> float:
        nonlocal count
        count += 1
        return value if np.isfinite(value := f(at)) else _HUGE

    step = 0.1 * np.abs(start).max() or 0.1
    points = np.vstack([start, start + step * np.eye(len(start))])
    heights, size, low = np.array([height(point) for point in points]), step * len(start), 0
    tolerance, code = reltol * (abs(heights[0]) + reltol), 0
    while True:
        low = low if heights[low] == heights.min() else int(heights.argmin())
        high = int(heights.argmax())
        if heights[high] <= heights[low] + tolerance:
            break
        centroid = np.vstack([-points[high], points]).cumsum(axis=0)[-1] / len(start)
        reflected = 2 * centroid - points[high]
        found, worst = height(reflected), heights[high]
        if found < heights[low]:
            further = height(extended := 2 * reflected - centroid)
            points[high], heights[high] = (extended, further) if further < found else (reflected, found)
        else:
            if found < worst:
                points[high], heights[high] = reflected, found
            if (nearer := height(contracted := 0.5 * points[high] + 0.5 * centroid)) < heights[high]:
                points[high], heights[high] = contracted, nearer
            elif found >= worst:
                points = 0.5 * (points - points[low]) + points[low]
                if not (smaller := np.abs(points - points[low]).sum()) < size:
                    code = 10
                    break
                size = smaller
                if count <= limit:
                    heights = np.array([heights[i] if i == low else height(p) for i, p in enumerate(points)])
        if count > limit:
            code = 1
            break
    return Minimum(points[low], heights[low], count, np.nan, code)


def _times(matrix: Floats, vector: Floats) -> Floats:
    """Summed from left to right, as BLAS does not: the path is sensitive to the last bit."""
    return (matrix * vector).cumsum(axis=-1)[..., -1]


def _backtrack(
    f: Objective, at: Floats, way: Floats, value: float, slope: float
) -> tuple[Floats, float, float, int]:
    """A point along the way that is low enough, its value, the length of the step, and the tries made."""
    step, tries, found = 1.0, 0, value
    while (10 + (trial := at + step * way) != 10 + at).any():
        found, tries = f(trial), tries + 1
        if np.isfinite(found) and found <= value + slope * step * _ENOUGH_DESCENT:
            return trial, found, step, tries
        step *= _STEP_REDUCTION
    return trial, found, 0, tries


def variable_metric(f: Objective, gradient: Gradient, at: Floats, reltol: float, limit: int) -> Minimum:
    """BFGS. The inverse of the Hessian starts afresh whenever it leads nowhere, and at intervals."""
    value, slopes, size = f(at), gradient(at), len(at)
    evaluations = gradients = fresh_at = 1
    while True:
        if fresh_at == gradients:
            inverse = np.eye(size)
        way, stalled = -_times(inverse, slopes), True
        if (slope := float(_times(way, slopes))) < 0:
            at, found, step, tries = _backtrack(f, at, way, value, slope)
            evaluations += tries
            if settled := abs(found - value) <= reltol * (abs(value) + reltol):
                value = found
            stalled = settled or not step
        if not stalled:
            value, before, slopes, gradients = found, slopes, gradient(at), gradients + 1
            move, change = step * way, slopes - before
            if (curvature := _times(move, change)) > 0:
                bent = _times(inverse, change)
                gain = 1 + _times(bent, change) / curvature
                update = (
                    np.outer(gain * move, move) - np.outer(bent, move) - np.outer(move, bent)
                ).T / curvature
                inverse = inverse + np.tril(update) + np.tril(update, -1).T
            else:
                fresh_at = gradients
        if gradients >= limit or (stalled and fresh_at == gradients):
            return Minimum(at, value, evaluations, gradients, int(gradients >= limit))
        if stalled or gradients - fresh_at > 2 * size:
            fresh_at = gradients


def limited_memory(f: Objective, gradient: Gradient, start: Floats, limit: int = 100) -> Minimum:
    """L-BFGS-B with R's settings. Where a bound is met, SciPy's later version of it takes other steps."""
    from scipy.optimize import fmin_l_bfgs_b

    at, value, facts = fmin_l_bfgs_b(f, start, gradient, m=5, factr=1e7, pgtol=0, maxiter=limit)
    return Minimum(at, value, facts["funcalls"], facts["funcalls"], facts["warnflag"])
