"""Past a limit, a request is refused at once, with little memory, and the message names its cause.

Time is processor time, with room to spare: these requests would otherwise take hours.
"""

import time
import tracemalloc

import numpy as np
import pandas as pd
import pytest

from rformula import RFormulaError, binomial, glm, lm, model_matrix, pairwise_t_test, table

ROWS = 200_000


@pytest.fixture(scope="module")
def wide():
    values = np.random.default_rng(0).normal(size=(50, 41))
    return pd.DataFrame(values, columns=["y", *(f"x{i}" for i in range(1, 41))])


@pytest.fixture(scope="module")
def tall():
    k = np.arange(ROWS)
    return pd.DataFrame({"y": k % 2, "x": np.sin(k), "k": k, "id": [f"p{i}" for i in k]})


def refusal(request):
    tracemalloc.start()
    start = time.process_time()
    try:
        with pytest.raises(RFormulaError) as caught:
            request()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert time.process_time() - start < 20  # tracing slows it tenfold
    assert peak < 200e6
    return caught.value


def underlined(error):
    return error.span.source[error.span.start : error.span.end]


@pytest.mark.parametrize(
    ("term", "cause"),
    [
        (".^30", "more than 20,000 terms"),
        ("rep(1, 1e11)", "200,000,000 elements"),
        ("seq_len(1e11)", "200,000,000 elements"),
        ("diag(1e6)", "200,000,000 elements"),
        ("poly(x1, 1e9)", "'degree' must be less than"),
        ("poly(x1, 1e9, raw = TRUE)", "2,000 columns"),
        ("polym(x1, x2, x3, x4, x5, x6, x7, degree = 30)", "2,000 columns"),
        ("ns(x1, 1e9)", "2,000 columns"),
        ("cut(x1, 1e9)", "5,000,000 levels"),
        ("rep(paste(1:1e3, collapse = ''), 1e6)", "500,000,000 characters"),
        ("substring(paste(1:2e4, collapse = ''), 1:2e4)", "500,000,000 characters"),
        ("unlist(rep(list(1:1e6), 1e5))", "200,000,000 elements"),
        ("data.frame(1:1e6, matrix(0, 1, 1e3))", "200,000,000 elements"),
        ("seq(as.Date('2020-01-01'), by = 'month', length.out = 1e8)", "steps of the calendar"),
        ("gl(1e9, 1)", "5,000,000 levels"),
        ("grepl('(a|aa)+$', paste(c(rep('a', 80), '!'), collapse = ''))", "match limit exceeded"),
    ],
)
def test_a_term_that_is_too_large_is_named(wide, term, cause):
    error = refusal(lambda: lm(f"y ~ x2 + {term}", wide))
    assert cause in str(error)
    assert underlined(error) == term


@pytest.mark.parametrize(
    ("request_of", "cause"),
    [
        (lambda d: lm("y ~ x + id", d), "The term id gives 199,999"),
        (lambda d: glm("y ~ x + id", binomial, d), "The term id gives 199,999"),
        (lambda d: lm("y ~ factor(k %% 997):factor(k %% 991)", d), "limit is 20,000"),
        (lambda d: lm("y ~ interaction(k, k)", d), "5,000,000 levels"),
        (lambda d: model_matrix("~ factor(k %% 15000)", d), "2,000,000,000"),
        (lambda d: table(d.k, d.k), "200,000,000 elements"),
        (lambda d: pairwise_t_test(d.x, d.k), "2,000 groups"),
    ],
)
def test_too_many_levels(tall, request_of, cause):
    assert cause in str(refusal(lambda: request_of(tall)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(" * 100_000 + "x1" + ")" * 100_000, "nested 100 deep"),
        ("I(" + "-" * 100_000 + "x1)", "nested 100 deep"),
        ("I(x1" + "^2" * 100_000 + ")", "nested 100 deep"),
        ("I(x1" + "[]" * 5000 + ")", "nested 100 deep"),
        ("x1" + " + x1" * 200_000, "1,000,000 characters"),
    ],
    ids=["brackets", "signs", "powers", "indexes", "length"],
)
def test_text_that_is_too_deep_or_too_long(wide, text, cause):
    assert cause in str(refusal(lambda: lm(f"y ~ {text}", wide)))
