"""Ranks and pair counts against their definitions, and rank tails against R (record_ranks.R)."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rformula.numerics.rank_correlations import (
    SPEARMAN_EXACT_UP_TO,
    kendall_tails,
    spearman_t_tail,
    spearman_tail,
)
from rformula.numerics.ranks import kendall_counts, ranks_and_ties

RECORDED = pd.read_csv(Path(__file__).with_name("ranks.csv"))


def test_spearman_tails_are_rs() -> None:
    for row in RECORDED.query("method == 'spearman'").itertuples():
        tail = spearman_tail if row.n <= SPEARMAN_EXACT_UP_TO else spearman_t_tail
        tails = [tail(row.statistic, row.n, lower) for lower in (True, False)]
        assert tails == pytest.approx([row.greater, row.less], rel=1e-9, abs=0), row


def test_kendall_tails_are_rs() -> None:
    for row in RECORDED.query("method == 'kendall'").itertuples():
        less, greater = kendall_tails(row.statistic, row.n)
        assert less == pytest.approx(row.less, rel=1e-12, abs=0), row
        # R takes the upper tail from one, so it has absolute accuracy only.
        assert greater == pytest.approx(row.greater, abs=1e-13), row


@pytest.mark.parametrize("n", [0, 1, 2, 32, 128, 129, 256, 257, 700])
@pytest.mark.parametrize("decimals", [0, 1, 9])
def test_ranks_and_counts_follow_their_definitions(n: int, decimals: int) -> None:
    x, y = np.random.default_rng(n).normal(size=(2, n)).round(decimals)
    x_signs, y_signs = np.sign(x[:, None] - x), np.sign(y[:, None] - y)
    ranks, ties = ranks_and_ties(x)
    assert ranks.tolist() == ((x_signs.sum(axis=1) + n + 1) / 2).tolist()
    assert ties == sum(size**3 - size for size in np.unique(x, return_counts=True)[1])
    counts = kendall_counts(x, y)
    assert counts.score == (x_signs * y_signs).sum() / 2
    assert (counts.untied_x, counts.untied_y) == (np.abs(x_signs).sum() / 2, np.abs(y_signs).sum() / 2)
    assert counts.ties_x @ (counts.ties_x - 1) == (x_signs == 0).sum() - n
    assert counts.ties_y @ (counts.ties_y - 1) == (y_signs == 0).sum() - n
