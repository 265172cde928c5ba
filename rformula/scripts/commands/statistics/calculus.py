"""The minimum, the root and the integral of a script's function of one variable."""

from __future__ import annotations

from collections.abc import Callable
from sys import float_info

import numpy as np

from rformula.base.errors import RFormulaError, missing_argument, warn
from rformula.base.numbers import NA
from rformula.design.formulas import Language
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Function, Promises
from rformula.numerics.minima import TOLERANCE, find_minimum
from rformula.numerics.zeros import bracketed_zero
from rformula.scripts.calling import calling
from rformula.scripts.commands.language.calls import matched_call
from rformula.scripts.commands.statistics.arguments import refuse_among
from rformula.scripts.records import record
from rformula.scripts.registry import command
from rformula.syntax.tree import Call
from rformula.values.coercion import as_numbers
from rformula.values.vectors import Vector, doubles, integers

_INTEGRATE_FORMALS = ["f", "lower", "upper", "...", "subdivisions", "rel.tol", "abs.tol"]


def _on_numbers(f: Function, dots: Promises, scope: Environment) -> Callable[[float], float]:
    function = calling(f, dots, scope)

    def value_at(x: float) -> float:
        value = function(doubles(x))
        if not isinstance(value, Vector) or len(value) != 1 or not value.holds_numbers:
            raise RFormulaError("invalid function value", hint="The function must give one number.")
        return float(value.data[0])

    return value_at


def _finite(value: float) -> float:
    if value == -np.inf:
        warn("-Inf replaced by maximally negative value")
    elif not np.isfinite(value):
        warn(f"{'Inf' if value > 0 else 'NA/NaN'} replaced by maximum positive value")
    return float(np.nan_to_num(value, nan=float_info.max))


def _limits(
    interval: Vector | None, lower: float | None, upper: float | None, message: str
) -> tuple[float, float]:
    if interval is not None and len(interval):
        lower = as_numbers(interval).min() if lower is None else lower
        upper = as_numbers(interval).max() if upper is None else upper
    if lower is None or upper is None:
        raise missing_argument("interval")
    if not -np.inf < lower < upper < np.inf:
        raise RFormulaError(message)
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
    limits = _limits(interval, lower, upper, "'xmin' not less than 'xmax'")
    best = doubles(find_minimum(lambda x: _finite(sign * value_at(x)), *limits, tol))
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
    refuse_among(dots, "f.lower", "f.upper", "extendInt", "check.conv", "maxiter", "trace")
    lower, upper = _limits(interval, lower, upper, "lower < upper  is not fulfilled")
    value_at, tried = _on_numbers(f, dots, scope), []

    def counted(x: float) -> float:
        tried.append(x)
        value = value_at(x)
        if x not in (lower, upper):
            return _finite(value)
        if np.isnan(value):
            end = "lower" if x == lower else "upper"
            raise RFormulaError(f"f.{end} = f({end}) is NA")
        return float(np.nan_to_num(value))

    root, precision = bracketed_zero(counted, lower, upper, tol)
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
    from scipy.integrate import quad  # slow to import

    refuse_among(dots, "stop.on.error", "keep.xy", "aux")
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
    matched = matched_call(call, "integrate", _INTEGRATE_FORMALS)
    return record("integrate", **figures, message="OK", call=Language(matched))
