"""Regular sequences and repetition."""

from __future__ import annotations

import math

import numpy as np

from rformula.base.errors import RFormulaError, warn
from rformula.base.limits import LARGEST_INTEGER, MAX_CHARACTERS, MAX_STRINGS, checked_size
from rformula.base.numbers import NA, Floats
from rformula.evaluation.builtins.arithmetic import on_scale_of
from rformula.evaluation.builtins.dates import as_stamps, in_units_of
from rformula.evaluation.builtins.factors import crossed
from rformula.evaluation.builtins.operands import names_attribute, recycled, time_attributes
from rformula.evaluation.builtins.periods import checked_steps, period, shortest_length, stepped_times
from rformula.evaluation.functions import builtin
from rformula.values.coercion import as_numbers
from rformula.values.times import is_time
from rformula.values.vectors import KINDS, Factor, Kind, Vector, doubles, integers, r_list

_FUZZ = 1e-10  # of a step, by which a sequence may fall short of its end (?seq)
_COLON_FUZZ = float(np.finfo(np.float32).eps)  # the same, for `:`


def _unit_steps(start: float, end: float) -> Vector:
    if abs(end - start) >= 2**52:
        raise RFormulaError("result would be too long a vector")
    count = checked_size(abs(end - start) + 1 + _COLON_FUZZ)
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


def _first_number(x: Vector | None, argument: str, default: float) -> float:
    """A count, for which NA is as good as none."""
    if x is not None and len(x) != 1:
        warn(f"first element used of '{argument}' argument")
    return default if not x or math.isnan(number := float(as_numbers(x)[0])) else number


@builtin
def seq_len(length_out: Vector) -> Vector:
    if not (count := _first_number(length_out, "length.out", NA)) >= 0:
        raise RFormulaError("argument must be coercible to non-negative integer")
    return integers(np.arange(1.0, checked_size(count) + 1))


@builtin
def seq_along(along_with: Vector) -> Vector:
    return integers(np.arange(1.0, len(along_with) + 1))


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
    if end is not None:
        return end - offsets[::-1]
    return (1.0 if start is None else start) + offsets


def _by_period(model: Vector, start: float | None, end: float | None, by: str, count: int | None) -> Floats:
    """Steps such as "2 weeks" from `model`, which is the start, or the end if there is no start."""
    size, unit = period(by, model, "by")
    if count == 0 and unit in ("months", "quarters", "years"):
        field = 6 if unit == "years" else 5
        raise RFormulaError(f'zero-length component [[{field}]] in non-empty "POSIXlt" structure')
    if count is not None:
        steps = np.arange(checked_steps(count, unit), dtype=float)
        return stepped_times(model, size * (steps - (count - 1) if start is None else steps), unit)
    assert start is not None and end is not None
    most = checked_steps(len(_stepped(start, end, shortest_length(size, unit, model))), unit)
    values = stepped_times(model, size * np.arange(most, dtype=float), unit)
    return values[values <= end if size > 0 else values >= end]


def _of_times(
    model: Vector, from_: Vector | None, to: Vector | None, by: Vector | None, count: int | None
) -> Vector:
    ends = {"from": from_, "to": to}
    start, end = (
        None if x is None else _finite(doubles(in_units_of(model, x, name)), name) for name, x in ends.items()
    )
    if by is None and count is None and "Date" in model.classes:
        by = doubles(1)
    if [start, end, by, count].count(None) != 1:
        if by is None:
            raise RFormulaError("exactly three of 'to', 'from', 'by' and 'length.out' must be specified")
        raise RFormulaError(
            "given 'by', exactly two of 'to', 'from' and 'length.out' / 'along.with' must be specified"
        )
    if by is not None and by.kind == "character" and len(by) == 1:
        values = _by_period(model, start, end, by.data[0] or "", count)
    else:
        step = None if by is None else _finite(doubles(on_scale_of(model, by)), "by")
        if count is None:
            assert start is not None and end is not None and step is not None
            values = _stepped(start, end, step)
        else:
            values = _of_length(start, end, step, count)
    times = Vector("double", values, time_attributes(model))
    return times if "Date" in model.classes else as_stamps(times)


@builtin("seq", "seq.int")
def seq(
    from_: Vector | None = None,
    to: Vector | None = None,
    by: Vector | None = None,
    length_out: float | None = None,
    along_with: Vector | None = None,
) -> Vector:
    count = length_out if along_with is None else len(along_with)
    if count is not None:
        if count < 0:
            raise RFormulaError("'length.out' must be a non-negative number")
        count = checked_size(np.ceil(count))
    if (model := to if from_ is None else from_) is not None and is_time(model):
        return _of_times(model, from_, to, by, count)
    if from_ is not None and to is None and by is None and count is None:
        alone = len(from_) == 1 and from_.holds_numbers
        return _unit_steps(1.0, _finite(from_, "from")) if alone else seq_along(from_)
    given = {"from": from_, "to": to, "by": by}
    start, end, step = (None if x is None else _finite(x, name) for name, x in given.items())
    if count is not None:
        values = _of_length(start, end, step, count)
        kinds = {x.kind for x in given.values() if x is not None}
        steps_wholly = by is not None and kinds == {"integer"} and (abs(values) <= LARGEST_INTEGER).all()
        whole = steps_wholly or not kinds or not count
        result = integers(values) if whole else doubles(values)
        if to is not None:  # between two ends, a duration loses its units
            return result
    else:
        start, end = (1.0 if each is None else each for each in (start, end))
        if by is None or step is None:
            result = _unit_steps(start, end)
        else:
            whole = by.kind == "integer" and (from_ is None or from_.kind == "integer")
            result = Vector("integer" if whole else "double", _stepped(start, end, step))
    return result.with_attributes(time_attributes(from_)) if from_ is not None else result


def _checked_copies(x: Vector, count: float) -> int:
    """Copies of a string take no room, but whatever reads them pays for each character."""
    if x.kind == "character" and count > len(x) > 0:
        checked_size(count, MAX_STRINGS, "strings")
        checked_size(sum(map(len, filter(None, x.data))) * count // len(x), MAX_CHARACTERS, "characters")
    return checked_size(count)


@builtin
def rep(
    x: Vector | None,
    times: Vector | None = None,
    length_out: Vector | None = None,
    each: Vector | None = None,
) -> Vector | None:
    size, copies = _first_number(length_out, "length.out", NA), _first_number(each, "each", 1)
    if copies <= -1 or size <= -1:
        raise RFormulaError(f"invalid '{'each' if copies < 0 else 'length.out'}' argument")
    if x is None and size > 0:
        warn("'x' is NULL so the result will be NULL")
    if x is None or not (len(x) or size > 0):
        return x
    x = x.with_attributes(names_attribute(x)) if x.dim else x
    _checked_copies(x, len(x) * copies)
    picked = np.repeat(np.arange(len(x)), checked_size(copies))
    if not math.isnan(size):
        size = _checked_copies(x, size)
        return x.take(recycled(picked, size) if len(picked) else np.full(size, -1))
    counts = np.ones(1) if times is None else np.trunc(as_numbers(times))
    if len(counts) not in (1, len(picked)) or not (counts >= 0).all():
        raise RFormulaError("invalid 'times' argument")
    if len(counts) == 1:
        return x.take(recycled(picked, _checked_copies(x, counts[0] * len(picked))))
    _checked_copies(x, counts.sum())
    return x.take(np.repeat(picked, counts.astype(np.intp)))


def _unnamed(x: Vector) -> Vector:
    """A factor or a time has its own method of `rep`, which keeps the names."""
    if isinstance(x, Factor) or time_attributes(x):
        return x
    return r_list(x.data) if x.kind == "list" else x.with_attributes({"names": None, "dimnames": None})


@builtin
def rep_int(x: Vector, times: Vector) -> Vector | None:
    return rep(_unnamed(x), times)


@builtin
def rep_len(x: Vector, length_out: Vector) -> Vector | None:
    return rep(_unnamed(x), length_out=length_out)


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
