"""A quick slice of the generated cases, where R is at hand."""

import shutil

import pytest
from differential.compare import TOPICS, compare, described, make_case, only_tiny_numbers_differ

RSCRIPT = shutil.which("Rscript")


@pytest.mark.skipif(RSCRIPT is None, reason="Rscript is not on PATH")
def test_generated_cases_print_what_r_prints() -> None:
    differences, noisy = compare(str(RSCRIPT), 80, 1, TOPICS)
    assert not differences, "\n".join(described(*difference) for difference in differences)
    assert noisy <= 8


def test_a_label_fixes_its_case() -> None:
    assert make_case("1_1", TOPICS) == make_case("1_1", TOPICS) != make_case("1_2", TOPICS)


@pytest.mark.parametrize(
    ("difference", "is_noise"),
    [
        ("-a 1.500000e+00 -7.85e-17$\n+a 1.5 0.0$", True),
        ("-a 1.5 -7.85e-17$\n+a 1.6 0.0$", False),
        ("-a 1.5 2e-16$\n+b 1.5 2e-16$", False),
    ],
)
def test_only_tiny_numbers_are_set_aside(difference: str, is_noise: bool) -> None:
    assert only_tiny_numbers_differ(difference) == is_noise
