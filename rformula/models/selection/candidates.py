"""What the tables of single-term changes share, whatever the kind of model."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rformula.base.numbers import NA, Floats
from rformula.models.selection.pool import Model
from rformula.models.selection.scopes import Term
from rformula.numerics.distributions import pf

Table = dict[str, Floats]


class Rules(NamedTuple):
    scale: float
    k: float
    test: str
    by_mass: bool = False  # MASS offers fewer tests, and has its own words for them


def addition_columns(
    model: Model, combined: Model, terms: Sequence[Term]
) -> tuple[list[int], list[list[int]]]:
    """As in R, every candidate is coded as it is in the model that has them all."""
    base = [column for term, group in combined.columns.items() if term in model.columns for column in group]
    return base, [[] if term in model.columns else combined.columns.get(term, []) for term in terms]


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
