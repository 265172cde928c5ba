"""Generalised linear models, their summaries and their families."""

from __future__ import annotations

from sys import float_info

import numpy as np

from rformula.base.notation import format_number, format_numbers
from rformula.base.result import printed_lines
from rformula.base.rounding import zapped
from rformula.models.generalized.families import Family, LinkObject
from rformula.models.generalized.fit import GeneralizedModel
from rformula.models.generalized.summary import GeneralizedSummary
from rformula.models.linear.fit import QUARTILES
from rformula.printing.coefficients import model_digits
from rformula.printing.fits import (
    QUARTILE_NAMES,
    coefficient_section,
    correlation_lines,
    estimate_lines,
    missingness_lines,
    significant,
)
from rformula.printing.language import call_lines, language_lines
from rformula.printing.layout import named_vector_lines
from rformula.printing.values import indexed_lines
from rformula.values.labels import label_texts


@printed_lines.register
def _family_lines(family: Family) -> list[str]:
    return ["", f"Family: {family.family} ", f"Link function: {family.link} ", ""]


@printed_lines.register
def _link_lines(link: LinkObject) -> list[str]:
    """R lists the source of the link's functions."""
    return [f"Link function: {link.name} "]


@printed_lines.register
def _fit_lines(fit: GeneralizedModel, digits: int | None = None) -> list[str]:
    digits = model_digits(digits)
    first, *rest = language_lines(fit.call)
    null, residual, aic = (
        format_number(significant(value, digits)) for value in (fit.null_deviance, fit.deviance, fit.aic)
    )
    return [
        "",
        f"Call:  {first}",
        *rest,
        "",
        *(["Coefficients:", *estimate_lines(fit, digits)] if fit.column_names else ["No coefficients", ""]),
        "",
        f"Degrees of Freedom: {fit.df_null} Total (i.e. Null);  {fit.df_residual} Residual",
        *missingness_lines(fit),
        f"Null Deviance:\t    {null} ",
        f"Residual Deviance: {residual} \tAIC: {aic}",
    ]


@printed_lines.register
def _summary_lines(
    summary: GeneralizedSummary,
    digits: int | None = None,
    signif_stars: bool | None = None,
    show_residuals: bool = False,
    signif_legend: bool = True,
    eps_Pvalue: float = float_info.epsilon,
    symbolic_cor: bool | None = None,
) -> list[str]:
    fit, digits = summary.fit, model_digits(digits)
    deviances = format_numbers(np.array([fit.null_deviance, fit.deviance]), max(5, digits + 1))
    df = format_numbers(np.array([fit.df_null, fit.df_residual], float), scipen=100)
    dispersion = format_number(summary.dispersion)
    correlations = correlation_lines(summary, digits, symbolic_cor)
    return [
        *call_lines(fit.call),
        *(["Deviance Residuals: ", *_residual_lines(fit, digits), ""] if show_residuals else []),
        *coefficient_section(
            summary, digits, signif_stars=signif_stars, signif_legend=signif_legend, eps_Pvalue=eps_Pvalue
        ),
        "",
        f"(Dispersion parameter for {fit.family.family} family taken to be {dispersion})",
        "",
        f"    Null deviance: {deviances[0]}  on {df[0]}  degrees of freedom",
        f"Residual deviance: {deviances[1]}  on {df[1]}  degrees of freedom",
        *missingness_lines(fit),
        f"AIC: {format_number(fit.aic, max(4, digits + 1))}",
        "",
        f"Number of Fisher Scoring iterations: {fit.iter}",
        *correlations,
        "",
    ]


def _residual_lines(fit: GeneralizedModel, digits: int) -> list[str]:
    if fit.df_residual > 5:
        names, values = list(QUARTILE_NAMES), fit.design.quantiles(fit.residuals_of, QUARTILES)
    elif not fit.df_residual:
        return indexed_lines(["0" if own == 0 else "" for own in fit.resid()], right=True, gap=2)
    else:
        residuals = fit.resid()
        names, values = list(label_texts(residuals.index)), residuals.to_numpy()
    cells = format_numbers(zapped(values.tolist(), digits + 1), digits)
    return named_vector_lines(names, ["" if cell.strip() == "NA" else cell for cell in cells], gap=2)
