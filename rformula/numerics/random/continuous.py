"""Draws from continuous distributions."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import inf, nan, pi, sqrt, tan
from typing import Any

import numpy as np

from rformula.base.numbers import Floats
from rformula.numerics.distributions.arguments import Values
from rformula.numerics.distributions.gamma import scale_from
from rformula.numerics.elementary import exact_exp, exact_log, one_at_a_time
from rformula.numerics.random.arguments import draw_count, parameter
from rformula.numerics.random.drawing import Law, as_result, draw, draw_values
from rformula.numerics.random.gamma import EXPONENTIAL, beta_sampler, gamma_sampler
from rformula.numerics.random.normal import normal, normals, normals_from
from rformula.numerics.random.poisson import poisson
from rformula.numerics.random.samplers import Sampler, run
from rformula.numerics.random.stream import Stream, Uniform, current_stream, in_blocks
from rformula.values.vectors import Positions


def _uniforms(stream: Stream, count: int) -> Floats:
    return in_blocks(stream.take, count)


def _logistics(stream: Stream, count: int) -> Floats:
    u = stream.take(count)
    return exact_log(u / (1 - u))


def _cauchys(stream: Stream, count: int) -> Floats:
    return one_at_a_time(tan)(pi * stream.take(count))


def _placed(
    standard: Callable[[Stream, int], Floats], stream: Stream, count: int, at: Values, scale: Values
) -> Floats:
    values = standard(stream, count)
    if type(scale) is not float or (at, scale) != (0, 1):
        values *= scale
        values += at
    return values


def _location_and_scale(standard: Callable[[Stream, int], Floats], lowest_scale: float = 0) -> Law:
    return Law(
        lambda at, scale: (abs(at) < inf) & (scale != 0) & (scale > lowest_scale) & (scale < inf),
        partial(_placed, standard),
        lambda at, scale: at if scale == 0 or lowest_scale < scale < inf else nan,
    )


def _mean_square(df: float) -> Callable[[Uniform], float]:
    """A chi-squared deviate over its degrees of freedom."""
    if df == inf:
        return lambda uniform: 1.0
    gamma = gamma_sampler(df / 2, 2).one
    return lambda uniform: gamma(uniform) / df


def _ratio(above: float, below: float) -> float:
    """Division as in R: with very few degrees of freedom, a mean square underflows to zero."""
    return above / below if below else above * inf


def _t_sampler(df: float) -> Sampler:
    mean_square = _mean_square(df)
    gamma_step = gamma_sampler(df / 2, 2).first_step

    def first_step(uniforms: Floats) -> tuple[Floats, Positions]:
        assert gamma_step
        gammas, used = gamma_step(uniforms[2:])
        above = normals_from(uniforms[: len(used)], uniforms[1 : len(used) + 1])
        return above / np.sqrt(gammas / df), (used + 2) * (used > 0)

    def one(uniform: Uniform) -> float:
        return _ratio(normal(uniform), sqrt(mean_square(uniform)))

    return Sampler(one, first_step if gamma_step and df < inf else None, 5)


def _f_sampler(df1: float, df2: float) -> Sampler:
    above, below = _mean_square(df1), _mean_square(df2)
    return Sampler(lambda uniform: _ratio(above(uniform), below(uniform)))


def _noncentral_sampler(df: float, ncp: float) -> Sampler:
    """A Poisson number of pairs of further degrees of freedom."""

    def one(uniform: Uniform) -> float:
        shapes = poisson(ncp / 2, uniform), df / 2
        return sum(gamma_sampler(shape, 2).one(uniform) if shape < inf else inf for shape in shapes if shape)

    return Sampler(one)


def _certain_gamma(shape: float, scale: float) -> float:
    if shape != shape or scale != scale:
        return nan
    if shape == 0 or scale == 0:
        return 0
    return inf if shape > 0 and scale > 0 else nan


def _certain_beta(a: float, b: float) -> float:
    if not (a >= 0 and b >= 0):
        return nan
    return 0.5 if a == b else float(a > b)


def _positive(value: Values) -> Values:
    return (value > 0) & (value < inf)


_NORMAL = _location_and_scale(normals)
_GAMMA = Law(
    lambda shape, scale: _positive(shape) & _positive(scale),
    partial(run, gamma_sampler),
    _certain_gamma,
)
_LOGISTIC = _location_and_scale(_logistics, lowest_scale=-inf)
_CAUCHY = _location_and_scale(_cauchys)
_UNIFORM = Law(
    lambda low, high: (-inf < low) & (low < high) & (high < inf),
    lambda stream, count, low, high: _placed(_uniforms, stream, count, low, high - low),
    lambda low, high: low if low == high and abs(low) < inf else nan,
)
_EXPONENTIAL = Law(
    _positive,
    lambda stream, count, scale: scale * run(lambda: EXPONENTIAL, stream, count),
    lambda scale: 0 if scale == 0 else nan,
)
_WEIBULL = Law(
    lambda shape, scale: _positive(shape) & _positive(scale),
    lambda stream, count, shape, scale: scale * np.float_power(-exact_log(stream.take(count)), 1 / shape),
    lambda shape, scale: 0 if scale == 0 else nan,
)
_CHI_SQUARED = Law(
    _positive,
    lambda stream, count, df: _GAMMA.draw(stream, count, df / 2, 2),
    lambda df: 0 if df == 0 else nan,
)
_NONCENTRAL = Law(
    lambda df, ncp: (df >= 0) & (ncp >= 0) & (ncp < inf),
    partial(run, _noncentral_sampler),
    lambda df, ncp: nan,
)
_T = Law(lambda df: df > 0, partial(run, _t_sampler), lambda df: nan)
_F = Law(lambda df1, df2: (df1 > 0) & (df2 > 0), partial(run, _f_sampler), lambda df1, df2: nan)
_BETA = Law(
    lambda a, b: _positive(a) & _positive(b) | (a == 0) & (b == 0), partial(run, beta_sampler), _certain_beta
)


def _reciprocal(rate: Any) -> Values:
    rates = parameter(rate)
    with np.errstate(all="ignore"):
        return 1 / rates if type(rates) is float and rates else np.divide(1, rates)


def _ratio_parts(n: Any, law: Law, parameters: tuple[Any, ...], df: Values) -> tuple[Floats, Floats]:
    """R draws all of a noncentral ratio's numerators, and then all of its chi-squared denominators."""
    count = draw_count(n)
    with current_stream().lock:
        return draw_values(law, count, *map(parameter, parameters)), draw_values(_CHI_SQUARED, count, df)


def _over(values: Floats, df: Values) -> Floats:
    return values / np.resize(df, len(values))


def runif(n: Any, min: Any = 0, max: Any = 1) -> Values:
    """Uniform draws between `min` and `max`. Here as in all such functions, parameters are recycled.

    >>> from rformula import rprint, runif, set_seed
    >>> set_seed(1)
    >>> rprint(runif(3))
    [1] 0.2655087 0.3721239 0.5728534
    """
    return draw(_UNIFORM, n, min, max)


def rnorm(n: Any, mean: Any = 0, sd: Any = 1) -> Values:
    """Normal draws.

    >>> from rformula import rnorm, rprint, set_seed
    >>> set_seed(1)
    >>> rprint(rnorm(3, mean=10))
    [1]  9.373546 10.183643  9.164371
    """
    return draw(_NORMAL, n, mean, sd)


@np.errstate(all="ignore")
def rlnorm(n: Any, meanlog: Any = 0, sdlog: Any = 1) -> Values:
    """Draws whose logarithms are normal.

    >>> from rformula import rlnorm, rprint, set_seed
    >>> set_seed(1)
    >>> rprint(rlnorm(3))
    [1] 0.5344838 1.2015872 0.4336018
    """
    logs = draw_values(_NORMAL, draw_count(n), parameter(meanlog), parameter(sdlog))
    return as_result(exact_exp(logs))


def rlogis(n: Any, location: Any = 0, scale: Any = 1) -> Values:
    """Logistic draws.

    >>> from rformula import rlogis, rprint, set_seed
    >>> set_seed(1)
    >>> rprint(rlogis(3))
    [1] -1.0175307 -0.5231160  0.2935024
    """
    return draw(_LOGISTIC, n, location, scale)


def rcauchy(n: Any, location: Any = 0, scale: Any = 1) -> Values:
    """Cauchy draws.

    >>> from rformula import rcauchy, rprint, set_seed
    >>> set_seed(1)
    >>> rprint(rcauchy(3))
    [1]  1.102520  2.353831 -4.292626
    """
    return draw(_CAUCHY, n, location, scale)


def rexp(n: Any, rate: Any = 1) -> Values:
    """Exponential draws with mean `1 / rate`.

    >>> from rformula import rexp, rprint, set_seed
    >>> set_seed(1)
    >>> rprint(rexp(3, 2))
    [1] 0.37759092 0.59082139 0.07285336
    """
    return draw(_EXPONENTIAL, n, _reciprocal(rate))


def rweibull(n: Any, shape: Any, scale: Any = 1) -> Values:
    """Weibull draws.

    >>> from rformula import rprint, rweibull, set_seed
    >>> set_seed(1)
    >>> rprint(rweibull(3, 2))
    [1] 1.1515675 0.9942477 0.7464084
    """
    return draw(_WEIBULL, n, shape, scale)


def rgamma(n: Any, shape: Any, rate: Any = None, scale: Any = None) -> Values:
    """Gamma draws, given the `rate` or its reciprocal the `scale`, which are one by default.

    >>> from rformula import rgamma, rprint, set_seed
    >>> set_seed(1)
    >>> rprint(rgamma(3, 2, scale=3))
    [1]  2.492595 10.712269 10.389511
    """
    rate, scale = (None if given is None else parameter(given) for given in (rate, scale))
    return draw(_GAMMA, n, shape, scale_from(rate, scale))


def rchisq(n: Any, df: Any, ncp: Any = None) -> Values:
    """Chi-squared draws, noncentral if `ncp` is given.

    >>> from rformula import rchisq, rprint, set_seed
    >>> set_seed(1)
    >>> rprint(rchisq(3, 4))
    [1] 1.661730 7.141513 6.926341
    """
    return draw(_CHI_SQUARED, n, df) if ncp is None else draw(_NONCENTRAL, n, df, ncp)


@np.errstate(all="ignore")
def rt(n: Any, df: Any, ncp: Any = None) -> Values:
    """Draws of Student's t, noncentral if `ncp` is given.

    >>> from rformula import rprint, rt, set_seed
    >>> set_seed(1)
    >>> rprint(rt(3, 5))
    [1] -0.6576941 -0.5973472  0.5189325
    """
    if ncp is None:
        return draw(_T, n, df)
    df = parameter(df)
    above, below = _ratio_parts(n, _NORMAL, (ncp, 1), df)
    return as_result(above / np.sqrt(_over(below, df)))


@np.errstate(all="ignore")
def rf(n: Any, df1: Any, df2: Any, ncp: Any = None) -> Values:
    """Draws of F, noncentral if `ncp` is given.

    >>> from rformula import rf, rprint, set_seed
    >>> set_seed(1)
    >>> rprint(rf(3, 2, 10))
    [1] 0.0999233 1.6638907 0.9855243
    """
    if ncp is None:
        return draw(_F, n, df1, df2)
    df1, df2 = parameter(df1), parameter(df2)
    above, below = _ratio_parts(n, _NONCENTRAL, (df1, ncp), df2)
    return as_result(_over(above, df1) / _over(below, df2))


@np.errstate(all="ignore")
def rbeta(n: Any, shape1: Any, shape2: Any, ncp: Any = None) -> Values:
    """Beta draws, noncentral if `ncp` is given.

    >>> from rformula import rbeta, rprint, set_seed
    >>> set_seed(1)
    >>> rprint(rbeta(3, 2, 5))
    [1] 0.1754713 0.3242588 0.1456002
    """
    if ncp is None:
        return draw(_BETA, n, shape1, shape2)
    own, other = _ratio_parts(n, _NONCENTRAL, (2 * parameter(shape1), ncp), 2 * parameter(shape2))
    return as_result(own / (own + other))
