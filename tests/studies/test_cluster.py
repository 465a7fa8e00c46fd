"""A real Dask scheduler and two workers, on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

import gazecast
from tests.studies.outputs import contents

DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path_factory):
    """Its address and its workers, which run in a folder of their own."""
    home = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:

        def start(*words):
            process = subprocess.Popen([*DASK, *words, *LOOPBACK], cwd=home, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        scheduler, told = start("scheduler", "--port", "0", "--scheduler-file", "told.json"), home / "told.json"
        while not (told.exists() and told.read_text().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.05)
        address = json.loads(told.read_text())["address"]
        yield address, [start("worker", address, "--no-nanny", "--nthreads", threads) for threads in "12"]


def test_a_cluster_that_loses_a_worker_gives_the_local_result(study, cluster):
    address, workers = cluster
    path = study(tables="place = [1, 12, 0]\n[search]\nobservers = 3", count=40)
    gazecast.sweep(path, "local")
    command = [sys.executable, "-m", "gazecast", "sweep", path, "-o", "out", "--scheduler", address]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as run:
        while not Path("out/summary.csv").exists():
            assert run.poll() is None, run.stdout.read()
            time.sleep(0.005)
        shutil.move("yard.obj", "elsewhere")  # No worker can read the level from disk.
        while len(list(Path("out").glob("v*"))) < 8 and run.poll() is None:
            time.sleep(0.005)
        workers[0].kill()
        assert len(list(Path("out").glob("v*"))) < 40
        said = run.stdout.read()
    assert run.returncode == 0, said
    assert contents(Path("out")) == contents(Path("local"))


def test_a_scheduler_that_is_not_there_is_named(study, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        command = [sys.executable, "-m", "gazecast", "sweep", study(), "-o", "out", "--scheduler", address]
        impatient = os.environ | {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "0.2s"}
        done = subprocess.run(command, capture_output=True, text=True, env=impatient)
    assert (done.returncode, "cannot be reached" in done.stderr, (tmp_path / "out").exists()) == (2, True, False)
