"""The bundled data sets against the conformance frames, which were exported from R separately."""

import re
from pathlib import Path

import pandas as pd
import pytest
from conformance.check import load_frame

from rformula import datasets
from rformula.base.errors import RFormulaError
from rformula.scripts.data_sets import data_set_names

ROOT = Path(__file__).resolve().parents[2]
FRAMES = sorted((ROOT / "tests/conformance/data").glob("*.json"))
PUBLISHED = [path for path in FRAMES if not re.fullmatch(r"d\d+", path.stem)]


@pytest.mark.parametrize("path", PUBLISHED, ids=lambda path: path.stem)
def test_values_types_and_row_names_are_rs(path: Path) -> None:
    pd.testing.assert_frame_equal(
        getattr(datasets, path.stem), load_frame(path), check_exact=True, check_index_type=True
    )


@pytest.mark.parametrize("name", datasets.NAMES)
def test_every_data_set_loads_and_is_credited(name: str) -> None:
    rows, columns = datasets.load(name).shape
    assert f"| `{name}` | {rows} × {columns} |" in (ROOT / "docs/datasets.md").read_text(encoding="utf-8")
    assert name in datasets.__annotations__
    assert name in dir(datasets)


def test_every_data_set_of_scripts_is_credited() -> None:
    credits = (ROOT / "docs/datasets.md").read_text(encoding="utf-8")
    assert [
        name for name in data_set_names() if not re.search(f"`{name.replace('.', '[._]')}`", credits)
    ] == []


def test_each_access_is_a_fresh_copy() -> None:
    changed = datasets.cars
    changed.loc[0, "speed"] = -1
    assert (datasets.cars["speed"] > 0).all()


def test_rs_spelling_is_accepted() -> None:
    assert datasets.load("state.x77").equals(datasets.state_x77)


def test_an_unknown_name_gets_a_suggestion() -> None:
    with pytest.raises(RFormulaError, match="data set ‘mtcar’ not found\nDid you mean 'mtcars'"):
        datasets.load("mtcar")
    assert not hasattr(datasets, "mtcar")
    with pytest.raises(ImportError, match="Did you mean 'mtcars'"):
        from rformula.datasets import mtcar  # noqa: F401
