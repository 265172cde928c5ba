"""Contingency tables, their margins and their proportions."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError, invalid_argument, warn
from rformula.base.limits import checked_size
from rformula.base.numbers import Floats
from rformula.evaluation.builtins.arithmetic import arithmetic
from rformula.evaluation.builtins.factors import addNA, as_levels, level_labels
from rformula.evaluation.builtins.labelling import too_many_names
from rformula.evaluation.builtins.operands import as_dots
from rformula.evaluation.builtins.sides import Side, axes_of, shaped, sides_of
from rformula.evaluation.builtins.summaries import FEW, group_totals, sum_
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Dot, Dots, Function, as_function, builtin
from rformula.evaluation.matching import EMPTY
from rformula.syntax.deparser import deparse
from rformula.syntax.tree import Symbol
from rformula.values.coercion import as_factor, as_numbers, as_texts, frame_as_matrix
from rformula.values.from_python import as_r, as_vector
from rformula.values.labels import counts_rows
from rformula.values.tables import Table
from rformula.values.times import is_time
from rformula.values.to_python import to_python
from rformula.values.vectors import NA_LEVEL, Factor, Frame, Kind, Value, Vector, doubles


def as_array(given: Value, argument: str = "x") -> Vector:
    """A vector or an array. Nested lists are its rows, and a DataFrame is a matrix with its labels."""
    if isinstance(given, list | tuple) and given and np.ndim(given[0]):
        if len({np.shape(row) for row in given}) > 1:
            raise RFormulaError(f"invalid '{argument}' argument", hint="Its rows differ in length.")
        given = np.array(given)
    value = as_vector(given, argument)
    if isinstance(value, Frame):
        if not all(column.holds_numbers for column in value.data):
            raise RFormulaError("invalid 'type' (character) of argument", hint="Count the rows with table().")
        value = frame_as_matrix(value)
    if isinstance(given, pd.DataFrame) and given.columns.name is not None:  # from pd.crosstab
        titles = tuple(str(axis.name or "") for axis in given.axes)
        levels = tuple(as_texts(as_r(axis)).tolist() for axis in given.axes)
        return value.with_attributes({"dimnames": levels, "dimnames_names": titles, "class": ("table",)})
    if isinstance(given, pd.Series) and counts_rows(given.index):
        return value.with_attributes({"names": None})
    return value


def table_or_plain(value: Vector) -> Any:
    """What Python gets for an array. One of any other class stays as it is, so as not to lose it."""
    if "table" in value.classes:
        return Table(value)
    return value if value.classes else to_python(value)


def _check_lengths(vectors: Sequence[Vector]) -> None:
    if len({len(each) for each in vectors}) > 1:
        hint = f"Their lengths are {', '.join(str(len(each)) for each in vectors)}."
        raise RFormulaError("all arguments must have the same length", hint=hint)


def cross_tabulated(
    factors: Sequence[Factor], titles: Sequence[str], weights: Vector | None = None
) -> Vector:
    """The number of rows in each cell, or the sum of their weights."""
    _check_lengths(factors)
    # Each dimension has a place in front for its missing values, which saves looking for them.
    padded = [len(each.levels) + 1 for each in factors]
    size, cells = checked_size(prod(padded)), np.zeros(len(factors[0]), np.intp)
    for each, extent in zip(factors[::-1], padded[::-1]):
        cells *= extent
        cells += each.codes
        cells += 1
    sums: np.ndarray
    if weights is not None and len(weights) <= FEW:
        sums = group_totals(weights.data, cells, size)
    else:
        sums = np.bincount(cells, None if weights is None else weights.data, size)
    sums = sums.reshape(padded, order="F")[(slice(1, None),) * len(factors)]
    sides = [
        Side(len(each.levels), level_labels(each) or None, title)
        for each, title in zip_longest(factors, titles)
    ]
    kind: Kind = "double" if weights is not None and weights.kind == "double" else "integer"
    return _array(sums, kind, sides, ("table",))


def _array(cells: np.ndarray, kind: Kind, sides: Sequence[Side], classes: Sequence[str]) -> Vector:
    plain = shaped(Vector(kind, cells.astype(float).ravel(order="F")), sides)
    return plain.with_attributes({"class": classes or None})


def classified(x: Vector, exclude: Value, use_na: str) -> Factor:
    """The factor that a table counts."""
    groups = as_factor(x)
    if exclude is EMPTY:
        excluded = ["NaN"] if use_na == "no" and x.kind == "double" else []
    else:
        excluded = [] if exclude is None else as_levels(as_vector(exclude, "exclude"))
    if use_na != "no":
        groups = addNA(groups, ifany=use_na == "ifany")
    if dropped := set(groups.levels).intersection(excluded) - ({NA_LEVEL} if use_na == "always" else set()):
        groups = groups.recoded([level for level in groups.levels if level not in dropped])
    return groups


@builtin("table")
def tabulated(
    dots: Dots, exclude: Value = EMPTY, useNA: str | None = None, dnn: Value = EMPTY, deparse_level: int = 1
) -> Vector:
    drops_na = exclude is EMPTY or (exclude is not None and as_vector(exclude, "exclude").missing().any())
    if useNA is None:
        useNA = "no" if drops_na else "ifany"
    use_na = choose(useNA, ("no", "ifany", "always"), "useNA")
    if exclude is not EMPTY and drops_na and use_na != "no":
        warn("'exclude' containing NA and 'useNA' != \"no\"' are a bit contradicting")
    vectors = [doubles([]) if dot.value is None else as_vector(dot.value, dot.name or "...") for dot in dots]
    titles: Sequence[str] = [_title(dot, deparse_level) for dot in dots]
    if len(vectors) == 1 and vectors[0].kind == "list":
        titles = vectors[0].names or [f"{titles[0]}.{i + 1}" for i in range(len(vectors[0]))]
        vectors = list(vectors[0].data)
    if not vectors:
        raise RFormulaError("nothing to tabulate")
    if dnn is not EMPTY:
        titles = [] if dnn is None else [str(text) for text in as_texts(as_vector(dnn, "dnn"))]
        if len(titles) > len(vectors):
            raise too_many_names(len(titles), len(vectors))
        titles = titles and [*titles, *["NA"] * (len(vectors) - len(titles))]
    first = classified(vectors[0], exclude, use_na)  # R finds fault with this one before the lengths
    _check_lengths(vectors)
    return cross_tabulated([first, *(classified(each, exclude, use_na) for each in vectors[1:])], titles)


def _title(dot: Dot, deparse_level: int) -> str:
    if deparse_level not in (0, 1, 2):
        raise invalid_argument("deparse.level", "0, 1 or 2")
    shown = dot.node is not None and deparse_level >= (1 if isinstance(dot.node, Symbol) else 2)
    return dot.name or (deparse(dot.node, backtick=False) if dot.node and shown else "")


def _axes(x: Vector, margin: Value) -> list[int]:
    """The zero-based dimensions that `margin` gives by title, or by number from 1."""
    if not x.dim:
        raise RFormulaError("'x' is not an array")
    if (given := as_vector(margin, "margin")).kind == "list":
        raise invalid_argument("margin", "the numbers or the titles of dimensions")
    return axes_of(sides_of(x), given) if len(given) else []


def _sums_over_others(x: Vector, axes: Sequence[int]) -> Floats:
    if x.kind == "character":
        raise RFormulaError("invalid 'type' (character) of argument", hint="Count the values with table().")
    if not x.holds_numbers or is_time(x):
        sum_(as_dots(x))  # raises R's error
    return x.array.sum(tuple(axis for axis in range(x.array.ndim) if axis not in axes), keepdims=True)


@builtin("prop.table", "proportions")
def prop_table(x: Value, margin: Value = None) -> Any:
    """Each cell as a share of the whole, or of its row (`margin=1`), its column (2) or a named dimension.

    >>> from rformula import prop_table, table
    >>> prop_table(table(list("aabc")))["a"]
    0.5
    """
    if isinstance(x, Frame) and margin is None:
        return arithmetic("/", x, sum_(as_dots(x)))
    counts = as_array(doubles([]) if x is None else x)
    with np.errstate(all="ignore"):
        shares = counts.array / _sums_over_others(counts, [] if margin is None else _axes(counts, margin))
    return table_or_plain(Vector("double", shares.ravel(order="F"), counts.attributes))


@builtin("margin.table", "marginSums")
def margin_table(x: Value, margin: Value = None) -> Any:
    """The sums for each level of the dimensions in `margin`, or the grand total.

    >>> from rformula import margin_table, table
    >>> margin_table(table(list("aab"), list("xyy")), 2)["y"]
    2
    """
    counts = as_array(x)
    axes = _axes(counts, [] if margin is None else margin)
    sums = _sums_over_others(counts, axes)
    if not axes:
        return to_python(Vector(counts.kind, sums.ravel()))
    sums = np.moveaxis(sums, axes, range(len(axes))).reshape([sums.shape[axis] for axis in axes])
    sides = sides_of(counts)
    return table_or_plain(_array(sums, counts.kind, [sides[axis] for axis in axes], counts.classes))


Summary = Callable[[Floats], float]


def summaries_of(given: Value, name: str, scope: Environment) -> dict[str, Summary]:
    """The functions for the margins, by label: one, or a named list of them."""
    if isinstance(given, Vector) and given.kind == "list" and given.names:
        given = given.by_name()
    labelled = given if isinstance(given, Mapping) else {given if isinstance(given, str) else name: given}

    def summary(function: Value) -> Summary:
        if callable(function) and not isinstance(function, Function):
            return function
        return lambda cells: as_numbers(as_function(as_r(function), scope)(scope, doubles(cells)))[0]

    return {label: summary(function) for label, function in labelled.items()}


def with_margins(x: Vector, margin: Value, summaries: Mapping[str, Summary] | None) -> Vector:
    """The array with further levels that summarise each dimension in `margin`. The default is `Sum`."""
    if not x.dim:
        raise RFormulaError("'A' must be an array or table")
    cells, sides = x.array, list(sides_of(x))
    for axis in range(cells.ndim) if margin is None else _axes(x, margin):
        if not cells.shape[axis]:
            raise RFormulaError("invalid 'length.out' value", hint="The table has no levels to sum over.")
        if summaries is None:
            added = [cells.sum(axis)]
        else:
            added = [np.apply_along_axis(function, axis, cells) for function in summaries.values()]
        cells = np.concatenate([cells, np.stack(added, axis)], axis)
        labels = [*(x.dimnames(axis) or [""] * x.dim[axis]), *(summaries or ["Sum"])]
        sides[axis] = Side(len(labels), labels, sides[axis].title)
    return _array(cells, "double", sides, x.classes[-1:])
