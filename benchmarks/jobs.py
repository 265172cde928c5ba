"""What is timed: from formula text and a data frame `d` to printed text, as each library spells it.

A library's code leaves in `answer` the numbers that must agree with the others'. `i` counts the repeats.
"""

from collections.abc import Callable
from typing import NamedTuple

import data

IMPORTS = {
    "rformula": "from rformula import *",
    "statsmodels": "import statsmodels.api as sm, statsmodels.formula.api as smf",
    "pyfixest": "import pyfixest as pf",
    # Polars keeps the order of the levels, and so the baseline, only in an Enum.
    "hea": "import hea.R, hea.models, polars as pl; d = pl.from_pandas(d, schema_overrides="
    "{name: pl.Enum(list(d[name].cat.categories)) for name in d.select_dtypes('category')})",
    "scipy": "from scipy import stats",
    "formulaic": "import formulaic",
    "glum": "import glum",
    "R": "library(splines)",
    "fixest": "library(fixest); library(splines); setFixest_notes(FALSE); setFixest_nthreads(0)",
}
R_LIBRARIES = ("R", "fixest")


class Job(NamedTuple):
    title: str
    data: Callable
    rows: int
    code: dict[str, str]
    goal: float = 2  # times the fastest peer
    before: dict[str, str] = {}  # noqa: RUF012  # run once, and not timed


def python_formula(formula):
    return formula.replace("factor(", "C(").replace("log(", "np.log(")


def summary_of(formula, weights=None, peers=("R", "fixest", "statsmodels", "pyfixest", "hea")):
    """The formula is an f-string's text in Python, and gets `i` through sprintf in R."""
    text, theirs = f'f"{formula}"', f'f"{python_formula(formula)}"'
    in_r = (
        f'as.formula(sprintf("{formula.replace("{i}", "%d")}", i))'
        if "{i}" in formula
        else f'as.formula("{formula}")'
    )
    ours, r = (f', weights="{weights}"', f", weights = {weights}") if weights else ("", "")
    code = {
        "R": f"fit <- lm({in_r}, d{r}); print(summary(fit)); answer <- coef(fit)",
        "fixest": f"fit <- feols({in_r}, d{r.replace('= ', '= ~')}); print(summary(fit), n = 1000); answer <- coef(fit)",
        "statsmodels": f"fit = smf.{'wls' if weights else 'ols'}({theirs}, d{f', weights=d.{weights}' * bool(weights)}).fit()"
        "; print(fit.summary()); answer = fit.params",
        "pyfixest": f"fit = pf.feols({theirs}, d{ours}); fit.summary(); answer = fit.coef()",
        "hea": f"fit = hea.models.lm({text}, d{f', weights=d[{weights!r}].to_numpy()' * bool(weights)})"
        "; print(fit.summary()); answer = hea.R.coef(fit).values",
    }
    own = f"fit = lm({text}, d{ours}); print(summary(fit)); answer = fit.solution.coefficients()"
    return {"rformula": own} | {peer: code[peer] for peer in peers}


def correlation(x, y, method):
    scipy = {"pearson": "pearsonr", "spearman": "spearmanr", "kendall": "kendalltau"}[method]
    return {
        "rformula": f"t = cor_test(d['{x}'], d['{y}'], method='{method}'); print(t); answer = t.estimate",
        "R": f"t <- cor.test(d${x}, d${y}, method = '{method}'); print(t); answer <- t$estimate",
        "scipy": f"t = stats.{scipy}(d['{x}'], d['{y}']); print(t); answer = t.statistic",
    }


def prediction(formula, rows, source):
    fits = {
        "rformula": f"fit = lm('{formula}', d)",
        "R": f"fit <- lm({formula}, d)",
        "statsmodels": f"fit = smf.ols('{python_formula(formula)}', d).fit()",
    }
    code = {
        "rformula": "answer = predict(fit, d, interval='confidence').to_numpy()[:5]",
        "R": "answer <- predict(fit, d, interval = 'confidence')[1:5, ]",
        "statsmodels": "p = fit.get_prediction(d); answer = np.c_[p.predicted_mean, p.conf_int()][:5]",
    }
    return Job(f"predict with intervals, {rows:,} rows", source, rows, code, before=fits)


def design_matrix(formula, rows, source):
    code = {
        "rformula": f"answer = model_matrix('{formula}', d).to_numpy()[:5]",
        "R": f"answer <- model.matrix({formula}, d)[1:5, ]",
        "formulaic": f"answer = formulaic.model_matrix('{python_formula(formula)}', d).to_numpy()[:5]",
    }
    return Job(f"model_matrix, {rows:,} rows", source, rows, code)


def draws(function, count):
    code = {
        "rformula": f"set_seed(1); answer = {function}({count})[-5:]",
        "R": f"set.seed(1); answer <- {function}({count})[{count - 4}:{count}]",
    }
    return Job(f"{function}, {count:,} values", data.mtcars, 32, code, 1)


def sum_of(count):
    return "y ~ " + " + ".join(f"x{i}" for i in range(1, count + 1))


MILLION = 1_000_000
CARS, MIXED = "mpg ~ wt + hp + factor(cyl)", "y ~ x1 * h + log(x2) + g"
TWO_FITS = {
    "rformula": "t = anova(lm('mpg ~ wt', d), lm('mpg ~ wt + hp', d)); print(t); answer = t.column('F')[1]",
    "R": "t <- anova(lm(mpg ~ wt, d), lm(mpg ~ wt + hp, d)); print(t); answer <- t$F[2]",
    "statsmodels": "t = sm.stats.anova_lm(smf.ols('mpg ~ wt', d).fit(), smf.ols('mpg ~ wt + hp', d).fit())"
    "; print(t); answer = t.F[1]",
}
LOGISTIC = {
    "rformula": "fit = glm('hit ~ x1 + x2 + h', binomial, d); print(summary(fit)); answer = fit.solution.coefficients()",
    "R": "fit <- glm(hit ~ x1 + x2 + h, binomial, d); print(summary(fit)); answer <- coef(fit)",
    "fixest": "fit <- feglm(hit ~ x1 + x2 + h, d, binomial); print(summary(fit), n = 1000); answer <- coef(fit)",
    "statsmodels": "fit = smf.glm('hit ~ x1 + x2 + h', d, family=sm.families.Binomial()).fit()"
    "; print(fit.summary()); answer = fit.params",
    "glum": "fit = glum.GeneralizedLinearRegressor(family='binomial', formula='hit ~ x1 + x2 + h', drop_first=True"
    ", gradient_tol=1e-6).fit(d); table = fit.coef_table(d, d.hit, robust=False); print(table); answer = table.coef",
}
STEP = {
    "rformula": "answer = step(lm('mpg ~ .', d), trace=0).solution.coefficients()",
    "R": "answer <- coef(step(lm(mpg ~ ., d), trace = 0))",
}
SIMULATE = {
    "rformula": "answer = f_test('mpg ~ 1', 'mpg ~ wt', d).simulate(5000, seed=1)['wt'].to_numpy()[-5:]",
    "R": "set.seed(1); centre <- mean(d$mpg); spread <- sd(d$mpg); wt <- d$wt; slopes <- numeric(5000)"
    "; for (k in 1:5000) { y <- rnorm(32, centre, spread); slopes[k] <- coef(lm(y ~ wt))[2] }; answer <- tail(slopes, 5)",
}
WITHOUT_R = {
    name: code for name, code in correlation("x1", "y", "kendall").items() if name != "R"
}  # R's is n²

LOOP = """set.seed(1); x <- d$wt; slopes <- numeric(1000)
for (k in 1:1000) { y <- rnorm(length(x), mean = 849, sd = 83); slopes[k] <- coef(lm(y ~ x))[2] }
answer <- slopes[1:5]"""
SCRIPT = {"rformula": f"answer = run({LOOP!r}, d=d)['answer']", "R": LOOP}

JOBS = {
    "small": Job("Small fit, repeated", data.mtcars, 32, summary_of(CARS), 3),
    "anova": Job("Two small fits and their anova", data.mtcars, 32, TWO_FITS, 3),
    "step": Job("step from 10 terms, 32 rows", data.mtcars, 32, STEP, 5),
    "simulate": Job("5,000 simulated refits, 32 rows", data.mtcars, 32, SIMULATE, 150),
    "script": Job("An R script's loop of 1,000 fits", data.mtcars, 32, SCRIPT, 1),
    "cor": Job("cor_test, 32 rows", data.mtcars, 32, correlation("mpg", "wt", "pearson")),
    "unseen": Job("Small fit, new formula text", data.mtcars, 32, summary_of("mpg ~ wt + I(hp + {i} * 0) + factor(cyl)"), 1),
    "tall": Job("1,000,000 × 20 numeric", data.numeric, MILLION, summary_of(sum_of(20)), 4),
    "wide": Job("20,000 × 500 numeric", data.wide, 20_000, summary_of(sum_of(500)), 3),
    "factors": Job("1,000,000 rows, 10 and 100 levels", data.factors, MILLION, summary_of(MIXED), 8),
    "text": Job("The same, with text columns", data.text, MILLION, summary_of(MIXED)),
    "gaps": Job("1,000,000 × 20, missing values and weights", data.gaps, MILLION, summary_of(sum_of(20), "w")),
    "splines": Job("1,000,000 rows, ns and poly", data.factors, MILLION, summary_of("y ~ ns(x1, 6) + poly(x2, 3) + h", peers=R_LIBRARIES)),
    "crossed": Job("200,000 rows, three factors", data.factors, 200_000, summary_of("y ~ h * k + g + x1")),
    "medium": Job("5,000 rows, 10 and 100 levels", data.text, 5000, summary_of(MIXED)),
    "logistic": Job("Logistic, 1,000,000 rows, 10 levels", data.factors, MILLION, LOGISTIC),
    "predict-small": prediction(CARS, 32, data.mtcars),
    "predict": prediction("y ~ x1 * h + log(x2)", MILLION, data.factors),
    "matrix-small": design_matrix("~ wt + hp + factor(cyl)", 32, data.mtcars),
    "matrix": design_matrix("~ x1 * h + log(x2) + k", MILLION, data.factors),
    "spearman-small": Job("Spearman, 32 rows", data.numeric, 32, correlation("x1", "y", "spearman")),
    "kendall-small": Job("Kendall, 32 rows", data.numeric, 32, correlation("x1", "y", "kendall")),
    "spearman": Job("Spearman, 1,000,000 rows", data.factors, MILLION, correlation("x1", "y", "spearman")),
    "kendall": Job("Kendall, 1,000,000 rows", data.factors, MILLION, WITHOUT_R),
    "runif": draws("runif", MILLION),
    "rnorm": draws("rnorm", MILLION),
}  # fmt: skip
