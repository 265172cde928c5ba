"""Bonferroni tests of the largest studentized residuals."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr

from rformula.base.errors import RFormulaError
from rformula.base.numbers import NA
from rformula.base.result import Result
from rformula.evaluation.functions import builtin
from rformula.models.addons.arguments import as_fit, is_glm
from rformula.models.diagnostics import rstudent
from rformula.values.to_python import named_series


@dataclass(frozen=True, eq=False, repr=False)
class OutlierTest(Result):
    """The rows within the cutoff, or the most extreme one if none is `signif`."""

    rstudent: pd.Series
    p: pd.Series
    bonf_p: pd.Series
    signif: bool
    cutoff: float

    r_class = ("outlierTest",)
    r_fields = ("rstudent", "p", "bonf.p", "signif", "cutoff")

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"rstudent": self.rstudent, "unadjusted p-value": self.p, "Bonferroni p": self.bonf_p}
        )


@builtin
def outlierTest(model: Any, cutoff: float = 0.05, n_max: float = 10, order: bool = True) -> OutlierTest:
    """Up to `n_max` rows whose Bonferroni p-value is within `cutoff`, the most extreme first if `order`.

    >>> from rformula import lm, outlierTest
    >>> from rformula.datasets import airquality
    >>> outlierTest(lm("Ozone ~ Wind", airquality))
        rstudent unadjusted p-value Bonferroni p
    117 3.647406          0.0004022     0.046655
    """
    fit = as_fit(model, "outlierTest")
    residuals = rstudent(fit)
    known = np.flatnonzero(~np.isnan(residuals.to_numpy()))
    if not len(known):
        raise RFormulaError("no studentized residual can be computed", hint="The fit is exact.")
    values = residuals.to_numpy()[known]
    p_values = 2 * stdtr(np.inf if is_glm(fit) else fit.df_residual - 1, -np.abs(values))
    adjusted = p_values * len(values)
    rows = np.flatnonzero(adjusted <= cutoff)
    significant = bool(len(rows))
    if order:
        rows = rows[np.argsort(adjusted[rows], kind="stable")]
    rows = rows[: int(min(n_max, len(rows)))] if significant else np.abs(values).argmax(keepdims=True)
    columns = values, p_values, np.where(adjusted > 1, NA, adjusted)
    labels = residuals.index.take(known[rows])
    shown, p, bonferroni = (named_series(column[rows], labels) for column in columns)
    return OutlierTest(shown, p, bonferroni, significant, cutoff)
