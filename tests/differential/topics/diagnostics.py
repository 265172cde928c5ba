"""Leverage, residuals, influence and simulated responses."""

from random import Random

from differential.spelling import Code, call, field, show
from differential.topics.linear import FIT, fitting, some
from differential.topics.selection import generalized_fitting

PLAIN = "hatvalues rstudent cooks_distance dffits dfbeta dfbetas covratio influence_measures"


def measure(rng: Random) -> list[Code]:
    is_linear = rng.random() < 0.6
    choices = [
        *(call(function, FIT) for function in [*PLAIN.split(), "influence", "lm_influence"]),
        call("rstandard", FIT, **some(rng, 0.5, type=["pred" if is_linear else "pearson"])),
        call("weighted_residuals", FIT, **some(rng, 0.3, drop0=[False])),
        field(call("influence_measures", FIT), "is_inf"),
    ]
    return [fitting(rng) if is_linear else generalized_fitting(rng), show(rng.choice(choices))]


def simulation(rng: Random) -> list[Code]:
    fit = rng.choice([fitting, generalized_fitting])(rng)
    if "na.exclude" in fit.r:  # R then gives the rows one another's weights and trials
        return simulation(rng)
    return [fit, show(call("simulate", FIT, rng.randint(1, 3), seed=rng.randrange(1000)))]


MAKERS = [measure, measure, simulation]
