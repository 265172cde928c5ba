"""Identities that car's, lmtest's and sandwich's results must obey, on synthetic data."""

import pickle

import numpy as np
import pandas as pd
import pytest

import rformula as rf


def synthetic(seed: int, rows: int = 60) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.normal(size=(rows, 3)), columns=["x", "z", "y"])
    return data.assign(g=rng.choice(list("abc"), rows), firm=rng.integers(0, 9, rows), k=rng.poisson(3, rows))


@pytest.mark.parametrize("rows", [60, 50_000])
def test_the_sandwich_of_blocks_is_that_of_the_whole_matrix(rows: int) -> None:
    fit = rf.lm("y ~ x * g + z", synthetic(1, rows))
    x, residuals = np.asarray(rf.model_matrix(fit)), rf.residuals(fit).to_numpy()
    halves = np.linalg.pinv(x)
    leverages = np.einsum("ij,ji->i", x, halves)
    expected = (halves * (residuals / (1 - leverages)) ** 2) @ halves.T
    np.testing.assert_allclose(rf.vcovHC(fit), expected, atol=1e-10 * expected.max())


@pytest.mark.parametrize("seed", range(3))
def test_clustered_hc3_is_the_jackknife(seed: int) -> None:
    data = synthetic(seed)
    fit, firms = rf.lm("y ~ x + z", data), data["firm"].unique()
    moves = np.array([rf.coef(rf.lm("y ~ x + z", data[data.firm != own])) - rf.coef(fit) for own in firms])
    np.testing.assert_allclose(rf.vcovCL(fit, "~firm", type="HC3"), moves.T @ moves)


@pytest.mark.parametrize("lag", [0, 1, 7])
def test_moving_sums_give_bartletts_weights(lag: int) -> None:
    fit = rf.glm("k ~ x + z", data=synthetic(lag), family="poisson")
    scores, rows = rf.estfun(fit).to_numpy(), np.arange(60)
    weights = np.maximum(1 - np.abs(rows - rows[:, None]) / (lag + 1), 0)
    meat = rf.NeweyWest(fit, lag=lag, prewhite=False, sandwich=False)
    np.testing.assert_allclose(meat, scores.T @ weights @ scores / 60)


@pytest.mark.parametrize("seed", range(3))
def test_every_way_to_test_a_term_agrees(seed: int) -> None:
    fit = rf.lm("y ~ g + x + z", synthetic(seed))
    expected = rf.anova(rf.update(fit, ". ~ . - g"), fit)["2", "F"]
    assert rf.Anova(fit)["g", "F value"] == pytest.approx(expected)
    assert rf.Anova(fit, type=3, vcov=rf.vcov)["g", "F"] == pytest.approx(expected)
    assert rf.waldtest(fit, "g")["2", "F"] == pytest.approx(expected)
    assert rf.linearHypothesis(fit, ["gb = gc", "gc"])["2", "F"] == pytest.approx(expected)


def test_clusters_may_be_spelt_in_any_way_and_align_by_label() -> None:
    data = synthetic(4)
    data.loc[[3, 17], "x"] = np.nan
    fit = rf.lm("y ~ x", data)
    expected = rf.vcovCL(fit, "~firm + k")
    shuffled = data.sample(frac=1, random_state=1)
    for cluster in (shuffled[["firm", "k"]], [data.firm, data.k.tolist()], data[["firm", "k"]].to_numpy()):
        np.testing.assert_allclose(rf.vcovCL(fit, cluster), expected)


def test_a_covariance_may_be_given_in_any_way() -> None:
    fit = rf.lm("y ~ x + g", synthetic(5))
    matrix = rf.vcovHC(fit, "HC1")
    expected = str(rf.coeftest(fit, matrix))
    assert str(rf.coeftest(fit, vcov_=matrix.to_numpy())) == expected
    assert str(rf.coeftest(fit, vcov=matrix.iloc[::-1, ::-1])) == expected
    assert str(rf.coeftest(fit, rf.vcovHC, type="HC1")) == expected
    assert str(rf.coeftest(fit, lambda own: rf.vcovHC(own, "HC1"))) == expected
    with pytest.raises(rf.RFormulaError, match="unused argument"):
        rf.coeftest(fit, matrix, type="HC1")


def test_results_survive_pickling() -> None:
    fit = rf.lm("y ~ x + g", synthetic(6))
    for result in (rf.coeftest(fit), rf.ncvTest(fit), rf.outlierTest(fit), rf.linearHypothesis(fit, "x")):
        assert str(pickle.loads(pickle.dumps(result))) == str(result)


def test_augment_adds_up_and_leaves_the_data_alone() -> None:
    data = synthetic(7)
    data.loc[5, "x"] = np.nan
    before, fit = data.copy(), rf.lm("y ~ x + g", data, na_action="na.exclude")
    rows = rf.augment(fit, data).dropna()
    np.testing.assert_allclose(rows[".fitted"] + rows[".resid"], rows["y"])
    assert rows[".hat"].sum() == pytest.approx(fit.rank)
    assert rf.augment(fit, data)[".fitted"].isna().tolist() == data["x"].isna().tolist()
    pd.testing.assert_frame_equal(data, before)


@pytest.mark.skipif(np.finfo(np.longdouble).eps == np.finfo(float).eps, reason="needs a longer type")
def test_the_exact_durbin_watson_p_value_is_not_lost_to_cancellation() -> None:
    data = synthetic(16, 99)
    forwards, backwards = (rf.dwtest("y ~ x + g", data=rows).p_value for rows in (data, data[::-1]))
    assert forwards == pytest.approx(backwards, abs=1e-6)


@pytest.mark.parametrize(
    "code",
    [
        "vcovHC(lm(cbind(mpg, hp) ~ wt, mtcars))",
        "coeftest(rlm(mpg ~ wt, mtcars))",
        "vif(lm(mpg ~ wt + hp, mtcars), type = 'predictor')",
        "tidy(prcomp(cars))",
        "tidy(table(mtcars$am))",
    ],
)
def test_a_script_cannot_catch_the_refusal_of_what_r_would_do(code: str) -> None:
    with pytest.raises(rf.RFormulaError, match="supported"):
        rf.run(f"try({code})")


@pytest.mark.parametrize(
    ("function", "argument"),
    [
        (rf.NeweyWest, "lag"),
        (rf.NeweyWest, "prewhite"),
        (rf.bgtest, "order"),
        (rf.coeftest, "df"),
        (rf.dwtest, "iterations"),
        (rf.dwtest, "tol"),
        (rf.Anova, "type"),
    ],
)
@pytest.mark.parametrize("value", [[], np.nan])
def test_a_bad_setting_is_named(function, argument: str, value: object) -> None:
    with pytest.raises(rf.RFormulaError, match=f"'{argument}'"):
        function(rf.lm("y ~ x", synthetic(8)), **{argument: value})


@pytest.mark.parametrize("function", [rf.bptest, rf.hccm, rf.NeweyWest, rf.outlierTest, rf.augment])
def test_a_fit_with_no_weight_is_refused(function) -> None:
    with pytest.raises(rf.RFormulaError, match="All the weights are zero"):
        function(rf.lm("y ~ x", synthetic(9), weights="0 * k"))
