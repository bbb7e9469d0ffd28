import os
import subprocess
import sys
import time
from functools import partial
from operator import call

import pytest

from roadjury.engine.batch import run_on_cluster
from roadjury.engine.errors import InputError

distributed = pytest.importorskip("distributed")


@pytest.fixture
def cluster():
    quiet = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(
        n_workers=0, threads_per_worker=1, processes=False, protocol="tcp", host="127.0.0.1", **quiet
    ) as local:
        yield local


def test_a_cluster_without_workers_is_refused(cluster, monkeypatch):
    monkeypatch.setattr("roadjury.engine.batch_cluster._PATIENCE_S", 2)
    with pytest.raises(InputError, match="no workers"):
        list(run_on_cluster(call, [os.getpid], cluster.scheduler_address))


def test_a_worker_without_roadjury_is_refused(cluster, tmp_path):
    (tmp_path / "roadjury.py").write_text("raise ImportError")
    command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address, "--no-nanny"]
    command += ["--no-dashboard", "--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as worker:
        try:
            cluster.wait_for_workers(1, timeout=120)
            with pytest.raises(InputError, match="not installed on 1 worker"):
                list(run_on_cluster(call, [os.getpid], cluster.scheduler_address))
        finally:
            worker.kill()


@pytest.mark.parametrize("loss", ["workers", "scheduler"])
def test_results_that_were_finished_survive_the_cluster(loss, cluster, monkeypatch):
    monkeypatch.setattr("roadjury.engine.batch_cluster._PATIENCE_S", 2)
    cluster.scale(1)
    cluster.wait_for_workers(1)
    items = [partial(int, "7"), *[partial(time.sleep, 0.5)] * 30]
    outcomes = []
    for outcome in run_on_cluster(call, items, cluster.scheduler_address):
        outcomes.append(outcome)
        if outcome.index == 0:
            cluster.scale(0) if loss == "workers" else cluster.close()
    outcomes.sort(key=lambda outcome: outcome.index)
    assert [outcome.index for outcome in outcomes] == list(range(31))
    assert outcomes[0].result == 7
    assert {outcome.error.cause.code for outcome in outcomes if outcome.error} == {"batch.cluster_lost"}
