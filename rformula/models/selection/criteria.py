"""The criterion that model selection minimises."""

from __future__ import annotations

from math import inf, log, nan
from typing import Any

import numpy as np

from rformula.base.checks import one_number
from rformula.evaluation.functions import builtin
from rformula.models.dispatch import no_method
from rformula.models.fits import Fit
from rformula.models.linear.fit import LinearModel
from rformula.values.to_python import plain_array


def misfit(rss: float, rows: int, scale: float) -> float:
    """Minus twice a normal log-likelihood, up to a constant. With a `scale`, that of Mallows' Cp."""
    if scale > 0:
        return rss / scale - rows
    if not rows:
        return nan
    return rows * log(rss / rows) if rss > 0 else -inf


def linear_criterion(rss: float, rows: int, df_residual: int, scale: float, k: float) -> float:
    return misfit(rss, rows, scale) + k * (rows - df_residual)


def _counted_rows(fit: Fit) -> int:
    """R counts the residuals, those of weight zero too, unless all are."""
    return 0 if fit.is_weightless else fit.design.size


def criterion(fit: Any, scale: float, k: float) -> float:
    rows = _counted_rows(fit)
    if isinstance(fit, LinearModel):
        return linear_criterion(float(np.sum(fit.deviance())), rows, fit.df_residual, scale, k)
    return fit.aic + (k - 2) * (rows - fit.df_residual)


def checked(fit: Any, generic: str, scale: Any, k: Any) -> tuple[float, float]:
    """The scale and the penalty as numbers, once it is certain that they and the fit make sense."""
    if not isinstance(fit, Fit):
        raise no_method(fit, generic)
    return 0 if scale is None else one_number(scale, "scale"), one_number(k, "k")


@builtin
def extractAIC(fit: Any, scale: float | None = 0, k: float = 2) -> np.ndarray:
    """The number of parameters and the AIC as `step` counts it, or Mallows' Cp at a known `scale`.

    >>> from rformula import extractAIC, lm, rprint
    >>> from rformula.datasets import cars
    >>> rprint(extractAIC(lm("dist ~ speed", cars)))
    [1]   2.000 275.263
    """
    value = criterion(fit, *checked(fit, "extractAIC", scale, k))
    return plain_array(np.array([_counted_rows(fit) - fit.df_residual, value]))
