"""The arithmetic operators."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from rformula.base.errors import RFormulaError, warn
from rformula.base.limits import LARGEST_INTEGER, checked_size
from rformula.base.numbers import NA, Floats, is_true_nan
from rformula.evaluation.builtins.dates import duration, in_units_of
from rformula.evaluation.builtins.operands import (
    bare,
    element_labels,
    holds_only_numbers,
    matrix_if_frame,
    not_defined,
    paired,
    recycled,
    result_attributes,
    time_attributes,
)
from rformula.evaluation.functions import builtin
from rformula.evaluation.matching import EMPTY
from rformula.values.labels import Labels
from rformula.values.times import is_time, seconds_per_unit, time_class, zone_of
from rformula.values.vectors import (
    Factor,
    Frame,
    Value,
    Vector,
    doubles,
    integers,
    is_matrix,
    logicals,
    matrix,
)

_SHORT = 2048  # values, up to which a result is worth the time that R's last bit takes
_LARGEST_EXTENDED = 2.0**63  # beyond it, a number in extended precision has no fraction
_NOT_NUMBERS = "non-numeric argument to binary operator"
_OWN_METHODS = {"Date": "+-", "POSIXt": "+-", "difftime": "*/"}  # other operators go to `Ops`


def _power(base: Floats, exponent: Floats) -> Floats:
    if len(exponent) == 1 and exponent[0] == 2:
        return base * base
    # `float_power` is the C library's, as R's is.
    result = (np.float_power if max(len(base), len(exponent)) <= _SHORT else np.power)(base, exponent)
    if np.isfinite(result).all() and np.isfinite(exponent).all() and (exponent >= 0).all():
        return result
    # C gives limits where R sees a negative number raised to a power that is not whole.
    result = np.where((base < 0) & (exponent % 1 != 0), np.nan, result)
    result = np.where((base == 0) & (exponent < 0), np.inf, result)
    # Whether it is NA or NaN is for the exponent to say, and then for the base.
    missing = np.where(np.isnan(exponent), exponent, base)
    return np.where(np.isnan(result) & np.isnan(missing), missing, result)


def _remainder(x: Floats, y: Floats) -> Floats:
    result, size = np.mod(x, y), np.abs(x / y)
    if (np.isfinite(size) & (size > _LARGEST_EXTENDED)).any():
        warn("probable complete loss of accuracy in modulus")
    # NumPy's is exact. By a fraction, or where that rounds up to `y`, R's extended precision shows.
    is_rounded = ((y != np.rint(y)) | (result == y)) & (np.maximum(size, np.abs(y)) <= _LARGEST_EXTENDED)
    if len(result) <= _SHORT and is_rounded.any():
        rest = x - np.floor(x / y) * y.astype(np.longdouble)
        result = np.where(is_rounded, rest - np.floor(rest / y) * y, result).astype(float)
    result += 0.0  # never a negative zero
    return np.where(y == 0, np.nan, result) if np.isnan(result).any() else result


def _quotient(x: Floats, y: Floats) -> Floats:
    ratio = x / y
    return np.where(np.isfinite(ratio), np.floor_divide(x, y), ratio)


_OPERATIONS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": _power,
    "%%": _remainder,
    "%/%": _quotient,
}


def operand(value: Value, message: str) -> Vector:
    """The value as a vector, where NULL is an empty one."""
    if isinstance(value, Vector):
        return value
    if value is None:
        return integers([])
    raise RFormulaError(message)


def _method(symbol: str, x: Vector) -> str | None:
    """The name of R's method for an operator on this operand."""
    if isinstance(x, Frame):
        return "Ops.data.frame"
    if isinstance(x, Factor):
        return f"Ops.{x.classes[0]}"
    if (kind := time_class(x)) is None:
        return None
    return f"{symbol if symbol in _OWN_METHODS[kind] else 'Ops'}.{kind}"


def methods_clash(symbol: str, x: Vector, y: Vector) -> bool:
    """Whether the operands' classes disagree on what to do. R then warns, and works on the bare values."""
    if not (x.classes and y.classes):
        return False
    left, right = _method(symbol, x), _method(symbol, y)
    if not left or not right or left == right or (is_time(x) and is_time(y)):
        return False
    moves_left = is_time(x) and right == "Ops.difftime" and symbol in "+-"
    moves_right = is_time(y) and left == "Ops.difftime" and symbol == "+"
    if moves_left or moves_right:
        return False
    warn(f'Incompatible methods ("{left}", "{right}") for "{symbol}"')
    return True


def arithmetic(symbol: str, x: Vector, y: Vector) -> Vector:
    if methods_clash(symbol, x, y):
        return _without_methods(symbol, x, y)
    if x.attributes or y.attributes:
        if time_class(x) or time_class(y):
            return _of_times(symbol, x, y)
        x, y = _without_single_cell(x, y)
    if not (x.holds_numbers and y.holds_numbers):
        return _of_non_numbers(symbol, x, y)
    result = _OPERATIONS[symbol](*paired(x.data, y.data))
    attributes = result_attributes(x, y, len(result))
    if x.kind == "double" or y.kind == "double" or symbol in ("/", "^"):
        return Vector("double", result, attributes)
    if symbol in ("%%", "%/%"):
        return Vector("integer", np.where(np.isfinite(result), result + 0.0, NA), attributes)
    if (overflows := np.abs(result) > LARGEST_INTEGER).any():
        warn("NAs produced by integer overflow")
        result[overflows] = NA
    result += 0.0  # integers have no negative zero
    return Vector("integer", result, attributes)


def _without_methods(symbol: str, x: Vector, y: Vector) -> Vector:
    result = arithmetic(symbol, bare(x), bare(y))
    if not len(result):
        return result
    if isinstance(x if len(x) == len(result) else y, Factor):
        raise RFormulaError("malformed factor", hint="Factors have no arithmetic.")
    first, second = (time_attributes(side) if len(side) == len(result) else {} for side in (x, y))
    return Vector(result.kind, result.data, {**second, **first, **result.attributes})


def _without_single_cell(x: Vector, y: Vector) -> tuple[Vector, Vector]:
    """An array of one cell is recycled along a longer vector, and the result has neither shape nor names."""
    for order, array, other in (("array-vector", x, y), ("vector-array", y, x)):
        if array.dim and len(array) == 1 and not other.dim and len(other) > 1 and other.holds_numbers:
            advice = "Use c() or as.vector() instead."
            warn(f"Recycling array of length 1 in {order} arithmetic is deprecated.\n  {advice}")
            shapeless = dict.fromkeys(("names", "dim", "dimnames", "dimnames_names"))
            return x.with_attributes(shapeless), y.with_attributes(shapeless)
    return x, y


def _of_non_numbers(symbol: str, x: Vector, y: Vector) -> Vector:
    if isinstance(x, Frame) or isinstance(y, Frame):
        return by_column(symbol, x, y, partial(arithmetic, symbol))
    if isinstance(x, Factor) or isinstance(y, Factor):
        return not_meaningful(symbol, x, y)
    hint = "It is text: convert it with as.numeric()." if "character" in (x.kind, y.kind) else None
    raise RFormulaError(_NOT_NUMBERS, hint=hint)


def not_meaningful(symbol: str, *operands: Vector) -> Vector:
    """R's answer to an operator that factors do not have."""
    if any(isinstance(each, Factor) and each.ordered for each in operands):
        warn(f"'{symbol}' is not meaningful for ordered factors")
    else:
        warn(f"‘{symbol}’ not meaningful for factors")
    return logicals(np.full(max(map(len, operands)), NA))


def by_column(symbol: str, x: Vector, y: Vector, operate: Callable[[Vector, Vector], Vector]) -> Frame:
    """An operator on each column of a data frame. A vector is recycled down the columns."""
    frame = x if isinstance(x, Frame) else y
    assert isinstance(frame, Frame)
    rows, count = frame.row_count, len(frame)

    def columns(side: Vector) -> list[Vector]:
        if isinstance(side, Frame) and (side.row_count, len(side)) != (rows, count):
            raise RFormulaError(f"‘{symbol}’ only defined for equally-sized data frames")
        if side.kind == "list":
            if len(side) not in (1, count) or not all(isinstance(item, Vector) for item in side.data):
                raise RFormulaError(f"list of length {len(side)} not meaningful")
            return list(recycled(side.data, count))
        if len(side) <= 1:
            return [side] * count
        spread = recycled(np.arange(len(side)), rows * count).reshape(count, rows)
        return [side.take(part).with_attributes({"names": None}) for part in spread]

    index = frame.index if len(x) and len(y) else frame.index[:0]
    result = Frame(frame.names, map(operate, columns(x), columns(y)), index)
    result.was_subsetted = frame.was_subsetted
    return result


def _check_defined(symbol: str, x: Vector, y: Vector) -> None:
    """Refuse what has no meaning for times and durations."""
    left, right = time_class(x), time_class(y)
    if instant := next((time_class(each) for each in (x, y) if is_time(each)), None):
        if symbol not in "+-":
            raise not_defined(symbol, instant)
        if symbol == "+" and is_time(x) and is_time(y):
            raise not_defined(symbol, instant, "binary {} is not")
        if symbol == "-" and is_time(y) and left != right:
            raise RFormulaError(f'can only subtract from "{right}" objects')
        if symbol == "-" and y.classes and not right:
            raise RFormulaError(f'can only subtract numbers from "{left}" objects')
    elif symbol in ("^", "%%", "%/%"):
        raise not_defined(symbol, "difftime")
    elif symbol == "*" and left == right:
        raise RFormulaError('both arguments of * cannot be "difftime" objects')
    elif symbol == "/" and right:
        raise RFormulaError('second argument of / cannot be a "difftime" object')


def _of_times(symbol: str, x: Vector, y: Vector) -> Vector:
    """One operand or both are dates, time stamps or durations."""
    _check_defined(symbol, x, y)
    if not (x.holds_numbers and y.holds_numbers):
        return _of_non_numbers(symbol, x, y)
    x, y = _without_single_cell(x, y)
    model = y if not time_class(x) or (is_time(y) and not is_time(x)) else x
    if time_class(x) == time_class(y) == "difftime" and seconds_per_unit(x) != seconds_per_unit(y):
        model = duration(np.empty(0), "secs")
    result = _OPERATIONS[symbol](*paired(_operand(model, x), _operand(model, y)))
    shape = result_attributes(_shape_giver(x, model), _shape_giver(y, model), len(result), shape_only=True)
    if is_time(x) and is_time(y):
        return duration(result, "days" if "Date" in x.classes else "auto", shape)
    kept = model.other_attributes()
    if "POSIXt" in model.classes:
        kept["class"] = ("POSIXct", "POSIXt")
    if symbol == "+" and not zone_of(model):
        kept.pop("tzone", None)
    return Vector("double", result, kept | shape)


def _shape_giver(x: Vector, model: Vector) -> Vector:
    """Beside a time, a duration gives up its names, and a one-way table gives its labels as names."""
    if not is_time(model):
        return x
    if time_class(x) == "difftime":
        return doubles(x.data)
    return doubles(x.data, element_labels(x)) if len(x.dim or ()) == 1 else x


def on_scale_of(model: Vector, x: Vector) -> Floats:
    """The numbers that an operator sees in one operand, where `model` is a time or a duration."""
    own, wanted = seconds_per_unit(x), seconds_per_unit(model)
    if own is None or wanted is None or own == wanted:
        return x.data if x.holds_numbers else in_units_of(model, x)
    return x.data * own / wanted


def _operand(model: Vector, x: Vector) -> Floats:
    """A duration moves a date by whole days."""
    numbers = on_scale_of(model, x)
    return np.rint(numbers) if (time_class(model), time_class(x)) == ("Date", "difftime") else numbers


def _signed(symbol: str, x: Value) -> Vector:
    if isinstance(x, Frame):
        return Frame(x.names, [_signed(symbol, column) for column in x.data], x.index)
    if isinstance(x, Factor):
        return not_meaningful(symbol, x)
    if not isinstance(x, Vector) or not x.holds_numbers:
        raise RFormulaError("invalid argument to unary operator")
    if symbol == "-" and (kind := time_class(x)) in ("Date", "POSIXt"):
        raise not_defined(symbol, kind, "unary {} is not")
    if x.kind == "double":
        return x if symbol == "+" else Vector("double", -x.data, x.attributes)
    return Vector("integer", x.data if symbol == "+" else 0.0 - x.data, x.attributes)


def _register(symbol: str) -> None:
    @builtin(symbol, rowwise=True)
    def operator(e1: Value, e2: Value = EMPTY) -> Vector:
        if e2 is not EMPTY:
            return arithmetic(symbol, operand(e1, _NOT_NUMBERS), operand(e2, _NOT_NUMBERS))
        if symbol not in "+-":
            raise RFormulaError("invalid unary operator")
        return _signed(symbol, e1)


for _symbol in _OPERATIONS:
    _register(_symbol)


@builtin("%*%")
def matrix_product(x: Vector | None, y: Vector | None) -> Vector:
    if x is None or y is None or not (holds_only_numbers(x) and holds_only_numbers(y)):
        raise RFormulaError("requires numeric/complex matrix/vector arguments")
    x, y = matrix_if_frame(x), matrix_if_frame(y)
    left, right = x.array, y.array
    # A vector is a row or a column, whichever makes the product conform.
    if left.ndim == 1:
        left = left[None, :] if len(left) == len(right) or right.ndim == 1 else left[:, None]
    if right.ndim == 1:
        right = right[:, None] if len(right) == left.shape[1] else right[None, :]
    if left.ndim != 2 or right.ndim != 2 or left.shape[1] != len(right):
        raise RFormulaError("non-conformable arguments")
    checked_size(len(left) * right.shape[1])
    labels, titles = zip(_outer_side(x, 0, len(left) == len(x)), _outer_side(y, -1, right.shape[1] == len(y)))
    product = matrix(_product(left, right), *labels)
    if any(side is not None and len(side) for side in labels) and any(title is not None for title in titles):
        return product.with_attributes({"dimnames_names": tuple(title or "" for title in titles)})
    return product


def _product(left: Floats, right: Floats) -> Floats:
    product = left @ right
    if not np.isnan(product).any() or not any((np.isinf(m) | is_true_nan(m)).any() for m in (left, right)):
        return product
    # Between NA and NaN, R's answer is the one that arises first, where BLAS's may be either.
    total = np.zeros(product.shape)
    for column, row in zip(left.T, right):
        terms = np.where(np.isnan(column)[:, None], column[:, None], np.outer(column, row))
        total = np.where(np.isnan(total), total, total + terms)
    return total


def _outer_side(x: Vector, axis: int, lies_along: bool) -> tuple[Labels | None, str | None]:
    """The labels and title that a factor of a product passes on. A one-way table may lie along that side."""
    if not is_matrix(x) and not (x.dim and lies_along):
        return None, None
    return x.dimnames(axis), x.attributes.get("dimnames_names", (None,))[axis]
