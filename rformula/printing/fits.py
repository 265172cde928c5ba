"""The sections that the printed forms of all fits share."""

from __future__ import annotations

from typing import Any

import numpy as np

from rformula.base.checks import check_flags
from rformula.base.notation import format_number, format_numbers
from rformula.base.numbers import NA, Floats
from rformula.base.rounding import round_decimals
from rformula.models.fits import Fit
from rformula.models.linear.multivariate import MultivariateModel
from rformula.models.linear.summary import FitSummary
from rformula.printing.coefficients import coefficient_lines
from rformula.printing.layout import named_vector_lines, single_quoted, table_lines
from rformula.printing.values import value_lines
from rformula.values.vectors import texts

QUARTILE_NAMES = ("Min", "1Q", "Median", "3Q", "Max")
_SYMBOLS = {0.3: " ", 0.6: ".", 0.8: ",", 0.9: "+", 0.95: "*", 1: "B"}  # for correlations up to each size


def estimate_lines(fit: Fit, digits: int) -> list[str]:
    coefficients = fit.solution.coefficients()
    cells = format_numbers(coefficients.ravel(order="F"), digits)
    if not fit.is_decomposed:
        return value_lines(texts(cells[: len(coefficients)]), quote=False, print_gap=2)
    if not isinstance(fit, MultivariateModel):
        return named_vector_lines(fit.column_names, cells, gap=2)
    columns = np.reshape(cells, coefficients.shape[::-1]).tolist()
    return table_lines(fit.column_names, fit.response_names, columns, right=False, gap=2)


def significant(value: float, digits: int) -> float:
    """R's `signif` of one number."""
    return float(f"{value:.{max(digits, 1)}g}") if value == value else value


def coefficient_section(summary: FitSummary, digits: int, **style: Any) -> list[str]:
    names = summary.fit.column_names
    if not names:
        return ["No Coefficients"]
    table, aliased = summary.table, len(names) - summary.fit.rank
    if aliased:
        table = np.full((len(names), 4), NA)
        table[summary.fit.solution.kept] = summary.table
    title = f"Coefficients: ({aliased} not defined because of singularities)" if aliased else "Coefficients:"
    names = names if summary.fit.is_decomposed else ()
    return [title, *coefficient_lines(names, summary.column_titles, table, digits, **style)]


def missingness_lines(fit: Fit, template: str = "  ({})") -> list[str]:
    return omitted_rows_lines(fit.design.omitted_count, template)


def omitted_rows_lines(count: int, template: str) -> list[str]:
    message = f"{count} observation{'s' * (count > 1)} deleted due to missingness"
    return [template.format(message)] if count else []


def correlation_lines(summary: FitSummary, digits: int, in_symbols: bool | None) -> list[str]:
    """The lower triangle of the coefficients' correlations."""
    check_flags(symbolic_cor=in_symbols)
    if not summary.with_correlation or summary.fit.rank < 2:
        return []
    names = summary.fit.kept_names
    correlations = np.asarray(summary.correlation, float)
    if summary.in_symbols if in_symbols is None else in_symbols:
        return ["", "Correlation of Coefficients:", *_symbol_lines(names, np.abs(correlations))]
    values = round_decimals(correlations.ravel(), 2)
    cells = np.reshape(format_numbers(values, digits, nsmall=2), (len(names), len(names))).tolist()
    columns = [
        [cells[row][column] if row > column else "" for row in range(1, len(names))]
        for column in range(len(names) - 1)
    ]
    return ["", "Correlation of Coefficients:", *table_lines(names[1:], names[:-1], columns, right=False)]


def _symbol_lines(names: list[str], sizes: Floats) -> list[str]:
    """R's `symnum`."""
    symbols = np.array([*_SYMBOLS.values(), "1", "?"])[np.searchsorted([*_SYMBOLS, np.inf], sizes)]
    symbols[sizes > 1 - 1e-5] = "1"
    symbols[np.triu_indices(len(names), 1)] = ""
    legend = "0" + "".join(f" {single_quoted(mark)} {format_number(top)}" for top, mark in _SYMBOLS.items())
    legend += f" \\t    ## NA: {single_quoted('?')}" * bool(np.isnan(sizes).any())
    table = table_lines(names, [""] * len(names), symbols.T.tolist(), right=False)
    return [*table, 'attr(,"legend")', f"[1] {legend}"]
