"""The marks that pictures share. Each artist has a `gid` that says what it is, for `figure.findobj`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from rformula.base.numbers import Floats
from rformula.plots.canvas import ACCENT, GUIDE, INK, Axes, literal, matplotlib_module
from rformula.plots.numbers.coordinates import finite_pairs, smooth_through
from rformula.plots.numbers.thinning import CROWD, along_curve, density

SMALL_TEXT = 8  # points
MANY = 500  # rows, beyond which their circles overlap
LETTER_WIDTH = 0.6  # the usual width of a letter, as a share of its height


def _circles(axes: Axes, x: Floats, y: Floats, colour: str) -> None:
    size = 4.5 if len(x) <= MANY else 2.5
    axes.plot(x, y, "o", color=colour, markersize=size, fillstyle="none", markeredgewidth=0.7, gid="points")


def scatter(axes: Axes, x: Floats, y: Floats, colour: str = INK) -> None:
    """A crowd is shaded by the logarithm of its density, and the points that lie apart from it are kept."""
    x, y = finite_pairs(x, y)
    if len(x) <= CROWD:
        _circles(axes, x, y, colour)
        return
    crowd = density(x, y)
    mesh = axes.pcolormesh(
        crowd.x_edges,
        crowd.y_edges,
        np.log(crowd.counts),
        cmap=_fading(colour),
        vmin=0,
        rasterized=True,
        gid="density",
    )
    mesh.sticky_edges.x.clear()  # so that the axes keep their margins
    mesh.sticky_edges.y.clear()
    apart = x[crowd.is_sparse], y[crowd.is_sparse]
    axes.plot(*apart, "o", color=colour, alpha=0.45, markersize=2.4, markeredgewidth=0, gid="points")


def _fading(colour: str) -> Any:
    colours = matplotlib_module("colors")
    return colours.LinearSegmentedColormap.from_list("", [colours.to_rgba(colour, a) for a in (0.3, 0.9)])


def ranked_points(axes: Axes, x: Floats, y: Floats) -> None:
    """The points of a Q-Q plot, in which x and y rise together."""
    x, y = finite_pairs(x, y)
    _circles(axes, *along_curve(np.sort(x), np.sort(y)), INK)


def smooth(axes: Axes, x: Floats, y: Floats, iterations: int, span: float = 2 / 3, **style: Any) -> None:
    curve = along_curve(*smooth_through(x, y, span, iterations))
    axes.plot(*curve, **{"color": ACCENT, "linewidth": 1.4, **style}, gid="smooth")


def zero_line(draw: Any, linestyle: str = ":") -> None:
    """`draw` is the `axhline` or `axvline` of some axes."""
    draw(0, color=GUIDE, linestyle=linestyle, linewidth=0.9, zorder=1.5)


def line_through(axes: Axes, points: Floats, **style: Any) -> None:
    if np.isfinite(points).all() and np.any(points[0] != points[1]):
        axes.axline(*map(tuple, points), **style, gid="line")


def name_points(axes: Axes, x: Floats, y: Floats, names: Sequence[str]) -> None:
    """Each name goes on the inner side of its point, and moves down where another is in its way."""
    room = axes.get_position().size * axes.figure.figure.get_size_inches() * 72
    low, high = np.transpose([axes.get_xlim(), axes.get_ylim()])
    places = (np.column_stack([x, y]) - low) / (high - low) * room
    taken: list[tuple[float, float, float]] = []
    for point in np.argsort(-y, kind="stable"):
        (across, up), width = places[point], LETTER_WIDTH * SMALL_TEXT * len(names[point]) + 5
        on_left = across > room[0] / 2
        start, height = across - width * on_left, up
        for other_start, other_end, other_height in sorted(taken, key=lambda box: -box[2]):
            if start < other_end and other_start < start + width and abs(height - other_height) < SMALL_TEXT:
                height = other_height - SMALL_TEXT
        taken.append((start, start + width, height))
        axes.annotate(
            literal(names[point]),
            (x[point], y[point]),
            (-5 if on_left else 5, height - up),
            textcoords="offset points",
            ha="right" if on_left else "left",
            va="center",
            fontsize=SMALL_TEXT,
            gid="name",
        ).set_in_layout(False)


def name_levels(axes: Axes, places: Any, levels: Sequence[str]) -> None:
    """Tick a factor's levels along the x axis, as many as can be read."""
    step = len(levels) // 20 + 1
    shown = [literal(level) for level in levels[::step]]
    is_tight = len(shown) * max(map(len, shown)) > 45
    axes.set_xticks(places[::step], shown, **({"rotation": 45, "ha": "right"} if is_tight else {}))
