"""A seeded slice of the recorded model cases, by way of their ports."""

import random
from pathlib import Path

import pytest
from conformance.check import fault
from conformance.record import read_cases

CORPUS = Path(__file__).resolve().parents[1] / "conformance"
CASES = [case for path in sorted(CORPUS.glob("cases/*.jsonl")) for case in read_cases(path)]
SLICE = random.Random(7).sample([case for case in CASES if not {"error", "noise"} & set(case)], 200)


@pytest.mark.parametrize("case", SLICE, ids=lambda case: case["id"])
def test_port_prints_what_r_prints(case: dict, tmp_path: Path) -> None:
    if difference := fault(case, "port", CORPUS, tmp_path):
        pytest.fail(f"{case['r']}\n{difference}", pytrace=False)
