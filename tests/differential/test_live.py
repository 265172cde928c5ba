"""A quick slice of the generated cases, where R is at hand."""

import shutil

import pytest
from differential.cases import TOPICS, ask_r, make_case, new_corpus, stored
from differential.compare import compare, described
from differential.noise import Suspect, without_noise
from differential.spelling import name

RSCRIPT = shutil.which("Rscript") or ""
needs_r = pytest.mark.skipif(not RSCRIPT, reason="Rscript is not on PATH")


@needs_r
def test_generated_cases_print_what_r_prints() -> None:
    differences, noisy, _ = compare(RSCRIPT, range(300), 1, TOPICS)
    # A rare case is known to differ, and which do depends on the processor's BLAS kernel.
    assert len(differences) <= 1, "\n".join(described(*difference) for difference in differences)
    assert noisy.total() <= 10


def test_a_label_fixes_its_case() -> None:
    assert make_case("1_1", TOPICS) == make_case("1_1", TOPICS) != make_case("1_2", TOPICS)


@needs_r
def test_only_what_r_does_not_repeat_is_noise() -> None:
    steady, rounding = (
        {"id": "1_1", "source": "1_0", "frames": {}, "statements": [name(code)]}
        for code in ("coef(lm(dist ~ speed, cars))", "sigma(lm(I(2 * speed) ~ speed, cars))")
    )
    with new_corpus() as corpus:
        answers = ask_r(RSCRIPT, [stored(steady, corpus), stored(rounding, corpus)], corpus)
    suspects = [Suspect(case, answer, "") for case, answer in zip((steady, rounding), answers)]
    assert without_noise(RSCRIPT, suspects) == suspects[:1]
