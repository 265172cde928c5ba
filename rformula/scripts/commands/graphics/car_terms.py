"""car's plots of each term of a model: its residuals, its added variable and its partial residuals."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError
from rformula.design.formulas import Formula
from rformula.design.terms import terms_of, updated
from rformula.models.fits import Fit
from rformula.models.generalized.fit import is_generalized
from rformula.plots.numbers.car import Curvature, added_variable, curvature_test, tukey_test
from rformula.plots.numbers.coordinates import Variable, polynomial_through
from rformula.plots.numbers.diagnosis import most_extreme
from rformula.plots.numbers.predictors import single_response_fit
from rformula.scripts.commands.graphics import marks
from rformula.scripts.commands.graphics.arguments import Arguments, graphic
from rformula.scripts.commands.graphics.boxes import plot_boxes, split_by
from rformula.scripts.commands.graphics.car_plots import (
    add_smooth,
    in_fit,
    label_rows,
    labelled_count,
    line_look,
    plot_against,
)
from rformula.scripts.commands.graphics.labels import label_lines
from rformula.scripts.commands.graphics.parameters import panels
from rformula.values.coercion import as_factor
from rformula.values.results import field
from rformula.values.vectors import Frame, Vector, doubles, logicals, matrix, texts

Chosen = TypeVar("Chosen")


def _chosen_terms(given: Arguments, fit: Fit) -> list[str]:
    """`terms` is a one-sided formula, in which a dot is the whole model, or the name of one term."""
    labels = list(fit.terms.term_labels)
    if (asked := given["terms"] or given["variable"]) is None:
        return labels
    if isinstance(asked, Formula):
        return [label for label in terms_of(updated(fit.terms, asked)).term_labels if label in labels]
    return [choose(label_lines(asked)[0], [*labels, *fit.column_names], "variable")]


def _main_effects(given: Arguments, fit: Fit) -> Iterator[Variable]:
    frame, chosen = given.call("model.frame", fit), _chosen_terms(given, fit)
    for label, members in zip(fit.terms.term_labels, fit.terms.members):
        if label in chosen and len(members) == 1:
            values = frame.data[members[0]]
            yield Variable(label, as_factor(values) if values.kind in ("character", "logical") else values)


def _is_one_column(x: Variable) -> bool:
    return x.values.holds_numbers and len(x.values) == x.values.row_count


def _against(given: Arguments, x: Variable, y: Variable, fit: Fit) -> Vector | None:
    """Boxes for a factor. Otherwise points, whose places are returned."""
    if not x.values.holds_numbers:
        plot_boxes(given.only().replacing(glab=x.label, dlab=y.label), split_by(given, y, [x]))
        return None
    if not _is_one_column(x):
        part = in_fit(given, "predict", fit, type="terms", terms=x.label)
        x = Variable(f"Linear part of {x.label}", doubles(part.data))
    plot_against(given, x, y)
    return x.values


def _plot_residuals(given: Arguments, x: Variable, fit: Fit) -> None:
    kind = given.text("type", "pearson")
    y = Variable(f"{kind.capitalize()} residuals", in_fit(given, "residuals", fit, type=kind))
    if (at := _against(given, x, y, fit)) is not None:
        if is_generalized(fit):
            add_smooth(given, at.data, y.numbers)
        elif given.flag("quadratic", True):
            marks.add_line(line_look(given), *polynomial_through(at.data, y.numbers, 2))
    marks.add_rules(given.only().replacing(lty=2), h=[0])


def _predictor(given: Arguments, fit: Fit) -> Variable:
    title = "Linear Predictor" if is_generalized(fit) else "Fitted values"
    return Variable(title, in_fit(given, "predict", fit))


def _curvature(fit: Fit, x: Variable) -> Curvature:
    return curvature_test(fit, x.numbers) if _is_one_column(x) else Curvature()


@graphic("residualPlots", "model terms layout ask main fitted AsIs plot tests groups ...")
def residual_plots(given: Arguments) -> Vector | None:
    fit, has_as_is = single_response_fit(given.required("model"), "residualPlots"), given.flag("AsIs", True)
    shown = [x for x in _main_effects(given, fit) if has_as_is or "AsIs" not in x.values.classes]
    tests = {x.label: _curvature(fit, x) for x in shown}
    if given.flag("fitted", True):
        shown.append(_predictor(given, fit))
        if not is_generalized(fit):
            tests["Tukey test"] = tukey_test(fit)
    if given.flag("plot", True):
        with panels(len(shown)):
            for x in shown:
                _plot_residuals(given, x, fit)
    if not tests:
        return None
    table = matrix(np.array(list(tests.values())), list(tests), ["Test stat", "Pr(>|Test stat|)"])
    if given.flag("tests", True):
        given.call("printCoefmat", table, has_Pvalue=logicals(True), na_print=texts([""]))
    return table


@graphic("residualPlot", "model variable type ...")
def residual_plot(given: Arguments) -> Vector:
    fit = single_response_fit(given.required("model"), "residualPlot")
    if given.text("variable", "fitted") == "fitted":
        x, test = _predictor(given, fit), None if is_generalized(fit) else tukey_test(fit)
    else:
        x = _only(list(_main_effects(given, fit)))
        test = _curvature(fit, x)
    _plot_residuals(given, x, fit)
    return logicals(Curvature()) if test is None else doubles(test, ["Test", "Pvalue"])


def _only(found: Sequence[Chosen]) -> Chosen:
    if not found:
        raise RFormulaError("'variable' must name a term of the model")
    return found[0]


@graphic("avPlots", "model terms ...")
def added_variable_plots(given: Arguments) -> dict[str, Vector]:
    fit = single_response_fit(given.required("model"), "avPlots")
    chosen, response = set(_chosen_terms(given, fit)), fit.terms.variable_names[0]
    columns = {
        name: column
        for column, (name, term) in enumerate(zip(fit.column_names, fit.assign))
        if term and {name, fit.terms.term_labels[term - 1]} & chosen
    }
    weighted = choose(given.text("type", "Wang"), ("Wang", "Weisberg"), "type") == "Wang"
    names, count, found = field(fit, "residuals").names, labelled_count(given), {}
    with panels(len(columns)):
        for name, column in columns.items():
            x, y, slope = added_variable(fit, column, weighted)
            across = Variable(f"{name} | others", doubles(x))
            plot_against(given, across, Variable(f"{response} | others", doubles(y)))
            if np.isfinite(slope):
                marks.add_straight_line(line_look(given), 0, slope)
            rows = np.union1d(most_extreme(x, count), most_extreme(y - slope * x, count))
            label_rows(given, x, doubles(y, names), rows)
            found[name] = matrix(np.column_stack([x, y]), names, [name, response])
    return found


@graphic("avPlot", "model variable ...")
def added_variable_plot(given: Arguments) -> Vector:
    return _only(list(added_variable_plots(given).values()))


@graphic("crPlots", "model terms ...")
def partial_residual_plots(given: Arguments) -> dict[str, Frame]:
    """The points of each term that is not a factor are returned."""
    fit = single_response_fit(given.required("model"), "crPlots")
    if max(fit.terms.order, default=1) > 1:
        raise RFormulaError("C+R plots not available for models with interactions.")
    partial, shown = in_fit(given, "residuals", fit, type="partial"), list(_main_effects(given, fit))
    response, rows, found = fit.terms.variable_names[0], given.call("model.frame", fit).index, {}
    with panels(len(shown)):
        for x in shown:
            y = doubles(partial.array[:, fit.terms.term_labels.index(x.label)])
            if (at := _against(given, x, Variable(f"Component+Residual({response})", y), fit)) is not None:
                marks.add_line(line_look(given, lty=2), *polynomial_through(at.data, y.data, 1))
                add_smooth(given, at.data, y.data)
                found[x.label] = Frame([x.label, response], [at, y], rows)
    return found


@graphic("crPlot", "model variable ...")
def partial_residual_plot(given: Arguments) -> Frame | None:
    return next(iter(partial_residual_plots(given).values()), None)
