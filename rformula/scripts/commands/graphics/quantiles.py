"""Q-Q plots."""

from __future__ import annotations

from rformula.base.numbers import Floats
from rformula.evaluation.functions import as_function
from rformula.plots.numbers.coordinates import Variable
from rformula.plots.numbers.quantiles import (
    QUARTILES,
    evenly_ranked,
    intercept_and_slope,
    quantile_line,
    sample_of,
    theoretical_quantiles,
)
from rformula.scripts.commands.graphics import marks
from rformula.scripts.commands.graphics.arguments import Arguments, graphic, numbers_in, swapped_if
from rformula.scripts.commands.graphics.scatter import plot_points
from rformula.values.vectors import Vector, doubles


@graphic("qqnorm", "y ylim main xlab ylab plot.it datax ...")
def qqnorm(given: Arguments) -> dict[str, Vector]:
    sample, datax = given.vector("y"), given.flag("datax")
    expected = theoretical_quantiles(sample_of(doubles(sample.data) if sample.holds_numbers else sample))
    x, y = swapped_if(
        datax,
        Variable(given.text("xlab", "Theoretical Quantiles"), doubles(expected)),
        Variable(given.text("ylab", "Sample Quantiles"), sample),
    )
    if given.flag("plot.it", True):
        xlim, ylim = swapped_if(datax, given["xlim"], given["ylim"])
        given = given.replacing(xlim=xlim, ylim=ylim, xlab=None, ylab=None)
        plot_points(given.unless_given(main="Normal Q-Q Plot"), x, y)
    return {"x": x.values, "y": y.values}


@graphic("qqline", "y datax distribution probs qtype ...")
def qqline(given: Arguments) -> None:
    def distribution(probabilities: Floats) -> Floats:
        if given["distribution"] is None:
            return given.call("qnorm", probabilities).data
        function = as_function(given["distribution"], given.scope)
        return numbers_in(function(given.scope, doubles(probabilities)), "distribution")

    probs, kind = given.numbers("probs", QUARTILES), given.number("qtype", 7)
    points = quantile_line(given.numbers("y"), distribution, probs, kind)
    marks.add_straight_line(given, *intercept_and_slope(points[:, ::-1] if given.flag("datax") else points))


@graphic("qqplot", "x y plot.it xlab ylab ...")
def qqplot(given: Arguments) -> dict[str, Vector]:
    samples = [given.call("sort", given.vector(axis)) for axis in "xy"]
    count = min(map(len, samples))
    x, y = (each if len(each) == count else doubles(evenly_ranked(each.data, count)) for each in samples)
    if given.flag("plot.it", True):
        plot_points(given, Variable(given.written("x"), x), Variable(given.written("y"), y))
    return {"x": x, "y": y}
