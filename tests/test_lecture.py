"""examples/monsoon.py prints what R prints for the lecture, and saves the pictures that the docs show."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
EXAMPLE = str(ROOT / "examples/monsoon.py")
LECTURE = (ROOT / "examples/lecture.out").read_text(encoding="utf-8")
ILLUSTRATIONS = set(re.findall(r"monsoon-\w+\.png", (ROOT / "docs/monsoon.md").read_text(encoding="utf-8")))


def python(*arguments, cwd):
    environment = os.environ | {"PYTHONIOENCODING": "utf-8", "MPLBACKEND": "agg"}
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, capture_output=True, cwd=cwd, env=environment, encoding="utf-8", check=True
    )


@pytest.mark.parametrize("arguments", [[], ["new/folder"]])
def test_prints_the_lecture_and_saves_its_pictures(tmp_path, arguments):
    pytest.importorskip("matplotlib")
    assert python(EXAMPLE, *arguments, cwd=tmp_path).stdout == LECTURE
    assert {path.name for path in tmp_path.joinpath(*arguments).iterdir()} == ILLUSTRATIONS


def test_skips_the_pictures_without_matplotlib(tmp_path):
    code = f"import runpy, sys; sys.modules['matplotlib'] = None; runpy.run_path({EXAMPLE!r})"
    done = python("-c", code, cwd=tmp_path)
    assert done.stdout == LECTURE
    assert "matplotlib" in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_the_docs_have_their_pictures():
    assert {path.name for path in (ROOT / "docs").glob("monsoon-*.png")} == ILLUSTRATIONS
