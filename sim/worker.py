"""The process at the other end of a `Link`. It ends as soon as its host does."""

import os
import pickle
import pkgutil
import queue
import sys
import threading
import traceback
from typing import IO, Any, NoReturn

POLITENESS = 10


def serve(handler: str) -> NoReturn:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not get among the answers.
    if sys.platform != "win32":
        os.nice(POLITENESS)
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    try:
        make = pkgutil.resolve_name(handler)  # First, since two threads that import at once can block each other.
        threading.Thread(target=_listen, args=(sys.stdin.buffer, inbox), daemon=True).start()
        handle = make().handle
        while True:
            if answer := handle(inbox.get()):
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
    serve(sys.argv[1])
