"""`rformula run`, `rformula check` and the prompt."""

import io
import os
import select
import subprocess
import sys
import time
from pathlib import Path

import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from rformula import RFormulaError, add1, lm, predict, run, update
from rformula.cli import main
from rformula.cli.prompt import Names
from rformula.scripts.entry import new_session
from rformula.scripts.running import run_text

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_lecture_prints_what_r_prints(capsys, monkeypatch):
    monkeypatch.chdir(ROOT / "examples")
    assert main(["run", "lecture.R"]) == 0
    assert capsys.readouterr() == (Path("lecture.out").read_text(encoding="utf-8"), "")


def test_an_error_names_its_place_in_a_sourced_file(capsys):
    Path("tools.R").write_text("f <- function(x) {\n  x + nothing\n}\n")
    Path("main.R").write_text("source('tools.R')\n1\nf(1)\n2\n")
    assert main(["run", "main.R"]) == 1
    out, err = capsys.readouterr()
    assert out == "[1] 1\n"
    assert err.startswith(
        "Error: object 'nothing' not found\nIn tools.R:2:\n    x + nothing\n        ^^^^^^^"
    )


@pytest.mark.parametrize(
    ("code", "status", "said"),
    [
        ("warning('mind')", 0, "Warning message:\nmind\n"),
        ("q(status = 3); stop('late')", 3, ""),
        ("require(lme4)", 1, "there is no package called ‘lme4’"),
        ("install.packages('lme4')", 0, "does nothing"),
        ("?lm", 0, "Fit a linear model"),
        ("?nls", 0, "R has nls in package stats"),
        ("x <- (", 1, "unexpected end of input"),
        ("f <- function() f(); f()", 1, "nested too deeply"),
        ("as.call(1)", 1, "In -e:1:"),
    ],
)
def test_status_and_standard_error(code, status, said, capsys):
    assert main(["run", "-e", code]) == status
    assert said in capsys.readouterr().err


def test_a_script_gets_its_arguments(capsys):
    Path("a.R").write_text("cat(commandArgs(trailingOnly = TRUE))")
    assert main(["run", "a.R", "--size", "3"]) == 0
    assert capsys.readouterr().out == "--size 3"


def test_check_lists_what_is_lacking_and_runs_nothing(capsys):
    Path("a.R").write_text(
        "library(lme4); library(MASS)\n"
        "cat('x', file = 'made'); own <- function(g) g(1)\n"
        "lmer <- lmer(y ~ x); own(sqrt); quote(anything())\n"
        "lm(y ~ x, dat = d, robust = TRUE)\n"
        "sapply(d, skewness); units2(d) <- 1; do.call('nls', list())\n"
    )
    assert main(["check", "a.R"]) == 1
    assert capsys.readouterr().out.splitlines() == [
        "a.R:1: package 'lme4'",
        "a.R:3: function 'lmer'",
        "a.R:4: argument 'robust' of 'lm'",
        "a.R:5: function 'skewness'",
        "a.R:5: function 'units2<-'",
        "a.R:5: function 'nls'",
    ]
    assert not Path("made").exists()
    assert main(["check", str(ROOT / "examples/lecture.R")]) == 0


@pytest.mark.parametrize("reach", ["cat", "base::cat", "identity(cat)"])
def test_formula_text_from_python_never_reaches_commands(reach):
    fit = run("twice <- function(x) sapply(x, `*`, 2); fit <- lm(dist ~ twice(speed), cars)")["fit"]
    assert len(predict(fit, {"speed": [1, 2]})) == 2
    term = f"I(speed + length({reach}('x', file = 'made')))"
    for attempt in (
        lambda: lm(f"dist ~ {term}", {"dist": [1, 2], "speed": [3, 5]}),
        lambda: update(fit, f". ~ . + {term}"),
        lambda: update(fit, subset=f"{term} > 0"),
        lambda: add1(fit, f"~ . + {term}"),
    ):
        with pytest.raises(RFormulaError, match=r"""['"]cat['"]"""):
            attempt()
    assert not Path("made").exists()


def test_piped_input_goes_on_after_an_error(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("x <- c(1,\n2)\nstop('no')\nsum(x)\n"))
    assert main([]) == 1
    assert capsys.readouterr().out == "[1] 3\n"


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("mean(mtcars$c", ["cyl", "carb"]),
        ("fit$df", ["df.residual"]),
        ("both$d$sp", ["speed"]),
        ("1 + cor.te", ["cor.test"]),
        ("nothing$", []),
    ],
)
def test_completion(typed, offered):
    with new_session().active() as session:
        run_text("fit <- lm(dist ~ speed, cars); both <- list(d = cars)", session.workspace)
        found = Names(session.workspace).get_completions(Document(typed), CompleteEvent())
        assert [completion.text for completion in found] == offered


def wait_for(terminal, text):
    seen, deadline = b"", time.monotonic() + 60
    while text.encode() not in seen:
        assert time.monotonic() < deadline, seen
        if select.select([terminal], [], [], 0.1)[0]:
            seen += os.read(terminal, 4096)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_the_prompt_in_a_terminal():
    terminal, other_end = os.openpty()
    settings = {"RFORMULA_HISTORY": "history", "PROMPT_TOOLKIT_NO_CPR": "1", "PYTHONPATH": str(ROOT)}
    process = subprocess.Popen(
        [sys.executable, "-m", "rformula"],
        **dict.fromkeys(("stdin", "stdout", "stderr"), other_end),
        env={**os.environ, **settings, "TERM": "xterm"},
    )
    editing = "\x1b[?2004h"  # the editor asks for bracketed paste when it is ready

    def enter(keys, answer):
        os.write(terminal, keys.encode())
        wait_for(terminal, answer)

    try:
        wait_for(terminal, editing)
        enter("x <- 20 +\r", editing)
        enter("1; x\r", "[1] 21")
        enter("nothing\r", "not found")
        enter("x + 1; repeat {}\r", "[1] 22")
        process.send_signal(2)
        wait_for(terminal, editing)
        enter("x * 2\r", "[1] 42")
        enter("q(status = 4)\r", "4")
        assert process.wait(60) == 4
        assert "x * 2" in Path("history").read_text()
    finally:
        process.kill()
        process.wait()
        os.close(terminal)
        os.close(other_end)


def test_check_reads_past_complex_numbers_and_data_in_the_script(capsys):
    Path("a.R").write_text("z <- 1i\ny <- scan()\n1 2 3\n\ndata(nothing)\nread_csv('a')\n")
    assert main(["check", "a.R"]) == 1
    lacking = ["a.R:1: function 'complex'", "a.R:5: data set 'nothing'", "a.R:6: function 'read_csv'"]
    assert capsys.readouterr().out.splitlines() == lacking


@pytest.mark.parametrize(
    "lack",
    [
        "nls(y ~ x)",
        "get('nls')",
        "is.function(nls)",
        "match.fun('nls')",
        "sapply(1:2, nls)",
        "do.call('nls', list())",
        "library(lme4)",
        "cumsum(1, foo = 2)",
        "object.size(1)",
        "vector('complex', 1)",
        "saveRDS(lm(dist ~ speed, cars), 'fit.rds')",
        "options(encoding = 'latin1')",
        "str(cars, strict.width = 'wrap')",
        "q('yes')",
    ],
)
def test_try_does_not_hide_what_we_lack(lack, capsys):
    assert main(["run", "-e", f"try({lack}); cat('went on')"]) == 1
    assert not capsys.readouterr().out


def test_an_error_in_a_function_names_the_statement_that_called_it(capsys):
    assert main(["run", "-e", "f <- function() stop('no')", "-e", "f()"]) == 1
    assert capsys.readouterr().err.endswith("Called from -e:2.\n")


def test_a_fault_inside_a_function_of_ours_names_the_function():
    with pytest.raises(RFormulaError, match="'if' cannot take these arguments"):
        run("`if`()")


def test_a_fault_in_the_users_own_python_stays_as_it_is():
    with pytest.raises(KeyError):
        run("try(sqrt(own(1)))", own=lambda x: {}[x])
