"""Lines and steps through points, and the empirical distribution function, which is such a curve."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError, missing_argument, warn
from rformula.base.limits import checked_size
from rformula.base.numbers import NA, Floats
from rformula.base.options import current_options
from rformula.evaluation.builtins.frames import as_frame
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Function, Promises
from rformula.evaluation.matching import Supplied, match_arguments, unused
from rformula.scripts.calling import called, calling, r_function
from rformula.scripts.commands.statistics.pictures import draw
from rformula.scripts.records import field, printer, record, show
from rformula.scripts.registry import command, method
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Call
from rformula.values.coercion import as_numbers
from rformula.values.from_python import as_vector
from rformula.values.vectors import Value, Vector, doubles, integers, is_matrix


@dataclass(frozen=True, eq=False)
class _Curve(Function):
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

    def apply(self, supplied: Sequence[Supplied], scope: Environment, call: Call | None = None) -> Value:
        matched, extra = match_arguments(["v"], supplied)
        if extra or not matched:
            raise unused(extra) if extra else missing_argument("v")
        v = matched["v"].value
        return doubles([] if v is None else self.at(as_numbers(as_vector(v, "v"))))


def _coordinates(x: Vector, y: Vector | None) -> tuple[Vector, Vector]:
    if y is None and (x.kind == "list" or (is_matrix(x) and x.parts)):
        if len(columns := as_frame(x)) < 2:
            raise RFormulaError("'x' is a list, but does not have components 'x' and 'y'")
        named = not (x.classes or x.dim) and {"x", "y"} <= set(columns.names)
        return (field(columns, "x"), field(columns, "y")) if named else tuple(columns.data[:2])
    return (doubles(np.arange(len(x)) + 1), x) if y is None else (x, y)


def _sorted_points(
    scope: Environment, x: Vector, y: Vector, ties: Value, na_rm: bool
) -> tuple[Floats, Floats]:
    """In order of `x`, with one summary of `y` wherever `x` is tied."""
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
) -> _Curve:
    places, heights = _sorted_points(scope, *_coordinates(x, y), ties, na_rm)
    linear = choose(method, ["linear", "constant"], "method") == "linear"
    if np.count_nonzero(~np.isnan(heights)) <= linear:
        raise RFormulaError(
            "need at least two non-NA values to interpolate" if linear else "zero non-NA points"
        )
    if not linear and not 0 <= f <= 1:
        raise RFormulaError("approx(): invalid f value", hint="It must lie between 0 and 1.")
    left, right = (heights[end] if rule and rule.data[end] != 1 else NA for end in (0, -1))
    beyond = (left if yleft is None else yleft, right if yright is None else yright)
    return _Curve(places, heights, None if linear else f, beyond)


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
    if xout is None:
        if n < 1:
            raise RFormulaError("'approx' requires n >= 1")
        xout = doubles(np.linspace(curve.places[0], curve.places[-1], checked_size(n)))
    return record(x=xout, y=curve(scope, xout))


@dataclass(frozen=True, eq=False)
class _Ecdf(_Curve):
    sample: Floats
    written: str

    classes = ("ecdf", "stepfun", "function")


@command
def ecdf(call: Call, x: Vector) -> _Ecdf:
    if not len(sample := as_numbers(x)[~x.missing()]):
        raise RFormulaError("'x' must have 1 or more non-missing values")
    places, counts = np.unique(sample, return_counts=True)
    return _Ecdf(
        places, counts.cumsum() / len(sample), 0, (0, 1), sample, deparse(call) if call else "ecdf(x)"
    )


@command
def knots(Fn: Value) -> Vector:
    if not isinstance(Fn, _Ecdf):
        raise RFormulaError("no applicable method for 'knots'")
    return doubles(Fn.places)


@method("quantile", "ecdf")
def quantile_ecdf(scope: Environment, x: Value, dots: Promises) -> Value:
    return calling(r_function("quantile"), dots, scope)(doubles(x.sample))


@method("summary", "ecdf")
def summary_ecdf(object: Value) -> Vector:
    return record("summary.ecdf", knots=knots(object))


@printer("summary.ecdf")
def print_summary_ecdf(scope: Environment, x: Vector) -> None:
    show(f"Empirical CDF:\t  {len(field(x, 'knots'))} unique values with summary")
    called("print", scope, called("summary", scope, field(x, "knots")))


@printer("ecdf")
def print_ecdf(x: Value, digits: int | None = None) -> None:
    digits = digits or current_options().digits - 2
    cells = [f"{knot:{digits + 1}.{digits}g}" for knot in x.places]
    shown = cells if len(cells) <= 5 else [*cells[:3], " ...", *cells[-2:]]
    show("Empirical CDF ", f"Call: {x.written}", f" x[1:{len(cells)}] = {', '.join(shown)}")


@method("lines", "ecdf")
def lines_ecdf(scope: Environment, x: Value, dots: Promises) -> Value:
    return draw(scope, "lines", doubles(x.places), doubles(x.heights), dots, type="s")


@method("plot", "ecdf")
def plot_ecdf(scope: Environment, x: Value, dots: Promises, *, add: bool = False) -> Value:
    if add:
        return lines_ecdf(scope, x, dots)
    labels = {"xlab": "x", "ylab": "Fn(x)", "main": x.written}
    return draw(scope, "plot", doubles(x.places), doubles(x.heights), dots, type="s", ylim=[0, 1], **labels)
