"""Log-likelihoods and the criteria that penalise them."""

from __future__ import annotations

from collections.abc import Callable
from math import inf, log
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.checks import one_number
from rformula.base.errors import warn
from rformula.base.result import Result
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.functions import builtin
from rformula.models.dispatch import method_of
from rformula.syntax.deparser import deparse
from rformula.values.labels import made_unique
from rformula.values.scalars import Named
from rformula.values.to_python import plain_array


class LogLik(Result, float):
    """A float that knows its degrees of freedom and its number of observations."""

    r_class = ("logLik",)
    df: float
    nobs: int

    def __new__(cls, value: float, df: float, nobs: int) -> LogLik:
        number = super().__new__(cls, value)
        number.__dict__.update(df=df, nobs=nobs)
        return number

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"cannot assign to field '{name}'")

    def __reduce__(self) -> tuple[Any, ...]:
        return LogLik, (float(self), self.df, self.nobs)


@builtin
def logLik(object: Any, **arguments: object) -> LogLik:
    """The log-likelihood of a fit. For a linear model, `REML=True` gives the restricted one.

    >>> from rformula import lm, logLik
    >>> from rformula.datasets import cars
    >>> logLik(lm("dist ~ speed", cars))
    'log Lik.' -206.5784 (df=3)
    """
    return object if isinstance(object, LogLik) else method_of(object, "logLik")(**arguments)


@builtin
@sees_caller
def AIC(site: CallSite, object: Any, *others: Any, k: float = 2) -> Any:
    """Akaike's criterion, with a penalty of `k` for each parameter. Several fits give a DataFrame.

    >>> from rformula import AIC, lm, rprint
    >>> from rformula.datasets import cars
    >>> rprint(AIC(lm("dist ~ speed", cars)))
    [1] 419.1569
    """
    return _criterion("AIC", site, [object, *others], lambda _: one_number(k, "k"))


@builtin
@sees_caller
def BIC(site: CallSite, object: Any, *others: Any) -> Any:
    """Schwarz's criterion. Several fits give a DataFrame.

    >>> from rformula import BIC, lm, rprint
    >>> from rformula.datasets import cars
    >>> rprint(BIC(lm("dist ~ speed", cars)))
    [1] 424.8929
    """
    return _criterion("BIC", site, [object, *others], lambda count: log(count) if count else -inf)


def _criterion(name: str, site: CallSite, fits: list[Any], penalty: Callable[[int], float]) -> Any:
    likelihoods = [logLik(fit) for fit in fits]
    values = [-2 * likelihood + penalty(likelihood.nobs) * likelihood.df for likelihood in likelihoods]
    if len(fits) == 1:
        return Named(values[0])
    if len({likelihood.nobs for likelihood in likelihoods}) > 1:
        warn("models are not all fitted to the same number of observations")
    labels = made_unique([deparse(node, backtick=False) for node in (site.written["object"], *site.dots)])
    df = [float(likelihood.df) for likelihood in likelihoods]
    return pd.DataFrame({"df": df, name: plain_array(np.array(values))}, index=labels)
