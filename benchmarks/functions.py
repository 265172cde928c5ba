"""Time each model function, with its printing, beside R's, on a small and a large synthetic input.

    python benchmarks/functions.py --rscript Rscript --only 'test|table'

Times are CPU times, and each is the best of several batches, so other work on the machine matters little.
A ratio above 1 means faster than R.
A large result, which has a value for each row, is printed in neither language.
"""

import argparse
import io
import json
import re
import subprocess
import tempfile
import time
import warnings
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import numpy as np
import pandas as pd

import rformula

# Each line is Python, which `in_r` respells.
SETUP = """
x = d["x"]; y = d["y"]; g = d["g"]; h = d["h"]; b = d["b"]; p = d["p"]; few = d["few"]
fit = lm("y ~ x + z + g + h", d); less = lm("y ~ x + g", d)
logit = glm("b ~ x + z + g", binomial, d)
layout = aov("y ~ g * h", d)
two = table(b, h); wide = table(g, h); welch = t_test(x, y); wins = sum(b); trials = 2 * wins + 3
"""
SUMMARIES = """
glm("b ~ x + z + g", binomial, d); glm("k ~ x + g", poisson, d); glm("p ~ x + g", Gamma, d)
summary(logit); anova(logit); confint(logit); confint_default(logit)
aov("y ~ g * h", d); summary(layout); summary(aov("y ~ x + h + Error(g)", d)); aov(fit); summary_lm(layout)
TukeyHSD(layout); model_tables(layout); summary(manova("cbind(y, z) ~ g", d))
drop1(fit); drop1(logit); add1(less, "~ . + z + h"); add1(logit, "~ . + h"); step(fit); step(logit)
extractAIC(fit); extractAIC(logit)
t_test(x); t_test(x, y); t_test("y ~ h", d); var_test(x, y); var_test("y ~ h", d); oneway_test("y ~ g", d)
bartlett_test(y, g); bartlett_test("y ~ g", d); kruskal_test(y, g); kruskal_test("y ~ g", d)
wilcox_test(x); wilcox_test(x, y); wilcox_test("y ~ h", d); shapiro_test(few)
ks_test(x, 'pnorm'); ks_test(x, y); chisq_test(wide); chisq_test(g, h); fisher_test(two); fisher_test(exact)
chisq_test(wide, simulate_p_value=True); fisher_test(exact, simulate_p_value=True)
prop_test(wins, trials); prop_test(two); binom_test(wins, trials); pairwise_t_test(y, g)
table(g); table(g, h)
Anova(fit); Anova(fit, type=3); Anova(logit); vif(fit); linearHypothesis(fit, 'x = z'); ncvTest(fit)
leveneTest("y ~ g", d); outlierTest(fit); coeftest(fit); waldtest(fit, less); lrtest(fit, less); bptest(fit)
dwtest(fit); vcovHC(fit); vcovCL(fit, "~ g"); NeweyWest(fit)
tidy(fit); tidy(logit); tidy(layout); tidy(welch); glance(fit); glance(logit)
"""
BY_ROW = """
predict(logit, d); residuals(logit); residuals(logit, 'pearson'); p_adjust(p, 'BH'); augment(fit)
hatvalues(fit); hatvalues(logit); rstandard(fit); rstudent(fit); rstudent(logit); cooks_distance(fit)
dffits(fit); dfbeta(fit); dfbetas(fit); covratio(fit); influence_measures(fit); lm_influence(fit)
weighted_residuals(fit)
"""
# Rows, and the table for the exact test.
SIZES = {
    "small": (48, [[3, 1, 4, 2], [1, 5, 2, 6], [5, 3, 1, 2]]),
    "large": (50_000, [[12, 5, 9, 3, 7], [4, 11, 6, 9, 5], [7, 6, 3, 10, 8]]),
}
BATCHES = 3
R_TIMER = """
task <- jsonlite::fromJSON(file("stdin"))
options(warn = -1)
for (package in c("car", "lmtest", "sandwich", "broom")) require(package, character.only = TRUE)
d <- read.csv(task$file, stringsAsFactors = TRUE)
exact <- task$exact
eval(parse(text = task$setup))
now <- function() sum(proc.time()[1:2])
batch <- function(code) {
  start <- now()
  runs <- 0
  while ((spent <- now() - start) < task$seconds) {
    eval(code, globalenv())
    runs <- runs + 1
  }
  spent / runs
}
timed <- function(text) {
  code <- str2lang(text)
  start <- now()
  eval(code, globalenv())
  if ((first <- now() - start) > 20 * task$seconds) return(first)
  eval(code, globalenv())  # R compiles a function at its second call
  min(replicate(task$batches, batch(code)))
}
sink(nullfile())
times <- vapply(task$calls, function(text) tryCatch(timed(text), error = function(e) NA), 0)
sink()
cat(times)
"""


def calls_in(text):
    return re.split(r"; |\n", text.strip())


def in_r(python):
    """Double quotes hold R code, and single quotes hold text."""
    columns = re.sub(r'\["(\w+)"\]', r"$\1", python)
    return columns.replace('"', "").replace("_", ".").replace("True", "TRUE").replace("rprint", "print")


def synthetic_frame(rows):
    rng = np.random.default_rng(1)
    x, z, noise = rng.normal(size=(3, rows))
    groups = {"g": np.resize(list("abcd"), rows), "h": np.resize(list("uuuuvvvv"), rows)}
    counts = {"b": rng.binomial(1, 1 / (1 + np.exp(-x))), "k": rng.poisson(3, rows)}
    few = np.where(np.arange(rows) < 5000, noise, np.nan)  # the most that Shapiro and Wilk's test takes
    frame = pd.DataFrame(
        {"x": x, "z": z, "y": x + noise, "p": rng.uniform(0.1, 1, rows), "few": few} | counts
    )
    return frame.assign(**{name: pd.Categorical(values) for name, values in groups.items()})


def r_times(rscript, frame, exact, calls, seconds):
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(file := Path(folder, "d.csv"), index=False)
        (script := Path(folder, "timer.R")).write_text(R_TIMER)
        task = {
            "file": str(file),
            "exact": exact,
            "seconds": seconds,
            "batches": BATCHES,
            "setup": in_r(SETUP),
        }
        text = json.dumps(task | {"calls": [in_r(call) for call in calls]})
        answer = subprocess.run([rscript, script], input=text, capture_output=True, text=True, check=True)
    return [float(word.replace("NA", "nan")) for word in answer.stdout.split()]


def namespace(frame, exact):
    names = vars(rformula) | {"d": frame, "exact": np.array(exact)}
    exec(SETUP, names)
    return names


def batch_time(code, names, seconds):
    start, runs = time.process_time(), 0
    while (spent := time.process_time() - start) < seconds:
        eval(code, names)
        runs += 1
    return spent / runs


def own_time(call, names, seconds):
    code = compile(call, "<benchmark>", "eval")
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        eval(code, names)
        return min(batch_time(code, names, seconds) for _ in range(BATCHES))


def measured(size, chosen, rscript, seconds):
    rows, exact = SIZES[size]
    frame, unprinted = synthetic_frame(rows), calls_in(BY_ROW) if size == "large" else ()
    calls = [call if call in unprinted else f"rprint({call})" for call in chosen]
    theirs, names = r_times(rscript, frame, exact, calls, seconds), namespace(frame, exact)
    ours = [own_time(call, names, seconds) for call in calls]
    times = pd.DataFrame({"R ms": theirs, "ms": ours}, index=chosen) * 1000
    return times.assign(ratio=times["R ms"] / times["ms"])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rscript", default="Rscript", help="the Rscript to run (default: from PATH)")
    parser.add_argument("--only", default="", help="a regular expression that the calls must match")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--seconds", type=float, default=0.05, help="the CPU time to spend on a batch")
    args = parser.parse_args()

    warnings.simplefilter("ignore")
    chosen = [call for call in calls_in(SUMMARIES) + calls_in(BY_ROW) if re.search(args.only, call)]
    table = pd.concat(
        {size: measured(size, chosen, args.rscript, args.seconds) for size in args.sizes}, axis=1
    )
    worst = table.xs("ratio", axis=1, level=1).min(axis=1).sort_values()
    failed = table.isna().any(axis=1).sum()
    print(table.loc[worst.index].to_string(float_format="{:.2f}".format))
    print(f"Slower than R: {(worst < 1).sum()} of {worst.count()}. Failed in R: {failed}.")


if __name__ == "__main__":
    main()
