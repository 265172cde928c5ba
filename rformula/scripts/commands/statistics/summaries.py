"""Tukey's five-number summary."""

from __future__ import annotations

import numpy as np

from rformula.base.numbers import NA
from rformula.numerics.boxes import five_number_ranks
from rformula.scripts.commands.statistics.arguments import numbers_in
from rformula.scripts.registry import command
from rformula.values.vectors import Vector, doubles, logicals


@command
def fivenum(x: Vector, na_rm: bool = True) -> Vector:
    values = numbers_in(x)
    ranking = np.argsort(values, kind="stable")[: np.count_nonzero(~np.isnan(values))]
    count = len(ranking)
    if not count or (count < len(x) and not na_rm):
        return logicals(np.full(5, NA))
    below, above = (x.take(ranking[ranks]) for ranks in five_number_ranks(count))
    return doubles((below.data + above.data) / 2, below.names)
