"""Pages as files, through matplotlib."""

from __future__ import annotations

import warnings
from collections.abc import Sequence

import numpy as np

from rformula.plots.canvas import Figure, matplotlib_module
from rformula.scripts.commands.graphics.pages import Output, Page, Panel

_SETTINGS = {
    "agg.path.chunksize": 2000,
    "font.size": 10,
    "hatch.linewidth": 0.75,
    "legend.framealpha": None,
    "patch.linewidth": 0.75,
    "svg.fonttype": "none",
}
_RASTER_DPI = 150  # for crowds of points in a vector file


def write_pages(pages: Sequence[Page], output: Output) -> None:
    """A PDF holds them all. Elsewhere each replaces the last, unless the name has a `%d` for its number."""
    with warnings.catch_warnings(), np.errstate(all="ignore"), matplotlib_module("style").context(_SETTINGS):
        warnings.simplefilter("ignore")  # matplotlib's remarks on glyphs and limits are not R's
        if "%" in output.path.name:
            for number, page in enumerate(pages, 1):
                path = output.path.with_name(output.path.name % number)
                figure_of(page, output).savefig(path, format=output.format)
        elif output.format == "pdf":
            with matplotlib_module("backends.backend_pdf").PdfPages(output.path) as document:
                for page in pages:
                    document.savefig(figure_of(page, output))
        else:
            figure_of(pages[-1], output).savefig(output.path, format=output.format)


def figure_of(page: Page, output: Output) -> Figure:
    figure = matplotlib_module("figure").Figure(output.inches, output.dpi or _RASTER_DPI)
    if page.background[3]:
        figure.set_facecolor(tuple(page.background))
    for panel in page.panels:
        if panel.marks or panel.picture:
            _draw(panel, figure)
    return figure


def _draw(panel: Panel, figure: Figure) -> None:
    left, right, bottom, top = panel.region
    axes = figure.add_axes((left, bottom, right - left, top - bottom), facecolor="none")
    if panel.picture:
        panel.picture(axes)
        axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())  # so that marks do not widen them
    else:
        axes.set_axis_off()  # axes are marks like any other, which is several times faster too
        axes.set(xlim=panel.x.limits, ylim=panel.y.limits)
    for mark in panel.marks:
        mark(axes)
