"""Making one data frame from another, or from all combinations of some values."""

from __future__ import annotations

from math import prod

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.limits import checked_size
from rformula.design.formulas import Formula
from rformula.evaluation.builtins.combining import concatenated, list_
from rformula.evaluation.builtins.factors import group_rows
from rformula.evaluation.builtins.frames import as_frame, data_frame
from rformula.evaluation.builtins.indexing import part
from rformula.evaluation.builtins.operands import as_dots
from rformula.evaluation.environments import DataEnvironment, Environment
from rformula.evaluation.evaluator import value_of
from rformula.evaluation.functions import Dot, Dots, Promises
from rformula.printing.cells import format_cells
from rformula.scripts.calling import called
from rformula.scripts.registry import command
from rformula.syntax.tree import Node
from rformula.values.coercion import as_factor, as_texts
from rformula.values.vectors import Factor, Frame, Value, Vector, integers, r_list, size_of, texts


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
    return data_frame([*as_dots(changed), *added], check_names=False) if added else changed


@command
def within(scope: Environment, data: Vector, expr: Node) -> Vector:
    before = data.by_name()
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
        raise Unsupported("the arguments of expand.grid() must be vectors")
    shape = [size_of(value) for _, value in given]
    count = checked_size(prod(shape))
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


def _is_plain(x: Value) -> bool:
    return isinstance(x, Vector) and set(x.attributes) <= {"names"} and not x.classes


@command
def stack(scope: Environment, x: Vector, select: Node | None = None) -> Frame:
    if select is not None:
        numbers = {name: integers(number) for number, name in enumerate(x.names or (), 1)}
        x = part(x, value_of(select, Environment(numbers, scope)))
    is_frame = isinstance(x, Frame)
    items = x if x.kind == "list" and not x.dim else called("as.list", scope, x)
    parts = [(name, each) for name, each in zip(items.names or (), items.data) if _is_plain(each)]
    if not parts:
        raise RFormulaError(
            "no vector columns were selected" if is_frame else "at least one vector element is required"
        )
    if len(parts) < len(x):
        warn(f"non-vector {'columns' if is_frame else 'elements'} will be ignored")
    names, columns = zip(*parts)
    sources = Factor(np.repeat(np.arange(len(parts)), list(map(len, columns))), names)
    return Frame(["values", "ind"], [concatenated(columns), sources])


@command
def unstack(scope: Environment, x: Frame, form: Value = None) -> Vector:
    if form is not None and (not isinstance(form, Formula) or form.left is None):
        raise RFormulaError("'form' must be a two-sided formula")
    if form is None and len(x) != 2:
        raise Unsupported("unstack() needs 'form' unless there are two columns")
    columns = DataEnvironment(x, scope)
    values, sources = x.data if form is None else (value_of(side, columns) for side in form.tree.operands)
    groups = as_factor(sources)
    parts = [Dot(level, values.take(rows), None) for level, rows in zip(groups.levels, group_rows(groups))]
    return data_frame(parts) if len({len(each.value) for each in parts}) == 1 else list_(parts)
