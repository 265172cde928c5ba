"""The QR decomposition in the compact form that R shows (Dongarra et al., 1979, LINPACK Users' Guide, ch. 9).

Each step is one call of BLAS on one column, as it is there, so even the rounding errors are R's.
"""

from __future__ import annotations

from math import copysign
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import daxpy, ddot, dnrm2, dscal

from rformula.base.numbers import NA, Floats
from rformula.values.vectors import Positions


def _reflect(cells: Floats, starts: range, directions: Floats, start: int, length: int) -> None:
    """Reflect, in place, the stretches of `cells` that begin at `starts`. Both arrays are flat."""
    head = directions.item(start)
    for own in starts:
        # BLAS's arguments are the length, then an offset and a stride for each array.
        multiple = -ddot(directions, cells, length, start, 1, own) / head
        daxpy(directions, cells, length, multiple, start, 1, own)


class Householder(NamedTuple):
    compact: Floats  # the triangle, and below it each reflection's direction but for its first element
    leading: Floats  # those first elements
    pivot: Positions
    rank: int

    def rotated(self, y: Floats, transposed: bool = False) -> Floats:
        """`Q y`, or `Q' y`."""
        result, rows = np.array(y, float, order="F"), len(y)
        cells, directions = result.ravel("F"), self.compact.flatten("F")
        steps = range(min(self.rank, rows - 1))
        directions[:: rows + 1][: len(steps)] = leading = self.leading[: len(steps)].tolist()
        for step in steps if transposed else reversed(steps):
            if leading[step]:
                _reflect(cells, range(step, len(cells), rows), directions, step * (rows + 1), rows - step)
        return result

    def solved(self, effects: Floats) -> Floats:
        """The coefficients of the first `rank` columns, from `Q' y`."""
        found, rows = np.array(effects[: self.rank], order="F"), len(self.compact)
        triangle = self.compact.ravel("F")
        for column in found.T:
            for step in reversed(range(self.rank)):
                column[step] = own = column.item(step) / triangle.item(step * (rows + 1))
                if step:
                    daxpy(triangle, column, step, -own, step * rows)
        return found

    def coefficients(self, y: Floats) -> Floats:
        found = np.full((len(self.pivot), y.shape[1]), NA)
        found[self.pivot[: self.rank]] = self.solved(self.rotated(y, transposed=True))
        return found

    def projected(self, y: Floats, residual: bool = False) -> Floats:
        """The part of `y` that the columns explain, or the part that they do not."""
        effects = self.rotated(y, transposed=True)
        effects[slice(self.rank) if residual else slice(self.rank, None)] = 0
        return self.rotated(effects)


def decompose(x: Floats, tolerance: float) -> Householder:
    """Columns keep their order, but one moves to the end once its norm is below `tolerance` of its first."""
    work = np.array(x, float, order="F")
    (rows, columns), cells = work.shape, work.ravel("F")
    pivot, rank, leading = list(range(columns)), columns, np.zeros(columns)
    least = [tolerance * (dnrm2(cells, rows, start) or 1) for start in range(0, len(cells), rows or 1)]
    for step in range(min(rows, columns)):
        start, length = step * (rows + 1), rows - step
        while (norm := dnrm2(cells, length, start)) < least[pivot[step]] and step < rank:
            work[:, step:] = np.roll(work[:, step:], -1, axis=1)
            pivot.append(pivot.pop(step))
            rank -= 1
        if length == 1:
            leading[step:] = np.abs(work[step, step:])
        elif norm := copysign(norm, cells.item(start) or 1):
            dscal(1 / norm, cells, length, start)
            cells[start] = leading[step] = cells.item(start) + 1
            _reflect(cells, range(start + rows, len(cells), rows), cells, start, length)
            cells[start] = -norm
    return Householder(work, leading, np.array(pivot, np.intp), min(rank, rows))
