"""The numbers of car's diagnostic plots (Fox and Weisberg 2019). Rows are those that were fitted."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from scipy.special import chdtrc, ndtr, stdtr

from rformula.base.numbers import NA, Floats
from rformula.design.designs import Design
from rformula.models.addons.auxiliary import regressed
from rformula.models.generalized.fit import is_generalized
from rformula.models.generalized.fitting import glm
from rformula.numerics.householder import decompose
from rformula.numerics.random import rnorm

_ALIASED = 1e-7  # R's tolerance, as a share of a column's norm


class Curvature(NamedTuple):
    statistic: float = NA
    p_value: float = NA


def curvature_test(fit: Any, values: Floats) -> Curvature:
    """The t test of adding the square of some values or, in a glm, its likelihood-ratio test."""
    design = fit.design.in_memory()
    if is_generalized(fit):
        return _deviance_test(fit, design, values**2)
    wider = regressed(design, fit.residuals_of(design)[0], [values**2], design.weights)
    if wider.rank == fit.rank:  # the square is in the model already, and car reports rounding errors
        return Curvature()
    df = fit.df_residual - 1
    t = wider.coefficients()[-1, 0] / np.sqrt(wider.unscaled_variances[-1] * wider.rss / np.float64(df))
    return Curvature(t, 2 * stdtr(df, -abs(t)))


def _deviance_test(fit: Any, design: Design, added: Floats) -> Curvature:
    rows = fit.rows_of(design)
    columns = {"y": rows.y, "x": np.column_stack([design.matrix(), added])}
    wider = glm("y ~ x - 1", fit.family, env=columns, weights=rows.prior_weights, offset=design.offset)
    drop = fit.deviance - wider.deviance
    return Curvature(drop, chdtrc(1, max(drop, 0)))


def tukey_test(fit: Any) -> Curvature:
    """Tukey's test of additivity: the curvature in the fitted values, referred to the Gaussian."""
    z = curvature_test(fit, fit.linear_predictor_of(fit.design.in_memory())[0]).statistic
    return Curvature(z, NA if np.isnan(z) else 2 * ndtr(-abs(z)))


def _left_over(columns: Floats, values: Floats, weights: Floats | None) -> Floats:
    """The residuals of each column of `values`, from its weighted regression on `columns`."""
    roots = 1 if weights is None else np.sqrt(weights)[:, None]
    return values - columns @ np.nan_to_num(decompose(columns * roots, _ALIASED).coefficients(values * roots))


class AddedVariable(NamedTuple):
    x: Floats
    y: Floats
    slope: float


def added_variable(fit: Any, column: int, weighted: bool = True) -> AddedVariable:
    """What the other columns of the design leave of this one, and of the response.

    A glm has the Pearson residuals of the fit without the column, and its working weights if `weighted`.
    """
    design = fit.design.in_memory()
    columns = design.matrix()
    others, own = np.delete(columns, column, axis=1), columns[:, [column]]
    if is_generalized(fit):
        weights = fit.rows_of(design).working_weights if weighted else None
        rows = fit.submodel([other for other in range(columns.shape[1]) if other != column]).rows_of(design)
        x = _left_over(others, own, weights)[:, 0]
        y = (rows.y - rows.mu) * np.sqrt(rows.prior_weights / fit.family.variance_function(rows.mu))
    else:
        weights = design.weights
        x, y = _left_over(others, np.column_stack([own, *design.responses_less_offset()]), weights).T
    return AddedVariable(x, y, np.average(x * y, weights=weights) / np.average(x * x, weights=weights))


def simulated_envelope(fit: Any, leverages: Floats, reps: int, level: float) -> Floats:
    """Pointwise limits for the ordered studentized residuals, from samples of Gaussian errors."""
    design = fit.design.in_memory()
    columns = design.matrix()
    if design.weights is not None:
        columns = (columns * np.sqrt(design.weights)[:, None])[design.weights > 0]
    draws = np.reshape(rnorm(len(columns) * reps), (len(columns), reps), order="F")
    errors = _left_over(columns, draws, None)
    scaled = errors / np.sqrt(1 - leverages[:, None])
    studentized = scaled / np.sqrt(((errors**2).sum(axis=0) - scaled**2) / (fit.df_residual - 1))
    ordered = np.sort(studentized[leverages < 1], axis=0)
    return np.quantile(ordered, [(1 - level) / 2, (1 + level) / 2], axis=1)
