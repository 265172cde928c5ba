"""The autocorrelations of one series, the cross-correlations of two, and the portmanteau tests on them."""

from __future__ import annotations

import numpy as np
from scipy.special import chdtr

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError, Unsupported
from rformula.base.numbers import NA, Floats
from rformula.evaluation.builtins.sets import match
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Dot, Function, Promises
from rformula.evaluation.matching import Supplied
from rformula.models.classical.htest import HTest
from rformula.numerics.autocovariances import autocovariances, partial_autocorrelations
from rformula.scripts.commands.statistics.arguments import numbers_in
from rformula.scripts.commands.statistics.pictures import plot_acf
from rformula.scripts.commands.statistics.series import as_ts, span_of, ts_intersect
from rformula.scripts.records import argument_text, field, record
from rformula.scripts.registry import command, method
from rformula.scripts.session import current_session
from rformula.values.from_python import as_vector
from rformula.values.scalars import Named
from rformula.values.vectors import Frame, Vector, doubles, integers


def _one_series(x: Vector) -> Floats:
    x = x.data[0] if isinstance(x, Frame) and len(x) == 1 else x
    if len(x) != x.row_count or isinstance(x, Frame):
        raise Unsupported("only one series at a time is supported")
    return numbers_in(x)


def _by_lag(values: Floats) -> Vector:
    """R's arrays have a side for the lags, and two for the pair of series."""
    return Vector("double", values, {"dim": (len(values), 1, 1)})


def _shown(scope: Environment, result: Vector, plot: bool, dots: Promises) -> Vector:
    if not plot:
        return result
    plot_acf(scope, result, dots)
    return current_session().hide(result)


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
    type, series = choose(type, ("correlation", "covariance", "partial"), "type"), as_vector(x.value, "x")
    values = _one_series(series if na_action is None else na_action(scope, series))
    if na_action is None and np.isnan(values).any():
        raise RFormulaError("missing values in object")
    last = min(int(10 * np.log10(max(len(values), 1))) if lag_max is None else lag_max, len(values) - 1)
    if last < (first := int(type == "partial")):
        raise RFormulaError(f"'lag.max' must be at least {first}")
    found = autocovariances(values, values, last, demean)
    if type != "covariance":
        found = found / found[0]
    if type == "partial":
        found = partial_autocorrelations(found)
    result = record(
        "acf",
        acf=_by_lag(found),
        type=type,
        n_used=integers(len(values)),
        lag=_by_lag(np.arange(first, last + 1) / span_of(series).frequency),
        series=argument_text(x),
        snames=None,
    )
    return _shown(scope, result, plot, dots)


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
    before, after = autocovariances(second, first, last), autocovariances(first, second, last)
    result = record(
        "acf",
        acf=_by_lag(np.append(before[:0:-1], after) / (first.std() * second.std())),
        type="correlation",
        n_used=integers(len(first)),
        lag=_by_lag(np.arange(-last, last + 1) / span_of(both).frequency),
        series="X",
        snames=f"{argument_text(x)} & {argument_text(y)}",
    )
    return _shown(scope, result, plot, dots)


@method("[", "acf")
def at_lags(x: Vector, i: Vector) -> Vector:
    found = match(i, doubles(field(x, "lag").data))
    places = found.data[~found.missing()].astype(np.intp) - 1
    parts = x.by_name()
    parts |= {name: _by_lag(field(x, name).data[places]) for name in ("acf", "lag")}
    return record(*x.classes, **parts)


@command
def Box_test(x: Supplied, lag: int = 1, type: str = "Box-Pierce", fitdf: int = 0) -> HTest:
    type, values = choose(type, ["Box-Pierce", "Ljung-Box"], "type"), _one_series(as_vector(x.value, "x"))
    covariances, count = autocovariances(values, values, lag), np.count_nonzero(~np.isnan(values))
    weights = 1 if type == "Box-Pierce" else (count + 2) / (count - np.arange(1, lag + 1))
    statistic = count * (weights * (covariances[1:] / covariances[0]) ** 2).sum() if lag else NA
    return HTest(
        statistic=Named(statistic, "X-squared"),
        parameter=Named(lag - fitdf, "df"),
        p_value=Named(1 - chdtr(lag - fitdf, statistic)),
        method="Box-Pierce test" if type == "Box-Pierce" else "Box-Ljung test",
        data_name=argument_text(x),
    )
