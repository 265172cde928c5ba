"""Using several cores for NumPy's work, which runs without Python's lock."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
_MOST_THREADS = 4  # the work is bound by memory, which more do not speed up


def in_parallel(
    work: Callable[[Item], Outcome], items: Sequence[Item], worthwhile: bool = True
) -> list[Outcome]:
    if len(items) < 2 or not worthwhile:
        return [work(item) for item in items]
    with ThreadPoolExecutor(min(len(items), os.cpu_count() or 1, _MOST_THREADS)) as pool:
        return list(pool.map(work, items))
