"""What a script case cannot show: tibbles in Python, and those that are refused."""

from pathlib import Path

import pandas as pd
import pytest

import rformula as rf
from rformula.datasets import mtcars

RECORDED = Path(__file__).parents[1] / "scripts" / "cases" / "broom-tibbles.out"


def test_plain_frames_print_as_tibbles(capsys: pytest.CaptureFixture[str]) -> None:
    fit = rf.lm("mpg ~ wt + log(disp) + I(hp^2) + factor(gear)", mtcars)
    frames = rf.tidy(fit, conf_int=True), rf.glance(fit), rf.augment(fit)
    assert {type(frame) for frame in frames} == {pd.DataFrame}
    for frame in frames:
        rf.rprint(frame)
    rf.rprint(frames[2], n=3)
    printed = capsys.readouterr().out
    assert printed.count("# A tibble") == 4
    assert RECORDED.read_text(encoding="utf-8").startswith(printed)


@pytest.mark.parametrize(
    "code", ["augment(lm(mpg ~ poly(wt, 2), mtcars))", "print(glance(lm(mpg ~ wt, mtcars)), width = 90)"]
)
def test_what_cannot_be_exact_is_refused(code: str) -> None:
    with pytest.raises(rf.RFormulaError, match=r"as\.data\.frame"):
        rf.run(code)
