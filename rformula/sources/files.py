"""What all files share: they are read in order, and must stay as they were."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from pathlib import Path
from typing import IO

import pandas as pd

from rformula.base.errors import RFormulaError
from rformula.sources.source import Source, Total

PART_CELLS = 1_000_000
# Each part of the rows, with the share of the file that has been read.
Parts = Iterator[tuple[pd.DataFrame, float]]


class File(Source):
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self._state = self._current_state()

    def _current_state(self) -> tuple[int, int] | None:
        return (self.path.stat().st_size, self.path.stat().st_mtime_ns) if self.path.exists() else None

    def check_unchanged(self) -> None:
        if self._current_state() != self._state:
            hint = "This needs the rows again, and they are not those of the fit. Fit the model again."
            raise RFormulaError(f"file '{self.path.name}' has changed since it was opened", hint=hint)

    def parts(self, columns: Sequence[str]) -> Parts:
        raise NotImplementedError

    def reduce(
        self,
        columns: Sequence[str],
        work: Callable[[pd.DataFrame], Total],
        merge: Callable[[Total, Total], Total],
    ) -> Total:
        self.check_unchanged()
        return reduce(merge, map(work, _with_progress(self.parts(columns), self.path.name)))


def _with_progress(parts: Parts, label: str) -> Iterator[pd.DataFrame]:
    """The bar shows only on a terminal."""
    from tqdm import tqdm

    layout = "{l_bar}{bar}| {elapsed}<{remaining}"
    with tqdm(total=1.0, desc=label, bar_format=layout, disable=None, leave=False) as bar:
        for part, share in parts:
            yield part
            bar.update(min(share, 1.0) - bar.n)


class Spool:
    """Parts that are made once, and after that read back from a file."""

    def __init__(self, file: IO[bytes], make: Callable[[], Parts]) -> None:
        self._file = file
        self._make = make
        self._count: int | None = None

    def parts(self) -> Parts:
        self._file.seek(0)
        if self._count is not None:
            for number in range(1, self._count + 1):
                yield pickle.load(self._file), number / self._count
            return
        count = 0
        for part, share in self._make():
            try:
                pickle.dump(part, self._file, pickle.HIGHEST_PROTOCOL)
            except OSError as error:
                hint = "Set TMPDIR to a folder with more room, or use a Parquet file, which needs none."
                raise RFormulaError(f"cannot write a temporary file: {error.strerror}", hint=hint) from error
            count += 1
            yield part, share
        self._count = count
