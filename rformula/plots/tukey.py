"""Tukey's intervals."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from rformula.base.numbers import format_number
from rformula.models.variance.tukey import TukeyIntervals
from rformula.plots import marks
from rformula.plots.canvas import ACCENT, INK, PANEL_SIZE, Axes, Figure, axes_for, finished, label, literal
from rformula.plots.generic import draws

_ROW_HEIGHT = 0.2  # inches
_MOST_NAMED = 120


@draws(TukeyIntervals)
def plot_intervals(x: TukeyIntervals, *, ax: Any = None) -> Figure:
    """A panel for each term. An interval that leaves out zero is coloured."""
    most = min(max(len(table) for table in x.results.values()), _MOST_NAMED)
    size = PANEL_SIZE[0], max(PANEL_SIZE[1], 1 + _ROW_HEIGHT * most)
    all_axes = axes_for(ax, len(x.results), size=size)
    title = f"{format_number(100 * x.conf_level, 4)}% family-wise confidence level"
    for (term, table), axes in zip(x.results.items(), all_axes):
        _draw_intervals(axes, table)
        label(axes, title, f"Differences in mean levels of {term}", "")
    return finished(all_axes[0])


def _draw_intervals(axes: Axes, table: pd.DataFrame) -> None:
    rows, step = np.arange(len(table)), (len(table) - 1) // _MOST_NAMED + 1
    colours = np.where((table["lwr"] > 0) | (table["upr"] < 0), ACCENT, INK).tolist()
    axes.hlines(rows, table["lwr"], table["upr"], colors=colours, linewidth=1.3, gid="intervals")
    for column, marker, size in (("lwr", "|", 50), ("diff", "o", 16), ("upr", "|", 50)):
        axes.scatter(table[column], rows, size, colours, marker=marker, gid=column)
    marks.zero_line(axes.axvline, "--")
    axes.set_yticks(rows[::step], [literal(name) for name in table.index[::step]])
    axes.set_ylim(len(table) - 0.5, -0.5)
    axes.grid(axis="y", color="0.92")
    axes.set_axisbelow(True)
