"""car's diagnostic plots. They print the rows that they label."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import ndtr, stdtrit

from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.numbers import Floats, format_number
from rformula.design.formulas import Formula
from rformula.models.diagnostics.deletion import is_generalized
from rformula.models.fits import Fit
from rformula.numerics.random import rnorm
from rformula.numerics.smoothing import lowess_curve
from rformula.plots.coordinates import finite_pairs, theoretical_quantiles
from rformula.plots.predictors import single_response_fit
from rformula.scripts.commands.data.records import printer, record, show
from rformula.scripts.commands.graphics import marks
from rformula.scripts.commands.graphics.additions import add_straight_line
from rformula.scripts.commands.graphics.arguments import Arguments, Visible, graphic, lacks
from rformula.scripts.commands.graphics.boxes import split_by
from rformula.scripts.commands.graphics.coordinates import Variable, formula_call
from rformula.scripts.commands.graphics.labels import label_lines
from rformula.scripts.commands.graphics.parameters import panels
from rformula.scripts.commands.graphics.scatter import plot_points
from rformula.scripts.commands.statistics.decompositions import decomposed
from rformula.values.results import field
from rformula.values.vectors import Frame, Positions, Vector, doubles, integers, matrix

BLUE = "blue"


def _labelled_count(given: Arguments, default: int = 2) -> int:
    """How many points `id` asks for. Nobody can click on a file, so "identify" gives none."""
    if (asked := given["id"]) is None or asked.kind != "list":
        return 2 * given.flag("id", bool(default))
    settings = dict(zip(asked.names or (), asked.data))
    if label_lines(settings.get("method")) == ["identify"]:
        return 0
    if refused := settings.keys() & {"method", "labels"}:
        raise Unsupported(f"'{min(refused)}' in 'id' is not supported")
    return int(settings["n"].data[0]) if "n" in settings else 2


def largest(values: Floats, count: int) -> Positions:
    return np.argsort(-np.abs(values), kind="stable")[: min(count, np.count_nonzero(~np.isnan(values)))]


def _row_names(x: Vector) -> Sequence[str]:
    return x.names or [str(row + 1) for row in range(len(x))]


def label_rows(given: Arguments, x: Floats, y: Vector, rows: Positions) -> None:
    if names := [_row_names(y)[row] for row in rows]:
        sides = np.where(x[rows] > np.nanmean(x), 2, 4)
        marks.add_text(given.only().replacing(pos=sides), x[rows], y.data[rows], names)


def _positions(y: Vector, rows: Positions) -> Visible:
    """Row numbers, under the rows' names if those say anything more."""
    names = [_row_names(y)[row] for row in rows]
    return Visible(integers(rows + 1, None if names == [str(row + 1) for row in rows] else names))


def plot_against(given: Arguments, x: Variable, y: Variable, smooth: bool = False) -> None:
    plot_points(given.only("main", "xlab", "ylab", "xlim", "ylim", "col", "pch", "cex", "log"), x, y)
    if smooth:
        curve = lowess_curve(*finite_pairs(x.numbers, y.numbers))
        marks.add_line(given.only().replacing(col="magenta", lwd=2), *curve)


def in_fit(given: Arguments, name: str, fit: Fit, **arguments: Any) -> Vector:
    """A value for each row that was fitted, with no gaps for `na.exclude`."""
    values = given.call(name, fit, **arguments)
    omitted = field(fit, "na.action")
    if omitted is None or "exclude" not in omitted.classes:
        return values
    return values.take_rows(np.delete(np.arange(values.row_count), omitted.data.astype(int) - 1))


def weighted_design(fit: Fit) -> tuple[Floats, Floats]:
    columns, weights = field(fit, "x").array, field(fit, "weights")
    roots = np.ones(len(columns)) if weights is None else np.sqrt(weights.data)
    return columns * roots[:, None], roots


def left_over(columns: Floats, values: Floats) -> Floats:
    return decomposed(matrix(columns), 1e-7).projected(values, residual=True)


def _envelope(given: Arguments, fit: Fit, leverages: Floats) -> Floats:
    """Pointwise limits for the ordered studentized residuals, from samples of normal errors."""
    count, reps = len(leverages), int(given.number("reps", 100))
    errors = left_over(weighted_design(fit)[0], np.reshape(rnorm(count * reps), (count, reps), order="F"))
    scaled = errors / np.sqrt(1 - leverages[:, None])
    studentized = scaled / np.sqrt(((errors**2).sum(axis=0) - scaled**2) / (fit.df_residual - 1))
    return np.quantile(np.sort(studentized, axis=0), [0.025, 0.975], axis=1)


def _quantile_plot(given: Arguments, expected: Variable, sample: Variable) -> Positions:
    plot_against(given, expected, sample)
    x, y = (np.nanquantile(each.numbers, [0.25, 0.75]) for each in (expected, sample))
    if given.text("line") != "none" and np.isfinite(slope := (y[1] - y[0]) / (x[1] - x[0])):
        add_straight_line(given.only().replacing(col=BLUE, lwd=2), y[0] - slope * x[0], slope)
    rows = largest(sample.numbers - np.nanmean(sample.numbers), _labelled_count(given))
    label_rows(given, expected.numbers, sample.values, rows)
    return rows


def _residual_quantiles(given: Arguments, fit: Fit) -> Any:
    if is_generalized(fit):
        raise RFormulaError("QQ plot for studentized residuals not available for glm")
    residuals = in_fit(given, "rstudent", fit)
    expected = stdtrit(fit.df_residual - 1, ndtr(theoretical_quantiles(residuals.data)))
    title = f"Studentized Residuals({given.written('x')})"
    rows = np.sort(
        _quantile_plot(given, Variable("t Quantiles", doubles(expected)), Variable(title, residuals))
    )
    if given.flag("simulate", True):
        for limits in _envelope(given, fit, in_fit(given, "hatvalues", fit).data):
            marks.add_line(given.only().replacing(col=BLUE, lty=2), np.sort(expected), limits)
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
        raise Unsupported("'groups' is not supported", hint="Give a formula such as y ~ group.")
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
    if not sample.values.holds_numbers:
        raise RFormulaError("'x' must be numeric")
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
    measures = [in_fit(given, name, fit) for name in ("rstudent", "hatvalues", "cooks.distance")]
    residuals, leverages, distances = measures
    sizes = given.number("scale", 10) * np.sqrt(distances.data / np.nanmax(distances.data))
    plot_against(
        given.replacing(cex=sizes),
        Variable("Hat-Values", leverages),
        Variable("Studentized Residuals", residuals),
    )
    given.call("abline", h=[-2, 0, 2], v=leverages.data.mean() * np.array([2, 3]), lty=2)
    rows = np.unique([largest(each.data, _labelled_count(given)) for each in measures])
    label_rows(given, leverages.data, residuals, rows)
    table = matrix(
        np.column_stack([each.data for each in measures]), residuals.names, ["StudRes", "Hat", "CookD"]
    )
    return Visible(given.call("as.data.frame", table.take_rows(rows))) if len(rows) else None


@graphic("spreadLevelPlot slp", "x robust.line xlab ylab las main ...", invisible=False)
def spread_level_plot(given: Arguments) -> Vector:
    """The power is one less the robust slope of the log spread on the log level."""
    fit = single_response_fit(given.required("x"), "spreadLevelPlot")
    spreads, levels = np.abs(in_fit(given, "rstudent", fit).data), in_fit(given, "fitted", fit).data
    if not (positive := levels > 0).all():
        warn(f"{np.count_nonzero(~positive)} negative fitted values removed")
    x, y = doubles(levels[positive]), doubles(spreads[positive])
    plot_against(
        given.replacing(log="xy"), Variable("Fitted Values", x), Variable("Absolute Studentized Residuals", y)
    )
    fitter = "rlm" if given.flag("robust.line", True) else "lm"
    line = given.call(fitter, given.call("as.formula", "log(y) ~ log(x)"), data={"x": x, "y": y})
    intercept, slope = given.call("coef", line).data
    add_straight_line(given.only().replacing(col=BLUE, lwd=2, lty=2), intercept / np.log(10), slope)
    return record("spreadLevelPlot", PowerTransformation=1 - slope)


@printer("spreadLevelPlot")
def print_suggested_power(x: Vector) -> None:
    show("", f"Suggested power transformation:  {format_number(x.data[0].data[0])} ")
