"""Every script in cases/ prints what Rscript printed."""

from pathlib import Path

import pytest

from rformula import run

SCRIPTS = sorted((Path(__file__).parent / "cases").glob("*.R"))


@pytest.mark.filterwarnings("ignore::rformula.RFormulaWarning")
@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_prints_what_rscript_prints(script, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run(script.read_text(encoding="utf-8"))
    assert capsys.readouterr().out == script.with_suffix(".out").read_text(encoding="utf-8")
