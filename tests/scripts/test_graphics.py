"""What scripts draw, read back from matplotlib and compared with numbers worked out in another way."""

import sys

import numpy as np
import pytest

from rformula import RFormulaWarning, datasets, lm, run, summary
from rformula.scripts.commands.graphics import devices, rendering

pytest.importorskip("matplotlib")
CARS, MTCARS = datasets.cars, datasets.mtcars


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def drawn(monkeypatch):
    """Runs a script, and gives the axes on each of its pages."""

    def draw(code):
        written = []
        monkeypatch.setattr(devices, "write_pages", lambda *arguments: written.append(arguments))
        run(code)
        return [rendering.figure_of(page, output).axes for pages, output in written for page in pages]

    return draw


def points(axes):
    return np.concatenate([each.get_offsets() for each in axes.collections if len(each.get_sizes())])


def lines(axes):
    """Those in the data's coordinates, and so not the box or the ticks."""
    return [line.get_xydata() for line in axes.lines if line.get_transform() == axes.transData]


def shapes(axes):
    return [
        path.vertices for each in axes.collections if not len(each.get_sizes()) for path in each.get_paths()
    ]


def words(axes):
    return {text.get_text() for text in axes.texts}


def test_a_scatter_plot_has_its_points_titles_and_fitted_line(drawn):
    [[axes]] = drawn("plot(dist ~ speed, cars, main = 'Stopping'); abline(lm(dist ~ speed, cars))")
    np.testing.assert_array_equal(points(axes), CARS)
    assert {"speed", "dist", "Stopping", "120"} <= words(axes)
    np.testing.assert_allclose(np.polyfit(*lines(axes)[0].T, 1), np.polyfit(CARS.speed, CARS.dist, 1))


def test_a_subset_keeps_each_colour_with_its_row(drawn):
    [[axes]] = drawn("plot(mpg ~ wt, mtcars, subset = hp > 150, col = c('blue', 'red')[am + 1])")
    chosen = MTCARS[MTCARS.hp > 150]
    np.testing.assert_array_equal(points(axes), chosen[["wt", "mpg"]])
    np.testing.assert_array_equal(axes.collections[0].get_edgecolors()[:, 0], chosen.am)


def test_logarithmic_axes_place_the_data_and_what_is_added(drawn):
    [[axes]] = drawn("plot(c(1, 10, 1000), 1:3, log = 'x'); lines(c(10, 100), 1:2)")
    np.testing.assert_allclose(points(axes)[:, 0], [0, 1, 3])
    np.testing.assert_allclose(lines(axes)[0], [[1, 1], [2, 2]])


def test_a_histogram_of_densities_has_the_area_of_each_class(drawn):
    [[axes]] = drawn("hist(cars$dist, breaks = c(0, 25, 45, 125))")
    areas = [np.ptp(corners, axis=0).prod() for corners in shapes(axes)]
    np.testing.assert_allclose(areas, np.histogram(CARS.dist, [0, 25, 45, 125])[0] / len(CARS))


def test_boxes_span_the_hinges_and_leave_out_the_outlier(drawn):
    [[axes]] = drawn("boxplot(list(low = c(1:8, 40), high = 11:15))")
    assert [(box[:, 1].min(), box[:, 1].max()) for box in shapes(axes)] == [(3, 7), (12, 14)]
    assert points(axes).tolist() == [[1, 40]]
    assert {"low", "high"} <= words(axes)


def test_stacked_bars_rest_on_one_another(drawn):
    [[axes]] = drawn("barplot(matrix(1:4, 2))")
    assert [(bar[:, 1].min(), bar[:, 1].max()) for bar in shapes(axes)] == [(0, 1), (1, 3), (0, 3), (3, 7)]


def test_slices_have_the_shares_of_the_pie(drawn):
    [[axes]] = drawn("pie(c(a = 1, b = 2, c = 5))")
    np.testing.assert_allclose([wedge.theta2 - wedge.theta1 for wedge in axes.patches], [45, 90, 225])
    assert words(axes) == {"a", "b", "c"}


def test_the_tiles_of_a_mosaic_have_the_areas_of_the_counts(drawn):
    [[axes]] = drawn("mosaicplot(~ cyl + am + vs, mtcars)")
    areas = np.array([np.ptp(corners, axis=0).prod() for corners in shapes(axes)])
    counts = np.histogramdd(MTCARS[["cyl", "am", "vs"]].to_numpy(), (3, 2, 2))[0].ravel()
    np.testing.assert_allclose(areas / areas.sum(), counts / len(MTCARS), atol=1e-12)


def test_a_legend_shows_an_open_symbol(drawn):
    [[axes]] = drawn("plot(1:3); legend('top', legend = 'open', pch = 2, col = 'blue')")
    [key] = axes.artists[0].get_lines()
    assert (key.get_markeredgecolor(), key.get_markerfacecolor()[3]) == ((0, 0, 1, 1), 0)


def test_dates_are_ticked_by_the_calendar(drawn):
    [[axes]] = drawn("plot(as.Date('2020-02-10') + 0:150, 0:150)")
    assert {"Mar", "Apr", "May", "Jun", "Jul"} <= words(axes)


def test_a_surface_is_seen_from_the_given_angles(drawn):
    [[axes]] = drawn("persp(volcano, theta = 90, phi = 40)")
    [space] = axes.child_axes
    assert (space.azim, space.elev, space.get_zlim()) == (0, 40, (94, 195))


def test_a_crowd_is_thinned_and_keeps_its_extremes(drawn):
    [[axes]] = drawn("x <- 1:1e5; y <- replace(sin(x / 1e4), 777, 5); plot(x, y, type = 'o')")
    for shown in (points(axes), *lines(axes)):
        assert len(shown) < 5000
        assert [777, 5] in shown.tolist()


def test_an_interaction_plot_joins_the_means_of_the_cells(drawn):
    [[axes]] = drawn("with(ToothGrowth, interaction.plot(dose, supp, len))")
    means = datasets.ToothGrowth.groupby(["supp", "dose"], observed=True)["len"].mean()
    np.testing.assert_allclose(np.concatenate(lines(axes))[:, 1], means)


def test_each_cell_of_pairs_has_its_column_across_and_its_row_up(drawn):
    [page] = drawn("pairs(trees)")
    cells = [points(axes) for axes in page if axes.collections]
    assert len(cells) == 6
    np.testing.assert_array_equal(cells[0], datasets.trees[["Girth", "Height"]])


def test_an_added_variable_plot_has_the_slope_of_the_full_model(drawn):
    [[axes]] = drawn("avPlot(lm(mpg ~ wt + hp, mtcars), 'wt')")
    design = np.column_stack([np.ones(len(MTCARS)), MTCARS.wt, MTCARS.hp])
    slope = np.linalg.lstsq(design, MTCARS.mpg, rcond=None)[0][1]
    np.testing.assert_allclose([np.polyfit(*each.T, 1)[0] for each in (points(axes), *lines(axes))], slope)


@pytest.mark.parametrize(("model", "weights"), [("mpg ~ wt + hp", "carb"), ("mpg ~ wt + hp - 1", None)])
def test_curvature_is_the_t_value_of_the_square_even_where_that_of_car_is_not(model, weights):
    found = run(f"t <- residualPlot(lm({model}, mtcars, weights = {weights or 'NULL'}), 'wt')")["t"]
    wider = summary(lm(f"{model} + I(wt^2)", MTCARS, weights=weights)).coefficients
    np.testing.assert_allclose(found, wider.iloc[-1, 2:])


def test_a_diagnostic_panel_that_r_leaves_out_is_left_out(drawn):
    with pytest.warns(RFormulaWarning, match="no plot no. 5"):
        assert len(drawn("plot(lm(mpg ~ 1, mtcars))")) == 3


def test_plots_fill_the_grid_and_then_start_a_page(drawn):
    found = drawn("par(mfrow = c(2, 2)); plot(cars); plot(lm(dist ~ speed, cars))")
    assert [len(page) for page in found] == [4, 1]
    assert found[1][0].get_title() == "Residuals vs Leverage"


def test_devices_write_their_files(tmp_path):
    run("plot(1:3); png('page%d.png'); hist(rivers); qqnorm(rivers); invisible(dev.off())")
    starts = {path.name: path.read_bytes()[:4] for path in tmp_path.iterdir()}
    assert starts == {"Rplots.pdf": b"%PDF", "page1.png": b"\x89PNG", "page2.png": b"\x89PNG"}


def test_a_plot_that_we_lack_costs_one_notice(capsys):
    run("stars(mtcars); stars(trees); abline(h = 0); cat('on')")
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("stars()")) == ("on", 1)


def test_an_argument_with_no_effect_is_named(capsys):
    run("pdf(NULL); hist(rivers, br = 5, col = 2, lend = 1); plot(dist ~ speed, data = cars, las = 1)")
    assert capsys.readouterr().err == "rformula: 'lend' has no effect in hist()\n"


def test_without_matplotlib_a_script_prints_the_same(capsys, monkeypatch, tmp_path):
    code = """fit <- lm(dist ~ speed, cars); plot(fit); termplot(fit)
    plot(TukeyHSD(aov(weight ~ group, PlantGrowth)))
    hist(cars$dist)$counts; legend("top", legend = "a"); qqPlot(fit); contour(volcano); dev.off()"""
    run(f"pdf(NULL); {code}")
    expected = capsys.readouterr().out
    for name in [name for name in sys.modules if name.startswith("matplotlib")]:
        monkeypatch.setitem(sys.modules, name, None)
    run(code)
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("without matplotlib")) == (expected, 1)
    assert not list(tmp_path.iterdir())
