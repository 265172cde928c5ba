"""`termplot`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rformula.base.checks import check_flags, choose
from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.models.classical.arguments import numbers
from rformula.plots import marks
from rformula.plots.canvas import ACCENT, GUIDE, INK, Axes, Painter, finished, label, painted
from rformula.plots.numbers.coordinates import checked_span, finite_range
from rformula.plots.numbers.partials import Partial, partials
from rformula.plots.numbers.predictors import single_response_fit, texts_of
from rformula.plots.numbers.thinning import along_curve
from rformula.values.lists import NamedList

_TERM = {"color": ACCENT, "linewidth": 1.6, "gid": "term"}
_ERROR = {"color": "darkorange", "linewidth": 1, "linestyle": "--", "gid": "error"}
_HALF_LEVEL = 0.4  # half the width of a level's bar
_MARGIN = 0.05  # of the common range, above it and below


class Titles(NamedTuple):
    """Each is None for the default, one text for all the terms, or a text for each."""

    main: Any
    xlabs: Any
    ylabs: Any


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
    span = checked_span(span_smth)
    found = partials(single_response_fit(model, "termplot"), terms, se, transform_x)
    if not plot:
        return NamedList({part.variable: part.to_frame() for part in found})
    titles = Titles(main, xlabs, ylabs)
    painters = term_panels(found, titles, ylim, partial_resid, rug, span if smooth else None)
    return finished(painted(painters, ax))


def term_panels(
    found: Sequence[Partial], titles: Titles, ylim: Any, partial_resid: bool, rug: bool, span: float | None
) -> list[Painter]:
    """`span` is that of the smooth, if there is to be one."""
    limits = _limits(ylim, found, partial_resid)

    def paint(part: Partial, texts: tuple[str, str, str], axes: Axes) -> None:
        if partial_resid:
            marks.scatter(axes, part.x, part.residuals, GUIDE)
        if span and part.levels is None:
            marks.smooth(axes, part.x, part.residuals, 3, span, color="darkred", linestyle="--")
        _draw_term(axes, part)
        if rug:
            _draw_rug(axes, part.x[part.distinct])
        label(axes, *texts)
        if limits is not None:
            axes.set_ylim(limits)

    each = zip(
        _one_each(titles.main, "main", [""] * len(found)),
        _one_each(titles.xlabs, "xlabs", [part.variable for part in found]),
        _one_each(titles.ylabs, "ylabs", [f"Partial for {part.term}" for part in found]),
    )
    return [partial(paint, part, texts) for part, texts in zip(found, each)]


def _limits(ylim: Any, found: Sequence[Partial], partial_resid: bool) -> Floats | None:
    """None leaves each panel its own."""
    if not isinstance(ylim, str):
        limits = numbers(ylim, "invalid 'ylim' value")
        if len(limits) != 2 or not np.isfinite(limits).all():
            raise RFormulaError("invalid 'ylim' value")
        return limits
    if choose(ylim, ("common", "free"), "ylim") == "free":
        return None
    shown = [curve for part in found for curve in (part.y, *part.limits)]
    shown += [part.residuals for part in found if partial_resid]
    low, high = finite_range(np.concatenate(shown))
    return np.array([low, high]) + np.array([-_MARGIN, _MARGIN]) * (high - low) if low < high else None


def _one_each(given: Any, argument: str, defaults: list[str]) -> list[str]:
    if given is None:
        return defaults
    return texts_of([given] * len(defaults) if isinstance(given, str) else given, argument, len(defaults))


def _draw_term(axes: Axes, part: Partial) -> None:
    x = part.x[part.distinct]
    for y, style in zip((part.y, *part.limits), (_TERM, _ERROR, _ERROR)):
        if part.levels is None:
            axes.plot(*(along_curve(x, y) if np.isfinite(y).all() else (x, y)), **style)
        else:
            axes.hlines(y, x - _HALF_LEVEL, x + _HALF_LEVEL, **style, zorder=3)
    if part.levels is not None:
        marks.name_levels(axes, x, part.levels)


def _draw_rug(axes: Axes, x: Floats) -> None:
    places = along_curve(x, x)[0]
    axes.vlines(places, 0, 0.03, transform=axes.get_xaxis_transform(), color=INK, linewidth=0.5, gid="rug")
