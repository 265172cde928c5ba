"""Sorting numbers into intervals."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.limits import MAX_LEVELS, checked_size
from rformula.base.numbers import NA, Floats
from rformula.evaluation.builtins.dates import time_class
from rformula.evaluation.builtins.factors import as_levels, relabelled
from rformula.evaluation.functions import builtin
from rformula.values.coercion import as_numbers
from rformula.values.vectors import Factor, Vector, integers

_MOST_LABEL_DIGITS = 12


def _even_breaks(values: Floats, count: float) -> Floats:
    """Equal intervals over the range, whose ends move out by a thousandth of it (?cut)."""
    if not count >= 2:
        raise RFormulaError("invalid number of intervals")
    size = checked_size(count, MAX_LEVELS, "levels") + 1
    low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    if not np.isfinite([low, high]).all():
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
            break
    else:
        return [f"Range_{number}" for number in range(1, len(breaks))]
    labels = [f"({low},{high}]" if right else f"[{low},{high})" for low, high in pairwise(ends)]
    if include_lowest:
        at = 0 if right else -1
        labels[at] = f"[{labels[at][1:-1]}]"
    return labels


@builtin
def cut(
    x: Vector,
    breaks: Vector,
    labels: Vector | None = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
) -> Vector:
    if not x.holds_numbers or x.kind == "logical" or time_class(x):
        raise RFormulaError("'x' must be numeric")
    edges = as_numbers(breaks)
    edges = _even_breaks(x.data, edges[0]) if len(edges) == 1 else np.sort(edges[~np.isnan(edges)])
    if len(edges) < 2:
        raise RFormulaError("invalid 'breaks' argument")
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
    x: Vector, vec: Vector, rightmost_closed: bool = False, all_inside: bool = False, left_open: bool = False
) -> Vector:
    values, edges = as_numbers(x), as_numbers(vec)
    if np.isnan(edges).any() or (edges[1:] < edges[:-1]).any():
        raise RFormulaError("'vec' must be sorted non-decreasingly and not contain NAs")
    found = np.searchsorted(edges, values, "left" if left_open else "right")
    if rightmost_closed and len(edges):
        found[values == edges[0 if left_open else -1]] = 1 if left_open else len(edges) - 1
    if all_inside and len(edges):
        found = np.where(found == 0, 1, np.minimum(found, len(edges) - 1))
    return integers(np.where(np.isnan(values), NA, found))
