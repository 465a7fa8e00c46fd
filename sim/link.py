"""The line to a worker process, through its pipes. Nothing here makes the caller wait, unless it asks to."""

import contextlib
import pickle
import queue
import subprocess
import tempfile
import threading
from typing import IO, Any

from gazecast.scenes.child import child_python

PIPE_BYTES = 1 << 20
THREAD_SETTINGS = "NUMBA_NUM_THREADS", "OPENCV_FOR_THREADS_NUM", "OPENBLAS_NUM_THREADS", "LP_NUM_THREADS"
Inbox = queue.SimpleQueue[tuple["Link", Any]]


class WorkerLost(Exception):
    """Its message is the worker's last words."""


class Link:
    """`handler` is MODULE:CLASS. The worker makes one, and answers each message with what its `handle` returns.

    Several links may share an inbox, which gets each answer or `WorkerLost` with its link.
    """

    def __init__(self, handler: str, threads: int, inbox: Inbox | None = None) -> None:
        command, environment = child_python("gazecast.sim.worker")
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._outbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._inbox: Inbox = inbox or queue.SimpleQueue()
        # In a session of its own, so that Ctrl-C is the host's to handle.
        self.process = subprocess.Popen(
            [*command, handler],
            env=environment | dict.fromkeys(THREAD_SETTINGS, str(threads)),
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
            _, answer = self._inbox.get(wait)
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
        self._inbox = queue.SimpleQueue()  # The old one holds this link, in a cycle that is never collected.

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:  # The reader reports a worker that has gone.
            while (message := self._outbox.get()) is not None:
                pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(EOFError, pickle.UnpicklingError, OSError), pipe:
            while True:
                self._inbox.put((self, pickle.load(pipe)))  # From our own child, through a private pipe.
        status = self.process.wait()
        self._errors.seek(0)
        last_words = self._errors.read().decode(errors="replace").strip()[-2000:]
        self._inbox.put((self, WorkerLost(f"gazecast's worker stopped with status {status}. {last_words}".strip())))
