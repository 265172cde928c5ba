"""car's plots of each term of a model: its residuals, its added variable and its partial residuals."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.special import chdtrc, ndtr, stdtr

from rformula.base.errors import RFormulaError, Unsupported, choose
from rformula.base.numbers import NA, Floats
from rformula.design.formulas import Formula
from rformula.design.terms import terms_of, updated
from rformula.models.diagnostics.deletion import is_generalized
from rformula.models.fits import Fit
from rformula.plots.coordinates import finite_pairs
from rformula.plots.predictors import single_response_fit
from rformula.scripts.commands.graphics.additions import add_straight_line
from rformula.scripts.commands.graphics.arguments import Arguments, graphic
from rformula.scripts.commands.graphics.boxes import plot_boxes, split_by
from rformula.scripts.commands.graphics.car_plots import (
    BLUE,
    in_fit,
    label_rows,
    largest,
    left_over,
    plot_against,
    weighted_design,
)
from rformula.scripts.commands.graphics.coordinates import Variable
from rformula.scripts.commands.graphics.labels import label_lines
from rformula.scripts.commands.graphics.parameters import panels
from rformula.values.coercion import as_factor
from rformula.values.results import field
from rformula.values.vectors import Frame, Vector, doubles, logicals, matrix, texts


def _least_squares_line(given: Arguments, x: Floats, y: Floats, **style: Any) -> None:
    slope, intercept = np.polyfit(*finite_pairs(x, y), 1)
    add_straight_line(given.only().replacing(col=BLUE, lwd=2, **style), intercept, slope)


def _chosen_terms(given: Arguments, fit: Fit) -> list[str]:
    """`terms` is a one-sided formula, in which a dot is the whole model, or the name of one term."""
    labels = list(fit.terms.term_labels)
    if isinstance(asked := given["terms"] or given["variable"], Formula):
        return [label for label in terms_of(updated(fit.terms, asked)).term_labels if label in labels]
    return (
        labels if asked is None else [choose(label_lines(asked)[0], [*labels, *fit.column_names], "variable")]
    )


def _main_effects(given: Arguments, fit: Fit) -> Iterator[Variable]:
    frame, chosen = given.call("model.frame", fit), _chosen_terms(given, fit)
    for label, members in zip(fit.terms.term_labels, fit.terms.members):
        if label in chosen and len(members) == 1:
            values = frame.data[members[0]]
            yield Variable(label, as_factor(values) if values.kind in ("character", "logical") else values)


def _against(given: Arguments, x: Variable, y: Variable, fit: Fit) -> None:
    if not x.values.holds_numbers:
        plot_boxes(given.only().replacing(glab=x.label, dlab=y.label), split_by(given, y, [x]))
    elif x.values.array.size > len(y.values):
        parts = in_fit(given, "predict", fit, type="terms", terms=x.label)
        plot_against(given, Variable(f"Linear part of {x.label}", doubles(parts.data)), y, smooth=True)
    else:
        plot_against(given, x, y, smooth=True)


def _curvature(given: Arguments, fit: Fit, values: Vector) -> tuple[float, float]:
    """The t test of adding the square to the model or, in a glm, its likelihood-ratio test."""
    if not values.holds_numbers or values.array.size > values.row_count:
        return NA, NA
    if is_generalized(fit):
        parts = {"y": field(fit, "y"), "x": matrix(np.column_stack([field(fit, "x").array, values.data**2]))}
        wider = given.call(
            "glm", given.call("as.formula", "y ~ x - 1"), family=field(fit, "family"), data=parts,
            weights=field(fit, "prior.weights"), offset=field(fit, "offset"),
        )  # fmt: skip
        drop = field(fit, "deviance").data[0] - wider.deviance
        return drop, chdtrc(1, max(drop, 0))
    if field(fit, "weights") is not None:
        raise Unsupported("the curvature tests of a weighted fit are not supported")
    square = left_over(field(fit, "x").array, values.data[:, None] ** 2)[:, 0]
    errors = field(fit, "residuals").data
    if np.linalg.norm(square) < 1e-7 * np.linalg.norm(values.data**2):  # car reports rounding errors here
        return NA, NA
    explained, df = square @ errors / np.linalg.norm(square), fit.df_residual - 1
    t = explained / np.sqrt((errors @ errors - explained**2) / df)
    return t, 2 * stdtr(df, -abs(t))


def _residuals_and_predictor(given: Arguments, fit: Fit) -> tuple[Variable, Variable]:
    residuals = in_fit(given, "residuals", fit, type=given.text("type", "pearson"))
    title = "Linear Predictor" if is_generalized(fit) else "Fitted values"
    return Variable("Pearson residuals", residuals), Variable(title, in_fit(given, "predict", fit))


@graphic("residualPlots", "model terms layout ask main fitted AsIs plot tests groups ...")
def residual_plots(given: Arguments) -> Vector | None:
    fit = single_response_fit(given.required("model"), "residualPlots")
    residuals, predictor = _residuals_and_predictor(given, fit)
    shown = [
        x for x in _main_effects(given, fit) if given.flag("AsIs", True) or "AsIs" not in x.values.classes
    ]
    tests = {x.label: _curvature(given, fit, x.values) for x in shown}
    if given.flag("fitted", True):
        shown.append(predictor)
        if not is_generalized(fit):
            z = _curvature(given, fit, predictor.values)[0]
            tests["Tukey test"] = z, 2 * ndtr(-abs(z))
    with panels(len(shown)):
        for x in shown if given.flag("plot", True) else ():
            _against(given, x, residuals, fit)
            given.call("abline", h=0, lty=2)
    if not tests:
        return None
    table = matrix(np.array(list(tests.values())), list(tests), ["Test stat", "Pr(>|Test stat|)"])
    if given.flag("tests", True):
        given.call("printCoefmat", table, has_Pvalue=logicals(True), na_print=texts([""]))
    return table


@graphic("residualPlot", "model variable type ...")
def residual_plot(given: Arguments) -> Vector:
    fit = single_response_fit(given.required("model"), "residualPlot")
    residuals, x = _residuals_and_predictor(given, fit)
    if by_term := given.text("variable", "fitted") != "fitted":
        x = next(_main_effects(given, fit))
    _against(given, x, residuals, fit)
    statistic, p_value = _curvature(given, fit, x.values) if by_term or not is_generalized(fit) else (NA, NA)
    return doubles([statistic, p_value if by_term else 2 * ndtr(-abs(statistic))], ["Test", "Pvalue"])


def _added_variables(given: Arguments) -> dict[str, Vector]:
    fit = single_response_fit(given.required("model"), "avPlots")
    (columns, roots), chosen, response = (
        weighted_design(fit),
        _chosen_terms(given, fit),
        fit.terms.variable_names[0],
    )
    errors, estimates = field(fit, "residuals"), np.nan_to_num(field(fit, "coefficients").data)
    found = {}
    for column, (name, term) in enumerate(zip(fit.column_names, fit.assign)):
        if term and {name, fit.terms.term_labels[term - 1]} & set(chosen):
            x = left_over(np.delete(columns, column, axis=1), columns[:, [column]])[:, 0] / roots
            found[name] = matrix(
                np.column_stack([x, estimates[column] * x + errors.data]), errors.names, [name, response]
            )
    with panels(len(found)):
        for name, points in found.items():
            x, y = points.array.T
            plot_against(
                given.only(),
                Variable(f"{name} | others", doubles(x)),
                Variable(f"{response} | others", doubles(y)),
            )
            add_straight_line(
                given.only().replacing(col=BLUE, lwd=2), 0, estimates[fit.column_names.index(name)]
            )
            rows = np.union1d(largest(x, 2), largest(errors.data, 2))
            label_rows(given, x, doubles(y, errors.names), rows if given["id"] is None else rows[:0])
    return found


graphic("avPlots", "model terms ...")(_added_variables)
graphic("avPlot", "model variable ...")(lambda given: next(iter(_added_variables(given).values())))


def _partial_residuals(given: Arguments) -> dict[str, Frame]:
    fit = single_response_fit(given.required("model"), "crPlots")
    if max(fit.terms.order, default=1) > 1:
        raise RFormulaError("C+R plots not available for models with interactions.")
    partial, shown = in_fit(given, "residuals", fit, type="partial"), list(_main_effects(given, fit))
    found = {}
    with panels(len(shown)):
        for x in shown:
            y = partial.array[:, fit.terms.term_labels.index(x.label)]
            title = f"Component+Residual({fit.terms.variable_names[0]})"
            _against(given.only(), x, Variable(title, doubles(y)), fit)
            if x.values.holds_numbers and x.values.array.size == len(y):
                _least_squares_line(given, x.numbers, y, lty=2)
            found[x.label] = Frame([x.label, title], [x.values, doubles(y)])
    return found


graphic("crPlots", "model terms ...")(_partial_residuals)
graphic("crPlot", "model variable ...")(lambda given: next(iter(_partial_residuals(given).values())))
