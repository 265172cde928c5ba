"""Linear models and their summaries."""

from __future__ import annotations

from math import isnan
from sys import float_info
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import NA, Floats, format_number, format_numbers, round_decimals
from rformula.base.result import printed_lines
from rformula.models.fits import Fit
from rformula.models.likelihood import LogLik
from rformula.models.linear.fit import LinearModel
from rformula.models.linear.multivariate import MultivariateModel
from rformula.models.linear.summary import FitSummary, LinearSummary, factor_response
from rformula.models.tables import ResultList
from rformula.printing.coefficients import c_format, coefficient_lines, model_digits, zapped
from rformula.printing.language import call_lines
from rformula.printing.layout import format_pvalues, named_vector_lines, single_quoted, table_lines
from rformula.printing.values import value_lines
from rformula.values.from_python import as_r
from rformula.values.vectors import texts

QUARTILE_NAMES = ("Min", "1Q", "Median", "3Q", "Max")
_MOST_DF_IN_FULL = 5  # with more residual degrees of freedom, only the residuals' quartiles are shown
# R's errors when it comes to take those quartiles of a response that is a factor.
_NO_QUARTILES = {
    "factor": "(unordered) factors are not allowed",
    "ordered": "'type' must be 1 or 3 for ordered factors",
}
_SYMBOLS = {0.3: " ", 0.6: ".", 0.8: ",", 0.9: "+", 0.95: "*", 1: "B"}  # for correlations up to each size


@printed_lines.register
def _fit_lines(fit: LinearModel, digits: int | None = None) -> list[str]:
    if not fit.column_names:
        return [*call_lines(fit.call), "No coefficients", ""]
    return [*call_lines(fit.call), "Coefficients:", *estimate_lines(fit, model_digits(digits)), ""]


def estimate_lines(fit: Fit, digits: int) -> list[str]:
    coefficients = fit.solution.coefficients()
    cells = format_numbers(coefficients.ravel(order="F"), digits)
    if not fit.is_decomposed:
        return value_lines(texts(cells[: len(coefficients)]), quote=False, print_gap=2)
    if not isinstance(fit, MultivariateModel):
        return named_vector_lines(fit.column_names, cells, gap=2)
    columns = np.reshape(cells, coefficients.shape[::-1]).tolist()
    return table_lines(fit.column_names, fit.response_names, columns, right=False, gap=2)


@printed_lines.register
def _summary_lines(
    summary: LinearSummary,
    digits: int | None = None,
    signif_stars: bool | None = None,
    signif_legend: bool = True,
    eps_Pvalue: float = float_info.epsilon,
    symbolic_cor: bool | None = None,
) -> list[str]:
    fit, digits = summary.fit, model_digits(digits)
    sigma = format_number(significant(summary.sigma, digits))
    is_weighted = fit.weights_vary
    if fit.is_weightless:  # R takes the range of the weights, and has kept none
        warn("no non-missing arguments to min; returning Inf")
        warn("no non-missing arguments to max; returning -Inf")
        is_weighted = True
    lines = [
        *call_lines(fit.call),
        f"{'Weighted ' * is_weighted}Residuals:",
        *_residual_lines(summary, digits),
        "",
        *coefficient_section(
            summary, digits, signif_stars=signif_stars, signif_legend=signif_legend, eps_Pvalue=eps_Pvalue
        ),
        "",
        f"Residual standard error: {sigma} on {summary.df[1]} degrees of freedom",
        *(missingness_lines(fit) if fit.rank else []),
    ]
    if summary.model_df:
        p_value = format_pvalues([summary.f_p_value], digits)[0]
        lines += [
            f"Multiple R-squared:  {c_format(summary.r_squared, digits)},"
            f"\tAdjusted R-squared:  {c_format(summary.adj_r_squared, digits)} ",
            f"F-statistic: {c_format(summary.f_value, digits)} on {format_number(summary.model_df)} and "
            f"{format_number(fit.df_residual)} DF,  p-value: {p_value}",
        ]
    return [*lines, *correlation_lines(summary, digits, symbolic_cor), ""]


def significant(value: float, digits: int) -> float:
    """R's `signif` of one number."""
    return float(f"{value:.{max(digits, 1)}g}") if value == value else value


def _residual_lines(summary: LinearSummary, digits: int) -> list[str]:
    fit, df = summary.fit, summary.df[1]
    if not df:
        return [f"ALL {fit.rank} residuals are 0: no residual degrees of freedom!"]
    if fit.has_factor_response and not fit.is_offset_alone:
        kind = fit.setup.blueprint.classes[0]
        raise factor_response(fit, _NO_QUARTILES[kind] if df > _MOST_DF_IN_FULL else "malformed factor")
    if df <= _MOST_DF_IN_FULL:
        return value_lines(as_r(summary.residuals), digits=digits)
    has_zero_weights = fit.observations < fit.design.size and not fit.design.is_streamed
    if (isnan(summary.variance) and fit.df_residual) or (has_zero_weights and summary.residuals.hasnans):
        hint = "A residual is not a number. Leave its row out with 'subset'."
        raise RFormulaError("missing values and NaN's not allowed if 'na.rm' is FALSE", hint=hint)
    quartiles = zapped(fit.residual_quartiles.tolist(), digits + 1)
    return named_vector_lines(QUARTILE_NAMES, format_numbers(quartiles, digits))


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


@printed_lines.register
def _list_lines(results: ResultList, **style: Any) -> list[str]:
    return [
        line
        for title, result in results.items()
        for line in (f"{title} :", *value_lines(as_r(result), **style), "")
    ]


@printed_lines.register
def _likelihood_lines(likelihood: LogLik, digits: int | None = None) -> list[str]:
    return [f"'log Lik.' {format_number(float(likelihood), digits)} (df={format_number(likelihood.df)})"]
