"""Coefficients under a covariance matrix of the caller's choice, and Wald tests of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc, fdtrc

from rformula.base.errors import RFormulaError
from rformula.base.keywords import refuse_others
from rformula.base.numbers import Floats
from rformula.models.addons.arguments import Model, result_of
from rformula.models.linear.multivariate import MultivariateModel
from rformula.values.to_python import to_python
from rformula.values.vectors import Vector

_SINGULAR = 1e15  # a condition number


class Estimates(NamedTuple):
    """Coefficients with their covariance matrix."""

    names: list[str]
    values: Floats
    covariance: Floats

    def wald(self, tested: Sequence[int], after: Sequence[int] = ()) -> float:
        """The chi-squared statistic that some are zero, beyond that of those it comes `after`."""
        both = [*after, *tested]
        total = quadratic_form(self.values[both], self.covariance[np.ix_(both, both)])
        return total - self.wald(after) if after else total


def quadratic_form(values: Floats, covariance: Floats) -> float:
    """v'C⁻¹v, on the scale of correlations so that the units do not matter."""
    spreads = np.sqrt(np.abs(covariance.diagonal()))
    if not len(values) or not np.isfinite(covariance).all():
        return np.nan
    if not spreads.all() or np.linalg.cond(scaled := covariance / spreads / spreads[:, None]) > _SINGULAR:
        hint = "The restrictions depend on each other, or their covariance matrix is singular."
        raise RFormulaError("system is computationally singular", hint=hint)
    return float(values / spreads @ np.linalg.solve(scaled, values / spreads))


def estimates_of(fit: Model, vcov: Any = None, complete: bool = False, **further: Any) -> Estimates:
    """The coefficients that `vcov` covers. It is a matrix, a function of the fit, or None for the fit's."""
    if callable(vcov):
        vcov = result_of(vcov, fit, **further)
    else:
        refuse_others(further, ["vcov"])
    own = fit.vcov(complete=complete) if vcov is None else vcov
    matrix = to_python(own) if isinstance(own, Vector) else own
    values = fit.solution.coefficients().T.ravel()
    names = fit.vcov().index.tolist() if isinstance(fit, MultivariateModel) else list(fit.column_names)
    if np.ndim(matrix) != 2 or len(matrix) != np.shape(matrix)[1]:
        raise RFormulaError("vcov. must be a matrix or a function", hint="The matrix must be square.")
    cells = np.asarray(matrix, float)
    pairs = [
        (own, row) for own, row in _covered(matrix, names, values) if complete or not np.isnan(values[own])
    ]
    columns, rows = [own for own, _ in pairs], [row for _, row in pairs]
    return Estimates([names[own] for own in columns], values[columns], cells[np.ix_(rows, rows)])


def _covered(matrix: Any, names: list[str], values: Floats) -> list[tuple[int, int]]:
    """The place of each coefficient that the matrix has, with its row there."""
    labels = matrix.index.tolist() if isinstance(matrix, pd.DataFrame) else []
    if labels != names and set(labels) & set(names) and len(set(labels)) == len(labels):
        rows = {label: row for row, label in enumerate(labels)}
        return [(own, rows[name]) for own, name in enumerate(names) if name in rows]
    places = np.flatnonzero(~np.isnan(values) | (len(matrix) == len(names))).tolist()
    if len(places) != len(matrix):
        hint = f"The covariance matrix has {len(matrix)} rows, for {len(places)} coefficients."
        raise RFormulaError("non-conformable arguments", hint=hint)
    return list(zip(places, range(len(places))))


def kept_estimates(fit: Model, vcov: Any = None, **further: Any) -> Estimates:
    """Every coefficient that is not aliased."""
    estimates = estimates_of(fit, vcov, **further)
    covered = set(estimates.names)
    if lacking := [name for name in fit.kept_names if name not in covered]:
        raise RFormulaError("non-conformable arguments", hint=f"The covariance matrix lacks {lacking[0]}.")
    return estimates


def wald_columns(test: str, statistics: Floats, df: Floats, residual_df: Any) -> dict[str, Floats]:
    """Chi-squared statistics as they are or as F statistics, with their p-values."""
    with np.errstate(all="ignore"):
        shown = statistics / df if test == "F" else statistics
    size = np.maximum(shown, 0)
    tails = fdtrc(df, residual_df, size) if test == "F" else np.where(df == 0, size == 0, chdtrc(df, size))
    missing = np.isnan(statistics)
    return {test: np.where(missing, statistics, shown), f"Pr(>{test})": np.where(missing, statistics, tails)}
