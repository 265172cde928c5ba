"""Analyses of variance: fits, their summaries, Tukey's intervals and tables of means."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from rformula.base.checks import check_flags
from rformula.base.errors import RFormulaError
from rformula.base.notation import format_number, format_numbers
from rformula.base.numbers import Floats
from rformula.base.options import current_options
from rformula.base.result import printed_lines
from rformula.base.rounding import round_decimals, zapped
from rformula.design.terms import INTERCEPT
from rformula.models.variance.fit import Aov
from rformula.models.variance.means import GRAND_MEAN, ModelTables
from rformula.models.variance.partition import AovSummary, ManovaSummary, Partition
from rformula.models.variance.replication import CellTable
from rformula.models.variance.strata import StrataSummary, StratifiedFit, Stratum
from rformula.models.variance.tukey import TukeyIntervals
from rformula.printing.anova import anova_lines
from rformula.printing.coefficients import model_digits
from rformula.printing.fits import omitted_rows_lines
from rformula.printing.language import call_lines
from rformula.printing.layout import named_vector_lines, table_lines
from rformula.printing.values import value_lines
from rformula.syntax.deparser import deparse_lines
from rformula.syntax.names import backticked
from rformula.values.from_python import as_r
from rformula.values.vectors import Vector, doubles, matrix, texts

_NO_TABLE = "length of 'dimnames' [1] not equal to array extent"  # R's words when it cannot lay one out


@printed_lines.register
def _fit_lines(fit: Aov, intercept: bool = False) -> list[str]:
    first, *others = deparse_lines(fit.call.tree)
    partition = Partition.of(fit)
    return ["Call:", f"   {first}", *others, *_partition_lines(partition, intercept)]


@printed_lines.register
def _stratum_lines(stratum: Stratum, intercept: bool = False) -> list[str]:
    return _partition_lines(stratum.partition, intercept)


def _partition_lines(partition: Partition, intercept: bool) -> list[str]:
    check_flags(intercept=intercept)
    effects = {label: own for label, own in partition.effects.items() if intercept or label != INTERCEPT}
    squares = {label: (np.square(own).sum(axis=0), len(own)) for label, own in effects.items()}
    if df := partition.df_residual:
        squares["Residuals"] = partition.residual_squares, df
    lines = ["", "Terms:", *_squares_lines(partition, squares, zap=bool(effects)), *[""] * bool(squares)]
    if df:
        errors = [format_number(error) for error in np.sqrt(partition.residual_squares / df)]
        lines.append(f"Residual standard error{'s' * (len(errors) > 1)}: {' '.join(errors)}")
    if effects:
        solution = partition.solution
        if aliased := solution.predictors - solution.rank:
            lines.append(f"{aliased} out of {solution.predictors} effects not estimable")
        lines.append(f"Estimated effects {'are balanced' if partition.is_balanced else 'may be unbalanced'}")
        lines += omitted_rows_lines(partition.omitted_count, "{}")
    return lines


def _squares_lines(partition: Partition, squares: dict[str, tuple[Floats, int]], zap: bool) -> list[str]:
    """A column for each term, with its sum of squares for each response and its degrees of freedom."""
    if not squares:
        return table_lines(["Sum of Squares", "Deg. of Freedom"], ["<empty>"], [["0", "0"]])
    count = partition.response_count
    if count > 1 and len(squares) == 1 and not partition.df_residual:
        raise RFormulaError(_NO_TABLE, hint="The one term leaves no residuals. Use summary().")
    values = [value for own, _ in squares.values() for value in own.tolist()]
    values = zapped(values, current_options().digits) if zap else values
    rows = [format_numbers(values[response::count]) for response in range(count)]
    rows.append([str(df) for _, df in squares.values()])
    names = partition.response_names or [f"resp {i + 1}" for i in range(count)]
    margin = [*(names if count > 1 else ["Sum of Squares"]), "Deg. of Freedom"]
    return table_lines(margin, list(squares), list(zip(*rows)))


@printed_lines.register
def _strata_lines(fit: StratifiedFit) -> list[str]:
    lines, strata = call_lines(fit.call)[:-1], dict(fit)
    if (first := strata.pop(INTERCEPT, None)) is not None:
        means = first.partition.solution.coefficients()[0]
        if len(means) == 1:
            lines += ["", f"Grand Mean: {format_number(means[0])}"]
        else:
            names = first.partition.response_names
            lines += ["", "Grand Means:", *value_lines(doubles(means, names))]
    for number, (name, stratum) in enumerate(strata.items(), 1):
        lines += ["", f"Stratum {number}: {name}", *_stratum_lines(stratum)]
    return lines


@printed_lines.register
def _summary_lines(
    summary: AovSummary, digits: int | None = None, signif_stars: bool | None = None
) -> list[str]:
    lines = []
    for title, table in summary.items():
        body = anova_lines(table, model_digits(digits) if len(summary) == 1 else digits, signif_stars)
        lines += body if len(summary) == 1 else [f"{title} :", *body, ""]
    return [*lines, *omitted_rows_lines(summary.omitted_count, "{}")]


@printed_lines.register
def _strata_summary_lines(
    summary: StrataSummary, digits: int | None = None, signif_stars: bool | None = None
) -> list[str]:
    lines = []
    for title, own in summary.items():
        body = (
            _summary_lines(own, digits, signif_stars) if isinstance(own, AovSummary) else printed_lines(own)
        )
        lines += ["", title, *body]
    return lines


@printed_lines.register
def _manova_lines(summary: ManovaSummary) -> list[str]:
    if len(summary.columns) > 1:
        return anova_lines(summary)
    frame = as_r(summary.to_frame())
    return ["No error degrees of freedom", "", *value_lines(frame)]


@printed_lines.register
def _tukey_lines(result: TukeyIntervals, digits: int | None = None) -> list[str]:
    digits = current_options().digits if digits is None else digits
    lines = [
        "  Tukey multiple comparisons of means",
        f"    {format_number(100 * result.conf_level)}% family-wise confidence level",
        *["    factor levels have been ordered"] * result.ordered,
        "",
        *(f"Fit: {line}" for line in deparse_lines(result.orig_call.tree, 500)[:1]),
        "",
    ]
    for label, frame in result.results.items():
        table = as_r(frame)
        values = table.array.copy()
        values[:, -1] = round_decimals(values[:, -1], digits)
        rounded = matrix(values, table.dimnames(0), table.dimnames(1))
        lines += [f"${backticked(label)}", *value_lines(rounded, digits=digits), ""]
    return lines


def _array(values: Vector, levels: Mapping[str, Sequence[str]]) -> Vector:
    shape = tuple(map(len, levels.values()))
    return values.with_attributes(
        {"dim": shape, "dimnames": tuple(levels.values()), "dimnames_names": tuple(levels)}
    )


@printed_lines.register
def _cell_table_lines(table: CellTable, digits: int | None = None) -> list[str]:
    return value_lines(_array(doubles(table.values), table.levels), digits=digits)


@printed_lines.register
def _tables_lines(result: ModelTables, digits: int = 4) -> list[str]:
    lines = [f"Tables of {result.type}"]
    for label, table in result.tables.items():
        if label == GRAND_MEAN:
            lines += [label, *named_vector_lines([""], [format_number(table)])]
            continue
        counts = None if isinstance(result.n, pd.Series) else result.n[label]
        if counts is None and not isinstance(result.n, pd.Series):
            raise RFormulaError(_NO_TABLE, hint=f"{label} is not a factor. Name the factors in 'cterms'.")
        lines += ["", f" {label} ", *_term_table_lines(table, counts, digits)]
    if result.se is not None:
        title = "for differences of means" if result.type == "means" else "of effects"
        columns = list(zip(format_numbers(list(result.se.values()), digits), map(str, result.n)))
        body = table_lines(["", "replic."], list(result.se) or None, columns or [("NULL", "NULL")])
        lines += ["", f"Standard errors {title}", *body]
    return lines


def _term_table_lines(table: CellTable, counts: CellTable | int | None, digits: int) -> list[str]:
    """With `counts`, each row of the table is followed by a row of its replications."""
    values, levels = table.values, dict(table.levels)
    first, *others = levels
    if counts is not None:
        repeats = counts.values if isinstance(counts, CellTable) else np.full(len(values), counts)
        if not others:
            return value_lines(matrix(np.array([values, repeats]), ["", "rep"], levels[first]), digits=digits)
        if not isinstance(counts, CellTable):  # R recycles the table together with its one count
            repeats = np.append(counts, values[:-1])
        values = np.column_stack([values, repeats]).ravel()
        levels[first] = [name for level in levels[first] for name in (level, "rep")]
    values = np.array(zapped(values.tolist(), digits))
    if not others and not np.isnan(values).any():
        return value_lines(_array(doubles(values), levels))
    cells = [" " * len(cell) if cell.strip() == "NA" else cell for cell in format_numbers(values)]
    return value_lines(_array(texts(cells), levels), quote=False)
