"""The host's end of the line to its worker. Nothing here makes the caller wait, unless it asks to."""

import contextlib
import os
import pickle
import queue
import subprocess
import tempfile
import threading
from typing import IO, Any

from gazecast.scenes.child import child_python

PIPE_BYTES = 1 << 20
THREAD_SETTINGS = "NUMBA_NUM_THREADS", "OPENCV_FOR_THREADS_NUM", "OPENBLAS_NUM_THREADS"
MOST_THREADS = 4


class WorkerLost(Exception):
    """Its message is the worker's last words."""


class Link:
    def __init__(self) -> None:
        command, environment = child_python("gazecast.sim.live.worker")
        # The host keeps a core to itself.
        threads = dict.fromkeys(THREAD_SETTINGS, str(min(max((os.cpu_count() or 1) - 1, 1), MOST_THREADS)))
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._outbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        # In a session of its own, so that Ctrl-C is the host's to handle.
        self.process = subprocess.Popen(
            command,
            env=threads | environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            pipesize=PIPE_BYTES,
            start_new_session=True,
        )
        self._threads = [
            threading.Thread(target=work, args=[pipe], name="gazecast", daemon=True)
            for work, pipe in ((self._write, self.process.stdin), (self._read, self.process.stdout))
        ]
        for thread in self._threads:
            thread.start()

    def send(self, message: object) -> None:
        self._outbox.put(message)

    def receive(self, wait: bool) -> Any:
        """The next answer, or None if there is none yet."""
        try:
            answer = self._inbox.get(wait)
        except queue.Empty:
            return None
        if isinstance(answer, WorkerLost):
            raise answer
        return answer

    def close(self) -> None:
        self.process.kill()
        self._outbox.put(None)
        for thread in self._threads:
            thread.join()
        self._errors.close()

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:  # The reader reports a worker that has gone.
            while (message := self._outbox.get()) is not None:
                pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(EOFError, pickle.UnpicklingError, OSError), pipe:
            while True:
                self._inbox.put(pickle.load(pipe))  # From our own child, through a private pipe.
        status = self.process.wait()
        self._errors.seek(0)
        last_words = self._errors.read().decode(errors="replace").strip()[-2000:]
        self._inbox.put(WorkerLost(f"gazecast's worker stopped with status {status}. {last_words}".strip()))
