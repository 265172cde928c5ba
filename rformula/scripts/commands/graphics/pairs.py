"""`pairs`: a plot for each pair of variables."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.design.formulas import Formula
from rformula.evaluation.environments import Environment
from rformula.evaluation.functions import as_function
from rformula.evaluation.matching import Supplied
from rformula.plots.numbers.coordinates import Variable, columns_of
from rformula.scripts.commands.graphics import marks
from rformula.scripts.commands.graphics.arguments import Arguments, first_value, generic
from rformula.scripts.commands.graphics.axes import add_axis, box
from rformula.scripts.commands.graphics.coordinates import formula_call
from rformula.scripts.commands.graphics.devices import current_device, current_panel
from rformula.scripts.commands.graphics.frames import set_window
from rformula.scripts.commands.graphics.labels import label_lines
from rformula.scripts.commands.graphics.margins import Side, add_titles
from rformula.scripts.commands.graphics.pages import WHOLE, Panel, within
from rformula.scripts.commands.graphics.parameters import text_scale
from rformula.values.coercion import as_factor
from rformula.values.vectors import Vector, doubles

_FORMALS = (
    "x labels panel ... horInd verInd lower.panel upper.panel diag.panel text.panel label.pos line.main "
    "cex.labels font.labels row1attop gap log main oma"
)
_GAP = 0.04  # of a cell, on each side
_BORDER, _TITLE_ROOM = 0.07, 0.05  # of the page


@generic("pairs pairs.default")
def pairs(supplied: Sequence[Supplied], scope: Environment) -> None:
    if isinstance(first_value(supplied), Formula):
        response, variables, given = formula_call(supplied, scope)
        plot_pairs(given, [response, *variables] if response else variables)
        return
    given = Arguments(_FORMALS, supplied, scope).evaluated()
    table = given.vector("x")
    variables = columns_of(table)
    if table.array.ndim == 2 and table.dimnames(1) is None:
        variables = [Variable(f"var {label}", values) for label, values in variables]
    if any(each.values.kind in ("character", "list") for each in variables):
        raise RFormulaError("non-numeric argument to 'pairs'")
    plot_pairs(given, variables)


def plot_pairs(given: Arguments, variables: Sequence[Variable]) -> None:
    if (count := len(variables)) < 2:
        raise RFormulaError("only one column in the argument to 'pairs'")
    labels = label_lines(given["labels"]) or [each.label for each in variables]
    columns = [
        doubles(as_factor(x.values).data if x.values.kind == "character" else x.numbers) for x in variables
    ]
    area = (_BORDER, 1 - _BORDER, _BORDER, 1 - _BORDER - _TITLE_ROOM * bool(given.text("main")))
    gap, device = _GAP * given.number("gap", 1), current_device()
    with device.settings_kept():
        device.arrange((1, 1), [WHOLE])
        device.next_panel().region = area
        add_titles(given.only("main", "cex.main", "col.main").replacing(line=2))
        device.parameters["cex"] = doubles(text_scale((count, count)))
        for column, row in product(range(count), repeat=2):
            left, top = column, count - row
            shares = np.array([left + gap, left + 1 - gap, top - 1 + gap, top - gap]) / count
            panel = device.add(Panel(within(area, tuple(shares))))
            set_window(given, panel, columns[column].data, columns[row].data)
            if row == column:
                _draw_diagonal(given, row, columns, labels[row % len(labels)])
            else:
                _draw_pair(given, row, column, columns)


def _frame_cell(given: Arguments, row: int, column: int, count: int) -> None:
    """The cells round the edge take turns to have an axis."""
    box(given.only())
    has_axis = {
        Side.TOP: row == 0 and column % 2,
        Side.BOTTOM: row == count - 1 and not column % 2,
        Side.LEFT: column == 0 and row % 2,
        Side.RIGHT: column == count - 1 and not row % 2,
    }
    for side in filter(has_axis.get, Side):
        add_axis(given.only("las", "cex.axis"), side)


def _call_panel(given: Arguments, name: str, *data: Vector) -> None:
    """The script's own function draws a cell. It gets the arguments that are not for `pairs` itself."""
    others = [item.name for item in given.dots if item.name and item.name not in _FORMALS.split()]
    supplied = [
        *(Supplied.of(None, x) for x in data),
        *(Supplied.of(other, given[other]) for other in others),
    ]
    as_function(given[name], given.scope).apply(supplied, given.scope)


def _draw_diagonal(given: Arguments, place: int, columns: Sequence[Vector], label: str) -> None:
    _frame_cell(given, place, place, len(columns))
    panel, has_own = current_panel(), given["diag.panel"] is not None
    height = np.interp(given.number("label.pos", 0.85 if has_own else 0.5), (0, 1), panel.y.limits)
    size = given.number("cex.labels", min(2, 7 / len(columns) + 0.4))
    style = given.only().replacing(cex=size, font=given["font.labels"])
    marks.add_text(style, panel.x.as_data(panel.x.limits.mean()), panel.y.as_data(height), [label])
    if has_own:
        _call_panel(given, "diag.panel", columns[place])


def _draw_pair(given: Arguments, row: int, column: int, columns: Sequence[Vector]) -> None:
    half = "lower.panel" if row > column else "upper.panel"
    if half in given and given[half] is None:
        return
    _frame_cell(given, row, column, len(columns))
    if given[own := half if half in given else "panel"] is None:
        marks.add_series(given, columns[column].data, columns[row].data)
    else:
        _call_panel(given, own, columns[column], columns[row])
