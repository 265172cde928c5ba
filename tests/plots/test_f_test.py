import numpy as np
import pytest
from matplotlib import pyplot

from rformula import RFormulaError, f_test, plot, runif, seeded
from rformula.datasets import mtcars

TEST = f_test("mpg ~ wt", "mpg ~ wt + qsec + drat + am", mtcars)


def area(shading):
    x, y = shading.get_paths()[0].vertices.T
    return abs(np.trapezoid(y, x))


def test_the_shaded_areas_are_the_two_errors():
    density, _ = TEST.plot(0.7).axes
    assert list(map(area, density.collections)) == pytest.approx([0.05, 1 - TEST.power(0.7)], abs=0.003)
    assert [line.get_xdata()[0] for line in density.lines[-2:]] == [TEST.critical, TEST.F]


def test_the_histogram_is_of_the_chosen_coefficient():
    _, histogram = plot(TEST, nsim=500, seed=3, term="drat").axes
    draws, edges = TEST.simulate(500, seed=3)["drat"], histogram.patches[0].get_xy()[:, 0]
    assert (edges.min(), edges.max()) == pytest.approx((draws.min(), draws.max()))
    assert histogram.lines[0].get_xdata()[0] == pytest.approx(TEST.full.coefficients["drat"])


@pytest.mark.parametrize("count", [1, 2])
def test_draws_on_the_given_axes_and_leaves_the_stream(count):
    figure, axes = pyplot.subplots(1, count)
    with seeded(1):
        assert TEST.plot(ax=axes) is figure
        after = runif(1)
    with seeded(1):
        assert runif(1) == after
    assert all(own.has_data() for own in figure.axes)


@pytest.mark.parametrize("arguments", [{"term": "wt"}, {"coefficients": [1, 2]}, {"nsim": 0}, {"bins": 3}])
def test_a_refusal_leaves_no_figure(arguments):
    with pytest.raises(RFormulaError):
        TEST.plot(**arguments)
    assert pyplot.get_fignums() == []
