"""Each term's own part of a linear predictor: R's `predict(type = "terms")`."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.design.designs import FEW_ROWS, Design, Rows
from rformula.evaluation.builtins.indexing import positions
from rformula.models.fits import Fit
from rformula.models.tables import by_title
from rformula.numerics.elementary import summed
from rformula.values.from_python import as_vector
from rformula.values.vectors import Vector, doubles, matrix


@np.errstate(all="ignore")
def term_contributions(
    fit: Fit, design: Rows, chosen: Any = None, plus: Callable[[Design], Floats] | None = None
) -> Vector:
    """Each term's part of the prediction, about its mean over the rows of the fit.

    `plus` gives residuals to add to each, which makes them partial residuals.
    """
    coefficients, means = fit.solution.coefficients(aliased=0)[:, 0], _column_means(fit)
    values = _table(fit, design, chosen, means, lambda rows, own: rows @ coefficients[own], plus)
    is_padded = design is fit.design and values.row_count > design.size
    if is_padded or (plus and not fit.terms.members):  # R then loses the constant
        return values
    return values.with_attributes({"constant": doubles(summed(means * coefficients))})


def term_leverages(fit: Fit, design: Rows, chosen: Any) -> Vector:
    """The variance of each of those parts, where that of the errors is one."""
    if fit.terms.members:
        fit.check_decomposed()
    roots = dict(zip(fit.solution.kept, fit.solution.inverse_factor))

    def leverages(rows: Floats, own: list[int]) -> Floats:
        return squared_lengths(rows @ np.reshape([roots[column] for column in own], (len(own), fit.rank)))

    return _table(fit, design, chosen, _column_means(fit), leverages)


def squared_lengths(rows: Floats) -> Floats:
    return np.einsum("ij,ij->i", rows, rows)


def term_columns(fit: Fit, chosen: Any) -> dict[str, list[int]]:
    """The columns that are not aliased, for the terms that `chosen` indexes as in R, or for all."""
    labels = fit.terms.term_labels
    if fit.terms.response_term and fit.column_names:
        count = len(labels) + fit.terms.intercept
        message = f"invalid 'labels'; length {count} should be 1 or {count - 1}"
        raise RFormulaError(message, hint="The model has its response among its terms.")
    kept, rows = fit.solution.kept, fit.solution.rows_by_term(fit.design.layout.assign)
    columns = {label: [kept[row] for row in rows.get(n, ())] for n, label in enumerate(labels, start=1)}
    if chosen is None or not columns:
        return columns
    places = positions(as_vector(chosen, "terms"), len(labels), labels)
    if (places < 0).any():
        raise RFormulaError("subscript out of bounds", hint=f"The terms are {', '.join(labels)}.")
    return by_title((labels[place], columns[labels[place]]) for place in places.tolist())


@np.errstate(all="ignore")
def _column_means(fit: Fit) -> Floats:
    """Zeros, if there is no intercept to take up the means."""
    if not fit.terms.intercept:
        return np.zeros(len(fit.column_names))

    def sums(part: Design) -> Floats:
        if part.size <= FEW_ROWS:
            return part.whole.filled().sum(0, np.longdouble)
        total = np.zeros(len(fit.column_names))
        return sum((block.products_with(np.ones((1, block.size)))[:, 0] for _, block in part.blocks()), total)

    return (fit.design.reduce(sums, operator.add) / fit.design.size).astype(float)


def _table(
    fit: Fit,
    design: Rows,
    chosen: Any,
    means: Floats,
    work: Callable[[Floats, list[int]], Floats],
    plus: Callable[[Design], Floats] | None = None,
) -> Vector:
    """A column for each term, which `work` makes from the term's centred columns and their positions."""
    columns = term_columns(fit, chosen)

    def of_rows(rows: Floats) -> Floats:
        each = [work(rows[:, own] - means[own], own) for own in columns.values()]
        return np.reshape(each, (-1, len(rows))).T

    def of_part(part: Design) -> Vector:
        values = part.over_rows(of_rows, len(columns))
        return matrix(values if plus is None else values + plus(part)[:, None], None, list(columns))

    if fit.terms.members:
        return design.per_row(of_part)
    # With no terms, R's table has the rows of the fit, and no names.
    return fit.design.per_row(of_part, design is fit.design).with_attributes({"dimnames": (None, None)})
