"""Imports go one way, in the order of the table in docs/architecture.md."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
TABLE = re.findall(
    r"^\| (`\w+`[^|]*)\|", (ROOT / "docs/architecture.md").read_text(encoding="utf-8"), re.MULTILINE
)
ORDER = {stage: row for row, stages in enumerate(TABLE) for stage in re.findall(r"`(\w+)`", stages)}
MODULES = sorted(path.relative_to(ROOT) for path in (ROOT / "rformula").rglob("*.py"))


def imported(path):
    for node in ast.walk(ast.parse((ROOT / path).read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("path", [path for path in MODULES if not path.parts[1].startswith("__")], ids=str)
def test_a_stage_imports_only_earlier_ones(path):
    own = ORDER[path.parts[1].removesuffix(".py")]
    stages = [name.split(".")[1] for name in imported(path) if name.startswith("rformula.")]
    assert [stage for stage in stages if ORDER.get(stage, ORDER["api"]) > own] == []
