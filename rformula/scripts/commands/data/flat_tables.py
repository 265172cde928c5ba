"""Flat contingency tables: any number of variables, nested in the rows and columns of one matrix."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from math import prod
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.notation import format_numbers
from rformula.design.formulas import Formula
from rformula.evaluation.builtins.shapes import head, tail
from rformula.evaluation.builtins.sides import Side, axes_of, other_axes, shaped, sides_of
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import value_of
from rformula.evaluation.functions import Promises
from rformula.evaluation.matching import Supplied
from rformula.printing.cells import format_cells
from rformula.printing.layout import padded
from rformula.scripts.calling import calling, r_function
from rformula.scripts.records import printer, show
from rformula.scripts.registry import command, method
from rformula.syntax.tree import Symbol, walk
from rformula.values.labels import label_texts
from rformula.values.vectors import Value, Vector, matrix, r_list, texts


class Variable(NamedTuple):
    name: str
    levels: list[str]

    def quoted(self) -> Variable:
        return Variable(f'"{self.name}"', [f'"{level}"' for level in self.levels])


def _variables(x: Vector) -> list[list[Variable]]:
    """Those of the rows, and those of the columns."""
    return [
        [
            Variable(name, levels.data.tolist())
            for name, levels in zip(side.names or [""] * len(side), side.data)
        ]
        for side in (x.attributes["row.vars"], x.attributes["col.vars"])
    ]


def _listed(sides: Sequence[Side]) -> Vector:
    levels = (ascii_uppercase[:size] if labels is None else label_texts(labels) for size, labels, _ in sides)
    return r_list(map(texts, levels), [side.title or "" for side in sides])


@method("as.table", "ftable")
def unflattened(x: Vector) -> Vector:
    sides = [Side(len(levels), levels, name) for variables in _variables(x) for name, levels in variables]
    cells = x.array.reshape([side.extent for side in sides]).ravel(order="F")
    return shaped(Vector(x.kind, cells), sides).with_attributes({"class": ("table",)})


@method("as.data.frame", "ftable")
def flat_frame(scope: Environment, x: Vector, dots: Promises) -> Vector:
    return calling(r_function("as.data.frame"), dots, scope)(unflattened(x))


def _as_table(given: Sequence[Supplied], scope: Environment) -> Vector:
    first = given[0].value if given else None
    if isinstance(first, Vector) and first.dim:
        return unflattened(first) if "ftable" in first.classes else first
    return r_function("table").apply(given, scope)


def _named_in(side: Value) -> Vector | None:
    names = [node.name for node in walk(side) if isinstance(node, Symbol) and node.name not in "+."]
    return texts(names) if names else None


def _arranged(
    sides: Sequence[Side], row_vars: Vector | None, col_vars: Vector | None
) -> tuple[list[int], list[int]]:
    """The axes of the rows and of the columns. One that is not given takes the rest, or else the last."""
    rows, columns = (axes_of(sides, given) if given else [] for given in (row_vars, col_vars))
    if col_vars is None:
        columns = [len(sides) - 1] if row_vars is None else other_axes(sides, rows)
    return other_axes(sides, columns) if row_vars is None else rows, columns


@command
def ftable(
    scope: Environment, dots: Promises, row_vars: Vector | None = None, col_vars: Vector | None = None
) -> Vector:
    if dots and isinstance(formula := dots[0].value, Formula):
        if len(formula.tree.operands) != 2:
            raise RFormulaError("'formula' must have both left and right hand sides")
        col_vars, row_vars = map(_named_in, formula.tree.operands)
        dots = _counted_for(scope, dots[1:], row_vars, col_vars)
    table = _as_table(dots, scope)
    sides = sides_of(table)
    rows, columns = _arranged(sides, row_vars, col_vars)
    others = other_axes(sides, rows + columns)
    shape = tuple(prod(sides[axis].extent for axis in axes) for axes in (rows, columns))
    cells = table.array.transpose(rows + columns + others).reshape((*shape, -1)).sum(axis=2)
    variables = {
        "row.vars": _listed([sides[a] for a in rows]),
        "col.vars": _listed([sides[a] for a in columns]),
    }
    return Vector(table.kind, cells.ravel(order="F"), {"dim": shape, **variables, "class": ("ftable",)})


def _counted_for(scope: Environment, rest: Promises, rows: Vector | None, columns: Vector | None) -> Promises:
    """What to count, where a formula names the variables."""
    data = rest[0].value if rest else None
    if isinstance(data, Vector) and (data.dim or rows is None or columns is None):
        return [Supplied.of(None, data), *rest[1:]]
    inside = Environment(data.by_name(), scope) if data is not None else scope
    names = [name for side in (rows, columns) if side is not None for name in side.data]
    return [*(Supplied.of(name, value_of(Symbol(name), inside)) for name in names), *rest[1:]]


def _nested_labels(variables: Sequence[Variable]) -> list[list[str]]:
    """For each variable, its label at the first of the rows or columns that the label spans."""
    sizes = [len(levels) for _, levels in variables]
    return [
        [cell for level in levels for cell in [level, *[""] * (prod(sizes[depth + 1 :]) - 1)]]
        * prod(sizes[:depth])
        for depth, (_, levels) in enumerate(variables)
    ]


def _blocks(
    x: Vector, digits: int | None = None, zero_print: str | None = None, quote: bool = False
) -> list[list[str]]:
    """The printed columns, each of one width."""
    rows, columns = ([each.quoted() if quote else each for each in side] for side in _variables(x))
    cells = format_numbers(x.data, digits) if x.kind == "double" else format_cells(Vector(x.kind, x.data))
    cells = [
        zero_print if zero_print is not None and value == 0 else cell for cell, value in zip(cells, x.data)
    ]
    height, blank = x.row_count, [""] * len(columns)
    margin = [[*blank, name, *labels] for (name, _), labels in zip(rows, _nested_labels(rows))]
    margin.append([*(name for name, _ in columns), *[""] * (height + 1)])
    headers = _nested_labels(columns)
    body = [
        [*(header[place] for header in headers), "", *cells[place * height : (place + 1) * height]]
        for place in range(x.array.shape[1])
    ]
    return [padded(block, right=False) for block in margin] + [padded(block, right=True) for block in body]


@printer("ftable")
def print_ftable(x: Vector, digits: int | None = None, zero_print: str | None = None) -> None:
    show(*map(" ".join, zip(*_blocks(x, digits, zero_print))))


@method("format", "ftable")
def format_ftable(x: Vector, quote: bool = True, digits: int | None = None) -> Vector:
    return matrix(np.array(_blocks(x, digits, quote=quote), object).T, kind="character")


@command("as.matrix.ftable")
@method("as.matrix", "ftable")
def flat_matrix(x: Vector) -> Vector:
    sides = _variables(x)
    labels = [[*map("_".join, product(*(levels for _, levels in side)))] for side in sides]
    titles = ["_".join(name for name, _ in side) for side in sides]
    return shaped(x, list(map(Side, x.array.shape, labels, titles)))


def _register_end(take: Callable[..., Vector]) -> None:
    @method(take.__name__, "ftable")
    def end(x: Vector, n: float = 6) -> Vector:
        """The headings come with the first rows, and do not count among them."""
        text = format_ftable(x)
        text = shaped(text, [Side(size, [""] * size) for size in text.array.shape])
        headings = text.row_count - x.row_count if take is head and n >= 0 else 0
        return take(text, n + headings).with_attributes({"class": ("noquote",)})


_register_end(head)
_register_end(tail)
