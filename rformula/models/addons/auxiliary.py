"""lmtest's checks of a linear model that each take one more regression: RESET and Breusch-Godfrey."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rformula.base.checks import choose, single_number
from rformula.base.errors import Unsupported
from rformula.base.limits import MAX_BASIS_COLUMNS, checked_size
from rformula.base.numbers import NA, Floats
from rformula.design.designs import Design
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.functions import builtin
from rformula.models.addons.arguments import fit_or_formula
from rformula.models.addons.regressions import added_terms_test, model_name, plain_regression, regressed
from rformula.models.addons.variables import row_order
from rformula.models.classical.htest import Count, HTest, chi_squared_test
from rformula.numerics.least_squares import Solution
from rformula.values.coercion import as_numbers
from rformula.values.from_python import as_vector
from rformula.values.scalars import Named
from rformula.values.to_python import named_matrix, named_series


@builtin
@sees_caller
def resettest(
    site: CallSite, formula: Any, power: Any = (2, 3), type: str = "fitted", data: Any = None
) -> HTest:
    """Ramsey's test for powers of the "fitted" values, of each "regressor", or of their first "princomp".

    >>> from rformula import resettest
    >>> from rformula.datasets import cars
    >>> round(resettest("dist ~ speed", data=cars).statistic, 4)
    1.5554
    """
    design, solution, fitted, residuals = plain_regression(fit_or_formula(site, formula, data, "resettest"))
    kind = choose(type, ("fitted", "regressor", "princomp"), "type")
    bases = fitted[None, :] if kind == "fitted" else _regressors(design)
    if kind == "princomp":
        bases = np.linalg.eigh(np.atleast_2d(np.cov(bases)))[1][:, -1:].T @ bases
    exponents = as_numbers(as_vector(power, "power"))
    checked_size(len(exponents), MAX_BASIS_COLUMNS, "powers")
    with np.errstate(all="ignore"):
        added = [base**exponent for exponent in exponents for base in bases]
    df = len(added), design.size - design.layout.width - len(added)
    after = regressed(design, residuals, added).rss
    return added_terms_test(
        "RESET", solution.rss, after, df, method="RESET test", data_name=model_name(site, formula)
    )


def _regressors(design: Design) -> Floats:
    """A row for each number in the model frame but the response. So in R, weights and offsets count."""
    numeric = [own for own in design.frame.as_frame().data[1:] if own.holds_numbers]
    if not numeric:
        raise Unsupported("the model has no numeric regressors")
    return np.vstack([own.data.reshape(-1, design.size) for own in numeric])


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class LagTest(HTest):
    """`coeftest` takes it, for the regression on the lagged residuals."""

    r_class = ("bgtest", "htest")

    @classmethod
    def of(cls, test: HTest, solution: Solution, names: list[str], size: int) -> LagTest:
        covariance = np.full((len(names),) * 2, NA)
        variance = solution.rss / (size - solution.rank or np.nan)
        covariance[np.ix_(solution.kept, solution.kept)] = solution.unscaled_covariance * variance
        coefficients = named_series(solution.coefficients()[:, 0], names)
        extras = {"coefficients": coefficients, "vcov": named_matrix(covariance, names, names)}
        return cls(**vars(replace(test, extras=extras)))


@builtin
@sees_caller
def bgtest(
    site: CallSite,
    formula: Any,
    order: int = 1,
    order_by: Any = None,
    type: str = "Chisq",
    data: Any = None,
    fill: Any = 0,
) -> HTest:
    """The Breusch-Godfrey test for serial correlation, of `type` "Chisq" or "F".

    `fill` stands for the residuals before the first. If it is missing, the first rows are left out.

    >>> from rformula import bgtest
    >>> from rformula.datasets import cars
    >>> round(bgtest("dist ~ speed", data=cars).statistic, 4)
    1.2908
    """
    fit = fit_or_formula(site, formula, data, "bgtest")
    design, _, _, residuals = plain_regression(fit)
    order = int(single_number(order, f"'order' must be from 1 to {design.size - 1}", 1, design.size - 1))
    rows = row_order(site, fit, order_by, data)
    before_first = [np.nan] if fill is None else as_numbers(as_vector(fill, "fill"))
    lagged = np.empty((order, design.size))
    for back, own in enumerate(lagged, start=1):
        own[rows] = np.concatenate([np.resize(before_first, back), residuals[rows[:-back]]])
    if np.isnan(before_first).any():
        whole = rows[~np.isnan(lagged[:, rows]).any(axis=0)]
        design, residuals, lagged = design.only(whole), residuals[whole], lagged[:, whole]
    total, solution = float(residuals @ residuals), regressed(design, residuals, list(lagged))
    method = f"Breusch-Godfrey test for serial correlation of order up to {order}"
    name = model_name(site, formula)
    if choose(type, ("Chisq", "F"), "type") == "F":
        df = order, design.size - design.layout.width - order
        test = added_terms_test("LM test", total, solution.rss, df, method=method, data_name=name)
    else:
        statistic = design.size * np.square(solution.effects).sum() / (total or np.nan)
        test = chi_squared_test(Named(statistic, "LM test"), Count(order, "df"), method, name)
    names = [*fit.column_names, *(f"lag(resid)_{back + 1}" for back in range(order))]
    return LagTest.of(test, solution, names, design.size)
