"""The printed forms of contingency tables, pairwise comparisons and power calculations."""

from __future__ import annotations

from math import log10

import numpy as np

from rformula.base.notation import format_number, format_numbers
from rformula.base.options import current_options
from rformula.base.result import printed_lines
from rformula.models.classical.htest import Count
from rformula.models.classical.independence import TableSummary
from rformula.models.classical.pairwise import PairwiseTest
from rformula.models.classical.power import PowerCalculation
from rformula.printing.layout import format_pvalues
from rformula.printing.values import value_lines
from rformula.values.tables import Table
from rformula.values.vectors import matrix


@printed_lines.register
def _table_lines(table: Table) -> list[str]:
    return value_lines(table.vector)


@printed_lines.register
def _table_summary_lines(summary: TableSummary, digits: int | None = None) -> list[str]:
    total = summary.n_cases
    cases = f"{total:.0f}" if isinstance(total, Count) and total == total else format_number(total)
    lines = [] if summary.call is None else ["Call: " + "\n".join(value_lines(summary.call))]
    lines += [f"Number of cases in table: {cases} ", f"Number of factors: {summary.n_vars:.0f} "]
    if summary.statistic is None or summary.p_value is None:
        return lines
    digits = digits or max(1, current_options().digits - 3)
    decimals = max(round(digits - log10(summary.statistic)), 0) if summary.statistic > 0 else 0
    (p_value,) = format_pvalues([summary.p_value], digits, eps=0)
    statistic = format_number(round(summary.statistic, decimals))
    lines += [
        "Test for independence of all factors:",
        f"\tChisq = {statistic}, df = {format_number(summary.parameter or 0)}, p-value = {p_value}",
    ]
    return lines if summary.approx_ok else [*lines, "\tChi-squared approximation may be incorrect"]


@printed_lines.register
def _pairwise_lines(test: PairwiseTest, digits: int | None = None) -> list[str]:
    frame = test.to_frame()
    p = frame.to_numpy()
    cells = np.full(p.shape, "-", object)
    cells[p == p] = format_pvalues(
        p[p == p], max(current_options().digits - 5, 1) if digits is None else digits
    )
    return [
        "",
        f"\tPairwise comparisons using {test.method}".rstrip() + " ",
        "",
        f"data:  {test.data_name} ",
        "",
        *value_lines(matrix(cells, frame.index, frame.columns, "character"), quote=False),
        "",
        f"P value adjustment method: {test.p_adjust_method} ",
    ]


@printed_lines.register
def _power_lines(result: PowerCalculation, digits: int | None = None) -> list[str]:
    lines = ["", f"     {result.method} ", ""]
    for name, value in result.quantities.items():
        cells = [value] if isinstance(value, str) else format_numbers(np.atleast_1d(value), digits)
        lines.append(f"{name:>15} = {', '.join(cell.strip() for cell in cells)}")
    return [*lines, "", *([f"NOTE: {result.note}", ""] if result.note else [])]
