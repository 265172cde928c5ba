"""Names and row labels. A pandas index stays as it is until R's text for it is needed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Labels: TypeAlias = Sequence[str] | pd.Index

NA_NAME = "<NA>"


def counts_rows(index: pd.Index) -> bool:
    """Whether the index is pandas' own numbering, which R shows from one."""
    return index.name is None and index.dtype.kind in "iu"


def is_automatic(index: pd.Index) -> bool:
    """Whether R would call these row names automatic: 1 to n, in order."""
    return counts_rows(index) and index.equals(pd.RangeIndex(len(index)))


def label_texts(labels: Labels) -> Sequence[str]:
    if not isinstance(labels, pd.Index):
        return labels
    if counts_rows(labels):
        return [f"{position + 1}" for position in labels.tolist()]
    if isinstance(labels, pd.MultiIndex):
        return [".".join(map(str, parts)) for parts in labels]
    if isinstance(labels, pd.DatetimeIndex):
        return labels.astype(str).tolist()
    listed = np.asarray(labels).tolist() if isinstance(labels.dtype, pd.StringDtype) else labels.tolist()
    if set(map(type, listed)) == {str}:  # asking pandas what is missing is slow
        return listed
    texts = [str(label) for label in listed]
    return np.where(labels.isna(), NA_NAME, texts).tolist() if labels.hasnans else texts


def take_labels(labels: Labels, positions: NDArray[Any]) -> Labels:
    """The labels at zero-based positions, where -1 is a missing one."""
    if isinstance(labels, pd.Index) and not np.any(positions < 0):
        return labels.take(positions)
    known = label_texts(labels)
    return [known[position] if position >= 0 else NA_NAME for position in positions.tolist()]


def spread_names(name: str, parts: Sequence[str]) -> list[str]:
    """What a column of a data frame is called once a matrix in it has been spread out: `m.1`, `m.2`."""
    return [f"{name}.{part}" for part in parts] or [name]


def made_unique(names: Sequence[str], separator: str = ".") -> list[str]:
    """R's `make.unique`: a repeated name takes the first free suffix."""
    taken = set(names)
    suffixes: dict[str, int] = {}
    unique = []
    for name in names:
        if name not in suffixes:
            suffixes[name] = 0
            unique.append(name)
            continue
        while (candidate := f"{name}{separator}{suffixes[name] + 1}") in taken:
            suffixes[name] += 1
        taken.add(candidate)
        unique.append(candidate)
    return unique
