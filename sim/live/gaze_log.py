"""A CSV file that watchers add their fixations and alarms to."""

from os import PathLike
from pathlib import Path

import polars as pl
from panda3d import core

from gazecast.maps.errors import InputError
from gazecast.scenes.tables.writing import table_bytes
from gazecast.sim.live.session import log

SCHEMA = {
    "watcher": str,
    "event": str,
    "time_s": float,
    "duration_s": float,
    "x": float,
    "y": float,
    "z": float,
    "target": str,
}
HEADER = table_bytes(pl.DataFrame(schema=SCHEMA))


class GazeLog:
    """Each row is written at once, so a crash loses none. Several watchers, and later runs, may share the file."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self._path, self._unwritten, self._is_failing = Path(path).absolute(), b"", False
        try:
            with self._path.open("a+b") as file:
                file.seek(0)
                if not (start := file.read(len(HEADER))):
                    file.write(HEADER)
        except OSError as error:
            raise InputError(f"Cannot write the log {path}: {error.strerror}.") from None
        if start and start != HEADER:
            raise InputError(f"{path} is not a gaze log, so it is kept. Give another file.")

    def add(
        self,
        watcher: str,
        event: str,
        time_s: float,
        duration_s: float | None,
        point: core.LPoint3 | None,
        target: core.NodePath | None,
    ) -> None:
        row = watcher, event, time_s, duration_s, *((None,) * 3 if point is None else point), target and target.name
        self._unwritten += table_bytes(pl.DataFrame([row], SCHEMA, orient="row"))[len(HEADER) :]
        try:
            with self._path.open("ab") as file:
                file.write(self._unwritten if file.tell() else HEADER + self._unwritten)
            self._unwritten, self._is_failing = b"", False
        except OSError as error:
            if not self._is_failing:
                log.error("gazecast: cannot write the log %s: %s. Its rows are held back.", self._path, error.strerror)
            self._is_failing = True
