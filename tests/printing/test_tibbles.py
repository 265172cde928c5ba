"""What a script case cannot show: tibbles in Python, and those that are refused."""

import pandas as pd
import pytest

import rformula as rf
from rformula.datasets import mtcars


def test_a_script_s_tibble_is_a_plain_frame_in_python() -> None:
    from_script = rf.run("rows <- tidy(lm(mpg ~ wt, mtcars))")["rows"]
    pd.testing.assert_frame_equal(from_script, rf.tidy(rf.lm("mpg ~ wt", mtcars)))


@pytest.mark.parametrize(
    "code", ["augment(lm(mpg ~ poly(wt, 2), mtcars))", "print(glance(lm(mpg ~ wt, mtcars)), width = 90)"]
)
def test_what_cannot_be_exact_is_refused(code: str) -> None:
    with pytest.raises(rf.RFormulaError, match=r"as\.data\.frame"):
        rf.run(code)
