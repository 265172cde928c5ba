"""Fits over data, terms, samples and Tukey's intervals, against what R draws and computes."""

import os
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from rformula import (
    RFormulaError,
    RFormulaWarning,
    TukeyHSD,
    aov,
    glm,
    lm,
    plot_fit,
    plot_histogram,
    qqline,
    qqnorm,
    termplot,
)
from rformula.datasets import airquality, cars, mtcars, warpbreaks


def band_ends(band):
    """The lower limits at the two ends, and then the upper."""
    x, y = band.get_paths()[0].vertices.T
    return [pick(y[x == end]) for pick in (min, max) for end in (x.min(), x.max())]


def test_a_fit_has_the_bands_of_predict(recorded, marks):
    (axes,) = plot_fit(lm("mpg ~ log(wt) * factor(cyl) + hp", mtcars), level=0.9).axes
    expected, six = recorded["bands"], mtcars[mtcars.cyl == 6]
    assert_allclose(marks(axes, "points")[1].get_xydata(), six[["wt", "mpg"]])
    assert marks(axes, "fit")[1].get_label() == "cyl = 6"
    assert_allclose(marks(axes, "fit")[1].get_ydata()[[0, -1]], expected["confidence"][:2])
    assert_allclose(band_ends(marks(axes, "confidence")[1]), expected["confidence"][2:])
    limits = [line.get_ydata()[[0, -1]] for line in marks(axes, "prediction")[2:4]]
    assert_allclose(np.ravel(limits), expected["prediction"][2:])
    assert axes.get_xlabel() == f"wt\nheld at hp = {mtcars.hp.mean():.1f}"


def test_a_glm_is_on_the_scale_of_its_response(recorded, marks):
    figure, expected = plot_fit(glm("am ~ wt", "binomial", mtcars)), recorded["bands"]["logistic"]
    assert_allclose(marks(figure, "fit")[0].get_ydata()[[0, -1]], expected[:2], 1e-6)
    assert_allclose(band_ends(marks(figure, "confidence")[0]), expected[2:], 1e-6)
    assert marks(figure, "prediction") == []


def test_predictors_are_held_where_asked(marks):
    fit = lm("mpg ~ wt + hp + factor(cyl)", mtcars, subset="gear < 5")
    figure = plot_fit(fit, "hp", at={"cyl": 6, "wt": 3}, interval="none")
    ((grid, fitted),) = [line.get_data() for line in marks(figure, "fit")]
    assert_allclose(fitted, fit.predict({"hp": grid, "cyl": 6, "wt": 3}))
    assert marks(figure, "confidence") == []
    with pytest.raises(RFormulaError, match="not among the model's predictors"):
        plot_fit(fit, "disp")
    with pytest.raises(RFormulaError, match="no numeric predictor"):
        plot_fit(lm("breaks ~ wool", warpbreaks))


@pytest.mark.parametrize("kind", ["lm", "glm"])
def test_terms_are_those_of_r(kind, recorded, marks):
    terms, expected = "~ log(wt) + factor(cyl) + poly(hp, 2)", recorded["terms"][kind]
    fit = lm("mpg" + terms, mtcars) if kind == "lm" else glm("carb" + terms, "poisson", mtcars)
    tables, figure = termplot(fit, se=True, plot=False), termplot(fit, se=True, partial_resid=True)
    assert list(tables) == [axes.get_xlabel() for axes in figure.axes] == list(expected["tables"])
    for axes, (name, table), residuals in zip(
        figure.axes, expected["tables"].items(), expected["partial"].values()
    ):
        assert tables[name].x.tolist() == table["x"]
        assert_allclose(tables[name][["y", "se"]].T, [table["y"], table["se"]], 1e-6)
        assert_allclose(marks(axes, "points")[0].get_ydata(), residuals, 1e-6)
        upper = marks(axes, "error")[1]
        drawn = [bar[0, 1] for bar in upper.get_segments()] if name == "cyl" else upper.get_ydata()
        assert_allclose(drawn, table["y"] + 2 * np.array(table["se"]), 1e-6)
    assert len({axes.get_ylim() for axes in figure.axes}) == 1


def test_terms_are_chosen(marks):
    fit = lm("Ozone ~ log(Wind) * Temp", airquality, na_action="na.exclude")
    (axes,) = termplot(fit, terms=1, transform_x=True, partial_resid=True).axes
    assert_allclose(marks(axes, "points")[0].get_xdata(), np.log(airquality.Wind[airquality.Ozone.notna()]))
    with pytest.warns(RFormulaWarning, match="interactions"):
        assert len(termplot(fit).axes) == 2


def test_a_line_joins_the_latest_qq_plot(recorded, marks):
    with pytest.raises(RFormulaError, match="has not been called yet"):
        qqline(airquality.Ozone)
    figure, expected = qqnorm(airquality.Ozone), recorded["qq"]
    assert qqline(airquality.Ozone) is figure
    points = np.sort([expected["points"][0][axis] for axis in "xy"])[:, : airquality.Ozone.count()]
    assert_allclose(marks(figure, "points")[0].get_data(), points)
    line = marks(figure, "line")[0]
    assert_allclose(np.polyfit(*zip(line.get_xy1(), line.get_xy2()), 1)[::-1], expected["slopes"][0])


def test_histograms_have_the_classes_of_r(recorded, marks):
    axes = plot_histogram(cars.dist).axes[0]
    assert axes.get_title() == "Histogram of cars$dist"
    assert_allclose(marks(axes, "gaussian")[0].get_ydata()[[0, -1]], recorded["gaussian"])
    for case in recorded["histograms"]:
        axes.clear()
        plot_histogram(mtcars[case["column"][0]], *case["rule"], True, right=case["right"] == [1], ax=axes)
        bars = marks(axes, "bars")[-1].get_data()
        assert_allclose(bars.edges, case["breaks"])
        assert_allclose(bars.values, case["counts"])
    with pytest.raises(RFormulaError, match="not counted"):
        plot_histogram(cars.dist, [0, 50])


def test_tukey_intervals(recorded, marks):
    (axes,) = TukeyHSD(aov("breaks ~ tension", warpbreaks), conf_level=0.9).plot().axes
    expected = recorded["tukey"]
    ends = np.array(marks(axes, "intervals")[0].get_segments())[..., 0]
    assert_allclose(ends.T, [expected["lwr"], expected["upr"]])
    assert_allclose(marks(axes, "diff")[0].get_offsets()[:, 0], expected["diff"])
    assert [text.get_text() for text in axes.get_yticklabels()] == expected["rows"]
    assert axes.get_title() == expected["titles"][-1]["main"][0].strip()
    assert [axes.get_xlabel()] == expected["titles"][-1]["xlab"]


def test_matplotlib_is_imported_only_to_draw():
    code = "import sys, rformula; rformula.lowess([1, 2]); sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_notebook_shows_each_picture_once():
    from jupyter_client.manager import start_new_kernel

    def images(code):
        shown = []
        reply = client.execute_interactive(code, output_hook=shown.append, timeout=60)
        assert reply["content"]["status"] == "ok"
        return sum("image/png" in message["content"].get("data", ()) for message in shown)

    manager, client = start_new_kernel(env={k: v for k, v in os.environ.items() if k != "MPLBACKEND"})
    try:
        images("from rformula import *; y = [1, 3, 2, 7, 5, 9]; fit = lm('y ~ seq_along(y)')")
        cells = [
            "plot(fit, 1)",
            "figure = fit.plot(1)",
            "figure",
            "qqnorm(y); qqline(y)",
            "import matplotlib.pyplot as plt; qqnorm(y, ax=plt.subplots()[1])",
        ]
        assert [images(cell) for cell in cells] == [1] * len(cells)
        assert images("qqnorm(y); plot_histogram(y)") == 2
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
