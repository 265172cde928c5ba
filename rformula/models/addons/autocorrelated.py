"""Covariances of coefficients that allow autocorrelation (Newey and West, 1987 and 1994)."""

from __future__ import annotations

from math import floor
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.checks import check_flags, single_number
from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.limits import LARGEST_INTEGER
from rformula.base.numbers import Floats
from rformula.design.request import as_data
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.functions import builtin
from rformula.models.addons.arguments import Model
from rformula.models.addons.scores import Scores
from rformula.models.addons.variables import row_order
from rformula.numerics.householder import decompose
from rformula.numerics.least_squares import RANK_TOLERANCE


@builtin
@sees_caller
def NeweyWest(
    site: CallSite,
    x: Any,
    lag: float | None = None,
    order_by: Any = None,
    prewhite: int = True,
    adjust: bool = False,
    diagnostics: bool = False,
    sandwich: bool = True,
    ar_method: str = "ols",
    data: Any = None,
    verbose: bool = False,
) -> pd.DataFrame:
    """Covariances with Bartlett weights up to `lag`, which by default is chosen from the data.

    `prewhite` is the order of a vector autoregression that is taken out of the scores first.
    `adjust` multiplies by n / (n - k).

    >>> from rformula import NeweyWest, lm
    >>> from rformula.datasets import cars
    >>> print(round(NeweyWest(lm("dist ~ speed", cars), lag=2).loc["speed", "speed"], 4))
    0.3084
    """
    check_flags(adjust=adjust, diagnostics=diagnostics, sandwich=sandwich, verbose=verbose)
    if diagnostics or str(ar_method) != "ols":
        raise Unsupported("only diagnostics = FALSE with ar.method = 'ols' is supported")
    order = int(single_number(prewhite, "invalid 'prewhite' argument", 0, LARGEST_INTEGER))
    if lag is not None:
        lag = single_number(lag, "invalid 'lag' argument", 0, LARGEST_INTEGER)
    as_data(data)
    scores = Scores.of(x)
    rows = scores.rows(scores.residuals)
    if order_by is not None:
        rows = rows[row_order(site, x, order_by, data)]
    rows, recolouring = _prewhitened(rows, order, x.solution.factor)
    if lag is None:
        lag = _chosen_lag(rows @ _slopes_summed(x), scores.size, bool(order))
    if verbose:
        print(f"\nLag truncation parameter chosen: {lag:g} ")
    products = recolouring.T @ _bartlett_products(rows, lag) @ recolouring
    return scores.covariance(products * (scores.size / (scores.size - x.rank) if adjust else 1), sandwich)


def _prewhitened(rows: Floats, order: int, factor: Floats) -> tuple[Floats, Floats]:
    """The residuals of a vector autoregression, and what turns their sum back into that of the rows.

    R judges collinearity on the scores themselves, which are the rows times the fit's triangular `factor`.
    """
    size, width = rows.shape
    if not order or not width:
        return rows, np.eye(width)
    failure = f"VAR({order}) prewhitening of estimating functions failed"
    if size - order <= width * order:
        raise RFormulaError(failure, hint="There are too few rows. Try prewhite=False.")
    scores = rows @ factor
    spreads = scores.std(axis=0)
    standardized = _lagged(scores / np.where(spreads > 0, spreads, 1), order)
    if decompose(standardized.T @ standardized, RANK_TOLERANCE).rank < width * order:
        raise RFormulaError(failure, hint="The scores are collinear. Try prewhite=False.")
    past = _lagged(rows, order)
    slopes = np.linalg.solve(past.T @ past, past.T @ rows[order:])
    recolouring = np.linalg.inv(np.eye(width) - slopes.reshape(order, width, width).sum(axis=0))
    return rows[order:] - past @ slopes, recolouring


def _lagged(rows: Floats, order: int) -> Floats:
    return np.hstack([rows[order - back : len(rows) - back] for back in range(1, order + 1)])


def _slopes_summed(fit: Model) -> Floats:
    """What turns a row of orthonormal scores into the sum of its scores other than the intercept's."""
    return fit.solution.factor[:, int(fit.terms.intercept and fit.rank > 1) :].sum(axis=1)


def _chosen_lag(series: Floats, size: int, prewhitened: bool) -> int:
    """By Newey and West's (1994) rule for Bartlett's weights, with their constants."""
    pilot = min(floor((3 if prewhitened else 4) * (size / 100) ** (2 / 9)), len(series) - 1)
    products = np.array([series[lag:] @ series[: len(series) - lag] for lag in range(pilot + 1)])
    level, slope = 2 * products.sum() - products[0], 2 * np.arange(pilot + 1) @ products
    return floor(1.1447 * ((slope / level) ** 2 * size) ** (1 / 3)) if level else 0


def _bartlett_products(rows: Floats, lag: float) -> Floats:
    """Bartlett's weights count the windows that hold both rows, so moving sums give every lag at once."""
    if lag + 2 > len(rows):
        warn("more weights than observations, only first n used")
    whole = floor(lag)
    share = lag - whole
    totals = np.cumsum(rows, axis=0)
    products = (1 - share) * _window_products(totals, whole + 1)
    return (products + share * _window_products(totals, whole + 2) if share else products) / (lag + 1)


def _window_products(totals: Floats, width: int) -> Floats:
    """The summed outer products of the sums over every window that overlaps the rows."""
    span = min(width, len(totals))
    parts = totals[:span], totals[span:] - totals[:-span], totals[-1] - totals[-span:-1]
    return sum((part.T @ part for part in parts), (width - span) * np.outer(totals[-1], totals[-1]))
