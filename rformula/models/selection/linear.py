"""The columns of the tables of single-term changes to a linear model."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rformula.base.errors import warn
from rformula.base.numbers import NA, Floats
from rformula.models.comparison import chi_squared_tests
from rformula.models.linear.anova import is_perfect
from rformula.models.selection.criteria import misfit
from rformula.models.selection.factors import RankAndRss, with_each, without_each
from rformula.models.selection.pool import Model
from rformula.numerics.distributions import pf

Table = dict[str, Floats]
Term = frozenset[str]


class Rules(NamedTuple):
    scale: float
    k: float
    test: str
    by_mass: bool = False  # MASS offers fewer tests, and has its own words for them


def linear_deletions(model: Model, terms: Sequence[Term], rules: Rules, all_columns: bool = True) -> Table:
    _warn_if_perfect(model)
    fits = without_each(model.solution, [model.own_columns[term] for term in terms], all_columns)
    return _table([(model.solution.rank, model.deviance), *fits], model, model.rows, rules, adding=False)


def linear_additions(model: Model, combined: Model, terms: Sequence[Term], rules: Rules) -> Table:
    _warn_if_perfect(model)
    base, groups = addition_columns(model, combined, terms)
    fits = with_each(combined.source.solution, base, groups)
    fits = [(rank, rss * (rank < combined.source.observations)) for rank, rss in fits]
    return _table(fits, model, (model if rules.by_mass else combined).rows, rules, adding=True)


def addition_columns(
    model: Model, combined: Model, terms: Sequence[Term]
) -> tuple[list[int], list[list[int]]]:
    """As in R, every candidate is coded as it is in the model that has them all."""
    base = [column for term, group in combined.columns.items() if term in model.columns for column in group]
    return base, [[] if term in model.columns else combined.columns.get(term, []) for term in terms]


def _warn_if_perfect(model: Model) -> None:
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


def gaps(values: Floats, falling: bool) -> Floats:
    """How far each is below, or above, the first, which is the model as it stands."""
    with np.errstate(invalid="ignore"):
        differences = values[0] - values if falling else values - values[0]
    differences[0] = NA
    return differences


def f_columns(deviances: Floats, df: Floats, df_residual: int, adding: bool) -> Table:
    """Each test takes its error variance from the larger of its two models."""
    error, error_df = (deviances, df_residual - df) if adding else (deviances[0], df_residual)
    untested = ~(df > 0)
    with np.errstate(all="ignore"):
        statistics = np.maximum(gaps(deviances, adding), 0) / df / (error / error_df)
    tails = pf(np.where(untested, NA, statistics), df, error_df, lower_tail=False)
    return {"F value": np.where(untested, NA, statistics), "Pr(>F)": np.where(untested, NA, tails)}
