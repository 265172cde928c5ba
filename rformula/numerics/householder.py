"""The QR decomposition in the compact form that R shows (Dongarra et al., 1979, LINPACK Users' Guide, ch. 9).

Fits do not come this way: it serves the scripts that work with the factors themselves.
"""

from __future__ import annotations

from math import copysign
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import blas

from rformula.base.numbers import NA, Floats


def _reflect(columns: Floats, direction: Floats) -> None:
    for column in columns.T:
        column[:] = blas.daxpy(direction, column.copy(), a=-blas.ddot(direction, column) / direction[0])


class Householder(NamedTuple):
    compact: Floats  # the triangle, and below it each reflection's direction but for its first element
    leading: Floats  # those first elements
    pivot: NDArray[np.intp]
    rank: int

    def rotated(self, y: Floats, transposed: bool = False) -> Floats:
        """`Q y`, or `Q' y`."""
        result = np.array(y, order="F")
        steps = range(min(self.rank, len(y) - 1))
        for step in steps if transposed else reversed(steps):
            if self.leading[step]:
                _reflect(result[step:], np.append(self.leading[step], self.compact[step + 1 :, step]))
        return result

    def coefficients(self, y: Floats) -> Floats:
        found = np.full((len(self.pivot), y.shape[1]), NA)
        effects = self.rotated(y, transposed=True)[: self.rank]
        for row in reversed(range(self.rank)):
            found[self.pivot[row]] = solved = effects[row] / self.compact[row, row]
            effects[:row] -= np.outer(self.compact[:row, row], solved)
        return found

    def projected(self, y: Floats, residual: bool = False) -> Floats:
        """The part of `y` that the columns explain, or the part that they do not."""
        effects = self.rotated(y, transposed=True)
        effects[slice(self.rank) if residual else slice(self.rank, None)] = 0
        return self.rotated(effects)


def decompose(x: Floats, tolerance: float) -> Householder:
    """Columns keep their order, but one moves to the end once its norm is below `tolerance` of its first."""
    work = np.array(x, order="F")
    rows, columns = work.shape
    pivot, rank, leading = np.arange(columns), columns, np.zeros(columns)
    least = tolerance * np.array([blas.dnrm2(column) or 1 for column in work.T])
    for step in range(min(rows, columns)):
        while step < rank and blas.dnrm2(work[step:, step]) < least[pivot[step]]:
            work[:, step:], pivot[step:] = np.roll(work[:, step:], -1, axis=1), np.roll(pivot[step:], -1)
            rank -= 1
        direction = work[step:, step]
        if step == rows - 1:
            leading[step:] = np.abs(work[step, step:])
        elif length := copysign(blas.dnrm2(direction), direction[0] or 1):
            direction *= 1 / length
            direction[0] += 1
            _reflect(work[step:, step + 1 :], direction)
            leading[step], direction[0] = direction[0], -length
    return Householder(work, leading, pivot, min(rank, rows))
