"""A fit's terms as tables over their cells, which both `model_tables` and `TukeyHSD` start from."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.evaluation.builtins.summaries import average
from rformula.models.linear.fit import LinearModel
from rformula.models.linear.multivariate import MultivariateModel
from rformula.models.variance.replication import Cells, CellTable
from rformula.numerics.least_squares import SmallSolution


class Projections:
    """What each term adds to the fitted values, averaged over the cells of a term."""

    def __init__(self, fit: LinearModel, drop_unused: bool = False) -> None:
        if isinstance(fit, MultivariateModel):
            raise RFormulaError("'model.tables' is not implemented for multiple responses")
        self._fit, self._design = fit, fit.design.in_memory()
        self._rows = fit.solution.rows_by_term(fit.design.layout.assign)
        self._numbers = {fit.terms.label_of(number): number for number in self._rows if number}
        self.cells = {
            label: Cells(self._design.frame, fit.terms.members[number - 1], drop_unused)
            for label, number in self._numbers.items()
        }

    def _sum_of(self, numbers: Collection[int]) -> Floats:
        solution = self._fit.solution
        if isinstance(solution, SmallSolution) and not self._fit.is_weighted:
            # Column by column and then term by term, which rounds as R does: means often lie on a tie.
            each = np.eye(self._design.size, solution.rank) * solution.effects[:, 0]
            terms = [_row_sums(solution.reflections.rotated(each[:, self._rows[n]])) for n in numbers]
            return _row_sums(np.transpose(terms))
        rows = [row for number in numbers for row in self._rows[number]]
        coefficients = np.zeros(solution.predictors)
        coefficients[solution.kept] = solution.inverse_factor[:, rows] @ solution.effects[rows, 0]
        return self._design.times(coefficients)

    def grand_mean(self) -> float:
        return average(self._sum_of([0]))

    def effects(self, label: str) -> CellTable:
        return self.cells[label].means(self._sum_of([self._numbers[label]]))

    def means(self, label: str) -> CellTable:
        """The effects of the term and of all those that it contains."""
        members = [(), *self._fit.terms.members]
        own = set(members[self._numbers[label]])
        return self.cells[label].means(self._sum_of([n for n in self._rows if own.issuperset(members[n])]))


def _row_sums(columns: Floats) -> Floats:
    return np.asfortranarray(columns) @ np.ones(columns.shape[1])


def projections_of(fit: LinearModel) -> Projections:
    """Those of a fit with no strata, with R's errors where it cannot tabulate them."""
    if not fit.terms.members and (fit.design.size > 1 or not fit.terms.intercept):
        message = "invalid type (NULL) for 'times' (must be a vector)"
        raise RFormulaError(message, hint="The model has no terms to tabulate.")
    if fit.observations < fit.design.size:
        message = "number of items to replace is not a multiple of replacement length"
        raise RFormulaError(message, hint="Some weights are zero. Leave those rows out with 'subset'.")
    projections = Projections(fit, drop_unused=True)
    for cells in projections.cells.values():
        cells.check_vectors()
    return projections


def error_variance(fit: LinearModel) -> float:
    """As in R's tables and Tukey's intervals, it takes no account of weights."""
    if not fit.is_weighted or not fit.df_residual:
        return fit.residual_variance
    return float(np.square(fit.residuals_of(fit.design.in_memory())).sum()) / fit.df_residual
