"""Functions of one variable: interpolation, roots, minima and integrals."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from sys import float_info

import numpy as np

from rformula.base.errors import RFormulaError, choose, warn
from rformula.base.limits import checked_size
from rformula.base.numbers import NA, Floats, format_number
from rformula.base.options import current_options
from rformula.design.formulas import Language
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Function, Promises
from rformula.numerics.minima import find_minimum
from rformula.numerics.zeros import bracketed_zero
from rformula.scripts.commands.data.records import field, printer, record, show
from rformula.scripts.commands.language.mapping import called, calling, r_function
from rformula.scripts.commands.statistics.samples import OfNumbers, matched_call
from rformula.scripts.registry import command
from rformula.syntax.tree import Call
from rformula.values.coercion import as_numbers
from rformula.values.vectors import Value, Vector, doubles, integers

TOLERANCE = float_info.epsilon**0.25


def sorted_points(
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
class _Interpolant(OfNumbers):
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
    places, heights = sorted_points(scope, x, y, ties, na_rm)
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


def _on_numbers(f: Function, dots: Promises, scope: Environment) -> Callable[[float], float]:
    function = calling(f, dots, scope)

    def value_at(x: float) -> float:
        value = function(doubles(x))
        if not isinstance(value, Vector) or len(value) != 1 or not value.holds_numbers:
            raise RFormulaError("invalid function value", hint="The function must give one number.")
        return float(np.nan_to_num(value.data[0], nan=float_info.max))

    return value_at


def _limits(interval: Vector | None, lower: float | None, upper: float | None) -> tuple[float, float]:
    if interval is not None and len(interval):
        lower = as_numbers(interval).min() if lower is None else lower
        upper = as_numbers(interval).max() if upper is None else upper
    if lower is None or upper is None:
        raise RFormulaError('argument "interval" is missing, with no default')
    if not -np.inf < lower < upper < np.inf:
        raise RFormulaError("lower < upper  is not fulfilled")
    return float(lower), float(upper)


@command("optimize", "optimise")
def optimize(
    scope: Environment,
    f: Function,
    interval: Vector | None = None,
    *,
    dots: Promises,
    lower: float | None = None,
    upper: float | None = None,
    maximum: bool = False,
    tol: float = TOLERANCE,
) -> Vector:
    value_at, sign = _on_numbers(f, dots, scope), -1 if maximum else 1
    best = doubles(find_minimum(lambda x: sign * value_at(x), *_limits(interval, lower, upper), tol))
    return record(**{"maximum" if maximum else "minimum": best}, objective=calling(f, dots, scope)(best))


@command
def uniroot(
    scope: Environment,
    f: Function,
    interval: Vector | None = None,
    *,
    dots: Promises,
    lower: float | None = None,
    upper: float | None = None,
    tol: float = TOLERANCE,
) -> Vector:
    value_at, tried = _on_numbers(f, dots, scope), []

    def counted(x: float) -> float:
        tried.append(x)
        return value_at(x)

    root, precision = bracketed_zero(counted, *_limits(interval, lower, upper), tol)
    return record(
        root=doubles(root),
        f_root=calling(f, dots, scope)(doubles(root)),
        iter=integers(len(tried) - 2),
        init_it=integers(NA),
        estim_prec=doubles(precision),
    )


@command
def integrate(
    scope: Environment,
    call: Call,
    f: Function,
    lower: float,
    upper: float,
    *,
    dots: Promises,
    subdivisions: int = 100,
    rel_tol: float = TOLERANCE,
    abs_tol: float | None = None,
) -> Vector:
    """SciPy has R's QUADPACK, but asks for one point at a time. A pair tests that `f` is vectorised."""
    from scipy.integrate import quad

    function = calling(f, dots, scope)

    def height(x: float) -> float:
        values = function(doubles([x, x]))
        if not isinstance(values, Vector) or len(values) != 2:
            raise RFormulaError("evaluation of function gives a result of incorrect length")
        if not np.isfinite(value := as_numbers(values)[0]):
            raise RFormulaError("non-finite function value")
        return value

    tolerances = {"epsabs": rel_tol if abs_tol is None else abs_tol, "epsrel": rel_tol, "limit": subdivisions}
    value, error, facts, *trouble = quad(height, lower, upper, full_output=True, **tolerances)
    if trouble:
        raise RFormulaError("the integral did not converge", hint=" ".join(trouble[0].split()))
    figures = {"value": value, "abs_error": error, "subdivisions": integers(facts.get("last", 1))}
    matched = matched_call(
        call, "integrate", ["f", "lower", "upper", "...", "subdivisions", "rel.tol", "abs.tol"]
    )
    return record("integrate", **figures, message="OK", call=Language(matched))


@printer("integrate")
def print_integral(x: Vector, digits: int | None = None) -> None:
    value, error = (field(x, name).data[0] for name in ("value", "abs.error"))
    shown = format_number(value, digits or current_options().digits)
    show(f"{shown} with absolute error < {format_number(error, 2)}")
