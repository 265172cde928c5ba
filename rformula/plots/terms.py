"""`termplot`."""

from __future__ import annotations

from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError, choose
from rformula.base.numbers import Floats
from rformula.models.classical.arguments import check_flags, numbers, single_number
from rformula.plots import marks
from rformula.plots.canvas import ACCENT, GUIDE, INK, Axes, axes_for, finished, label
from rformula.plots.partials import Partial, partials
from rformula.plots.predictors import single_response_fit, texts_of
from rformula.plots.thinning import along_curve
from rformula.values.lists import NamedList

_TERM = {"color": ACCENT, "linewidth": 1.6, "gid": "term"}
_ERROR = {"color": "darkorange", "linewidth": 1, "linestyle": "--", "gid": "error"}
_HALF_LEVEL = 0.4  # half the width of a level's bar


def termplot(
    model: Any,
    *,
    partial_resid: bool = False,
    rug: bool = False,
    terms: Any = None,
    se: bool = False,
    xlabs: Any = None,
    ylabs: Any = None,
    main: Any = None,
    smooth: bool = False,
    span_smth: float = 2 / 3,
    ylim: Any = "common",
    plot: bool = True,
    transform_x: bool = False,
    ax: Any = None,
) -> Any:
    """Draw each main effect's part of a fit against its variable, and return the figure.

    `terms` are names, or numbers from 1. `se` adds lines at twice the standard error, `partial_resid` the
    partial residuals, and `smooth` their lowess curve. `ylim` is "common", "free" or a range.
    With `transform_x`, `log(x)` is drawn against itself and not against `x`.
    With `plot=False` the result is a DataFrame of `x`, `y` and `se` for each variable.

    >>> from rformula import lm, termplot
    >>> from rformula.datasets import mtcars
    >>> figure = termplot(lm("mpg ~ log(wt) + factor(cyl)", mtcars), se=True, partial_resid=True)
    >>> [axes.get_ylabel() for axes in figure.axes]
    ['Partial for log(wt)', 'Partial for factor(cyl)']
    """
    check_flags(
        partial_resid=partial_resid, rug=rug, se=se, smooth=smooth, plot=plot, transform_x=transform_x
    )
    span = single_number(span_smth, "'f' must be finite and > 0", 5e-324, 1e9)
    found = partials(single_response_fit(model, "termplot"), terms, se, transform_x)
    if not plot:
        return NamedList({part.variable: part.to_frame() for part in found})
    limits = _limits(ylim)
    titles = _one_each(main, "main", [""] * len(found))
    xlabels = _one_each(xlabs, "xlabs", [part.variable for part in found])
    ylabels = _one_each(ylabs, "ylabs", [f"Partial for {part.term}" for part in found])
    all_axes = axes_for(ax, len(found))
    for part, axes, *texts in zip(found, all_axes, titles, xlabels, ylabels):
        if partial_resid:
            marks.scatter(axes, part.x, part.residuals, GUIDE)
        if smooth and part.levels is None:
            marks.smooth(axes, part.x, part.residuals, 3, span, color="darkred", linestyle="--")
        _draw_term(axes, part)
        if rug:
            _draw_rug(axes, part.x[part.distinct])
        label(axes, *texts)
    if not isinstance(limits, str) or limits == "common":
        ends = [axes.get_ylim() for axes in all_axes]
        for axes in all_axes:
            axes.set_ylim((np.min(ends), np.max(ends)) if isinstance(limits, str) else limits)
    return finished(all_axes[0])


def _limits(ylim: Any) -> str | Floats:
    if isinstance(ylim, str):
        return choose(ylim, ("common", "free"), "ylim")
    limits = numbers(ylim, "invalid 'ylim' value")
    if len(limits) != 2 or not np.isfinite(limits).all():
        raise RFormulaError("invalid 'ylim' value")
    return limits


def _one_each(given: Any, argument: str, defaults: list[str]) -> list[str]:
    if given is None:
        return defaults
    return texts_of([given] * len(defaults) if isinstance(given, str) else given, argument, len(defaults))


def _draw_term(axes: Axes, part: Partial) -> None:
    x, curves = part.x[part.distinct], [(part.y, _TERM)]
    if part.errors is not None:
        curves += [(part.y + side * part.errors, _ERROR) for side in (-2, 2)]
    for y, style in curves:
        if part.levels is None:
            axes.plot(*(along_curve(x, y) if np.isfinite(y).all() else (x, y)), **style)
        else:
            axes.hlines(y, x - _HALF_LEVEL, x + _HALF_LEVEL, **style, zorder=3)
    if part.levels is not None:
        marks.name_levels(axes, x, part.levels)


def _draw_rug(axes: Axes, x: Floats) -> None:
    places = along_curve(x, x)[0]
    axes.vlines(places, 0, 0.03, transform=axes.get_xaxis_transform(), color=INK, linewidth=0.5, gid="rug")
