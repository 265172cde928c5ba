"""What recorded output cannot show: errors, sharing, and values that cross to Python and back."""

import pickle

import numpy as np
import pandas as pd
import pytest

from rformula import RFormulaError, anova, lm, logLik, run
from rformula.datasets import cars


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("cars$z <- 1:3", "replacement has 3 rows, data has 50"),
        ("cars[, 5] <- 1", "new columns would leave holes"),
        ("x <- 1:3; x[c(1, NA)] <- 1:2", "NAs are not allowed in subscripted assignments"),
        ("m <- diag(2); m[3, 1] <- 1", "subscript out of bounds"),
        ("x <- 1:3; names(x) <- letters", r"'names' attribute \[26\] must be the same length"),
        ("fit <- lm(dist ~ speed, cars); fit$rank <- 1", "replacing the field 'rank'"),
    ],
)
def test_bad_replacements_and_lacking_fields_are_errors(code, message):
    with pytest.raises(RFormulaError, match=message):
        run(code)


def test_filling_a_vector_changes_no_other_holder_of_it():
    given = np.zeros(3)
    after = run(
        "x[1] <- 1; held <- list(x); x[2] <- 2; named <- setNames(x, 1:3); x[3] <- 3; x[1] <- 4", x=given
    )
    assert given.tolist() == [0, 0, 0]
    assert after["held"][0].tolist() == [1, 0, 0]
    assert after["named"].tolist() == [1, 2, 0]
    assert after["x"].tolist() == [4, 2, 3]


def test_results_cross_both_ways():
    fit = lm("dist ~ speed", cars)
    table = anova(fit)
    after = run("f <- a[1, 4]; twice <- 2 * ll; n <- table(c(1, 1, 2))", a=table, ll=logLik(fit))
    assert after["a"] is table
    assert after["f"] == table["speed", "F value"]
    assert after["twice"] == 2 * logLik(fit)
    assert after["n"]["1"] == 2
    assert len(pickle.loads(pickle.dumps(run("a <- anova(fit)", fit=fit)["a"]))) == 2


def test_plain_values_come_back_as_they_went():
    made = run(
        "m <- diag(2); colnames(m) <- c('a', 'b'); d <- iris[c(1, 51), ]; v <- c(a = 1L); f <- gl(2, 1)"
    )
    code = "same <- c(is.matrix(m), identical(d, iris[c(1, 51), ]), identical(v, c(a = 1L)), is.factor(f))"
    again = run(code, **made)
    assert again["same"].all()
    pd.testing.assert_frame_equal(again["d"], made["d"])


def test_a_date_that_pandas_cannot_hold_comes_back_whole():
    variables = run("never <- as.Date(c(0, -Inf)); d <- data.frame(never)")
    assert run("same <- identical(d$never, never) && never[2] < -1e9", **variables)["same"]
