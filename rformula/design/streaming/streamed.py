"""A design whose rows stay in their source."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, held_warnings
from rformula.base.numbers import Floats
from rformula.design.coding import factor_of, is_categorical, layout_for
from rformula.design.designs import Design, Rows
from rformula.design.frames import ModelFrame, TextFactor, build_frame, with_levels
from rformula.design.layout import Layout
from rformula.design.replay import Blueprint
from rformula.design.request import Request
from rformula.design.streaming.parts import Parts
from rformula.design.streaming.settling import refusal, settled
from rformula.evaluation.builtins.quantiles import quantiles_by_rank
from rformula.evaluation.evaluator import evaluate
from rformula.numerics.order_statistics import order_statistics
from rformula.sources.source import Total
from rformula.syntax.tree import Node
from rformula.values.collation import collation_key
from rformula.values.vectors import Factor, Vector, doubles, matrix


class _Scan(NamedTuple):
    """What the first pass finds: how many rows there are, and which levels they use."""

    size: int
    omitted_count: int
    used: dict[int, set[str]]
    example: tuple[Request, ModelFrame]  # of one row at most

    def merge(self, other: _Scan) -> _Scan:
        used = {i: self.used.get(i, set()) | other.used.get(i, set()) for i in self.used | other.used}
        example = self.example if self.size else other.example
        return _Scan(self.size + other.size, self.omitted_count + other.omitted_count, used, example)


def _scan(request: Request) -> _Scan:
    if isinstance(request.subset, Node) and evaluate(request.subset, request.data_scope()).kind != "logical":
        raise refusal(request.subset, "picks rows by number or by name")
    frame = build_frame(request)
    used = {
        position: set(factor_of(variable, frame.names[position]).used_levels(frame.rows))
        for position, variable in enumerate(frame.variables)
        if frame.size and (is_categorical(frame, position) or isinstance(variable, Factor))
    }
    first = slice(1) if frame.rows is None or not frame.size else frame.rows[:1]
    example = request.on_part(request.data.source.iloc[first].copy(), request.data.time_units())
    return _Scan(frame.size, frame.omitted_count, used, (example, build_frame(example)))


def stream(request: Request, contrasts: Any) -> StreamedDesign:
    # The request goes to the workers, and the caller must stay behind.
    request = replace(request, scope=request.scope.kept_for(request.expressions(), request.source_columns()))
    parts = settled(Parts.of(request))
    scan = parts.reduce(_scan, _Scan.merge, warns=True)
    if not scan.size:
        raise RFormulaError("0 (non-NA) cases", hint="No row is in the subset and free of missing values.")
    example_request, example = scan.example
    layout = layout_for(request.terms, _with_all_levels(example, scan.used), contrasts)
    blueprint = Blueprint.of(replace(example_request, scope=request.scope), example, layout)
    return StreamedDesign(parts, layout, blueprint, scan.size, scan.omitted_count)


def _with_all_levels(example: ModelFrame, levels: Mapping[int, set[str]]) -> list[Vector]:
    """The variables of one row, with the levels that all the rows use."""
    variables = list(example.variables)
    for position, used in levels.items():
        variable, name = variables[position], example.names[position]
        factor = factor_of(variable, name)
        if isinstance(variable, TextFactor):
            factor = factor.recoded(sorted(used, key=collation_key))
        elif variable.kind != "logical":
            factor = with_levels(factor, [level for level in factor.levels if level in used], name)
        variables[position] = factor if is_categorical(example, position) else variable
    return variables


@dataclass(frozen=True, eq=False)
class StreamedDesign(Rows):
    parts: Parts
    layout: Layout
    blueprint: Blueprint
    _size: int
    _omitted_count: int

    is_streamed = True

    @property
    def size(self) -> int:
        return self._size

    @property
    def omitted_count(self) -> int:
        return self._omitted_count

    def _design(self, request: Request) -> Design:
        return self.blueprint.coded(build_frame(request))

    def reduce(self, work: Callable[[Design], Total], merge: Callable[[Total, Total], Total]) -> Total:
        def on_part(request: Request) -> list[Total]:
            frame = build_frame(request)
            return [work(self.blueprint.coded(frame))] if frame.size else []

        def merge_any(first: list[Total], second: list[Total]) -> list[Total]:
            return [merge(*first, *second)] if first and second else first or second

        return self.parts.reduce(on_part, merge_any)[0]

    def per_row(self, work: Callable[[Design], Vector], padded: bool = True) -> Vector:
        pieces = self.parts.reduce(
            lambda request: [self._design(request).per_row(work, padded)], list.__add__
        )
        labels = pd.Index(pieces[0].row_labels).append([pd.Index(piece.row_labels) for piece in pieces[1:]])
        values = np.concatenate([piece.array for piece in pieces])
        return matrix(values, labels, pieces[0].dimnames(1)) if pieces[0].dim else doubles(values, labels)

    def quantiles(self, work: Callable[[Design], Floats], probabilities: Floats) -> Floats:
        def each_part(count: Callable[[Floats], Any], merge: Callable[[Any, Any], Any]) -> Any:
            return self.reduce(lambda part: count(work(part)), merge)

        return quantiles_by_rank(self.size, lambda ranks: order_statistics(each_part, ranks), probabilities)

    def in_memory(self) -> Design:
        request = self.parts.request
        with held_warnings():
            return self._design(self.parts.on(request.data.load(request.source_columns())))
