"""A Dask DataFrame, reduced where it lives by whichever scheduler is active."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import partial, reduce
from typing import Any

import pandas as pd

from rformula.base.errors import RFormulaError
from rformula.sources.source import Source, Total

_FAN_IN = 8


class DaskSource(Source):
    streams = True

    def __init__(self, frame: Any) -> None:
        self._frame = frame.copy()
        self._keys = {str(key): key for key in frame.columns}

    def __getstate__(self) -> dict[str, Any]:
        """A fit travels to the workers, and its data must not travel with it."""
        return {"_frame": None, "_keys": self._keys}

    def names(self, mentioned: Collection[str] = ()) -> tuple[str, ...]:
        return tuple(self._keys)

    def _selected(self, columns: Sequence[str]) -> Any:
        if self._frame is None:
            raise RFormulaError(
                "a pickled fit does not hold its Dask DataFrame", hint="Pass the rows as newdata."
            )
        return self._frame[[self._keys[name] for name in columns]]

    def has_traits(self, columns: Sequence[str]) -> bool:
        kinds = self._selected(columns).dtypes
        return any(kind.kind in "Mm" or isinstance(kind, pd.CategoricalDtype) for kind in kinds)

    def load(self, columns: Sequence[str]) -> pd.DataFrame:
        return self._selected(columns).compute()

    def reduce(
        self,
        columns: Sequence[str],
        work: Callable[[pd.DataFrame], Total],
        merge: Callable[[Total, Total], Total],
    ) -> Total:
        from dask import delayed

        # With names of their own, the functions are not hashed, which would mean pickling them for each task.
        run = delayed(partial(work), pure=False, traverse=False)
        combine = delayed(partial(_merge_all, merge), pure=False, traverse=False)
        totals = [run(part) for part in self._selected(columns).to_delayed()]
        while len(totals) > 1:
            totals = [combine(*totals[start : start + _FAN_IN]) for start in range(0, len(totals), _FAN_IN)]
        try:
            return totals[0].compute()
        except RFormulaError as error:  # the process scheduler wraps it in a class of its own
            raise getattr(error, "exception", error) from None


def _merge_all(merge: Callable[[Total, Total], Total], *totals: Total) -> Total:
    return reduce(merge, totals)
