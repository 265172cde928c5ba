"""`boxplot` and `stripchart`: samples side by side."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from rformula.base.checks import choose
from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import Floats
from rformula.design.formulas import Formula
from rformula.evaluation.builtins.factors import crossed, group_rows
from rformula.evaluation.environments import Environment
from rformula.evaluation.matching import Supplied
from rformula.numerics.boxes import BoxStatistics, box_statistics
from rformula.numerics.random import runif
from rformula.plots.numbers.coordinates import Variable, columns_of, numbered
from rformula.scripts.commands.graphics import marks, styles
from rformula.scripts.commands.graphics.arguments import (
    Arguments,
    Visible,
    first_value,
    generic,
    graphic,
    swapped_if,
)
from rformula.scripts.commands.graphics.axes import ROUND, Ticks
from rformula.scripts.commands.graphics.coordinates import formula_call
from rformula.scripts.commands.graphics.frames import finish_plot, start_plot
from rformula.scripts.commands.graphics.labels import label_lines
from rformula.values.from_python import as_vector
from rformula.values.results import opened
from rformula.values.vectors import Vector, doubles, integers, matrix, texts

_BOX_FORMALS = "x ... range width varwidth notch outline names plot border col log pars ann horizontal add at"
_STRIP_FORMALS = (
    "x method jitter offset vertical group.names add at xlim ylim ylab xlab dlab glab log pch col cex ..."
)
_STACK_STEP = 0.04  # of the plot, for an `offset` of one: about a symbol's height


def _plain(x: Vector) -> Vector:
    """A sample with no attribute but its names. A factor counts as its codes."""
    if x.kind in ("character", "list"):
        raise RFormulaError("non-numeric argument to binary operator")
    return Vector(x.kind, x.data).with_attributes({"names": x.row_labels if x.array.ndim == 1 else None})


def _statistics(x: Vector, reach: float) -> BoxStatistics:
    if reach < 0:
        raise RFormulaError("'coef' must not be negative")
    return box_statistics(x.data, reach)


@graphic("boxplot.stats", "x coef do.conf do.out", invisible=False)
def boxplot_stats(given: Arguments) -> dict[str, Any]:
    x = _plain(given.vector("x"))
    box = _statistics(x, given.number("coef", 1.5))
    return {
        "stats": doubles(box.five, x.names and given.call("fivenum", x).names),
        "n": integers(box.size),
        "conf": box.notch if given.flag("do.conf", True) else None,
        "out": x.take(box.outliers) if given.flag("do.out", True) else doubles([]),
    }


def split_by(given: Arguments, response: Variable, factors: Sequence[Variable]) -> list[Variable]:
    if not factors:
        return [Variable("", response.values)]
    separator, lexical = given.text("sep", "."), given.flag("lex.order")
    groups = crossed([each.values for each in factors], given.flag("drop"), separator, lexical)
    return list(map(Variable, groups.levels, map(response.values.take, group_rows(groups))))


def _samples(
    supplied: Sequence[Supplied], scope: Environment, formals: str, has_group_title: bool
) -> tuple[Arguments, list[Variable]]:
    """The samples that the arguments name. `dlab` and `glab` are the titles of the values and the groups."""
    if not isinstance(first_value(supplied), Formula):
        given = Arguments(formals, supplied, scope).evaluated()
        x = given.vector("x")
        if x.kind == "list" or (x.array.ndim == 2 and not given.unnamed):
            return given, columns_of(x)
        vectors = [x, *(as_vector(opened(item.value), "...") for item in given.unnamed)]
        return given, list(map(Variable, numbered(len(vectors)), vectors))
    response, factors, given = formula_call(supplied, scope, formals.replace("...", "").removeprefix("x "))
    if response is None:
        raise RFormulaError("'formula' missing or incorrect")
    group_title = " : ".join(each.label for each in factors) if has_group_title else None
    return given.defaulting(dlab=response.label, glab=group_title), split_by(given, response, factors)


def _start(given: Arguments, count: int, values: Floats, is_horizontal: bool) -> Floats:
    """Returns the place of each sample."""
    if not count:
        raise RFormulaError("invalid first argument")
    if len(at := given.numbers("at", np.arange(count) + 1)) != count:
        raise RFormulaError(f"'at' must have same length as 'z$n', i.e. {count}")
    start_plot(given, *swapped_if(is_horizontal, [at.min() - 0.5, at.max() + 0.5], values))
    return at


def _finish(given: Arguments, at: Floats, names: Sequence[str], is_horizontal: bool) -> None:
    xlab, ylab = swapped_if(is_horizontal, given["glab"], given["dlab"])
    named = Ticks(at, names) if len(at) > 1 else None
    finish_plot(given.defaulting(xlab=xlab, ylab=ylab), *swapped_if(is_horizontal, named, ROUND))


@generic("boxplot boxplot.default boxplot.matrix")
def boxplot(supplied: Sequence[Supplied], scope: Environment) -> Any:
    return plot_boxes(*_samples(supplied, scope, _BOX_FORMALS, has_group_title=True))


def plot_boxes(given: Arguments, samples: Sequence[Variable]) -> Any:
    if not samples:
        raise RFormulaError("invalid first argument")
    plain = [_plain(each.values) for each in samples]
    boxes = [_statistics(x, given.number("range", 1.5)) for x in plain]
    outliers = [x.take(box.outliers) for x, box in zip(plain, boxes)]
    given = given.defaulting(**given.entries("pars")).defaulting(names=texts(x.label for x in samples))
    value = {
        "stats": matrix(np.column_stack([box.five for box in boxes])),
        "n": doubles([box.size for box in boxes]),
        "conf": matrix(np.column_stack([box.notch for box in boxes])),
        "out": given.call("c", doubles([]), *filter(len, outliers)),
        "group": doubles(np.repeat(np.arange(len(boxes)) + 1, list(map(len, outliers)))),
        "names": given["names"],
    }
    if not given.flag("plot", True):
        return Visible(value)
    _draw_boxes(given, boxes, [x.data if given.flag("outline", True) else x.data[:0] for x in outliers])
    return value


def _draw_boxes(given: Arguments, boxes: Sequence[BoxStatistics], outliers: Sequence[Floats]) -> None:
    is_horizontal = given.flag("horizontal")
    notches = [box.notch for box in boxes if given.flag("notch")]
    if any(low < box.five[1] or high > box.five[3] for box, (low, high) in zip(boxes, notches)):
        warn("some notches went outside hinges ('box'): maybe set notch=FALSE")
    # R's `ylim` is along the values, whichever way they run.
    xlim, ylim = swapped_if(is_horizontal, given["xlim"], given["ylim"])
    values = np.concatenate([*(box.five for box in boxes), *notches, *outliers])
    at = _start(given.replacing(xlim=xlim, ylim=ylim), len(boxes), values, is_horizontal)
    widths = given.numbers("width", [box.size**0.5 if given.flag("varwidth") else 1 for box in boxes])
    widest = given.numbers("boxwex", 0.8 if len(boxes) > 1 else 0.4)
    halves = np.resize(widest, len(at)) * np.resize(widths, len(at)) / widths.max() / 2
    given = given.unless_given(col="lightgray").defaulting(border=styles.setting(given, "fg"))
    for position, parts in enumerate(zip(boxes, outliers, at, halves)):
        _draw_box(given.picked(position, "col", "border"), *parts)
    _finish(given, at, label_lines(given["names"]), is_horizontal)


def _draw_box(given: Arguments, box: BoxStatistics, outliers: Floats, at: float, half: float) -> None:
    def oriented(across: Any, along: Any) -> tuple[Any, Any]:
        return swapped_if(given.flag("horizontal"), at + np.asarray(across), along)

    low, lower, median, upper, high = box.five
    waist, notch = (half / 2, box.notch) if given.flag("notch") else (half, (median, median))
    across, along = np.array([half, half, waist, half, half]), [lower, notch[0], median, notch[1], upper]
    marks.add_shapes(given, [oriented([*across, *-across[::-1]], [*along, *along[::-1]])])
    ink = given.only("pch", "cex", "lwd", "lty").replacing(col=given["border"])
    heavy = ink.replacing(lwd=3 * styles.numeric_setting(given, "lwd"))
    marks.add_segments(heavy, *oriented(-waist, median), *oriented(waist, median))
    marks.add_segments(ink.defaulting(lty=2), *oriented(0, [low, high]), *oriented(0, [lower, upper]))
    marks.add_segments(ink, *oriented(-half / 2, [low, high]), *oriented(half / 2, [low, high]))
    apart = ink.replacing(col=given["outcol"], pch=given["outpch"]).defaulting(col=ink["col"], pch=ink["pch"])
    marks.add_points(apart, *oriented(np.zeros(len(outliers)), outliers))


@generic("stripchart")
def stripchart(supplied: Sequence[Supplied], scope: Environment) -> None:
    plot_strips(*_samples(supplied, scope, _STRIP_FORMALS, has_group_title=False))


def plot_strips(given: Arguments, samples: Sequence[Variable]) -> None:
    method = choose(given.text("method", "overplot"), ("overplot", "jitter", "stack"), "method")
    is_horizontal, values = not given.flag("vertical"), [each.numbers for each in samples]
    at = _start(given, len(samples), np.concatenate([[], *values]), is_horizontal)
    for position, x in enumerate(values):
        shifts = np.zeros(len(x))
        if method == "jitter":
            shifts = runif(len(x), -given.number("jitter", 0.1), given.number("jitter", 0.1))
        elif method == "stack":
            x = np.sort(x)
            earlier_ties = np.arange(len(x)) - np.searchsorted(x, x)
            shifts = earlier_ties * given.number("offset", 1 / 3) * _STACK_STEP * len(at)
        style = given.defaulting(pch=0).picked(position, "col", "pch")
        marks.add_points(style, *swapped_if(is_horizontal, at[position] + shifts, x))
    _finish(given, at, label_lines(given["group.names"]) or [each.label for each in samples], is_horizontal)
