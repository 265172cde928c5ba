"""Bonferroni tests of the largest studentized residuals."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from rformula.base.checks import check_flags, single_number
from rformula.base.errors import RFormulaError
from rformula.base.numbers import NA, Floats
from rformula.base.result import Result
from rformula.evaluation.functions import builtin
from rformula.models.addons.arguments import as_fit
from rformula.models.diagnostics.deletion import deletions
from rformula.models.diagnostics.measures import studentized_residuals
from rformula.models.generalized.fit import GeneralizedModel
from rformula.values.to_python import named_series


@dataclass(frozen=True, eq=False, repr=False)
class OutlierTest(Result):
    """The rows within the cutoff, or the most extreme one if none is `signif`."""

    labels: pd.Index
    table: Floats
    signif: bool
    cutoff: float

    columns = ("rstudent", "unadjusted p-value", "Bonferroni p")
    r_class = ("outlierTest",)
    r_fields = ("rstudent", "p", "bonf.p", "signif", "cutoff")

    @property
    def rstudent(self) -> pd.Series:
        return named_series(self.table[:, 0], self.labels)

    @property
    def p(self) -> pd.Series:
        return named_series(self.table[:, 1], self.labels)

    @property
    def bonf_p(self) -> pd.Series:
        return named_series(self.table[:, 2], self.labels)

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(dict(zip(self.columns, (self.rstudent, self.p, self.bonf_p))))


@builtin
def outlierTest(model: Any, cutoff: float = 0.05, n_max: float = 10, order: bool = True) -> OutlierTest:
    """Up to `n_max` rows whose Bonferroni p-value is within `cutoff`, the most extreme first if `order`.

    >>> from rformula import lm, outlierTest
    >>> from rformula.datasets import airquality
    >>> outlierTest(lm("Ozone ~ Wind", airquality))
        rstudent unadjusted p-value Bonferroni p
    117 3.647406          0.0004022     0.046655
    """
    check_flags(order=order)
    fit = as_fit(model, "outlierTest")
    cutoff = single_number(cutoff, "invalid 'cutoff' argument", 0)
    n_max = single_number(n_max, "invalid 'n.max' argument", 0)
    found = deletions(fit, "outlierTest")
    studentized = studentized_residuals(found)
    known = np.flatnonzero(~np.isnan(studentized))
    if not len(known):
        raise RFormulaError("no studentized residual can be computed", hint="The fit is exact.")
    df = np.inf if isinstance(fit, GeneralizedModel) else fit.df_residual - 1
    count, sizes = len(known), np.abs(studentized[known])
    # Only the largest, and those near the cutoff or past it, need a p-value.
    known = known[~(sizes < min(-0.99 * stdtrit(df, min(cutoff / count, 1) / 2), sizes.max()))]
    values = studentized[known]
    p_values = 2 * stdtr(df, -np.abs(values))
    adjusted = p_values * count
    rows = np.flatnonzero(adjusted <= cutoff)
    significant = bool(len(rows))
    if order:
        rows = rows[np.argsort(adjusted[rows], kind="stable")]
    rows = rows[: int(min(n_max, len(rows)))] if significant else np.abs(values).argmax(keepdims=True)
    table = np.array([values, p_values, np.where(adjusted > 1, NA, adjusted)]).T
    return OutlierTest(found.labels.take(known[rows]), table[rows], significant, cutoff)
