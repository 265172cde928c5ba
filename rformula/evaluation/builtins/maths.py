"""Mathematical functions of each element, and running totals."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.numbers import NA, Floats, is_true_nan, round_decimals, round_significant
from rformula.evaluation.builtins.arithmetic import arithmetic
from rformula.evaluation.builtins.dates import with_units
from rformula.evaluation.builtins.operands import (
    bare,
    broadcastable,
    names_attribute,
    not_defined,
    recycled,
    time_attributes,
)
from rformula.evaluation.builtins.periods import rounded_times
from rformula.evaluation.functions import builtin
from rformula.values.coercion import as_factor, as_numbers, as_texts, common_kind
from rformula.values.times import is_time, time_class
from rformula.values.vectors import LARGEST_INTEGER, Factor, Frame, Value, Vector, doubles

_BLIND_TO_CLASS = ("choose", "lchoose", "beta", "lbeta", "atan2")
_OF_DURATIONS = ("abs", "sign", "floor", "ceiling", "trunc", "round", "signif")


def _check_numeric(name: str, x: Value) -> None:
    if isinstance(x, Factor) and name not in _BLIND_TO_CLASS:
        raise RFormulaError(f"‘{name}’ not meaningful for factors")
    if not isinstance(x, Vector) or not x.holds_numbers:
        raise RFormulaError("non-numeric argument to mathematical function")
    if x.attributes and (kind := time_class(x)) and (is_time(x) or name not in _OF_DURATIONS):
        raise not_defined(name, kind)


def _by_column(x: Frame, apply: Callable[[Vector], Vector]) -> Frame:
    if others := [name for name, column in zip(x.names, x.data) if not column.holds_numbers]:
        raise RFormulaError(f"non-numeric-alike variable(s) in data frame: {', '.join(others)}")
    return x.like(x.names, map(apply, x.data))


def elementwise(name: str, function: Callable[..., Floats], x: Value, *others: Value) -> Vector:
    """A function of recycled numbers. NA stays NA, and a new NaN is warned of."""
    if isinstance(x, Frame):
        return _by_column(x, lambda column: elementwise(name, function, column, *others))
    operands = (x, *others)
    for each in operands:
        _check_numeric(name, each)
    length = max(map(len, operands)) if all(map(len, operands)) else 0
    inputs = [broadcastable(each.data, length) for each in operands]
    result = function(*inputs)
    if (undefined := np.isnan(result)).any():
        missing = reduce(np.logical_or, map(np.isnan, inputs))
        if (undefined & ~missing).any():
            warn("NaNs produced")
        absent = reduce(np.logical_or, (np.isnan(each) & ~is_true_nan(each) for each in inputs))
        result = np.where(absent, NA, np.where(missing | undefined, np.nan, result))
    attributes = next(each.attributes for each in operands if len(each) == length or not length)
    attributes = attributes if length or not len(x) else {}
    whole = x.kind != "double" and name == "abs"
    return Vector("integer" if whole else "double", result, attributes)


def _special(name: str) -> Callable[..., Floats]:
    def function(*inputs: Floats) -> Floats:
        import scipy.special

        return getattr(scipy.special, name)(*inputs)

    return function


def _gamma(x: Floats) -> Floats:
    return np.where((x <= 0) & (x == np.floor(x)), np.nan, _special("gamma")(x))


def _polygamma(x: Floats, order: Floats) -> Floats:
    order = np.rint(order)
    return np.where((order < 0) | (order > 100), np.nan, _special("polygamma")(order.clip(0, 100), x))


def _nearest_zero(x: Floats, period: int) -> Floats:
    return x - period * np.rint(x / period)


def _tangent_of_half_turns(x: Floats) -> Floats:
    """Exact at the quarters."""
    x = _nearest_zero(x, 1)
    return np.select(
        [x == 0, np.abs(x) == 0.25, np.abs(x) == 0.5], [0, np.sign(x), np.nan], np.tan(np.pi * x)
    )


_OF_ONE: dict[str, Callable[[Floats], Floats]] = {
    **{name: getattr(np, name) for name in ("log2", "log10", "log1p", "exp", "expm1", "sqrt", "abs", "sign")},
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "floor")},
    **{name: getattr(np, name) for name in ("asin", "acos", "atan", "asinh", "acosh", "atanh")},
    "ceiling": np.ceil,
    "gamma": _gamma,
    "lgamma": lambda x: np.where(np.isinf(x), np.inf, _special("gammaln")(x)),
    "digamma": lambda x: np.where(x == 0, np.nan, _special("digamma")(x)),
    "trigamma": lambda x: _polygamma(x, np.ones(1)),
    "sinpi": lambda x: np.where(x % 1 == 0, 0, np.sin(np.pi * _nearest_zero(x, 2))),
    "cospi": lambda x: np.where(x % 1 == 0.5, 0, np.cos(np.pi * (np.abs(x) % 2))),
    "tanpi": _tangent_of_half_turns,
}


def _register(name: str, function: Callable[[Floats], Floats]) -> None:
    @builtin(name, rowwise=True)
    def of_one(x: Value) -> Vector:
        return elementwise(name, function, x)


for _name, _function in _OF_ONE.items():
    _register(_name, _function)


def _register_factorial(name: str, gamma: str) -> None:
    @builtin(name, rowwise=True)
    def factorial(x: Vector) -> Vector:
        return elementwise(gamma, _OF_ONE[gamma], arithmetic("+", x, doubles(1)))


_register_factorial("factorial", "gamma")
_register_factorial("lfactorial", "lgamma")


def _log_to_base(x: Floats, base: Floats) -> Floats:
    if len(base) == 1 and base[0] in (2, 10):
        return np.log2(x) if base[0] == 2 else np.log10(x)
    return np.log(x) / np.log(base)


@builtin("log", "logb", rowwise=True)
def log(x: Value, base: Vector | None = None) -> Vector:
    return elementwise("log", np.log, x) if base is None else elementwise("log", _log_to_base, x, base)


@builtin(rowwise=True)
def atan2(y: Value, x: Value) -> Vector:
    return elementwise("atan2", np.arctan2, y, x)


def _rounded(name: str, rounding: Callable[[Floats, int], Floats], x: Value, digits: Vector) -> Vector:
    def function(values: Floats, places: Floats) -> Floats:
        places = np.floor(np.clip(places, -400, 400) + 0.5)
        if len(places) == 1 and places[0] == places[0]:
            return rounding(values, int(places[0]))
        values, places = np.broadcast_arrays(values, places)
        result = np.full(len(values), NA)
        for place in np.unique(places[~np.isnan(places)]):
            result[places == place] = rounding(values[places == place], int(place))
        return result

    return elementwise(name, function, x, digits)


@builtin(rowwise=True)
def psigamma(x: Value, deriv: Vector | None = None) -> Vector:
    return elementwise("psigamma", _polygamma, x, doubles(0) if deriv is None else deriv)


@builtin(rowwise=True)
def trunc(x: Value, units: str | None = None) -> Vector:
    if isinstance(x, Vector) and is_time(x):
        return rounded_times(x, units, down=True)
    return elementwise("trunc", np.trunc, x)


@builtin(rowwise=True)
def round_(x: Value, digits: Vector | None = None, *, units: str | None = None) -> Vector:
    if isinstance(x, Vector) and is_time(x):
        return rounded_times(x, as_texts(digits)[0] if digits else units, down=False)
    return _rounded("round", round_decimals, x, doubles(0) if digits is None else digits)


@builtin(rowwise=True)
def signif(x: Value, digits: Vector | None = None) -> Vector:
    return _rounded("signif", round_significant, x, doubles(6) if digits is None else digits)


def _of_non_negative(name: str) -> Callable[[Floats, Floats], Floats]:
    return lambda a, b: np.select([(a < 0) | (b < 0), a * b == 0], [np.nan, np.inf], _special(name)(a, b))


@builtin(rowwise=True)
def beta(a: Value, b: Value) -> Vector:
    return elementwise("beta", _of_non_negative("beta"), a, b)


@builtin(rowwise=True)
def lbeta(a: Value, b: Value) -> Vector:
    return elementwise("lbeta", _of_non_negative("betaln"), a, b)


def _binomial(n: Floats, k: Floats) -> Floats:
    whole = np.rint(k)
    for position in np.flatnonzero(np.abs(k - whole) > 1e-7)[:1]:
        warn(f"'k' ({k[position]:.2f}) must be integer, rounded to {whole[position]:.0f}")
    # For negative n, choose(n, k) = (-1)^k choose(k - n - 1, k).
    size = _special("binom")(np.where(n < 0, whole - n - 1, n), whole)
    result = np.where(whole < 0, 0, np.where((n < 0) & (whole % 2 == 1), -size, size))
    return np.where(n == np.rint(n), np.rint(result), result) + 0.0


@builtin(rowwise=True)
def choose(n: Value, k: Value) -> Vector:
    return elementwise("choose", _binomial, n, k)


def _log_binomial(n: Floats, k: Floats) -> Floats:
    size, whole = np.abs(_binomial(n, k)), np.rint(k)
    return np.where(
        np.isinf(size), -np.log(n + 1) - _special("betaln")(n - whole + 1, whole + 1), np.log(size)
    )


@builtin(rowwise=True)
def lchoose(n: Value, k: Value) -> Vector:
    return elementwise("lchoose", _log_binomial, n, k)


def _running(name: str, operation: np.ufunc, x: Vector) -> Vector:
    if isinstance(x, Frame):
        return _by_column(x, lambda column: _running(name, operation, column))
    if x.kind not in ("character", "list"):
        _check_numeric(name, x)
    values = as_numbers(x)
    # R keeps the running value in extended precision.
    result = operation.accumulate(values, dtype=np.longdouble).astype(float)
    whole = x.kind in ("logical", "integer") and name != "cumprod"
    if whole and (overflows := np.abs(result) > LARGEST_INTEGER).any():
        warn("integer overflow in 'cumsum'; use 'cumsum(as.numeric(.))'")
        result[overflows.argmax() :] = NA
    return Vector("integer" if whole else "double", result).with_attributes(names_attribute(x))


def _register_running(name: str, operation: np.ufunc) -> None:
    @builtin(name)
    def running(x: Vector | None) -> Vector:
        return doubles([]) if x is None else _running(name, operation, x)


_RUNNING: dict[str, np.ufunc] = {
    "cumsum": np.add,
    "cumprod": np.multiply,
    "cummax": np.maximum,
    "cummin": np.minimum,
}
for _name, _operation in _RUNNING.items():
    _register_running(_name, _operation)


@builtin
def diff(x: Vector | None, lag: int = 1, differences: int = 1, *, units: str | None = None) -> Vector | None:
    if lag < 1 or differences < 1:
        raise RFormulaError("'lag' and 'differences' must be integers >= 1")
    if x is None:
        return None
    if len(x.dim or ()) == 1:
        plain = diff(Vector(x.kind, x.data, names_attribute(x)), lag, differences)
        if plain is None or len(plain) < 2:
            return plain
        shape = {"dim": (len(plain),), "dimnames": plain.names and (plain.names,)}
        return Vector(plain.kind, plain.data, x.attributes).with_attributes(shape)
    if lag * differences >= x.row_count:
        x, differences = x.take(np.arange(0)), int(is_time(x))
    elif isinstance(x, Factor):
        raise RFormulaError("malformed factor", hint="The levels of a factor have no differences.")
    elif isinstance(x, Frame):
        raise Unsupported("diff() of a data frame is not supported", hint="Convert it with as.matrix().")
    for _ in range(differences):
        rows = np.arange(x.row_count)
        x = arithmetic("-", x.take_rows(rows[lag:]), x.take_rows(rows[:-lag]))
    return x if units in (None, "auto") else with_units(x, units)


def _parallel(extreme: np.ufunc, vectors: tuple[Vector, ...]) -> Vector:
    if not vectors:
        raise RFormulaError("no arguments")
    first = vectors[0]
    if (
        isinstance(first, Factor)
        and first.ordered
        and all(getattr(each, "levels", None) == first.levels for each in vectors)
    ):
        codes = _parallel(extreme, tuple(map(bare, vectors)))
        return Factor(np.nan_to_num(codes.data).astype(np.intp) - 1, first.levels, True, codes.attributes)
    kind = common_kind(vectors)
    if kind == "list" or any(isinstance(each, Factor) for each in vectors):
        raise RFormulaError(
            "invalid input type", hint="Unordered factors, lists and data frames are not supported here."
        )
    length = max(map(len, vectors)) if all(map(len, vectors)) else 0
    if length and any(length % len(each) for each in vectors):
        warn("an argument will be fractionally recycled")
    attributes = vectors[0].attributes if len(vectors[0]) == length else time_attributes(vectors[0])
    if kind == "character":
        pooled = as_factor(Vector(kind, np.concatenate([recycled(as_texts(v), length) for v in vectors])))
        codes = extreme.reduce(pooled.data.reshape(len(vectors), length))
        return Vector(kind, as_texts(Factor(np.nan_to_num(codes).astype(int) - 1, pooled.levels)), attributes)
    result = reduce(extreme, [broadcastable(each.data, length) for each in vectors])
    return Vector("integer" if kind == "logical" else kind, result, attributes)


@builtin(rowwise=True)
def pmin(*vectors: Vector, na_rm: bool = False) -> Vector:
    return _parallel(np.fmin if na_rm else np.minimum, vectors)


@builtin(rowwise=True)
def pmax(*vectors: Vector, na_rm: bool = False) -> Vector:
    return _parallel(np.fmax if na_rm else np.maximum, vectors)
