"""A fit over its data."""

from __future__ import annotations

from collections.abc import Mapping
from textwrap import fill
from typing import Any

from rformula.base.checks import choose, single_number
from rformula.base.errors import invalid_argument
from rformula.base.notation import format_number
from rformula.models.generalized.fit import is_generalized
from rformula.plots import marks
from rformula.plots.canvas import (
    ACCENT,
    GUIDE,
    INK,
    Axes,
    Figure,
    axes_for,
    days_per_unit,
    finished,
    label,
    literal,
    matplotlib_module,
)
from rformula.plots.numbers.bands import Curve, FitOverData
from rformula.plots.numbers.predictors import single_response_fit, texts_of
from rformula.syntax.deparser import deparse


def plot_fit(
    fit: Any,
    x: str | None = None,
    by: str | None = None,
    interval: Any = None,
    level: float = 0.95,
    at: Mapping[str, Any] | None = None,
    *,
    ax: Any = None,
) -> Figure:
    """Draw a fit over its data, with confidence and prediction bands, and return the figure.

    `x` is the variable on the x axis, by default the first numeric one. Each level of `by`, by default the
    first factor of up to eight levels, has its own curve. Other predictors are held at the values in `at`, or
    else at their mean or commonest level, and the figure says so. `interval` is "confidence", "prediction",
    a list of both, or "none". A `glm` is drawn on the scale of its response, with no prediction band.

    >>> from rformula import lm, plot_fit
    >>> from rformula.datasets import mtcars
    >>> print(plot_fit(lm("mpg ~ log(wt) + hp", mtcars)).axes[0].get_xlabel())
    wt
    held at hp = 146.7
    """
    fit = single_response_fit(fit, "plot_fit")
    intervals = _intervals(interval, is_generalized(fit))
    single_number(level, "'level' must be a single number between 0 and 1", 1e-12, 1 - 1e-12)
    if not isinstance(at, Mapping | None):
        raise invalid_argument("at", "a dict of names and values")
    view = FitOverData(fit, x, by, at or {})
    curves = view.curves(intervals, level)
    (axes,) = axes_for(ax, size=(6.4, 4.8))
    if days := days_per_unit(view.variables[view.x]):
        curves = [curve._replace(x=curve.x * days, grid=curve.grid * days) for curve in curves]
        axes.xaxis_date()
        dates = matplotlib_module("dates")
        axes.xaxis.set_major_formatter(dates.ConciseDateFormatter(axes.xaxis.get_major_locator()))
    for number, curve in enumerate(curves):
        name = "fit" if curve.group is None else f"{view.by} = {curve.group}"
        _draw_curve(axes, curve, literal(name), None if curve.group is None else f"C{number}")
    _draw_legend(axes, intervals, level, view.future_weight, ACCENT if view.by is None else GUIDE)
    held = f"\n{fill('held at ' + ', '.join(view.held_texts), 70)}" if view.held else ""
    title = fill(deparse(fit.terms.tree), 55, max_lines=2, placeholder=" ...")
    label(axes, title, view.x + held, fit.terms.variable_names[0])
    return finished(axes)


def _intervals(given: Any, is_glm: bool) -> list[str]:
    offered = ["confidence"] if is_glm else ["confidence", "prediction"]
    if given is None:
        return offered
    chosen = [choose(text, [*offered, "none"], "interval") for text in texts_of(given, "interval")]
    return [kind for kind in offered if kind in chosen]


def _band(axes: Axes, kind: str, grid: Any, limits: Any, colour: str, **style: Any) -> None:
    if kind == "confidence":
        axes.fill_between(grid, *limits, color=colour, alpha=0.22, linewidth=0, **style)
    else:
        axes.plot(grid, limits[0], grid, limits[1], color=colour, linestyle="--", linewidth=1, **style)


def _draw_curve(axes: Axes, curve: Curve, name: str, colour: str | None) -> None:
    marks.scatter(axes, curve.x, curve.y, colour or INK)
    effects = matplotlib_module("patheffects")
    # Among a crowd of its own colour, a line shows only by its rim.
    rim = [effects.withStroke(linewidth=3.2, foreground="white")] if len(curve.x) > marks.MANY else []
    for kind, limits in curve.bands.items():
        _band(axes, kind, curve.grid, limits, colour or ACCENT, gid=kind, zorder=3, path_effects=rim)
    style = {"color": colour or ACCENT, "linewidth": 1.8, "zorder": 4, "path_effects": rim}
    axes.plot(curve.grid, curve.fitted, **style, label=name, gid="fit")


def _draw_legend(axes: Axes, intervals: list[str], level: float, weight: float | None, colour: str) -> None:
    for kind in intervals:
        name = f"{format_number(100 * level)}% {kind}"
        if kind == "prediction" and weight is not None:
            name += f" (weight {format_number(weight, 4)})"
        _band(axes, kind, [], ([], []), colour, label=name)
    handles, names = axes.get_legend_handles_labels()
    entries = dict(zip(names, handles))  # a band of two lines is listed once
    axes.legend(entries.values(), entries.keys(), loc="best", fontsize="small", framealpha=0.85)
