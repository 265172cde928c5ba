"""The Cochran-Mantel-Haenszel tests of independence within strata."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy.special import ndtr, ndtri

from rformula.base.checks import check_flags, choose
from rformula.base.errors import RFormulaError
from rformula.base.numbers import Floats
from rformula.evaluation.builtins.tables import as_array, cross_tabulated
from rformula.evaluation.call_site import CallSite, sees_caller, written
from rformula.models.classical.arguments import confidence_level
from rformula.models.classical.contingency import checked_counts
from rformula.models.classical.htest import ALTERNATIVES, HTest, chi_squared_test, interval_for, tail_area
from rformula.models.classical.odds_ratios import FirstCell
from rformula.numerics.elementary import summed
from rformula.values.coercion import as_factor
from rformula.values.from_python import as_vector
from rformula.values.scalars import Named
from rformula.values.vectors import Value, Vector

_RATIO = "common odds ratio"


@sees_caller
def mantelhaen_test(
    site: CallSite,
    x: Value,
    y: Value = None,
    z: Value = None,
    alternative: str = "two.sided",
    correct: bool = True,
    exact: bool = False,
    conf_level: float = 0.95,
) -> HTest:
    """Test that two factors are independent within each stratum: a table's last dimension, or `z`.

    With two levels of each it estimates the common odds ratio, and takes the other arguments.

    >>> from rformula import mantelhaen_test
    >>> from rformula.datasets import mtcars
    >>> round(mantelhaen_test(mtcars["am"], mtcars["vs"], mtcars["cyl"], correct=False).statistic, 4)
    5.7375
    """
    check_flags(correct=correct, exact=exact)
    counts, data_name = _strata(site, as_array(x), y, z)
    if (counts.sum((0, 1)) < 2).any():
        raise RFormulaError("sample size in each stratum must be > 1")
    if counts.shape[:2] != (2, 2):
        return _general_association(counts, data_name)
    side, level = choose(alternative, ALTERNATIVES, "alternative"), confidence_level(conf_level)
    test = _exact(counts, side, level) if exact else _approximate(counts, side, level, correct)
    return replace(test, null_value=Named(1, _RATIO), alternative=side, data_name=data_name)


def _strata(site: CallSite, x: Vector, y: Value, z: Value) -> tuple[Floats, str]:
    if x.dim:
        if len(x.dim) != 3:
            raise RFormulaError("'x' must be a 3-dimensional array")
        if x.missing().any():
            raise RFormulaError("NAs are not allowed")
        if min(x.dim) < 2:
            raise RFormulaError("each dimension in table must be >= 2")
        return checked_counts(x), written(site, "x")
    for name, value in (("y", y), ("z", z)):
        if value is None:
            raise RFormulaError(f"if 'x' is not an array, '{name}' must be given")
    vectors = [x, as_vector(y, "y"), as_vector(z, "z")]
    if len({len(each) for each in vectors}) > 1:
        raise RFormulaError("'x', 'y', and 'z' must have the same length")
    complete = np.flatnonzero(~np.any([each.missing() for each in vectors], axis=0))
    factors = [as_factor(each.take(complete)) for each in vectors]
    factors[:2] = [each.recoded(each.used_levels()) for each in factors[:2]]
    if min(len(each.levels) for each in factors[:2]) < 2:
        raise RFormulaError("'x' and 'y' must have at least 2 levels")
    return cross_tabulated(factors, [""] * 3).array, written(site, "x", "y", "z")


def _moments(counts: Floats) -> tuple[Floats, Floats]:
    """The means of each stratum's free cells, and the covariances of their sums over the strata."""
    means, covariance = [], 0.0
    for stratum in counts.transpose(2, 0, 1):
        n, rows, columns = stratum.sum(), stratum.sum(1)[:-1], stratum.sum(0)[:-1]
        means.append(np.outer(rows, columns) / n)
        spreads = (np.diag(n * margin) - np.outer(margin, margin) for margin in (rows, columns))
        covariance += np.kron(*spreads) / (n * n * (n - 1))
    return np.array(means), np.asarray(covariance)


def _general_association(counts: Floats, data_name: str) -> HTest:
    means, covariance = _moments(counts)
    excess = (counts[:-1, :-1].sum(2) - means.sum(0)).ravel()
    if np.linalg.matrix_rank(covariance, hermitian=True) < len(excess):
        raise RFormulaError("singular matrix 'a' in solve", hint="Too few of the cells can vary.")
    statistic = Named(float(excess @ np.linalg.solve(covariance, excess)), "Cochran-Mantel-Haenszel M^2")
    return chi_squared_test(statistic, len(excess), "Cochran-Mantel-Haenszel test", data_name)


@np.errstate(all="ignore")
def _approximate(counts: Floats, alternative: str, level: float, correct: bool) -> HTest:
    """The interval is that of Robins, Breslow and Greenland (1986), Biometrics 42, 311-323."""
    means, ((variance,),) = _moments(counts)
    excess = summed(counts[0, 0] - means.ravel())
    yates = 0.5 if correct and abs(excess) >= 0.5 else 0
    statistic = Named((abs(excess) - yates) ** 2 / variance, "Mantel-Haenszel X-squared")
    method = f"Mantel-Haenszel chi-squared test with{'' if yates else 'out'} continuity correction"
    test, root = chi_squared_test(statistic, 1, method, ""), np.sign(excess) * np.sqrt(statistic)
    if alternative != "two.sided":
        test = replace(test, p_value=Named(ndtr(root if alternative == "less" else -root)))
    ((a, b), (c, d)), n = counts, counts.sum((0, 1))
    agreeing, opposing = a * d / n, b * c / n
    shares = agreeing / agreeing.sum() + opposing / opposing.sum()
    error = np.sqrt(shares @ (((a + d) / agreeing.sum() + (b + c) / opposing.sum()) / n) / 2)
    ratio, reach = (
        np.float64(summed(agreeing)) / summed(opposing),
        np.exp(-ndtri(tail_area(alternative, level)) * error),
    )
    limits = interval_for(alternative, ratio / reach, ratio * reach, level, least=0)
    return replace(test, estimate=Named(ratio, _RATIO), conf_int=limits)


def _exact(counts: Floats, alternative: str, level: float) -> HTest:
    cell = FirstCell(*counts.transpose(2, 0, 1))
    return HTest(
        statistic=Named(counts[0, 0].sum(), "S"),
        p_value=Named(cell.p_value(1, alternative)),
        conf_int=cell.interval(alternative, level),
        estimate=Named(cell.estimate(), _RATIO),
        method="Exact conditional test of independence in 2 x 2 x k tables",
        data_name="",
    )
