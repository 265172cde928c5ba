import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from rformula.cli import main

ROOT = Path(__file__).parent.parent
LECTURE = (ROOT / "examples/lecture.out").read_text(encoding="utf-8")
MONSOON = str(ROOT / "examples/monsoon.csv")


def python(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *arguments], capture_output=True, cwd=ROOT, env=os.environ | environment
    )


@pytest.mark.parametrize(
    "arguments",
    [["lm", "ismr ~ nino34"], ["anova", "ismr ~ 1", "ismr ~ nino34"], ["cor.test", "~ ismr + nino34"]],
)
def test_prints_the_lecture(capsys, arguments):
    assert main([*arguments, MONSOON]) == 0
    printed = capsys.readouterr().out.replace(", data = monsoon", "")
    assert printed.count("\n") > 5
    assert printed in LECTURE


def test_takes_a_data_set_and_a_subset(capsys):
    cases = map(
        json.loads, (ROOT / "tests/conformance/cases/edge.jsonl").read_text(encoding="utf-8").splitlines()
    )
    recorded = next(case["out"] for case in cases if "mpg ~ am + wt" in case["r"])
    assert main(["lm", "mpg ~ am + wt", "mtcars", "--subset", "am == 1"]) == 0
    assert capsys.readouterr().out == recorded


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["lm", "mpg ~ wt", "mtcar"], "Did you mean 'mtcars'?"),
        (["lm", "ismr ~ nino3", MONSOON], "Did you mean 'nino34'?"),
        (["lm", "mpg ~ (wt", "mtcars"], "unexpected end of input"),
        (["lm", "y ~ x", "absent.csv"], "No such file"),
        (["lm", "mpg ~ arguments", "mtcars"], "object 'arguments' not found"),
        (["cor.test", "mpg ~ wt", "mtcars"], "'formula' missing or invalid"),
        (["anova", "mpg ~ 1", "mpg ~ wt", "mtcars", "--test", "t"], "should be one of"),
    ],
)
def test_bad_input_gets_one_message(capsys, arguments, cause):
    assert main(arguments) == 1
    printed = capsys.readouterr()
    assert printed.out == ""
    assert printed.err.startswith("Error: ")
    assert cause in printed.err


def test_a_console_without_curly_quotes():
    done = python("-m", "rformula", "lm", "mpg ~ wt", "mtcars", PYTHONIOENCODING="ascii")
    assert b"0 '***' 0.001" in done.stdout


def test_names_are_right_with_no_source_text():
    code = (
        "from rformula import *; from rformula.datasets import cars;"
        "alias = cars; a = cars.speed; b = cars.dist;"
        "print(lm('dist ~ speed', alias), cor_test(b, a), cor_test(cars['dist'], cars.speed))"
    )
    printed = python("-c", code).stdout.decode()
    assert "lm(formula = dist ~ speed, data = alias)" in printed
    assert "data:  b and a" in printed
    assert "data:  cars$dist and cars$speed" in printed
