"""The views that the viewer adds to a sweep file, and that a recording passes through."""

import json
import os
import tomllib
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from gazecast.maps.errors import InputError
from gazecast.scenes.figure import Target, default_figure
from gazecast.scenes.text import read_text
from gazecast.scenes.view import View


class SweepFile:
    """Views are only ever added at its end, so whatever the user wrote in it stays."""

    def __init__(self, path: Path, level_file: Path, options: Mapping[str, Any]) -> None:
        self.path, self._level_file, self._options = path, level_file, options
        self._names()

    def add(self, view: View, targets: Sequence[Target]) -> str:
        """Returns the view's name."""
        taken = self._names()
        name = next(name for number in count(1) if (name := f"view-{number}") not in taken)
        entry = {"name": name, "eye": view.eye, "look_at": view.look_at, "fov": view.fov}
        entry |= {"place": [[*target.position, target.figure.posture] for target in targets]} if targets else {}
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("a", encoding="utf-8") as file:
                level = Path(os.path.relpath(self._level_file.resolve(), self.path.resolve().parent)).as_posix()
                file.write(
                    ("" if file.tell() else _toml({"level": level, **self._options})) + "\n[[views]]\n" + _toml(entry)
                )
        except OSError as error:
            raise InputError(f"Cannot write to {self.path}: {error.strerror}.") from None
        return name

    def _names(self) -> list[Any]:
        if not self.path.exists() or not (found := _read(self.path)):
            return []
        if (self.path.parent / str(found.get("level"))).resolve() != self._level_file.resolve():
            raise InputError(f"{self.path} is for the level {found.get('level')}. Choose another file with --sweep.")
        return [view.get("name") for view in _views(self.path, found)]


def read_path(path: Path) -> tuple[list[View], list[Target]]:
    """A sweep file's views in order, and the figures that any of them places."""
    entries = _views(path, _read(path))
    try:
        views = [View(**{key: entry[key] for key in ("eye", "look_at", "fov") if key in entry}) for entry in entries]
        places = dict.fromkeys((*place, "standing")[:4] for entry in entries for place in entry.get("place", ()))
        targets = [Target(default_figure(posture), (float(x), float(y), float(z))) for x, y, z, posture in places]
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{path}: a view needs eye and look_at, and each place is X, Y, Z and a posture. {error}"
        ) from None
    if not views:
        raise InputError(f"{path} has no [[views]]. Save some in `gazecast view` with V.")
    return views, targets


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None


def _views(path: Path, found: Mapping[str, Any]) -> list[dict[str, Any]]:
    views = found.get("views", [])
    if not isinstance(views, list) or not all(isinstance(view, dict) for view in views):
        raise InputError(f"{path}: write each view under a line [[views]].")
    return views


def _toml(values: Mapping[str, Any]) -> str:
    """JSON's strings, numbers and arrays are TOML's too."""
    return "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in values.items())
