"""A sample in classes: `hist`, `stem`, and the rules for the classes."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.limits import LARGEST_INTEGER
from rformula.base.notation import format_number
from rformula.base.numbers import Floats
from rformula.evaluation.functions import Function
from rformula.numerics.breaks import class_count, overlapping_intervals
from rformula.numerics.stems import stems_of
from rformula.plots.numbers.counts import UNEQUAL_CLASSES, Histogram, histogram
from rformula.printing.stems import stem_lines
from rformula.scripts.commands.graphics import marks
from rformula.scripts.commands.graphics.arguments import Arguments, Visible, graphic
from rformula.scripts.commands.graphics.frames import finish_plot, start_plot
from rformula.scripts.commands.graphics.labels import label_lines
from rformula.scripts.records import field, record, show
from rformula.values.times import is_time
from rformula.values.vectors import Vector, doubles, integers, matrix


def _finite_sample(given: Arguments) -> Floats:
    if is_time(x := given.vector("x")):
        raise Unsupported("classes of dates and times are not supported", hint="Use as.numeric() first.")
    if not x.holds_numbers or x.kind == "logical":
        raise RFormulaError("'x' must be numeric")
    return x.data[np.isfinite(x.data)]


def classes_of(given: Arguments, values: Floats) -> Histogram:
    asked = given["breaks"] if "breaks" in given else given["nclass"]
    if isinstance(asked, Function):
        asked = asked(given.scope, doubles(values))
    if asked is None:
        asked = "Sturges"
    elif getattr(asked, "kind", "") == "character":
        asked = "".join(label_lines(asked))
    return histogram(values, asked, given.flag("right", True), given.flag("include.lowest", True))


def _stored_edges(given: Arguments, edges: Floats) -> Vector:
    """Edges keep their type. Of R's own, those are integers that are whole and do not include zero."""
    if given.kind("breaks") and len(given["breaks"]) > 1:
        return Vector(given["breaks"].kind, edges)
    is_integer = edges.all() and (edges % 1 == 0).all() and np.abs(edges).max() <= LARGEST_INTEGER
    return integers(edges) if is_integer else doubles(edges)


@graphic(
    "hist hist.default",
    "x breaks freq probability include.lowest right fuzz density angle col border main xlim ylim xlab ylab "
    "axes plot labels nclass warn.unused ...",
)
def hist(given: Arguments) -> Any:
    found = classes_of(given, _finite_sample(given))
    value = record(
        "histogram",
        breaks=_stored_edges(given, found.edges),
        counts=integers(found.counts),
        density=doubles(found.densities),
        mids=doubles(found.middles),
        xname=given.written("x"),
        equidist=found.is_equidistant,
    )
    if not given.flag("plot", True):
        return Visible(value)
    plot_histogram(given, value)
    return value


def plot_histogram(given: Arguments, value: Vector) -> None:
    edges, name = field(value, "breaks").data, field(value, "xname").data[0]
    is_equidistant = bool(field(value, "equidist").data[0])
    is_counted = given.flag("freq", not given.flag("probability", not is_equidistant))
    if is_counted and not is_equidistant:
        warn(UNEQUAL_CLASSES)
    heights = field(value, "counts" if is_counted else "density").data
    given = given.unless_given(main=f"Histogram of {name}", xlab=name, col="lightgray")
    start_plot(given, edges, np.append(0, heights))
    marks.add_rectangles(given, edges[:-1], 0, edges[1:], heights)
    if (is_text := given.kind("labels") == "character") or given.flag("labels"):
        labels = label_lines(given["labels"]) if is_text else [format_number(round(h, 3)) for h in heights]
        above = given.only().replacing(pos=3, offset=0.2, xpd=True)
        marks.add_text(above, field(value, "mids").data, heights, labels)
    finish_plot(given.defaulting(ylab="Frequency" if is_counted else "Density"), boxed=False)


def _class_count(rule: str, given: Arguments) -> Vector:
    if not len(values := _finite_sample(given)):
        raise RFormulaError("'x' has no values")
    return doubles(class_count(values, rule))


for _rule in ("Sturges", "scott", "FD"):
    graphic(f"nclass.{_rule}", "x", invisible=False)(partial(_class_count, _rule.lower()))


@graphic("co.intervals", "x number overlap", invisible=False)
def conditioning_intervals(given: Arguments) -> Vector:
    if not len(values := _finite_sample(given)):
        raise RFormulaError("'x' has no values")
    return matrix(overlapping_intervals(values, int(given.number("number", 6)), given.number("overlap", 0.5)))


@graphic("stem", "x scale width atom")
def stem(given: Arguments) -> None:
    if not len(values := _finite_sample(given)):
        raise RFormulaError("no finite and non-missing values")
    if (scale := given.number("scale", 1)) <= 0:
        raise RFormulaError("'scale' must be positive")
    show(*stem_lines(stems_of(values, scale, given.number("atom", 1e-8)), int(given.number("width", 80))))
