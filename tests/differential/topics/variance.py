"""Analyses of variance, their strata, and comparisons of means."""

import re
from random import Random

from differential.spelling import Code, assign, call, name, quoted, show
from differential.topics.formulas import SCHEMES, SUBSETS, right_side
from differential.topics.linear import FIT, some

FACTORS = (
    "g",
    "h",
    "g + h",
    "g * h",
    "o + g",
    "h * o",
    "g/h",
    "factor(k)",
    "g + h + o",
    "g * h * o",
    "0 + g + h",
)
MIXED = (*FACTORS, "x + g", "h * x", "flag + g", "1", "poly(p, 2) + h")
ERRORS = ("g", "o", "factor(k)", "g/h", "o/(g + h)", "g + o", "g:h", "k", "g/x", "o/(g * h)")
RESPONSES = ("cbind(y, y2)", "cbind(a = y, log(w), y2)")


def fitting(rng: Random, right: str, left: str = "y", function: str = "aov") -> Code:
    arguments = some(rng, 0.12, subset=[quoted(text) for text in SUBSETS], na_action=["na.exclude"])
    arguments |= some(rng, 0.1, weights=[quoted("w")])
    arguments |= some(rng, 0.1 * ("g" in right), contrasts=[{"g": scheme} for scheme in SCHEMES])
    if "Error" in right:  # R can pair the wrong rows if both halves of the model have missing values
        strata = re.findall(r"\b\w\b", right.split("Error")[1])
        arguments["subset"] = quoted(f"complete.cases({', '.join(strata)})")
    return assign("fit", call(function, quoted(f"{left} ~ {right}"), data=name("d"), **arguments))


def one_stratum(rng: Random) -> list[Code]:
    summary = call("summary", FIT, **some(rng, 0.2, intercept=[True]))
    others = [call(function, FIT) for function in ("coef", "summary_lm", "anova", "vcov", "confint")]
    right = right_side(rng) if rng.random() < 0.3 else rng.choice(MIXED)
    return [fitting(rng, right), show(rng.choice([FIT, FIT, FIT, summary, summary, *others]))]


def strata(rng: Random) -> list[Code]:
    right = f"{rng.choice(MIXED)} + Error({rng.choice(ERRORS)})"
    shown = rng.choice([FIT, call("summary", FIT), call("summary", FIT), call("coef", FIT)])
    return [fitting(rng, right), show(shown)]


def split_terms(rng: Random) -> list[Code]:
    """R's parts are wrong where two factors are split, or a level has a colon."""
    parts = {title: rng.choice([1, 2, [1, 2], 3]) for title in rng.sample("LQC", rng.randint(1, 2))}
    shape = rng.choice(["{1} * {0}", "{0} * {1} * flag", "{0}/{1}", "0 + {0} * {1}", "{0} * x + Error(h)"])
    right = shape.format("ordered(k)", "cut(w, 3)")
    return [fitting(rng, right), show(call("summary", FIT, split={"ordered(k)": parts}))]


def comparisons(rng: Random) -> list[Code]:
    arguments = some(rng, 0.25, which=[1], ordered=[True], conf_level=[0.9, 0.99, 0.975])
    return [fitting(rng, rng.choice([*FACTORS, *MIXED])), show(call("TukeyHSD", FIT, **arguments))]


def tables(rng: Random) -> list[Code]:
    arguments = some(rng, 0.5, type=["means"], se=[True])
    right = rng.choice([*FACTORS, *MIXED]) + f" + Error({rng.choice(ERRORS)})" * (rng.random() < 0.2)
    return [fitting(rng, right), show(call("model_tables", FIT, **arguments))]


def several_responses(rng: Random) -> list[Code]:
    function = rng.choice(["aov", "manova"])
    tests = some(
        rng, 0.6 * (function == "manova"), test=["Wilks", "Roy", "Hotelling-Lawley"], intercept=[True]
    )
    shown = rng.choice([FIT, call("summary", FIT, **tests), call("summary_aov", FIT)])
    return [fitting(rng, rng.choice(MIXED), rng.choice(RESPONSES), function), show(shown)]


MAKERS = [one_stratum, strata, split_terms, comparisons, tables, several_responses]
