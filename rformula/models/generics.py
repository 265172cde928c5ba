"""R's generic functions for fits. Each passes its further arguments to the fit's own method."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from rformula.base.checks import check_flags
from rformula.base.errors import Unsupported
from rformula.base.keywords import refuse_others, refuse_unknown
from rformula.base.result import Result
from rformula.design.formulas import is_formula
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.functions import builtin
from rformula.models.classical.independence import table_summary
from rformula.models.descriptions import describe
from rformula.models.dispatch import field_of, method_of
from rformula.models.generalized.fit import GeneralizedModel
from rformula.models.linear.multivariate import MultivariateModel
from rformula.models.refitting import fits_on_common_rows
from rformula.models.tables import AnovaTable, ResultList
from rformula.values.from_python import as_vector
from rformula.values.scalars import Named
from rformula.values.tables import Table


@builtin
def summary(object: Any, *arguments: object, **named: object) -> Any:
    """The summary of a fit, or of a column, a matrix or a data frame.

    >>> from rformula import lm, summary
    >>> from rformula.datasets import cars
    >>> round(summary(lm("dist ~ speed", cars)).r_squared, 4)
    0.6511
    """
    if isinstance(object, Table) and not arguments:
        refuse_others(named, ())
        return table_summary(object.vector)
    if isinstance(object, Result):
        return method_of(object, "summary")(*arguments, **named)
    if arguments:
        raise Unsupported("unused argument", hint="Name the further arguments of summary().")
    refuse_unknown(describe, named)
    return describe(None if object is None else as_vector(object, "object"), **named)  # type: ignore[arg-type]


@sees_caller
def anova(site: CallSite, object: Any, *others: Any, **named: Any) -> AnovaTable:
    """The analysis of variance of one fit, or the comparison of several, with `test` "F", "Chisq" or "Cp".

    It also takes formulas, with `data` and the other arguments of `lm`, or with a `family` those of `glm`.
    They are fitted on the rows that all of them can use, with a warning if that leaves out any that one alone
    could have used.

    >>> from rformula import anova
    >>> from rformula.datasets import mtcars
    >>> anova("mpg ~ wt", "mpg ~ wt + drat", data=mtcars)
    Analysis of Variance Table
    <BLANKLINE>
    Model 1: mpg ~ wt
    Model 2: mpg ~ wt + drat
      Res.Df    RSS Df Sum of Sq      F Pr(>F)
    1     30 278.32
    2     29 269.24  1    9.0806 0.9781 0.3309
    """
    fits = [object, *others]
    if any(map(is_formula, fits)):
        own = {name: named.pop(name) for name in named.keys() & {"test", "scale", "dispersion"}}
        fits, named = fits_on_common_rows(site, fits, named), own
    return method_of(fits[0], "anova")(*fits[1:], **named)


@builtin
def predict(object: Any, newdata: Any = None, *arguments: object, **named: object) -> Any:
    """A fit's predictions for `newdata`, or for its own rows. See the fit's `predict` for the arguments.

    >>> from rformula import lm, predict, rprint
    >>> from rformula.datasets import cars
    >>> rprint(predict(lm("dist ~ speed", cars), {"speed": [10, 20]}, interval="confidence"))
           fit      lwr      upr
    1 21.74499 15.46192 28.02807
    2 61.06908 55.24729 66.89088
    """
    return method_of(object, "predict")(newdata, *arguments, **named)


@builtin
def confint(object: Any, parm: Any = None, level: float = 0.95, **named: object) -> pd.DataFrame:
    """Confidence intervals for the coefficients that `parm` names or numbers from 1, or for all.

    >>> from rformula import confint, lm, rprint
    >>> from rformula.datasets import cars
    >>> rprint(confint(lm("dist ~ speed", cars), "speed"))
             2.5 %   97.5 %
    speed 3.096964 4.767853
    """
    return method_of(object, "confint")(parm, level, **named)


@builtin("coef", "coefficients")
def coef(object: Any, complete: bool | None = None) -> Any:
    """The coefficients of a fit, with NA for the aliased if `complete`, or the table of a summary.

    As in R, `complete` is true by default, except for an `aov` of one response.

    >>> from rformula import coef, lm
    >>> from rformula.datasets import cars
    >>> print(round(coef(lm("dist ~ speed", cars))["speed"], 3))
    3.932
    """
    if type(object) is ResultList:  # the summaries of several responses
        return ResultList({title: coef(own, complete) for title, own in object.items()})
    coefficients = field_of(object, "coefficients", "coef")
    if complete is None and isinstance(object, MultivariateModel):
        return coefficients
    if _is_complete(object, complete) or not len(coefficients):
        return coefficients
    if isinstance(coefficients, np.ndarray):
        return coefficients[~np.isnan(coefficients)]
    return coefficients.dropna(how="all")


def _is_complete(object: Any, complete: bool | None) -> bool:
    check_flags(complete=complete)
    return "aov" not in getattr(object, "r_class", ()) if complete is None else complete


@builtin
def vcov(object: Any, complete: bool | None = None, **named: object) -> pd.DataFrame:
    """The covariance matrix of a fit's coefficients.

    >>> from rformula import lm, rprint, vcov
    >>> from rformula.datasets import cars
    >>> rprint(vcov(lm("dist ~ speed", cars)))
                (Intercept)      speed
    (Intercept)   45.676514 -2.6588234
    speed         -2.658823  0.1726509
    """
    if not callable(covariance := field_of(object, "vcov", "vcov")):  # a test keeps the one that it used
        refuse_others(named, ())
        return covariance
    return method_of(object, "vcov")(complete=_is_complete(object, complete), **named)


@builtin("residuals", "resid")
def residuals(object: Any, type: str | None = None) -> Any:
    """A fit's residuals, under the data's row labels.

    >>> from rformula import lm, residuals
    >>> from rformula.datasets import mtcars
    >>> print(round(residuals(lm("mpg ~ wt", mtcars))["Fiat 128"], 3))
    6.873
    """
    if not hasattr(object, "resid") and type is None:
        return field_of(object, "residuals", "residuals")
    return method_of(object, "resid", "residuals")(*([] if type is None else [type]))


@builtin("fitted", "fitted.values")
def fitted(object: Any) -> Any:
    """A fit's fitted values, under the data's row labels.

    >>> from rformula import fitted, lm
    >>> from rformula.datasets import mtcars
    >>> print(round(fitted(lm("mpg ~ wt", mtcars))["Fiat 128"], 3))
    25.527
    """
    return method_of(object, "fitted")()


@builtin
def deviance(object: Any) -> Any:
    """A fit's deviance, which for a linear model is its weighted residual sum of squares.

    >>> from rformula import deviance, lm
    >>> from rformula.datasets import cars
    >>> round(deviance(lm("dist ~ speed", cars)), 1)
    11353.5
    """
    value = field_of(object, "deviance", "deviance")
    return value() if callable(value) else value


@builtin
def df_residual(object: Any) -> int:
    """A fit's residual degrees of freedom.

    >>> from rformula import df_residual, lm
    >>> from rformula.datasets import cars
    >>> df_residual(lm("dist ~ speed", cars))
    48
    """
    return field_of(object, "df_residual", "df.residual")


@builtin
def sigma(object: Any) -> Any:
    """A fit's residual standard deviation.

    >>> from rformula import lm, sigma
    >>> from rformula.datasets import cars
    >>> round(sigma(lm("dist ~ speed", cars)), 3)
    15.38
    """
    if isinstance(object, MultivariateModel | GeneralizedModel):
        return object.sigma()
    return Named((deviance(object) / (df_residual(object) or np.nan)) ** 0.5)


@builtin
def nobs(object: Any) -> int:
    """The number of rows that a fit used, without those of weight zero.

    >>> from rformula import lm, nobs
    >>> from rformula.datasets import airquality
    >>> nobs(lm("Ozone ~ Wind", airquality))
    116
    """
    return field_of(object, "nobs" if hasattr(object, "nobs") else "observations", "nobs")


coefficients, resid, fitted_values = coef, residuals, fitted
