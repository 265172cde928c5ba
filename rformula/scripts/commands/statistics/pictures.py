"""How the results of these commands are drawn, in terms of the graphics commands."""

from __future__ import annotations

from functools import partial

import numpy as np
from scipy.special import chdtri, ndtri

from rformula.base.numbers import Floats
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Dot, Dots, Promises
from rformula.evaluation.matching import Supplied
from rformula.printing.values import value_lines
from rformula.scripts.calling import called, r_function
from rformula.scripts.commands.statistics.series import as_ts, times_of, ts_union, without_time
from rformula.scripts.records import argument_text, field
from rformula.scripts.registry import command, method
from rformula.scripts.session import current_session
from rformula.values.from_python import as_r, as_vector
from rformula.values.vectors import Value, Vector, doubles, matrix, texts

_ACF_AXES = {"correlation": "ACF", "covariance": "ACF (cov)", "partial": "Partial ACF"}


@method("plot", "density")
def plot_density(scope: Environment, x: Vector, dots: Promises) -> None:
    caption = f"N = {field(x, 'n').data[0]:.0f}   Bandwidth = {field(x, 'bw').data[0]:.4g}"
    title = "".join(value_lines(field(x, "call"))).replace("density.default", "density")
    labels = {"xlab": caption, "ylab": "Density", "main": title}
    draw(scope, "plot", field(x, "x"), field(x, "y"), dots, type="l", **labels)


@method("plot", "ridgelm")
def plot_ridge(scope: Environment, x: Vector, dots: Promises) -> Value:
    paths = matrix(field(x, "coef").data.reshape(len(field(x, "lambda")), -1))
    return draw(scope, "matplot", field(x, "lambda"), paths, dots, type="l", xlab="lambda", ylab="coef")


@command("screeplot", invisible=True)
@method("plot", "prcomp")
def plot_variances(
    scope: Environment, x: Vector, dots: Promises, *, type: str = "barplot", npcs: int = 10
) -> Value:
    variances = doubles(field(x, "sdev").data[:npcs] ** 2)
    if type[:1] == "l":
        return draw(scope, "plot", variances, None, dots, type="b", ylab="Variances")
    return draw(scope, "barplot", variances, doubles(1), dots, ylab="Variances")


def draw_profile(scope: Environment, powers: Floats, heights: Floats, xlab: Value, ylab: Value) -> None:
    """A profile log-likelihood, with its peak and its 95% limits."""
    called("plot", scope, doubles(powers), doubles(heights), type=texts(["l"]), xlab=xlab, ylab=ylab)
    limit = heights.max() - chdtri(1, 0.05) / 2
    excess = heights - limit
    before = np.flatnonzero(excess[:-1] * excess[1:] < 0)
    crossings = powers[before] - excess[before] * np.diff(powers)[before] / np.diff(excess)[before]
    marks = doubles([*crossings, powers[heights.argmax()]])
    called("abline", scope, h=doubles(limit), v=marks, lty=doubles(3))


def _draw_data(name: str, scope: Environment, x: Value, dots: Promises) -> Value:
    """To R's graphics a fit is any list with `x` and `y`, and those are the data."""
    return draw(scope, name, doubles(x.x.data), x.y, dots)


for _name in ("plot", "lines", "points"):
    method(_name, "loess")(partial(_draw_data, _name))


@method("plot", "acf")
def plot_acf(scope: Environment, x: Vector, dots: Promises, ci: float = 0.95) -> None:
    kind, heights = field(x, "type").data[0], field(x, "acf").data
    bound = ndtri((1 + ci) / 2) / np.sqrt(field(x, "n.used").data[0])
    bounds = [] if kind == "covariance" else [-bound, bound]
    words = {
        "type": "h",
        "xlab": "Lag",
        "ylab": _ACF_AXES[kind],
        "main": field(x, "snames") or f"Series  {field(x, 'series').data[0]}",
    }
    limits = [min(0, *heights, *bounds), max(0, *heights, *bounds)]
    draw(scope, "plot", doubles(field(x, "lag").data), doubles(heights), dots, ylim=limits, **words)
    called("abline", scope, h=doubles(0))
    called("abline", scope, h=doubles(bounds), lty=doubles(2), col=texts(["blue"]))


def _against_time(scope: Environment, name: str, x: Vector, dots: Promises, **defaults: Value) -> Value:
    return draw(scope, name, doubles(times_of(x)), without_time(x), dots, **defaults)


@command("ts.plot")
def plot_together(scope: Environment, series: Dots, *, gpars: Vector | None = None) -> Value:
    """Whatever has a name is a graphical parameter, as are the items of `gpars`."""
    shown = ts_union([Dot(None, as_ts(as_vector(dot.value, "...")), None) for dot in series if not dot.name])
    settings = [Supplied.of(dot.name, dot.value) for dot in series if dot.name]
    settings += [] if gpars is None else map(Supplied.of, gpars.names or (), gpars.data)
    return _against_time(scope, "matplot", shown, settings, type="l", xlab="Time", ylab="")


@command("plot.ts")
@method("plot", "ts")
def plot_ts(scope: Environment, x: Supplied, dots: Promises) -> Value:
    if dots and dots[0].name in (None, "y"):
        return draw(scope, "plot", without_time(x.value), without_time(dots[0].value), dots[1:])
    series = as_vector(x.value, "x")
    name = "matplot" if series.dim else "plot"
    return _against_time(scope, name, series, dots, type="l", xlab="Time", ylab=argument_text(x))


@method("lines", "ts")
def lines_ts(scope: Environment, x: Vector, dots: Promises) -> Value:
    if dots and dots[0].name in (None, "y"):
        return draw(scope, "lines", without_time(x), without_time(dots[0].value), dots[1:])
    return _against_time(scope, "lines", x, dots)


def draw(scope: Environment, name: str, x: Vector, y: Value, dots: Promises, **defaults: Value) -> Value:
    """Call a graphics command, with defaults for whatever the script does not set."""
    given = {dot.name for dot in dots}
    settings = [Supplied.of(key, as_r(value)) for key, value in defaults.items() if key not in given]
    r_function(name).apply([Supplied.of(None, x), Supplied.of(None, y), *settings, *dots], scope)
    return current_session().hide(None)
