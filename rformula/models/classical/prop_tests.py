"""The chi-squared tests of proportions."""

from __future__ import annotations

from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, ndtr, ndtri

from rformula.base.checks import check_flags, choose, require
from rformula.base.errors import RFormulaError
from rformula.base.notation import format_number
from rformula.base.numbers import NA, Floats
from rformula.evaluation.builtins.tables import as_array
from rformula.evaluation.call_site import CallSite, sees_caller, written
from rformula.models.classical.arguments import confidence_level, numbers
from rformula.models.classical.contingency import pearson_statistic, warn_if_sparse
from rformula.models.classical.htest import (
    ALTERNATIVES,
    Count,
    HTest,
    Quantity,
    chi_squared_test,
    interval_for,
    named_numbers,
    tail_area,
)
from rformula.models.generics import anova
from rformula.models.linear.fitting import lm
from rformula.values.coercion import as_texts
from rformula.values.scalars import Named
from rformula.values.vectors import Value, doubles, is_matrix


class Trials(NamedTuple):
    """The complete samples."""

    successes: Floats
    sizes: Floats
    chances: Floats | None  # under the null hypothesis, if that is not that they are equal
    data_name: str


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
    return prop_test_of(read_trials(site, x, n, p), alternative, level, correct)


def prop_test_of(samples: Trials, alternative: str, level: float, correct: bool) -> HTest:
    successes, trials, given, data_name = samples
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
    statistic = pearson_statistic(np.array([successes, trials - successes]) - expected, expected, yates)
    df, root = k - (given is None), np.sign(difference) * sqrt(statistic)
    if alternative == "two.sided":
        p_value = chdtrc(df, statistic)
    else:
        p_value = ndtr(root if alternative == "less" else -root)
    subject = "test for equality of proportions" if given is None else "test for given proportions"
    return HTest(
        statistic=statistic,
        parameter=Named(df, "df") if given is None else Count(df, "df"),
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
    if (share := successes.sum() / trials.sum()) in (0, 1):
        raise RFormulaError("NA/NaN/Inf in 'x'", hint="The outcomes are all the same, so there is no trend.")
    # The statistic is what the scores explain in a weighted regression, and R's has that fit's rounding.
    columns = {"freq": successes / trials, "score": scores, "w": trials / share / (1 - share)}
    squares = anova(lm("freq ~ score", columns, weights="w", env={})).to_frame()["Sum Sq"]
    statistic = squares.get("score", NA)
    used = " ".join(as_texts(doubles(scores)))
    data_name = f"{written(site, 'x')} out of {written(site, 'n')} ,\n using scores: {used}"
    return chi_squared_test(
        Named(statistic, "X-squared"), 1, "Chi-squared Test for Trend in Proportions", data_name
    )


def _by_sample(values: Floats) -> Quantity:
    if len(values) == 1:
        return Named(values[0], "p")
    return named_numbers(values, [f"prop {i + 1}" for i in range(len(values))])


def read_trials(site: CallSite, x: Value, n: Value, p: Value) -> Trials:
    """From successes and trials, or from a table of successes and failures."""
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
        (np.isinf(trials).any(), "elements of 'n' must be finite"),
        ((successes < 0).any(), "elements of 'x' must be nonnegative"),
        ((successes > trials).any(), "elements of 'x' must not be greater than those of 'n'"),
    ):
        if failed:
            raise RFormulaError(message)
    if p is None and len(trials) > 1:
        return Trials(successes, trials, None, data_name)
    chances = numbers(0.5 if p is None else p, "'p' must be numeric")
    if len(chances) != len(complete):
        raise RFormulaError("'p' must have the same length as 'x' and 'n'")
    if not ((chances > 0) & (chances < 1))[complete].all():
        raise RFormulaError("elements of 'p' must be in (0,1)")
    data_name += ", null probability " if len(trials) == 1 else ", null probabilities "
    data_name += format_number(0.5) if p is None else written(site, "p")
    return Trials(successes, trials, chances[complete], data_name)


def _score_limit(share: float, n: float, z: float, correction: float) -> float:
    """One limit of Wilson's (1927) interval."""
    share += correction / n
    if (share <= 0 and z < 0) or (share >= 1 and z > 0):
        return float(z > 0)
    centre = share + z * z / (2 * n)
    return (centre + z * sqrt(max(share * (1 - share) / n + (z / (2 * n)) ** 2, 0))) / (1 + z * z / n)
