"""Comparisons of every pair of groups."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr

from rformula.base.checks import check_flags, choose, single_number
from rformula.base.errors import RFormulaError, unused_argument
from rformula.base.limits import checked_size
from rformula.base.numbers import NA, Floats
from rformula.base.result import Result
from rformula.evaluation.builtins.tables import as_array
from rformula.evaluation.call_site import CallSite, sees_caller, written
from rformula.models.classical.adjustment import adjusted_p_values, p_adjust_methods
from rformula.models.classical.htest import ALTERNATIVES
from rformula.models.classical.means import t_test_of
from rformula.models.classical.prop_tests import Trials, prop_test_of, read_trials
from rformula.models.classical.rank_tests import wilcox_test_of
from rformula.models.classical.samples import Groups, Samples, response_values
from rformula.values.coercion import as_factor
from rformula.values.from_python import as_vector
from rformula.values.labels import label_texts
from rformula.values.to_python import named_matrix
from rformula.values.vectors import Factor, Value

_MOST_GROUPS = 2000  # the pairs grow as its square
_ANY_LEVEL = 0.95  # for intervals that are not reported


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
    adjustment = _adjustment(p_adj, p_adjust, p_adjust_method)
    alternative = choose(alternative, ALTERNATIVES, "alternative")
    mu = single_number(mu, "'mu' must be a single number")
    values, groups = _values_and_groups(x, g)
    if pool_sd or (pool_sd is None and not paired):
        if paired:
            raise RFormulaError("pooling of SD is incompatible with paired tests")
        if mu:
            raise unused_argument("mu", hint="It needs pool_sd=False.")
        method, p = "t tests with pooled SD", _pooled_p_values(values, groups, alternative)
    else:
        pairs = _each_pair(values, groups, paired)
        p = np.array([t_test_of(pair, alternative, mu, var_equal, _ANY_LEVEL).p_value for pair in pairs])
        method = "paired t tests" if paired else "t tests with non-pooled SD"
    return _result(written(site, "x", "g"), method, p, groups.levels, adjustment)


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
    adjustment = _adjustment(p_adj, p_adjust, p_adjust_method)
    alternative = choose(alternative, ALTERNATIVES, "alternative")
    values, groups = _values_and_groups(x, g)
    pairs = _each_pair(values, groups, paired)
    tests = [wilcox_test_of(pair, alternative, mu, exact, correct, digits_rank) for pair in pairs]
    p, method = np.array([test.p_value for test in tests]), tests[0].method if tests else ""
    return _result(written(site, "x", "g"), method, p, groups.levels, adjustment)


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
    adjustment = _adjustment(p_adj, p_adjust, p_adjust_method)
    alternative = choose(alternative, ALTERNATIVES, "alternative")
    successes, trials, given, data_name = read_trials(site, x, n, None)
    if given is not None:
        raise RFormulaError("too few groups")
    pairs = [[i, j] for i in range(checked_size(len(trials), _MOST_GROUPS, "groups")) for j in range(i)]
    samples = (Trials(successes[pair], trials[pair], None, "") for pair in pairs)
    p = np.array([prop_test_of(each, alternative, _ANY_LEVEL, correct).p_value for each in samples])
    labels = as_array(x).row_labels
    names = [str(i + 1) for i in range(len(trials))] if labels is None else label_texts(labels)
    if len(names) != len(trials):
        raise RFormulaError("'x' and 'n' must have no missing values")
    method = "Pairwise comparison of proportions"
    return _result(data_name, method, p, names, adjustment)


def _adjustment(*spellings: str | None) -> str:
    """The method, under the first of the argument's names that was used."""
    given = next((each for each in spellings if each is not None), p_adjust_methods[0])
    return choose(given, p_adjust_methods, "p_adjust_method")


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
    if alternative == "two.sided":
        return 2 * stdtr(df, -abs(t))
    return stdtr(df, t if alternative == "less" else -t)


def _each_pair(values: Floats, groups: Factor, paired: bool) -> list[Samples]:
    samples = [values[groups.codes == code] for code in range(len(groups.levels))]
    return [Samples(x, y, "", paired) for i, x in enumerate(samples) for y in samples[:i]]


def _result(data_name: str, method: str, p: Floats, levels: Sequence[str], adjustment: str) -> PairwiseTest:
    size = max(len(levels) - 1, 0)
    table = np.full((size, size), NA)
    table[np.tri(size, dtype=bool)] = adjusted_p_values(p, adjustment)
    return PairwiseTest(method, data_name, table, levels, adjustment)
