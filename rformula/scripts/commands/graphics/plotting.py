"""`plot`, which chooses a picture by what it is given."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rformula.base.pictured import Pictured
from rformula.design.formulas import Formula
from rformula.evaluation.builtins.tables import cross_tabulated
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Function
from rformula.evaluation.matching import Supplied
from rformula.models.fits import Fit
from rformula.plots.numbers.coordinates import Variable, columns_of, index_of
from rformula.scripts.commands.graphics import pictures
from rformula.scripts.commands.graphics.arguments import Arguments, first_value, generic
from rformula.scripts.commands.graphics.bars import plot_bars
from rformula.scripts.commands.graphics.boxes import plot_boxes, plot_strips, split_by
from rformula.scripts.commands.graphics.coordinates import formula_call, xy
from rformula.scripts.commands.graphics.histograms import plot_histogram
from rformula.scripts.commands.graphics.lacking import skip_plot
from rformula.scripts.commands.graphics.pairs import plot_pairs
from rformula.scripts.commands.graphics.scatter import SCATTER_FORMALS, plot_function, plot_points
from rformula.scripts.commands.graphics.tables import plot_spines, plot_table
from rformula.values.coercion import as_factor
from rformula.values.results import as_data, as_result
from rformula.values.vectors import Factor, Frame, Value


@generic("plot plot.lm plot.function plot.histogram")
def plot(supplied: Sequence[Supplied], scope: Environment) -> Any:
    def matched(formals: str) -> Arguments:
        return Arguments(formals, supplied, scope).evaluated()

    first = as_result(first_value(supplied))
    if isinstance(first, Formula):
        return _plot_formula(*formula_call(supplied, scope))
    if isinstance(first, Fit):
        return pictures.plot_fit(matched("x which caption panel sub.caption main ask ..."), first)
    if isinstance(first, Pictured):
        return pictures.plot_result(matched("x ..."), first)
    if isinstance(first, Function):
        given = matched("x y to from xlim ylab ...")
        given = given.defaulting(**{"from": given["y"]})
        return plot_function(given, lambda x: first(scope, x), given.written("x"))
    return _plot_data(matched(SCATTER_FORMALS), as_data(first_value(supplied)))


def _plot_data(given: Arguments, x: Value) -> Any:
    classes, alone = getattr(x, "classes", ()), given["y"] is None
    if "histogram" in classes:
        return plot_histogram(given, x)
    if "table" in classes and alone:
        return plot_table(given, x)
    if isinstance(x, Frame) and alone:
        return _plot_columns(given, columns_of(x))
    if isinstance(x, Factor):
        if alone:
            return plot_bars(given.replacing(height=cross_tabulated([x], [""])))
        return _plot_pair(given, Variable("x", x), Variable("y", given.vector("y")))
    if classes and x.kind == "list" and not {"x", "y"} <= set(x.names or ()):
        return skip_plot(f'plot() of class "{classes[0]}"')
    return plot_points(given, *xy(given))


def _grouping(variable: Variable) -> Variable:
    is_text = variable.values.kind == "character"
    return Variable(variable.label, as_factor(variable.values)) if is_text else variable


def _plot_pair(given: Arguments, x: Variable, y: Variable) -> Any:
    """Points, or boxes where `x` is a factor, or shares where `y` is."""
    if isinstance(y.values, Factor):
        return plot_spines(given, x, y)
    if isinstance(x.values, Factor):
        return plot_boxes(given.defaulting(glab=x.label, dlab=y.label), split_by(given, y, [x]))
    return plot_points(given, x, y)


def _plot_columns(given: Arguments, columns: Sequence[Variable]) -> Any:
    columns = [_grouping(column) for column in columns]
    if len(columns) == 2:
        x, y = columns
        is_numbered = isinstance(y.values, Factor) and not isinstance(x.values, Factor)
        return plot_points(given, x, y) if is_numbered else _plot_pair(given, x, y)
    if len(columns) != 1:
        return plot_pairs(given, columns)
    if isinstance(columns[0].values, Factor):
        return _plot_data(given, columns[0].values)
    return plot_strips(given, columns)


def _plot_formula(response: Variable | None, predictors: list[Variable], given: Arguments) -> None:
    if response is None:
        _plot_columns(given, predictors)
        return
    for predictor in predictors or [index_of(response.values)]:
        _plot_pair(given, _grouping(predictor), _grouping(response))
