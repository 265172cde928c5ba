"""Points, lines, shapes and text in R's styles, added to the current plot. Positions are in data units."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.plots.canvas import Axes, Painter, matplotlib_module
from rformula.plots.numbers.thinning import outline, uncovered
from rformula.scripts.commands.graphics import styles
from rformula.scripts.commands.graphics.arguments import Arguments, recycled
from rformula.scripts.commands.graphics.devices import current_panel

_CROWD = 20_000  # marks, beyond which they are thinned and stored as an image
_STEPS = {"s": "steps-post", "S": "steps-pre"}
# For each `pos` of a text: its justification across and up, and the direction in which it is moved.
_BESIDE = {1: (0.5, 1, 0, -1), 2: (1, 0.5, -1, 0), 3: (0.5, 0, 0, 1), 4: (0, 0.5, 1, 0)}
LAYER = 2  # every mark has this `zorder`, so that as in R the later covers the earlier


def add_mark(mark: Painter) -> None:
    current_panel().marks.append(mark)


def placed(x: Any, y: Any) -> tuple[Floats, Floats]:
    panel = current_panel()
    return panel.x.placed(x), panel.y.placed(y)


def add_line(given: Arguments, x: Any, y: Any, drawstyle: str = "default") -> None:
    points, style, crowded = placed(x, y), styles.line_style(given), len(x) > _CROWD

    def draw(axes: Axes) -> None:
        shown = outline(*points) if crowded else points
        axes.plot(*shown, drawstyle=drawstyle, zorder=LAYER, rasterized=crowded, **style)

    add_mark(draw)


def add_straight_line(given: Arguments, intercept: float, slope: float) -> None:
    """In the plot's coordinates, and so in logarithms along a logarithmic axis."""
    if not np.isfinite([intercept, slope]).all():
        raise RFormulaError("'a' and 'b' must be finite")
    style = styles.line_style(given)

    def draw(axes: Axes) -> None:
        ends = np.array(axes.get_xlim())
        axes.plot(ends, intercept + slope * ends, zorder=LAYER, **style)

    add_mark(draw)


def add_rules(given: Arguments, h: Any = (), v: Any = ()) -> None:
    """Horizontal and vertical lines, right across the plot."""
    xs, ys = placed(v, h)
    rules = [("axhline", at) for at in ys] + [("axvline", at) for at in xs]
    each = styles.line_styles(given, len(rules))

    def draw(axes: Axes) -> None:
        for (method, at), style in zip(rules, cycle(each)):
            if np.isfinite(at):
                getattr(axes, method)(at, zorder=LAYER, **style)

    add_mark(draw)


def add_segments(given: Arguments, x0: Any, y0: Any, x1: Any, y1: Any) -> None:
    """Those of one style are one line with gaps, which matplotlib draws far faster than a collection."""
    x0, y0, x1, y1 = recycled(x0, y0, x1, y1)
    gaps = np.full(len(x0), np.nan)
    x, y = placed(np.column_stack([x0, x1, gaps]), np.column_stack([y0, y1, gaps]))
    each = styles.line_styles(given, len(x))
    rows: dict[tuple[Any, ...], list[int]] = {}
    for row, style in enumerate(each):
        rows.setdefault(tuple(style.items()), []).append(row)

    def draw(axes: Axes) -> None:
        for style, listed in rows.items():
            chosen = listed if len(each) > 1 else slice(None)
            path = x[chosen].ravel(), y[chosen].ravel()
            axes.plot(*path, zorder=LAYER, rasterized=len(x) > _CROWD, **dict(style))

    add_mark(draw)


def add_points(given: Arguments, x: Any, y: Any) -> None:
    points, clipped = np.column_stack(placed(x, y)), styles.is_clipped(given)
    groups = list(styles.symbols(given, len(points)))

    def draw(axes: Axes) -> None:
        for group in groups:
            crowded = len(group.rows) > _CROWD
            if crowded and group.edges[:, 3].min() == 1:  # points that light passes through all count
                group = group.only(uncovered(axes.transLimits.transform(points[group.rows])))
            path, sizes = group.marker()
            look = {"edgecolors": group.edges, "facecolors": group.faces, "linewidths": group.widths}
            shown = points[group.rows].T
            axes.scatter(
                *shown, sizes**2, marker=path, zorder=LAYER, clip_on=clipped, rasterized=crowded, **look
            )

    add_mark(draw)


def add_series(given: Arguments, x: Floats, y: Floats, default: str = "p") -> None:
    """Points, lines, steps or spikes, as `type` says."""
    kind, scale = given.text("type", default)[:1], current_panel().y
    if not kind or kind not in "plbcohsSn":
        raise RFormulaError(f"invalid plot type '{kind}'")
    if kind in "lbcosS":
        add_line(given, x, y, _STEPS.get(kind, "default"))
    if kind in "pbo":
        add_points(given, x, y)
    if kind == "h":
        add_segments(given, x, scale.as_data(scale.start) if scale.is_log else 0, x, y)


def add_shapes(given: Arguments, outlines: Sequence[Any]) -> None:
    """Polygons filled or shaded with `col`, and edged with `border`."""
    corners, hatches = [np.column_stack(placed(x, y)) for x, y in outlines], styles.hatches(given)
    foreground, line = styles.setting(given, "fg"), styles.line_style(given.only("lty", "lwd", "xpd"))
    fills, inks = styles.colours(given, "col"), styles.colours(given, "col", foreground)
    borders = styles.colours(given, "border", foreground)
    if hatches != [None]:
        borders = inks if given["border"] is None else borders
        is_plain = np.resize([hatch is None for hatch in hatches], len(corners))
        fills = np.resize(fills, (len(corners), 4)) * is_plain[:, None]
    is_edged = line["linestyle"] != "None"
    look = {
        "facecolors": fills,
        "edgecolors": borders * is_edged,
        "linestyles": [line["linestyle"] if is_edged else "-"],
        "linewidths": line["linewidth"],
    }
    shared = {"clip_on": line["clip_on"], "zorder": LAYER}

    def draw(axes: Axes) -> None:
        for shape, hatch, ink in zip(corners, cycle(hatches), cycle(inks)):
            if hatch:
                axes.fill(*shape.T, fill=False, hatch=hatch, edgecolor=tuple(ink), linewidth=0, **shared)
        shapes = matplotlib_module("collections").PolyCollection(corners, **look, **shared)
        axes.add_collection(shapes, autolim=False)

    add_mark(draw)


def add_rectangles(given: Arguments, left: Any, bottom: Any, right: Any, top: Any) -> None:
    sides = zip(*recycled(left, bottom, right, top))
    add_shapes(given, [((x0, x1, x1, x0), (y0, y0, y1, y1)) for x0, y0, x1, y1 in sides])


def add_band(given: Arguments, x: Floats, low: Floats, high: Floats) -> None:
    add_shapes(given, [(np.append(x, x[::-1]), np.append(low, high[::-1]))])


def add_text(given: Arguments, x: Any, y: Any, labels: Sequence[str]) -> None:
    justified = (*np.append(given.numbers("adj"), [0.5, 0.5])[:2], 0, 0)
    gap = styles.TEXT_SIZE * given.number("offset", 0.5)
    points = zip(*recycled(*placed(x, y), np.arange(len(labels))))
    notes = list(zip(points, cycle(given.numbers("pos", 0)), styles.text_styles(given)))
    shared = {
        "rotation": given.number("srt", 0),
        "rotation_mode": "anchor",
        "clip_on": styles.is_clipped(given),
    }

    def draw(axes: Axes) -> None:
        for (across, up, number), pos, style in notes:
            if labels[number] and np.isfinite(across + up):
                x_adj, y_adj, *direction = _BESIDE.get(pos, justified)
                aligned = {"ha": styles.alignment(x_adj), "va": styles.alignment(y_adj, "y")}
                shift = {"xytext": gap * np.array(direction), "textcoords": "offset points"}
                axes.annotate(labels[number], (across, up), **shift, **aligned, **shared, **style)

    add_mark(draw)
