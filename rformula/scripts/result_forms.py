"""The R values of results, and the results that print such values."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from rformula.base.names import dotted_name
from rformula.base.result import Result
from rformula.design.formulas import Formula
from rformula.design.terms import Terms
from rformula.models.addons.coefficient_tests import CoefficientTests
from rformula.models.addons.linear_hypothesis import HypothesisTable
from rformula.models.descriptions import ColumnSummary, FrameSummary
from rformula.models.likelihood import LogLik
from rformula.models.selection.path import Path
from rformula.models.tables import AnovaTable, ResultList, by_title
from rformula.models.variance.partition import AovSummary
from rformula.models.variance.replication import CellTable
from rformula.models.variance.tukey import TukeyIntervals
from rformula.printing.descriptions import summary_cells
from rformula.scripts.session import current_session
from rformula.values.from_python import data_form
from rformula.values.labels import label_texts
from rformula.values.results import RESULT_FORMS, as_result, returned_to_r
from rformula.values.vectors import Frame, Value, Vector, doubles, integers, matrix, r_list, texts

_MISSING = "NA's"


def _classed(value: Vector, result: Result, /, **attributes: Any) -> Vector:
    others = {dotted_name(name): returned_to_r(each) for name, each in attributes.items()}
    return value.with_attributes({"class": result.r_class, **others})


@data_form.register
def _anova_frame(table: AnovaTable) -> Vector | None:
    if table.r_fields:
        return None
    columns = {name: table.column(name) for name in table.columns}
    counts = ("Df", "Resid. Df") if table.heading and {"Residuals", "NULL"} & set(table.row_names) else ()
    typed = [(integers if name in counts else doubles)(column) for name, column in columns.items()]
    numbers = pd.RangeIndex(len(table))
    index = numbers if list(table.row_names) == label_texts(numbers) else pd.Index(table.row_names)
    extras = {"value": table.value, "vcov": table.vcov} if isinstance(table, HypothesisTable) else {}
    return _classed(Frame(columns, typed, index), table, heading=texts(table.heading) or None, **extras)


def _anova_table(frame: Vector) -> AnovaTable | None:
    if not isinstance(frame, Frame) or not frame.row_count or not all(c.holds_numbers for c in frame.data):
        return None
    columns = {name: column.data for name, column in zip(frame.names, frame.data)}
    return AnovaTable.of(frame.attributes.get("heading", texts([])).data, label_texts(frame.index), columns)


@data_form.register
def _log_likelihood_number(value: LogLik) -> Vector:
    return _classed(doubles(value), value, nobs=value.nobs, df=float(value.df))


def _log_likelihood(value: Vector) -> LogLik | None:
    df, nobs = (value.attributes.get(name, integers(0)).data[0] for name in ("df", "nobs"))
    return LogLik(value.data[0], df, int(nobs)) if len(value) == 1 else None


@data_form.register
def _summary_figures(summary: ColumnSummary) -> Vector:
    figures = summary.figures
    if figures.kind == "integer" or figures.classes:
        return figures.with_attributes({})
    if summary.missing:
        figures = doubles(np.append(figures.data, summary.missing), summary.names)
    return _classed(figures, summary)


def _column_summary(figures: Vector) -> ColumnSummary | None:
    if figures.kind != "double" or not figures.names:
        return None
    if figures.names[-1] != _MISSING:
        return ColumnSummary(figures.take(np.arange(len(figures))), 0)
    return ColumnSummary(figures.take(np.arange(len(figures) - 1)), int(figures.data[-1]))


@data_form.register
def _summary_table(summary: FrameSummary) -> Vector | None:
    if not summary.columns:
        return None
    header, columns = summary_cells(summary)
    depth = max(map(len, columns))
    cells = np.array([[*column, *[None] * (depth - len(column))] for column in columns], object).T
    return _classed(matrix(cells, [""] * depth, header, "character"), summary)


@data_form.register
def _coefficient_matrix(tests: CoefficientTests) -> Vector:
    table = matrix(tests.table, tests.row_names, tests.columns)
    return _classed(table, tests, method=tests.method, df=0 if np.isinf(tests.df) else tests.df)


def _coefficient_tests(table: Vector) -> CoefficientTests | None:
    if (table.dim or ())[1:] != (4,) or "df" not in table.attributes:
        return None
    df = table.attributes["df"].data[0] or np.inf
    return CoefficientTests(None, tuple(table.dimnames(0) or ()), table.array, df)


@data_form.register
def _result_list(results: ResultList) -> Vector:
    is_lone = isinstance(results, AovSummary) and len(results) == 1
    items = r_list(map(returned_to_r, results.results.values()), None if is_lone else list(results))
    if isinstance(results, TukeyIntervals):
        return _classed(
            items,
            results,
            orig_call=results.orig_call,
            conf_level=results.conf_level,
            ordered=results.ordered,
        )
    return _classed(items, results)


def _aov_summary(items: Vector) -> AovSummary | None:
    tables = [as_result(item) for item in items.data] if items.kind == "list" else []
    if not tables or not all(isinstance(table, AnovaTable) for table in tables):
        return None
    return AovSummary(by_title(zip(items.names or [""] * len(tables), tables)))


@data_form.register
def _cell_array(table: CellTable) -> Vector:
    shape = {
        "dim": table.shape,
        "dimnames": tuple(table.levels.values()),
        "dimnames_names": tuple(table.levels),
    }
    return _classed(Vector("double", table.values, shape), table)


data_form.register(Path, Path.as_frame)
RESULT_FORMS.update(
    {
        "anova": _anova_table,
        "coeftest": _coefficient_tests,
        "logLik": _log_likelihood,
        "summary.aov": _aov_summary,
        "summaryDefault": _column_summary,
    }
)


def result_attributes(result: Result) -> dict[str, Value]:
    """The attributes, beside names and class, of a result that stays whole."""
    if not isinstance(result, Formula):
        return {}
    own = result.attributes() if isinstance(result, Terms) else {}
    return {
        **own,
        "class": texts(result.r_class),
        ".Environment": result.scope or current_session().workspace,
    }
