"""Tables of a fit's effects and means."""

from __future__ import annotations

import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, choose, warn
from rformula.base.numbers import Floats
from rformula.base.result import Result
from rformula.evaluation.functions import builtin
from rformula.models.dispatch import no_method
from rformula.models.linear.anova import term_effects
from rformula.models.linear.fit import LinearModel
from rformula.models.linear.multivariate import MultivariateModel
from rformula.models.variance.fit import Aov
from rformula.models.variance.replication import Cells, CellTable, replication_of
from rformula.models.variance.strata import StratifiedFit
from rformula.values.coercion import as_texts
from rformula.values.from_python import as_vector
from rformula.values.lists import NamedList

GRAND_MEAN = "Grand mean"


@dataclass(frozen=True, eq=False, repr=False)
class ModelTables(Result):
    """The result of `model_tables`. Index it, or its `tables`, by term."""

    type: str
    tables: NamedList
    n: Any  # as `replications` gives it
    se: NamedList | None

    r_class = ("tables_aov", "list.of")
    r_fields = ("tables", "n", "se")

    def __getitem__(self, key: str) -> Any:
        return getattr(self, key) if key in self.r_fields and key not in self.tables else self.tables[key]


class Projections:
    """What each term adds to the fitted values, averaged over the cells of a term."""

    def __init__(self, fit: LinearModel) -> None:
        if isinstance(fit, MultivariateModel):
            raise RFormulaError("'model.tables' is not implemented for multiple responses")
        self._fit, self._design, self._rows = fit, fit.design.in_memory(), term_effects(fit)
        self._numbers = {fit.terms.term_labels[number - 1]: number for number in self._rows if number}
        self.cells = {
            label: Cells(self._design.frame, fit.terms.members[number - 1])
            for label, number in self._numbers.items()
        }

    def _sum_of(self, numbers: Collection[int]) -> Floats:
        solution = self._fit.solution
        rows = [row for number in numbers for row in self._rows[number]]
        coefficients = np.zeros(solution.predictors)
        coefficients[solution.kept] = solution.inverse_factor[:, rows] @ solution.effects[rows, 0]
        return self._design.times(coefficients)

    def grand_mean(self) -> float:
        return float(self._sum_of([0]).mean())

    def effects(self, label: str) -> CellTable:
        return self.cells[label].means(self._sum_of([self._numbers[label]]))

    def means(self, label: str) -> CellTable:
        """The effects of the term and of all those that it contains."""
        members = [(), *self._fit.terms.members]
        own = set(members[self._numbers[label]])
        return self.cells[label].means(self._sum_of([n for n in self._rows if own.issuperset(members[n])]))


def error_variance(fit: LinearModel) -> float:
    """As in R's tables and Tukey's intervals, it takes no account of weights."""
    if not fit.is_weighted or not fit.df_residual:
        return fit.residual_variance
    return float(np.square(fit.residuals_of(fit.design.in_memory())).sum()) / fit.df_residual


def _stratum_variances(fit: StratifiedFit) -> dict[str, float]:
    """The residual mean square of the stratum in which each term is estimated."""
    variances: dict[str, float] = {}
    for stratum in fit.values():
        for label in stratum.partition.effects:
            if label in variances:
                hint = f"{label} is estimated in more than one stratum."
                raise RFormulaError("design is unbalanced so cannot proceed", hint=hint)
            variances[label] = stratum.deviance() / (stratum.df_residual or np.nan)
    return variances


@builtin
def model_tables(x: Any, type: str = "effects", se: bool = False, cterms: Any = None) -> ModelTables:
    """Tables of the "effects" or "means" of an `aov` fit's terms, or of those in `cterms`.

    With `se`, a balanced design gets the standard errors of the effects, or of differences of means.

    >>> from rformula import aov, model_tables
    >>> from rformula.datasets import warpbreaks
    >>> print(round(model_tables(aov("breaks ~ wool + tension", warpbreaks), "means")["wool"]["A"], 3))
    31.037
    """
    if not isinstance(x, Aov | StratifiedFit):
        raise no_method(x, "model.tables")
    if (type := choose(type, ("effects", "means", "residuals"), "type")) == "residuals":
        raise RFormulaError("type 'residuals' is not implemented yet")
    fit = x.pooled if isinstance(x, StratifiedFit) else x
    projections = Projections(fit)
    cells = _chosen_terms(projections.cells, cterms)
    counts = replication_of(cells)
    is_balanced = isinstance(counts, pd.Series)
    variances = dict.fromkeys(cells, error_variance(fit))
    if isinstance(x, StratifiedFit):
        if not is_balanced:
            raise RFormulaError("design is unbalanced so cannot proceed")
        variances = _stratum_variances(x)
        if se and type == "means":
            warn("SEs for type 'means' are not yet implemented")
            se = False
    tables = NamedList(
        {GRAND_MEAN: projections.grand_mean()} if type == "means" and fit.terms.intercept else {}
    )
    tables |= {
        label: (projections.means if type == "means" else projections.effects)(label) for label in cells
    }
    errors = None
    if se and is_balanced:
        scale = 2 if type == "means" else 1
        errors = NamedList({label: (scale * variances[label] / n) ** 0.5 for label, n in counts.items()})
    elif se:
        print("Design is unbalanced - use se.contrast() for se's", file=sys.stderr)
    return ModelTables(type, tables, counts, errors)


def _chosen_terms(cells: Mapping[str, Cells], cterms: Any) -> Mapping[str, Cells]:
    if cterms is None:
        return cells
    wanted = as_texts(as_vector(cterms, "cterms")).tolist()
    if not set(wanted) <= cells.keys():
        hint = f"The terms are {', '.join(cells)}."
        raise RFormulaError("'cterms' argument must match terms in model object", hint=hint)
    return {label: cells[label] for label in wanted}
