"""Correlations and their tests against what record_correlation.R took from R."""

import pickle
import warnings
from pathlib import Path

import numpy as np
import pytest
from printing.recorded import read_cases

from rformula import RFormulaError, cor, cor_test, cov, options
from rformula.datasets import iris, mtcars
from rformula.printing.values import value_lines
from rformula.values.from_python import as_r

CASES = read_cases(Path(__file__).with_name("correlation.jsonl"))


def outcome(case):
    x, y = [*case["values"], None][:2]
    with options(case["options"]), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            if case["name"] == "cor.test":
                result = cor_test(x, y, **case["arguments"])
            else:
                result = {"cor": cor, "cov": cov}[case["name"]](x, y, **case["arguments"])
        except RFormulaError as error:
            return error.message, []
        return value_lines(as_r(result)), [str(warning.message) for warning in caught]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_text_warnings_and_errors_are_those_of_r(case):
    assert outcome(case) == (case.get("out") or case["error"], case["warnings"])


@pytest.mark.parametrize("method", ["pearson", "spearman", "kendall"])
def test_a_large_matrix_agrees_with_its_pairs(method):
    synthetic = np.random.default_rng(1).normal(1e4, 1, (30_000, 3)).cumsum(axis=1).round(2)
    whole = cor(synthetic, method=method)
    assert np.array_equal(whole, whole.T)
    assert whole[0, 2] == pytest.approx(cor(synthetic[:, 0], synthetic[:, 2], method=method), rel=1e-12)
    assert whole[1, 2] == pytest.approx(
        cor_test(*synthetic.T[1:], method=method, exact=False).estimate, rel=1e-12
    )


def test_a_long_constant_has_no_correlation():
    with pytest.warns(UserWarning, match="standard deviation is zero"):
        assert np.isnan(cor(np.full(300_001, 0.1), np.arange(300_001.0)))


def test_the_formula_form_is_the_test_of_its_columns():
    manual = mtcars[mtcars["am"] == 1]
    by_formula = cor.test("~ mpg + log(hp)", mtcars, subset="am == 1")
    assert by_formula.data_name == "mpg and log(hp)"
    assert by_formula.p_value == pytest.approx(cor_test(manual["mpg"], np.log(manual["hp"])).p_value)


def test_a_result_survives_pickling():
    test = cor_test(mtcars["mpg"], mtcars["wt"], conf_level=0.9)
    copy = pickle.loads(pickle.dumps(test))
    assert (str(copy), copy.conf_int, copy.conf_int.conf_level) == (str(test), test.conf_int, 0.9)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cor(iris), "'x' must be numeric\nColumn 'Species'"),
        (lambda: cor([1, 2, 3]), "supply both"),
        (lambda: cor([1, 2, 3], [1, 2]), "incompatible dimensions"),
        (lambda: cor(mtcars, use="some"), "invalid 'use'"),
        (lambda: cor_test([1, 2, 3]), 'argument "y" is missing'),
        (lambda: cor_test([True, False, True], [1, 2, 3]), "'x' must be a numeric vector"),
        (lambda: cor_test([1, 2, 3], [1, 3, 2], conf_level=95), "'conf.level' must be"),
        (lambda: cor_test([1, 2, 3], [1, 3, 2], subset="x > 1"), r"unused argument \(subset\)"),
        (lambda: cor_test("mpg ~ wt", mtcars), "'formula' missing or invalid"),
        (lambda: cor_test("~ wt", mtcars), "invalid formula"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(RFormulaError, match=message):
        call()
