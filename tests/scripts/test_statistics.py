"""What the statistics of scripts refuse. What they print is in cases/."""

import pytest

from rformula import RFormulaError, run


@pytest.mark.parametrize(
    ("code", "named"),
    [
        ("uniroot(function(x, ...) x - 2, c(0, 1), extendInt = 'yes')", "extendInt"),
        ("integrate(function(x, ...) 1 / x, 0, 1, stop.on.error = FALSE)", "stop.on.error"),
        ("spline(1:4)", "spline"),
        ("density(precip, bw = 'SJ')", "sj"),
        ("boxCox(lm(dist ~ speed, cars), family = 'yjPower')", "family"),
        ("loess(mpg ~ wt + hp, mtcars)", "one predictor"),
        ("optim(1, sin)", "optim"),
    ],
)
def test_what_r_would_do_is_refused_by_name_even_inside_try(code: str, named: str) -> None:
    with pytest.raises(RFormulaError, match=named):
        run(f"try({code})")
