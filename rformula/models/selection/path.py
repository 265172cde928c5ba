"""What a stepwise search reports."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rformula.base.numbers import NA
from rformula.base.result import Result
from rformula.design.terms import Terms
from rformula.models.fits import Fit
from rformula.models.tables import AnovaTable
from rformula.values.to_python import to_python
from rformula.values.vectors import Frame, doubles, texts


@dataclass(frozen=True, eq=False, repr=False)
class Arrival(Result):
    """The model that a search starts from or has moved to, as its trace announces it."""

    is_start: bool
    terms: Terms
    criterion: float


class Move(NamedTuple):
    change: str
    df_residual: int
    deviance: float
    criterion: float


@dataclass(frozen=True, eq=False, repr=False)
class Path(Result):
    """The `anova` field of a selected fit. Calling it is calling the fit's method of that name."""

    fit: Fit
    moves: tuple[Move, ...]
    criterion_name: str
    initial: Terms | None  # MASS's form has a heading that names the first and last models

    r_class = ("data.frame",)

    def as_frame(self) -> Frame:
        changes, df, deviances, criteria = zip(*self.moves)
        steps = np.diff(df) if self.initial is None else np.abs(np.diff(df))
        numbers: dict[str, Any] = {
            "Df": [NA, *steps],
            "Deviance": [NA, *np.abs(np.diff(deviances))],
            "Resid. Df": df,
            "Resid. Dev": deviances,
            self.criterion_name: criteria,
        }
        columns = [texts(changes), *map(doubles, numbers.values())]
        return Frame(["Step", *numbers], columns, pd.RangeIndex(len(changes)))

    def to_frame(self) -> pd.DataFrame:
        return to_python(self.as_frame())

    def __getitem__(self, key: Any) -> Any:
        return self.to_frame().loc[key] if isinstance(key, tuple) else self.to_frame()[key]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.to_frame(), name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *filter(str.isidentifier, self.columns)]

    def __len__(self) -> int:
        return len(self.moves)

    def __call__(self, *others: Any, **named: Any) -> AnovaTable:
        return self.fit.anova(*others, **named)
