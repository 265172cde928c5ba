"""Wald tests and intervals of single coefficients, under any covariance matrix."""

from __future__ import annotations

from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr

from rformula.base.checks import check_flags, single_number
from rformula.base.errors import warn
from rformula.base.keywords import refuse_others
from rformula.base.numbers import NA, Floats
from rformula.evaluation.functions import builtin
from rformula.models.addons.arguments import as_fit, either_spelling
from rformula.models.addons.auxiliary import LagTest
from rformula.models.addons.estimates import estimates_of
from rformula.models.confidence import chosen_parameters, interval_table, tail_probabilities
from rformula.models.dispatch import field_of, method_of
from rformula.models.generalized.fit import GeneralizedModel
from rformula.models.tables import RowsAndColumns
from rformula.numerics.distributions import qt
from rformula.values.from_python import as_vector
from rformula.values.to_python import named_matrix


@dataclass(frozen=True, eq=False, repr=False)
class CoefficientTests(RowsAndColumns):
    """Index it by column, `tests["Std. Error"]`, by row and column, `tests["wt", "t value"]`, or by `loc`."""

    fit: Any  # None for a `bgtest`, and once a script has changed the table
    row_names: tuple[str, ...]
    table: Floats
    df: float  # infinite for z tests
    saved: bool = False

    r_class = ("coeftest",)

    @property
    def statistic(self) -> str:
        return "z" if self.df == inf else "t"

    @property
    def method(self) -> str:
        return f"{self.statistic} test of coefficients"

    @property
    def columns(self) -> list[str]:
        return ["Estimate", "Std. Error", f"{self.statistic} value", f"Pr(>|{self.statistic}|)"]

    @property
    def coefficients(self) -> pd.Series:
        return self.to_frame()["Estimate"].rename(None)

    @property
    def df_residual(self) -> float:
        return self.df

    @property
    def nobs(self) -> int:
        return field_of(self.fit, "observations", "nobs")

    def logLik(self) -> Any:
        return method_of(self.fit, "logLik")()

    def confint(self, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
        """As in lmtest, a lone coefficient loses its name."""
        table = self.intervals(parm, level)
        return table if len(self) > 1 else named_matrix(table.to_numpy(), None, list(table.columns))

    def intervals(self, parm: Any, level: float) -> pd.DataFrame:
        limits = self.table[:, :1] + self.table[:, 1:2] * qt(tail_probabilities(level), self.df)
        chosen = chosen_parameters(parm, self.row_names)
        if parm is not None and as_vector(parm, "parm").kind == "character":  # lmtest keeps the fit's order
            chosen = [name for name in self.row_names if name in chosen]
        return interval_table(dict(zip(self.row_names, limits)), chosen, level)

    def to_frame(self) -> pd.DataFrame:
        return named_matrix(self.table, self.row_names, self.columns)


@builtin
def coeftest(
    x: Any, vcov: Any = None, df: float | None = None, *, save: bool = False, **arguments: Any
) -> CoefficientTests:
    """Test each coefficient. `vcov` (or `vcov_`) is a matrix, or a function that takes the other arguments.

    The tests are t tests for a linear model, and z tests for a generalised one or with `df` of 0 or infinity.
    With `save`, `glance` describes the whole fit.

    >>> from rformula import coeftest, lm, vcovHC
    >>> from rformula.datasets import cars
    >>> print(round(coeftest(lm("dist ~ speed", cars), vcov=vcovHC, type="HC1")["speed", "Std. Error"], 4))
    0.4069
    """
    check_flags(save=save)
    vcov = either_spelling(vcov, arguments, "vcov_")
    if isinstance(x, LagTest):
        refuse_others(arguments if vcov is None else ["vcov"], ["df"])
        fit, own_df = None, x.parameter["df2"] if isinstance(x.parameter, pd.Series) else inf
        names, values, covariance = list(x.coefficients.index), x.coefficients.to_numpy(), x.vcov.to_numpy()
    else:
        fit = as_fit(x, "coeftest", several_responses=True)
        own_df = inf if isinstance(fit, GeneralizedModel) else fit.df_residual
        names, values, covariance = estimates_of(fit, vcov, complete="aov" not in fit.r_class, **arguments)
    df = own_df if df is None else df
    df = df if single_number(df, "invalid 'df' argument") > 0 else inf
    with np.errstate(all="ignore"):
        errors = np.sqrt(covariance.diagonal())
        statistics = values / errors
    if (covariance.diagonal() < 0).any():
        warn("NaNs produced")
    table = np.array([values, errors, statistics, 2 * stdtr(df, -np.abs(statistics))]).T
    table[np.isnan(values)] = NA
    return CoefficientTests(fit, tuple(names), table, df, save)


@builtin
def coefci(
    x: Any, parm: Any = None, level: float = 0.95, vcov: Any = None, df: float | None = None, **arguments: Any
) -> pd.DataFrame:
    """The confidence intervals that go with `coeftest`.

    >>> from rformula import coefci, lm, rprint, vcovHC
    >>> from rformula.datasets import cars
    >>> rprint(coefci(lm("dist ~ speed", cars), "speed", vcov=vcovHC))
             2.5 %  97.5 %
    speed 3.072788 4.79203
    """
    return coeftest(x, vcov, df, **arguments).intervals(parm, level)
