"""Heights over a grid: as colours, as contour lines and in perspective."""

from __future__ import annotations

from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.numerics.breaks import pretty_breaks
from rformula.plots.canvas import Axes
from rformula.scripts.commands.graphics import marks
from rformula.scripts.commands.graphics.arguments import Arguments, graphic, lacks
from rformula.scripts.commands.graphics.axes import finish_plot, start_plot
from rformula.scripts.commands.graphics.colours import channels
from rformula.scripts.commands.graphics.coordinates import numeric_table
from rformula.scripts.commands.graphics.devices import current_panel
from rformula.scripts.commands.graphics.palettes import hcl_colors
from rformula.values.vectors import Vector, doubles, matrix


def _grid(given: Arguments) -> tuple[Floats, Floats, Floats]:
    """The heights may come first, or in a list with `x` and `y`."""
    if getattr(first := given["x"], "kind", "") == "list" and "data.frame" not in first.classes:
        given = given.replacing(**dict(zip(first.names or (), first.data)))
    elif "z" not in given:
        given = given.replacing(z=first, x=None)
    z = numeric_table(given.vector("z"))
    if z.array.ndim != 2 or z.kind == "character":
        raise RFormulaError("no proper 'z' matrix specified")
    x, y = (given.numbers(axis, np.linspace(0, 1, count)) for axis, count in zip("xy", z.array.shape))
    if not {len(x) - len(z.array), len(y) - z.array.shape[1]} <= {0, 1}:
        raise RFormulaError("dimensions of 'x', 'y' and 'z' do not match")
    return x, y, np.where(np.isfinite(z.array), z.array, np.nan)


def _titled(given: Arguments) -> Arguments:
    return given.defaulting(**{f"{axis}lab": given.written(axis) for axis in "xy" if "z" in given})


def _cell_edges(at: Floats, count: int) -> Floats:
    if len(at) > count:
        return at
    halves = np.diff(at) / 2 if count > 1 else np.ones(1)
    return np.concatenate([at[:1] - halves[0], at[:-1] + halves[: count - 1], at[-1:] + halves[-1]])


@graphic("image", "x y z zlim xlim ylim col add xaxs yaxs xlab ylab breaks ...")
def image(given: Arguments) -> None:
    x, y, z = _grid(given)
    x, y = _cell_edges(x, len(z)), _cell_edges(y, z.shape[1])
    inks = channels(given["col"] or hcl_colors(12, "heat", rev=True))
    low, high = given.numbers("zlim", [np.nanmin(z), np.nanmax(z)])
    breaks = given.numbers("breaks", np.linspace(low, high, len(inks) + 1))
    cells = inks[np.searchsorted(breaks[1:-1], z.T).clip(max=len(inks) - 1)]
    cells[~((breaks[0] <= z) & (z <= breaks[-1])).T] = 0
    start_plot(given.defaulting(xaxs="i", yaxs="i"), x, y)
    current_panel().marks.append(lambda axes: axes.pcolormesh(x, y, cells, zorder=2, rasterized=True))
    finish_plot(_titled(given))


def _levels(given: Arguments, z: Floats, count: int) -> Floats:
    low, high = given.numbers("zlim", [np.nanmin(z), np.nanmax(z)])
    return np.unique(given.numbers("levels", pretty_breaks(low, high, int(given.number("nlevels", count)))))


@graphic("contour", "x y z nlevels levels labels xlim ylim zlim labcex drawlabels method ...")
def contour(given: Arguments) -> None:
    x, y, z = _grid(given)
    levels, labelled = _levels(given, z, 10), given.flag("drawlabels", True)
    inks = [style["color"] for style in marks.line_styles(given, len(levels))]
    start_plot(given, x, y)

    def draw(axes: Axes) -> None:
        lines = axes.contour(x, y, z.T, levels, colors=inks, linewidths=0.75, linestyles="-", zorder=2)
        if labelled:
            lines.clabel(fontsize=6)

    current_panel().marks.append(draw)
    finish_plot(given)


def _rotation(axis: int, degrees: float) -> Floats:
    """Of homogeneous coordinates in a row, about x (0) or y (1)."""
    turned, plane = np.eye(4), [(axis + 1) % 3, (axis + 2) % 3]
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turned[np.ix_(plane, plane)] = [[cos, sin], [-sin, cos]]
    return turned


def _shift(by: Any) -> Floats:
    moved = np.eye(4)
    moved[3, :3] = by
    return moved


def _view(given: Arguments, limits: Floats) -> Floats:
    """The matrix that centres the box, scales it, turns it to the viewer and applies the perspective."""
    halves = np.ptp(limits, axis=1) / 2
    scales = np.array([1, 1, given.number("expand", 1)]) / (
        halves if given.flag("scale", True) else halves.max()
    )
    strength, perspective = given.number("d", 1), np.eye(4)
    perspective[2, 3] = -1 / strength
    turning = (
        _rotation(0, -90) @ _rotation(1, -given.number("theta", 0)) @ _rotation(0, given.number("phi", 15))
    )
    away = _shift([0, 0, -given.number("r", 3**0.5) - strength])
    return _shift(-limits.mean(axis=1)) @ np.diag([*scales, 1]) @ turning @ away @ perspective


def _projected(view: Floats, *xyz: Any) -> tuple[Floats, Floats, Floats]:
    """Across, up and the distance from the viewer."""
    across, up, _, depth = np.moveaxis(np.stack(np.broadcast_arrays(*xyz, 1), axis=-1) @ view, -1, 0)
    return across / depth, up / depth, depth


@graphic("persp", "x y z xlim ylim zlim xlab ylab zlab main sub theta phi r d scale expand col border ...")
def persp(given: Arguments) -> Vector:
    x, y, z = _grid(given)
    limits = np.array(
        [given.numbers(f"{a}lim", [np.nanmin(v), np.nanmax(v)]) for a, v in zip("xyz", (x, y, z))]
    )
    view = _view(given, limits)
    start_plot(given.only().replacing(asp=1), *_projected(view, *np.meshgrid(*limits))[:2])
    across, up, depth = (
        np.stack([each[:-1, :-1], each[1:, :-1], each[1:, 1:], each[:-1, 1:]], axis=-1).reshape(
            -1, 4, order="F"
        )
        for each in _projected(view, x[:, None], y, z)
    )
    order = np.argsort(-depth.mean(axis=1))  # nearer facets cover those behind
    fills = given.defaulting(col="white").vector("col")
    marks.add_shapes(given.replacing(col=fills.take(order % len(fills))), list(zip(across[order], up[order])))
    lacks("the box of persp()")
    finish_plot(given.only("main", "sub").replacing(axes=False))
    return matrix(view)


@graphic("trans3d", "x y z pmat", invisible=False)
def trans3d(given: Arguments) -> dict[str, Vector]:
    if (view := given.vector("pmat").array).shape != (4, 4):
        raise RFormulaError("'pmat' must be the matrix that persp() returns")
    across, up, _ = _projected(view, *marks.recycled(*map(given.numbers, "xyz")))
    return {"x": doubles(across), "y": doubles(up)}
