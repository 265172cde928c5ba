"""New responses drawn from a fitted model."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import Floats, is_true_nan, with_na_marked
from rformula.models.dispatch import no_method
from rformula.models.fits import Fit
from rformula.models.generalized.fit import GeneralizedModel
from rformula.models.generics import deviance
from rformula.models.linear.fit import LinearModel
from rformula.models.linear.multivariate import MultivariateModel
from rformula.numerics.random import rbinom, rgamma, rnorm, rpois, seeded
from rformula.numerics.random.arguments import single_number
from rformula.values.from_python import as_r
from rformula.values.to_python import to_python
from rformula.values.vectors import Factor, Frame, Mask, Vector, doubles, integers, matrix

# The limits of `gamma.shape` in MASS, by which R estimates the shape.
_SHAPE_STEPS = 10
_SHAPE_TOLERANCE = np.finfo(float).eps ** 0.25


def _drawn(draw: Callable[..., Any], nsim: int, rows: int, *parameters: Any) -> Floats:
    """One row for each simulation."""
    return as_r(draw(nsim * rows, *parameters)).data.reshape(nsim, rows)


def _in_fit(means: Floats) -> Mask:
    """The rows that `na.exclude` has not padded with NA. A row of weight zero may have the mean NaN."""
    return ~np.isnan(means) | is_true_nan(with_na_marked(means))


def _gaussian(fit: Fit, means: Floats, weights: Floats, nsim: int) -> list[Vector]:
    # Under `na.exclude`, R draws for excluded rows too, and recycles the other rows' weights over them all.
    spread = np.sqrt(np.divide(deviance(fit), fit.df_residual) / weights[_in_fit(means)])
    errors = _drawn(rnorm, nsim, len(means), 0, spread)
    return [doubles(each + means) for each in errors]


def _poisson(fit: Fit, means: Floats, weights: Floats, nsim: int) -> list[Vector]:
    if (weights != 1).any():
        warn("ignoring prior weights")
    return [integers(each) for each in _drawn(rpois, nsim, len(means), means)]


def _binomial(fit: Fit, means: Floats, weights: Floats, nsim: int) -> list[Vector]:
    """In the form of the response: a factor, two columns of counts, or proportions."""
    if (weights % 1).any():
        raise RFormulaError("cannot simulate from non-integer prior.weights")
    frame = fit.design.in_memory().frame
    response = frame.in_use(frame.variables[0])
    if isinstance(response, Factor):
        if len(levels := response.used_levels()) != 2:
            hint = "A factor can be simulated only if it has two levels."
            raise RFormulaError(f"invalid 'labels'; length {len(levels)} should be 1 or 2", hint=hint)
        outcomes = np.nan_to_num(_drawn(rbinom, nsim, len(means), 1, means), nan=-1).astype(np.int8)
        return [Factor(each, levels) for each in outcomes]
    successes = _drawn(rbinom, nsim, len(means), weights, means)
    if response.dim and response.dim[-1] == 2:
        names = response.dimnames(1)
        titles = [name or f"V{number}" for number, name in enumerate(names, 1)] if names else None
        return [matrix(np.c_[each, weights - each], None, titles) for each in successes]
    return [doubles(each / weights) for each in successes]


def _gamma_shape(fit: GeneralizedModel) -> float:
    """The maximum likelihood estimate, by Newton's method from the mean deviance."""
    weights = fit.prior_weights.to_numpy()
    if not weights.all():
        hint = "A row with a weight of zero has no Gamma shape. Leave it out with subset."
        raise RFormulaError("missing value where TRUE/FALSE needed", hint=hint)
    if not fit.df_residual:
        hint = "With no residual degrees of freedom, the Gamma shape is unknown."
        raise RFormulaError("missing value where TRUE/FALSE needed", hint=hint)
    mean = fit.deviance / fit.df_residual
    shape = (6 + 2 * mean) / (mean * (6 + mean))
    for _ in range(_SHAPE_STEPS):
        score = weights @ (np.log(weights * shape) - special.digamma(weights * shape)) - fit.deviance / 2
        step = score / (weights @ (weights * special.polygamma(1, weights * shape) - 1 / shape))
        shape += step
        if abs(step) <= _SHAPE_TOLERANCE:
            break
    return shape


def _gamma(fit: GeneralizedModel, means: Floats, weights: Floats, nsim: int) -> list[Vector]:
    if (weights != 1).any():
        print("using weights as shape parameters", file=sys.stderr)
    shapes = _gamma_shape(fit) * weights
    if len(means) % fit.design.size:  # R has no shapes for the rows that `na.exclude` put back
        warn("longer object length is not a multiple of shorter object length")
    return [doubles(each) for each in _drawn(rgamma, nsim, len(means), shapes, shapes / means)]


_FAMILIES: dict[str, Callable[..., list[Vector]]] = {
    "gaussian": _gaussian,
    "poisson": _poisson,
    "binomial": _binomial,
    "Gamma": _gamma,
}


def _family_of(fit: Fit) -> str:
    if isinstance(fit, MultivariateModel):
        raise RFormulaError("simulate() is not yet implemented for multivariate lm()")
    if not isinstance(fit, LinearModel | GeneralizedModel):
        raise no_method(fit, "simulate")
    family = fit.family.family if isinstance(fit, GeneralizedModel) else "gaussian"
    if family == "inverse.gaussian":
        message = "need CRAN package 'SuppDists' for simulation from the 'inverse.gaussian' family"
        raise RFormulaError(message, hint="rformula does not load CRAN packages.")
    if family not in _FAMILIES:
        hint = "A quasi family fixes only the mean and the variance."
        raise RFormulaError(f"family '{family}' not implemented", hint=hint)
    return family


@np.errstate(all="ignore")
def simulate(object: Any, nsim: int = 1, seed: int | None = None) -> pd.DataFrame:
    """Responses drawn from an `lm` or `glm` fit, in columns `sim_1`, `sim_2` and so on.

    With a `seed` the random stream is left as it was. The result of `f_test` is passed to its own method.

    >>> from rformula import lm, rprint, simulate
    >>> from rformula.datasets import cars
    >>> rprint(simulate(lm("dist ~ speed", cars), 2, seed=1).head(2))
            sim_1      sim_2
    1 -11.4840606   4.273244
    2   0.9748986 -11.262173
    """
    if not isinstance(object, Fit) and hasattr(type(object), "simulate"):
        return object.simulate(nsim, seed)
    family = _family_of(object)
    if not 1 <= (count := single_number(nsim)) < np.inf:
        raise RFormulaError("invalid arguments", hint=f"nsim must be at least 1, and it is {nsim!r}.")
    fitted = object.fitted()
    means = fitted.to_numpy()
    given = object.prior_weights if isinstance(object, GeneralizedModel) else object.weights
    weights = np.ones(len(means))
    if given is not None:
        weights[_in_fit(means)] = given
    with seeded(seed):
        columns = _FAMILIES[family](object, means, weights, int(count))
    is_unnamed = isinstance(object, LinearModel) and object.is_offset_alone  # as R's fitted values are
    names = [f"sim_{i + 1}" for i in range(len(columns))]
    return to_python(Frame(names, columns, None if is_unnamed else fitted.index))
