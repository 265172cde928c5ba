"""Linear models and their summaries."""

from __future__ import annotations

from math import isnan
from sys import float_info
from typing import Any

from rformula.base.errors import RFormulaError, warn
from rformula.base.notation import format_number, format_numbers
from rformula.base.result import printed_lines
from rformula.base.rounding import zapped
from rformula.models.likelihood import LogLik
from rformula.models.linear.fit import LinearModel
from rformula.models.linear.summary import LinearSummary, factor_response
from rformula.models.tables import ResultList
from rformula.printing.coefficients import c_format, model_digits
from rformula.printing.fits import (
    QUARTILE_NAMES,
    coefficient_section,
    correlation_lines,
    estimate_lines,
    missingness_lines,
    significant,
)
from rformula.printing.language import call_lines
from rformula.printing.layout import format_pvalues, named_vector_lines
from rformula.printing.values import value_lines
from rformula.values.from_python import as_r

_MOST_DF_IN_FULL = 5  # with more residual degrees of freedom, only the residuals' quartiles are shown
# R's errors when it comes to take those quartiles of a response that is a factor.
_NO_QUARTILES = {
    "factor": "(unordered) factors are not allowed",
    "ordered": "'type' must be 1 or 3 for ordered factors",
}


@printed_lines.register
def _fit_lines(fit: LinearModel, digits: int | None = None) -> list[str]:
    if not fit.column_names:
        return [*call_lines(fit.call), "No coefficients", ""]
    return [*call_lines(fit.call), "Coefficients:", *estimate_lines(fit, model_digits(digits)), ""]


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
