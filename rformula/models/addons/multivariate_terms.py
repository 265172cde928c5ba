"""What car's `Anova` returns for several responses, and its summary."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rformula.base.numbers import Floats
from rformula.base.result import Result
from rformula.models.linear.multivariate import MultivariateModel
from rformula.models.tables import AnovaTable
from rformula.numerics.multivariate import STATISTICS


@dataclass(frozen=True, eq=False, repr=False)
class Hypotheses(Result):
    """Each term's sums of squares and products, with its degrees of freedom."""

    fit: MultivariateModel
    kind: str  # "II" or "III"
    terms: Mapping[str, tuple[Floats, int]]

    r_class = ("summary.Anova.mlm",)

    def _columns(self, test: str, terms: list[tuple[Floats, int]]) -> dict[str, Any]:
        tests = self.fit.tests(test, terms)
        return {"Df": [df for _, df in terms], "test stat": tests.pop(test), **tests}

    def by_term(self, test: str) -> MultivariateTable:
        heading = f"\nType {self.kind} MANOVA Tests: {test} test statistic"
        table = MultivariateTable.of([heading], list(self.terms), self._columns(test, [*self.terms.values()]))
        return replace(table, hypotheses=self)

    def by_statistic(self, term: str) -> AnovaTable:
        rows = [self._columns(test, [self.terms[term]]) for test in STATISTICS]
        columns = {name: np.concatenate([row[name] for row in rows]) for name in rows[0]}
        return AnovaTable.of([f"\nMultivariate Tests: {term}"], list(STATISTICS), columns)


@dataclass(frozen=True, eq=False, repr=False)
class MultivariateTable(AnovaTable):
    hypotheses: Any = None

    r_class = ("Anova.mlm",)

    def summary(self) -> Hypotheses:
        return self.hypotheses
