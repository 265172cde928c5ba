import json
import pickle
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from rformula import RFormulaError, RFormulaWarning, anova, cor_test, f_test, glm, lm, rnorm, seeded, summary
from rformula.datasets import airquality, mtcars

CARS = mtcars.assign(w=mtcars.carb.mask(np.isin(np.arange(32), [2, 8]), 0), twice=2 * mtcars.wt)
RECORDED = list(map(json.loads, (Path(__file__).parent / "f_test.jsonl").read_text().splitlines()))
TWO_ADDED = f_test("mpg ~ wt", "mpg ~ wt + qsec + drat", mtcars)


def synthetic(rows, seed):
    random = np.random.default_rng(seed)
    x, z, noise = random.normal(size=(3, rows))
    groups, weights = random.choice(list("abcd"), rows), random.uniform(0.5, 2, rows)
    return pd.DataFrame({"x": x, "z": z, "g": groups, "w": weights, "y": 0.3 * x + noise})


@pytest.mark.parametrize("case", RECORDED, ids=lambda case: f"{case['reduced']} in {case['full']}")
def test_agrees_with_r_and_its_loop(case):
    test = f_test(case["reduced"], case["full"], CARS, weights=case["weights"])
    assert [test.sse_reduced, test.sse_full] == approx(case["sse"])
    assert list(test.df) == case["df"]
    for field in ("F", "p_value", "critical"):
        assert getattr(test, field) == approx(case[field], rel=1e-9, abs=0)
    assert test.rho_squared == approx(1 - case["sse"][1] / case["sse"][0])
    assert test.reject is (case["p_value"] < 0.05)
    true = test.null_value if case["coefficients"] is None else case["coefficients"]
    assert test.power(true) == approx(case["power"])
    with seeded(7):
        draws = test.simulate(4, coefficients=case["coefficients"])
        assert rnorm(1) == approx(case["next_draw"])
    assert list(draws) == ["F", *case["added"]]
    assert draws.to_numpy() == approx(np.array(case["draws"]), rel=1e-9)


@pytest.mark.parametrize("coefficients", [None, [0.2, 0.3, -0.2, 0.4], 0.5])
def test_size_and_power_agree_with_theory(coefficients):
    test, count = f_test("y ~ x", "y ~ x + z + g", synthetic(40, 1), 0.1, weights="w"), 60_000
    draws = test.simulate(count, seed=2, coefficients=coefficients)
    chance = test.alpha if coefficients is None else test.power(coefficients)
    assert (draws["F"] > test.critical).mean() == approx(
        chance, abs=4 * np.sqrt(chance * (1 - chance) / count)
    )
    assert draws.mean().to_numpy()[1:] == approx(np.broadcast_to(coefficients or 0, 4), abs=0.01)


@pytest.mark.parametrize("seed", range(10))
def test_f_is_t_squared_and_the_correlation_test(seed):
    d = synthetic(5 + 7 * seed, seed)
    test, correlation = f_test("y ~ 1", "y ~ x", d), cor_test(d.x, d.y)
    slope = summary(lm("y ~ x", d)).coefficients.loc["x"]
    assert [slope["t value"] ** 2, correlation.statistic**2] == approx([test.F] * 2)
    assert [slope["Pr(>|t|)"], correlation.p_value] == approx([test.p_value] * 2)
    assert test.rho_squared == approx(correlation.estimate**2)


@pytest.mark.parametrize("full", ["y ~ x + g + z", "y ~ poly(x, 1) + g + z"])
def test_many_rows_give_what_refitting_gives(full):
    d = synthetic(70_000, 3)
    test = f_test("y ~ x + g", full, d, weights="w")
    with seeded(4):
        for row in test.simulate(2, seed=4).to_numpy():
            spread = summary(test.reduced).sigma / np.sqrt(d.w)
            drawn = d.assign(y=test.reduced.fitted_values + spread * rnorm(len(d)))
            fits = lm("y ~ x + g", drawn, weights="w"), lm(full, drawn, weights="w")
            assert row == approx([anova(*fits)["F"].iloc[1], fits[1].coefficients["z"]])


@pytest.mark.parametrize(("rows", "count"), [(30, 100_000), (100_000, 30)])
def test_memory_is_bounded(rows, count):
    test = f_test("y ~ x", "y ~ x * g + z", synthetic(rows, 5))
    tracemalloc.start()
    draws = test.simulate(count, seed=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak - draws.to_numpy().nbytes < 8e6  # the responses together take 24 MB


def test_coefficients_in_every_form():
    named = {"drat": 2, "qsec": 0.5}
    for form in (named, pd.Series(named), (0.5, 2), np.array([0.5, 2]), pd.Series([0.5, 2])):
        assert TWO_ADDED.power(form) == TWO_ADDED.power([0.5, 2])
    assert (
        TWO_ADDED.power(0.5)
        == TWO_ADDED.power([0.5, 0.5])
        == approx(TWO_ADDED.power(1, 2 * summary(TWO_ADDED.full).sigma))
    )
    assert TWO_ADDED.power(0) == approx(0.05)
    assert TWO_ADDED.power(1e200) == 1


def test_a_recoded_model_adds_differences():
    test = f_test("mpg ~ 1", "mpg ~ 0 + factor(cyl)", mtcars)
    means = test.full.coefficients.to_numpy()
    assert test.estimate.to_numpy() == approx(means[:2] - means[2])
    assert "when added to the reduced model" in str(test)
    assert f_test("mpg ~ wt", "mpg ~ poly(wt, 2)", mtcars).only_appends


def test_an_offset_fixes_only_its_own_coefficient():
    test = f_test("mpg ~ offset(-4 * wt)", "mpg ~ wt + hp", mtcars)
    assert test.null_value.tolist() == approx([-4, 0], abs=0, rel=1e-9)


def test_formulas_use_common_rows():
    with pytest.warns(RFormulaWarning, match="5 rows with missing values dropped"):
        test = f_test("Ozone ~ Wind", "Ozone ~ Wind + Solar.R", airquality)
    assert test.df == (1, len(airquality.dropna()) - 3)


def test_rows_are_matched_by_label():
    shuffled = f_test(lm("mpg ~ wt", mtcars.sort_values("hp")), lm("mpg ~ wt + qsec + drat", mtcars))
    assert str(shuffled) == str(TWO_ADDED)


def test_names_come_from_the_caller_or_env():
    y, F = mtcars.mpg, mtcars.wt
    test = f_test("y ~ 1", "y ~ F")
    assert test.F == f_test("y ~ 1", "y ~ x", env={"y": y, "x": F}).F
    assert list(test.simulate(1, seed=1)) == ["F", "F.1"]


def test_prints_the_figures_of_anova_and_survives_pickling():
    table = anova("mpg ~ wt", "mpg ~ wt + qsec + drat", data=mtcars)
    copy = pickle.loads(pickle.dumps(TWO_ADDED))
    line = f"F = {table['F'].iloc[1]:.5g}, num df = 2, denom df = 28, p-value = {table['Pr(>F)'].iloc[1]:.4g}"
    assert line in str(copy).splitlines()
    assert "so the reduced model is rejected" in str(copy)
    assert copy.simulate(3, seed=1).equals(TWO_ADDED.simulate(3, seed=1))


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: f_test("mpg ~ hp", "mpg ~ wt + qsec", mtcars), "not nested\n.*'hp'"),
        (lambda: f_test("mpg ~ wt + hp", "mpg ~ wt", mtcars), "smaller model first"),
        (lambda: f_test("mpg ~ 1", "mpg ~ 0 + wt + hp", mtcars), "not nested\n.*Intercept"),
        (lambda: f_test("mpg ~ offset(hp)", "mpg ~ wt", mtcars), "offsets differ"),
        (lambda: f_test("mpg ~ wt", "mpg ~ wt + twice", CARS), "adds nothing"),
        (lambda: f_test("mpg ~ 1", "log(mpg) ~ wt", mtcars), "same response"),
        (lambda: f_test("mpg ~ 1", "mpg ~ wt", mtcars[1:3]), "degrees of freedom are 0"),
        (lambda: f_test("mpg ~ 1", "mpg ~ wt", mtcars, 5), "'alpha'"),
        (lambda: f_test("mpg ~ 1", TWO_ADDED.full), "either formulas or fits"),
        (lambda: f_test(TWO_ADDED.reduced, TWO_ADDED.full, mtcars), r"unused argument \(data\)"),
        (lambda: f_test(lm("mpg ~ wt", CARS.assign(wt=CARS.hp)), TWO_ADDED.full), "not nested"),
        (lambda: f_test(lm("mpg ~ wt", CARS.assign(mpg=CARS.hp)), TWO_ADDED.full), "same response"),
        (lambda: f_test(lm("mpg ~ wt", CARS, weights="hp"), TWO_ADDED.full), "same weights"),
        (lambda: f_test(lm("mpg ~ wt", CARS[1:]), TWO_ADDED.full), "same size of dataset"),
        (lambda: f_test(lm("mpg ~ 1", CARS[1:]), lm("mpg ~ wt", CARS[:-1])), "same rows\nRow Mazda RX4 is"),
        (lambda: f_test(glm("mpg ~ 1", data=CARS), TWO_ADDED.full), "class glm"),
        (lambda: f_test("cbind(mpg, hp) ~ 1", "cbind(mpg, hp) ~ wt", CARS), "one response"),
        (lambda: TWO_ADDED.power([1, 2, 3]), "length 3, not 2"),
        (lambda: TWO_ADDED.power({"qsec": 1}), "one value for 'drat'"),
        (lambda: TWO_ADDED.power({"qsec": 1, "dart": 1}), "Did you mean 'drat'"),
        (lambda: TWO_ADDED.power([1, np.nan]), "finite numbers"),
        (lambda: TWO_ADDED.power("qsec"), "finite numbers"),
        (lambda: TWO_ADDED.power(1, sigma=0), "'sigma'"),
        (lambda: TWO_ADDED.simulate(2.5), "'nsim'"),
        (lambda: TWO_ADDED.simulate(1e12), "cannot allocate"),
    ],
)
def test_refusals_say_why(attempt, cause):
    with pytest.raises(RFormulaError, match=cause):
        attempt()
