"""A sample beside the Gaussian: Q-Q plots and histograms."""

from __future__ import annotations

from typing import Any

import numpy as np

from rformula.base.checks import check_flags
from rformula.base.errors import RFormulaError
from rformula.base.notation import format_number
from rformula.base.numbers import Floats
from rformula.evaluation.call_site import CallSite, sees_caller, written
from rformula.models.classical.arguments import numbers
from rformula.numerics.distributions import dnorm, qnorm
from rformula.plots import marks
from rformula.plots.canvas import (
    ACCENT,
    INK,
    Axes,
    Figure,
    axes_for,
    check_texts,
    finished,
    label,
    matplotlib_module,
)
from rformula.plots.numbers.counts import UNEQUAL_CLASSES, histogram
from rformula.plots.numbers.quantiles import (
    QUARTILES,
    Distribution,
    quantile_line,
    sample_of,
    theoretical_quantiles,
)
from rformula.values.from_python import as_vector
from rformula.values.lists import NamedList
from rformula.values.to_python import to_python
from rformula.values.vectors import doubles


def qqnorm(
    y: Any,
    *,
    main: str = "Normal Q-Q Plot",
    xlab: str = "Theoretical Quantiles",
    ylab: str = "Sample Quantiles",
    plot_it: bool = True,
    datax: bool = False,
    ax: Any = None,
) -> Any:
    """Draw a sample against the Gaussian's quantiles, and return the figure. `datax` swaps the axes.

    With `plot_it=False` the result is the points' `x` and `y`, in the order of the sample.

    >>> from rformula import qqnorm, rprint
    >>> rprint(qqnorm([5, 1, 3], plot_it=False).x)
    [1]  0.8694238 -0.8694238  0.0000000
    """
    check_flags(plot_it=plot_it, datax=datax)
    check_texts(main=main, xlab=xlab, ylab=ylab)
    values, order = sample_of(y), -1 if datax else 1
    expected = theoretical_quantiles(values)
    if not plot_it:
        sample = to_python(doubles(values, as_vector(y, "y").attributes.get("names")))
        return NamedList(zip("xy", (expected, sample)[::order]))
    (axes,) = axes_for(ax)
    marks.ranked_points(axes, *(expected, values)[::order])
    label(axes, main, *(xlab, ylab)[::order])
    return finished(axes)


def qqline(
    y: Any,
    datax: bool = False,
    distribution: Distribution = qnorm,
    probs: Any = QUARTILES,
    qtype: int = 7,
    *,
    col: str = ACCENT,
    ax: Any = None,
) -> Figure:
    """Add the line through two quantiles to a Q-Q plot, by default the latest, and return the figure.

    `distribution` is a quantile function, `qtype` the `type` of `quantile`, and `col` a colour's name.

    >>> from rformula import qqline, qqnorm
    >>> from rformula.datasets import cars
    >>> qqnorm(cars.dist) is qqline(cars.dist)
    True
    """
    check_flags(datax=datax)
    if not callable(distribution):
        raise RFormulaError("is.function(distribution) is not TRUE")
    points = quantile_line(sample_of(y), distribution, probs, qtype)
    if not matplotlib_module("colors").is_color_like(col):
        raise RFormulaError(f"invalid color name '{col}'")
    axes = _latest_axes() if ax is None else axes_for(ax)[0]
    marks.line_through(axes, points[:, ::-1] if datax else points, color=col, linewidth=1.2)
    return finished(axes)


def _latest_axes() -> Axes:
    pyplot = matplotlib_module("pyplot")
    if not pyplot.get_fignums():
        raise RFormulaError("plot.new has not been called yet", hint="Call qqnorm() first, or give ax=.")
    return pyplot.gca()


@sees_caller
def plot_histogram(
    site: CallSite,
    x: Any,
    breaks: Any = "Sturges",
    freq: bool = False,
    *,
    right: bool = True,
    gaussian: bool = True,
    main: str | None = None,
    xlab: str | None = None,
    ax: Any = None,
) -> Figure:
    """Draw R's histogram under the Gaussian with the sample's mean and deviation, and return the figure.

    `breaks` is "Sturges", "Scott", "FD", a rough number of classes, or their edges. Classes are closed on the
    `right`. With `freq` the bars are counts and not densities. Values that are not finite are left out.

    >>> from rformula import plot_histogram
    >>> from rformula.datasets import cars
    >>> plot_histogram(cars.dist, main="Stopping distances").axes[0].get_ylabel()
    'Density'
    """
    check_flags(freq=freq, right=right, gaussian=gaussian)
    xlab = written(site, "x") if xlab is None else xlab
    main = f"Histogram of {xlab}" if main is None else main
    check_texts(xlab=xlab, main=main)
    values = numbers(x, "'x' must be numeric")
    values = values[np.isfinite(values)]
    classes = histogram(values, breaks, right)
    edges = classes.edges
    if not np.isfinite(edges).all() or not np.diff(edges).all():
        raise RFormulaError("invalid 'breaks' argument", hint="The edges must be finite, and all different.")
    if freq and not classes.is_equidistant:
        raise RFormulaError(UNEQUAL_CLASSES)
    (axes,) = axes_for(ax)
    _draw_bars(axes, edges, classes.counts if freq else classes.densities)
    if gaussian and np.ptp(values):
        area = len(values) * (edges[1] - edges[0]) if freq else 1
        _draw_gaussian(axes, edges, values.mean(), values.std(ddof=1), area)
    label(axes, main, xlab, "Frequency" if freq else "Density")
    return finished(axes)


def _draw_bars(axes: Axes, edges: Floats, heights: Any) -> None:
    """One outline, however many the bars. Where they are few enough, lines part them."""
    style = {"facecolor": "0.85", "edgecolor": INK, "linewidth": 0.7, "gid": "bars"}
    bars = axes.add_artist(matplotlib_module("patches").StepPatch(heights, edges, fill=True, **style))
    # `stairs` would find these limits by visiting every corner in Python.
    bars.sticky_edges.y.append(0)
    axes.update_datalim([(edges[0], 0), (edges[-1], heights.max())])
    axes.autoscale_view()
    if len(heights) <= 60:
        axes.vlines(edges[1:-1], 0, np.minimum(heights[1:], heights[:-1]), color=INK, linewidth=0.7)


def _draw_gaussian(axes: Axes, edges: Floats, mean: float, sd: float, area: float) -> None:
    peak = np.clip(mean + sd * np.linspace(-4, 4, 201), edges[0], edges[-1])
    grid = np.union1d(peak, np.linspace(edges[0], edges[-1], 101))
    name = f"Gaussian: mean {format_number(mean, 3)}, sd {format_number(sd, 3)}"
    axes.plot(grid, area * dnorm(grid, mean, sd), color=ACCENT, linewidth=1.8, label=name, gid="gaussian")
    axes.margins(y=0.15)  # room for the legend
    axes.legend(loc="upper right", frameon=False, fontsize="small")
