"""Formulas, their terms, and their frames and matrices."""

from random import Random

from differential.spelling import Code, call, name, quoted, show

NUMBERS = ["x", "z", "p", "k", "`my var`", "größe.cm"]
FACTORS = ["g", "h", "o", "flag"]
EXPRESSIONS = [
    "log(p)", "sqrt(p)", "I(x^2)", "I(1/p)", "I(2 * x)", "I(x > 0)", "scale(z)", "scale(p, scale = FALSE)",
    "poly(p, 2)", "poly(p, 2, raw = TRUE)", "ns(p, df = 2)", "bs(p, df = 4)", "factor(k)", "ordered(k)",
    "cut(p, 3)", "cut(p, c(0, 2, 4, Inf), right = FALSE)", "as.numeric(g)", "C(g, sum)", "C(o, helmert, 1)",
    "interaction(g, flag)", "ifelse(flag, p, 0)", "pmin(p, 3)", "cbind(p, k)", "I(k%%2 == 0)", "addNA(g)",
    "relevel(factor(h), 2)", "is.na(x)", "log1p(k)", "as.character(k > 2)", "rank(p)", "log(p, base = 2)",
    "I(x - z)", "I(p * 0)", "poly(p, w, degree = 2)", "ns(w, knots = 2)", "bs(w, degree = 2)", "exp(-p)",
    "log(k)", "I(g == h)", "factor(k > 1, labels = c(\"few\", \"many\"))", "paste(h, flag)", "C(g, base = 2)",
    "I(p - mean(p, na.rm = TRUE))", "as.integer(flag)", "factor(g, exclude = NULL)", "log(`my var`)",
    "cut(w, quantile(w), include.lowest = TRUE)", "factor(o, ordered = FALSE)", "seq_along(p)",
]  # fmt: skip
SCHEMES = ["contr.sum", "contr.helmert", "contr.poly", "contr.SAS", "contr.treatment"]
SUBSETS = ["p > 2", "k != 1", "flag", "-(1:2)", "!is.na(x) & p < 6", "g != levels(g)[1]", "c(1:3, 1:3, 2)"]
SUBSETS += ["1:10", "h %in% h[1:2] | k > 2", "c(TRUE, TRUE, FALSE)", "order(w)"]


def variable(rng: Random) -> str:
    return rng.choice(rng.choice([NUMBERS, NUMBERS, FACTORS, FACTORS, EXPRESSIONS]))


def crossing(rng: Random, depth: int) -> str:
    if depth == 0 or rng.random() < 0.25:
        return variable(rng)
    operator = rng.choice([" + "] * 6 + [" * ", " * ", ":", ":", "/", " %in% ", " - "])
    text = crossing(rng, depth - 1) + operator + crossing(rng, depth - 1)
    return rng.choice(["{}"] * 6 + ["({})", "({})", "({})^2"]).format(text)


def right_side(rng: Random, depth: int = 2) -> str:
    shape = rng.choice(["{}"] * 12 + ["0 + {}", "{} - 1", "{} + offset(log(p))", "1 + {}", "-1 + {} + 1"])
    return shape.format(
        rng.choice(["1", "1", ".", ". - y2 - o", "0"]) if rng.random() < 0.05 else crossing(rng, depth)
    )


def term_algebra(rng: Random) -> list[Code]:
    formula = quoted(f"{rng.choice(['y', 'log(p)', ''])} ~ {right_side(rng, 4)}")
    change = rng.choice([". ~ . + {}", "~ . - {}", "sqrt(.) ~ (.) * {}", ". ~ {}/.", ". ~ .:{} - 1"])
    terms = call("terms", formula, data=name("d"), keep_order=rng.random() < 0.2, simplify=rng.random() < 0.2)
    updated = call("update", formula, quoted(change.format(variable(rng))))
    return [show(rng.choice([terms, call("labels", terms), call("formula", terms), updated]))]


def design_matrix(rng: Random) -> list[Code]:
    formula = quoted(f"{rng.choice(['y', ''])} ~ {right_side(rng)}")
    contrasts = {"contrasts_arg": {rng.choice("gho"): rng.choice(SCHEMES)}} if rng.random() < 0.2 else {}
    return [show(call("model_matrix", formula, name("d"), **contrasts))]


def model_frame(rng: Random) -> list[Code]:
    choices = {"subset": quoted(rng.choice(SUBSETS)), "weights": quoted("w"), "offset": quoted("k")}
    choices |= {"na_action": rng.choice(["na.pass", "na.pass", "na.fail"]), "drop_unused_levels": True}
    arguments = {key: value for key, value in choices.items() if rng.random() < 0.2}
    return [show(call("model_frame", quoted(f"y ~ {right_side(rng)}"), name("d"), **arguments))]


MAKERS = [term_algebra, design_matrix, model_frame]
