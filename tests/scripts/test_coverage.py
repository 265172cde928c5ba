"""The runner has each function that two or more repositories call, in a survey of modelling scripts."""

from pathlib import Path

from rformula import run

NAMES = (Path(__file__).parent / "common_functions.txt").read_text(encoding="utf-8").split()


def test_the_functions_that_scripts_call_most_are_there():
    code = 'lacking <- as.list(wanted[!vapply(wanted, exists, TRUE, mode = "function")])'
    assert list(run(code, wanted=[*NAMES, "no.such.function"])["lacking"]) == ["no.such.function"]
