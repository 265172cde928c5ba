"""Tukey's intervals."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rformula.base.notation import format_number
from rformula.models.variance.tukey import TukeyIntervals
from rformula.plots import marks
from rformula.plots.canvas import (
    ACCENT,
    INK,
    PANEL_SIZE,
    Axes,
    Figure,
    Painter,
    finished,
    label,
    literal,
    painted,
)
from rformula.plots.generic import draws

_ROW_HEIGHT = 0.2  # inches
_MOST_NAMED = 120


@draws(TukeyIntervals)
def plot_intervals(x: TukeyIntervals, *, ax: Any = None) -> Figure:
    most = min(max(len(table) for table in x.results.values()), _MOST_NAMED)
    size = PANEL_SIZE[0], max(PANEL_SIZE[1], 1 + _ROW_HEIGHT * most)
    return finished(painted(interval_panels(x), ax, size))


def interval_panels(x: TukeyIntervals) -> list[Painter]:
    """One for each term. An interval that leaves out zero is coloured."""
    title = f"{format_number(100 * x.conf_level, 4)}% family-wise confidence level"
    return [partial(_paint, title, term, table) for term, table in x.results.items()]


def _paint(title: str, term: str, table: pd.DataFrame, axes: Axes) -> None:
    label(axes, title, f"Differences in mean levels of {term}", "")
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
