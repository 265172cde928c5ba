"""Log-linear models of a table, by iterative proportional fitting (Haberman, 1972)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from rformula.base.errors import warn
from rformula.base.numbers import Floats

Axes = tuple[int, ...]


class ProportionalFit(NamedTuple):
    expected: Floats
    rounds: int
    deviation: float  # how far the last round moved any margin


def proportional_fit(
    counts: Floats, margins: Sequence[Axes], tolerance: float, limit: int
) -> ProportionalFit:
    """The table nearest to a flat one that has the same `margins` as the counts."""
    shape, counts = counts.shape, counts.ravel("F")
    places = np.unravel_index(np.arange(len(counts)), shape, order="F")
    cells = [np.ravel_multi_index([places[a] for a in axes], [shape[a] for a in axes]) for axes in margins]
    fit = np.ones(len(counts))
    for rounds in range(1, limit + 1):
        deviation = 0.0
        for cell in cells:
            wanted, found = np.bincount(cell, counts)[cell], np.bincount(cell, fit)[cell]
            deviation = max(deviation, np.abs(wanted - found).max())
            fit = np.divide(fit * wanted, found, out=np.zeros(len(fit)), where=found > 0)
        if len(margins) == 1:  # it is exact at once, which R counts as two rounds
            rounds, deviation = 2, 0
        if deviation < tolerance:
            break
    else:
        warn("algorithm did not converge")
    return ProportionalFit(fit.reshape(shape, order="F"), rounds, deviation)


def terms_within(margins: Sequence[Axes]) -> list[Axes]:
    """Every part of every margin, the smallest first."""
    parts = {part for axes in margins for n in range(len(axes) + 1) for part in combinations(sorted(axes), n)}
    return sorted(parts, key=lambda axes: (len(axes), axes[::-1]))


def term_effects(expected: Floats, terms: Sequence[Axes]) -> Iterator[Floats]:
    """Each term's effects on the logarithms, which sum to zero along every side."""
    logs = np.log(expected)
    for axes in terms:
        effects = logs.mean(axis=tuple(a for a in range(logs.ndim) if a not in axes), keepdims=True)
        logs = logs - effects
        yield effects.ravel("F")
