"""The coefficients and the overall figures of fits and their summaries."""

from __future__ import annotations

from collections.abc import Sequence
from math import log
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.numbers import NA, Floats
from rformula.models.addons.arguments import Model
from rformula.models.addons.coefficient_tests import CoefficientTests
from rformula.models.broom.tibbles import one_row, tibble
from rformula.models.fits import Fit
from rformula.models.generalized.fit import GeneralizedModel
from rformula.models.linear.fit import LinearModel
from rformula.models.linear.multivariate import MultivariateModel
from rformula.models.linear.summary import LinearSummary
from rformula.models.variance.fit import Aov

_COEFFICIENT_COLUMNS = ("estimate", "std.error", "statistic", "p.value")
_EXPONENTIATED = ("estimate", "conf.low", "conf.high")


def _coefficients(terms: Sequence[str], table: Floats, limits: Any = None) -> dict[str, Any]:
    columns = {"term": terms, **dict(zip(_COEFFICIENT_COLUMNS, table.T))}
    return columns if limits is None else columns | dict(zip(("conf.low", "conf.high"), np.asarray(limits).T))


def _all_coefficients(fit: Model, conf_int: bool, conf_level: float) -> dict[str, Any]:
    """With a row of NA for each that is aliased."""
    table = np.full((len(fit.column_names), 4), NA)
    table[fit.solution.kept] = fit.summary().table
    return _coefficients(fit.column_names, table, fit.confint(level=conf_level) if conf_int else None)


def tidy_fit(
    x: Model, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
) -> pd.DataFrame:
    columns = _all_coefficients(x, conf_int, conf_level)
    if exponentiate:
        with np.errstate(all="ignore"):
            columns |= {name: np.exp(columns[name]) for name in _EXPONENTIATED if name in columns}
    return tibble(columns)


def _kept_coefficients(summary: LinearSummary, conf_int: bool, conf_level: float) -> dict[str, Any]:
    names = summary.fit.kept_names
    return _coefficients(names, summary.table, summary.fit.confint(names, conf_level) if conf_int else None)


def tidy_summary(x: LinearSummary, conf_int: bool = False, conf_level: float = 0.95) -> pd.DataFrame:
    return tibble(_kept_coefficients(x, conf_int, conf_level))


def tidy_responses(x: MultivariateModel, conf_int: bool = False, conf_level: float = 0.95) -> pd.DataFrame:
    parts = [
        tibble({"response": [name] * fit.rank, **_kept_coefficients(fit.summary(), conf_int, conf_level)})
        for name, fit in x.separate_fits.items()
    ]
    return pd.concat(parts, ignore_index=True)


def tidy_coefficient_tests(
    x: CoefficientTests, conf_int: bool = False, conf_level: float = 0.95
) -> pd.DataFrame:
    return tibble(_coefficients(x.row_names, x.table, x.confint(level=conf_level) if conf_int else None))


def _criteria(fit: Model) -> dict[str, float]:
    likelihood = fit.logLik()
    penalties = {"AIC": 2, "BIC": log(likelihood.nobs)}
    criteria = {name: penalty * likelihood.df - 2 * likelihood for name, penalty in penalties.items()}
    return {"logLik": float(likelihood), **criteria}


def _explained(summary: LinearSummary, is_tested: bool) -> dict[str, float]:
    if not summary.fit.rank:
        raise RFormulaError("object 'fstatistic' not found", hint="The model has no coefficients.")
    test = (summary.f_value, summary.f_p_value, float(summary.model_df)) if is_tested else (NA,) * 3
    figures = {"r.squared": summary.r_squared, "adj.r.squared": summary.adj_r_squared, "sigma": summary.sigma}
    return figures | dict(zip(("statistic", "p.value", "df"), test))


def _sizes(fit: Fit) -> dict[str, int]:
    return {"df.residual": fit.df_residual, "nobs": fit.observations}


def glance_linear(x: LinearModel) -> pd.DataFrame:
    summary = x.summary()
    explained = _explained(summary, is_tested=summary.model_df > 0)
    return one_row({**explained, **_criteria(x), "deviance": x.deviance(), **_sizes(x)})


def glance_summary(x: LinearSummary) -> pd.DataFrame:
    """broom counts the rows from the F statistic, and so has no row without one."""
    explained = _explained(x, is_tested=x.fit.rank > 1)
    row = one_row({**explained, **_sizes(x.fit), "nobs": float(x.fit.observations)})
    return row if x.model_df else row[:0]


def glance_generalized(x: GeneralizedModel) -> pd.DataFrame:
    null = {"null.deviance": x.null_deviance, "df.null": x.df_null}
    return one_row({**null, **_criteria(x), "deviance": x.deviance, **_sizes(x)})


def glance_aov(x: Aov) -> pd.DataFrame:
    r_squared = LinearSummary.of(x, correlation=False).r_squared
    return one_row({**_criteria(x), "deviance": x.deviance(), "nobs": x.observations, "r.squared": r_squared})


def glance_coefficient_tests(x: CoefficientTests) -> pd.DataFrame:
    if x.fit is None:
        raise Unsupported("`glance()` is not supported for tests of coefficients that have no fit")
    if x.saved:
        return glance_generalized(x.fit) if isinstance(x.fit, GeneralizedModel) else glance_linear(x.fit)
    criteria = _criteria(x.fit)
    value = criteria["logLik"]  # which broom gives as text
    return one_row({**criteria, "logLik": "NA" if np.isnan(value) else f"{value:.3f}", "nobs": x.nobs})
