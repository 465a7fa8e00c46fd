"""A sweep as the user describes it, in Python or in a TOML file."""

import math
import tomllib
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from gazecast.maps.errors import InputError
from gazecast.maps.gaze.prediction import GazeWeights
from gazecast.maps.settings import Settings
from gazecast.maps.spelling import pixels
from gazecast.render.layers import LAYERS
from gazecast.render.projection import MIN_DISTANCE
from gazecast.scenes.level import Level
from gazecast.scenes.loading import load_level
from gazecast.scenes.text import read_text
from gazecast.scenes.view import Side, View
from gazecast.scenes.waypoints import Waypoints
from gazecast.sim.explorer.walker import Walker
from gazecast.sim.result import PARTS
from gazecast.sim.search.detection import Detection
from gazecast.sim.search.observer import Eyes
from gazecast.sim.search.searching import MAX_OBSERVER_SECONDS
from gazecast.sim.sweeps.conditions import Condition, Conditions, FigureFile
from gazecast.sim.sweeps.sources import MAX_VIEWS, CameraPath, Places, RandomViews, Route, Shot, Spelt, one_or_more

MAX_BYTES = 50_000_000
READING = "up", "scale", "ignore", "passable", "no_walk"
KEEPABLE = *PARTS, "scanpaths", *LAYERS, "itti"
Texts = Annotated[tuple[str, ...], BeforeValidator(one_or_more)]


class Searchers(Settings):
    """The simulated observers of each view. These are the arguments of `search`."""

    observers: int = Field(default=100, ge=1, le=100_000)
    seconds: float = Field(default=10.0, gt=0, le=3600)
    give_up: float | None = Field(default=None, gt=0, le=3600)
    model: Literal["guided", "wta", "raster", "random"] = "guided"
    map: str | None = None
    eyes: Eyes | None = None
    detection: Detection | None = None

    @model_validator(mode="after")
    def _can_be_run(self) -> Self:
        if self.map and self.model not in ("guided", "wta"):
            raise ValueError(f"The model {self.model} follows no map. Leave out map.")
        if self.map and self.map not in LAYERS:
            raise ValueError(f"A view has no map {self.map!r}. It has: {', '.join(LAYERS)}.")
        if self.observers * self.seconds > MAX_OBSERVER_SECONDS:
            raise ValueError(f"observers times seconds is over the limit of {MAX_OBSERVER_SECONDS:,}.")
        return self


class Sweep(Condition):
    """A study for `sweep` to run. Its keywords are the keys of a sweep file, which docs/sweeps.md lists.

    `level`, `waypoints` and `figure` take a path or the loaded object.

    >>> study = Sweep(level=demo_level(), views=[DEMO_VIEW], conditions=Conditions(fog=["none", 80]))
    >>> sweep(study, "foggy", dry_run=True).summary["view"].to_list()
    ['view-1_fog-none', 'view-1_fog-80']
    """

    level: Any
    up: Literal["y", "z"] | None = None
    scale: float | None = None
    ignore: Texts = ()
    passable: Texts = ()
    no_walk: Texts = ()
    waypoints: Any = None
    starts: Annotated[tuple[Spelt, ...], BeforeValidator(one_or_more)] = ()
    walker: Walker = Walker()
    size: tuple[Side, Side] = (1920, 1200)
    unlit: bool = False
    min_distance: float = Field(default=MIN_DISTANCE, ge=0)
    weights: GazeWeights = GazeWeights()
    place: Places = ()
    seed: int = Field(default=0, ge=0)
    keep: Texts = (*PARTS, "scanpaths")
    views: tuple[Shot, ...] = Field(default=(), max_length=MAX_VIEWS)
    paths: tuple[CameraPath, ...] = ()
    routes: tuple[Route, ...] = ()
    samples: tuple[RandomViews, ...] = ()
    conditions: Conditions = Conditions()
    search: Searchers | None = None

    @classmethod
    def load(cls, path: str | PathLike[str], **changes: Any) -> Self:
        """Reads a sweep file. Its paths are relative to it, and `changes` take the place of its own keys."""
        path = Path(path)
        found = read_toml(path)
        try:
            study = cls(**found | changes)
        except InputError as error:
            raise InputError("\n".join(f"{path}: {line}" for line in str(error).splitlines())) from None
        moved = {name: _beside(path, value) for name, value in study if name in found.keys() - changes}
        if "conditions" in moved:
            figures = tuple(_beside(path, figure) for figure in study.conditions.figure)
            moved["conditions"] = study.conditions.model_copy(update={"figure": figures})
        return study.model_copy(update=moved)

    @property
    def reading(self) -> dict[str, Any]:
        """The options for `load_level` that were given."""
        return {name: value for name in READING if (value := getattr(self, name)) not in (None, ())}

    def loaded_level(self) -> Level:
        return self.level if isinstance(self.level, Level) else load_level(self.level, **self.reading)

    @field_validator("level", "waypoints", mode="before")
    @classmethod
    def _path_or_object(cls, value: Any, about: Any) -> Any:
        kind: Any = Level if about.field_name == "level" else Waypoints | None
        if not isinstance(value, str | PathLike | kind):
            raise ValueError(f"Give the path of a file, not {value!r:.200}.")
        if isinstance(value, str) and not value.isprintable():
            raise ValueError(f"A backslash has become part of a code in {value!r}. Write / between folders.")
        return value if isinstance(value, kind) else Path(value)

    @field_validator("up", mode="before")
    @classmethod
    def _any_case(cls, value: Any) -> Any:
        return value.lower() if isinstance(value, str) else value

    @field_validator("size", mode="before")
    @classmethod
    def _size(cls, value: Any) -> Any:
        return pixels(value, "A picture's size") if isinstance(value, str) else value

    @field_validator("views", "paths", "routes", "samples", mode="before")
    @classmethod
    def _tables(cls, values: Any) -> Any:
        values = (
            list(values) if hasattr(values, "__iter__") and not isinstance(values, dict | str | Settings) else [values]
        )
        return [
            each.model_dump(exclude_unset=True, exclude={"size"}) if isinstance(each, View) else each for each in values
        ]

    @field_validator("keep")
    @classmethod
    def _keepable(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        names = tuple(" ".join(names).lower().replace(",", " ").split())
        for name in set(names) - set(KEEPABLE):
            nearest = get_close_matches(name, KEEPABLE, 1, cutoff=0)[0]
            raise ValueError(f"There is no output {name!r}. The nearest is {nearest!r}, of: {', '.join(KEEPABLE)}.")
        return names

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> Self:
        if not (self.views or self.paths or self.routes or self.samples):
            raise ValueError("There are no views. Add [[views]], [[paths]], [[routes]] or [[samples]].")
        for name in self.model_fields_set & self.conditions.varied.keys():
            raise ValueError(f"{name} is set both for the whole sweep and under conditions. Keep one.")
        if math.prod(map(len, self.conditions.varied.values())) > MAX_VIEWS:
            raise ValueError(f"The conditions have more combinations than the limit of {MAX_VIEWS:,}.")
        if self.waypoints is not None and self.starts:
            raise ValueError("waypoints are used as they are, so starts have no effect. Give only one of the two.")
        if isinstance(self.level, Level) and self.reading:
            raise ValueError(f"{next(iter(self.reading))} is for a level's file. Give it to load_level.")
        if any(getattr(self.weights, name) for name in self.weights.model_fields_set & {"motion", "own"}):
            raise ValueError("weights: a sweep's views have neither motion nor a map of your own to weigh.")
        return self


def views_from(path: Path, level: Path | None, reading: dict[str, Any], also: str = "") -> tuple[Sweep, list[str]]:
    """A sweep file for a command that takes its views only, and a note on the keys that have no effect there."""
    found = read_toml(path)
    if level and "level" in found and _beside(path, Path(str(found["level"]))).resolve() != level.resolve():
        reading = {name: Sweep.model_fields[name].default for name in READING} | reading
    used = {
        "level",
        *READING,
        "waypoints",
        "starts",
        "walker",
        "fov",
        "seed",
        "views",
        "paths",
        "routes",
        "samples",
        also,
    }
    unused = ", ".join(name for name in found if name not in used)
    notes = [f"These keys of {path} have no effect here: {unused}."] * bool(unused)
    return Sweep.load(path, **({"level": level} if level else {}), **reading), notes


def read_toml(path: Path) -> dict[str, Any]:
    """Keys may have any letter case, and hyphens as the command line's options do."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB for a sweep file.")
        return _plain_keys(path, tomllib.loads(read_text(path).replace("\N{NO-BREAK SPACE}", " ")))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f"{path} is not valid TOML: {error}. Text needs straight quotes, paths need / between folders, "
            "decimals need a point, and true and false are in lower case."
        ) from None


def _plain_keys(path: Path, value: Any, table: str = "") -> Any:
    if isinstance(value, list):
        return [_plain_keys(path, each, table) for each in value]
    if not isinstance(value, dict):
        return value
    plain = {key.lower().replace("-", "_"): each for key, each in value.items()}
    if len(plain) < len(value):
        raise InputError(f"{path} has one key twice, in two spellings, among: {', '.join(value)}.")
    if table in _TABLES:
        for key in plain.keys() & Sweep.model_fields.keys() - _TABLES[table].model_fields.keys():
            raise InputError(
                f"{path}: {key} is for the whole sweep, and not for {table}. Move it above the first [table]."
            )
    return {key: _plain_keys(path, each, key) for key, each in plain.items()}


def _beside(sweep_file: Path, value: Any) -> Any:
    if isinstance(value, FigureFile):
        return value.model_copy(update={"file": _beside(sweep_file, value.file)})
    if isinstance(value, Path):
        return sweep_file.parent / Path(str(value).replace("\\", "/")).expanduser()
    return value


_TABLES: dict[str, type[Settings]] = {
    "views": Shot,
    "paths": CameraPath,
    "routes": Route,
    "samples": RandomViews,
    "conditions": Conditions,
    "search": Searchers,
    "walker": Walker,
    "weights": GazeWeights,
}
