"""The columns of the tables of single-term changes to a generalised linear model."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import NA
from rformula.models.comparison import chi_squared_tests
from rformula.models.generalized.estimates import Estimate
from rformula.models.generalized.fit import GeneralizedModel
from rformula.models.generalized.scores import score_statistic
from rformula.models.selection.candidates import Rules, Table, addition_columns, f_columns, gaps
from rformula.models.selection.criteria import criterion, misfit
from rformula.models.selection.pool import Model
from rformula.models.selection.scopes import Term


def generalized_deletions(model: Model, terms: Sequence[Term], rules: Rules) -> Table:
    fit, everything = model.source, set(range(model.solution.predictors))
    smaller = [fit.submodel(sorted(everything.difference(model.columns[term]))) for term in terms]
    scores = [score_statistic(own, fit.design, centred=True) for own in smaller if rules.test == "Rao"]
    return _table(fit, [fit.estimate, *smaller], scores, rules, adding=False)


def generalized_additions(model: Model, combined: Model, terms: Sequence[Term], rules: Rules) -> Table:
    fit, design = model.source, combined.source.design
    base, groups = addition_columns(model, combined, terms)
    choices = [sorted([*base, *group]) for group in groups]
    start, *larger = (fit.submodel(columns, design) for columns in [base, *choices])
    # Only here does R take any offset off the working residuals before it regresses them.
    scored = choices if rules.test == "Rao" else []
    scores = [score_statistic(start, design, columns, centred=True, with_offset=True) for columns in scored]
    return _table(fit, [start, *larger], scores, rules, adding=True)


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
        statistics = np.maximum([NA, *scores], 0) / dispersion
        title = "Rao score" if dispersion == 1 else "scaled Rao sc."
    else:
        statistics = np.maximum(gaps(misfits, adding), 0)
        title = "LRT" if dispersion == 1 else "scaled dev."
    statistics[0] = NA
    return table | {title: statistics} | chi_squared_tests(statistics, df, 1)
