"""Tukey's five numbers, and the summaries of tables, lists and results that count as the data they hold."""

from __future__ import annotations

import numpy as np

from rformula.base.numbers import NA
from rformula.models.classical.independence import TableSummary, table_summary
from rformula.models.descriptions import TRAITS, ListSummary, Summary, describe
from rformula.numerics.boxes import five_number_ranks
from rformula.printing.descriptions import list_columns
from rformula.scripts.commands.statistics.arguments import numbers_in
from rformula.scripts.registry import command, method
from rformula.values.coercion import as_factor
from rformula.values.from_python import data_form
from rformula.values.vectors import Value, Vector, doubles, logicals, matrix


@command
def fivenum(x: Vector, na_rm: bool = True) -> Vector:
    values = numbers_in(x)
    ranking = np.argsort(values, kind="stable")[: np.count_nonzero(~np.isnan(values))]
    count = len(ranking)
    if not count or (count < len(x) and not na_rm):
        return logicals(np.full(5, NA))
    below, above = (x.take(ranking[ranks]) for ranks in five_number_ranks(count))
    return doubles((below.data + above.data) / 2, below.names)


@method("summary", "anova", "coeftest", "formula", "htest", "logLik", "summary.lm", "TukeyHSD")
def summary_of_data(object: Value, *, digits: int | None = None) -> Summary:
    return describe(object, digits)


@command("summary.factor")
def summary_of_levels(object: Vector, maxsum: int = 100) -> Summary:
    """Called by this name, it counts the values of any vector."""
    return describe(as_factor(object), maxsum=maxsum)


@data_form.register
def _list_table(summary: ListSummary) -> Vector:
    cells = np.array(list_columns(summary), object).T
    return matrix(cells, summary.names, TRAITS, "character").with_attributes({"class": summary.r_class})


@command("summary.table")
@method("summary", "table")
def summary_table(object: Vector) -> TableSummary:
    return table_summary(object)
