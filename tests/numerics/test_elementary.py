"""Short arrays get the C library's last bit, which is also that of Python's `math`."""

import math

import numpy as np
import pytest

from rformula.numerics import elementary

VALUES = np.random.default_rng(3).uniform(0.01, 1.5, 5000)


@pytest.mark.parametrize("name", ["exp", "log", "expm1", "tan", "atan"])
def test_a_function_is_exact_when_short_and_close_when_long(name):
    function, expected = getattr(elementary, name), list(map(getattr(math, name), VALUES))
    assert function(VALUES[:2000]).tolist() == expected[:2000]
    np.testing.assert_allclose(function(VALUES), expected, rtol=1e-14)


def test_a_power_is_exact_when_short():
    assert elementary.power(VALUES[:2000], 1.5).tolist() == [math.pow(value, 1.5) for value in VALUES[:2000]]
