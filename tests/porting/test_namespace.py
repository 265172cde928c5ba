"""`R` and `r`, through which a port reaches what Python has no idiom for."""

import pickle

import numpy as np
import pytest

from rformula import R, RFormulaError, predict, r, run


@pytest.mark.parametrize(
    "code",
    [
        "3L", "character(0)", "c(a = 1, a = 2)", "list(1, 2)", "list()", "list(a = 1, 2)",
        "list(a = list(1L))", "scale(1:3)", "ts(1:4, start = 2000)", "array(1:8, c(2, 2, 2))",
        "matrix(c('a', 'b'))", "table(c(1, 1))", "factor(c('a', NA))",
        "structure(list(a = 1), class = 'mine')", "data.frame(a = NA_character_)", "as.Date('2020-02-29')",
        "NaN", "NA_character_",
    ],
)  # fmt: skip
def test_a_value_comes_back_as_it_left(code):
    assert r(f"identical(x, {code})", x=r(code))


def test_a_single_integer_stays_one():
    assert R.class_(R.length([1, 2])) == "integer"


def test_functions_cross_both_ways():
    def double(x):
        return 2 * x

    shifted = r("function(by.one) double(by.one) + 1")
    assert shifted(by_one=3) == 7
    assert R.sapply([1, 2], shifted).tolist() == [3, 5]


def test_a_fit_does_not_see_later_changes_and_can_be_pickled():
    x, y = np.array([1.0, 2, 3]), np.array([1.0, 3, 2])  # noqa: F841
    fit = r("lm(y ~ x)")
    before = predict(fit)
    x[0] = 10
    assert predict(pickle.loads(pickle.dumps(fit))).equals(before)


def test_a_missing_test_is_an_error():
    with pytest.raises(RFormulaError, match="missing value where TRUE/FALSE needed"):
        R.holds(R.greater(np.nan, 1))


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(AttributeError, match="Did you mean 'paste'"):
        R.pastte  # noqa: B018


def test_a_function_from_a_script_can_be_called():
    assert run("step <- 1; g <- function(x) x + step").g(2) == 3


def test_quitting_does_not_end_python():
    assert run("x <- 1; q(); x <- 2").x == 1
    with pytest.raises(RFormulaError, match="status 3"):
        run("q(status = 3)")
    with pytest.raises(RFormulaError, match="cannot quit"):
        r("q()")
