"""Generalised linear models and what is asked of them."""

from random import Random

from differential.spelling import Code, assign, call, field, name, quoted, show
from differential.topics.formulas import SCHEMES, SUBSETS, right_side
from differential.topics.linear import FIT, some

BINARY = (
    "flag",
    "I(k > 1)",
    "g",
    "factor(h)",
    "cbind(k, 4 - k)",
    "cbind(k, round(p))",
    "I(k/4)",
    "y > 2",
    "k",
)
COUNTS = ("k", "round(p)", "round(3 * p)")
POSITIVE = ("p", "`my var`", "größe.cm")
FAMILIES = {
    "binomial": (BINARY, ["logit", "probit", "cloglog", "cauchit", "log"]),
    "quasibinomial": (BINARY, ["logit", "probit"]),
    "poisson": (COUNTS, ["log", "sqrt", "identity"]),
    "quasipoisson": ((*COUNTS, "p"), ["log", "sqrt"]),
    "gaussian": ((*POSITIVE, "y"), ["identity", "log", "inverse"]),
    "Gamma": (POSITIVE, ["inverse", "log", "identity"]),
    "inverse_gaussian": (POSITIVE, ["1/mu^2", "log", "inverse"]),
    "quasi": (POSITIVE, ["log", "identity", call("power", 0.25)]),
}
TERMS = ("x", "x", "z", "y2", "w", "o", "log(w)", "poly(w, 2)", "x:o", "I(2 * x)", "I(w > 2)", "offset(w/9)")


def fitting(rng: Random, **further: object) -> Code:
    kind = rng.choice([*FAMILIES, "binomial", "binomial", "poisson"])
    responses, links = FAMILIES[kind]
    variance = some(rng, 0.9 * (kind == "quasi"), variance=["mu", "mu^2", "mu^3", "constant"])
    family = call(kind, **some(rng, 0.7, link=links), **variance)
    if rng.random() < 0.3:
        family = rng.choice([Code(kind.replace("_", "."), kind), kind.replace("_", ".")])
    arguments = some(
        rng,
        0.12,
        subset=[quoted(text) for text in SUBSETS],
        weights=[quoted(text) for text in ("w", "ceiling(w)", "round(w)", "4 + 0 * w")],
        na_action=["na.exclude"],
        offset=[quoted("w/10")],
    )
    arguments |= some(rng, 0.04, maxit=[2, 60], epsilon=[1e-4, 1e-11], mustart=[quoted("w/5")])
    arguments |= some(rng, 0.02, start=[[0.5, 0.01]], etastart=[quoted("w/5")], contrasts=[{"o": SCHEMES[0]}])
    terms = " + ".join(rng.sample(TERMS, rng.randint(1, 3))) + " - 1" * (rng.random() < 0.1)
    terms = right_side(rng, 1) if rng.random() < 0.25 else terms
    return assign(
        "fit",
        call("glm", quoted(f"{rng.choice(responses)} ~ {terms}"), family, name("d"), **arguments, **further),
    )


def printed_fit(rng: Random) -> list[Code]:
    summary = call("summary", FIT, **some(rng, 0.15, correlation=[True], dispersion=[1, 2.5]))
    shown = rng.choice([FIT, summary, summary])
    style = some(rng, 0.2 * (shown is summary), show_residuals=[True])
    return [
        fitting(rng, **some(rng, 0.1, trace=[True])),
        show(shown, **style, **some(rng, 0.1, digits=[3, 5, 6])),
    ]


def extraction(rng: Random) -> list[Code]:
    plain = "coef fitted deviance sigma nobs logLik BIC vcov family confint_default"
    fields = "weights prior_weights y residuals linear_predictors null_deviance aic iter boundary df_null"
    fields += " effects R converged rank"
    choices = [
        call(rng.choice(plain.split()), FIT),
        field(FIT, rng.choice(fields.split())),
        field(call("summary", FIT), rng.choice(["dispersion", "cov_scaled", "deviance_resid", "df"])),
        call("residuals", FIT, **some(rng, 0.8, type=["response", "pearson", "working", "partial"])),
        call("weights", FIT, **some(rng, 0.5, type=["working"])),
    ]
    return [fitting(rng), show(rng.choice(choices))]


def profile(rng: Random) -> list[Code]:
    arguments = some(rng, 0.25, parm=[1, [2, 1], "x"], level=[0.5, 0.9, 0.99], test=["Rao"])
    return [fitting(rng), show(call("confint", FIT, **arguments))]


def prediction(rng: Random) -> list[Code]:
    arguments = some(rng, 0.6, newdata=[name("new")], type=["response", "response", "terms"], se_fit=[True])
    return [fitting(rng), show(call("predict", FIT, **arguments, **some(rng, 0.1, dispersion=[2])))]


def comparison(rng: Random) -> list[Code]:
    other = assign("b", call("update", FIT, quoted(rng.choice([". ~ . + w", ". ~ . + I(w > 1)", ". ~ 1"]))))
    fits = rng.choice([[FIT], [FIT], [FIT, name("b")], [name("b"), FIT]])
    test = some(rng, 0.7, test=["F", "Chisq", "LRT", "Rao", "Rao", "Cp", False])
    return [fitting(rng), other, show(call("anova", *fits, **test, **some(rng, 0.15, dispersion=[2])))]


MAKERS = [printed_fit, printed_fit, extraction, profile, prediction, comparison]
