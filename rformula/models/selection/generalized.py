"""The columns of the tables of single-term changes to a generalised linear model."""

from __future__ import annotations

import operator
from collections.abc import Sequence

import numpy as np

from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import NA, Floats
from rformula.design.designs import Design
from rformula.models.comparison import chi_squared_tests
from rformula.models.generalized.estimates import Estimate
from rformula.models.generalized.fit import GeneralizedModel
from rformula.models.linear.reduction import weighted_triangle
from rformula.models.selection.criteria import criterion, misfit
from rformula.models.selection.linear import Rules, Table, Term, addition_columns, f_columns, gaps
from rformula.models.selection.pool import Model
from rformula.numerics.least_squares import solve
from rformula.numerics.triangles import upper_triangle


def generalized_deletions(model: Model, terms: Sequence[Term], rules: Rules) -> Table:
    fit, everything = model.source, set(range(model.solution.predictors))
    smaller = [fit.submodel(sorted(everything.difference(model.columns[term]))) for term in terms]
    scores = [_score(estimate) for estimate in smaller if rules.test == "Rao"]
    return _table(fit, [fit.estimate, *smaller], scores, rules, adding=False)


def generalized_additions(model: Model, combined: Model, terms: Sequence[Term], rules: Rules) -> Table:
    fit, design = model.source, combined.source.design
    base, groups = addition_columns(model, combined, terms)
    choices = [sorted([*base, *group]) for group in groups]
    start, *larger = (fit.submodel(columns, design) for columns in [base, *choices])
    scores = [_added_score(start, columns) for columns in choices if rules.test == "Rao"]
    return _table(fit, [start, *larger], scores, rules, adding=True)


def _score(smaller: Estimate, columns: Sequence[int] | None = None) -> float:
    """Here R measures from the mean of the working residuals even if the model has no intercept."""
    score = smaller.score_statistic(columns)
    if smaller.design.layout.terms.intercept:
        return score

    def sums(part: Design) -> Floats:
        *_, weights, residuals = smaller.rows_of(part)
        return np.array([weights @ residuals, weights.sum()])

    total, weight = smaller.design.reduce(sums, operator.add)
    return max(score - total**2 / weight, 0)


def _added_score(smaller: Estimate, columns: Sequence[int]) -> float:
    """In adding a term, R takes any offset off the working residuals before it regresses them."""
    design = smaller.design.in_memory()
    if design.offset is None:
        return _score(smaller, columns)
    *_, weights, residuals = smaller.rows_of(design)
    factor = upper_triangle(
        weighted_triangle(design, [residuals - design.offset], weights)[:, [*columns, -1]]
    )
    explained = np.square(solve(factor, len(columns), smaller.control.rank_tolerance).effects).sum()
    total = weights @ np.square(residuals - np.average(residuals, weights=weights))
    return max(total - (np.square(factor[:, -1]).sum() - explained), 0)


@np.errstate(all="ignore")
def _table(
    fit: GeneralizedModel, estimates: Sequence[Estimate], scores: Sequence[float], rules: Rules, adding: bool
) -> Table:
    ranks, deviances = np.array([(estimate.rank, estimate.deviance) for estimate in estimates]).T
    df, dispersion = gaps(ranks, not adding), rules.scale or fit.dispersion
    if fit.family.family == "gaussian":
        misfits = np.array([misfit(own, estimates[0].design.size, rules.scale) for own in deviances])
    else:
        misfits = deviances / dispersion
    # The other rows follow from the fit's own AIC, as if the dispersion stayed the same.
    penalised = misfits + rules.k * ranks
    criteria = penalised + (criterion(fit, 0, rules.k) - penalised[0])
    table = {"Df": df, "Deviance": deviances, **({} if np.isnan(criteria).all() else {"AIC": criteria})}
    if rules.test == "F":
        if fit.has_fixed_dispersion:
            quote = "" if adding and not rules.by_mass else "'"
            warn(f"F test assumes {quote}quasi{fit.family.family}{quote} family")
        return table | f_columns(deviances, df, fit.df_residual, adding)
    if rules.test == "none":
        return table
    if np.isnan(dispersion):
        hint = "With no residual degrees of freedom there is no dispersion to test by."
        raise RFormulaError("missing value where TRUE/FALSE needed", hint=hint)
    if rules.test == "Rao":
        statistics, titles = np.array([NA, *scores]) / dispersion, ("Rao score", "scaled Rao sc.")
    else:
        statistics, titles = np.maximum(gaps(misfits, adding), 0), ("LRT", "scaled dev.")
    statistics[0] = NA
    return table | {titles[int(dispersion != 1)]: statistics} | chi_squared_tests(statistics, df, 1)
