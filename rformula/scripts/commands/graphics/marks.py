"""Points, lines, shapes and text in R's styles, added to the current plot. Positions are in data units."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.plots.canvas import Axes, matplotlib_module
from rformula.scripts.commands.graphics.arguments import Arguments, numbers_in
from rformula.scripts.commands.graphics.colours import channels
from rformula.scripts.commands.graphics.devices import current_device, current_panel
from rformula.values.coercion import distinct_values
from rformula.values.from_python import as_vector
from rformula.values.vectors import Vector, texts

# Lengths of dash and gap, in hexadecimal digits.
LINE_TYPES = {
    "blank": "0",
    "solid": "",
    "dashed": "44",
    "dotted": "13",
    "dotdash": "1343",
    "longdash": "73",
    "twodash": "2262",
}
_MARKERS = "so^+xDvX*PoHsosso^DooosD^v"  # open, solid, and filled with `bg`
_CROWD = 20_000  # points, beyond which they are thinned and stored as an image
_CELLS = 600  # across the plot: of points that share a cell, only the last shows
_POINTS = {"text": 10.5, "symbol": 5.4, "line": 0.75}
Style = dict[str, Any]


def setting(given: Arguments, name: str) -> Vector:
    """A graphical parameter: the call's, or else the device's."""
    value = None if given[name] is None else as_vector(given[name], name)
    return value if value is not None and len(value) else current_device().parameters[name]


def colours(given: Arguments, name: str, default: str | None = None) -> Floats:
    value = given[name]
    return channels(value if isinstance(value, Vector) and len(value) else texts([default]))


def _scale(given: Arguments) -> Floats:
    return np.nan_to_num(given.numbers("cex", 1)) * current_device().number("cex")


def _clipped(given: Arguments) -> bool:
    return bool(numbers_in(setting(given, "xpd"), "xpd")[0] == 0)


def _dashes(lty: Any) -> Any:
    if not isinstance(lty, str):
        lty = list(LINE_TYPES)[int(lty - 1) % 6 + 1 if lty > 0 else 0]
    digits = LINE_TYPES.get(lty, lty)
    if digits in ("", "0"):
        return "None" if digits else "-"
    if len(digits) % 2 or digits.strip("123456789abcdefABCDEF"):
        raise RFormulaError("invalid line type: must be length 2, 4, 6 or 8 which are non-zero")
    return 0, tuple(int(digit, 16) for digit in digits)


def line_styles(given: Arguments, count: int = 1) -> list[Style]:
    """The styles that `count` lines take in turn. There is only one where they all look alike."""
    col, lty, lwd = channels(setting(given, "col")), setting(given, "lty").data, setting(given, "lwd")
    widths, clipped = np.nan_to_num(numbers_in(lwd, "lwd")) * _POINTS["line"], _clipped(given)
    count = 1 if len(col) == len(lty) == len(widths) == 1 else count
    return [
        {"color": tuple(colour), "linestyle": _dashes(kind), "linewidth": width, "clip_on": clipped}
        for _, colour, kind, width in zip(range(count), cycle(col), cycle(lty), cycle(widths))
    ]


def _placed(x: Any, y: Any) -> tuple[Floats, Floats]:
    panel = current_panel()
    return panel.along("x", x), panel.along("y", y)


def add_line(given: Arguments, x: Any, y: Any, drawstyle: str = "default") -> None:
    (x, y), style = _placed(x, y), line_styles(given)[0]
    crowded = len(x) > _CROWD

    def draw(axes: Axes) -> None:
        shown = _outline(x, y) if crowded else slice(None)
        axes.plot(x[shown], y[shown], drawstyle=drawstyle, zorder=2, rasterized=crowded, **style)

    current_panel().marks.append(draw)


def _outline(x: Floats, y: Floats) -> Any:
    """Of a line that runs from left to right, the highest and lowest point in each narrow strip."""
    if not (np.diff(x) >= 0).all() or np.isnan(y).any():
        return slice(None)
    starts = np.unique(np.searchsorted(x, np.linspace(x[0], x[-1], 4 * _CELLS)))
    strips = zip(starts, np.split(y, starts[1:]))
    return np.unique([[start + strip.argmin(), start + strip.argmax()] for start, strip in strips])


def recycled(*columns: Any) -> list[Floats]:
    count = max(map(np.size, columns)) if all(map(np.size, columns)) else 0
    return [np.resize(column, count) for column in columns]


def add_segments(given: Arguments, x0: Any, y0: Any, x1: Any, y1: Any) -> None:
    x0, y0, x1, y1 = recycled(x0, y0, x1, y1)
    ends = np.stack(_placed(np.column_stack([x0, x1]), np.column_stack([y0, y1])), axis=2)
    gapped = np.pad(ends, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
    styles = line_styles(given, len(ends))
    rows: dict[tuple[Any, ...], list[int]] = {}
    for row, style in enumerate(styles):
        rows.setdefault(tuple(style.items()), []).append(row)

    def draw(axes: Axes) -> None:
        for style, chosen in rows.items():
            path = gapped[chosen if len(styles) > 1 else slice(None)].reshape(-1, 2)
            axes.plot(*path.T, zorder=2, rasterized=len(ends) > _CROWD, **dict(style))

    current_panel().marks.append(draw)


def symbol(pch: Any) -> tuple[str, str]:
    """matplotlib's marker for a plotting character, and what fills it: "col", "bg" or nothing."""
    if not isinstance(pch, str):
        if 0 <= pch <= 25:
            return _MARKERS[int(pch)], "bg" if pch > 20 else "col" if pch > 14 else ""
        pch = chr(int(pch)) if 32 < pch < 127 else ""
    letter = pch[:1].strip()
    if letter in ("o", "+", "x", "*", ".", "-", "|", ""):
        return {"-": "_", "": "None"}.get(letter, letter), ""
    return (rf"$\mathrm{{{letter}}}$", "col") if letter.isalnum() else ("x", "")


def point_styles(given: Arguments, count: int) -> Iterator[tuple[Any, Style]]:
    """For each plotting character, its rows and the arguments of matplotlib's `scatter`."""
    pch = setting(given, "pch")
    codes, distinct = distinct_values(Vector(pch.kind, pch.data))
    edges, backgrounds, sizes = channels(setting(given, "col")), colours(given, "bg"), _scale(given)
    for code, character in enumerate(distinct):
        rows = np.flatnonzero(np.resize(codes, count) == code) if len(codes) > 1 else np.arange(count)
        marker, filling = symbol(character)
        faces = {"col": edges, "bg": backgrounds}.get(filling, np.zeros((1, 4)))
        shrunk = 0.3 if character == "." else 0.67 if character == 20 else 1.5 if "$" in marker else 1
        each = {"edgecolors": edges, "facecolors": faces, "s": (sizes * _POINTS["symbol"] * shrunk) ** 2}
        style = {
            key: values[rows % len(values)] if len(values) > 1 else values for key, values in each.items()
        }
        yield rows, style | {"marker": marker}


def add_points(given: Arguments, x: Any, y: Any) -> None:
    (x, y), clipped = _placed(x, y), _clipped(given)
    groups, width = list(point_styles(given, len(x))), given.number("lwd", 1) * _POINTS["line"]

    def draw(axes: Axes) -> None:
        for rows, style in groups:
            if crowded := len(rows) > _CROWD:
                shown = _uncovered(axes, x[rows], y[rows], style["edgecolors"][:, 3].min())
                style = {k: v[shown] if len(v) == len(rows) else v for k, v in style.items()}
                rows = rows[shown]
            if style["marker"] in "+x_|":  # these have no inside, and matplotlib strokes them with its colour
                style = {**style, "facecolors": style["edgecolors"], "edgecolors": None}
            axes.scatter(
                x[rows], y[rows], linewidths=width, zorder=2, clip_on=clipped, rasterized=crowded, **style
            )

    current_panel().marks.append(draw)


def _uncovered(axes: Axes, x: Floats, y: Floats, opacity: float) -> Any:
    """The points that can be seen. Those that light passes through all count."""
    if opacity < 1:
        return slice(None)
    shares = axes.transLimits.transform(np.column_stack([x, y]))
    inside = np.flatnonzero(((shares >= 0) & (shares < 1)).all(axis=1))
    last = np.full((_CELLS, _CELLS), -1)
    last[tuple((shares[inside] * _CELLS).astype(int).T)] = inside
    return np.sort(last[last >= 0])


def add_series(given: Arguments, x: Floats, y: Floats, default: str = "p") -> None:
    """Points, lines, steps or spikes, as `type` says."""
    kind, panel = given.text("type", default)[:1], current_panel()
    if not kind or kind not in "plbcohsSn":
        raise RFormulaError(f"invalid plot type '{kind}'")
    if kind in "lbcosS":
        add_line(given, x, y, {"s": "steps-post", "S": "steps-pre"}.get(kind, "default"))
    if kind in "pbo":
        add_points(given, x, y)
    if kind == "h":
        add_segments(given, x, panel.as_data("y", panel.usr[2]) if "y" in panel.log else 0, x, y)


def add_shapes(given: Arguments, outlines: Sequence[Any]) -> None:
    """Polygons filled with `col` and edged with `border`. Shading lines become a lighter fill."""
    corners = [np.column_stack(_placed(x, y)) for x, y in outlines]
    shaded = given.number("density", -1)
    faces = colours(given, "col", "black" if shaded > 0 else None) * [
        1,
        1,
        1,
        1 if shaded < 0 else 0.3 * (shaded > 0),
    ]
    line = line_styles(given.only("lty", "lwd", "xpd"))[0]
    edges = colours(given, "border", "black") * (line["linestyle"] != "None")
    style = {"linewidths": line["linewidth"], "clip_on": line["clip_on"], "zorder": 2}
    style["linestyles"] = ["-" if line["linestyle"] == "None" else line["linestyle"]]

    def draw(axes: Axes) -> None:
        shapes = matplotlib_module("collections").PolyCollection
        axes.add_collection(shapes(corners, facecolors=faces, edgecolors=edges, **style), autolim=False)

    current_panel().marks.append(draw)


def add_rectangles(given: Arguments, left: Any, bottom: Any, right: Any, top: Any) -> None:
    sides = zip(*recycled(left, bottom, right, top))
    add_shapes(given, [((x0, x1, x1, x0), (y0, y0, y1, y1)) for x0, y0, x1, y1 in sides])


def text_styles(given: Arguments, part: str = "") -> Iterator[Style]:
    """Endless styles for text, or for a `part` of a plot such as its "main" title."""
    sizes = _scale(given.replacing(cex=setting(given, f"cex.{part}")) if part else given) * _POINTS["text"]
    suffix = f".{part}" if part else ""
    fonts, inks = (
        numbers_in(setting(given, f"font{suffix}"), "font"),
        channels(setting(given, f"col{suffix}")),
    )
    return (
        {
            "size": size,
            "color": tuple(ink),
            "parse_math": False,
            "annotation_clip": False,
            "weight": "bold" if font in (2, 4) else "normal",
            "style": "italic" if font in (3, 4) else "normal",
        }
        for size, ink, font in zip(cycle(sizes), cycle(inks), cycle(fonts))
    )


def alignment(share: float, choices: Sequence[str] = ("left", "center", "right")) -> str:
    return choices[int(share > 0.25) + int(share >= 0.75)]


def add_text(given: Arguments, x: Any, y: Any, labels: Sequence[str]) -> None:
    adj, gap = (
        np.append(np.nan_to_num(given.numbers("adj", 0.5), nan=0.5), 0.5),
        10 * given.number("offset", 0.5),
    )
    beside = {1: (0.5, 1, 0, -gap), 2: (1, 0.5, -gap, 0), 3: (0.5, 0, 0, gap), 4: (0, 0.5, gap, 0)}
    x, y, order = recycled(*_placed(x, y), np.arange(len(labels)))
    notes = list(zip(x, y, order, cycle(given.numbers("pos", 0)), text_styles(given)))
    shared = {"textcoords": "offset points", "rotation": given.number("srt", 0), "rotation_mode": "anchor"}
    clipped = _clipped(given)

    def draw(axes: Axes) -> None:
        for across, up, position, side, style in notes:
            if labels[position] and np.isfinite(across + up):
                h, v, *shift = beside.get(side, (*adj[:2], 0, 0))
                aligned = {"ha": alignment(h), "va": alignment(v, ("bottom", "center", "top"))}
                axes.annotate(
                    labels[position], (across, up), shift, clip_on=clipped, **aligned, **shared, **style
                )

    current_panel().marks.append(draw)
