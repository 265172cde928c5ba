"""The classical tests and contingency tables."""

from random import Random

from differential.spelling import Code, assign, call, column, field, name, quietly, quoted, show
from differential.topics.linear import some

NUMBERS = ["y", "y2", "x", "p", "k"]
GROUPS = ["g", "h", "o", "flag", "k"]
SIDES = ["less", "greater", "two.sided"]
LEVELS = [0.8, 0.9, 0.99]
ADJUSTMENTS = ["holm", "hochberg", "hommel", "bonferroni", "BH", "BY", "none"]
ROOM = {"workspace": 5e6}  # by default R runs out of it on larger tables, and there is nothing to compare


def _columns(rng: Random, choices: list[str], count: int) -> list[Code]:
    return [column("d", each) for each in rng.sample(choices, count)]


def _by(rng: Random, groups: list[str]) -> list[Code]:
    return [quoted(f"{rng.choice(NUMBERS[:4])} ~ {rng.choice(groups)}"), name("d")]


def _matrix(rng: Random, rows: int, columns: int) -> Code:
    most = rng.choice([3, 8, 20] if rows * columns > 4 else [3, 10, 40, 500])
    cells = [[rng.randint(0, most) for _ in range(columns)] for _ in range(rows)]
    r = ", ".join(f"c{tuple(row)}" for row in cells)
    return Code(f"m <- rbind({r})", f"m = {cells}")


def location(rng: Random) -> list[Code]:
    arguments = some(rng, 0.4, alternative=SIDES, mu=[1, -0.5], conf_level=LEVELS)
    samples = rng.choice([_columns(rng, NUMBERS, 1), _columns(rng, NUMBERS, 2), _by(rng, ["flag", "h", "1"])])
    if samples[-1].r != "d" and len(samples) == 2:
        arguments |= some(rng, 0.4, paired=[True])
    if rng.random() < 0.3:
        return [show(call("t_test", *samples, **arguments, **some(rng, 0.4, var_equal=[True])))]
    arguments |= some(rng, 0.3, exact=[False, True], correct=[False]) | some(rng, 0.7, conf_int=[True])
    return [show(call("wilcox_test", *samples, **arguments))]


def several_groups(rng: Random) -> list[Code]:
    test = rng.choice(["oneway_test", "bartlett_test", "fligner_test", "kruskal_test", "var_test"])
    arguments = some(rng, 0.3, subset=[quoted("k > 0")])
    if test == "oneway_test":
        arguments |= some(rng, 0.5, var_equal=[True])
    if test == "var_test":
        arguments |= some(rng, 0.5, ratio=[2], alternative=SIDES, conf_level=LEVELS)
    return [show(call(test, *_by(rng, ["flag"] if test == "var_test" else GROUPS), **arguments))]


def distribution(rng: Random) -> list[Code]:
    x, y = _columns(rng, NUMBERS, 2)
    arguments = some(rng, 0.4, alternative=SIDES, exact=[False, True])
    others = rng.choice([[y], ["pnorm", 1, 2], ["pexp", 0.3]])
    samples = _by(rng, ["flag"]) if rng.random() < 0.3 else [x, *others]
    return [show(call("shapiro_test", x)), show(call("ks_test", *samples, **arguments))]


def pairwise(rng: Random) -> list[Code]:
    arguments = some(rng, 0.6, p_adjust_method=ADJUSTMENTS, alternative=SIDES)
    test = rng.choice(["pairwise_t_test", "pairwise_wilcox_test"])
    arguments |= some(rng, 0.4, **{"pool_sd" if test == "pairwise_t_test" else "exact": [False]})
    p = [round(rng.random() ** 3, 4) for _ in range(rng.randint(1, 9))]
    return [
        show(call("p_adjust", p, rng.choice(ADJUSTMENTS), **some(rng, 0.3, n=[12]))),
        show(call(test, *_columns(rng, NUMBERS[:4], 1), *_columns(rng, GROUPS, 1), **arguments)),
    ]


def counts(rng: Random) -> list[Code]:
    shape, m = rng.choice([(2, 2), (2, 2), (2, 2), (3, 2), (2, 5), (3, 3), (3, 4)]), name("m")
    arguments = some(rng, 0.4, alternative=SIDES, conf_level=LEVELS)
    corrected = some(rng, 0.3, correct=[False])
    other = rng.choice(["chisq_test", "mcnemar_test", "prop_test"])
    second = call(other, m, **corrected, **(arguments if other == "prop_test" else {}))
    return [_matrix(rng, *shape), show(call("fisher_test", m, **arguments, **ROOM)), show(second)]


def simulated(rng: Random) -> list[Code]:
    arguments = {"simulate_p_value": True} | some(rng, 0.7, B=[1, 99, 500])
    shape, m = rng.choice([(1, 4), (2, 2), (3, 2), (2, 5), (3, 3), (5, 4)]), name("m")
    tests = [show(call(test, m, **arguments)) for test in ("chisq_test", "fisher_test")]
    return [
        _matrix(rng, *shape),
        quietly(call("set_seed", rng.randint(1, 999))),
        *tests,
        show(call("runif", 1)),
    ]


def proportion(rng: Random) -> list[Code]:
    n = rng.choice([1, 5, 20, 77, 1000])
    arguments = some(rng, 0.5, alternative=SIDES, conf_level=LEVELS, p=[0.1, 0.25, 0.6])
    return [show(call(test, rng.randint(0, n), n, **arguments)) for test in ("prop_test", "binom_test")]


def tables(rng: Random) -> list[Code]:
    chosen = rng.sample(GROUPS, rng.randint(1, 3))
    counted = call(
        "table", *(column("d", each) for each in chosen), **some(rng, 0.4, useNA=["ifany", "always"])
    )
    formula = quoted(
        f"{rng.choice(['', 'k', 'p'])} ~ {' + '.join(each for each in chosen if each != 'k') or 'g'}"
    )
    made = rng.choice([counted, call("xtabs", formula, name("d"), **some(rng, 0.3, addNA=[True]))])
    derived = call(
        rng.choice(["prop_table", "margin_table", "addmargins"]), made, **some(rng, 0.5, margin=[1])
    )
    return [show(made), show(rng.choice([derived, derived, call("summary", made)]))]


def awkward_formulas(rng: Random) -> list[Code]:
    """Names that need backticks, calls on both sides, and the log of a count that may be zero."""
    left = rng.choice(["`my var`", "log(`my var`)", "größe.cm", "log(k)", "abs(y - x)", "-y"])
    right = rng.choice(["flag", "I(`my var` > 5)", "factor(k > 1)", "ifelse(w > 2, 'hi', 'lo')"])
    test = rng.choice(["t_test", "var_test", "wilcox_test", "oneway_test", "kruskal_test", "bartlett_test"])
    return [show(call(test, quoted(f"{left} ~ {right}"), name("d")))]


def two_factors(rng: Random) -> list[Code]:
    factors = _columns(rng, GROUPS, 2)
    test = call("chisq_test", *rng.choice([factors, [call("table", *factors)], [call("table", factors[0])]]))
    part = field(test, rng.choice(["observed", "expected", "residuals", "stdres"]))
    return [show(test), show(part), show(call("fisher_test", *factors, **ROOM))]


def rates(rng: Random) -> list[Code]:
    groups = rng.randint(2, 5)
    trials = [rng.choice([8, 25, 60, 400]) for _ in range(groups)]
    successes = [rng.randint(0, n) for n in trials]
    events = rng.choice([[successes[0]], [successes[0], 2.5], [successes[:2], trials[:2]]])
    given = some(rng, 0.5, r=[0.4, 3, 20], alternative=SIDES, conf_level=LEVELS)
    poisson = call("poisson_test", *events, **given)
    if "r" in given and isinstance(events[0], list):  # R's expected count is then not that of its own test
        poisson = field(poisson, rng.choice(["p_value", "estimate", "conf_int"]))
    choices = [
        poisson,
        call("prop_trend_test", successes, trials, **some(rng, 0.4, score=[[0, 0.5, 2, 7, 20][:groups]])),
        call(
            "pairwise_prop_test",
            successes,
            trials,
            **some(rng, 0.4, p_adjust_method=ADJUSTMENTS, correct=[False]),
        ),
    ]
    return [show(rng.choice(choices))]


def blocks(rng: Random) -> list[Code]:
    if rng.random() < 0.3:
        return [_matrix(rng, rng.randint(2, 9), rng.randint(2, 5)), show(call("friedman_test", name("m")))]
    factors = _columns(rng, GROUPS, 3)
    halves = [Code(f"d${key} > 2", f"d[{key!r}].astype('Float64') > 2") for key in "pw"]
    arguments = some(rng, 0.4, alternative=SIDES, correct=[False], exact=[True], conf_level=LEVELS)
    bound = [
        assign(key, value) for key, value in zip("abs", [*rng.choice([halves, factors[:2]]), factors[2]])
    ]
    return [*bound, show(call("mantelhaen_test", *map(name, "abs"), **arguments))]


def planning(rng: Random) -> list[Code]:
    sided = some(rng, 0.3, alternative=["one.sided"], strict=[True])
    function, effects, others = rng.choice(
        [
            (
                "power_t_test",
                {"delta": [0.3, 0.5, 1, 2.2], "sd": [1, 1.7]},
                sided | some(rng, 0.5, type=["one", "paired"]),
            ),
            ("power_prop_test", {"p1": [0.1, 0.35, 0.5], "p2": [0.55, 0.6, 0.8]}, sided),
            ("power_anova_test", {"groups": [2, 3, 6], "between_var": [0.4, 1], "within_var": [3, 10]}, {}),
        ]
    )
    given = some(rng, 1, n=[6, 20, 45], sig_level=[0.05, 0.05, 0.01], power=[0.5, 0.8, 0.9], **effects)
    given[rng.choice([*given, "n", "power"])] = None
    return [show(call(function, **given, **others))]


MAKERS = [
    awkward_formulas,
    rates,
    blocks,
    planning,
    location,
    location,
    several_groups,
    distribution,
    pairwise,
    counts,
    simulated,
    proportion,
    tables,
    two_factors,
]
