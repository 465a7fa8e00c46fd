"""The four ways in which a sweep gets its views."""

import math
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from gazecast.maps.errors import InputError
from gazecast.maps.settings import Settings
from gazecast.maps.spelling import numbers, placed
from gazecast.scenes.figure import posture_names
from gazecast.scenes.level import Level
from gazecast.scenes.view import NARROWEST_DEG, WIDEST_DEG, Coordinate, Point, View
from gazecast.scenes.waypoints import Waypoints
from gazecast.sim.explorer.clearance import is_blocked
from gazecast.sim.explorer.obstacles import obstacles_of
from gazecast.sim.explorer.walker import Walker
from gazecast.sim.routes import route, spaced
from gazecast.sim.viewpoint import EYE_HEIGHT

MAX_VIEWS = 100_000
BEARINGS_TRIED = 16


def _point(value: Any) -> Any:
    if isinstance(value, str):
        return numbers(value, "A point")
    if not isinstance(value, list | tuple | np.ndarray) or len(value) != 3:
        raise InputError(f"A point is three numbers, [X, Y, Z], not {value!r}. Write decimals with a point.")
    return value


def _place(value: Any) -> Any:
    if isinstance(value, str):
        value = placed(value, "A place")
    if not isinstance(value, list | tuple | np.ndarray) or len(value) not in (3, 4):
        raise InputError(f'A place is [X, Y, Z] or [X, Y, Z, "POSTURE"], not {value!r}.')
    posture, *others = posture_names(str(value[3]) if len(value) == 4 else "standing")
    if others:
        raise InputError(f"A placed figure has one posture, not {value[3]!r}.")
    return *value[:3], posture


def one_or_more(value: Any) -> Any:
    """Lets a list of one point go without its outer brackets."""
    is_one = isinstance(value, list | tuple) and value and isinstance(value[0], int | float)
    return [value] if is_one or isinstance(value, str) else value


Name = Annotated[str, Field(coerce_numbers_to_str=True)]
Spelt = Annotated[Point, BeforeValidator(_point)]
Place = Annotated[tuple[Coordinate, Coordinate, Coordinate, str], BeforeValidator(_place)]
Places = Annotated[tuple[Place, ...], BeforeValidator(one_or_more)]
Fov = Annotated[float, Field(ge=NARROWEST_DEG, le=WIDEST_DEG)]
Ppd = Annotated[float, Field(gt=0)]


class Shot(Settings):
    """One view of a sweep. A `View` or a dict may stand in for it.

    Attributes:
        name: its folder's; by default `view-N`, by its place in the list.
        fov, ppd: by default the sweep's.
        place: figures to be found, each X, Y, Z and perhaps a posture.
    """

    name: Name | None = None
    eye: Spelt
    look_at: Spelt
    fov: Fov | None = None
    ppd: Ppd | None = None
    place: Places = ()

    @model_validator(mode="after")
    def _has_a_direction(self) -> "Shot":
        View(eye=self.eye, look_at=self.look_at)
        return self


class CameraPath(Settings):
    """Views whose eyes lie on straight lines through some points, whatever is in the way.

    Attributes:
        name: with a number, names the views; by default `path`.
        every, count: the metres from one view to the next, or how many to spread from end to end.
        look_at: a point that all of them face. By default they look along the way.
    """

    name: Name = "path"
    through: tuple[Spelt, ...] = Field(min_length=2)
    every: float = Field(default=2.0, gt=0)
    count: int | None = Field(default=None, ge=1, le=MAX_VIEWS)
    look_at: Spelt | None = None
    place: Places = ()

    @model_validator(mode="after")
    def _has_one_spacing(self) -> "CameraPath":
        if self.count and "every" in self.model_fields_set:
            raise ValueError("Give only one of every and count.")
        return self

    def shots(self) -> list[Shot]:
        return self._shots(*spaced(np.array(self.through), self.every, MAX_VIEWS, self.count))

    def _shots(self, eyes: np.ndarray, ahead: np.ndarray) -> list[Shot]:
        aims = np.tile(self.look_at, (len(eyes), 1)) if self.look_at else eyes + 10 * ahead
        return _numbered(self.name, eyes, aims, self.place)


class Route(CameraPath):
    """As `CameraPath`, on the shortest way on foot through some points, each of which is dropped to its floor."""

    name: Name = "route"
    eye_height: float = Field(default=EYE_HEIGHT, gt=0, le=1000)

    def walked(self, level: Level, waypoints: Waypoints) -> list[Shot]:
        points = route(level, waypoints, np.array(self.through)).points
        feet, ahead = spaced(points, self.every, MAX_VIEWS, self.count)
        bearings = np.arctan2(ahead[:, 0], ahead[:, 1])
        return self._shots(feet + np.array([0, 0, self.eye_height]), _horizontal(bearings))


class RandomViews(Settings):
    """Level views from waypoints, both drawn evenly. Raising `count` leaves the earlier ones as they were.

    Attributes:
        name: with a number, names the views; by default `sample`.
        seed: by default the sweep's.
        within: the low and the high corner of a box that holds the waypoints.
        clear: a bearing is drawn again, up to 16 times, while something is straight ahead within these metres.
    """

    name: Name = "sample"
    count: int = Field(ge=1, le=MAX_VIEWS)
    seed: int | None = Field(default=None, ge=0)
    eye_height: float = Field(default=EYE_HEIGHT, gt=0, le=1000)
    within: tuple[Spelt, Spelt] | None = None
    clear: float = Field(default=4.0, ge=0, le=1000)
    place: Places = ()

    def drawn(self, level: Level, waypoints: Waypoints, seed: int, number: int) -> list[Shot]:
        """`number` tells this sample from the sweep's others."""
        points = waypoints.points
        if self.within:
            low, high = np.sort(self.within, axis=0)
            points = points[((low <= points) & (points <= high)).all(axis=1)]
        if not len(points):
            raise InputError(
                f"The sample {self.name!r} has no waypoint to start from. Widen `within`, or give `starts`."
            )
        generator = np.random.default_rng((seed, number) if self.seed is None else self.seed)
        draws = generator.random((self.count, 1 + BEARINGS_TRIED))
        eyes = points[(draws[:, 0] * len(points)).astype(int)] + (0, 0, self.eye_height)
        obstacles, probe = obstacles_of(level), Walker(height=0.2, radius=0.05, climb=0).body

        def is_open(eye: np.ndarray, ahead: np.ndarray) -> bool:
            (x, y, z), (far_x, far_y, _) = eye - level.origin, eye - level.origin + self.clear * ahead
            return not is_blocked(obstacles, probe, (x, y), (far_x, far_y), z - 0.1, z - 0.1, 0.001)

        aims = [
            next((ahead for ahead in choices if is_open(eye, ahead)), choices[0])
            for eye, choices in zip(eyes, _horizontal(2 * math.pi * draws[:, 1:]), strict=True)
        ]
        return _numbered(self.name, eyes, eyes + 10 * np.array(aims), self.place)


def _horizontal(bearings: np.ndarray) -> np.ndarray:
    return np.stack([np.sin(bearings), np.cos(bearings), np.zeros_like(bearings)], axis=-1)


def _numbered(name: str, eyes: np.ndarray, aims: np.ndarray, place: Any) -> list[Shot]:
    pairs = zip((eyes.round(3) + 0.0).tolist(), (aims.round(3) + 0.0).tolist(), strict=True)
    return [
        Shot(name=f"{name}-{number:04}", eye=eye, look_at=aim, place=place)
        for number, (eye, aim) in enumerate(pairs, 1)
    ]
