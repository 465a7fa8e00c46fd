"""Finds the map or the picture that a name in a table stands for."""

import difflib
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from gazecast.maps.errors import InputError
from gazecast.maps.spelling import listed
from gazecast.scenes.pictures import load_picture, picture_shape
from gazecast.scenes.stored_maps import ARRAY_SUFFIXES, load_map

PICTURE_SUFFIXES = ".png", ".tif", ".tiff", ".bmp", ".pgm", ".ppm", ".gif", ".webp", ".avif", ".jpg", ".jpeg"
MAX_FILES = 1_000_000
Source = str | os.PathLike[str] | Mapping[str, Any] | Callable[[str], Any]
"""A folder, arrays by their pictures' names, or a function from such a name to an array."""


@dataclass(frozen=True)
class Entry:
    where: str
    load: Callable[[], Any]
    measure: Callable[[], tuple[int, ...]] | None = None

    def shape(self) -> tuple[int, ...]:
        return self.measure() if self.measure else np.shape(self.load())


def maps_for(names: Sequence[str], source: Source, label: str) -> list[Entry]:
    """`source` may be written DIR:MAP. A folder from `map` or `sweep` has the layer `label` if none is given."""
    if not isinstance(source, str | os.PathLike):
        return from_memory(names, source, f"map in {label}")
    folder, layer = os.fspath(source), None
    if not Path(folder).is_dir() and (named := re.fullmatch(r"(..+|\.):(\w+)", folder)):
        folder, layer = named.groups()
    entries = []
    for path in _paths(names, Path(folder), (*ARRAY_SUFFIXES, *PICTURE_SUFFIXES), "maps.npz", "map"):
        remedy = "Write NAME=DIR:MAP to choose one."
        load = partial(load_map, path, layer or (label if path.name == "maps.npz" else None), remedy)
        entries.append(Entry(str(path), load))
    return entries


def pictures_for(names: Sequence[str], source: Source) -> list[Entry]:
    if not isinstance(source, str | os.PathLike):
        return from_memory(names, source, "picture in images")
    paths = _paths(names, Path(source), PICTURE_SUFFIXES, "scene.png", "picture")
    return [Entry(str(path), partial(load_picture, path), partial(picture_shape, path)) for path in paths]


def targets_for(names: Sequence[str], target: Any) -> list[Callable[[], Any]]:
    """What loads each picture's target, with its alpha. `target` is None, one for all, or a `Source`."""
    is_path = isinstance(target, str | os.PathLike)
    if is_path and Path(target).is_dir():
        paths = _paths(names, Path(target), PICTURE_SUFFIXES, "scene.png", "target")
        return [partial(load_picture, path, keep_alpha=True) for path in paths]
    if callable(target) or isinstance(target, Mapping):
        return [entry.load for entry in from_memory(names, target, "target")]
    one = load_picture(target, keep_alpha=True) if is_path else target
    return [lambda: one] * len(names)


def spelling(name: str) -> str:
    """The same for names that differ only in ways that file systems ignore."""
    return unicodedata.normalize("NFC", name).replace("\\", "/").casefold()


def bare_name(name: str) -> str:
    """Less its suffix, if that is a picture's."""
    base, dot, suffix = name.rpartition(".")
    return base if base and dot + suffix.lower() in PICTURE_SUFFIXES else name


def stem(name: str) -> str:
    return spelling(bare_name(name))


def refuse_shared_stems(paths: Sequence[Path]) -> None:
    """Whatever their case, since many file systems ignore it."""
    seen: dict[str, Path] = {}
    for path in paths:
        if (key := spelling(path.name if path.is_dir() else path.stem)) in seen:
            raise InputError(
                f"{seen[key]} and {path} would both be written as {path.stem}. "
                "Rename one, or run them into separate folders."
            )
        seen[key] = path


def from_memory(names: Sequence[str], source: Any, kind: str) -> list[Entry]:
    if callable(source):
        return [Entry(f"the {kind} for {name}", partial(source, name)) for name in names]
    if not isinstance(source, Mapping):
        raise InputError(f"Expected a folder, a dict of arrays by name, or a function, not {type(source).__name__}.")
    known = defaultdict(list)
    for key, value in source.items():
        if isinstance(value, str | os.PathLike):
            raise InputError(f"The {kind} for {key} must be an array. For files, give their folder.")
        known[stem(str(key))].append(key)
    return [Entry(f"the {kind} for {key}", partial(source.__getitem__, key)) for key in _matched(names, known, kind)]


def _paths(names: Sequence[str], folder: Path, suffixes: Sequence[str], in_a_view: str, kind: str) -> list[Path]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give the folder that holds a {kind} for each picture.")
    known = defaultdict(list)
    for key, path in _files(folder, suffixes, in_a_view):
        known[spelling(key)].append(path)
    for paths in known.values():
        paths[:] = [path for path in paths if path.suffix.lower() in ARRAY_SUFFIXES] or paths
    return _matched(names, known, f"{kind} in {folder}")


def _files(folder: Path, suffixes: Sequence[str], in_a_view: str) -> Iterator[tuple[str, Path]]:
    seen = 0
    for place, folders, files in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith(".")]
        if (seen := seen + len(files) + 1) > MAX_FILES:
            raise InputError(f"{folder} holds more than the limit of {MAX_FILES:,} files. Give a folder inside it.")
        inner = Path(place).relative_to(folder)
        if "maps.npz" in files:
            yield inner.as_posix() if inner.parts else folder.resolve().name, Path(place, in_a_view)
            continue
        for name in files:
            base, suffix = os.path.splitext(name)  # noqa: PTH122
            if (
                suffix.lower() in suffixes
                and not name.startswith(".")
                and not base.endswith((".preview", ".scanpaths"))
            ):
                yield (inner / base).as_posix(), Path(place, name)


def _matched(names: Sequence[str], known: Mapping[str, list[Any]], kind: str) -> list[Any]:
    """A name matches by its stem, with as many of its folders as are there."""
    if "" in names:
        if len(known) != 1 or len(names) != 1:
            raise InputError(
                f"Some fixations name no picture, and there is not just one {kind}. "
                "Give --image NAME, --column image=HEADING or --file-names."
            )
        names = list(known)
    keys = {}
    for name in names:
        ways = [whole.split("/") for whole in (stem(name), spelling(name))]
        endings = ("/".join(parts[first:]) for parts in ways for first in range(len(parts)))
        keys[name] = next((ending for ending in endings if ending in known), "")
    if missing := [name for name, key in keys.items() if not key]:
        nearest = difflib.get_close_matches(stem(missing[0]), list(known)[:5000], 1, cutoff=0)
        hint = f"The nearest to the first is {nearest[0]!r}." if nearest else "It holds none at all."
        raise InputError(
            f"There is no {kind} for {listed(list(map(repr, missing)), 10)}. {hint} Add them, or remove their rows."
        )
    first_name: dict[str, str] = {}
    for name, key in keys.items():
        if first_name.setdefault(key, name) != name:
            raise InputError(f"{first_name[key]!r} and {name!r} would share one {kind}. Give them different stems.")
        if len(known[key]) > 1:
            raise InputError(f"{name!r} could be {known[key][0]} or {known[key][1]}. Rename one.")
    return [known[key][0] for key in keys.values()]
