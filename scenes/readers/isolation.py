"""Runs a reader in a child process, where its library can neither abort nor hang the caller."""

import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

from gazecast.scenes.child import child_python
from gazecast.scenes.readers.faults import Fault, as_faults
from gazecast.scenes.readers.formats import read_here
from gazecast.scenes.readers.model import Model

BASE_SECONDS = 30.0
SECONDS_PER_MEGABYTE = 5.0
"""Some twenty times what a sound egg file takes on a slow machine, so that a compressed one fits too."""


def read_in_child(path: Path) -> Model:
    seconds = BASE_SECONDS + SECONDS_PER_MEGABYTE * path.stat().st_size / 1e6
    command, environment = child_python(__name__)
    with tempfile.TemporaryDirectory(prefix="gazecast-") as folder:
        reply = Path(folder) / "reply"
        try:
            child = subprocess.run(
                [*command, path.absolute(), reply],
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=seconds,
            )
        except subprocess.TimeoutExpired:
            raise Fault(f"reading it did not end within {seconds:.0f} seconds, so it is probably damaged") from None
        if child.returncode:
            last_words = child.stderr.decode(errors="replace").strip().rpartition("\n")[2][:200]
            raise Fault(f"it made its importer crash ({last_words or f'status {child.returncode}'})")
        result = pickle.loads(reply.read_bytes())  # Written a moment ago by our own child, in a private folder.
    if isinstance(result, Fault):
        raise result
    return result


def _serve(path: Path, reply: Path) -> None:
    try:
        with as_faults():
            content = pickle.dumps(read_here(path))
    except Fault as fault:
        content = pickle.dumps(fault)
    reply.write_bytes(content)
    os._exit(0)  # The libraries' own tidying up is slow, and is one more place to crash.


if __name__ == "__main__":
    _serve(Path(sys.argv[1]), Path(sys.argv[2]))
