"""Sorting numbers into intervals."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.limits import MAX_LEVELS, checked_size
from rformula.base.numbers import NA, Floats
from rformula.evaluation.builtins.dates import in_units_of
from rformula.evaluation.builtins.factors import as_levels, group_rows, relabelled
from rformula.evaluation.builtins.operands import time_attributes
from rformula.evaluation.builtins.periods import period, period_starts, shortest_length, stepped_times
from rformula.evaluation.functions import builtin
from rformula.values.coercion import as_numbers
from rformula.values.times import is_time, seconds_per_unit
from rformula.values.vectors import Factor, Vector, doubles, integers

_MOST_LABEL_DIGITS = 12
_FURTHEST = 6.7e16  # in seconds, the time whose year overflows an integer


def _even_breaks(values: Floats, count: float) -> Floats:
    """Equal intervals over the range, whose ends move out by a thousandth of it (?cut)."""
    if not count >= 2:
        raise RFormulaError("invalid number of intervals")
    if count == np.inf:
        raise RFormulaError("'length.out' must be a finite number")
    size = checked_size(count, MAX_LEVELS, "levels") + 1
    low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    if not np.isfinite([low, high]).all():
        if low == high:
            raise RFormulaError("missing value where TRUE/FALSE needed", hint="All the values are infinite.")
        raise RFormulaError(f"'{'to' if np.isfinite(low) else 'from'}' must be a finite number")
    margin = (high - low or abs(low) or 1) / 1000
    if low == high:
        return np.linspace(low - margin, high + margin, size)
    breaks = np.linspace(low, high, size)
    breaks[[0, -1]] = low - margin, high + margin
    return breaks


def _interval_labels(breaks: Floats, digits: int, right: bool, include_lowest: bool) -> list[str]:
    # R pads the infinite ends to one width.
    infinite = {-np.inf: "-Inf", np.inf: " Inf" if breaks[0] == -np.inf else "Inf"}
    for shown in range(max(digits, 0), max(digits, _MOST_LABEL_DIGITS) + 1):
        ends = [infinite.get(end) or f"{end + 0.0:.{min(shown, 50)}g}" for end in breaks.tolist()]
        if all(low != high for low, high in pairwise(ends)):
            return _bracketed(ends, right, include_lowest)
    return [f"Range_{number}" for number in range(1, len(breaks))]


def _bracketed(ends: list[str], right: bool, include_lowest: bool) -> list[str]:
    labels = [f"({low},{high}]" if right else f"[{low},{high})" for low, high in pairwise(ends)]
    if include_lowest:
        at = 0 if right else -1
        labels[at] = f"[{labels[at][1:-1]}]"
    return labels


def _period_breaks(x: Vector, text: str) -> Floats:
    size, unit = period(text, x, "breaks")
    known = x.data[np.isfinite(x.data)]
    if not len(known) or (x.data < -_FURTHEST / (seconds_per_unit(x) or 1)).any():
        raise RFormulaError("'from' must be a finite number", hint="The times are missing or out of range.")
    if size < 1:
        raise RFormulaError("invalid specification of 'breaks'")
    earliest = Vector("double", known.min(keepdims=True), time_attributes(x))
    first = Vector("double", period_starts(earliest, unit), earliest.attributes)
    periods = (known.max() - first.data[0]) / shortest_length(size, unit, x)
    most = checked_size(np.floor(periods) + 2, MAX_LEVELS, "levels")
    edges = stepped_times(first, size * np.arange(most, dtype=float), unit)
    return edges[: np.count_nonzero(edges <= known.max()) + 1]


def _cut_times(
    x: Vector, breaks: Vector, labels: Vector | None, lowest: bool, right: bool, ordered: bool
) -> Vector:
    """An interval is named after its start, or if only their number is given after its first time."""
    starts = None
    if is_time(breaks) or (breaks.kind == "character" and len(breaks) == 1):
        edges = (
            np.sort(in_units_of(x, breaks)) if is_time(breaks) else _period_breaks(x, breaks.data[0] or "")
        )
        breaks, starts = doubles(edges), Vector("double", edges[:-1], time_attributes(x))
    elif len(breaks) != 1:
        raise RFormulaError("invalid specification of 'breaks'")
    groups = cut(doubles(x.data), breaks, labels, lowest, right, ordered_result=ordered)
    if labels is not None or not isinstance(groups, Factor):
        return groups
    if starts is None:
        groups = groups.recoded(groups.used_levels())
        starts = x.take(np.array([rows[0] for rows in group_rows(groups)], np.intp))
    return relabelled(groups, as_levels(starts), ordered)


@builtin
def cut(
    x: Vector,
    breaks: Vector,
    labels: Vector | None = None,
    include_lowest: bool = False,
    right: bool | None = None,
    dig_lab: int = 3,
    ordered_result: bool = False,
) -> Vector:
    if not x.holds_numbers or x.kind == "logical" or "difftime" in x.classes:
        raise RFormulaError("'x' must be numeric")
    if is_time(x):
        return _cut_times(x, breaks, labels, include_lowest, bool(right), ordered_result)
    right = right is not False
    if breaks.kind == "character" and len(breaks) == 1:
        raise RFormulaError("non-numeric argument to binary operator", hint="Only times are cut by a period.")
    edges = as_numbers(breaks)
    edges = _even_breaks(x.data, edges[0]) if len(edges) == 1 else np.sort(edges[~np.isnan(edges)])
    if len(edges) < 2:
        return Factor(np.full(len(x), -1), _bracketed(["", ""], right, include_lowest), ordered_result)
    if (edges[1:] == edges[:-1]).any():
        raise RFormulaError("'breaks' are not unique")
    count = len(edges) - 1
    codes = np.searchsorted(edges, x.data, "left" if right else "right") - 1
    codes[codes == count] = -1
    if include_lowest:
        codes[x.data == edges[0 if right else -1]] = 0 if right else count - 1
    if labels is None:
        return Factor(codes, _interval_labels(edges, dig_lab, right, include_lowest), ordered_result)
    if labels.kind == "logical" and labels.data.tolist() == [0]:
        return integers(np.where(codes < 0, NA, codes + 1))
    if len(labels) != count:
        raise RFormulaError("number of intervals and length of 'labels' differ")
    return relabelled(Factor(codes, ()), as_levels(labels), ordered_result)


@builtin
def findInterval(
    x: Vector,
    vec: Vector,
    rightmost_closed: bool = False,
    all_inside: bool = False,
    left_open: bool = False,
    checkSorted: bool = True,
    checkNA: bool = True,
) -> Vector:
    values, edges = as_numbers(x), as_numbers(vec)
    if checkSorted and (np.isnan(edges).any() or (edges[1:] < edges[:-1]).any()):
        raise RFormulaError("'vec' must be sorted non-decreasingly and not contain NAs")
    found = np.searchsorted(edges, values, "left" if left_open else "right")
    if rightmost_closed and len(edges):
        found[values == edges[0 if left_open else -1]] = 1 if left_open else len(edges) - 1
    if all_inside and len(edges):
        found = np.where(found == 0, 1, np.minimum(found, len(edges) - 1))
    return integers(np.where(np.isnan(values), NA, found) if checkNA else found)
