"""car's Durbin-Watson test, at several lags and with bootstrapped p-values."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from rformula.base.checks import check_flags, choose, single_number
from rformula.base.errors import RFormulaError
from rformula.base.limits import checked_size
from rformula.base.numbers import NA, Floats
from rformula.base.result import Result
from rformula.models.addons.arguments import Model, as_fit
from rformula.models.classical.arguments import numbers
from rformula.models.fits import Fit
from rformula.models.linear.fit import LinearModel
from rformula.numerics.random import rnorm
from rformula.numerics.random.positions import with_replacement
from rformula.numerics.random.stream import current_stream
from rformula.values.to_python import to_python
from rformula.values.vectors import doubles

_DRAWS = 2**20  # made at once


@dataclass(frozen=True, eq=False, repr=False)
class SerialTest(Result):
    """For each lag: the residuals' autocorrelation `r`, the statistic `dw`, and its p-value if simulated."""

    r: Floats
    dw: Floats
    p: Floats | None
    alternative: str | None

    r_class = ("durbinWatsonTest",)
    r_fields = ("r", "dw", "p", "alternative")


def durbinWatsonTest(
    model: Any,
    max_lag: int = 1,
    simulate: bool = True,
    reps: int = 1000,
    method: str = "resample",
    alternative: str = "two.sided",
) -> Any:
    """Test a linear fit's residuals for autocorrelation. Residuals themselves give only the statistics.

    The p-values come from `reps` sets of errors that are "resample"d or "normal": R's own, after `set_seed`.
    With one lag, `alternative` may be "positive" or "negative".

    >>> from rformula import durbinWatsonTest, lm
    >>> from rformula.datasets import mtcars
    >>> print(durbinWatsonTest(lm("mpg ~ wt + hp", mtcars), simulate=False).dw.round(4))
    [1.3624]
    """
    check_flags(simulate=simulate)
    is_fit = isinstance(model, Fit)
    given = as_fit(model, "durbinWatsonTest").resid() if is_fit else model
    residuals = numbers(given, "'model' must be a fit")
    if np.isnan(residuals).any():
        raise RFormulaError("residuals include missing values")
    most = single_number(
        max_lag, "'max.lag' must be from 1 to the number of rows less 1", 1, len(residuals) - 1
    )
    lags = range(1, int(most) + 1)
    statistics = _statistics(residuals, lags)
    if not is_fit:
        return to_python(doubles(statistics))
    correlations = _correlations(residuals, lags)
    if not simulate:
        return SerialTest(correlations, statistics, None, None)
    side = choose(alternative, ("two.sided", "positive", "negative"), "alternative")
    side = side if len(lags) == 1 else "two.sided"
    count = checked_size(int(single_number(reps, "invalid 'reps' argument", 1, 1e15)))
    simulated = _simulated(model, residuals, lags, count, choose(method, ("resample", "normal"), "method"))
    beyond = (simulated < statistics if side == "positive" else simulated > statistics).sum(0) / count
    p = 2 * np.minimum(beyond, 1 - beyond) if side == "two.sided" else beyond
    return SerialTest(correlations, statistics, np.where(np.isnan(statistics), NA, p), side)


@np.errstate(all="ignore")
def _correlations(residuals: Floats, lags: range) -> Floats:
    return np.array([residuals[lag:] @ residuals[:-lag] for lag in lags]) / (residuals @ residuals)


@np.errstate(all="ignore")
def _statistics(residuals: Floats, lags: range) -> Floats:
    steps = [np.square(residuals[..., lag:] - residuals[..., :-lag]).sum(-1) for lag in lags]
    return (np.array(steps) / np.square(residuals).sum(-1)).T


def _simulated(fit: Model, residuals: Floats, lags: range, count: int, method: str) -> Floats:
    """As in car, the new responses are fitted by plain least squares, whatever the fit was."""
    n, batches = len(residuals), []
    basis = np.linalg.qr(fit.design.in_memory().matrix()[:, fit.solution.kept])[0]
    fitted, batch = fit.fitted_values.to_numpy(), _DRAWS // n + 1
    for done in range(0, count, batch):
        size = n * min(batch, count - done)
        if method == "resample":
            errors = residuals[with_replacement(current_stream(), n, size)]
        elif isinstance(fit, LinearModel):
            errors = rnorm(size, 0, np.sqrt(fit.residual_variance))
        else:
            raise RFormulaError("invalid arguments", hint='method = "normal" needs a linear model.')
        responses = fitted + errors.reshape(-1, n)
        batches.append(_statistics(responses - responses @ basis @ basis.T, lags))
    return np.concatenate(batches)
