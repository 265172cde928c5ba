"""Tables of a fit's effects and means."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.checks import check_flags, choose
from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import NA
from rformula.base.result import Result
from rformula.design.terms import INTERCEPT
from rformula.evaluation.functions import builtin
from rformula.models.dispatch import no_method
from rformula.models.linear.fit import LinearModel
from rformula.models.variance.fit import Aov
from rformula.models.variance.projections import Projections, error_variance, projections_of
from rformula.models.variance.replication import Cells, cells_by_term, replication_of
from rformula.models.variance.strata import StratifiedFit
from rformula.values.coercion import as_texts
from rformula.values.from_python import as_vector
from rformula.values.lists import NamedList

GRAND_MEAN = "Grand mean"
_NO_ERRORS = "SEs for type 'means' are not yet implemented"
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
    check_flags(se=se)
    if (type := choose(type, ("effects", "means", "residuals"), "type")) == "residuals":
        raise RFormulaError("type 'residuals' is not implemented yet")
    return _plain_tables(x, type, se, cterms) if isinstance(x, Aov) else _strata_tables(x, type, se, cterms)


def _plain_tables(fit: Aov, type: str, se: bool, cterms: Any) -> ModelTables:
    projections = projections_of(fit)
    cells = _chosen_terms(projections.cells, cterms)
    counts = replication_of(cells)
    if se and type == "effects" and not len(counts):
        raise RFormulaError("non-numeric argument to mathematical function", hint="No term is a factor.")
    # A difference of two means has twice the variance of one.
    variance = error_variance(fit) * (2 if type == "means" else 1)
    errors = _standard_errors(dict.fromkeys(cells, variance), counts) if se else None
    return ModelTables(type, _tables(projections, cells, type, fit.terms.intercept), counts, errors)


def _strata_tables(fit: StratifiedFit, type: str, se: bool, cterms: Any) -> ModelTables:
    if shared := _in_several_strata(fit):
        return _without_tables(fit, shared, type, se)
    pooled = fit.pooled_as_estimated()
    projections = Projections(pooled)
    cells = _chosen_terms(projections.cells, cterms)
    counts = _strata_replication(pooled, cells)
    tables = _tables(projections, cells, type, pooled.terms.intercept)
    if type == "effects":
        errors = _standard_errors(_stratum_variances(fit), counts) if se else None
        return ModelTables(type, tables, counts, errors)
    if se:
        warn(_NO_ERRORS)
    if not pooled.terms.intercept:
        warn(_NO_MEAN)
        unknown = {label: replace(own, values=np.full(len(own.values), NA)) for label, own in tables.items()}
        tables = NamedList({GRAND_MEAN: NA, **unknown})
    return ModelTables(type, tables, counts, None)


def _tables(projections: Projections, labels: Collection[str], type: str, intercept: bool) -> NamedList:
    if type == "effects":
        return NamedList({label: projections.effects(label) for label in labels})
    grand = {GRAND_MEAN: projections.grand_mean()} if intercept else {}
    return NamedList(grand | {label: projections.means(label) for label in labels})


def _standard_errors(variances: Mapping[str, float], counts: Any) -> NamedList | None:
    if not isinstance(counts, pd.Series):
        print("Design is unbalanced - use se.contrast() for se's", file=sys.stderr)
        return None
    return NamedList({label: (variances[label] / count) ** 0.5 for label, count in counts.items()})


def _stratum_variances(fit: StratifiedFit) -> dict[str, float]:
    """The residual mean square of the stratum in which each term is estimated."""
    return {
        label: stratum.deviance() / (stratum.df_residual or np.nan)
        for stratum in fit.values()
        for label in stratum.partition.rows
    }


def _strata_replication(fit: LinearModel, chosen: Collection[str]) -> Any:
    """With strata, R counts the aliased terms too, so they may draw a warning or upset the balance."""
    counts = replication_of(cells_by_term(fit.design.in_memory().frame, fit.terms))
    if isinstance(counts, pd.Series):
        return counts[counts.index.isin(list(chosen))]
    return NamedList({label: counts[label] for label in chosen})


def _strata_counts(fit: StratifiedFit) -> Counter[str]:
    """In how many strata each term is estimated."""
    return Counter(label for name, own in fit.items() if name != INTERCEPT for label in own.partition.rows)


def _in_several_strata(fit: StratifiedFit) -> list[str]:
    """The terms that are estimated in more than one stratum. As in R, they must have orthogonal columns."""
    shared = [label for label, count in _strata_counts(fit).items() if count > 1]
    for name, stratum in fit.items():
        for label in shared:
            if name != INTERCEPT and label in stratum.partition.rows and not stratum.is_orthogonal(label):
                message = "eff.aovlist: non-orthogonal contrasts would give an incorrect answer"
                raise RFormulaError(message, hint=f"{label} is estimated in more than one stratum.")
    return shared


def _without_tables(fit: StratifiedFit, shared: list[str], type: str, se: bool) -> ModelTables:
    """R stops at a term that lies in several strata, or if all of them do leaves out their tables."""
    cause = f"{shared[0]} is estimated in more than one stratum"
    terms = [own.partition.rows for name, own in fit.items() if name != INTERCEPT and own.rank]
    has_shared = [not set(shared).isdisjoint(own) for own in terms]
    if not all(has_shared):  # R stumbles over a stratum with no such term, in words that depend on the rest
        if any(has_shared[has_shared.index(False) :]):
            raise RFormulaError("incorrect number of subscripts on matrix", hint=f"{cause}.")
        raise RFormulaError("'x' must be an array of at least two dimensions", hint=f"{cause}.")
    if len(shared) < len(_strata_counts(fit)):
        raise RFormulaError("design is unbalanced so cannot proceed", hint=f"{cause}.")
    warn("first element used of 'length.out' argument")
    warn(f"coercing argument of type 'double' to logical: {cause}, and gets no table")
    counts = _strata_replication(fit.pooled, shared)
    if type == "effects":
        if se and isinstance(counts, pd.Series):
            raise RFormulaError("subscript out of bounds", hint=f"{cause}.")
        return ModelTables(type, NamedList(), counts, None)
    if INTERCEPT not in fit.results:
        warn(_NO_MEAN)
    if se:
        warn(_NO_ERRORS)
    mean = fit[INTERCEPT].partition.solution.estimates[0, 0] if INTERCEPT in fit.results else NA
    return ModelTables(type, NamedList({GRAND_MEAN: mean}), counts, None)


def _chosen_terms(cells: Mapping[str, Cells], cterms: Any) -> Mapping[str, Cells]:
    if cterms is None:
        return cells
    wanted = as_texts(as_vector(cterms, "cterms")).tolist()
    if not set(wanted) <= cells.keys():
        hint = f"The terms are {', '.join(cells)}."
        raise RFormulaError("'cterms' argument must match terms in model object", hint=hint)
    return {label: cells[label] for label in wanted}
