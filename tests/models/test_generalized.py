"""Properties of generalised linear models, on synthetic data. R's answers are in conformance/."""

import pickle
import warnings
from functools import partial

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import rformula as rf
from rformula import RFormulaError, RFormulaWarning, anova, confint, glm, lm, model_matrix, summary
from rformula.models.generalized import estimation
from rformula.sources import delimited

ROWS = 12_000
MODELS = [
    ("hit ~ x * g + h", rf.binomial(), {}),
    ("answer ~ x + g", rf.binomial("probit"), {"subset": "x < 2"}),
    ("cbind(wins, 6 - wins) ~ g + x + I(2 * x)", rf.quasibinomial(), {"weights": "1 + hit"}),
    ("count ~ x + h + offset(log(time))", rf.poisson(), {}),
    ("time ~ 0 + g + poly(x, 2)", rf.Gamma("log"), {"mustart": "time + 1"}),
]


@pytest.fixture(scope="module")
def frame():
    random = np.random.default_rng(11)
    d = pd.DataFrame({"x": random.normal(size=ROWS), "time": random.gamma(3, size=ROWS)})
    d["g"], d["h"] = random.choice(list("abc"), ROWS), random.choice(list("pqrstuvw"), ROWS)
    chance = stats.logistic.cdf(d.x / 2 + (d.g == "b"))
    d["hit"], d["wins"] = random.binomial(1, chance), random.binomial(6, chance)
    d["count"] = random.poisson(d.time * chance)
    d["answer"] = np.where(d.hit, "yes", "no")
    d.loc[: ROWS // 3, "answer"] = "yes"  # the first parts never see the level that means failure
    d.loc[random.choice(ROWS, 30), "x"] = 0
    return d


def report(data, formula, family, arguments):
    fit = glm(formula, family, data, **arguments)
    return [str(summary(fit)).partition("Coefficients")[2], str(anova(fit, test="Rao"))]


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model[0])
def test_blocks_streams_and_the_written_out_design_agree(frame, model, tmp_path, monkeypatch):
    by_blocks = report(frame, *model)
    assert report(dd.from_pandas(frame, npartitions=4), *model) == by_blocks
    monkeypatch.setattr(delimited, "_LOADED_BYTES", 0)
    monkeypatch.setattr(delimited, "PART_CELLS", 30_000)
    frame.to_csv(tmp_path / "d.csv", index=False)
    assert report(tmp_path / "d.csv", *model) == by_blocks
    monkeypatch.setattr(estimation, "FEW_ROWS", ROWS)
    assert report(frame, *model) == by_blocks


def test_a_subset_may_leave_a_part_with_no_rows(frame):
    rows = frame.head(400).sort_values("x", ignore_index=True)
    whole, parted = (
        glm("count ~ x", rf.quasipoisson, data, subset="x > 0") for data in (rows, dd.from_pandas(rows, 4))
    )
    for function in (rf.fitted, rf.residuals, rf.cooks_distance, partial(confint, test="Rao")):
        np.testing.assert_allclose(function(parted), function(whole))


def test_a_streamed_fit_prints_once_its_file_is_gone(frame, tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "_LOADED_BYTES", 0)
    frame.to_csv(path := tmp_path / "d.csv", index=False)
    fit = glm("time ~ x", rf.Gamma, path)
    path.unlink()
    assert fit.design.is_streamed
    assert summary(fit).dispersion == pytest.approx(summary(glm("time ~ x", rf.Gamma, frame)).dispersion)
    assert "AIC" in str(summary(fit))


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model[0])
def test_the_score_is_zero_at_the_estimates(frame, model):
    formula, family, arguments = model
    fit = glm(formula, family, frame, epsilon=1e-9, **arguments)
    scores = (fit.weights * fit.residuals).to_numpy() @ np.asarray(model_matrix(fit))
    assert np.abs(scores).max() < 1e-5 * ROWS


def test_the_gaussian_family_is_least_squares(frame):
    generalized, linear = (fitter("time ~ x * g", data=frame, weights="1 + wins") for fitter in (glm, lm))
    assert np.allclose(summary(generalized).coefficients, summary(linear).coefficients)
    assert rf.AIC(generalized) == pytest.approx(rf.AIC(linear))


def test_a_submodel_is_the_fit_of_its_columns(frame):
    whole, part = glm("count ~ x + h + g", rf.poisson, frame), glm("count ~ g + x", rf.poisson, frame)
    submodel = whole.submodel([whole.column_names.index(name) for name in part.column_names])
    assert np.allclose(submodel.coefficients, part.coefficients)
    assert (submodel.deviance, submodel.aic) == pytest.approx((part.deviance, part.aic))


def test_a_profile_limit_raises_the_deviance_by_the_quantile(frame):
    rows = frame.head(200)
    fit = glm("hit ~ x", rf.binomial, rows)

    def excess(slope):
        held = glm("hit ~ 1", rf.binomial, rows, offset=slope * rows.x)
        return held.deviance - fit.deviance - stats.chi2.ppf(0.95, 1)

    root = optimize.brentq(excess, fit.coefficients["x"], 3)
    assert confint(fit, "x")["97.5 %"] == pytest.approx(root, rel=1e-3)


def test_a_fit_pickles_without_arrays_of_its_own(frame):
    fit, linear = glm("hit ~ x", rf.binomial("cloglog"), frame), lm("hit ~ x", frame)
    stored = pickle.dumps(fit)
    assert str(summary(pickle.loads(stored))) == str(summary(fit))
    assert len(stored) < len(pickle.dumps(linear)) + 8 * ROWS


def test_warnings_point_at_the_caller():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        glm("y ~ x", rf.binomial, {"x": range(6), "y": [0, 0, 0, 1, 1, 1]})
    assert {(warning.category, warning.filename) for warning in caught} == {(RFormulaWarning, __file__)}


def test_data_in_the_place_of_the_family_is_explained(frame):
    with pytest.raises(RFormulaError, match="data="):
        glm("hit ~ x", frame)
