"""car's plots of a fit's rows, or of a sample. They print the rows that they label."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.limits import checked_size
from rformula.base.notation import format_number
from rformula.base.numbers import Floats
from rformula.design.formulas import Formula
from rformula.models.fits import Fit
from rformula.models.generalized.fit import is_generalized
from rformula.plots.numbers.car import simulated_envelope
from rformula.plots.numbers.coordinates import Variable, smooth_through
from rformula.plots.numbers.diagnosis import most_extreme
from rformula.plots.numbers.predictors import single_response_fit
from rformula.plots.numbers.quantiles import (
    intercept_and_slope,
    pointwise_envelope,
    quantile_line,
    theoretical_quantiles,
)
from rformula.scripts.commands.graphics import marks
from rformula.scripts.commands.graphics.arguments import Arguments, Visible, graphic
from rformula.scripts.commands.graphics.boxes import split_by
from rformula.scripts.commands.graphics.coordinates import formula_call, variable
from rformula.scripts.commands.graphics.labels import label_lines
from rformula.scripts.commands.graphics.parameters import panels
from rformula.scripts.commands.graphics.scatter import plot_points
from rformula.scripts.records import printer, record, show
from rformula.values.results import field
from rformula.values.vectors import Frame, Positions, Vector, doubles, integers, matrix

_PLOT_ARGUMENTS = ("main", "xlab", "ylab", "xlim", "ylim", "col", "pch", "cex", "log", "las")
_PARAMETERS = ("df", "df1", "df2", "mean", "sd", "shape", "rate", "scale", "lambda", "size", "prob")
_LEVEL = 0.95
_PALE_BLUE = "#0000FF26"


def line_look(given: Arguments, **changes: Any) -> Arguments:
    """car's heavy blue line."""
    return given.only().replacing(col=given["col.lines"] or "blue", lwd=2).replacing(**changes)


def add_smooth(given: Arguments, x: Floats, y: Floats) -> None:
    marks.add_line(line_look(given, col="magenta"), *smooth_through(x, y))


def plot_against(given: Arguments, x: Variable, y: Variable) -> None:
    plot_points(given.only(*_PLOT_ARGUMENTS), x, y)


def labelled_count(given: Arguments) -> int:
    """How many points `id` asks for. Nobody can click on a file, so "identify" gives none."""
    if given.kind("id") != "list":
        return 2 * given.flag("id", True)
    settings = given.entries("id")
    if label_lines(settings.get("method")) == ["identify"]:
        return 0
    if refused := settings.keys() & {"method", "labels"}:
        raise Unsupported(f"'{min(refused)}' in 'id' is not supported")
    return int(given.only().replacing(**settings).number("n", 2))


def _row_names(x: Vector, rows: Positions) -> Sequence[str]:
    return x.take(rows).names or [str(row + 1) for row in rows]


def label_rows(given: Arguments, x: Floats, y: Vector, rows: Positions) -> None:
    """Each name goes on the inner side of its point."""
    if len(rows):
        inward = given.only().replacing(pos=np.where(x[rows] > np.nanmean(x), 2, 4), xpd=True)
        marks.add_text(inward, x[rows], y.data[rows], _row_names(y, rows))


def _numbered_rows(names: Sequence[str], rows: Positions) -> Visible:
    """Row numbers, under the rows' names if those say anything more."""
    return Visible(integers(rows + 1, None if list(names) == [str(row + 1) for row in rows] else names))


def _omitted_rows(fit: Fit) -> Positions:
    return (field(fit, "na.action") or integers([])).data.astype(np.intp) - 1


def in_fit(given: Arguments, name: str, fit: Fit, **arguments: Any) -> Vector:
    """What one of R's functions gives for each row that was fitted, with no gaps for `na.exclude`."""
    values = given.call(name, fit, **arguments)
    if "exclude" not in getattr(field(fit, "na.action"), "classes", ()):
        return values
    return values.take_rows(np.delete(np.arange(values.row_count), _omitted_rows(fit)))


def _envelope_level(given: Arguments) -> float:
    """`envelope` is a flag, a level or a list with one. Zero means none."""
    if given.kind("envelope") == "list":
        return given.only().replacing(**given.entries("envelope")).number("level", _LEVEL)
    if given.kind("envelope") == "logical":
        return _LEVEL if given.flag("envelope") else 0
    return given.number("envelope", _LEVEL)


def _quantile_plot(given: Arguments, sample: Variable, envelope: Floats | None = None) -> Positions:
    """Returns the rows that it labels. Unless it is given, the envelope is the pointwise one."""
    family = given.text("distribution", "norm")
    parameters = {name: given[name] for name in _PARAMETERS if name in given}

    def distribution(shares: Floats) -> Floats:
        return given.call(f"q{family}", shares, **parameters).data

    expected = theoretical_quantiles(sample.numbers, distribution)
    plot_against(given, Variable(f"{family} quantiles", doubles(expected)), sample)
    line, ordered = quantile_line(sample.numbers, distribution), np.sort(expected[~np.isnan(expected)])
    if 0 < (level := _envelope_level(given)) < 1:
        if envelope is None:
            densities = given.call(f"d{family}", ordered, **parameters).data
            envelope = pointwise_envelope(ordered, densities, line, level)
        if envelope.shape[1] == len(ordered):
            marks.add_band(given.only().replacing(col=_PALE_BLUE, border="blue"), ordered, *envelope)
    if given.text("line") != "none" and np.isfinite(intercept_and_slope(line)).all():
        marks.add_straight_line(line_look(given), *intercept_and_slope(line))
    rows = most_extreme(sample.numbers - np.nanmean(sample.numbers), labelled_count(given))
    label_rows(given, expected, sample.values, rows)
    return rows


def _residual_quantiles(given: Arguments, fit: Fit) -> Any:
    if is_generalized(fit):
        raise RFormulaError("QQ plot for studentized residuals not available for glm")
    residuals, envelope = in_fit(given, "rstudent", fit), None
    if given.flag("simulate", True):  # the random numbers are drawn even if the envelope is not
        reps = max(int(given.number("reps", 100)), 1)
        checked_size(reps * len(residuals))
        leverages = in_fit(given, "hatvalues", fit).data
        envelope = simulated_envelope(fit, leverages, reps, np.clip(_envelope_level(given), 0, 1))
    given = given.defaulting(distribution="t")
    if given.text("distribution") == "t":
        given = given.replacing(df=fit.df_residual - 1).defaulting(xlab="t Quantiles")
    sample = Variable(f"Studentized Residuals({given.written('x')})", residuals)
    rows = np.sort(_quantile_plot(given, sample, envelope))
    if not len(rows):
        return integers([])
    # Rows are numbered as they were before those with missing values were left out.
    omitted = _omitted_rows(fit)
    numbers = np.delete(np.arange(len(residuals) + len(omitted)), omitted)
    return _numbered_rows(_row_names(residuals, rows), numbers[rows])


def _sample_quantiles(given: Arguments, sample: Variable) -> Visible | None:
    if not sample.values.holds_numbers:
        raise RFormulaError("'x' must be numeric")
    rows = _quantile_plot(given, sample)
    return _numbered_rows(_row_names(sample.values, rows), rows) if len(rows) else None


@graphic("qqPlot qqp", "x distribution ...", lazy=True)
def quantile_comparison(given: Arguments) -> Any:
    if isinstance(x := given.required("x"), Fit):
        return _residual_quantiles(given.evaluated(), single_response_fit(x, "qqPlot"))
    if "groups" in given:
        raise Unsupported("'groups' is not supported", hint="Give a formula such as y ~ group.")
    if not isinstance(x, Formula):
        return _sample_quantiles(given.evaluated(), variable(given, "x"))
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


@graphic("influencePlot", "model scale xlab ylab id ...")
def influence_plot(given: Arguments) -> Any:
    fit = single_response_fit(given.required("model"), "influencePlot")
    measures = [in_fit(given, name, fit) for name in ("rstudent", "hatvalues", "cooks.distance")]
    residuals, leverages, distances = measures
    sizes = given.number("scale", 10) * np.sqrt(distances.data / np.nanmax(distances.data))
    x, y = Variable("Hat-Values", leverages), Variable("Studentized Residuals", residuals)
    plot_against(given.replacing(cex=sizes), x, y)
    marks.add_rules(given.only().replacing(lty=2), h=[-2, 0, 2], v=leverages.data.mean() * np.array([2, 3]))
    rows = np.unique(np.concatenate([most_extreme(each.data, labelled_count(given)) for each in measures]))
    label_rows(given, leverages.data, residuals, rows)
    table = matrix(np.column_stack([x.data for x in measures]), residuals.names, ["StudRes", "Hat", "CookD"])
    return Visible(given.call("as.data.frame", table.take_rows(rows))) if len(rows) else None


@graphic("spreadLevelPlot slp", "x robust.line xlab ylab las main ...", invisible=False)
def spread_level_plot(given: Arguments) -> Vector:
    """The power is one less the robust slope of the log spread on the log level."""
    fit = single_response_fit(given.required("x"), "spreadLevelPlot")
    spreads, levels = np.abs(in_fit(given, "rstudent", fit).data), in_fit(given, "fitted", fit).data
    if not (positive := levels > 0).all():
        warn(f"{np.count_nonzero(~positive)} negative fitted values removed")
    x, y = doubles(levels[positive]), doubles(spreads[positive])
    titled = given.replacing(log="xy").defaulting(main=f"Spread-Level Plot for\n{given.written('x')}")
    plot_against(titled, Variable("Fitted Values", x), Variable("Absolute Studentized Residuals", y))
    fitter = "rlm" if given.flag("robust.line", True) else "lm"
    line = given.call(fitter, given.call("as.formula", "log(y) ~ log(x)"), data={"x": x, "y": y})
    intercept, slope = given.call("coef", line).data
    marks.add_straight_line(line_look(given, lty=2), intercept / np.log(10), slope)
    marks.add_line(line_look(given, col="magenta"), *np.exp(smooth_through(np.log(x.data), np.log(y.data))))
    return record("spreadLevelPlot", PowerTransformation=1 - slope)


@printer("spreadLevelPlot")
def print_suggested_power(x: Vector) -> None:
    show("", f"Suggested power transformation:  {format_number(x.data[0].data[0])} ")
