"""lmtest's checks that fit a linear model to a run of its rows: Goldfeld and Quandt's, and the rainbow."""

from __future__ import annotations

from math import ceil, floor
from typing import Any

import numpy as np
from scipy.special import fdtr, fdtrc

from rformula.base.checks import choose, single_number
from rformula.base.errors import RFormulaError
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.functions import builtin
from rformula.models.addons.arguments import Model, fit_or_formula
from rformula.models.addons.regressions import added_terms_test, model_name, plain_regression, regressed
from rformula.models.addons.variables import row_order
from rformula.models.classical.htest import HTest, named_numbers, p_value_for
from rformula.values.scalars import Named
from rformula.values.vectors import Positions

_CHANGES = {"greater": "increases", "two.sided": "changes", "less": "decreases"}


class _Segments:
    """A regression whose rows have been put in order."""

    def __init__(self, fit: Model, order: Positions) -> None:
        self.design, self.solution, _, self.residuals = plain_regression(fit)
        self.order, self.size, self.width = order, len(order), self.design.layout.width

    def rss(self, start: int, stop: int) -> float:
        rows = self.order[start:stop]
        solution = regressed(self.design.only(rows), self.residuals[rows])
        return solution.rss * (solution.rank < len(rows))


@builtin
@sees_caller
def gqtest(
    site: CallSite,
    formula: Any,
    point: float = 0.5,
    fraction: float = 0,
    alternative: str = "greater",
    order_by: Any = None,
    data: Any = None,
) -> HTest:
    """The Goldfeld-Quandt test: the variance after a `point` against that before it.

    A `fraction` of the rows around the point is left out. Each is a share, or above 1 a number of rows.

    >>> from rformula import gqtest
    >>> from rformula.datasets import mtcars
    >>> round(gqtest("mpg ~ wt + hp", data=mtcars).statistic, 4)
    7.3847
    """
    alternative = choose(alternative, tuple(_CHANGES), "alternative")
    point = single_number(point, "invalid 'point' argument", 0, 1e15)
    fraction = single_number(fraction, "invalid 'fraction' argument", 0, 1e15)
    fit = fit_or_formula(site, formula, data, "gqtest")
    segments = _Segments(fit, row_order(site, fit, order_by, data))
    n, k = segments.size, segments.width
    if point > 1:
        gap = floor(fraction * n) if fraction < 1 else fraction
        end, start = int(point) - ceil(gap / 2), int(point) + ceil(gap / 2 + 0.01) - 1
    else:
        share = fraction if fraction < 1 else fraction / n
        end, start = floor((point - share / 2) * n), ceil((point + share / 2) * n + 0.01) - 1
    df = n - start - k, end - k
    if min(df) < 0:
        raise RFormulaError("inadmissable breakpoint/too many central observations omitted")
    with np.errstate(all="ignore"):
        later, earlier = np.divide([segments.rss(start, n), segments.rss(0, end)], df)
        ratio = later / earlier
    return HTest(
        statistic=Named(ratio, "GQ"),
        parameter=named_numbers(df, ("df1", "df2")),
        p_value=float(p_value_for(alternative, fdtr(*df, ratio), fdtrc(*df, ratio))),
        alternative=f"variance {_CHANGES[alternative]} from segment 1 to 2",
        method="Goldfeld-Quandt test",
        data_name=model_name(site, formula),
    )


@builtin
@sees_caller
def raintest(
    site: CallSite,
    formula: Any,
    fraction: float = 0.5,
    order_by: Any = None,
    center: float | None = None,
    data: Any = None,
) -> HTest:
    """Utts's rainbow test of linearity: the whole fit against one to a `fraction` of rows around `center`.

    >>> from rformula import raintest
    >>> from rformula.datasets import mtcars
    >>> round(raintest("mpg ~ wt + hp", data=mtcars).statistic, 5)
    0.34373
    """
    fraction = single_number(fraction, "invalid 'fraction' argument", 0, 1)
    center = single_number(0.5 if center is None else center, "invalid 'center' argument", 0)
    fit = fit_or_formula(site, formula, data, "raintest")
    segments = _Segments(fit, row_order(site, fit, order_by, data))
    n, k = segments.size, segments.width
    if not 0 <= (before := (center / n if center > 1 else center) - fraction / 2) <= 1:
        raise RFormulaError("'probs' outside [0,1]", hint="The rows around 'center' run past the data.")
    start, count = ceil(1 + (n - 1) * before) - 1, floor(fraction * n)
    if count < k:
        raise RFormulaError("not enough observations in subset")
    if start + count > n:
        raise RFormulaError("subscript out of bounds", hint="The rows around 'center' run past the data.")
    sums, df = (segments.solution.rss, segments.rss(start, start + count)), (n - count, count - k)
    return added_terms_test("Rain", *sums, df, method="Rainbow test", data_name=model_name(site, formula))
