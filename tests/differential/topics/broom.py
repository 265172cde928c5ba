"""broom's tidy, glance and augment, on the fits and tests of the other topics."""

from random import Random

from differential.spelling import Code, assign, call, column, name, quoted, show
from differential.topics import addons, classical, correlation, variance
from differential.topics.linear import FIT, fitting, some
from differential.topics.selection import generalized_fitting

LEVELS = [0.8, 0.99]


def _shown(verb: str, *arguments: object, **named: object) -> Code:
    tibble = call(verb, *arguments, **named)
    return show(Code(f"as.data.frame({tibble.r.replace('se.fit', 'se_fit')})", tibble.py))


def fits(rng: Random) -> list[Code]:
    is_linear = rng.random() < 0.6
    limits = some(rng, 0.4, conf_int=[True], conf_level=LEVELS)
    rows = some(rng, 0.3, se_fit=[True]) | rng.choice([{}, {}, {"data": name("d")}, {"newdata": name("new")}])
    if is_linear:
        rows |= some(rng, 0.2, interval=["confidence", "prediction"], conf_level=LEVELS)
    else:
        rows |= some(rng, 0.3, type_predict=["response"], type_residuals=["pearson"])
    choices = [
        _shown("tidy", FIT, **limits, **some(rng, 0.2, exponentiate=[True])),
        _shown("glance", FIT),
        _shown("augment", FIT, **rows),
        _shown("tidy", call(rng.choice(["anova", "drop1"]), FIT)),
    ]
    if is_linear:
        glanced = call("glance", call("summary", FIT))
        # Without an intercept broom's last column, the number of rows, is one too many.
        row = Code(f"as.data.frame({glanced.r})[-8]", f"{glanced.py}.iloc[:, :7]")
        choices.append(rng.choice([_shown("tidy", call("summary", FIT)), show(row)]))
    return [fitting(rng) if is_linear else generalized_fitting(rng), rng.choice(choices)]


def layouts(rng: Random) -> list[Code]:
    right = rng.choice(variance.FACTORS)
    choices = [
        [variance.fitting(rng, right), _shown(rng.choice(["tidy", "glance"]), FIT)],
        [variance.fitting(rng, right), _shown("tidy", call("TukeyHSD", FIT))],
        [variance.fitting(rng, right, rng.choice(variance.RESPONSES), "manova"), _shown("tidy", FIT)],
        [variance.fitting(rng, right, rng.choice(variance.RESPONSES), "lm"), _shown("tidy", FIT)],
        [variance.fitting(rng, f"{right} + Error(k)"), _shown("tidy", FIT)],
    ]
    return rng.choice(choices)


def tests(rng: Random) -> list[Code]:
    """Another topic's case, whose last result is tidied where it would have been printed."""
    makers = [
        *(classical.location, classical.several_groups, classical.distribution, classical.pairwise),
        *(classical.counts, classical.proportion, classical.planning, correlation.correlation_test),
        *(addons.term_tests, addons.restrictions),
    ]
    *before, last = rng.choice(makers)(rng)
    result = Code(last.r.removeprefix("print"), last.py.removeprefix("rprint"))
    return [*before, assign("result", result), _shown(rng.choice(["tidy", "tidy", "glance"]), name("result"))]


def others(rng: Random) -> list[Code]:
    factors = [column("d", each) for each in rng.sample(["g", "h", "flag", "k"], 2)]
    choices = [
        _shown("augment", call("chisq_test", *factors)),
        _shown(rng.choice(["tidy", "glance"]), call("coeftest", FIT)),
        _shown("tidy", call("coeftest", FIT), conf_int=True),
        _shown("tidy", call(rng.choice(["bptest", "dwtest", "resettest", "bgtest"]), FIT)),
        _shown("tidy", call("coeftest", call("bgtest", FIT, **some(rng, 0.5, order=[2], type=["F"])))),
        _shown("tidy", call("durbinWatsonTest", FIT, simulate=False)),
        _shown("tidy", call("leveneTest", quoted("y ~ g"), name("d"))),
    ]
    return [*addons.fitting(rng), rng.choice(choices)]


MAKERS = [fits, fits, layouts, tests, others]
