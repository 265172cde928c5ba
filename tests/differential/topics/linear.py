"""Linear models and what is asked of them."""

from random import Random

from differential.spelling import Code, assign, call, field, name, quoted, show, spelt
from differential.topics.formulas import SCHEMES, SUBSETS, right_side, variable

FIT = name("fit")
RESPONSES = (*["y"] * 12, "log(abs(y))", "I(y/p)", "scale(y)", "`my var`", "k", "y - y2", "y > 1", "sqrt(y)")


def some(rng: Random, share: float, **choices: list) -> dict:
    """Each argument with probability `share`, at one of its values."""
    return {key: rng.choice(values) for key, values in choices.items() if rng.random() < share}


def fitting(rng: Random, responses: tuple[str, ...] = RESPONSES) -> Code:
    arguments = some(
        rng,
        0.14,
        subset=[quoted(text) for text in SUBSETS],
        weights=[quoted(text) for text in ("w", "1/p", "k", "w * (k > 0)")],
        na_action=["na.exclude"],
        offset=[quoted("p/10")],
        contrasts=[{factor: scheme} for factor in "gho" for scheme in SCHEMES],
    )
    arguments |= some(rng, 0.015, singular_ok=[False], tol=[1e-3], na_action=["na.fail"], model=[False])
    formula = quoted(f"{rng.choice(responses)} ~ {right_side(rng, rng.choice([1, 2, 2, 2, 3]))}")
    return assign("fit", call("lm", formula, data=name("d"), **arguments))


def printed_fit(rng: Random) -> list[Code]:
    summary = call("summary", FIT, **some(rng, 0.15, correlation=[True], symbolic_cor=[True]))
    table = call("anova", FIT, **some(rng, 0.1, test=["Chisq", "F"]))
    shown = rng.choice([FIT, summary, summary, summary, table])
    style = some(rng, 0.1, digits=[3, 5, 6]) | some(rng, 0.1 * (shown is not FIT), signif_stars=[False])
    return [fitting(rng, RESPONSES if rng.random() < 0.97 else ("g", "h")), show(shown, **style)]


def many_rows(rng: Random) -> list[Code]:
    """Rows are repeated until the fit goes by cross-products."""
    formula = quoted(f"y ~ g * x + z + p + {right_side(rng)}")
    fit = call(
        "lm", formula, name("d"), quoted("rep(seq_along(w), 300)"), **some(rng, 0.3, weights=[quoted("w")])
    )
    return [assign("fit", fit), show(call(rng.choice(["summary", "anova"]), FIT))]


def extraction(rng: Random) -> list[Code]:
    plain = "coef fitted deviance sigma nobs df_residual BIC formula labels model_frame model_matrix"
    plain += " terms weights"
    of_summary = "coefficients r_squared adj_r_squared fstatistic sigma df cov_unscaled aliased residuals"
    choices = [
        call(rng.choice(plain.split()), FIT),
        field(call("summary", FIT), rng.choice(of_summary.split())),
        field(FIT, rng.choice(["assign", "xlevels", "contrasts", "call", "rank", "na_action", "residuals"])),
        field(FIT, rng.choice(["effects", "fitted_values", "model", "weights", "offset", "df_residual"])),
        call("confint", FIT, **some(rng, 0.5, parm=[1, [2, 1], "x", -1], level=[0.5, 0.9, 0.999, 0.9875])),
        call(rng.choice(["vcov", "coef"]), FIT, **some(rng, 0.4, complete=[False])),
        call("residuals", FIT, **some(rng, 0.8, type=["response", "pearson", "deviance", "partial"])),
        call("logLik", FIT, **some(rng, 0.5, REML=[True])),
        call("AIC", FIT, **some(rng, 0.5, k=[0, 3.5])),
    ]
    return [fitting(rng), show(rng.choice(choices))]


def prediction(rng: Random) -> list[Code]:
    arguments = {
        **some(rng, 0.75, newdata=[name("new")]),
        **some(rng, 0.4, interval=["confidence", "prediction"], se_fit=[True]),
        **some(rng, 0.15, type=["terms"], level=[0.8, 0.99]),
        **some(rng, 0.06, scale=[2], df=[7], pred_var=[3], weights=[2, quoted("~w")], terms=[1]),
        **some(rng, 0.06, na_action=["na.omit", "na.exclude"], rankdeficient=["NA", "simple", "non-estim"]),
    }
    return [fitting(rng), show(call("predict", FIT, **arguments))]


def updates(rng: Random) -> list[Code]:
    changes = [rng.choice([". ~ . + {}", ". ~ . + {}", ". ~ . * {}", ". ~ {}", ". ~ 1"]) for _ in "bc"]
    return [assign(n, call("update", FIT, quoted(c.format(variable(rng))))) for n, c in zip("bc", changes)]


def comparison(rng: Random) -> list[Code]:
    fits = rng.sample([FIT, name("b"), name("c")], rng.randint(2, 3))
    table = call("anova", *fits, **some(rng, 0.3, test=["F", "Chisq", "Cp", "LRT", None], scale=[2.5]))
    shown = rng.choice([table, table, table, call(rng.choice(["AIC", "BIC"]), *fits), name("b")])
    return [fitting(rng), *updates(rng), show(shown)]


def several_responses(rng: Random) -> list[Code]:
    plain = "summary coef vcov confint residuals fitted sigma deviance"
    test = some(rng, 0.6, test=["Wilks", "Roy", "Hotelling-Lawley"])
    choices = [FIT, call("anova", FIT, **test), call("predict", FIT, name("new"))]
    choices += [call(function, FIT) for function in plain.split()]
    responses = ("cbind(y, y2)", "cbind(a = y, log(w), y2)", "cbind(y + 1, y2/2)")
    return [fitting(rng, responses), show(rng.choice(choices))]


def own_contrasts(rng: Random) -> list[Code]:
    """A function, or a matrix with too few columns, enough or too many."""
    width = rng.randint(1, 3)
    cells = [rng.randint(-2, 2) for _ in range(3 * width)]
    matrix = Code(f"matrix({spelt(cells).r}, 3)", f"np.reshape({cells}, (3, -1), order='F')")
    function = rng.choice(SCHEMES)
    chosen = assign("m", rng.choice([matrix, Code(function, function.replace(".", "_"))]))
    right = rng.choice(["{}", "{} * x", "h * {}", "0 + h + {}"]).format("cut(w, 3)")
    fit = call("lm", quoted(f"y ~ {right}"), name("d"), contrasts={"cut(w, 3)": name("m")})
    shown = rng.choice([call("coef", FIT), call("anova", FIT), field(FIT, "contrasts")])
    return [chosen, assign("fit", fit), show(shown)]


def any_fit(rng: Random) -> list[Code]:
    return many_rows(rng) if rng.random() < 0.05 else printed_fit(rng)


MAKERS = [printed_fit, any_fit, extraction, extraction, prediction, comparison, several_responses]
MAKERS += [own_contrasts]
