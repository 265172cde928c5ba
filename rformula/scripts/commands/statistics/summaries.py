"""Summaries of a sample that formulas lack, or have in a plainer form."""

from __future__ import annotations

import numpy as np

from rformula.base.numbers import NA
from rformula.evaluation.builtins.summaries import variance
from rformula.models.classical.covariance import cov
from rformula.numerics.boxes import five_number_ranks
from rformula.scripts.commands.statistics.arguments import numbers_in
from rformula.scripts.registry import command
from rformula.values.vectors import Frame, Value, Vector, doubles, logicals


@command
def var(x: Vector, y: Vector | None = None, na_rm: bool = False, use: str | None = None) -> Value:
    is_table = isinstance(x, Frame) or len(x.dim or ()) == 2
    if y is None and use is None and not is_table:
        return doubles(variance(x, na_rm))
    use = use or ("na.or.complete" if na_rm else "everything")
    return cov(x, x if y is None and not is_table else y, use)


@command
def fivenum(x: Vector, na_rm: bool = True) -> Vector:
    values = numbers_in(x)
    ranking = np.argsort(values, kind="stable")[: np.count_nonzero(~np.isnan(values))]
    count = len(ranking)
    if not count or (count < len(x) and not na_rm):
        return logicals(np.full(5, NA))
    below, above = (x.take(ranking[ranks]) for ranks in five_number_ranks(count))
    return doubles((below.data + above.data) / 2, below.names)
