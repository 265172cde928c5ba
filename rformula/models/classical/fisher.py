"""Fisher's exact test."""

from __future__ import annotations

import numpy as np
from scipy.special import gammaln

from rformula.base.checks import check_flags, choose, single_number
from rformula.base.errors import RFormulaError, Unsupported, warn
from rformula.base.limits import checked_size
from rformula.base.notation import format_number
from rformula.base.numbers import Floats
from rformula.evaluation.builtins.tables import as_array
from rformula.evaluation.call_site import CallSite, sees_caller, written
from rformula.models.classical.arguments import confidence_level
from rformula.models.classical.contingency import checked_counts, two_factor_table, warn_if_given
from rformula.models.classical.htest import ALTERNATIVES, HTest
from rformula.models.classical.monte_carlo import (
    replicates,
    simulated_method,
    simulated_p_value,
    with_same_margins,
)
from rformula.models.classical.odds_ratios import FirstCell
from rformula.numerics.fixed_margins import no_likelier_tables
from rformula.values.scalars import Named
from rformula.values.vectors import Value, is_matrix

_METHOD = "Fisher's Exact Test for Count Data"
_LEAST_ROOM = 2e7
_NEARLY_EQUAL = 1.5e-8  # the tolerance of R's `all.equal`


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
    side, count = choose(alternative, ALTERNATIVES, "alternative"), replicates(B)
    room = max(single_number(workspace, "invalid 'workspace' argument"), _LEAST_ROOM)
    ratio = single_number(or_, "'or' must be a single number between 0 and Inf", 0)
    single_number(conf_level, "'conf.level' must be a single number between 0 and 1")
    if counts.shape != (2, 2):
        p, method = _simulated(counts, count) if simulate_p_value else _exact(counts, room)
        return HTest(p_value=p, alternative=alternative, method=method, data_name=data_name)
    if hybrid:
        warn("'hybrid' is ignored for a 2 x 2 table")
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


def _exact(counts: Floats, room: float) -> tuple[Named, str]:
    return Named(no_likelier_tables(counts.astype(np.int64), room)), _METHOD


def _simulated(counts: Floats, count: int) -> tuple[Named, str]:
    counts = counts[counts.any(1)][:, counts.any(0)]
    for size, margin in zip(counts.shape, ("row", "column")):
        if size < 2:
            raise RFormulaError(f"need 2 or more non-zero {margin} marginals")
    log_factorials = gammaln(np.arange(checked_size(counts.sum() + 1)) + 1)
    tables = with_same_margins(counts, count)
    p_value = simulated_p_value(counts, tables, lambda cells: log_factorials[cells.astype(np.intp)])
    return p_value, simulated_method(_METHOD, count)


def _counts(site: CallSite, x: Value, y: Value) -> tuple[Floats, str]:
    observed = as_array(x)
    if not is_matrix(observed):
        counts = two_factor_table(site, observed, y, True).array
        if min(counts.shape) < 2:
            raise RFormulaError("'x' and 'y' must have at least 2 levels")
        return counts, written(site, "x", "y")
    warn_if_given(y=y)
    if min(observed.array.shape) < 2:
        raise RFormulaError("'x' must have at least 2 rows and columns")
    given = checked_counts(observed)
    counts = np.rint(given)
    if (changed := counts != given).any():
        change = np.abs(counts - given)[changed].sum() / given[changed].sum()
        if change > _NEARLY_EQUAL:
            warn(f"'x' has been rounded to integer: Mean relative difference: {format_number(change)}")
    return counts, written(site, "x")
