"""The d, p and q functions against R (record_distributions.R), and the handling that they share."""

import warnings
from pathlib import Path

import mpmath
import numpy as np
import pandas as pd
import pytest
from scipy.stats import studentized_range

from rformula.base.errors import RFormulaError
from rformula.base.notation import format_numbers
from rformula.base.numbers import NA, is_true_nan
from rformula.numerics import distributions
from rformula.numerics.distributions import pf, pgamma, pnbinom, pnorm, pt, ptukey, qtukey

LINES = Path(__file__).with_name("distributions.tsv").read_text(encoding="utf-8").splitlines()
RECORDED = [line.split("\t") for line in LINES]
NAMES = {**vars(distributions), "Inf": np.inf, "NA": NA, "NaN": np.nan}


def tolerance(call: str) -> dict[str, float]:
    if "tukey" in call:  # an upper tail is one less the lower
        return {"rtol": 1e-10, "atol": 3e-15 if "lower_tail" in call else 0}
    return {"rtol": 2e-8, "atol": 1e-14 if call.startswith("d") and "log=" in call else 1e-320}


@pytest.mark.parametrize(("call", "values", "warned"), RECORDED, ids=[row[0][:70] for row in RECORDED])
def test_values_and_warnings_are_rs(call: str, values: str, warned: str) -> None:
    wanted = np.array([NA if value == "NA" else float(value) for value in values.split()])
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        got = np.atleast_1d(eval(call, NAMES))
    np.testing.assert_allclose(got, wanted, **tolerance(call))
    assert is_true_nan(got).tolist() == is_true_nan(wanted).tolist()
    assert "|".join(dict.fromkeys(str(warning.message) for warning in caught)) == warned


@pytest.mark.parametrize(
    ("name", "count"),
    [("norm", 2), ("t", 1), ("f", 2), ("chisq", 1), ("gamma", 2), ("beta", 2), ("weibull", 2)],
)
@pytest.mark.parametrize("lower", [True, False])
def test_quantiles_invert_log_tails_for_scalars_and_arrays(name: str, count: int, lower: bool) -> None:
    random = np.random.default_rng(1)
    logs, parameters = -(10 ** random.uniform(-3, 3, 20)), random.uniform(100, 200, (count, 20))
    p, q = NAMES[f"p{name}"], NAMES[f"q{name}"]
    x = q(logs, *parameters, lower_tail=lower, log_p=True)
    np.testing.assert_allclose(p(x, *parameters, lower_tail=lower, log_p=True), logs, rtol=1e-8)
    singly = [q(*row, lower_tail=lower, log_p=True) for row in zip(logs, *parameters)]
    np.testing.assert_allclose(singly, x, rtol=1e-12)


@pytest.mark.parametrize(
    ("name", "parameters"),
    [("binom", (20, 0.4)), ("pois", (6,)), ("geom", (0.2,)), ("hyper", (20, 25, 22)), ("wilcox", (4, 6))],
)
def test_discrete_functions_agree_with_one_another(name: str, parameters: tuple) -> None:
    counts = np.arange(15)
    below = NAMES[f"p{name}"](counts, *parameters)
    np.testing.assert_allclose(np.cumsum(NAMES[f"d{name}"](counts, *parameters)), below, rtol=1e-12)
    assert NAMES[f"q{name}"](below, *parameters).tolist() == counts.tolist()


def test_a_tail_that_underflows_has_an_accurate_log() -> None:
    wanted = mpmath.log(mpmath.betainc(5e5, 10, 0, mpmath.mpf(100) / 101, regularized=True))
    assert pf(500, 20, 1e6, lower_tail=False, log_p=True) == pytest.approx(float(wanted), rel=1e-12)


@pytest.mark.parametrize(("p", "means", "df"), [(1e-10, 12, 240), (1e-4, 12, 119)])
def test_qtukey_finds_the_quantile_where_rs_search_strays(p: float, means: int, df: int) -> None:
    assert studentized_range.cdf(qtukey(p, means, df), means, df) == pytest.approx(p, rel=0.01)


def test_ptukey_keeps_a_chance_that_rs_sum_stops_short_of() -> None:
    assert ptukey(2.2, 100, 2) == pytest.approx(studentized_range.cdf(2.2, 100, 2), rel=1e-3)


def test_ptukey_of_many_points_is_that_of_each() -> None:
    points = np.geomspace(0.01, 30, 300)
    np.testing.assert_allclose(ptukey(points, 5, 12), [ptukey(q, 5, 12) for q in points], rtol=1e-9)


@pytest.mark.parametrize(
    ("t", "df", "ncp"), [(-0.3, 3, 7.5), (-66, 3, 30), (-61, 29, 2), (-1, 0.6, 8), (-5, 240, 2)]
)
def test_the_non_central_t_is_accurate_on_the_far_side_of_zero(t: float, df: float, ncp: float) -> None:
    def integrand(variance: mpmath.mpf) -> mpmath.mpf:
        density = (variance * df / 2) ** (df / 2) * mpmath.exp(-variance * df / 2) / mpmath.gamma(df / 2)
        return mpmath.ncdf(t * mpmath.sqrt(variance) - ncp) * density

    logs = np.arange(-90, 4, 0.05)
    wanted = 0.05 * sum(integrand(mpmath.exp(log)) for log in logs)
    assert pt(t, df, ncp) == pytest.approx(float(wanted), rel=1e-7, abs=0)


def test_a_warning_points_at_the_callers_line() -> None:
    with pytest.warns(UserWarning, match="NaNs produced") as caught:
        pt(1, -1)
    assert caught[0].filename == __file__


def test_an_endless_series_is_refused() -> None:
    with pytest.raises(RFormulaError, match="terms"):
        pf(1, 3, 4, ncp=1e15)


def test_the_result_takes_the_form_of_the_arguments() -> None:
    assert type(pt(1, 3)) is type(pt(np.float32(1), np.array(3))) is float
    assert pt(np.ones((2, 3)), [3, 4]).shape == (2, 3)
    assert pt([], [3, 4]).shape == (0,)
    series = pd.Series([1, None], index=["a", "b"], dtype="Int64")
    assert pt(series, 3).index.equals(series.index)
    assert format_numbers(pt(series, 3).to_numpy())[1].strip() == "NA"
    assert pt(1, series.to_frame("df")).columns.tolist() == ["df"]


@pytest.mark.parametrize("value", ["1", None, ["a", None], [[1], [1, 2]], pd.Categorical([1]), 1j])
def test_what_is_not_a_number_is_refused(value: object) -> None:
    with pytest.raises(RFormulaError, match="Non-numeric argument to mathematical function"):
        pnorm(value)


def test_conflicting_arguments_are_refused() -> None:
    with pytest.raises(RFormulaError, match="specify 'rate' or 'scale' but not both"):
        pgamma(1, 2, rate=2, scale=2)
    with pytest.raises(RFormulaError, match="'prob' and 'mu' both specified"):
        pnbinom(1, 2, 0.5, mu=2)
    with pytest.raises(RFormulaError, match='argument "prob" is missing'):
        pnbinom(1, 2)
    with pytest.raises(RFormulaError, match=r"invalid 'lower\.tail' argument"):
        pnorm(1, lower_tail="no")
