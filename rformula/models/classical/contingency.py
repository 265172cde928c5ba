"""The chi-squared tests of counts: Pearson's and McNemar's."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from sys import float_info
from typing import Any, NamedTuple

import numpy as np

from rformula.base.checks import check_flags
from rformula.base.errors import RFormulaError, warn
from rformula.base.numbers import NA, Floats
from rformula.evaluation.builtins.tables import as_array, cross_tabulated, table_or_plain
from rformula.evaluation.call_site import CallSite, sees_caller, written
from rformula.models.classical.arguments import numbers
from rformula.models.classical.htest import Count, HTest, chi_squared_test
from rformula.models.classical.monte_carlo import (
    replicates,
    simulated_method,
    simulated_p_value,
    with_same_margins,
    with_same_total,
)
from rformula.numerics.elementary import summed
from rformula.numerics.random.tables import Integers
from rformula.values.coercion import as_factor
from rformula.values.from_python import as_vector
from rformula.values.scalars import Named
from rformula.values.vectors import Factor, Value, Vector, is_matrix

FEWEST_EXPECTED = 5  # in a cell, for the chi-squared approximation
_LONGEST_TITLE = 30


class _Cells(Mapping[str, Any]):
    """Fields with a value for each cell. Making a DataFrame costs more than the test, so it waits."""

    def __init__(self, **vectors: Vector) -> None:
        self._vectors = vectors

    def __getitem__(self, name: str) -> Any:
        return table_or_plain(self._vectors[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._vectors)

    def __len__(self) -> int:
        return len(self._vectors)


def two_factor_table(site: CallSite, x: Vector, y: Value, unused_levels: bool) -> Vector:
    """The table of the complete pairs, with or without the `unused_levels` of factors."""
    if y is None:
        raise RFormulaError("if 'x' is not a matrix, 'y' must be given")
    vectors = x, as_vector(y, "y")
    if len(x) != len(vectors[1]):
        raise RFormulaError("'x' and 'y' must have the same length")
    titles = [
        name if len(name) <= _LONGEST_TITLE else "" for name in (written(site, "x"), written(site, "y"))
    ]
    factors = [as_factor(each) for each in vectors]
    if (absent := factors[0].missing() | factors[1].missing()).any():
        factors = [each.take(np.flatnonzero(~absent)) for each in factors]
    factors = [
        each if unused_levels and isinstance(given, Factor) else each.recoded(each.used_levels())
        for each, given in zip(factors, vectors)
    ]
    return cross_tabulated(factors, titles)


def checked_counts(x: Vector) -> Floats:
    if not x.holds_numbers or not ((x.data >= 0) & (x.data < np.inf)).all():
        raise RFormulaError("all entries of 'x' must be nonnegative and finite")
    return x.array


def warn_if_given(**arguments: Value) -> None:
    """R passes over these in silence. An error would stop scripts that work there."""
    for name, value in arguments.items():
        if value is not None:
            warn(f"'{name}' is ignored for a two-way table")


def warn_if_sparse(expected: Floats) -> None:
    if (expected < FEWEST_EXPECTED).any():
        warn("Chi-squared approximation may be incorrect")


@sees_caller
def chisq_test(
    site: CallSite,
    x: Value,
    y: Value = None,
    correct: bool = True,
    p: Value = None,
    rescale_p: bool = False,
    simulate_p_value: bool = False,
    B: int = 2000,
) -> HTest:
    """Pearson's test of independence in a table or of two factors, or of counts against probabilities `p`.

    The result also has `observed`, `expected`, `residuals` and `stdres`. With `simulate_p_value`, the
    p-value comes from `B` random tables: R's own, after `set_seed`.

    >>> from rformula import chisq_test
    >>> round(chisq_test([[12, 5], [7, 9]]).p_value, 4)
    0.2276
    """
    check_flags(correct=correct, rescale_p=rescale_p, simulate_p_value=simulate_p_value)
    observed, data_name, count = as_array(x), written(site, "x"), replicates(B)
    if is_matrix(observed) and 1 in observed.array.shape:
        observed = Vector(observed.kind, observed.data)
    if not is_matrix(observed) and y is not None:
        observed, data_name = two_factor_table(site, observed, y, False), written(site, "x", "y")
        if min(observed.array.shape) < 2:
            raise RFormulaError("'x' and 'y' must have at least 2 levels")
    elif is_matrix(observed):
        warn_if_given(y=y)
    if is_matrix(observed):
        warn_if_given(p=p)
    counts = checked_counts(observed)
    if not counts.any():
        raise RFormulaError("at least one entry of 'x' must be positive")
    expected, variances, df, method, chances = (
        _independence(counts) if is_matrix(observed) else _given_chances(observed.data, p, rescale_p)
    )
    counts = counts if is_matrix(observed) else observed.data
    excess = counts - expected
    if simulate_p_value and is_matrix(observed) and not expected.all():
        warn("cannot compute simulated p-value with zero marginals")
        simulate_p_value = False
    corrected = correct and counts.shape == (2, 2) and not simulate_p_value
    yates = min(0.5, np.abs(excess).min()) if corrected else 0
    statistic = pearson_statistic(excess, expected, yates)
    cells = _cells(observed, excess, expected, variances)
    if not simulate_p_value:
        warn_if_sparse(expected)
        method += " with Yates' continuity correction" if yates else ""
        return chi_squared_test(statistic, df, method, data_name, extras=cells)
    tables = with_same_margins(counts, count) if chances is None else with_same_total(counts, chances, count)
    return HTest(
        statistic=statistic,
        parameter=Named(NA, "df"),
        p_value=_simulated(counts, expected, tables) if statistic == statistic else Named(NA),
        method=simulated_method(method, count),
        data_name=data_name,
        extras=cells,
    )


class _Hypothesis(NamedTuple):
    """What the counts would be like, were the null hypothesis true."""

    expected: Floats
    variances: Floats
    df: float
    method: str
    chances: Floats | None = None  # if they were given, and not estimated


def _independence(counts: Floats) -> _Hypothesis:
    rows, columns, n = counts.sum(1, keepdims=True), counts.sum(0), counts.sum()
    variances = rows * columns * (n - rows) * (n - columns) / n**3
    df = Count((len(rows) - 1) * (len(columns) - 1), "df")
    return _Hypothesis(rows * columns / n, variances, df, "Pearson's Chi-squared test")


def _given_chances(counts: Floats, p: Value, rescale: bool) -> _Hypothesis:
    chances = _probabilities(p, len(counts), rescale)
    expected, method = counts.sum() * chances, "Chi-squared test for given probabilities"
    return _Hypothesis(expected, expected * (1 - chances), len(counts) - 1, method, chances)


@np.errstate(all="ignore")
def pearson_statistic(excess: Floats, expected: Floats, yates: float) -> Named:
    return Named(summed(((np.abs(excess) - yates) ** 2 / expected).ravel("F")), "X-squared")


@np.errstate(all="ignore")
def _cells(observed: Vector, excess: Floats, expected: Floats, variances: Floats) -> _Cells:
    if is_matrix(observed):
        layout = {key: value for key, value in observed.attributes.items() if key != "class"}
    else:
        is_named = len(observed.dim or ()) < 2 and observed.row_labels is not None
        layout = {"names": observed.row_labels} if is_named else {}
    return _Cells(
        observed=observed,
        expected=Vector("double", expected.ravel("F"), layout),
        residuals=Vector("double", (excess / np.sqrt(expected)).ravel("F"), observed.attributes),
        stdres=Vector("double", (excess / np.sqrt(variances)).ravel("F"), observed.attributes),
    )


@np.errstate(all="ignore")
def _simulated(counts: Floats, expected: Floats, tables: Iterator[Integers]) -> Named:
    means = expected[..., None]
    return simulated_p_value(counts, tables, lambda cells: np.square(cells - means) / means)


def _probabilities(p: Value, count: int, rescale: bool) -> Floats:
    if count == 1:
        raise RFormulaError("'x' must at least have 2 elements")
    chances = np.full(count, 1 / count) if p is None else numbers(p, "'p' must be numeric")
    if len(chances) != count:
        raise RFormulaError("'x' and 'p' must have the same number of elements")
    if not (chances >= 0).all():
        raise RFormulaError("probabilities must be non-negative.")
    if abs(chances.sum() - 1) <= float_info.epsilon**0.5:
        return chances
    if not rescale:
        raise RFormulaError("probabilities must sum to 1.", hint="rescale_p=True divides them by their sum.")
    return chances / chances.sum()


@sees_caller
def mcnemar_test(site: CallSite, x: Value, y: Value = None, correct: bool = True) -> HTest:
    """McNemar's test of symmetry in a square table, or in the table of two factors.

    >>> from rformula import mcnemar_test
    >>> round(mcnemar_test([[794, 150], [86, 570]]).statistic, 3)
    16.818
    """
    check_flags(correct=correct)
    observed, data_name = as_array(x), written(site, "x")
    problem = "'x' must be square with at least two rows and columns"
    if not is_matrix(observed):
        observed, data_name = two_factor_table(site, observed, y, True), written(site, "x", "y")
        problem = "'x' and 'y' must have the same number of levels (minimum 2)"
    k, columns = observed.array.shape
    if k < 2 or k != columns:
        raise RFormulaError(problem)
    counts, pairs = checked_counts(observed), np.tri(k, k, -1, bool)
    gaps, totals = np.abs(counts - counts.T)[pairs], (counts + counts.T)[pairs]
    corrected = bool(correct and k == 2 and gaps[0])
    with np.errstate(all="ignore"):
        statistic = Named(summed((gaps - corrected) ** 2 / totals), "McNemar's chi-squared")
    method = "McNemar's Chi-squared test" + (" with continuity correction" if corrected else "")
    return chi_squared_test(statistic, len(gaps), method, data_name)
