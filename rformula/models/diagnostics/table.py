"""All the deletion measures in one table, with the rows that stand out."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import fdtri

from rformula.base.abbreviation import abbreviated
from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.base.result import Result
from rformula.design.formulas import Language
from rformula.design.terms import INTERCEPT
from rformula.evaluation.functions import builtin
from rformula.models.diagnostics.deletion import deletions, require_rank
from rformula.models.diagnostics.measures import cook_distances, fit_changes, scaled_changes
from rformula.values.to_python import MATRIX_MARK, as_index, named_matrix
from rformula.values.vectors import Mask


@dataclass(frozen=True, eq=False, repr=False)
class MeasureTable(Result):
    call: Language
    labels: pd.Index
    titles: tuple[str, ...]
    values: Floats  # rows × measures
    flagged: Mask

    def to_frame(self) -> pd.DataFrame:
        return named_matrix(self.values, self.labels, self.titles)

    @property
    def loc(self) -> Any:
        return self.to_frame().loc

    def __getitem__(self, key: Any) -> Any:
        return self.to_frame()[key] if key in self.titles else self.loc[key]


class InfluentialRows(MeasureTable):
    """The rows that some measure marks as influential."""

    r_class = ("summary.infl",)


class InfluenceMeasures(MeasureTable):
    """The result of `influence_measures`."""

    r_class = ("infl",)
    r_fields = ("infmat", "is.inf", "call")

    @property
    def infmat(self) -> pd.DataFrame:
        return self.to_frame()

    @property
    def is_inf(self) -> pd.DataFrame:
        flags = pd.DataFrame(self.flagged, self.labels, as_index(self.titles), copy=True)
        if (unknown := np.isnan(self.values)).any():
            flags = flags.astype("boolean").mask(unknown)
        flags.attrs[MATRIX_MARK] = True
        return flags

    def summary(self) -> InfluentialRows:
        rows = self.flagged.any(axis=1)
        return InfluentialRows(
            self.call, self.labels[rows], self.titles, self.values[rows], self.flagged[rows]
        )


@builtin
def influence_measures(model: Any, infl: Any = None) -> InfluenceMeasures:
    """DFBETAS, DFFITS, covariance ratios, Cook's distances and leverages. `summary` keeps the marked rows.

    >>> from rformula import influence_measures, lm, summary
    >>> from rformula.datasets import cars
    >>> summary(influence_measures(lm("dist ~ speed", cars))).to_frame().index.tolist()
    [0, 1, 22, 48, 49]
    """
    found = deletions(model, "influence", infl, with_changes=True)
    require_rank(model)
    if (count := int(np.count_nonzero(found.hat))) <= model.rank:
        raise RFormulaError("too few cases i with h_ii > 0), n < k")
    with np.errstate(all="ignore"):
        ratios = (found.sigma / found.scale) ** (2 * model.rank) / (1 - found.hat)
        values = np.vstack(
            [scaled_changes(found), fit_changes(found), ratios, cook_distances(found), found.hat]
        )
    values = found.shown(values)
    values[np.isinf(values)] = np.nan
    names = abbreviated(["1_" if name == INTERCEPT else name for name in model.kept_names])
    titles = (*(f"dfb.{name}" for name in names), "dffit", "cov.r", "cook.d", "hat")
    return InfluenceMeasures(model.call, found.shown_labels, titles, values.T, _flags(values, count).T)


def _flags(values: Floats, count: int) -> Mask:
    *changes, fits, ratios, distances, leverages = values
    rank, df = len(changes), count - len(changes)
    return np.array(
        [
            *(np.abs(row) > 1 for row in changes),
            np.abs(fits) > 3 * np.sqrt(rank / df),
            np.abs(1 - ratios) > 3 * rank / df,
            distances > fdtri(rank, df, 0.5),
            leverages > 3 * rank / count,
        ]
    )
