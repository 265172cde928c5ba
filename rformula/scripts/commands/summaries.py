"""The summary of a result that has none of its own, and so is described as the data it holds."""

from __future__ import annotations

from rformula.models.descriptions import Summary, describe
from rformula.scripts.registry import method
from rformula.values.vectors import Value


@method("summary", "anova", "formula", "htest")
def summary_of_data(object: Value, *, digits: int | None = None) -> Summary:
    return describe(object, digits)
