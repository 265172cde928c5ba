"""The arguments that these functions share: a fit, a function of it, and names with two spellings."""

from __future__ import annotations

from sys import float_info
from typing import Any, TypeAlias

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported, invalid_argument
from rformula.design.formulas import as_formula, is_formula
from rformula.design.request import as_data
from rformula.evaluation.call_site import CallSite
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Function
from rformula.models.dispatch import no_method
from rformula.models.fits import Fit
from rformula.models.generalized.fit import GeneralizedModel
from rformula.models.linear.fit import LinearModel
from rformula.models.linear.fitting import lm
from rformula.models.linear.multivariate import MultivariateModel
from rformula.values.from_python import as_vector
from rformula.values.to_python import to_python
from rformula.values.vectors import Vector

Model: TypeAlias = LinearModel | GeneralizedModel


def as_fit(value: Any, generic: str, several_responses: bool = False) -> Model:
    if isinstance(value, MultivariateModel) and not several_responses:
        raise Unsupported(f"several responses are not supported in {generic}()")
    if isinstance(value, Vector) and "lm" in value.classes:  # a script's, such as that of rlm
        raise Unsupported(f'a fit of class "{value.classes[0]}" is not supported in {generic}()')
    if not isinstance(value, Model):
        raise no_method(value, generic)
    if not value.observations:
        value.check_decomposed()
    return value


def fit_or_formula(site: CallSite, model: Any, data: Any, generic: str) -> Model:
    """A fit as it is, or the linear model of a formula."""
    if not is_formula(model):
        as_data(data)  # only another formula would read it, but nonsense is refused
        return as_fit(model, generic)
    own = CallSite(site.scope(), {"formula": as_formula(model).tree}, ())
    return lm.with_site(own, model, data)  # type: ignore[attr-defined]


def is_aliased(fit: Fit) -> bool:
    return fit.rank < len(fit.column_names)


def require_residuals(fit: Model) -> None:
    if not fit.df_residual:
        raise RFormulaError("residual df = 0")
    if isinstance(fit, LinearModel) and np.min(fit.deviance()) < float_info.epsilon**0.5:
        hint = "If the response is merely in very small units, rescale it."
        raise RFormulaError("residual sum of squares is 0 (within rounding error)", hint=hint)


def single_value(value: Any, name: str) -> Vector:
    """For an argument that may be a word, a number or a flag."""
    if len(vector := as_vector(value, name)) != 1 or vector.missing()[0]:
        raise invalid_argument(name, "a single value")
    return vector


def either_spelling(value: Any, named: dict[str, Any], other_name: str) -> Any:
    """An argument that also goes by another name, which is then taken out of `named`."""
    if value is not None and other_name in named:
        raise RFormulaError(f'formal argument "{other_name}" matched by multiple actual arguments')
    return named.pop(other_name, value)


def result_of(function: Any, *values: Any, **named: Any) -> Any:
    """The result of a function of either language."""
    if isinstance(function, Function):
        return to_python(function(Environment(), *values, **named))
    if not callable(function):
        raise RFormulaError("attempt to apply non-function", hint=f"{function!r} was given for a function.")
    return function(*values, **named)
