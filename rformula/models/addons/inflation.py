"""Variance inflation factors, generalised to terms of several columns (Fox and Monette, 1992)."""

from __future__ import annotations

from typing import Any

import numpy as np

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.numbers import Floats, with_nan_marked
from rformula.evaluation.functions import builtin
from rformula.models.addons.arguments import as_fit, is_aliased
from rformula.models.generalized.fit import GeneralizedModel
from rformula.values.to_python import named_matrix, named_series


@builtin
def vif(mod: Any, type: str = "terms") -> Any:
    """Each term's variance inflation: a Series, or a DataFrame with the GVIF if a term has several columns.

    >>> from rformula import lm, rprint, vif
    >>> from rformula.datasets import mtcars
    >>> rprint(vif(lm("mpg ~ wt + hp", mtcars)))
          wt       hp
    1.766625 1.766625
    """
    fit = as_fit(mod, "vif")
    if choose(type, ("terms", "predictor"), "type") != "terms":
        raise Unsupported("only type = 'terms' is supported")
    if is_aliased(fit):
        aliased = ", ".join(name for name in fit.column_names if name not in fit.kept_names)
        raise RFormulaError("there are aliased coefficients in the model", hint=f"Aliased: {aliased}.")
    if not fit.terms.intercept:
        warn("No intercept: vifs may not be sensible.")
    labels, first = fit.terms.term_labels, int(fit.terms.intercept)
    if len(labels) < 2:
        raise RFormulaError("model contains fewer than 2 terms")
    # A term's GVIF is the determinant of its block of the centred X'X, times that of the inverse's block.
    factor, inverse = fit.solution.factor[first:, first:], fit.solution.inverse_factor[first:, first:]
    members = [fit.assign[first:] == number for number in range(1, len(labels) + 1)]
    factors = np.exp([_log_volume(factor[:, own]) + _log_volume(inverse[own].T) for own in members])
    if not fit.df_residual and not (isinstance(fit, GeneralizedModel) and fit.has_fixed_dispersion):
        warn("diag(V) had non-positive or NA entries; the non-finite result may be dubious")
        factors = with_nan_marked(factors * np.nan)  # car starts from the covariances, which are unknown
    df = np.sum(members, axis=1)
    if (df == 1).all():
        return named_series(factors, labels)
    table = np.column_stack([factors, df, factors ** (0.5 / df)])
    return named_matrix(table, labels, ("GVIF", "Df", "GVIF^(1/(2*Df))"))


def _log_volume(columns: Floats) -> float:
    """The log of the determinant of the columns' cross-products."""
    if columns.shape[1] == 1:
        return float(np.log(np.square(columns).sum()))
    return float(2 * np.log(np.abs(np.diagonal(np.linalg.qr(columns, mode="r")))).sum())
