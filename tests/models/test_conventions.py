"""The Python side of the API: what R's text cannot show."""

import builtins
import gc
import inspect
import pickle
import re
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import formulaic
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression

import rformula
from rformula import (
    RFormulaError,
    anova,
    coef,
    fitted,
    formula,
    getOption,
    lm,
    model_matrix,
    nobs,
    options,
    predict,
    residuals,
    summary,
    update,
)
from rformula.datasets import airquality, mtcars, warpbreaks
from rformula.design.specs import RFormulaParser

RICH = "mpg ~ poly(wt, 2) * factor(am) + ns(hp, 2) + scale(qsec) + ordered(gear)"


def test_star_import_shadows_no_builtin():
    assert not set(rformula.__all__) & set(dir(builtins))


@pytest.mark.parametrize("name", [name for name in rformula.__all__ if name != "RFormulaWarning"])
def test_public_names_have_an_example(name):
    assert ">>>" in inspect.getdoc(getattr(rformula, name))


def test_later_changes_never_reach_a_fit():
    d, extra = mtcars.copy(), mtcars.qsec.to_numpy().copy()
    fit, twin = [lm("mpg ~ wt + extra", d) for _ in range(2)]
    before = str(summary(twin))
    d.loc[:, "wt"] = 0.0
    d.iloc[0, 0] = 1e6
    extra[:] = 0
    handed_out = fit.coefficients
    handed_out.iloc[0] = 0
    assert str(summary(fit)) == before
    with pytest.raises(AttributeError):
        fit.rank = 1


def test_rows_keep_their_labels():
    d = airquality.set_axis(np.arange(len(airquality))[::-1] * 3)
    fit = lm("Ozone ~ Wind", d)
    pd.testing.assert_series_equal(
        (residuals(fit) + fitted(fit)).reindex(d.index), d.Ozone.astype(float), check_names=False
    )


def test_an_offset_alone_keeps_the_labels_that_r_drops():
    fit = lm("Ozone ~ 0 + offset(Temp)", airquality)
    assert fitted(fit).index.equals(airquality.Ozone.dropna().index)


@pytest.mark.parametrize("argument", ["scale", "df"])
def test_a_number_given_as_text_is_named(argument):
    with pytest.raises(RFormulaError, match=f"invalid '{argument}' argument"):
        predict(lm("mpg ~ wt", mtcars), se_fit=True, **{"scale": 2, argument: "3"})


def test_a_column_of_zeros_is_aliased_at_any_tolerance():
    assert lm("mpg ~ wt + I(0 * hp)", mtcars, tol=0).rank == 2


def test_a_series_is_aligned_by_label():
    shuffled = mtcars.hp.sort_values()
    np.testing.assert_allclose(
        coef(lm("mpg ~ shuffled", mtcars, weights=shuffled)), coef(lm("mpg ~ hp", mtcars, weights="hp"))
    )
    with pytest.raises(RFormulaError, match="row labels of 'weights' differ"):
        lm("mpg ~ wt", mtcars, weights=shuffled.reset_index(drop=True))


def test_row_numbers_count_from_one():
    with pytest.raises(RFormulaError, match="no row 0"):
        lm("mpg ~ wt", mtcars, subset=np.arange(10))


def test_only_data_comes_from_the_caller():
    def twice(x):
        return 2 * x

    cutoff = 3  # noqa: F841
    with pytest.raises(RFormulaError, match='could not find function "twice"'):
        lm("mpg ~ twice(wt)", mtcars)
    with pytest.raises(RFormulaError, match="object 'cutoff' not found"):
        lm("mpg ~ I(wt > cutoff)", mtcars, env={})
    with pytest.raises(RFormulaError, match="object 'np' not found"):
        lm("mpg ~ I(np$pi)", mtcars)
    doubled = coef(lm("mpg ~ twice(wt)", mtcars, env={"twice": twice}))
    assert 2 * doubled.iloc[1] == pytest.approx(coef(lm("mpg ~ wt", mtcars)).iloc[1])


def test_a_formula_and_a_fit_keep_the_variables_of_their_function():
    def made_inside(degree):
        return formula("mpg ~ poly(wt, degree)"), [lm("mpg ~ poly(wt, degree)", mtcars) for _ in "a"][0]  # noqa: RUF015

    model, fit = made_inside(3)
    assert lm(model, mtcars).rank == fit.rank == update(fit, ". ~ . + hp").rank - 1 == 4


def test_update_sees_a_column_added_since():
    d = mtcars.copy()
    fit = lm("mpg ~ wt", d)
    d["ratio"] = d.hp / d.wt
    assert list(coef(update(fit, ". ~ . + ratio")).index) == ["(Intercept)", "wt", "ratio"]


def test_a_fit_lets_go_of_its_caller():
    def fit_beside(bystander):
        k = 2  # noqa: F841
        return lm("mpg ~ poly(wt, k)", mtcars), weakref.ref(bystander)

    fit, bystander = fit_beside(pd.DataFrame())
    gc.collect()
    assert bystander() is None
    assert fit.rank == 3


def test_anova_of_formulas_uses_the_rows_that_all_can():
    complete = airquality.dropna(subset="Ozone")
    with pytest.warns(UserWarning, match="37 rows with missing values dropped") as caught:
        table = anova("Temp ~ Wind", "Temp ~ Wind + Ozone", data=airquality)
    assert caught[0].filename == __file__
    assert str(table) == str(anova(lm("Temp ~ Wind", complete), lm("Temp ~ Wind + Ozone", complete)))
    assert table["2", "Res.Df"] == table["Res.Df"].iloc[1] == table.to_frame().loc["2", "Res.Df"] == 113


def test_two_thousand_terms():
    d = pd.DataFrame(np.random.default_rng(0).normal(size=(2100, 2001))).add_prefix("x")
    fit = pickle.loads(pickle.dumps(lm("x0 ~ " + " + ".join(d.columns[1:]), d)))
    assert update(fit, ". ~ . - x7").rank == fit.rank - 1 == 2000


def test_times_in_new_data_keep_the_fit_s_unit():
    when = pd.Timestamp("2020-01-01") + pd.to_timedelta([0, 5, 31, 50], "h")
    fit = lm("y ~ when", pd.DataFrame({"when": when, "y": [1, 3, 2, 5]}))
    assert predict(fit, pd.DataFrame({"when": when[:1]})).iloc[0] == pytest.approx(fitted(fit).iloc[0])


def test_options_in_a_block_stay_in_their_thread():
    def digits_seen(digits):
        with options(digits=digits):
            options(width=40)
            return {getOption("digits") for _ in range(2000)}

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(digits_seen, range(3, 11))) == [{digits} for digits in range(3, 11)]
    assert (getOption("digits"), getOption("width")) == (7, 80)


def test_other_threads_never_see_the_options_of_a_block(monkeypatch):
    enter, seen, narrow = options.__enter__, [], {"width": 40}

    def enter_after_a_switch_of_threads(self):
        with ThreadPoolExecutor(1) as pool:
            seen.append(pool.submit(getOption, "digits").result())
        return enter(self)

    monkeypatch.setattr(options, "__enter__", enter_after_a_switch_of_threads)
    for _ in range(100):  # until Python has specialised the calls
        with options(digits=3), options(**narrow) as old:
            assert (getOption("digits"), getOption("width"), old) == (3, 40, {"width": 80})
    assert seen == [7] * 200


def test_options_that_are_entered_later_are_restored_too():
    made = options(digits=3)
    with made:
        assert getOption("digits") == 3
    assert getOption("digits") == 7


def test_the_model_matrix_goes_into_other_libraries():
    matrix, expected = model_matrix(RICH, mtcars), coef(lm(RICH, mtcars))
    assert isinstance(matrix, formulaic.ModelMatrix)
    pd.testing.assert_series_equal(sm.OLS(mtcars.mpg, matrix).fit().params, expected)
    for x in (matrix, model_matrix(RICH, mtcars, sparse=True)):
        learnt = LinearRegression(fit_intercept=False, tol=1e-14).fit(x, mtcars.mpg)
        np.testing.assert_allclose(learnt.coef_, expected, rtol=1e-4)


def test_the_spec_replays_on_new_data():
    matrix = model_matrix(RICH, mtcars)
    spec, new = pickle.loads(pickle.dumps(matrix.model_spec)), mtcars.drop(columns="mpg").iloc[[4, 6]]
    np.testing.assert_allclose(spec.get_model_matrix(new), matrix.iloc[[4, 6]])
    np.testing.assert_allclose(spec.get_model_matrix(new, output="sparse").toarray(), matrix.iloc[[4, 6]])
    assert spec.required_variables == {"wt", "am", "hp", "qsec", "gear"}
    assert list(spec.subset(spec.terms[3:4]).get_model_matrix(new).columns) == ["ns(hp, 2)1", "ns(hp, 2)2"]


def test_the_parser_gives_formulaic_r_s_terms():
    parsed = formulaic.Formula("breaks ~ tension %in% wool + wool", _parser=RFormulaParser())
    assert list(parsed.rhs) == model_matrix("~ tension %in% wool + wool", warpbreaks).model_spec.terms


def test_a_sparse_matrix_takes_very_many_levels():
    d = pd.DataFrame({"id": np.arange(60_000) % 30_000, "x": 2.0})
    matrix = model_matrix("~ factor(id) + x:factor(id)", d, sparse=True)
    assert (matrix.shape, matrix.nnz) == ((60_000, 60_000), 3 * 60_000 - 2)
    with pytest.raises(RFormulaError, match=r"factor\(id\) gives 29,999"):
        lm("x ~ factor(id)", d)


TERMS = st.sampled_from(["wt", "log(hp)", "factor(cyl)", "ordered(gear)", "I(am == 1)", "poly(qsec, 2)"])
RIGHT_SIDES = st.recursive(
    TERMS,
    lambda inner: st.tuples(inner, st.sampled_from("+*:/"), inner).map(lambda parts: f"({' '.join(parts)})"),
    max_leaves=4,
)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(RIGHT_SIDES, st.sampled_from(["", " - 1"]))
def test_a_fit_is_the_projection_on_its_model_matrix(right, intercept):
    fit = lm(f"mpg ~ {right}{intercept}", mtcars)
    x = np.asarray(model_matrix(fit))
    np.testing.assert_allclose(model_matrix(fit, sparse=True).toarray(), x)
    np.testing.assert_allclose(x @ coef(fit).fillna(0), fitted(fit), atol=1e-6)
    np.testing.assert_allclose(x.T @ residuals(fit), 0, atol=1e-5)
    assert nobs(fit) == 32


def test_the_reference_lists_every_public_name():
    page = (Path(__file__).parents[2] / "docs/reference.md").read_text(encoding="utf-8")
    listed = set(re.findall(r"`(\w+)", page))
    families = {kind + name for kind in "dpqr" for name in listed}
    assert set(rformula.__all__) - listed - families == set()
