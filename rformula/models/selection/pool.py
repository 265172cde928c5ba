"""The models that a search visits, each taken from a fit at hand wherever one holds its columns and rows."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from rformula.design.building import designed
from rformula.design.designs import Rows
from rformula.design.formulas import Formula
from rformula.design.layout import Categorical, Numeric, reduced_factors
from rformula.design.terms import Terms
from rformula.evaluation.environments import Environment
from rformula.models.fits import Fit
from rformula.models.linear.fit import LinearModel
from rformula.models.refitting import data_with_new_columns, refit
from rformula.models.selection.scopes import Term, TermLabels, extended, labels_of
from rformula.numerics.least_squares import RANK_TOLERANCE, Solution

# A term with whether each of its factors takes contrasts, which depends on the other terms present.
Coded = frozenset[tuple[str, bool]]
_UPPER_GROWTH = 4  # an upper model with more times the terms that are needed now is not worth one pass


class _Unfitted(NamedTuple):
    """A generalised model's candidates need only the design, whose own fit would be wasted and might fail."""

    terms: Terms
    design: Rows


@dataclass(frozen=True, eq=False)
class Model:
    """Some terms, and the columns of `source` that make their design."""

    terms: Terms
    source: Any  # a fit of either kind, or an `_Unfitted`
    columns: dict[Term, list[int]]  # for each term in order, with the intercept as the empty one

    @classmethod
    def of(cls, fit: Fit | _Unfitted) -> Model:
        by_number: list[list[int]] = [[] for _ in range(len(fit.terms.members) + 1)]
        for column, number in enumerate(fit.design.layout.assign):
            by_number[number].append(column)
        return cls(fit.terms, fit, dict(zip([frozenset(), *labels_of(fit.terms)], by_number)))

    @cached_property
    def labels(self) -> TermLabels:
        return labels_of(self.terms)

    @property
    def is_fitted(self) -> bool:
        return self.terms is self.source.terms

    @cached_property
    def solution(self) -> Solution:
        if self.is_fitted:
            return self.source.solution
        return self.source.solution.restricted([own for group in self.columns.values() for own in group])

    @cached_property
    def own_columns(self) -> dict[Term, list[int]]:
        """Each term's columns in `solution`."""
        end = 0
        return {term: list(range(end, end := end + len(group))) for term, group in self.columns.items()}

    @property
    def rows(self) -> int:
        return self.source.design.size

    @property
    def df_residual(self) -> int:
        return self.source.observations - self.solution.rank

    @property
    def deviance(self) -> float:
        if not isinstance(self.source, LinearModel):
            return self.source.deviance
        return self.solution.rss if self.df_residual else 0.0


class _Source:
    """A fit as a supplier of columns."""

    def __init__(self, fit: Fit | _Unfitted) -> None:
        self.fit = fit
        self.variables = dict(zip(fit.terms.variable_labels, fit.design.layout.variables))
        intercept, *groups = Model.of(fit).columns.values()
        self.intercept, self.groups = intercept, dict(zip(self._coded(fit.terms), groups))

    def _coded(self, terms: Terms) -> list[Coded]:
        names = terms.variable_labels
        kinds = [self.variables.get(name, Numeric()) for name in names]
        return [
            frozenset(
                [(names[i], flag and isinstance(kinds[i], Categorical)) for i, flag in zip(term, flags)]
            )
            for term, flags in zip(terms.members, reduced_factors(terms, kinds))
        ]

    def model(self, terms: Terms) -> Model | None:
        """Fewer variables may bring back rows that missing values took out, and then a fit is no guide."""
        if self.fit.design.omitted_count and self.variables.keys() != set(terms.variable_labels):
            return None
        if terms.response_term:  # R's warning of it tells its place in these very terms
            return None
        coded = self._coded(terms)
        if not all(term in self.groups for term in coded):
            return None
        columns = {frozenset([name for name, _ in term]): self.groups[term] for term in coded}
        return Model(terms, self.fit, {frozenset(): self.intercept, **columns})


class Pool:
    """The fits that a search has made so far, and the means to make more."""

    def __init__(self, start: Fit, caller: Environment, upper: TermLabels | None = None) -> None:
        self._start, self._caller, self._upper = start, caller, upper
        self._is_linear = isinstance(start, LinearModel)
        self._sources = [_Source(start)]

    def fit(self, terms: Terms, **changes: Any) -> Any:
        return refit(self._start, Formula(terms.tree), changes, caller=self._caller)

    def model(self, terms: Terms) -> Model:
        """A model to move to. A generalised one, or one with a rank rule of its own, has to be fitted."""
        settings = self._start.setup.settings
        # Only a fit warns of contrasts whose factor has gone.
        if self._is_linear and settings["tol"] == RANK_TOLERANCE and settings["contrasts"] is None:
            return self._known(terms) or Model.of(self._add(self.fit(terms)))
        return Model.of(self.fit(terms))

    def combined(self, terms: Terms) -> Model:
        """A design from which to take columns, on the rows that all of its terms can use."""
        found = self._known(terms)
        if found is None and self._upper and len(self._upper) <= _UPPER_GROWTH * len(terms.members):
            upper, self._upper = extended(terms, self._upper.values()), None
            if not upper.response_term:
                self._supplier(upper)
            found = self._known(terms)
        return found or Model.of(self._supplier(terms))

    def _supplier(self, terms: Terms) -> Fit | _Unfitted:
        if self._is_linear:
            return self._add(self.fit(terms, singular_ok=True))
        setup, data = self._start.setup, data_with_new_columns(self._start, terms, {}, self._caller)
        request = replace(
            setup.request, terms=terms, data=data, scope=setup.request.scope.in_front_of(self._caller)
        )
        with designed(request, setup.settings["contrasts"]) as (design, _):
            return self._add(_Unfitted(terms, design))

    def _add(self, fit: Fit | _Unfitted) -> Fit | _Unfitted:
        self._sources.append(_Source(fit))
        return fit

    def _known(self, terms: Terms) -> Model | None:
        return next(filter(None, (source.model(terms) for source in self._sources)), None)
