"""The text format from which new cases are added."""

import pytest
from conformance.record import add_blocks, with_answer

TEXT = """
===
cor(mtcars$mpg, mtcars$wt)
nrow(cars)
---
rprint(cor(mtcars.mpg, mtcars.wt))
rprint(len(cars))

=== Empty model
terms(y ~ 0)
---
print(terms("y ~ 0"))
"""


def test_ids_and_frames_are_worked_out() -> None:
    cases = add_blocks("cor", [{"id": "cor-041", "r": "1", "py": "1"}], TEXT)
    assert [case["id"] for case in cases] == ["cor-041", "cor-042", "cor-empty-model"]
    assert [case["data"] for case in cases[1:]] == [["mtcars", "cars"], []]
    assert cases[1]["r"] == "cor(mtcars$mpg, mtcars$wt)\nnrow(cars)"


def test_adding_a_file_twice_changes_nothing() -> None:
    once = add_blocks("cor", [], TEXT)
    assert add_blocks("cor", once, TEXT) == once


@pytest.mark.parametrize("text", ["", "1\n---\n1", "===\n1", "===\n1\n---\n", "===\n1\n---\n1\n---\n1"])
def test_a_malformed_file_is_refused(text: str) -> None:
    with pytest.raises(ValueError, match="line of"):
        add_blocks("cor", [], text)


def test_recording_keeps_other_fields_and_drops_a_stale_error() -> None:
    case = {"id": "a", "data": [], "out": "old", "error": "old", "noise": "a tie"}
    answer = {"out": "", "warnings": [], "error": None}
    assert with_answer(case, answer) == {"id": "a", "data": [], "out": "", "noise": "a tie"}
