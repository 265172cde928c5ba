"""R's handling of a numeric function's arguments: recycling, missing values and the NaN warning.

A kernel gets NumPy scalars, or arrays of one shape among such scalars, and never a missing or invalid one.
Single numbers stay scalars throughout, which is several times quicker than arrays of one value.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from functools import reduce
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import NA, is_true_nan, with_nan_marked

Values: TypeAlias = Any  # a float for single numbers, a Series or DataFrame for one of those, else an ndarray
Kernel: TypeAlias = Callable[..., Values]

_SINGLE = frozenset({float, int, bool, np.float64, np.int64})


def _select(arguments: Sequence[Values], chosen: Values) -> list[Values]:
    return [value[chosen] if isinstance(value, np.ndarray) and value.ndim else value for value in arguments]


def either(condition: Values, yes: Values, no: Values) -> Values:
    """`np.where` that gives floats, and a scalar for scalars."""
    return np.asarray(np.where(condition, yes, no), float)[()]


def first_of(value: Values, *_: Values) -> Values:
    """The kernel that leaves a value as it is, for `piecewise`."""
    return value


def piecewise(condition: Values, special: Kernel, usual: Kernel, *arguments: Values) -> Values:
    """`special(*arguments)` where the condition holds and `usual` elsewhere. Each sees only its own part."""
    if not isinstance(condition, np.ndarray):
        return special(*arguments) if condition else usual(*arguments)
    count = np.count_nonzero(condition)
    if not count:
        return usual(*arguments)
    result = np.empty(condition.shape)
    result[condition] = special(*_select(arguments, condition))
    if count < condition.size:
        result[~condition] = usual(*_select(arguments, ~condition))
    return result


def one_at_a_time(kernel: Kernel) -> Kernel:
    """Extend a kernel for scalars to arrays."""

    def extended(*arguments: Values) -> Values:
        together = np.broadcast(*arguments)
        return np.array([kernel(*each) for each in together], float).reshape(together.shape)[()]

    return extended


def _non_numeric(value: object) -> RFormulaError:
    return RFormulaError("Non-numeric argument to mathematical function", hint=f"It was given {value!r:.60}.")


def _as_float(item: object) -> float:
    if item is None or item is getattr(sys.modules.get("pandas"), "NA", None):
        return NA
    if not isinstance(item, Real | np.bool_):
        raise _non_numeric(item)
    return float(item)


def _as_floats(value: Any) -> Values:
    if type(value) in _SINGLE:
        return np.float64(value)
    if value is None or getattr(getattr(value, "dtype", None), "name", None) == "category":
        raise _non_numeric(value)
    try:
        array = np.asarray(value)
    except ValueError:
        raise _non_numeric(value) from None
    if array.dtype == object:
        array = np.array([_as_float(item) for item in array.flat]).reshape(array.shape)
    if array.dtype.kind not in "biuf":
        raise _non_numeric(value)
    if hasattr(value, "isna"):  # in pandas every kind of missing value is NA
        array = np.where(np.isnan(array), np.float64(NA), array)
    return array.astype(float, copy=False)[()]


def _recycled(values: list[Values]) -> tuple[tuple[int, ...], list[Values]]:
    """The shape of the longest. The others are recycled down its columns, as in R, and not broadcast."""
    shapes = {value.shape for value in values if value.ndim}
    if len(shapes) <= 1:
        return (shapes.pop() if shapes else ()), values
    shape = max(values, key=np.size).shape if all(map(np.size, values)) else (0,)
    return shape, [np.resize(value.ravel("F"), shape[::-1]).T for value in values]


def _labelled(result: Values, arguments: Sequence[Any]) -> Values:
    """The result with the labels of the first argument of its size, if that has any."""
    given: Any = next((each for each in arguments if np.size(each) == result.size), None)
    if (pandas := sys.modules.get("pandas")) and getattr(given, "shape", None) == result.shape:
        if isinstance(given, pandas.Series):
            return pandas.Series(result, index=given.index, name=given.name)
        if isinstance(given, pandas.DataFrame):
            return pandas.DataFrame(result, index=given.index, columns=given.columns)
    return result


def _undefined(*values: Values) -> Values:
    """NA where any argument is NA, and otherwise the NaN that was given, with any mark that it has."""
    marked = [np.isnan(value) & ~is_true_nan(np.asarray(value)) for value in values]
    given = reduce(lambda first, other: either(np.isnan(first), first, other), values, np.float64(0))
    return either(reduce(np.logical_or, marked), NA, either(np.isnan(given), given, np.nan))


def vectorised(kernel: Kernel, valid: Kernel, arguments: Sequence[Any]) -> Values:
    """Apply the kernel as R would. Where `valid(*arguments)` fails the result is NaN, with a warning."""
    shape, values = _recycled([_as_floats(value) for value in arguments])
    if 0 in shape:
        return _labelled(np.empty(shape), arguments)
    present = values[0] == values[0]
    for value in values[1:]:
        present = present & (value == value)
    with np.errstate(all="ignore"):
        result = piecewise(~(present & valid(*values)), _undefined, kernel, *values)
    produced = present & (result != result)
    if produced.any() if shape else produced:
        warn("NaNs produced")
        result = either(produced, with_nan_marked(np.array(np.nan)), result)
    if not shape:
        return float(result)
    return _labelled(result if np.shape(result) == shape else np.full(shape, result), arguments)
