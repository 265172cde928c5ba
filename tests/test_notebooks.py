"""Results, completion and `Call:` lines in real IPython and a real notebook kernel."""

import ast
import os
import subprocess
import sys
from pathlib import Path

import pytest

manager = pytest.importorskip("jupyter_client.manager")

ROOT = Path(__file__).parent.parent
LECTURE = (ROOT / "examples/lecture.out").read_text(encoding="utf-8")
SET_UP = """
import pandas as pd
from rformula import *
from rformula.datasets import mtcars, npk, warpbreaks
monsoon = pd.read_csv("examples/monsoon.csv")
ismr, nino34 = monsoon.ismr, monsoon.nino34
fit = lm("ismr ~ nino34")
logistic = glm("am ~ wt", binomial, mtcars)
report, table, test = summary(fit), anova(fit), f_test("ismr ~ 1", "ismr ~ nino34")
student, likelihood = t_test(ismr), logLik(fit)
tukey = TukeyHSD(aov("breaks ~ tension", warpbreaks))
strata = aov("yield ~ N + Error(block)", npk)
path = step(lm("mpg ~ wt + qsec + drat", mtcars), trace=0).anova
predicted = predict(fit, se_fit=True)
"""
RESULTS = [
    "fit", "report", "table", "test", "student", "likelihood", "tukey", "strata", "summary(strata)", "path",
    "logistic", "summary(logistic)", "binomial()", "fit.call", "fit.terms", "summary(mtcars)",
    "coeftest(fit)", "summary(lm('cbind(mpg, hp) ~ wt', mtcars))", "influence_measures(fit)",
]  # fmt: skip
CALLS = [
    ("lm('mpg ~ wt', mtcars, subset='cyl > 4')", "lm(formula = mpg ~ wt, data = mtcars, subset = cyl > 4)"),
    ("cars = mtcars\nsummary(lm('mpg ~ wt', data=cars))", "lm(formula = mpg ~ wt, data = cars)"),
    ("cor_test(mtcars['mpg'], mtcars.wt)", "data:  mtcars$mpg and mtcars$wt"),
    ("t_test(ismr - 800)", "data:  ismr - 800"),
    (
        "def fitted_to(d):\n    return lm('mpg ~ wt', d)\nfitted_to(mtcars)",
        "lm(formula = mpg ~ wt, data = d)",
    ),
    ("fitted_to(mtcars.head(9))", "lm(formula = mpg ~ wt, data = d)"),
    ("def related(a, b):\n    return cor_test(b, a * 2)\nrelated(ismr, nino34)", "data:  b and a * 2"),
    ("[t_test(column) for column in (ismr, nino34)][1]", "data:  column"),
    ("t_test(ismr); t_test(nino34 + 1)", "data:  nino34 + 1"),
    ("%env ANY=1\nt_test(ismr + 2)", "data:  ismr + 2"),
    ("import asyncio\nawait asyncio.sleep(0)\nt_test(nino34)", "data:  nino34"),
    ("%time timed = cor_test(ismr, monsoon.nino34)\ntimed", "data:  ismr and monsoon$nino34"),
    ("%%time\nlm('mpg ~ wt', data=mtcars)", "lm(formula = mpg ~ wt, data = mtcars)"),
    ("%%time\nt_test(monsoon['ismr'])", "data:  monsoon$ismr"),
]


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("ipython"))
    inherited = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    return inherited | {"IPYTHONDIR": folder, "JUPYTER_RUNTIME_DIR": folder, "PYTHONIOENCODING": "utf-8"}


@pytest.fixture(scope="module")
def kernel(environment):
    process, client = manager.start_new_kernel(cwd=ROOT, env=environment)
    try:
        shown(client, SET_UP)
        yield client
    finally:
        client.stop_channels()
        process.shutdown_kernel(now=True)


def shown(kernel, code):
    """What a cell displays, as one dict of text by media type for each output."""
    messages = []
    reply = kernel.execute_interactive(code, output_hook=messages.append, timeout=120)["content"]
    assert reply["status"] == "ok", reply["evalue"]
    return [message["content"]["data"] for message in messages if "data" in message["content"]]


def text_of(kernel, code):
    (output,) = shown(kernel, code)
    assert list(output) == ["text/plain"]
    return output["text/plain"]


@pytest.mark.parametrize("code", ["report", "anova(lm('ismr ~ 1'), fit)", "cor_test(ismr, nino34)"])
def test_a_cell_shows_what_r_printed(kernel, code):
    text = text_of(kernel, code)
    assert text.count("\n") > 5
    assert text in LECTURE


@pytest.mark.parametrize("code", RESULTS)
def test_a_result_shows_as_it_prints(kernel, code):
    printed = text_of(kernel, f"import io; out = io.StringIO(); print({code}, file=out); out.getvalue()")
    assert text_of(kernel, code).rstrip("\n") == ast.literal_eval(printed).rstrip("\n")


@pytest.mark.parametrize("jedi", [True, False])
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("fit.coef", "coefficients"),
        ("fit.fitted_", "fitted_values"),
        ("logistic.null_", "null_deviance"),
        ("report.r_sq", "r_squared"),
        ("table.to_", "to_frame"),
        ("table['Sum", "Sum Sq"),
        ("test.rho", "rho_squared"),
        ("test.pl", "plot"),
        ("student.p_", "p_value"),
        ("student.std", "stderr"),
        ("likelihood.no", "nobs"),
        ("tukey.ten", "tension"),
        ("tukey['ten", "tension"),
        ("strata['Wi", "Within"),
        ("path.AI", "AIC"),
        ("predicted.se_", "se_fit"),
    ],
)
def test_fields_complete(kernel, jedi, typed, offered):
    shown(kernel, f"%config Completer.use_jedi = {jedi}")
    matches = kernel.complete(typed, reply=True, timeout=120)["content"]["matches"]
    assert any(match.rstrip("']").endswith(offered) for match in matches), matches


@pytest.mark.parametrize(("code", "line"), CALLS)
def test_the_call_is_as_written_on_every_run(kernel, code, line):
    shown(kernel, CALLS[4][0])
    for _ in range(2):
        assert line in text_of(kernel, code).splitlines()


def test_an_edited_cell_shows_its_new_call(kernel):
    for shift in range(1, 5):
        assert f"data:  ismr + {shift}" in text_of(kernel, f"t_test(ismr + {shift})").splitlines()


def test_a_picture_shows_once(kernel):
    pytest.importorskip("matplotlib")
    assert ["image/png" in output for output in shown(kernel, "test.plot(nsim=100)")] == [True]


def test_the_ipython_prompt(environment):
    typed = f"{SET_UP}\nreport\nlikelihood\n" + "cor_test(ismr, nino34)\n" * 2 + f"{CALLS[0][0]}\nexit\n"
    command = [sys.executable, "-m", "IPython", "--simple-prompt", "--no-banner", "--colors=nocolor"]
    printed = subprocess.run(
        command, input=typed, capture_output=True, cwd=ROOT, env=environment, encoding="utf-8", timeout=120
    ).stdout
    assert LECTURE[: LECTURE.index("\n[1] 86.91")] in printed
    assert printed.count(LECTURE[LECTURE.index("\tPearson") : LECTURE.index("-0.293945")]) == 2
    assert "'log Lik.' " in printed
    assert CALLS[0][1] in printed
