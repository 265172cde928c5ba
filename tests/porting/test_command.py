"""`rformula port`: its reports, its exit statuses, and the files that it leaves alone."""

import ast
from pathlib import Path

import pytest

from rformula.cli import main

ROOT = Path(__file__).parents[2]


@pytest.fixture
def port(tmp_path, monkeypatch, capsys):
    """Port some code in an empty folder, and give the status, the report and the Python."""
    monkeypatch.chdir(tmp_path)

    def ported(code, *options, name="a.R"):
        Path(name).write_text(code, encoding="utf-8", newline="")
        status = main(["port", name, "-o", "a.py", *options])
        printed = capsys.readouterr()
        python = Path("a.py").read_text(encoding="utf-8") if Path("a.py").exists() else None
        return status, printed.out + printed.err, python

    return ported


def test_identical(port):
    status, report, python = port("# Sum\r\nx <- c(1.5, 2)  # two\r\n\r\nsum(x)\r\n")
    assert status == 0
    assert "identical" in report
    assert python.endswith("# Sum\nx = np.array([1.5, 2])  # two\n\nrprint(np.sum(x))\n")


def test_python_goes_to_standard_output_and_the_report_beside_it(tmp_path, capsys):
    (tmp_path / "a.R").write_text("1 + 1")
    assert main(["port", str(tmp_path / "a.R")]) == 0
    printed = capsys.readouterr()
    assert printed.out == "from rformula import rprint\n\nrprint(1 + 1)\n"
    assert "identical" in printed.err


@pytest.mark.parametrize(
    ("saved", "status", "words"),
    [
        ("[1] 1\r\n[1] 2\r\n", 0, "identical to that of r.txt (2 lines)"),
        ("[1] 1\n[1] 3\n", 2, "at line 2:\n  a.R:3: '[1] 3'\n  a.py:5: '[1] 2'"),
        ("[1] 1\n[1] 2 \n", 2, "at line 2"),
        ("[1] 1\n[1] 2", 2, "with no line break"),
        ("[1] 1\n", 2, "a.R: (nothing more)"),
        ("[1] 1\n[1] 2\n\n", 2, "a.py: (nothing more)"),
    ],
)
def test_against(port, saved, status, words):
    Path("r.txt").write_bytes(saved.encode())
    found, report, _ = port("1\n\n2\n", "--against", "r.txt")
    assert found == status
    assert words in report


def test_output_that_no_two_runs_share_is_not_called_identical(port):
    status, report, _ = port("x <- 1\ntempfile()\n")
    assert status == 2
    assert "a.R:2:" in report
    assert "identical" not in report


def test_draws_without_a_seed_are_pointed_out(port):
    assert "sets no seed" in port("runif(1)")[1]
    assert "sets no seed" not in port("set.seed(2); runif(1)", "--force")[1]


UNSUPPORTED = """library(lme4)
x <- 2
mixed <- lmer(weight ~ Time + (1 | Chick),
              ChickWeight)  # by chick
show <- function() print(mixed)
cars <- fixef(mixed)
try(show())
nrow(cars)
x + 1
mixed <- 5
mixed
"""


def test_unsupported_statements_and_their_dependants_stay_as_comments(port):
    status, report, python = port(UNSUPPORTED)
    assert status == 3
    assert "identical" not in report
    assert [line.split(":")[1] for line in report.splitlines() if "a.R:" in line] == ["1", "3", "6", "7", "8"]
    assert (
        "#   mixed <- lmer(weight ~ Time + (1 | Chick),\n#                 ChickWeight)  # by chick\n"
        in python
    )
    assert "# NOT PORTED: needs cars\n#   nrow(cars)\nrprint(x + 1)\nmixed = 5\n" in python


@pytest.mark.parametrize(
    ("saved", "status"),
    [("Mixed model\n[1] 2\n[1] 3\n[1] 5\n", 3), ("[1] 4\n[1] 5\n", 2), ("[1] 3\nx\n[1] 5\n", 2)],
)
def test_an_incomplete_port_is_compared_around_its_gaps(port, saved, status):
    Path("r.txt").write_text(saved)
    assert port(UNSUPPORTED, "--against", "r.txt")[0] == status


def test_what_a_failed_statement_drew_does_not_count(port):
    assert port("set.seed(1)\ny <- rnorm(3) + absent\nrunif(1)")[0] == 3


def test_a_missing_data_file_is_named(port):
    status, report, _ = port('d <- read.csv("absent.csv")')
    assert status == 3
    assert "a.R:1: cannot open file 'absent.csv'" in report


def test_quitting_ends_the_port(port):
    status, _, python = port("1\nq()\n2\n")
    assert status == 0
    assert "raise SystemExit\n" in python


def test_an_existing_file_needs_force(port):
    Path("a.py").write_text("mine")
    status, report, python = port("1")
    assert (status, python) == (1, "mine")
    assert "--force" in report
    assert port("1", "--force")[0] == 0


def test_an_input_is_never_the_output(port):
    Path("a.py").write_text("[1] 1\n")
    assert port("1", "--force", "--against", "a.py")[::2] == (1, "[1] 1\n")


@pytest.mark.parametrize(
    ("code", "options", "words"), [("x <- (1\n+ ]", (), "a.R:2"), ("1", ("--against", "no"), "'no'")]
)
def test_bad_input(port, code, options, words):
    status, report, python = port(code, *options)
    assert (status, python) == (1, None)
    assert words in report


def test_no_file_is_changed(port, tmp_path):
    (tmp_path / "inner").mkdir()
    for name in ("out.csv", "fit.rds", "plot.pdf", "Rplots.pdf", "log.txt", "old.txt", "inner/notes.txt"):
        (tmp_path / name).write_text("mine\n")
    (tmp_path / "link.txt").symlink_to(tmp_path / "old.txt")
    code = f"""
    write.csv(cars, "out.csv"); nrow(read.csv("out.csv"))
    saveRDS(1:3, "{(tmp_path / "fit.rds").as_posix()}"); readRDS("fit.rds")
    pdf("plot.pdf"); plot(cars); invisible(dev.off()); plot(1:3)
    sink("log.txt"); print("hidden"); sink()
    cat("more\\n", file = "link.txt", append = TRUE); readLines("old.txt")
    setwd("inner"); writeLines("new", "notes.txt"); writeLines("new", "../new.txt"); readLines("notes.txt")
    dir.create("made"); file.remove("notes.txt"); setwd("..")
    unlink("inner", recursive = TRUE); unlink("*.txt")
    """

    def contents():
        paths = (path for path in tmp_path.rglob("*") if path.stem != "a")
        return {path: path.is_file() and path.read_bytes() for path in paths}

    before = contents()
    status, report, _ = port(code)
    assert status == 0, report
    assert contents() == before
    assert Path.cwd() == tmp_path.resolve()


DOCUMENT = """---
title: "Cars"
---

```{r setup, include=FALSE}
knitr::opts_chunk$set(
  echo = TRUE)
```

It's "prose" with a \\ and `r 1 + 1`.
%% is no cell.

```{r}
# %% nor is this
nrow(read.csv("beside.csv"))
```

```{r, eval=FALSE}
stop("never")
```

```{r}
#| eval: false
stop("never")
```

```{python}
raise SystemExit
```

1. In a list:

    ```{r last}
    2
    ```
"""


@pytest.mark.parametrize("name", ["doc/a.Rmd", "doc/a.qmd"])
def test_documents(port, name):
    Path("doc").mkdir()
    Path("doc/beside.csv").write_text("x\n1\n2\n3\n")
    status, report, python = port(DOCUMENT, name=name)
    assert status == 0
    assert "(2 lines)" in report
    marks = [line for line in python.splitlines() if line.startswith("# %%")]
    assert marks == ["# %%", *["# %% [markdown]", "# %%"] * 3]
    assert """# It's "prose" with a \\ and `r 1 + 1`.\n""" in python
    assert [ast.unparse(node) for node in ast.parse(python).body[1:]] == [
        "rprint(len(R.read_csv('beside.csv')))",
        "rprint(2)",
    ]


def test_the_guide_shows_the_lecture_and_its_port(monkeypatch, capsys):
    monkeypatch.chdir(ROOT / "examples")
    assert main(["port", "lecture.R", "--against", "lecture.out"]) == 0
    python, report = capsys.readouterr()
    guide = (ROOT / "docs/porting.md").read_text(encoding="utf-8")
    assert "0 with r(...)" in report
    assert report in guide
    assert f"```python\n{python}```" in guide
    assert f"```r\n{Path('lecture.R').read_text(encoding='utf-8')}```" in guide


def test_a_data_file_with_stray_bytes(port):
    Path("d.csv").write_bytes(b"name,y\ncaf\xe9,1\nbar,2\n")
    assert port('d <- read.csv("d.csv"); d$z <- d$y * 2; d[, -1]; length(d$name)')[0] == 0
