"""Single-term changes and stepwise searches."""

import re
from random import Random

from differential.spelling import Code, assign, call, field, name, quoted, show
from differential.topics.formulas import right_side, variable
from differential.topics.linear import FIT, fitting, some

FAMILIES = [
    ("k", "poisson"), ("k", "quasipoisson"), ("I(y > median(y, TRUE))", "binomial"), ("y", "gaussian"),
    ("cbind(k, 2)", "binomial"), ("w", 'Gamma("log")'),
]  # fmt: skip


def generalized_fitting(rng: Random) -> Code:
    response, family = rng.choice(FAMILIES)
    arguments = some(rng, 0.15, weights=[quoted("k + 1")], na_action=["na.exclude"], offset=[quoted("p/10")])
    terms = rng.choice([" + ", " + ", " * "]).join(rng.sample(["x", "z", "p", "g", "h"], rng.randint(1, 2)))
    terms = right_side(rng, 1) if rng.random() < 0.15 else terms + rng.choice(["", "", "", " - 1"])
    formula = quoted(f"{response} ~ {terms}")
    return assign("fit", call("glm", formula, name(family), name("d"), **arguments))


def _hierarchical_fitting(rng: Random) -> Code:
    products = [
        " * ".join(variable(rng) for _ in range(rng.choice([1, 1, 2]))) for _ in range(rng.randint(1, 3))
    ]
    weights = [quoted("w"), quoted("k")]
    arguments = some(
        rng,
        0.15,
        weights=weights,
        na_action=["na.exclude"],
        offset=[quoted("p/10")],
        subset=[quoted("p > 1")],
    )
    formula = quoted(f"y ~ {' + '.join(products)}{rng.choice(['', '', '', ' - 1'])}")
    return assign("fit", call("lm", formula, name("d"), **arguments))


def _start(rng: Random, adding: bool) -> tuple[Code, dict]:
    """In `adding` to a model that lacks some margins, R can lose an interaction and misstate its RSS."""
    is_linear = rng.random() < 0.6
    tests = ["F", "Chisq"] if is_linear else ["F", "Chisq", "LRT", "Rao"]
    arguments = {**some(rng, 0.5, test=tests), **some(rng, 0.15, k=[0.5, 4], scale=[2.5])}
    linear = fitting if not adding and rng.random() < 0.5 else _hierarchical_fitting
    fit = linear(rng) if is_linear else generalized_fitting(rng)
    # R forgets the offset of a model with no columns, and so prints negative sums of squares.
    may_empty = is_linear and "offset" in fit.r and re.search(r"- 1\b|[~+] 0\b", fit.r)
    return _start(rng, adding) if may_empty else (fit, arguments)


def _upper(rng: Random) -> Code:
    larger = [
        f"~ . + {variable(rng)} + {variable(rng)}",
        "~ .^2 + z",
        "~ . * h",
        f"~ . + ({right_side(rng, 1)})",
    ]
    return quoted(rng.choice(larger))


def single_terms(rng: Random) -> list[Code]:
    adding = rng.random() < 0.45
    fit, arguments = _start(rng, adding)
    if adding:
        return [fit, show(call("add1", FIT, _upper(rng), **arguments))]
    deletions = call("drop1", FIT, **some(rng, 0.3, scope=[quoted("~ .")]), **arguments)
    criterion = call("extractAIC", FIT, **some(rng, 0.3, k=[3], scale=[2]))
    return [fit, show(deletions if rng.random() < 0.8 else criterion)]


def search(rng: Random) -> list[Code]:
    scope = some(rng, 0.6, scope=[_upper(rng), {"upper": _upper(rng), "lower": quoted("~ 1")}])
    direction = some(rng, 0.3, direction=["both", "forward", "backward"])
    fit, arguments = _start(rng, adding=bool(scope or direction))
    function = rng.choice(["step", "step", "step", "stepAIC"])
    if function == "stepAIC" and "<- lm(" in fit.r and arguments.get("test") == "Chisq":
        arguments["scale"] = 2.5  # without one, MASS gives every deletion the p-value 0
    arguments |= scope | direction | some(rng, 0.1, steps=[0, 1])
    best = name("best")
    return [fit, assign("best", call(function, FIT, **arguments)), show(best), show(field(best, "anova"))]


MAKERS = [single_terms, search]
