"""Random programs are ported with one data file, and then have to agree with the runner on others."""

import random

import pytest
from porting.programs import data_file, program

from rformula import RFormulaError
from rformula.porting.translation import translate


@pytest.mark.parametrize("seed", range(30))
def test_port_agrees_with_runner(seed, tmp_path, in_runner, in_python):
    chance, data = random.Random(seed), tmp_path / "data.csv"
    code = program(chance)
    data.write_text(data_file(chance))
    module = translate(code, {}, tmp_path).module
    assert (module.failures, module.with_r_code) == ({}, 0)
    for changes in ({"gaps": 0.3}, {"step": 0.5, "least": -2}, {"gaps": 0.2, "least": -2}, {"step": 10000}):
        data.write_text(data_file(chance, **changes))
        try:
            expected = in_runner(code)
        except RFormulaError:  # as when a filter leaves no row to assign to
            continue
        assert in_python(module.python) == expected, code
