"""B-spline and natural cubic spline bases."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rformula.base.errors import RFormulaError, invalid_argument, warn
from rformula.base.limits import MAX_BASIS_COLUMNS, checked_size
from rformula.base.numbers import NA, Floats
from rformula.evaluation.builtins.operands import element_labels
from rformula.evaluation.builtins.quantiles import quantiles
from rformula.evaluation.functions import builtin
from rformula.values.coercion import as_numbers
from rformula.values.vectors import Vector, doubles, integers, logicals, matrix

if TYPE_CHECKING:
    from scipy.interpolate import BSpline


class Knots(NamedTuple):
    interior: Floats
    boundary: Floats

    def padded(self, degree: int) -> Floats:
        """All the knots in order, with each boundary repeated as often as a B-spline needs."""
        return np.sort(np.concatenate([self.interior, np.repeat(self.boundary, degree + 1)]))


def inside(x: Floats, boundary: Floats) -> Floats:
    return x[(x >= boundary[0]) & (x <= boundary[1])]


def quantile_knots(
    quantiles_at: Callable[[Floats], Floats], count: int, boundary: Floats, natural: bool
) -> Floats:
    """Knots at even quantiles. Any on a boundary move an eighth of the way to the next knot inside."""
    knots = quantiles_at(np.linspace(0, 1, count + 2)[1:-1]) if count else np.empty(0)
    moved = False
    for side, edge, nearest in (("left", boundary[0], np.min), ("right", boundary[1], np.max)):
        on_edge = knots == edge
        if on_edge.any() and on_edge.all():
            message = f"all interior knots match {side} boundary knot"
            if natural:
                raise RFormulaError(message, hint="Too many values are tied there. Give knots= instead.")
            warn(message)
        elif on_edge.any():
            knots[on_edge] += (nearest(knots[~on_edge]) - edge) / 8
            moved = True
    if moved:
        warn("shoving 'interior' knots matching boundary knots to inside")
    return knots


def _spline(knots: Floats, coefficients: Floats, degree: int) -> BSpline:
    from scipy.interpolate import BSpline  # which is slow to import

    # Knots on or beyond the right boundary would leave SciPy an empty last interval.
    count = max(int(knots.searchsorted(knots[-degree - 1])), degree + 1)
    return BSpline.construct_fast(
        knots[: count + degree + 1], np.ascontiguousarray(coefficients[:count]), degree
    )


def _b_spline_columns(x: Floats, knots: Knots, degree: int, intercept: bool) -> Floats:
    """The B-splines at any points. Beyond a boundary, the outermost polynomials go on."""
    padded = knots.padded(degree)
    columns = np.eye(len(padded) - degree - 1)[:, 0 if intercept else 1 :]
    return _spline(padded, columns, degree)(x)


def _natural_spline_columns(x: Floats, knots: Knots, intercept: bool) -> Floats:
    """Cubic B-splines, combined so as to have no curvature at the boundaries and to be straight beyond."""
    padded = knots.padded(3)
    columns = np.eye(len(padded) - 4)[:, 0 if intercept else 1 :]
    curvature = _spline(padded, columns, 3)(knots.boundary, nu=2)
    # Householder reflections pick the same basis of the null space as R's; a negative zero would flip one.
    null_space = np.linalg.qr(curvature.T + 0.0, mode="complete").Q[:, 2:]
    spline = _spline(padded, columns @ null_space, 3)
    clipped = x.clip(*knots.boundary)
    values = spline(clipped)
    if len(beyond := np.flatnonzero(np.abs(x - clipped) > 0)):
        values[beyond] += (x - clipped)[beyond, None] * spline(clipped[beyond], nu=1)
    return values


def _boundary(x: Floats, given: Vector | None) -> Floats:
    if given is not None:
        boundary = np.sort(as_numbers(given))
        if len(boundary) != 2:
            raise invalid_argument("Boundary.knots", "two numbers")
        return boundary
    return np.array([np.fmin.reduce(x, initial=np.inf), np.fmax.reduce(x, initial=-np.inf)])


def _find_knots(
    x: Floats, df: int | None, given: Vector | None, boundary: Floats, fewest: int, natural: bool
) -> Knots:
    """The knots that were given, or as many as `df` asks for beyond the `fewest` columns."""
    if given is None and df is not None and df < fewest:
        warn(f"'df' was too small; have used {fewest}")
    count = len(given) if given is not None else max((df or 0) - fewest, 0)
    checked_size(len(x) * checked_size(count + fewest, MAX_BASIS_COLUMNS, "columns"))
    needs = (given is None and count > 0, not np.isfinite(boundary).all())  # the quantiles, and the range
    if any(needs) and np.isnan(x).all():
        fault = "length of 'derivs' is larger than length of 'x'"
        if all(needs):
            fault = "missing values and NaN's not allowed if 'na.rm' is FALSE"
        raise RFormulaError(fault, hint="'x' has no values.")
    if given is None:
        interior = quantile_knots(
            lambda probs: quantiles(inside(x, boundary), probs), count, boundary, natural
        )
    else:
        interior = as_numbers(given)
    if not (np.isfinite(interior).all() and np.isfinite(boundary).all()):
        raise RFormulaError("non-finite knots")
    return Knots(interior, boundary)


def _points(x: Vector) -> Floats:
    if not x.holds_numbers:
        raise RFormulaError("non-numeric argument to binary operator", hint="A spline needs numbers.")
    return x.data


def _basis(name: str, x: Vector, values: Floats, knots: Knots, degree: int, intercept: bool) -> Vector:
    values[x.missing()] = NA
    is_whole = x.kind == "integer" and not (knots.boundary % 1).any()
    basis = matrix(values, element_labels(x), [str(number + 1) for number in range(values.shape[1])])
    return basis.with_attributes(
        {
            "degree": integers(degree),
            "knots": doubles(knots.interior),
            "Boundary.knots": integers(knots.boundary) if is_whole else doubles(knots.boundary),
            "intercept": logicals(intercept),
            "class": (name, "basis", "matrix"),
        }
    )


@builtin
def bs(
    x: Vector,
    df: int | None = None,
    knots: Vector | None = None,
    degree: int = 3,
    intercept: bool = False,
    Boundary_knots: Vector | None = None,
    warn_outside: bool = True,
) -> Vector:
    if degree < 1:
        raise RFormulaError("'degree' must be integer >= 1")
    points = _points(x)
    boundary = _boundary(points, Boundary_knots)
    found = _find_knots(points, df, knots, boundary, degree + intercept, natural=False)
    if warn_outside and ((points < boundary[0]) | (points > boundary[1])).any():
        warn("some 'x' values beyond boundary knots may cause ill-conditioned bases")
    return _basis("bs", x, _b_spline_columns(points, found, degree, intercept), found, degree, intercept)


@builtin
def ns(
    x: Vector,
    df: int | None = None,
    knots: Vector | None = None,
    intercept: bool = False,
    Boundary_knots: Vector | None = None,
) -> Vector:
    points = _points(x)
    boundary = _boundary(points, Boundary_knots)
    if Boundary_knots is None and np.count_nonzero(~np.isnan(points)) == 1:
        boundary = np.sort(boundary * [7 / 8, 9 / 8])  # R gives a single point some room
    found = _find_knots(points, df, knots, boundary, 1 + intercept, natural=True)
    if boundary[1] <= found.interior.max(initial=boundary[0]):
        hint = "'x' must vary, and each knot must lie below its right boundary."
        raise RFormulaError("NA/NaN/Inf in foreign function call (arg 1)", hint=hint)
    return _basis("ns", x, _natural_spline_columns(points, found, intercept), found, 3, intercept)
