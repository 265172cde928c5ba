"""The Durbin-Watson test, with the distribution of its statistic (Durbin and Watson, 1950 and 1971)."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.special import ndtr

from rformula.base.checks import check_flags, choose, single_number
from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import Floats
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.functions import builtin
from rformula.models.addons.arguments import fit_or_formula
from rformula.models.addons.regressions import has_padded_weights, model_name, plain_regression
from rformula.models.addons.variables import row_order
from rformula.models.classical.htest import HTest, p_value_for
from rformula.values.scalars import Named

_CLAIMS = {"greater": "greater than", "two.sided": "not", "less": "less than"}
_EXACT_BELOW = 100
_MOST_NODES = 100_000


@builtin
@sees_caller
def dwtest(
    site: CallSite,
    formula: Any,
    order_by: Any = None,
    alternative: str = "greater",
    iterations: int = 15,
    exact: bool | None = None,
    tol: float = 1e-10,
    data: Any = None,
) -> HTest:
    """Test the residuals of a fit or a formula for first-order autocorrelation.

    The p-value is `exact` by default below 100 rows, and otherwise from a normal approximation.

    >>> from rformula import dwtest
    >>> from rformula.datasets import cars
    >>> round(dwtest("dist ~ speed", data=cars).p_value, 5)
    0.09522
    """
    check_flags(exact=exact)
    alternative = choose(alternative, tuple(_CLAIMS), "alternative")
    iterations = int(single_number(iterations, "invalid 'iterations' argument", 0, _MOST_NODES))
    tol = single_number(tol, "invalid 'tol' argument")
    fit = fit_or_formula(site, formula, data, "dwtest")
    weights = fit.design.in_memory().weights
    if has_padded_weights(fit) or (weights is not None and not np.allclose(weights, 1)):
        raise RFormulaError("weighted regressions are not supported")
    design, solution, _, residuals = plain_regression(fit)
    rows = slice(None) if order_by is None else row_order(site, fit, order_by, data)
    basis = (design.matrix()[:, solution.kept] @ solution.inverse_factor)[rows]
    statistic = float(np.square(np.diff(residuals[rows])).sum() / (residuals @ residuals or np.nan))
    if exact is None:
        exact = design.size < _EXACT_BELOW
    tails = None
    if exact:
        # R takes one eigenvalue for each row beyond the columns, and loses one to each aliased column.
        has_roots = design.size - solution.predictors > solution.predictors - solution.rank
        below = _exact_probability(_eigenvalues(basis, tol), statistic, iterations) if has_roots else 1
        tails = below, 1 - below
        if not 0 <= p_value_for(alternative, *tails[::-1]) <= 1:
            warn("exact p value cannot be computed (not in [0,1]), approximate p value will be used")
            tails = None
    below, above = tails or _normal_tails(basis, statistic)
    return HTest(
        statistic=Named(statistic, "DW"),
        p_value=p_value_for(alternative, less=above, greater=below),
        alternative=f"true autocorrelation is {_CLAIMS[alternative]} 0",
        method="Durbin-Watson test",
        data_name=model_name(site, formula),
    )


def _eigenvalues(basis: Floats, tolerance: float) -> Floats:
    """The statistic is a mean of these, ascending, with independent chi-squared weights."""
    differences = np.diff(np.eye(len(basis)) - basis @ basis.T, axis=0)
    values: Any = np.linalg.eigvalsh(differences @ differences.T)
    return values[values > tolerance]


def _exact_probability(roots: Floats, statistic: float, nodes: int) -> float:
    """Pan's method: a sum of integrals between the roots on the side of the statistic that has fewer."""
    if not len(roots) or np.isnan(statistic) or not nodes:
        return np.nan
    if np.count_nonzero(roots < statistic) < np.count_nonzero(roots > statistic):
        return _lower_tail(roots - statistic, nodes)
    return 1 - _lower_tail((statistic - roots)[::-1], nodes)


def _lower_tail(roots: Floats, nodes: int) -> float:
    """The chance that a sum of ascending roots times chi-squares is negative, by Gauss-Chebyshev.

    Near 100 rows the terms cancel to a third of a double's digits, so they are held in a longer type.
    """
    roots, count = roots.astype(np.longdouble), np.count_nonzero(roots < 0)
    half_turn = np.arccos(np.longdouble(-1))
    cosines = np.cos((np.arange(nodes) + 0.5) * half_turn / nodes)
    total = np.longdouble(0)
    for first in range(0, count, 2):
        is_last = first + 1 == count  # its interval ends at zero
        low, high = roots[first], 0 if is_last else roots[first + 1]
        points = (low + high + (high - low) * cosines) / 2
        others = np.delete(roots, [first] if is_last else [first, first + 1])
        ratios = np.abs(points / (points - others[:, None]))
        total += (-1) ** (first // 2) * np.sqrt(ratios.prod(axis=0)).mean()
    return float(total)


def _normal_tails(basis: Floats, statistic: float) -> tuple[float, float]:
    """By the normal distribution with the statistic's own mean and variance."""
    size, rank = basis.shape
    if size < max(5, rank + 2):
        warn("not enough observations for computing an approximate p value, set to 1")
        return 1, 1
    steps = np.diff(basis, axis=0)
    products, bends = steps.T @ steps, np.diff(steps, axis=0, prepend=0, append=0)
    first = 2 * (size - 1) - products.trace()
    second = 2 * (3 * size - 4) - 2 * np.vdot(bends, bends) + np.vdot(products, products)
    mean = first / (size - rank)
    variance = 2 * (second - first * mean) / ((size - rank) * (size - rank + 2))
    score = (statistic - mean) / np.sqrt(variance)
    return float(ndtr(score)), float(ndtr(-score))
