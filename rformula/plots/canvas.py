"""The axes that pictures are drawn on, and the style that they share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil, sqrt
from typing import Any, TypeAlias

import numpy as np

from rformula.base.errors import invalid_argument
from rformula.base.extras import optional_module
from rformula.values.times import DAY, is_time, seconds_per_unit
from rformula.values.vectors import Vector

# matplotlib's classes, which cannot be named without importing it.
Axes: TypeAlias = Any
Figure: TypeAlias = Any
# What draws one panel. Python lays several out in a figure, and a script puts each on its own pages.
Painter: TypeAlias = Callable[[Axes], Any]

INK = "#222222"  # the data
ACCENT = "#DF536B"  # what is fitted to them
COOL = "#2277BB"  # what is compared with that
GUIDE = "#8C8C8C"  # lines of reference
PANEL_SIZE = (5.0, 4.0)  # inches


def matplotlib_module(name: str) -> Any:
    return optional_module(f"matplotlib.{name}", "Drawing", "plot")


def axes_for(ax: Any, count: int = 1, size: tuple[float, float] = PANEL_SIZE) -> list[Axes]:
    """Axes for `count` panels: the caller's `ax`, or else a new figure's, each of `size`."""
    if ax is not None:
        return _checked(ax, count)
    columns = count if count <= 3 else ceil(sqrt(count))
    rows = ceil(count / columns)
    figure = matplotlib_module("pyplot").figure(
        figsize=(columns * size[0], rows * size[1]), layout="constrained"
    )
    return [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


def _checked(ax: Any, count: int) -> list[Axes]:
    given, kind = np.array(ax, object).ravel().tolist(), matplotlib_module("axes").Axes
    if len(given) != count or not all(isinstance(axes, kind) for axes in given):
        wanted = "one matplotlib Axes" if count == 1 else f"{count} matplotlib Axes, one for each panel"
        raise invalid_argument("ax", f"{wanted}")
    return given


def painted(painters: Sequence[Painter], ax: Any, size: tuple[float, float] = PANEL_SIZE) -> Axes:
    """Draw each panel on its own axes, and give the first."""
    all_axes = axes_for(ax, len(painters), size)
    for paint, axes in zip(painters, all_axes):
        paint(axes)
    return all_axes[0]


def days_per_unit(values: Vector) -> float | None:
    """None unless the values are dates or times. matplotlib counts days, from the same origin as R."""
    seconds = seconds_per_unit(values)
    return seconds / DAY if seconds and is_time(values) else None


def literal(text: str) -> str:
    """Text that matplotlib shows as it is. It would read what lies between two of R's `$` as mathematics."""
    return text.replace("$", r"\$") if text.count("$") > 1 else text


def check_texts(**texts: object) -> None:
    for name, text in texts.items():
        if not isinstance(text, str):
            raise invalid_argument(name, "a string")


def label(axes: Axes, title: str, xlabel: str, ylabel: str) -> None:
    axes.set(title=literal(title), xlabel=literal(xlabel), ylabel=literal(ylabel))


def finished(axes: Axes) -> Figure:
    """The figure of some axes, for a picture to return."""
    figure = axes.figure.figure  # the whole, where the axes are in a subfigure
    if "inline" in matplotlib_module("pyplot").get_backend():
        figure._ipython_display_ = partial(_show_once, figure)
    return figure


def _show_once(figure: Figure) -> None:
    """A notebook shows a cell's value and then every open figure, so one that has been shown is closed."""
    from IPython.display import display

    del figure._ipython_display_
    display(figure)
    matplotlib_module("pyplot").close(figure)
