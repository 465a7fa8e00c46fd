"""Starts a module of gazecast in another process.

Not through `multiprocessing`, which would run a host script that has no main guard a second time.
"""

import os
import sys
from pathlib import Path


def child_python(module: str) -> tuple[list[str], dict[str, str]]:
    """The command and its environment."""
    search_path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
    return [sys.executable, "-P", "-m", module], os.environ | {"PYTHONPATH": search_path}
