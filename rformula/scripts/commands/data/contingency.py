"""Flat contingency tables, and the summary of a table."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import product
from math import log10, prod

import numpy as np
from scipy.special import chdtrc

from rformula.base.errors import RFormulaError
from rformula.base.numbers import NA, format_number, format_numbers
from rformula.base.options import current_options
from rformula.design.formulas import Formula
from rformula.evaluation.environments import Environment
from rformula.evaluation.evaluator import value_of
from rformula.evaluation.functions import Promises
from rformula.evaluation.matching import Supplied
from rformula.printing.cells import format_cells
from rformula.printing.layout import format_pvalues, padded
from rformula.printing.values import value_lines
from rformula.scripts.commands.data.margins import Side, axes_of, shaped, sides_of
from rformula.scripts.commands.data.records import field, printer, record, show
from rformula.scripts.commands.language.mapping import called, calling, r_function
from rformula.scripts.registry import command, method
from rformula.syntax.tree import Symbol, walk
from rformula.values.labels import label_texts
from rformula.values.vectors import Value, Vector, doubles, integers, logicals, matrix, r_list, texts

Variables = list[tuple[str, list[str]]]  # each with its levels


def _variables(x: Vector, side: str) -> Variables:
    listed = x.attributes[side]
    return [
        (name, levels.data.tolist()) for name, levels in zip(listed.names or [""] * len(listed), listed.data)
    ]


def _listed(sides: Sequence[Side]) -> Vector:
    letters = [chr(ord("A") + place) for place in range(26)]
    levels = (texts(letters[:size] if labels is None else label_texts(labels)) for size, labels, _ in sides)
    return r_list(levels, [title or "" for _, _, title in sides])


@method("as.table", "ftable")
def unflattened(x: Vector) -> Vector:
    sides = [
        (len(levels), levels, name) for name, levels in _variables(x, "row.vars") + _variables(x, "col.vars")
    ]
    cells = x.array.reshape([size for size, _, _ in sides]).ravel(order="F")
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
    rows, columns = (
        None if given is None else axes_of(sides, given) if len(given) else []
        for given in (row_vars, col_vars)
    )
    if columns is None:
        columns = (
            [len(sides) - 1] if rows is None else [axis for axis in range(len(sides)) if axis not in rows]
        )
    rows = [axis for axis in range(len(sides)) if axis not in columns] if rows is None else rows
    others = [axis for axis in range(len(sides)) if axis not in rows + columns]
    shape = tuple(prod(sides[axis][0] for axis in axes) for axes in (rows, columns))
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
    inside = Environment(dict(zip(data.names, data.data)), scope) if data is not None else scope
    names = [name for side in (rows, columns) if side is not None for name in side.data]
    return [*(Supplied.of(name, value_of(Symbol(name), inside)) for name in names), *rest[1:]]


def _nested_labels(variables: Variables) -> list[list[str]]:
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
    rows, columns = (
        [
            (f'"{name}"', [f'"{level}"' for level in levels]) if quote else (name, levels)
            for name, levels in _variables(x, side)
        ]
        for side in ("row.vars", "col.vars")
    )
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
def flat_matrix(x: Vector) -> Vector:
    sides = [_variables(x, side) for side in ("row.vars", "col.vars")]
    labels = [[*map("_".join, product(*(levels for _, levels in side)))] for side in sides]
    titles = ["_".join(name for name, _ in side) for side in sides]
    return shaped(x, list(zip(x.array.shape, labels, titles)))


method("as.matrix", "ftable")(flat_matrix)


def _register_end(name: str) -> None:
    @method(name, "ftable")
    def end(scope: Environment, x: Vector, n: Vector | None = None) -> Vector:
        """The headings come with the first rows, and do not count among them."""
        text = format_ftable(x)
        text = text.with_attributes(
            {"dimnames": tuple([""] * size for size in text.array.shape), "class": ("noquote",)}
        )
        count = 6 if n is None else n.data[0]
        headings = text.row_count - x.row_count if name == "head" and count >= 0 else 0
        return called(name, scope, text, doubles(count + headings)).with_attributes({"class": ("noquote",)})


_register_end("head")
_register_end("tail")


@command("summary.table")
@method("summary", "table")
def summary_table(object: Vector) -> Vector:
    counts = object.array
    total, axes = counts.sum(), range(counts.ndim)
    fields: dict[str, Value] = {
        "n_vars": integers(counts.ndim),
        "n_cases": Vector(object.kind, np.array([total])),
    }
    if counts.ndim > 1:
        shares = [counts.sum(axis=tuple(other for other in axes if other != axis)) / total for axis in axes]
        expected = total * reduce(np.multiply.outer, shares)
        statistic = ((counts - expected) ** 2 / expected).sum()
        df = counts.size - 1 - sum(size - 1 for size in counts.shape)
        fields |= {
            "statistic": doubles(statistic),
            "parameter": doubles(df),
            "approx_ok": logicals(not (expected < 5).any() and (NA if np.isnan(expected).any() else 1)),
            "p_value": doubles(chdtrc(df, statistic) if df or np.isnan(statistic) else 1),
            "call": object.attributes.get("call"),
        }
    return record("summary.table", **fields)


@printer("summary.table")
def print_summary_table(x: Vector, digits: int | None = None) -> None:
    def number(name: str) -> float:
        return field(x, name).data[0]

    digits = digits or max(1, current_options().digits - 3)
    if number("n.vars") > 1 and (call := field(x, "call")) is not None:
        show("Call: " + "\n".join(value_lines(call)))
    show(
        f"Number of cases in table: {format_number(number('n.cases'))} ",
        f"Number of factors: {number('n.vars'):.0f} ",
    )
    if number("n.vars") > 1:
        decimals = round(digits - log10(number("statistic"))) if number("statistic") > 0 else 0
        statistic = round(number("statistic"), max(decimals, 0))
        show(
            "Test for independence of all factors:",
            f"\tChisq = {format_number(statistic)}, df = {format_number(number('parameter'))}, "
            f"p-value = {format_pvalues([number('p.value')], digits, eps=0)[0]}",
        )
        if np.isnan(number("approx.ok")):
            hint = "The table has no cases, or a count is missing."
            raise RFormulaError("missing value where TRUE/FALSE needed", hint=hint)
        if not number("approx.ok"):
            show("\tChi-squared approximation may be incorrect")
