"""Comparisons of every pair of groups, and the adjustment of p-values for their number."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr

from rformula.base.errors import RFormulaError, choose, unused_argument
from rformula.base.limits import MAX_ROUNDS, checked_size
from rformula.base.numbers import NA, Floats
from rformula.base.result import Result
from rformula.evaluation.builtins.tables import as_array
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.evaluation.functions import builtin
from rformula.models.classical.arguments import check_flags, written
from rformula.models.classical.binomial import prop_test_of, read_trials
from rformula.models.classical.htest import ALTERNATIVES, HTest
from rformula.models.classical.means import t_test_of
from rformula.models.classical.rank_tests import wilcox_test_of
from rformula.models.classical.samples import Groups, Samples, response_values
from rformula.values.coercion import as_factor, as_numbers
from rformula.values.from_python import as_vector
from rformula.values.labels import label_texts
from rformula.values.to_python import named_matrix, to_python
from rformula.values.vectors import Factor, Value, Vector

p_adjust_methods = ("holm", "hochberg", "hommel", "bonferroni", "BH", "BY", "fdr", "none")
_MOST_GROUPS = 2000  # the pairs grow as its square


@builtin
def p_adjust(p: Value, method: str = "holm", n: int | None = None) -> Any:
    """P-values adjusted for `n` comparisons, by default as many as are not missing.

    `method` is "holm", "hochberg", "hommel", "bonferroni", "BH" or "fdr", "BY" or "none".

    >>> from rformula import p_adjust, rprint
    >>> rprint(p_adjust([0.01, 0.02, 0.03, 0.2]))
    [1] 0.04 0.06 0.06 0.20
    """
    given = as_vector(p, "p")
    adjusted = _adjusted(as_numbers(given), choose(method, p_adjust_methods, "method"), n)
    return to_python(Vector("double", adjusted).with_attributes({"names": given.attributes.get("names")}))


def _adjusted(p: Floats, method: str, n: int | None = None) -> Floats:
    places, adjusted = np.flatnonzero(p == p), p.copy()
    n = len(places) if n is None else n
    if n < len(places):
        raise RFormulaError("n >= lp is not TRUE", hint="'n' must be at least the number of p-values.")
    if n > 1 and method == "bonferroni":
        adjusted[places] = np.minimum(n * p[places], 1)
    elif n > 1 and method != "none":
        places = places[p[places].argsort()]
        adjusted[places] = np.minimum(_stepwise(p[places], method, n), 1)
    return adjusted


def _stepwise(p: Floats, method: str, n: int) -> Floats:
    """The adjustment of p-values that are in increasing order."""
    rank = np.arange(1, len(p) + 1)
    if method == "hommel":
        checked_size(n - len(p), MAX_ROUNDS, "further comparisons")
        return _hommel(np.append(p, np.ones(n - len(p))))[: len(p)]
    if method == "holm":
        return np.maximum.accumulate((n + 1 - rank) * p)
    harmonic = (
        float((1 / np.arange(1, checked_size(n) + 1)).sum(dtype=np.longdouble)) if method == "BY" else 1
    )
    factors = n + 1 - rank if method == "hochberg" else harmonic * n / rank
    return np.minimum.accumulate((factors * p)[::-1])[::-1]


def _hommel(p: Floats) -> Floats:
    """The largest Simes p-value of any set that holds the hypothesis (Wright 1992)."""
    adjusted, rank = p.copy(), np.arange(1, len(p) + 1)
    for size in range(2, len(p) + 1):
        # Of the sets of one size, the worst joins the hypothesis to the largest p-values.
        others = (size * p[1 - size :] / rank[1:size]).min()
        np.maximum(adjusted, np.minimum(size * np.minimum(p, p[-size]), others), out=adjusted)
    return adjusted


@dataclass(frozen=True, repr=False, eq=False)
class PairwiseTest(Result):
    """The adjusted p-values of each pair of groups. Index it by their names, the later level first."""

    method: str
    data_name: str
    _p_values: Floats
    _levels: Sequence[str]
    p_adjust_method: str

    r_class = ("pairwise.htest",)
    r_fields = ("method", "data.name", "p.value", "p.adjust.method")

    def to_frame(self) -> pd.DataFrame:
        return named_matrix(self._p_values, self._levels[1:], self._levels[:-1])

    p_value = property(to_frame)

    def __getitem__(self, key: Any) -> Any:
        return self.to_frame().loc[key]


@sees_caller
def pairwise_t_test(
    site: CallSite,
    x: Value,
    g: Value,
    p_adjust_method: str = "holm",
    pool_sd: bool | None = None,
    paired: bool = False,
    alternative: str = "two.sided",
    *,
    mu: float = 0,
    var_equal: bool = False,
    p_adj: str | None = None,
    p_adjust: str | None = None,
) -> PairwiseTest:
    """t tests of each pair of groups, with one standard deviation for all unless `paired` or not `pool_sd`.

    `p_adj` and `p_adjust` are the usual abbreviations of `p_adjust_method`.

    >>> from rformula import pairwise_t_test
    >>> from rformula.datasets import PlantGrowth
    >>> print(pairwise_t_test(PlantGrowth["weight"], PlantGrowth["group"])["trt2", "trt1"].round(3))
    0.013
    """
    check_flags(pool_sd=pool_sd, paired=paired, var_equal=var_equal)
    alternative = choose(alternative, ALTERNATIVES, "alternative")
    values, groups = _values_and_groups(x, g)
    if pool_sd or (pool_sd is None and not paired):
        if paired:
            raise RFormulaError("pooling of SD is incompatible with paired tests")
        if mu:
            raise unused_argument("mu", hint="It needs pool_sd=False.")
        method, p = "t tests with pooled SD", _pooled_p_values(values, groups, alternative)
    else:
        tests = _each_pair(
            values, groups, paired, lambda two: t_test_of(two, alternative, mu, var_equal, 0.95)
        )
        method = "paired t tests" if paired else "t tests with non-pooled SD"
        p = np.array([test.p_value for test in tests])
    return _result(written(site, "x", "g"), method, p, groups.levels, p_adj or p_adjust or p_adjust_method)


@sees_caller
def pairwise_wilcox_test(
    site: CallSite,
    x: Value,
    g: Value,
    p_adjust_method: str = "holm",
    paired: bool = False,
    *,
    alternative: str = "two.sided",
    mu: float = 0,
    exact: bool | None = None,
    correct: bool = True,
    digits_rank: float = inf,
    p_adj: str | None = None,
    p_adjust: str | None = None,
) -> PairwiseTest:
    """Wilcoxon tests of each pair of groups. See `pairwise_t_test` and `wilcox_test`.

    >>> from rformula import pairwise_wilcox_test
    >>> pairwise_wilcox_test([1, 2, 3, 4, 5, 6], list("aaabbb")).method
    'Wilcoxon rank sum exact test'
    """
    check_flags(paired=paired, exact=exact, correct=correct)
    settings = choose(alternative, ALTERNATIVES, "alternative"), mu, exact, correct, digits_rank
    values, groups = _values_and_groups(x, g)
    tests = _each_pair(values, groups, paired, lambda two: wilcox_test_of(two, *settings))
    p, method = np.array([test.p_value for test in tests]), tests[0].method if tests else ""
    return _result(written(site, "x", "g"), method, p, groups.levels, p_adj or p_adjust or p_adjust_method)


@sees_caller
def pairwise_prop_test(
    site: CallSite,
    x: Value,
    n: Value = None,
    p_adjust_method: str = "holm",
    *,
    alternative: str = "two.sided",
    correct: bool = True,
    p_adj: str | None = None,
    p_adjust: str | None = None,
) -> PairwiseTest:
    """Tests of each pair of proportions. See `pairwise_t_test` and `prop_test`.

    >>> from rformula import pairwise_prop_test
    >>> print(pairwise_prop_test([15, 10, 25], [40, 40, 40])["3", "2"].round(4))
    0.0048
    """
    check_flags(correct=correct)
    settings = None, choose(alternative, ALTERNATIVES, "alternative"), 0.95, correct, ""
    successes, trials, given, data_name = read_trials(site, x, n, None)
    if given is not None:
        raise RFormulaError("too few groups")
    pairs = [[i, j] for i in range(checked_size(len(trials), _MOST_GROUPS, "groups")) for j in range(i)]
    p = np.array([prop_test_of(successes[pair], trials[pair], *settings).p_value for pair in pairs])
    labels = as_array(x).row_labels
    names = [str(i + 1) for i in range(len(trials))] if labels is None else label_texts(labels)
    if len(names) != len(trials):
        raise RFormulaError("'x' and 'n' must have no missing values")
    method = "Pairwise comparison of proportions"
    return _result(data_name, method, p, names, p_adj or p_adjust or p_adjust_method)


def _values_and_groups(x: Value, g: Value) -> tuple[Floats, Factor]:
    values, groups = response_values(x), as_factor(as_vector(g, "g"))
    if len(values) != len(groups):
        raise RFormulaError("arguments must have same length")
    groups = groups.recoded(groups.used_levels())
    checked_size(len(groups.levels), _MOST_GROUPS, "groups")
    return values, groups


def _pooled_p_values(values: Floats, groups: Factor, alternative: str) -> Floats:
    complete, k = (values == values) & (groups.codes >= 0), len(groups.levels)
    codes = groups.codes[complete].astype(np.intp)
    sizes = np.bincount(codes, minlength=k)
    means, variances = Groups(values[complete], codes, sizes, "").moments()
    (later, earlier), df = np.nonzero(np.tri(k, k, -1)), len(codes) - k
    with np.errstate(all="ignore"):
        variance = np.where(sizes == 1, 0, variances) @ (sizes - 1) / df if sizes.all() else NA
        t = (means[later] - means[earlier]) / np.sqrt(variance * (1 / sizes[later] + 1 / sizes[earlier]))
    return (
        2 * stdtr(df, -abs(t))
        if alternative == "two.sided"
        else stdtr(df, t if alternative == "less" else -t)
    )


def _each_pair(values: Floats, groups: Factor, paired: bool, test: Callable[[Samples], HTest]) -> list[HTest]:
    samples = [values[groups.codes == code] for code in range(len(groups.levels))]
    return [test(Samples(x, y, "", paired)) for i, x in enumerate(samples) for y in samples[:i]]


def _result(data_name: str, method: str, p: Floats, levels: Sequence[str], adjustment: str) -> PairwiseTest:
    adjustment, size = choose(adjustment, p_adjust_methods, "p_adjust_method"), max(len(levels) - 1, 0)
    table = np.full((size, size), NA)
    table[np.tri(size, dtype=bool)] = _adjusted(p, adjustment)
    return PairwiseTest(method, data_name, table, levels, adjustment)
