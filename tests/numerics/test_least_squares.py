"""Both kernels against exact rational arithmetic, on synthetic designs."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rformula import coef, deviance, fitted, lm, model_matrix, residuals, vcov
from rformula.models.linear import reduction
from rformula.numerics import triangles
from rformula.numerics.order_statistics import order_statistics

FORMULAS = [
    "y ~ x * g + h",
    "y ~ 0 + g:h + x",
    "y ~ g * h + x + I(2 * x) + z",
    "y ~ ordered(g) / poly(x, 2) + h:z",
    "y ~ year + I(year^2) + h",
    "y ~ x + I(x + 1e-5 * z) + I(x + 1e-9 * year) + g",
]


def sample(seed, rows):
    random = np.random.default_rng(seed)
    d = pd.DataFrame(random.normal(size=(rows, 3)), columns=["x", "z", "y"])
    d["g"], d["h"] = random.choice(list("abcdefgh"), rows), random.choice(list("stuvwxyz"), rows)
    d.loc[(d.g == "b") & (d.h == "t"), "h"] = "s"  # an empty cell
    return d.assign(year=random.integers(1990, 2020, rows), w=random.integers(0, 3, rows), y=d.y + d.x)


@pytest.mark.parametrize("formula", FORMULAS)
@pytest.mark.parametrize("weights", [None, "w"])
def test_cross_products_agree_with_reflections(formula, weights, monkeypatch):
    d = sample(1, 30_000)
    fast = lm(formula, d, weights=weights)
    monkeypatch.setattr(triangles, "_SMALL_WORK", np.inf)
    safe = lm(formula, d, weights=weights)
    errors = np.sqrt(np.diag(vcov(safe)))
    np.testing.assert_allclose(coef(fast) / errors, coef(safe) / errors, atol=1e-7)
    np.testing.assert_allclose(np.sqrt(np.diag(vcov(fast))), errors, rtol=1e-9)


@pytest.mark.parametrize(
    "formula", [*FORMULAS[:2], "y ~ g + x + I(2 * x) + z + offset(w)", "cbind(y, z) ~ g"]
)
@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("rows", [9, 300])
def test_small_fits_agree_with_the_general_way(formula, weights, rows, monkeypatch):
    d = sample(3, rows)
    monkeypatch.setattr(reduction, "FEW_COLUMNS", 100)
    small = lm(formula, d, weights=weights)
    monkeypatch.setattr(reduction, "FEW_COLUMNS", 0)
    general = lm(formula, d, weights=weights)
    assert type(small.solution) is not type(general.solution)
    for extract in (coef, residuals, fitted, deviance):
        np.testing.assert_allclose(extract(small), extract(general), atol=1e-8)


def exact_coefficients(x, y):
    columns = [[Fraction(value) for value in column] for column in np.column_stack([x, y]).T.tolist()]
    rows = [[sum(map(Fraction.__mul__, first, second)) for second in columns] for first in columns[:-1]]
    for place in range(len(rows)):
        pivot = [value / rows[place][place] for value in rows[place]]
        rows = [
            pivot if i == place else [a - row[place] * b for a, b in zip(row, pivot)]
            for i, row in enumerate(rows)
        ]
    return np.array([float(row[-1]) for row in rows])


@pytest.mark.parametrize("threshold", [0, np.inf])
@pytest.mark.parametrize(
    ("formula", "tolerance"),
    [
        ("y ~ year + I(year^2) + x", 1e-9),
        ("y ~ I(x + 1e6) + I(1e12 * z)", 1e-13),
        ("y ~ x + I(x + 1e-6 * z)", 1e-7),
    ],
)
def test_ill_conditioned_designs_keep_their_digits(formula, tolerance, threshold, monkeypatch):
    monkeypatch.setattr(triangles, "_SMALL_WORK", threshold)
    d = sample(2, 2100)  # a smaller fit loses the digits that R loses
    exact = exact_coefficients(model_matrix(formula, d), d.y)
    np.testing.assert_allclose(coef(lm(formula, d)), exact, rtol=tolerance * 100)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.floats(allow_nan=False) | st.sampled_from([0.0, 1.0, 1 + 2**-52]), min_size=1),
    st.integers(0, 5),
)
def test_order_statistics_are_those_of_a_sort(values, collectable):
    parts = np.array_split(np.array(values), 3)

    def each_part(work, merge):
        return merge(merge(work(parts[0]), work(parts[1])), work(parts[2]))

    assert order_statistics(each_part, np.arange(len(values)), collectable).tolist() == sorted(values)
