"""The gamma and beta functions, and what is built on them."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from scipy import special

from rformula.base.errors import warn
from rformula.base.numbers import Floats
from rformula.evaluation.builtins.arithmetic import arithmetic
from rformula.evaluation.builtins.maths import elementwise, register_elementwise
from rformula.evaluation.functions import builtin
from rformula.values.vectors import Value, Vector, doubles

_HIGHEST_DERIVATIVE = 100


def _gamma(x: Floats) -> Floats:
    return np.where((x <= 0) & (x == np.floor(x)), np.nan, special.gamma(x))


def _log_gamma(x: Floats) -> Floats:
    return np.where(np.isinf(x), np.inf, special.gammaln(x))


def _polygamma(x: Floats, order: Floats) -> Floats:
    order = np.rint(order)
    is_known = (order >= 0) & (order <= _HIGHEST_DERIVATIVE)
    return np.where(is_known, special.polygamma(np.where(is_known, order, 0), x), np.nan)


register_elementwise("gamma", _gamma)
register_elementwise("lgamma", _log_gamma)
register_elementwise("digamma", lambda x: np.where(x == 0, np.nan, special.digamma(x)))
register_elementwise("trigamma", lambda x: _polygamma(x, np.ones(1)))


@builtin(rowwise=True)
def psigamma(x: Value, deriv: Vector | None = None) -> Vector:
    return elementwise("psigamma", _polygamma, x, doubles(0) if deriv is None else deriv)


@builtin(rowwise=True)
def factorial(x: Vector) -> Vector:
    return elementwise("gamma", _gamma, arithmetic("+", x, doubles(1)))


@builtin(rowwise=True)
def lfactorial(x: Vector) -> Vector:
    return elementwise("lgamma", _log_gamma, arithmetic("+", x, doubles(1)))


def _of_non_negative(function: np.ufunc) -> Callable[[Floats, Floats], Floats]:
    return lambda a, b: np.select([(a < 0) | (b < 0), (a == 0) | (b == 0)], [np.nan, np.inf], function(a, b))


@builtin(rowwise=True)
def beta(a: Value, b: Value) -> Vector:
    return elementwise("beta", _of_non_negative(special.beta), a, b)


@builtin(rowwise=True)
def lbeta(a: Value, b: Value) -> Vector:
    return elementwise("lbeta", _of_non_negative(special.betaln), a, b)


def _binomial(n: Floats, k: Floats) -> Floats:
    whole = np.rint(k)
    for position in np.flatnonzero(np.abs(k - whole) > 1e-7)[:50]:
        warn(f"'k' ({k[position]:.2f}) must be integer, rounded to {whole[position]:.0f}")
    # For negative n, choose(n, k) = (-1)^k choose(k - n - 1, k).
    size = special.binom(np.where(n < 0, whole - n - 1, n), whole)
    result = np.where(whole < 0, 0, np.where((n < 0) & (whole % 2 == 1), -size, size))
    return np.where(n == np.rint(n), np.rint(result), result) + 0.0


def _log_binomial(n: Floats, k: Floats) -> Floats:
    size, whole = np.abs(_binomial(n, k)), np.rint(k)
    by_logs = -np.log(n + 1) - special.betaln(n - whole + 1, whole + 1)
    return np.where(np.isinf(size), by_logs, np.log(size))


@builtin(rowwise=True)
def choose(n: Value, k: Value) -> Vector:
    return elementwise("choose", _binomial, n, k)


@builtin(rowwise=True)
def lchoose(n: Value, k: Value) -> Vector:
    return elementwise("lchoose", _log_binomial, n, k)
