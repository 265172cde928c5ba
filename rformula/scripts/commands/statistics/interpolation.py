"""Curves through points: straight lines, steps and cubic splines."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported, choose, warn
from rformula.base.limits import checked_size
from rformula.base.numbers import NA, Floats
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Function
from rformula.evaluation.matching import Supplied, match_arguments
from rformula.numerics.interpolation import cubic_spline
from rformula.scripts.calling import called, r_function
from rformula.scripts.commands.data.records import record
from rformula.scripts.registry import command
from rformula.syntax.tree import Call
from rformula.values.coercion import as_numbers
from rformula.values.from_python import as_vector
from rformula.values.vectors import Value, Vector, doubles, integers


class _Curve(Function):
    """A function of one numeric vector, `v`, that another function has made."""

    def at(self, v: Floats) -> Floats:
        raise NotImplementedError

    def apply(self, supplied: Sequence[Supplied], scope: Environment, call: Call | None = None) -> Value:
        matched, _ = match_arguments(["v"], supplied)
        if "v" not in matched:
            raise RFormulaError('argument "v" is missing, with no default')
        return doubles(self.at(as_numbers(as_vector(matched["v"].value, "v"))))


def _sorted_points(
    scope: Environment, x: Vector, y: Vector | None, ties: Value, na_rm: bool = True
) -> tuple[Floats, Floats]:
    """In order of `x`, with one summary of `y` wherever `x` is tied."""
    if y is None:
        x, y = x.data[:2] if x.kind == "list" else (doubles(np.arange(len(x)) + 1), x)
    if len(x) != len(y):
        raise RFormulaError("'x' and 'y' lengths differ")
    if not na_rm and x.missing().any():
        raise RFormulaError("approx(x,y, .., na.rm=FALSE): NA values in x are not allowed")
    whole = ~(x.missing() | (y.missing() & na_rm))
    places, heights = as_numbers(x)[whole], as_numbers(y)[whole]
    if isinstance(ties, Vector) and ties.data.tolist() == ["ordered"]:
        return places, heights
    distinct, first, tie = np.unique(places, return_index=True, return_inverse=True)
    if len(distinct) == len(places):
        return distinct, heights[first]
    if ties is None:
        warn("collapsing to unique 'x' values")
    summary = r_function("mean") if ties is None else ties
    return distinct, called("tapply", scope, doubles(heights), integers(tie), summary).data


@dataclass(frozen=True, eq=False)
class _Interpolant(_Curve):
    places: Floats
    heights: Floats
    step: float | None  # the share of the height on the right, where it is constant between the points
    beyond: tuple[float, float]

    def at(self, v: Floats) -> Floats:
        if self.step is None:
            found = np.interp(v, self.places, self.heights)
        else:
            before = self.places.searchsorted(v, "right") - 1
            after = np.where(self.places[before] == v, before, (before + 1) % len(self.places))
            shares = ((1 - self.step, before), (self.step, after))
            found = np.sum([share * self.heights[side] for share, side in shares if share], axis=0)
        return np.select([np.isnan(v), v < self.places[0], v > self.places[-1]], [v, *self.beyond], found)


@command
def approxfun(
    scope: Environment,
    x: Vector,
    y: Vector | None = None,
    method: str = "linear",
    yleft: float | None = None,
    yright: float | None = None,
    rule: Vector | None = None,
    f: float = 0,
    ties: Value = None,
    na_rm: bool = True,
) -> _Interpolant:
    places, heights = _sorted_points(scope, x, y, ties, na_rm)
    linear = choose(method, ["linear", "constant"], "method") == "linear"
    if np.count_nonzero(~np.isnan(heights)) <= linear:
        raise RFormulaError("need at least two non-NA values to interpolate")
    left, right = (heights[end] if rule and rule.data[end] == 2 else NA for end in (0, -1))
    beyond = (left if yleft is None else yleft, right if yright is None else yright)
    return _Interpolant(places, heights, None if linear else f, beyond)


@command
def approx(
    scope: Environment,
    x: Vector,
    y: Vector | None = None,
    xout: Vector | None = None,
    method: str = "linear",
    n: int = 50,
    yleft: float | None = None,
    yright: float | None = None,
    rule: Vector | None = None,
    f: float = 0,
    ties: Value = None,
    na_rm: bool = True,
) -> Vector:
    curve = approxfun(scope, x, y, method, yleft, yright, rule, f, ties, na_rm)
    checked_size(n)
    xout = doubles(np.linspace(curve.places[0], curve.places[-1], n)) if xout is None else xout
    return record(x=xout, y=curve(scope, xout))


@dataclass(frozen=True, eq=False)
class _Spline(_Curve):
    places: Floats
    heights: Floats
    natural: bool

    def at(self, v: Floats) -> Floats:
        return cubic_spline(self.places, self.heights, v, self.natural)


@command
def splinefun(
    scope: Environment, x: Vector, y: Vector | None = None, method: str = "fmm", ties: Value = None
) -> _Spline:
    places, heights = _sorted_points(scope, x, y, ties)
    if len(places) < 3:
        raise Unsupported("a spline through fewer than three points is not supported")
    return _Spline(places, heights, choose(method, ("fmm", "natural"), "method") == "natural")


@command
def spline(
    scope: Environment,
    x: Vector,
    y: Vector | None = None,
    n: int | None = None,
    method: str = "fmm",
    xmin: float | None = None,
    xmax: float | None = None,
    xout: Vector | None = None,
    ties: Value = None,
) -> Vector:
    curve = splinefun(scope, x, y, method, ties)
    if xout is None:
        ends = curve.places[0] if xmin is None else xmin, curve.places[-1] if xmax is None else xmax
        xout = doubles(np.linspace(*ends, checked_size(3 * len(curve.places) if n is None else n)))
    return record(x=xout, y=curve(scope, xout))
