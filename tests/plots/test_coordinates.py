"""The numbers behind the pictures, against R's."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from rformula import RFormulaError, lowess, ppoints, pretty, qqnorm
from rformula.datasets import airquality, cars


def test_lowess(recorded):
    for case in recorded["smooths"]:
        found = lowess(case["x"], case["y"], *case["f"], *case["iter"], *case["delta"])
        assert_allclose(found.y, case["smooth"], 1e-7, 1e-9)


def test_lowess_on_points_enough_to_be_condensed(recorded):
    i = np.arange(1, 200_001)
    found = lowess(i * 0.618034 % 1 * (i % 7), np.sin(i) ** 5 + np.sqrt(i % 7))
    assert_allclose(found.y[::5000], recorded["long"], 1e-8)


def test_lowess_keeps_a_line():
    random = np.random.default_rng(2)
    for size in (10, 1000, 30_000):
        x = random.uniform(size=size) + 1000
        found = lowess(x, 3 * x - 2, f=random.uniform(0.5, 1))
        assert_allclose(found.y, 3 * found.x - 2, 1e-10)


def test_lowess_takes_a_table_or_one_vector():
    assert_allclose(lowess(cars).y, lowess(cars.to_numpy()).y)
    assert_allclose(lowess(cars.dist).y, lowess(range(1, 51), cars.dist).y)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"y": [1]}, "lengths differ"), ({"f": 0}, "'f' must"), ({"y": [1, np.nan]}, "invalid input")],
)
def test_lowess_refuses(arguments, message):
    with pytest.raises(RFormulaError, match=message):
        lowess([1, 2], **arguments)


def test_pretty(recorded):
    for case in recorded["pretty"]:
        assert_allclose(pretty(case["x"], *case["n"]), case["breaks"], 1e-9, 1e-12)
    with pytest.raises(RFormulaError, match="too large"):
        pretty([-1e308, 1e308])


def test_plotting_positions(recorded):
    for expected in recorded["ppoints"]:
        assert_allclose(ppoints(len(expected)), expected)
    found = qqnorm(airquality.Ozone, plot_it=False)
    for axis in "xy":
        assert_allclose(found[axis], recorded["qq"]["points"][0][axis])
