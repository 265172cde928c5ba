"""The pictures of `rformula.plots`, placed on a script's pages a panel at a time."""

from __future__ import annotations

from typing import Any

import numpy as np

from rformula.base.names import python_name
from rformula.base.pictured import picture
from rformula.models.fits import Fit
from rformula.models.variance.tukey import TukeyIntervals
from rformula.plots import terms
from rformula.plots.canvas import Axes, Painter
from rformula.plots.diagnostics import diagnostic_panels, short_call
from rformula.plots.numbers.coordinates import checked_span
from rformula.plots.numbers.partials import partials
from rformula.plots.numbers.predictors import single_response_fit
from rformula.plots.tukey import interval_panels
from rformula.scripts.commands.graphics import styles
from rformula.scripts.commands.graphics.arguments import Arguments, Visible, graphic, heed, lacks
from rformula.scripts.commands.graphics.devices import current_device
from rformula.scripts.commands.graphics.labels import label_lines
from rformula.scripts.commands.graphics.margins import add_titles
from rformula.values.to_python import to_python

_POINT_STYLE = ("col", "pch", "cex", "bg")


def _place(paint: Painter, points: Arguments | None = None) -> None:
    """Text shrinks with the device's, and the points take a script's style if it gives one."""
    device = current_device()
    scale, symbols = device.number("cex"), list(styles.symbols(points, 1)) if points else []

    def fitted_in(axes: Axes) -> None:
        paint(axes)
        axes.tick_params(labelsize=10 * scale)
        for text in (axes.title, axes.xaxis.label, axes.yaxis.label, *axes.texts):
            text.set_fontsize(text.get_fontsize() * scale)
        for line in axes.lines:
            if symbols and line.get_gid() == "points":
                line.set(**symbols[0].as_line_style())

    device.next_panel().picture = fitted_in


def _point_style(given: Arguments) -> Arguments | None:
    lengths = [len(given[name]) for name in _POINT_STYLE if given.kind(name)]
    if max(lengths, default=0) > 1:
        lacks("a style for each point of a diagnostic plot")
    return given.only(*_POINT_STYLE) if max(lengths, default=0) == 1 else None


def _passed(given: Arguments, names: str) -> dict[str, Any]:
    return {python_name(name): to_python(given[name]) for name in names.split() if name in given}


def plot_fit(given: Arguments, fit: Fit) -> None:
    passed = _passed(given, "which id.n labels.id qqline cook.levels add.smooth iter.smooth")
    caption = label_lines(given["caption"]) if "caption" in given else None
    points, subtitle = _point_style(given), given.text("sub.caption", short_call(fit))
    for paint in diagnostic_panels(fit, caption=caption, main=given.text("main"), **passed):
        _place(paint, points)
        if len(current_device().cells) == 1:
            add_titles(given.only().replacing(sub=subtitle))


def plot_result(given: Arguments, result: Any) -> None:
    heed(item for item in given.dots if item.name == "las")  # it is given to level the names, as they are
    if isinstance(result, TukeyIntervals):
        for paint in interval_panels(result):
            _place(paint)
    else:
        _place(lambda axes: picture(result, ax=axes))


@graphic("termplot", "model data envir partial.resid rug terms se xlabs ylabs main ...")
def termplot(given: Arguments) -> Any:
    fit = single_response_fit(given.required("model"), "termplot")
    if not given.flag("plot", True):
        return Visible(terms.termplot(fit, plot=False, **_passed(given, "terms se transform.x")))
    found = partials(fit, to_python(given["terms"]), given.flag("se"), given.flag("transform.x"))
    stated = (label_lines(given[name]) for name in terms.Titles._fields)
    titles = terms.Titles(*(np.resize(each, len(found)).tolist() if each else None for each in stated))
    span = None if given["smooth"] is None else checked_span(given.number("span.smth", 2 / 3))
    ylim = "common" if given["ylim"] is None else to_python(given["ylim"])
    for paint in terms.term_panels(found, titles, ylim, given.flag("partial.resid"), given.flag("rug"), span):
        _place(paint)
    return len(found)
