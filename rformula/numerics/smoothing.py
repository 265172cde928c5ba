"""Robust locally weighted regression (Cleveland 1979, 1981)."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import NDArray

from rformula.base.numbers import Floats

# A weight is one within the first share of its reach, and zero beyond the second.
_NEAR, _FAR = 0.001, 0.999
# The tricube times the square of x has this many coefficients.
_NODES = 12


class _Masses(NamedTuple):
    """All that a local line needs of the points, in increasing order of x."""

    x: Floats
    weights: Floats
    weighted_y: Floats


def lowess_curve(
    x: Floats, y: Floats, span: float = 2 / 3, iterations: int = 3, delta: float | None = None
) -> tuple[Floats, Floats]:
    """The sorted x and the smooth at each. Lines are fitted at anchors about `delta` apart, and joined."""
    order = np.argsort(x, kind="stable")
    x, y = x[order], y[order]
    extent = x[-1] - x[0]
    anchors = _anchors(x, 0.01 * extent if delta is None else delta)
    centres = x[anchors]
    reaches = _reaches(x, centres, min(max(int(span * len(x) + 1e-7), 2), len(x)))
    masses_for = _condenser(x, y, centres, reaches)

    def smooth(weights: Floats) -> Floats:
        masses = masses_for(weights)
        heights = np.array([_local_line(masses, *window, extent) for window in zip(centres, reaches)])
        return np.interp(x, centres, np.where(np.isnan(heights), y[anchors], heights))

    fitted = smooth(np.ones(len(x)))
    for _ in range(iterations):
        misses = np.abs(y - fitted)
        cutoff = 6 * np.median(misses)
        if cutoff <= 1e-7 * misses.mean():  # most points are on the curve, and weights would be noise
            break
        fitted = smooth(_tapered(misses, cutoff, 2))
    return x, fitted


def _anchors(x: Floats, delta: float) -> NDArray[np.intp]:
    """Each is the last point within `delta` of the one before, or else the next with another x."""
    found = [0]
    while (here := x[found[-1]]) < x[-1]:
        next_distinct, out_of_reach = np.searchsorted(x, [here, here + delta], "right")
        found.append(max(next_distinct, out_of_reach - 1))
    return np.array(found)


def _reaches(x: Floats, centres: Floats, count: int) -> Floats:
    """The distance from each centre to the furthest of its `count` nearest points."""
    # A run of points gives way to the next once the centre passes the middle of the two.
    first = np.searchsorted((x[:-count] + x[count:]) / 2, centres)
    return np.maximum(centres - x[first], x[first + count - 1] - centres)


def _tapered(distances: Floats, reach: float, power: int) -> Floats:
    """The bisquare weights for a power of 2, and the tricube for 3."""
    if not reach:
        return (distances == 0).astype(float)
    weights = (1 - np.minimum(distances / reach, 1) ** power) ** power
    weights[distances <= _NEAR * reach] = 1
    weights[distances > _FAR * reach] = 0
    return weights


def _local_line(masses: _Masses, centre: float, reach: float, extent: float) -> float:
    """The height of the weighted line at the centre, or NaN where no point has any weight."""
    near = slice(masses.x.searchsorted(centre - reach), masses.x.searchsorted(centre + reach, "right"))
    offsets = masses.x[near] - centre
    closeness = _tapered(np.abs(offsets), reach, 3)
    weights, weighted_y = closeness * masses.weights[near], closeness * masses.weighted_y[near]
    if (total := weights.sum()) <= 0:
        return np.nan
    middle = weights @ offsets / total
    offsets -= middle
    variance = weights @ np.square(offsets) / total
    is_spread = variance > (0.001 * extent) ** 2  # otherwise a slope would be unstable
    slope = weighted_y @ offsets / total / variance if is_spread else 0
    return weighted_y.sum() / total - slope * middle


def _condenser(x: Floats, y: Floats, centres: Floats, reaches: Floats) -> Callable[[Floats], _Masses]:
    """A function from the points' weights to masses, which are few however many the points are.

    Between the places where any window's weights change their formula, every sum is of a polynomial in x.
    Its values at a dozen nodes fix it, so a stretch of points can hand its weights to those nodes exactly.
    """
    edges = centres[:, None] + reaches[:, None] * np.array([-_FAR, -_NEAR, _NEAR, _FAR])
    if len(x) < 2 * _NODES * edges.size:
        return lambda weights: _Masses(x, weights, weights * y)
    cuts = np.unique([0, len(x), *x.searchsorted(edges.ravel()), *x.searchsorted(centres, "right")])
    stretches = [slice(*ends) for ends in pairwise(cuts)]
    starts, halves = x[cuts[:-1]], (x[cuts[1:] - 1] - x[cuts[:-1]]) / 2
    bases = [
        chebyshev.chebvander((x[stretch] - start) / (half or 1) - 1, _NODES - 1)
        for stretch, start, half in zip(stretches, starts, halves)
    ]
    nodes = chebyshev.chebpts1(_NODES)
    to_nodes = np.linalg.inv(chebyshev.chebvander(nodes, _NODES - 1))
    places = (starts[:, None] + halves[:, None] * (nodes + 1)).ravel()

    def masses_for(weights: Floats) -> _Masses:
        both = np.array([weights, weights * y])
        moments = [both[:, stretch] @ basis @ to_nodes for stretch, basis in zip(stretches, bases)]
        return _Masses(places, *np.hstack(moments))

    return masses_for
