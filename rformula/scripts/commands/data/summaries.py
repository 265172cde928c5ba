"""Summaries of lists, and of results that have none of their own and count as the data they hold."""

from __future__ import annotations

import numpy as np

from rformula.models.descriptions import TRAITS, ListSummary, Summary, describe
from rformula.printing.layout import padded
from rformula.scripts.registry import command, method
from rformula.values.coercion import as_factor
from rformula.values.from_python import data_form
from rformula.values.vectors import Value, Vector, matrix


@method("summary", "anova", "coeftest", "formula", "htest", "logLik", "summary.lm", "TukeyHSD")
def summary_of_data(object: Value, *, digits: int | None = None) -> Summary:
    return describe(object, digits)


@command("summary.factor")
def summary_of_levels(object: Vector, maxsum: int = 100) -> Summary:
    """Called by this name, it counts the values of any vector."""
    return describe(as_factor(object), maxsum=maxsum)


@data_form.register
def _list_table(summary: ListSummary) -> Vector:
    sizes = padded([str(size) for size, _, _ in summary.items], right=True)
    cells = np.array([[size, *others] for size, (_, *others) in zip(sizes, summary.items)], object)
    return matrix(cells, summary.names, TRAITS, "character").with_attributes({"class": summary.r_class})
