"""A file as people save it gives the clean file's fit, or a message that names the cause."""

import gzip
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from rformula import RFormulaError, coef, cor_test, data_file, lm, model_frame, nobs, predict, summary

# Synthetic.
CLEAN = pd.DataFrame(
    {
        "y": [2.5, 3.25, 1.75, 4.5, 6.125, 5.5, 7.25, 9.5, 8.75, 1210.5],
        "dose": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
        "arm": ["None", "null", "b", "None", "null", "b", "b", "None", "null", "b"],
        "day": pd.to_datetime("2021-03-01") + pd.to_timedelta([0, 2, 3, 7, 11, 12, 19, 25, 40, 44], "D"),
    }
)
TEXT = CLEAN.to_csv(index=False, lineterminator="\n")


def written(tmp_path, content, name="d.csv"):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        CLEAN.to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y"),
        CLEAN.to_csv(index=False, sep="\t", date_format="%m/%d/%Y"),
        CLEAN.to_csv(index=False, sep="|", date_format="%d %b %Y"),
        CLEAN.to_csv(index=False, quoting=1, decimal=","),
        CLEAN.to_string(index=False),
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        TEXT.replace(",", " , "),
        TEXT.replace("\n", ",\n"),
        TEXT.replace("\n", "\n\n", 3) + ",,,\n,,,\n",
        TEXT.replace("\n", "\n,,,\n", 2),
        "A trial\n\n" + TEXT,
        "A trial,,,\n,,,\n" + TEXT,
        TEXT.replace("1210.5", '"1,210.5"'),
    ],
)
def test_gives_the_clean_result(tmp_path, content):
    fits = [lm("y ~ .", d) for d in (written(tmp_path, content), CLEAN)]
    assert str(summary(fits[0])) == str(summary(fits[1]))


def test_other_containers(tmp_path):
    CLEAN.to_excel(tmp_path / "d.xlsx", index=False, startrow=2)
    CLEAN.to_parquet(tmp_path / "d.parquet")
    packed = written(tmp_path, gzip.compress(TEXT.encode()), "d.csv.gz")
    polars = pl.from_pandas(CLEAN).with_columns(pl.col("arm").cast(pl.Categorical))
    for d in (tmp_path / "d.xlsx", str(tmp_path / "d.parquet"), packed, polars, pa.Table.from_pandas(CLEAN)):
        fit = lm("y ~ .", d)
        pd.testing.assert_series_equal(coef(fit), coef(lm("y ~ .", CLEAN)))
        np.testing.assert_allclose(predict(fit, d), fit.fitted_values)
        assert cor_test("~ y + dose", d).estimate == cor_test(CLEAN.y, CLEAN.dose).estimate


@pytest.mark.parametrize(
    ("content", "cause", "remedy"),
    [
        (TEXT.replace("4.5", "4.5o"), "row 4 holds '4.5o'", {"na_strings": "4.5o"}),
        (TEXT.replace("null", "né").encode("cp1252"), "is not UTF-8 text", {"encoding": "cp1252"}),
        (TEXT.encode("utf-16"), "is not UTF-8 text", {"encoding": "utf-16"}),
        (
            CLEAN[:6].to_csv(index=False, date_format="%d/%m/%Y").replace("13/", "10/"),
            "either way round",
            {"date_format": "%d/%m/%Y"},
        ),
        ("y\tx\n1,250\t1\n2,500\t2\n3,125\t4\n", "decimals or for thousands", {"dec": ","}),
        (TEXT.replace("3.25,", "3,25,"), "do not fit its header", None),
        (TEXT.replace("2.5,", "2,5,"), "do not fit its header", None),
        ("arm,y\na,1\na,2\nb,4\nb,3\nTotal,10\n", "labelled 'Total'", {"text": "arm"}),
        ("arm,y\nLow,1\nlow,2\nHigh,4\nHigh,3\n", "both 'Low' and 'low'", {"text": "arm"}),
        ("x,y\n1,2,9\n2,3\n3,5\n4,4\n", "Line 2 has 3 cells", None),
        ("k,y\n" + "0,1\n1,3\n0,2\n" * 4 + "l,4\n", "row 13 holds 'l'", {"text": "k"}),
        ("k,y\n" + "T,1\nF,3\nT,2\n" * 4 + "Y,4\n", "row 13 holds 'Y'", {"text": "k"}),
        ("1,2\n3,4\n5,7\n", "numbers where the header should be", None),
        ("y,x\n", "no rows", None),
        ("", "no lines available", None),
    ],
)
def test_names_the_cause(tmp_path, content, cause, remedy):
    path = written(tmp_path, content)
    with pytest.raises(RFormulaError, match=cause):
        lm("y ~ .", path)
    if remedy:
        assert nobs(lm("y ~ .", data_file(path, **remedy))) >= 3


def test_a_slip_in_an_unused_column_does_no_harm(tmp_path):
    assert nobs(lm("dose ~ arm", written(tmp_path, TEXT.replace("4.5", "4.5o")))) == 10


def test_a_row_of_na_counts_as_missing(tmp_path):
    assert "1 observation deleted" in str(summary(lm("y ~ dose", written(tmp_path, TEXT + "NA,NA,NA,NA\n"))))


def test_names_have_r_s_spelling_and_their_own(tmp_path):
    path = written(tmp_path, TEXT.replace("dose", "dose (mg)"))
    assert list(model_frame("y ~ .", path).columns) == ["y", "dose..mg.", "arm", "day"]
    assert list(model_frame("y ~ `dose (mg)`", path).columns) == ["y", "dose (mg)"]


def test_a_short_header_means_row_names(tmp_path):
    assert list(model_frame("y ~ x", written(tmp_path, '"y" "x"\n"a" 1 2\n"b" 3 5\n')).index) == ["a", "b"]


def test_a_missing_extra_gives_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.dataset", None)
    with pytest.raises(RFormulaError, match="pip install pyarrow"):
        lm("y ~ x", written(tmp_path, "", "d.parquet"))


@pytest.mark.parametrize(
    "option", [{"skip": -1}, {"skip": "x"}, {"sep": 3}, {"dec": ";"}, {"date_format": "%Q"}, {"sheet": 1}]
)
def test_a_bad_option_is_named(option):
    with pytest.raises(RFormulaError, match=f"invalid '{next(iter(option))}'"):
        data_file("examples/monsoon.csv", **option)


def test_a_number_may_mark_a_missing_value(tmp_path):
    (path := tmp_path / "marked.csv").write_text("x,y\n1,2\n2,-99\n3,5\n4,4\n")
    assert lm("y ~ x", data_file(path, na_strings=-99)).df_residual == 1


def test_another_format_is_named(tmp_path):
    (path := tmp_path / "trial.XLS").write_bytes(bytes(10))
    with pytest.raises(RFormulaError, match="old format"):
        lm("y ~ x", path)
