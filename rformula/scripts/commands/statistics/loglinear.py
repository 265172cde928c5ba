"""`loglin`: log-linear models of a table, given by the margins that they keep."""

from __future__ import annotations

from math import prod

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.notation import format_number
from rformula.base.numbers import Floats
from rformula.evaluation.builtins.sides import axes_of, shaped, sides_of
from rformula.numerics.loglinear import Axes, proportional_fit, term_effects, terms_within
from rformula.scripts.commands.statistics.arguments import numbers_in
from rformula.scripts.records import record, show
from rformula.scripts.registry import command
from rformula.values.vectors import Vector, doubles, r_list, texts


def _parameters(table: Vector, expected: Floats, terms: list[Axes]) -> Vector:
    sides, found = sides_of(table), {}
    titles = table.attributes.get("dimnames_names") or [str(axis + 1) for axis in range(len(sides))]
    for axes, effects in zip(terms, term_effects(expected, terms)):
        name = ".".join(titles[axis] for axis in axes) or "(Intercept)"
        if len(axes) > 1:
            found[name] = shaped(doubles(effects), [sides[axis] for axis in axes])
        else:
            found[name] = doubles(effects, table.dimnames(axes[0]) if axes else None)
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
    counts = numbers_in(table).reshape(table.dim, order="F")
    margins = [tuple(axes_of(sides_of(table), each)) for each in margin.data]
    expected, rounds, deviation = proportional_fit(counts, margins, eps, iter)
    if print:
        show(f"{rounds} iterations: deviation {format_number(deviation)} ")
    terms, seen = terms_within(margins), counts * expected > 0
    titles = table.attributes.get("dimnames_names")
    with np.errstate(all="ignore"):
        return record(
            lrt=2 * (counts[seen] * np.log(counts[seen] / expected[seen])).sum(),
            pearson=((counts - expected) ** 2 / expected).sum(),
            df=float(counts.size - sum(prod(counts.shape[axis] - 1 for axis in axes) for axes in terms)),
            margin=r_list(texts(titles[axis] for axis in axes) for axes in margins) if titles else margin,
            **({"fit": Vector("double", expected.ravel("F"), table.attributes)} if fit else {}),
            **({"param": _parameters(table, expected, terms)} if param else {}),
        )
