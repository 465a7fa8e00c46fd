"""The views that the viewer adds to a sweep file."""

import json
import os
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from gazecast.maps.errors import InputError
from gazecast.scenes.figure import Target
from gazecast.scenes.view import View
from gazecast.sim.sweeps.study import read_toml


class SweepFile:
    """Views are only ever added at its end, so whatever the user wrote in it stays."""

    def __init__(self, path: Path, level_file: Path, options: Mapping[str, Any]) -> None:
        self.path, self._level_file, self._options = path, level_file, options
        self._names()

    def add(self, view: View, targets: Sequence[Target]) -> str:
        """Returns the view's name."""
        taken, is_new = self._names(), not self._content()
        name = next(name for number in count(1) if (name := f"view-{number}") not in taken)
        entry = {"name": name, "eye": view.eye, "look_at": view.look_at, "fov": view.fov}
        entry |= {"place": [[*target.position, target.figure.posture] for target in targets]} if targets else {}
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("a", encoding="utf-8") as file:
                level = Path(os.path.relpath(self._level_file.resolve(), self.path.resolve().parent)).as_posix()
                header = "\n" * bool(file.tell()) + _toml({"level": level, **self._options})
                file.write(f"{header if is_new else ''}\n[[views]]\n{_toml(entry)}")
        except OSError as error:
            raise InputError(f"Cannot write to {self.path}: {error.strerror}.") from None
        return name

    def _content(self) -> dict[str, Any]:
        return read_toml(self.path) if self.path.exists() else {}

    def _names(self) -> list[Any]:
        if not (found := self._content()):
            return []
        if (self.path.parent / str(found.get("level"))).resolve() != self._level_file.resolve():
            raise InputError(f"{self.path} is for the level {found.get('level')}. Choose another file with --sweep.")
        for name in ("up", "scale"):
            if isinstance(own := found.get(name), str):
                own = own.lower()
            if own != self._options.get(name):
                raise InputError(
                    f"{self.path} reads the level with another --{name}. Give the same, or another file with --sweep."
                )
        views = found.get("views", [])
        if not isinstance(views, list) or not all(isinstance(view, dict) for view in views):
            raise InputError(f"{self.path}: write each view under a line [[views]].")
        return [str(view.get("name", f"view-{number}")).casefold() for number, view in enumerate(views, 1)]


def _toml(values: Mapping[str, Any]) -> str:
    """JSON's strings, numbers and arrays are TOML's too."""
    return "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in values.items())
