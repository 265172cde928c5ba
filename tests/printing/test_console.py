"""`rprint` of Python's own values, and consoles that cannot show every character."""

import io
import pickle
from contextlib import redirect_stdout

import numpy as np
import pandas as pd
import pytest

from rformula import RFormulaError, RFormulaWarning, cor, cor_test, options, rnorm, rprint
from rformula.base.numbers import NA
from rformula.base.result import encodable
from rformula.datasets import airquality, iris, mtcars
from rformula.models.descriptions import describe
from rformula.printing.layout import display_width, single_quoted
from rformula.printing.values import value_lines
from rformula.values.from_python import as_r
from rformula.values.to_python import named_series, to_python
from rformula.values.vectors import doubles, integers, matrix, texts


def printed(x, **arguments):
    with redirect_stdout(io.StringIO()) as console:
        rprint(x, **arguments)
    return console.getvalue().splitlines()


@pytest.mark.parametrize(
    "value",
    [
        doubles([1, NA, np.nan]),
        doubles([1, NA, np.nan], ["a", "b", "c"]),
        integers([100000]),
        matrix(np.array([[NA, np.nan]])),
        matrix(np.array([[NA, np.nan]]), None, ["a", "b"]),
        matrix(np.array([[NA, np.nan]]), ["a"], None),
    ],
)
def test_a_value_prints_the_same_after_a_trip_through_python(value):
    assert printed(to_python(value)) == value_lines(value)


def test_the_callers_nan_is_missing_and_ours_is_not():
    ours = named_series(np.array([np.nan]), ["a"]).reindex(["a", "b"])
    assert printed(ours) == value_lines(doubles([np.nan, NA], ["a", "b"]))


def test_a_result_takes_the_arguments_of_its_printer():
    test = cor_test(mtcars["mpg"], mtcars["wt"])
    with options(digits=3):
        short = f"{test}\n".splitlines()
    assert printed(test, digits=3) == short != printed(test)
    assert printed({"test": test}, digits=3)[1:-1] == short


def test_an_interval_prints_with_its_level():
    interval = cor_test(mtcars["mpg"], mtcars["wt"], conf_level=0.9).conf_int
    assert printed(interval) == value_lines(doubles(interval).with_attributes({"conf.level": doubles([0.9])}))


@pytest.mark.parametrize(
    ("x", "arguments", "message"),
    [
        (1.5, {"digits": 30}, "invalid digits argument"),
        (1.5, {"na_print": 0}, "invalid na.print argument"),
        (1.5, {"qoute": False}, "Did you mean 'quote'"),
        (1.5, {"row_names": False}, "unused argument"),
        (mtcars, {"row_names": ["a"]}, "length of 'dimnames'"),
        (describe(as_r(iris)), {"signif_stars": False}, "unused argument"),
        (object(), {}, "cannot print"),
    ],
)
def test_bad_input_is_refused(x, arguments, message):
    with pytest.raises(RFormulaError, match=message):
        rprint(x, **arguments)


@pytest.mark.parametrize("encoding", ["ascii", "latin-1", "cp437"])
def test_a_narrow_console_gets_stand_ins(encoding):
    frame = pd.DataFrame({"日": [1.0]})
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), encoding)) as console:
        rprint(frame)
        print(describe(as_r(frame)))
        quotes = encodable(single_quoted("*"))
        console.seek(0)
    assert console.read().count("<U+65E5>") == 2
    with options(useFancyQuotes=False):
        assert quotes == single_quoted("*")


def test_wrapping_loses_no_cell_and_keeps_within_the_width():
    random = np.random.default_rng(1)
    for _ in range(50):
        width = int(random.integers(30, 120))
        with options(width=width):
            lines = printed(cor(mtcars.sample(int(random.integers(2, 12)), axis=1, random_state=random)))
        assert max(map(display_width, lines)) < width
        assert sum(line.count("1.000") for line in lines) == len(
            {line.split()[0] for line in lines if line[0] != " "}
        )


def test_a_summary_indexes_by_name():
    summary = pickle.loads(pickle.dumps(describe(as_r(airquality))))
    ozone = airquality["Ozone"]
    assert summary["Ozone"]["Median"] == summary.to_frame().loc["Median", "Ozone"] == ozone.median()
    assert summary["NA's", "Ozone"] == list(summary["Ozone"])[-1] == ozone.isna().sum()
    with pytest.raises(RFormulaError, match="Did you mean 'Ozone'"):
        summary["ozone"]


def test_text_with_nothing_but_gaps_stays_text():
    assert as_r(to_python(texts([None, None]))).kind == "character"


def test_a_warning_from_under_errstate_points_at_the_caller():
    with pytest.warns(RFormulaWarning) as caught:
        rnorm(1, sd=-1)
    assert caught[0].filename == __file__
