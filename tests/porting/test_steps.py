"""Within `porting`, too, imports go one way."""

import re
from pathlib import Path

import pytest

from rformula import porting

STEPS = ["reading", "tracing", "analysis", "writing", "proving"]


@pytest.mark.parametrize("step", STEPS)
def test_a_step_imports_only_earlier_ones(step):
    paths = Path(porting.__file__).with_name(step).rglob("*.py")
    source = "".join(path.read_text(encoding="utf-8") for path in paths)
    imported = set(re.findall(r"from rformula\.porting\.(\w+)", source))
    assert step in imported
    assert imported <= set(STEPS[: STEPS.index(step) + 1])
