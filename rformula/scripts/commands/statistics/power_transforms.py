"""The powers that bring a response nearest to normal: MASS's profile of them, and car's estimate."""

from __future__ import annotations

from functools import partial

import numpy as np
import pandas as pd
from scipy.special import chdtr

from rformula.base.errors import RFormulaError, Unsupported, unused_argument
from rformula.base.numbers import Floats
from rformula.base.rounding import round_decimals
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Promises
from rformula.evaluation.matching import Supplied
from rformula.models.fits import Fit
from rformula.numerics import box_cox
from rformula.numerics.interpolation import cubic_spline
from rformula.scripts.calling import called
from rformula.scripts.commands.statistics.arguments import (
    design_of,
    fit_from,
    numeric_matrix,
    refuse_among,
    response_of,
)
from rformula.scripts.commands.statistics.decompositions import decomposed, householder_of, qr
from rformula.scripts.commands.statistics.pictures import draw_profile
from rformula.scripts.records import argument_text, field, record
from rformula.scripts.registry import command, method
from rformula.scripts.session import current_session
from rformula.values.coercion import as_texts
from rformula.values.from_python import as_vector
from rformula.values.vectors import Frame, Value, Vector, doubles, integers, matrix, texts

_ROUND_POWERS = np.array([1, 0, -1, 0.5, 0.33, -0.5, -0.33, 2, -2])  # in order of preference
_WALD = 1.96
_USUAL_POWERS = -2 + np.arange(41) * 0.1
_SMOOTH_POINTS = 100


def _power_texts(powers: Floats) -> list[str]:
    return as_texts(doubles(round_decimals(powers, 2))).tolist()


@command
def bcPower(U: Vector, lambda_: Vector, jacobian_adjusted: bool = False) -> Vector:
    table = numeric_matrix(U, "U")
    if len(lambda_) != table.array.shape[1]:
        raise RFormulaError("'lambda' must have a power for each column")
    values = box_cox.transformed(table.array, lambda_.data, jacobian_adjusted)
    if not U.dim and not isinstance(U, Frame):
        return doubles(values, U.names)
    names = table.dimnames(1) or [f"Z{number + 1}" for number in range(len(lambda_))]
    labels = [f"{name}^{power}" for name, power in zip(names, _power_texts(lambda_.data))]
    if isinstance(U, Frame):
        return U.like(labels, map(doubles, values.T))
    return matrix(values, table.row_labels, labels)


def _regression(scope: Environment, object: Supplied, dots: Promises) -> tuple[Vector, Vector]:
    """The predictors and the responses. Data with no model has only a mean."""
    fit, dots = fit_from(scope, object, dots)
    if dots:
        raise unused_argument(dots[0].name or argument_text(dots[0]))
    if isinstance(fit, Fit):
        if called("weights", scope, fit) is not None:
            raise Unsupported("weights are not supported in powerTransform()")
        return design_of(scope, fit), numeric_matrix(response_of(scope, fit))
    data = as_vector(fit, "object")
    table = numeric_matrix(data, "object")
    y = table.array[~np.isnan(table.array).any(axis=1)]
    names = table.dimnames(1) if len(data) != data.row_count else [argument_text(object)]
    return matrix(np.ones((len(y), 1))), matrix(y, None, names)


@command
def powerTransform(
    scope: Environment, object: Supplied, dots: Promises, *, family: str = "bcPower"
) -> Vector:
    if family != "bcPower":
        raise Unsupported(f'family = "{family}" is not supported')
    x, y = _regression(scope, object, dots)
    powers, log_likelihood, hessian = box_cox.best_powers(decomposed(x), y.array)
    names, covariance = y.dimnames(1) or [f"Y{i + 1}" for i in range(len(powers))], np.linalg.inv(hessian)
    plausible = np.abs(_ROUND_POWERS - powers[:, None]) <= _WALD * np.sqrt(covariance.diagonal())[:, None]
    rounded = np.where(plausible.any(axis=1), _ROUND_POWERS[plausible.argmax(axis=1)], powers)
    return record(
        "powerTransform",
        value=-log_likelihood,
        hessian=matrix(hessian),
        **{"lambda": doubles(powers, names)},
        roundlam=doubles(rounded, names),
        invHess=matrix(covariance),
        family=family,
        y=matrix(y.array),
        x=matrix(x.array),
    )


@method("coef", "powerTransform")
def coef_powers(object: Vector, round: bool = False) -> Vector:
    return field(object, "roundlam" if round else "lambda")


@command
def testTransform(scope: Environment, object: Vector, lambda_: Vector | None = None) -> Frame:
    best = field(object, "lambda").data
    powers = np.resize(1.0 if lambda_ is None else lambda_.data, len(best))
    likelihood = partial(box_cox.log_likelihood, decomposed(field(object, "x")), field(object, "y").array)
    statistic = 2 * (likelihood(best) - likelihood(powers))
    p_value = called("format.pval", scope, doubles(1 - chdtr(len(best), statistic)))
    label = f"LR test, lambda = ({' '.join(_power_texts(powers))})"
    return Frame(["LRT", "df", "pval"], [doubles(statistic), integers(len(best)), p_value], pd.Index([label]))


@method("summary", "powerTransform")
def summary_powers(scope: Environment, object: Vector) -> Vector:
    powers, margins = field(object, "lambda"), _WALD * np.sqrt(field(object, "invHess").array.diagonal())
    columns = [powers.data, field(object, "roundlam").data, powers.data - margins, powers.data + margins]
    header = ["Est Power", "Rounded Pwr", "Wald Lwr Bnd", "Wald Upr Bnd"]
    tests = called("rbind", scope, *(testTransform(scope, object, doubles(power)) for power in (0, 1)))
    aim = "Transformations to Multinormality" if len(powers) > 1 else "Transformation to Normality"
    return record(
        "summary.powerTransform",
        label=f"bcPower {aim}",
        result=matrix(np.transpose(columns), powers.names, header),
        tests=tests,
    )


def _profile(scope: Environment, fit: Value, powers: Floats, eps: float, on_data_scale: bool) -> Floats:
    """car's heights are `on_data_scale`, and so differ from MASS's by a constant."""
    if not isinstance(fit, Fit) or len(y := response_of(scope, fit).data) != fit.design.size:
        raise Unsupported("a profile of powers needs a fit of one response, or its formula")
    if (y <= 0).any():
        raise RFormulaError("response variable must be positive")
    if on_data_scale and (called("weights", scope, fit) is not None or not fit.terms.intercept):
        raise Unsupported("boxCox() needs an intercept and no weights", hint="Use boxcox().")
    heights = box_cox.profile(householder_of(qr(fit), doubles(y)), y, powers, eps)
    return heights - np.log(y).sum() if on_data_scale else heights


def _register_profile(name: str, on_data_scale: bool) -> None:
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
        fit, dots = fit_from(scope, object, dots)
        refuse_among(dots, "family", "param", "gamma")
        powers = _USUAL_POWERS if lambda_ is None else lambda_.data
        heights = _profile(scope, fit, powers, eps, on_data_scale)
        if interp is None:
            interp = plotit and len(powers) < _SMOOTH_POINTS
        if interp:
            finer = np.linspace(powers.min(), powers.max(), _SMOOTH_POINTS)
            powers, heights = finer, cubic_spline(np.sort(powers), heights[powers.argsort()], finer)
        result = record(x=doubles(powers), y=doubles(heights))
        if not plotit:
            return result
        draw_profile(scope, powers, heights, xlab or texts(["λ"]), ylab or texts(["log-Likelihood"]))
        return current_session().hide(result)


_register_profile("boxcox", on_data_scale=False)
_register_profile("boxCox", on_data_scale=True)
