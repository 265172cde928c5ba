"""Nonsense in an argument of a test, or of what comes from R's packages, is refused by name."""

from functools import partial

import numpy as np
import pytest

import rformula as rf
from rformula.datasets import cars, mtcars

FIT = rf.lm("mpg ~ wt + hp", mtcars)
COUNTS = [[12, 5, 9], [7, 9, 14]]
CALLS = [
    (partial(rf.chisq_test, COUNTS), "B"),
    (partial(rf.fisher_test, COUNTS), "B workspace or_ conf_level"),
    (partial(rf.ks_test, cars["dist"], "pnorm"), "B"),
    (partial(rf.power_t_test, n=9, delta=1), "tol"),
    (partial(rf.table, mtcars["am"]), "deparse_level"),
    (partial(rf.addmargins, COUNTS), "quiet"),
    (partial(rf.Anova, FIT), "singular_ok"),
    (partial(rf.linearHypothesis, FIT, "wt"), "test singular_ok"),
    (partial(rf.outlierTest, FIT), "order"),
    (partial(rf.hccm, FIT), "singular_ok"),
    (partial(rf.coeftest, FIT), "save"),
    (partial(rf.bptest, FIT), "studentize"),
    (partial(rf.dwtest, FIT), "exact"),
    (partial(rf.vcovHC, FIT), "sandwich"),
    (partial(rf.vcovCL, FIT), "sandwich fix cadjust multi0"),
    (partial(rf.NeweyWest, FIT), "adjust diagnostics sandwich verbose ar_method"),
    (partial(rf.sandwich, FIT), "adjust"),
    (partial(rf.meat, FIT), "adjust"),
    (partial(rf.tidy, FIT), "conf_int exponentiate"),
    (partial(rf.augment, FIT), "se_fit"),
]


@pytest.mark.parametrize("nonsense", ["zz", np.ones(3), cars, FIT], ids=lambda value: type(value).__name__)
def test_a_nonsense_option_is_named(nonsense: object) -> None:
    for function, names in CALLS:
        for name in names.split():
            with pytest.raises(rf.RFormulaError, match=name.rstrip("_").replace("_", ".")):
                function(**{name: nonsense})


@pytest.mark.parametrize("test", [rf.ncvTest, rf.bptest, rf.resettest, rf.lrtest, rf.NeweyWest])
def test_data_beside_a_fit_must_be_data(test) -> None:
    with pytest.raises(rf.RFormulaError, match=r"'data' must be a data.frame"):
        test(FIT, data=3)


@pytest.mark.parametrize(
    ("test", "name"), [(rf.chisq_test, "y"), (rf.chisq_test, "p"), (rf.fisher_test, "y")]
)
def test_what_a_table_leaves_unused_draws_a_warning(test, name: str) -> None:
    with pytest.warns(rf.RFormulaWarning, match=f"'{name}' is ignored"):
        test(COUNTS, **{name: [0.5, 0.5]})


@pytest.mark.parametrize(
    "work",
    [
        partial(rf.cor, np.zeros((2, 100_000))),
        partial(rf.resettest, FIT, power=np.arange(1e5)),
        partial(rf.qf, 0.5, 3, 4, ncp=2e9),
        partial(rf.qbeta, 0.5, 3, 4, ncp=2e9),
    ],
)
def test_endless_work_is_refused(work) -> None:
    with pytest.raises(rf.RFormulaError, match=r"cannot allocate|'ncp' above"):
        work()


def test_a_long_poisson_mixture_is_summed_from_spaced_terms() -> None:
    """With one degree of freedom it is the square of a normal variable."""
    roots = np.array([997.0, 1000, 1002])
    np.testing.assert_allclose(rf.pchisq(roots**2, 1, ncp=1e6), rf.pnorm(roots, 1000), rtol=1e-10)
