"""Making one data frame from others."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

import numpy as np
import pandas as pd

from rformula.base.errors import RFormulaError
from rformula.base.limits import checked_size
from rformula.design.formulas import Formula
from rformula.evaluation.builtins.binding import stacked
from rformula.evaluation.builtins.combining import concatenated, list_
from rformula.evaluation.builtins.factors import group_rows
from rformula.evaluation.builtins.frames import as_data_frame, data_frame
from rformula.evaluation.builtins.indexing import positions
from rformula.evaluation.builtins.ordering import order
from rformula.evaluation.builtins.sets import is_in
from rformula.evaluation.environments import DataEnvironment, Environment
from rformula.evaluation.evaluator import value_of
from rformula.evaluation.functions import Dot, Dots, Promises
from rformula.evaluation.matching import EMPTY, Supplied
from rformula.printing.cells import format_cells
from rformula.scripts.commands.language.mapping import called, size_of
from rformula.scripts.registry import command
from rformula.syntax.tree import Node
from rformula.values.coercion import as_factor, as_texts
from rformula.values.labels import label_texts
from rformula.values.vectors import Factor, Frame, Positions, Value, Vector, integers, r_list, texts


def _with_member(scope: Environment, x: Vector, name: str, value: Value) -> Vector:
    return called("[[<-", scope, x, texts([name]), value=value)


@command
def transform(scope: Environment, _data: Vector, dots: Promises) -> Vector:
    frame = as_frame(_data, "_data")
    columns = DataEnvironment(frame, scope)
    made = [
        Dot(dot.name, value_of(dot.node, columns) if dot.node else dot.value, None)
        for dot in dots
        if dot.name
    ]
    changed: Vector = frame
    for name, value, _ in made:
        if name and name in frame.names:
            changed = _with_member(scope, changed, name, value)
    added = [dot for dot in made if dot.name not in frame.names]
    return data_frame([Dot(None, changed, None), *added], check_names=False) if added else changed


@command
def within(scope: Environment, data: Vector, expr: Node) -> Vector:
    before = dict(zip(data.names or (), data.data))
    inside = Environment(dict(before), scope)
    value_of(expr, inside)
    # New columns come in the reverse of the order in which they were made.
    for name in dict.fromkeys([*before, *reversed(inside.variables)]):
        if (value := inside.variables.get(name)) is not before.get(name):
            data = _with_member(scope, data, name, value)
    return data


@command
def expand_grid(values: Dots, KEEP_OUT_ATTRS: bool = True, stringsAsFactors: bool = True) -> Vector:
    given = [(dot.name, dot.value) for dot in values]
    if len(given) == 1 and getattr(only := given[0][1], "kind", None) == "list":
        given = list(zip(only.names or [""] * len(only), only.data))
    if not all(isinstance(value, Vector | None) for _, value in given):
        raise RFormulaError("the arguments of expand.grid() must be vectors")
    shape = [size_of(value) for _, value in given]
    checked_size(count := prod(shape))
    names = [name or f"Var{number}" for number, (name, _) in enumerate(given, 1)]
    columns = {}
    for axis, (_, value) in enumerate(given):
        if value is None:
            continue
        if stringsAsFactors and count and value.kind == "character":
            value = as_factor(value).recoded(list(dict.fromkeys(value.data[~value.missing()])))
        rows = np.arange(count) // max(prod(shape[:axis]), 1) % max(len(value), 1)
        columns[axis] = value.take(rows)
    grid = Frame([names[axis] for axis in columns], columns.values())
    if not KEEP_OUT_ATTRS:
        return grid
    labels = [_grid_labels(name, value) if count else None for name, (_, value) in zip(names, given)]
    sizes = integers(shape, names if any(name for name, _ in given) else None)
    return grid.with_attributes({"out.attrs": r_list([sizes, r_list(labels, names)], ["dim", "dimnames"])})


def _grid_labels(name: str, values: Vector) -> Vector:
    cells = format_cells(values) if values.holds_numbers else as_texts(values)
    return texts(f"{name}={'NA' if cell is None else cell}" for cell in cells)


@command
def stack(scope: Environment, x: Vector, select: Node | None = None) -> Frame:
    if select is not None:
        numbers = {name: integers(number) for number, name in enumerate(x.names or (), 1)}
        x = called("[", scope, x, value_of(select, Environment(numbers, scope)))
    parts = [(name, part) for name, part in zip(x.names or (), x.data) if not part.classes and not part.dim]
    if not parts:
        raise RFormulaError("no vector columns were selected")
    names, columns = zip(*parts)
    sources = Factor(np.repeat(np.arange(len(parts)), list(map(len, columns))), names)
    return Frame(["values", "ind"], [concatenated(columns), sources])


def _keyed(frame: Frame, by: Vector | None) -> tuple[Frame, list[int]]:
    """The positions of the columns to match on. Row names become a column where they are among them."""
    if by is None:
        return frame, []
    if len(by) == 1 and as_texts(by)[0] in ("row.names", "0"):
        labels = texts(label_texts(frame.index)).with_attributes({"class": ("AsIs",)})
        return Frame(["Row.names", *frame.names], [labels, *frame.data]), [0]
    found = positions(by, len(frame), frame.names).tolist()
    faulty = {name for name in by.data if frame.names.count(name) != 1} if by.kind == "character" else set()
    if faulty or -1 in found:
        raise RFormulaError(
            f"'by' must specify {'uniquely valid columns' if len(faulty) > 1 else 'a uniquely valid column'}"
        )
    return frame, found


def joined(*parts: Vector) -> Vector:
    """Columns end to end. The first decides whether they make a factor."""
    if isinstance(parts[0], Factor):
        return concatenated([as_factor(part) for part in parts])
    return concatenated([texts(as_texts(part)) if isinstance(part, Factor) else part for part in parts])


def _bound(upper: Vector, lower: Vector) -> Vector:
    """One column of two data frames, as `rbind` joins it."""
    return stacked((upper, lower), (True, True), upper) if len(upper) else lower


def key_of(columns: Sequence[Vector]) -> Vector:
    """R matches and sorts on several columns as one text."""
    if len(columns) == 1:
        return columns[0]
    words = [np.where(column.missing(), "NA", as_texts(column)).tolist() for column in columns]
    return texts(map("\r".join, zip(*words)))


def _shell_order(codes: Positions) -> Positions:
    """Rows with equal keys come out of R's `merge` as Shell's sort with gaps 1, 4, 13, ... leaves them."""
    rows, gaps = np.arange(len(codes)), [1]
    while gaps[-1] <= len(codes) // 9:
        gaps.append(3 * gaps[-1] + 1)
    for gap in reversed(gaps):
        chains = np.arange(len(codes)) % gap
        rows[np.argsort(chains, kind="stable")] = rows[np.lexsort((codes[rows], chains))]
    return rows


def _matching_rows(key: Vector, x_count: int, incomparables: Vector | None) -> list[Positions]:
    """The pairs of rows with equal keys, and each side's other rows. The key holds `x`, and then `y`."""
    codes = pd.factorize(key.data, use_na_sentinel=False)[0]
    shared = np.isin(codes, np.intersect1d(codes[:x_count], codes[x_count:]))
    if incomparables is not None:
        shared &= is_in(key, incomparables).data == 0
    sides = np.split(np.where(shared, codes, -1), [x_count])
    left, right = (pd.DataFrame({"code": side}).iloc[_shell_order(side)].reset_index() for side in sides)
    pairs = left[left["code"] >= 0].merge(right, on="code")
    lone = [side["index"][side["code"] < 0] for side in (left, right)]
    return [rows.to_numpy() for rows in (pairs["index_x"], pairs["index_y"], *lone)]


def _merged_names(
    x: Sequence[str], y: Sequence[str], keys: Sequence[str], suffixes: Vector | None
) -> list[str]:
    of_x, of_y = (".x", ".y") if suffixes is None else as_texts(suffixes)
    return [
        *keys,
        *(name + of_x * (name in y) for name in x),
        *(name + of_y * (name in x or name in keys) for name in y),
    ]


@command
def merge(
    x: Vector,
    y: Vector,
    by: Value = EMPTY,
    by_x: Value = EMPTY,
    by_y: Value = EMPTY,
    all_: bool = False,
    all_x: bool | None = None,
    all_y: bool | None = None,
    sort: bool = True,
    suffixes: Vector | None = None,
    *,
    incomparables: Vector | None = None,
) -> Frame:
    left, right = as_frame(x, "x"), as_frame(y, "y")
    by = texts(name for name in left.names if name in right.names) if by is EMPTY else by
    left, x_keys = _keyed(left, by if by_x is EMPTY else by_x)
    right, y_keys = _keyed(right, by if by_y is EMPTY else by_y)
    if len(x_keys) != len(y_keys):
        raise RFormulaError("'by.x' and 'by.y' specify different numbers of columns")
    pairs = [(left.data[i], right.data[j]) for i, j in zip(x_keys, y_keys)]
    keys = [_bound(*pair) if len(pairs) > 1 else joined(*pair) for pair in pairs]
    kept = (all_ if all_x is None else all_x, all_ if all_y is None else all_y)
    if incomparables is not None and len(keys) > 1:
        raise RFormulaError("'incomparables' is supported only for merging on a single column")
    of_x, of_y = _merged_rows(keys, left.row_count, right.row_count, kept, incomparables)
    columns = [own.take(of_x[of_x >= 0]) for own, _ in pairs]
    if len(lone := of_y[of_x < 0]):
        columns = [_bound(column, other.take(lone)) for column, (_, other) in zip(columns, pairs)]
    if sort and keys:
        ranks = order(*columns) if len(lone) or (of_y < 0).any() else order(key_of(keys).take(of_x))
        assert ranks is not None
        ranking = ranks.data.astype(np.intp) - 1
        of_x, of_y, columns = of_x[ranking], of_y[ranking], [column.take(ranking) for column in columns]
    x_rest = [i for i in range(len(left)) if i not in x_keys]
    y_rest = [j for j in range(len(right)) if j not in y_keys]
    columns += [left.data[i].take_rows(of_x) for i in x_rest] + [
        right.data[j].take_rows(of_y) for j in y_rest
    ]
    names = (
        [left.names[i] for i in x_rest],
        [right.names[j] for j in y_rest],
        [left.names[i] for i in x_keys],
    )
    return Frame(_merged_names(*names, suffixes), columns)


def as_frame(x: Vector, name: str) -> Frame:
    if x.dim or x.kind == "list":
        return as_data_frame(Supplied.of(None, x))
    return data_frame([Dot(name, x, None)], check_names=False)


def _merged_rows(
    keys: Sequence[Vector],
    x_count: int,
    y_count: int,
    kept: tuple[bool, bool],
    incomparables: Vector | None,
) -> tuple[Positions, Positions]:
    """For each row of the result, its row in each frame, or -1."""
    if not keys:
        checked_size(x_count * y_count)
        return np.tile(np.arange(x_count), y_count), np.repeat(np.arange(y_count), x_count)
    of_x, of_y, *lone = _matching_rows(key_of(keys), x_count, incomparables)
    lone_x, lone_y = (rows if wanted else rows[:0] for rows, wanted in zip(lone, kept))
    of_x = np.concatenate([of_x, lone_x, np.full(len(lone_y), -1)])
    of_y = np.concatenate([of_y, np.full(len(lone_x), -1), lone_y])
    return of_x, of_y


@command
def unstack(scope: Environment, x: Frame, form: Value = None) -> Vector:
    if form is not None and (not isinstance(form, Formula) or form.left is None):
        raise RFormulaError("'form' must be a two-sided formula")
    if form is None and len(x) != 2:
        raise RFormulaError("unstack() needs 'form' unless there are two columns")
    columns = DataEnvironment(x, scope)
    values, sources = x.data if form is None else (value_of(side, columns) for side in form.tree.operands)
    groups = as_factor(sources)
    parts = [Dot(level, values.take(rows), None) for level, rows in zip(groups.levels, group_rows(groups))]
    return data_frame(parts) if len({len(part.value) for part in parts}) == 1 else list_(parts)
