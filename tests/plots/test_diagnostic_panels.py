"""The diagnostic panels hold the points, curves and names that R's hold."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from rformula import RFormulaError, RFormulaWarning, aov, glm, lm, plot
from rformula.base.errors import held_warnings
from rformula.datasets import PlantGrowth, airquality, cars, mtcars, npk, warpbreaks

# In the order of record.R.
FITS = {
    "plain": lambda: lm("mpg ~ wt + hp", mtcars),
    "zero weights": lambda: lm("mpg ~ wt", mtcars, weights="hp * (carb != 2)"),
    "leverage one": lambda: lm("mpg ~ wt + factor(carb)", mtcars),
    "gaps": lambda: lm("Ozone ~ Wind", airquality[:40], na_action="na.exclude"),
    "two factors": lambda: aov("breaks ~ wool + tension", warpbreaks),
    "one factor": lambda: aov("weight ~ group", PlantGrowth),
    "three factors": lambda: aov("yield ~ N + P + K", npk),
    "poisson": lambda: glm("carb ~ wt + hp", "poisson", mtcars),
    "binomial": lambda: glm("am ~ wt", "binomial", mtcars, weights="gear"),
    "gamma": lambda: glm("mpg ~ wt", "Gamma", mtcars, weights="carb"),
}


def assert_same_points(ours, theirs):
    theirs = np.column_stack([theirs["x"], theirs["y"]])
    theirs = theirs[np.isfinite(theirs).all(axis=1)]
    assert len(ours) == len(theirs)
    distances = np.abs(ours[:, None] - theirs).max(axis=2)
    assert max(distances.min(axis=0).max(), distances.min(axis=1).max()) < 1e-6


@pytest.mark.parametrize("name", FITS)
def test_the_six_panels_are_those_of_r(name, recorded, marks):
    panels = list(recorded["panels"].values())[list(FITS).index(name)]
    with held_warnings() as warnings:
        figure = FITS[name]().plot(which=range(1, 7))
    assert warnings == [text for panel in panels for text in panel["warnings"]]
    for number, (axes, panel) in enumerate(zip(figure.axes, panels, strict=True), 1):
        if number == 4:
            points = np.array([spike[1] for spike in marks(axes, "spikes")[0].get_segments()])
        else:
            points = marks(axes, "points")[0].get_xydata()
        assert_same_points(points, panel["points"][0])
        assert {text.get_text() for text in marks(axes, "name")} == set(panel["texts"][-1])
        if number == 2:
            line = marks(axes, "line")[0]
            assert_allclose(
                np.polyfit(*zip(line.get_xy1(), line.get_xy2()), 1)[::-1], panel["slopes"][0], 1e-6
            )
        elif number == 4 or (number == 6 and "factor" in name):
            assert marks(axes, "smooth") == []
        else:
            assert_same_points(marks(axes, "smooth")[0].get_xydata(), panel["lines"][0])
        if number != 6:
            assert [axes.get_title()] == panel["captions"][-1]
            assert axes.get_xlabel().startswith(panel["titles"][0]["xlab"][0])
        assert panel["titles"][0]["ylab"] in (None, [axes.get_ylabel()])  # None is R's mathematics


def test_contours_are_those_of_r(recorded, marks):
    *_, leverage, cook = next(iter(recorded["panels"].values()))
    fifth, sixth = plot(FITS["plain"](), [5, 6]).axes
    x, y = np.array([leverage["lines"][1][axis][10:90] for axis in "xy"])
    assert_allclose(np.interp(x, *marks(fifth, "contour")[0].get_data()), y, 1e-3)
    assert [[text.get_text()] for text in marks(sixth, "level")] == cook["texts"][:-1]
    x, y = marks(sixth, "contour")[3].get_xydata()[1]  # the first to reach the top
    assert_allclose(y / x, cook["lines"][1]["y"][1] / cook["lines"][1]["x"][1])


def test_arguments_shape_the_panels(marks):
    fit = lm("dist ~ speed", cars)
    assert len(plot(fit).axes) == 4
    assert plot(fit).get_suptitle() == "lm(dist ~ speed)"
    figure, given = plt.subplots(1, 2)
    names = [f"car {row}" for row in range(50)]
    options = {"id_n": 1, "labels_id": names, "add_smooth": False, "qqline": False, "main": "Cars"}
    assert plot(fit, [1, 2], ["One", "Two"], **options, ax=given) is figure
    assert [axes.get_title() for axes in given] == ["Cars\nOne", "Cars\nTwo"]
    assert [text.get_text() for text in marks(given[0], "name")] == [names[fit.residuals.abs().argmax()]]
    assert marks(figure, "smooth") == marks(figure, "line") == []
    assert marks(plot(fit, 5, id_n=0, cook_levels=[]), "contour") == []


def test_a_mean_alone_has_no_leverage_panel():
    with pytest.warns(RFormulaWarning, match="no plot no. 5"):
        assert len(plot(lm("mpg ~ 1", mtcars)).axes) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"which": 7}, "'which' must be in 1:6"),
        ({"id_n": 99}, "'id.n' must be in"),
        ({"ax": [1, 2, 3, 4]}, "invalid 'ax'"),
        ({"labels_id": ["a"]}, "invalid 'labels.id'"),
        ({"wich": 1}, "unused argument"),
    ],
)
def test_bad_arguments_are_refused_before_a_figure_opens(arguments, message):
    with pytest.raises(RFormulaError, match=message):
        plot(lm("dist ~ speed", cars), **arguments)
    assert plt.get_fignums() == []


def test_what_has_no_picture_is_refused():
    with pytest.raises(RFormulaError, match="no applicable method"):
        plot(cars)
    with pytest.raises(RFormulaError, match="not implemented yet"):
        plot(lm("cbind(mpg, hp) ~ wt", mtcars))


def test_a_crowd_is_thinned_and_keeps_its_extremes(marks):
    x, noise = np.random.default_rng(1).standard_t(4, (2, 100_000))
    fit = lm("y ~ x", pd.DataFrame({"x": x, "y": x + noise}))
    first, second, fourth = plot(fit, [1, 2, 4]).axes
    apart, shaded = marks(first, "points")[0].get_ydata(), np.exp(marks(first, "density")[0].get_array())
    assert len(apart) + np.nansum(shaded) == pytest.approx(len(x))
    assert (apart.min(), apart.max()) == (fit.residuals.min(), fit.residuals.max())
    ranked = marks(second, "points")[0].get_xydata()
    assert len(ranked) < 2000
    assert all((ranked == name.xy).all(axis=1).any() for name in marks(second, "name"))
    peaks = [spike[1, 1] for spike in marks(fourth, "spikes")[0].get_segments()]
    assert len(peaks) < 2000
    assert max(peaks) == max(name.xy[1] for name in marks(fourth, "name"))
