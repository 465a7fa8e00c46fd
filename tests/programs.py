"""Programs that some tests need."""

import os
import shutil
import time
from contextlib import suppress

import psutil
import pytest


def program(*names):
    """The path of the first that is installed. Without any the test is skipped, except in CI."""
    for path in filter(None, map(shutil.which, names)):
        return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")


def assert_ends(pid):
    """An orphan stays a zombie where no process reaps it, as in many containers."""
    with suppress(psutil.NoSuchProcess):
        for _ in range(2400):
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return
            time.sleep(0.05)
        pytest.fail("the process lives on")
