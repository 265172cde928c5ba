"""A block of rows of a design matrix, with each factor held as cell numbers rather than as columns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import blas

from rformula.base.numbers import Floats
from rformula.values.vectors import Positions

_SMALL_PRODUCT = 50_000  # multiplications, below which BLAS starts no threads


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
        sums = np.bincount(self.cells, product_of(self.values, values), self.coding.shape[0])
        return sums.astype(float, copy=False)

    def write(self, out: Floats) -> Floats:
        """Put the columns themselves in the rows of `out`."""
        if not isinstance(self.coding, np.ndarray):
            out[:] = self.coding[self.cells].T.toarray()
        elif out.flags.c_contiguous:
            self.coding.T.take(self.cells, axis=1, out=out, mode="clip")
        else:  # `take` would go through a buffer
            for weights, row in zip(self.coding.T, out):
                weights.take(self.cells, out=row, mode="clip")
        return out if self.values is None else np.multiply(out, self.values, out=out)


def product_of(first: NDArray[Any] | None, second: NDArray[Any] | None) -> NDArray[Any] | None:
    """None stands for a column of ones."""
    if first is None or second is None:
        return second if first is None else first
    return np.multiply(first, second, dtype=float)


def multiplied(left: Floats, right: Floats) -> Floats:
    """`left @ right` by SciPy's BLAS. NumPy has its own, and the idle threads of each slow the other down."""
    if left.size * right.shape[1] < _SMALL_PRODUCT:
        return left @ right
    # BLAS reads columns, so it is given the transposes, in whichever form needs no copy.
    (first, turn_first), (second, turn_second) = (
        (m.T, 0) if m.flags.c_contiguous else (m, 1) for m in (right, left)
    )
    if len(left) == 1:
        return blas.dgemv(1.0, first, left[0], trans=turn_first)[None]
    if right.shape[1] == 1:
        return blas.dgemv(1.0, second, right[:, 0], trans=1 - turn_second)[:, None]
    return blas.dgemm(1.0, first, second, trans_a=turn_first, trans_b=turn_second).T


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
        places = [*self.numeric_columns, *added]
        if isinstance(self.numeric, np.ndarray):
            return Block(self.size, added.stop, np.concatenate([self.numeric, columns]), places, self.coded)
        return Block(self.size, added.stop, [*self.numeric, *columns], places, self.coded)

    def only(self, columns: Positions) -> Block:
        """Some of the columns, in the order given."""
        if np.array_equal(columns, np.arange(self.width)):
            return self
        places = np.full(self.width, -1)
        places[columns] = np.arange(len(columns))
        rows = [row for row, column in enumerate(self.numeric_columns) if places[column] >= 0]
        coded = []
        for term in self.coded:
            own = np.flatnonzero(places[term.columns] >= 0)
            own = own[np.argsort(places[term.columns[own]])]
            if len(own):
                coded.append(term._replace(coding=term.coding[:, own], columns=places[term.columns[own]]))
        numeric_columns = [int(places[self.numeric_columns[row]]) for row in rows]
        return Block(self.size, len(columns), [self.numeric[row] for row in rows], numeric_columns, coded)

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
        filled = len(self.numeric)
        self._write_numeric(numeric, range(filled), shifts)
        for term in narrow:
            term.write(numeric[filled : filled + len(term.columns)])
            filled += len(term.columns)
        if scales is not None:
            numeric *= scales
            coded = [term.scaled(scales) for term in coded]
        return Block(self.size, self.width, numeric, places, coded)

    def _write_numeric(self, out: Floats, rows: Sequence[int], shifts: Floats | None) -> None:
        if isinstance(self.numeric, np.ndarray):
            out[rows] = self.numeric if shifts is None else self.numeric - shifts[self.numeric_columns, None]
            return
        for row, column, place in zip(rows, self.numeric, self.numeric_columns):
            if shifts is None or column is None:
                out[row] = 1.0 if column is None else column
            else:
                np.subtract(column, shifts[place], out=out[row])

    @property
    def array(self) -> Floats:
        """The numeric columns as one array."""
        return self.numeric if isinstance(self.numeric, np.ndarray) else self.packed().array

    def filled(
        self, shifts: Floats | None = None, scales: Floats | None = None, out: Floats | None = None
    ) -> Floats:
        """Every column written out, as a matrix of rows × columns in column order."""
        columns = np.empty((self.width, self.size)) if out is None else out.T
        self._write_numeric(columns, self.numeric_columns, shifts)
        for term in self.coded:
            first, last = term.columns[0], term.columns[-1]
            if last - first + 1 == len(term.columns):
                term.write(columns[first : last + 1])
            else:  # a matrix variable varies faster than the factor, so their columns interleave
                columns[term.columns] = term.write(np.empty((len(term.columns), self.size)))
        if scales is not None:
            columns *= scales
        return columns.T

    def times(self, coefficients: Floats) -> Floats:
        """X b for each row b of `coefficients`, or for the one vector."""
        total = multiplied(np.atleast_2d(coefficients)[:, self.numeric_columns], self.array)
        total = total.reshape(*coefficients.shape[:-1], self.size)
        for term in self.coded:
            by_cell = (term.coding @ coefficients[..., term.columns].T).T
            by_row = by_cell.take(term.cells, axis=-1)
            total += by_row if term.values is None else np.multiply(by_row, term.values, out=by_row)
        return total

    def products_with(self, columns: Floats) -> Floats:
        """X'v for each row v of `columns`, as a matrix with a row for each column of X."""
        products = np.empty((self.width, len(columns)))
        products[self.numeric_columns] = multiplied(self.array, columns.T)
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
