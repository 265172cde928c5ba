"""Each case is ported once, with the first data file, and its port then has to print what R prints on all."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from rformula.porting.translation import translate

HERE = Path(__file__).parent
RECORDED = sorted(path.stem for path in HERE.glob("recorded/*.out"))


@pytest.fixture(scope="module")
def ports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    shutil.copy(HERE / "data/first.csv", folder / "data.csv")
    scripts = sorted(HERE.glob("cases/*.R"))
    return {path.stem: translate(path.read_text(encoding="utf-8"), {}, folder) for path in scripts}


@pytest.mark.parametrize("name", RECORDED)
def test_prints_what_r_prints(name, ports, tmp_path, in_python):
    case, data = name.split("-")
    shutil.copy(HERE / f"data/{data}.csv", tmp_path / "data.csv")
    assert in_python(ports[case].module.python) == (HERE / f"recorded/{name}.out").read_text(encoding="utf-8")


def test_only_what_needs_r_stays_r(ports):
    counts = {case: port.module.with_r_code for case, port in ports.items() if port.module.with_r_code}
    assert counts == {"branches": 1, "habits": 1, "names": 2, "shapes": 3, "values": 1}


def test_ports_pass_ruff(ports, tmp_path):
    pytest.importorskip("ruff")
    for case, port in ports.items():
        (tmp_path / f"{case}.py").write_text(port.module.python, encoding="utf-8")
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", "."]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
