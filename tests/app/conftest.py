import sys

import pytest

from gazecast.cli import main
from tests.worlds import box, floor, write_obj


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Runs the command in a folder that holds yard.obj. Returns its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("gazecast.commands.console.SECONDS_BETWEEN_LINES", float("inf"))
    write_obj(tmp_path / "yard.obj", floor(-8, -2, 8, 25), box((-3, 14, 0), (0, 14.3, 1.1), node="wall"))

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["gazecast", *map(str, words)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return run
