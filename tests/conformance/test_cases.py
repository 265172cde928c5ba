"""Every recorded case prints, through the Python API and as an R script, what R printed."""

from pathlib import Path

import pytest
from conformance.check import fault
from conformance.record import read_cases

CORPUS = Path(__file__).resolve().parent
NOT_YET = {"select", "diagnostics"}
CASES = [
    case
    for path in sorted(CORPUS.glob("cases/*.jsonl"))
    if path.stem not in NOT_YET
    for case in read_cases(path)
]


@pytest.mark.parametrize("via", ["py", "r"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_prints_what_r_prints(case: dict, via: str, tmp_path: Path) -> None:
    if "noise" in case:
        pytest.skip(f"rounding noise in R: {case['noise']}")
    if difference := fault(case, via, CORPUS, tmp_path):
        pytest.fail(f"{case[via]}\n{difference}", pytrace=False)
