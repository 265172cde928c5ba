"""Tukey's honest significant differences."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.checks import check_flags
from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.numbers import NA
from rformula.base.pictured import Pictured
from rformula.design.formulas import Language
from rformula.evaluation.builtins.indexing import positions
from rformula.evaluation.functions import builtin
from rformula.models.dispatch import no_method
from rformula.models.tables import ResultList
from rformula.models.variance.fit import Aov
from rformula.models.variance.projections import error_variance, projections_of
from rformula.models.variance.replication import CellTable, replication_of
from rformula.numerics.distributions import ptukey, qtukey
from rformula.values.from_python import as_vector
from rformula.values.to_python import named_matrix

_COLUMNS = ("diff", "lwr", "upr", "p adj")


@dataclass(frozen=True, eq=False, repr=False)
class TukeyIntervals(ResultList, Pictured):
    """A DataFrame of comparisons for each term: `result["tension"]` or `result.tension`."""

    orig_call: Language
    conf_level: float
    ordered: bool

    r_class = ("TukeyHSD", "multicomp")

    def __getitem__(self, key: str | int) -> pd.DataFrame:
        return super().__getitem__(key).copy()

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name not in vars(self).get("results", ()):
            raise AttributeError(name)
        return self[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *filter(str.isidentifier, self.results)]

    def to_frame(self) -> pd.DataFrame:
        """The terms' comparisons, one under another."""
        return pd.concat(dict(self.results))


@builtin
def TukeyHSD(x: Any, which: Any = None, ordered: bool = False, conf_level: float = 0.95) -> TukeyIntervals:
    """Simultaneous intervals for the differences between the levels of an `aov` fit's terms.

    `which` names the terms, or numbers them from 1. If `ordered`, the levels are sorted by their means.

    >>> from rformula import TukeyHSD, aov, rprint
    >>> from rformula.datasets import warpbreaks
    >>> rprint(TukeyHSD(aov("breaks ~ wool + tension", warpbreaks))["wool"])
             diff       lwr       upr      p adj
    B-A -5.777778 -12.12841 0.5728505 0.07361367
    """
    if not isinstance(x, Aov):
        raise no_method(x, "TukeyHSD")
    check_flags(ordered=ordered)
    if not isinstance(conf_level, Real) or not 0 <= conf_level <= 1:
        raise Unsupported("'conf.level' must be a single number between 0 and 1")
    projections, variance = projections_of(x), error_variance(x)
    replication = replication_of(projections.cells)
    factors = [label for label, cells in projections.cells.items() if cells.is_categorical]
    is_balanced = isinstance(replication, pd.Series)
    tables = {}
    for label in _chosen_factors(which, list(projections.cells), factors, is_balanced):
        means, counts = projections.means(label), projections.cells[label].counts
        tables[label] = _comparisons(means, counts, variance, x.df_residual, ordered, conf_level)
    return TukeyIntervals(tables, x.call, float(conf_level), bool(ordered))


def _chosen_factors(
    which: Any, labels: Sequence[str], factors: Sequence[str], is_balanced: bool
) -> list[str]:
    if not factors:
        raise RFormulaError("no factors in the fitted model", hint="Numbers become groups with factor(x).")
    places = (
        range(len(labels)) if which is None else positions(as_vector(which, "which"), len(labels), labels)
    )
    chosen = [labels[place] for place in places if 0 <= place < len(labels) and labels[place] in factors]
    if not is_balanced and any(not 0 <= place < len(labels) for place in places):
        hint = f"The factors are {', '.join(factors)}."
        raise RFormulaError("'which' specified a term that is not in the model", hint=hint)
    if len(chosen) < len(places) and not is_balanced:
        hint = f"With unequal replication, 'which' must name only factors: {', '.join(factors)}."
        raise RFormulaError("unimplemented type 'NULL' in 'rep3'", hint=hint)
    if not chosen:
        raise RFormulaError("'which' specified no factors", hint=f"The factors are {', '.join(factors)}.")
    if len(chosen) < len(places):
        warn("'which' specified some non-factors which will be dropped")
    return chosen


def _comparisons(
    means: CellTable, counts: CellTable, variance: float, df: int, ordered: bool, level: float
) -> pd.DataFrame:
    names = [":".join(reversed(cell)) for cell in product(*reversed(list(means.levels.values())))]
    order = np.argsort(means.values, kind="stable") if ordered else np.arange(len(names))
    earlier, later = (order[side] for side in np.triu_indices(len(names), 1))
    with np.errstate(all="ignore"):
        differences = means.values[later] - means.values[earlier]
        errors = np.sqrt(variance / 2 * (1 / counts.values[later] + 1 / counts.values[earlier]))
        widths = qtukey(level, len(names), df) * errors
        p_values = ptukey(np.abs(differences) / errors, len(names), df, lower_tail=False)
        table = np.column_stack([differences, differences - widths, differences + widths, p_values])
    table[np.isnan(differences)] = NA
    if df < 2:  # there is no quantile, and in R's upper limits its NaN hides the NA of an empty cell
        table[:, 2] = np.nan
    rows = [f"{names[one]}-{names[other]}" for one, other in zip(later.tolist(), earlier.tolist())]
    return named_matrix(table, rows, _COLUMNS)
