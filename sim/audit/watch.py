"""Who watches, from where, and which way."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from gazecast.maps.settings import Settings
from gazecast.scenes.level import Level
from gazecast.scenes.view import Point, View
from gazecast.scenes.waypoints import Waypoints, spelt
from gazecast.sim.explorer.obstacles import obstacles_of
from gazecast.sim.explorer.starts import floor_under
from gazecast.sim.explorer.walker import Walker
from gazecast.sim.routes import route, spaced
from gazecast.sim.search.sector import ALL_ROUND
from gazecast.sim.viewpoint import EYE_HEIGHT

MAX_LOOKS = 5000
FACING_FOV = 120.0
LOWEST_EYE = 0.15
"""Metres. A post that is lower over its floor is a point on that floor."""


class Post(Settings):
    """A watcher who stays in one place. A point may stand in for one who looks all round.

    Attributes:
        bearing: where the watcher faces, in degrees clockwise from +Y.
        fov: how many degrees are watched round that bearing; by default 120.
    """

    eye: Point = Field(title="--post")
    bearing: float | None = Field(default=None, title="--post")
    fov: float | None = Field(default=None, gt=0, le=ALL_ROUND, title="--fov")

    @model_validator(mode="after")
    def _faces_somewhere(self) -> Self:
        if self.bearing is None and (self.fov or ALL_ROUND) < ALL_ROUND:
            raise ValueError("A post with a --fov needs a bearing. Write it as X,Y,Z,BEARING.")
        return self


class Patrol(Settings):
    """A watcher who walks the shortest way through some points.

    Attributes:
        every: the most metres from one look to the next.
        fov: how many degrees are watched round the way ahead; by default all.
    """

    through: tuple[Point, ...] = Field(title="--patrol")
    every: float = Field(default=2.0, gt=0, title="--every")
    fov: float = Field(default=ALL_ROUND, gt=0, le=ALL_ROUND, title="--fov")
    eye_height: float = Field(default=EYE_HEIGHT, gt=0, le=1000)

    @field_validator("through")
    @classmethod
    def _leads_somewhere(cls, points: Any) -> Any:
        if len(points) < 2:
            raise ValueError("A patrol needs two points or more. Repeat --patrol for each.")
        return points


class Look(NamedTuple):
    eye: np.ndarray
    bearing: float
    fov: float

    def takes_in(self, points: np.ndarray) -> np.ndarray:
        """By their bearings, however high or low they lie."""
        if self.fov >= ALL_ROUND:
            return np.ones(len(points), bool)
        return np.abs(self.aside_deg(points)) <= self.fov / 2

    def aside_deg(self, points: np.ndarray) -> np.ndarray:
        """How far clockwise of its own bearing each lies, from -180 to 180."""
        bearings = np.degrees(np.arctan2(*(points - self.eye).T[:2]))
        return (bearings - self.bearing + 180) % 360 - 180

    def views(self) -> list[View]:
        """A few that show the ground that is watched."""
        count = math.ceil(self.fov / 90)
        bearings = np.radians(self.bearing + self.fov * ((np.arange(count) + 0.5) / count - 0.5))
        aims = [self.eye + np.array([math.sin(each), math.cos(each), -0.2]) for each in bearings]
        return [
            View(eye=tuple(self.eye), look_at=tuple(aim), fov=max(self.fov / count, 10), size=(320, 320))
            for aim in aims
        ]


def post_looks(level: Level, posts: Sequence[Post]) -> tuple[list[Look], list[str]]:
    """And notes on those that were raised from the floor."""
    obstacles, body, looks, notes = obstacles_of(level), Walker().body, [], []
    for post in posts:
        eye = np.array(post.eye)
        floor = floor_under(obstacles, body, eye - level.origin)
        if floor is not None and eye[2] - level.origin[2] - floor < LOWEST_EYE:
            eye[2] = floor + level.origin[2] + EYE_HEIGHT
            notes.append(f"The post {spelt(post.eye)} lies on the floor, so its eye is {EYE_HEIGHT} m above that.")
        looks.append(Look(eye, post.bearing or 0.0, post.fov or (ALL_ROUND if post.bearing is None else FACING_FOV)))
    return looks, notes


def patrol_looks(level: Level, patrol: Patrol, waypoints: Waypoints) -> list[Look]:
    points = route(level, waypoints, np.array(patrol.through)).points
    count = len(spaced(points, patrol.every, MAX_LOOKS)[0]) + 1
    feet, ahead = spaced(points, patrol.every, MAX_LOOKS, count)
    eyes, bearings = feet + np.array([0, 0, patrol.eye_height]), np.degrees(np.arctan2(ahead[:, 0], ahead[:, 1]))
    return [Look(eye, bearing, patrol.fov) for eye, bearing in zip(eyes, bearings.tolist(), strict=True)]
