"""X'X of a design, summed over its blocks. A factor's part is summed by cell, and coded once at the end."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import blas

from rformula.base.numbers import Floats
from rformula.numerics.blocks import Block, product_of


def cross_products(blocks: Iterable[Block]) -> Floats:
    totals: list[Floats] = []
    for block in blocks:
        if not totals:
            totals = list(_sums(block))
        else:
            for total, more in zip(totals, _sums(block)):
                total += more
    return _assembled(block, iter(totals))


def _sums(block: Block) -> Iterator[NDArray[Any]]:
    """Numbers by numbers, each factor by itself and by the numbers, then each pair of factors."""
    numeric = block.array
    yield blas.dsyrk(1.0, numeric.T, trans=1) if len(numeric) else np.zeros((0, 0))  # the upper half
    for term in block.coded:
        yield term.sums(term.values)
        yield np.array([term.sums(column) for column in numeric]).reshape(len(numeric), term.coding.shape[0])
    for first, second in combinations(block.coded, 2):
        shape = first.coding.shape[0], second.coding.shape[0]
        cells = first.cells * shape[1] + second.cells
        yield np.bincount(cells, product_of(first.values, second.values), shape[0] * shape[1]).reshape(shape)


def _assembled(block: Block, sums: Iterator[Floats]) -> Floats:
    """From the totals of `_sums`, in its order. Any block will do, since all have the same columns."""
    products = np.empty((block.width, block.width))

    def place(rows: Iterable[int], columns: Iterable[int], values: Floats) -> None:
        down, across = np.array(rows, np.intp), np.array(columns, np.intp)
        products[np.ix_(down, across)] = values
        products[np.ix_(across, down)] = values.T

    upper = next(sums)
    place(block.numeric_columns, block.numeric_columns, upper + np.triu(upper, 1).T)
    for term in block.coded:
        own = (term.coding.T * next(sums)) @ term.coding
        place(term.columns, term.columns, own if isinstance(own, np.ndarray) else own.toarray())
        place(block.numeric_columns, term.columns, next(sums) @ term.coding)
    for first, second in combinations(block.coded, 2):
        place(first.columns, second.columns, first.coding.T @ next(sums) @ second.coding)
    return products
