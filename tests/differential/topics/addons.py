"""car, lmtest and sandwich on linear and generalised linear models."""

from random import Random

from differential.spelling import Code, assign, call, column, name, quietly, quoted, show, spelt
from differential.topics.linear import FIT, some

TERMS = ["z", "p", "log(p)", "g", "h", "flag", "x*g", "h*flag", "x:p", "poly(w, 2)"]
FAMILIES = {"k": ["poisson", "quasipoisson"], "I(y > 1)": ["binomial"], "w": ["Gamma", "gaussian"]}
ROBUST = ["const", "HC0", "HC1", "HC2", "HC3", "HC4", "HC4m", "HC5"]
# The trials for noise set this option, and reach data that is written inline in no other way.
NUDGE = (
    "function(x) if (is.double(x)) "
    'x * (1 + (x != round(x)) * round(4 * sin(1e3 * x * getOption("disturbance", 0))) * 2^-52) else x'
)


def enough_rows(rng: Random, gaps: str) -> Code:
    """A synthetic `d`. On the shared frames of a few rows, these functions return rounding noise."""
    rows = range(rng.choice([40, 50, 65, 80, 99, 130]))
    columns: dict[str, list] = {key: [round(rng.gauss(1, 2), 3) for _ in rows] for key in ("x", "y", "y2")}
    columns |= {key: [round(rng.uniform(1, 4), 4) for _ in rows] for key in "pwz"}
    for key, values in {"k": range(6), "g": "abc", "h": ["6-11", "12+ yrs"], "flag": [True, False]}.items():
        columns[key] = [rng.choice(values) for _ in rows]
    columns |= {key: [rng.randrange(9) for _ in rows] for key in "ij"}
    for key in rng.choices(gaps, k=rng.choice([0, 0, 0, 1, 2])):
        columns[key][rng.choice(rows)] = Code("NA", "np.nan")
    spelling = spelt(columns)
    return assign("d", Code(f"as.data.frame(lapply({spelling.r}, {NUDGE}))", f"pd.DataFrame({spelling.py})"))


def fitting(rng: Random, generalized: float = 0.3, gaps: str = "xyp") -> list[Code]:
    arguments = some(rng, 0.15, subset=[quoted("p > 1.3"), quoted("-(1:2)")], na_action=["na.exclude"])
    fitter, response, terms = "lm", "y", TERMS
    if rng.random() < generalized:
        fitter, response, terms = "glm", rng.choice(list(FAMILIES)), TERMS[1:-1]
        arguments["family"] = rng.choice(FAMILIES[response])
    else:
        arguments |= some(rng, 0.15, weights=[quoted("w")], offset=[quoted("w/10")])
    right = " + ".join(["x", *rng.sample(terms, rng.randint(1, 2))]) + " - 1" * (rng.random() < 0.1)
    fit = call(fitter, quoted(f"{response} ~ {right}"), data=name("d"), **arguments)
    return [enough_rows(rng, gaps), assign("fit", fit)]


def covariances(rng: Random) -> list[Code]:
    clusters = [quoted("~k"), quoted("~k + j"), column("d", "k"), quoted("~i + j + k")]
    clustered = some(rng, 0.4, type=ROBUST[1:5], cadjust=[False], multi0=[True], fix=[True])
    lags = some(
        rng, 0.4, lag=[0, 1, 4], prewhite=[False, False, 2], adjust=[True], order_by=[column("d", "w")]
    )
    matrix = rng.choice(
        [
            call("vcovHC", FIT, rng.choice(ROBUST), **some(rng, 0.2, sandwich=[False])),
            call("vcovCL", FIT, **some(rng, 0.9, cluster=clusters), **clustered),
            call("NeweyWest", FIT, **lags),
            call(rng.choice(["sandwich", "bread", "meat", "vcov"]), FIT),
        ]
    )
    tests = call("coeftest", FIT, matrix, **some(rng, 0.2, df=[0, 7]))
    return [*fitting(rng), show(rng.choice([matrix, tests, call("coefci", FIT, vcov_=matrix)]))]


def term_tests(rng: Random) -> list[Code]:
    kind = some(rng, 0.6, type=[2, 3, "III"]) | some(rng, 0.2, singular_ok=[True])
    if rng.random() < 0.15:
        fit = call("lm", quoted(f"cbind(y, y2) ~ x + {rng.choice(TERMS)}"), name("d"))
        tests = call("Anova", fit, **some(rng, 0.5, type=[3], test_statistic=["Wilks", "Roy"]))
        return [enough_rows(rng, "xyp"), show(rng.choice([tests, call("summary", tests)]))]
    if rng.random() < 0.4:
        test = some(rng, 0.7, test_statistic=["LR", "Wald", "F"])
        return [*fitting(rng, 1), show(call("Anova", FIT, **kind, **test))]
    return [*fitting(rng, 0), show(call("Anova", FIT, **kind, **some(rng, 0.3, white_adjust=[True, "hc1"])))]


def restrictions(rng: Random) -> list[Code]:
    hypothesis = rng.choice(["x", "2*x = -1.5", "-x + 3 = 0.5 (Intercept)", ["x = 1", "(Intercept) = x"]])
    options = some(rng, 0.3, test=["F", "Chisq"], vcov=[name("sandwich")])
    smaller = rng.choice([[], ["x"], [2], [quoted(". ~ . - x"), quoted(". ~ 1")]])
    choices = [
        call("linearHypothesis", FIT, hypothesis, **options),
        call("waldtest", FIT, *smaller, **options),
        call("lrtest", FIT, *smaller),
    ]
    # Where the smaller model has gaps of its own, lmtest refits it to the wrong rows.
    return [*fitting(rng, gaps="x"), show(rng.choice(choices))]


def checks(rng: Random) -> list[Code]:
    serial = some(rng, 0.4, alternative=["less", "two.sided"], exact=[False])
    choices = [
        call("vif", FIT),
        call("estfun", FIT),
        call("outlierTest", FIT, **some(rng, 0.3, cutoff=[0.5, 3], n_max=[2])),
        call("ncvTest", FIT, *rng.choice([[], [quoted("~ w + x")], [quoted("~ p")]])),
        call("bptest", FIT, **some(rng, 0.4, studentize=[False])),
        call("dwtest", FIT, **serial),
        call("dwtest", quoted("y2 ~ p"), data=name("d"), **serial),
        call("resettest", FIT, **some(rng, 0.4, power=[2], type=["fitted"])),
        call("bgtest", FIT, **some(rng, 0.4, order=[2, 3], type=["F"], fill=[1])),
        call(
            "leveneTest",
            quoted(rng.choice(["y ~ g", "p ~ h*flag"])),
            name("d"),
            **some(rng, 0.4, center=["mean"]),
        ),
    ]
    return [*fitting(rng, 0.1), show(rng.choice(choices))]


def runs_of_rows(rng: Random) -> list[Code]:
    order = some(rng, 0.4, order_by=[quoted("~ w")]) | {"data": name("d")}
    split = some(rng, 0.4, point=[0.4, 0.65, 20], fraction=[0.2, 5], alternative=["less", "two.sided"])
    drawn = some(rng, 0.3, max_lag=[3], reps=[50], method=["normal"], alternative=["pos", "neg"])
    choices = [
        call("gqtest", FIT, **order, **split),
        call("raintest", FIT, **order, **some(rng, 0.4, fraction=[0.3, 0.75], center=[0.4, 0.6, 22])),
        call("durbinWatsonTest", FIT, **drawn, **some(rng, 0.1, simulate=[False])),
    ]
    return [
        *fitting(rng, 0),
        quietly(call("set_seed", rng.randint(1, 999))),
        show(rng.choice(choices)),
    ]


MAKERS = [runs_of_rows, covariances, covariances, term_tests, restrictions, checks, checks]
