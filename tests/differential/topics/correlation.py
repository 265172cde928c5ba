"""Correlations and the summaries of data."""

from random import Random

from differential.spelling import Code, call, column, name, quoted, show
from differential.topics.linear import some

COLUMNS = ["y", "y2", "x", "z", "p", "k"]
METHODS = ["pearson", "kendall", "spearman"]


def correlation_test(rng: Random) -> list[Code]:
    arguments = some(rng, 0.7, method=METHODS, alternative=["less", "greater", "two.sided"])
    arguments |= some(rng, 0.2, exact=[False, True], conf_level=[0.8, 0.995], continuity=[True])
    x, y = rng.sample(COLUMNS, 2)
    if rng.random() < 0.3:
        return [show(call("cor_test", quoted(f"~ {x} + {y}"), data=name("d"), **arguments))]
    return [show(call("cor_test", column("d", x), column("d", y), **arguments))]


def description(rng: Random) -> list[Code]:
    chosen = rng.sample(COLUMNS, 3)
    frame = Code(f"d[c{tuple(chosen)}]", f"d[{chosen}]")
    arguments = some(rng, 0.6, method=METHODS, use=["complete.obs", "pairwise", "na.or.complete"])
    described = rng.choice([name("d"), frame, column("d", rng.choice([*COLUMNS, "g", "h", "flag"]))])
    matrix = call(rng.choice(["cor", "cov"]), frame, **arguments)
    return [show(rng.choice([matrix, call("summary", described)]))]


MAKERS = [correlation_test, description]
