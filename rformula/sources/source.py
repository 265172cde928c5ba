"""What every source of rows can do."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

import pandas as pd

Total = TypeVar("Total")


class Source:
    # Whether a fit goes through the rows in parts, rather than loading them.
    streams = False

    def names(self, mentioned: Collection[str] = ()) -> tuple[str, ...]:
        """The names of the columns. Where a name has two spellings, one that is `mentioned` is used."""
        raise NotImplementedError

    def load(self, columns: Sequence[str]) -> pd.DataFrame:
        raise NotImplementedError

    def reduce(
        self,
        columns: Sequence[str],
        work: Callable[[pd.DataFrame], Total],
        merge: Callable[[Total, Total], Total],
    ) -> Total:
        """`work` on each part of the rows, merged in the order of the rows."""
        raise NotImplementedError

    def has_traits(self, columns: Sequence[str]) -> bool:
        """Whether any column may hold times or categories, whose type one part of the rows cannot settle."""
        return True

    def held(self, columns: Sequence[str]) -> AbstractContextManager[None]:
        """A context in which these columns will be gone through several times."""
        return nullcontext()
