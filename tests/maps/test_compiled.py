import os
import subprocess
import sys

import pytest

CALLER = """
from gazecast.maps.compiled import kernel
from gazecast_callee import factor

@kernel
def scaled(value):
    return value * factor()

print(scaled(7), sum(scaled.stats.cache_hits.values()))
"""
CALLEE = """
from gazecast.maps.compiled import inlined

@inlined
def factor():
    return {}
"""


@pytest.fixture
def call(tmp_path):
    """Runs a kernel in a new process. Returns its result, and whether it came from the cache."""
    (installed := tmp_path / "installed").mkdir()
    (installed / "caller.py").write_text(CALLER)
    home = {"HOME": str(tmp_path / "home"), "XDG_CACHE_HOME": str(tmp_path / "home/cache"), "NUMBA_CACHE_DIR": ""}

    def call(factor):
        (installed / "gazecast_callee.py").write_text(CALLEE.format(factor))
        said = subprocess.check_output([sys.executable, "-B", installed / "caller.py"], env=os.environ | home)
        return tuple(map(int, said.split()))

    return call


def test_an_upgrade_of_what_a_kernel_calls_compiles_it_again(call):
    assert [call(2), call(2), call(3)] == [(14, 0), (14, 1), (21, 0)]


# Files in the way of the cache's folders stand for missing permissions, which would not stop root.
def test_a_read_only_install_caches_in_the_users_folder(call, tmp_path):
    (tmp_path / "installed/__pycache__").touch()
    assert [call(2), call(2)] == [(14, 0), (14, 1)]


def test_a_kernel_runs_where_nothing_can_be_cached(call, tmp_path):
    (tmp_path / "installed/__pycache__").touch()
    (tmp_path / "home").touch()
    assert call(2) == (14, 0)
