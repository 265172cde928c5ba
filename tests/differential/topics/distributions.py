"""The d, p and q functions, over their parameters, tails and edges."""

from random import Random

from differential.spelling import Code, call, show
from differential.topics.linear import some

INFINITY = Code("Inf", "np.inf")
PLACES = [0, 1, -2.5, 100, 0.003]
SCALES = [1, 0.5, 2, 15, 0.01, 3.7, 1000]
SHAPES = [1, 2, 0.5, 0.1, 3.3, 12, 150]
DEGREES = [1, 2, 3, 7, 12.5, 29, 0.6, 240, 100000, INFINITY]
SIZES = [1, 2, 5, 10, 24, 100, 5000]
CHANCES = [0.5, 0.1, 0.25, 0.9, 0.37, 0.001, 1]
SHIFTS = [0, 0.5, 2, 7.5, 30]
RANKS = [1, 3, 8, 15, 30]
FAMILIES: dict[str, list[list]] = {
    "norm": [PLACES, SCALES],
    "lnorm": [PLACES, SCALES],
    "logis": [PLACES, SCALES],
    "cauchy": [PLACES, SCALES],
    "unif": [PLACES, SCALES],
    "exp": [SCALES],
    "gamma": [SHAPES, SCALES],
    "weibull": [SHAPES, SCALES],
    "beta": [SHAPES, SHAPES],
    "t": [DEGREES],
    "chisq": [DEGREES],
    "f": [DEGREES, DEGREES],
    "binom": [SIZES, CHANCES],
    "nbinom": [SIZES + SHAPES, CHANCES],
    "geom": [CHANCES],
    "pois": [SCALES],
    "hyper": [SIZES, SIZES, SIZES],
    "signrank": [RANKS],
    "wilcox": [RANKS, RANKS],
    "tukey": [[2, 3, 5, 12], DEGREES],
}
COUNTS = ("binom", "nbinom", "geom", "pois", "hyper", "signrank", "wilcox")
NONCENTRAL = ("t", "chisq", "f", "beta")
# In the trials for noise, this changes the last bits of a number as they change those of a frame.
NUDGE = Code('nudged <- function(x) x * (1 + getOption("disturbance", 0) * 2^-52)', "")


def _nudged(value: object) -> object:
    """A number that binary cannot hold exactly has been rounded once already."""
    return Code(f"nudged({value})", str(value)) if isinstance(value, float) and value * 64 % 1 else value


def _point(rng: Random, family: str) -> object:
    if rng.random() < 0.06:
        return rng.choice([0, 1, -1, 0.5, INFINITY, Code("-Inf", "-np.inf"), Code("NA_real_", "np.nan")])
    if family in COUNTS:
        return rng.randint(0, rng.choice([3, 12, 60, 1200]))
    if family == "beta":
        return round(rng.random(), 3)
    return round(rng.gauss(1, 1.5) * rng.choice([1, 1, 1, 0.01, 8, 100]), 4)


def _probability(rng: Random, log: bool) -> object:
    if log:
        return rng.choice([0, -1e-6, -0.1, -1, -4.5, -30, 0.2, round(-3 * rng.random(), 3)])
    usual = [0.5, 0.025, 0.975, 0.95, 0.25, 0.999, 1e-4, 1e-10, 0, 1, 1.2]
    return rng.choice([rng.choice(usual), round(rng.random(), 3)])


def values(rng: Random) -> list[Code]:
    family = rng.choice(list(FAMILIES))
    kind = rng.choice("pq" if family == "tukey" else "dpq")
    parameters = [rng.choice([0, -1] if rng.random() < 0.03 else each) for each in FAMILIES[family]]
    named = some(rng, 0.25 * (family in NONCENTRAL), ncp=SHIFTS)
    if family in ("nbinom", "gamma") and rng.random() < 0.4:
        parameters[1:], named = [], {"mu" if family == "nbinom" else "scale": rng.choice(SCALES)}
    named |= some(rng, 0.25, **({"log": [True]} if kind == "d" else {"lower_tail": [False], "log_p": [True]}))
    points = [
        _probability(rng, "log_p" in named) if kind == "q" else _point(rng, family)
        for _ in range(rng.choice([1, 1, 2, 4]))
    ]
    first = [*map(_nudged, points)] if points[1:] else _nudged(points[0])
    return [NUDGE, show(call(kind + family, first, *map(_nudged, parameters), **named))]


MAKERS = [values]
