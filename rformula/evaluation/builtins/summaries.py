"""Functions that reduce a vector to a number or two."""

from __future__ import annotations

from collections.abc import Sequence
from math import isnan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rformula.base.errors import RFormulaError, warn
from rformula.base.limits import LARGEST_INTEGER
from rformula.base.numbers import NA, Floats, is_true_nan
from rformula.evaluation.builtins.arithmetic import arithmetic
from rformula.evaluation.builtins.combining import c, concatenated
from rformula.evaluation.builtins.indexing import part
from rformula.evaluation.builtins.logic import compare
from rformula.evaluation.builtins.operands import (
    as_dots,
    bare,
    frame_cells,
    holds_only_numbers,
    not_defined,
    sort_keys,
    time_attributes,
    truths,
)
from rformula.evaluation.functions import Dots, builtin
from rformula.evaluation.matching import EMPTY
from rformula.values.clocks import as_fields
from rformula.values.coercion import as_kind, as_numbers, type_name
from rformula.values.times import time_class, zone_of
from rformula.values.vectors import (
    Factor,
    Frame,
    Positions,
    Value,
    Vector,
    doubles,
    integers,
    logicals,
    texts,
)

FEW = 10_000  # values, up to which a sum is worth the time that R's last bit takes
_RANKING = ("min", "max", "range")
_WHOLE_NUMBERS = ("logical", "integer")
_NUMBERS = (*_WHOLE_NUMBERS, "double")


def without_missing(x: Vector) -> Vector:
    missing = x.missing()
    return x.take(np.flatnonzero(~missing)) if missing.any() else x


def total(values: NDArray[Any]) -> np.longdouble:
    """The sum in extended precision, as R keeps it. A few values are added in R's order too."""
    if 0 < len(values) <= FEW:
        return np.add.accumulate(values, dtype=np.longdouble)[-1]
    return np.add.reduce(values, dtype=np.longdouble)


def group_totals(values: Floats, groups: Positions, count: int) -> NDArray[np.longdouble]:
    """`total` for each of so many groups."""
    sums = np.zeros(count, np.longdouble)
    np.add.at(sums, groups, values.astype(np.longdouble))
    return sums


def average(values: Floats) -> float:
    """R corrects the mean by that of the deviations from it, which shows in a mean that is nearly zero."""
    first = total(values) / len(values)
    if len(values) > FEW or not np.isfinite(first):
        return float(first)
    return float(first + total(values.astype(np.longdouble) - first) / len(values))


def _check_class(name: str, first: Vector, parts: Sequence[Value]) -> None:
    """The class of the first argument decides. Functions that only rank take times and ordered factors."""
    kind, is_ranking = time_class(first), name in _RANKING
    if kind and not is_ranking and (kind, name) != ("difftime", "sum"):
        raise not_defined(name, kind)
    if not isinstance(first, Factor):
        return
    if not first.ordered:
        raise RFormulaError(f"‘{name}’ not meaningful for factors")
    if not is_ranking:
        raise RFormulaError(f"'{name}' not defined for ordered factors")
    if any(getattr(each, "levels", None) != first.levels for each in parts):
        fault = "is only meaningful for ordered factors if all arguments have the same level sets"
        raise RFormulaError(f"'{name}' {fault}")


def _as_cells(x: Value) -> Vector:
    if not isinstance(x, Vector) or not (holds_only_numbers(x) or (isinstance(x, Frame) and not x.row_count)):
        raise RFormulaError("only defined on a data frame with all numeric-alike variables")
    return frame_cells(x) if isinstance(x, Frame) else x


def _joined(name: str, parts: Sequence[Vector]) -> Vector:
    """As by `c`, but that beside text TRUE is "1", and that `min` and `max` keep the first zone."""
    joined = concatenated([integers(each.data) if each.kind == "logical" else each for each in parts])
    zones = [zone for zone in map(zone_of, parts) if zone]
    if not zones or name == "range" or "POSIXt" not in joined.classes:
        return joined
    if len(set(zones)) > 1:
        warn("'tzone' attributes are inconsistent")
    return joined.with_attributes({"tzone": texts(zones[:1])})


def _as_one_number(name: str, x: Vector, na_rm: bool) -> Vector:
    """Beside text, the numbers of an argument are first compared as numbers."""
    kept = without_missing(x) if na_rm else x
    return _extreme(name, kept) if x.holds_numbers and len(kept) else x


def _pooled(name: str, values: Dots, na_rm: bool) -> Vector:
    """All the arguments as one vector."""
    parts = [item.value for item in values if item.value is not None] or [integers([])]
    if values and values[0].value is None:  # the class of the first decides, and NULL has none
        parts = [bare(each) if isinstance(each, Vector) else each for each in parts]
    if isinstance(parts[0], Frame):
        parts = list(map(_as_cells, parts))
    if has_class := isinstance(parts[0], Vector) and bool(parts[0].classes):
        _check_class(name, parts[0], parts)
    for each in parts if has_class else map(as_fields, parts):
        kind = type_name(each)
        if kind not in _NUMBERS and not (kind == "character" and name in _RANKING):
            raise RFormulaError(f"invalid 'type' ({kind}) of argument")
    if name != "range" and not has_class and any(each.kind == "character" for each in parts):
        parts = [_as_one_number(name, each, na_rm) for each in parts]
    pooled = parts[0] if len(parts) == 1 else _joined(name, parts)
    return without_missing(pooled) if na_rm else pooled


def _undefined(running: np.ufunc, x: Vector, values: Dots) -> float:
    """Whether a sum or product that is no number is NA or NaN: whichever arises first, or an integer's NA."""
    if any(type_name(item.value) in _WHOLE_NUMBERS and item.value.missing().any() for item in values):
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
    return _extreme("min", _pooled("min", values, na_rm))


@builtin
def max_(values: Dots, na_rm: bool = False) -> Vector:
    return _extreme("max", _pooled("max", values, na_rm))


@builtin
def range_(values: Dots, na_rm: bool = False, finite: bool = False) -> Vector:
    if any(type_name(item.value) == "list" for item in values) and not isinstance(values[0].value, Frame):
        values = as_dots(c(values, recursive=True))
    x = _pooled("range", values, na_rm or finite)
    if finite and x.holds_numbers:
        x = x.take(np.flatnonzero(np.isfinite(x.data)))
    return concatenated([_extreme("min", x), _extreme("max", x)])


def _as_flags(x: Value) -> Value:
    if isinstance(x, Frame) and holds_only_numbers(x):
        x = frame_cells(x)
    if (
        not isinstance(x, Vector)
        or isinstance(x, Factor | Frame)
        or time_class(x)
        or x.kind in _WHOLE_NUMBERS
    ):
        return x
    if len(x):
        warn(f"coercing argument of type '{x.kind}' to logical")
    return logicals(as_kind(x, "logical"))


def _any_equal(name: str, values: Dots, na_rm: bool, wanted: bool) -> Vector:
    flags = as_kind(_pooled(name, as_dots(*(_as_flags(item.value) for item in values)), na_rm), "logical")
    if (flags == wanted).any():
        return logicals(wanted)
    return logicals(NA if np.isnan(flags).any() else not wanted)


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
    if time_class(x):
        return weighted_mean(doubles(x.data), w, na_rm=na_rm).with_attributes(time_attributes(x))
    if na_rm:
        present = truths(~x.missing())
        x, w = part(x, present), part(w, present)
    # A weight of zero leaves its value out, whatever that is (?weighted.mean).
    terms = part(arithmetic("*", x, w), compare("!=", w, doubles(0)))
    return arithmetic("/", sum_(as_dots(terms)), sum_(as_dots(w)))


def variance(x: Vector, na_rm: bool = False) -> float:
    """The sample variance of all the elements."""
    if isinstance(x, Factor):
        advice = "Use something like 'all(duplicated(x)[-1L])' to test for a constant vector."
        raise RFormulaError(f"Calling var(x) on a factor x is defunct.\n  {advice}")
    if x.kind == "list" and not isinstance(x, Frame):
        raise RFormulaError("is.atomic(x) is not TRUE", hint="Make it a vector with unlist().")
    values = as_numbers(x)
    present = values[~np.isnan(values)]
    if len(present) < 2 or (len(present) < len(values) and not na_rm):
        return NA
    return float(total(np.square(present - average(present))) / (len(present) - 1))


@builtin
def sd(x: Vector, na_rm: bool = False) -> Vector:
    return doubles(np.sqrt(variance(x, na_rm)))
