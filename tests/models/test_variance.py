"""Properties of analyses of variance, on synthetic data. R's text is checked by the conformance cases."""

import pickle

import numpy as np
import pandas as pd
import pytest

from rformula import TukeyHSD, anova, aov, lm, manova, model_tables, ptukey, qtukey, summary
from rformula.datasets import npk, warpbreaks


def synthetic_trial(seed, subjects, kept=1.0):
    rng = np.random.default_rng(seed)
    frame = pd.MultiIndex.from_product(
        [[*map(str, range(subjects))], [*"abc"], [*"uv"]], names=["s", "a", "b"]
    )
    frame = frame.to_frame(index=False).sample(frac=kept, random_state=seed)
    return frame.assign(x=rng.normal(size=len(frame)), y=rng.normal(size=len(frame)))


@pytest.mark.filterwarnings("ignore:Error.. model is singular")
@pytest.mark.parametrize("errors", ["s", "s/a", "s/(a + b)", "s + a", "s/x"])
@pytest.mark.parametrize("seed", range(3))
def test_strata_are_the_sequential_squares_of_the_error_terms(errors, seed):
    trial = synthetic_trial(seed, 9, kept=0.8)
    strata = summary(aov(f"y ~ a * b + Error({errors})", trial)).to_frame()
    totals = strata[["Df", "Sum Sq"]].groupby(level=0, sort=False).sum()
    np.testing.assert_allclose(totals, anova(lm(f"y ~ {errors}", trial))[["Df", "Sum Sq"]])


def test_thousands_of_subjects():
    tables = summary(aov("y ~ a * b + Error(s/(a * b))", synthetic_trial(0, 5000)))
    assert tables["s:a:b"][0]["Residuals", "Df"] == 4999 * 2


def test_tukey_of_two_groups_is_the_t_test():
    trial = synthetic_trial(1, 7, kept=0.7)
    p_value = summary(aov("y ~ b", trial))[0]["Pr(>F)"]["b"]
    assert TukeyHSD(aov("y ~ b", trial)).b.loc["v-u", "p adj"] == pytest.approx(p_value, abs=1e-7)


def test_means_of_a_full_model_are_the_cell_means():
    trial = synthetic_trial(2, 7, kept=0.8)
    table = model_tables(aov("y ~ a * b", trial), "means")["a:b"]
    np.testing.assert_allclose(table.to_frame(), trial.pivot_table("y", "a", "b"))


def test_qtukey_inverts_ptukey():
    rng = np.random.default_rng(3)
    p, means, df = rng.uniform(0.7, 0.995, 40), rng.integers(2, 12, 40), rng.integers(5, 500, 40)
    np.testing.assert_allclose(ptukey(qtukey(p, means, df), means, df), p, atol=1e-6)


def test_results_survive_pickling():
    fit, strata = aov("breaks ~ wool * tension", warpbreaks), aov("yield ~ N + Error(block)", npk)
    several = manova("cbind(yield, log(yield)) ~ N", npk)
    results = [fit, strata, several]
    for result in [*results, *map(summary, results), TukeyHSD(fit), model_tables(fit)]:
        assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
