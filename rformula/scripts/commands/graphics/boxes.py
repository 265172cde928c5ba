"""`boxplot` and `stripchart`: samples side by side."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rformula.base.errors import RFormulaError, choose
from rformula.base.numbers import NA, Floats
from rformula.design.formulas import Formula
from rformula.evaluation.builtins.factors import crossed, group_rows
from rformula.evaluation.environments import Environment
from rformula.evaluation.matching import Supplied
from rformula.scripts.commands.graphics import marks
from rformula.scripts.commands.graphics.arguments import (
    Arguments,
    Visible,
    first_value,
    generic,
    graphic,
    numbers_in,
)
from rformula.scripts.commands.graphics.axes import finish_plot, start_plot
from rformula.scripts.commands.graphics.coordinates import Variable, columns_of, formula_call
from rformula.scripts.commands.graphics.labels import label_lines
from rformula.values.from_python import as_vector
from rformula.values.results import opened
from rformula.values.vectors import Factor, Vector, doubles, integers, matrix, texts

_BOX_FORMALS = "x ... range width varwidth notch outline names plot border col log pars ann horizontal add at"
_STRIP_FORMALS = (
    "x method jitter offset vertical group.names add at xlim ylim ylab xlab dlab glab log pch col cex ..."
)


class BoxStatistics(NamedTuple):
    stats: Vector
    n: int
    conf: Floats
    out: Vector


def _five_numbers(x: Vector, known: Any) -> Vector:
    """Tukey's extremes, hinges and median, with the names that R's arithmetic leaves them."""
    hinge = (len(known) + 3) // 2 / 2
    depths = np.array([1, hinge, (len(known) + 1) / 2, len(known) + 1 - hinge, len(known)]) - 1
    below, above = np.floor(depths).astype(int), np.ceil(depths).astype(int)
    if x.names is None:
        ordered = np.partition(x.data[known], np.union1d(below, above))
        return doubles(0.5 * (ordered[below] + ordered[above]))
    ranked = known[np.argsort(x.data[known], kind="stable")]
    return doubles(0.5 * (x.data[ranked[below]] + x.data[ranked[above]]), x.take(ranked[below]).names)


def box_statistics(x: Vector, coef: float) -> BoxStatistics:
    if coef < 0:
        raise RFormulaError("'coef' must not be negative")
    if x.kind in ("character", "list"):
        raise RFormulaError("non-numeric argument to binary operator")
    x = Vector(
        x.kind, x.data, {"names": x.row_labels} if x.array.ndim == 1 and x.row_labels is not None else None
    )
    if not len(known := np.flatnonzero(~x.missing())):
        return BoxStatistics(doubles([NA] * 5), 0, np.full(2, NA), x.take(known))
    stats = _five_numbers(x, known)
    _, lower, median, upper, _ = stats.data
    reach = coef * (upper - lower) if coef else np.inf
    outside = np.isinf(x.data) if np.isnan(reach) else (x.data < lower - reach) | (x.data > upper + reach)
    if outside.any():
        stats.data[[0, 4]] = np.nanmin(x.data[~outside]), np.nanmax(x.data[~outside])
    notch = median + np.array([-1.58, 1.58]) * (upper - lower) / np.sqrt(len(known))
    return BoxStatistics(stats, len(known), notch, x.take(np.flatnonzero(outside)))


@graphic("boxplot.stats", "x coef do.conf do.out", invisible=False)
def boxplot_stats(given: Arguments) -> dict[str, Any]:
    stats, n, conf, out = box_statistics(given.vector("x"), given.number("coef", 1.5))
    return {
        "stats": stats,
        "n": integers(n),
        "conf": conf if given.flag("do.conf", True) else None,
        "out": out if given.flag("do.out", True) else doubles([]),
    }


def split_by(given: Arguments, response: Variable, factors: Sequence[Variable]) -> list[Variable]:
    if not factors:
        return [Variable("", response.values)]
    separator, lexical = given.text("sep", "."), given.flag("lex.order")
    groups = crossed([each.values for each in factors], given.flag("drop"), separator, lexical)
    return [
        Variable(level, response.values.take(rows)) for level, rows in zip(groups.levels, group_rows(groups))
    ]


def _samples(
    supplied: Sequence[Supplied], scope: Environment, formals: str
) -> tuple[Arguments, list[Variable]]:
    """The samples that the arguments name. `dlab` and `glab` are the titles of the values and the groups."""
    if not isinstance(first_value(supplied), Formula):
        given = Arguments(formals, supplied, scope).evaluated()
        if (x := given.vector("x")).kind == "list" or not given.unnamed:
            return given, columns_of(x) if x.kind == "list" or len(x.dim or ()) == 2 else [Variable("1", x)]
        vectors = [x, *(as_vector(opened(item.value), "...") for item in given.unnamed)]
        return given, [Variable(str(number), values) for number, values in enumerate(vectors, 1)]
    response, factors, given = formula_call(supplied, scope, formals.replace("...", "").removeprefix("x "))
    if response is None:
        raise RFormulaError("'formula' missing or incorrect")
    given = given.defaulting(dlab=response.label, glab=" : ".join(each.label for each in factors))
    return given, split_by(given, response, factors)


@generic("boxplot boxplot.default boxplot.matrix")
def boxplot(supplied: Sequence[Supplied], scope: Environment) -> Any:
    return plot_boxes(*_samples(supplied, scope, _BOX_FORMALS))


def plot_boxes(given: Arguments, samples: Sequence[Variable]) -> Any:
    if not samples:
        raise RFormulaError("invalid first argument")
    plain = (
        doubles(each.values.data) if isinstance(each.values, Factor) else each.values for each in samples
    )
    boxes = [box_statistics(values, given.number("range", 1.5)) for values in plain]
    names = given["names"] if given["names"] is not None else texts(each.label for each in samples)
    value = {
        "stats": matrix(np.column_stack([box.stats.data for box in boxes])),
        "n": doubles([box.n for box in boxes]),
        "conf": matrix(np.column_stack([box.conf for box in boxes])),
        "out": given.call("c", doubles([]), *(box.out for box in boxes if len(box.out))),
        "group": doubles(np.repeat(np.arange(len(boxes)) + 1, [len(box.out) for box in boxes])),
        "names": names,
    }
    if not given.flag("plot", True):
        return Visible(value)
    order, outline = -1 if given.flag("horizontal") else 1, given.flag("outline", True)
    at = _places(given, len(boxes))
    values = np.append(value["stats"].data, value["out"].data if outline else ())
    if order < 0:  # R's `ylim` is along the values, whichever way they run
        given = given.replacing(xlim=given["ylim"], ylim=given["xlim"])
    start_plot(given, *([at.min() - 0.5, at.max() + 0.5], values)[::order])
    widths = given.numbers("width", [box.n**0.5 if given.flag("varwidth") else 1 for box in boxes])
    halves = (
        np.resize(given.numbers("boxwex", 0.8 if len(boxes) > 1 else 0.4), len(at))
        * widths
        / widths.max()
        / 2
    )
    for position, box in enumerate(boxes):
        style = given.defaulting(col="lightgray", border="black").nth(position, "col", "border")
        _draw_box(style, box, at[position], halves[position], order)
    _finish(given, at, label_lines(names) if len(boxes) > 1 else None, order)
    return value


def _places(given: Arguments, count: int) -> Floats:
    if len(at := given.numbers("at", np.arange(count) + 1)) != count:
        raise RFormulaError(f"'at' must have same length as 'z$n', i.e. {count}")
    return at


def _draw_box(given: Arguments, box: BoxStatistics, at: float, half: float, order: int) -> None:
    low, lower, median, upper, high = box.stats.data
    waist = 0.5 if given.flag("notch") else 1
    notch = box.conf if given.flag("notch") else (median, median)
    across, along = half * np.array([1, 1, waist, 1, 1]), np.array([lower, notch[0], median, notch[1], upper])
    marks.add_shapes(given, [(at + np.append(across, -across[::-1]), np.append(along, along[::-1]))[::order]])
    ink = given.only("pch", "cex").replacing(col=given["border"])

    def stroke(style: Arguments, start: tuple[Any, Any], end: tuple[Any, Any]) -> None:
        marks.add_segments(style, *start[::order], *end[::order])

    stroke(ink.replacing(lwd=3), (at - half * waist, median), (at + half * waist, median))
    stroke(ink.replacing(lty=2), (at, [low, high]), (at, [lower, upper]))
    stroke(ink, (at - half / 2, [low, high]), (at + half / 2, [low, high]))
    if len(box.out) and given.flag("outline", True):
        marks.add_points(ink, *(np.full(len(box.out), at), box.out.data)[::order])


def _finish(given: Arguments, at: Floats, names: Sequence[str] | None, order: int) -> None:
    xlab, ylab = (given["glab"], given["dlab"])[::order]
    named = None if names is None else (at, [*names, *[""] * len(at)])
    finish_plot(given.defaulting(xlab=xlab, ylab=ylab), **{"xy"[::order][0]: named})


@generic("stripchart")
def stripchart(supplied: Sequence[Supplied], scope: Environment) -> None:
    given, samples = _samples(supplied, scope, _STRIP_FORMALS)
    plot_strips(
        given.replacing(glab=None) if "glab" not in [item.name for item in supplied] else given, samples
    )


def plot_strips(given: Arguments, samples: Sequence[Variable]) -> None:
    method = choose(given.text("method", "overplot"), ("overplot", "jitter", "stack"), "method")
    order, at = 1 if given.flag("vertical") else -1, _places(given, len(samples))
    values = np.concatenate([each.numbers for each in samples])
    start_plot(given, *([at.min() - 0.5, at.max() + 0.5], values)[::order])
    for position, sample in enumerate(samples):
        x, shifts = sample.numbers, np.zeros(len(sample.values))
        if method == "jitter":
            amount = given.number("jitter", 0.1)
            shifts = numbers_in(given.call("runif", len(x), -amount, amount), "jitter")
        elif method == "stack":
            x = np.sort(x)
            shifts = (
                (np.arange(len(x)) - np.searchsorted(x, x)) * given.number("offset", 1 / 3) * 0.04 * len(at)
            )
        style = given.defaulting(pch=0).nth(position, "col", "pch")
        marks.add_points(style, *(at[position] + shifts, x)[::order])
    names = label_lines(given["group.names"]) or [each.label for each in samples]
    _finish(given, at, names if len(samples) > 1 else None, order)
