"""Fisher's exact test."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from math import fsum, inf, log
from sys import float_info

import numpy as np
from scipy.special import gammaln

from rformula.base.errors import RFormulaError, Unsupported, choose, warn
from rformula.base.limits import checked_size
from rformula.base.numbers import Floats, format_number
from rformula.evaluation.builtins.tables import as_array
from rformula.evaluation.call_site import CallSite, sees_caller
from rformula.models.classical.arguments import (
    check_flags,
    confidence_level,
    single_number,
    written,
)
from rformula.models.classical.contingency import checked_counts, is_matrix, two_factor_table
from rformula.models.classical.htest import ALTERNATIVES, ConfidenceInterval, HTest, tail_area
from rformula.models.classical.monte_carlo import (
    replicates,
    simulated_method,
    simulated_p_value,
    with_same_margins,
)
from rformula.numerics.distributions.exact import hyper_log_density
from rformula.numerics.fixed_margins import no_likelier_tables
from rformula.numerics.zeros import find_zero
from rformula.values.scalars import Named
from rformula.values.vectors import Value

_METHOD = "Fisher's Exact Test for Count Data"
_LEAST_ROOM = 2e7


@sees_caller
def fisher_test(
    site: CallSite,
    x: Value,
    y: Value = None,
    workspace: float = 200000,
    hybrid: bool = False,
    hybridPars: Value = None,
    control: Value = None,
    or_: float = 1,
    alternative: str = "two.sided",
    conf_int: bool = True,
    conf_level: float = 0.95,
    simulate_p_value: bool = False,
    B: int = 2000,
) -> HTest:
    """Fisher's exact test of independence in a table, or of two factors.

    A 2 by 2 table also gets the conditional estimate of the odds ratio, whose null value is `or_`. A
    `workspace` above 2e7 lets a larger table use more memory. With `simulate_p_value`, its p-value comes
    from `B` random tables: R's own, after `set_seed`. Hybrid p-values are refused.

    >>> from rformula import fisher_test
    >>> test = fisher_test([[3, 1], [1, 3]])
    >>> round(test.p_value, 4), round(test.estimate, 6)
    (0.4857, 6.408309)
    """
    check_flags(hybrid=hybrid, conf_int=conf_int, simulate_p_value=simulate_p_value)
    counts, data_name = _counts(site, x, y)
    if hybridPars is not None or control is not None or (hybrid and counts.shape != (2, 2)):
        raise Unsupported("'hybrid', 'hybridPars' and 'control' are not supported", hint="The test is exact.")
    side = choose(alternative, ALTERNATIVES, "alternative")
    if counts.shape != (2, 2):
        p, method = _simulated(counts, replicates(B)) if simulate_p_value else _exact(counts, workspace)
        return HTest(p_value=p, alternative=alternative, method=method, data_name=data_name)
    if hybrid:
        warn("'hybrid' is ignored for a 2 x 2 table")
    ratio = single_number(or_, "'or' must be a single number between 0 and Inf", 0)
    cell = FirstCell(counts)
    return HTest(
        p_value=Named(cell.p_value(ratio, side)),
        conf_int=cell.interval(side, confidence_level(conf_level)) if conf_int else None,
        estimate=Named(cell.estimate(), "odds ratio"),
        null_value=Named(ratio, "odds ratio"),
        alternative=side,
        method=_METHOD,
        data_name=data_name,
    )


def _exact(counts: Floats, workspace: float) -> tuple[Named, str]:
    room = max(single_number(workspace, "invalid 'workspace' argument"), _LEAST_ROOM)
    return Named(no_likelier_tables(counts.astype(np.int64), room)), _METHOD


def _simulated(counts: Floats, count: int) -> tuple[Named, str]:
    counts = counts[counts.any(1)][:, counts.any(0)]
    for size, margin in zip(counts.shape, ("row", "column")):
        if size < 2:
            raise RFormulaError(f"need 2 or more non-zero {margin} marginals")
    tables, logs = (
        with_same_margins(counts, count),
        gammaln(np.arange(checked_size(int(counts.sum()) + 1)) + 1),
    )
    return simulated_p_value(counts, tables, lambda cells: logs[cells.astype(np.intp)]), simulated_method(
        _METHOD, count
    )


def _counts(site: CallSite, x: Value, y: Value) -> tuple[Floats, str]:
    observed = as_array(x)
    if not is_matrix(observed):
        counts = two_factor_table(site, observed, y, True).array
        if min(counts.shape) < 2:
            raise RFormulaError("'x' and 'y' must have at least 2 levels")
        return counts, written(site, "x", "y")
    if min(observed.array.shape) < 2:
        raise RFormulaError("'x' must have at least 2 rows and columns")
    given = checked_counts(observed)
    counts = np.rint(given)
    if (changed := counts != given).any():
        change = np.abs(counts - given)[changed].sum() / given[changed].sum()
        if change > 1.5e-8:
            warn(f"'x' has been rounded to integer: Mean relative difference: {format_number(change)}")
    return counts, written(site, "x")


@np.errstate(all="ignore")
def _log_chances(counts: Floats) -> Floats:
    """Those of the 2 by 2 tables with the same margins, in order of their first cell."""
    (a, b), (c, d) = counts.tolist()
    cells = a - min(a, d) + np.arange(checked_size(min(a, d) + min(b, c) + 1))
    return hyper_log_density(cells, a + c, b + d, a + b)


@np.errstate(divide="ignore")
def _convolved(*logs: Floats) -> Floats:
    return np.log(np.convolve(*(np.exp(each - each.max()) for each in logs)))


def _total(values: Floats) -> float:
    """Rounded once, as in R: whole counts make ties, and the last bit then steers the search."""
    return fsum(values.tolist()) if len(values) < 100 else float(values.sum())


class FirstCell:
    """The sum of the first cells of 2 by 2 tables. Given its margins, each is noncentral hypergeometric."""

    def __init__(self, *strata: Floats) -> None:
        self.place = int(sum(counts.diagonal().min() for counts in strata))  # among the possible sums
        self.logs = reduce(_convolved, map(_log_chances, strata))
        self.sums = sum(counts[0, 0] for counts in strata) + np.arange(len(self.logs)) - self.place
        self.is_least, self.is_most = self.place == 0, self.place == len(self.logs) - 1
        self._central = self._tilted(1)

    def chances(self, ratio: float) -> Floats:
        return self._central if ratio == 1 else self._tilted(ratio)

    def _tilted(self, ratio: float) -> Floats:
        if ratio in (0, inf):
            return (self.sums == self.sums[-1 if ratio else 0]).astype(float)
        logs = self.logs + log(ratio) * self.sums
        weights = np.exp(logs - logs.max())
        return weights / _total(weights)

    def at_most(self, ratio: float) -> float:
        return _total(self.chances(ratio)[: self.place + 1])

    def at_least(self, ratio: float) -> float:
        return _total(self.chances(ratio)[self.place :])

    def p_value(self, ratio: float, alternative: str) -> float:
        if alternative != "two.sided":
            return min(self.at_most(ratio) if alternative == "less" else self.at_least(ratio), 1)
        chances = self.chances(ratio)
        return min(_total(chances[chances <= chances[self.place] * (1 + 1e-7)]), 1)

    def estimate(self) -> float:
        if self.is_least or self.is_most:
            return 0 if self.is_least else inf
        return _solved(lambda ratio: _total(self.sums * self.chances(ratio)) - float(self.sums[self.place]))

    def interval(self, alternative: str, level: float) -> ConfidenceInterval:
        lower, upper, area = 0.0, inf, tail_area(alternative, level)
        if alternative != "less" and not self.is_least:
            lower = _solved(lambda ratio: self.at_least(ratio) - area)
        if alternative != "greater" and not self.is_most:
            upper = _solved(lambda ratio: area - self.at_most(ratio))
        return ConfidenceInterval(lower, upper, level)


def _solved(increasing: Callable[[float], float]) -> float:
    """The odds ratio at which the function is zero. R's digits are those of a search between 0 and 1."""
    if abs(at_one := increasing(1)) < 1e-14:
        return 1
    if at_one > 0:
        return find_zero(increasing, 0, 1)
    return 1 / find_zero(lambda inverse: increasing(1 / inverse), float_info.epsilon, 1)
