"""Standardised residuals and the deletion measures of Belsley, Kuh and Welsch, Cook, and Williams."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.checks import check_flags, choose
from rformula.base.errors import RFormulaError, unused_argument
from rformula.base.numbers import Floats
from rformula.design.designs import Design
from rformula.evaluation.functions import builtin
from rformula.models.diagnostics.deletion import (
    Deletions,
    deletions,
    lacks_names,
    require_rank,
    weighted_rows,
)
from rformula.models.fits import checked_fit
from rformula.models.generalized.fit import is_generalized
from rformula.models.linear.multivariate import MultivariateModel
from rformula.numerics.elementary import power
from rformula.numerics.householder import decompose
from rformula.numerics.least_squares import RANK_TOLERANCE
from rformula.values.coercion import frame_as_matrix
from rformula.values.from_python import as_vector
from rformula.values.to_python import UNNAMED_GAPS, named_matrix, named_series, plain_array
from rformula.values.vectors import Frame, Vector, matrix


def _finite(values: Floats) -> Floats:
    """A row with a leverage of one has no measure."""
    values[np.isinf(values)] = np.nan
    return values


def _as_weighted(fit: Any, values: Any) -> Any:
    """In dropping the rows that have no weight, R loses the names of those that `na.exclude` put back."""
    is_padded = fit.design.omitted_count and fit.setup.request.na_action == "na.exclude"
    if is_padded and not lacks_names(fit) and (is_generalized(fit) or fit.is_weighted):
        values.attrs[UNNAMED_GAPS] = True
    return values


def _like_weighted_residuals(found: Deletions, values: Floats) -> Any:
    """Those keep the order of the data."""
    return _as_weighted(found.fit, replace(found, order=None).like_residuals(values))


def _refuse(argument: str, value: Any, kind: str) -> None:
    if value is not None:
        raise unused_argument(argument, hint=f"It applies only to a fit of {kind}().")


@np.errstate(all="ignore")
def standardized(residuals: Floats, hat: Floats, scale: Any) -> Floats:
    return _finite(residuals / (scale * np.sqrt(1 - hat)))


@np.errstate(all="ignore")
def fit_changes(found: Deletions) -> Floats:
    return _finite(found.residuals * np.sqrt(found.hat) / (found.sigma * (1 - found.hat)))


@np.errstate(all="ignore")
def scaled_changes(found: Deletions) -> Floats:
    """It overwrites the changes, which are as large as the design."""
    assert found.changes is not None
    for row, error in zip(found.changes, np.sqrt(found.fit.solution.unscaled_variances)):
        row /= error * found.sigma
    return found.changes


@np.errstate(all="ignore")
def covariance_ratios(found: Deletions) -> Floats:
    df, studentized = found.fit.df_residual, standardized(found.residuals, found.hat, found.sigma)
    return 1 / ((1 - found.hat) * power((df - 1 + np.square(studentized)) / df, found.fit.rank))


@np.errstate(all="ignore")
def studentized_residuals(found: Deletions) -> Floats:
    if not is_generalized(found.fit):
        return standardized(found.residuals, found.hat, found.sigma)
    squares = np.square(found.residuals) + found.hat * np.square(found.pearson) / (1 - found.hat)
    values = _finite(np.sign(found.residuals) * np.sqrt(squares))
    return values if found.fit.has_fixed_dispersion else values / found.sigma


@np.errstate(all="ignore")
def cook_distances(found: Deletions, variance: Any = None) -> Floats:
    """The two forms are equal, and each rounds as R's does for its kind of fit."""
    fit, hat = found.fit, found.hat
    if is_generalized(fit):
        dispersion = fit.dispersion if variance is None else variance
        return _finite(np.square(found.pearson / (1 - hat)) * hat / (dispersion * fit.rank))
    scale = found.scale if variance is None else np.sqrt(variance)
    return _finite(np.square(found.residuals / (scale * (1 - hat))) * hat / fit.rank)


@builtin
def hatvalues(model: Any, infl: Any = None) -> pd.Series:
    """The leverage of each row: the diagonal of the hat matrix.

    >>> from rformula import hatvalues, lm, rprint
    >>> from rformula.datasets import cars
    >>> rprint(hatvalues(lm("dist ~ speed", cars)).head(3), digits=3)
         1      2      3
    0.1149 0.1149 0.0715
    """
    found = deletions(model, "hatvalues", infl)
    return found.labelled(found.hat)


@builtin
@np.errstate(all="ignore")
def rstandard(model: Any, infl: Any = None, sd: Any = None, type: str | None = None) -> Any:
    """Residuals scaled to unit variance.

    For a linear model `type` is "sd.1", or "predictive" for the errors of leave-one-out prediction.
    For a generalised one it is "deviance" or "pearson".

    >>> from rformula import lm, rprint, rstandard
    >>> from rformula.datasets import cars
    >>> rprint(rstandard(lm("dist ~ speed", cars)).head(3), digits=3)
         1      2      3
     0.266  0.819 -0.401
    """
    found = deletions(model, "rstandard", infl)
    if is_generalized(model):
        _refuse("sd", sd, "lm")
        is_pearson = type is not None and choose(type, ("deviance", "pearson"), "type") == "pearson"
        residuals = found.pearson if is_pearson else found.residuals
        return found.like_residuals(
            _finite(residuals / np.sqrt(model.dispersion * (1 - found.hat))), is_pearson
        )
    if type is not None and choose(type, ("sd.1", "predictive"), "type") == "predictive":
        return found.like_residuals(_finite(found.residuals / (1 - found.hat)))
    scale = found.scale if sd is None else found.per_row(sd, "sd")
    return found.like_residuals(standardized(found.residuals, found.hat, scale))


@builtin
def rstudent(model: Any, infl: Any = None, res: Any = None) -> Any:
    """Residuals, each scaled by the error variance of the fit without its row.

    >>> from rformula import lm, rprint, rstudent
    >>> from rformula.datasets import cars
    >>> rprint(rstudent(lm("dist ~ speed", cars)).head(3), digits=3)
         1      2      3
     0.263  0.816 -0.398
    """
    found = deletions(model, "rstudent", infl).with_residuals(res)
    if is_generalized(model):
        _refuse("res", res, "lm")
    return found.like_residuals(studentized_residuals(found), is_pearson=True)


@builtin
def cooks_distance(
    model: Any, infl: Any = None, res: Any = None, sd: Any = None, hat: Any = None, dispersion: Any = None
) -> Any:
    """How far each row moves the coefficients, on the scale of an F statistic.

    >>> from rformula import cooks_distance, lm, rprint
    >>> from rformula.datasets import cars
    >>> rprint(cooks_distance(lm("dist ~ speed", cars)).max())
    [1] 0.3403959
    """
    found = deletions(model, "cooks.distance", infl).with_residuals(res)
    if hat is not None:
        found = replace(found, hat=found.per_row(hat, "hat"))
    if is_generalized(model):
        _refuse("sd", sd, "lm")
        variance = None if dispersion is None else found.per_row(dispersion, "dispersion")
    else:
        _refuse("dispersion", dispersion, "glm")
        variance = None if sd is None else np.square(found.per_row(sd, "sd"))
    distances = cook_distances(found, variance)
    if is_generalized(model):
        return found.like_residuals(distances, is_pearson=True)
    return _like_weighted_residuals(found, distances)


@builtin
def dffits(model: Any, infl: Any = None, res: Any = None) -> Any:
    """How far each row moves its own fitted value, in standard errors.

    >>> from rformula import dffits, lm, rprint
    >>> from rformula.datasets import cars
    >>> rprint(dffits(lm("dist ~ speed", cars)).max(), digits=3)
    [1] 0.9
    """
    found = deletions(model, "dffits", infl).with_residuals(res)
    return _like_weighted_residuals(found, fit_changes(found))


@builtin
def covratio(model: Any, infl: Any = None, res: Any = None) -> Any:
    """The determinant of the coefficients' covariance without each row, over that with it.

    >>> from rformula import covratio, lm, rprint
    >>> from rformula.datasets import cars
    >>> rprint(covratio(lm("dist ~ speed", cars)).head(3), digits=3)
       1    2    3
    1.17 1.15 1.12
    """
    found = deletions(model, "covratio", infl).with_residuals(res)
    model.check_decomposed()
    return found.like_residuals(covariance_ratios(found))


@builtin
def dfbeta(model: Any, infl: Any = None) -> pd.DataFrame:
    """How much each row adds to each coefficient.

    >>> from rformula import dfbeta, lm, rprint
    >>> from rformula.datasets import cars
    >>> rprint(dfbeta(lm("dist ~ speed", cars)).head(1), digits=3)
      (Intercept)   speed
    1       0.644 -0.0362
    """
    found = deletions(model, "dfbeta", infl, with_changes=True)
    assert found.changes is not None
    return found.by_coefficient(found.changes)


@builtin
def dfbetas(model: Any, infl: Any = None) -> pd.DataFrame:
    """How much each row adds to each coefficient, in standard errors.

    >>> from rformula import dfbetas, lm, rprint
    >>> from rformula.datasets import cars
    >>> rprint(dfbetas(lm("dist ~ speed", cars)).head(1), digits=3)
      (Intercept)   speed
    1      0.0944 -0.0862
    """
    found = deletions(model, "dfbetas", infl, with_changes=True)
    require_rank(model)
    return found.by_coefficient(scaled_changes(found))


@builtin
def weighted_residuals(obj: Any, drop0: bool = True) -> Any:
    """Residuals times the roots of their weights, or a generalised model's deviance residuals.

    With `drop0`, the rows that have a weight of zero are left out.

    >>> from rformula import lm, rprint, weighted_residuals
    >>> from rformula.datasets import mtcars
    >>> len(weighted_residuals(lm("mpg ~ wt", mtcars, weights="am")))
    13
    """
    check_flags(drop0=drop0)
    fit: Any = checked_fit(obj, "weighted.residuals")
    if not is_generalized(fit) and not fit.is_weighted:
        return fit.resid()

    def with_weights(part: Design) -> Vector:
        weights, residuals = weighted_rows(fit, part)
        assert weights is not None
        return matrix(np.vstack([weights, residuals]).T)

    found = fit.design.per_row(with_weights)
    values, labels = found.array, found.row_labels
    if drop0 and (unweighted := values[:, 0] == 0).any():
        values, labels = values[~unweighted], labels[~unweighted]
    if isinstance(fit, MultivariateModel):
        return named_matrix(values[:, 1:], labels, fit.response_names)
    if lacks_names(fit):
        return plain_array(values[:, 1])
    series = named_series(values[:, 1], labels)
    if drop0:
        return _as_weighted(fit, series)
    return series if is_generalized(fit) else fit.like_response(series, padded=True)


@builtin
def hat(x: Any, intercept: bool = True) -> np.ndarray:
    """The leverages of the rows of a matrix, with a column of ones before it if `intercept`.

    >>> from rformula import hat, rprint
    >>> rprint(hat([1, 2, 3, 4]))
    [1] 0.7 0.3 0.3 0.7
    """
    check_flags(intercept=intercept)
    given = as_vector(getattr(x, "__wrapped__", x), "x")
    given = frame_as_matrix(given) if isinstance(given, Frame) else given
    if not given.holds_numbers or not np.isfinite(given.data).all():
        hint = "'x' must hold only finite numbers."
        raise RFormulaError("NA/NaN/Inf in foreign function call (arg 1)", hint=hint)
    columns = np.column_stack([np.ones((given.row_count, 1 if intercept else 0)), given.array])
    factors = decompose(columns, RANK_TOLERANCE)
    return np.square(factors.rotated(np.eye(len(columns), factors.rank))).sum(axis=1)
