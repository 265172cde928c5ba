"""Splitting data into groups, and calling a function on each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import cycle, pairwise, zip_longest
from math import prod

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.limits import checked_size
from rformula.base.options import current_options
from rformula.design.formulas import Formula
from rformula.evaluation.builtins.combining import concatenated, unlist
from rformula.evaluation.builtins.factors import crossed, group_rows, level_labels, spread_over
from rformula.evaluation.builtins.frames import as_frame
from rformula.evaluation.builtins.groups import members, rows_by_group
from rformula.evaluation.builtins.indexing import as_subscript
from rformula.evaluation.builtins.operands import recycled
from rformula.evaluation.builtins.sides import Side, shaped, sides_of
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Dots, Function, Promises
from rformula.evaluation.matching import EMPTY, Supplied
from rformula.evaluation.parameters import as_annotated
from rformula.scripts.calling import called, r_function
from rformula.scripts.commands.data.margins import adds_up, totals
from rformula.scripts.commands.language.mapping import called_on_each, items_of
from rformula.scripts.records import printer, show
from rformula.scripts.registry import command
from rformula.syntax.deparser import deparse
from rformula.syntax.parser import parse
from rformula.syntax.tree import Node
from rformula.values.coercion import as_factor
from rformula.values.from_python import as_vector
from rformula.values.vectors import (
    Factor,
    Frame,
    Positions,
    Value,
    Vector,
    integers,
    logicals,
    r_list,
    size_of,
)


def model_variables(scope: Environment, formula: Formula, data: Value, *others: Supplied) -> Frame:
    supplied = [Supplied.of(None, formula), Supplied.of("data", data), *others]
    return r_function("model.frame").apply(supplied, scope)


def _groups_in(scope: Environment, groups: Value, data: Vector) -> Vector:
    """Groups may be given as a formula in the columns of a data frame."""
    if isinstance(groups, Formula):
        return model_variables(scope, groups, data, Supplied.of("na.action", scope.find_function("na.pass")))
    return logicals([]) if groups is None else as_vector(groups, "f")


def _one_factor(f: Vector, drop: bool, sep: str = ".", lex_order: bool = False) -> Factor:
    groups = crossed(f.data, drop, sep, lex_order) if f.kind == "list" else as_factor(f)
    return groups.recoded(groups.used_levels()) if drop else groups


@command("split", "split.data.frame")
def split(
    scope: Environment,
    x: Vector | None,
    f: Value,
    drop: bool = False,
    sep: str = ".",
    lex_order: bool = False,
) -> Vector:
    if x is None:
        raise RFormulaError("first argument must be a vector", hint="It is NULL.")
    groups = _one_factor(_groups_in(scope, f, x), drop, sep, lex_order)
    x = x.with_attributes({"names": None}) if "POSIXct" in x.classes else x
    return r_list((members(x, rows) for rows in rows_by_group(x, groups)), level_labels(groups))


@command("split<-")
def replace_groups(scope: Environment, x: Vector, f: Value, drop: bool = False, *, value: Vector) -> Vector:
    cells = group_rows(_one_factor(_groups_in(scope, f, x), drop))
    for rows, part in zip(cells, cycle(items_of(value))):
        x = called("[<-", scope, x, integers(rows + 1), *[EMPTY] * isinstance(x, Frame), value=part)
    return x


@command
def unsplit(scope: Environment, value: Vector, f: Vector, drop: bool = False) -> Vector:
    groups = _one_factor(f, drop)
    rows = np.concatenate(group_rows(groups))
    if isinstance(value.data[0], Frame):
        whole = called("rbind", scope, *value.data)
    else:
        pairs = zip(cycle(value.data), group_rows(groups))
        whole = concatenated([part.take(recycled(np.arange(len(part)), len(own))) for part, own in pairs])
    if whole.row_count != len(rows):
        raise RFormulaError("number of items to replace is not a multiple of replacement length")
    sources = np.full(len(groups), -1)
    sources[rows] = np.arange(len(rows))
    return members(whole, sources)


class Cells:
    """The cells of a cross-classification that have rows. The first factor varies fastest."""

    def __init__(self, factors: Sequence[Factor], count: int) -> None:
        if any(len(each) != count for each in factors):
            raise RFormulaError("arguments must have same length")
        self.shape = [len(each.levels) for each in factors]
        self.codes, absent = np.zeros(count, np.intp), np.zeros(count, bool)  # for each row, its cell or -1
        for each in factors[::-1]:
            self.codes *= len(each.levels)
            self.codes += each.codes
            absent |= each.missing()
        self.codes[absent] = -1
        # NumPy sorts the narrowest integers by counting.
        narrow = self.codes.astype(np.min_scalar_type(-self.codes.max(initial=0) - 1))
        self.rows = np.argsort(narrow, kind="stable")[np.count_nonzero(absent) :]  # cell by cell
        starts = np.flatnonzero(np.diff(self.codes[self.rows], prepend=-1))
        self.first_rows = self.rows[starts]
        self.sizes = np.diff(starts, append=len(self.rows))

    def __len__(self) -> int:
        return len(self.sizes)

    def __iter__(self) -> Iterator[Positions]:
        """The rows of each."""
        return (self.rows[start:stop] for start, stop in pairwise([0, *self.sizes.cumsum().tolist()]))

    def places(self) -> Positions:
        """For every cell of the whole array, its place among these, or -1 if it is empty."""
        places = np.full(checked_size(prod(self.shape)), -1)
        places[self.codes[self.first_rows]] = np.arange(len(self))
        return places


def _classified(X: Vector, index: Vector) -> tuple[Cells, list[Side]]:
    factors = [as_factor(each) for each in (index.data if index.kind == "list" else [index])]
    if not factors:
        raise RFormulaError("'INDEX' is of length zero")
    if X.classes and X.kind != "list":  # R checks the length of plain vectors only
        factors = [spread_over(each, len(X)) for each in factors]
    titles = (index.names if index.kind == "list" else None) or ()
    sides = [
        Side(len(each.levels), level_labels(each) or None, title)
        for each, title in zip_longest(factors, titles)
    ]
    return Cells(factors, X.row_count if isinstance(X, Frame) else len(X)), sides


def _results(
    scope: Environment, X: Vector, cells: Cells, FUN: Function, dots: Promises, simplify: bool, written: Node
) -> Vector:
    """One for each cell that has rows. The function sees its argument as `written`."""
    if simplify and len(cells) and adds_up(FUN, dots, X):
        return totals(FUN, X.data[cells.rows], np.arange(len(cells)).repeat(cells.sizes), len(cells))
    parts = r_list(members(X, rows) for rows in cells)
    results = r_list(called_on_each(FUN, parts.data, dots, scope, written, X=parts))
    if not simplify or any(size_of(result) != 1 for result in results.data):
        return results
    found = unlist(results, recursive=False, use_names=False) or logicals([])
    return Vector(found.kind, found.data)


@command
def tapply(
    scope: Environment,
    X: Supplied,
    INDEX: Value,
    FUN: Function | None = None,
    *,
    dots: Promises,
    default: Vector | None = None,
    simplify: bool = True,
) -> Vector:
    values = as_annotated(X, "Vector", "X")  # R evaluates the groups first
    cells, sides = _classified(values, _groups_in(scope, INDEX, values))
    if FUN is None:
        return as_subscript(cells.codes)
    places = cells.places()
    results = _results(scope, values, cells, FUN, dots, simplify, parse("X[[i]]"))
    if default is not None and results.kind != "list":
        results, places = concatenated([results, default]), np.where(places < 0, len(cells), places)
    return shaped(results.take(places), sides)


@command
def by(
    scope: Environment, data: Vector, INDICES: Supplied, FUN: Function, dots: Promises, simplify: bool = True
) -> Vector:
    index = _groups_in(scope, INDICES.value, data)
    if index.kind != "list":
        index = r_list([index], [deparse(INDICES.node) if INDICES.node else "INDICES"])
    if len(data.dim or ()) > 1:
        data = as_frame(data)
    cells, sides = _classified(data, index)
    places, written = cells.places(), "data[x, , drop = FALSE]" if isinstance(data, Frame) else "dd[x, ]"
    results = _results(scope, data, cells, FUN, dots, simplify, parse(written))
    return shaped(results.take(places), sides).with_attributes({"class": ("by",)})


@printer("by")
def print_by(scope: Environment, x: Vector, dots: Dots) -> None:
    sides = sides_of(x)
    for position, place in enumerate(np.ndindex(*x.array.shape[::-1])):
        if position:
            show("-" * int(0.75 * current_options().width) + " ")
        for side, at in zip(sides, place[::-1]):
            if side.labels is not None:
                show(f"{side.title or ''}: {side.labels[at]}")
        cell = x.data[position] if x.kind == "list" else Vector(x.kind, x.data[position : position + 1])
        called("print", scope, cell, **{dot.name: dot.value for dot in dots if dot.name})
