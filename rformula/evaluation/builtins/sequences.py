"""Regular sequences and repetition."""

from __future__ import annotations

import math

import numpy as np

from rformula.base.errors import RFormulaError, warn
from rformula.base.limits import checked_size
from rformula.base.numbers import Floats
from rformula.evaluation.builtins.factors import crossed
from rformula.evaluation.builtins.operands import recycled, time_attributes
from rformula.evaluation.functions import builtin
from rformula.values.coercion import as_numbers
from rformula.values.vectors import KINDS, LARGEST_INTEGER, Factor, Kind, Vector, doubles, integers

_FUZZ = 1e-10  # of a step, by which a sequence may fall short of its end (?seq)


def _unit_steps(start: float, end: float) -> Vector:
    count = checked_size(abs(end - start) + 1 + float(np.finfo(np.float32).eps))
    whole = start.is_integer() and max(abs(start), abs(end)) <= LARGEST_INTEGER
    steps = np.arange(count, dtype=float)
    return Vector("integer" if whole else "double", start + steps if start <= end else start - steps)


def _end(x: Vector) -> float:
    if not len(x):
        raise RFormulaError("argument of length 0")
    if len(x) > 1:
        warn(f"numerical expression has {len(x)} elements: only the first used")
    if math.isnan(number := float(as_numbers(x)[0])):
        raise RFormulaError("NA/NaN argument")
    return number


@builtin(":")
def colon(from_: Vector, to: Vector) -> Vector:
    if isinstance(from_, Factor) and isinstance(to, Factor):
        if len(from_) != len(to):
            raise RFormulaError("unequal factor lengths")
        return crossed([from_, to], drop=False, sep=":", lex_order=True)
    return _unit_steps(_end(from_), _end(to))


@builtin
def seq_len(length_out: float) -> Vector:
    if length_out < 0:
        raise RFormulaError("argument must be coercible to non-negative integer")
    return integers(np.arange(1.0, checked_size(length_out) + 1))


@builtin
def seq_along(along_with: Vector) -> Vector:
    return seq_len(len(along_with))


def _finite(x: Vector, name: str) -> float:
    if len(x) != 1:
        raise RFormulaError(f"'{name}' must be of length 1")
    if not math.isfinite(number := float(as_numbers(x)[0])):
        raise RFormulaError(f"'{name}' must be a finite number")
    return number


def _stepped(start: float, end: float, step: float) -> Floats:
    if start == end:
        return np.array([start])
    if step == 0:
        raise RFormulaError("invalid '(to - from)/by'")
    if (steps := (end - start) / step) < 0:
        raise RFormulaError("wrong sign in 'by' argument")
    values = start + np.arange(checked_size(steps + _FUZZ + 1)) * step
    return np.minimum(values, end) if step > 0 else np.maximum(values, end)


def _of_length(start: float | None, end: float | None, step: float | None, count: int) -> Floats:
    if start is not None and end is not None:
        if step is not None:
            raise RFormulaError("too many arguments")
        return np.linspace(start, end, count)
    offsets = np.arange(count) * (1.0 if step is None else step)
    return end - offsets[::-1] if end is not None else (1.0 if start is None else start) + offsets


@builtin("seq", "seq.int")
def seq(
    from_: Vector | None = None,
    to: Vector | None = None,
    by: Vector | None = None,
    length_out: float | None = None,
    along_with: Vector | None = None,
) -> Vector:
    count = length_out if along_with is None else len(along_with)
    if from_ is not None and to is None and by is None and count is None:
        alone = len(from_) == 1 and from_.holds_numbers
        return _unit_steps(1.0, _finite(from_, "from")) if alone else seq_along(from_)
    given = {"from": from_, "to": to, "by": by}
    start, end, step = (None if x is None else _finite(x, name) for name, x in given.items())
    if count is not None:
        if count < 0:
            raise RFormulaError("'length.out' must be a non-negative number")
        values = _of_length(start, end, step, checked_size(np.ceil(count)))
        kinds = {x.kind for x in given.values() if x is not None}
        whole = not kinds or (
            by is not None and kinds == {"integer"} and abs(values).max(initial=0) <= LARGEST_INTEGER
        )
        result = integers(values) if whole else doubles(values)
    else:
        start, end = (1.0 if each is None else each for each in (start, end))
        if by is None or step is None:
            result = _unit_steps(start, end)
        else:
            whole = by.kind == "integer" and (from_ is None or from_.kind == "integer")
            result = Vector("integer" if whole else "double", _stepped(start, end, step))
    return result.with_attributes(time_attributes(from_)) if from_ is not None else result


@builtin("rep", "rep.int")
def rep(x: Vector, times: Vector | None = None, length_out: float | None = None, each: float = 1) -> Vector:
    if each < 0 or (length_out or 0) < 0:
        raise RFormulaError(f"invalid '{'each' if each < 0 else 'length.out'}' argument")
    checked_size(len(x) * each)
    picked = np.repeat(np.arange(len(x)), checked_size(each))
    if length_out is not None:
        size = checked_size(length_out)
        return x.take(recycled(picked, size) if len(picked) else np.full(size, -1))
    counts = np.ones(1) if times is None else np.trunc(as_numbers(times))
    if len(counts) not in (1, len(picked)) or not (counts >= 0).all():
        raise RFormulaError("invalid 'times' argument")
    if len(counts) == 1:
        return x.take(recycled(picked, checked_size(counts[0] * len(picked))))
    checked_size(counts.sum())
    return x.take(np.repeat(picked, counts.astype(np.intp)))


@builtin
def rep_len(x: Vector, length_out: float) -> Vector:
    return rep(x, length_out=length_out).with_attributes({"names": None})


def _register_blank(name: str, kind: Kind) -> None:
    @builtin(name)
    def blank(length: float = 0) -> Vector:
        if length < 0:
            raise RFormulaError("invalid 'length' argument")
        size = checked_size(length)
        return Vector(kind, np.full(size, "", object) if kind == "character" else np.zeros(size))


_register_blank("numeric", "double")
for _kind in KINDS[:-1]:
    _register_blank(_kind, _kind)
