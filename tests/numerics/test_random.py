"""Long streams against R's digests, and what must hold for any seed."""

import csv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rformula import RFormulaError, rnorm, runif, sample, seeded, set_seed
from rformula.numerics import random
from rformula.values.vectors import Factor

DIGESTS = list(csv.DictReader(Path(__file__).with_name("random.csv").read_text().splitlines()))
NAMES = {**vars(random), "TRUE": True, "FALSE": False}


@pytest.mark.parametrize("digest", DIGESTS, ids=lambda digest: digest["call"])
def test_long_streams_are_rs(digest):
    set_seed(1)
    drawn = eval(digest["call"], dict(NAMES))
    assert drawn.dtype == (np.int64 if digest["type"] == "integer" else np.float64)
    assert drawn @ np.arange(1.0, len(drawn) + 1) == pytest.approx(float(digest["weighted_sum"]), rel=1e-12)
    assert runif(1) == float(digest["after"])


@pytest.mark.parametrize(
    "call",
    [
        "runif()",
        "rnorm()",
        "rexp()",
        "rgamma(1.5)",
        "rt(4)",
        "rpois(3)",
        "rpois(12)",
        "rbinom(9, .7)",
        "rbinom(90, .6)",
    ],
)
def test_one_at_a_time_equals_all_at_once(call):
    name, _, rest = call.partition("(")
    draw = eval(f"lambda n: {name}(n, {rest}", dict(NAMES))
    with seeded(7):
        together = [*draw(5000), runif(1)]
    with seeded(7):
        assert [*(draw(1) for _ in range(5000)), runif(1)] == together


def test_seeded_puts_the_stream_back_even_after_an_error():
    set_seed(3)
    expected = runif(2)
    set_seed(3)
    first = runif(1)
    with pytest.raises(RFormulaError), seeded(9):
        rnorm(10)
        rnorm(-1)
    assert [first, runif(1)] == expected.tolist()


def test_numpys_global_state_is_left_alone():
    before = np.random.get_state()
    set_seed(1)
    rnorm(1000)
    after = np.random.get_state()
    assert (before[1] == after[1]).all() and before[2] == after[2]


def test_threads_share_out_one_stream():
    set_seed(5)
    expected = rnorm(40 * 20_000).reshape(40, -1).sum(axis=1)
    set_seed(5)
    with ThreadPoolExecutor(4) as pool:
        sums = list(pool.map(lambda _: rnorm(20_000).sum(), range(40)))
    assert sorted(sums) == sorted(expected)


def test_a_shuffled_column_stays_shuffled_when_assigned():
    frame = pd.DataFrame({"y": np.arange(20.0)}, index=list("abcdefghijklmnopqrst"))
    with seeded(1):
        frame["shuffled"] = sample(frame["y"])
    assert sorted(frame["shuffled"]) == list(frame["y"]) != list(frame["shuffled"])


def test_a_factor_keeps_its_levels():
    drawn = sample(Factor(np.array([0, 2]), "abc"), 1)
    assert isinstance(drawn, Factor) and drawn.levels == ("a", "b", "c")


def test_other_generators_are_refused():
    with pytest.raises(RFormulaError, match="not supported"):
        set_seed(1, sample_kind="Rounding")
