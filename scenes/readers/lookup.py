"""Finds the files that a level names, wherever its author's machine had them."""

import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

# Only these are searched by file name alone: any other neighbour may hold another level's picture of that name.
PICTURE_FOLDERS = ("textures", "texture", "tex", "maps", "images", "img", "materials")
SEARCH_DEPTH = 3


class Finder:
    """Looks on the local disk only, and lists each folder once."""

    def __init__(self) -> None:
        self._listings: dict[Path, dict[str, Path]] = {}
        self._neighbours: dict[Path, dict[str, Path]] = {}

    def find(self, name: str, named_by: Path) -> Path | None:
        """The file that `named_by` means by `name`, as an absolute path."""
        named_by = named_by.absolute()
        name = name.strip().strip("\"'")
        spellings = [each.replace("\\", "/").removeprefix("file://") for each in dict.fromkeys([name, unquote(name)])]
        for candidate in self._candidates(spellings, named_by):
            with suppress(OSError, ValueError):  # Too long, or not a name that this system allows.
                if candidate and candidate.is_file():
                    return candidate.resolve()
        return None

    def _candidates(self, spellings: list[str], named_by: Path) -> Iterator[Path | None]:
        folder = named_by.parent
        # Two slashes start a network path, or one that Blender means as relative.
        yield from (folder / spelling for spelling in spellings if not spelling.startswith("//"))
        routes = [[step for step in spelling.split("/") if step not in ("", ".")] for spelling in spellings]
        for steps in routes:
            for start in range(len(steps)):
                yield self._follow(folder, steps[start:])
                yield self._follow(folder, ["..", *steps[start:]])
        yield from (self._nearby(named_by).get(_folded(steps[-1])) for steps in routes if steps)

    def _follow(self, start: Path, steps: list[str]) -> Path | None:
        place: Path | None = start
        for step in steps:
            if place is not None:
                place = place.resolve().parent if step == ".." else self._listing(place).get(_folded(step))
        return place

    def _nearby(self, named_by: Path) -> dict[str, Path]:
        """Files by name, in and under the folders where exporters and people put a level's pictures."""
        if named_by not in self._neighbours:
            own = [named_by.stem + ending for ending in ("", ".fbm", "_textures", "_files")]
            routes = [[name] for name in (*own, *PICTURE_FOLDERS)] + [["..", name] for name in PICTURE_FOLDERS]
            folders = [folder for route in routes if (folder := self._follow(named_by.parent, route))]
            found = self._neighbours[named_by] = {}
            for _ in range(SEARCH_DEPTH):
                entries = [entry for folder in folders for entry in self._listing(folder).items()]
                folders = [path for _, path in entries]
                for name, path in entries:
                    found.setdefault(name, path)
        return self._neighbours[named_by]

    def _listing(self, folder: Path) -> dict[str, Path]:
        if folder not in self._listings:
            self._listings[folder] = {}
            with suppress(OSError):
                self._listings[folder] = {_folded(path.name): path for path in sorted(folder.iterdir())}
        return self._listings[folder]


def _folded(name: str) -> str:
    # macOS stores accents decomposed, and some exporters write a space as an underscore.
    return unicodedata.normalize("NFC", name).casefold().replace(" ", "_")
