"""lmtest's checks of a linear model that each take one more regression: RESET and Breusch-Godfrey."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import chdtrc, fdtrc

from rformula.base.errors import RFormulaError, choose
from rformula.base.numbers import Floats
from rformula.design.designs import Design
from rformula.design.formulas import as_formula
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.functions import builtin
from rformula.models.addons.arguments import fit_or_formula, is_glm, row_order
from rformula.models.classical.htest import HTest
from rformula.models.linear.reduction import weighted_triangle
from rformula.numerics.least_squares import Solution, solve
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Constant
from rformula.values.coercion import as_numbers
from rformula.values.from_python import as_vector
from rformula.values.scalars import Named
from rformula.values.to_python import named_series
from rformula.values.vectors import Factor


def regressed(
    design: Design, response: Floats, added: Sequence[Floats] = (), weights: Floats | None = None
) -> Solution:
    """The regression on a design's columns and some `added` ones."""
    triangle = weighted_triangle(design, [*added, response], weights)
    return solve(triangle, design.layout.width + len(added), rows=design.size)


def plain_regression(fit: Any, weights: Floats | None = None) -> tuple[Design, Solution, Floats, Floats]:
    """The design, solution, fitted values and residuals of least squares without the fit's offset or link."""
    design = fit.design.in_memory()
    response = fit.y.to_numpy(float) if is_glm(fit) else design.responses[0]
    is_same = not is_glm(fit) and not fit.has_offset and weights is design.weights
    solution = fit.solution if is_same else regressed(design, response, weights=weights)
    fitted = design.times(solution.coefficients(aliased=0)[:, 0])
    return design, solution, fitted, (response - fitted) * (solution.rank < design.size)


def model_name(site: CallSite, model: Any) -> str:
    written = site.written["formula"]
    return deparse(as_formula(model).tree if isinstance(written, Constant) else written, backtick=False)


def chi_squared_test(name: str, statistic: float, df: int, **description: Any) -> HTest:
    p_value = float(chdtrc(df, statistic))
    return HTest(statistic=Named(statistic, name), parameter=Named(df, "df"), p_value=p_value, **description)


def added_terms_test(
    name: str, before: float, after: float, df: tuple[int, int], **description: Any
) -> HTest:
    with np.errstate(all="ignore"):
        statistic = np.divide(before - after, after) * df[1] / df[0]
    return HTest(
        statistic=Named(statistic, name),
        parameter=named_series(np.array(df, float), ("df1", "df2")),
        p_value=float(fdtrc(*df, max(statistic, 0))),
        **description,
    )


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
    bases = [fitted] if kind == "fitted" else _regressors(design)
    if kind == "princomp":
        bases = [np.linalg.eigh(np.atleast_2d(np.cov(bases)))[1][:, -1] @ bases]
    with np.errstate(all="ignore"):
        added = [base**exponent for exponent in as_numbers(as_vector(power, "power")) for base in bases]
    df = len(added), design.size - design.layout.width - len(added)
    after = regressed(design, residuals, added).rss
    return added_terms_test(
        "RESET", solution.rss, after, df, method="RESET test", data_name=model_name(site, formula)
    )


def _regressors(design: Design) -> Any:
    """The model's variables, other than its response and its factors."""
    numeric = [own for own in design.frame.columns()[1:] if not isinstance(own, Factor) and own.holds_numbers]
    if not numeric:
        raise RFormulaError("the model has no numeric regressors")
    return np.vstack([own.data.reshape(-1, design.size) for own in numeric])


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
    if not 1 <= order < design.size:
        raise RFormulaError("invalid 'order' argument", hint=f"It must be from 1 to {design.size - 1}.")
    rows, start = (
        row_order(site, fit, order_by, data),
        np.nan if fill is None else as_vector(fill, "fill").data[0],
    )
    lagged = np.full((order, design.size), start, float)
    for back, own in enumerate(lagged, start=1):
        own[rows[back:]] = residuals[rows[:-back]]
    if np.isnan(start):
        design, residuals, lagged = (
            design.only(rows[order:]),
            residuals[rows[order:]],
            lagged[:, rows[order:]],
        )
    total, solution = float(residuals @ residuals), regressed(design, residuals, list(lagged))
    method = f"Breusch-Godfrey test for serial correlation of order up to {order}"
    description = {"method": method, "data_name": model_name(site, formula)}
    if choose(type, ("Chisq", "F"), "type") == "F":
        df = order, design.size - design.layout.width - order
        return added_terms_test("LM test", total, solution.rss, df, **description)
    explained = np.square(solution.effects).sum()
    return chi_squared_test("LM test", design.size * explained / (total or np.nan), order, **description)
