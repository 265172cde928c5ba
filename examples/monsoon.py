"""Is Indian summer monsoon rainfall (ISMR) related to the NINO3.4 index?

The analysis is that of Timothy DelSole's lecture "Introduction to Linear Regression" (George Mason
University, 2010). The data is synthetic, made to give the lecture's figures: these are not observations.
lecture.R is the same analysis in R, and lecture.out is what R prints for it. This prints the same.

    python monsoon.py [folder for the pictures]
"""

import sys
from math import sqrt
from pathlib import Path

import pandas as pd

from rformula import (
    anova,
    cor_test,
    deviance,
    df_residual,
    f_test,
    lm,
    plot_fit,
    plot_histogram,
    rnorm,
    rprint,
    set_seed,
    summary,
)

here = Path(__file__).parent
monsoon = pd.read_csv(here / "monsoon.csv")
ismr = monsoon["ismr"]
nino34 = monsoon["nino34"]

fit = lm("ismr ~ nino34")
print(summary(fit))
rprint(sqrt(deviance(fit) / df_residual(fit)))

# The same question as a comparison of a reduced and a full model, and as a correlation.
print(anova(lm("ismr ~ 1"), fit))
print(cor_test(ismr, nino34))

# Is it related to any of fifteen indices? The predictor is one matrix.
indices = pd.read_csv(here / "indices.csv")
x = indices.iloc[:, 1:]
print(summary(lm("indices$ismr ~ x")))
print(anova("ismr ~ . - NINO3.4", "ismr ~ .", data=indices))

# Slopes that chance alone gives: refit on rainfall drawn from a Gaussian. The draws are those of R's loop.
test = f_test("ismr ~ 1", "ismr ~ nino34")
slopes = test.simulate(1000, seed=1, sigma=83)["nino34"]
rprint(slopes.quantile([0.025, 0.975]).set_axis(["2.5%", "97.5%"]))
rprint((slopes.abs() >= abs(test.estimate)).mean())

# The 5% decision rule, and how often it finds y = 0.3 x + 0.95 w in 100 samples, where x has variance one.
set_seed(1)
trial = pd.DataFrame({"x": [-1, 1] * 50, "w": rnorm(100)})
trial["y"] = 0.3 * trial.x + 0.95 * trial.w
rule = f_test("y ~ 1", "y ~ x", data=trial)
print(f"Reject above F = {rule.critical:.3f} with power {rule.power(0.3, sigma=0.95):.3f} ")

try:
    from matplotlib import pyplot
except ImportError:
    print("The pictures are skipped: they need matplotlib.", file=sys.stderr)
    sys.exit()

pictures = {
    "rainfall": plot_histogram(ismr),
    "fit": plot_fit(fit),
    "diagnostics": fit.plot(),
    "null": test.plot(sigma=83, nsim=1000),
    "power": rule.plot(0.3, sigma=0.95),
}
folder = Path(sys.argv[1] if len(sys.argv) > 1 else ".")
folder.mkdir(parents=True, exist_ok=True)
for name, figure in pictures.items():
    figure.text(0.005, 0.005, "Synthetic data", color="grey", fontsize="small")
    figure.savefig(folder / f"monsoon-{name}.png", dpi=90)
    pyplot.close(figure)
