"""Functions that reduce a vector to a number or two."""

from __future__ import annotations

from math import isnan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import NA, Floats, is_true_nan
from rformula.evaluation.builtins.combining import bare_data, c, concatenated
from rformula.evaluation.builtins.factors import crossed, group_rows, level_codes, spread_over
from rformula.evaluation.builtins.operands import (
    holds_only_numbers,
    matrix_if_frame,
    not_defined,
    recycled,
    sort_keys,
    time_attributes,
)
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import BUILTINS, Dot, Dots, Function, builtin
from rformula.evaluation.matching import EMPTY
from rformula.values.coercion import as_kind, as_numbers, common_kind, type_name
from rformula.values.times import time_class
from rformula.values.vectors import (
    KINDS,
    LARGEST_INTEGER,
    Factor,
    Frame,
    Vector,
    doubles,
    integers,
    logicals,
    texts,
)

_FEW = 10_000


def without_missing(x: Vector) -> Vector:
    missing = x.missing()
    return x.take(np.flatnonzero(~missing)) if missing.any() else x


def total(values: NDArray[Any]) -> np.longdouble:
    """The sum in extended precision, as R keeps it. A few values are added in R's order too."""
    if 0 < len(values) <= _FEW:
        return np.add.accumulate(values, dtype=np.longdouble)[-1]
    return np.add.reduce(values, dtype=np.longdouble)


def average(values: Floats) -> float:
    """R corrects the mean by that of the deviations from it, which shows in a mean that is nearly zero."""
    first = total(values) / len(values)
    if len(values) > _FEW or not np.isfinite(first):
        return float(first)
    return float(first + total(values.astype(np.longdouble) - first) / len(values))


def _pooled(name: str, values: Dots, na_rm: bool, ranked: bool = False) -> Vector:
    """All the arguments as one vector. Functions that only rank also take text, dates and ordered factors."""
    parts = [item.value for item in values if item.value is not None] or [integers([])]
    first = parts[0]  # its class decides
    if isinstance(first, Factor) and not (ranked and first.ordered):
        if first.ordered:
            raise RFormulaError(f"'{name}' not defined for ordered factors")
        raise RFormulaError(f"‘{name}’ not meaningful for factors")
    if isinstance(first, Frame):
        if not all(isinstance(part, Vector) and holds_only_numbers(part) for part in parts):
            raise RFormulaError("only defined on a data frame with all numeric-alike variables")
        parts = list(map(matrix_if_frame, parts))
    for part in parts:
        if (kind := type_name(part)) not in KINDS[: 4 if ranked else 3]:
            raise RFormulaError(f"invalid 'type' ({kind}) of argument")
    if (kind := time_class(first) or "") and not (ranked or (kind, name) == ("difftime", "sum")):
        raise not_defined(name, kind)
    if isinstance(first, Factor) and any(getattr(part, "levels", None) != first.levels for part in parts):
        raise RFormulaError(
            f"'{name}' is only meaningful for ordered factors if all arguments have the same level sets"
        )
    if len(parts) > 1:  # beside text, TRUE is "1"
        parts = [integers(part.data) if part.kind == "logical" else part for part in parts]
    pooled = parts[0] if len(parts) == 1 else concatenated(parts)
    return without_missing(pooled) if na_rm else pooled


def _undefined(running: np.ufunc, x: Vector, values: Dots) -> float:
    """Whether a sum or product that is no number is NA or NaN: whichever arises first, or an integer's NA."""
    if any(type_name(item.value) in KINDS[:2] and item.value.missing().any() for item in values):
        return NA
    first = x.data[np.isnan(running.accumulate(x.data, dtype=np.longdouble)).argmax()]
    return first if isnan(first) else np.nan


@builtin
def sum_(values: Dots, na_rm: bool = False) -> Vector:
    x = _pooled("sum", values, na_rm)
    if isnan(result := float(total(x.data))):
        result = _undefined(np.add, x, values)
    if x.kind == "double" or abs(result) > LARGEST_INTEGER:
        return doubles(result).with_attributes(time_attributes(x))
    return integers(result)


@builtin
def prod(values: Dots, na_rm: bool = False) -> Vector:
    x = _pooled("prod", values, na_rm)
    result = float(np.multiply.reduce(x.data, dtype=np.longdouble))
    return doubles(_undefined(np.multiply, x, values) if isnan(result) else result)


def _extreme(name: str, x: Vector) -> Vector:
    if not len(x):
        if x.kind == "character":
            warn("no non-missing arguments, returning NA")
            return texts([None])
        warn(f"no non-missing arguments to {name}; returning {'Inf' if name == 'min' else '-Inf'}")
        return doubles(np.inf if name == "min" else -np.inf).with_attributes(time_attributes(x))
    keys = sort_keys(x)
    position = keys.argmin() if name == "min" else keys.argmax()
    if np.isnan(keys[position]):  # NA comes before NaN
        position = max(position, (np.isnan(keys) & ~is_true_nan(keys)).argmax())
    found = x.with_attributes({"names": None}).take(np.array([position]))
    return integers(found.data) if found.kind == "logical" else found


@builtin
def min_(values: Dots, na_rm: bool = False) -> Vector:
    return _extreme("min", _pooled("min", values, na_rm, ranked=True))


@builtin
def max_(values: Dots, na_rm: bool = False) -> Vector:
    return _extreme("max", _pooled("max", values, na_rm, ranked=True))


@builtin
def range_(values: Dots, na_rm: bool = False, finite: bool = False) -> Vector:
    if any(type_name(item.value) == "list" for item in values) and not isinstance(values[0].value, Frame):
        values = [Dot(None, c(values, recursive=True), None)]
    x = _pooled("range", values, na_rm or finite, ranked=True)
    if finite and x.holds_numbers:
        x = x.take(np.flatnonzero(np.isfinite(x.data)))
    return concatenated([_extreme("min", x), _extreme("max", x)])


def _any_equal(name: str, values: Dots, na_rm: bool, wanted: bool) -> Vector:
    given = []
    for item in values:
        x = item.value
        if isinstance(x, Vector) and not x.classes and x.kind not in ("logical", "integer"):
            if len(x):
                warn(f"coercing argument of type '{x.kind}' to logical")
            x = logicals(as_kind(x, "logical"))
        given.append(Dot(None, x, None))
    flags = as_kind(_pooled(name, given, na_rm), "logical")
    return logicals(wanted if (flags == wanted).any() else NA if np.isnan(flags).any() else not wanted)


@builtin
def any_(values: Dots, na_rm: bool = False) -> Vector:
    return _any_equal("any", values, na_rm, True)


@builtin
def all_(values: Dots, na_rm: bool = False) -> Vector:
    return _any_equal("all", values, na_rm, False)


@builtin
def mean(x: Vector | None, trim: float = 0, na_rm: bool = False) -> Vector:
    if x is None or not x.holds_numbers:
        warn("argument is not numeric or logical: returning NA")
        return doubles(NA)
    values = (without_missing(x) if na_rm else x).data
    if trim > 0 and len(values):
        if np.isnan(values).any():
            return doubles(NA)
        dropped = min(int(len(values) * min(trim, 0.5)), (len(values) - 1) // 2)
        values = np.sort(values)[dropped : len(values) - dropped]
    return Vector("double", np.array([average(values)]), time_attributes(x))


@builtin
def weighted_mean(x: Vector, w: Vector = EMPTY, *, na_rm: bool = False) -> Vector:
    if w is EMPTY:
        return mean(x, na_rm=na_rm)
    if len(w) != len(x):
        raise RFormulaError("'x' and 'w' must have the same length")
    if not (x.holds_numbers and w.holds_numbers):
        raise RFormulaError("non-numeric argument to binary operator")
    values, weights = (x.data[~x.missing()], w.data[~x.missing()]) if na_rm else (x.data, w.data)
    terms = np.where(np.isnan(weights), NA, values * weights)[weights != 0]
    result = np.divide(sum_([Dot(None, doubles(terms), None)]).data[0], float(total(weights)))
    return doubles(result).with_attributes(time_attributes(x))


def variance(x: Vector, na_rm: bool = False) -> float:
    """The sample variance of all the elements."""
    if isinstance(x, Factor):
        hint = "Use something like 'all(duplicated(x)[-1L])' to test for a constant vector."
        raise RFormulaError("Calling var(x) on a factor x is defunct.", hint=hint)
    values = as_numbers(x)
    present = values[~np.isnan(values)]
    if len(present) < 2 or (len(present) < len(values) and not na_rm):
        return NA
    return float(total(np.square(present - average(present))) / (len(present) - 1))


@builtin
def var(x: Vector | None, *, na_rm: bool = False) -> Vector:
    if x is None:
        raise RFormulaError("'x' is NULL")
    if isinstance(x, Frame) or len(x.dim or ()) == 2:
        raise RFormulaError("var() takes one vector here", hint="Use cov() for a matrix or a data frame.")
    return doubles(variance(x, na_rm))


@builtin
def sd(x: Vector, na_rm: bool = False) -> Vector:
    return doubles(np.sqrt(variance(x, na_rm)))


@builtin
def ave(scope: Environment, x: Vector | None, *groups: Vector, FUN: Function | None = None) -> Vector:
    if x is None:
        raise RFormulaError("first argument must be a vector")
    summarise = BUILTINS["mean"] if FUN is None else FUN
    cells = [np.arange(len(x))]
    if groups:
        listed = groups[0].data if len(groups) == 1 and groups[0].kind == "list" else groups
        grouping = crossed(listed, drop=True, sep="\0", lex_order=False)
        cells = group_rows(spread_over(grouping, len(x)))
    results = [summarise(scope, x.take(rows)) for rows in cells]
    cells, results = (
        [rows for rows in cells if len(rows)],
        [r for r, rows in zip(results, cells) if len(rows)],
    )
    if not all(isinstance(result, Vector) and len(result) for result in results):
        raise RFormulaError("replacement has length zero")
    if isinstance(x, Factor):
        codes = x.codes.copy()
        for rows, result in zip(cells, results):
            codes[rows] = recycled(level_codes(x, result), len(rows))
        return Factor(codes, x.levels, x.ordered, x.attributes)
    kind = common_kind([x, *results])
    data = bare_data(x, kind).copy()
    for rows, result in zip(cells, results):
        data[rows] = recycled(bare_data(result, kind), len(rows))
    return Vector(kind, data, x.attributes)
