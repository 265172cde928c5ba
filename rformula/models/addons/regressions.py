"""lmtest's checks take a fit as plain least squares, and regress its residuals once more."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import fdtrc

from rformula.base.errors import warn
from rformula.base.numbers import Floats
from rformula.design.designs import Design
from rformula.design.formulas import as_formula
from rformula.evaluation.call_site import CallSite
from rformula.models.addons.arguments import Model
from rformula.models.classical.htest import HTest, named_counts
from rformula.models.generalized.fit import GeneralizedModel
from rformula.models.linear.fit import LinearModel
from rformula.models.linear.reduction import weighted_triangle
from rformula.numerics.least_squares import Solution, solve
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Constant
from rformula.values.scalars import Named


class PlainRegression(NamedTuple):
    design: Design
    solution: Solution
    fitted: Floats
    residuals: Floats


def regressed(
    design: Design, response: Floats, added: Sequence[Floats] = (), weights: Floats | None = None
) -> Solution:
    """The regression on a design's columns and some `added` ones."""
    triangle = weighted_triangle(design, [*added, response], weights)
    return solve(triangle, design.layout.width + len(added), rows=design.size)


def plain_regression(fit: Model, weights: Floats | None = None) -> PlainRegression:
    """Least squares without the fit's offset or link."""
    design = fit.design.in_memory()
    response = fit.rows_of(design).y if isinstance(fit, GeneralizedModel) else design.responses[0]
    is_same = isinstance(fit, LinearModel) and not fit.has_offset and weights is design.weights
    solution = fit.solution if is_same else regressed(design, response, weights=weights)
    fitted = design.times(solution.coefficients(aliased=0)[:, 0])
    return PlainRegression(design, solution, fitted, (response - fitted) * (solution.rank < design.size))


def has_padded_weights(fit: Model) -> bool:
    """Whether `na.exclude` puts NA among its weights, on which lmtest stops. A glm always has weights."""
    is_weighted = isinstance(fit, GeneralizedModel) or fit.is_weighted
    return is_weighted and fit.design.omitted_count > 0 and fit.setup.request.na_action == "na.exclude"


def model_name(site: CallSite, model: Any) -> str:
    written = site.written["formula"]
    return deparse(as_formula(model).tree if isinstance(written, Constant) else written, backtick=False)


def added_terms_test(
    name: str, before: float, after: float, df: tuple[int, int], **description: Any
) -> HTest:
    """The F test of a residual sum of squares `before` and `after` some columns are added."""
    with np.errstate(all="ignore"):
        statistic = np.divide(before - after, after) * df[1] / df[0]
    if min(df) <= 0 and statistic == statistic:
        warn("NaNs produced")
    return HTest(
        statistic=Named(statistic, name),
        parameter=named_counts(df, ("df1", "df2")),
        p_value=float(fdtrc(*df, max(statistic, 0))),
        **description,
    )
