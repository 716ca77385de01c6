"""Against a real `dask scheduler` and two `dask worker` processes on loopback."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import compsent
from tests.toys import Crashes, Sliced

distributed = pytest.importorskip("distributed", reason="needs the dask extra")
ROOT = str(Path(__file__).parents[3])  # workers can import tests.toys, but not the plugin `toys`


def start(folder, *arguments):
    command = [sys.executable, "-m", "dask", *arguments, "--scheduler-file", "scheduler.json"]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    return subprocess.Popen(
        command + local,
        cwd=folder,
        env=os.environ | {"PYTHONPATH": ROOT},
        stderr=subprocess.DEVNULL,
    )


@pytest.fixture
def cluster(tmp_path):
    processes = [start(tmp_path, "scheduler", "--port", "0")]
    processes += [start(tmp_path, "worker", "--nthreads", "1", "--no-nanny") for _ in "12"]
    try:
        file = tmp_path / "scheduler.json"
        with distributed.Client(scheduler_file=file, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            yield SimpleNamespace(client=client, workers=processes[1:])
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_numbers_equal_a_local_runs_despite_a_crash_and_a_killed_worker(cluster, demo):
    def kill_a_worker(done, total):
        if done >= 14:
            cluster.workers[0].kill()

    backends = [Crashes(), Sliced(pause=0.05), "fk"]
    with pytest.warns(RuntimeWarning, match="Crashes failed"):
        remote = compsent.compare(demo, backends, client=cluster.client, progress=kill_a_worker)
    local = compsent.compare(demo, [Sliced(), "fk"])
    assert cluster.workers[0].poll() is not None
    assert [failure.backend for failure in remote.failures] == ["Crashes"]
    for theirs, ours in zip(remote.results, local.results, strict=True):
        assert np.array_equal(theirs.outcome.scores, ours.outcome.scores)
        assert theirs.metrics == ours.metrics
    left = cluster.client.run(lambda dask_worker: list(dask_worker.plugins))
    assert not any("compsent" in name for names in left.values() for name in names)


def test_a_worker_that_lacks_a_plugin_says_so(cluster, cli, toys):
    options = ["--scheduler", cluster.client.scheduler.address, "--format", "json"]
    done = cli("compare", "-b", "words,fk", *options, env=toys, status=1)
    words, fk = json.loads(done.stdout)["results"]
    assert "lacks the module toys; install this backend's package" in words["error"]
    assert fk["accuracy"] > 0.7


def test_an_address_without_a_scheduler_gets_one_line(cli):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        assert "check --scheduler" in cli("compare", "--scheduler", address, status=2).stderr
