"""Measures of a whole column, taken a part at a time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import add
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.design.request import Request, columns_read
from rformula.design.streaming.parts import Parts
from rformula.evaluation.builtins.polynomials import Recurrence
from rformula.evaluation.builtins.quantiles import quantiles_by_rank
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import evaluate
from rformula.evaluation.functions import BUILTINS
from rformula.numerics.least_squares import solve
from rformula.numerics.order_statistics import order_statistics
from rformula.numerics.triangles import merged, upper_triangle
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Node
from rformula.values.coercion import distinct_values
from rformula.values.vectors import Factor, Vector

_MOST_DISTINCT = 200_000


class Moments(NamedTuple):
    """Of the values that are present."""

    present: int
    missing: int
    mean: float
    squares: float  # about the mean
    least: float
    greatest: float

    @classmethod
    def of(cls, values: Floats) -> Moments:
        present = values[~np.isnan(values)]
        if not len(present):
            return cls(0, len(values), 0, 0, np.inf, -np.inf)
        with np.errstate(all="ignore"):
            mean = present.mean()
            squares = np.square(present - mean).sum()
        return cls(len(present), len(values) - len(present), mean, squares, present.min(), present.max())

    def merge(self, other: Moments) -> Moments:
        """Chan, Golub and LeVeque's update."""
        count = self.present + other.present
        gap, share = float(other.mean) - float(self.mean), other.present / max(count, 1)
        return Moments(
            count,
            self.missing + other.missing,
            self.mean + gap * share,
            self.squares + other.squares + gap * gap * self.present * share,
            min(self.least, other.least),
            max(self.greatest, other.greatest),
        )


@dataclass(frozen=True, eq=False)
class Column:
    """An expression with a number in each row, over all the rows, whatever the subset."""

    parts: Parts
    node: Node

    def reduce(self, work: Callable[[Vector], Any], merge: Callable[[Any, Any], Any]) -> Any:
        def on_part(request: Request) -> Any:
            values = evaluate(self.node, request.data_scope())
            if not values.holds_numbers or len(values) != values.row_count:
                raise RFormulaError(
                    f"{deparse(self.node)} must be one column of numbers", span=self.node.span
                )
            return work(values)

        return self.parts.reduce(on_part, merge, columns_read(self.parts.request.data, [self.node]))

    @cached_property
    def _measured(self) -> tuple[Moments, Vector]:
        """The moments, and an empty piece of the column. One part of doubles makes the whole doubles."""

        def measure(values: Vector) -> tuple[Moments, Vector]:
            flat = values.with_attributes({"dim": None, "dimnames": None})
            return Moments.of(values.data), flat.take(np.arange(0))

        def merge(first: tuple[Moments, Vector], second: tuple[Moments, Vector]) -> tuple[Moments, Vector]:
            (moments, piece), (more, other) = first, second
            return moments.merge(more), other if other.kind == "double" else piece

        return self.reduce(measure, merge)

    @property
    def moments(self) -> Moments:
        return self._measured[0]

    def like(self, values: ArrayLike, whole: bool = False) -> Vector:
        """Some values with the column's class, such as Date, and with its type if they are `whole`."""
        example = self._measured[1]
        kind = example.kind if whole else "double"
        return Vector(kind, np.array(values, float).ravel(), example.other_attributes())

    def quantiles(
        self, probabilities: ArrayLike, type: int = 7, chosen: Callable[[Floats], Floats] | None = None
    ) -> Floats:
        """Of the values that are present, or of those that `chosen` picks."""
        pick = chosen or (lambda values: values[~np.isnan(values)])
        count = self.reduce(lambda values: len(pick(values.data)), add) if chosen else self.moments.present

        def each_part(work: Callable[[Floats], Any], merge: Callable[[Any, Any], Any]) -> Any:
            return self.reduce(lambda values: work(pick(values.data)), merge)

        return quantiles_by_rank(count, lambda ranks: order_statistics(each_part, ranks), probabilities, type)

    def recurrence(self, degree: int) -> Recurrence | None:
        """That of the orthogonal polynomials, from the triangle of the powers. None if they are aliased."""
        centre = self.moments.mean

        def powers(values: Vector) -> Floats:
            return upper_triangle(np.vander(values.data - centre, degree + 1, increasing=True))

        factor = self.reduce(powers, merged)
        if solve(factor, degree + 1).rank <= degree:
            return None
        ratios = np.append(0, factor.diagonal(1) / factor.diagonal()[:-1])
        return Recurrence(np.diff(ratios) + centre, np.append(1, factor.diagonal() ** 2))


def joined(first: Vector, second: Vector) -> Vector:
    """R's `c` of two pieces of a column. A factor keeps its own contrasts."""
    whole = BUILTINS["c"](
        Environment(), *(piece.with_attributes({"names": None}) for piece in (first, second))
    )
    return whole.with_attributes({"contrasts": first.attributes.get("contrasts")})


def distinct_rows(parts: Parts, nodes: Sequence[Node]) -> list[Vector]:
    """One row for each combination of values that some expressions take."""

    def distinct(columns: list[Vector]) -> list[Vector]:
        codes = {
            i: c.codes if isinstance(c, Factor) else distinct_values(c)[0] for i, c in enumerate(columns)
        }
        rows = np.flatnonzero(~pd.DataFrame(codes).duplicated())
        if len(rows) > _MOST_DISTINCT:
            excess = f"more than {_MOST_DISTINCT:,} distinct values to make levels of"
            raise RFormulaError(f"{deparse(nodes[0])} has {excess}", span=nodes[0].span)
        return [column.take(rows) for column in columns]

    return parts.reduce(
        lambda request: distinct([evaluate(node, request.data_scope()) for node in nodes]),
        lambda first, second: distinct(list(map(joined, first, second))),
        columns_read(parts.request.data, nodes),
    )
