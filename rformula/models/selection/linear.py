"""The columns of the tables of single-term changes to a linear model."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rformula.base.errors import RFormulaError, warn
from rformula.models.comparison import chi_squared_tests
from rformula.models.linear.anova import is_perfect
from rformula.models.selection.candidates import Rules, Table, addition_columns, f_columns, gaps
from rformula.models.selection.criteria import misfit
from rformula.models.selection.pool import Model
from rformula.models.selection.scopes import Term
from rformula.models.selection.sums_of_squares import RankAndRss, with_each, without_each


def linear_deletions(model: Model, terms: Sequence[Term], rules: Rules, all_columns: bool = True) -> Table:
    if model.source.is_weightless:
        raise RFormulaError("incompatible dimensions", hint="All the weights are zero.")
    _warn_if_perfect(model)
    groups = [model.own_columns[term] for term in terms]
    fits = _settled(without_each(model.solution, groups, all_columns), model)
    return _table([(model.solution.rank, model.deviance), *fits], model, model.rows, rules, adding=False)


def linear_additions(model: Model, combined: Model, terms: Sequence[Term], rules: Rules) -> Table:
    _warn_if_perfect(model)
    base, groups = addition_columns(model, combined, terms)
    fits = _settled(with_each(combined.source.solution, base, groups), combined)
    return _table(fits, model, (model if rules.by_mass else combined).rows, rules, adding=True)


def _settled(fits: Sequence[RankAndRss], model: Model) -> list[RankAndRss]:
    """What a saturated model leaves is rounding."""
    return [(rank, rss * (rank < model.source.observations)) for rank, rss in fits]


def _warn_if_perfect(model: Model) -> None:
    model.source.check_residuals()
    if is_perfect(model.deviance, model.solution, model.source):
        warn("attempting model selection on an essentially perfect fit is nonsense")


def _table(fits: Sequence[RankAndRss], model: Model, rows: int, rules: Rules, adding: bool) -> Table:
    ranks, rss = np.array(fits).T
    misfits = np.array([misfit(own, rows, rules.scale) for _, own in fits])
    df, change = gaps(ranks, not adding), gaps(rss, adding)
    if rules.by_mass:
        ranks = ranks - ranks[0] + model.solution.rank
    table = {
        "Df": df,
        "Sum of Sq": change,
        "RSS": rss,
        "Cp" if rules.scale > 0 else "AIC": misfits + rules.k * ranks,
    }
    if rules.test == "Chisq":
        table |= chi_squared_tests(gaps(misfits, adding), df, 1)
    elif rules.test == "F":
        table |= f_columns(rss, df, model.df_residual, adding)
    return table
