"""Mathematical functions of each element, and running totals."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

import numpy as np

from rformula.base.errors import RFormulaError, warn
from rformula.base.limits import LARGEST_INTEGER
from rformula.base.numbers import NA, Floats, is_true_nan
from rformula.base.rounding import round_decimals, round_significant
from rformula.evaluation.builtins.arithmetic import arithmetic
from rformula.evaluation.builtins.dates import with_units
from rformula.evaluation.builtins.indexing import part
from rformula.evaluation.builtins.operands import (
    bare,
    broadcastable,
    common_length,
    names_attribute,
    not_defined,
)
from rformula.evaluation.builtins.periods import rounded_times
from rformula.evaluation.functions import builtin
from rformula.evaluation.matching import EMPTY
from rformula.numerics import elementary
from rformula.numerics.elementary import Elementwise
from rformula.values.coercion import as_numbers, as_texts
from rformula.values.times import is_time, time_class
from rformula.values.vectors import Factor, Frame, Value, Vector, doubles, integers, is_matrix

_BLIND_TO_CLASS = ("choose", "lchoose", "beta", "lbeta", "atan2", "psigamma")
_OF_DURATIONS = ("abs", "sign", "floor", "ceiling", "trunc", "round", "signif")


def _check_numeric(name: str, x: Value) -> None:
    heeds_class = name not in _BLIND_TO_CLASS
    if isinstance(x, Factor) and heeds_class:
        raise RFormulaError(f"‘{name}’ not meaningful for factors")
    if not isinstance(x, Vector) or not x.holds_numbers:
        raise RFormulaError("non-numeric argument to mathematical function")
    if x.attributes and heeds_class and (kind := time_class(x)) and (is_time(x) or name not in _OF_DURATIONS):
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
    length = common_length(operands)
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


def _nearest_zero(x: Floats, period: int) -> Floats:
    return x - period * np.rint(x / period)


def _tangent_of_half_turns(x: Floats) -> Floats:
    """Exact at the quarters."""
    x = _nearest_zero(x, 1)
    return np.select(
        [x == 0, np.abs(x) == 0.25, np.abs(x) == 0.5], [0, np.sign(x), np.nan], np.tan(np.pi * x)
    )


_AS_IN_NUMPY = """abs sign floor sqrt log2 log10 log1p expm1 sin cos tan asin acos atan
    sinh cosh tanh asinh acosh atanh"""
_OF_ONE: dict[str, Elementwise] = {
    **{name: getattr(np, name) for name in _AS_IN_NUMPY.split()},
    "exp": elementary.exp,
    "ceiling": np.ceil,
    "sinpi": lambda x: np.where(x % 1 == 0, 0, np.sin(np.pi * _nearest_zero(x, 2))),
    "cospi": lambda x: np.where(x % 1 == 0.5, 0, np.cos(np.pi * (np.abs(x) % 2))),
    "tanpi": _tangent_of_half_turns,
}


def register_elementwise(name: str, function: Elementwise) -> None:
    @builtin(name, rowwise=True)
    def of_one(x: Value) -> Vector:
        return elementwise(name, function, x)


for _name, _function in _OF_ONE.items():
    register_elementwise(_name, _function)


def _log_to_base(x: Floats, base: Floats) -> Floats:
    if len(base) == 1 and base[0] in (2, 10):
        return np.log2(x) if base[0] == 2 else np.log10(x)
    return elementary.log(x) / elementary.log(base)


@builtin("log", "logb", rowwise=True)
def log(x: Value, base: Vector | None = None) -> Vector:
    return (
        elementwise("log", elementary.log, x) if base is None else elementwise("log", _log_to_base, x, base)
    )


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
def trunc(x: Value, units: str | None = None) -> Vector:
    if isinstance(x, Vector) and is_time(x):
        return rounded_times(x, units, down=True)
    return elementwise("trunc", np.trunc, x)


@builtin(rowwise=True)
def round_(x: Value, digits: Vector | None = None, *, units: str | None = None) -> Vector:
    if isinstance(x, Vector) and "Date" in x.classes:
        return round_(bare(x), digits).with_attributes(x.attributes)
    if isinstance(x, Vector) and is_time(x):
        return rounded_times(x, as_texts(digits)[0] if digits else units, down=False)
    return _rounded("round", round_decimals, x, doubles(0) if digits is None else digits)


@builtin(rowwise=True)
def signif(x: Value, digits: Vector | None = None) -> Vector:
    return _rounded("signif", round_significant, x, doubles(6) if digits is None else digits)


def _running(name: str, operation: np.ufunc, x: Vector) -> Vector:
    if isinstance(x, Frame):
        return _by_column(x, lambda column: _running(name, operation, column))
    if x.kind not in ("character", "list"):
        _check_numeric(name, x)
    values = as_numbers(x)
    # R keeps the running value in extended precision.
    result = operation.accumulate(values, dtype=np.longdouble).astype(float)
    if name in ("cummax", "cummin"):  # NA takes over from NaN
        result[np.logical_or.accumulate(np.isnan(values) & ~is_true_nan(values))] = NA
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
    if lag * differences >= (len(x) if isinstance(x, Frame) else x.row_count):
        empty = part(x, integers([]))
        return arithmetic("-", empty, empty) if is_time(x) else empty
    if isinstance(x, Factor):
        raise RFormulaError("malformed factor", hint="The levels of a factor have no differences.")
    if isinstance(x, Frame):
        raise RFormulaError("non-numeric argument to binary operator", hint="Convert it with as.matrix().")
    for _ in range(differences):
        x = arithmetic("-", _rows(x, lag, x.row_count), _rows(x, 0, x.row_count - lag))
    return x if units in (None, "auto") else with_units(x, units)


def _rows(x: Vector, start: int, stop: int) -> Vector:
    rows = np.arange(start, stop)
    if not x.dim:
        return x.take(rows)
    return part(x, integers(rows + 1), EMPTY, drop=False) if is_matrix(x) else part(x, integers(rows + 1))
