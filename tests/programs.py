"""Programs that some tests need."""

import os
import shutil

import pytest


def program(*names):
    """The path of the first that is installed. Without any the test is skipped, except in CI."""
    for path in filter(None, map(shutil.which, names)):
        return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
