"""Analysis of variance tables."""

from __future__ import annotations

from sys import float_info

import numpy as np

from rformula.base.result import printed_lines
from rformula.models.tables import AnovaTable
from rformula.printing.coefficients import coefficient_lines, model_digits


@printed_lines.register
def anova_lines(
    table: AnovaTable,
    digits: int | None = None,
    signif_stars: bool | None = None,
    signif_legend: bool = True,
    eps_Pvalue: float = float_info.epsilon,
) -> list[str]:
    """As in R, a column's title decides how it is formatted."""
    titles = table.columns
    has_p_values = titles[-1].startswith(("Pr(", "P("))
    numbers = list(enumerate(titles[: len(titles) - has_p_values]))
    statistics = [i for i, title in numbers if title in ("F", "F value", "F values", "Cp", "Chisq")]
    body = coefficient_lines(
        table.row_names,
        titles,
        np.array([table.column(title) for title in titles]).T,
        model_digits(digits, fewer=2),
        estimates=(),
        statistics=statistics,
        zap=[i for i, title in numbers if i not in statistics and not title.endswith("Df")],
        has_p_values=has_p_values,
        na_print="",
        signif_stars=signif_stars,
        signif_legend=signif_legend,
        eps_Pvalue=eps_Pvalue,
    )
    return [*(line for text in table.heading for line in text.split("\n")), *body]
