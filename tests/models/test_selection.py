"""Candidates from the triangular factor against real fits. All data is synthetic."""

import pickle

import numpy as np
import pandas as pd
import pytest

import rformula as rf
from rformula.models.linear import fitting as linear


def synthetic(seed, rows=200):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.normal(size=(rows, 4)), columns=list("abcy"))
    data["g"], data["w"] = rng.choice(list("pqr"), rows), rng.uniform(0.5, 2, rows)
    data["y"] += data.a + data.b * (data.g == "p")
    data["k"] = rng.poisson(np.exp(data.a / 2))
    return data


@pytest.mark.parametrize("seed", range(3))
def test_tables_match_refitting(seed):
    fit = rf.lm("y ~ a * g + b", synthetic(seed), weights="w")
    for sign, table in (("-", rf.drop1(fit)), ("+", rf.add1(fit, "~ .^2 + c + I(a + b)"))):
        for label in table.row_names[1:]:
            other = rf.update(fit, f". ~ . {sign} {label}")
            assert table[label, "RSS"] == pytest.approx(rf.deviance(other))
            assert table[label, "AIC"] == pytest.approx(rf.extractAIC(other)[1])


def test_a_search_reads_the_rows_only_for_the_upper_and_final_models(monkeypatch):
    start, passes, solve_rows = rf.lm("y ~ c", synthetic(0)), [], linear.solve_rows
    monkeypatch.setattr(linear, "solve_rows", lambda rows, tol: passes.append(rows) or solve_rows(rows, tol))
    assert len(rf.step(start, "~ (a + b + c + g)^2", trace=0).anova) > 4
    assert len(passes) == 2


@pytest.mark.parametrize("fitter", [lambda d: rf.lm("y ~ c", d), lambda d: rf.glm("k ~ c", rf.poisson, d)])
def test_streamed_fits_give_the_same_search_and_measures(fitter, capsys):
    dask = pytest.importorskip("dask.dataframe")
    data, traces, distances = synthetic(1), [], []
    for source in (data, dask.from_pandas(data, 2)):
        best = rf.step(fitter(source), "~ a + c + b * g")
        traces.append(capsys.readouterr().out)
        distances.append(rf.cooks_distance(best))
    assert traces[0] == traces[1]
    np.testing.assert_allclose(*distances)


def test_the_selected_fit_is_an_ordinary_one():
    data = synthetic(2)
    best = pickle.loads(pickle.dumps(rf.step(rf.lm("y ~ a + b + c", data), trace=0, keep=lambda _, aic: aic)))
    assert repr(rf.anova(best)) == repr(best.anova()) == repr(rf.anova(rf.lm(rf.formula(best), data)))
    assert best.keep == best.anova["AIC"].tolist()


def test_scope_finds_the_callers_variables():
    data = synthetic(3)
    extra = data.a.to_numpy()
    assert "extra" in rf.step(rf.lm("y ~ c", data), "~ . + extra", trace=0).terms.term_labels
    assert len(rf.add1(rf.glm("k ~ c", rf.poisson, data), "other", env={"other": extra})) == 2


@pytest.mark.parametrize(
    "arguments", [{"k": "BIC"}, {"scope": {"uper": "~ a"}}, {"keep": 1}, {"steps": None}]
)
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(rf.RFormulaError, match=f"'{next(iter(arguments))}'"):
        rf.step(rf.lm("y ~ a", synthetic(0)), **arguments)
