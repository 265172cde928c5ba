"""Heights over a grid: as colours, as contour lines and in perspective."""

from __future__ import annotations

import numpy as np

from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.numerics.breaks import pretty_breaks
from rformula.plots.canvas import Axes, literal, matplotlib_module
from rformula.plots.numbers.coordinates import finite_range
from rformula.scripts.commands.graphics import marks, styles
from rformula.scripts.commands.graphics.arguments import Arguments, graphic
from rformula.scripts.commands.graphics.coordinates import numeric_table
from rformula.scripts.commands.graphics.frames import finish_plot, start_plot
from rformula.values.vectors import Frame, texts

_IMAGE_COLOURS = 12


def _grid(given: Arguments, has_edges: bool = False) -> tuple[Floats, Floats, Floats]:
    """The heights may come first, or in a list with `x` and `y`. Only `image` takes the edges of cells."""
    if given.kind("x") == "list" and not isinstance(given["x"], Frame):
        given = given.replacing(**given.entries("x"))
    elif "z" not in given:
        given = given.replacing(z=given["x"], x=None)
    z = numeric_table(given.vector("z"))
    if z.array.ndim != 2 or z.kind == "character":
        raise RFormulaError("no proper 'z' matrix specified")
    x, y = (given.numbers(axis, np.linspace(0, 1, count)) for axis, count in zip("xy", z.array.shape))
    if not {len(x) - len(z.array), len(y) - z.array.shape[1]} <= {0, int(has_edges)}:
        raise RFormulaError("dimensions of 'x', 'y' and 'z' do not match")
    return x, y, np.where(np.isfinite(z.array), z.array, np.nan)


def _heights(given: Arguments, z: Floats) -> tuple[float, float]:
    if len(ends := given.numbers("zlim", finite_range(z))) != 2 or not np.isfinite(ends).all():
        raise RFormulaError("invalid z limits")
    return ends[0], ends[1]


def _cell_edges(at: Floats, count: int) -> Floats:
    """They are given, or else the middles of the cells are."""
    if len(at) > count:
        return at
    halves = np.diff(at) / 2 if count > 1 else np.ones(1)
    return np.concatenate([at[:1] - halves[0], at[:-1] + halves[: count - 1], at[-1:] + halves[-1]])


@graphic("image", "x y z zlim xlim ylim col add xaxs yaxs xlab ylab breaks ...")
def image(given: Arguments) -> None:
    x, y, z = _grid(given, has_edges=True)
    x, y = _cell_edges(x, len(z)), _cell_edges(y, z.shape[1])
    inks = None if given["col"] is None else styles.colours(given, "col")
    count = _IMAGE_COLOURS if inks is None else len(inks)
    breaks = given.numbers("breaks", np.linspace(*_heights(given, z), count + 1))
    classes = np.ma.masked_where(~((breaks[0] <= z) & (z <= breaks[-1])), np.searchsorted(breaks[1:-1], z))

    def draw(axes: Axes) -> None:
        scale = "YlOrRd" if inks is None else matplotlib_module("colors").ListedColormap(inks)
        look = {"cmap": scale, "vmin": -0.5, "vmax": count - 0.5}
        axes.pcolormesh(x, y, classes.T, zorder=marks.LAYER, rasterized=True, **look)

    start_plot(given.defaulting(xaxs="i", yaxs="i"), x, y)
    marks.add_mark(draw)
    titles = {f"{axis}lab": given.written(axis) for axis in "xy" if "z" in given and axis in given}
    finish_plot(given.defaulting(**titles))


@graphic("contour", "x y z nlevels levels labels xlim ylim zlim labcex drawlabels method ...")
def contour(given: Arguments) -> None:
    x, y, z = _grid(given)
    round_levels = pretty_breaks(*_heights(given, z), int(given.number("nlevels", 10)))
    levels = np.unique(given.numbers("levels", round_levels))
    each = styles.line_styles(given, len(levels))
    look = {f"{name}s": [style[name] for style in each] for name in ("color", "linewidth", "linestyle")}
    label_size = given.flag("drawlabels", True) * given.number("labcex", 0.6) * styles.TEXT_SIZE

    def draw(axes: Axes) -> None:
        # To R a height that equals a level is above it.
        lines = axes.contour(x, y, np.nextafter(z.T, np.inf), levels, zorder=marks.LAYER, **look)
        if label_size:
            lines.clabel(fontsize=label_size)

    start_plot(given, x, y)
    marks.add_mark(draw)
    finish_plot(given)


@graphic("persp", "x y z xlim ylim zlim xlab ylab zlab main sub theta phi r d scale expand col border ...")
def persp(given: Arguments) -> None:
    """The view is matplotlib's, so R's matrix of it is not returned."""
    x, y, z = _grid(given)
    limits = {
        f"{axis}lim": given.numbers(f"{axis}lim", finite_range(at)) for axis, at in zip("xyz", (x, y, z))
    }
    titles = {f"{axis}label": literal(given.text(f"{axis}lab", given.written(axis))) for axis in "xyz"}
    ticks = {f"{axis}ticks": () for axis in "xyz" if not given.text("ticktype").startswith("d")}
    sides = np.ones(3) if given.flag("scale", True) else np.ptp(list(limits.values()), axis=1)
    sides[2] *= given.number("expand", 1)
    view = {"elev": given.number("phi", 15), "azim": given.number("theta", 0) - 90}
    fills = styles.colours(given, "col", texts(["white"]))
    facets = np.resize(fills, (len(y) - 1, len(x) - 1, 4)).transpose(1, 0, 2)
    border, has_box = styles.colour(given, "border", styles.setting(given, "fg")), given.flag("box", True)

    def draw(axes: Axes) -> None:
        space = axes.inset_axes((0, 0, 1, 1), projection="3d", facecolor="none", **view)
        mesh = {"rstride": 1, "cstride": 1, "shade": False, "linewidth": 0.4}
        space.plot_surface(x[:, None], y, z, facecolors=facets, **mesh).set_edgecolor(border)
        space.set(box_aspect=sides, **limits, **titles, **ticks)
        if not has_box:
            space.set_axis_off()

    start_plot(given.only(), [0, 1], [0, 1])
    marks.add_mark(draw)
    finish_plot(given.replacing(xlab=None, ylab=None), None, None, boxed=False)
