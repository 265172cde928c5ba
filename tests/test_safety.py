"""What a formula given to the Python API cannot do, and what many fits do not do to one another."""

import gc
import subprocess
import sys
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pandas as pd
import pytest

from rformula import RFormulaError, anova, binomial, glm, lm, options, predict, run, summary, update
from rformula.datasets import mtcars
from rformula.evaluation.functions import BUILTINS

HOSTILE = [
    "repeat 1",
    "while (TRUE) 1",
    "for (i in 1:1e8) 1",
    "(function(f) f(f))(function(f) f(f))",
    "(\\(x) x)(wt)",
    "Recall()",
    "eval(parse(text = 'repeat 1'))",
    "do.call('readLines', list('{path}'))",
    "ave(wt, FUN = 'write.csv')",
    "sapply('{path}', 'readLines')",
    "get('readLines')('{path}')",
    "base::readLines('{path}')",
    "utils:::read.csv('{path}')$x",
    "source('{path}')",
    "cat(1, file = '{path}')",
    "file.remove('{path}')",
    "(wt <<- 1)",
    "options(digits = 3)",
    "Sys.sleep(1e6)",
    "model.matrix(~x, '{path}')",
    "predict(fit, '{path}')",
    "fit$`__class__`$`__init__`",
    "fit$setup$request",
    "holder$secret",
    "holder@secret",
    "spy(wt)",
    "ave(wt, FUN = spy)",
    "ave(wt, FUN = 'spy')",
    "`__import__`('os')",
]


@pytest.mark.parametrize("text", HOSTILE)
def test_a_formula_reaches_nothing_but_data(text, tmp_path):
    path, calls = tmp_path / "private.csv", []
    path.write_text(mtcars.assign(x=mtcars.wt).to_csv())
    before = path.read_bytes()
    holder = SimpleNamespace(secret=mtcars.wt)  # noqa: F841
    fit = lm("mpg ~ wt", mtcars)

    def spy(x):
        calls.append(x)
        return x

    code = text.replace("{path}", path.as_posix())
    from_script = run("fit <- lm(mpg ~ wt, mtcars)")["fit"]
    with pytest.raises(RFormulaError):
        lm(f"mpg ~ I({code})", mtcars)
    with pytest.raises(RFormulaError):
        lm("mpg ~ wt", mtcars, subset=f"({code})[[1]] > 0")
    with pytest.raises(RFormulaError):
        update(fit, f". ~ I({code})")
    with pytest.raises(RFormulaError):
        update(from_script, f". ~ I({code})")
    assert (path.read_bytes(), calls) == (before, [])


EVERY_BUILTIN = """
import sys, warnings
from rformula import RFormulaError, lm
from rformula.datasets import women
from rformula.evaluation.functions import BUILTINS

warnings.simplefilter("ignore")
fit, path = lm("weight ~ height", women), sys.argv[1]
sys.addaudithook(lambda event, arguments: event == "open" and path in str(arguments[0]) and print(code))
lm(code := "y ~ x", path)  # the hook does see a file being read
for name, function in BUILTINS.items():
    for first in ("", "fit,", "height ~ weight,"):
        for formal in function.formals:
            code = f"~ `{name}`({first} {'' if formal == '...' else f'`{formal}` ='} path)"
            try:
                lm(f"weight {code}", women)
            except RFormulaError:
                pass
"""


def test_no_argument_of_any_builtin_opens_a_file(tmp_path):
    path = tmp_path / "private.csv"
    path.write_text("x,y,height,weight\n1,2,60,120\n2,5,61,119\n3,4,65,131\n")
    done = subprocess.run([sys.executable, "-c", EVERY_BUILTIN, path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert set(done.stdout.splitlines()) == {"y ~ x"}


def test_running_a_script_gives_formulas_no_more_functions():
    run("x <- 1")
    modules = {function.body.__module__ for function in BUILTINS.values()}
    assert [module for module in modules if module.startswith(("rformula.scripts", "rformula.sources"))] == []


def test_fits_in_threads_do_not_disturb_one_another():
    def report(number):
        d, degree = mtcars.iloc[number % 7 :], 1 + number % 3  # noqa: F841
        with options(digits=5 + number % 4, contrasts=[("contr.sum", "contr.helmert")[number % 2]] * 2):
            fit = lm("mpg ~ poly(wt, degree) + factor(cyl)", d)
            return f"{summary(fit)}{anova(fit)}{predict(fit, d)}{summary(glm('am ~ hp', binomial, d))}"

    alone = list(map(report, range(84)))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(6) as pool:
            assert list(pool.map(report, range(84))) == alone
    finally:
        sys.setswitchinterval(interval)


def test_new_formulas_in_a_loop_do_not_grow_memory():
    def memory_after(numbers):
        for number in numbers:
            d = pd.DataFrame({"y": [1.0, 3, 2, 7], "g": ["a", "a", f"b{number}", f"b{number}"]})
            str(summary(lm(f"I(y + {number}) ~ g", d)))
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        full = memory_after(range(1100))  # more than any cache holds
        # The caches' tables swing by some 100 kB. Keeping each formula's tree alone would take megabytes.
        assert memory_after(range(1100, 1700)) - full < 500_000
    finally:
        tracemalloc.stop()


def test_a_dropped_fit_frees_the_caller_s_frame_at_once():
    def fit_and_forget():
        d = mtcars.copy()
        str(summary(lm("mpg ~ log(wt) + factor(cyl)", d, subset="hp > 60")))
        return weakref.ref(d)

    fit_and_forget()  # the first fit imports modules, which holds on to frames
    gc.disable()
    try:
        assert fit_and_forget()() is None
    finally:
        gc.enable()
