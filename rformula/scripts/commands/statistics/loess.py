"""`loess` on one variable: the curve, without the inference."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.numbers import NA, Floats
from rformula.base.result import Result, printed_lines
from rformula.design.terms import Terms
from rformula.evaluation.environments import Environment
from rformula.evaluation.matching import Supplied
from rformula.numerics.loess import loess_curve
from rformula.scripts.calling import called, r_function
from rformula.scripts.commands.statistics.arguments import numbers_in
from rformula.scripts.registry import command, method
from rformula.values.coercion import as_numbers
from rformula.values.results import own_field_names
from rformula.values.vectors import Frame, Value, Vector, doubles, matrix

_FIELDS = (
    "n fitted residuals enp s one.delta two.delta trace.hat divisor robust pars kd call terms xnames x y "
    "weights"
)
_NO_INFERENCE = "Only the curve of loess() is supported: use predict(), fitted() or residuals()."


@dataclass(frozen=True, eq=False, repr=False)
class Loess(Result):
    terms: Terms
    x: Vector
    y: Vector
    curve: Callable[[Floats], Floats]

    r_class = ("loess",)
    r_fields = ("n", "fitted", "residuals", "terms", "x", "y")

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def fitted(self) -> Vector:
        return doubles(self.curve(self.x.data))

    @property
    def residuals(self) -> Vector:
        return doubles(self.y.data - self.fitted.data, self.y.names)


own_field_names.register(Loess, lambda fit: _FIELDS.split())
method("fitted", Loess)(lambda object: object.fitted)
method("residuals", Loess)(lambda object: object.residuals)
method("resid", Loess)(lambda object: object.residuals)


@printed_lines.register
def _loess_lines(fit: Loess) -> list[str]:
    raise Unsupported("cannot print a loess fit", hint=_NO_INFERENCE)


@command
def loess(
    scope: Environment,
    formula: Supplied,
    data: Supplied | None = None,
    *,
    span: float = 0.75,
    degree: int = 2,
) -> Loess:
    named = [Supplied.of("data", data.value)] if data else []
    frame = r_function("model.frame").apply([Supplied.of(None, formula.value), *named], scope)
    if len(frame) != 2 or len(frame.data[1]) != frame.row_count:
        raise Unsupported("only one predictor is supported in loess()")
    if degree not in (0, 1, 2):
        raise RFormulaError("'degree' must be 0, 1 or 2")
    y, x = (numbers_in(column, "predictors must all be numeric") for column in frame.data)
    if not np.isfinite(x + y).all():
        raise RFormulaError("NA/NaN/Inf in foreign function call (arg 1)")
    curve = loess_curve(x, y, span, degree)
    points = matrix(x[:, None], frame.index, frame.names[1:]), doubles(y, frame.index)
    return Loess(frame.attributes["terms"], *points, curve)


@method("predict", Loess)
def predict_loess(
    scope: Environment, object: Value, newdata: Vector | None = None, se: bool = False
) -> Vector:
    if se:
        raise Unsupported("se = TRUE is not supported for a loess fit", hint=_NO_INFERENCE)
    if newdata is None:
        return object.fitted
    at, names = newdata, newdata.row_labels
    if isinstance(newdata, Frame):
        every_row = {"na.action": r_function("na.pass")}
        at = called("model.frame", scope, object.terms.without_response(), newdata, **every_row).data[0]
    places, known = as_numbers(at), object.x.data
    is_within = (known.min() <= places) & (places <= known.max())
    return doubles(np.where(is_within, object.curve(places), NA), names)
