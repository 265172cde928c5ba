"""Predictions of a generalised linear model, on the scale of the link or of the response."""

from __future__ import annotations

from math import sqrt
from typing import TYPE_CHECKING, Any

import numpy as np

from rformula.base.checks import check_flags, choose, one_number
from rformula.base.errors import RFormulaError, warn
from rformula.design.designs import Rows
from rformula.evaluation.builtins.arithmetic import arithmetic
from rformula.models.generalized.summary import dispersion_and_df
from rformula.models.linear.contributions import term_contributions, term_leverages
from rformula.models.linear.prediction import (
    leverages_of,
    linear_predictions,
    rows_to_predict,
    unnamed_errors,
)
from rformula.numerics.householder import decompose
from rformula.numerics.least_squares import RANK_TOLERANCE
from rformula.values.lists import NamedList
from rformula.values.scalars import Named
from rformula.values.to_python import to_python
from rformula.values.vectors import Vector, doubles

if TYPE_CHECKING:
    from rformula.models.generalized.fit import GeneralizedModel


def predict_generalized(
    fit: GeneralizedModel,
    newdata: Any = None,
    type: str = "link",
    se_fit: bool = False,
    dispersion: float | None = None,
    terms: Any = None,
    na_action: Any = "na.pass",
) -> Any:
    """Predictions for `newdata`, or for the rows of the fit, of `type` "link", "response" or "terms".

    They are a Series, or a DataFrame of terms. With `se_fit` they are in a dict, beside `se.fit`.
    """
    kind = choose(type, ("link", "response", "terms"), "type")
    check_flags(se_fit=se_fit)
    dispersion = None if dispersion is None else one_number(dispersion, "dispersion")
    design = rows_to_predict(fit, newdata, na_action)
    values = eta = linear_predictions(fit, design, "warnif", 1e-6)
    if kind == "terms":
        values = term_contributions(fit, design, terms)
    elif kind == "response":
        if fit.family.link == "1/mu^2" and (eta.data < 0).any():  # its inverse is a root
            warn("NaNs produced")
        means = np.where(np.isnan(eta.data), eta.data, fit.family.linkinv(eta.data))
        values = Vector("double", means, eta.attributes)
    if not se_fit:
        return to_python(values)
    scale = sqrt(dispersion_and_df(fit, dispersion or None)[0])
    errors = _standard_errors(fit, design, kind, terms, scale)
    if kind == "response":
        errors = _on_response_scale(fit, errors, eta)
    return NamedList({"fit": to_python(values), "se.fit": to_python(errors), "residual.scale": Named(scale)})


def _standard_errors(fit: GeneralizedModel, design: Rows, kind: str, terms: Any, scale: float) -> Vector:
    """Of the linear predictor, or of its terms."""
    if fit.rank and decompose(fit.solution.factor, RANK_TOLERANCE).rank < fit.rank:
        hint = "The weighted columns are too nearly collinear for standard errors."
        raise RFormulaError("singular matrix 'a' in solve", hint=hint)
    if kind == "terms":
        leverages = term_leverages(fit, design, terms)
    else:
        leverages = design.per_row(lambda part: doubles(leverages_of(fit, part)))
    errors = np.sqrt(leverages.data) * scale
    if kind == "terms" and np.isnan(scale):  # a term whose columns are all aliased has no error even then
        errors[leverages.data == 0] = 0
    # Several of R's ways to the standard errors lose the rows' names.
    is_named = kind == "terms" or (fit.rank > 1 and design.size > 1)
    return Vector("double", errors, leverages.attributes) if is_named else unnamed_errors(fit, errors)


def _on_response_scale(fit: GeneralizedModel, errors: Vector, eta: Vector) -> Vector:
    """The delta method. The slopes of the identity link have no names to pass on."""
    attributes = {} if fit.family.link == "identity" else eta.attributes
    with np.errstate(all="ignore"):
        slopes = Vector("double", np.abs(fit.family.link_function.mu_eta(eta.data)), attributes)
        return arithmetic("*", errors, slopes)
