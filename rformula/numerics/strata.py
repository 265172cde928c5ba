"""Projection on the span of some terms, each a set of cells, without a column for every cell.

The term with the most cells is taken out by its means. What the others add is found within each group of rows
that no cell crosses, such as a subject's, so the work grows with the rows and not with their square.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rformula.base.numbers import Floats
from rformula.numerics.least_squares import RANK_TOLERANCE
from rformula.values.vectors import Positions


class CellTerm(NamedTuple):
    """The indicators of cells numbered from 0 with no gaps, each times `values` if there are any."""

    cells: Positions
    values: Floats | None = None


def crossed_cells(codes: Sequence[Positions], size: int) -> Positions:
    """Number the combinations of codes that occur, with the first code varying slowest."""
    cells = np.zeros(size, np.intp)
    for own in codes:
        cells = np.unique(cells * (int(own.max()) + 1) + own, return_inverse=True)[1]
    return cells


def _cell_means(columns: Floats, cells: Positions) -> Floats:
    """Each row's cell's means."""
    sums = np.array([np.bincount(cells, column) for column in columns.T])
    return (sums / np.bincount(cells)).T[cells]


def _indicators_by_group(term: CellTerm, groups: Positions) -> Floats:
    """The term's columns, where groups share them: each group numbers its own cells from 0."""
    cells = crossed_cells([groups, term.cells], len(groups))
    first = np.full(groups.max() + 1, len(groups))
    np.minimum.at(first, groups, cells)
    own = cells - first[groups]
    columns = np.zeros((len(groups), own.max() + 1))
    columns[np.arange(len(groups)), own] = 1 if term.values is None else term.values
    return columns / (np.abs(columns).max() or 1)


def projected(columns: Floats, terms: Sequence[CellTerm], groups: Positions) -> tuple[Floats, int]:
    """The columns' projection on the terms, and the terms' rank. No cell crosses the `groups`."""
    plain = [term for term in terms if term.values is None]
    absorbed = max(plain, key=lambda term: int(term.cells.max()), default=None)
    fitted, rank = np.zeros_like(columns), 0
    if absorbed is not None:
        fitted, rank = _cell_means(columns, absorbed.cells), int(absorbed.cells.max()) + 1
    if others := [_indicators_by_group(term, groups) for term in terms if term is not absorbed]:
        added = np.hstack(others)
        if absorbed is not None:
            added -= _cell_means(added, absorbed.cells)
        for rows in _rows_by_group(groups):
            basis, lengths, _ = np.linalg.svd(added[rows], full_matrices=False)
            independent = lengths > RANK_TOLERANCE
            basis *= independent[:, None, :]
            fitted[rows] += basis @ (basis.transpose(0, 2, 1) @ (columns[rows] - fitted[rows]))
            rank += int(independent.sum())
    return fitted, rank


def _rows_by_group(groups: Positions) -> list[Positions]:
    """For each size of group, a matrix with the rows of one such group in each line."""
    order = np.argsort(groups, kind="stable")
    sizes = np.bincount(groups)[groups[order]]
    return [order[sizes == size].reshape(-1, size) for size in np.unique(sizes)]
