"""Tables of a fit's effects and means."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError, choose, warn
from rformula.base.numbers import NA, Floats
from rformula.base.result import Result
from rformula.evaluation.functions import builtin
from rformula.models.dispatch import no_method
from rformula.models.linear.anova import term_effects
from rformula.models.linear.fit import LinearModel
from rformula.models.linear.multivariate import MultivariateModel
from rformula.models.variance.fit import Aov
from rformula.models.variance.partition import INTERCEPT
from rformula.models.variance.replication import Cells, CellTable, replication_of
from rformula.models.variance.strata import StratifiedFit
from rformula.values.coercion import as_texts
from rformula.values.from_python import as_vector
from rformula.values.lists import NamedList

GRAND_MEAN = "Grand mean"
_NO_MEAN = "argument is not numeric or logical: returning NA, since strata need an intercept for their means"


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

    def __init__(self, fit: LinearModel, drop_unused: bool = False) -> None:
        if isinstance(fit, MultivariateModel):
            raise RFormulaError("'model.tables' is not implemented for multiple responses")
        self._fit, self._design, self._rows = fit, fit.design.in_memory(), term_effects(fit)
        self._numbers = {fit.terms.term_labels[number - 1]: number for number in self._rows if number}
        self.cells = {
            label: Cells(self._design.frame, fit.terms.members[number - 1], drop_unused)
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


def projections_of(fit: LinearModel) -> Projections:
    if not fit.terms.members:
        message = "invalid type (NULL) for 'times' (must be a vector)"
        raise RFormulaError(message, hint="The model has no terms to tabulate.")
    projections = Projections(fit, drop_unused=True)
    for cells in projections.cells.values():
        cells.check_vectors()
    return projections


def error_variance(fit: LinearModel) -> float:
    """As in R's tables and Tukey's intervals, it takes no account of weights."""
    if not fit.is_weighted or not fit.df_residual:
        return fit.residual_variance
    return float(np.square(fit.residuals_of(fit.design.in_memory())).sum()) / fit.df_residual


def _stratum_variances(fit: StratifiedFit) -> dict[str, float]:
    """The residual mean square of the stratum in which each term is estimated."""
    return {
        label: stratum.deviance() / (stratum.df_residual or np.nan)
        for stratum in fit.values()
        for label in stratum.partition.effects
    }


def _strata_counts(fit: StratifiedFit) -> Counter[str]:
    return Counter(label for name, own in fit.items() if name != INTERCEPT for label in own.partition.rows)


def _in_several_strata(fit: StratifiedFit) -> list[str]:
    """The terms that are estimated in more than one stratum. As in R, they must have orthogonal columns."""
    shared = [label for label, count in _strata_counts(fit).items() if count > 1]
    for own in (stratum.partition for stratum in fit.values()):
        for label, rows in own.rows.items():
            block = np.square(own.solution.factor[np.ix_(rows, rows)])
            if label in shared and block.sum() > 1.01 * block.trace():
                message = "eff.aovlist: non-orthogonal contrasts would give an incorrect answer"
                raise RFormulaError(message, hint=f"{label} is estimated in more than one stratum.")
    return shared


def _without_tables(fit: StratifiedFit, shared: list[str], type: str, se: bool) -> ModelTables:
    """R stops at a term that lies in several strata, or if all of them do leaves out their tables."""
    cause = f"{shared[0]} is estimated in more than one stratum"
    terms = [own.partition.rows for name, own in fit.items() if name != INTERCEPT and own.rank]
    if False in (shares := [not set(shared).isdisjoint(own) for own in terms]):
        # R stumbles over a stratum with no such term, in words that depend on what follows it.
        is_last = True not in shares[shares.index(False) :]
        words = "'x' must be an array of at least two dimensions", "incorrect number of subscripts on matrix"
        raise RFormulaError(words[not is_last], hint=f"{cause}.")
    if len(shared) < len(_strata_counts(fit)):
        raise RFormulaError("design is unbalanced so cannot proceed", hint=f"{cause}.")
    warn("first element used of 'length.out' argument")
    warn(f"coercing argument of type 'double' to logical: {cause}, and gets no table")
    counts = replication_of(Projections(fit.pooled).cells)
    if type == "means" and INTERCEPT not in fit.results:
        warn(_NO_MEAN)
    if se and type == "means":
        warn("SEs for type 'means' are not yet implemented")
    elif se and isinstance(counts, pd.Series):
        raise RFormulaError("subscript out of bounds", hint=f"{cause}.")
    mean = fit[INTERCEPT].partition.solution.estimates[0, 0] if INTERCEPT in fit.results else NA
    return ModelTables(type, NamedList({GRAND_MEAN: mean} if type == "means" else {}), counts, None)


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
    fit = x.pooled_as_estimated() if isinstance(x, StratifiedFit) else x
    if isinstance(x, StratifiedFit) and (shared := _in_several_strata(x)):
        return _without_tables(x, shared, type, se)
    projections = Projections(fit) if isinstance(x, StratifiedFit) else projections_of(fit)
    cells = _chosen_terms(projections.cells, cterms)
    counts = _strata_replication(fit, cells) if isinstance(x, StratifiedFit) else replication_of(cells)
    is_balanced = isinstance(counts, pd.Series)
    variances = dict.fromkeys(cells, error_variance(fit))
    if isinstance(x, StratifiedFit):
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
    if type == "means" and isinstance(x, StratifiedFit) and not fit.terms.intercept:
        warn(_NO_MEAN)
        unknown = {label: replace(own, values=np.full(len(own.values), NA)) for label, own in tables.items()}
        tables = NamedList({GRAND_MEAN: NA, **unknown})
    errors = None
    if se and not len(counts) and type == "effects" and not isinstance(x, StratifiedFit):
        raise RFormulaError("non-numeric argument to mathematical function", hint="No term is a factor.")
    if se and is_balanced:
        scale = 2 if type == "means" else 1
        errors = NamedList({label: (scale * variances[label] / n) ** 0.5 for label, n in counts.items()})
    elif se:
        print("Design is unbalanced - use se.contrast() for se's", file=sys.stderr)
    return ModelTables(type, tables, counts, errors)


def _strata_replication(fit: LinearModel, chosen: Collection[str]) -> Any:
    """With strata, R counts the aliased terms too, so they may draw a warning or upset the balance."""
    frame, terms = fit.design.in_memory().frame, fit.terms
    counts = replication_of(
        {label: Cells(frame, own) for label, own in zip(terms.term_labels, terms.members)}
    )
    if isinstance(counts, pd.Series):
        return counts[counts.index.isin(list(chosen))]
    return NamedList({label: counts[label] for label in chosen})


def _chosen_terms(cells: Mapping[str, Cells], cterms: Any) -> Mapping[str, Cells]:
    if cterms is None:
        return cells
    wanted = as_texts(as_vector(cterms, "cterms")).tolist()
    if not set(wanted) <= cells.keys():
        hint = f"The terms are {', '.join(cells)}."
        raise RFormulaError("'cterms' argument must match terms in model object", hint=hint)
    return {label: cells[label] for label in wanted}
