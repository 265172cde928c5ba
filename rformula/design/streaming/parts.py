"""Going through the parts of a source, so that each column is the same kind of thing in all of them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import pandas as pd

from rformula.base.errors import held_warnings, warn
from rformula.base.options import current_options, using
from rformula.design.request import Request
from rformula.evaluation.environments import Environment
from rformula.sources.source import Total
from rformula.values.from_python import PandasFrame


class _Traits(NamedTuple):
    """What a part cannot know of its columns by itself."""

    time_units: Mapping[str, int]
    categories: Mapping[str, pd.Index | None]  # None where the parts disagree

    @classmethod
    def of(cls, part: pd.DataFrame) -> _Traits:
        frame = PandasFrame(part)
        for name, kind in zip(frame.names, part.dtypes):
            if kind.kind in "Mm":
                frame.column(name)  # reading it settles its unit
        kinds = part.dtypes.items()
        return cls(
            frame.time_units(), {n: k.categories for n, k in kinds if isinstance(k, pd.CategoricalDtype)}
        )

    def merge(self, other: _Traits) -> _Traits:
        units = {name: min(unit, other.time_units.get(name, unit)) for name, unit in self.time_units.items()}
        categories = {
            name: _agreed(own, other.categories.get(name, own)) for name, own in self.categories.items()
        }
        return _Traits({**other.time_units, **units}, {**other.categories, **categories})


def _agreed(first: pd.Index | None, second: pd.Index | None) -> pd.Index | None:
    """Parts that have the same categories keep their order. Others were made a part at a time."""
    if first is None or second is None:
        return None
    if not len(first):
        return second
    return first if first.equals(second) or not len(second) else None


_NO_TRAITS = _Traits({}, {})


@dataclass(frozen=True, eq=False)
class Parts:
    request: Request  # its data is the source
    traits: _Traits = _NO_TRAITS

    @classmethod
    def of(cls, request: Request) -> Parts:
        columns = request.source_columns()
        if not request.data.has_traits(columns):
            return cls(request)
        return cls(request, request.data.reduce(columns, _Traits.of, _Traits.merge))

    def on(self, rows: pd.DataFrame) -> Request:
        """The request on one part. Categories that the parts disagree on are taken as plain values."""
        plain = [
            name for name, categories in self.traits.categories.items() if categories is None and name in rows
        ]
        if plain:
            rows = rows.assign(**{name: rows[name].to_numpy() for name in plain})
        return self.request.on_part(rows, self.traits.time_units)

    def reduce(
        self,
        work: Callable[[Request], Total],
        merge: Callable[[Total, Total], Total],
        columns: Sequence[str] | None = None,
        warns: bool = False,
    ) -> Total:
        """Every pass would give the same warnings, so only one that `warns` gives them, once each."""
        settings = current_options()

        def guarded(rows: pd.DataFrame) -> tuple[Total, dict[str, Any]]:
            with using(settings), held_warnings() as messages:
                return work(self.on(rows)), dict.fromkeys(messages)

        needed = self.request.source_columns() if columns is None else columns
        total, messages = self.request.data.reduce(
            needed, guarded, lambda a, b: (merge(a[0], b[0]), a[1] | b[1])
        )
        for message in messages if warns else ():
            warn(message)
        return total

    def within(self, scope: Environment) -> Parts:
        return replace(self, request=replace(self.request, scope=scope))
