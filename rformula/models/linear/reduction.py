"""One pass over the rows of a design: all that a linear model needs of them."""

from __future__ import annotations

from collections.abc import Iterator
from math import isfinite
from sys import float_info
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.design.designs import FEW_ROWS, Design, Rows
from rformula.numerics.blocks import Block
from rformula.numerics.least_squares import SmallSolution, Solution, solve
from rformula.numerics.triangles import Problem, merged, triangle
from rformula.values.labels import label_texts
from rformula.values.vectors import Vector

FEW_COLUMNS = 32  # beyond this, reflecting one column at a time is slow


class _Reduction(NamedTuple):
    triangle: Floats
    observations: int
    least_weight: float
    greatest_weight: float

    def merge(self, other: _Reduction) -> _Reduction:
        return _Reduction(
            merged(self.triangle, other.triangle),
            self.observations + other.observations,
            min(self.least_weight, other.least_weight),
            max(self.greatest_weight, other.greatest_weight),
        )


class Solved(NamedTuple):
    solution: Solution
    observations: int  # rows with a weight above zero
    weights_vary: bool


def solve_rows(design: Rows, tolerance: float) -> Solved:
    if isinstance(design, Design) and (small := _small_solution(design, tolerance)):
        weights = design.weights
        return Solved(small, len(small.rotated_responses), weights is not None and bool(np.ptp(weights)))
    factor, observations, least, greatest = design.reduce(_reduced, _Reduction.merge)
    solution = solve(factor, design.layout.width, tolerance, observations)
    return Solved(solution, observations, bool(least < greatest))


@np.errstate(all="ignore")
def _small_solution(design: Design, tolerance: float) -> SmallSolution | None:
    """None for a design that is large, or has a fault for the general way to name."""
    if not (0 < design.layout.width <= FEW_COLUMNS and design.size <= FEW_ROWS):
        return None
    weights = design.weights
    x, y = design.whole.filled(), np.array(design.responses_less_offset()).T
    if weights is not None:
        if not (weights.min() >= 0 and weights.any()):
            return None
        roots = np.sqrt(weights[weights > 0])[:, None]
        x, y = x[weights > 0] * roots, y[weights > 0] * roots
    solution = SmallSolution.of(x, y, max(tolerance, float_info.min))  # a column of zeros is always aliased
    return solution if isfinite(solution.triangle.sum()) else None


def _reduced(design: Design) -> _Reduction:
    responses, weights = design.responses_less_offset(), design.weights
    if weights is None or not design.size:
        bounds = (1.0, 1.0) if design.size else (np.inf, -np.inf)
        return _Reduction(weighted_triangle(design, responses, None), design.size, *bounds)
    if not (least := weights.min()) >= 0:
        hint = f"Row {first_label(design, ~(weights >= 0))} has the weight {weights[~(weights >= 0)][0]:g}."
        raise RFormulaError("missing or negative weights not allowed", hint=hint)
    factor = weighted_triangle(design, responses, weights)
    return _Reduction(factor, int(np.count_nonzero(weights)), least, weights.max())


def weighted_triangle(design: Design, responses: list[Floats], weights: Floats | None) -> Floats:
    """The triangular factor of the design with the `responses` beside it."""

    def blocks(dense: bool) -> Iterator[tuple[Block, Floats | None]]:
        for place, block in design.blocks(dense):
            beside = block.beside([response[place] for response in responses])
            yield beside, None if weights is None else weights[place]

    width = design.layout.width
    problem = Problem(blocks, design.size, width, width + len(responses), design.layout.terms.intercept)
    factor = triangle(problem)
    if np.isfinite(factor).all():
        return factor
    if weights is not None and not weights.all():  # what a row with no weight holds is of no account
        rows = np.flatnonzero(weights)
        return weighted_triangle(design.only(rows), [response[rows] for response in responses], weights[rows])
    if not width:  # there is nothing to solve, so R does not look at the response
        return factor
    raise _not_finite(design, responses, weights)


def first_label(design: Design, flagged: ArrayLike) -> str:
    return label_texts(design.frame.labels[np.flatnonzero(flagged)[:1]])[0]


def _not_finite(design: Design, responses: list[Floats], weights: Floats | None) -> RFormulaError:
    frame = design.frame
    for position in [*sorted({member for term in frame.terms.members for member in term}), 0]:
        variable = design.variables[position]
        values = frame.in_use(Vector("double", variable.data, variable.shape_attributes()))
        flagged = ~np.isfinite(values.array if position else np.transpose(responses))
        if flagged.any():
            row = first_label(design, flagged.reshape(design.size, -1).any(axis=1))
            hint = f"{frame.names[position]} is not a finite number in row {row}."
            span = frame.terms.variables[position].span
            return RFormulaError(f"NA/NaN/Inf in '{'x' if position else 'y'}'", span=span, hint=hint)
    cause = "A product of the variables" if weights is None else "A weight, or a product of the variables,"
    return RFormulaError("NA/NaN/Inf in 'x'", hint=f"{cause} is too large to be represented.")
