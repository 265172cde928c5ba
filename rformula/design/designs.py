"""A model frame under a layout: the rows of the design matrix, a block at a time."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.limits import MAX_DENSE_CELLS
from rformula.base.numbers import NA, Floats
from rformula.design.frames import ModelFrame, TextFactor
from rformula.design.layout import Layout, TermLayout
from rformula.evaluation.builtins.quantiles import quantiles
from rformula.numerics.blocks import Block, CellColumns, product_of
from rformula.numerics.threads import in_parallel
from rformula.sources.source import Total
from rformula.values.coercion import as_numbers
from rformula.values.vectors import Factor, Positions, Vector, doubles

FEW_ROWS = 2048  # up to this many are one block, which is kept
_BLOCK_VALUES = 1 << 17  # numbers in a block, so that it stays in the processor's cache


class Rows(ABC):
    """The rows of a design, wherever they are. All that is done with them is done to parts in memory."""

    layout: Layout
    is_streamed: ClassVar[bool]

    @property
    @abstractmethod
    def size(self) -> int:
        """How many rows are in use."""

    @property
    @abstractmethod
    def omitted_count(self) -> int:
        """How many rows of the subset were left out for their missing values."""

    @abstractmethod
    def reduce(self, work: Callable[[Design], Total], merge: Callable[[Total, Total], Total]) -> Total:
        """`work` on each part, with the results merged in order."""

    @abstractmethod
    def per_row(self, work: Callable[[Design], Vector], padded: bool = True) -> Vector:
        """What `work` gives for each row, under the rows' labels."""

    @abstractmethod
    def quantiles(self, work: Callable[[Design], Floats], probabilities: Floats) -> Floats:
        """Quantiles of what `work` gives for each row."""

    @abstractmethod
    def in_memory(self) -> Design:
        """All the rows as one part."""


@dataclass(frozen=True, eq=False)
class Design(Rows):
    frame: ModelFrame
    layout: Layout
    # The frame's variables, with text and logicals as factors that have the layout's levels.
    variables: Sequence[Vector]

    is_streamed = False

    @property
    def size(self) -> int:
        return self.frame.size

    @property
    def omitted_count(self) -> int:
        return self.frame.omitted_count

    def reduce(self, work: Callable[[Design], Total], merge: Callable[[Total, Total], Total]) -> Total:
        return work(self)

    def per_row(self, work: Callable[[Design], Vector], padded: bool = True) -> Vector:
        return self.frame.labelled(work(self), padded)

    def quantiles(self, work: Callable[[Design], Floats], probabilities: Floats) -> Floats:
        return quantiles(work(self), probabilities)

    def in_memory(self) -> Design:
        return self

    def only(self, rows: Positions) -> Design:
        """Some of the rows in use, as a design of their own."""
        chosen = rows if self.frame.rows is None else self.frame.rows[rows]
        return replace(self, frame=replace(self.frame, subset=chosen, rows=chosen, omitted=None))

    def with_response(self, position: int) -> Design:
        """The design with one of its several responses."""
        response = doubles(self._columns_of(self.frame.variables[0])[position])
        return replace(self, frame=replace(self.frame, variables=[response, *self.frame.variables[1:]]))

    @cached_property
    def _columns(self) -> list[Sequence[NDArray[Any]]]:
        return list(map(self._columns_of, self.variables))

    def _columns_of(self, variable: Vector) -> Sequence[NDArray[Any]]:
        if isinstance(variable, Factor):
            return [variable.codes]
        numbers = variable.stored
        # Missing values that stay in must be R's NA, which a column's stored form may not mark.
        if self.frame.na_action == "na.pass" and numbers.dtype.kind == "f":
            numbers = variable.data
        return list(numbers.reshape(variable.dim[::-1])) if variable.dim else [numbers]

    def blocks(self, dense: bool = False) -> Iterator[tuple[slice, Block]]:
        """Each block and its place among the rows in use. `dense` ones are sized to be written out."""
        step = FEW_ROWS if self.size <= FEW_ROWS else self._block_size(dense)
        for start in range(0, self.size, step):
            place = slice(start, min(start + step, self.size))
            yield place, self.whole if step >= self.size else self._block(place)

    def over_rows(self, work: Callable[[Floats], Floats], width: int | None = None) -> Floats:
        """`work` on the written-out rows, a block at a time. It gives one number for each, or `width`."""
        results = np.empty((self.size,) if width is None else (self.size, width))
        with np.errstate(all="ignore"):
            for place, block in self.blocks(dense=True):
                results[place] = work(block.filled())
        return results

    def _block_size(self, dense: bool) -> int:
        parts = self.layout.parts
        width = self.layout.width if dense else sum(len(part.products) for part in parts)
        # Summing two factors by cell fills a table, which should not outgrow the block.
        cells = sorted(part.coding.shape[0] for part in parts if part.factors)[-2:]
        table = 0 if dense or len(cells) < 2 else min(cells[0] * cells[1], 4 * _BLOCK_VALUES)
        return max(_BLOCK_VALUES // (width + 1), 2 * FEW_ROWS, table)

    @property
    def whole(self) -> Block:
        return self._small_whole if self.size <= FEW_ROWS else self._block(slice(0, self.size))

    @cached_property
    def _small_whole(self) -> Block:
        return self._block(slice(0, self.size)).packed()

    def _rows(self, place: slice) -> slice | Positions:
        return place if self.frame.rows is None else self.frame.rows[place]

    def _block(self, place: slice) -> Block:
        rows = self._rows(place)
        numeric, numeric_columns, coded = [], [], []
        for part in self.layout.parts:
            cells, unknown = self._cells(part, rows) if part.factors else (None, None)
            for product, columns in zip(part.products, part.columns):
                values = unknown
                for variable, column in product:
                    values = product_of(values, self._columns[variable][column][rows])
                if cells is None:
                    numeric.append(values)
                    numeric_columns.append(int(columns[0]))
                else:
                    coded.append(CellColumns(cells, part.coding, values, columns))
        return Block(place.stop - place.start, self.layout.width, numeric, numeric_columns, coded)

    def _cells(self, part: TermLayout, rows: slice | Positions) -> tuple[Positions, Floats | None]:
        """Each row's cell, and a multiplier that is NA where a level is missing, if any can be."""
        codes = [self._columns[factor][0][rows] for factor in part.factors]
        cells = codes[-1].astype(np.intp)
        for factor, own in zip(part.factors[-2::-1], codes[-2::-1]):
            cells = cells * len(self.layout.factors[factor].levels) + own
        if self.frame.na_action != "na.pass" or not (missing := np.min(codes, axis=0) < 0).any():
            return cells, None
        return np.where(missing, 0, cells), np.where(missing, NA, 1.0)

    def times(self, coefficients: Floats) -> Floats:
        """X b for each row b of `coefficients`, or for the one vector."""
        with np.errstate(all="ignore"):
            if self.size <= FEW_ROWS:
                return self.whole.times(coefficients)
            total = np.empty((*coefficients.shape[:-1], self.size))
            for place, block in self.blocks():
                total[..., place] = block.times(coefficients)
        return total

    def matrix(self) -> Floats:
        if self.size * self.layout.width > MAX_DENSE_CELLS:
            term, width = Counter(self.layout.assign).most_common(1)[0]
            label = self.layout.terms.label_of(term)
            raise RFormulaError(
                f"the design would have {self.size:,} × {self.layout.width:,} cells, "
                f"and the limit is {MAX_DENSE_CELLS:,}",
                hint=f"The term {label} gives {width:,} of the columns. model_matrix takes sparse=True.",
            )
        dense = np.empty((self.size, self.layout.width), order="F")

        def fill(place: slice) -> None:
            with np.errstate(all="ignore"):
                self._block(place).filled(out=dense[place])

        step = _BLOCK_VALUES // 2
        in_parallel(fill, [slice(start, min(start + step, self.size)) for start in range(0, self.size, step)])
        return dense

    def _numbers(self, variable: Vector) -> list[Floats]:
        rows = self._rows(slice(None))
        return [np.asarray(column[rows], float) for column in self._columns_of(variable)]

    @cached_property
    def responses(self) -> list[Floats]:
        response = self.frame.variables[0]
        if not response.holds_numbers:
            if type(response) is Factor:  # its codes count only the levels in use
                response = response.recoded(response.used_levels(self.frame.rows))
            numbers = as_numbers(response.text if isinstance(response, TextFactor) else response)
            response = Vector("double", numbers, response.shape_attributes())
        return self._numbers(response)

    @cached_property
    def weights(self) -> Floats | None:
        if (weights := self.frame.extras.get("weights")) is None:
            return None
        if not weights.holds_numbers or weights.kind == "logical" or len(weights) > weights.row_count:
            raise RFormulaError("'weights' must be a numeric vector")
        return self._numbers(weights)[0]

    @cached_property
    def offset(self) -> Floats | None:
        """The sum of the `offset()` terms and the `offset` argument."""
        parts = [self.frame.variables[position] for position in self.frame.terms.offsets]
        parts += [self.frame.extras["offset"]] if "offset" in self.frame.extras else []
        for part in parts:
            if not part.holds_numbers:
                raise RFormulaError("'offset' must be numeric")
            if len(part) != part.row_count:
                raise Unsupported("a matrix as an offset is not supported", hint="It must be one vector.")
        return reduce(np.add, [self._numbers(part)[0] for part in parts]) if parts else None

    def responses_less_offset(self) -> list[Floats]:
        """What the columns of a linear model have to explain."""
        if self.offset is None:
            return self.responses
        with np.errstate(invalid="ignore"):
            return [response - self.offset for response in self.responses]
