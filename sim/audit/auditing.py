"""Audits a level: how exposed each waypoint is to some posts and patrols."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, field_validator

from gazecast.maps.errors import InputError, expect
from gazecast.maps.progress import Progress, silent
from gazecast.maps.settings import Settings
from gazecast.scenes.figure import Figure, poses
from gazecast.scenes.level import Level
from gazecast.scenes.lighting import DAYLIGHT, Lighting
from gazecast.scenes.waypoints import Waypoints, as_points, spelt
from gazecast.sim.audit.exposure import measure
from gazecast.sim.audit.rankings import cell_area
from gazecast.sim.audit.result import Audit
from gazecast.sim.audit.watch import MAX_LOOKS, Look, Patrol, Post, patrol_looks, post_looks
from gazecast.sim.explorer.explore import CRAMPED, PERSON, explore, walker_for
from gazecast.sim.explorer.room import Room
from gazecast.sim.explorer.survey import explore_views
from gazecast.sim.explorer.walker import Walker
from gazecast.sim.notes import eye_notes, level_notes
from gazecast.sim.search.detection import Detection
from gazecast.sim.search.sector import SectorSearch


class _Choices(Settings):
    posts: tuple[Post, ...] = Field(max_length=MAX_LOOKS)
    patrols: tuple[Patrol, ...]
    lighting: Lighting
    walker: Walker
    detection: Detection
    seconds: float = Field(gt=0, le=120, title="--seconds")
    ppd: float = Field(ge=1, le=120, title="--ppd")

    @field_validator("posts", mode="before")
    @classmethod
    def _from_points(cls, posts: Any) -> Any:
        if isinstance(posts, Post) or (len(posts) and np.isscalar(posts[0])):
            posts = [posts]
        return [post if isinstance(post, Post | dict) else Post(eye=post) for post in posts]


def audit(
    level: Level,
    posts: Sequence[Post | ArrayLike] = (),
    patrols: Patrol | Sequence[Patrol] = (),
    *,
    figure: Figure | Sequence[Figure] | None = None,
    lighting: Lighting = DAYLIGHT,
    detection: Detection | None = None,
    seconds: float = 3.0,
    starts: ArrayLike = (),
    walker: Walker = PERSON,
    ppd: float = 24.0,
    progress: Progress = silent,
) -> Audit:
    """Works out where someone can hide from some watchers.

    Args:
        figure: by default the bundled one, standing. Of several, a hider takes the least exposed that has room.
        seconds: how long each watcher searches. `chance` is that of being found in this time.
        starts: where the walk starts; by default under the watchers, and on the open ground that the posts see.
        ppd: the pixels per degree at which distant figures are measured.

    >>> found = audit(demo_level(), [Post(eye=(0, -26, 1.7), bearing=0)], walker=Walker(range=20))
    >>> found.table.columns[:5]
    ['x', 'y', 'z', 'exposure', 'chance']
    """
    expect(level, Level, "load_level(path)")
    watching: dict[str, Any] = {"posts": posts, "patrols": [patrols] if isinstance(patrols, Patrol) else patrols}
    searching: dict[str, Any] = {"detection": detection or Detection(), "seconds": seconds}
    chosen = _Choices(**watching, **searching, lighting=lighting, walker=walker, ppd=ppd)
    if not (chosen.posts or chosen.patrols):
        raise InputError("Nobody watches. Give --post X,Y,Z, or --patrol with two points or more.")
    figures, starts = poses(figure), as_points(starts, "--start")
    standing, notes = post_looks(level, chosen.posts)
    notes += [note for look in standing for note in eye_notes(level, look.eye.tolist())]

    def walk(walker: Walker) -> Waypoints:
        stops = [stop for patrol in chosen.patrols for stop in patrol.through]
        if len(starts):
            return explore(level, [*starts, *stops], walker, progress=progress)
        return explore_views(level, [view for look in standing for view in look.views()], walker, stops, progress)

    waypoints = walk(lowest := walker_for(figures, walker))
    upright = waypoints if lowest == walker or not chosen.patrols else walk(walker)
    watchers = [*([look] for look in standing), *(patrol_looks(level, patrol, upright) for patrol in chosen.patrols)]
    tally = _Tally(level, waypoints.points, figures, chosen, Room(level, lowest))
    for number, looks in enumerate(watchers):
        seen = tally.add(looks, sum(map(len, watchers)), progress)
        if number < len(standing) and seen * cell_area(waypoints) < CRAMPED and seen < len(waypoints) / 2:
            notes.append(
                f"The post {spelt(looks[0].eye)} sees almost nothing. It may be inside a wall or under the ground."
            )

    exposures, chances, seen_from = tally.exposures, 1 - tally.misses, tally.sightings / tally.looks
    has_room = tally.has_room | ~tally.has_room.any(axis=0)
    best = np.where(has_room, chances + exposures, np.inf).argmin(axis=0)
    rows = np.arange(len(waypoints))
    return Audit(
        level,
        waypoints,
        tuple(map(tuple, watchers)),
        exposure=exposures[best, rows],
        chance=chances[best, rows],
        seen_from=seen_from[best, rows],
        watches=tally.watches[best, rows],
        postures=np.array([each.posture for each in figures])[best],
        settings=chosen.model_dump(mode="json")
        | {"postures": [each.posture for each in figures], "starts": starts.tolist()},
        notes=(*level_notes(level), *waypoints.notes, *notes),
    )


class _Tally:
    """For each figure and waypoint, over the watchers so far."""

    def __init__(
        self, level: Level, points: np.ndarray, figures: Sequence[Figure], chosen: _Choices, room: Room
    ) -> None:
        self._level, self._points, self._figures, self._chosen, self._room = level, points, figures, chosen, room
        self.exposures, self.sightings = np.zeros((2, len(figures), len(points)), np.float32)
        self.misses, self.has_room = np.ones_like(self.exposures), np.ones(self.exposures.shape, bool)
        self.watches, self.looks = np.zeros_like(self.has_room), 0

    def add(self, looks: Sequence[Look], all_looks: int, progress: Progress) -> int:
        """Returns at how many waypoints this watcher sees anything."""
        chosen, best = self._chosen, np.zeros((3, *self.exposures.shape), np.float32)
        for look in looks:
            progress("Looking", self.looks, all_looks)
            points = self._points[rows := np.flatnonzero(look.takes_in(self._points))]
            searching = SectorSearch(look.fov, chosen.seconds, chosen.detection)
            found = measure(self._level, look, points, self._figures, chosen.lighting, searching, chosen.ppd)
            best[..., rows] = np.maximum(best[..., rows], found)
            self.sightings[:, rows] += found[0] > 0
            if len(self._figures) > 1:
                self.has_room[:, rows] &= [self._room.fits(figure, points, look.eye) for figure in self._figures]
            self.looks += 1
        # A patrol searches from its best look. Different watchers miss independently.
        self.exposures, self.misses = np.maximum(self.exposures, best[0]), self.misses * (1 - best[1])
        self.watches |= best[2] > 0
        return int(best[0].any(axis=0).sum())
