"""Runs jobs on Dask distributed. The level goes out and the files come back through it, so no disk is shared."""

import pickle
import threading
import uuid
import warnings
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import gazecast
from gazecast.maps.errors import GazecastError, InputError
from gazecast.maps.progress import Progress
from gazecast.sim.folders import LEDGER, whole_result
from gazecast.sim.sweeps.jobs import Ended, Job, World, attempt, make_view

AHEAD = 2
"""Jobs under way for each worker. More would only pile up finished files in their memory."""
POLL_S = 1.0
Files = dict[str, bytes]

_one_at_a_time, _worlds = threading.Lock(), dict[str, World]()


def connect(address: str) -> Any:
    """A `distributed.Client`, set up by Dask's own configuration."""
    try:
        from distributed import Client
    except ImportError:
        raise GazecastError("--scheduler needs Dask. Install it with: pip install 'gazecast[cluster]'") from None
    try:
        return Client(address, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(
            f"--scheduler {address} cannot be reached: {error}. Check the address and any TLS settings."
        ) from None


def run_on(
    client: Any, world: World, jobs: Sequence[Job], folder: Path, progress: Progress
) -> Generator[Ended, None, None]:
    """Dask itself hands the view of a worker that dies to another."""
    from distributed import KilledWorker, wait

    token, waiting, running = f"gazecast-{uuid.uuid4().hex}", deque(jobs), dict[Any, Job]()
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        # In the graph, large as that makes it, and not scattered: the scheduler can then send it to a new worker
        # after all the first ones have gone.
        packed = client.submit(bytes, pickle.dumps(world), key=token)
    try:
        while waiting or running:
            workers = len(client.nthreads())
            while waiting and len(running) < AHEAD * max(workers, 1):
                job = waiting.popleft()
                key = f"{token}-{len(waiting)}"
                running[client.submit(_make, gazecast.__version__, token, packed, pickle.dumps(job), key=key)] = job
            if not workers:
                progress("Waiting for a worker to join the scheduler", 0, None)
            with suppress(TimeoutError), client.as_current():
                wait(list(running), POLL_S, "FIRST_COMPLETED")
            for future in [future for future in running if future.done()]:
                try:
                    ended, files = future.result(POLL_S * 60)
                except TimeoutError:  # Its worker died with the result, and another is making it again.
                    continue
                except KilledWorker:
                    ended, files = Ended(running[future].name, "Each worker that tried it died."), {}
                job = running.pop(future)
                future.release()
                yield ended if ended.error else attempt(job, partial(_store, files, folder / job.name))
    except Exception as error:
        raise GazecastError(
            f"The cluster failed: {type(error).__name__}: {error}. Check that the scheduler runs, and that it and "
            "every worker have this gazecast. The same command resumes."
        ) from error


def _make(version: str, token: str, packed: bytes, packed_job: bytes) -> tuple[Ended, Files]:
    """On a worker. The job is packed because Dask would take the tuples in it apart."""
    if version != gazecast.__version__:
        raise GazecastError(f"a worker has gazecast {gazecast.__version__}, and not {version}")
    with _one_at_a_time, TemporaryDirectory(prefix="gazecast-") as scratch:
        if token not in _worlds:
            _worlds.clear()
            _worlds[token] = pickle.loads(packed)
        job, folder = pickle.loads(packed_job), Path(scratch, "view")
        ended = attempt(job, lambda: make_view(_worlds[token], job, folder))
        return ended, {path.name: path.read_bytes() for path in folder.glob("*") if path.name != LEDGER}


def _store(files: Files, folder: Path) -> None:
    with whole_result(folder, outdates=["*"]) as staging:
        for name, content in files.items():
            (staging / Path(name).name).write_bytes(content)
