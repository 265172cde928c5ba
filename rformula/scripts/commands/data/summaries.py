"""The summaries of tables and lists, and of results that count as the data they hold."""

from __future__ import annotations

from functools import reduce
from math import log10

import numpy as np
from scipy.special import chdtrc

from rformula.base.errors import RFormulaError
from rformula.base.notation import format_number
from rformula.base.options import current_options
from rformula.evaluation.builtins.logic import compare
from rformula.evaluation.builtins.operands import as_dots
from rformula.evaluation.builtins.summaries import all_
from rformula.models.descriptions import TRAITS, ListSummary, Summary, describe
from rformula.printing.descriptions import list_columns
from rformula.printing.layout import format_pvalues
from rformula.printing.values import value_lines
from rformula.scripts.records import field, printer, record, show
from rformula.scripts.registry import command, method
from rformula.values.coercion import as_factor
from rformula.values.from_python import data_form
from rformula.values.vectors import Value, Vector, doubles, integers, matrix

_FEWEST_EXPECTED = 5  # cases in a cell, for the chi-squared approximation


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
def summary_table(object: Vector) -> Vector:
    counts = object.array
    total, axes = counts.sum(), range(counts.ndim)
    fields: dict[str, Value] = {
        "n_vars": integers(counts.ndim),
        "n_cases": Vector(object.kind, np.array([total])),
    }
    if counts.ndim > 1:
        shares = [counts.sum(axis=tuple(other for other in axes if other != axis)) / total for axis in axes]
        expected = total * reduce(np.multiply.outer, shares)
        statistic = ((counts - expected) ** 2 / expected).sum()
        df = counts.size - 1 - sum(size - 1 for size in counts.shape)
        fields |= {
            "statistic": doubles(statistic),
            "parameter": doubles(df),
            "approx_ok": all_(as_dots(compare(">=", doubles(expected), doubles(_FEWEST_EXPECTED)))),
            "p_value": doubles(chdtrc(df, statistic) if df or np.isnan(statistic) else 1),
            "call": object.attributes.get("call"),
        }
    return record("summary.table", **fields)


@printer("summary.table")
def print_summary_table(x: Vector, digits: int | None = None) -> None:
    def number(name: str) -> float:
        return field(x, name).data[0]

    digits = digits or max(1, current_options().digits - 3)
    if number("n.vars") > 1 and (call := field(x, "call")) is not None:
        show("Call: " + "\n".join(value_lines(call)))
    show(
        f"Number of cases in table: {format_number(number('n.cases'))} ",
        f"Number of factors: {number('n.vars'):.0f} ",
    )
    if number("n.vars") > 1:
        decimals = round(digits - log10(number("statistic"))) if number("statistic") > 0 else 0
        statistic = round(number("statistic"), max(decimals, 0))
        show(
            "Test for independence of all factors:",
            f"\tChisq = {format_number(statistic)}, df = {format_number(number('parameter'))}, "
            f"p-value = {format_pvalues([number('p.value')], digits, eps=0)[0]}",
        )
        if np.isnan(number("approx.ok")):
            hint = "The table has no cases, or a count is missing."
            raise RFormulaError("missing value where TRUE/FALSE needed", hint=hint)
        if not number("approx.ok"):
            show("\tChi-squared approximation may be incorrect")
