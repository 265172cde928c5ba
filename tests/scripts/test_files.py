"""Reading and writing files from scripts."""

import os

import numpy as np
import pandas as pd
import pytest

from rformula import RFormulaError, run
from rformula.scripts.commands.text import reading

CELLS = [
    ["1", "-20", "NA"],
    ["1.5", "2e3", "", "NA"],
    ["TRUE", "FALSE"],
    ["True", "False"],
    ["a", '"b, ""c"""', "", "NA"],
    ["1", " 2", "3 "],
    ["a", ' "b" '],
]


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("seed", range(30))
def test_small_and_large_files_are_read_alike(seed, monkeypatch):
    generator = np.random.default_rng(seed)
    columns = [generator.choice(CELLS[kind], 12) for kind in generator.integers(len(CELLS), size=4)]
    lines = ["a,b,c,d", *map(",".join, zip(*columns))]
    small = run("d <- read.csv(text = lines)", lines=lines)["d"]
    monkeypatch.setattr(reading, "_LARGE", 0)
    pd.testing.assert_frame_equal(run("d <- read.csv(text = lines)", lines=lines)["d"], small)


def test_a_short_line_in_a_large_file_is_an_error_even_where_blanks_are_missing():
    with pytest.raises(RFormulaError, match="did not have 2 elements"):
        run('read.table(text = c(rep("10 20", 9000), "30"), na.strings = "")')


def test_setwd_leaves_the_process_where_it_is(tmp_path):
    run('dir.create("inner"); setwd("inner"); writeLines("a", "kept.txt")')
    assert os.getcwd() == str(tmp_path)
    assert (tmp_path / "inner" / "kept.txt").read_text() == "a\n"


def test_a_sink_and_the_temporary_folder_end_with_the_script(capsys):
    folder = run('folder <- tempdir(); sink("log.txt"); print(1)')["folder"]
    print("after")
    assert capsys.readouterr().out == "after\n"
    assert not os.path.exists(folder)


def test_file_encoding(tmp_path):
    (tmp_path / "old.csv").write_bytes("name\nJosé\n".encode("latin-1"))
    assert run('x <- read.csv("old.csv", fileEncoding = "latin1")$name')["x"] == "José"
    assert run('n <- nrow(read.csv("old.csv"))')["n"] == 1
    with pytest.raises(RFormulaError, match="fileEncoding"):
        run('read.csv("old.csv", fileEncoding = "UTF-8")')


def test_wide_characters_need_their_encoding(tmp_path):
    (tmp_path / "wide.csv").write_text("x\n7\n", encoding="utf-16")
    assert run('x <- read.csv("wide.csv", fileEncoding = "UTF-16")$x')["x"] == 7
    with pytest.raises(RFormulaError, match="embedded nulls"):
        run('read.csv("wide.csv")')


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ('read.csv("absent.csv")', "cannot open the connection"),
        ('read.table(text = "1 \'a\\n2 b")', "EOF within quoted string"),
        ('read.table(text = "1 2\\n3")', "line 2 did not have 2 elements"),
        ('read.csv(text = "a\\nx", colClasses = "numeric")', "expected 'a real', got 'x'"),
        ('read.csv(text = "a,b\\nx,1\\nx,2", row.names = 1)', "duplicate 'row.names'"),
        ('saveRDS(lm(mpg ~ wt, mtcars), "fit.rds")', "cannot save an object of class 'lm'"),
        ('writeLines("a", "a.rds"); readRDS("a.rds")', "unknown input format"),
        ('setwd("absent")', "cannot change working directory"),
        ('sprintf("%d", 1.5)', "invalid format '%d'"),
        ('options(OutDec = ",")', "OutDec"),
    ],
)
def test_refusals(code, message):
    with pytest.raises(RFormulaError, match=message):
        run(code)
