"""The printed forms of car's and lmtest's results, other than their tables of variance and plain tests."""

from __future__ import annotations

from sys import float_info

import numpy as np

from rformula.base.notation import format_number
from rformula.base.numbers import Floats
from rformula.base.options import current_options
from rformula.base.result import printed_lines
from rformula.base.rounding import round_significant
from rformula.models.addons.coefficient_tests import CoefficientTests
from rformula.models.addons.multivariate_terms import Hypotheses
from rformula.models.addons.outliers import OutlierTest
from rformula.models.addons.serial_bootstrap import SerialTest
from rformula.models.addons.unequal_variance import ScoreTest
from rformula.printing.coefficients import coefficient_lines, model_digits
from rformula.printing.layout import format_pvalues
from rformula.printing.values import value_lines
from rformula.syntax.deparser import deparse
from rformula.values.vectors import Frame, doubles, matrix


@printed_lines.register
def _coefficient_test_lines(
    tests: CoefficientTests,
    digits: int | None = None,
    signif_stars: bool | None = None,
    signif_legend: bool = True,
    eps_Pvalue: float = float_info.epsilon,
) -> list[str]:
    table = coefficient_lines(
        tests.row_names,
        tests.columns,
        tests.table,
        model_digits(digits, fewer=2),
        signif_stars=signif_stars,
        signif_legend=signif_legend,
        eps_Pvalue=eps_Pvalue,
    )
    return ["", f"{tests.method}:", "", *table, ""]


@printed_lines.register
def _score_test_lines(test: ScoreTest) -> list[str]:
    (p_value,) = format_pvalues([test.p])
    return [
        f"{test.test} ",
        f"{test.formula_name} formula: ~ {deparse(test.formula.right)} ",
        f"Chisquare = {format_number(test.ChiSquare)}, Df = {test.Df}, p = {p_value}",
    ]


@printed_lines.register
def _outlier_lines(test: OutlierTest, digits: int = 5) -> list[str]:
    residuals, *p_values = test.table.T
    columns = residuals, *round_significant(np.array(p_values), digits)
    table = Frame(test.columns, map(doubles, columns), test.labels)
    if test.signif:
        return value_lines(table)
    verdict = f"No Studentized residuals with Bonferroni p < {format_number(test.cutoff)}"
    return [verdict, "Largest |rstudent|:", *value_lines(table)]


@printed_lines.register
def _serial_lines(test: SerialTest) -> list[str]:
    columns = {"lag": np.arange(1.0, len(test.r) + 1), "Autocorrelation": test.r, "D-W Statistic": test.dw}
    columns |= {} if test.p is None else {"p-value": test.p}
    table = matrix(np.array([*columns.values()]).T, [""] * len(test.r), list(columns))
    relation = {"two.sided": " != ", "positive": " > ", "negative": " < ", None: ""}[test.alternative]
    return [*value_lines(table), f" Alternative hypothesis: rho{'[lag]' * (len(test.r) > 1)}{relation}0"]


@printed_lines.register
def _hypothesis_lines(summary: Hypotheses) -> list[str]:
    def products(source: str, sums: Floats) -> list[str]:
        names = summary.fit.response_names
        return ["", f"Sum of squares and products for {source}:", *value_lines(matrix(sums, names, names))]

    lines = [
        "",
        f"Type {summary.kind} MANOVA Tests:",
        *products("error", summary.fit.solution.residual_products),
    ]
    for term, (sums, _) in summary.terms.items():
        lines += ["", "-" * 42, " ", f"Term: {term} ", *products("the hypothesis", sums)]
        lines += printed_lines(summary.by_statistic(term), digits=current_options().digits)
    return lines
