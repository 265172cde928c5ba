"""Wald tests and intervals of single coefficients, under any covariance matrix."""

from __future__ import annotations

from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr

from rformula.base.checks import single_number
from rformula.base.errors import warn
from rformula.base.numbers import NA, Floats
from rformula.base.result import Result
from rformula.evaluation.functions import builtin
from rformula.models.addons.arguments import as_fit, either_spelling
from rformula.models.addons.estimates import estimates_of
from rformula.models.confidence import chosen_parameters, interval_table, tail_probabilities
from rformula.models.generalized.fit import GeneralizedModel
from rformula.numerics.distributions import qt
from rformula.values.from_python import as_vector
from rformula.values.to_python import named_matrix


@dataclass(frozen=True, eq=False, repr=False)
class CoefficientTests(Result):
    """Index it by column, `tests["Std. Error"]`, by row and column, `tests["wt", "t value"]`, or by `loc`."""

    fit: Any  # None once a script has changed the table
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
        return self.fit.observations

    def logLik(self) -> Any:
        return self.fit.logLik()

    def confint(self, parm: Any = None, level: float = 0.95) -> pd.DataFrame:
        limits = self.table[:, :1] + self.table[:, 1:2] * qt(tail_probabilities(level), self.df)
        chosen = chosen_parameters(parm, self.row_names)
        if parm is not None and as_vector(parm, "parm").kind == "character":  # lmtest keeps the fit's order
            chosen = [name for name in self.row_names if name in chosen]
        return interval_table(dict(zip(self.row_names, limits)), chosen, level)

    def to_frame(self) -> pd.DataFrame:
        return named_matrix(self.table, self.row_names, self.columns)

    @property
    def loc(self) -> Any:
        return self.to_frame().loc

    @property
    def iloc(self) -> Any:
        return self.to_frame().iloc

    def __len__(self) -> int:
        return len(self.row_names)

    def __getitem__(self, key: Any) -> Any:
        return self.to_frame()[key] if isinstance(key, str) and key in self.columns else self.loc[key]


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
    fit = as_fit(x, "coeftest", several_responses=True)
    vcov = either_spelling(vcov, arguments, "vcov_")
    names, values, covariance = estimates_of(fit, vcov, complete=True, **arguments)
    if df is None:
        df = inf if isinstance(fit, GeneralizedModel) else fit.df_residual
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
    return coeftest(x, vcov, df, **arguments).confint(parm, level)
