"""What no recording shows: replay on new data, limits, pandas columns and the reach of `$`."""

import numpy as np
import pandas as pd
import pytest

from rformula.base.errors import RFormulaError
from rformula.base.result import Result
from rformula.evaluation.builtins.bases import replay_arguments
from rformula.evaluation.environments import DataEnvironment, Environment
from rformula.evaluation.evaluator import evaluate
from rformula.syntax.parser import parse
from rformula.values.coercion import as_texts
from rformula.values.from_python import as_r


def synthetic(seed, rows=300):
    random = np.random.default_rng(seed)
    words = random.choice(["a", "B", "c", None], rows)
    numbers = {"x": random.normal(50, 10, rows), "z": random.exponential(size=rows)}
    return pd.DataFrame({**numbers, "s": words, "f": pd.Categorical(words)})


def run(code, data, overrides=None):
    return evaluate(parse(code), DataEnvironment(as_r(data), Environment()), overrides)


@pytest.mark.parametrize("rows", [1, 7])
@pytest.mark.parametrize(
    "code",
    [
        "scale(x)",
        "scale(cbind(x, z), FALSE)",
        "poly(x, 4)",
        "poly(x, z, degree = 2)",
        "ns(x, 4)",
        "ns(z, 1)",
        "bs(z, 6, degree = 2, intercept = TRUE)",
    ],
)
def test_replay_gives_the_same_rows(code, rows):
    data = synthetic(rows)
    basis = run(code, data)
    again = run(code, data[:rows], replay_arguments(parse(code).name, basis))
    np.testing.assert_allclose(again.array, basis.array[:rows], atol=1e-13)


@pytest.mark.parametrize("seed", range(5))
def test_poly_is_orthonormal(seed):
    columns = run("poly(x + 1e6, 8)", synthetic(seed)).array
    np.testing.assert_allclose(columns.T @ columns, np.eye(8), atol=1e-8)


@pytest.mark.parametrize(
    "code",
    ["s == 'a' | x > 55", "s < 'b'", "f != s", "ifelse(z > 1, s, x)", "paste(f, round(z))", "toupper(s)"],
)
def test_rowwise_calls_agree_block_by_block(code):
    data = synthetic(0)
    blocks = [as_texts(run(code, data[start : start + 100])) for start in range(0, len(data), 100)]
    assert np.concatenate(blocks).tolist() == as_texts(run(code, data)).tolist()


@pytest.mark.parametrize(
    "code",
    [
        "rep(1, 1e11)",
        "rep(x, each = 1e9)",
        "rep_len(1, Inf)",
        "1:1e12",
        "seq(0, 1, 1e-12)",
        "seq(0, 1, length.out = 1e12)",
        "seq_len(1e10)",
        "numeric(1e10)",
        "matrix(0, 1e6, 1e6)",
        "diag(1e6)",
        "1:1e5 %*% t(1:1e5)",
        "gl(1e9, 1)",
        "cut(x, 1e9)",
        "interaction(x, z, x + 1)",
        "poly(x, 1e9, raw = TRUE)",
        "poly(x, z, degree = 100)",
        "ns(x, 1e9)",
        "bs(x, degree = 1e9)",
    ],
)
def test_huge_requests_are_refused(code):
    with pytest.raises(RFormulaError, match="cannot allocate"):
        run(code, synthetic(0))


def test_indexing_leaves_other_columns_unconverted():
    scope = Environment({"d": as_r(pd.DataFrame({"good": [1.0, 2.0], "mixed": [1, "a"]}))})
    for code in ("d$good", "d[[1]]", "d[, 'good']", "d[1:2, 1]", "d['good']$go"):
        assert evaluate(parse(code), scope).data.tolist() == [1, 2]


def test_only_the_r_fields_of_a_result_are_in_reach():
    class Fit(Result):
        r_fields = ("df.residual",)
        df_residual = 3
        private = 1

    scope = Environment({"fit": Fit()})
    assert evaluate(parse("fit$df + fit[['df.residual']]"), scope).data.tolist() == [6]
    assert evaluate(parse("c(fit$private, fit[['__class__']], fit$r_fields)"), scope) is None
