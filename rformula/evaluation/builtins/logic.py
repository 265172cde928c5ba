"""Comparisons, and logic with three values."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import NA, Floats
from rformula.evaluation.builtins.arithmetic import (
    by_column,
    methods_clash,
    not_meaningful,
    on_scale_of,
    operand,
)
from rformula.evaluation.builtins.operands import (
    bare,
    collation_ranks,
    distinct_texts,
    map_texts,
    not_defined,
    paired,
    result_attributes,
)
from rformula.evaluation.functions import builtin
from rformula.evaluation.matching import Supplied
from rformula.values.coercion import as_kind, frame_as_matrix
from rformula.values.times import is_time, time_class
from rformula.values.vectors import Factor, Frame, Kind, Value, Vector, logicals

_COMPARISONS = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    ">": np.greater,
    "<=": np.less_equal,
    ">=": np.greater_equal,
}
_NOT_COMPARABLE = "comparison of these types is not implemented"


def compare(symbol: str, x: Vector, y: Vector) -> Vector:
    if methods_clash(symbol, x, y):
        if not (x.holds_numbers or y.holds_numbers) and len(x) and len(y):
            hint = "Convert both with as.character(), or make both factors ordered."
            raise RFormulaError(_NOT_COMPARABLE, hint=hint)
        x, y = bare(x), bare(y)
    if isinstance(x, Frame) or isinstance(y, Frame):
        return _of_frames(compare, symbol, x, y)
    keys = _comparable(symbol, _unlisted(x, y), _unlisted(y, x))
    if keys is None:
        return not_meaningful(symbol, x, y)
    left, right = paired(*keys)
    result = _COMPARISONS[symbol](left, right).astype(float)
    result[np.isnan(left) | np.isnan(right)] = NA
    if symbol not in ("==", "!=") and (isinstance(x, Factor) or isinstance(y, Factor)):
        return Vector("logical", result)
    x, y = (each.with_attributes({"names": None}) if isinstance(each, Factor) else each for each in (x, y))
    return Vector("logical", result, result_attributes(x, y, len(result), shape_only=True))


def _of_frames(operate: Callable[[str, Vector, Vector], Vector], symbol: str, x: Vector, y: Vector) -> Vector:
    """With a data frame on either side, the answers make a matrix."""
    answers = by_column(symbol, x, y, partial(operate, symbol))
    if any(column.row_count > answers.row_count for column in answers.data):
        raise RFormulaError("data is too long", hint="There are no rows, and a factor gives NA all the same.")
    return frame_as_matrix(answers)


def _unlisted(x: Vector, other: Vector) -> Vector:
    """A list takes the type of what it is compared with."""
    if x.kind != "list":
        return x
    if not (len(x) and len(other)):
        return logicals([])
    if other.kind == "list":
        raise RFormulaError(_NOT_COMPARABLE)
    kind: Kind = "character" if isinstance(other, Factor) else other.kind
    return Vector(kind, as_kind(x, kind))


def _comparable(symbol: str, x: Vector, y: Vector) -> list[Floats] | None:
    """Numbers that compare as the operands do, or None where they have no order."""
    if x.attributes or y.attributes:
        model = x if time_class(x) else y
        if is_time(model) or (time_class(model) and x.holds_numbers and y.holds_numbers):
            return [on_scale_of(model, x), on_scale_of(model, y)]
    if x.holds_numbers and y.holds_numbers:
        return [x.data, y.data]
    factors = [side for side in (x, y) if isinstance(side, Factor)]
    if symbol in ("==", "!="):
        if len(factors) == 2 and len(x) != 1 and set(factors[0].levels) != set(factors[1].levels):
            raise RFormulaError("level sets of factors are different")
        return _identities(x, y)
    if not factors:
        return collation_ranks(x, y)
    if not all(factor.ordered for factor in factors):
        return None
    if factors[0].levels != factors[-1].levels:
        raise RFormulaError("level sets of factors are different")
    rank = {level: code for code, level in enumerate(factors[0].levels)}
    return [map_texts(side, lambda text: rank.get(text, NA), "double") for side in (x, y)]


def _identities(x: Vector, y: Vector) -> list[Floats]:
    """A number for each distinct string. A level that is NA counts as one."""
    seen: dict[str | None, int] = {}
    coded = (distinct_texts(x), distinct_texts(y))
    return [np.array([*(seen.setdefault(t, len(seen)) for t in known), NA])[codes] for codes, known in coded]


def _register(symbol: str) -> None:
    message = f"comparison ({symbol}) is possible only for atomic and list types"

    @builtin(symbol, rowwise=True)
    def operator(e1: Value, e2: Value) -> Vector:
        return compare(symbol, operand(e1, message), operand(e2, message))


for _symbol in _COMPARISONS:
    _register(_symbol)


@builtin("!", rowwise=True)
def not_(x: Vector | None) -> Vector:
    if x is None:
        raise RFormulaError("invalid argument type")
    if isinstance(x, Factor):
        return not_meaningful("!", x)
    if kind := time_class(x):
        raise not_defined("!", kind, "unary {} not")
    if isinstance(x, Frame):
        return frame_as_matrix(x.like(x.names, map(not_, x.data)))
    if not x.holds_numbers and len(x):
        raise RFormulaError("invalid argument type")
    attributes = x.attributes if x.kind == "logical" else x.shape_attributes()
    values = x.data.astype(float, copy=False)
    return Vector("logical", np.where(np.isnan(values), NA, values == 0), attributes)


def _connect(symbol: str, x: Vector, y: Vector) -> Vector:
    if isinstance(x, Factor) or isinstance(y, Factor):
        return not_meaningful(symbol, x, y)
    if kind := time_class(x) or time_class(y):
        raise not_defined(symbol, kind)
    if isinstance(x, Frame) or isinstance(y, Frame):
        return _of_frames(_connect, symbol, x, y)
    if not (x.holds_numbers and y.holds_numbers):
        raise RFormulaError("operations are possible only for numeric, logical or complex types")
    left, right = paired(x.data, y.data)
    is_or = symbol == "|"
    result = ((left != 0) | (right != 0) if is_or else (left != 0) & (right != 0)).astype(float)
    if (unknown := np.isnan(left) | np.isnan(right)).any():
        decided = (np.abs(left) > 0) | (np.abs(right) > 0) if is_or else result == 0
        result[unknown & ~decided] = NA
    return Vector("logical", result, result_attributes(x, y, len(result), shape_only=True))


@builtin("&", rowwise=True)
def and_(e1: Vector, e2: Vector) -> Vector:
    return _connect("&", e1, e2)


@builtin("|", rowwise=True)
def or_(e1: Vector, e2: Vector) -> Vector:
    return _connect("|", e1, e2)


@builtin(rowwise=True)
def xor(x: Vector, y: Vector) -> Vector:
    return and_(or_(x, y), not_(and_(x, y)))


def _single_truth(value: Value, side: str, symbol: str) -> float:
    if not isinstance(value, Vector) or not value.holds_numbers:
        raise RFormulaError(f"invalid '{side}' type in 'x {symbol} y'")
    if len(value) > 1:
        hint = f"Use {symbol[0]} to work element by element."
        raise RFormulaError(f"'length = {len(value)}' in coercion to 'logical(1)'", hint=hint)
    return as_kind(value, "logical")[0] if len(value) else NA


def _short_circuit(symbol: str, x: Value, y: Supplied) -> Vector:
    first = logicals(_single_truth(x, "x", symbol))
    if first.data[0] == (symbol == "||"):
        return first
    return _connect(symbol[0], first, logicals(_single_truth(y.value, "y", symbol)))


@builtin("&&")
def both(x: Value, y: Supplied) -> Vector:
    return _short_circuit("&&", x, y)


@builtin("||")
def either(x: Value, y: Supplied) -> Vector:
    return _short_circuit("||", x, y)


def condition_holds(condition: Vector) -> bool:
    """The test of an `if` or a `while`."""
    if condition.kind == "logical" and (flags := condition.data.tolist()) in ([0], [1]):
        return bool(flags[0])
    if len(condition) > 1:
        raise RFormulaError("the condition has length > 1", hint="Use ifelse() to work element by element.")
    if not len(condition):
        raise RFormulaError("argument is of length zero")
    plain = Vector(condition.kind, condition.data)
    truth = NA if plain.kind == "list" else as_kind(plain, "logical")[0]
    if truth == truth:
        return bool(truth)
    if plain.kind == "logical":
        raise RFormulaError("missing value where TRUE/FALSE needed")
    raise RFormulaError("argument is not interpretable as logical")


@builtin("isTRUE")
def is_true(x: Value) -> bool:
    return isinstance(x, Vector) and x.kind == "logical" and len(x) == 1 and x.data[0] == 1


@builtin("isFALSE")
def is_false(x: Value) -> bool:
    return isinstance(x, Vector) and x.kind == "logical" and len(x) == 1 and x.data[0] == 0
