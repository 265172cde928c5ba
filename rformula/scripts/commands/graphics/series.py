"""Several series in one plot, and a plot for each pair of variables."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.design.formulas import Formula
from rformula.evaluation.builtins.factors import crossed, group_rows
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import as_function
from rformula.evaluation.matching import Supplied
from rformula.scripts.commands.graphics import marks
from rformula.scripts.commands.graphics.arguments import Arguments, first_value, generic, graphic, numbers_in
from rformula.scripts.commands.graphics.axes import (
    BOTTOM,
    LEFT,
    RIGHT,
    TOP,
    add_axis,
    add_titles,
    box,
    finish_plot,
    set_window,
    start_plot,
)
from rformula.scripts.commands.graphics.coordinates import (
    Variable,
    columns_of,
    formula_call,
    index_of,
    numeric_table,
)
from rformula.scripts.commands.graphics.devices import current_device, current_panel, within
from rformula.scripts.commands.graphics.labels import label_lines
from rformula.scripts.commands.graphics.legends import legend
from rformula.scripts.commands.graphics.pages import Panel
from rformula.values.coercion import as_factor, read_number
from rformula.values.vectors import Vector, doubles, matrix, texts

_MATRIX_FORMALS = "x y type lty lwd lend pch col cex bg xlab ylab xlim ylim log ..."
_CHARACTERS = texts("1234567890abcdefghijklmnopqrstuvwxyz")
_PAIR_FORMALS = (
    "x labels panel ... horInd verInd lower.panel upper.panel diag.panel text.panel label.pos line.main "
    "cex.labels font.labels row1attop gap log main oma"
)
_GAP = 0.04  # of a cell, on each side


def _letters(given: Arguments, name: str) -> Arguments:
    """One string may hold a letter for each series, as `type = "plb"` does."""
    value = given[name]
    is_word = getattr(value, "kind", "") == "character" and len(value) == 1 and value.data[0]
    return given.replacing(**{name: texts(value.data[0])}) if is_word else given


def _add_columns(given: Arguments, default_type: str) -> None:
    tables = [numeric_table(given.vector(name)) for name in "xy" if given[name] is not None]
    if not tables:
        raise RFormulaError("must specify at least one of 'x' and 'y'")
    if len(tables) == 1:
        tables.insert(0, index_of(tables[0]).values)
    if tables[0].row_count != tables[1].row_count:
        raise RFormulaError("'x' and 'y' must have same number of rows")
    xs, ys = ([column.numbers for column in columns_of(table)] for table in tables)
    if len(xs) != len(ys) and min(len(xs), len(ys)) > 1:
        raise RFormulaError("'x' and 'y' must have only 1 or the same number of columns")
    given = given.defaulting(type=default_type, lty=[1, 2, 3, 4, 5], col=[1, 2, 3, 4, 5, 6], pch=_CHARACTERS)
    given = _letters(_letters(given, "type"), "pch")
    start_plot(given, xs, ys)
    for i in range(max(len(xs), len(ys))):
        style = given.nth(i, "type", "lty", "lwd", "pch", "col", "cex", "bg")
        marks.add_series(style, xs[i % len(xs)], ys[i % len(ys)])


@graphic("matplot", _MATRIX_FORMALS)
def matplot(given: Arguments) -> None:
    _add_columns(given, "p")
    labels = [given.written(name) for name in "xy" if given[name] is not None]
    finish_plot(given.defaulting(xlab=labels[0] if len(labels) > 1 else "", ylab=labels[-1]))


@graphic("matpoints", "x y type lty lwd pch col ...")
def matpoints(given: Arguments) -> None:
    _add_columns(given.replacing(add=True), "p")


@graphic("matlines", "x y type lty lwd pch col ...")
def matlines(given: Arguments) -> None:
    _add_columns(given.replacing(add=True), "l")


@graphic(
    "interaction.plot",
    "x.factor trace.factor response fun type legend trace.label fixed xlab ylab ylim lty col pch xpd leg.bg "
    "leg.bty xtick xaxt axes ...",
)
def interaction_plot(given: Arguments) -> None:
    across, traces = (as_factor(given.vector(name)) for name in ("x.factor", "trace.factor"))
    response = given.vector("response")
    if not len(across) == len(traces) == len(response):
        raise RFormulaError("arguments must have same length")
    summary = as_function(given["fun"] or texts(["mean"]), given.scope)
    cells = [
        numbers_in(summary(given.scope, response.take(rows)), "fun")[0] if len(rows) else np.nan
        for rows in group_rows(crossed([across, traces], False, "\0", False))
    ]
    numbers = [read_number(level) for level in across.levels]
    at = np.array(numbers) if across.ordered and None not in numbers else np.arange(1.0, len(numbers) + 1)
    count, keyed, kind = len(traces.levels), given.flag("legend", True), given.text("type", "l")
    name = given.written("fun") if "fun" in given else "mean"
    given = given.replacing(x=doubles(at), y=matrix(np.reshape(cells, (count, -1)).T)).defaulting(
        xlim=[at.min(), at.max() + 0.3 * keyed * np.ptp(at)],
        lty=np.arange(count, 0, -1),
        col=1,
        xlab=given.written("x.factor"),
        ylab=f"{name} of  {given.written('response')}",
        pch=_CHARACTERS,
    )
    _add_columns(given, "l")
    finish_plot(given, x=(at, across.levels))
    if keyed:
        keys = _letters(given, "pch").only(
            "col", "lty" * (kind != "p"), "lwd" * (kind != "p"), "pch" * (kind != "l")
        )
        title = given.text("trace.label", given.written("trace.factor"))
        legend(keys.replacing(x="topright", legend=texts(traces.levels), title=title, bty="n"))


@generic("pairs pairs.default")
def pairs(supplied: Sequence[Supplied], scope: Environment) -> None:
    if isinstance(first_value(supplied), Formula):
        response, variables, given = formula_call(supplied, scope)
        plot_pairs(given, [response, *variables] if response else variables)
        return
    given = Arguments(_PAIR_FORMALS, supplied, scope).evaluated()
    table = given.vector("x")
    variables = columns_of(table)
    if table.dim and table.dimnames(1) is None:
        variables = [Variable(f"var {label}", values) for label, values in variables]
    if any(each.values.kind in ("character", "list") for each in variables):
        raise RFormulaError("non-numeric argument to 'pairs'")
    plot_pairs(given, variables)


def plot_pairs(given: Arguments, variables: Sequence[Variable]) -> None:
    if (count := len(variables)) < 2:
        raise RFormulaError("only one column in the argument to 'pairs'")
    device = current_device()
    saved = dict(device.parameters), device.shape, device.cells
    device.arrange((1, 1), [(0, 1, 0, 1)])
    device.next_panel().region = area = (0.07, 0.93, 0.07, 0.88 if given.text("main") else 0.93)
    add_titles(given.only("main", "cex.main", "col.main").replacing(line=2))
    device.parameters["cex"] = doubles(0.83 if count == 2 else 0.66)
    labels = label_lines(given["labels"]) or [each.label for each in variables]
    columns = [
        doubles(as_factor(each.values).data if each.values.kind == "character" else each.numbers)
        for each in variables
    ]
    try:
        for column, row in product(range(count), repeat=2):
            shares = (
                np.array([column + _GAP, column + 1 - _GAP, count - row - 1 + _GAP, count - row - _GAP])
                / count
            )
            panel = device.add(Panel(within(area, tuple(shares))))
            set_window(given, panel, columns[column].data, columns[row].data)
            _draw_cell(given, row, column, columns, labels[row % len(labels)])
    finally:
        device.parameters = saved[0]
        device.arrange(*saved[1:])


def _draw_cell(given: Arguments, row: int, column: int, columns: Sequence[Vector], label: str) -> None:
    part = "diag.panel" if row == column else "lower.panel" if row > column else "upper.panel"
    if row != column and part in given and given[part] is None:
        return
    last, panel, plain = len(columns) - 1, current_panel(), given.only()
    box(plain)
    edges = {TOP: row == 0 and column % 2, BOTTOM: row == last and not column % 2}
    edges |= {LEFT: column == 0 and row % 2, RIGHT: column == last and not row % 2}
    for side in (side for side, wanted in edges.items() if wanted):
        add_axis(plain, side)
    if row == column:
        middle = panel.as_data("x", np.mean(panel.usr[:2]))
        height = panel.as_data("y", np.interp(0.85 if given[part] else 0.5, (0, 1), panel.usr[2:]))
        marks.add_text(
            plain.replacing(cex=given.number("cex.labels", min(2, 7 / len(columns) + 0.4))),
            middle,
            height,
            [label],
        )
    if function := given[part] or (given["panel"] if row != column else None):
        data = [columns[column], columns[row]][: 1 + (row != column)]
        passed = [
            Supplied.of(item.name, given[item.name])
            for item in given.dots
            if item.name and item.name not in _PAIR_FORMALS.split()
        ]
        as_function(function, given.scope).apply(
            [*(Supplied.of(None, each) for each in data), *passed], given.scope
        )
    elif row != column:
        marks.add_series(given, columns[column].data, columns[row].data)


@graphic("co.intervals", "x number overlap", invisible=False)
def conditioning_intervals(given: Arguments) -> Vector:
    """Ranges that hold equal numbers of the values, each sharing `overlap` of them with the next."""
    x = np.sort(given.numbers("x")[~np.isnan(given.numbers("x"))])
    if not len(x):
        raise RFormulaError("'x' has no values")
    number, overlap = int(given.number("number", 6)), given.number("overlap", 0.5)
    held = len(x) / (number * (1 - overlap) + overlap)
    starts = np.arange(number) * (1 - overlap) * held
    ends = x[np.rint([1 + starts, held + starts]).astype(int) - 1]
    slack = 0.5 * np.diff(np.unique(x)).min(initial=np.ptp(x))
    distinct = np.append(True, (np.diff(ends) > 0).any(axis=0))
    return matrix(ends.T[distinct] + [-slack, slack])
