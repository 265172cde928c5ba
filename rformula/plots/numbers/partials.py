"""The numbers in a term plot: each term's part of the fit, against its variable."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import Floats
from rformula.design.designs import Design
from rformula.models.generalized.fit import is_generalized
from rformula.models.linear.contributions import term_contributions, term_leverages
from rformula.plots.numbers.predictors import level_codes, variables_in
from rformula.values.vectors import Positions


class Partial(NamedTuple):
    term: str
    variable: str
    levels: tuple[str, ...] | None
    x: Floats  # for each row; a factor's levels count from 1
    residuals: Floats
    distinct: Positions  # a row for each value of x, in increasing order
    y: Floats  # for each of those rows
    errors: Floats | None

    @property
    def limits(self) -> list[Floats]:
        """Twice the standard error below and above."""
        return [] if self.errors is None else [self.y - 2 * self.errors, self.y + 2 * self.errors]

    def to_frame(self) -> pd.DataFrame:
        x = self.x[self.distinct] if self.levels is None else pd.Categorical(self.levels, self.levels)
        return pd.DataFrame({"x": x, "y": self.y} | ({} if self.errors is None else {"se": self.errors}))


def partials(fit: Any, terms: Any, with_errors: bool, transform_x: bool) -> list[Partial]:
    design, is_glm = fit.design.in_memory(), is_generalized(fit)
    whole = design.only(np.arange(design.size))  # with no gaps for `na.exclude`
    contributions = term_contributions(fit, whole, terms)
    residuals = fit.residuals_of(design, "working") if is_glm else fit.residuals_of(design)[0]
    variance = (fit.dispersion if is_glm else fit.residual_variance) if with_errors else None
    leverages = term_leverages(fit, whole, terms).array.T if with_errors else None
    members = dict(zip(fit.terms.term_labels, fit.terms.members))
    labels = list(contributions.dimnames(1) or ())
    if any(len(members[term]) > 1 for term in labels):
        warn("'model' appears to involve interactions: see the help page")
    found = []
    for column, (term, y) in enumerate(zip(labels, contributions.array.T)):
        if len(members[term]) == 1:
            name, levels, x = _carrier(fit, design, members[term][0], transform_x)
            distinct = np.unique(x, return_index=True)[1]
            errors = None if leverages is None else np.sqrt(leverages[column][distinct] * variance)
            found.append(Partial(term, name, levels, x, y + residuals, distinct, y[distinct], errors))
    if not found:
        raise RFormulaError(
            "no terms to plot", hint="Only main effects are drawn; plot_fit() shows interactions."
        )
    return found


def _carrier(
    fit: Any, design: Design, position: int, transform_x: bool
) -> tuple[str, tuple[str, ...] | None, Floats]:
    """The name, the levels and the values of what goes on a term's x axis."""
    term = fit.terms.variable_names[position]
    inside = variables_in(fit, design, [fit.terms.variables[position]])
    if position in design.layout.factors:
        levels = tuple(design.layout.factors[position].levels)
        return next(iter(inside), term), levels, level_codes(design, position).astype(float) + 1
    candidates = [*([] if transform_x else inside.items()), (term, design.frame.columns()[position])]
    for name, values in candidates:
        if values.holds_numbers and len(values) == design.size:
            return name, None, values.data
    raise RFormulaError(f"term '{term}' has several columns", hint="Leave it out of 'terms'.")
