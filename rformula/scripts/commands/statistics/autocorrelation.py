"""The autocorrelations of one series, the cross-correlations of two, and the portmanteau tests on them."""

from __future__ import annotations

import numpy as np
from scipy.linalg import solve_toeplitz
from scipy.special import chdtr, ndtri

from rformula.base.errors import RFormulaError, choose
from rformula.base.numbers import Floats, format_numbers, round_decimals
from rformula.evaluation.builtins.sets import match
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Dot, Function, Promises
from rformula.evaluation.matching import Supplied
from rformula.models.classical.htest import HTest
from rformula.printing.values import value_lines
from rformula.scripts.commands.data.records import draw, field, printer, record, show, written
from rformula.scripts.commands.language.mapping import called
from rformula.scripts.commands.statistics.samples import numbers_in
from rformula.scripts.commands.statistics.series import as_ts, span_of, ts_intersect
from rformula.scripts.registry import command, method
from rformula.scripts.session import current_session
from rformula.values.from_python import as_vector
from rformula.values.scalars import Named
from rformula.values.vectors import Frame, Vector, doubles, integers, objects, texts

_TITLES = {
    "correlation": "Autocorrelations",
    "covariance": "Autocovariances",
    "partial": "Partial autocorrelations",
}
_AXES = {"correlation": "ACF", "covariance": "ACF (cov)", "partial": "Partial ACF"}


def _one_series(x: Vector) -> Floats:
    x = x.data[0] if isinstance(x, Frame) and len(x) == 1 else x
    if len(x) != x.row_count or isinstance(x, Frame):
        raise RFormulaError("only one series at a time is supported")
    return numbers_in(x)


def _autocovariances(
    values: Floats, last_lag: int, demean: bool = True, leading: Floats | None = None
) -> Floats:
    """With the series' own earlier values, or with those of a `leading` one."""
    later, earlier = (
        each - np.nanmean(each) * demean for each in (values, values if leading is None else leading)
    )
    products = [later[lag:] * earlier[: max(len(earlier) - lag, 0)] for lag in range(last_lag + 1)]
    return np.array(
        [np.nansum(each) / (np.count_nonzero(~np.isnan(each)) + lag) for lag, each in enumerate(products)]
    )


@command
def acf(
    scope: Environment,
    x: Supplied,
    lag_max: int | None = None,
    type: str = "correlation",
    plot: bool = True,
    na_action: Function | None = None,
    demean: bool = True,
    *,
    dots: Promises,
) -> Vector:
    type, series = choose(type, list(_TITLES), "type"), as_vector(x.value, "x")
    values = _one_series(series if na_action is None else na_action(scope, series))
    if na_action is None and np.isnan(values).any():
        raise RFormulaError("missing values in object")
    last = min(int(10 * np.log10(max(len(values), 1))) if lag_max is None else lag_max, len(values) - 1)
    if last < (first := int(type == "partial")):
        raise RFormulaError(f"'lag.max' must be at least {first}")
    found = _autocovariances(values, last, demean)
    if type != "covariance":
        found = found / found[0]
    if type == "partial":
        found = np.array([solve_toeplitz(found[:lag], found[1 : lag + 1])[-1] for lag in range(1, last + 1)])
    shape = {"dim": (len(found), 1, 1)}
    result = record(
        "acf",
        acf=Vector("double", found, shape),
        type=type,
        n_used=integers(len(values)),
        lag=Vector("double", np.arange(first, last + 1) / span_of(series)[2], shape),
        series=written(x),
        snames=None,
    )
    if plot:
        plot_acf(scope, result, dots)
    return current_session().hide(result) if plot else result


@command
def pacf(
    scope: Environment,
    x: Supplied,
    lag_max: int | None = None,
    plot: bool = True,
    na_action: Function | None = None,
    *,
    dots: Promises,
) -> Vector:
    return acf(scope, x, lag_max, "partial", plot, na_action, dots=dots)


@command
def ccf(
    scope: Environment,
    x: Supplied,
    y: Supplied,
    lag_max: int | None = None,
    *,
    plot: bool = True,
    dots: Promises,
) -> Vector:
    both = ts_intersect([Dot(None, as_ts(as_vector(each.value, "x")), None) for each in (x, y)])
    if len(both) != 2 * both.row_count or both.missing().any():
        raise RFormulaError("univariate time series only, with no missing values")
    first, second = both.array.T
    last = min(int(10 * np.log10(len(first) / 2)) if lag_max is None else lag_max, len(first) - 1)
    before, after = (
        _autocovariances(second, last, leading=first),
        _autocovariances(first, last, leading=second),
    )
    shape = {"dim": (2 * last + 1, 1, 1)}
    result = record(
        "acf",
        acf=Vector("double", np.append(before[:0:-1], after) / (first.std() * second.std()), shape),
        type="correlation",
        n_used=integers(len(first)),
        lag=Vector("double", np.arange(-last, last + 1) / span_of(both)[2], shape),
        series="X",
        snames=f"{written(x)} & {written(y)}",
    )
    if plot:
        plot_acf(scope, result, dots)
    return current_session().hide(result) if plot else result


@method("plot", "acf")
def plot_acf(scope: Environment, x: Vector, dots: Promises, ci: float = 0.95) -> None:
    kind, heights = field(x, "type").data[0], field(x, "acf").data
    bound = ndtri((1 + ci) / 2) / np.sqrt(field(x, "n.used").data[0])
    bounds = [] if kind == "covariance" else [-bound, bound]
    words = {
        "type": "h",
        "xlab": "Lag",
        "ylab": _AXES[kind],
        "main": field(x, "snames") or f"Series  {field(x, 'series').data[0]}",
    }
    limits = [min(0, *heights, *bounds), max(0, *heights, *bounds)]
    draw(scope, "plot", doubles(field(x, "lag").data), doubles(heights), dots, ylim=limits, **words)
    called("abline", scope, h=doubles(0))
    called("abline", scope, h=doubles(bounds), lty=doubles(2), col=texts(["blue"]))


@method("[", "acf")
def at_lags(x: Vector, i: Vector) -> Vector:
    found = match(i, doubles(field(x, "lag").data))
    places = found.data[~found.missing()].astype(np.intp) - 1
    parts = (
        Vector("double", part.data[places], {"dim": (len(places), 1, 1)})
        if getattr(part, "dim", None)
        else part
        for part in x.data
    )
    return Vector("list", objects(parts), x.attributes)


@printer("acf")
def print_acf(x: Vector, digits: int = 3) -> None:
    kind, values = field(x, "type").data[0], field(x, "acf").data
    show("", f"{_TITLES[kind]} of series ‘{field(x, 'series').data[0]}’, by lag", "")
    lags = format_numbers(field(x, "lag").data, 3)
    show(
        *value_lines(
            doubles(values if kind == "covariance" else round_decimals(values, digits), lags), digits=digits
        )
    )


@command
def Box_test(x: Supplied, lag: int = 1, type: str = "Box-Pierce", fitdf: int = 0) -> HTest:
    type, values = choose(type, ["Box-Pierce", "Ljung-Box"], "type"), _one_series(as_vector(x.value, "x"))
    covariances, count = _autocovariances(values, lag), np.count_nonzero(~np.isnan(values))
    weights = 1 if type == "Box-Pierce" else (count + 2) / (count - np.arange(1, lag + 1))
    statistic = count * (weights * (covariances[1:] / covariances[0]) ** 2).sum()
    return HTest(
        statistic=Named(statistic, "X-squared"),
        parameter=Named(lag - fitdf, "df"),
        p_value=Named(1 - chdtr(lag - fitdf, statistic)),
        method="Box-Pierce test" if type == "Box-Pierce" else "Box-Ljung test",
        data_name=written(x),
    )
