"""The runner has each function that two or more repositories call, in a survey of modelling scripts."""

from pathlib import Path

from rformula.scripts.library import function_in_r

NAMES = (Path(__file__).parent / "common_functions.txt").read_text(encoding="utf-8").split()


def test_the_functions_that_scripts_call_most_are_there():
    assert [name for name in [*NAMES, "nls"] if function_in_r(name) is None] == ["nls"]
