"""Several series in one plot: `matplot` and `interaction.plot`."""

from __future__ import annotations

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.evaluation.builtins.factors import crossed, group_rows
from rformula.evaluation.functions import as_function
from rformula.plots.numbers.coordinates import columns_of, index_of
from rformula.scripts.commands.graphics import marks
from rformula.scripts.commands.graphics.arguments import Arguments, graphic, numbers_in
from rformula.scripts.commands.graphics.axes import Ticks
from rformula.scripts.commands.graphics.coordinates import level_places, numeric_table
from rformula.scripts.commands.graphics.frames import finish_plot, start_plot
from rformula.scripts.commands.graphics.legends import legend
from rformula.values.coercion import as_factor
from rformula.values.vectors import Factor, doubles, matrix, texts

_MATRIX_FORMALS = "x y type lty lwd lend pch col cex bg xlab ylab xlim ylim log ..."
_CHARACTERS = texts("1234567890abcdefghijklmnopqrstuvwxyz")
_LEGEND_ROOM = 0.3  # of the levels' range, on their right


def _letters(given: Arguments, name: str) -> Arguments:
    """One string may hold a letter for each series, as `type = "plb"` does."""
    value = given[name]
    is_word = given.kind(name) == "character" and len(value) == 1 and value.data[0]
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
        style = given.picked(i, "type", "lty", "lwd", "pch", "col", "cex", "bg")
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


def _cell_summaries(given: Arguments, across: Factor, traces: Factor) -> Floats:
    """A column for each trace."""
    response = given.vector("response")
    if not len(across) == len(traces) == len(response):
        raise RFormulaError("arguments must have same length")
    summary = as_function(given["fun"] or texts(["mean"]), given.scope)
    cells = [
        numbers_in(summary(given.scope, response.take(rows)), "fun")[0] if len(rows) else np.nan
        for rows in group_rows(crossed([across, traces], False, "\0", False))
    ]
    return np.reshape(cells, (len(traces.levels), -1)).T


@graphic(
    "interaction.plot",
    "x.factor trace.factor response fun type legend trace.label fixed xlab ylab ylim lty col pch xpd leg.bg "
    "leg.bty xtick xaxt axes ...",
)
def interaction_plot(given: Arguments) -> None:
    across, traces = (as_factor(given.vector(name)) for name in ("x.factor", "trace.factor"))
    cells, has_legend = _cell_summaries(given, across, traces), given.flag("legend", True)
    at = level_places(across.levels) if across.ordered else np.arange(1.0, len(cells) + 1)
    summary = given.written("fun") if "fun" in given else "mean"
    given = given.replacing(x=doubles(at), y=matrix(cells)).defaulting(
        xlim=[at.min(), at.max() + _LEGEND_ROOM * has_legend * np.ptp(at)],
        lty=np.arange(len(traces.levels), 0, -1),
        col=1,
        xlab=given.written("x.factor"),
        ylab=f"{summary} of  {given.written('response')}",
        pch=_CHARACTERS,
    )
    _add_columns(given, "l")
    finish_plot(given, x=Ticks(at, across.levels, has_line=given.flag("xtick")))
    if has_legend:
        # Unless they are `fixed`, the traces are listed as they end, from the highest.
        order = np.arange(cells.shape[1]) if given.flag("fixed") else np.argsort(-cells[-1], kind="stable")
        shown = {"l": ("lty", "lwd"), "p": ("pch",)}.get(given.text("type", "l"), ("lty", "lwd", "pch"))
        keys = _letters(given, "pch").only("col", *shown).picked(order, "col", *shown)
        title = given.text("trace.label", given.written("trace.factor"))
        entries = texts(traces.levels).take(order)
        legend(keys.replacing(x="topright", legend=entries, title=title, bty=given.text("leg.bty", "n")))
