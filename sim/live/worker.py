"""The process that explores, analyses and moves the eyes. It ends as soon as its host does."""

import os
import pickle
import queue
import sys
import threading
import traceback
from typing import IO, Any, NoReturn

POLITENESS = 10


def serve() -> NoReturn:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not get among the answers.
    if sys.platform != "win32":
        os.nice(POLITENESS)
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(sys.stdin.buffer, inbox), daemon=True).start()
    try:
        from gazecast.sim.live.analyst import Analyst

        analyst = Analyst()
        while True:
            if answer := analyst.handle(inbox.get()):
                pickle.dump(answer, answers, pickle.HIGHEST_PROTOCOL)
                answers.flush()
    finally:
        traceback.print_exc()
        os._exit(1)


def _listen(requests: IO[bytes], inbox: queue.SimpleQueue[Any]) -> NoReturn:
    """On a thread of its own, so that the end of the pipe is noticed in the middle of a long walk too."""
    try:
        while True:
            inbox.put(pickle.load(requests))
    finally:
        traceback.print_exc()
        os._exit(1)


if __name__ == "__main__":
    import gazecast.sim.live.messages  # noqa: F401  Before two threads can import it at once.

    serve()
