"""What has been drawn. It is kept as marks, and matplotlib sees it only when the device closes."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from rformula.base.numbers import Floats
from rformula.plots.canvas import Axes, Figure, matplotlib_module

Mark = Callable[[Axes], Any]
Box = tuple[float, float, float, float]  # left, right, bottom and top
_SETTINGS = {"agg.path.chunksize": 2000, "font.size": 10, "svg.fonttype": "none"}
_RASTER_DPI = 150  # for crowds of points in a vector file


def extent(box: Box) -> Floats:
    return np.array([box[1] - box[0], box[3] - box[2]])


@dataclass
class Panel:
    """One plot. Its coordinates are logarithms along a logarithmic axis, as in R's `usr`."""

    region: Box  # as shares of the page
    usr: Box = (-0.04, 1.04, -0.04, 1.04)
    log: str = ""
    marks: list[Mark] = field(default_factory=list)
    # A picture from `rformula.plots`, which brings its own limits and axes.
    picture: Mark | None = None

    def along(self, axis: str, values: Any) -> Floats:
        """Data as coordinates. What cannot be placed is NaN."""
        with np.errstate(all="ignore"):
            placed = np.log10(values) if axis in self.log else np.asarray(values, float)
        return np.where(np.isfinite(placed), placed, np.nan)

    def as_data(self, axis: str, coordinates: Any) -> Floats:
        return 10 ** np.asarray(coordinates, float) if axis in self.log else np.asarray(coordinates, float)

    def limits(self, axis: str) -> tuple[float, float]:
        return self.usr[:2] if axis == "x" else self.usr[2:]

    def overlay(self, **changes: Any) -> Panel:
        return replace(self, marks=[], picture=None, **changes)


Page = list[Panel]


@dataclass(frozen=True)
class Output:
    path: Path
    format: str
    inches: tuple[float, float] = (7, 7)
    dpi: float = _RASTER_DPI


def write_pages(pages: Sequence[Page], output: Output) -> None:
    """A PDF holds them all. Elsewhere each replaces the last, unless the name has a `%d` for its number."""
    numbered = "%" in output.path.name
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")  # matplotlib's remarks on glyphs and limits are not R's
        with matplotlib_module("style").context(_SETTINGS):
            if output.format == "pdf" and not numbered:
                with matplotlib_module("backends.backend_pdf").PdfPages(output.path) as document:
                    for figure in _figures(pages, output):
                        document.savefig(figure, dpi=output.dpi)
                return
            for number, figure in enumerate(_figures(pages if numbered else pages[-1:], output), 1):
                path = output.path.with_name(output.path.name % number) if numbered else output.path
                figure.savefig(path, format=output.format, dpi=output.dpi)


def _figures(pages: Sequence[Page], output: Output) -> Iterator[Figure]:
    for page in pages:
        figure = matplotlib_module("figure").Figure(output.inches, output.dpi)
        for panel in page:
            if panel.marks or panel.picture:
                _draw(panel, figure)
        yield figure


def _draw(panel: Panel, figure: Figure) -> None:
    left, right, bottom, top = panel.region
    axes = figure.add_axes((left, bottom, right - left, top - bottom))
    if panel.picture:
        panel.picture(axes)
        axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
    else:
        axes.set_axis_off()  # axes are marks like any other, which is several times faster too
        axes.set_xlim(panel.limits("x"))
        axes.set_ylim(panel.limits("y"))
    for mark in panel.marks:
        mark(axes)
