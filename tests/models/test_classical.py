"""Properties of the classical tests, and tables as Python sees them."""

import pickle
from itertools import combinations, product
from math import factorial, prod

import numpy as np
import pandas as pd
import pytest

import rformula as rf
from rformula import RFormulaError, chisq_test, fisher_test, ks_test, oneway_test, prop_test, t_test, table
from rformula.datasets import mtcars, sleep


def chance(cells):
    margins = prod(factorial(total) for total in (*cells.sum(0), *cells.sum(1)))
    return margins / factorial(cells.sum()) / prod(map(factorial, cells.ravel()))


def tables_like(cells):
    rows, columns = cells.sum(1), cells.sum(0)
    fillings = (
        [row for row in product(*(range(most + 1) for most in columns)) if sum(row) == total]
        for total in rows[:-1]
    )
    for upper in product(*fillings):
        if (last := columns - np.sum(upper, 0)).min() >= 0:
            yield np.array([*upper, last])


@pytest.mark.parametrize("seed", range(12))
def test_fisher_sums_the_tables_that_are_no_more_likely(seed):
    cells = np.random.default_rng(seed).integers(0, 4, [(2, 2), (2, 5), (3, 3), (3, 4)][seed % 4])
    chances = np.array([chance(other) for other in tables_like(cells)])
    expected = chances[chances <= chance(cells) * (1 + 1e-9)].sum()
    assert fisher_test(cells).p_value == pytest.approx(expected)


@pytest.mark.parametrize("alternative", ["two.sided", "less", "greater"])
def test_exact_ks_with_ties_is_the_permutation_test(alternative):
    pooled = np.random.default_rng(3).integers(0, 6, 9)
    tests = [
        ks_test(pooled[list(chosen)], np.delete(pooled, chosen), alternative=alternative)
        for chosen in combinations(range(9), 4)
    ]
    distances = np.array([test.statistic for test in tests])
    assert [test.p_value for test in tests] == pytest.approx([(distances >= d).mean() for d in distances])


@pytest.mark.parametrize("var_equal", [False, True])
def test_the_one_way_test_of_two_groups_is_the_t_test(var_equal):
    f, t = (test("extra ~ group", sleep, var_equal=var_equal) for test in (oneway_test, t_test))
    assert (f.statistic, f.p_value) == pytest.approx((t.statistic**2, t.p_value))


@pytest.mark.parametrize("test", [chisq_test, fisher_test, prop_test])
def test_every_form_of_a_table_gives_one_answer(test):
    counts = table(mtcars["vs"], mtcars["am"])
    cells = np.asarray(counts)
    forms = cells, cells.tolist(), counts.to_frame(), pd.crosstab(mtcars["vs"], mtcars["am"])
    assert {test(form).p_value for form in forms} == {test(counts).p_value}


def test_a_table_indexes_by_level_and_survives_pickling():
    counts = pickle.loads(pickle.dumps(table(mtcars["cyl"], mtcars["gear"], mtcars["am"])))
    assert counts[8, "3", 0] == len(mtcars.query("cyl == 8 and gear == 3 and am == 0"))
    assert counts[:, :, 1].sum() == mtcars["am"].sum()
    assert counts.to_frame()["Freq"].sum() == len(mtcars)
    with pytest.raises(RFormulaError, match="subscript out of bounds"):
        counts[5]


def test_what_is_not_built_is_refused():
    with pytest.raises(RFormulaError, match="simulate"):
        ks_test([5, 9], [1, 2], simulate_p_value=True)
    with pytest.raises(RFormulaError, match="hybrid"):
        fisher_test([[1, 2, 3], [4, 5, 6]], hybrid=True)


@pytest.mark.parametrize("unknown", ["n", "delta", "sd", "sig_level"])
def test_solving_for_a_power_recovers_what_gave_it(unknown: str) -> None:
    given = {"n": 17, "delta": 0.8, "sd": 1.3, "sig_level": 0.03}
    solved = rf.power_t_test(**given | {unknown: None}, power=rf.power_t_test(**given).power, tol=1e-10)
    assert getattr(solved, unknown) == pytest.approx(given[unknown])


@pytest.mark.parametrize("seed", range(3))
def test_strata_may_come_in_any_order(seed: int) -> None:
    counts = np.random.default_rng(seed).integers(1, 12, (2, 2, 4))
    for exact in (False, True):
        first, second = (rf.mantelhaen_test(each, exact=exact) for each in (counts, counts[..., ::-1]))
        assert first.p_value == pytest.approx(second.p_value)
        assert first.conf_int[0] < first.estimate < first.conf_int[1]


def test_too_many_pairs_or_ranks_are_refused_at_once() -> None:
    rows = np.arange(200_000.0)
    with pytest.raises(RFormulaError, match="200000 groups"):
        rf.pairwise_t_test(rows, rows)
    with pytest.raises(RFormulaError, match="200000 ranks"):
        rf.psignrank(3, rows + 1)
