"""Linear models and their summaries."""

from __future__ import annotations

from sys import float_info
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import NA, Floats, format_number, format_numbers, round_decimals
from rformula.base.result import printed_lines
from rformula.models.fits import Fit
from rformula.models.likelihood import LogLik
from rformula.models.linear.fit import LinearModel
from rformula.models.linear.multivariate import MultivariateModel, ResultList
from rformula.models.linear.summary import FitSummary, LinearSummary
from rformula.printing.coefficients import c_format, coefficient_lines, model_digits, zapped
from rformula.printing.language import call_lines
from rformula.printing.layout import format_pvalues, named_vector_lines, single_quoted, table_lines
from rformula.printing.values import value_lines
from rformula.values.from_python import as_r

QUARTILE_NAMES = ("Min", "1Q", "Median", "3Q", "Max")
_SYMBOLS = {0.3: " ", 0.6: ".", 0.8: ",", 0.9: "+", 0.95: "*", 1: "B"}  # for correlations up to each size


@printed_lines.register
def _fit_lines(fit: LinearModel, digits: int | None = None) -> list[str]:
    if not fit.column_names:
        return [*call_lines(fit.call), "No coefficients", ""]
    return [*call_lines(fit.call), "Coefficients:", *estimate_lines(fit, model_digits(digits)), ""]


def estimate_lines(fit: Fit, digits: int) -> list[str]:
    coefficients = fit.solution.coefficients()
    cells = format_numbers(coefficients.ravel(order="F"), digits)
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
    lines = [
        *call_lines(fit.call),
        f"{'Weighted ' * fit.weights_vary}Residuals:",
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
    df = summary.df[1]
    if df > 5:
        design = summary.fit.design
        if not design.is_streamed and summary.fit.observations < design.size and summary.residuals.hasnans:
            hint = "A row of weight zero holds an infinity. Leave it out with 'subset'."
            raise RFormulaError("missing values and NaN's not allowed if 'na.rm' is FALSE", hint=hint)
        return quartile_lines(summary.fit.residual_quartiles, digits)
    if df > 0:
        return value_lines(as_r(summary.residuals), digits=digits)
    return [f"ALL {summary.fit.rank} residuals are 0: no residual degrees of freedom!"]


def quartile_lines(quartiles: Floats, digits: int) -> list[str]:
    return named_vector_lines(QUARTILE_NAMES, format_numbers(zapped(quartiles.tolist(), digits + 1), digits))


def coefficient_section(summary: FitSummary, digits: int, **style: Any) -> list[str]:
    names = summary.fit.column_names
    if not names:
        return ["No Coefficients"]
    table, aliased = summary.table, len(names) - summary.fit.rank
    if aliased:
        table = np.full((len(names), 4), NA)
        table[summary.fit.solution.kept] = summary.table
    title = f"Coefficients: ({aliased} not defined because of singularities)" if aliased else "Coefficients:"
    return [title, *coefficient_lines(names, summary.column_titles, table, digits, **style)]


def missingness_lines(fit: Fit, template: str = "  ({})") -> list[str]:
    return omitted_rows_lines(fit.design.omitted_count, template)


def omitted_rows_lines(count: int, template: str) -> list[str]:
    return (
        [template.format(f"{count} observation{'s' * (count > 1)} deleted due to missingness")]
        if count
        else []
    )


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
