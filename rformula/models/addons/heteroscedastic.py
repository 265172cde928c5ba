"""Covariances of coefficients that allow each row its own variance (MacKinnon and White, 1985)."""

from __future__ import annotations

from sys import float_info
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.checks import check_flags, choose
from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.keywords import refuse_others
from rformula.base.numbers import Floats
from rformula.evaluation.functions import builtin
from rformula.models.addons.arguments import (
    Model,
    as_fit,
    either_spelling,
    is_aliased,
    result_of,
    single_value,
)
from rformula.models.addons.scores import Scores, bread
from rformula.models.generalized.fit import GeneralizedModel
from rformula.values.coercion import as_numbers
from rformula.values.from_python import as_vector
from rformula.values.labels import label_texts
from rformula.values.to_python import to_python

_TYPES = ("HC3", "const", "HC", "HC0", "HC1", "HC2", "HC4", "HC4m", "HC5")
_NEARLY_ONE = 1 - float_info.epsilon**0.5
_ROWS_NAMED = 10


@builtin
def vcovHC(x: Any, type: str = "HC3", omega: Any = None, sandwich: bool = True) -> pd.DataFrame:
    """Heteroscedasticity-consistent covariances, of `type` "const", "HC0" to "HC5" or "HC4m".

    `omega` gives the rows' variances instead, or is a function of the residuals, the leverages and the
    residual degrees of freedom that does. With `sandwich=False` the result is the meat alone.

    >>> from rformula import lm, rprint, vcovHC
    >>> from rformula.datasets import cars
    >>> rprint(vcovHC(lm("dist ~ speed", cars), type="HC1"))
                (Intercept)      speed
    (Intercept)   31.992028 -2.1599931
    speed         -2.159993  0.1655692
    """
    check_flags(sandwich=sandwich)
    scores, kind = Scores.of(x), choose(type, _TYPES, "type")
    kind = "HC0" if kind == "HC" else kind
    if omega is not None:
        return scores.covariance(scores.products(_given_variances(scores, omega)), sandwich)
    if kind != "const" and (rows := _rows_fitted_exactly(scores)):
        if kind in ("HC0", "HC1"):
            fault = "become (close to) singular if hat values are (close to) 1"
        else:
            fault = "are numerically unstable for hat values close to 1 (and undefined if exactly 1)"
        warn(f"{kind} covariances {fault} as for observation(s) {rows}")
    return scores.covariance(scores.products(_variances(scores, kind)), sandwich)


def _rows_fitted_exactly(scores: Scores) -> str:
    rows = np.flatnonzero(scores.leverages > _NEARLY_ONE)
    labels = label_texts(scores.design.frame.labels[rows[:_ROWS_NAMED]]) if len(rows) else []
    return ", ".join(labels) + ", ..." * (len(rows) > _ROWS_NAMED)


def _variances(scores: Scores, kind: str) -> Floats:
    squares, size, rank = np.square(scores.residuals), scores.size, scores.fit.rank
    with np.errstate(all="ignore"):
        if kind == "const":
            return np.full(size, squares.sum() / (size - rank))
        if kind in ("HC0", "HC1"):
            return squares if kind == "HC0" else squares * size / (size - rank)
        unexplained = np.where(scores.leverages > 1 - 1e-13, np.nan, 1 - scores.leverages)
        return squares / unexplained ** _exponents(kind, scores.leverages * size / rank)


def _exponents(kind: str, relative: Floats) -> Floats | int:
    """The power of 1 - h that divides a squared residual, from the leverages over their mean."""
    if kind == "HC4":
        return np.minimum(relative, 4)
    if kind == "HC4m":
        return np.minimum(relative, 1) + np.minimum(relative, 1.5)
    if kind == "HC5":
        return np.minimum(relative, max(4, 0.7 * relative.max())) / 2
    return 1 if kind == "HC2" else 2


def _given_variances(scores: Scores, omega: Any) -> Floats:
    dispersion = scores.dispersion
    if callable(omega):
        omega = result_of(
            omega, scores.residuals / dispersion, scores.leverages, scores.size - scores.fit.rank
        )
    variances = as_numbers(as_vector(omega, "omega"))
    if len(variances) not in (1, scores.size):
        raise RFormulaError("non-conformable arrays", hint="'omega' needs one variance for each row.")
    return np.broadcast_to(variances * dispersion**2, scores.size)


@builtin
def hccm(model: Any, type: str = "hc3", singular_ok: bool = True) -> pd.DataFrame:
    """car's heteroscedasticity-corrected covariances of a linear model, of `type` "hc0" to "hc4".

    >>> from rformula import hccm, lm
    >>> from rformula.datasets import cars
    >>> print(round(hccm(lm("dist ~ speed", cars), "hc1").loc["speed", "speed"], 4))
    0.1656
    """
    if isinstance(as_fit(model, "hccm"), GeneralizedModel):
        raise RFormulaError("requires an lm object", hint="vcovHC takes a generalised model.")
    check_flags(singular_ok=singular_ok)
    if is_aliased(model) and not singular_ok:
        raise RFormulaError("there are aliased coefficients in the model")
    scores, kind = Scores.of(model), choose(type, ("hc3", "hc0", "hc1", "hc2", "hc4"), "type")
    frame = scores.design.frame
    lacks_first_row = frame.omitted is not None and frame.omitted[0] == 0
    if lacks_first_row and frame.na_action == "na.exclude" and not model.is_weighted:  # car trips on it
        raise RFormulaError("non-conformable arguments", hint="The first row is missing. Fit with na.omit.")
    if rows := _rows_fitted_exactly(scores):
        raise RFormulaError(
            f"hatvalues (leverages) equal to or very close to 1 for the following cases:\n{rows}\n"
            "For type = 'hc1', 'hc2', or 'hc3' the hccm is undefined.\n"
            "For type = 'hc0' or 'hc4' the hccm is singular and therefore\n"
            "not a consistent estimator of the coefficient covariance matrix."
        )
    if model.observations < scores.size:
        used = np.flatnonzero(scores.weights)
        scores = Scores(model, scores.design.only(used), scores.weights[used], scores.residuals[used])
    return scores.covariance(scores.products(_variances(scores, kind.upper())))


def adjusted_covariance(fit: Model, vcov: Any, white_adjust: Any) -> Any:
    """The covariances that `white_adjust` asks for, or else `vcov`."""
    kind = white_adjust is not None and single_value(white_adjust, "white.adjust").data[0]
    if not kind:
        return vcov
    if vcov is not None:
        raise Unsupported("give either 'vcov.' or 'white.adjust', and not both")
    return hccm(fit, kind if isinstance(kind, str) else "hc3")


@builtin
def meat(x: Any, adjust: bool = False) -> pd.DataFrame:
    """The mean outer product of the scores, times n / (n - k) if `adjust`.

    >>> from rformula import lm, meat
    >>> from rformula.datasets import cars
    >>> print(round(meat(lm("dist ~ speed", cars)).iloc[0, 0], 2))
    227.07
    """
    check_flags(adjust=adjust)
    scores = Scores.of(x)
    return scores.covariance(scores.products(_variances(scores, "HC1" if adjust else "HC0")), sandwich=False)


@builtin
def sandwich(x: Any, bread_: Any = None, meat_: Any = None, **arguments: Any) -> pd.DataFrame:
    """The basic sandwich estimator. `bread_` and `meat_` are matrices or functions of the fit.

    Further arguments, such as `adjust`, go to the meat.

    >>> from rformula import lm, sandwich
    >>> from rformula.datasets import cars
    >>> print(round(sandwich(lm("dist ~ speed", cars)).loc["speed", "speed"], 4))
    0.1589
    """
    scores = Scores.of(x)
    bread_, meat_ = either_spelling(bread_, arguments, "bread"), either_spelling(meat_, arguments, "meat")
    if bread_ is None and meat_ is None:
        adjust = to_python(arguments.pop("adjust", False))
        check_flags(adjust=adjust)
        refuse_others(arguments, ["adjust"])
        return scores.covariance(scores.products(_variances(scores, "HC1" if adjust else "HC0")))
    outer = _slice(bread if bread_ is None else bread_, x, {})
    return scores.named(outer @ _slice(meat if meat_ is None else meat_, x, arguments) @ outer / scores.size)


def _slice(given: Any, fit: Model, arguments: dict[str, Any]) -> Floats:
    """The bread or the meat, from a matrix or a function."""
    if callable(given):
        given = result_of(given, fit, **arguments)
    else:
        refuse_others(arguments, ())
    cells = as_numbers(as_vector(np.asarray(given) if isinstance(given, pd.DataFrame) else given, "meat."))
    if len(cells) != fit.rank**2:
        raise RFormulaError("non-conformable arguments")
    return cells.reshape(fit.rank, fit.rank, order="F")
