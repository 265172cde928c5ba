"""car's diagnostic plots. Several print the rows that they label, or tests of what they show."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy.special import chdtrc, ndtr, stdtr, stdtrit

from rformula.base.errors import RFormulaError, choose
from rformula.base.numbers import NA, Floats
from rformula.design.formulas import Formula
from rformula.design.terms import terms_of, updated
from rformula.models.diagnostics.deletion import is_generalized
from rformula.models.fits import Fit
from rformula.numerics.random import rnorm
from rformula.numerics.smoothing import lowess_curve
from rformula.plots.coordinates import finite_pairs, theoretical_quantiles
from rformula.plots.predictors import single_response_fit
from rformula.scripts.commands.decompositions import decomposed
from rformula.scripts.graphics import marks
from rformula.scripts.graphics.additions import add_straight_line
from rformula.scripts.graphics.arguments import Arguments, Visible, graphic, lacks
from rformula.scripts.graphics.boxes import plot_boxes, split_by
from rformula.scripts.graphics.coordinates import Variable, formula_call
from rformula.scripts.graphics.labels import label_lines
from rformula.scripts.graphics.parameters import panels
from rformula.scripts.graphics.scatter import plot_points
from rformula.values.coercion import as_factor
from rformula.values.results import field
from rformula.values.vectors import Frame, Positions, Vector, doubles, integers, logicals, matrix, texts

_BLUE = "blue"


def _labelled_count(given: Arguments, default: int = 2) -> int:
    """How many points `id` asks for. Nobody can click on a file, so "identify" gives none."""
    if (asked := given["id"]) is None or asked.kind != "list":
        return 2 * given.flag("id", bool(default))
    settings = dict(zip(asked.names or (), asked.data))
    if label_lines(settings.get("method")) == ["identify"]:
        return 0
    if refused := settings.keys() & {"method", "labels"}:
        raise RFormulaError(f"'{min(refused)}' in 'id' is not supported")
    return int(settings["n"].data[0]) if "n" in settings else 2


def _largest(values: Floats, count: int) -> Positions:
    return np.argsort(-np.abs(values), kind="stable")[: min(count, np.count_nonzero(~np.isnan(values)))]


def _row_names(x: Vector) -> Sequence[str]:
    return x.names or [str(row + 1) for row in range(len(x))]


def _label(given: Arguments, x: Floats, y: Vector, rows: Positions) -> None:
    if names := [_row_names(y)[row] for row in rows]:
        sides = np.where(x[rows] > np.nanmean(x), 2, 4)
        marks.add_text(given.only().replacing(pos=sides), x[rows], y.data[rows], names)


def _positions(y: Vector, rows: Positions) -> Visible:
    """Row numbers, under the rows' names if those say anything more."""
    names = [_row_names(y)[row] for row in rows]
    return Visible(integers(rows + 1, None if names == [str(row + 1) for row in rows] else names))


def _scatter(given: Arguments, x: Variable, y: Variable, smooth: bool = False) -> None:
    plot_points(given.only("main", "xlab", "ylab", "xlim", "ylim", "col", "pch", "cex", "log"), x, y)
    if smooth:
        curve = lowess_curve(*finite_pairs(x.numbers, y.numbers))
        marks.add_line(given.only().replacing(col="magenta", lwd=2), *curve)


def _least_squares_line(given: Arguments, x: Floats, y: Floats, **style: Any) -> None:
    slope, intercept = np.polyfit(*finite_pairs(x, y), 1)
    add_straight_line(given.only().replacing(col=_BLUE, lwd=2, **style), intercept, slope)


def _in_fit(given: Arguments, name: str, fit: Fit, **arguments: Any) -> Vector:
    """A value for each row that was fitted, with no gaps for `na.exclude`."""
    values = given.call(name, fit, **arguments)
    omitted = field(fit, "na.action")
    if omitted is None or "exclude" not in omitted.classes:
        return values
    return values.take_rows(np.delete(np.arange(values.row_count), omitted.data.astype(int) - 1))


def _weighted_design(fit: Fit) -> tuple[Floats, Floats]:
    columns, weights = field(fit, "x").array, field(fit, "weights")
    roots = np.ones(len(columns)) if weights is None else np.sqrt(weights.data)
    return columns * roots[:, None], roots


def _left_over(columns: Floats, values: Floats) -> Floats:
    return decomposed(matrix(columns), 1e-7).projected(values, residual=True)


def _envelope(given: Arguments, fit: Fit, leverages: Floats) -> Floats:
    """Pointwise limits for the ordered studentized residuals, from samples of normal errors."""
    count, reps = len(leverages), int(given.number("reps", 100))
    errors = _left_over(_weighted_design(fit)[0], np.reshape(rnorm(count * reps), (count, reps), order="F"))
    scaled = errors / np.sqrt(1 - leverages[:, None])
    studentized = scaled / np.sqrt(((errors**2).sum(axis=0) - scaled**2) / (fit.df_residual - 1))
    return np.quantile(np.sort(studentized, axis=0), [0.025, 0.975], axis=1)


def _quantile_plot(given: Arguments, expected: Variable, sample: Variable) -> Positions:
    _scatter(given, expected, sample)
    x, y = (np.nanquantile(each.numbers, [0.25, 0.75]) for each in (expected, sample))
    if given.text("line") != "none" and np.isfinite(slope := (y[1] - y[0]) / (x[1] - x[0])):
        add_straight_line(given.only().replacing(col=_BLUE, lwd=2), y[0] - slope * x[0], slope)
    rows = _largest(sample.numbers - np.nanmean(sample.numbers), _labelled_count(given))
    _label(given, expected.numbers, sample.values, rows)
    return rows


def _residual_quantiles(given: Arguments, fit: Fit) -> Any:
    if is_generalized(fit):
        raise RFormulaError("QQ plot for studentized residuals not available for glm")
    residuals = _in_fit(given, "rstudent", fit)
    expected = stdtrit(fit.df_residual - 1, ndtr(theoretical_quantiles(residuals.data)))
    title = f"Studentized Residuals({given.written('x')})"
    rows = np.sort(
        _quantile_plot(given, Variable("t Quantiles", doubles(expected)), Variable(title, residuals))
    )
    if given.flag("simulate", True):
        for limits in _envelope(given, fit, _in_fit(given, "hatvalues", fit).data):
            marks.add_line(given.only().replacing(col=_BLUE, lty=2), np.sort(expected), limits)
    if not len(rows):
        return integers([])
    # Rows are numbered as they were before those with missing values were left out.
    omitted = (field(fit, "na.action") or integers([])).data.astype(int) - 1
    places = np.delete(np.arange(len(residuals) + len(omitted)), omitted)
    whole = np.full(len(places) + len(omitted), -1)
    whole[places] = np.arange(len(places))
    return _positions(residuals.take(whole), places[rows])


@graphic("qqPlot qqp", "x distribution ...", lazy=True)
def quantile_comparison(given: Arguments) -> Any:
    if isinstance(x := given.required("x"), Fit):
        return _residual_quantiles(given.evaluated(), single_response_fit(x, "qqPlot"))
    if "groups" in given:
        raise RFormulaError("'groups' is not supported", hint="Give a formula such as y ~ group.")
    if not isinstance(x, Formula):
        return _sample_quantiles(given.evaluated(), Variable(given.written("x"), given.vector("x")))
    data = None if "subset" in given else given["data"]
    response, predictors, given = formula_call(given.supplied, given.scope, "distribution")
    if response is None or not predictors:
        label, values = response or predictors[0]
        named = values.with_attributes({"names": data.index}) if isinstance(data, Frame) else values
        return _sample_quantiles(given, Variable(label, named))
    groups = split_by(given, response, predictors)
    with panels(len(groups)):
        for level, values in groups:
            _sample_quantiles(given.replacing(main=level), Variable(response.label, values))
    return None


def _sample_quantiles(given: Arguments, sample: Variable) -> Any:
    family = given.text("distribution", "norm")
    named = ("df", "df1", "df2", "mean", "sd", "shape", "rate", "scale", "lambda", "size", "prob")
    shares = ndtr(theoretical_quantiles(sample.numbers))
    expected = given.call(f"q{family}", shares, **{name: given[name] for name in named if name in given})
    rows = _quantile_plot(given, Variable(f"{family} quantiles", expected), sample)
    lacks("the envelope of qqPlot()")
    return _positions(sample.values, rows) if len(rows) else None


@graphic("influencePlot", "model scale xlab ylab id ...")
def influence_plot(given: Arguments) -> Any:
    fit = single_response_fit(given.required("model"), "influencePlot")
    measures = [_in_fit(given, name, fit) for name in ("rstudent", "hatvalues", "cooks.distance")]
    residuals, leverages, distances = measures
    sizes = given.number("scale", 10) * np.sqrt(distances.data / np.nanmax(distances.data))
    _scatter(
        given.replacing(cex=sizes),
        Variable("Hat-Values", leverages),
        Variable("Studentized Residuals", residuals),
    )
    given.call("abline", h=[-2, 0, 2], v=leverages.data.mean() * np.array([2, 3]), lty=2)
    rows = np.unique([_largest(each.data, _labelled_count(given)) for each in measures])
    _label(given, leverages.data, residuals, rows)
    table = matrix(
        np.column_stack([each.data for each in measures]), residuals.names, ["StudRes", "Hat", "CookD"]
    )
    return Visible(given.call("as.data.frame", table.take_rows(rows))) if len(rows) else None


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
        parts = _in_fit(given, "predict", fit, type="terms", terms=x.label)
        _scatter(given, Variable(f"Linear part of {x.label}", doubles(parts.data)), y, smooth=True)
    else:
        _scatter(given, x, y, smooth=True)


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
        raise RFormulaError("the curvature tests of a weighted fit are not supported")
    square = _left_over(field(fit, "x").array, values.data[:, None] ** 2)[:, 0]
    errors = field(fit, "residuals").data
    if np.linalg.norm(square) < 1e-7 * np.linalg.norm(values.data**2):  # car reports rounding errors here
        return NA, NA
    explained, df = square @ errors / np.linalg.norm(square), fit.df_residual - 1
    t = explained / np.sqrt((errors @ errors - explained**2) / df)
    return t, 2 * stdtr(df, -abs(t))


def _residuals_and_predictor(given: Arguments, fit: Fit) -> tuple[Variable, Variable]:
    residuals = _in_fit(given, "residuals", fit, type=given.text("type", "pearson"))
    title = "Linear Predictor" if is_generalized(fit) else "Fitted values"
    return Variable("Pearson residuals", residuals), Variable(title, _in_fit(given, "predict", fit))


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
        _weighted_design(fit),
        _chosen_terms(given, fit),
        fit.terms.variable_names[0],
    )
    errors, estimates = field(fit, "residuals"), np.nan_to_num(field(fit, "coefficients").data)
    found = {}
    for column, (name, term) in enumerate(zip(fit.column_names, fit.assign)):
        if term and {name, fit.terms.term_labels[term - 1]} & set(chosen):
            x = _left_over(np.delete(columns, column, axis=1), columns[:, [column]])[:, 0] / roots
            found[name] = matrix(
                np.column_stack([x, estimates[column] * x + errors.data]), errors.names, [name, response]
            )
    with panels(len(found)):
        for name, points in found.items():
            x, y = points.array.T
            _scatter(
                given.only(),
                Variable(f"{name} | others", doubles(x)),
                Variable(f"{response} | others", doubles(y)),
            )
            add_straight_line(
                given.only().replacing(col=_BLUE, lwd=2), 0, estimates[fit.column_names.index(name)]
            )
            rows = np.union1d(_largest(x, 2), _largest(errors.data, 2))
            _label(given, x, doubles(y, errors.names), rows if given["id"] is None else rows[:0])
    return found


graphic("avPlots", "model terms ...")(_added_variables)
graphic("avPlot", "model variable ...")(lambda given: next(iter(_added_variables(given).values())))


def _partial_residuals(given: Arguments) -> dict[str, Frame]:
    fit = single_response_fit(given.required("model"), "crPlots")
    if max(fit.terms.order, default=1) > 1:
        raise RFormulaError("C+R plots not available for models with interactions.")
    partial, shown = _in_fit(given, "residuals", fit, type="partial"), list(_main_effects(given, fit))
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
