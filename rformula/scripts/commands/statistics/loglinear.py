"""Log-linear models of a table, by iterative proportional fitting (Haberman, 1972)."""

from __future__ import annotations

from itertools import combinations
from math import prod

import numpy as np

from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import Floats, format_number
from rformula.scripts.commands.data.margins import axes_of, shaped, sides_of
from rformula.scripts.commands.data.records import record, show
from rformula.scripts.commands.statistics.samples import numbers_in
from rformula.scripts.registry import command
from rformula.values.vectors import Vector, doubles, r_list, texts

Axes = tuple[int, ...]


def _fitted(
    counts: Floats, shape: Axes, margins: list[Axes], eps: float, limit: int
) -> tuple[Floats, int, float]:
    """The fit, the rounds that it took, and how far the last of them moved any margin."""
    places = np.unravel_index(np.arange(len(counts)), shape, order="F")
    cells = [np.ravel_multi_index([places[a] for a in axes], [shape[a] for a in axes]) for axes in margins]
    fit = np.ones(len(counts))
    for rounds in range(1, limit + 1):
        deviation = 0.0
        for cell in cells:
            wanted, found = np.bincount(cell, counts)[cell], np.bincount(cell, fit)[cell]
            deviation = max(deviation, np.abs(wanted - found).max())
            fit = np.divide(fit * wanted, found, out=np.zeros(len(fit)), where=found > 0)
        if len(margins) == 1:
            return fit, 2, 0
        if deviation < eps:
            return fit, rounds, deviation
    warn("algorithm did not converge")
    return fit, limit, deviation


def _parameters(table: Vector, fit: Floats, terms: list[Axes]) -> Vector:
    """Each term's effects on the logarithms, which sum to zero along every side."""
    logs, sides = np.log(fit).reshape(table.array.shape, order="F"), sides_of(table)
    titles = table.attributes.get("dimnames_names") or [str(axis + 1) for axis in range(logs.ndim)]
    found = {}
    for axes in terms:
        effects = logs.mean(axis=tuple(a for a in range(logs.ndim) if a not in axes), keepdims=True)
        logs, values = (
            logs - effects,
            doubles(effects.ravel("F"), table.dimnames(axes[0]) if len(axes) == 1 else None),
        )
        name = ".".join(titles[axis] for axis in axes) or "(Intercept)"
        found[name] = shaped(values, [sides[axis] for axis in axes]) if len(axes) > 1 else values
    return r_list(found.values(), list(found))


@command
def loglin(
    table: Vector,
    margin: Vector,
    *,
    fit: bool = False,
    eps: float = 0.1,
    iter: int = 20,
    param: bool = False,
    print: bool = True,
) -> Vector:
    if not table.dim or margin.kind != "list" or not len(margin) or iter < 1:
        raise RFormulaError("loglin() needs a table, and a list of its margins")
    counts, shape = numbers_in(table), table.dim
    margins = [tuple(axes_of(sides_of(table), each)) for each in margin.data]
    expected, rounds, deviation = _fitted(counts, shape, margins, eps, iter)
    if print:
        show(f"{rounds} iterations: deviation {format_number(deviation)} ")
    parts = {part for axes in margins for n in range(len(axes) + 1) for part in combinations(sorted(axes), n)}
    terms, seen = sorted(parts, key=lambda axes: (len(axes), axes[::-1])), counts * expected > 0
    titles = table.attributes.get("dimnames_names")
    with np.errstate(all="ignore"):
        return record(
            lrt=2 * (counts[seen] * np.log(counts[seen] / expected[seen])).sum(),
            pearson=((counts - expected) ** 2 / expected).sum(),
            df=float(len(counts) - sum(prod(shape[axis] - 1 for axis in axes) for axes in terms)),
            margin=r_list(texts(titles[axis] for axis in axes) for axes in margins) if titles else margin,
            **({"fit": Vector("double", expected, table.attributes)} if fit else {}),
            **({"param": _parameters(table, expected, terms)} if param else {}),
        )
