"""Simulated p-values for counts, after Hope (1968), JRSS B 30, 582-598."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from sys import float_info
from typing import Any

import numpy as np

from rformula.base.checks import single_number
from rformula.base.limits import LARGEST_INTEGER, checked_size
from rformula.base.notation import format_number
from rformula.base.numbers import Floats
from rformula.numerics.random.positions import weighted_with_replacement
from rformula.numerics.random.stream import current_stream
from rformula.numerics.random.tables import Integers, random_tables
from rformula.values.scalars import Named

_ALMOST_ONE = 1 - 64 * float_info.epsilon  # so that a tie counts, however it was rounded
_DRAWS = 2**18  # made at once


def replicates(B: Any) -> int:
    return int(single_number(B, "invalid 'B' argument", 1, LARGEST_INTEGER))


def simulated_method(method: str, count: int) -> str:
    return f"{method} with simulated p-value\n\t (based on {format_number(count)} replicates)"


def with_same_margins(counts: Floats, count: int) -> Iterator[Integers]:
    rows, columns = (counts.sum(axis).astype(np.int64) for axis in (1, 0))
    return random_tables(current_stream(), rows, columns, count)


def with_same_total(counts: Floats, chances: Floats, count: int) -> Iterator[Integers]:
    size, kinds = checked_size(int(counts.sum())), len(counts)
    batch = _DRAWS // max(size, kinds) + 1
    for done in range(0, count, batch):
        samples = min(batch, count - done)
        drawn = weighted_with_replacement(current_stream(), chances / chances.cumsum()[-1], samples * size)
        cells = drawn.reshape(samples, size) * samples + np.arange(samples)[:, None]
        yield np.bincount(cells.ravel(), minlength=kinds * samples).reshape(kinds, samples)


def simulated_p_value(counts: Floats, batches: Iterator[Integers], terms: Callable[[Any], Floats]) -> Named:
    """The share of tables, the observed one among them, whose cells' `terms` sum to at least its own."""

    def statistics(tables: Any) -> Floats:
        return terms(tables).reshape(counts.size, -1).sum(0, dtype=np.longdouble)

    least, extreme, total = statistics(counts[..., None]) * _ALMOST_ONE, 1, 1
    with current_stream().lock:
        for tables in batches:
            extreme += int(np.count_nonzero(statistics(tables) >= least))
            total += tables.shape[-1]
    return Named(extreme / total)
