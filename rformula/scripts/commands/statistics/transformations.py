"""The powers that bring a response nearest to normal: MASS's profile of them, and car's estimate."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from scipy.special import chdtr, chdtri

from rformula.base.errors import RFormulaError, Unsupported, unused_argument
from rformula.base.numbers import Floats, round_decimals
from rformula.design.formulas import Formula
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Promises
from rformula.evaluation.matching import Supplied
from rformula.models.fits import Fit
from rformula.numerics.interpolation import cubic_spline
from rformula.numerics.minima import find_minimum
from rformula.numerics.optimizers import central_differences, limited_memory
from rformula.printing.values import value_lines
from rformula.scripts.commands.data.records import field, printer, record, show, written
from rformula.scripts.commands.language.mapping import called, r_function
from rformula.scripts.commands.statistics.algebra import numeric_matrix
from rformula.scripts.commands.statistics.decompositions import decomposed
from rformula.scripts.commands.statistics.solving import TOLERANCE
from rformula.scripts.registry import command, method
from rformula.scripts.session import current_session
from rformula.values.coercion import as_texts
from rformula.values.from_python import as_vector
from rformula.values.vectors import Frame, Value, Vector, doubles, integers, matrix, texts

_ROUND_POWERS = np.array([1, 0, -1, 0.5, 0.33, -0.5, -0.33, 2, -2])  # in order of preference
_WALD = 1.96


def _box_cox(y: Floats, powers: Floats, adjusted: bool) -> Floats:
    """Each column to its power. `adjusted` by the geometric mean, so that the Jacobian is one."""
    if (y <= 0).any():
        raise RFormulaError("First argument must be strictly positive.")
    with np.errstate(all="ignore"):
        transformed = np.where(np.abs(powers) <= 1e-6, np.log(y), (y**powers - 1) / powers)
    return transformed * np.exp(np.nanmean(np.log(y), axis=0)) ** (1 - powers) if adjusted else transformed


@command
def bcPower(U: Vector, lambda_: Vector, jacobian_adjusted: bool = False) -> Vector:
    table = numeric_matrix(U, "U")
    if len(lambda_) != table.array.shape[1]:
        raise RFormulaError("'lambda' must have a power for each column")
    values = _box_cox(table.array, lambda_.data, jacobian_adjusted)
    if not U.dim and not isinstance(U, Frame):
        return doubles(values, U.names)
    names = table.dimnames(1) or [f"Z{number + 1}" for number in range(len(lambda_))]
    labels = [
        f"{name}^{power}" for name, power in zip(names, as_texts(doubles(round_decimals(lambda_.data, 2))))
    ]
    if isinstance(U, Frame):
        return U.like(labels, map(doubles, values.T))
    return matrix(values, table.row_labels, labels)


def _log_likelihood(x: Floats, y: Floats) -> Callable[[Floats], float]:
    factors = decomposed(matrix(x), 1e-7)

    def at(powers: Floats) -> float:
        residuals = factors.projected(_box_cox(y, powers, adjusted=True), residual=True)
        return -len(y) / 2 * np.linalg.slogdet(np.atleast_2d(np.cov(residuals.T, ddof=0)))[1]

    return at


def _model(
    scope: Environment, object: Supplied, dots: Promises
) -> tuple[Floats, Floats, Sequence[str] | None]:
    """The predictors, the responses and their names. Data with no model has only a mean."""
    fit = object.value
    if isinstance(fit, Formula):
        fit, dots = r_function("lm").apply([object, *dots], scope), []
    if dots:
        raise unused_argument(dots[0].name or written(dots[0]))
    if not isinstance(fit, Fit):
        table = numeric_matrix(data := as_vector(fit, "object"), "object")
        y = table.array[~np.isnan(table.array).any(axis=1)]
        return (
            np.ones((len(y), 1)),
            y,
            table.dimnames(1) if len(data) != data.row_count else [written(object)],
        )
    if called("weights", scope, fit) is not None:
        raise Unsupported("weights are not supported in powerTransform()")
    response = numeric_matrix(called("model.response", scope, called("model.frame", scope, fit)))
    return called("model.matrix", scope, fit).array, response.array, response.dimnames(1)


@command
def powerTransform(
    scope: Environment, object: Supplied, dots: Promises, *, family: str = "bcPower"
) -> Vector:
    if family != "bcPower":
        raise Unsupported(f'family = "{family}" is not supported')
    x, y, names = _model(scope, object, dots)
    names, likelihood = names or [f"Y{i + 1}" for i in range(y.shape[1])], _log_likelihood(x, y)

    def best_alone(column: Floats) -> float:
        own = _log_likelihood(x, column[:, None])
        return find_minimum(lambda power: -own(np.array([power])), -3, 3, TOLERANCE)

    def gradient(powers: Floats) -> Floats:
        return -central_differences(likelihood, powers, steps)

    steps = np.full(len(names), 1e-3)
    powers = limited_memory(lambda at: -likelihood(at), gradient, np.array([*map(best_alone, y.T)])).at
    covariance = np.linalg.inv(hessian := central_differences(gradient, powers, steps))
    plausible = np.abs(_ROUND_POWERS - powers[:, None]) <= _WALD * np.sqrt(covariance.diagonal())[:, None]
    rounded = np.where(plausible.any(axis=1), _ROUND_POWERS[plausible.argmax(axis=1)], powers)
    estimates = {"lambda": doubles(powers, names), "roundlam": doubles(rounded, names)}
    return record(
        "powerTransform",
        value=-likelihood(powers),
        hessian=matrix(hessian),
        **estimates,
        invHess=matrix(covariance),
        family=family,
        y=matrix(y),
        x=matrix(x),
    )


@method("coef", "powerTransform")
def coef_powers(object: Vector, round: bool = False) -> Vector:
    return field(object, "roundlam" if round else "lambda")


@printer("powerTransform")
def print_powers(x: Vector) -> None:
    powers = field(x, "lambda")
    show("Estimated transformation parameter" + ("s " if len(powers) > 1 else " "), *value_lines(powers))


@command
def testTransform(scope: Environment, object: Vector, lambda_: Vector | None = None) -> Frame:
    best = field(object, "lambda").data
    powers = np.resize(1.0 if lambda_ is None else lambda_.data, len(best))
    likelihood = _log_likelihood(field(object, "x").array, field(object, "y").array)
    statistic = 2 * (likelihood(best) - likelihood(powers))
    p_value = called("format.pval", scope, doubles(1 - chdtr(len(best), statistic)))
    label = f"LR test, lambda = ({' '.join(as_texts(doubles(round_decimals(powers, 2))))})"
    return Frame(["LRT", "df", "pval"], [doubles(statistic), integers(len(best)), p_value], pd.Index([label]))


@method("summary", "powerTransform")
def summary_powers(scope: Environment, object: Vector) -> Vector:
    powers, margins = field(object, "lambda"), _WALD * np.sqrt(field(object, "invHess").array.diagonal())
    columns = [powers.data, field(object, "roundlam").data, powers.data - margins, powers.data + margins]
    header = ["Est Power", "Rounded Pwr", "Wald Lwr Bnd", "Wald Upr Bnd"]
    tests = called("rbind", scope, *(testTransform(scope, object, doubles(power)) for power in (0, 1)))
    label = "bcPower " + (
        "Transformations to Multinormality" if len(powers) > 1 else "Transformation to Normality"
    )
    return record(
        "summary.powerTransform",
        label=label,
        result=matrix(np.transpose(columns), powers.names, header),
        tests=tests,
    )


@printer("summary.powerTransform")
def print_summary_powers(scope: Environment, x: Vector, digits: int = 4) -> None:
    several, tests = field(x, "result").row_count > 1, field(x, "tests")
    show(
        f"{field(x, 'label').data[0]} ",
        *value_lines(called("round", scope, field(x, "result"), doubles(digits))),
    )
    hypotheses = (
        (
            "transformation parameters are equal to 0\n (all log transformations)",
            "no transformations are needed",
        )
        if several
        else ("transformation parameter is equal to 0\n (log transformation)", "no transformation is needed")
    )
    for row, words in enumerate(hypotheses):
        show("", f"Likelihood ratio test that {words}", *value_lines(tests.take_rows(np.array([row]))))


def _profile_likelihood(x: Floats, y: Floats, roots: Floats, powers: Floats, eps: float) -> Floats:
    """Of Box and Cox (1964). Dividing by the geometric mean stands in for the Jacobian."""
    logs = np.log(y)[:, None] - np.log(y).mean()
    scaled = logs * powers
    near_log = logs * (1 + scaled / 2 * (1 + scaled / 3 * (1 + scaled / 4)))
    transformed = np.where(np.abs(powers) > eps, np.expm1(scaled) / powers, near_log)
    residuals = decomposed(matrix(x * roots[:, None]), 1e-7).projected(transformed, residual=True)
    return -len(y) / 2 * np.log(np.square(residuals).sum(axis=0))


def _register_profile(name: str, on_data_scale: bool) -> None:
    """car's heights are `on_data_scale`, and so differ from MASS's by a constant."""

    @command(name)
    def profile(
        scope: Environment,
        object: Supplied,
        lambda_: Vector | None = None,
        plotit: bool = True,
        interp: bool | None = None,
        eps: float = 1 / 50,
        xlab: Value = None,
        ylab: Value = None,
        *,
        dots: Promises,
    ) -> Vector:
        fit = object.value
        if isinstance(fit, Formula):
            fit = r_function("lm").apply([object, *dots], scope)
        elif refused := {dot.name for dot in dots} & {"family", "param", "gamma"}:
            raise Unsupported(f"the argument '{refused.pop()}' is not supported")
        y = called("model.response", scope, called("model.frame", scope, fit)).data
        if (y <= 0).any() or len(y) != fit.design.size:
            raise RFormulaError("response variable must be positive, and a vector")
        weights = called("weights", scope, fit)
        roots = np.ones(len(y)) if weights is None else np.sqrt(weights.data)
        powers = -2 + np.arange(41) * 0.1 if lambda_ is None else lambda_.data
        heights = _profile_likelihood(
            numeric_matrix(called("model.matrix", scope, fit)).array, y, roots, powers, eps
        )
        if on_data_scale:
            if weights is not None or not fit.terms.intercept:
                raise RFormulaError(f"{name}() needs an intercept and no weights", hint="Use boxcox().")
            heights -= np.log(y).sum()
        if plotit and len(powers) < 100 if interp is None else interp:
            finer = np.linspace(powers.min(), powers.max(), 100)
            powers, heights = finer, cubic_spline(np.sort(powers), heights[powers.argsort()], finer)
        result = record(x=doubles(powers), y=doubles(heights))
        if plotit:
            _draw_profile(scope, powers, heights, xlab or texts(["λ"]), ylab or texts(["log-Likelihood"]))
        return current_session().hide(result) if plotit else result


_register_profile("boxcox", on_data_scale=False)
_register_profile("boxCox", on_data_scale=True)


def _draw_profile(scope: Environment, powers: Floats, heights: Floats, xlab: Value, ylab: Value) -> None:
    called("plot", scope, doubles(powers), doubles(heights), type=texts(["l"]), xlab=xlab, ylab=ylab)
    limit = heights.max() - chdtri(1, 0.05) / 2
    excess = heights - limit
    before = np.flatnonzero(excess[:-1] * excess[1:] < 0)
    crossings = powers[before] - excess[before] * np.diff(powers)[before] / np.diff(excess)[before]
    marks = doubles([*crossings, powers[heights.argmax()]])
    called("abline", scope, h=doubles(limit), v=marks, lty=doubles(3))
