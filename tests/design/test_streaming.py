"""A fit on streamed rows must print what the fit in memory prints. The data is synthetic."""

import pickle
import warnings

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

from rformula import RFormulaError, anova, confint, lm, logLik, predict, residuals, rprint, summary, update
from rformula.sources import arrow, delimited

ROWS = 3000


@pytest.fixture(scope="module")
def frame():
    random = np.random.default_rng(7)
    d = pd.DataFrame(
        {
            "x": np.sort(random.normal(50, 10, ROWS)),
            "z": random.lognormal(size=ROWS),
            "g": random.choice(["Mid", "top", "None"], ROWS),
            "k": np.sort(random.integers(1, 12, ROWS))[::-1],
            "ok": random.random(ROWS) < 0.4,
            "w": random.integers(0, 4, ROWS) / 2,
            "when": pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(ROWS), "D"),
        }
    )
    d.loc[ROWS - 20 :, "g"] = "a late baseline"
    d.loc[ROWS - 1, "when"] += pd.Timedelta(hours=3)  # only the last part shows that these are not dates
    d["y"] = 0.1 * d.x + np.log(d.z) + (d.g == "top") + random.normal(size=ROWS)
    d.loc[random.choice(ROWS, 40), "z"] = np.nan
    d.loc[random.choice(ROWS - 20, 30), "g"] = None
    d.loc[300:700, "y"] = np.nan  # some parts have no usable row
    return d


@pytest.fixture(params=["csv", "parquet", "dask"])
def source(request, frame, tmp_path, monkeypatch):
    for module, limit in ((delimited, "_LOADED_BYTES"), (arrow, "_LOADED_CELLS")):
        monkeypatch.setattr(module, limit, 0)
        monkeypatch.setattr(module, "PART_CELLS", 3000)
    if request.param == "dask":
        return dd.from_pandas(frame, npartitions=11)
    path = tmp_path / f"d.{request.param}"
    frame.to_csv(path, index=False) if request.param == "csv" else frame.to_parquet(path, row_group_size=333)
    return path


def report(capsys, formula, d, new, **arguments):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        fit = lm(formula, d, **arguments)
        for result in (
            summary(fit),
            anova(fit),
            confint(fit),
            logLik(fit),
            predict(fit, new, interval="conf"),
        ):
            rprint(result)
    return capsys.readouterr().out, [str(warning.message) for warning in caught]


@pytest.mark.parametrize(
    ("formula", "arguments"),
    [
        ("y ~ .", {}),
        ("y ~ x * g + log(z) + ok", {"weights": "w", "subset": "k > 2 | g == 'a late baseline'"}),
        ("y ~ factor(k) + scale(z) + offset(x / 10)", {"subset": "k != 1"}),
        ("y ~ poly(x, 3) + ns(z, 4) + bs(k, df = 5)", {}),
        ("y ~ I(x - mean(x)) * I(z > median(z, na.rm = TRUE)) + I(scale(x)^2) + I(k / max(k) / sd(x))", {}),
        ("y ~ relevel(factor(g), 'top') + C(ordered(k %/% 4), sum) + I(k %in% c(2, 3))", {}),
        ("y ~ interaction(ok, k > 5) + splines::ns(x, 3, Boundary.knots = c(30, 70)) - 1", {}),
        ("log(y - 3) ~ ifelse(x > 60, 'high', 'low') + when", {"contrasts": None}),
        ("y ~ g + x", {"contrasts": {"g": "contr.sum"}, "subset": "x > quantile(x, 0.3)"}),
    ],
)
def test_prints_as_in_memory(capsys, frame, source, formula, arguments):
    new = frame.dropna().query("k > 2").groupby(["g", "k"]).head(1)
    assert report(capsys, formula, source, new, **arguments) == report(
        capsys, formula, frame, new, **arguments
    )


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ cut(x, 4) + as.numeric(factor(g))",
        "y ~ cut(x, quantile(x), include.lowest = TRUE)",
        "cbind(y, z) ~ g",
    ],
)
def test_summaries_and_residuals_agree(frame, source, formula):
    streamed, whole = (lm(formula, d, na_action="na.exclude") for d in (source, frame))
    assert str(summary(streamed)) == str(summary(whole))
    assert residuals(streamed).index.equals(frame.index)
    np.testing.assert_allclose(residuals(streamed), residuals(whole), atol=1e-9)


def test_update_and_anova_of_formulas(frame, source):
    def table(d):
        with pytest.warns(UserWarning, match="rows with missing values dropped"):
            return str(anova("y ~ x", "y ~ x + z", data=d)), str(update(lm("y ~ x", d), ". ~ . + g"))

    assert table(source) == table(frame)


@pytest.mark.parametrize(
    ("formula", "arguments", "named"),
    [
        ("y ~ rank(x)", {}, "rank(x)"),
        ("y ~ I(cumsum(x))", {}, "cumsum(x)"),
        ("y ~ I(x * c(1, 2))", {}, "c(1, 2)"),
        ("y ~ I(x - x[1])", {}, "x[1]"),
        ("y ~ I(x - mean(x, trim = 0.1))", {}, "trim"),
        ("y ~ f(x)", {"env": {"f": np.sort}}, "f(x)"),
        ("y ~ x", {"subset": "1:10"}, "1:10"),
        ("y ~ x", {"subset": "k"}, "by number"),
        ("y ~ x", {"weights": np.ones(ROWS)}, "'weights' cannot be an array"),
        ("y ~ log(whem)", {}, "Did you mean 'when'"),
    ],
)
def test_refuses_by_name(source, formula, arguments, named):
    with pytest.raises(RFormulaError) as refusal:
        lm(formula, source, **arguments)
    assert named in str(refusal.value)


def test_a_fit_outlives_its_file(frame, source):
    fit = pickle.loads(pickle.dumps(lm("y ~ x + g", source)))
    if not isinstance(source, dd.DataFrame):
        source.write_bytes(b"x")
    assert (
        str(summary(fit)).split("Residuals")[1] == str(summary(lm("y ~ x + g", frame))).split("Residuals")[1]
    )
    with pytest.raises(RFormulaError, match=r"has changed|pickled fit"):
        residuals(fit)


def test_categories_made_a_partition_at_a_time(frame):
    parts = dd.from_pandas(frame, npartitions=5).astype({"g": "category"})
    assert lm("y ~ g", parts).xlevels == lm("y ~ g", frame).xlevels


def test_known_categories_keep_their_order(frame):
    d = frame.assign(g=pd.Categorical(frame.g, ["top", "unused", "None", "Mid", "a late baseline"]))
    assert lm("y ~ g", dd.from_pandas(d, npartitions=5)).xlevels["g"] == [
        "top",
        "None",
        "Mid",
        "a late baseline",
    ]
