"""The pictures of `rformula.plots`, placed on a script's pages a panel at a time."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.pictured import picture
from rformula.base.result import python_name
from rformula.models.fits import Fit
from rformula.models.variance.tukey import TukeyIntervals
from rformula.plots import terms
from rformula.plots.canvas import Axes
from rformula.plots.partials import partials
from rformula.plots.predictors import single_response_fit
from rformula.scripts.commands.graphics.arguments import Arguments, Visible, graphic
from rformula.scripts.commands.graphics.devices import current_device
from rformula.scripts.commands.graphics.labels import label_lines
from rformula.values.to_python import to_python


def _place(draw: Callable[..., Any]) -> None:
    device = current_device()
    size = 10 * device.number("cex")

    def fitted_in(axes: Axes) -> None:
        draw(ax=axes)
        axes.tick_params(labelsize=size)
        for text in (axes.title, axes.xaxis.label, axes.yaxis.label, *axes.texts):
            text.set_fontsize(text.get_fontsize() * size / 10)

    device.next_panel().picture = fitted_in


def _passed(given: Arguments, names: str) -> dict[str, Any]:
    return {python_name(name): to_python(given[name]) for name in names.split() if name in given}


def plot_fit(given: Arguments, fit: Fit) -> None:
    single_response_fit(fit, "plot")
    which = given.numbers("which", (1, 2, 3, 5))
    if not np.isin(which, range(1, 7)).all():
        raise RFormulaError("'which' must be in 1:6")
    passed = _passed(given, "id.n labels.id qqline cook.levels add.smooth iter.smooth")
    passed |= {
        "main": given.text("main"),
        "caption": label_lines(given["caption"]) if "caption" in given else None,
    }
    for number in np.unique(which):
        _place(partial(picture, fit, [int(number)], **passed))


def plot_result(result: Any) -> None:
    if not isinstance(result, TukeyIntervals):
        _place(partial(picture, result))
        return
    for term, table in result.results.items():
        _place(partial(picture, replace(result, results={term: table})))


@graphic("termplot", "model data envir partial.resid rug terms se xlabs ylabs main ...")
def termplot(given: Arguments) -> Any:
    fit = single_response_fit(given.required("model"), "termplot")
    passed = _passed(given, "partial.resid rug se span.smth transform.x")
    chosen = to_python(given["terms"])
    if not given.flag("plot", True):
        return Visible(terms.termplot(fit, terms=chosen, plot=False, **passed))
    parts = partials(fit, chosen, given.flag("se"), given.flag("transform.x"))
    shown = [
        part.y + side * (0 if part.errors is None else part.errors) for part in parts for side in (-2, 2)
    ]
    shown += [part.residuals for part in parts if given.flag("partial.resid")]
    low, high = np.nanmin(values := np.concatenate(shown)), np.nanmax(values)
    common = np.array([low, high]) + np.array([-0.04, 0.04]) * (high - low)
    limits = common if given.text("ylim", "common") == "common" else to_python(given["ylim"])
    for position, part in enumerate(parts):
        own = given.nth(position, "xlabs", "ylabs", "main")
        titles = _passed(own, "xlabs ylabs main")
        smooth = given["smooth"] is not None
        _place(
            partial(terms.termplot, fit, terms=[part.term], smooth=smooth, ylim=limits, **titles, **passed)
        )
    return len(parts)
