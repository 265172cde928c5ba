"""Tests of proportions."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from math import lgamma, log, log1p, sqrt

import numpy as np
from scipy.special import betainc, betaincc, betainccinv, betaincinv, chdtrc, ndtr, ndtri

from rformula.base.errors import RFormulaError, choose, warn
from rformula.base.numbers import Floats
from rformula.evaluation.builtins.tables import as_array
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.models.classical.arguments import (
    check_flags,
    confidence_level,
    numbers,
    require,
    single_number,
    written,
)
from rformula.models.classical.contingency import is_matrix, warn_if_sparse
from rformula.models.classical.htest import (
    ALTERNATIVES,
    HTest,
    chi_squared_test,
    interval_for,
    named_numbers,
    tail_area,
)
from rformula.values.coercion import as_texts
from rformula.values.scalars import Named
from rformula.values.vectors import Value, doubles

OfCount = Callable[[int], float]


@sees_caller
def prop_test(
    site: CallSite,
    x: Value,
    n: Value = None,
    p: Value = None,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
    correct: bool = True,
) -> HTest:
    """Test that proportions are equal, or are `p`: of `x` successes in `n` trials, or a two-column table.

    >>> from rformula import prop_test
    >>> round(prop_test(3, 10).p_value, 4)
    0.3428
    """
    check_flags(correct=correct)
    alternative, level = choose(alternative, ALTERNATIVES, "alternative"), confidence_level(conf_level)
    successes, trials, given, data_name = read_trials(site, x, n, p)
    return prop_test_of(successes, trials, given, alternative, level, correct, data_name)


def prop_test_of(
    successes: Floats,
    trials: Floats,
    given: Floats | None,
    alternative: str,
    level: float,
    correct: bool,
    data_name: str,
) -> HTest:
    """`given` are the probabilities under the null hypothesis."""
    k, shares = len(trials), successes / trials
    if k > 2 or (k == 2 and given is not None):
        alternative = "two.sided"
    chances = successes.sum() / trials.sum() if given is None else given
    yates, limits, difference = 0.5 if correct and k <= 2 else 0.0, None, 0.0
    z = -ndtri(tail_area(alternative, level))
    if k == 1:
        difference = (shares - chances)[0]
        yates = min(yates, abs(successes - trials * chances)[0])
        limits = _score_limit(shares[0], trials[0], -z, -yates), _score_limit(shares[0], trials[0], z, yates)
    elif k == 2 and given is None:
        difference, spacing = shares[0] - shares[1], (1 / trials).sum()
        yates = min(yates, abs(difference) / spacing)
        reach = z * sqrt((shares * (1 - shares) / trials).sum()) + yates * spacing
        limits = max(difference - reach, -1), min(difference + reach, 1)
    expected = np.array([trials * chances, trials * (1 - chances)])
    warn_if_sparse(expected)
    with np.errstate(all="ignore"):
        statistic = (
            (np.abs(np.array([successes, trials - successes]) - expected) - yates) ** 2 / expected
        ).sum()
    df, root = k - (given is None), np.sign(difference) * sqrt(statistic)
    p_value = (
        chdtrc(df, statistic)
        if alternative == "two.sided"
        else ndtr(root if alternative == "less" else -root)
    )
    subject = "test for equality of proportions" if given is None else "test for given proportions"
    return HTest(
        statistic=Named(statistic, "X-squared"),
        parameter=Named(df, "df"),
        p_value=Named(p_value),
        estimate=_by_sample(shares),
        null_value=None if given is None else _by_sample(given),
        conf_int=None if limits is None else interval_for(alternative, *limits, level, 1 - k, 1),
        alternative=alternative,
        method=f"{k}-sample {'proportions test' if k == 1 else subject} "
        f"with{'' if yates else 'out'} continuity correction",
        data_name=data_name,
    )


@sees_caller
def prop_trend_test(site: CallSite, x: Value, n: Value, score: Value = None) -> HTest:
    """The Cochran-Armitage test for a linear trend in proportions, by default with the scores 1, 2, ...

    >>> from rformula import prop_trend_test
    >>> round(prop_trend_test([15, 12, 5], [30, 30, 30]).statistic, 2)
    7.27
    """
    successes, trials, *_ = read_trials(site, x, n, None)
    scores = np.arange(1.0, len(trials) + 1) if score is None else numbers(score, "'score' must be numeric")
    if len(scores) != len(trials):
        raise RFormulaError("variable lengths differ (found for 'score')")
    share, centred = successes.sum() / trials.sum(), scores - trials @ scores / trials.sum()
    if share in (0, 1) or not centred.any():
        raise RFormulaError(
            "there is no trend to test", hint="The scores, or the outcomes, are all the same."
        )
    explained = (centred @ (successes - trials * share)) ** 2 / (trials @ centred**2)
    fitted = explained + trials.sum() * share**2
    if (successes**2 / trials).sum() - fitted < 1e-10 * fitted:  # R gets the statistic from a regression
        warn("ANOVA F-tests on an essentially perfect fit are unreliable")
    statistic = explained / (share * (1 - share))
    used = " ".join(as_texts(doubles(scores)))
    data_name = f"{written(site, 'x')} out of {written(site, 'n')} ,\n using scores: {used}"
    return chi_squared_test(
        Named(statistic, "X-squared"), 1, "Chi-squared Test for Trend in Proportions", data_name
    )


def _by_sample(values: Floats) -> Value:
    if len(values) == 1:
        return Named(values[0], "p")
    return named_numbers(values, [f"prop {i + 1}" for i in range(len(values))])


def read_trials(site: CallSite, x: Value, n: Value, p: Value) -> tuple[Floats, Floats, Floats | None, str]:
    """The successes, trials and null probabilities of the complete samples, and their description."""
    counts, data_name = as_array(x), written(site, "x")
    successes = numbers(counts, "'x' must be numeric")
    if is_matrix(counts) or (len(counts.dim or ()) == 1 and "table" in counts.classes):
        if counts.array.shape[-1] != 2:
            raise RFormulaError(
                "'x' must have 2 columns" if is_matrix(counts) else "table 'x' should have 2 entries"
            )
        rows = counts.array.reshape(-1, 2)
        successes, trials = rows[:, 0], rows.sum(1)
    else:
        require(n=n)
        trials, data_name = numbers(n, "'n' must be numeric"), f"{data_name} out of {written(site, 'n')}"
        if len(trials) != len(successes):
            raise RFormulaError("'x' and 'n' must have the same length")
    complete = ~np.isnan(successes + trials)
    successes, trials = successes[complete], trials[complete]
    for failed, message in (
        (not len(trials), "not enough data"),
        ((trials <= 0).any(), "elements of 'n' must be positive"),
        ((successes < 0).any(), "elements of 'x' must be nonnegative"),
        ((successes > trials).any(), "elements of 'x' must not be greater than those of 'n'"),
    ):
        if failed:
            raise RFormulaError(message)
    if p is None and len(trials) > 1:
        return successes, trials, None, data_name
    chances = numbers(0.5 if p is None else p, "'p' must be numeric")
    if len(chances) != len(complete):
        raise RFormulaError("'p' must have the same length as 'x' and 'n'")
    if not ((chances > 0) & (chances < 1))[complete].all():
        raise RFormulaError("elements of 'p' must be in (0,1)")
    data_name += (
        f", null probabilit{'y' if len(trials) == 1 else 'ies'} {'0.5' if p is None else written(site, 'p')}"
    )
    return successes, trials, chances[complete], data_name


def _score_limit(share: float, n: float, z: float, correction: float) -> float:
    """One limit of Wilson's (1927) interval."""
    share += correction / n
    if (share <= 0 and z < 0) or (share >= 1 and z > 0):
        return float(z > 0)
    centre = share + z * z / (2 * n)
    return (centre + z * sqrt(max(share * (1 - share) / n + (z / (2 * n)) ** 2, 0))) / (1 + z * z / n)


@sees_caller
def binom_test(
    site: CallSite,
    x: Value,
    n: Value = None,
    p: float = 0.5,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
) -> HTest:
    """The exact test of `x` successes in `n` trials, or of the pair of successes and failures `x`.

    >>> from rformula import binom_test
    >>> round(binom_test([3, 4]).conf_int[0], 8)
    0.09898828
    """
    counts, data_name = whole_numbers(x, "'x' must be nonnegative and integer"), written(site, "x")
    if len(counts) not in (1, 2):
        raise RFormulaError("incorrect length of 'x'")
    successes, trials = counts[0], sum(counts)
    if len(counts) == 1:
        require(n=n)
        problem = "'n' must be a positive integer >= 'x'"
        if len(given := whole_numbers(n, problem)) != 1 or given[0] < max(successes, 1):
            raise RFormulaError(problem)
        trials, data_name = given[0], written(site, "x", "n")
    p = single_number(p, "'p' must be a single number between 0 and 1", 0, 1)
    alternative = choose(alternative, ALTERNATIVES, "alternative")
    return binom_test_of(successes, trials, p, alternative, confidence_level(conf_level), data_name)


def binom_test_of(
    successes: int, trials: int, p: float, alternative: str, level: float, data_name: str
) -> HTest:
    area, failures = tail_area(alternative, level), trials - successes
    lower = betaincinv(successes, failures + 1, area) if successes else 0
    upper = betainccinv(successes + 1, failures, area) if failures else 1
    return HTest(
        statistic=Named(successes, "number of successes"),
        parameter=Named(trials, "number of trials"),
        p_value=Named(_exact_p_value(successes, trials, p, alternative)),
        conf_int=interval_for(alternative, lower, upper, level, 0, 1),
        estimate=Named(successes / trials if trials else np.nan, "probability of success"),
        null_value=Named(p, "probability of success"),
        alternative=alternative,
        method="Exact binomial test",
        data_name=data_name,
    )


def whole_numbers(given: Value, message: str) -> list[int]:
    values = numbers(given, message).tolist()
    if not all(0 <= value < np.inf and abs(value - round(value)) <= 1e-7 for value in values):
        raise RFormulaError(message)
    return [round(value) for value in values]


def _exact_p_value(x: int, n: int, p: float, alternative: str) -> float:
    def at_most(k: int) -> float:
        return float(k >= 0 and (k >= n or betaincc(k + 1, n - k, p)))

    def at_least(k: int) -> float:
        return float(k <= n and (k <= 0 or betainc(k, n - k + 1, p)))

    def log_chance(k: int) -> float:
        return k * (log(p) - log1p(-p)) - lgamma(k + 1) - lgamma(n - k + 1)

    if alternative != "two.sided":
        return at_most(x) if alternative == "less" else at_least(x)
    return float(x == n) if p == 1 else two_sided_p_value(x, n * p, n, log_chance, at_most, at_least)


def two_sided_p_value(
    x: int, mean: float, most: int, log_chance: OfCount, at_most: OfCount, at_least: OfCount
) -> float:
    """The other tail starts at the first count beyond the mean that is no more likely than x."""
    if mean in (x, 0):
        return float(x == mean)
    limit = log_chance(x) + 1e-7
    beyond = range(int(np.ceil(mean)), most + 1) if x < mean else range(int(mean), -1, -1)
    start = beyond.start + beyond.step * bisect_left(beyond, True, key=lambda k: log_chance(k) <= limit)
    return min(at_most(x) + at_least(start) if x < mean else at_most(start) + at_least(x), 1)
