"""The quick answers for single numbers are those of the full functions."""

import itertools
import warnings

import numpy as np
import pytest

from rformula import run
from rformula.scripts.shortcuts import SHORTCUTS

NUMBERS = "0, -0, 1, -7, 2.5, 3L, 0L, -4L, 2147483647L, 1e308, 1e-320, 2^60, NA, NA_integer_, NaN, Inf, TRUE"


@pytest.mark.parametrize("operator", [name for name in SHORTCUTS if name[0] != "["])
def test_an_operator_agrees_with_its_call_through_do_call(operator):
    pairs = itertools.product(NUMBERS.split(", "), repeat=2)
    checks = (
        f'{{ a <- ({x}) {operator} ({y}); b <- do.call("{operator}", list({x}, {y}))\n'
        "identical(a, b) && identical(1 / a, 1 / b) }"
        for x, y in pairs
    )
    with warnings.catch_warnings(action="ignore"):
        assert np.all(run(f"same <- c({', '.join(checks)})")["same"])


@pytest.mark.parametrize("operator", ["[", "[["])
@pytest.mark.parametrize(
    "x", ["c(1.5, NA)", "c('a', 'b')", "list(NULL, 1:2)", "matrix(1:2)", "c(a = 1, b = 2)"]
)
def test_an_element_agrees_with_its_call_through_do_call(operator, x):
    check = f'identical(`{operator}`(x, i), do.call("{operator}", list(x, i)))'
    assert np.all(run(f"x <- {x}; same <- sapply(list(1, 2L, 1.9, -1), function(i) {check})")["same"])
