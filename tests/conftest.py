import os
from pathlib import Path

import pytest
from hypothesis import settings

import gazecast

settings.register_profile("quick", max_examples=25, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def third_party():
    """The folder of real levels, figures and recordings, which are not part of the project."""
    folder = os.environ.get("GAZECAST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("GAZECAST_DATA does not name the folder of third-party levels")
    return Path(folder)


@pytest.fixture(scope="session")
def town():
    return gazecast.demo_level()
