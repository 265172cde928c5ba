"""Functions of one variable: interpolation, roots and minima."""

from __future__ import annotations

from collections.abc import Callable
from sys import float_info

import numpy as np

from rformula.base.errors import RFormulaError, choose, warn
from rformula.base.limits import checked_size
from rformula.base.numbers import NA
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Function, Promises
from rformula.numerics.minima import find_minimum
from rformula.numerics.zeros import bracketed_zero
from rformula.scripts.commands.mapping import calling
from rformula.scripts.commands.records import record
from rformula.scripts.registry import command
from rformula.values.coercion import as_numbers
from rformula.values.vectors import Vector, doubles, integers

_TOLERANCE = float_info.epsilon**0.25


def _points(x: Vector, y: Vector | None) -> tuple[np.ndarray, np.ndarray]:
    """In order of `x`, with the mean of `y` wherever `x` is tied."""
    if y is None:
        x, y = x.data[:2] if x.kind == "list" else (doubles(np.arange(len(x)) + 1), x)
    if len(x) != len(y):
        raise RFormulaError("'x' and 'y' lengths differ")
    whole = ~(x.missing() | y.missing())
    places, tie, counts = np.unique(as_numbers(x)[whole], return_inverse=True, return_counts=True)
    if (counts > 1).any():
        warn("collapsing to unique 'x' values")
    return places, np.bincount(tie, as_numbers(y)[whole]) / counts


@command
def approx(
    x: Vector,
    y: Vector | None = None,
    xout: Vector | None = None,
    method: str = "linear",
    n: int = 50,
    yleft: float | None = None,
    yright: float | None = None,
    rule: Vector | None = None,
    f: float = 0,
) -> Vector:
    places, heights = _points(x, y)
    linear = choose(method, ["linear", "constant"], "method") == "linear"
    if len(places) <= linear:
        raise RFormulaError("need at least two non-NA values to interpolate")
    checked_size(n)
    xout = doubles(np.linspace(places[0], places[-1], n)) if xout is None else xout
    at = as_numbers(xout)
    if linear:
        found = np.interp(at, places, heights)
    else:
        before, after = (
            places.searchsorted(at, "right") - 1,
            places.searchsorted(at).clip(max=len(places) - 1),
        )
        found = np.where(np.isnan(at), at, heights[before] * (1 - f) + heights[after] * f)
    for end, outside, given in ((0, at < places[0], yleft), (-1, at > places[-1], yright)):
        found[outside] = given if given is not None else heights[end] if rule and rule.data[end] == 2 else NA
    return record(x=xout, y=doubles(found))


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
    dots: Promises = (),  # type: ignore[assignment]
    lower: float | None = None,
    upper: float | None = None,
    maximum: bool = False,
    tol: float = _TOLERANCE,
) -> Vector:
    value_at, sign = _on_numbers(f, dots, scope), -1 if maximum else 1
    best = doubles(find_minimum(lambda x: sign * value_at(x), *_limits(interval, lower, upper), tol))
    return record(**{"maximum" if maximum else "minimum": best}, objective=calling(f, dots, scope)(best))


@command
def uniroot(
    scope: Environment,
    f: Function,
    interval: Vector | None = None,
    dots: Promises = (),  # type: ignore[assignment]
    lower: float | None = None,
    upper: float | None = None,
    tol: float = _TOLERANCE,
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
