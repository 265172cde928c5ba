"""Splitting data into groups, and summarising each."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle, pairwise
from math import prod

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.limits import checked_size
from rformula.base.numbers import NA
from rformula.base.options import current_options
from rformula.design.formulas import Formula, names_in, two_sided
from rformula.evaluation.builtins.combining import concatenated, unlist
from rformula.evaluation.builtins.factors import crossed, group_rows, spread_over
from rformula.evaluation.builtins.frames import as_data_frame
from rformula.evaluation.builtins.indexing import extract
from rformula.evaluation.builtins.operands import recycled
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import Dot, Dots, Function, Promises, as_function
from rformula.evaluation.matching import EMPTY, Supplied
from rformula.scripts.commands.data.margins import adds_up, apply, shaped, sides_of, totals
from rformula.scripts.commands.data.records import printer, show
from rformula.scripts.commands.data.verbs import as_frame
from rformula.scripts.commands.language.mapping import (
    called,
    called_on_each,
    calling,
    items_of,
    r_function,
    simplified,
    size_of,
    with_labels,
)
from rformula.scripts.registry import command, method
from rformula.syntax.deparser import deparse
from rformula.syntax.parser import parse
from rformula.syntax.tree import Argument, Call, Node, Symbol
from rformula.values.coercion import as_factor
from rformula.values.from_python import as_vector
from rformula.values.labels import NA_NAME
from rformula.values.vectors import (
    Factor,
    Frame,
    Positions,
    Value,
    Vector,
    doubles,
    integers,
    logicals,
    matrix,
    r_list,
)


def _as_list(groups: Vector) -> Vector:
    return groups if groups.kind == "list" else r_list([groups])


def _part(x: Vector, rows: Positions) -> Vector:
    if len(x.dim or ()) == 1:
        return extract(x, [Dot(None, integers(np.where(rows < 0, NA, rows + 1)), None)])
    return x.take_rows(rows) if isinstance(x, Frame) else x.take(rows)


def _variables(scope: Environment, formula: Formula, data: Value, *others: Supplied) -> Frame:
    return r_function("model.frame").apply(
        [Supplied.of(None, formula), Supplied.of("data", data), *others], scope
    )


def _groups_in(scope: Environment, groups: Value, data: Vector) -> Vector:
    """Groups may be given as a formula in the columns of a data frame."""
    if isinstance(groups, Formula):
        return _variables(scope, groups, data, Supplied.of("na.action", scope.find_function("na.pass")))
    return logicals([]) if groups is None else as_vector(groups, "f")


def _group_names(groups: Factor) -> list[str]:
    return [NA_NAME if text is None else text for text in groups.level_texts]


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
    cells = group_rows(spread_over(groups, x.row_count if isinstance(x, Frame) else len(x)))
    return r_list((_part(x, rows) for rows in cells), _group_names(groups))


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
    are_frames = isinstance(value.data[0], Frame)
    if are_frames:
        whole = called("rbind", scope, *value.data)
    else:
        pairs = zip(cycle(value.data), group_rows(groups))
        whole = concatenated([part.take(recycled(np.arange(len(part)), len(own))) for part, own in pairs])
    if whole.row_count != len(rows):
        raise RFormulaError("number of items to replace is not a multiple of replacement length")
    sources = np.full(len(groups), -1)
    sources[rows] = np.arange(len(rows))
    return _part(whole, sources)


def _cell_codes(factors: Sequence[Factor], count: int) -> Positions:
    """The cell of each row, with the first factor varying fastest, or -1 where a factor is missing."""
    if not factors:
        raise RFormulaError("'INDEX' is of length zero")
    if any(len(each) != count for each in factors):
        raise RFormulaError("arguments must have same length")
    cells, absent = np.zeros(count, np.intp), np.zeros(count, bool)
    for each in factors[::-1]:
        cells *= len(each.levels)
        cells += each.codes
        absent |= each.missing()
    cells[absent] = -1
    return cells


def _occupied(codes: Positions) -> tuple[Positions, Positions, Positions]:
    """The cells that have rows, all those rows cell by cell, and how many each cell has."""
    # NumPy sorts the narrowest integers by counting.
    rows = np.argsort(codes.astype(np.min_scalar_type(-codes.max(initial=0) - 1)), kind="stable")
    rows = rows[np.count_nonzero(codes < 0) :]
    starts = np.flatnonzero(np.diff(codes[rows], prepend=-1))
    return codes[rows[starts]], rows, np.diff(starts, append=len(rows))


def _runs(rows: Positions, sizes: Positions) -> list[Positions]:
    return [rows[start:stop] for start, stop in pairwise([0, *sizes.cumsum().tolist()])]


@command
def tapply(
    scope: Environment,
    X: Vector,
    INDEX: Value,
    FUN: Function | None = None,
    *,
    dots: Promises,
    default: Vector | None = None,
    simplify: bool = True,
) -> Vector:
    return _by_cell(scope, X, INDEX, FUN, dots, default, simplify, parse("X[[i]]"))


def _by_cell(
    scope: Environment,
    X: Vector,
    INDEX: Value,
    FUN: Function | None,
    dots: Promises,
    default: Vector | None,
    simplify: bool,
    written: Node,
) -> Vector:
    index = _as_list(_groups_in(scope, INDEX, X))
    factors = [as_factor(each) for each in index.data]
    if X.classes and X.kind != "list":  # R checks the length of plain vectors only
        factors = [spread_over(each, len(X)) for each in factors]
    codes = _cell_codes(factors, X.row_count if isinstance(X, Frame) else len(X))
    if FUN is None:
        return Vector("integer", np.where(codes < 0, NA, codes + 1.0))
    checked_size(size := prod(len(each.levels) for each in factors))
    cells, rows, sizes = _occupied(codes)
    if simplify and len(rows) and adds_up(FUN, dots, X):
        results = totals(FUN, X.data[rows], np.arange(len(cells)).repeat(sizes), len(cells))
    else:
        parts = r_list(_part(X, run) for run in _runs(rows, sizes))
        results = r_list(called_on_each(FUN, parts.data, dots, scope, written, X=parts))
    if simplify and results.kind == "list" and all(size_of(result) == 1 for result in results.data):
        found = unlist(results, recursive=False, use_names=False) or logicals([])
        results = Vector(found.kind, found.data)
    sources = np.full(size, -1)
    sources[cells] = np.arange(len(cells))
    if default is not None and results.kind != "list":
        results, sources = concatenated([results, default]), np.where(sources < 0, len(cells), sources)
    titles: Sequence[str | None] = index.names or [None] * len(factors)
    return shaped(
        results.take(sources),
        [(len(f.levels), _group_names(f) or None, title) for f, title in zip(factors, titles)],
    )


@command
def by(
    scope: Environment, data: Vector, INDICES: Supplied, FUN: Function, dots: Promises, simplify: bool = True
) -> Vector:
    index = _groups_in(scope, INDICES.value, data)
    if index.kind != "list":
        index = r_list([index], [deparse(INDICES.node) if INDICES.node else "INDICES"])
    if len(data.dim or ()) > 1:
        data = as_data_frame(Supplied.of(None, data))
    written = parse("data[x, , drop = FALSE]" if isinstance(data, Frame) else "dd[x, ]")
    return _by_cell(scope, data, index, FUN, dots, None, simplify, written).with_attributes(
        {"class": ("by",)}
    )


@printer("by")
def print_by(scope: Environment, x: Vector, dots: Dots) -> None:
    sides = sides_of(x)
    for position, place in enumerate(np.ndindex(*x.array.shape[::-1])):
        if position:
            show("-" * int(0.75 * current_options().width) + " ")
        show(
            *(
                f"{title or ''}: {labels[at]}"
                for (_, labels, title), at in zip(sides, place[::-1])
                if labels is not None
            )
        )
        cell = x.data[position] if x.kind == "list" else Vector(x.kind, x.data[position : position + 1])
        called("print", scope, cell, **{dot.name: dot.value for dot in dots if dot.name})


def _summary_column(results: Vector, simplify: bool) -> Vector:
    column = simplified(results) if simplify else results
    if len(column.dim or ()) == 2:
        return shaped(Vector(column.kind, column.array.ravel()), sides_of(column)[::-1])
    first = results.data[0]
    if simplify and isinstance(first, Vector) and {"Date", "POSIXct", "difftime"} & set(first.classes):
        return concatenated(results.data.tolist())
    return column.with_attributes({"names": None})


def _aggregated(x: Frame, groups: Vector, summarise: Value, simplify: bool, drop: bool) -> Frame:
    if groups.kind != "list":
        raise RFormulaError("'by' must be a list")
    if not x.row_count:
        raise RFormulaError("no rows to aggregate")
    factors = [as_factor(each) for each in groups.data]
    codes = _cell_codes(factors, x.row_count) if factors else np.zeros(x.row_count, np.intp)
    cells, ordered, sizes = _occupied(codes)
    members = _runs(ordered, sizes)
    summaries = [
        _summary_column(r_list(summarise(column.take_rows(rows)) for rows in members), simplify)
        for column in x.data
    ]
    keys = [each.take(ordered[sizes.cumsum() - sizes]) for each in groups.data]
    if not drop:
        summaries, keys = _with_empty_cells(summaries, groups, factors, cells)
    names = [name or f"Group.{i}" for i, name in enumerate(groups.names or [""] * len(groups), 1)]
    return Frame([*names, *x.names], [key.with_attributes({"names": None}) for key in keys] + summaries)


def _with_empty_cells(
    summaries: list[Vector], groups: Vector, factors: list[Factor], cells: Positions
) -> tuple[list[Vector], list[Vector]]:
    shape = [len(each.levels) for each in factors]
    checked_size(prod(shape))
    sources = np.full(prod(shape), -1)
    sources[cells] = np.arange(len(cells))
    keys: list[Vector] = []
    for given, factor, codes in zip(
        groups.data, factors, np.unravel_index(np.arange(len(sources)), shape, "F")
    ):
        if isinstance(given, Factor):
            keys.append(Factor(codes, given.levels, given.ordered))
        else:
            keys.append(given.take(np.array([rows[0] for rows in group_rows(factor)])[codes]))
    return [column.take_rows(sources) for column in summaries], keys


@command
def aggregate(
    scope: Environment,
    x: Value = None,
    by: Value = None,
    FUN: Function | None = None,
    *,
    dots: Promises,
    data: Value = None,
    subset: Supplied | None = None,
    na_action: Supplied | None = None,
    simplify: bool = True,
    drop: bool = True,
) -> Frame:
    if x is None:
        raise RFormulaError("argument 'x' is  missing -- it has been renamed from 'formula'")
    if data is not None and FUN is None:  # in aggregate(y ~ g, data = d, mean) the function comes second
        by, FUN = None, as_function(by, scope)
    if FUN is None:
        raise RFormulaError('argument "FUN" is missing, with no default')
    if isinstance(by, Formula):
        x, by = by, x
    if isinstance(x, Formula):
        others = [each for each in (subset, na_action) if each is not None]
        x, by = _responses_and_groups(scope, x, by if data is None else data, others)
    if not isinstance(x, Vector) or not isinstance(by, Vector):
        raise RFormulaError("'by' must be a list")
    return _aggregated(as_frame(x, "x"), by, calling(FUN, dots, scope), simplify, drop)


@method("aggregate", "ts")
def aggregate_series(
    scope: Environment, x: Vector, nfrequency: float = 1, FUN: Function | None = None, *, dots: Promises
) -> Vector:
    """A summary of each whole run of observations that makes up one new period."""
    start, _, frequency = x.attributes["tsp"].data.tolist()
    if nfrequency <= 0 or abs((size := round(frequency / nfrequency)) * nfrequency - frequency) > 1e-5:
        raise RFormulaError(f"cannot change frequency from {frequency:g} to {nfrequency:g}")
    count = x.row_count // size
    runs = x.array[: count * size].reshape(count, size, -1).transpose(1, 0, 2)
    margin = integers([2, 3] if x.dim else 2)
    cells = apply(scope, matrix(runs, kind=x.kind), margin, FUN or r_function("sum"), dots)
    cells = with_labels(cells, (None, x.dimnames(1))) if x.dim else cells
    return called("ts", scope, cells, start=doubles(start), frequency=doubles(nfrequency))


def _responses_and_groups(
    scope: Environment, formula: Formula, data: Value, others: Promises
) -> tuple[Vector, Vector]:
    if formula.left is None:
        raise RFormulaError("'formula' must have both left and right hand sides")
    if isinstance(data, Vector) and data.kind != "list" and not data.classes:
        if not data.dim:
            raise RFormulaError("'data' must be a data.frame, environment, or list")
        if len(data.dim) != 2:
            raise RFormulaError("'data' must be a data.frame, not a matrix or an array")
    data = as_frame(data, "data") if isinstance(data, Vector) else data
    if isinstance(formula.left, Symbol) and formula.left.name == "." and isinstance(data, Frame):
        used = set(names_in(formula.right))
        rest = Call(
            Symbol("cbind"), tuple(Argument(None, Symbol(name)) for name in data.names if name not in used)
        )
        formula = Formula(two_sided(rest, formula.right), formula.scope)
    frame = _variables(scope, formula, data, *others)
    return as_frame(frame.data[0], frame.names[0]), r_list(frame.data[1:], frame.names[1:])
