"""Calling a function along the sides of an array."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from math import prod

import numpy as np

from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import Floats
from rformula.evaluation.builtins.combining import unlist
from rformula.evaluation.builtins.kinds import as_vector
from rformula.evaluation.builtins.matrices import as_matrix
from rformula.evaluation.builtins.operands import element_labels, recycled
from rformula.evaluation.builtins.outer import outer
from rformula.evaluation.builtins.sides import Side, axes_of, other_axes, shaped, sides_of, vector_or_array
from rformula.evaluation.builtins.summaries import group_totals
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import BUILTINS, Function, Promises
from rformula.scripts.calling import calling, r_function
from rformula.scripts.commands.language.mapping import called_on_each
from rformula.scripts.registry import command
from rformula.syntax.parser import parse
from rformula.values.coercion import as_kind, type_name
from rformula.values.labels import Labels, label_texts
from rformula.values.vectors import (
    KINDS,
    Frame,
    Positions,
    Value,
    Vector,
    doubles,
    logicals,
    matrix,
    r_list,
    size_of,
)

_SLICE = parse("newX[, i]")


def _shared_names(results: Sequence[Vector]) -> Labels | None:
    first, *others = ([] if own is None else list(label_texts(own)) for own in map(element_labels, results))
    return first if first and all(names == first for names in others) else None


def _slices(x: Vector, margin: Vector) -> tuple[np.ndarray, list[Side], list[Side]]:
    """A row of cells for each place in the margin, the sides of the margin, and those of one slice."""
    if not x.dim:
        raise RFormulaError("dim(X) must have a positive length")
    # An index is spelt out once, and not again for each slice.
    sides = [
        side if side.labels is None else side._replace(labels=label_texts(side.labels))
        for side in sides_of(x)
    ]
    axes = axes_of(sides, margin)
    others = other_axes(sides, axes)
    kept, within = [sides[axis] for axis in axes], [sides[axis] for axis in others]
    shape = prod(side.extent for side in within), prod(side.extent for side in kept)
    return np.ascontiguousarray(x.array.transpose(others + axes).reshape(shape, order="F").T), kept, within


def adds_up(FUN: Function, dots: Promises, x: Vector) -> bool:
    """Whether the call is a plain `sum` or `mean`, which `totals` works out for all groups at once."""
    is_plain = x.kind == "double" and not x.classes and len(x) > 0 and not dots
    return is_plain and FUN in (r_function("sum"), r_function("mean"))


def totals(FUN: Function, values: Floats, groups: Positions, count: int) -> Vector:
    """The sum or mean of each group, added up in R's order and its extended precision."""
    sums = group_totals(values, groups, count)
    return doubles(sums / np.bincount(groups) if FUN is r_function("mean") else sums)


@command
def apply(
    scope: Environment, X: Vector, MARGIN: Vector, FUN: Function, dots: Promises, simplify: bool = True
) -> Value:
    X = as_matrix(X) if isinstance(X, Frame) else X
    slices, kept, within = _slices(X, MARGIN)
    count, size = slices.shape
    if simplify and adds_up(FUN, dots, X):
        return vector_or_array(totals(FUN, slices.ravel(), np.arange(count).repeat(size), count), kept)
    parts = (vector_or_array(Vector(X.kind, cells), within) for cells in slices)
    results = called_on_each(FUN, parts, dots, scope, _SLICE, newX=matrix(slices.T, kind=X.kind))
    if not count:  # R tries the function on zeros, to learn the type of its results
        zeros = Vector(X.kind, as_kind(logicals(np.zeros(size)), X.kind))
        sample = calling(FUN, dots, scope)(zeros)
        return vector_or_array(sample.take(np.arange(0)), kept) if isinstance(sample, Vector) else sample
    sizes = set(map(size_of, results))
    is_recursive = type_name(results[0]) not in ("NULL", *KINDS[:-1])
    if not simplify or len(sizes) > 1 or is_recursive:
        return vector_or_array(r_list(results), kept)
    cells = unlist(r_list(results), recursive=False, use_names=False)
    if sizes == {0}:
        return cells
    if sizes == {1}:
        return vector_or_array(cells, kept)
    names = _shared_names(results)
    keeps_side = len(within) == 1 and sizes == {size} and (names is None) == (within[0].labels is None)
    return shaped(cells, [Side(sizes.pop(), names, within[0].title if keeps_side else None), *kept])


@command
def sweep(
    scope: Environment,
    x: Vector,
    MARGIN: Vector,
    STATS: Vector | None,
    FUN: Function | None = None,
    check_margin: bool = True,
    *,
    dots: Promises,
) -> Value:
    if STATS is None:
        raise RFormulaError("'data' must be of a vector type, was 'NULL'", hint="'STATS' is NULL.")
    if not x.dim and not isinstance(x, Frame):
        raise RFormulaError("'dims' cannot be of length 0", hint="sweep() needs a matrix or an array.")
    sides = [Side(x.row_count), Side(len(x))] if isinstance(x, Frame) else sides_of(x)
    axes = axes_of(sides, MARGIN)
    order = axes + other_axes(sides, axes)
    shape = [sides[axis].extent for axis in order]
    extent = prod(shape[: len(axes)])
    if check_margin and len(STATS) > extent:
        warn("STATS is longer than the extent of 'dim(x)[MARGIN]'")
    elif check_margin and STATS.dim:
        if [size for size in STATS.dim if size > 1] != [size for size in shape[: len(axes)] if size > 1]:
            warn("length(STATS) or dim(STATS) do not match dim(x)[MARGIN]")
    elif check_margin and extent and not len(STATS):
        warn("no non-missing arguments to max; returning -Inf")
    elif check_margin and extent and extent % len(STATS):
        warn("STATS does not recycle exactly across MARGIN")
    STATS = as_vector(STATS)
    spread = recycled(STATS.data, prod(shape)).reshape(shape, order="F").transpose(np.argsort(order))
    stats = Vector(STATS.kind, spread.ravel(order="F"), {"dim": spread.shape})
    return calling(FUN or BUILTINS["-"], dots, scope)(x, stats)


@command("kronecker", "%x%")
def kronecker(
    scope: Environment,
    X: Vector,
    Y: Vector,
    FUN: Function | None = None,
    make_dimnames: bool = False,
    *,
    dots: Promises,
) -> Vector:
    left, right = (each.dim or (len(each),) for each in (X, Y))
    rank = max(len(left), len(right))
    left, right = ((*shape, *[1] * (rank - len(shape))) for shape in (left, right))
    products = outer(scope, X, Y, FUN, dots=dots)
    interleaved = [axis for side in range(rank) for axis in (rank + side, side)]
    cells = products.data.reshape(left + right, order="F").transpose(interleaved).ravel(order="F")
    result = Vector(products.kind, cells, {"dim": tuple(a * b for a, b in zip(left, right))})
    if not make_dimnames or not any(side.labels is not None for side in sides_of(X) + sides_of(Y)):
        return result
    pairs = zip(_labels_or_blanks(X, left), _labels_or_blanks(Y, right))
    return result.with_attributes(
        {"dimnames": tuple([f"{a}:{b}" for a in of_x for b in of_y] for of_x, of_y in pairs)}
    )


def _labels_or_blanks(x: Vector, shape: Sequence[int]) -> list[Sequence[str]]:
    given = [side.labels for side in sides_of(x)]
    return [[""] * size if own is None else label_texts(own) for size, own in zip_longest(shape, given)]


@command
def asplit(x: Vector, MARGIN: Vector) -> Vector:
    slices, kept, within = _slices(x, MARGIN)
    return shaped(r_list(shaped(Vector(x.kind, cells), within) for cells in slices), kept)
