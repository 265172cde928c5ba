"""Fits on a real Dask cluster on the loopback address. The data is synthetic."""

import os
import signal

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

from rformula import RFormulaError, lm, summary

FORMULA = "y ~ poly(x, 2) + g + I(x > cutoff)"
pytestmark = [pytest.mark.xdist_group("cluster"), pytest.mark.filterwarnings("ignore")]


@pytest.fixture(scope="module")
def frame():
    random = np.random.default_rng(3)
    d = pd.DataFrame({"x": random.normal(size=20_000), "g": random.choice(list("bcd"), 20_000)})
    d.loc[19_990:, "g"] = "a"
    return d.assign(y=d.x + random.normal(size=len(d)))


@pytest.fixture(scope="module")
def cluster_client():
    settings = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 60}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def client(cluster_client):
    # The scheduler goes by name, as the settings are pickled for a worker that restarts.
    with cluster_client.as_current(), dask.config.set(scheduler="distributed"):
        yield cluster_client


def printed(d):
    cutoff = 0.5  # noqa: F841
    return str(summary(lm(FORMULA, d)))


def test_the_rows_stay_on_the_workers(frame, client):
    def refuse_at_home(part, home):
        assert os.getpid() != home
        return part

    parts = dd.from_pandas(frame, npartitions=12)
    assert printed(parts.map_partitions(refuse_at_home, os.getpid(), meta=parts._meta)) == printed(frame)


def test_an_error_on_a_worker_is_ours(frame, client):
    with pytest.raises(RFormulaError, match="NA/NaN/Inf in 'x'"):
        lm("y ~ I(1 / (g == 'a'))", dd.from_pandas(frame, npartitions=4))


def test_a_worker_is_killed_in_the_middle(frame, client, tmp_path):
    def die_once(part, log):
        with log.open("a") as file:
            file.write(".")
        if log.stat().st_size >= 40 and not (killed := log.with_name("killed")).exists():
            killed.touch()
            os.kill(os.getpid(), signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
        return part

    parts = dd.from_pandas(frame, npartitions=12)
    assert printed(parts.map_partitions(die_once, tmp_path / "log", meta=parts._meta)) == printed(frame)
    assert (tmp_path / "killed").exists()
    client.wait_for_workers(2, timeout=120)  # a cluster that is closed while it restarts a worker can hang
