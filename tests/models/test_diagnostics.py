"""The one-pass deletion measures against fits that really leave a row out. All data is synthetic."""

import pickle

import numpy as np
import pandas as pd
import pytest

import rformula as rf
from rformula.models.generalized import estimation
from rformula.models.linear import reduction

FORMULA = "y ~ x * g + I(2 * x)"


def synthetic(seed, rows=40):
    rng = np.random.default_rng(seed)
    numbers = {"y": rng.normal(size=rows), "x": rng.normal(size=rows), "w": rng.uniform(0.5, 2, rows)}
    return pd.DataFrame({**numbers, "g": np.resize(list("abc"), rows)})


@pytest.mark.parametrize("seed", range(4))
def test_measures_match_refitting(seed):
    data = synthetic(seed)
    fit, without = (rf.lm(FORMULA, rows, weights="w") for rows in (data, data.drop(seed)))
    assert rf.dfbeta(fit).loc[seed].tolist() == pytest.approx(
        (rf.coef(fit) - rf.coef(without)).dropna().tolist()
    )
    assert rf.lm_influence(fit).sigma[seed] == pytest.approx(rf.sigma(without))
    smaller, whole = (np.linalg.det(rf.vcov(own, complete=False)) for own in (without, fit))
    assert rf.covratio(fit)[seed] == pytest.approx(smaller / whole)


def test_leverages_over_many_blocks():
    fit = rf.lm(FORMULA, synthetic(0, 50_000))
    np.testing.assert_allclose(rf.hatvalues(fit), rf.hat(rf.model_matrix(fit), intercept=False))
    assert rf.hatvalues(fit).sum() == pytest.approx(fit.rank)


@pytest.mark.parametrize("fitter", [rf.lm, rf.glm])
def test_small_and_large_fits_give_the_same_measures(fitter, monkeypatch):
    data = synthetic(4)
    data.loc[3, "w"] = 0
    small = rf.lm_influence(fitter(FORMULA, data=data, weights="w"))
    for module in (reduction, estimation):
        monkeypatch.setattr(module, "FEW_COLUMNS", 0)
    for name, values in rf.lm_influence(fitter(FORMULA, data=data, weights="w")).items():
        np.testing.assert_allclose(values, small[name], atol=1e-12)


def test_zero_weights_and_excluded_rows_keep_their_labels():
    data = synthetic(1)
    data.loc[2, "w"], data.loc[5, "y"] = 0, np.nan
    fit = rf.lm(FORMULA, data, weights="w", na_action="na.exclude")
    complete = rf.lm(FORMULA, data.drop([2, 5]), weights="w")
    for measure in (rf.rstandard, rf.rstudent, rf.cooks_distance, rf.dffits, rf.weighted_residuals):
        assert measure(fit).index.sort_values().equals(data.index.drop(2))
        pd.testing.assert_series_equal(measure(fit).dropna(), measure(complete))
    # These two come in different orders, as in R.
    given = rf.cooks_distance(fit, res=rf.weighted_residuals(fit), hat=rf.hatvalues(fit))
    pd.testing.assert_series_equal(given, rf.cooks_distance(fit))
    augmented = rf.augment(fit, data).drop([2, 5])
    assert augmented[".hat"].tolist() == pytest.approx(rf.hatvalues(complete).tolist())
    assert augmented[".cooksd"].tolist() == pytest.approx(rf.cooks_distance(complete).tolist())


def test_a_far_point_is_not_taken_for_leverage_one():
    data = synthetic(2)
    data.loc[0, "x"] = 1e6
    assert np.isfinite(rf.rstandard(rf.lm("y ~ x", data))[0])
    assert np.isnan(rf.rstandard(rf.lm("y ~ I(w + 1e5) + I(x > 100)", data))[0])


def test_table_survives_pickling():
    table = rf.influence_measures(rf.lm(FORMULA, synthetic(3)))
    assert repr(pickle.loads(pickle.dumps(table))) == repr(table)


@pytest.mark.parametrize("arguments", [{"dispersion": 2}, {"res": [1, 2]}, {"infl": 3}])
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(rf.RFormulaError, match=next(iter(arguments))):
        rf.cooks_distance(rf.lm(FORMULA, synthetic(0)), **arguments)
