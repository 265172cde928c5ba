"""A block of rows of a design matrix, with each factor held as cell numbers rather than as columns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rformula.base.numbers import Floats

Positions = NDArray[np.intp]


class CellColumns(NamedTuple):
    """The columns `coding[cells] * values`, which stand at `columns` of the design."""

    cells: Positions
    coding: Any  # a dense or sparse matrix with a row for each cell
    values: NDArray[Any] | None
    columns: Positions

    def scaled(self, factors: Floats) -> CellColumns:
        return self._replace(values=factors if self.values is None else self.values * factors)

    def sums(self, values: NDArray[Any] | None) -> Floats:
        """The sum in each cell of `values` times this term's own."""
        return np.bincount(self.cells, product_of(self.values, values), self.coding.shape[0]).astype(
            float, copy=False
        )

    def expanded(self) -> Floats:
        """The columns themselves, one to a row."""
        if isinstance(self.coding, np.ndarray):
            weights = self.coding.T.take(self.cells, axis=1)
        else:
            weights = self.coding[self.cells].T.toarray()
        return weights if self.values is None else np.multiply(weights, self.values, out=weights)


def product_of(first: NDArray[Any] | None, second: NDArray[Any] | None) -> NDArray[Any] | None:
    """None stands for a column of ones."""
    if first is None or second is None:
        return second if first is None else first
    return np.multiply(first, second, dtype=float)


class Block(NamedTuple):
    """Arrays here hold one column of the design in each row, so that every column is contiguous."""

    size: int
    width: int
    numeric: Sequence[NDArray[Any] | None] | Floats  # None is the intercept
    numeric_columns: Sequence[int]
    coded: Sequence[CellColumns]

    def beside(self, columns: Sequence[NDArray[Any]]) -> Block:
        """The block with further columns on its right."""
        added = range(self.width, self.width + len(columns))
        numeric, places = [*self.numeric, *columns], [*self.numeric_columns, *added]
        return Block(self.size, added.stop, numeric, places, self.coded)

    def packed(
        self, shifts: Floats | None = None, scales: Floats | None = None, narrower_than: float = 0
    ) -> Block:
        """The numeric columns in one array, less their `shifts`, and every row times its scale.

        Factor terms with fewer columns than `narrower_than` are written out among the numeric ones.
        """
        narrow = [term for term in self.coded if len(term.columns) < narrower_than]
        coded = [term for term in self.coded if len(term.columns) >= narrower_than]
        places = [*self.numeric_columns, *(place for term in narrow for place in term.columns.tolist())]
        numeric = np.empty((len(places), self.size))
        amounts = [0.0] * self.width if shifts is None else shifts.tolist()
        for row, column, place in zip(numeric, self.numeric, places):
            np.subtract(1.0 if column is None else column, amounts[place], out=row, dtype=float)
        filled = len(self.numeric)
        for term in narrow:
            numeric[filled : (filled := filled + len(term.columns))] = term.expanded()
        if scales is not None:
            numeric *= scales
            coded = [term.scaled(scales) for term in coded]
        return Block(self.size, self.width, numeric, places, coded)

    @property
    def array(self) -> Floats:
        return self.numeric if isinstance(self.numeric, np.ndarray) else self.packed().array

    def filled(self, shifts: Floats | None = None, scales: Floats | None = None) -> Floats:
        """Every column written out, as a matrix of rows × columns in column order."""
        packed = self.packed(shifts, scales, narrower_than=np.inf)
        if packed.numeric_columns == sorted(packed.numeric_columns):
            return packed.array.T
        return packed.array[np.argsort(packed.numeric_columns)].T

    def times(self, coefficients: Floats) -> Floats:
        """X b for each row b of `coefficients`, or for the one vector."""
        total = coefficients[..., self.numeric_columns] @ self.array
        for term in self.coded:
            by_cell = (term.coding @ coefficients[..., term.columns].T).T
            by_row = by_cell.take(term.cells, axis=-1)
            total += by_row if term.values is None else np.multiply(by_row, term.values, out=by_row)
        return total

    def products_with(self, columns: Floats) -> Floats:
        """X'v for each row v of `columns`, as a matrix with a row for each column of X."""
        products = np.empty((self.width, len(columns)))
        products[self.numeric_columns] = self.array @ columns.T
        for term in self.coded:
            products[term.columns] = term.coding.T @ np.array([term.sums(column) for column in columns]).T
        return products

    def sparse(self) -> Any:
        from scipy import sparse

        pieces = [sparse.csc_array(self.array.T)]
        for term in self.coded:
            rows = sparse.csr_array(term.coding)[term.cells]
            pieces.append(rows if term.values is None else rows.multiply(term.values[:, None]))
        places = np.concatenate([self.numeric_columns, *(term.columns for term in self.coded)])
        return sparse.hstack([piece.tocsc() for piece in pieces], format="csc")[:, np.argsort(places)]
